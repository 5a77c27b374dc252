"""Opening a sweep with its files: a new results file or one to resume, and a baseline."""

import contextlib
import functools
import itertools
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import InputError
from ..report.as_json import Document
from .request import Request
from .store import Store
from .summary import changes_since
from .sweep import Progress, Sweep


@dataclass(frozen=True)
class OpenSweep:
    sweep: Sweep
    store: Store
    baseline: Store | None
    notes: tuple[str, ...] = ()

    def run(self, progress: Progress) -> Document:
        """Returns the summary."""
        summary = self.sweep.run(self.store, progress)
        return summary | ({"baseline": changes_since(self.baseline, self.store)} if self.baseline else {})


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
    sweep_of = functools.partial(Sweep, engine=engine, workers=workers, address=address)
    with contextlib.ExitStack() as files:

        def held(store: Store) -> Store:
            return files.enter_context(contextlib.closing(store))

        before = held(Store.open(Path(baseline), writing=False)) if baseline else None
        if not resume or (request.targets and not Path(resume).exists()):
            sweep = sweep_of(request.settings(), planned=False)
            yield OpenSweep(sweep, held(Store.create(Path(resume or results or _fresh_name()))), before)
            return
        store = held(Store.open(Path(resume), writing=True))
        settings, planned = request.resumed_settings(store), bool(store.get("planned"))
        if request.targets and settings.folder != (here := str(Path.cwd())):
            # The same words may name other files here.
            sweep_of(replace(settings, folder=here), planned=planned).refuse_if_stale(store)
        sweep = sweep_of(settings, planned=planned)
        sweep.refuse_if_stale(store)
        note = f"{resume} does not record what its results rest on, so changes since cannot be told"
        yield OpenSweep(sweep, store, before, (note,) if planned and not store.get("sources") else ())


def _fresh_name() -> Path:
    stem = time.strftime("sweep-%Y%m%d-%H%M%S")
    names = (Path(f"{stem}-{number}.sqlite" if number else f"{stem}.sqlite") for number in itertools.count())
    return next(name for name in names if not name.exists())
