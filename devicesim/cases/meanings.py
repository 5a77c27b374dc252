"""Valid values for inputs that hold indices, offsets or lengths, where no definition says what those mean.

An input's name gives its role, and the shapes of the other tensors give the bound. Both ends of the valid range are
always among the values. A meaning that the shapes do not bear out is not `certain`.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

import numpy as np

from ..dtypes import Array, int32
from .case import Case, TensorSpec
from .draws import any_values


class Role(Enum):
    """Each value matches the names that have it, in snake case. The first role that matches counts."""

    STARTS = r"^(\w+_)?offsets$|^cu_|ptr$|start_loc|start_index"  # where each segment begins
    ENDS = r"^group_(list|index|idx)|cumsum"  # where each ends
    PARTS = r"splits?(_sizes)?$|counts$|group_len"  # how long each is
    LENGTHS = r"len(gth)?s?($|_)|seq_?used"
    SORTED = r"^segment_ids|^sort(ed)?_ind"
    INDICES = r"ind(ex|ices?)|idx|argmax|^(target|label)s?$|(^|_)ids?$|slot_mapping|block_tables?|^pos(itions?)?$"


_OVERWRITING = re.compile(r"Scatter|Put|Update|Copy|Cache|SparseApply")  # two at one place would race
_COMBINING = re.compile(r"Add|Sub|Sum|Max|Min|Mul|Div|Reduce|Grad")
_AXIS_NAMES = ("axis", "dim", "dimension")
_COUNT_NAMES = ("num_segments", "num_weights", "num_classes", "depth")


def plain_name(name: str) -> str:
    """In snake case, without a list's index or the ending `Optional`."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name.partition(".")[0]).lower().removesuffix("_optional")


def role_of(name: str) -> Role | None:
    return next((role for role in Role if re.search(role.value, plain_name(name))), None)


