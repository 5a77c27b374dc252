"""A directory of C++ sources as an `Operator`."""

import contextlib
import functools
import os
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ...cases.case import Case, InputSpec, OutputSpec, TensorSpec, checked_shape, input_spec
from ...cases.foreign import ForeignCase
from ...chips import DEFAULT_CHIP, Chip, load_chip
from ...dependencies import Dependencies, recording
from ...dtypes import Array, DataType, uint8
from ...errors import InputError, UnsupportedError, plain_name, unknown
from ...findings import Site
from ...host.streams import Stream
from ...isa.architectures import ARCH_910B
from ...limits import not_counted
from ...operators.binding import given_case, input_words
from ...operators.definition import Operator, Source, Tensor
from ...operators.invocation import Invocation, expected_outputs
from ...operators.registry import installed_operator
from ...tiling import StructRegistry, Template
from ...tiling.templates import TilingFailed
from ...trees.build_options import Flags
from ...trees.discovery import require_one_operator
from ...trees.operator_folder import OperatorFolder
from ..build.cache import stored
from ..build.on_request import supplied
from ..build.sdk import ge_name
from . import cases, host_program
from .definition import Definition, Parameter
from .golden import FunctionGiven, UserFunction, by_name
from .kernels import NO_STRUCT, layout
from .launching import launch
from .material.finding import stated_cases

T = TypeVar("T")

_ALWAYS_SENT = 64  # elements; the values of a larger input go to the host code only if it asks


