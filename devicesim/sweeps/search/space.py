"""The cases that an operator's definition allows, as families whose members differ only in their axis lengths."""

import functools
import itertools
import math
import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from ...cases.case import Case, InputSpec, TensorSpec
from ...dtypes import DataType
from ...errors import InputError, UnsupportedError
from ...operators.definition import Operator, Tensor

Point = tuple[int, ...]  # the length of each free axis

_RANKS = (2, 1, 3, 4, 5, 6, 8)
_MOST_FAMILIES = 600
_MOST_OPTIONAL = 16  # each later tensor of a list is one


class Family(Protocol):
    """Cases that differ only in the lengths of their free axes."""

    @property
    def operator(self) -> Operator: ...

    @property
    def rank(self) -> int: ...

    @property
    def reason(self) -> str:
        """What sets it apart from the operator's own cases, if it comes from one."""

    def fitted(self, point: Point) -> Point:
        """The nearest point that it has."""

    def least(self, axis: int) -> int:
        """The shortest length that is no guess."""

    def guesses(self, point: Point) -> tuple[str, ...]:
        """Why the case may be invalid, even if the tiling takes it."""

    def size(self, point: Point) -> int:
        """About as many elements as its largest tensor has."""

    def case(self, point: Point) -> Case:
        """Raises `InputError` if the definition refuses it."""

    def row(self, point: Point) -> dict[str, Any]:
        """The case in the native format, also if the definition cannot complete it."""


@dataclass(frozen=True, eq=False)
class DeclaredFamily:
    operator: Operator
    axes: Mapping[str, range]  # for each name in the shapes, its places in a point
    dtypes: Mapping[str, DataType | None]  # None leaves the choice to the definition
    format_index: int
    optional: frozenset[str]  # the optional inputs that are present
    attributes: Mapping[str, Any]
    reason: str = ""

    @property
    def rank(self) -> int:
        return sum(map(len, self.axes.values()))

    def fitted(self, point: Point) -> Point:
        return point

    def least(self, axis: int) -> int:
        return 1

    def guesses(self, point: Point) -> tuple[str, ...]:
        alike = [each for each in self.operator.inputs if each.shape == ("*shape",) and not each.on_host]
        present = [each for each in alike if not each.optional or each.name in self.optional]
        operands = {each.name.rstrip("0123456789.") for each in present}  # x1 and x2 are alike by their names
        return ("the inputs are taken to have one shape",) * (bool(self.operator.front_end) and len(operands) > 1)

    def size(self, point: Point) -> int:
        return math.prod(point)

    def case(self, point: Point) -> Case:
        inputs = {tensor.name: self._spec(tensor, self._shape(tensor, point)) for tensor in _free_inputs(self.operator)}
        case, free = self.operator.case(inputs, self.attributes), len(inputs)
        for tensor in (each for each in self.operator.inputs if each.name not in inputs and not each.on_host):
            dtype, known = self._spec(tensor, ()).dtype, case.inputs.get(tensor.name)
            if tensor.name in self.optional:
                inputs[tensor.name] = InputSpec(_shaped_like(self.operator, tensor, case).shape, dtype)
            elif known and dtype not in (None, known.dtype):
                inputs[tensor.name] = InputSpec(known.shape, dtype)
        return self.operator.case(inputs, self.attributes) if len(inputs) > free else case

    def row(self, point: Point) -> dict[str, Any]:
        specs = {tensor.name: self._spec(tensor, self._shape(tensor, point)) for tensor in _free_inputs(self.operator)}
        inputs = [
            {"name": name, "shape": list(spec.shape), "dtype": spec.dtype and spec.dtype.name, "format": spec.format}
            for name, spec in specs.items()
        ]
        return {"inputs": inputs, "attributes": dict(self.attributes)}

    def _shape(self, tensor: Tensor, point: Point) -> tuple[int, ...]:
        return tuple(
            dim
            for axis in tensor.shape
            for dim in ([axis] if isinstance(axis, int) else (point[at] for at in self.axes[axis]))
        )

    def _spec(self, tensor: Tensor, shape: tuple[int, ...]) -> InputSpec:
        dtype = self.dtypes[tensor.dtype] if isinstance(tensor.dtype, str) else tensor.dtype
        return InputSpec(shape, dtype, tensor.formats[self.format_index % len(tensor.formats)])


