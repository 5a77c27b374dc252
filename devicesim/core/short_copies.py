"""A copy by count moves whole blocks, and leaves the bytes of a last part block as they were."""

import functools
from typing import TYPE_CHECKING

from ..findings import Kind, Severity, Site
from .operands import BLOCK, Bursts, Operand, Region

if TYPE_CHECKING:
    from .core import Core

_FIX = "use data_copy_pad, or round the count up"


def check_tail(core: "Core", target: Operand, count: int) -> None:
    """On the copy's pipe, after it."""
    region, length = target.region, count * target.dtype.size
    moved = length - length % BLOCK
    message = f"data_copy of {count} x {target.dtype} moves only whole blocks: {moved} of {length} bytes"
    start, stop = max(target.address + moved, region.start), min(target.address + length, region.stop)
    if region.is_local:
        core.doubt(Kind.MISALIGNED, message, fix=_FIX).holds(region, (start, stop))
    else:
        # Unwritten workspace is junk, which is followed from here by itself.
        followed = start >= stop or core.gm.load(region, start, Bursts(1, stop - start))[1] is not None
        judge = functools.partial(_judge, core, core.here(), message, region, start, start if followed else stop)
        core.at_end.append(judge)


def _judge(core: "Core", site: Site, message: str, region: Region, start: int, stop: int) -> None:
    if start < stop and not core.gm.uses.has_written(region, start, stop):
        why = f"an error, since this block never writes {region.describe(start, stop)}"
        core.report(Kind.MISALIGNED, message, site, details=(why,), fix=_FIX)
    else:
        why = "a warning, since the rest is written apart, or lies in no output"
        core.report(Kind.MISALIGNED, message, site, details=(why,), fix=_FIX, severity=Severity.WARNING)
