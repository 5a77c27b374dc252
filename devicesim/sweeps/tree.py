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
from ..trees.discovery import FoundOperator, host_folders, operators_in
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


def places_in(root: Path) -> list[Path]:
    """The folders that may hold operators, if any does. A large tree costs little, as only the first one is read."""
    places = sorted({*host_folders(root), *kernel_folders(root)})
    return places if any(Context().run(_operators_at, each, False) for each in places) else []


def _operators_at(place: Path, named: bool) -> list[FoundOperator]:
    """A kernel with no def file counts, so that no sweep passes over it in silence."""
    folder = OperatorFolder.at(place).folder
    found = [each for each in operators_in(folder) if place in (folder, each.path)]
    if found or not (named or folder in kernel_folders(folder)):
        return found
    return [FoundOperator(place.stem, place, folder, ())]


class Tree:
    def __init__(self, settings: SweepSettings, found: dict[Path, Sequence[Path]]) -> None:
        """`found` has the places of each target: directories, or a def file."""
        places = list(dict.fromkeys(each for inside in found.values() for each in inside))
        self._roots = [OperatorFolder.at(each).folder for each in found]
        self._root = self._roots[0] if len(found) == 1 and places != list(found) else Path(settings.folder)
        self._settings = settings
        if settings.only:
            places = sorted({each for name in settings.only for each in self._under(name, places)})
        self.change: Change | None = None
        reasons = {OperatorFolder.at(each).folder: "" for each in places}
        if settings.since is not None:
            self.change = change = change_since(self._roots[0], settings.since)
            if outside := [each for each in reasons if not each.is_relative_to(change.top)]:
                raise InputError(f"--since is for one repository, and {outside[0]} is not in {change.top}")
            reasons = touched(change, list(reasons))
        chosen = (each for each in places if OperatorFolder.at(each).folder in reasons)
        # An empty context records nothing: workers say what each result rests on.
        operators = [each for place in chosen for each in Context().run(_operators_at, place, place in found)]
        if operators[1:] and (given := [name for name in _OF_ONE_OPERATOR if name in settings.directory]):
            raise InputError(f"{option_flag(given[0])} is for one operator, and there are {len(operators)}; add --only")
        if not operators and self.change is None:
            raise InputError(
                f"there is no operator in {(settings.only or settings.targets)[0]}: no op_host has a def file"
            )
        self.members = [
            Member(str(each.path), os.path.relpath(each.folder, self._root), each.name, reasons[each.folder])
            for each in dict.fromkeys(operators)
        ]

    def _under(self, name: str, places: Sequence[Path]) -> list[Path]:
        for base in (*self._roots, Path(self._settings.folder)):
            path = Path(os.path.realpath(base / name))
            if path.is_file() and OperatorFolder.at(path).folder in places:
                return [path]
            if inside := [each for each in places if each.is_relative_to(path)]:
                return inside
        raise unknown("operator directory", name, [os.path.relpath(each, self._root) for each in places])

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
        return {"root": str(self._root), **since, "members": [list(m) for m in self.members]}
