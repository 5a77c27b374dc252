"""The whole numbers of a case in the native format, each with an address, so that they can be compared and changed."""

import copy
import math
import re
from collections.abc import Hashable, Iterator, Mapping
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from ...cases.case import MAX_RANK
from ...cases.meanings import plain_name, role_of
from ...cases.native_file import Document

_LONGEST_LIST = 16  # two values for each axis
_AXES = re.compile(r"(^|_)(ax[ie]s|dim|dims|dimension|perm)$|^dim\d$")
_MODES = re.compile(r"type|mode|mask|format|reduction|layout|approx|seed|flag|version|alg|precis|(^|_)is_")
_SIZES = re.compile(r"shape|size|(^|_)(num|len|length|count|end|ends|depth|n)($|_)|dim")


class Place(Enum):
    INPUT = "inputs"  # a length of an input
    OUTPUT = "outputs"
    VALUE = "value"  # an element of an input whose values are given
    ATTRIBUTE = "attributes"


_SIDES = (Place.INPUT, Place.OUTPUT)


class Slot(NamedTuple):
    place: Place
    name: str
    at: int

    @property
    def owner(self) -> tuple[Place, str]:
        return self.place, self.name

    @property
    def is_length(self) -> bool:
        return self.place in _SIDES

    def __str__(self) -> str:
        return f"axis {self.at} of {self.name}" if self.is_length else self.name


Numbers = Mapping[Slot, int]


def names_axes(name: str, value: Any) -> bool:
    """The `dims` of a fill and a `head_dim` are lengths."""
    return bool(_AXES.search(plain_name(name))) and all(abs(each) <= MAX_RANK for each in _whole(value))


def names_mode(name: str) -> bool:
    return bool(_MODES.search(plain_name(name)))


def names_size(name: str) -> bool:
    return bool(_SIZES.search(plain_name(name))) and not re.search("kernel|ksize|block|group|window", name.lower())


def is_series(tensor: Document) -> bool:
    """Whether its given values are one for each row or segment, and so must be made anew for another shape."""
    whole = "int" in str(tensor.get("dtype"))
    of_a_slice = plain_name(tensor["name"]) == "offsets" and math.prod(tensor["shape"]) <= MAX_RANK
    return "value" in tensor and role_of(tensor["name"]) is not None and whole and not of_a_slice


def _whole(value: Any) -> list[int]:
    items = np.ravel(np.array(value, object)).tolist()
    return items if len(items) <= _LONGEST_LIST and all(type(each) is int for each in items) else []


def settings_of(case: Document) -> Iterator[tuple[Place, str, Any]]:
    """The attributes, and the inputs whose few values stand for one."""
    yield from ((Place.ATTRIBUTE, name, value) for name, value in case.get("attributes", {}).items())
    for each in case["inputs"]:
        if "value" in each and not is_series(each):
            yield Place.VALUE, each["name"], each["value"]


def shapes_of(case: Document) -> dict[tuple[Place, str], list[int]]:
    """Of the tensors that hold data, the one that tells most first."""
    shapes = {
        (place, each["name"]): list(each["shape"])
        for place in _SIDES
        for each in case.get(place.value, ())
        if each.get("shape") is not None and ("value" not in each or is_series(each))
    }
    return dict(
        sorted(shapes.items(), key=lambda each: (-len(each[1]), each[0][0] is Place.OUTPUT, -math.prod(each[1])))
    )


def block_lengths(case: Document) -> set[Slot]:
    """The last axes of packed formats, such as C0, whose lengths are the hardware's."""
    return {
        Slot(place, each["name"], at)
        for place in _SIDES
        for each in case.get(place.value, ())
        for layout, rank in [(each.get("format") or "", len(each.get("shape") or ()))]
        for at in range(rank)[rank - (2 if layout.startswith("FRACTAL") or "CoC0" in layout else "C0" in layout) :]
    }


def numbers_of(case: Document) -> dict[Slot, int]:
    lists = [*shapes_of(case).items()]
    lists += [
        ((place, name), _whole(value))
        for place, name, value in settings_of(case)
        if not (names_axes(name, value) or names_mode(name))
    ]
    return {Slot(*owner, at): number for owner, numbers in lists for at, number in enumerate(numbers)}


def form_of(case: Document) -> Hashable:
    """Equal for cases whose axes mean the same."""
    ranks = sorted((each["name"], len(each["shape"])) for each in case["inputs"])
    choices = [
        (name, repr(value))
        for _, name, value in settings_of(case)
        if names_axes(name, value) or re.search("format|layout|trans|adj|keep", name.lower())
    ]
    layouts = {each.get("format") or "ND" for each in case["inputs"]} - {"ND"}
    return (*ranks, *sorted(choices), *sorted(layouts))


def with_numbers(case: Document, numbers: Numbers) -> Document:
    changed = copy.deepcopy(case)
    tensors = {(place, each["name"]): each for place in _SIDES for each in changed.get(place.value, ())}
    for slot, number in numbers.items():
        if slot.is_length:
            tensors[slot.owner]["shape"][slot.at] = number
        else:
            by_value = slot.place is Place.VALUE
            holder = tensors[Place.INPUT, slot.name] if by_value else changed["attributes"]
            values = np.array(holder[key := "value" if by_value else slot.name], object)
            values.flat[slot.at] = number
            holder[key] = values.tolist()
    return changed
