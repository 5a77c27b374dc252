"""The repro `pool-grad-blocks`."""

from devicesim import Kind, Result
from devicesim.operators import Repro


def _evidence(before: Result, after: Result) -> list[str]:
    old, new = before.launches[0], after.launches[0]
    return [
        f"the block dim goes from {old.block_dim} to {new.block_dim}, and the results are right both times",
        f"the busiest block works for about {old.busiest_block_cycles:,} cycles before and "
        f"{new.busiest_block_cycles:,} after (uncalibrated estimates)",
    ]


REPRO = Repro(
    summary="the block count follows the few gradients, so one block zeroes a large tensor while the other cores idle",
    operator="AdaptiveMaxPool3dGrad",
    variant="before-fix",
    shows=Kind.IDLE_CORES,
    fix="launch one block for each gradient, up to the number of cores",
    inputs={"x": "2x32x32x32x32", "grad": "2x32x1x1x1"},
    perf=True,
    evidence=_evidence,
)
