"""Calling an operator's tiling as a black box, a counted number of times, and keeping what it says."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ...cases.case import Case
from ...cases.native_file import Document, case_as_json
from ...chips import Chip
from ...errors import InputError, UnsupportedError
from ...limits import time_limit
from ...operators.crashes import is_crash
from ...operators.definition import Operator
from ...operators.invocation import tile
from ...tiling import Tiling
from ..reasons import general
from ..validity import never_launched
from .space import Family, Point
from .witnesses import witnesses

_OVERDRAFT = 400  # calls while no case is known: a short budget must not make an operator look invalid


class Costs(NamedTuple):
    """In seconds, roughly."""

    case: float
    block: float
    element: float
    tilings: int  # for each second of budget; that leaves most of the time for running the cases
    running_share: float


_IN_PYTHON = Costs(0.01, 0.004, 2.5e-7, 220, 0.5)
_IN_CPP = Costs(0.04, 0.008, 8e-7, 24, 1.5)  # each tiling starts two processes; the order of the runs has the last word


def costs_of(operator: Operator) -> Costs:
    return _IN_CPP if operator.front_end else _IN_PYTHON


class Boundary(NamedTuple):
    name: str
    reason: str
    case: Document
    streams: int
    rank: int
    stopped_after: float = 0  # seconds, if its host code did not end
    guesses: tuple[str, ...] = ()  # why it may be invalid
    build: str = ""
    witnesses: tuple[Document, ...] = ()  # cases that can show the guesses right
    deterministic: bool = False


class Probe(NamedTuple):
    family: Family
    point: Point
    case: Case
    tiling: Tiling
    cores: int | None = None  # vector cores, if not those of the chip

    @property
    def elements(self) -> int:
        return max((tensor.size for tensor in (*self.case.inputs.values(), *self.case.outputs.values())), default=0)

    @property
    def guesses(self) -> tuple[str, ...]:
        return self.family.guesses(self.point)

    @property
    def branches(self) -> int:
        """A bit for each that a tiling in C++ has taken."""
        return int(self.tiling.host_answer.get("branches", "0"), 16)

    @property
    def build(self) -> str:
        """Equal for cases that one compiled kernel runs."""
        dtypes = dict.fromkeys(each.dtype.name for each in (*self.case.inputs.values(), *self.case.outputs.values()))
        return " ".join([str(self.tiling.key), *dtypes]) if self.family.operator.front_end else ""

    @property
    def seconds(self) -> float:
        costs = costs_of(self.family.operator)
        return costs.case + costs.block * self.tiling.block_dim + costs.element * self.elements


@dataclass(frozen=True)
class Candidate:
    rank: int  # the lower, the sooner it is run
    probe: Probe
    reason: str
    streams: int = 1
    zeros: bool = False  # they are planted among the inputs' values

    @property
    def seconds(self) -> float:
        fixed = costs_of(self.probe.family.operator).case
        return fixed + (self.probe.seconds - fixed) * self.streams

    def boundary(self) -> Boundary:
        probe, operator = self.probe, self.probe.family.operator
        words = [*_described(operator, probe.case, probe.cores, self.streams), *["zeros"] * self.zeros]
        reason = ("" if probe.cores else f"key {probe.tiling.key}: ") + self.reason
        row, platform = _row(operator, probe.case), _platform(probe.cores)
        return Boundary(
            " ".join([operator.name, *words]),
            reason,
            (_with_zeros(row) if self.zeros else row) | platform,
            self.streams,
            self.rank,
            guesses=probe.guesses,
            build=probe.build,
            witnesses=witnesses(probe.family, probe.point) if probe.guesses else (),
            deterministic=_is_deterministic(operator),
        )


class Exhausted(Exception):
    """No call of the tiling is left."""


def with_length(point: Point, axis: int, length: int) -> Point:
    return (*point[:axis], length, *point[axis + 1 :])


class Prober:
    def __init__(self, operator: Operator, chip: Chip, max_elements: int, patience: float) -> None:
        self.operator = operator
        self.chip = chip
        self.max_elements = max_elements
        self._patience = patience
        self.probes: dict[tuple[Family, Point, int | None], Probe | None] = {}
        self.allowance = 0
        self.last_refusal = "every shape is over --max-elements"
        self.smallest: dict[int, dict[Family, Probe]] = {}  # by key, and by family in the order found
        self.pioneers: list[Probe] = []  # each was the first to take some branch of the tiling
        self._branches = 0
        self.has_reference = False  # which then vouches for what the search guesses
        self.delay = 0  # added to the ranks of new candidates
        self.candidates: list[Candidate] = []
        self.crashes: dict[str, tuple[tuple[bool, int], Boundary]] = {}  # by cause: the plainest case

    @contextlib.contextmanager
    def allowing(self, calls: int) -> Iterator[None]:
        """The `with` ends when these calls are made, and those that earlier ones have left."""
        self.allowance = calls + max(0, self.allowance)
        with contextlib.suppress(Exhausted):
            yield

    def probe(self, family: Family, point: Point, cores: int | None = None) -> Probe | None:
        """None if the case is refused or too large. The family may move the point to one that it has."""
        place = family, family.fitted(point), cores
        if place not in self.probes:
            self.probes[place] = self._kept(*place) if family.size(place[1]) <= self.max_elements else None
        return self.probes[place]

    def _kept(self, family: Family, point: Point, cores: int | None) -> Probe | None:
        found = self.tiled(family, point, cores)
        if found is None or found.elements > self.max_elements:
            return None
        if all(point) and found.branches & ~self._branches:
            self._branches |= found.branches
            self.pioneers.append(found)
        if cores is None and all(point):
            known = self.smallest.setdefault(found.tiling.key, {})
            if family not in known or self._oddness(found) < self._oddness(known[family]):
                known[family] = found
        return found

    def _oddness(self, probe: Probe) -> tuple[bool, int]:
        return bool(probe.guesses) and not self.has_reference, probe.elements

    def tiled(self, family: Family, point: Point, cores: int | None = None) -> Probe | None:
        """Whatever its size. A refusal is the operator's right. A crash is kept, to become a case that fails."""
        self.allowance -= cores is None or bool(self.operator.front_end)
        if self.allowance < (0 if self.smallest or self.crashes else -_OVERDRAFT):
            raise Exhausted
        if any(each.stopped_after for _, each in self.crashes.values()):
            raise Exhausted  # every further call might take as long
        case, chip = None, self.chip.changed({"vector_cores": cores}, "platform") if cores else self.chip
        refusal: Exception | str = "the host code does not end"
        try:
            with time_limit(self._patience) as limit:
                case = family.case(point)
                tiling = tile(family.operator, case, chip)
                if not tiling.failure:
                    return Probe(family, point, case, tiling, cores)
                refusal = tiling.failure
        except (InputError, UnsupportedError) as error:
            refusal = error
        self.last_refusal = str(refusal)
        if limit.expired or is_crash(refusal):
            self._note_crash(family, point, cores, case, limit.expired)
        return None

    def _note_crash(self, family: Family, point: Point, cores: int | None, case: Case | None, stopped: bool) -> None:
        operator, guesses = family.operator, family.guesses(point)
        if case and operator.front_end and (reason := never_launched(operator, case)):
            guesses = tuple(dict.fromkeys([*guesses, reason]))
        cause, oddness = general(self.last_refusal), (bool(guesses), family.size(point))
        if cause not in self.crashes or oddness < self.crashes[cause][0]:
            row = (_row(operator, case) if case else family.row(point)) | _platform(cores)
            shapes = [f"{each['name']}={'x'.join(map(str, each['shape'])) or 'scalar'}" for each in row["inputs"]]
            name = " ".join([operator.name, *(_described(operator, case, cores) if case else shapes)])
            met = f"the search met {'host code that does not end' if stopped else 'a crash'}"
            crash = Boundary(name, ", ".join(filter(None, [met, family.reason])), row, 1, 0, self._patience * stopped)
            self.crashes[cause] = oddness, crash._replace(guesses=guesses, deterministic=_is_deterministic(operator))

    def key_at(self, family: Family, point: Point) -> int | None:
        found = self.probe(family, point)
        return found.tiling.key if found else None

    def add(self, rank: int, family: Family, point: Point, reason: str, cores: int | None = None) -> None:
        if found := self.probe(family, point, cores):
            self.candidates.append(Candidate(rank + self.delay, found, reason))

    def switch(self, family: Family, point: Point, axis: int, high: int, beyond: Callable[[int | None], bool]) -> int:
        """The first length of the axis, above the point's own and up to `high`, whose key is `beyond` the switch."""
        low = point[axis]
        while high - low > 1:
            middle = (low + high) // 2
            is_beyond = beyond(self.key_at(family, with_length(point, axis, middle)))
            low, high = (low, middle) if is_beyond else (middle, high)
        return high


