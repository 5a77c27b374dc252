"""What the wrong elements of an output have in common: where they lie, and how their values are off."""

import math
from collections.abc import Iterator

import numpy as np

from ..dtypes import Array, DataType
from ..findings import WrongMap, plural, ranges

_MAP_ROWS, _MAP_COLUMNS = 48, 96
_FEWEST = 3  # elements that make a pattern
_CROWD = 8  # in each row or column, so that chance is unlikely to have spared the others
_MOST_TESTED = 1 << 16  # of the wrong values
_MOST_SHIFTS = 16
# How far two values of a type may differ and still count as one, relative to each, and to the largest.
_EPSILON = {"float16": 2.0**-9, "bfloat16": 2.0**-7, "float8_e4m3fn": 2.0**-3, "float8_e5m2": 2.0**-2}
_FINEST = 2.0**-20
_ORDINALS = {2: "second", 3: "third", 4: "fourth"}


def where_wrong(wrong: Array, shape: tuple[int, ...]) -> str:
    """`wrong` has sorted flat indices. Empty if they follow no pattern."""
    size = math.prod(shape)
    if len(wrong) in (1, size):
        return ""
    axes = [np.flatnonzero(np.bincount(each)) for each in np.unravel_index(wrong, shape)]
    parts = [
        (_subset(indices, length, _unit(axis, len(shape))), len(indices))
        for axis, (indices, length) in reversed(list(enumerate(zip(axes, shape, strict=True))))
        if len(indices) < length
    ]
    # A few elements of a faulty part are right by chance, as where an input is 0.
    if parts and all(words for words, _ in parts) and 2 * len(wrong) > math.prod(map(len, axes)):
        return f"they all lie in {' of '.join(words for words, _ in parts)}"
    if flat := _subset(wrong, size, "element", listing=False):
        return f"counted in memory order, they all lie in {flat}"
    crowded = [words for words, count in parts if words and len(wrong) >= _CROWD * count]
    return f"they all lie in {' of '.join(crowded)}" if crowded else ""


def _unit(axis: int, rank: int) -> str:
    names = {rank - 1: "column", rank - 2: "row"} if rank > 1 else {0: "element"}
    return names.get(axis, f"axis-{axis} slice")


def _subset(indices: Array, length: int, unit: str, listing: bool = True) -> str:
    first, last, count = int(indices[0]), int(indices[-1]), len(indices)
    extent, gaps = last + 1 - first, np.diff(indices)
    if count == extent or (count > 0.75 * extent and gaps.max() <= 3 and extent < 0.9 * length and count > 16):
        some = unit if extent == 1 else plural(extent, unit)
        if first == 0 or last == length - 1:
            return f"the {'first' if first == 0 else 'last'} {some}"
        return f"{unit} {first}" if extent == 1 else f"{unit}s {first} to {last}"
    if periodic := _periodic(indices, gaps, length, unit):
        return periodic
    return f"{unit}s {ranges(indices.tolist())}" if listing and np.count_nonzero(gaps > 1) < 4 else ""


