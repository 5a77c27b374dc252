"""A whole sweep: plan it, run what has no result yet, and shrink what failed."""

import itertools
import json
import math
import os
import shlex
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Final, cast

from ..cases.native_file import FORMAT_VERSION
from ..dependencies import Aspect, Fact, describe, digest, recording
from ..errors import DevicesimError, InputError
from ..files import write_bytes
from ..host.result import Status
from ..operators.definition import option_words
from ..report.as_json import Document
from ..report.progress import Standing
from ..scheduler.engine import engine_provider
from ..trees.changes import Change
from .dispatch import Dispatcher
from .jobs import CASE_KEYS, Context, Job, Step
from .novelty import Novelties, as_it_was, to_run_before
from .ordering import CheapestFirst
from .planning import Plan
from .refusals import fold_refusals, is_uncompiled
from .resuming import JOBS_REST_ON, RESULTS_REST_ON, SOURCES, TREE, this_version
from .settings import DEFAULT_BUDGET, SweepSettings
from .shrinking import causes
from .store import Store, job_from_json, span_of
from .summary import failures_by_cause, summarise
from .turns import Turns
from .workers import Done, LocalPool, Pool, PoolProvider, Task

_MOST_SHRUNK: Final = 20
_MOST_WRITTEN: Final = 500  # in a tree, the other causes get their smallest case as it is
_SHRINKING_SHARE = 0.2  # of the budget
_SHRINKING_SECONDS = 20.0  # for one cause, when there is no budget
_GRACE_SECONDS = 10.0  # for the cases after a late first one, and for shrinking, though the budget be spent

Progress = Callable[[Standing], None]


