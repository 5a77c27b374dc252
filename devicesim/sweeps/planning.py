"""From a sweep's targets to its jobs."""

import contextlib
import glob
import itertools
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

from ..cases.native_file import FILE_LIMIT
from ..chips import DEFAULT_CHIP, USUAL_910B, chip_from_fields, load_chip
from ..dependencies import Aspect, Dependencies, Fact
from ..errors import InputError, UnsupportedError, plain_name
from ..files import decoded, read_bytes
from ..limits import time_limit
from ..operators.definition import Operator, option_flag
from ..operators.registry import installed_names, installed_operator, installed_operators, is_directory, load_operator
from ..operators.runs import RunOptions
from ..report.formats import is_our_report
from .jobs import Context, Planned
from .operator_jobs import operator_jobs
from .rows import Rows
from .settings import DEFAULT_BUDGET, SweepSettings
from .tree import Tree, places_in

_CASE_SUFFIXES = (".csv", ".tsv", ".json")
_MAY_HOLD_CASES = (".txt", ".xlsx", ".xls", ".ods", ".yaml", ".yml", ".jsonl")
_LOADING_SECONDS = 15.0  # whatever the limit for a case: loading an operator may import torch
# What stands for each chip that a def file may list. The first is the quickest to build for.
_LISTED_CHIPS = (USUAL_910B, "Ascend910_9391", DEFAULT_CHIP)


def _names_operator(target: str, path: Path) -> bool:
    """A folder of that name comes first, since upstream keeps an operator's cases in one."""
    return target.isidentifier() and not path.exists()


