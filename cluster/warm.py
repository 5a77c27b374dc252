"""The cluster that stays up between commands, with its core actors."""

from devicesim.errors import EngineError
from devicesim.scheduler.engine import ClusterStatus

from .connection import connect_to
from .head import Head, StartingHead
from .record import locked, record, recorded_head


def _status(head: Head, actors: int = 0) -> ClusterStatus:
    if not head.reachable():
        raise EngineError(
            f"the cluster (process {head.pid}) does not answer at {head.address}; try `devicesim cluster down`"
        )
    pool = connect_to(head)
    pool.warm_up(actors)
    return ClusterStatus(head.address, head.pid, pool.size())


def up(actors: int) -> ClusterStatus:
    """Start the cluster if it is down, and at least this many actors."""
    with locked():
        if head := recorded_head():
            return _status(head, actors)
        starting = StartingHead()
        try:
            started = _status(starting.wait(), actors)
            record(starting.head)
        except BaseException:
            starting.stop()
            raise
        starting.detach()
        return started


def status() -> ClusterStatus | None:
    head = recorded_head()
    return _status(head) if head else None


def down() -> ClusterStatus | None:
    """Stop the cluster. Returns what was stopped."""
    with locked():
        if head := recorded_head():
            head.stop()
        record(None)
    return ClusterStatus(head.address, head.pid, 0) if head else None
