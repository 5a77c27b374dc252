"""A sweep's workers as Ray actors. Each runs whole cases on its own in-process engine, and builds nothing itself."""

import time
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import ray
from greenlet import getcurrent, greenlet
from ray.exceptions import ActorUnschedulableError, RayError, RayTaskError

from devicesim.errors import EngineError
from devicesim.native.build.on_request import Foreseen, Made, Wanted, build_through
from devicesim.sweeps.jobs import Context
from devicesim.sweeps.workers import Done, Machine, Task, Worker

from .builds import Builds
from .nodes import least_loaded, live_nodes, on_node, working_nodes
from .pool import ActorPool
from .shipping import pack
from .sites import Site, Sites


class _Request(NamedTuple):
    key: Hashable
    wanted: bytes
    foreseen: tuple[Foreseen, ...]
    lost: str = ""  # the id of a product that it was given, and could not fetch


class SweepWorker:
    """A batch is a greenlet, which stands still between the call that asks for a build and the one that brings it."""

    def __init__(self, site: Site, context: bytes) -> None:
        self._site, self._paths = site, site.enter()
        self._worker = Worker(self._paths.loads(context))
        build_through(self._ask)

    def work(self, tasks: bytes) -> bytes:
        """What was done, or a `_Request`."""
        self._batch = greenlet(self._worker.work)
        return self._reply(self._batch.switch(self._paths.loads(tasks)))

    def resume(self, product: list[Any]) -> bytes:
        """The reference is in a list, or Ray would fetch it and fail the call if it is lost."""
        try:
            made = self._paths.loads(ray.get(product[0]))
        except RayError:
            return self._reply(self._request._replace(lost=product[0].hex()))
        return self._reply(self._asker.switch(made))

    def _ask(self, wanted: Wanted) -> Made:
        self._asker, self._request = getcurrent(), _Request(wanted.key, self._paths.dumps(wanted), wanted.foreseen)
        assert self._batch.parent is not None
        made: Made = self._batch.parent.switch(self._request)
        return made

    def _reply(self, outcome: list[Done] | _Request) -> bytes:
        if isinstance(outcome, list):
            outcome = [each._replace(read=each.read and self._site.for_driver(each.read)) for each in outcome]
        return self._paths.dumps(outcome)


# Workers are pinned to nodes by their CPUs but reserve none, so asking for more than there are does not wait for ever.
_OPTIONS: dict[str, Any] = {"num_cpus": 0, "enable_task_events": False}
_RemoteWorker: Any = ray.remote(**_OPTIONS)(SweepWorker)


@dataclass
class _Batch:
    operator: str
    awaited: Hashable = None  # the key of a build
    asked: float = 0
    waited: float = 0


class RayPool:
    def __init__(self, cluster: ActorPool, context: Context, workers: int | None) -> None:
        self._cluster = cluster
        self._sites = Sites(context)
        self._paths = self._sites.paths
        self._context = pack(context, "the sweep's operator", self._paths.dumps if self._paths.roots else None)
        self._nodes = working_nodes()
        self.size = workers or max(1, int(sum(each.cpus for each in self._nodes.values())))
        self._placed: dict[int, str] = {}
        self._actors: dict[int, Any] = {}
        self._calls: dict[Any, int] = {}
        self._batches: dict[int, _Batch] = {}
        self._builds = Builds(self._sites)

    def machine(self, worker: int) -> Machine:
        if worker not in self._placed:
            self._placed[worker] = least_loaded(self._nodes, self._placed.values())
        node = self._placed[worker]
        return Machine(node, self._nodes[node].memory if node in self._nodes else 0)

    def start(self, worker: int, tasks: Sequence[Task]) -> None:
        if worker not in self._actors:
            node = str(self.machine(worker).name)
            options = _RemoteWorker.options(scheduling_strategy=on_node(node))
            self._actors[worker] = options.remote(self._sites.of(node), self._context)
        self._batches[worker] = _Batch(tasks[0].job.operator)
        self._calls[self._actors[worker].work.remote(self._paths.dumps(tasks))] = worker

    def finished(self, timeout: float) -> list[tuple[int, list[Done] | str]]:
        ready, _ = ray.wait([*self._calls, *self._builds.calls], timeout=timeout)
        if not ready:
            self._cluster.require_alive()
            return []
        if ready[0] in self._builds.calls:
            self._cluster.require_alive()
            self._deliver(*self._builds.ended(ready[0]))
            return []
        outcome = self._outcome(worker := self._calls.pop(ready[0]), ready[0])
        if isinstance(outcome, _Request):
            self._supply(worker, outcome)
            return []
        self._batches.pop(worker, None)
        return [(worker, outcome)]

    def waited(self, worker: int) -> float:
        batch = self._batches[worker]
        return batch.waited + (time.monotonic() - batch.asked if batch.awaited is not None else 0)

    def release(self, operator: str) -> None:
        self._builds.release(operator)

    def kill(self, worker: int) -> None:
        if actor := self._actors.pop(worker, None):
            ray.kill(actor)
        self._calls = {call: other for call, other in self._calls.items() if other != worker}
        self._placed.pop(worker, None)
        self._batches.pop(worker, None)
        self._nodes = working_nodes()

    def close(self) -> None:
        # An actor ends when its handle is dropped; asking a dead cluster to end it would wait.
        self._calls.clear()
        self._actors.clear()
        self._builds.close(cancel=self._cluster.is_alive)

    def _supply(self, worker: int, request: _Request) -> None:
        batch = self._batches[worker]
        batch.awaited, batch.asked = request.key, time.monotonic()
        self._builds.lose(request.key, request.lost)
        compilers = 1 + self.size - len(self._batches)  # it may have the CPUs of idle workers
        product = self._builds.request(request.key, request.wanted, batch.operator, self._placed[worker], compilers)
        self._deliver(request.key, product)
        # On a cold cache all workers wait for the same few builds, one after another.
        for make in request.foreseen if list(self._placed.values()).count(self._placed[worker]) > 1 else ():
            self._builds.foresee(make, self._placed[worker])

    def _deliver(self, key: Hashable, product: Any) -> None:
        for worker, batch in self._batches.items() if product is not None else ():
            if batch.awaited == key:
                batch.waited, batch.awaited = self.waited(worker), None
                self._calls[self._actors[worker].resume.remote([product])] = worker

    def _outcome(self, worker: int, call: Any) -> list[Done] | _Request | str:
        try:
            outcome: list[Done] | _Request = self._paths.loads(ray.get(call))
            return outcome
        except RayTaskError as error:
            reason = f"{type(error.cause).__name__}: {error.cause}"
        except RayError as error:
            self._cluster.require_alive()
            if "creation task" in str(error):
                raise EngineError(f"a worker could not start: {str(error).strip().splitlines()[-1]}") from None
            if self._placed[worker] not in live_nodes() or isinstance(error, ActorUnschedulableError):
                self.kill(worker)
                return []  # its machine has gone, which is no case's doing
            reason = "its process was killed, crashed or ran out of memory"
        self.kill(worker)
        return reason