@dataclass(eq=False)
class Directory:
    """The front end of such an operator. Its tiling and its kernels are built when they are first needed."""

    tree: OperatorFolder
    definition: Definition
    twin: Operator | None  # the built-in operator of the same name and parameters
    outputs: Mapping[str, InputSpec]
    golden: UserFunction | None
    maker: UserFunction | None
    auto_sync: bool | None
    deterministic: bool
    dependencies: Dependencies  # each build adds to them
    built: dict[Hashable, Any] = field(default_factory=dict)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"built": {}, "dependencies": Dependencies()}  # these are about files of this machine

    def build(self, key: Hashable, make: Callable[[], T], architecture: int | None) -> T:
        try:
            with recording(self.dependencies):
                return supplied(self.built, key, make)
        except UnsupportedError as error:
            if architecture in (None, ARCH_910B) or ARCH_910B not in self.definition.architectures:
                raise
            hint = "try the operator's 910B version with --soc Ascend910B1"
            raise UnsupportedError(f"{error.what}; {hint}", error.site) from None

    def ask(self, command: str, case: Case, chip: Chip) -> dict[str, Any]:
        definition, architecture = self.definition, chip.architecture if command == "tile" else None
        make = functools.partial(host_program.program_bytes, self.tree, definition.name, architecture)
        code = self.build((self.tree, architecture), make, architecture)
        if architecture not in self.built or not self.built[architecture].exists():  # it may have been evicted
            self.built[architecture] = stored(code, ".host")
        case = cases.on_chip(definition, case, chip) if architecture else case
        sent = {each.name for each in definition.inputs if each.on_host}
        sent |= {name for name, spec in case.inputs.items() if spec.size <= _ALWAYS_SENT}
        names = [name for each in definition.inputs for name in each.names if name in case.inputs]
        while True:
            answer = host_program.ask(self.built[architecture], command, self._text(case, chip, sent))
            wanted = names[answer["wanted"]] if "wanted" in answer else None
            if wanted and case.inputs[wanted].data is not None and wanted not in sent:
                sent.add(wanted)
            elif wanted and "failure" in answer:
                raise _needs_values(wanted)
            else:
                return answer

    def _text(self, case: Case, chip: Chip, with_values: set[str]) -> str:
        definition = self.definition
        inputs = {name: spec if name in with_values else replace(spec, data=None) for name, spec in case.inputs.items()}
        outputs = {name: replace(spec, data=None) for name, spec in case.outputs.items()}
        attributes = list(
            zip(definition.attribute_types, (case.attributes[each.name] for each in definition.attributes), strict=True)
        )
        sides = cases.grouped(definition.inputs, inputs), cases.grouped(definition.outputs, outputs)
        return host_program.case_text(definition.name, chip, *sides, attributes, self.deterministic)

    def own_cases(self, chip: Chip) -> Iterable[ForeignCase]:
        return stated_cases(self.tree.folder, chip.architecture)

    def case(
        self,
        operator: Operator,
        inputs: Mapping[str, Any],
        attributes: Mapping[str, Any],
        name: str,
        outputs: Mapping[str, OutputSpec],
    ) -> Case:
        definition, split = self.definition, len(self.definition.inputs)
        # Many tilings read an input that the def file does not mark, so any may be given as an attribute.
        listed = attributes.keys() - {each.name for each in operator.attributes}
        tensors = [replace(each, on_host=each.on_host or each.name in listed) for each in operator.inputs]
        given, values, words = given_case(replace(operator, inputs=tensors), inputs, attributes)
        known_outputs = [each.name for each in operator.outputs]
        if strange := [each for each in outputs if each not in known_outputs]:
            raise unknown(f"output of {definition.name}", strange[0], [each.name for each in definition.outputs])
        shapes = {
            each: InputSpec(spec.shape)
            for each, spec in outputs.items()
            if spec.shape is not None and not spec.tentative
        } | dict(self.outputs)
        # What chooses the signature; the shapes in it do not count.
        typed = {each: InputSpec((), spec.dtype, spec.format) for each, spec in outputs.items()} | dict(self.outputs)
        if self.twin:
            # It knows which inputs follow from others, and the outputs.
            with contextlib.suppress(InputError):
                known = cases.renamed(self._twin_case(given, values), *self._twin_names())
                given = {each: cases.as_given(spec) for each, spec in known.inputs.items()}
                shapes = {each: InputSpec(spec.shape) for each, spec in known.outputs.items()} | shapes
        for each in definition.inputs:
            if each.name not in given and not each.optional:
                raise InputError(f"give the shape of {each.name}, as in --input {each.name}=8x8")
            if (
                each.on_host
                and each.name in given
                and given[each.name].data is None
                and 0 not in given[each.name].shape
            ):
                raise _needs_values(each.name)
        signatures = cases.matching(definition, definition.signatures(), given, typed)
        specs = cases.completed(definition.inputs, signatures[0][:split], given)
        signatures = cases.matching(definition, signatures, specs, typed)
        names = [each for parameter in definition.outputs for each in self._names(parameter, specs, outputs)]
        blank = cases.completed(definition.outputs, signatures[0][split:], dict.fromkeys(names, InputSpec(())))
        shapes = {each: InputSpec(specs[each].shape) for each in names if each in specs} | shapes
        if any(each not in shapes for each in names):
            inferred, types = self._inferred(Case(specs, blank, values), shapes, outputs)
            shapes = inferred | shapes
            signatures.sort(key=lambda row: [ge_name(each.dtype) for each in row[split:] if each.dtype] != types)
        stated = {each: replace(typed.get(each, InputSpec(())), shape=shapes[each].shape) for each in names}
        results = cases.completed(definition.outputs, signatures[0][split:], stated)
        words += [
            word for each in outputs if each not in self.outputs for word in ("--output", f"{each}={results[each]}")
        ]
        return Case(specs, results, values, name, (*input_words(inputs, specs), *words))

    def _names(
        self, output: Parameter, inputs: Mapping[str, TensorSpec], stated: Mapping[str, OutputSpec]
    ) -> list[str]:
        """A list of outputs is as long as the case or `--output` makes it, or else as the first list of inputs."""
        named = [name for name in output.names if name in self.outputs or name in stated]
        if named or (stated and output.optional):
            return named
        lists = cases.grouped([each for each in self.definition.inputs if each.dynamic], inputs)
        return output.names[: len(lists[0]) if lists else 1]

    def _inferred(
        self, case: Case, known: Mapping[str, InputSpec], stated: Mapping[str, OutputSpec]
    ) -> tuple[dict[str, InputSpec], list[str]]:
        answer = self.ask(
            "infer", case, load_chip("Ascend910B1" if self.definition.architectures == [ARCH_910B] else DEFAULT_CHIP)
        )
        if "failure" in answer:
            raise InputError(f"the shape inference of {self.definition.name} rejects this case: {_why(answer)}")
        shapes = {}
        for name, inferred in zip(case.outputs, answer.get("shapes") or [[-1]] * len(case.outputs), strict=True):
            if name not in known:
                shape = stated.get(name, OutputSpec()).shape if any(dim < 0 for dim in inferred) else inferred
                if shape is None:
                    raise InputError(
                        f"{self.definition.name} does not infer the shape of {name}; give it, as in --output {name}=8x8"
                    )
                shapes[name] = InputSpec(checked_shape(shape))
        return shapes, answer.get("types", [])

    def _twin_names(self) -> tuple[dict[str, str], dict[str, str]]:
        """From the built-in operator's names to the def file's."""
        assert self.twin
        return (
            {theirs.name: ours.name for theirs, ours in zip(self.twin.inputs, self.definition.inputs, strict=True)},
            {theirs.name: ours.name for theirs, ours in zip(self.twin.outputs, self.definition.outputs, strict=True)},
        )

    def _twin_case(self, given: Mapping[str, InputSpec], attributes: Mapping[str, Any]) -> Case:
        assert self.twin
        inputs = {theirs: given[ours] for theirs, ours in self._twin_names()[0].items() if ours in given}
        known = {each.name for each in self.twin.attributes}
        return self.twin.case(inputs, {name: value for name, value in attributes.items() if name in known})

    def inputs(self, case: Case, seed: int, drawn: dict[str, Array]) -> dict[str, Array]:
        if self.maker is None:
            return drawn
        made = by_name(self.definition.inputs, self.maker(self.definition, case, drawn, seed), self.maker)
        for name, spec in case.inputs.items():
            if name in made and spec.data is None:
                if made[name].size != spec.size:
                    raise InputError(
                        f"{self.maker.title} makes {name} with shape {list(made[name].shape)}; "
                        f"expected {list(spec.shape)}"
                    )
                drawn[name] = made[name].astype(spec.dtype.numpy).reshape(spec.shape)
        return drawn

    def expected(self, case: Case, inputs: Mapping[str, Array]) -> dict[str, Array]:
        if self.golden:
            arrays = by_name(self.definition.outputs, self.golden(self.definition, case, inputs), self.golden)
            computed = {each.name for each in self.definition.outputs if each.shape_computed}
            for name in arrays.keys() & case.outputs.keys() - computed:
                if arrays[name].size != case.outputs[name].size:
                    raise InputError(
                        f"{self.golden.title} gives {name} the shape {list(arrays[name].shape)}; "
                        f"expected {list(case.outputs[name].shape)}"
                    )
                arrays[name] = arrays[name].reshape(case.outputs[name].shape)
            return {
                name: array if array.dtype.kind in "biu" else array.astype(np.float64)
                for name, array in arrays.items()
                if name in case.outputs
            }
        if self.twin is None:
            return {}
        try:
            twin_case = self._twin_case(
                {name: cases.as_given(spec) for name, spec in case.inputs.items()}, case.attributes
            )
        except InputError:
            return {}
        input_names, output_names = self._twin_names()
        arrays = expected_outputs(self.twin, twin_case, {name: inputs[input_names[name]] for name in twin_case.inputs})
        shapes = {name: case.outputs[output_names[name]].shape for name in arrays}
        return {
            output_names[name]: array.reshape(shapes[name])
            for name, array in arrays.items()
            if array.size == np.prod(shapes[name])
        }

    def launch(self, operator: Operator, case: Case, stream: Stream, inputs: Mapping[str, Array]) -> Invocation:
        return launch(self, operator, case, stream, inputs)


