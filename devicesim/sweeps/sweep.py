"""A whole sweep: plan it, run what has no result yet, and shrink what failed."""

import contextlib
import itertools
import json
import math
import shlex
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Final, cast

from ..cases.native_file import FORMAT_VERSION
from ..device.engine import engine_provider
from ..errors import DevicesimError, InputError
from ..files import write_bytes
from ..operators.definition import option_words
from ..report.as_json import Document
from .dispatch import Dispatcher
from .jobs import CASE_KEYS, Job
from .ordering import CheapestFirst
from .planning import Plan
from .settings import SweepSettings
from .shrinking import causes
from .sources import operators_in
from .store import Store
from .summary import failures_by_cause, summarise
from .workers import LocalPool, Pool, PoolProvider, Task

_MOST_SHRUNK: Final = 20
_SHRINKING_SHARE = 0.2  # of the budget
_SHRINKING_SECONDS = 20.0  # for one cause, when there is no budget

Progress = Callable[[int, int, int], None]  # cases done, all cases, and failures so far


class Sweep:
    def __init__(
        self, settings: SweepSettings, engine: str, workers: int | None, address: str | None, planned: bool
    ) -> None:
        """Checks the settings. With `planned`, the jobs are in the results file and the case files are not needed."""
        self._started = time.monotonic()
        self._settings = settings
        self._plan = Plan(settings, with_files=not planned)
        self._provider = engine_provider(engine)
        self._engine, self._workers, self._address = engine, workers, address
        if engine == "local" and (address or (workers or 1) > 1):
            raise InputError("--workers and --address need --engine ray")
        self._pool: Pool | None = None

    def refuse_if_stale(self, store: Store) -> None:
        """The file is left as it is, and can be the baseline of a new sweep."""
        if (earlier := store.get("sources")) is None:
            return
        for name in operators_in(earlier):
            with contextlib.suppress(DevicesimError):  # an operator in a file is loaded already
                self._plan.operator_named(name)
        shrunk = f"{store.path.stem}-case-"  # these may have been written into a folder that is swept
        changes = [each for each in self._plan.sources.changed_since(earlier) if shrunk not in each]
        if changes:
            more = f", and {len(changes) - 3} more" if changes[3:] else ""
            raise InputError(
                f"the results in {store.path} are out of date: {'; '.join(changes[:3])}{more}; "
                f"sweep again into another file, with --baseline {store.path} to compare"
            )

    def run(self, store: Store, progress: Progress) -> Document:
        """Returns the summary."""
        if (stored := store.get("settings")) is None:
            store.put("settings", asdict(self._settings))
        elif self._settings.time_limit > stored["time_limit"]:
            store.reopen_aborted()
            store.put("settings", stored | {"time_limit": self._settings.time_limit})
        if not store.get("planned"):
            store.plan(self._plan.jobs(), self._plan.sources)
        budget = self._plan.budget
        end = self._started + budget if budget else math.inf
        try:
            self._run_pending(store, end, progress)
            self._shrink(store, end)
        finally:
            if self._pool:
                self._pool.close()
        searched = {each.name: each.with_variant(self._settings.variant) for each in self._plan.operators.values()}
        summary = summarise(store, searched) | {"results_file": str(store.path)}
        return summary | {"engine": {"name": self._engine, "workers": self._pool.size if self._pool else 0}}

    def _dispatcher(self) -> Dispatcher:
        if self._pool is None:
            context = self._plan.context()
            provider = cast("PoolProvider", self._provider)
            self._pool = (
                LocalPool(context) if self._engine == "local" else provider.pool(context, self._workers, self._address)
            )
        return Dispatcher(self._pool, self._settings.time_limit)

    def _run_pending(self, store: Store, end: float, progress: Progress) -> None:
        total, left, failures = store.count(), store.count(pending=True), 0
        if not left:
            return
        dispatcher = self._dispatcher()
        # However long planning and starting the cluster took, the cases get a part of the budget.
        now, budget = time.monotonic(), self._plan.budget or math.inf
        deadline = max(end - _SHRINKING_SHARE * budget, now + budget / 2) if budget < math.inf else math.inf
        progress(total - left, total, failures)
        # Rows go in their own order, a page at a time. The budget bounds how many derived jobs there are.
        rows = (Task(number, job) for number, job in store.pending() if not job.derived)
        derived = [Task(number, job) for number, job in store.pending() if job.derived] if self._plan.operators else []
        shapes = CheapestFirst(derived)
        for done in dispatcher.run(itertools.chain(rows, shapes), deadline):
            for each in done:
                shapes.learn(each)
            store.record((each.number, each.result) for each in done)
            left -= len(done)
            failures += sum(bool(causes(each.result)) for each in done)
            progress(total - left, total, failures)

    def _shrink(self, store: Store, end: float) -> None:
        shrunk = store.get("shrunk") or {}
        waiting = [each for each in failures_by_cause(store)[:_MOST_SHRUNK] if str(each.number) not in shrunk]
        if not waiting:
            return
        dispatcher = self._dispatcher()
        assert self._pool is not None
        rounds = -(-len(waiting) // self._pool.size)
        seconds = min(_SHRINKING_SECONDS, max(1, (end - time.monotonic()) * 0.8 / rounds))
        for batch in dispatcher.run(Task(each.number, each.job, each.result, seconds) for each in waiting):
            for number, job, result, _ in batch:
                assert job is not None
                path = store.path.with_name(f"{store.path.stem}-case-{number}.json")
                shrunk[str(number)] = self._write_case(path, job, result)
                store.put("shrunk", shrunk)

    def _write_case(self, path: Path, job: Job, result: Document) -> Document:
        settings = self._settings
        case = {"name": f"shrunk from {job.name}", **{key: each for key, each in job.case.items() if key in CASE_KEYS}}
        document = {"format_version": FORMAT_VERSION, "operator": result["operator"], "cases": [case]}
        write_bytes(path, (json.dumps(document, indent=1) + "\n").encode())
        options = {
            "variant": settings.variant,
            "soc": job.soc,
            "seed": job.seed,
            "streams": result["streams"] > 1 and result["streams"],
        }
        options |= {"strategy": settings.options.get("strategy"), "work-limit": settings.options.get("work_limit")}
        options |= {"engine": self._engine == "local" and "local", "address": self._address}
        own = [job.operator, *option_words(settings.directory)] if Path(job.operator).is_absolute() else []
        words = ["devicesim", "run", *own, "--cases", str(path)]
        words += [word for name, value in options.items() if value for word in (f"--{name}", str(value))]
        words += [word for kind in settings.options.get("ignore", ()) for word in ("--ignore", kind)]
        shapes = {each["name"]: each["shape"] for each in case["inputs"] if "value" not in each}
        return {"shrunk_to": shapes, "case_file": str(path), "again": shlex.join(words)}
