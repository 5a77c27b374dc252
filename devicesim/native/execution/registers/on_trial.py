"""Vector functions in a trial of doubts.

Which of a function's accesses are doubtful is known only once it has run. If any is, UB is put back, and the function
runs again with those bytes as junk.
"""

import ctypes
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ....core.core import Core
from ....core.operands import Region, addresses_of, spans_of
from ....core.state.doubts import Doubt
from ....core.state.junk import DOUBTFUL, DOUBTFUL_TAG
from ....core.steps import Origin
from ....dtypes import Array
from ....intervals import Span
from ..loaded import LoadedLibrary
from .exchange import Accessor, Note, NoteKind
from .machine import ACCESSES, Machine, Part, words_of


class MachineOnTrial(Machine):
    def __init__(
        self, core: Core, loaded: LoadedLibrary, regions: Sequence[Region], junk_scalar: Callable[[], Origin]
    ) -> None:
        super().__init__(core, loaded, regions, junk_scalar)
        self._parts: list[Part] = []  # of the running function
        self._before: list[Array] = []
        self._squeezed_before = (0, 0)
        self._doubted: list[tuple[int, int, int, bool]] = []  # as the interpreter's Doubted
        self._afterwards: list[tuple[Note, Doubt | None]] = []

    @property
    def _memory(self) -> tuple[Array, Array, Array]:
        return self._core.ub.bytes, self._core.ub.is_junk, self._core.ub.tags

    def run(self, core: Core, part: Part) -> None:
        if not self._parts:
            self._before = [each.copy() for each in self._memory]
            self._squeezed_before = self._context.squeezed, self._context.squeezed_tag
        self._parts.append(part)
        super().run(core, part)
        if not part.ends:
            return
        if self._doubted:
            self._run_again()
        for note, doubt in self._afterwards:
            if doubt:
                doubt.holds(self._regions[note.buffer], *note.spans)
            else:
                self._settle_stores(note)
        self._parts, self._doubted, self._afterwards = [], [], []

    def _check(self, note: Note) -> Doubt | None:
        doubt, doubts, region = super()._check(note), self._core.doubts, self._regions[note.buffer]
        claimed = note.kind in ACCESSES and doubts.claims(ACCESSES[note.kind], region)
        if claimed and note.kind is NoteKind.READS:
            addresses = addresses_of(np.array(note.spans))
            if (tags := doubts.loaded(region, addresses[:, None], None)) is not None:
                self._doubt(note.site, spans_of(addresses[tags != 0]))
        elif doubt and doubt.tag and note.kind is NoteKind.UNORDERED:
            # What is unsure is the value that the load gets, or else which store comes last.
            after_store = bool(note.earlier & Accessor.STORES)
            self._doubt(note.site if after_store else note.earlier_site, note.spans, after_store)
        elif claimed or doubt:
            self._afterwards.append((note, doubt))
            if doubt and doubt.tag:  # a store that is never flushed, which the function may itself read back
                self._doubt(note.site, note.spans)
        return doubt

    def _doubt(self, site: int, spans: Iterable[Span], after_store: bool = False) -> None:
        self._doubted += [(site, *span, after_store) for span in spans]

    def _run_again(self) -> None:
        context, doubted = self._context, words_of(sorted(self._doubted))
        for now, before in zip(self._memory, self._before, strict=True):
            now[: len(before)] = before
        context.squeezed, context.squeezed_tag = self._squeezed_before
        context.doubted, context.doubted_count = ctypes.addressof(doubted), len(self._doubted)
        context.doubtful_tag = DOUBTFUL_TAG
        for part in self._parts:
            context.loaded_tag = 0
            indices = [each.detail for each in self._interpret(part) if each.kind is NoteKind.JUNK_INDEX]
            # The kernel has gone on with its scalar, so there is no telling what became of that.
            for purpose, tags in (("a scalar of a vector function", [context.loaded_tag]), ("an address", indices)):
                if any(tag >> 8 == DOUBTFUL_TAG >> 8 for tag in tags):
                    self._core.use(DOUBTFUL, 0, purpose)
        context.doubted_count = 0

    def _settle_stores(self, note: Note) -> None:
        ub, (old, was_junk, _) = self._core.ub, self._before
        addresses = addresses_of(np.array(note.spans))
        tags = np.where(ub.is_junk[addresses] != 0, ub.tags[addresses], 0)
        changed, junk = ub.bytes[addresses] != old[addresses], was_junk[addresses] != 0
        region = self._regions[note.buffer]
        marked = self._core.doubts.stored(region, addresses[:, None], tags, changed[:, None], junk[:, None])
        assert marked is not None
        ub.spoil(addresses, marked)
