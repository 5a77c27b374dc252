"""Cases that differ from an operator's own in a value that the tiling reads, a dtype, a mode or an input."""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ...cases.native_file import Document
from ...chips import Chip
from ...dtypes import DataType
from .seeded import SeededFamily
from .slots import Place, Slot, names_axes, names_mode, settings_of, shapes_of, with_numbers

_MOST_SIGNATURES = 6
_SIDES = ("inputs", "outputs")
_CHANGES: list[Callable[[int], int]] = [lambda n: n + 1, lambda n: 2 * n + 3, lambda n: min(n, 1), lambda n: n // 2]


def variations(family: SeededFamily, chip: Chip) -> Iterator[SeededFamily]:
    """The settings take turns, so that a short budget is spread over all."""
    values = (_values(family, *each) for each in settings_of(family.seed))
    kinds = [_deterministic(family), _dtypes(family, chip), *values, _without_inputs(family)]
    return (each for turn in itertools.zip_longest(*kinds) for each in turn if each)


def zeroed(family: SeededFamily) -> Iterator[SeededFamily]:
    """With 0 for a count. An input's values are data, so host code that reads them must take that or reject it."""
    for place, name, value in settings_of(family.seed):
        if any((slots := _settled(family, place, name)).values()):
            guess = f"a caller is taken to be allowed {name}=0" * (place is Place.ATTRIBUTE)
            seeds = [with_numbers(family.seed, dict.fromkeys(slots, 0))]
            seeds += [_with(family.seed, place, name, [0])] * (place is Place.VALUE and np.size(value) > 1)
            yield from (family.varied(each, f"0 for {name}", guess) for each in seeds)


def _deterministic(family: SeededFamily) -> Iterator[SeededFamily]:
    if (front_end := family.operator.front_end) and (operator := front_end.in_deterministic_mode(family.operator)):
        yield replace(family, operator=operator).because("in deterministic mode")


def _dtypes(family: SeededFamily, chip: Chip) -> Iterator[SeededFamily]:
    """Each width of element has tails of its own, so the signatures that give most tensors a new one come first."""
    seed, front_end = family.seed, family.operator.front_end
    now = {_parameter(each): DataType(each["dtype"]) for side in _SIDES for each in seed[side]}
    drawn = {_parameter(each) for side in _SIDES for each in seed[side] if "value" not in each}
    rows = [
        {name: dtype for name in now if (dtype := row.get(name))}
        for row in (front_end.signatures(chip) if front_end else ())
    ]
    rows = [row for row in rows if len(row) == len(now) and _suits_attributes(seed, now, row)]
    widths, seen = {(name, dtype.size) for name, dtype in now.items()}, set(now.items())

    def novelty(row: Mapping[str, DataType]) -> tuple[int, int, int]:
        new = [(name, row[name]) for name in drawn if (name, row[name]) not in seen]
        changed = sum(row[name] is not now[name] for name in now)
        return sum((name, dtype.size) not in widths for name, dtype in new), len(new), -changed

    for _ in range(_MOST_SIGNATURES if rows else 0):
        if not novelty(row := max(rows, key=novelty))[1]:
            return
        seen |= set(row.items())
        widths |= {(name, dtype.size) for name, dtype in row.items()}
        retyped = {side: [_retyped(each, row[_parameter(each)]) for each in seed[side]] for side in _SIDES}
        names = dict.fromkeys(dtype.name for name, dtype in row.items() if dtype is not now[name])
        yield family.varied(seed | retyped | {"precision": {}}, f"in {' and '.join(names)}")


def _parameter(tensor: Document) -> str:
    return str(tensor["name"]).partition(".")[0]


def _retyped(tensor: Document, dtype: DataType) -> Document:
    keeps_range = dtype.name == tensor["dtype"] or not dtype.integral
    return tensor | {"dtype": dtype.name, "range": tensor.get("range") if keeps_range else None}


def _suits_attributes(seed: Document, now: Mapping[str, DataType], row: Mapping[str, DataType]) -> bool:
    """An attribute may name an output's type, which then changes only with the first input's."""
    if not seed["inputs"]:
        return True
    first = _parameter(seed["inputs"][0])
    outputs = map(_parameter, seed["outputs"] if any("type" in name.lower() for name in seed["attributes"]) else ())
    return all(row[name] is now[name] or (now[name], row[name]) == (now[first], row[first]) for name in outputs)


def _settled(family: SeededFamily, place: Place, name: str) -> dict[Slot, int]:
    """The numbers of a setting that do not move with a length."""
    ties = family.ties
    moving = {slot for slots in (*(a.slots for a in ties.axes), *(s for s, _ in ties.followers)) for slot in slots}
    return {slot: n for slot, n in ties.fixed.items() if slot.owner == (place, name) and slot not in moving}


def _without_inputs(family: SeededFamily) -> Iterator[SeededFamily]:
    seed = family.seed
    for name in [each.name for each in family.operator.inputs if each.optional and "." not in each.name]:
        if len(inputs := [each for each in seed["inputs"] if each["name"] != name]) < len(seed["inputs"]):
            yield family.varied(seed | {"inputs": inputs}, f"without {name}", f"{name} is taken not to be needed here")


def _values(family: SeededFamily, place: Place, name: str, value: Any) -> Iterator[SeededFamily]:
    seed, shapes = family.seed, [each for each in shapes_of(family.seed).values() if math.prod(each) > 1]
    # Then no other tensor can have a shape that suits only the old value.
    alone = all(each == shapes[0] for each in shapes) and (family.infers_outputs or len(shapes) > 1)
    guess = f"the shapes are taken to suit another {name}"
    if isinstance(value, bool | str) or names_mode(name):
        used = [each for case in family.own for _, other, each in settings_of(case) if other == name]
        others = [not value] if isinstance(value, bool) else [] if "type" in name or "format" in name else used
        for other in dict.fromkeys(each for each in others if each != value and isinstance(each, bool | str | int)):
            # What no own case has may not be implemented at all.
            yield family.varied(
                _with(seed, place, name, other), f"{name}={other}", "" if alone and other in used else guess
            )
    elif names_axes(name, value) and shapes:
        for other in _other_axes(name, value, len(shapes[0])):
            yield family.varied(_with(seed, place, name, other), f"{name}={other}", "" if alone else guess)
    else:
        own = _settled(family, place, name)
        for change in _CHANGES:
            for slots in dict.fromkeys([tuple(own)[-1:], tuple(own), tuple(own)[:1]]):
                if changed := {slot: change(own[slot]) for slot in slots if 0 <= own[slot] != change(own[slot])}:
                    yield family.varied(with_numbers(seed, changed), f"another {name}", guess)


def _other_axes(name: str, value: Any, rank: int) -> list[Any]:
    given = np.ravel(value).tolist()
    if not all(type(each) is int and -rank <= each < rank for each in given):
        return []
    axes = list(range(rank))
    if "perm" in name.lower():
        lists = [axes[::-1], axes[1:] + axes[:1], axes[-1:] + axes[:-1], axes[:-2] + axes[:-3:-1], axes]
    elif len(given) == 1:
        lists = [[-1], [0], *([each] for each in axes[1:-1])]
    else:
        lists = [axes[-1:], axes[:1], axes, axes[::2], axes[1::2]]
    lists = [each for each in lists if each and [axis % rank for axis in each] != [axis % rank for axis in given]]
    return [each if isinstance(value, list) else each[0] for each in lists]


def _with(case: Document, place: Place, name: str, value: Any) -> Document:
    if place is Place.ATTRIBUTE:
        return case | {"attributes": case["attributes"] | {name: value}}
    given = {"value": value, "shape": list(np.shape(value))}
    return case | {"inputs": [each | given if each["name"] == name else each for each in case["inputs"]]}
