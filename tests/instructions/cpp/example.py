"""A few statements of C++ beside what the model says they do, and the words to write them with."""

import random
import zlib
from collections.abc import Callable
from dataclasses import dataclass

from tests.kit import A2

from ..harness import Form
from ..model import Memory, size_of

_FLOATS = {"float16": "half", "bfloat16": "bfloat16_t", "float32": "float", "float64": "double"}
MASK = object()  # stands for the mask among a call's arguments


@dataclass(frozen=True)
class Example:
    name: str
    code: str
    ub: Memory
    effect: Callable[[], object]  # changes `ub` or `outside`
    soc: str = A2
    outside: Memory | None = None


def seed_of(name):
    """An example stays the same when others are added."""
    return zlib.crc32(name.encode())


def form_of(name, kind, widest, operands):
    """No two strides are equal, so that a pair of swapped fields shows."""
    rng, width = random.Random(name), 256 // size_of(widest)
    if kind in ("bits", "preset"):
        amount = rng.getrandbits(width) | 1 << width - 1
    else:
        amount = rng.randrange(5, width) + (0 if kind == "mask" else width)
    strides = zip(rng.sample(range(1, 4), operands), rng.sample(range(9, 15), operands), strict=True)
    return Form(kind, amount, rng.randint(2, 4), list(strides), width)


def c_type(dtype):
    return _FLOATS.get(dtype, f"{dtype}_t")


def at(address, dtype, count=0):
    return f"At<{c_type(dtype)}>({address}, {count})"


def number(dtype, value):
    return f"{c_type(dtype)}({value})"


def listed(values):
    return ", ".join(str(each).lower() if isinstance(each, bool) else str(each) for each in values)


def braces(*fields):
    return f"{{{listed(fields)}}}"


def call(function, *arguments):
    return f"{function}({listed(arguments)});"


def masked(form, function, types, *arguments):
    """A call with a mask. `types` are its template arguments before isSetMask."""
    high, low = (f"{word:#x}ull" for word in divmod(form.amount, 2**64))
    widest = c_type(max(types, key=size_of, default="int32"))

    def given(mask, name=function):
        return call(name, *(mask if each is MASK else each for each in arguments))

    if form.kind == "mask":
        return given(form.amount)
    if form.kind == "bits":
        return f"uint64_t mask[] = {braces(low, high)}; {given('mask')}"
    unset = given("MASK_PLACEHOLDER", f"{function}<{listed([*map(c_type, types), False])}>")
    if form.kind == "preset":
        return f"SetVectorMask<{widest}>({high}, {low}); {unset} ResetMask();"
    counter = f"SetMaskCount(); SetVectorMask<{widest}, MaskMode::COUNTER>({form.amount});"
    return f"{counter} {unset} SetMaskNorm(); ResetMask();"


def in_form(form, function, types, *operands, layout=()):
    """A call that ends with a count, or with a mask, a repeat count and `layout`, by default the form's strides."""
    if form.kind == "count":
        return call(function, *operands, form.amount)
    layout = layout or [braces(*(each[part] for part in (0, 1) for each in form.strides))]
    return masked(form, function, types, *operands, MASK, form.times, *layout)
