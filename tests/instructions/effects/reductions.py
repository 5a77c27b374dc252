import functools
import math

from tests.kit import A2, A950

from ..harness import DST, EXTRA, SRC0
from ..model import JUNK, larger, on_defined, rounded, saturated, size_of, smaller

IDENTITY = {"sum": 0, "max": -math.inf, "min": math.inf}


def combiner(combine, dtype, saturate=False):
    def add(a, b):
        total = rounded(dtype, a + b)
        return saturated(dtype, total) if saturate else total

    return functools.partial(on_defined, {"sum": add, "max": larger, "min": smaller}[combine])


def tree(pair, numbers):
    while len(numbers) > 1:
        numbers = [pair(*numbers[i : i + 2]) if i + 1 < len(numbers) else numbers[i] for i in range(0, len(numbers), 2)]
    return numbers[0]


def rows_of(memory, form, dtype, combine):
    """Each repeat with an active lane: those lanes, and all its numbers, with the identity in the other lanes."""
    for repeat, lanes in enumerate(form.repeats()):
        numbers = {lane: memory.get(dtype, SRC0 + form.offset(0, dtype, repeat, lane)) for lane in lanes}
        if lanes:
            yield lanes, [numbers.get(lane, IDENTITY[combine]) for lane in range(form.width)]


def first_place(numbers, extreme):
    """`numbers` maps places to numbers, in the order of reading."""
    return JUNK if extreme is JUNK else next(at for at, each in numbers if each == extreme or each != each)


def per_group(memory, form, soc, dtype, which, stride, saturate=False):
    """`which` is "pair", or how the elements of a block combine."""
    size = size_of(dtype)
    combine, group = ("sum", 2) if which == "pair" else (which, 32 // size)
    for repeat, (lanes, numbers) in enumerate(rows_of(memory, form, dtype, combine)):
        for first in range(0, form.width, group):
            if soc == A950 or any(lane in lanes for lane in range(first, first + group)):
                given = {lane: numbers[lane] for lane in range(first, first + group)}
                if saturate and combine != "sum":
                    given |= {lane: saturated(dtype, numbers[lane]) for lane in given if lane in lanes}
                result = tree(combiner(combine, dtype, saturate), [*given.values()])
                memory.put(dtype, DST + (repeat * stride * form.width + first) // group * size, result, True)


def per_repeat(memory, form, dtype, target, combine, order, stride):
    layout = "ONLY_VALUE" if combine == "sum" else order.name.removeprefix("ORDER_")
    for repeat, (lanes, numbers) in enumerate(rows_of(memory, form, dtype, combine)):
        value = tree(combiner(combine, target), numbers)
        index = combine == "sum" or first_place([(lane, numbers[lane]) for lane in lanes], value)
        parts = {
            "VALUE": (target, value),
            "INDEX": ("uint32" if "ONLY" in layout else f"uint{8 * size_of(dtype)}", index),
        }
        fields = [parts[word] for word in layout.split("_") if word in parts]
        for place, (kind, number) in enumerate(fields):
            memory.put(kind, DST + (repeat * stride * len(fields) + place) * size_of(kind), number, True)


def over_everything(memory, form, soc, dtype, combine, with_index=False):
    size, counted, pair = size_of(dtype), form.kind == "count", combiner(combine, dtype)
    active = list(rows_of(memory, form, dtype, combine))
    if not active and (soc, combine, size, counted) == (A950, "sum", 8, True):
        memory.put(dtype, DST, 0, True)
    if rows := [numbers for _, numbers in active]:
        repeats, used = max(1, form.amount // form.width) if counted else form.times, 0
        if combine != "sum":
            value = tree(pair, [tree(pair, row) for row in rows])
            used = (
                0 if soc == A950 else -(-2 * repeats * size // 32) * 32 + 2 * size if with_index else 2 * repeats * size
            )
        elif soc == A2 and counted:
            value = functools.reduce(pair, [tree(pair, row) for row in rows])
        elif soc == A950 and counted and (size == 8 or form.amount * size <= 1024):
            value = tree(pair, [functools.reduce(pair, column) for column in zip(*rows, strict=True)])
        else:
            value, used = tree(pair, [tree(pair, row) for row in rows]), repeats * size
        memory.spoil(EXTRA, used)
        memory.put(dtype, DST, value, True)
        if with_index:
            places = [
                (form.offset(0, dtype, repeat, lane) // size, numbers[lane])
                for repeat, (lanes, numbers) in enumerate(active)
                for lane in lanes
            ]
            memory.put(f"uint{8 * size}", DST + size, first_place(places, value))
