"""A directory of C++ sources as an `Operator`."""

import functools
import os
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from ...cases.case import Case, InputSpec, OutputSpec, input_spec
from ...cases.foreign import ForeignCase
from ...cases.meanings import valid_values
from ...chips import USUAL_CHIPS, Chip, load_chip
from ...dependencies import Dependencies, recording
from ...dtypes import Array, DataType, uint8
from ...errors import InputError, UnsupportedError, plain_name, unknown
from ...findings import Site
from ...host.streams import Stream
from ...isa.architectures import ARCH_910B
from ...operators.crashes import NotBuiltError
from ...operators.definition import Expected, Operator, Source, Tensor
from ...operators.invocation import Invocation
from ...operators.registry import installed_operator
from ...tiling import StructRegistry, Template
from ...tiling.templates import TilingFailed
from ...trees.build_options import Flags
from ...trees.discovery import require_one_operator
from ...trees.operator_folder import OperatorFolder, text_of
from ..build.cache import stored
from ..build.on_request import supplied
from . import cases, host_program
from .completion import needs_values, whole_case, why
from .definition import Definition
from .golden import FunctionGiven, Purpose, UserFunction
from .host_output import HostOutput
from .kernels import NO_STRUCT, layout
from .launching import launch
from .material.apis import Apis
from .material.finding import stated_cases
from .material.fitting import fitted, shaped_like
from .reference import Reference, Twin

T = TypeVar("T")

_ALWAYS_SENT = 64  # elements; the values of a larger input go to the host code only if it asks


