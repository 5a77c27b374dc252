"""What a user asks of a sweep, and the settings that this comes to: afresh, or beside those of a results file."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ..cases.comparison import Precision
from ..chips import DEFAULT_CHIP, load_chip
from ..errors import InputError
from ..host.device import check_streams
from ..host.silencing import kinds_named
from ..scheduler.strategies import make_strategy
from .settings import DEFAULT_MAX_ELEMENTS, DEFAULT_TIME_LIMIT, SweepSettings
from .store import Store
from .suites import suite_named

_TIME_LIMITS = ("budget", "time_limit")


@dataclass(frozen=True)
class Request:
    """What was not given is None or empty."""

    targets: Sequence[str]
    socs: Sequence[str]
    seed: int | None
    variant: str | None
    streams: int | None
    rule: str | None
    max_elements: int | None
    budget: float | None
    time_limit: float | None
    only: Sequence[str]
    since: str | None
    options: Mapping[str, Any]  # keywords of `run`
    directory: Mapping[str, Any]  # keywords of `load_operator`
    typed: Sequence[str]  # the names of all the options that were given

    def settings(self) -> SweepSettings:
        """What was given overrides a suite's."""
        targets: list[str] = []
        suite: dict[str, Any] = {}
        for target in self.targets:
            named = suite_named(target)
            suite |= named or {}
            targets += [target] if named is None else [*named["files"], *named.get("operators", ())]
        if not targets:
            raise InputError("name a tree, case files, operators or a suite; or give --resume FILE")
        self._refuse_unknown_names()
        chips = [(soc, load_chip(soc)) for soc in self.socs or suite.get("socs", [DEFAULT_CHIP])]
        return SweepSettings(
            targets=targets,
            folder=str(Path.cwd()),
            chips={soc if Path(soc).is_file() else chip.name: asdict(chip) for soc, chip in chips},
            seeds=suite.get("seeds", [0]) if self.seed is None else [self.seed],
            variant=self.variant,
            streams=check_streams(self.streams or 1),
            rule=self.rule,
            max_elements=self.max_elements or suite.get("max_elements", DEFAULT_MAX_ELEMENTS),
            budget=self.budget or suite.get("budget"),
            time_limit=self.time_limit or DEFAULT_TIME_LIMIT,
            options=dict(self.options),
            directory=dict(self.directory),
            listed_chips=not (self.socs or "socs" in suite),
            only=list(self.only),
            since=self.since,
        )

    def resumed_settings(self, store: Store) -> SweepSettings:
        """The stored settings. The same command may be typed again, and the limits on time may change."""
        if (fields := store.get("settings")) is None:
            raise InputError(f"{store.path} was cut off before the sweep began; remove it and start again")
        stored = SweepSettings(**fields)
        if self.targets:
            asked = asdict(self.settings())
            # An earlier file has no say on which chips a def file's list stands for.
            exempt = {"folder"} | ({"listed_chips"} - fields.keys())
            changed = [name for name, value in asdict(stored).items() if value != asked[name] and name not in exempt]
        else:
            changed = list(self.typed)
        if differing := [name for name in changed if name not in _TIME_LIMITS]:
            raise InputError(
                f"{store.path} is of a sweep with its own {differing[0]}; --resume alone goes on with that"
            )
        return replace(stored, budget=self.budget or stored.budget, time_limit=self.time_limit or stored.time_limit)

    def _refuse_unknown_names(self) -> None:
        """Once, and not in the result of every case."""
        if self.rule:
            Precision(self.rule)
        if "strategy" in self.options:
            make_strategy(self.options["strategy"], 0)
        kinds_named(self.options.get("ignore", ()))
