"""The one kernel of the family. Its key gives it the pattern, the loops, and the normal, group or empty schedule."""

from collections.abc import Mapping, Sequence
from typing import Any

from devicesim import asc
from devicesim.asc import DataType, GlobalAddress, HardEvent, Int, LocalTensor
from devicesim.tiling import TilingStruct

from ..kernel_tools import global_tensor, handshake, in_queue, load, padded, pieces, scratch, store
from .cuts import CACHE_LINE
from .keys import Loops
from .reducers import BOOL, Reducer, Tensors
from .tiles import Axes, Results, Tile

_UNSIGNED = {2: asc.uint16, 4: asc.uint32}


def kernel(reducer_type: type[Reducer], struct: TilingStruct, key: Mapping[str, int], *arguments: Any) -> None:
    *pointers, workspace, data = arguments
    tiling, loops = data.read(struct), Loops.of(key)
    reducer = reducer_type(tiling, key)
    inputs, outputs = pointers[: reducer.inputs], pointers[-reducer.parts :][: reducer.outputs()]
    if not loops.pattern:
        _fill(reducer, outputs)
    elif loops.group:
        _Block(reducer, loops, inputs, outputs).group(workspace)
    else:
        _Block(reducer, loops, inputs, outputs).normal()


def _own(block: Int, each: Int, total: Int) -> tuple[Int, Int]:
    """The first item of a block, and the one after its last."""
    return min(each * block, total), min(each * (block + 1), total)


def _fill(reducer: Reducer, outputs: Sequence[GlobalAddress]) -> None:
    tiling, dtype = reducer.tiling, asc.int8 if outputs[0].dtype is BOOL else outputs[0].dtype
    if tiling.outSize == 0:
        return
    values = scratch(asc.TPipe(), dtype, tiling.ubFactorA)
    asc.duplicate(values, reducer.empty_value(dtype), tiling.ubFactorA)
    handshake(HardEvent.V_MTE3)
    first, stop = _own(asc.get_block_idx(), tiling.factorACntPerCore * tiling.ubFactorA, tiling.outSize)
    for output in outputs:
        for start, count in pieces(stop - first, tiling.ubFactorA):
            store(global_tensor(output, dtype)[first + start :], values, count)


