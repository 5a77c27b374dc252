"""What a sweep's worker or build needs in order to act, on its own machine, as the driver would."""

import os
from dataclasses import dataclass, field
from typing import Any

import ray

from devicesim.dependencies import Dependencies, digest
from devicesim.native.build import cache
from devicesim.native.build.workshop import VARIABLES
from devicesim.sweeps.jobs import Context

from .mirror import Paths, archive, lay_out, mirror_of, roots_of
from .nodes import this_node
from .shipping import require_version, source_version


@dataclass(frozen=True)
class Site:
    version: str
    roots: tuple[str, ...]
    variables: dict[str, str | None] = field(default_factory=dict)  # the driver's, on its own machine
    mirror: str = ""  # on any other: the digest of the sources
    sources: Any = None  # and a reference to them

    def enter(self) -> Paths:
        require_version(self.version)
        for name, value in self.variables.items():
            os.environ.pop(name, None) if value is None else os.environ.update({name: value})
        if not self.mirror:
            return Paths(self.roots)
        try:
            os.utime(mirror_of(self.mirror))
        except FileNotFoundError:
            lay_out(ray.get(self.sources))
        return Paths(self.roots, str(mirror_of(self.mirror)))

    def for_driver(self, facts: Dependencies) -> Dependencies:
        """Those that hold there too. What another machine has installed is not the driver's to check."""
        if self.variables:
            return facts
        return Dependencies({fact: seen for fact, seen in facts.items() if fact.is_users and (seen or self.mirror)})


class Sites:
    """The driver's side. The sources are packed only once another machine needs them."""

    def __init__(self, context: Context) -> None:
        self.paths = Paths(roots_of(context))
        self._home = this_node()
        self._away: Site | None = None

    def of(self, node: str) -> Site:
        roots = self.paths.roots
        if node == self._home:
            # A cluster has a home folder of its own, and may be older than this command.
            variables = {name: os.environ.get(name) for name in ("PATH", "DEVICESIM_CACHE_MIB", *VARIABLES)}
            return Site(source_version(), roots, variables | {"DEVICESIM_CACHE": str(cache.location().parent)})
        if self._away is None:
            data = archive(roots) if roots else b""
            self._away = Site(source_version(), roots, {}, digest(data) if roots else "", ray.put(data))
        return self._away
