"""All that knows Ray: starting a cluster, the core actor, and the engine that drives those actors."""

from typing import TYPE_CHECKING

from devicesim.scheduler.engine import ClusterStatus, Engine

if TYPE_CHECKING:
    from devicesim.sweeps.jobs import Context
    from devicesim.sweeps.workers import Pool


class _Provider:
    """The entry point. Its imports are late because every actor imports this package too."""

    def open(self, address: str | None) -> Engine:
        from .engine import RayEngine

        return RayEngine(address)

    def pool(self, context: "Context", workers: int | None, address: str | None) -> "Pool":
        from .connection import connect

        cluster = connect(address)
        from .sweep_pool import RayPool  # only now: Ray must not be imported before it has its settings

        return RayPool(cluster, context, workers)

    def up(self, actors: int) -> ClusterStatus:
        from . import warm

        return warm.up(actors)

    def status(self) -> ClusterStatus | None:
        from . import warm

        return warm.status()

    def down(self) -> ClusterStatus | None:
        from . import warm

        return warm.down()


provider = _Provider()
