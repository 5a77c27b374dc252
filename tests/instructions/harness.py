"""Runs instructions in a real kernel on a known image of UB, and compares all of it with the model's."""

import contextlib
import functools
import math
import random
import re
from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st

from devicesim import asc
from tests.kit import A2, A950, gm, kinds, launch

from .model import FLOATS, Memory, encode, limits, size_of

SPAN = 2048  # bytes: no drawn operand reaches further
DST, SRC0, SRC1, EXTRA = range(0, 4 * SPAN, SPAN)
ARENA = 4 * SPAN
INVALID = "invalid-instruction"
# Drawn calls break these rules on purpose, to see what a device then does. tests/rules has their findings.
LAX = re.compile("lanes, and a repeat has|is given a count of 0|moves only whole blocks")
chips = st.sampled_from([A2, A950])
seeds = st.integers(0, 2**32)


@functools.cache
def pool(dtype, tame):
    """Bytes to cut spans from. Tame ones are finite and of like size, so that sums of them mean something."""
    rng, size = random.Random(dtype), size_of(dtype)
    if dtype in FLOATS:
        numbers = [rng.uniform(-9, 9) for _ in range(200)] + [half / 2 for half in range(-9, 10)] * 2
        edges = [0.0, -0.0, math.inf, -math.inf, math.nan, 65504.0, -6e4, 65520.0, 1e-7, 127.5, -128.5, 2.0**31] * 3
    else:
        numbers, edges = [rng.randint(-40, 40) for _ in range(200)], [*limits(dtype), 0, -1] * 9
    bits = [encode(dtype, each) for each in numbers + edges * (not tame)]
    bits += [] if tame else [rng.getrandbits(8 * size) for _ in range(120)]
    return b"".join(each.to_bytes(size, "little") for each in rng.choices(bits, k=8 * SPAN // size))


def image(seed, *dtypes, tame=False, junk=True):
    """Four spans of the given types, the last repeating. With an odd seed, some words of 8 bytes are unwritten."""
    rng, spans = random.Random(seed), [*dtypes, *dtypes[-1:] * 3][:4]
    memory = Memory(b"".join(pool(each, tame)[8 * rng.randrange(7 * SPAN // 8) :][:SPAN] for each in spans))
    for _ in range(6 if junk and seed % 2 else 0):
        memory.spoil(rng.randrange(4) * SPAN + 8 * rng.randrange(64), 8 * rng.randint(1, 4))
    return memory


def at(address, dtype):
    return asc.LocalTensor(asc.DataType(dtype), asc.TPosition.VECCALC, address, (ARENA - address) // size_of(dtype))


def fence():
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)


@asc.jit
def on_arena(before, after, outside, junk: asc.ConstExpr, body: asc.ConstExpr, shown: asc.ConstExpr):
    source, start = gm(before), 0
    for hole in [*sorted({byte // 32 * 32 for byte in junk}), ARENA]:
        asc.data_copy(at(0, "uint8")[start], source[start], hole - start)
        for word in asc.static_range(hole, min(hole + 32, ARENA), 8):
            if word not in junk:
                at(word, "uint64").set_value(0, gm(before.reinterpret_cast(asc.uint64)).get_value(word // 8))
        start = hole + 32
    fence()
    asc.reset_mask()
    body(lambda address, dtype: gm((outside + address).reinterpret_cast(asc.DataType(dtype))))
    fence()
    asc.data_copy_pad(gm(after), at(0, "uint8"), asc.DataCopyExtParams(1, shown))


class Bench:
    """Takes its image of UB, and of a tensor in global memory, before the model changes them."""

    def __init__(self, ub, soc=A2, outside=None):
        self.ub, self.soc, self.outside = ub, soc, outside or Memory(bytes(32))
        self._before = np.frombuffer(bytes(ub.data), np.uint8).copy()
        self._outside = np.frombuffer(bytes(self.outside.data), np.uint8).copy()
        self._junk = frozenset(8 * word for word, bits in enumerate(ub.junk[::8]) if bits)
        self.after = np.zeros(ARENA, np.uint8)

    def run(self, body, shown=ARENA):
        """`body` is given a function that makes a GlobalTensor from an address and a type."""
        return launch(on_arena, 1, self._before, self.after, self._outside, self._junk, body, shown, soc=self.soc)

    def check(self, body):
        """Every defined bit is the model's, and the only findings name the model's junk bytes."""
        result = self.run(body)
        assert result.refusal is None
        findings = [each for each in result.findings if not LAX.search(each.message)]
        assert {each.kind for each in findings} <= {"uninitialized-read"}, findings
        assert self.ub.differences(self.after.tobytes()) == []
        assert self.outside.differences(self._outside.tobytes()) == []
        expected = {"after": self.ub.junk, "outside": self.outside.junk}
        assert dict(map(_named_junk, findings)) == {
            name: _summary(junk) for name, junk in expected.items() if any(junk)
        }


def _summary(junk):
    return len(junk) - junk.count(0), len(junk) - len(junk.lstrip(b"\0")), len(junk.rstrip(b"\0")) - 1


def _named_junk(finding):
    count, first, last, name = re.search(r"(?:(\d+) of )?bytes (\d+) to (\d+) of (\w+)", finding.message).groups()
    return name, (int(count or int(last) - int(first) + 1), int(first), int(last))


def findings_of(body, soc=A2):
    """The kinds that instructions on wholly written memory get."""
    return kinds(Bench(Memory(bytes(ARENA)), soc, Memory(bytes(ARENA))).run(body))


@dataclass
class Form:
    """How a call says what it covers."""

    kind: str  # count, mask, bits, preset (set_vector_mask, then the call) or counter
    amount: int  # the count, the number of leading lanes, or the bits
    times: int
    strides: list  # block and repeat stride, per operand
    width: int  # lanes in a repeat
    by_keyword: bool = False

    def repeats(self):
        """The active lanes of each repeat."""
        if self.kind in ("count", "counter"):
            return [range(min(self.width, self.amount - done)) for done in range(0, self.amount, self.width)]
        bits = 2**self.amount - 1 if self.kind == "mask" else self.amount
        return [[lane for lane in range(self.width) if bits >> lane & 1]] * self.times

    def offset(self, operand, dtype, repeat, lane):
        size = size_of(dtype)
        if self.kind == "count":
            return (repeat * self.width + lane) * size
        block, within = divmod(lane * size, 32)
        return 32 * (repeat * self.strides[operand][1] + block * self.strides[operand][0]) + within

    @property
    def mask(self):
        return [self.amount % 2**64, self.amount >> 64] if self.kind == "bits" else self.amount

    @contextlib.contextmanager
    def mask_state(self):
        """Yields the mask argument, and the keywords that go with it."""
        if self.kind == "counter":
            asc.set_mask_count()
            asc.set_vector_mask(self.amount, dtype=asc.float16, mode=asc.MaskMode.COUNTER)
        elif self.kind == "preset":
            asc.set_vector_mask(self.amount >> 64, self.amount % 2**64, dtype=asc.float16, mode=asc.MaskMode.NORMAL)
        outside = self.kind in ("counter", "preset")
        yield (asc.MASK_PLACEHOLDER, {"is_set_mask": False}) if outside else (self.mask, {})
        asc.set_mask_norm()
        asc.reset_mask()

    def call(self, function, *operands, **layout):
        """`layout` holds the arguments after the repeat count, by default repeat_params."""
        if not layout:
            kind = asc.BinaryRepeatParams if len(self.strides) == 3 else asc.UnaryRepeatParams
            layout = {"repeat_params": kind(*(each[part] for part in (0, 1) for each in self.strides))}
        with self.mask_state() as (mask, more):
            named = {"count": mask} if self.kind == "count" else {"mask": mask, "repeat_times": self.times, **layout}
            if self.by_keyword:
                function(*operands, **named, **more)
            else:
                function(*operands, *named.values(), **more)


ALL_FORMS = ("count", "mask", "bits", "preset", "counter")


@st.composite
def forms(draw, widest, operands, among=ALL_FORMS):
    """`widest` is the type that fills a repeat. Types of 8 and of 64 bits have only the count form."""
    width = 256 // size_of(widest)
    kind = draw(st.sampled_from(among)) if size_of(widest) in (2, 4) else "count"
    rng = random.Random(draw(seeds))
    if kind in ("bits", "preset"):
        amount = draw(st.sampled_from([rng.getrandbits(width), 0xF0F << rng.randrange(width - 12), 2**width - 1]))
    else:
        amount = draw(st.sampled_from([rng.randint(1, width + 2 if kind == "mask" else 4 * width)] * 5 + [width, 0]))
    dense = draw(st.integers(0, 3)) == 3
    strides = [(1, 8) if dense else (rng.randint(index == 0, 3), rng.randint(0, 14)) for index in range(operands)]
    return Form(kind, amount, draw(st.sampled_from([2, 3, 4, 1, 2, 3, 0])), strides, width, draw(st.booleans()))


def apply(memory, form, function, target, sources, either_zero=False):
    """An element-wise instruction, a repeat at a time. Operands are an address, a type and which strides apply."""
    for repeat, lanes in enumerate(form.repeats()):
        results = [
            function(
                *(memory.get(dtype, base + form.offset(index, dtype, repeat, lane)) for base, dtype, index in sources)
            )
            for lane in lanes
        ]
        base, dtype, index = target
        for lane, result in zip(lanes, results, strict=True):
            memory.put(dtype, base + form.offset(index, dtype, repeat, lane), result, either_zero)
