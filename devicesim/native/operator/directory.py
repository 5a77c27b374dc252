"""What stands behind an operator in C++: its builds, its host code, its own cases and its reference."""

import functools
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from ...cases.case import Case, InputSpec, OutputSpec
from ...cases.foreign import ForeignCase
from ...chips import USUAL_CHIPS, Chip, load_chip
from ...dependencies import Dependencies, recording
from ...dtypes import Array, DataType
from ...errors import InputError, UnsupportedError, plain_name
from ...host.streams import Stream
from ...isa.architectures import ARCH_910B, ARCH_950
from ...operators.crashes import NotBuiltError
from ...operators.definition import Expected, Operator
from ...operators.invocation import Invocation
from ...trees.operator_folder import OperatorFolder, text_of
from ..build.cache import stored
from ..build.on_request import Foreseen, supplied
from ..build.vector_functions import NAMES_ONE, interpreter_from
from . import cases, host_build, host_program
from .completion import needs_values, whole_case
from .definition import Definition
from .host_output import HostOutput
from .host_tiling import template_of
from .launching import launch
from .material.apis import Apis
from .material.fitting import fitted, shaped_like
from .material.stated_cases import stated_cases
from .reference import Reference

T = TypeVar("T")

_KEPT_ANSWERS = 4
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
    answers: dict[Hashable, tuple[dict[str, Any], bytes]] = field(default_factory=dict)  # with what was printed

    def __getstate__(self) -> dict[str, Any]:
        """Without what belongs to this process."""
        return vars(self) | {"built": {}, "answers": {}, "dependencies": Dependencies(), "output": HostOutput()}

    def build(
        self, key: Hashable, make: Callable[[], T], architecture: int | None, foreseen: tuple[Foreseen, ...] = ()
    ) -> T:
        try:
            with recording(self.dependencies):
                return supplied(self.built, key, make, foreseen)
        except InputError as error:
            raise NotBuiltError(str(error)) if type(error) is InputError else error from None
        except UnsupportedError as error:
            if architecture in (None, ARCH_910B) or ARCH_910B not in self.definition.architectures:
                raise
            hint = "try the operator's 910B version with --soc Ascend910B1"
            raise UnsupportedError(f"{error.what}; {hint}", error.site) from None

    @functools.cached_property
    def _names_vector_functions(self) -> bool:
        return any(NAMES_ONE.search(text_of(file)) for file in self.tree.files)

    def needed_by_kernels(self, architecture: int) -> tuple[Foreseen, ...]:
        return (interpreter_from,) if architecture == ARCH_950 and self._names_vector_functions else ()

    def host_program(self, architecture: int | None) -> Path:
        """Its tiling for an architecture, or with None its shape inference."""
        make = functools.partial(host_build.program_bytes, self.tree, self.definition.name, architecture)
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
            answer = self._answer(program, command, self._text(case, chip, sent))
            wanted = names[answer["wanted"]] if "wanted" in answer else None
            if wanted and case.inputs[wanted].data is not None and wanted not in sent:
                sent.add(wanted)
            elif wanted and "failure" in answer:
                raise needs_values(wanted)
            else:
                return answer

    def _answer(self, program: Path, command: str, case: str) -> dict[str, Any]:
        """A run wants its tiling before it makes the inputs, and again for each launch. The host code runs once."""
        question = program, command, case
        if question not in self.answers:
            self.answers[question] = host_program.ask(*question, self.output), self.output.latest
        answer, self.output.latest = self.answers[question]
        if len(self.answers) > _KEPT_ANSWERS:
            del self.answers[next(iter(self.answers))]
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
    def _deterministic_form(self) -> "Directory | None":
        """It shares the builds."""
        asks = not self.deterministic and any("GetDeterministic" in text_of(file) for file in self.tree.files)
        return replace(self, deterministic=True) if asks else None

    def in_deterministic_mode(self, operator: Operator) -> Operator | None:
        if (form := self._deterministic_form) is None or operator.source is None:
            return None
        source = replace(operator.source, options={**operator.source.options, "deterministic": True})
        return replace(operator, templates=[template_of(form)], source=source, front_end=form)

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
