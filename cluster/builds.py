"""A sweep's builds as Ray tasks. Each is made once, on a machine with a compiler, and stays in the object store."""

import contextlib
from collections.abc import Hashable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import ray
from ray.exceptions import RayError, RayTaskError

from devicesim.dependencies import Dependencies
from devicesim.errors import EngineError, MachineError
from devicesim.native.build.on_request import Foreseen, Made, limit_compilers, prepare
from devicesim.native.build.workshop import Workshop, tool

from .nodes import least_loaded, live_nodes, on_node
from .sites import Site, Sites

_CRASHES_ALLOWED = 3


class _End(Enum):
    MADE = auto()
    MACHINE_FAULT = auto()
    NO_COMPILER = auto()


def _build(site: Site, wanted: bytes, compilers: int) -> tuple[_End, bytes]:
    """The driver reads only the first, so no product passes through it."""
    paths = site.enter()
    try:
        tool("g++")
    except MachineError as error:
        return _End.NO_COMPILER, paths.dumps(Made(error, Dependencies()))
    limit_compilers(compilers)
    product, rests_on = paths.loads(wanted).made()
    end = _End.MACHINE_FAULT if isinstance(product, MachineError) else _End.MADE
    return end, paths.dumps(Made(product, site.for_driver(rests_on)))


def _prepare(site: Site, foreseen: Foreseen) -> None:
    site.enter()
    with contextlib.closing(Workshop()) as shop:
        prepare(foreseen, shop)


# It takes the place of a worker that waits for it, so it reserves no CPU. The driver chooses where to try again.
_OPTIONS: dict[str, Any] = {"num_cpus": 0, "num_returns": 2, "max_retries": 0, "enable_task_events": False}
_remote_build: Any = ray.remote(**_OPTIONS)(_build)
_remote_prepare: Any = ray.remote(**dict[str, Any](_OPTIONS, num_returns=1))(_prepare)


@dataclass
class _Build:
    operator: str
    near: str  # the node of the worker that first asked
    wanted: bytes
    compilers: int
    node: str = ""
    product: Any = None
    crashes: int = 0


class Builds:
    def __init__(self, sites: Sites) -> None:
        self._sites = sites
        self._builds: dict[Hashable, _Build] = {}
        self.calls: dict[Any, Hashable] = {}  # those under way
        self._homes: dict[str, str] = {}  # by operator: the node whose cache has its first build
        self._foreseen: dict[Hashable, Any] = {}
        self._without_compiler: set[str] = set()

    def request(self, key: Hashable, wanted: bytes, operator: str, near: str, compilers: int) -> Any:
        """A reference to the product, or None until `ended` gives that."""
        if key not in self._builds:
            self._builds[key] = _Build(operator, near, wanted, compilers)
            self._start(key)
        return None if key in self.calls.values() else self._builds[key].product

    def foresee(self, make: Foreseen, node: str) -> None:
        """Fills that machine's cache. Nobody waits for it, and so nobody hears if it fails."""
        if (make, node) not in self._foreseen:
            task = _remote_prepare.options(scheduling_strategy=on_node(node))
            self._foreseen[make, node] = task.remote(self._sites.of(node), make)

    def ended(self, call: Any) -> tuple[Hashable, Any]:
        """Its key and a reference to its product; or None, if it has been started again elsewhere."""
        build = self._builds[key := self.calls.pop(call)]
        try:
            end = ray.get(call)
        except RayTaskError as error:
            raise EngineError(f"a build failed: {type(error.cause).__name__}: {error.cause}") from None
        except RayError:
            build.crashes += build.node in live_nodes()
            if build.crashes < _CRASHES_ALLOWED:
                self._start(key)
                return key, None
            killed = MachineError(f"a build's process was killed {_CRASHES_ALLOWED} times, perhaps for want of memory")
            end, build.product = _End.MACHINE_FAULT, ray.put(self._sites.paths.dumps(Made(killed, Dependencies())))
        if end is _End.NO_COMPILER:
            self._without_compiler.add(build.node)
            if live_nodes().keys() - self._without_compiler:
                self._start(key)
                return key, None
        if end is _End.MADE:
            self._homes.setdefault(build.operator, build.node)
        else:
            del self._builds[key]  # the machine may recover
        build.wanted = b""
        return key, build.product

    def lose(self, key: Hashable, product: str) -> None:
        """That product, named by its id, has gone with its machine. Several workers may say so."""
        if product and key in self._builds and self._builds[key].product.hex() == product:
            del self._builds[key]

    def release(self, operator: str) -> None:
        busy = set(self.calls.values())
        self._builds = {key: each for key, each in self._builds.items() if each.operator != operator or key in busy}

    def close(self, cancel: bool) -> None:
        for call in (*self.calls, *self._foreseen.values()) if cancel else ():
            with contextlib.suppress(RayError):
                ray.cancel(call, force=True)
        self.calls.clear()
        self._builds.clear()

    def _start(self, key: Hashable) -> None:
        build = self._builds[key]
        build.node = self._node_for(build)
        call, build.product = _remote_build.options(scheduling_strategy=on_node(build.node)).remote(
            self._sites.of(build.node), build.wanted, build.compilers
        )
        self.calls[call] = key

    def _node_for(self, build: _Build) -> str:
        """An operator's builds share object files, so they stay together while there is room. A head comes last."""
        nodes = live_nodes()
        able = {name: node for name, node in nodes.items() if name not in self._without_compiler} or nodes
        able = {name: node for name, node in able.items() if node.cpus} or able
        busy = [self._builds[key].node for key in self.calls.values()]
        for name in (self._homes.get(build.operator, ""), build.near):
            if name in able and busy.count(name) < able[name].cpus:
                return name
        return least_loaded(able, busy)
