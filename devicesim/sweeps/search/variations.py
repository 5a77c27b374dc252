"""Cases that differ from an operator's own in a value that the tiling reads, a dtype or an optional input."""

import itertools
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ...cases.native_file import Document
from .seeded import SeededFamily
from .slots import Place, names_axes, names_mode, settings_of, shapes_of, with_numbers

_MOST_DTYPES = 4
_CHANGES: list[Callable[[int], int]] = [lambda n: n + 1, lambda n: 2 * n + 3, lambda n: min(n, 1), lambda n: n // 2]


def variations(family: SeededFamily) -> Iterator[SeededFamily]:
    """The settings take turns, so that a short budget is spread over all."""
    kinds = [_dtypes(family), *(_values(family, *each) for each in settings_of(family.seed)), _without_inputs(family)]
    return (each for turn in itertools.zip_longest(*kinds) for each in turn if each)


def _dtypes(family: SeededFamily) -> Iterator[SeededFamily]:
    """Each width of element has tails of its own, so those come first."""
    seed, operator = family.seed, family.operator
    first = next((each for each in seed["inputs"] if "value" not in each), None)
    group = next((each.dtype for each in operator.inputs if first and each.name == first["name"]), None)
    if first is None or not isinstance(group, str):
        return
    others = [each for each in operator.dtypes[group] if each.name != first["dtype"]]
    widths = {each.size: each for each in reversed(others)}
    for dtype in list(dict.fromkeys([*sorted(widths.values(), key=lambda each: each.size), *others]))[:_MOST_DTYPES]:
        retyped: Document = {
            side: [
                each | {"dtype": dtype.name, "range": None if dtype.integral else each.get("range")}
                if each["dtype"] == first["dtype"] and "value" not in each
                else each
                for each in seed[side]
            ]
            for side in ("inputs", "outputs")
        }
        yield family.varied(seed | retyped | {"precision": {}}, f"in {dtype}")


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
        ties = family.ties
        moving = {slot for slots in (*(a.slots for a in ties.axes), *(s for s, _ in ties.followers)) for slot in slots}
        own = {slot: n for slot, n in ties.fixed.items() if slot.owner == (place, name) and slot not in moving}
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