def _periodic(indices: Array, gaps: Array, length: int, unit: str) -> str:
    starts = indices[np.append(0, np.flatnonzero(gaps > max(1, gaps.max() // 2)) + 1)]
    if len(starts) < 2 or len(indices) < _FEWEST:
        return ""
    period = int(np.median(np.diff(starts)))
    low, high = int((indices % period).min()), int((indices % period).max()) + 1
    run = high - low
    if run == period or 4 * len(indices) < 3 * run * (length // period) or (len(starts) == 2 and 3 * period <= length):
        return ""
    if period % run == 0 and low % run == 0 and period // run == 2:
        return f"every second {unit if run == 1 else f'run of {plural(run, unit)}'}, from {unit} {low}"
    if run == 1 and period in _ORDINALS:
        return f"every {_ORDINALS[period]} {unit}, from {unit} {low}"
    part = f"the first {run}" if low == 0 else f"the last {run}" if high == period else f"numbers {low} to {high - 1}"
    return f"{part} of every {period} {unit}s"


@np.errstate(all="ignore")
def how_wrong(wrong: Array, actual: Array, expected: Array) -> str:
    """What their values have in common. Empty if nothing."""
    dtype = DataType.of(actual.dtype)
    tested = wrong[:: -(-len(wrong) // _MOST_TESTED)]
    got, wanted = (each.ravel()[tested].astype(np.float64) for each in (actual, expected))
    if len(wrong) < _FEWEST:
        return ""
    if np.isnan(got).all() or np.isinf(got).all():
        return f"they are all {'NaN' if np.isnan(got[0]) else 'infinite'}"
    if (got == got[0]).all():
        return f"they are all {got[0]:.7g}"
    if not np.isfinite(got).all() or not np.isfinite(wanted).all():
        return ""
    step = 0.5 if dtype.integral else np.abs(got) * _EPSILON.get(dtype.name, 2.0**-16) + _FINEST * np.abs(got).max()
    return (
        next(_relations(got, wanted, step, dtype), "")
        or _moved(tested, got, expected, step)
        or next(_by_line(tested, got, wanted, step, actual.shape), "")
    )


def _relations(got: Array, wanted: Array, step: Array | float, dtype: DataType) -> Iterator[str]:
    if dtype.integral and (np.abs(got - np.rint(wanted)) <= 1).all():
        signs = np.unique(np.sign(got - wanted))
        way = "" if len(signs) > 1 else " too high" if signs[0] > 0 else " too low"
        yield f"each is 1{way or ' off'}, as with another mode of rounding"
    factor = float(got @ wanted / (wanted @ wanted))
    if (np.abs(got - factor * wanted) <= step).all():
        yield f"each is {factor:.{7 if abs(factor - 1) < 0.01 else 4}g} times the expected value"
    offset = float(np.mean(got - wanted))
    if (np.abs(got - wanted - offset) <= step).all():
        yield f"each is {abs(offset):.4g} {'above' if offset > 0 else 'below'} the expected value"
    if not dtype.integral and (got == np.rint(got)).all() and (np.abs(got - wanted) < 1).all():
        yield "each is the expected value rounded to a whole number"


def _by_line(tested: Array, got: Array, wanted: Array, step: Array | float, shape: tuple[int, ...]) -> Iterator[str]:
    """As after a wrong sum or mean, which a whole row or column shares."""
    if len(shape) < 2:
        return
    for unit, places in zip(("row", "column"), np.divmod(tested, shape[-1]), strict=True):
        _, line, counts = np.unique(places, return_inverse=True, return_counts=True)
        if len(counts) > 1 and np.median(counts) >= _FEWEST:
            factors = np.bincount(line, got * wanted) / np.bincount(line, wanted * wanted)
            if (np.abs(got - factors[line] * wanted) <= step).all():
                yield f"each {unit} is off by a factor of its own"
            offsets = np.bincount(line, got - wanted) / counts
            if (np.abs(got - wanted - offsets[line]) <= step).all():
                yield f"each {unit} is off by an offset of its own"


def _moved(tested: Array, got: Array, expected: Array, step: Array | float) -> str:
    """Whether they are right values in wrong places."""
    flat, steps = expected.ravel(), np.broadcast_to(step, got.shape)
    if len(set(got[:1000].tolist())) < 2 * _FEWEST:
        return ""
    witness = int(np.abs(got).argmax())
    shifts = np.flatnonzero(np.abs(flat.astype(np.float64) - got[witness]) <= steps[witness]) - tested[witness]
    for shift in sorted(shifts.tolist(), key=abs)[:_MOST_SHIFTS]:
        inside = (tested + shift >= 0) & (tested + shift < len(flat))
        close = np.abs(flat[tested[inside] + shift].astype(np.float64) - got[inside]) <= steps[inside]
        if shift and close.sum() >= 0.9 * len(got):
            share = "each is" if close.sum() == len(got) else "nearly each is"
            rows, rest = divmod(abs(shift), expected.shape[-1])
            distance = plural(abs(shift), "element") if rest or expected.shape[-1] == 1 else plural(rows, "row")
            return f"{share} the value expected {distance} {'later' if shift > 0 else 'earlier'}"
    return ""


def map_of(wrong: Array, shape: tuple[int, ...]) -> WrongMap:
    """The last axis runs across, and all others down. A vector is wrapped."""
    size, lengths = math.prod(shape), [each for each in shape if each > 1]
    wrapped = len(lengths) < 2
    columns = min(size, 1 << max(6, math.ceil(math.log2(size) / 2))) if wrapped else lengths[-1]
    rows = -(-size // columns)
    down, across = -(-rows // _MAP_ROWS), -(-columns // _MAP_COLUMNS)
    height, width = -(-rows // down), -(-columns // across)
    counts = np.bincount(wrong // columns // down * width + wrong % columns // across, minlength=height * width)
    room = np.outer(np.bincount(np.arange(rows) // down), np.bincount(np.arange(columns) // across))
    counts = counts.reshape(height, width)
    ninths = np.where(counts == room, 9, np.minimum(8, -(-9 * counts // room)))
    return WrongMap(rows, columns, wrapped, down, across, tuple("".join(map(str, row)) for row in ninths.tolist()))
