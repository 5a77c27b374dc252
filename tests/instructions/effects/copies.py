import operator

from ..harness import DST, SRC0, image
from ..model import larger, on_defined, rounded, size_of, smaller

ATOMICS = {"add": operator.add, "max": larger, "min": smaller}


class Copy:
    """A copy into UB, out of it or within it. The side in global memory starts at any element."""

    def __init__(self, seed, way, dtype):
        self.way, self.dtype, self.size = way, dtype, size_of(dtype)
        self.ub, self.outside, start = image(seed, dtype), image(seed + 1, dtype, junk=False), seed % 37 * self.size
        self.target, self.to = (self.outside, start) if way == "out" else (self.ub, DST)
        self.source, self.of = (self.outside, start) if way == "in" else (self.ub, SRC0)

    def move(self, to, of, length):
        self.target.write(self.to + to, *self.source.read(self.of + of, length))

    def counted(self, count):
        self.move(0, 0, count * self.size // 32 * 32)

    def bursts(self, bursts, blocks, source_gap, target_gap):
        for burst in range(bursts):
            self.move(32 * burst * (blocks + target_gap), 32 * burst * (blocks + source_gap), 32 * blocks)

    def padded_in(self, bursts, length, gm_gap, ub_gap, left, right, value, tail_too=False):
        """The length and the gap in global memory count bytes, and the pads elements."""
        size = self.size
        whole = -(-(length + (left + right) * size) // 32) * 32
        for burst in range(bursts if length else 0):
            to, of = burst * (whole + 32 * ub_gap), burst * (length + gm_gap)
            for place in range(to, to + whole, size):
                if left == right == 0 and not tail_too:
                    self.move(place, of, size)
                else:
                    self.ub.put(self.dtype, place, value)
            self.move(to + left * size, of, length)

    def padded_out(self, bursts, length, ub_gap, gm_gap):
        for burst in range(bursts):
            self.move(burst * (length + gm_gap), burst * 32 * (-(-length // 32) + ub_gap), length)

    def atomic(self, name, count):
        dtype = self.dtype
        for offset in range(0, count * self.size, self.size):
            old, new = self.target.get(dtype, self.to + offset), self.source.get(dtype, self.of + offset)
            self.target.put(dtype, self.to + offset, rounded(dtype, on_defined(ATOMICS[name], old, new)), name != "add")
