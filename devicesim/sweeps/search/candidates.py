"""What the search has found, what it would cost to run, and how it is written as a case."""

from dataclasses import dataclass
from typing import NamedTuple

from ...cases.case import Case
from ...cases.native_file import Document, case_as_json
from ...operators.definition import Operator
from ...tiling import Tiling
from .space import Family, Point
from .witnesses import witnesses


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


def crashing_case(family: Family, point: Point, cores: int | None, case: Case | None, stopped_after: float) -> Boundary:
    """`case` is None if the host code crashed before there was one."""
    operator = family.operator
    row = (_row(operator, case) if case else family.row(point)) | _platform(cores)
    shapes = [f"{each['name']}={'x'.join(map(str, each['shape'])) or 'scalar'}" for each in row["inputs"]]
    name = " ".join([operator.name, *(_described(operator, case, cores) if case else shapes)])
    met = f"the search met {'host code that does not end' if stopped_after else 'a crash'}"
    reason = ", ".join(filter(None, [met, family.reason]))
    return Boundary(name, reason, row, 1, 0, stopped_after, deterministic=_is_deterministic(operator))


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
