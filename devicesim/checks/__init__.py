"""The checkers, one per file. They observe, and never change what a kernel does."""

from ..core.events import BlockObserver
from ..scheduler.state import LaunchObserver
from .idle_cores import IdleCores
from .launch_size import LaunchSize
from .leaked_state import LeakedCrossCoreFlags, LeakedState
from .outputs import Outputs
from .own_cache import OwnCache
from .pipe_hazards import PipeHazards
from .races import Races
from .scalar_use import ScalarUse
from .sibling_races import SiblingRaces
from .sync_without_batch import SyncWithoutBatch

BLOCK_CHECKS: tuple[type[BlockObserver], ...] = (PipeHazards, OwnCache, ScalarUse, LeakedState)
LAUNCH_CHECKS: tuple[type[LaunchObserver], ...] = (
    LaunchSize,
    Races,
    SiblingRaces,
    Outputs,
    SyncWithoutBatch,
    LeakedCrossCoreFlags,
)
PERFORMANCE_CHECKS: tuple[type[LaunchObserver], ...] = (IdleCores,)
