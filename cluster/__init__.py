"""All that knows Ray: starting a cluster, the core actor, and the engine that drives those actors."""

from devicesim.device.engine import ClusterStatus, Engine


class _Provider:
    """The entry point. Its imports are late because every actor imports this package too."""

    def open(self, address: str | None) -> Engine:
        from .engine import RayEngine

        return RayEngine(address)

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