@dataclass(eq=False)
class Directory:
    """The front end of such an operator. Its tiling and its kernels are built when they are first needed."""

    tree: OperatorFolder
    definition: Definition
    reference: Reference
    outputs: Mapping[str, InputSpec]
    auto_sync: bool | None
    deterministic: bool
    dependencies: Dependencies  # each build adds to them
    built: dict[Hashable, Any] = field(default_factory=dict)
    output: HostOutput = field(default_factory=HostOutput)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {
            "built": {},
            "dependencies": Dependencies(),
            "output": HostOutput(),
        }  # these are of this process

    def build(self, key: Hashable, make: Callable[[], T], architecture: int | None) -> T:
        try:
            with recording(self.dependencies):
                return supplied(self.built, key, make)
        except InputError as error:
            raise NotBuiltError(str(error)) if type(error) is InputError else error from None
        except UnsupportedError as error:
            if architecture in (None, ARCH_910B) or ARCH_910B not in self.definition.architectures:
                raise
            hint = "try the operator's 910B version with --soc Ascend910B1"
            raise UnsupportedError(f"{error.what}; {hint}", error.site) from None

    def host_program(self, architecture: int | None) -> Path:
        """Its tiling for an architecture, or with None its shape inference."""
        make = functools.partial(host_program.program_bytes, self.tree, self.definition.name, architecture)
        code = self.build((self.tree, architecture), make, architecture)
        if architecture not in self.built or not self.built[architecture].exists():  # it may have been evicted
            self.built[architecture] = stored(code, ".host")
        return Path(self.built[architecture])

    def ask(self, command: str, case: Case, chip: Chip) -> dict[str, Any]:
        try:
            return self._ask(command, case, chip)
        finally:
            self.output.show(command, [(name, spec.shape, spec.dtype) for name, spec in case.inputs.items()])

    def _ask(self, command: str, case: Case, chip: Chip) -> dict[str, Any]:
        definition, architecture = self.definition, chip.architecture if command == "tile" else None
        program = self.host_program(architecture)
        case = cases.on_chip(definition, case, chip) if architecture else case
        sent = {each.name for each in definition.inputs if each.on_host}
        sent |= {name for name, spec in case.inputs.items() if spec.size <= _ALWAYS_SENT}
        names = [name for each in definition.inputs for name in each.names if name in case.inputs]
        while True:
            answer = host_program.ask(program, command, self._text(case, chip, sent), self.output)
            wanted = names[answer["wanted"]] if "wanted" in answer else None
            if wanted and case.inputs[wanted].data is not None and wanted not in sent:
                sent.add(wanted)
            elif wanted and "failure" in answer:
                raise needs_values(wanted)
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

    @functools.cached_property
    def _apis(self) -> Apis:
        return Apis(self.tree.folder, self.definition)

    def own_cases(self, chip: Chip) -> list[ForeignCase]:
        return stated_cases(self._apis, chip) if chip.architecture in self.definition.architectures else []

    @functools.cached_property
    def shaped_like(self) -> dict[str, str]:
        chips = map(load_chip, USUAL_CHIPS.values())
        return shaped_like(self.definition, [case for chip in chips for case in self.own_cases(chip)])

    def signatures(self, chip: Chip) -> list[dict[str, DataType | None]]:
        names = [each.name for each in (*self.definition.inputs, *self.definition.outputs)]
        rows = self.definition.signatures(chip)
        return [{name: typed.dtype for name, typed in zip(names, row, strict=True)} for row in rows]

    @functools.cached_property
    def _deterministic_twin(self) -> "Directory | None":
        """It shares the builds."""
        asks = not self.deterministic and any("GetDeterministic" in text_of(file) for file in self.tree.files)
        return replace(self, deterministic=True) if asks else None

    def in_deterministic_mode(self, operator: Operator) -> Operator | None:
        if (twin := self._deterministic_twin) is None or operator.source is None:
            return None
        source = replace(operator.source, options={**operator.source.options, "deterministic": True})
        return replace(operator, templates=[_template(twin)], source=source, front_end=twin)

    def apis(self) -> Iterable[str]:
        return self._apis.written

    def call_of(self, case: ForeignCase) -> ForeignCase | None:
        if plain_name(case.api) not in self._apis.written:
            return None
        if call := fitted(self._apis.from_row(case), self.definition, self.definition.signatures()):
            return call
        raise UnsupportedError(f"{self.definition.name} does not take these types, which {case.api} would have to cast")

    def case(
        self,
        operator: Operator,
        inputs: Mapping[str, Any],
        attributes: Mapping[str, Any],
        name: str,
        outputs: Mapping[str, OutputSpec],
    ) -> Case:
        return whole_case(self, operator, inputs, attributes, name, outputs)

    def inputs(self, case: Case, seed: int, drawn: dict[str, Array], chip: Chip) -> dict[str, Array]:
        return self.reference.inputs(case, seed, drawn, chip)

    def expected(self, case: Case, inputs: Mapping[str, Array], chip: Chip) -> Expected:
        return self.reference.expected(case, inputs, chip)

    def launch(self, operator: Operator, case: Case, stream: Stream, inputs: Mapping[str, Array]) -> Invocation:
        return launch(self, operator, case, stream, inputs)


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
                raise TilingFailed(why(answer))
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
            inputs.append(replace(tensor, draw=functools.partial(valid_values, definition.name, name)))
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
    program = supplied({}, (tree, "definition"), functools.partial(host_program.program_bytes, tree, None, None))
    answer = host_program.ask(stored(program, ".host"), "describe")
    if not answer["operators"]:
        raise InputError(f"the def file in {folder} defines no operator")
    plain = plain_name(tree.name)
    definition = Definition(min(answer["operators"], key=lambda each: each["name"].lower() != plain))
    twin = _twin(definition)
    inputs, declared, dtypes = _tensors(definition, twin)
    for name in outputs or {}:
        if all(name != each.name for each in declared):
            raise unknown(f"output of {definition.name}", name, [each.name for each in definition.outputs])
    own, maker = (
        UserFunction.given(given, purpose, definition.name)
        if given
        else UserFunction.found(tree.folder, purpose, definition.name)
        for given, purpose in ((golden, Purpose.GOLDEN), (make_inputs, Purpose.INPUTS))
    )
    reference = Reference(definition, own, maker, Twin(twin, definition) if twin else None)
    shapes = {name: input_spec(text) for name, text in (outputs or {}).items()}
    directory = Directory(tree, definition, reference, shapes, auto_sync, deterministic, seen := Dependencies())
    options = {
        "outputs": dict(outputs or {}) or None,
        "golden": own and own.option,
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
        source=Source(
            str(tree.chosen or tree.folder), files, {k: v for k, v in options.items() if v is not None}, seen
        ),
        front_end=directory,
    )
