"""What an operator is made of."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from ..cases.case import Case, InputSpec, OutputSpec
from ..cases.comparison import Tolerance
from ..cases.draws import Draw, any_values
from ..cases.foreign import ForeignCase
from ..cases.native_file import Row
from ..chips import Chip
from ..core.steps import KernelType
from ..dependencies import Dependencies
from ..dtypes import Array, DataType
from ..errors import InputError, UnsupportedError, unknown
from ..isa.architectures import ARCH_910B, ARCH_950
from ..tiling import StructRegistry, Template, TilingStruct
from .attributes import Attribute
from .binding import bind_case

if TYPE_CHECKING:
    from ..host.streams import Stream
    from .invocation import Invocation


@dataclass(frozen=True)
class Tensor:
    """An input or an output.

    Each axis of `shape` is a number or a name; one name may start with `*`, and then stands for any number of axes.
    `dtype` is a type, or a name from the operator's `dtypes`. Equal names mean equal values across tensors.
    Where names cannot say it, `infer` gets the case so far (its attributes and its inputs, save those that are still to
    be inferred) and returns a shape, and a dtype and format if it knows them. What the user gives overrides that.
    """

    name: str
    shape: tuple[str | int, ...]
    dtype: DataType | str = "T"
    formats: tuple[str, ...] = ("ND",)
    draw: Draw = any_values  # for an input
    infer: Callable[[Case], InputSpec] | None = None
    always_drawn: bool = False  # only `draw` makes valid values, such as indices, so a case file's range is not used
    # An input that is absent unless given, when kernel and reference get None; or an output that a def file calls so.
    optional: bool = False
    on_host: bool = False  # an input whose values tiling reads; they may be given like an attribute of its name
    written: Callable[[Case], bool] = lambda case: True  # whether the case writes this output
    tolerance: Callable[[Case], Tolerance | None] = lambda case: None  # for an output, if not that of its type
    summed: bool = False  # an output that is a sum of inputs or of their products, which may cancel


@dataclass(frozen=True)
class Variant:
    """A named change to the correct operator, such as its state before a fix."""

    name: str
    summary: str
    change: Callable[["Operator"], "Operator"]


@dataclass(frozen=True)
class Source:
    """Where an operator was loaded from."""

    reference: str  # what names it on the command line
    files: tuple[Path, ...] = ()
    options: Mapping[str, Any] = field(default_factory=dict)  # the keywords that `load_operator` was given
    dependencies: Dependencies = field(default_factory=Dependencies)  # they grow as it is built


class Expected(dict[str, Array]):
    """The values of the outputs, as far as they are known."""

    def __init__(
        self,
        arrays: Mapping[str, Array],
        why_not: str = "",
        tolerances: Mapping[str, Tolerance] | None = None,
        objects: bool = False,
    ) -> None:
        super().__init__(arrays)
        self.why_not = why_not  # of the outputs that it lacks; empty if there is no reference at all
        self.objects = objects  # the reference takes the case, or its data, for invalid
        self.tolerances = tolerances or {}  # by output, where the reference has one of its own


class FrontEnd(Protocol):
    """What takes the place of the shape patterns, the kernels and the reference, in another language."""

    def case(
        self,
        operator: "Operator",
        inputs: Mapping[str, Any],
        attributes: Mapping[str, Any],
        name: str,
        outputs: Mapping[str, OutputSpec],
    ) -> Case: ...

    def own_cases(self, chip: Chip) -> Iterable[ForeignCase]:
        """Those that its own files state."""

    def signatures(self, chip: Chip) -> Iterable[Mapping[str, DataType | None]]:
        """The dtypes that go together, by the name of an input or output. None is one that devicesim lacks."""

    def in_deterministic_mode(self, operator: "Operator") -> "Operator | None":
        """The operator as a caller gets it who asks for that mode. None if that would change nothing."""

    def apis(self) -> Iterable[str]:
        """The names of those that are written for it by hand."""

    def call_of(self, case: ForeignCase) -> ForeignCase | None:
        """The call of the operator that such an API makes. None for any other API."""

    def inputs(self, case: Case, seed: int, drawn: dict[str, Array], chip: Chip) -> dict[str, Array]: ...

    def expected(self, case: Case, inputs: Mapping[str, Array], chip: Chip) -> Expected: ...

    def launch(
        self, operator: "Operator", case: Case, stream: "Stream", inputs: Mapping[str, Array]
    ) -> "Invocation": ...


@dataclass(frozen=True, eq=False)
class Operator:
    """A definition, its tiling templates, one kernel per tiling key, and a reference.

    A kernel is called with a pointer to each input and output, one to the workspace, and the `TilingData`.
    The reference is called with the inputs, floating-point ones as float64, and the attributes by name; and with the
    `Case`, for its formats, if it has a parameter `case`. It returns the outputs in order.
    """

    name: str
    inputs: Sequence[Tensor]
    outputs: Sequence[Tensor]
    dtypes: Mapping[str, Sequence[DataType]]  # the choices for each name; the first is the default
    templates: Sequence[type[Template]]
    structs: StructRegistry
    kernels: Mapping[int, Callable[..., None]]
    reference: Callable[..., Any]
    attributes: Sequence[Attribute] = ()
    summary: str = ""
    kernel_type: KernelType = KernelType.AIV_ONLY
    architectures: Sequence[int] = (ARCH_910B, ARCH_950)
    variants: Sequence[Variant] = ()
    mirrors: Sequence[TilingStruct] = ()  # other copies of its structs, for `devicesim tiling --diff`
    describe_key: Callable[[int], str] | None = None
    # The chips on which an operator of this name means what the reference says, if not just `architectures`.
    reference_holds_on: Sequence[int] = field(default=(), kw_only=True)
    variant: str | None = field(default=None, kw_only=True)
    source: Source | None = field(default=None, kw_only=True)
    front_end: FrontEnd | None = field(default=None, kw_only=True)

    def case(
        self,
        inputs: Mapping[str, InputSpec | Array | str | Sequence[int]],
        attributes: Mapping[str, Any] | None = None,
        name: str = "",
        outputs: Mapping[str, OutputSpec] | None = None,
    ) -> Case:
        """An input is an array, a shape or text like `4x256:float16`. Those that follow from others may be left out.

        Only an operator in C++ takes its `outputs` as they are given; any other defines them itself.
        """
        if self.front_end:
            return self.front_end.case(self, inputs, attributes or {}, name, outputs or {})
        return bind_case(self, inputs, attributes or {}, name)

    def resolve(self, row: Row, chip: Chip) -> tuple[Case, Chip]:
        """The case of a file's row, and the chip as the row changes it."""
        if row.problem:
            raise row.problem
        case = replace(self.case(row.inputs, row.attributes, row.name, row.outputs), precision=row.precision)
        return self.in_place(case, row.in_place), chip.changed(row.platform, "platform") if row.platform else chip

    def in_place(self, case: Case, shared: Mapping[str, str]) -> Case:
        """The case, with each of these outputs in the memory of that input."""
        if shared and not self.front_end:
            raise UnsupportedError("only an operator in C++ can be run in place")
        for output, name in shared.items():
            for side, each, specs in (("output", output, case.outputs), ("input", name, case.inputs)):
                if each not in specs:
                    raise unknown(f"{side} of this case", each, specs)
            ours, theirs = case.outputs[output], case.inputs[name]
            if (ours.size, ours.dtype) != (theirs.size, theirs.dtype):
                raise InputError(f"{output} cannot have the memory of {name}, whose size or dtype is another")
        return replace(case, in_place=shared)

    def with_variant(self, name: str | None) -> "Operator":
        if name is None:
            return self
        variants = {variant.name: variant for variant in self.variants}
        if name not in variants:
            raise unknown(f"variant of {self.name}", name, variants)
        return replace(variants[name].change(self), variant=name)

    @property
    def file(self) -> str:
        """Its main source, for a report that must put every finding somewhere."""
        return str(self.source.files[0]) if self.source and self.source.files else ""

    @property
    def words(self) -> tuple[str, ...]:
        """The command-line words that name it."""
        return (
            self.source.reference if self.source else self.name,
            *(("--variant", self.variant) if self.variant else ()),
            *option_words(self.source.options if self.source else {}),
        )


_FLAGS = {"outputs": "--output", "macros": "-D", "include_dirs": "-I", "libraries": "--library"}


def option_words(options: Mapping[str, Any]) -> list[str]:
    """The command-line form of the keywords of `load_operator`."""
    return [word for option in options.items() if not callable(option[1]) for word in _as_words(*option)]


def option_flag(option: str) -> str:
    return _FLAGS.get(option, f"--{option.replace('_', '-')}")


def _as_words(option: str, value: Any) -> list[str]:
    flag = option_flag(option)
    if isinstance(value, bool):
        return [flag if value else f"--no-{flag[2:]}"]
    if isinstance(value, Mapping):
        value = [f"{name}={text}" for name, text in value.items()]
    return [word for each in (value if isinstance(value, list | tuple) else [value]) for word in (flag, each)]
