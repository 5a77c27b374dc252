"""Whether a results file may be resumed: `--resume` never passes off an old result for changed code or cases."""

import itertools
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Final

from ..dependencies import Aspect, Change, Dependencies, Fact, describe
from ..errors import InputError
from .store import Store
from .tree import Member, Tree

# Keys of a results file.
RESULTS_REST_ON: Final = "dependencies"
JOBS_REST_ON: Final = "case_files"
TREE: Final = "tree"
SOURCES: Final = "sources"  # the version; and in the first files, digests by the words that name each thing

_VERSION = "the version of devicesim"


def this_version() -> dict[str, str]:
    return {_VERSION: version("devicesim")}


def refuse_if_changed(store: Store, recorded_in: Path, folder: Path) -> None:
    """For the code. None of it is run to tell."""
    if (store.get(SOURCES) or this_version()).get(_VERSION) != version("devicesim"):
        _refuse(store, [f"{_VERSION} has changed"])
    pages = itertools.chain([_stored(store, RESULTS_REST_ON)], _workers_facts(store))
    _refuse(store, (change for page in pages for change in page.moved(recorded_in, folder).changes()))


def _workers_facts(store: Store) -> Iterator[Dependencies]:
    try:
        for page in store.facts():
            facts = Dependencies()
            for row in page:
                facts.add(Dependencies.from_rows([row]))
            yield facts
    except (ValueError, TypeError, AttributeError):
        raise _damaged(store) from None


def refuse_other_operators(store: Store, tree: Tree | None) -> None:
    if store.get("planned") and (stored := store.get(TREE)):
        before, now = {Member(*each).title for each in stored["members"]}, tree.members if tree else []
        changes = [f"{each} is no longer to be swept" for each in sorted(before - {each.title for each in now})]
        changes += [f"{each.title} is new to the sweep" for each in now if each.title not in before]
        moved = tree and tree.change and tree.change.commit != stored.get("commit")
        _refuse(store, changes + [f"{stored.get('since')} is another commit"] * bool(moved))


def refuse_other_cases(store: Store, files: Dependencies, recorded_in: Path, folder: Path) -> None:
    """A case file that has gone is no change, since the results file has its cases."""
    if store.get(JOBS_REST_ON) is not None:
        before = _stored(store, JOBS_REST_ON).moved(recorded_in, folder)
    elif store.get(SOURCES):
        before = Dependencies(
            {Fact(Aspect.CONTENT, str((folder / k).resolve())): v for k, v in store.get(SOURCES).items()}
        )
    else:
        return
    shrunk = f"{store.path.stem}-case-"  # these may have been written into a folder that is swept
    changes = [Change(fact, before.get(fact, ""), now) for fact, now in files.items() if shrunk not in fact.subject]
    _refuse(store, [each for each in changes if not (each.before and each.after.startswith(each.before))])


def take_up(store: Store, rests_on: Dependencies) -> Iterator[str]:
    """Make ready to go on with the file, and add what it rests on. Yields notes."""
    store.upgrade()
    store.reopen("machine_fault")
    store.reopen("cut_short")
    if store.get("planned") and store.get(RESULTS_REST_ON) is None:
        store.reopen_own()
        yield f"{store.path} does not record the headers and modules that it rests on, so your own operators run again"
    rests_on.add(_stored(store, RESULTS_REST_ON))


def _stored(store: Store, key: str) -> Dependencies:
    try:
        return Dependencies.from_rows(store.get(key) or ())
    except (ValueError, TypeError):
        raise _damaged(store) from None


def _damaged(store: Store) -> InputError:
    return InputError(f"{store.path} is damaged: it does not say what its results rest on")


def _refuse(store: Store, changes: Iterable[object]) -> None:
    """The file is left as it is, and can be the baseline of a new sweep."""
    if told := describe(changes):
        raise InputError(
            f"the results in {store.path} are out of date: {told}; "
            f"sweep again into another file, with --baseline {store.path} to compare"
        )