class Sweep:
    def __init__(
        self, settings: SweepSettings, engine: str, workers: int | None, address: str | None, planned: bool
    ) -> None:
        """Checks the settings. With `planned`, the jobs are in the results file and the case files are not needed."""
        self._started = time.monotonic()
        self._settings = settings
        with recording() as self.dependencies:  # builds add to them
            self.plan = Plan(settings, with_files=not planned)
        self._provider = engine_provider(engine)
        self._engine, self._workers, self._address = engine, workers, address
        if engine == "local" and (address or (workers or 1) > 1):
            raise InputError("--workers and --address need --engine ray")
        self._pool: Pool | None = None
        self._size = 0
        self._unsaved: list[DevicesimError] = []

    @property
    def notes(self) -> tuple[str, ...]:
        others = describe(self.plan.passed_over)
        return (f"passing over {others}; of a folder, only .csv, .tsv and .json files are read",) if others else ()

    def run(self, store: Store, progress: Progress) -> Document:
        """Returns the summary, also after Ctrl-C."""
        interrupted = False
        try:
            self._run(store, progress)
        except KeyboardInterrupt:
            interrupted = True
        finally:
            self._close_pool()
        variant, folder = self._settings.variant, Path(self._settings.folder)
        searched = {each.name: each.with_variant(variant) for each in self.plan.operators.values()}
        summary = summarise(store, searched, self.plan.named, folder, interrupted)
        return summary | {
            "results_file": str(store.path),
            "unsaved": list(dict.fromkeys(map(str, filter(None, [store.failure, *self._unsaved])))),
            "engine": {"name": self._engine, "workers": self._size},
        }

    def _run(self, store: Store, progress: Progress) -> None:
        if self._settings.time_limit > (stored := store.get("settings"))["time_limit"]:
            store.reopen("aborted")
            store.put("settings", stored | {"time_limit": self._settings.time_limit})
        if not store.get("planned"):
            store.put(SOURCES, this_version())
            tree = self.plan.tree
            store.put(TREE, tree and tree.document())
            facts = {JOBS_REST_ON: self.plan.case_files(), RESULTS_REST_ON: self.dependencies}
            with recording(self.dependencies):
                store.plan(self.plan.jobs(), facts, tree.first_jobs() if tree else ())
        else:
            store.put(RESULTS_REST_ON, self.dependencies.as_rows())
        budget = self.plan.budget
        end = self._started + budget if budget else math.inf
        self._run_pending(store, end, progress)
        self._run_tree(store, end, progress)
        self._shrink(store, end)
        if self.plan.tree and (change := self.plan.tree.change) and change.commit:
            self._tell_new_from_old(store, change)

    def _record(self, store: Store, done: list[Done]) -> None:
        """What the results rest on goes in first, so that the file never holds a result without that."""
        for each in done:
            if each.read:
                store.add_facts(each.read)
            if each.planned is not None:
                store.expand(each.number, each.planned)
        store.record((each.number, each.result) for each in done if each.planned is None)

    def _dispatcher(self, context: Context | None = None) -> Dispatcher:
        if self._pool is None:
            context = context or self.plan.context()
            provider = cast("PoolProvider", self._provider)
            self._pool = (
                LocalPool(context) if self._engine == "local" else provider.pool(context, self._workers, self._address)
            )
            self._size = self._pool.size
        return Dispatcher(self._pool, self._settings.time_limit)

    def _close_pool(self) -> None:
        if pool := self._pool:
            self._pool = None
            pool.close()

    def _run_pending(self, store: Store, end: float, progress: Progress) -> None:
        among = range(1, next((each.start for each in store.spans()), 1 << 62))
        total, left, failures = store.count(among=among), store.count(True, among), 0
        if not left:
            return
        dispatcher = self._dispatcher()
        # However long planning and starting the cluster took, the cases get a part of the budget.
        now, budget = time.monotonic(), self.plan.budget or math.inf
        deadline = max(end - _SHRINKING_SHARE * budget, now + budget / 2) if budget < math.inf else math.inf
        progress(Standing(total - left, total, failures, deadline))
        # Rows go in their own order, a page at a time. The budget bounds how many derived jobs there are.
        rows = (Task(number, job) for number, job in store.pending(among) if not job.derived)
        searched = store.pending(among) if self.plan.operators or self.plan.tree else ()
        derived = [Task(number, job) for number, job in searched if job.derived]
        shapes = CheapestFirst(derived)
        for done in dispatcher.run(itertools.chain(rows, shapes), deadline):
            for each in done:
                shapes.learn(each)
            self._record(store, done)
            left -= len(done)
            failures += sum(bool(causes(each.result)) for each in done)
            progress(Standing(total - left, total, failures, deadline))

    def _run_tree(self, store: Store, end: float, progress: Progress) -> None:
        if not (spans := [each for each in store.spans() if store.count(True, each)]):
            return
        dispatcher, budget = self._dispatcher(), self.plan.budget or DEFAULT_BUDGET
        earliest, failures, total, left = math.inf, 0, store.count(), store.count(pending=True)
        judged = set[range]()

        def deadline() -> float:
            """However long the first builds take, there is a result. An operator's first comes before shrinking."""
            shrinking = min(_SHRINKING_SHARE * budget, _SHRINKING_SECONDS * min(failures, _MOST_SHRUNK))
            return max(end - (0 if turns.has_first_turns else shrinking), earliest)

        turns = Turns(store, spans, self._size, lambda: end if earliest == math.inf else deadline())
        progress(Standing(total - left, total, failures, end, len(spans)))
        for batch in dispatcher.run_chosen(turns.take, deadline):
            self._record(store, batch)
            for each in batch:
                turns.learn(each)
                left, span, told = left - 1, span_of(each.number), False
                if each.planned is not None:
                    total += len(each.planned) - 1
                    left += sum(planned.result is None for planned in each.planned)
                elif not each.result.get("audit"):
                    failures += bool(causes(each.result))
                    told = each.result["status"] != Status.SKIPPED
                    judged |= {span} if each.result["status"] in (Status.CLEAN, Status.FINDINGS) else set()
                if is_uncompiled(each.result) and (dropped := len(fold_refusals(store, span))):
                    turns.forget_dropped(span)
                    total, left = total - dropped, left - dropped
                if finished := not store.count(True, span):
                    self._finish(store, span)
                if told or finished:
                    earliest = min(earliest, time.monotonic() + min(budget / 2, _GRACE_SECONDS))
            until = end if earliest == math.inf else deadline()
            progress(Standing(total - left, total, failures, until, len(spans), len(judged)))

    def _finish(self, store: Store, span: range) -> None:
        """An operator's last job is done. Shrinking needs the builds of one that has failed."""
        fold_refusals(store, span)
        if self._pool and not any(store.rows(failed_only=True, among=span)):
            self._pool.release(job_from_json(next(store.rows(among=span))[1]).operator)

    def _shrink(self, store: Store, end: float) -> None:
        shrunk = store.get("shrunk") or {}
        failed = [each for each in failures_by_cause(store) if each.job.step == Step.CASE]

        def keep(number: int, job: Job, result: Document) -> None:
            try:
                shrunk[str(number)] = self._write_case(store.path, number, job, result)
            except DevicesimError as error:
                self._unsaved.append(error)
            store.put("shrunk", shrunk)

        if waiting := [each for each in failed[:_MOST_SHRUNK] if str(each.number) not in shrunk]:
            dispatcher, now = self._dispatcher(), time.monotonic()
            rounds = -(-len(waiting) // self._size)
            seconds = min(_SHRINKING_SECONDS, max(1, (end - now) * 0.8 / rounds))
            tasks = (Task(each.number, each.job, each.result, seconds) for each in waiting)
            # Taking up an operator again may cost more than shrinking its case.
            deadline = max(end, now) + _GRACE_SECONDS if self.plan.tree else math.inf
            for each in itertools.chain.from_iterable(dispatcher.run(tasks, deadline)):
                assert each.job is not None
                keep(each.number, each.job, each.result)
        for cause in failed[:_MOST_WRITTEN] if self.plan.tree else ():
            if str(cause.number) not in shrunk:
                keep(cause.number, cause.job, cause.result)

    def _tell_new_from_old(self, store: Store, change: Change) -> None:
        """It may take as long as the budget again. A failure that is not reached by then counts as new."""
        if all("new" in (result or ()) for _, _, result in store.rows(failed_only=True)):
            return
        self._close_pool()
        with tempfile.TemporaryDirectory(prefix="devicesim-") as name:
            change.undo_into(before := Path(name, change.top.name).resolve())
            if tasks := list(to_run_before(store, change.top, before)):
                dispatcher = self._dispatcher(as_it_was(self.plan.context(), change.top, before, tasks))
                novelties, deadline = Novelties(store), time.monotonic() + max(self.plan.budget or 0, DEFAULT_BUDGET)
                for each in itertools.chain.from_iterable(dispatcher.run(filter(novelties.needs_run, tasks), deadline)):
                    novelties.learn(each.number, each.result)
                self._close_pool()

    def _write_case(self, results: Path, number: int, job: Job, result: Document) -> Document:
        settings = self._settings
        case = {"name": f"shrunk from {job.name}", **{key: each for key, each in job.case.items() if key in CASE_KEYS}}
        document = {"format_version": FORMAT_VERSION, "operator": result["operator"], "cases": [case]}
        data = (json.dumps(document, indent=1) + "\n").encode()
        # An earlier one may have been kept, or edited, as a regression test.
        endings = itertools.chain([""], (f"-{count}" for count in itertools.count(2)))
        paths = (results.with_name(f"{results.stem}-case-{number}{ending}.json") for ending in endings)
        path = next(each for each in paths if not os.path.lexists(each) or _holds(each, data))
        write_bytes(path, data)
        options = {
            "variant": settings.variant,
            "soc": job.soc,
            "seed": job.seed,
            "streams": result["streams"] > 1 and result["streams"],
        }
        options |= {"strategy": settings.options.get("strategy"), "work-limit": settings.options.get("work_limit")}
        options |= {"engine": self._engine == "local" and "local", "address": self._address}
        directory = settings.directory | ({"deterministic": True} if job.deterministic else {})
        own = [job.operator, *option_words(directory)] if Path(job.operator).is_absolute() else []
        words = ["devicesim", "run", *own, "--cases", str(path)]
        words += [word for name, value in options.items() if value for word in (f"--{name}", str(value))]
        words += [word for kind in settings.options.get("ignore", ()) for word in ("--ignore", kind)]
        shapes = {each["name"]: each["shape"] for each in case["inputs"] if "value" not in each}
        return {"shrunk_to": shapes, "case_file": str(path), "again": shlex.join(words)}


def _holds(path: Path, data: bytes) -> bool:
    return Fact(Aspect.CONTENT, str(path)).now() == digest(data)
