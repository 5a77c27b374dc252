"""A sweep's workers as Ray actors. Each runs whole cases on its own in-process engine."""

import pickle
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import ray
from ray.exceptions import ActorUnschedulableError, RayError, RayTaskError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from devicesim.errors import EngineError
from devicesim.native.build.on_request import Wanted, receive
from devicesim.sweeps.jobs import Context
from devicesim.sweeps.workers import Done, Machine, Task, Worker

from .pool import ActorPool
from .shipping import pack, require_version, source_version


class SweepWorker:
    def __init__(self, version: str, context: bytes) -> None:
        require_version(version)
        self._worker = Worker(pickle.loads(context))

    def work(self, tasks: bytes, builds: Mapping[Hashable, object]) -> bytes:
        """What was done, or the build of a C++ operator that it lacks."""
        receive(builds)
        try:
            # Plain pickle is several times quicker than Ray's own serialiser on many small objects.
            return pickle.dumps(self._worker.work(pickle.loads(tasks)))
        except Wanted as wanted:
            return pickle.dumps(wanted)


# Workers are pinned to nodes by their CPUs but reserve none, so asking for more than there are does not wait for ever.
_OPTIONS: dict[str, Any] = {"num_cpus": 0, "enable_task_events": False}
_RemoteWorker: Any = ray.remote(**_OPTIONS)(SweepWorker)


def _live_nodes() -> dict[str, dict[str, float]]:
    nodes = {node["NodeID"]: node["Resources"] for node in ray.nodes() if node["Alive"]}
    return {name: resources for name, resources in nodes.items() if resources.get("CPU")} or nodes


class RayPool:
    def __init__(self, cluster: ActorPool, context: Context, workers: int | None) -> None:
        self._cluster = cluster
        self._context = pack(context, "the sweep's operator")
        self._nodes = _live_nodes()
        self.size = workers or max(1, int(sum(each.get("CPU", 0) for each in self._nodes.values())))
        self._placed: dict[int, str] = {}
        self._actors: dict[int, Any] = {}
        self._calls: dict[Any, int] = {}
        self._builds: dict[Hashable, object] = {}
        self._owed: dict[int, Hashable] = {}  # the build that a worker has asked for

    def machine(self, worker: int) -> Machine:
        if worker not in self._placed:
            taken = list(self._placed.values())
            self._placed[worker] = min(self._nodes, key=lambda n: (taken.count(n) + 1) / self._nodes[n].get("CPU", 1))
        node = self._placed[worker]
        return Machine(node, int(self._nodes.get(node, {}).get("memory", 0)))

    def start(self, worker: int, tasks: Sequence[Task]) -> None:
        if worker not in self._actors:
            node = NodeAffinitySchedulingStrategy(str(self.machine(worker).name), soft=False)
            self._actors[worker] = _RemoteWorker.options(scheduling_strategy=node).remote(
                source_version(), self._context
            )
        builds = {key: self._builds[key]} if (key := self._owed.pop(worker, None)) else {}
        self._calls[self._actors[worker].work.remote(pickle.dumps(tasks), builds)] = worker

    def finished(self, timeout: float) -> list[tuple[int, list[Done] | str]]:
        ready, _ = ray.wait(list(self._calls), timeout=timeout)
        if not ready:
            self._cluster.require_alive()
        return [self._outcome(call) for call in ready]

    def kill(self, worker: int) -> None:
        if actor := self._actors.pop(worker, None):
            ray.kill(actor)
        self._calls = {call: other for call, other in self._calls.items() if other != worker}
        self._placed.pop(worker, None)
        self._nodes = _live_nodes()

    def close(self) -> None:
        # An actor ends when its handle is dropped; asking a dead cluster to end it would wait.
        self._calls.clear()
        self._actors.clear()

    def _supply(self, worker: int, wanted: Wanted) -> list[Done]:
        """Only this machine is sure to have the sources and the compiler. The batch is then run again."""
        if wanted.key not in self._builds:
            self._builds[wanted.key] = wanted.made()
        self._owed[worker] = wanted.key
        return []

    def _outcome(self, call: Any) -> tuple[int, list[Done] | str]:
        worker = self._calls.pop(call)
        try:
            outcome = pickle.loads(ray.get(call))
            return worker, self._supply(worker, outcome) if isinstance(outcome, Wanted) else outcome
        except RayTaskError as error:
            reason = f"{type(error.cause).__name__}: {error.cause}"
        except RayError as error:
            self._cluster.require_alive()
            if "creation task" in str(error):
                raise EngineError(f"a worker could not start: {str(error).strip().splitlines()[-1]}") from None
            if self._placed[worker] not in _live_nodes() or isinstance(error, ActorUnschedulableError):
                self.kill(worker)
                return worker, []  # its machine has gone, which is no case's doing
            reason = "its process was killed, crashed or ran out of memory"
        self.kill(worker)
        return worker, reason
