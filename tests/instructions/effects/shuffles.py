"""The `put_` functions lay out at EXTRA the table that an instruction reads, before a bench takes its image."""

import itertools
import random

from ..harness import DST, EXTRA, SPAN, SRC0
from ..model import size_of

BUILT_IN = {1: "01", 2: "10", 3: "0001", 4: "0010", 5: "0100", 6: "1000", 7: "1"}


def move(memory, pairs, size):
    """Pairs of a target's and a source's address. All is read before anything is written."""
    for target, element in [(target, memory.read(source, size)) for target, source in pairs]:
        memory.write(target, *element)


def places(form):
    return [(repeat, lane) for repeat, lanes in enumerate(form.repeats()) for lane in lanes]


def duplicate(memory, form, dtype, value):
    for place in places(form):
        memory.put(dtype, DST + form.offset(0, dtype, *place), value)


def copy(memory, form, dtype):
    """In counter mode the count is that of each repeat."""
    lanes = itertools.product(range(form.times), range(form.amount)) if form.kind == "counter" else places(form)
    pairs = [(DST + form.offset(0, dtype, *each), SRC0 + form.offset(1, dtype, *each)) for each in lanes]
    move(memory, pairs, size_of(dtype))


def put_block_offsets(memory, seed):
    rng = random.Random(seed)
    for index in range(32):
        memory.put("uint32", EXTRA + 4 * index, 32 * rng.randrange(64))


def fill_blocks(memory, dtype, times, block, step, gathers):
    """Each with one element, as brcb does, or with the block at an offset, as gatherb does."""
    size = size_of(dtype)
    for repeat, index, byte in itertools.product(range(times), range(8), range(0, 32, size)):
        number = 8 * repeat + index
        source = memory.get("uint32", EXTRA + 4 * number) + byte if gathers else number * size
        move(memory, [(DST + 32 * (repeat * step + index * block) + byte, SRC0 + source)], size)


def put_offsets(memory, dtype, seed):
    size = size_of(dtype)
    for index, pick in enumerate(random.Random(seed).sample(range(0, SPAN - 40, size), min(512, 1024 // size))):
        memory.put("uint32", EXTRA + 4 * index, pick)


def by_offsets(memory, form, dtype, base, scatters):
    pairs = [
        (form.offset(0, dtype, repeat, lane), base + memory.get("uint32", EXTRA + 4 * (repeat * form.width + lane)))
        for repeat, lane in places(form)
    ]
    move(memory, [(DST + pair[scatters], SRC0 + pair[not scatters]) for pair in pairs], size_of(dtype))


def gather_mask(memory, form, dtype, pattern, counter, pattern_step):
    """Pattern 0 stands for the bits at EXTRA. Returns how many elements are kept."""
    size, kept = size_of(dtype), []
    for repeat, lane in itertools.product(range(form.times), range(counter or form.width)):
        bits = BUILT_IN.get(pattern)
        if int(bits[::-1][lane % len(bits)]) if bits else memory.bit(EXTRA + 32 * repeat * pattern_step, lane):
            kept.append(SRC0 + form.offset(1, dtype, repeat, lane))
    move(memory, [(DST + index * size, source) for index, source in enumerate(kept)], size)
    return len(kept)


def transpose_tile(memory, target):
    cells = itertools.product(range(16), repeat=2)
    move(memory, [(target + 32 * column + 2 * row, SRC0 + 32 * row + 2 * column) for row, column in cells], 2)


def transpose_images(memory, dtype, batches, channels, forward):
    """Images of 32 pixels. Forward is from NCHW to NHWC."""
    size = size_of(dtype)
    for n, c, pixel in itertools.product(range(batches), range(channels), range(32)):
        pair = ((n * channels + c) * 32 + pixel) * size, ((n * 32 + pixel) * channels + c) * size
        move(memory, [(DST + pair[forward], SRC0 + pair[not forward])], size)


def put_rows(memory, seed):
    """Returns the addresses of the 16 targets, and of the 16 sources."""
    rng = random.Random(seed)
    targets, sources = ([base + 32 * block for block in rng.sample(range(16), 16)] for base in (DST, SRC0))
    for index, address in enumerate(targets + sources):
        memory.put("uint64", EXTRA + 8 * index, address)
    return targets, sources


def to_5hd(memory, dtype, targets, sources, params):
    size = size_of(dtype)
    per_block = min(16, 32 // size)
    for repeat in [1] if params.repeat_times == 1 else range(params.repeat_times):
        to = 32 * repeat * params.dst_rep_stride + 16 * (params.dst_high_half and size == 1)
        of = 32 * repeat * params.src_rep_stride + 16 * (params.src_high_half and size == 1)
        for row, column in itertools.product(range(16), range(per_block)):
            block, within = divmod(16 * column + row, per_block)
            move(memory, [(targets[block] + to + within * size, sources[row] + of + column * size)], size)