def _needs_values(name: str) -> InputError:
    return InputError(f"the host code reads the values of {name}; give them, as in --attr {name}=0,1")


def _why(answer: Mapping[str, Any]) -> str:
    return "; ".join(answer["failure"][:3]) or "it returns GRAPH_FAILED and logs no reason"


def _site(place: tuple[str, int], role: str) -> Site | None:
    return Site(*place, role) if place[1] else None


def _template(directory: Directory) -> type[Template]:
    class HostTiling(Template):
        def compute(self) -> None:
            context, definition = self.context, directory.definition
            case = Case(context.inputs, context.outputs, context.attributes)
            self.answer = answer = directory.ask("tile", case, context.chip)
            if not answer:
                raise InputError(f"no source for {context.chip.name} has IMPL_OP_OPTILING({definition.name})")
            if "failure" in answer:
                raise TilingFailed(_why(answer))
            context.data, context.struct = bytes(answer["data"]), answer["written"] and layout(answer["written"])
            context.host_answer = answer
            context.data_site = _site(answer["saved_at"], "tiling data written")

        def workspace_bytes(self) -> int:
            return int(self.answer["workspace"])

        def post_tiling(self) -> None:
            self.context.set_block_dim(self.answer["block_dim"])
            self.context.set_schedule_mode(self.answer["mode"])
            self.context.block_dim_site = _site(self.answer["block_dim_at"], "block dim set")

        def tiling_key(self) -> int:
            return int(self.answer["key"])

    return HostTiling


def _twin(definition: Definition) -> Operator | None:
    try:
        twin = installed_operator(definition.name)
    except InputError:
        return None
    return twin if (len(twin.inputs), len(twin.outputs)) == (len(definition.inputs), len(definition.outputs)) else None


