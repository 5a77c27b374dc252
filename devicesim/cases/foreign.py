"""A case as another tool's file has it, before it is matched with an operator."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..errors import InputError, plain_name
from .case import MAX_RANK, checked_shape
from .comparison import Precision
from .ranges import DataRange

_ABSENT: Any = object()


class UnreadableError(InputError):
    """What the other tool may well accept. It makes a row invalid only if devicesim has the row's operator."""


def foreign_shape(dims: Any) -> tuple[int, ...]:
    try:
        return checked_shape(dims)
    except InputError as error:
        too_long = isinstance(dims, list | tuple) and len(dims) > MAX_RANK
        raise UnreadableError(str(error)) if too_long else error from None


@dataclass(frozen=True)
class ForeignTensor:
    shape: tuple[int, ...]
    dtype: str  # as it is spelled, since the file may name types that devicesim lacks
    format: str | None = None
    range: DataRange | None = None


@dataclass(frozen=True)
class ForeignCase:
    """Either `operator` or `api` is set, unless the row has a `problem`."""

    name: str
    place: str  # in its file, such as "row 7"
    operator: str = ""
    api: str = ""  # such as aclnnAmax
    tensors: Sequence[ForeignTensor | None] = ()  # the inputs, in order; None for one that is absent
    lists: Mapping[int, Sequence[ForeignTensor | None]] = field(default_factory=dict)  # the rest of one that is a list
    attributes: Mapping[str, Any] = field(default_factory=dict)  # in order; one without a name has its number
    output_shapes: Sequence[tuple[int, ...] | None] = ()  # as the row states them; None where it does not
    output_dtypes: Sequence[str | None] = ()
    in_place: Sequence[int | None] = ()  # for each output, the input whose memory it has
    precision: Precision = field(default_factory=Precision)
    enabled: bool = True
    socs: Sequence[str] = ()  # the chips that it is for; one that starts with - is excluded
    lacking: str = ""  # something that it needs and devicesim does not have
    notes: tuple[str, ...] = ()
    problem: str = ""  # why it is malformed
    unreadable: str = ""  # the text of an `UnreadableError`
    asked: dict[str, bool] = field(default_factory=dict, init=False)  # by `attribute`, and whether each was given

    def refused(self, error: InputError) -> "ForeignCase":
        if isinstance(error, UnreadableError):
            return replace(self, unreadable=str(error))
        return replace(self, problem=str(error))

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
