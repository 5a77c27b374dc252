"""Welford's running moments. `share` is one over the number of terms in a mean."""

import numpy as np

from ....dtypes import float32
from ....isa import scratch as sizes
from ...core import Core
from ...events import Scalar
from ...operands import Operand, Tensor
from ...vector.routines import Call
from ...vector.tracked import Tracked
from .norms import give, reuse_source
from .running import need_of, run


def welford_update(
    core: Core,
    means: Operand,
    squares: Operand,
    old_means: Operand,
    old_squares: Operand,
    src: Operand,
    scratch: Tensor | None,
    share: Scalar,
    count: int,
    length: int,
    reuse: bool,
) -> None:
    """`count` moments take in one more term each, and the rest up to `length` are copied. Each step is rounded."""

    def compute(call: Call) -> None:
        mean, total = call.read(old_means, length), call.read(old_squares, length)
        x, rest = call.read(src, count), (0, length - count)
        step = (x - mean[:count]).rounded(float32)
        moved = (mean + (step * call.constant(share)).rounded(float32).padded(rest, 0)).rounded(float32)
        added = (step * (x - moved[:count]).rounded(float32)).rounded(float32)
        reuse_source(call, src, count, reuse)
        give(call, (means, moved), (squares, total + added.padded(rest, 0)))

    need = need_of(sizes.welford_update(count, src.dtype.size, reuse, False))
    run(core, "WelfordUpdate", compute, (means, src), (length * (count > 0),), scratch, need)


def welford_finalize(
    core: Core,
    mean: Operand,
    variance: Operand,
    means: Operand,
    squares: Operand,
    counts: Operand | None,
    scratch: Tensor | None,
    part_share: Scalar,
    share: Scalar,
    variance_share: Scalar,
    length: int,
    head: int,
    head_length: int,
    tail: int,
) -> None:
    """Joins `length` moments. Without `counts`, the first `head_length` are of `head` terms, and the rest of `tail`."""

    def compute(call: Call) -> None:
        parts, whole = call.read(means, length), call.constant(share)
        terms = call.read(counts, length) if counts else Tracked(np.where(np.arange(length) < head_length, head, tail))
        joint = (parts * terms).sum() * whole if counts or tail else parts.sum() * call.constant(part_share)
        spread = (call.read(squares, length) + terms * (parts - joint) ** 2).sum() * call.constant(variance_share)
        give(call, (mean, joint), (variance, spread))

    need = need_of(sizes.welford_finalize(length, False))
    run(core, "WelfordFinalize", compute, (mean, means), (length,), scratch, need)
