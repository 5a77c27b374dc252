"""Vector functions in a block that is being explained. runtime/registers/history.h goes through their steps."""

import ctypes
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np

from ....core.core import Core
from ....core.operands import REPEAT, Region
from ....core.steps import AccessKind, Origin
from ....dtypes import Array, DataType, uint8
from ....errors import UnsupportedError
from ....explanations.accesses import InnerRead, InnerStep, Sample, Spans, sample_of
from ....findings import Where
from ....intervals import Span, merge_spans
from ....isa.element_types import CPP_TYPES
from ..loaded import LoadedLibrary
from ..records import dtype_of
from .exchange import STEP_BYTES, Context, Trail
from .machine import Machine, Part, words_of

# As in kernel/reg/step.h.
OPS: Final = """
    load load_blocks gather gather_blocks load_scalar
    store store_blocks scatter store_scalar store_unaligned store_squeezed flush barrier clear_squeezed
    move fill select not and or xor shift_left shift_right
    add sub mul div max min abs neg relu prelu abs_sub mul_add mul_dst_add mul_high
    exp exp_sub sqrt ln log2 log10 truncate carry_sum carry_out compare cast
    copy shuffle broadcast arange reduce squeeze unsqueeze look_up histogram bits_to_mask mask_to_bits preset_mask
""".split()  # noqa: SIM905

_TYPE_NUMBERS = {name: number for number, name in enumerate(CPP_TYPES, 1)}
_SIGHTING_WORDS, _SOUGHT_WORDS = 15, 4
_STEP = np.dtype({"names": ["flags", "value"], "formats": ["u1", "i8"], "offsets": [4, 8], "itemsize": STEP_BYTES})
_HAS_SCALAR = 2


class RecordedMachine(Machine):
    def __init__(
        self, core: Core, loaded: LoadedLibrary, regions: Sequence[Region], junk_scalar: Callable[[], Origin]
    ) -> None:
        super().__init__(core, loaded, regions, junk_scalar)
        self._steps: list[bytes] = []  # of the running function
        self._before: list[Array] = []
        self._squeezed = 0
        self._settings = Context()  # a copy, which outlasts the interpreter's own
        self._programs: dict[bytes, bytes] = {}  # a loop runs the same few

    def run(self, core: Core, part: Part) -> None:
        ub, recorder = core.ub, core.recorder
        assert recorder and recorder.open and isinstance(part.steps, bytes)
        if not self._steps:
            self._before, self._squeezed = [ub.bytes.copy(), ub.is_junk.copy()], self._context.squeezed
        self._steps.append(part.steps)
        super().run(core, part)
        if not part.ends:
            return
        steps, self._steps = b"".join(self._steps), []
        fresh, steps = steps not in self._programs, self._programs.setdefault(steps, steps)
        # What is announced has only the lanes that are used.
        reads = recorder.announced(AccessKind.READ)
        spans = merge_spans((max(0, each.start - REPEAT), each.stop + REPEAT) for each in reads)
        data, junk = self._before
        read = [(start, data[start:stop].copy(), junk[start:stop].copy()) for start, stop in spans]
        size = fresh * len(steps) + 2 * sum(stop - start for start, stop in spans)
        columns, executed = np.frombuffer(steps, _STEP), recorder.open
        executed.name, executed.scalars = "store", columns["value"][columns["flags"] & _HAS_SCALAR != 0].tobytes()
        executed.inner = _Function(self, steps, part, self._squeezed, read, executed.site, size)
        self._settings = Context.from_buffer_copy(self._context)

    def follow(
        self, function: "_Function", sought: Sequence[tuple[int, ...]]
    ) -> tuple[list[InnerStep], list[InnerRead]]:
        """The block will not go on, so its UB is free to be used."""
        ub, context, part, trail = self._core.ub, self._settings, function.part, Trail()
        for start, data, junk in function.read:
            ub.bytes[start : start + len(data)], ub.is_junk[start : start + len(data)] = data, junk
        context.buffers, context.buffer_count = ctypes.addressof(part.buffers), len(part.buffers) // 3
        context.control, context.mask_low, context.mask_high = part.control, part.mask, part.mask >> 64
        context.squeezed, count = function.squeezed, len(function.steps) // STEP_BYTES
        self._interpreter.devicesim_walk_back(context, function.steps, count, words_of(sought), len(sought), trail)
        steps = [self._step(each, function.site) for each in _rows(trail.sightings, trail.count, _SIGHTING_WORDS)]
        spans: dict[tuple[int, int], list[Span]] = {}
        for site, number, start, stop in _rows(trail.reads, trail.read_count, _SOUGHT_WORDS):
            spans.setdefault((site, number), []).append((start, stop))
        return steps, [
            InnerRead(self._line_of(site) or function.site, tuple(each), _dtype(number))
            for (site, number), each in spans.items()
        ]

    def _step(self, row: list[int], otherwise: Where) -> InnerStep:
        site, op, runs, terms, masked_off, has_flawed = row[:6]
        last, flawed = _sample(*row[6:9]), _sample(*row[9:12]) if has_flawed else None
        scalar = _sample(*row[12:]).value if row[12] else None
        return InnerStep(self._line_of(site) or otherwise, OPS[op], runs, last, flawed, terms, scalar, bool(masked_off))


@dataclass(frozen=True, eq=False)
class _Function:
    machine: RecordedMachine
    steps: bytes
    part: Part  # its last
    squeezed: int
    read: list[tuple[int, Array, Array]]  # an address, and the bytes and junk from there as they were
    site: Where
    size: int  # in bytes, of all this

    def follow(self, wanted: Sequence[tuple[Spans, DataType]]) -> tuple[list[InnerStep], list[InnerRead]]:
        number = _TYPE_NUMBERS.get
        sought = [(0, number(dtype.name) or number("uint8", 0), *span) for spans, dtype in wanted for span in spans]
        return self.machine.follow(self, sought)


def _rows(address: int, count: int, words: int) -> list[list[int]]:
    data = ctypes.string_at(address, 8 * count * words) if count else b""
    rows: list[list[int]] = np.frombuffer(data, np.int64).reshape(count, words).tolist()
    return rows


def _dtype(number: int) -> DataType:
    try:
        return dtype_of(number)
    except UnsupportedError:
        return uint8


def _sample(number: int, bits: int, junk: int) -> Sample:
    dtype = _dtype(number)
    data = np.array([bits], np.int64).view(np.uint8)[: dtype.size]
    return sample_of(data, np.ones(1, np.bool_) if junk else None, dtype)
