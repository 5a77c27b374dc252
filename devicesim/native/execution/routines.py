"""A C++ kernel's calls of the toolkit's library and of the sorting instructions."""

import math
from collections.abc import Callable
from typing import Any

from ... import asc
from ...asc.tensors import GlobalTensor, LocalTensor
from ...core.core import Core
from ...core.operands import BLOCK, align_up
from ...core.state.clocks import MTE3, V
from ...core.state.flags import Flag
from ...core.vector import routines, sorting
from ...core.vector.routines import Matrix
from ...findings import Kind

SETS_ITS_OWN_SITES = True  # for `asc._enter`

_LISTS = 4  # that one merge takes
_MOST_REPEATS = 255
_LONGEST_LIST = 4095


class Routines:
    """One for each block. Its methods are called by name, from the headers."""

    def __init__(self, core: Core) -> None:
        self._core = core
        self._merged = [0] * _LISTS
        self._filled = Flag(V, MTE3, "of InitOutput")

    def _run(self, elements: int, routine: Callable[..., None], *operands: Any) -> None:
        """The library puts vector barriers between its instructions, and as a rule after the last."""
        if elements > self._core.ub.size:
            self._core.halt(Kind.OUT_OF_BOUNDS, f"a library call on {elements} elements is larger than UB")
        if elements > 0:
            self._core.issue(V, routine, *operands)
            asc.pipe_barrier(asc.PipeID.PIPE_V)

    def fill_global(self, dst: GlobalTensor, count: int, value: float) -> None:
        """The vector unit fills spare UB, and MTE3 waits for that and copies it out. Nothing waits for the copies."""
        self._core.pipes.set(self._filled)
        self._core.pipes.wait(self._filled)
        if count:
            self._core.issue(MTE3, routines.fill, dst, count, value)

    def broadcast(self, dst: LocalTensor, src: LocalTensor, wide: list[int], narrow: list[int]) -> None:
        if any(dim not in (1, other) for dim, other in zip(narrow, wide, strict=True)):
            self._core.halt_invalid(f"the shape {narrow} cannot be broadcast to {wide}")
        self._run(math.prod(wide), routines.broadcast, dst, src, wide, narrow)

    def progression(self, dst: LocalTensor, first: float, step: float, count: int) -> None:
        self._run(count, routines.progression, dst, first, step, count)

    def library_math(self, name: str, dst: LocalTensor, count: int, *sources: LocalTensor | float) -> None:
        self._run(count, routines.elementwise, name, dst, sources, count)

    def reduce_axis(
        self, name: str, dst: LocalTensor, src: LocalTensor, rows: int, columns: int, padded: bool, axis: int
    ) -> None:
        pitch = align_up(columns, BLOCK // src.dtype.size) if padded else columns
        self._run(rows * columns, routines.reduce, name, dst, src, Matrix(rows, columns, pitch), axis)

    def reduce_rows(self, name: str, dst: LocalTensor, src: LocalTensor, rows: int, columns: int, pitch: int) -> None:
        self._run(rows * columns, routines.reduce, name, dst, src, self._matrix(src, rows, columns, pitch), 1)

    def cumulative_sum(
        self, dst: LocalTensor, src: LocalTensor, rows: int, columns: int, axis: int, last: LocalTensor | None = None
    ) -> None:
        matrix = self._matrix(src, rows, columns, columns)
        self._run(rows * columns, routines.cumulative_sum, dst, src, matrix, axis, last)

    def softmax(
        self, dst: LocalTensor, src: LocalTensor, rows: int, columns: int, pitch: int, *statistics: LocalTensor
    ) -> None:
        self._run(rows * columns, routines.softmax, dst, src, self._matrix(src, rows, columns, pitch), statistics)

    def softmax_grad(
        self, dst: LocalTensor, src: LocalTensor, rows: int, columns: int, pitch: int, grad: LocalTensor, front: bool
    ) -> None:
        self._run(rows * columns, routines.softmax_grad, dst, grad, src, self._matrix(src, rows, columns, pitch), front)

    def select_by_bytes(self, dst: LocalTensor, one: Any, other: Any, mask: LocalTensor, *shape: int) -> None:
        self._run(shape[0] * shape[1], routines.select_by_bytes, dst, (one, other), mask, self._matrix(mask, *shape))

    def _matrix(self, src: LocalTensor, rows: int, columns: int, pitch: int) -> Matrix:
        if pitch < columns or pitch * src.dtype.size % BLOCK:
            self._core.invalid(
                f"rows of {columns} x {src.dtype} are given a padded length of {pitch}",
                f"pad each row to a multiple of {BLOCK} bytes",
            )
        return Matrix(rows, columns, pitch)

    def sort32(self, dst: LocalTensor, scores: LocalTensor, indices: LocalTensor, repeats: int) -> None:
        if self._core.in_range("the repeat count", repeats, _MOST_REPEATS) and repeats:
            self._core.issue(V, sorting.sort, dst, scores, indices, repeats * sorting.GROUP, sorting.GROUP)

    def sort_all(self, dst: LocalTensor, scores: LocalTensor, indices: LocalTensor, repeats: int) -> None:
        self._core.in_range("the repeat count", repeats, _MOST_REPEATS)
        count = repeats * sorting.GROUP
        self._run(count, sorting.sort, dst, scores, indices, count, count)

    def extract(self, scores: LocalTensor, indices: LocalTensor, src: LocalTensor, repeats: int) -> None:
        self._run(repeats * sorting.GROUP, sorting.extract, scores, indices, src, repeats * sorting.GROUP)

    def merge(
        self, dst: LocalTensor, sources: list[LocalTensor], lengths: list[int], until_empty: bool, repeats: int
    ) -> None:
        core, lists = self._core, list(zip(sources, lengths, strict=True))
        self._merged = [0] * _LISTS
        core.in_range("the length of a list", max(lengths), _LONGEST_LIST)
        if core.in_range("the repeat count", repeats, _MOST_REPEATS) and any(lengths):
            core.issue(V, sorting.merge, dst, lists, until_empty, repeats, self._merged)

    def merged(self, which: int) -> int:
        self._core.pipes.await_vector_register()
        return self._merged[which]