class Plan:
    """Making one checks the targets and loads the operators. Files are read one at a time, as the jobs are taken."""

    def __init__(self, settings: SweepSettings, with_files: bool = True) -> None:
        self._settings = settings
        self._folder = Path(settings.folder)
        self.chips = {name: chip_from_fields(fields, name) for name, fields in settings.chips.items()}
        self.files: dict[Path, str] = {}  # and how to show each
        self.operators: dict[str, Operator] = {}  # those whose boundaries are searched, by reference
        self.passed_over: list[str] = []  # the other files of swept folders
        self._has_files = False
        trees = self._trees(with_files)
        self.tree = Tree(settings, {self._path(k): v for k, v in trees.items()}) if trees else None
        if not trees and (settings.since is not None or settings.only):
            raise InputError(
                f"{'--only' if settings.only else '--since'} needs a tree of C++ operators, and no case file"
            )
        for target in (each for each in settings.targets if each not in trees):
            path = self._folder / target
            if target == "all":
                self.operators |= {each.name: each for each in installed_operators() if self._runs_on_the_chips(each)}
            elif is_directory(path) or path.suffix == ".py" or _names_operator(target, path):
                operator = self._load(target, path)
                self.operators[operator.words[0]] = operator
            else:
                self._has_files = True
                with contextlib.nullcontext() if with_files else contextlib.suppress(InputError):
                    self._add_files(target)
        if settings.directory and not trees and not any(each.front_end for each in self.operators.values()):
            raise InputError(f"{option_flag(next(iter(settings.directory)))} needs a C++ operator's directory")
        for operator in self.operators.values():
            operator.with_variant(settings.variant)
        self.named = dict(self.operators)  # the sweep says nothing of one of these that no case runs
        self._by_name = {plain_name(each.name): each for each in self.operators.values()}
        self._by_name |= {
            api: each for each in self.operators.values() if each.front_end for api in each.front_end.apis()
        }
        self.own = {reference: each for reference, each in self.operators.items() if Path(reference).is_absolute()}
        if self._has_files:  # then an operator's file is there for their rows
            self.operators = {
                reference: each for reference, each in self.operators.items() if reference not in self.own
            }
        self._installed = {plain_name(name) for name in installed_names()}

    def _path(self, target: str) -> Path:
        return Path(os.path.realpath(self._folder / target))

    def _trees(self, with_files: bool) -> dict[str, Sequence[Path]]:
        """The targets that hold C++ operators, with those. Beside case files there are none: the rows are the jobs."""
        paths = {target: self._path(target) for target in self._settings.targets if target != "all"}
        named = [path for path in paths.values() if is_directory(path) or path.suffix == ".py"]
        trees: dict[str, Sequence[Path]] = {}
        beside_files = False
        for target, path in paths.items():
            if is_directory(path):
                trees[target] = [path]
            elif path not in named and not _names_operator(target, path):
                # A folder that is named with an operator inside it is there for its case files.
                may_be_tree = path.is_dir() and not any(each.is_relative_to(path) for each in named)
                inside = places_in(path) if may_be_tree else []
                trees |= {target: inside} if inside else {}
                beside_files |= not inside
        whole = [target for target in trees if paths[target] not in named]
        if beside_files and whole and with_files:
            raise InputError(f"{whole[0]} is a tree of operators; with case files, name the operators' directories")
        return {} if beside_files else trees

    @property
    def _directory_options(self) -> dict[str, object]:
        given = self._settings.directory  # a sweep may be resumed from another folder
        return given | {name: str(self._folder / given[name]) for name in ("golden", "make_inputs") if name in given}

    def _load(self, target: str, path: Path) -> Operator:
        with time_limit(max(self._settings.time_limit, _LOADING_SECONDS)):
            if is_directory(path):
                return load_operator(path, None, **self._directory_options)
            return load_operator(path) if path.suffix == ".py" else installed_operator(target)
        raise UnsupportedError(f"loading {target} was stopped at the time limit")

    def case_files(self) -> Dependencies:
        """What the jobs rest on: these files, and those of the chips."""
        paths = [*self.files, *(self._folder / soc for soc in self.chips)]
        readable = (path for path in paths if path.is_file() and path.stat().st_size <= FILE_LIMIT)
        return Dependencies({(fact := Fact(Aspect.CONTENT, str(path.resolve()))): fact.now() for path in readable})

    @property
    def budget(self) -> float | None:
        if self._settings.budget or self._has_files:
            return self._settings.budget
        return DEFAULT_BUDGET * (len(self.tree.members if self.tree else ()) + bool(self.operators)) or None

    @property
    def _share(self) -> float:
        """Of the budget, for each operator."""
        count = len(self.operators) + len(self.tree.members if self.tree else ())
        return (self.budget or DEFAULT_BUDGET) / max(1, count)

    def context(self) -> Context:
        settings = self._settings
        files = [file for each in self.own.values() if each.source for file in each.source.files]
        sources = {str(file): decoded(read_bytes(Path(file), FILE_LIMIT)) for file in files}
        listed = {name: load_chip(name) for name in _LISTED_CHIPS} if self.tree and settings.listed_chips else {}
        members = [each.reference for each in self.tree.members] if self.tree else []
        return Context(
            replace(settings, directory=self._directory_options),
            listed | self.chips,
            cast("RunOptions", settings.options),
            self._share,
            self.own,
            sources,
            (*members, *(reference for reference, each in self.own.items() if each.front_end)),
        )

    def jobs(self) -> Iterator[Planned]:
        """But for a tree's."""
        settings = self._settings
        rows = Rows(settings, self.chips, self.operator_named)
        for path, shown in self.files.items():
            yield from rows.of_file(path, shown)
        for operator, (soc, chip) in itertools.product(self.operators.values(), self.chips.items()):
            share = self._share / len(self.chips)
            yield from operator_jobs(operator.with_variant(settings.variant), soc, chip, settings, share)

    def _runs_on_the_chips(self, operator: Operator) -> bool:
        return all(chip.architecture in operator.architectures for chip in self.chips.values())

    def _add_files(self, target: str) -> None:
        path = self._folder / target
        if path.is_dir():
            found = [each for each in sorted(path.rglob("*")) if each.is_file()]
            found = [each for each in found if not any(part.startswith(".") for part in each.relative_to(path).parts)]
        else:
            matches = [] if path.exists() else glob.glob(target, root_dir=self._folder, recursive=True)  # noqa: PTH207
            found = [each for match in sorted(matches) if (each := self._folder / match).is_file()]

        def shown(file: Path) -> str:
            return str(file) if Path(target).is_absolute() else os.path.relpath(file, self._folder)

        self.passed_over += [shown(each) for each in found if each.suffix.lower() in _MAY_HOLD_CASES]
        found = [each for each in found if each.suffix.lower() in _CASE_SUFFIXES and not is_our_report(each)]
        if not (found := [path] if path.exists() and not path.is_dir() else found):
            raise InputError(f"{target} holds no .csv or .json file" if path.is_dir() else f"there is no file {target}")
        for each in found:
            self.files.setdefault(each.resolve(), shown(each))

    def operator_named(self, name: str) -> Operator:
        key = plain_name(name.strip())
        if key not in self._by_name:
            if key not in self._installed:
                raise UnsupportedError(f"devicesim has no operator {name:.80}")
            self._by_name[key] = installed_operator(name)
        return self._by_name[key]
