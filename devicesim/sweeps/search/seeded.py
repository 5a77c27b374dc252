"""The family of cases around one that the operator is known to take."""

import contextlib
import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...cases.case import Case
from ...cases.meanings import Meaning, Role, role_of
from ...cases.native_file import Document, case_as_json, read_row
from ...errors import InputError, UnsupportedError
from ...operators.definition import Operator
from ..validity import holds_data
from .slots import Slot, is_series, with_numbers
from .space import Point
from .ties import Ties, learn

_TAME = 1e4  # wider ranges test the arithmetic, and would hide a wrong element
_MOST_GIVEN = 1 << 16  # values that are written into a case
_NO_SHAPE = [1009, 1013, 1019]
_SHORT_LENGTHS = (3, 5, 7, 9, 17, 33, 65)


def bound_case(operator: Operator, row: Document) -> Case:
    read = read_row("", row, {})
    case = replace(operator.case(read.inputs, read.attributes, outputs=read.outputs), precision=read.precision)
    return operator.in_place(case, read.in_place)


@dataclass(frozen=True, eq=False)
class SeededFamily:
    operator: Operator
    seed: Document  # it states the shapes of its outputs only if the operator does not infer them
    ties: Ties
    own: Sequence[Document]
    assumed: tuple[str, ...] = ()  # why the seed itself may be invalid
    reason: str = ""  # how the seed differs from an own case

    @classmethod
    def around(cls, operator: Operator, case: Case, own: Sequence[Document]) -> "SeededFamily":
        seed = case_as_json(case, with_outputs=True)
        for each in seed["inputs"]:
            # One value may be a setting. But an index would be left pointing past a table that has shrunk.
            if holds_data(operator, each["name"]) and (math.prod(each["shape"]) > 1 or each["name"] == "indices"):
                each.pop("value", None)
        # A tentative shape counts only if the operator infers none.
        doubted = seed | {"outputs": [each | {"shape": _NO_SHAPE, "tentative": True} for each in seed["outputs"]]}
        with contextlib.suppress(InputError, UnsupportedError):
            inferred = bound_case(operator, doubted).outputs
            for each in seed["outputs"]:
                if inferred[each["name"]].size == case.outputs[each["name"]].size:
                    each["shape"] = None
        return cls(operator, seed, learn(seed, own), own)

    def varied(self, seed: Document, reason: str, guess: str = "") -> "SeededFamily":
        """What the tiling has shown of an axis's steps still holds."""
        ties, units = learn(seed, self.own), {(axis.slots[0], axis.length): axis.unit for axis in self.ties.axes}
        axes = [
            replace(each, unit=math.lcm(each.unit, units.get((each.slots[0], each.length), 1))) for each in ties.axes
        ]
        return replace(self.assuming(guess), seed=seed, ties=replace(ties, axes=axes)).because(reason)

    def assuming(self, *guesses: str) -> "SeededFamily":
        return replace(self, assumed=tuple(dict.fromkeys(filter(None, [*self.assumed, *guesses]))))

    def because(self, reason: str) -> "SeededFamily":
        return replace(self, reason=", ".join(filter(None, [self.reason, reason])))

    def like(self, other: "SeededFamily", point: Point) -> Point:
        """The point with the lengths of another family's."""
        numbers = other.ties.numbers(point)
        return tuple(numbers.get(axis.slots[0], axis.length) for axis in self.ties.axes)

    def with_tame_ranges(self) -> "SeededFamily":
        """Each input keeps a range that an own case gives it, such as one without negative numbers."""
        inputs = []
        for tensor in self.seed["inputs"]:
            alike = [each for case in self.own for each in case["inputs"] if each["name"] == tensor["name"]]
            ranges = [each.get("range") for each in (tensor, *alike) if each.get("dtype") == tensor["dtype"]]
            inputs.append(tensor | {"range": next(filter(_is_tame, ranges), None)})
        return replace(self, seed=self.seed | {"inputs": inputs}).without_ranges_of_places()

    def without_ranges_of_places(self) -> "SeededFamily":
        """The range of an index or an offset holds only for the shapes that came with it."""
        inputs = [
            each | {"range": None} if role_of(each["name"]) and "int" in each["dtype"] else each
            for each in self.seed["inputs"]
        ]
        return replace(self, seed=self.seed | {"inputs": inputs})

    @property
    def rank(self) -> int:
        return len(self.ties.axes)

    @property
    def infers_outputs(self) -> bool:
        return all(each["shape"] is None for each in self.seed["outputs"])

    @property
    def start(self) -> Point:
        return tuple(axis.length for axis in self.ties.axes)

    def fitted(self, point: Point) -> Point:
        lengths: list[int] = []
        for axis, wanted in zip(self.ties.axes, point, strict=True):
            length = wanted if axis.within is None else min(wanted, lengths[axis.within])
            lengths.append(length and length + (axis.length - length) % axis.unit if axis.unit else axis.length)
        return tuple(lengths)

    def least(self, axis: int) -> int:
        known = self.ties.axes[axis]
        return known.length if known.guess else known.least

    def guesses(self, point: Point) -> tuple[str, ...]:
        moved = [(axis, length) for axis, length in zip(self.ties.axes, point, strict=True) if length != axis.length]
        short = [f"{axis.slots[0]} may be too short for the attributes" for axis, n in moved if 0 < n < axis.least]
        return tuple(dict.fromkeys([*self.assumed, *(axis.guess for axis, _ in moved if axis.guess), *short]))

    def size(self, point: Point) -> int:
        sizes: dict[object, int] = {}
        for slot, number in self.ties.numbers(point).items():
            sizes[slot.owner] = sizes.get(slot.owner, 1) * (number if slot.is_length else 1)
        return max(sizes.values(), default=1)

    def scattered(self, rng: random.Random, elements: int, surely_valid: bool) -> Point:
        """A point whose tensors have about that many elements at most. Most of its lengths are odd."""
        movable = [at for at, axis in enumerate(self.ties.axes) if axis.unit and not (surely_valid and axis.guess)]
        point = [self.least(at) if surely_valid else 1 for at in range(self.rank)]
        for at in (shuffled := rng.sample(movable, len(movable))):
            room = max(1, elements // max(1, self.size(self.fitted(tuple(point)))))
            # The last to be drawn takes what is left, so that the size is reached.
            share = 1 if at == shuffled[-1] else rng.choice([0, rng.random() ** 2, rng.random()])
            length = max(point[at], int(point[at] * room**share * rng.uniform(0.6, 1)))
            if share == 0 and room > _SHORT_LENGTHS[-1]:
                length = max(point[at], rng.choice((1, *_SHORT_LENGTHS)))
            point[at] = length if rng.random() < 0.8 else max(point[at], 1 << length.bit_length() - 1)
        return self.fitted(tuple(point))

    def row(self, point: Point) -> Document:
        numbers = self.ties.numbers(point)
        if any(number < 0 for slot, number in numbers.items() if slot.is_length):
            raise InputError("a length that follows from the others is negative")
        changed = {slot: number for slot, number in numbers.items() if number != self.ties.fixed[slot]}
        row = with_numbers(self.seed, changed)
        for before, tensor in zip(self.seed["inputs"], row["inputs"], strict=True):
            if changed and is_series(tensor):
                tensor["value"] = self._series(before, tuple(tensor["shape"]), numbers)
        return row

    def case(self, point: Point) -> Case:
        return bound_case(self.operator, self.row(point))

    def _series(self, tensor: Document, shape: tuple[int, ...], numbers: dict[Slot, int]) -> object:
        """Values that fill a length, end at it or lie within it, as the seed's do."""
        if math.prod(shape) > _MOST_GIVEN:
            raise InputError(f"{tensor['name']} would have too many values")
        given = np.broadcast_to(tensor["value"], tensor["shape"]).ravel()
        lengths = {slot: n for slot, n in self.ties.fixed.items() if slot.is_length and slot.owner[1] != tensor["name"]}
        top, rising = int(given.max(initial=0)), given.size > 1 and (np.diff(given) >= 0).all() and given[0] < given[-1]
        readings = [(Role.STARTS if given[0] == 0 else Role.ENDS, top)] if rising else []
        readings += [(Role.PARTS, int(given.sum()))] * (given.size > 1 or role_of(tensor["name"]) is Role.PARTS)
        rng = np.random.default_rng([*numbers.values()][:8] if min(numbers.values()) >= 0 else 0)
        for role, total in readings:
            if (slot := next((slot for slot, n in lengths.items() if n == total), None)) is not None:
                if role is Role.PARTS and any(each["shape"] for each in self.seed["outputs"][1:]):
                    break  # the outputs have those lengths
                return Meaning(role, (numbers[slot],)).draw(rng, shape).tolist()
        # Any length that is long enough may be the bound, so the values stay within the one that has shrunk most.
        role = role_of(tensor["name"]) or Role.INDICES
        room = top + (role in (Role.INDICES, Role.SORTED))
        bound = min((room * numbers[slot] // n for slot, n in lengths.items() if n >= max(1, room)), default=room)
        if role in (Role.LENGTHS, Role.INDICES, Role.SORTED) and not rising:
            return Meaning(role, (max(1, bound),), distinct=role is Role.INDICES).draw(rng, shape).tolist()
        if shape == tuple(tensor["shape"]) and bound >= room:
            return tensor["value"]
        raise InputError(f"nothing tells the values of {tensor['name']}")


def _is_tame(given: object) -> bool:
    if not isinstance(given, list):
        return False
    low, high, *extras = map(float, given)
    return low < high and 1 / _TAME < max(abs(low), abs(high)) <= _TAME and not extras
