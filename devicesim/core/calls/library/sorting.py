"""The sorting instructions, and the routines that sort."""

from collections.abc import Sequence

import numpy as np

from ....dtypes import Array
from ....isa import scratch as sizes
from ....isa.enums import PipeID
from ....isa.library import ROUTINES
from ....isa.pipes import V
from ...core import Core
from ...operands import BLOCK, Operand, Tensor, align_up, bytes_at
from ...vector import sorting
from ...vector.repeats import MAX_REPEATS
from ...vector.routines import Call, matrix
from ...vector.scratch import Scratch
from ...vector.tracked import Tracked, chosen
from .. import sync
from .running import need_of, run

_LISTS = 4  # that one merge takes
_VALID_LISTS = {0b11: 2, 0b111: 3, 0b1111: 4}
_LONGEST_LIST = 4095


def _repeats_fit(core: Core, repeats: int) -> bool:
    return core.in_range("the repeat count", repeats, MAX_REPEATS) and repeats > 0


def sort32(core: Core, dst: Operand, scores: Operand, indices: Operand, repeats: int) -> None:
    if _repeats_fit(core, repeats):
        core.issue(V, sorting.sort32, dst, scores, indices, repeats * sorting.GROUP)


def sort_all(core: Core, dst: Operand, scores: Operand, indices: Operand, scratch: Tensor, repeats: int) -> None:
    """It has read its sources before it writes its scratch, which may therefore lie on them."""
    count = repeats * sorting.GROUP

    def instruction(core: Core) -> None:
        records = sorting.in_order(core, scores, indices, count, count)
        call = Call(core, ROUTINES["Sort"], Scratch.of(scratch), need_of(sizes.sort_records(count)))
        data, tags = records.reshape(2, -1)
        call.write(bytes_at(dst), len(data), Tracked(data, tags if tags.any() else None))
        call.finish()

    if _repeats_fit(core, repeats):
        core.issue(V, instruction)
        sync.pipe_barrier(core, PipeID.PIPE_V)


def extract(core: Core, scores: Operand, indices: Operand, src: Operand, repeats: int) -> None:
    if _repeats_fit(core, repeats):
        core.issue(V, sorting.extract, scores, indices, src, repeats * sorting.GROUP)
        sync.pipe_barrier(core, PipeID.PIPE_V)


def merge(
    core: Core,
    dst: Operand,
    lists: Sequence[Operand],
    lengths: Sequence[int],
    valid: int,
    until_empty: bool,
    repeats: int,
) -> None:
    if valid not in _VALID_LISTS:
        core.halt_invalid("validBit of MrgSort is not 3, 7 or 15")
    lengths = lengths[: _VALID_LISTS[valid]]
    core.modes.merged = taken = [0] * _LISTS
    core.in_range("the length of a list", max(lengths), _LONGEST_LIST)
    if _repeats_fit(core, repeats) and any(lengths):
        core.issue(V, sorting.merge, dst, list(zip(lists, lengths, strict=False)), until_empty, repeats, taken)


def merged(core: Core, which: int) -> int:
    core.flags.await_vector_register()
    return core.modes.merged[which] if core.modes.merged else 0


def _order(keys: Array, descending: bool) -> Array:
    """Equal keys keep their order, and NaN counts as the highest."""
    if not descending:
        return np.argsort(keys, kind="stable")
    return np.asarray(keys.shape[-1] - 1 - np.argsort(keys[..., ::-1], kind="stable")[..., ::-1])


def _arranged(keys: Tracked, order: Array, items: Tracked) -> Tracked:
    """One junk key can move every item of its row."""
    taken = items.moved(lambda array: np.take_along_axis(np.broadcast_to(array, keys.values.shape), order, -1))
    return chosen(Tracked(np.ones((len(order), 1), bool), keys.fold(np.max).tags), taken, taken)


def sort_values(
    core: Core,
    dst: Operand,
    dst_indices: Operand | None,
    src: Operand,
    src_indices: Operand | None,
    count: int,
    descending: bool,
) -> None:
    def compute(call: Call) -> None:
        keys = call.read(src, count).reshape(1, count)
        order = _order(keys.values, descending)
        indices = call.read(src_indices, count) if src_indices else Tracked(np.arange(count))
        call.write(dst, count, _arranged(keys, order, keys))
        call.write(dst_indices, count, _arranged(keys, order, indices))

    run(core, "Sort", compute, (dst, src), (count,))


def top_k(
    core: Core,
    dst: Operand,
    dst_indices: Operand,
    src: Operand,
    src_indices: Operand | None,
    finished: Operand | None,
    scratch: Tensor | None,
    rows: int,
    columns: int,
    pitch: int,
    k: int,
    short_rows: bool,
    largest: bool,
) -> None:
    """The padding takes part. A row that is `finished` gets `columns` for its indices."""
    if pitch % sorting.GROUP or not 0 < k <= pitch:
        core.halt_invalid(f"TopK takes 1 or more from rows padded to multiples of 32, and is given {k} from {pitch}")

    def compute(call: Call) -> None:
        keys = call.read(src, where := matrix(rows, pitch, pitch))
        reversing = np.invert if src.dtype.integral else np.negative  # NaN comes first either way
        order = _order(keys.values if largest else reversing(keys.values), True)[:, :k]
        own = call.read(src_indices, where if short_rows else pitch) if src_indices else Tracked(np.arange(pitch))
        indices = _arranged(keys, order, own)
        if finished and not short_rows:
            indices = chosen(call.read(finished, matrix(rows, 1, 1)), columns, indices)
        for operand, best in ((dst, _arranged(keys, order, keys)), (dst_indices, indices)):
            call.write(operand, matrix(rows, k, k if short_rows else align_up(k, BLOCK // operand.dtype.size)), best)

    need = need_of(sizes.top_k(rows, pitch, src_indices is not None, short_rows, largest, False))
    run(core, "TopK", compute, (dst, src), (rows, pitch), scratch, need)
