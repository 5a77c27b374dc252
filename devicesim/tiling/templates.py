"""Tiling templates, and the search among them by priority."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from ..findings import Site
from ..isa.memories import SYSTEM_WORKSPACE
from ..scheduler.launch import ScheduleMode
from .context import TilingContext
from .structs import TilingStruct


class NotCapable(Exception):
    """This template does not take the case, so the next is tried: GRAPH_PARAM_INVALID. The text says why."""


class TilingFailed(Exception):
    """No template may take the case: GRAPH_FAILED. The text says why."""


class Template(ABC):
    """One way to tile an operator. A fresh object runs the steps below in order, and any of them may raise."""

    priority: ClassVar[int] = 0  # the lowest is tried first

    def __init__(self, context: TilingContext) -> None:
        self.context = context

    def validate(self) -> None:  # noqa: B027 (a template need not have this step)
        """Read and check shapes, types and attributes."""

    def check_capable(self) -> None:  # noqa: B027
        """Raise `NotCapable` if the case is for another template."""

    @abstractmethod
    def compute(self) -> None:
        """Work out the tiles, and call `set_tiling_data`."""

    def workspace_bytes(self) -> int:
        return SYSTEM_WORKSPACE

    @abstractmethod
    def post_tiling(self) -> None:
        """Call `set_block_dim`, and `set_schedule_mode` if the blocks wait for each other."""

    def tiling_key(self) -> int:
        return 0


@dataclass(frozen=True)
class Attempt:
    template: str
    priority: int
    declined: str | None  # why, or None for the template that took the case


@dataclass(frozen=True)
class Tiling:
    """What a device would be given. If `failure` is set, only `attempts` means anything."""

    attempts: tuple[Attempt, ...] = ()
    failure: str | None = None
    key: int = 0
    block_dim: int = 0
    schedule_mode: ScheduleMode = ScheduleMode.NORMAL
    workspace_bytes: int = 0
    data: bytes = b""
    struct: TilingStruct | None = None  # the one that the host wrote
    block_dim_site: Site | None = None
    data_site: Site | None = None
    host_answer: Mapping[str, Any] = field(default_factory=dict)  # all that a tiling in C++ has said

    @property
    def fields(self) -> dict[str, Any]:
        return self.struct.unpack(self.data) if self.struct and self.data else {}


def run_templates(templates: Iterable[type[Template]], context: TilingContext) -> Tiling:
    by_priority: dict[int, type[Template]] = {}
    for template in templates:
        by_priority.setdefault(template.priority, template)  # the first registration of a priority stays
    attempts = []
    for priority, template in sorted(by_priority.items()):
        try:
            _attempt(template(context), context)
        except (NotCapable, TilingFailed) as reason:
            attempts.append(Attempt(template.__name__, priority, str(reason)))
            if isinstance(reason, TilingFailed) or context.failure:
                return Tiling(tuple(attempts), context.failure or str(reason))
        else:
            slots = context.slots
            return Tiling(
                (*attempts, Attempt(template.__name__, priority, None)),
                None,
                slots["tiling_key"],
                slots["block_dim"],
                ScheduleMode.BATCH if slots["schedule_mode"] == 1 else ScheduleMode.NORMAL,
                slots["workspace_bytes"],
                context.data,
                context.struct,
                context.block_dim_site,
                context.data_site,
                context.host_answer,
            )
    return Tiling(
        tuple(attempts), "no template takes the case: " + "; ".join(f"{a.template}: {a.declined}" for a in attempts)
    )


def _attempt(template: Template, context: TilingContext) -> None:
    template.validate()
    template.check_capable()
    template.compute()
    context.set_workspace_bytes(template.workspace_bytes())
    template.post_tiling()
    context.set_tiling_key(template.tiling_key())
    if context.failure:
        raise TilingFailed(context.failure)
