"""Which C++ operators a sweep takes from its folders, and their first jobs. None is loaded here: workers do that."""

import os
from collections.abc import Iterator, Sequence
from contextvars import Context
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError, unknown
from ..operators.definition import option_flag
from ..report.as_json import Document
from ..trees.changes import Change, change_since, touched
from ..trees.discovery import FoundOperator, operators_under
from ..trees.files import PROGRAM_SUFFIXES
from ..trees.operator_folder import OperatorFolder
from ..trees.sources import kernel_folders
from .jobs import Job, Step
from .settings import SweepSettings

_OF_ONE_OPERATOR = ("golden", "make_inputs", "outputs")


class Member(NamedTuple):
    """An operator of a tree."""

    reference: str  # its absolute path
    directory: str  # from the root
    name: str
    touched_by: str = ""  # a changed file, with --since

    @property
    def title(self) -> str:
        """Operators that share a directory are named by their def files."""
        return f"{self.directory} ({self.name})" if self.reference.endswith(PROGRAM_SUFFIXES) else self.directory


def operators_of(path: Path, named: bool = False) -> list[FoundOperator]:
    """A kernel with no def file is among them, so that no sweep passes over it in silence."""
    # Results do not rest on the other operators' files, so these looks are kept from any recording.
    if path.is_file():
        beside = Context().run(lambda: operators_under(OperatorFolder.at(path).folder))
        return [each for each in beside if each.path == path] or [FoundOperator(path.stem, path, path.parent, ())]
    found = Context().run(operators_under, path)
    if named and found:
        return [each for each in found if each.folder == path] or found
    undefined = {*kernel_folders(path), *[path] * named} - {each.folder for each in found}
    return sorted(
        [*found, *(FoundOperator(each.name, each, each, ()) for each in undefined)], key=lambda each: each.path
    )


class Tree:
    def __init__(self, settings: SweepSettings, found: dict[Path, Sequence[FoundOperator]]) -> None:
        """`found` has the operators of each target."""
        operators = list(dict.fromkeys(each for inside in found.values() for each in inside))
        self._roots = [each.parent if each.is_file() else each for each in found]
        lone_tree = len(found) == 1 and [each.path for each in operators] != list(found)
        self._root = self._roots[0] if lone_tree else Path(settings.folder)
        self._settings, self._found = settings, len(operators)
        if settings.only:
            chosen = {each for name in settings.only for each in self._under(name, operators)}
            operators = [each for each in operators if each in chosen]
        if operators[1:] and (given := [name for name in _OF_ONE_OPERATOR if name in settings.directory]):
            raise InputError(f"{option_flag(given[0])} is for one operator, and there are {len(operators)}; add --only")
        self.change: Change | None = None
        reasons = {each.folder: "" for each in operators}
        if settings.since is not None:
            self.change = change = change_since(self._roots[0], settings.since)
            if outside := [each for each in reasons if not each.is_relative_to(change.top)]:
                raise InputError(f"--since is for one repository, and {outside[0]} is not in {change.top}")
            reasons = touched(change, list(reasons))
        self.members = [
            Member(str(each.path), os.path.relpath(each.folder, self._root), each.name, reasons[each.folder])
            for each in operators
            if each.folder in reasons
        ]

    def _under(self, name: str, operators: Sequence[FoundOperator]) -> list[FoundOperator]:
        for base in (*self._roots, Path(self._settings.folder)):
            folder = Path(os.path.realpath(base / name))
            if inside := [each for each in operators if each.path.is_relative_to(folder)]:
                return inside
        raise unknown("operator directory", name, [os.path.relpath(each.path, self._root) for each in operators])

    def first_jobs(self) -> Iterator[list[Job]]:
        audited = set[str]()
        for each in self.members:
            audit = Job(f"{each.name} audit", "the audit", each.reference, {}, "", step=Step.AUDIT)
            survey = Job(each.name, each.title, each.reference, {}, "", step=Step.SURVEY)
            yield [survey] if each.directory in audited else [audit, survey]
            audited.add(each.directory)

    def document(self) -> Document:
        """For the results file."""
        since = {"since": self._settings.since, "commit": self.change.commit} if self.change else {}
        return {"root": str(self._root), "found": self._found, **since, "members": [list(m) for m in self.members]}
