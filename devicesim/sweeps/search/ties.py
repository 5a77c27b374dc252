"""Which numbers of a case move together, learnt from the case and from its peers: own cases of the same form.

Lengths that are equal stay equal, unless a peer shows them apart. The tensor of the highest rank gives the free axes.
Any other length follows from those by a formula that all peers bear out, or is free too. What the cases cannot
show is a guess, and is named as one.
"""

import itertools
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...cases.meanings import role_of
from ...cases.native_file import Document
from .slots import Numbers, Place, Slot, block_lengths, form_of, names_size, numbers_of, shapes_of

_MOST_PEERS = 40
_SMALL = 4  # a last axis up to this may hold coordinates
_BLOCKS = (2, 3, 4, 8, 16, 32, 64, 128, 256)
_DIVIDING = re.compile("group|head|block|split|factor|shard", re.IGNORECASE)


@dataclass(eq=False)
class Axis:
    """Numbers that are always equal, and that the search chooses."""

    slots: list[Slot]
    length: int  # in the case that was learnt from
    unit: int = 1  # it changes by multiples of this
    least: int = 1  # below this it is shorter than a window, a count or a position that the case names
    guess: str = ""  # why changing it may make the case invalid
    within: int | None = None  # the number of an earlier axis that it must not exceed


class Formula(NamedTuple):
    reads: tuple[Slot, ...]
    compute: Callable[..., int]
    unit: int = 1  # of the first that it reads
    usual: bool = False  # so common that one case is enough to believe it

    def of(self, numbers: Numbers) -> int:
        return self.compute(*(numbers[slot] for slot in self.reads))


class _Window(Formula):
    """How many windows of a pooling or a convolution fit along an axis."""

    __slots__ = ()


@dataclass
class Ties:
    fixed: Numbers
    axes: list[Axis] = field(default_factory=list)
    followers: list[tuple[list[Slot], Formula]] = field(default_factory=list)

    def numbers(self, lengths: Sequence[int]) -> dict[Slot, int]:
        numbers = dict(self.fixed)
        for axis, length in zip(self.axes, lengths, strict=True):
            numbers |= dict.fromkeys(axis.slots, length)
        for slots, formula in self.followers:
            numbers |= dict.fromkeys(slots, formula.of(numbers))
        return numbers


def learn(case: Document, own: Sequence[Document]) -> Ties:
    form = form_of(case)
    peers = [numbers_of(each) for each in own if form_of(each) == form][:_MOST_PEERS]
    return _Learner(case, [each for each in peers if all(n for slot, n in each.items() if slot.is_length)]).ties()