class _Block:
    def __init__(
        self, reducer: Reducer, loops: Loops, inputs: Sequence[GlobalAddress], outputs: Sequence[GlobalAddress]
    ) -> None:
        self.reducer, self.tiling = reducer, reducer.tiling
        tiling, rank, given = reducer.tiling, len(loops.pattern), inputs[0].dtype
        self.accumulator = reducer.accumulator(given)
        # Bytes that are widened are truth values, or have only their low byte kept, so their sign does not matter.
        self.dtype = asc.int8 if given.size == 1 and given is not self.accumulator else given
        self.inputs = [global_tensor(each, self.dtype) for each in inputs]
        self.outputs = outputs
        self.last_is_kept = loops.pattern.endswith("A")
        self.kept = Axes(tiling, range(0, rank, 2), loops.kept, tiling.ubFactorA)
        self.reduced = Axes(tiling, range(1, rank, 2), loops.reduced, tiling.ubFactorR)
        self.loops_over_r = loops.reduced > 0

        pipe = asc.TPipe()
        largest = Tile(self.kept.span(0), self.reduced.span(0), self.last_is_kept, self.dtype)
        self.chunk = CACHE_LINE // self.accumulator.size
        results = max(padded(largest.results, self.accumulator), self.chunk)
        self.queues = [in_queue(pipe, tiling.basicBlock) for _ in inputs]
        reducer.allocate(pipe, self.accumulator, largest, tiling.basicBlock // given.size, results)
        self.total = [scratch(pipe, self.accumulator, results) for _ in range(reducer.parts)]
        self.other = [scratch(pipe, self.accumulator, results) for _ in range(reducer.parts * self.loops_over_r)]

    def normal(self) -> None:
        """A block owns some A tiles, with all of their R tiles."""
        tiling = self.tiling
        for tile in asc.range(*_own(asc.get_block_idx(), tiling.factorACntPerCore, tiling.factorATotalCnt)):
            self._write(self._reduce(tile, 0, tiling.factorRTotalCnt if self.loops_over_r else 1))

    def group(self, workspace: GlobalAddress) -> None:
        """A block reduces one run of R tiles into a workspace row. After the barrier, it merges some columns."""
        tiling, block = self.tiling, asc.get_block_idx()
        chunks = asc.ceildiv(tiling.outSize, self.chunk)
        pitch, rows = chunks * self.chunk, global_tensor(workspace, self.accumulator)
        parts = [rows[pitch * tiling.coreNum * part :] for part in range(self.reducer.parts)]
        results = self._reduce(block // tiling.groupR, *self._run(block % tiling.groupR))
        handshake(HardEvent.V_MTE3)
        for part, partial in zip(parts, self.total, strict=True):
            results.store(part[pitch * (block % tiling.groupR) :], partial)
        handshake(HardEvent.MTE3_V)
        asc.sync_all()
        for column in asc.range(*_own(block, asc.ceildiv(chunks, asc.get_block_num()), chunks)):
            first = column * self.chunk
            width = min(tiling.outSize - first, self.chunk)
            for row in asc.range(tiling.groupR):
                handshake(HardEvent.V_MTE2)
                for part, partial in zip(parts, self.other if row else self.total, strict=True):
                    load(partial, part[pitch * row + first :], width)
                handshake(HardEvent.MTE2_V)
                if row:
                    done, reached = map(self.reduced.before, self._run(row))
                    self.reducer.merge(self.total, self.other, (done, reached - done), width)
            self._write(Results(first, 1, width, width))

    def _run(self, row: Int) -> tuple[Int, Int]:
        return _own(row, self.tiling.factorRCntPerCore, self.tiling.factorRTotalCnt)

    def _reduce(self, kept_tile: Int, first: Int, stop: Int) -> Results:
        """Leave the partial result of these R tiles in `total`."""
        kept = self.kept.span(kept_tile)
        count: Int = 0
        for index in asc.range(first, stop):
            tile = Tile(kept, self.reduced.span(index), self.last_is_kept, self.dtype)
            loaded = self._copy_in(tile)
            self.reducer.reduce(self.other if count else self.total, loaded, tile)
            for queue, tensor in zip(self.queues, loaded, strict=True):
                queue.free_tensor(tensor)
            if count:
                self.reducer.merge(self.total, self.other, (count, tile.count), tile.results)
            count += tile.count
        return Results.of(tile, self.kept.before(kept_tile))

    def _copy_in(self, tile: Tile) -> Tensors:
        for queue, source in zip(self.queues, self.inputs, strict=True):
            tensor = queue.alloc_tensor(self.dtype)
            tile.load(tensor, source)
            queue.enque(tensor)
        return [queue.deque(self.dtype) for queue in self.queues]

    def _write(self, results: Results) -> None:
        self.reducer.finish(self.total, results.length)
        for output, values in zip(self.outputs, self.total, strict=False):
            spare = self.reducer.work
            if output.dtype.size < self.dtype.size and results.lines > 1:
                # Once narrowed, the lines would no longer start at whole blocks.
                results, values, spare = _packed(spare, values, results), spare, values
            values = _narrowed(values, output.dtype, spare, results.length)
            handshake(HardEvent.V_MTE3)
            results.store(global_tensor(output, values.dtype), values)
            handshake(HardEvent.MTE3_V)


def _packed(dst: LocalTensor, src: LocalTensor, results: Results) -> Results:
    every_lane, params = 7, asc.GatherMaskParams(1, results.lines, results.pitch // padded(1, src.dtype), 0)
    asc.gather_mask(dst, src, every_lane, True, results.width, params)
    return Results(results.first, 1, results.lines * results.width, results.lines * results.width)


def _narrowed(values: LocalTensor, dtype: DataType, spare: LocalTensor, count: Int) -> LocalTensor:
    """The values with the bits of `dtype`, in their own buffer or in `spare`."""
    if values.dtype is dtype:
        return values
    mode = asc.RoundMode.CAST_RINT
    if values.dtype.integral:
        # A cast saturates, and the low byte is wanted.
        values, mode = values.reinterpret_cast(_UNSIGNED[values.dtype.size]), asc.RoundMode.CAST_NONE
        for shift in (asc.shift_left, asc.shift_right):
            shift(values, values, values.dtype.bitwidth - 8, count)
    elif dtype is BOOL and values.dtype is asc.float32:
        values, spare = _narrowed(values, asc.float16, spare, count), values
    narrow = spare.reinterpret_cast(asc.uint8 if dtype.size == 1 else dtype)
    asc.cast(narrow, values, mode, count)
    return narrow
