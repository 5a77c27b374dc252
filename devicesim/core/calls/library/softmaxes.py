"""The softmax family. Statistics come from a row's own columns, and the padding is then treated like them."""

from typing import NamedTuple

import numpy as np

from ....dtypes import Array, float32
from ....isa import scratch as sizes
from ....isa.library import Routine
from ...core import Core
from ...events import Scalar
from ...operands import BLOCK, REPEAT, Operand, Tensor
from ...vector.routines import Call, matrix
from ...vector.scratch import Need
from ...vector.tracked import Tracked, mapped
from .running import check_pitch, need_of, run

_FRACTAL = 16  # columns
_PARTS = 8  # of a row, each with its own mean
_SHIFTED_FROM = 512  # columns


class _Rows(NamedTuple):
    call: Call
    rows: int
    pitch: int
    fractal: bool = False
    in_blocks: bool = True  # a row's statistic is repeated to fill a block

    @property
    def where(self) -> Array:
        if not self.fractal:
            return matrix(self.rows, self.pitch, self.pitch)
        strip, column = np.divmod(np.arange(self.pitch), _FRACTAL)
        return np.asarray((strip * self.rows + np.arange(self.rows)[:, None]) * _FRACTAL + column)

    def statistic(self, src: Operand | None) -> Tracked:
        assert src
        return self.call.read(src, matrix(self.rows, 1, self._width(src)))

    def give(self, dst: Operand | None, statistic: Tracked) -> None:
        if dst:
            self.call.write(dst, matrix(self.rows, self._width(dst), self._width(dst)), statistic)

    def _width(self, operand: Operand) -> int:
        return BLOCK // operand.dtype.size if self.in_blocks else 1


def _exp(power: Tracked) -> Tracked:
    return mapped(np.exp, power)


def _need(asked: sizes.Sizes, src: Operand, pitch: int) -> Need:
    """One row takes a repeat for its reduction, and halves are widened first."""
    return need_of(asked, REPEAT + (0 if src.dtype is float32 else float32.size * pitch))


def softmax(
    core: Core,
    dst: Operand,
    sums: Operand | None,
    maxima: Operand | None,
    src: Operand,
    scratch: Tensor | None,
    routine: Routine,
    rows: int,
    columns: int,
    pitch: int,
    fractal: bool,
) -> None:
    """SimpleSoftMax is given the statistics. LogSoftMax's logarithm is to base 10."""
    simple = routine.cpp == "SimpleSoftMax"

    def compute(call: Call) -> None:
        each = _Rows(call, rows, pitch, fractal)
        x = call.read(src, each.where)
        highest = each.statistic(maxima) if simple else x[:, :columns].fold(np.max)
        powers = _exp(x - highest)
        total = each.statistic(sums) if simple else powers[:, :columns].sum()
        shares = powers / total
        call.write(dst, each.where, mapped(np.log10, shares) if routine.cpp == "LogSoftMax" else shares)
        if not simple:
            each.give(sums, total)
            each.give(maxima, highest)

    check_pitch(core, src, columns, pitch)
    unused = simple and src.dtype is float32
    need = Need(0, 0) if unused else _need(sizes.softmax(rows, pitch, float32.size, False), src, pitch)
    run(core, routine, compute, (dst, src), (rows, pitch), scratch, need)


def softmax_flash(
    core: Core,
    dst: Operand,
    sums: Operand,
    maxima: Operand,
    own_maxima: Operand | None,
    rescale: Operand,
    src: Operand,
    old_sums: Operand | None,
    old_maxima: Operand | None,
    scratch: Tensor | None,
    routine: Routine,
    rows: int,
    columns: int,
    pitch: int,
    fractal: bool,
    in_blocks: bool,
) -> None:
    """One strip of longer rows, after those that gave the old statistics. Only the first version divides by the sum."""
    divides = routine.cpp == "SoftmaxFlash"

    def compute(call: Call) -> None:
        each = _Rows(call, rows, pitch, fractal, in_blocks)
        x = call.read(src, each.where)
        highest = own = x[:, :columns].fold(np.max)
        if old_maxima:
            old, earlier = each.statistic(old_maxima), each.statistic(old_sums)
            highest = mapped(np.maximum, own, old)
        powers = _exp(x - highest)
        total = powers[:, :columns].sum()
        if old_maxima:
            factor = _exp(old - highest)
            total = total + factor * earlier
            each.give(rescale, factor * earlier / total if divides else factor)
            each.give(own_maxima, own)
        call.write(dst, each.where, powers / total if divides else powers)
        each.give(sums, total)
        each.give(maxima, highest)

    check_pitch(core, src, columns, pitch)
    asked = sizes.flash_v2(rows, pitch, src.dtype.size, sums.dtype.size, False, False)
    if divides:
        asked = sizes.softmax_flash(rows, pitch, float32.size, old_maxima is not None, False)
    run(core, routine, compute, (dst, src), (rows, pitch), scratch, _need(asked, src, pitch))


