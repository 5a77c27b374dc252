"""Junk: bytes that nothing has written, and whatever is computed from them.

A junk byte has a tag: the number of the `Origin` where unwritten memory was first read, shifted left by 8, and below
that the bits that are junk. Instructions pass tags around as arrays, or None when all is well.
"""

import functools
import zlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

import numpy as np

from ...dtypes import Array
from ...findings import Where
from ..operands import Region
from ..steps import Origin

if TYPE_CHECKING:
    from ..core import Core

Tags = Array | None

ALL_BITS: Final = 0xFF
LITTER: Final = 0xA5  # the value of junk that an instruction leaves
_POOL_BYTES = 1 << 20

# Junk of the doubts that are on trial. Its tag is the highest, so that other junk never hides it.
DOUBTFUL: Final = Origin(("", 0), Region("doubtful bytes", 0, 0), 0, 0)
DOUBTFUL_TAG: Final = 0x7FFFFFFF


def is_doubtful(tags: Array) -> Array:
    return np.asarray(tags >= DOUBTFUL_TAG & ~ALL_BITS)


@functools.lru_cache(maxsize=4)
def _junk_pool(seed: int) -> Array:
    return np.random.PCG64(seed).random_raw(_POOL_BYTES // 8).view(np.uint8)


def junk_bytes(size: int, seed: int, *owner: int) -> Array:
    """Arbitrary bytes that depend only on the arguments and the address."""
    pool = _junk_pool(seed)
    start = zlib.crc32(repr(owner).encode()) % (_POOL_BYTES // 2)
    return pool[start : start + size].copy() if start + size <= _POOL_BYTES else np.resize(np.roll(pool, -start), size)


def worst(tags: Tags, others: Tags) -> Tags:
    """The tags of a result that depends on both."""
    if tags is None or others is None:
        return others if tags is None else tags
    return np.asarray(np.maximum(tags, others) | ((tags | others) & ALL_BITS))


def spoil(tags: Tags) -> Tags:
    """Arithmetic spreads one junk bit over the whole element."""
    return None if tags is None else np.where(tags != 0, tags | ALL_BITS, 0)


def masked(tags: Array, mask: Array, mask_tags: Tags) -> Array:
    """The junk in some bytes that gets through the bits of `mask` that are set, or are junk themselves."""
    bits = tags & (mask if mask_tags is None else mask | mask_tags) & ALL_BITS
    return np.where(bits != 0, tags >> 8 << 8 | bits, 0)


def with_bits(tag: int, bits: Array) -> Array:
    """The tags of bytes in which only these bits are junk."""
    return np.where(bits != 0, bits | np.uint32(tag & ~ALL_BITS), 0)


class Origins:
    """Those of one block, for all of its memories."""

    def __init__(self, core: "Core") -> None:
        self._core = core
        self._origins: list[Origin] = []
        self._tags: dict[tuple[Where, Region], int] = {(DOUBTFUL.site, DOUBTFUL.region): DOUBTFUL_TAG}

    def tag(self, region: Region, start: int, stop: int) -> int:
        """The tag for unwritten bytes that the current instruction reads."""
        site = self._core.site
        return self._tags.get((site, region)) or self.tag_of(Origin(site, region, start, stop))

    def tag_of(self, origin: Origin) -> int:
        key = (origin.site, origin.region)
        if key not in self._tags:
            self._origins.append(origin)
            self._tags[key] = len(self._origins) << 8 | ALL_BITS
        return self._tags[key]

    def origin(self, tags: Array) -> Origin:
        """Where the first junk among `tags` came from."""
        flat = tags.ravel()
        if self._core.kernel.trial and is_doubtful(flat).any():
            return DOUBTFUL
        return self._origins[(int(flat[np.flatnonzero(flat)[0]]) >> 8) - 1]

    def by_origin(self, tags: Tags) -> list[tuple[Origin, Array]]:
        """The junk bits of some bytes, for a block that has other tags."""
        if tags is None:
            return []
        parts = (np.where(tags >> 8 == number, tags, 0) for number in np.unique(tags[tags != 0] >> 8))
        return [(self.origin(part), (part & ALL_BITS).astype(np.uint8)) for part in parts]

    def from_origins(self, parts: Sequence[tuple[Origin, Array]]) -> Tags:
        return functools.reduce(worst, (with_bits(self.tag_of(origin), bits) for origin, bits in parts), None)
