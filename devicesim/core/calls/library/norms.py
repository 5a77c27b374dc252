"""Normalisations and their gradients. `share` is one over the number of terms in a mean."""

from collections.abc import Sequence

import numpy as np

from ....dtypes import float32
from ....isa import scratch as sizes
from ...core import Core
from ...events import Scalar
from ...operands import Operand, Tensor
from ...vector.routines import Call, Elements, matrix
from ...vector.scratch import Need
from ...vector.tracked import Tracked, mapped
from .running import check_pitch, need_of, run

_Axes = int | tuple[int, ...]


def _rstd(call: Call, variance: Tracked, epsilon: Scalar) -> Tracked:
    return mapped(lambda widened: widened**-0.5, variance + call.constant(epsilon))


def _moments(x: Tracked, share: Tracked | float, axis: _Axes = -1) -> tuple[Tracked, Tracked]:
    mean = x.sum(axis) * share
    return mean, ((x - mean) ** 2).sum(axis) * share


def give(call: Call, *pairs: tuple[Operand | None, Tracked]) -> None:
    for dst, statistic in pairs:
        call.write(dst, statistic.values.size, statistic)


def reuse_source(call: Call, src: Operand, where: Elements, reuse: bool) -> None:
    if reuse and src.dtype is float32:
        call.destroy(src, where)


def _need(rows: int, pitch: int, src: Operand, reuse: bool) -> Need:
    """Float32 keeps its statistics in the results."""
    copies = 2 if reuse and src.dtype is float32 else 3
    return need_of(sizes.layer_norm(rows, pitch, src.dtype.size, reuse), copies * float32.size * pitch)


def layer_norm(
    core: Core,
    dst: Operand,
    means: Operand,
    variances: Operand,
    src: Operand,
    gamma: Operand,
    beta: Operand,
    scratch: Tensor | None,
    epsilon: Scalar,
    share: Scalar,
    rows: int,
    pitch: int,
    reuse: bool,
) -> None:
    """Its sums run over the padding too."""

    def compute(call: Call) -> None:
        x = call.read(src, where := matrix(rows, pitch, pitch))
        mean, variance = _moments(x, call.constant(share))
        y = (x - mean) * _rstd(call, variance, epsilon) * call.read(gamma, pitch) + call.read(beta, pitch)
        reuse_source(call, src, where, reuse)
        give(call, (dst, y), (means, mean), (variances, variance))

    check_pitch(core, src, pitch, pitch)
    run(core, "LayerNorm", compute, (dst, src), (rows, pitch), scratch, _need(rows, pitch, src, reuse))


def deep_norm(
    core: Core,
    dst: Operand,
    means: Operand,
    variances: Operand,
    src: Operand,
    residual: Operand,
    gamma: Operand,
    beta: Operand,
    scratch: Tensor | None,
    alpha: Scalar,
    epsilon: Scalar,
    rows: int,
    columns: int,
    pitch: int,
    reuse: bool,
) -> None:
    def compute(call: Call) -> None:
        where = matrix(rows, pitch, pitch)
        x = call.constant(alpha) * call.read(src, where) + call.read(residual, where)
        mean, variance = _moments(x[:, :columns], 1 / columns)
        y = (x - mean) * _rstd(call, variance, epsilon) * call.read(gamma, pitch) + call.read(beta, pitch)
        reuse_source(call, src, where, reuse)
        give(call, (dst, y), (means, mean), (variances, variance))

    check_pitch(core, src, columns, pitch)
    run(core, "DeepNorm", compute, (dst, src), (rows, pitch), scratch, _need(rows, pitch, src, reuse))


def batch_norm(
    core: Core,
    dst: Operand,
    means: Operand,
    variances: Operand,
    src: Operand,
    gamma: Operand,
    beta: Operand,
    scratch: Tensor | None,
    epsilon: Scalar,
    rows: int,
    pitch: int,
) -> None:
    """Statistics are by column, and `gamma` and `beta` by row."""

    def compute(call: Call) -> None:
        x, by_row = call.read(src, matrix(rows, pitch, pitch)), matrix(rows, 1, 1)
        mean, variance = _moments(x, 1 / rows, 0)
        y = (x - mean) * _rstd(call, variance, epsilon) * call.read(gamma, by_row) + call.read(beta, by_row)
        give(call, (dst, y), (means, mean), (variances, variance))

    check_pitch(core, src, pitch, pitch)
    need = need_of(sizes.batch_norm(rows, pitch, src.dtype.size, False), 3 * 32 * rows)
    run(core, "BatchNorm", compute, (dst, src), (rows, pitch), scratch, need)


