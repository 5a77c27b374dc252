"""Operators, chips and tilings for people."""

from collections.abc import Iterable, Sequence

from ..chips import Chip
from ..findings import ranges
from ..operators.definition import Operator, Tensor
from ..tiling import Tiling
from ..tiling.layouts import LayoutDifference
from .formats import flattened
from .terminal import Terminal


def show_chips(out: Terminal, chips: Iterable[Chip]) -> None:
    header = ["chip", "architecture", "AI cores", "vector cores", "UB bytes", "MHz", "L2 MiB"]
    figures = [(c.name, c.architecture, c.ai_cores, c.vector_cores, c.ub_bytes, c.mhz, c.l2_mib) for c in chips]
    out.table([header, *(list(map(str, row)) for row in figures)])


def show_operator(out: Terminal, operator: Operator) -> None:
    def tensor(each: Tensor) -> str:
        if operator.front_end and each in operator.outputs:
            return each.name  # a C++ operator's host code infers its shape and type
        return f"{each.name} [{', '.join(map(str, each.shape))}] {each.dtype}{' (optional)' * each.optional}"

    def tensors(side: Sequence[Tensor]) -> list[str]:
        """A list's later tensors are x.1, x.2 and so on."""
        shown = (each for each in side if each.name.partition(".")[2] in ("", "1"))
        return [f"{each.name} and so on" if "." in each.name else tensor(each) for each in shown]

    attributes = [
        f"{a.name} ({a.type.__name__}, {'required' if a.default is None else a.default})" for a in operator.attributes
    ]
    keys = ranges(operator.kernels) if len(operator.kernels) <= 40 else f"{len(operator.kernels)} keys"
    rows = [
        ["inputs", ", ".join(tensors(operator.inputs))],
        ["outputs", ", ".join(tensors(operator.outputs))],
        *([name, ", ".join(map(str, dtypes))] for name, dtypes in operator.dtypes.items()),
        ["attributes", ", ".join(attributes) or "none"],
        ["tiling keys", keys or "not known before a case is tiled"],
        *(["variant", f"{variant.name}: {variant.summary}"] for variant in operator.variants),
    ]
    out.line((operator.name, "bold"), f": {operator.summary}" if operator.summary else "")
    out.table(rows, "  ")


def show_tiling(out: Terminal, operator: Operator, name: str, tiling: Tiling) -> None:
    out.line((f"{operator.name}, {name}" if name else operator.name, "bold"))
    out.table([[str(each.priority), each.template, each.declined or "chosen"] for each in tiling.attempts], "  ")
    if tiling.failure:
        out.line(("  failed: ", "bold red"), tiling.failure)
        return
    rows = [
        ["tiling key", _described_key(operator, tiling.key)],
        ["block dim", str(tiling.block_dim)],
        ["schedule mode", tiling.schedule_mode],
        ["workspace", f"{tiling.workspace_bytes} bytes"],
        ["tiling data", str(tiling.struct or "none")],
    ]
    out.table(rows, "  ")
    out.table(list(flattened(tiling.fields)), "    ")


def show_dump(out: Terminal, operator: Operator, dump: Tiling, notes: Iterable[str]) -> None:
    for note in notes:
        out.line(("note: ", "bold"), note)
    out.table([["tiling key", _described_key(operator, dump.key)], ["tiling data", str(dump.struct)]])
    out.table(list(flattened(dump.fields)), "  ")


def show_difference(out: Terminal, difference: LayoutDifference | None) -> None:
    out.line(f"the layouts differ {difference.summary}" if difference else "the layouts are the same")
    for line in difference.table(("A", "B"), whole=True) if difference else ():
        out.line("  ", line)


def _described_key(operator: Operator, key: int) -> str:
    return f"{key} ({operator.describe_key(key)})" if operator.describe_key else str(key)
