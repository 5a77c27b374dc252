"""Telling the faults that a change brings from those that were there: what fails is run again as the tree was."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ..files import decoded
from ..report.as_json import Document
from ..trees.libraries import Libraries
from ..trees.operator_folder import OperatorFolder
from .jobs import Context
from .reasons import general
from .store import Store, job_from_json
from .workers import Task


def to_run_before(store: Store, top: Path, before: Path) -> Iterator[Task]:
    """The failed jobs of the operators that were there, the smallest first. `before` is the earlier copy of `top`."""
    failed = [(job_from_json(job).elements, number) for number, job, result in store.rows(True) if _is_open(result)]
    for _, number in sorted(failed):
        job, result = store.row(number)
        assert result is not None
        if Path(job.operator).is_relative_to(top) and (folder := before / Path(job.operator).relative_to(top)).exists():
            yield Task(number, job._replace(operator=str(folder), streams=result["streams"]))


def as_it_was(context: Context, top: Path, before: Path, tasks: Sequence[Task]) -> Context:
    """The context for those tasks. The copy gets the libraries that lie beside the tree."""
    given = context.settings.directory
    root = OperatorFolder.at(Path(context.directories[0])).root
    libraries = Libraries.of(root, [*map(Path, given.get("libraries", ()))]).folders
    includes = [Path(each) for each in given.get("include_dirs", ())]
    includes = [before / each.relative_to(top) if each.is_relative_to(top) else each for each in includes]
    folders = {"libraries": [*map(str, libraries)], "include_dirs": [str(each) for each in includes if each.is_dir()]}
    directories = tuple(dict.fromkeys(each.job.operator for each in tasks))
    return replace(context, settings=replace(context.settings, directory=given | folders), directories=directories)


def _is_open(result: Document | None) -> bool:
    return result is not None and "new" not in result


class Novelties:
    """It revises the results, and spares the runs of those whose errors are all known to be new."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._is_new: dict[tuple[object, ...], bool] = {}

    def learn(self, number: int, before: Document) -> None:
        self._store.revise(number, result := _with_novelty(self._store.row(number)[1] or {}, before))
        for each in result["findings"]:
            # One that is old in any case is looked for in all the others.
            key = result["operator"], *_identity(each)
            self._is_new[key] = self._is_new.get(key, True) and each["new"]

    def needs_run(self, task: Task) -> bool:
        now = self._store.row(task.number)[1] or {}
        known = [(each, self._is_new.get((now["operator"], *_identity(each)))) for each in now["findings"]]
        if not known or any(new is None or (each["severity"] == "error" and not new) for each, new in known):
            return True
        before = {"findings": [each for each, new in known if not new], "ignored": []}
        self._store.revise(task.number, _with_novelty(now, before))
        return False


def _with_novelty(now: Document, before: Document) -> Document:
    """The result, with `new` on itself and on each finding."""
    old = {_identity(each) for each in (*before["findings"], *before["ignored"])}
    findings = [each | {"new": _identity(each) not in old} for each in now["findings"]]
    new_crash = now.get("crashed") and not (before.get("crashed") and _crash(before) == _crash(now))
    new = bool(new_crash) or any(each["new"] for each in findings if each["severity"] == "error")
    return now | {"findings": findings, "new": new}


def _crash(result: Document) -> str:
    return general(result["message"].rpartition(" (")[0] or result["message"])


def _identity(finding: Document) -> tuple[object, ...]:
    """Stays the same when lines move."""
    places = frozenset((Path(site["file"]).name, _text(Path(site["file"]), site["line"])) for site in finding["sites"])
    return finding["kind"], finding["severity"], places or general(finding["message"])


def _text(file: Path, line: int) -> str:
    lines = decoded(file.read_bytes()).split("\n") if file.is_file() else []
    return "".join("".join(lines[line - 1 : line]).split())
