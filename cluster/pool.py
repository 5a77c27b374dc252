"""The core actors of a cluster: one per AI core, started when first needed."""

import contextlib
from typing import Any

import ray
from ray.exceptions import RayError, RayTaskError

from devicesim.errors import EngineError

from .actor import CoreActor
from .head import Head
from .nodes import least_loaded, on_node, working_nodes
from .shipping import source_version

_NAMESPACE = "devicesim"
_POLL_SECONDS = 0.5
# An actor mostly waits, and a chip may have more cores than the machine has CPUs.
_ACTOR_OPTIONS: dict[str, Any] = {"num_cpus": 0, "enable_task_events": False}
_RemoteActor: Any = ray.remote(**_ACTOR_OPTIONS)(CoreActor)


def _shared_names() -> list[str]:
    named: list[Any] = ray.util.list_named_actors(all_namespaces=True)
    return [each["name"] for each in named if each["namespace"] == _NAMESPACE]


def drop_abandoned_runs() -> None:
    for name in _shared_names():
        with contextlib.suppress(ValueError):  # it has just died
            ray.get_actor(name, _NAMESPACE).drop_abandoned_runs.remote()


class ActorPool:
    """`shared` actors have names and outlive this process; the others end with it."""

    def __init__(self, head: Head | None, shared: bool) -> None:
        self._head = head
        self.shared = shared
        self._actors: dict[int, Any] = {}
        self._placed: dict[int, str] = {}
        self._prefix = f"core-{source_version()}-"
        for name in _shared_names() if shared else ():
            if not name.startswith(self._prefix):  # it runs another version of devicesim
                with contextlib.suppress(ValueError):
                    ray.kill(ray.get_actor(name, _NAMESPACE))

    def actor(self, ai_core: int) -> Any:
        if ai_core not in self._actors:
            options = {
                "name": f"{self._prefix}{ai_core}",
                "namespace": _NAMESPACE,
                "lifetime": "detached",
                "get_if_exists": True,
            }
            self._placed.pop(ai_core, None)
            self._placed[ai_core] = node = least_loaded(working_nodes(), self._placed.values())
            placed = _RemoteActor.options(scheduling_strategy=on_node(node), **options if self.shared else {})
            self._actors[ai_core] = placed.remote(source_version())
        return self._actors[ai_core]

    def size(self) -> int:
        return len(_shared_names())

    def warm_up(self, actors: int) -> None:
        calls = {self.actor(core).warm_up.remote(): core for core in range(actors)}
        while calls:
            self.next_reply(calls)

    def next_reply(self, calls: dict[Any, int]) -> tuple[int, Any]:
        """Wait for one of the calls, which map to their AI cores, and take it out."""
        while not (ready := ray.wait(list(calls), timeout=_POLL_SECONDS)[0]):
            self.require_alive()
        core = calls.pop(ready[0])
        try:
            return core, ray.get(ready[0])
        except RayTaskError as error:
            raise EngineError(
                f"the actor of AI core {core} failed: {type(error.cause).__name__}: {error.cause}"
            ) from None
        except RayError as error:
            self._actors.pop(core, None)
            self.require_alive()
            lines = str(error).strip().splitlines()
            reason = (
                lines[-1] if "creation task" in lines[0] else "its process was killed, crashed or ran out of memory"
            )
            raise EngineError(f"the actor of AI core {core} died: {reason}") from None

    @property
    def is_alive(self) -> bool:
        return not self._head or bool(self._head.keeper())

    def require_alive(self) -> None:
        if not self.is_alive:
            raise EngineError("the Ray cluster has stopped")
