import operator

from devicesim import asc
from tests.kit import A2

from ..harness import DST, EXTRA, SRC0, SRC1
from ..model import JUNK, encode, on_defined, rounded, size_of


def outcome(memory, form, dtype, mode, repeat, lane, scalar=None, soc=A2):
    left = memory.get(dtype, SRC0 + form.offset(1, dtype, repeat, lane))
    right = memory.get(dtype, SRC1 + form.offset(2, dtype, repeat, lane)) if scalar is None else rounded(dtype, scalar)
    if soc == A2 and mode.name == "NE":
        return on_defined(lambda a, b: a < b or a > b, left, right)
    return on_defined(getattr(operator, mode.name.lower()), left, right)


def compare(memory, form, soc, dtype, mode, scalar=None):
    for repeat, lanes in enumerate(form.repeats()):
        # A2 ignores the mask. The 950 clears the bits of masked-off lanes.
        lanes = range(form.width) if soc == A2 else lanes
        for lane in range(-(-len(lanes) // 8) * 8 if form.kind == "count" or not lanes else form.width):
            bit = lane in lanes and outcome(memory, form, dtype, mode, repeat, lane, scalar, soc)
            memory.put_bit(DST, repeat * form.width + lane, bit)


def choose(memory, form, dtype, bit_of, scalar=None):
    size = size_of(dtype)
    for repeat, lanes in enumerate(form.repeats()):
        for lane in lanes:
            bit, target = bit_of(repeat, lane), DST + form.offset(0, dtype, repeat, lane)
            if bit is JUNK:
                memory.spoil(target, size)
            elif bit or scalar is None:
                base, index = (SRC0, 1) if bit else (SRC1, 2)
                memory.write(target, *memory.read(base + form.offset(index, dtype, repeat, lane), size))
            else:
                memory.write(target, encode(dtype, scalar).to_bytes(size, "little"))


def select(memory, form, dtype, mode, scalar=None):
    step = 0 if mode is asc.SelMode.VSEL_CMPMASK_SPR else form.width
    choose(memory, form, dtype, lambda repeat, lane: memory.bit(EXTRA, repeat * step + lane), scalar)


def through_the_register(memory, form, dtype, mode):
    """One repeat is compared into the register, which selects in every repeat, and is then stored at EXTRA."""
    bits = [outcome(memory, form, dtype, mode, 0, lane) for lane in range(form.width)]
    choose(memory, form, dtype, lambda _, lane: bits[lane])
    for lane, bit in enumerate(bits + [0] * (128 - form.width)):
        memory.put_bit(EXTRA, lane, bit)
