"""What the conversions with an odd layout, and bilinear interpolation, do."""

import functools

from ..harness import DST, EXTRA, SRC0, SRC1
from ..model import JUNK, decode, encode, on_defined, rounded, to_whole

# A scale, an offset and whether the result is signed, for each lane of a block.
TABLE = [(0.3 + lane / 7, lane * 9 - 60, True) for lane in range(16)]


def _nibble_at(form, operand, repeat, lane):
    """The number of its first bit."""
    if form.kind == "count":
        return 4 * (repeat * form.width + lane)
    block, within = divmod(4 * lane, 256)
    return 256 * (repeat * form.strides[operand][1] + block * form.strides[operand][0]) + within


def to_int4(memory, form, mode):
    for repeat, lanes in enumerate(form.repeats()):
        for lane in lanes:
            value = memory.get("float16", SRC0 + form.offset(1, "float16", repeat, lane))
            whole = on_defined(lambda x: 0 if x != x else to_whole(max(-8, min(7, x)), mode), value)
            for bit in range(4):
                memory.put_bit(
                    DST, _nibble_at(form, 0, repeat, lane) + bit, JUNK if whole is JUNK else whole >> bit & 1
                )


def from_int4(memory, form, dtype):
    for repeat, lanes in enumerate(form.repeats()):
        for lane in lanes:
            bits = [memory.bit(SRC0, _nibble_at(form, 1, repeat, lane) + bit) for bit in range(4)]
            value = on_defined(lambda a, b, c, d: a + 2 * b + 4 * c - 8 * d, *bits)
            memory.put(dtype, DST + form.offset(0, dtype, repeat, lane), value)


def _quantised(value, scale, offset, signed):
    coarse = decode("float32", encode("float32", scale) >> 13 << 13)
    whole = max(-256, min(255, to_whole(rounded("float32", value * coarse), "RINT"))) + offset
    return max(-128, min(127, whole)) if signed else max(0, min(255, whole))


def quantise(memory, form, table, high_half, stored):
    """With `stored` the table's words are written at EXTRA."""
    for lane, (scale, offset, signed) in enumerate(table * stored):
        memory.put("uint64", EXTRA + 8 * lane, encode("float32", scale) + (offset % 512 << 37) + (signed << 46))
    for repeat, lanes in enumerate(form.repeats()):
        for lane in lanes:
            value = memory.get("int16", SRC0 + form.offset(1, "int16", repeat, lane))
            block = form.offset(0, "int16", repeat, lane) // 32
            memory.put(
                "uint8", DST + 32 * block + 16 * high_half + lane % 16, on_defined(_quantised, value, *table[lane % 16])
            )


# Of the interpolation: where its offsets and its scratch lie, and the length of that.
OFFSETS, SCRATCH, SCRATCH_BYTES = SRC1 + 256, EXTRA, 2048


def put_offsets(memory):
    for index in range(32):
        memory.put("uint32", OFFSETS + 4 * index, index * 37 % 64 * 32)


def interpolate(memory, per_block):
    """Two results, 100 lanes each and 160 elements apart, of two terms each."""
    memory.spoil(SCRATCH, SCRATCH_BYTES)
    for result in range(2):
        for lane in range(100):
            terms = []
            for repeat in (2 * result, 2 * result + 1):
                block = 8 * repeat + lane // 16
                value = memory.get("float16", SRC0 + memory.get("uint32", OFFSETS + 4 * block) + lane % 16 * 2)
                terms.append(
                    rounded("float16", value * memory.get("float16", SRC1 + 2 * (block if per_block else repeat)))
                )
            total = functools.reduce(lambda a, b: rounded("float16", a + b), terms)
            memory.put("float16", DST + 2 * (160 * result + lane), total)