def _shaped_like(operator: Operator, tensor: Tensor, case: Case) -> InputSpec | TensorSpec:
    """What tells an absent optional input's shape: its `infer`, or an input that is declared with the same one."""
    if tensor.infer:
        return tensor.infer(case)
    for other in operator.inputs:
        if other.shape == tensor.shape and other.name in case.inputs:
            return case.inputs[other.name]
    raise InputError(f"nothing tells the shape of {tensor.name}")


@functools.lru_cache(maxsize=32)
def _free_inputs(operator: Operator) -> list[Tensor]:
    """Those that a user would have to give: each tells an axis that none before it does."""
    free: list[Tensor] = []
    for tensor in operator.inputs:
        new = {axis for axis in tensor.shape if isinstance(axis, str)} - {axis for each in free for axis in each.shape}
        # A def file ties no shapes together, so a C++ operator must be given each of its like inputs.
        needed = new or not free or (operator.front_end and tensor.shape == free[0].shape)
        if needed and not (tensor.infer or tensor.optional or tensor.on_host):
            free.append(tensor)
    return free


def _axis_lists(rank: int) -> list[list[int]]:
    """Lists of whole numbers mostly name axes."""
    lists = [[rank - 1], [0], list(range(rank)), list(range(1, rank, 2)), list(range(0, rank, 2)), []]
    return [each for index, each in enumerate(lists) if each not in lists[:index]]


def families(operator: Operator) -> Iterator[DeclaredFamily]:
    """The plainest first, then those that differ from it in one choice, then the rest in a fixed random order."""
    free = _free_inputs(operator)
    names = list(dict.fromkeys(axis for tensor in free for axis in tensor.shape if isinstance(axis, str)))
    given = {tensor.dtype for tensor in free}
    optional = [tensor.name for tensor in operator.inputs if tensor.optional][:_MOST_OPTIONAL]
    lists = [each.name for each in operator.attributes if each.type is list] + [
        t.name for t in operator.inputs if t.on_host
    ]
    choices: dict[tuple[str, str], list[Any]] = {
        ("format", ""): list(range(max((len(tensor.formats) for tensor in free), default=1))),
        ("optional", ""): [frozenset(optional[:count]) for count in range(len(optional) + 1)],
        **{("rank", name): list(_RANKS) for name in names if name.startswith("*")},
        **{("dtype", name): [None] * (name not in given) + list(each) for name, each in operator.dtypes.items()},
        **{("axes", name): list(range(6)) for name in lists},
        **{("attribute", each.name): each.values_to_try() for each in operator.attributes if each.type is not list},
    }
    if lacking := next((name for name in operator.dtypes if not choices["dtype", name]), None):
        raise UnsupportedError(f"{operator.name} gives {lacking} only types that are not supported, such as int4")
    counts = [len(each) for each in choices.values()]
    plain = [0] * len(counts)
    single = [(*plain[:at], pick, *plain[at + 1 :]) for at, count in enumerate(counts) for pick in range(1, count)]
    single.sort(key=sum)  # a second dtype tells more than a seventh rank
    rng = random.Random(0)
    mixed = (tuple(map(rng.randrange, counts)) for _ in range(min(_MOST_FAMILIES, 8 * math.prod(counts))))
    for picks in dict.fromkeys(itertools.chain([tuple(plain)], single, mixed)):
        chosen = {key: each[pick] for (key, each), pick in zip(choices.items(), picks, strict=True)}
        widths = [chosen.get(("rank", name), 1) for name in names]
        starts = list(itertools.accumulate(widths, initial=0))
        axis_lists = _axis_lists(starts[-1])
        if any(chosen["axes", name] >= len(axis_lists) for name in lists):
            continue
        yield DeclaredFamily(
            operator,
            {name: range(start, start + width) for name, start, width in zip(names, starts, widths, strict=False)},
            {name: chosen["dtype", name] for name in operator.dtypes},
            chosen["format", ""],
            chosen["optional", ""],
            {
                name: axis_lists[pick] if kind == "axes" else pick
                for (kind, name), pick in chosen.items()
                if kind in ("axes", "attribute")
            },
        )