def group_norm(
    core: Core,
    dst: Operand,
    means: Operand,
    variances: Operand,
    src: Operand,
    gamma: Operand,
    beta: Operand,
    scratch: Tensor | None,
    epsilon: Scalar,
    shape: Sequence[int],
    columns: int,
    pitch: int,
    reuse: bool,
) -> None:
    """`shape` has the numbers of images, of groups and of a group's channels. A row is one channel."""
    images, groups, channels = shape

    def compute(call: Call) -> None:
        where = np.arange(images * groups * channels * pitch).reshape(*shape, pitch)
        x, by_channel = call.read(src, where), np.arange(groups * channels).reshape(groups, channels, 1)
        mean, variance = _moments(x[..., :columns], 1 / (channels * columns), (2, 3))
        y = (x - mean) * _rstd(call, variance, epsilon) * call.read(gamma, by_channel) + call.read(beta, by_channel)
        reuse_source(call, src, where, reuse)
        give(call, (dst, y), (means, mean), (variances, variance))

    check_pitch(core, src, columns, pitch)
    need = _need(images * groups, channels * pitch, src, reuse)
    run(core, "GroupNorm", compute, (dst, src), (*shape, pitch), scratch, need)


def normalize(
    core: Core,
    dst: Operand,
    rstds: Operand | None,
    means: Operand,
    variances: Operand | None,
    src: Operand,
    gamma: Operand | None,
    beta: Operand | None,
    scratch: Tensor | None,
    epsilon: Scalar,
    rows: int,
    columns: int,
    pitch: int,
    measures: bool,
) -> None:
    """With `measures` it is LayerNorm, and gives the statistics that it is otherwise given."""
    written = pitch if core.architecture.library_uses_scratch else columns

    def compute(call: Call) -> None:
        x = call.read(src, where := matrix(rows, written, pitch))
        if measures:
            mean, variance = _moments(x[:, :columns], 1 / columns)
            give(call, (means, mean), (variances, variance))
        else:
            assert variances
            mean, variance = (call.read(each, matrix(rows, 1, 1)) for each in (means, variances))
        y = (x - mean) * (rstd := _rstd(call, variance, epsilon))
        y = y * call.read(gamma, columns).padded((0, written - columns), 1) if gamma else y
        y = y + call.read(beta, columns).padded((0, written - columns), 0) if beta else y
        call.write(dst, where, y)
        give(call, (rstds, rstd))

    check_pitch(core, src, columns, pitch)
    asked = sizes.normalize(rows, columns, src.dtype.size, (gamma or src).dtype.size, False)
    need = need_of(sizes.layer_norm_by_rows(rows, columns, src.dtype.size, True, False), asked.least)
    name = "LayerNorm" if measures else "Normalize"
    run(core, name, compute, (dst, src), (rows, pitch), scratch, need if measures else need_of(asked))


def rms_norm(
    core: Core,
    dst: Operand,
    src: Operand,
    gamma: Operand,
    scratch: Tensor | None,
    epsilon: Scalar,
    share: Scalar,
    rows: int,
    columns: int,
    pitch: int,
) -> None:
    def compute(call: Call) -> None:
        x = call.read(src, where := matrix(rows, pitch, pitch))
        rstd = _rstd(call, (x[:, :columns] ** 2).sum() * call.constant(share), epsilon)
        call.write(dst, where, x * rstd * call.read(gamma, columns).padded((0, pitch - columns), 1))

    check_pitch(core, src, columns, pitch)
    need = need_of(sizes.rms_norm(rows, pitch, src.dtype.size))
    run(core, "RmsNorm", compute, (dst, src), (rows, pitch), scratch, need)


def layer_norm_grad(
    core: Core,
    dst: Operand,
    normal: Operand,
    grad: Operand,
    src: Operand,
    variances: Operand,
    means: Operand,
    gamma: Operand,
    scratch: Tensor | None,
    epsilon: Scalar,
    rows: int,
    columns: int,
    pitch: int,
    reuse: bool,
) -> None:
    """`normal` gets the normalised source, which the gradient of gamma needs."""

    def compute(call: Call) -> None:
        where, by_row = matrix(rows, pitch, pitch), matrix(rows, 1, 1)
        rstd = _rstd(call, call.read(variances, by_row), epsilon)
        x = (call.read(src, where) - call.read(means, by_row)) * rstd
        slopes = call.read(grad, where) * call.read(gamma, pitch)
        along = (slopes * x).sum() / columns
        for each in (src, grad):
            reuse_source(call, each, where, reuse)
        give(call, (dst, rstd * (slopes - along * x - (slopes - along * x).sum() / columns)), (normal, x))

    check_pitch(core, src, columns, pitch)
    need = need_of(sizes.layer_norm_grad(rows, pitch, src.dtype.size, reuse, False), 4 * float32.size * pitch)
    run(core, "LayerNormGrad", compute, (dst, src), (rows, pitch), scratch, need)


def layer_norm_grad_beta(
    core: Core,
    gamma_grad: Operand,
    beta_grad: Operand,
    normal: Operand,
    grad: Operand,
    scratch: Tensor | None,
    rows: int,
    pitch: int,
) -> None:
    def compute(call: Call) -> None:
        slopes = call.read(grad, where := matrix(rows, pitch, pitch))
        give(call, (gamma_grad, (slopes * call.read(normal, where)).sum(0)), (beta_grad, slopes.sum(0)))

    check_pitch(core, grad, pitch, pitch)
    need = need_of(sizes.layer_norm_grad_beta(rows, pitch, grad.dtype.size), float32.size * pitch)
    run(core, "LayerNormGradBeta", compute, (gamma_grad, grad), (rows, pitch), scratch, need)
