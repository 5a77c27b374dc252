"""Opening a sweep with its files: a new results file or one to resume, and a baseline."""

import contextlib
import functools
import itertools
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from ..errors import InputError
from ..files import same_file
from ..report.as_json import Document
from .baselines import changes_since
from .request import Request
from .resuming import refuse_if_changed, refuse_other_cases, refuse_other_operators, take_up
from .store import Store
from .sweep import Progress, Sweep


@dataclass(frozen=True)
class OpenSweep:
    sweep: Sweep
    store: Store
    baseline: Store | None
    notes: tuple[str, ...] = ()

    def run(self, progress: Progress) -> Document:
        """Returns the summary, also after Ctrl-C."""
        summary = self.sweep.run(self.store, progress)
        if self.baseline:
            summary["baseline"] = changes_since(self.baseline, self.store, summary["interrupted"])
        return summary


@contextlib.contextmanager
def open_sweep(
    request: Request,
    *,
    results: str | None,
    resume: str | None,
    baseline: str | None,
    engine: str,
    workers: int | None,
    address: str | None,
) -> Iterator[OpenSweep]:
    """No results file is made for a request that is refused."""
    if resume and results and Path(resume) != Path(results):
        raise InputError("--resume writes to the file that it names, so --results cannot go with it")
    if baseline and same_file(baseline, resume or results or ""):
        raise InputError(f"the sweep would write to its baseline {baseline}; give the results a file of their own")
    sweep_of = functools.partial(Sweep, engine=engine, workers=workers, address=address)
    with contextlib.ExitStack() as files:

        def held(store: Store) -> Store:
            return files.enter_context(contextlib.closing(store))

        before = held(Store.open(Path(baseline), writing=False)) if baseline else None
        if not resume or (request.targets and not Path(resume).exists()):
            sweep = sweep_of(settings := request.settings(), planned=False)
            store = held(Store.create(Path(resume or results or _fresh_name()), asdict(settings)))
            yield OpenSweep(sweep, store, before, sweep.notes)
            return
        store = held(Store.open(Path(resume), writing=True))
        settings, planned = request.resumed_settings(store), bool(store.get("planned"))
        # The same words may name other files here.
        folders = dict.fromkeys([*[str(Path.cwd())] * bool(request.targets), settings.folder])
        for folder in folders:
            refuse_if_changed(store, Path(settings.folder), Path(folder))
        for folder in folders:
            sweep = sweep_of(replace(settings, folder=folder), planned=planned)
            refuse_other_cases(store, sweep.plan.case_files(), Path(settings.folder), Path(folder))
            refuse_other_operators(store, sweep.plan.tree)
        yield OpenSweep(sweep, store, before, (*sweep.notes, *take_up(store, sweep.dependencies)))


def _fresh_name() -> Path:
    stem = time.strftime("sweep-%Y%m%d-%H%M%S")
    names = (Path(f"{stem}-{number}.sqlite" if number else f"{stem}.sqlite") for number in itertools.count())
    return next(name for name in names if not name.exists())
