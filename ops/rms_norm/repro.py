"""The repro `rms-norm-tail`."""

import numpy as np

from devicesim import Kind, Result
from devicesim.operators import Repro

_ONES = np.broadcast_to(np.float16(1), (4, 24576))


def _evidence(before: Result, after: Result) -> list[str]:
    wrong, right = (float(result.outputs["rstd"].flat[0]) for result in (before, after))
    return [
        f"on all-ones input, rstd is {wrong:.4f} before and {right:.4f} after: a factor of {wrong / right:.4f}",
        "the same fault reads unwritten memory at 32768 columns, and reaches RmsNorm from 2105344 columns",
    ]


REPRO = Repro(
    summary="a row is a whole number of pieces, and the stage for its tail still adds an entry to the sum of squares",
    operator="AddRmsNormCast",
    variant="before-fix",
    shows=Kind.MISMATCH,
    fix="the tail's stage writes, counts and carries only if there is a tail",
    inputs={"x1": _ONES, "x2": _ONES, "gamma": _ONES[0]},
    evidence=_evidence,
)
