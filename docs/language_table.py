"""Rewrites the tables at the end of language.md from the code: `python docs/language_table.py`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from devicesim import asc
from devicesim.asc.missing import UNSUPPORTED
from devicesim.isa.architectures import ARCH_910B, ARCH_950
from devicesim.isa.casts import CASTS
from devicesim.isa.element_types import VECTOR_TYPES, Signatures
from devicesim.isa.elementwise import ELEMENTWISE

PAGE = Path(__file__).with_name("language.md")
MARK = "<!-- The rest of this page is written by language_table.py. -->"

# By the module of `devicesim.asc` that defines a name.
AREAS = {
    "tensors": "Tensors",
    "buffers": "Pipes, queues and buffers",
    "sorting": "Sorting",
    "copies": "Copies and atomics",
    "elementwise": "Element-wise",
    "quantisation": "Quantisation",
    "masks": "Masks and modes",
    "selection": "Compare and select",
    "shuffles": "Rearranging",
    "reductions": "Reductions",
    "sync": "Synchronisation",
    "system": "The core and its scalar unit",
    "values": "Run-time scalars",
    "structs": "Structs and constants",
    "functions": "Kernels",
    "printing": "Printing",
    "cube": "The cube",
    "params": "Parameter objects",
    "cube_params": "Parameter objects",
}
OTHERS = "Types, enumerations, constants and modules"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def supported() -> str:
    names: dict[str, list[str]] = {area: [] for area in (*AREAS.values(), OTHERS)}
    for name in sorted(asc.__all__):
        home = getattr(getattr(asc, name), "__module__", "").removeprefix("devicesim.asc.")
        names[AREAS.get(home, OTHERS)].append(name)
    return table(("Area", "Names"), ((area, code(each)) for area, each in names.items() if each))


def spelled(signatures: Signatures) -> str:
    words = (str(source) if target is source else f"{source} to {target}" for target, source in signatures)
    return ", ".join(sorted(words)) or "none"


def element_types() -> str:
    calls = defaultdict(list)
    for name, types in {**{name: row.types for name, row in ELEMENTWISE.items()}, **VECTOR_TYPES}.items():
        calls[spelled(types[ARCH_910B]), spelled(types[ARCH_950] - types[ARCH_910B])].append(name)
    return table(("Calls", "A2 and A3", "The 950 adds"), ((code(names), *row) for row, names in calls.items()))


def cast_pairs() -> str:
    rows = (
        (str(source), ", ".join(map(str, targets)), ", ".join(mode.name.removeprefix("CAST_") for mode in modes), chips)
        for chips, listed in (("all", CASTS[ARCH_910B]), ("950", CASTS[ARCH_950][len(CASTS[ARCH_910B]) :]))
        for source, targets, modes in listed
    )
    return table(("From", "To", "Modes", "Chips"), rows)


def updated(page: str) -> str:
    sections = {
        "Supported": supported(),
        "Element types": element_types(),
        "Casts": cast_pairs(),
        "Unsupported": table(("Area", "Names"), ((area, code(names)) for area, names in UNSUPPORTED.items())),
    }
    return (
        page.partition(MARK)[0]
        + MARK
        + "\n"
        + "".join(f"\n### {title}\n\n{text}\n" for title, text in sections.items())
    )


if __name__ == "__main__":
    PAGE.write_text(updated(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
