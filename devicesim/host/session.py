"""The devices of a program that makes none itself, as a pyasc program does not."""

import contextlib
import functools
import mmap
import os
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..chips import USUAL_910B, Chip, load_chip
from ..core.progress import DEFAULT_WORK_LIMIT
from ..errors import DevicesimError, InputError, UnsupportedError
from ..explanations.explanation import Explanation
from ..findings import Finding
from ..scheduler.strategies import make_strategy
from ..scheduler.strategies.base import Strategy
from ..scheduler.strategies.recorded import Recording
from .device import Device, entered_device
from .result import Result


@dataclass(frozen=True)
class Settings:
    chip: Chip | None = None  # overrides the program's own choice
    engine: str = "local"
    address: str | None = None
    strategy: str | Strategy = "adversarial"
    seed: int = 0
    streams: int = 1
    work_limit: int = DEFAULT_WORK_LIMIT
    perf: bool = False
    command: tuple[str, ...] = ()


class Session:
    """Makes a device for each chip that the program chooses, and gathers their results."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.chosen_soc = USUAL_910B
        self.taken: list[Result] = []
        self._devices: dict[Settings, Device] = {}
        self._refusal: DevicesimError | None = None
        strategy = settings.strategy
        self.schedule = Recording(make_strategy(strategy, settings.seed) if isinstance(strategy, str) else strategy)
        self._first_settings = settings
        self._pid, self._used_in_child = os.getpid(), mmap.mmap(-1, 1)  # a forked child shares this byte

    @property
    def chip(self) -> Chip:
        return self.settings.chip or load_chip(self.chosen_soc)

    def device(self) -> Device:
        if os.getpid() != self._pid:
            self._used_in_child[0] = 1
        key = replace(self.settings, chip=self.chip)
        if key not in self._devices:
            unchanged = (key.strategy, key.seed) == (self._first_settings.strategy, self._first_settings.seed)
            self._devices[key] = Device(
                self.chip,
                engine=key.engine,
                address=key.address,
                strategy=self.schedule if unchanged else key.strategy,
                seed=key.seed,
                streams=key.streams,
                work_limit=key.work_limit,
                perf=key.perf,
            )
            self._devices[key].command = key.command
        return self._devices[key]

    def synchronize(self) -> None:
        for device in self._devices.values():
            device.synchronize()

    def refuse(self, error: DevicesimError) -> None:
        """There can be no verdict, even if the program catches the error."""
        self._refusal = self._refusal or error

    def take_result(self) -> Result:
        """What has happened since the last call."""
        if self._used_in_child[0]:
            self._used_in_child[0] = 0
            self.refuse(UnsupportedError("the findings of a child process are not collected"))
        refusal, self._refusal = self._refusal, None
        own = Result(chip=self.chip.name, engine=self.settings.engine, refusal=refusal)
        self.taken.append(merged([*(device.take_result() for device in self._devices.values()), own]))
        return self.taken[-1]


def merged(results: list[Result]) -> Result:
    used = [each for each in results if each.launches] or results[-1:]
    refusals = sorted((each.refusal for each in results if each.refusal), key=lambda e: not isinstance(e, InputError))
    return Result(
        _without_repeats(finding for each in results for finding in each.findings),
        tuple(launch for each in results for launch in each.launches),
        ", ".join(dict.fromkeys(each.chip for each in used)),
        used[0].engine,
        max(each.actors for each in results),
        refusal=next(iter(refusals), None),
        compared=all(each.compared for each in used),
        notes=tuple(dict.fromkeys(note for each in results for note in each.notes)),
        # The one that matters most: the first with an error, or else the first of all.
        timeline=next((each for each in used if each.errors), used[0]).timeline,
        ignored=_without_repeats(finding for each in results for finding in each.ignored),
    )


def _without_repeats(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    firsts: dict[Hashable, Finding] = {}
    for finding in findings:
        firsts.setdefault(finding.rated_key, finding)
    return tuple(firsts.values())


_sessions: list[Session] = []


def active_session() -> Session | None:
    """That of `devicesim exec` or of the pytest plugin."""
    return _sessions[-1] if _sessions else None


def current_session() -> Session:
    return active_session() or _implicit_session()


@functools.cache
def _implicit_session() -> Session:
    return Session(Settings())


def current_device() -> Device:
    return entered_device() or current_session().device()


def explain(array: Any, index: int | Sequence[int] = ()) -> Explanation:
    """As `Device.explain`, on the device that kernels are launched on by default."""
    return current_device().explain(array, index)


@contextlib.contextmanager
def activated(session: Session) -> Iterator[Session]:
    _sessions.append(session)
    try:
        yield session
    finally:
        _sessions.remove(session)