def _row(operator: Operator, case: Case) -> Document:
    return case_as_json(case, with_outputs=bool(operator.front_end))


def _with_zeros(row: Document) -> Document:
    """Only where the range of the values has both signs, and so has zero anyway."""

    def planted(tensor: Document) -> Document:
        given = tensor.get("range", [-2, 2])  # as `any_values` has it
        fits = "float" in tensor["dtype"] and "value" not in tensor and isinstance(given, list)
        return tensor | {"range": [*given, 0]} if fits and float(given[0]) < 0 < float(given[1]) else tensor

    return row | {"inputs": [planted(each) for each in row["inputs"]]}


def _is_deterministic(operator: Operator) -> bool:
    return bool(operator.source and operator.source.options.get("deterministic"))


def _platform(cores: int | None) -> Document:
    return {"platform": {"vector_cores": cores}} if cores else {}


def _described(operator: Operator, case: Case, cores: int | None, streams: int = 1) -> list[str]:
    defaults = {attribute.name: attribute.default for attribute in operator.attributes}
    words = [word for word in case.words if not word.startswith("--")]
    words = [word for word in words if word != f"{word.partition('=')[0]}={defaults.get(word.partition('=')[0])}"]
    if operator.front_end:  # its values are no part of an input's word
        given = {name: each.data for name, each in case.inputs.items() if each.data is not None}
        words += [f"{name}={data.ravel()[:16].tolist()}" for name, data in given.items() if data.dtype.kind in "iu"]
    words += [f"cores={cores}"] * bool(cores) + [f"streams={streams}"] * (streams > 1)
    words += ["deterministic"] * _is_deterministic(operator)
    return [word.replace(" ", "") for word in words]