def softmax_shifted(
    core: Core,
    dst: Operand,
    means: Operand,
    sums: Operand,
    maxima: Operand,
    rescale: Operand,
    src: Operand,
    old_means: Operand | None,
    old_sums: Operand | None,
    old_maxima: Operand | None,
    scratch: Tensor | None,
    alpha: Scalar,
    rows: int,
    columns: int,
    pitch: int,
    step: int,
) -> None:
    """SoftmaxFlashV3, for scores from which `alpha` times a mean has been taken. `step` counts the strips from 1."""

    def compute(call: Call) -> None:
        each, where, taken = _Rows(call, rows, pitch), matrix(rows, columns, pitch), call.constant(alpha)
        x, gain = call.read(src, where), taken / (1 - taken)
        # Past the first 512 columns the implementation deals blocks out to the parts in turn.
        parts = x[:, :_SHIFTED_FROM].reshape(rows, _PARTS, -1).sum().reshape(rows, _PARTS)
        if columns > _SHIFTED_FROM:
            parts = parts + x[:, _SHIFTED_FROM:].reshape(rows, -1, _PARTS, 8).sum((1, 3)).reshape(rows, _PARTS)
        parts = parts / (columns // _PARTS)
        mean = own = parts.sum() / _PARTS
        x = x - ((own - parts) * gain).moved(lambda array: array.repeat(columns // _PARTS, 1))
        if old_means:
            old_mean = each.statistic(old_means)
            mean = (own + old_mean * (step - 1)) / step
        x = x + (own - mean) * gain
        highest, earlier = x.fold(np.max), Tracked(0.0)
        if old_means:
            old = each.statistic(old_maxima) + (old_mean - mean) * gain
            highest = mapped(np.maximum, highest, old)
            each.give(rescale, factor := _exp(old - highest))
            earlier = factor * each.statistic(old_sums)
        call.write(dst, where, powers := _exp(x - highest))
        for operand, statistic in ((means, mean), (sums, powers.sum() + earlier), (maxima, highest)):
            each.give(operand, statistic)

    check_pitch(core, src, columns, pitch)
    if columns < _SHIFTED_FROM or columns % 64:
        core.halt_invalid(f"SoftmaxFlashV3 takes rows of 512 or more in multiples of 64, and is given {columns}")
    need = _need(sizes.flash_v3(rows, pitch, float32.size, True, False), src, pitch)
    run(core, "SoftmaxFlashV3", compute, (dst, src), (rows, pitch), scratch, need)


def softmax_grad(
    core: Core,
    dst: Operand,
    grad: Operand,
    src: Operand,
    scratch: Tensor | None,
    rows: int,
    columns: int,
    pitch: int,
    fractal: bool,
    only_sums: bool,
) -> None:
    def compute(call: Call) -> None:
        each = _Rows(call, rows, pitch, fractal)
        slopes, x = call.read(grad, each.where), call.read(src, each.where)
        total = (slopes * x)[:, :columns].sum()
        if only_sums:
            each.give(dst, total)
        else:
            call.write(dst, each.where, (slopes - total) * x)

    check_pitch(core, src, columns, pitch)
    need = need_of(sizes.softmax_grad(rows, pitch, src.dtype.size, only_sums, False), REPEAT + float32.size * pitch)
    run(core, "SoftmaxGrad", compute, (dst, src), (rows, pitch), scratch, need)