def _tensors(
    definition: Definition, twin: Operator | None
) -> tuple[list[Tensor], list[Tensor], Mapping[str, Sequence[DataType]]]:
    """The def file says nothing of shapes. So without a twin, a sweep tries inputs that all have one shape."""
    if twin:
        inputs = [
            replace(theirs, name=ours.name, infer=None)
            for theirs, ours in zip(twin.inputs, definition.inputs, strict=True)
        ]
        pairs = zip(twin.outputs, definition.outputs, strict=True)
        return (
            inputs,
            [Tensor(ours.name, (), theirs.dtype, summed=theirs.summed) for theirs, ours in pairs],
            twin.dtypes,
        )
    columns: dict[tuple[DataType | None, ...], str] = {}
    inputs = []
    typed = list(zip(*definition.signatures(), strict=True))
    for parameter, column in zip(definition.inputs, typed, strict=False):
        group = columns.setdefault(tuple(each.dtype for each in column), parameter.name)
        formats = tuple(dict.fromkeys(each.format for each in column))
        for name in parameter.names:
            optional = bool(parameter.optional) or name != parameter.name
            tensor = Tensor(name, ("*shape",), group, formats, optional=optional, on_host=bool(parameter.on_host))
            inputs.append(replace(tensor, draw=cases.indices) if cases.names_indices(name) else tensor)
    outputs = []
    for parameter, column in zip(definition.outputs, typed[len(definition.inputs) :], strict=True):
        dtypes = tuple(each.dtype for each in column)
        dtype = columns.get(dtypes) or next(filter(None, dtypes), uint8)
        outputs += [Tensor(name, (), dtype, written=functools.partial(_has_output, name)) for name in parameter.names]
    return inputs, outputs, {group: list(dict.fromkeys(filter(None, column))) for column, group in columns.items()}


def _has_output(name: str, case: Case) -> bool:
    return name in case.outputs


def load(
    folder: Path,
    *,
    outputs: Mapping[str, str] | None = None,
    golden: FunctionGiven | None = None,
    make_inputs: FunctionGiven | None = None,
    auto_sync: bool | None = None,
    deterministic: bool = False,
    macros: Mapping[str, object] | None = None,
    include_dirs: Iterable[str | os.PathLike[str]] = (),
    libraries: Iterable[str | os.PathLike[str]] = (),
) -> Operator:
    """The operator in a directory, or that of a def file. The keywords are the options of `devicesim run`."""
    tree = OperatorFolder.at(folder.resolve(), Flags.given(macros, include_dirs, libraries))
    require_one_operator(tree, folder)
    with not_counted():
        program = host_program.build(tree)
    answer = host_program.ask(program, "describe")
    if not answer["operators"]:
        raise InputError(f"the def file in {folder} defines no operator")
    plain = plain_name(tree.name)
    definition = Definition(min(answer["operators"], key=lambda each: each["name"].lower() != plain))
    twin = _twin(definition)
    inputs, declared, dtypes = _tensors(definition, twin)
    for name in outputs or {}:
        if all(name != each.name for each in declared):
            raise unknown(f"output of {definition.name}", name, [each.name for each in definition.outputs])
    reference = UserFunction.given(golden, "__golden__") if golden else None
    maker = UserFunction.given(make_inputs, "__input__") if make_inputs else None
    shapes = {name: input_spec(text) for name, text in (outputs or {}).items()}
    directory = Directory(
        tree, definition, twin, shapes, reference, maker, auto_sync, deterministic, seen := Dependencies()
    )
    options = {
        "outputs": dict(outputs or {}) or None,
        "golden": reference and reference.option,
        "make_inputs": maker and maker.option,
        "auto_sync": auto_sync,
        "deterministic": deterministic or None,
        "macros": {name: str(value) for name, value in (macros or {}).items()} or None,
        "include_dirs": [*map(str, tree.given.includes)] or None,
        "libraries": [*map(str, tree.given.libraries)] or None,
    }
    files = tuple(sorted(tree.files, key=lambda file: file.parts[-2:] != ("op_kernel", f"{tree.folder.name}.cpp")))
    return Operator(
        definition.name,
        inputs,
        declared,
        dtypes,
        [_template(directory)],
        StructRegistry(NO_STRUCT),
        {},
        directory.expected,
        definition.attributes,
        architectures=definition.architectures,
        reference_holds_on=(twin.reference_holds_on or twin.architectures) if twin and not reference else (),
        source=Source(
            str(tree.chosen or tree.folder), files, {k: v for k, v in options.items() if v is not None}, seen
        ),
        front_end=directory,
    )