class _Learner:
    def __init__(self, case: Document, peers: list[dict[Slot, int]]) -> None:
        self._shapes = shapes_of(case)
        self._here = numbers_of(case)
        self._blocks = block_lengths(case)
        self._cases = [self._here, *peers]
        self._main = next(iter(self._shapes), None)
        self._settings = [slot for slot, number in self._here.items() if not slot.is_length and number > 1]
        self._ties = Ties(self._here)

    def ties(self) -> Ties:
        for group in filter(self._blocks.isdisjoint, self._groups()):
            if any(slot.owner == self._main for slot in group):
                self._ties.axes.append(Axis(group, self._here[group[0]]))
            elif formula := next(filter(lambda each: self._holds(group[0], each), self._formulas(group[0])), None):
                self._follow(group, formula)
            else:
                self._set_free(group)
        self._add_axes_of_one()
        for axis in self._ties.axes:
            self._heed_settings(axis)
            self._heed_squares(axis)
        return self._ties

    def _seen(self, *slots: Slot) -> list[tuple[int, ...]]:
        return [tuple(each[slot] for slot in slots) for each in self._cases if all(slot in each for slot in slots)]

    def _varies(self, slot: Slot) -> bool:
        return len(set(self._seen(slot))) > 1

    def _agree(self, one: Slot, other: Slot) -> bool:
        """A length of 1 may be broadcast, and so shows nothing."""
        return self._here[one] == self._here[other] and all(a == b or 1 in (a, b) for a, b in self._seen(one, other))

    def _groups(self) -> list[list[Slot]]:
        groups: list[list[Slot]] = []
        for slot in (slot for slot, number in self._here.items() if number > 1):
            alike = [group for group in groups if self._agree(slot, group[0])]
            if not (slot.is_length or names_size(slot.name) or (alike and self._varies(slot))):
                continue
            if slot.owner == self._main and not self._varies(slot):
                alike = []  # two axes of one tensor are equal by chance
            elif len(alike) > 1:
                alike = [group for group in alike if any(self._in_line(slot, each) for each in group)] or alike
            for group in alike[1:]:
                alike[0] += group
                groups.remove(group)
            if alike:
                alike[0].append(slot)
            else:
                groups.append([slot])
        return groups

    def _list(self, slot: Slot) -> list[int]:
        return [number for each, number in self._here.items() if each.owner == slot.owner]

    def _in_line(self, one: Slot, other: Slot) -> bool:
        return one.at == other.at and self._list(one) == self._list(other)

    def _abreast(self, one: Slot, other: Slot) -> bool:
        return one.at == other.at and one.owner != other.owner and len(self._list(one)) == len(self._list(other))

    def _formulas(self, slot: Slot) -> Iterator[Formula]:
        """The likeliest first."""
        here, length = self._here, self._here[slot]
        known = [each for axis in self._ties.axes for each in axis.slots if each.is_length]
        main = [each for each in here if each.owner == self._main]
        abreast = [each for each in known if self._abreast(slot, each)]
        free = [axis.slots[0] for axis in self._ties.axes]
        for start, stop in itertools.combinations(range(len(main) + 1), 2):
            if stop - start > 1:
                yield Formula(tuple(main[start:stop]), lambda *lengths: math.prod(lengths), usual=True)
        yield from self._windows(slot, abreast)
        if len(abreast) > 1:
            yield Formula(tuple(abreast), lambda *lengths: sum(lengths), usual=True)
        # Lengths in tests are mostly powers of two, so there a ratio between unrelated axes means little.
        for source in dict.fromkeys([*abreast, *free[::-1]]):
            usual = source in abreast or (source in main[-1:] and slot.at == len(self._list(slot)) - 1)
            for setting in (each for each in self._settings if each != slot):
                yield Formula((source, setting), lambda a, b: a * b, usual=True)
                yield Formula((source, setting), lambda a, b: a // b if b else 0, here[setting], usual=True)
            if usual or role_of(slot.name) or self._varies(slot):
                yield Formula((source,), lambda a: a + 1, usual=role_of(slot.name) is not None)
                yield Formula((source,), lambda a: a - 1)
            for block in _BLOCKS if usual or self._varies(slot) else ():
                yield Formula((source,), lambda a, block=block: a * block, usual=usual and block <= 4)
                if all(a % block == 0 for (a,) in self._seen(source)):
                    yield Formula((source,), lambda a, block=block: a // block, block, usual)
                yield Formula((source,), lambda a, block=block: -(-a // block))
                if length % block == 0:
                    yield Formula((source,), lambda a, block=block: -(-a // block) * block)
        for pair in itertools.combinations(free, 2):
            yield Formula(pair, lambda a, b: a * b)

    def _windows(self, slot: Slot, abreast: list[Slot]) -> Iterator[Formula]:
        """Whatever the padding, one more stride gives one more window."""
        strides = [each for each in self._here if not each.is_length and "stride" in each.name.lower()]
        for source in abreast[:1] if strides else ():
            at = slot.at - len(self._list(slot)) + len(strides)
            chosen = {self._here[strides[at]]} if len(strides) == len(self._list(slot)) else set()
            steps = chosen or {self._here[each] for each in strides}
            wide, narrow = self._here[source], self._here[slot]
            if (step := min(steps, key=lambda step: abs(wide - narrow * step))) > 0 and wide > narrow:
                yield _Window((source,), lambda a: narrow + (a - wide) // step, step, usual=len(steps) == 1)  # noqa: B023

    def _holds(self, slot: Slot, formula: Formula) -> bool:
        """Peers have other windows, and so say nothing of these."""
        seen = self._seen(slot, *formula.reads)[: 1 if isinstance(formula, _Window) else None]
        return all(length == formula.compute(*read) for length, *read in seen)

    def _follow(self, group: list[Slot], formula: Formula) -> None:
        self._ties.followers.append((group, formula))
        believed = formula.usual or (self._varies(group[0]) and not isinstance(formula, _Window))
        for axis in self._ties.axes:
            if formula.reads[0] in axis.slots:
                axis.unit = math.lcm(axis.unit, formula.unit)
            if not believed and not set(formula.reads).isdisjoint(axis.slots):
                axis.guess = f"{group[0]} is taken to follow from {axis.slots[0]}"

    def _set_free(self, group: list[Slot]) -> None:
        """It may yet depend on an axis that its tensor lacks, in a way that no formula has."""
        slot, axis = group[0], Axis(group, self._here[group[0]])
        indices = [each for each in group if each.is_length and role_of(each.name)]
        for number, other in enumerate(self._ties.axes):
            if indices:
                # How many there are is free, but with the rank of their table they may have to fit it.
                abreast = len(self._list(indices[0])) > 1 and self._abreast(indices[0], other.slots[0])
                if abreast and all(a <= b for a, b in self._seen(indices[0], other.slots[0])):
                    axis.within = number
                continue
            seen = self._seen(slot, other.slots[0])
            independent = any(a < b for a, b in seen) and any(a > b for a, b in seen)
            if not independent and all(each.owner != slot.owner for each in other.slots):
                axis.guess = other.guess = f"{slot} is taken not to depend on {other.slots[0]}"
        self._ties.axes.append(axis)

    def _add_axes_of_one(self) -> None:
        """A length of 1 may be a batch of one, or be kept or broadcast."""
        ones = [slot for slot, number in self._here.items() if number == 1 and slot not in self._blocks]
        alone = sum(math.prod(shape) > 1 for shape in self._shapes.values()) <= 1
        for slot in (each for each in ones if each.owner == self._main):
            if self._varies(slot):
                group = [each for each in ones if self._seen(each) == self._seen(slot)]
                broadcast = any(a > 1 and self._follows_where_long(slot, each) for each, a in self._here.items())
                if group[0] == slot and not broadcast:
                    self._ties.axes.append(Axis(group, 1))
            else:
                group = [slot, *(each for each in ones if each.is_length and self._abreast(slot, each))]
                guess = "" if alone and len(group) == 1 else f"{slot} is taken not to be always 1"
                self._ties.axes.append(Axis(group, 1, guess=guess))

    def _follows_where_long(self, slot: Slot, other: Slot) -> bool:
        return other.is_length and all(a == b for a, b in self._seen(slot, other) if a > 1)

    def _heed_squares(self, axis: Axis) -> None:
        """Two axes of a tensor that no case shows apart may be those of a square matrix."""
        for slot in (each for each in axis.slots if each.owner == self._main):
            for other in (each for each in self._here if each.owner == self._main and each not in axis.slots):
                if all(a == b for a, b in self._seen(slot, other)):
                    axis.guess = axis.guess or f"{slot} is taken to be as long as axis {other.at} by chance"

    def _heed_settings(self, axis: Axis) -> None:
        slot, moving = axis.slots[0], {each for other in self._ties.axes for each in other.slots}
        for setting in (each for each in self._settings if each not in moving and self._here[each] <= axis.length):
            number = self._here[setting]
            if _DIVIDING.search(setting.name):
                divides = all(b > 0 and a % b == 0 for a, b in self._seen(slot, setting))
                axis.unit = math.lcm(axis.unit, number) if divides else axis.unit
            else:
                axis.least = max(axis.least, min(axis.length, number + 1))
        last = slot.place is Place.INPUT and 0 < slot.at == len(self._list(slot)) - 1
        if last and 1 < axis.length <= _SMALL and not self._varies(slot):
            axis.guess = axis.guess or f"{slot} is taken not to be always {axis.length}"
