"""A case as another tool's file has it, before it is matched with an operator."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ..dtypes import DataType
from ..errors import InputError, UnsupportedError, plain_name
from .case import MAX_RANK, checked_shape
from .comparison import Precision
from .ranges import DataRange

_ABSENT: Any = object()
# Types that the kits know and devicesim does not, by how their names begin.
_OTHER_DTYPES = ("complex", "int4", "uint1", "int1", "float4", "float8", "hifloat32", "qint", "quint", "string", "cmp")


class UnreadableError(InputError):
    """What the other tool may well accept. It makes a row invalid only if devicesim has the row's operator."""


def foreign_shape(dims: Any) -> tuple[int, ...]:
    try:
        return checked_shape(dims)
    except InputError as error:
        too_long = isinstance(dims, list | tuple) and len(dims) > MAX_RANK
        raise UnreadableError(str(error)) if too_long else error from None


def foreign_dtype(name: str) -> DataType:
    try:
        return DataType(name.removeprefix("torch.").removesuffix("_t"))
    except InputError:
        if name.lower().startswith(_OTHER_DTYPES):
            raise UnsupportedError(f"devicesim has no dtype {name:.40}") from None
        raise


class ForeignOutput(NamedTuple):
    """None is what the row does not state."""

    shape: tuple[int, ...] | None = None
    dtype: str | None = None
    format: str | None = None


@dataclass(frozen=True)
class ForeignTensor:
    shape: tuple[int, ...]
    dtype: str  # as it is spelled, since the file may name types that devicesim lacks
    format: str | None = None
    range: DataRange | None = None
    values: tuple[float, ...] | None = None  # in place of a draw


@dataclass(frozen=True)
class ForeignCase:
    """`operator` or `api` is set, unless the row has a `problem`. With both, it is the call that the API makes."""

    name: str
    place: str  # in its file, such as "row 7"
    operator: str = ""
    api: str = ""  # such as aclnnAmax
    tensors: Sequence[ForeignTensor | None] = ()  # the inputs, in order; None for one that is absent
    lists: Mapping[int, Sequence[ForeignTensor | None]] = field(default_factory=dict)  # the rest of one that is a list
    attributes: Mapping[str, Any] = field(default_factory=dict)  # in order; one without a name has its number
    outputs: Sequence[Sequence[ForeignOutput]] = ()  # for each output its tensors, and none if it is absent
    tentative: bool = False  # no kernel was given these outputs, so the shapes that the operator infers come first
    in_place: Sequence[int | None] = ()  # for each output, the input whose memory it has
    precision: Precision = field(default_factory=Precision)
    enabled: bool = True
    socs: Sequence[str] = ()  # the chips that it is for; one that starts with - is excluded
    lacking: str = ""  # something that it needs and devicesim does not have
    notes: tuple[str, ...] = ()
    guesses: tuple[str, ...] = ()  # why the operator may never be called so
    problem: str = ""  # why it is malformed
    unreadable: str = ""  # the text of an `UnreadableError`
    asked: dict[str, bool] = field(default_factory=dict, init=False)  # by `attribute`, and whether each was given

    def refused(self, error: InputError) -> "ForeignCase":
        if isinstance(error, UnreadableError):
            return replace(self, unreadable=str(error))
        return replace(self, problem=str(error))

    @property
    def input_groups(self) -> list[list[ForeignTensor]]:
        """For each input its tensors, and none if it is absent."""
        return [[each for each in (first, *self.lists.get(at, ())) if each] for at, first in enumerate(self.tensors)]

    def with_inputs(self, groups: Sequence[Sequence[ForeignTensor]]) -> "ForeignCase":
        lists = {at: group[1:] for at, group in enumerate(groups) if group[1:]}
        return replace(self, tensors=[next(iter(group), None) for group in groups], lists=lists)

    def tensor(self, index: int) -> ForeignTensor:
        tensor = self.tensors[index] if index < len(self.tensors) else None
        if tensor is None:
            raise InputError(f"{self.api} needs at least {index + 1} tensors")
        return tensor

    def attribute(self, index: int, *names: str, default: Any = _ABSENT) -> Any:
        """An argument that is not a tensor: by one of its names, or if it has none, by its place among those."""
        by_name = {plain_name(name): value for name, value in self.attributes.items()}
        present = [name for name in (*map(plain_name, names), str(index)) if name in by_name]
        self.asked.update(dict.fromkeys(present, True) or {names[0]: False})
        for name in present:
            if by_name[name] is not None:
                return by_name[name]
        if default is _ABSENT:
            raise InputError(f"{self.api} needs the argument {names[0]}")
        return default


@dataclass(frozen=True)
class KernelCall:
    """What an API makes of a call: the operator behind it, and that operator's inputs and attributes."""

    operator: str
    inputs: Mapping[str, ForeignTensor | None]
    attributes: Mapping[str, Any] = field(default_factory=dict)