@dataclass(frozen=True)
class Meaning:
    role: Role
    bounds: tuple[int, ...]  # how many places there are; several if the last axis holds coordinates
    certain: bool = False
    distinct: bool = False  # no place may be named twice
    along: int | None = None  # the axis along which that holds, if not the whole tensor
    closed: bool = True  # of starts: the last is the end of the last segment
    or_parts: bool = False  # of ends: they may be the segments' lengths instead

    def draw(self, rng: np.random.Generator, shape: tuple[int, ...]) -> Array:
        size, total = math.prod(shape), self.bounds[0]
        if not size:
            return np.zeros(shape, np.int64)
        if self.or_parts:  # all rows in the last group mean the same either way
            return np.append(np.zeros(size - 1, np.int64), total).reshape(shape)
        if self.role is Role.STARTS:
            ends = _segment_ends(rng, max(1, size - self.closed), total)
            return np.concatenate([[0], ends])[:size].reshape(shape)
        if self.role in (Role.ENDS, Role.PARTS):
            ends = _segment_ends(rng, size, total)
            return (ends if self.role is Role.ENDS else np.diff(ends, prepend=0)).reshape(shape)
        if self.role is Role.LENGTHS:
            return np.asarray(np.minimum(_places(rng, size, max(1, total), False) + 1, total)).reshape(shape)
        if self.along is not None and self.distinct:
            # Every line has the same places, each from a start of its own.
            line = _places(rng, shape[self.along], max(1, total), True)
            starts = rng.integers(0, len(line), (*shape[: self.along], 1, *shape[self.along + 1 :]))
            steps = np.arange(len(line)).reshape(-1, *[1] * (len(shape) - self.along - 1))
            return np.asarray(line[(starts + steps) % len(line)])
        bounds = [max(1, each) for each in self.bounds]
        places = _places(rng, size // len(bounds), math.prod(bounds), self.distinct)
        places = np.sort(places) if self.role is Role.SORTED else places
        return np.asarray(np.stack(np.unravel_index(places, bounds), axis=-1)).reshape(shape)

    def admits(self, values: Array) -> bool:
        flat, total = values.ravel().astype(np.int64), self.bounds[0]
        rising = self.role in (Role.PARTS, Role.LENGTHS, Role.INDICES) or bool((np.diff(flat) >= 0).all())
        if self.role in (Role.INDICES, Role.SORTED):
            within = (flat.reshape(-1, len(self.bounds)) < self.bounds).all()
        else:
            within = (flat.sum() if self.role is Role.PARTS or self.or_parts else flat.max()) <= total
        return bool(rising and within and flat.min() >= 0 and (self.role is not Role.STARTS or flat[0] == 0))

    def repeats_in(self, values: Array) -> bool:
        """Whether a place is named twice, though none may be."""
        if not (self.distinct and values.size):
            return False
        if self.along is not None:
            return bool((np.diff(np.sort(values, self.along), axis=self.along) == 0).any())
        rows = values.reshape(-1, len(self.bounds))
        return len(np.unique(rows, axis=0)) < len(rows)


def _places(rng: np.random.Generator, count: int, bound: int, distinct: bool) -> Array:
    """The last place is among them, and the first."""
    edges = [bound - 1, 0][: min(count, bound)]
    if distinct and count <= bound:
        others = rng.choice(max(0, bound - 2), count - len(edges), replace=False) + 1
    else:
        others = rng.integers(0, bound, count - len(edges))
    return rng.permutation(np.concatenate([edges, others]).astype(np.int64))


def _segment_ends(rng: np.random.Generator, count: int, total: int) -> Array:
    """Uneven segments that cover `total` items. Of three or more, one is empty."""
    ends = np.sort(np.append(rng.integers(min(1, total), max(total, 2), count - 1), total).clip(0, total))
    if count > 2:
        empty = rng.integers(1, count - 1)
        ends[empty] = ends[empty - 1]
    return ends


def meaning_of(operator: str, name: str, case: Case) -> Meaning | None:
    """`operator` is the operator's name, which tells a scatter from a gather."""
    role, spec = role_of(name), case.inputs[name]
    if role is None or not spec.dtype.integral or spec.dtype.name == "bool":
        return None
    tensors = [*case.inputs.items(), *case.outputs.items()]
    others = [
        each.shape for other, each in tensors if each.data is None and not (each.dtype.integral and role_of(other))
    ]
    limit = min(int(spec.dtype.highest), int32.highest)
    if role in (Role.STARTS, Role.ENDS, Role.PARTS):
        return _segments(role, name, case, others)
    if role is Role.LENGTHS:
        return Meaning(role, (min(_shortest([[n for n in each if n not in spec.shape] for each in others]), limit),))
    beside = (each for other, each in case.inputs.items() if role_of(other) is Role.SORTED)
    if plain_name(name).startswith("pos") and any(each.shape == spec.shape for each in beside):
        return Meaning(role, (max(spec.size, 1),), certain=True, distinct=True)  # where each was before the sort
    if role is Role.SORTED and "Unsorted" in operator:
        role = Role.INDICES
    combined = _COMBINING.search(operator) or case.attributes.get("reduction", "none") not in ("none", "update")
    distinct = bool(_OVERWRITING.search(operator)) and not combined
    found = [] if "argmax" in name.lower() or "Pool" in operator else list(_readings(operator, name, case, others))
    if not found:
        return Meaning(role, (min(_shortest(others), limit),), distinct=distinct)
    bounds, along = min(found, key=lambda each: math.prod(each[0]))
    # Sorted indices come with the places that they had before, which must agree with them.
    certain = all(bounds) and not plain_name(name).startswith("sort")
    return Meaning(role, tuple(min(each, limit) for each in bounds), certain, distinct, along)


def _shortest(shapes: list[tuple[int, ...]] | list[list[int]]) -> int:
    """What is valid along any axis."""
    return min((length for shape in shapes if math.prod(shape) > 1 for length in shape), default=1)


def _segments(role: Role, name: str, case: Case, others: list[tuple[int, ...]]) -> Meaning:
    """They divide the indices, if there are any, or else the rows of the first tensor."""
    indices = [each.size for other, each in case.inputs.items() if plain_name(other) == "indices"]
    total = indices[0] if indices and role is Role.STARTS else next((each[0] for each in others if each), 1)
    if role is Role.ENDS and (kind := case.attributes.get("group_list_type")) in (0, 1):
        return Meaning(Role.PARTS if kind else Role.ENDS, (total,), certain=True)
    if role is Role.ENDS and plain_name(name).startswith("group"):
        return Meaning(role, (total,), certain=bool(others) and len(others[0]) == 2, or_parts=True)
    closed = case.attributes.get("include_last_offset")
    return Meaning(role, (total,), closed is not None, closed=closed is None or bool(closed))


def _stated(case: Case, names: tuple[str, ...]) -> int | None:
    """The whole number that an attribute or an input of one of these names holds."""
    given = {name: each.data for name, each in case.inputs.items() if each.data is not None} | dict(case.attributes)
    values = [np.ravel(value) for name, value in given.items() if plain_name(name) in names]
    return next((int(each[0]) for each in values if each.size == 1 and each.dtype.kind in "iu"), None)


def _readings(
    operator: str, name: str, case: Case, others: list[tuple[int, ...]]
) -> Iterator[tuple[tuple[int, ...], int | None]]:
    """The bounds for each way in which one tensor is a table, and another is what the indices pick of it."""
    shape, axis = case.inputs[name].shape, _stated(case, _AXIS_NAMES)
    if (count := _stated(case, _COUNT_NAMES)) is not None and count > 0:
        yield (count,), None
        return
    if re.fullmatch("(target|label)s?", plain_name(name)):
        yield from (((each[1],), None) for each in others[:1] if each[1:] and (each[0], *each[2:]) == shape)
        return
    batch = max(0, _stated(case, ("batch_dims",)) or 0)
    for at, table in enumerate(others):
        picked = others[:at] + others[at + 1 :]
        if re.search("Nd(?![a-z])", operator):
            if shape and 0 < shape[-1] <= len(table) and shape[:-1] + table[shape[-1] :] in picked:
                yield table[: shape[-1]], None
        elif -len(table) <= (axis or 0) < len(table):
            place = (axis or 0) % len(table)
            if table[:place] + shape[batch:] + table[place + 1 :] in picked and (table != shape or at == 0):
                yield (table[place],), None
            elif axis is not None and at == 0 and len(table) == len(shape) and shape in picked:
                yield (table[place],), place


def valid_values(operator: str, name: str, rng: np.random.Generator, tensor: TensorSpec, case: Case) -> Array:
    """With its first two arguments bound, a `Draw`."""
    meaning = meaning_of(operator, name, case)
    return meaning.draw(rng, tensor.shape) if meaning else any_values(rng, tensor, case)
