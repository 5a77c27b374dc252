"""The repro `syncall-deadlock`."""

from devicesim import Kind
from devicesim.operators import Repro

REPRO = Repro(
    summary="a kernel calls SyncAll, its tiling never sets batch mode, and a second stream takes some of its cores",
    operator="SyncBatchNormGatherStatsFused",
    variant="before-fix",
    shows=Kind.DEADLOCK,
    fix="each template calls SetScheduleMode(1) after SetBlockDim",
    inputs={"mean": "4x16"},
    streams=2,
)
