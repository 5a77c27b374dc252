"""The flags and barriers that the toolkit's compiler inserts by itself."""

from typing import TYPE_CHECKING

from ...findings import Kind, Site
from ...isa.pipes import S, V
from ..events import Use
from ..operands import Region

if TYPE_CHECKING:
    from ..core import Core


def pipes_in_order(core: "Core") -> tuple[int, ...]:
    """Those whose dependent instructions need no barrier from the author."""
    kernel = core.kernel
    return (S, V) if kernel.auto_sync or kernel.insert_sync or core.architecture.vector_pipe_in_order else (S,)


def insert_flag(core: "Core", earlier: Use, later: Use, region: Region) -> bool:
    """Order two dependent accesses, if the compiler would. Its flag orders all else that came before it too."""
    kernel = core.kernel
    if not ((kernel.auto_sync and S in (earlier.pipe, later.pipe)) or (kernel.insert_sync and region.is_local)):
        return False
    if core.uncached.updating:  # the compiler does not see what a scalar atomic touches
        return False
    if earlier.pipe == S and earlier.number > core.flags.issued_at:
        message = "auto_sync makes the scalar unit wait for an instruction that waits for a later set_flag"
        sites = Site(*earlier.site, "S waits"), core.here("held back")
        core.halt(Kind.DEADLOCK, message, *sites, fix="issue the set_flag before the scalar access")
    core.clocks.learn(later.pipe, core.clocks.mark(earlier.pipe))
    return True
