"""One self-contained HTML page, which works offline."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from importlib import resources
from pathlib import PurePath
from typing import Any

import jinja2

from ..explanations.explanation import shown
from ..findings import plural, ranges
from ..host.source_lines import source_line
from . import chart, tree_text
from .as_json import CYCLES_NOTE
from .formats import MOST_SECTIONS, flattened, is_uncompared, itemised, remarks
from .sweep_text import CHANGES, change, shrunk_shapes

_CONTEXT_LINES = 2
_Result = Mapping[str, Any]


def _source(site: Mapping[str, Any]) -> list[tuple[int, str]]:
    if "source" in site:  # an audit's files may not be on disk
        return [(site["line"], site["source"])]
    numbers = range(max(1, site["line"] - _CONTEXT_LINES), site["line"] + _CONTEXT_LINES + 1)
    return [(number, line.rstrip()) for number in numbers if (line := source_line(site["file"], number))]


def _errors(result: _Result) -> list[_Result]:
    return [each for each in result.get("findings", ()) if each["severity"] == "error"]


def _verdict(result: _Result) -> tuple[str, str]:
    """A style, and a few words. Only a run in which something was checked and all went well is green."""
    kinds = ", ".join(dict.fromkeys(each["kind"] for each in _errors(result) or result.get("findings", ())))
    if _errors(result):
        return "error", kinds
    if result.get("program_exit_code"):
        return "error", "the program failed"
    if result.get("message"):
        return result["status"], result["status"]
    if is_uncompared(result) and "program_exit_code" not in result:
        return "warning", f"{kinds or 'clean'}, but values were not compared"
    return result["status"], kinds or result["status"]


def _status(result: _Result) -> str:
    return "failed" if _errors(result) else "crashed" if result.get("crashed") else str(result["status"])


def _row(name: str, result: _Result) -> list[Any]:
    findings, launch = result.get("findings", ()), next(iter(result.get("launches", ())), result)
    kinds = " ".join(dict.fromkeys(each["kind"] for each in findings))
    told = [each["message"] for each in (_errors(result) or findings)[:1]] + remarks(result)
    told += [each for each in result.get("notes", ()) if each != CYCLES_NOTE]
    # A 64-bit key would lose digits as a JavaScript number.
    key, blocks = ("" if launch.get(each) is None else str(launch[each]) for each in ("tiling_key", "block_dim"))
    operator = result.get("title") or result.get("operator", "")
    return [name, operator, _status(result), key, blocks, kinds, result.get("message") or "; ".join(told)]


def _folded(launches: Sequence[_Result]) -> list[tuple[_Result, int]]:
    """Each launch, with how many times in a row it was made."""
    return [(launch, len(list(repeats))) for launch, repeats in itertools.groupby(launches)]


def _shown(value: float | str | None, junk: bool = False) -> str:
    """A NaN or an infinity may have been through JSON, as text."""
    return shown(float(value) if isinstance(value, str) else value, junk)


def _patches(cells: Sequence[str]) -> list[tuple[int, int, int, int]]:
    """The row, the column, the width and the digit of each run of equal cells with wrong elements."""
    runs = ((row, run) for row, digits in enumerate(cells) for run in re.finditer(r"([1-9])\1*", digits))
    return [(row, run.start(), len(run[0]), int(run[1])) for row, run in runs]


def _title(document: _Result, results: Sequence[tuple[str, _Result]]) -> str:
    if "undecided" in document:
        return f"audit of {plural(document['operators']['audited'], 'operator')}"
    kernels = list(dict.fromkeys(each["kernel"] for _, result in results for each in result.get("launches", ())))
    untitled = "tiling" if any("tiling_data" in result for _, result in results) else "report"
    title = ", ".join(kernels[:3]) + " and others" * (len(kernels) > 3) or untitled
    return title + ", before and after the fix" * ("before" in document)


def render(document: _Result) -> Iterator[str]:
    folder = resources.files(__package__) / "templates"
    loader = jinja2.FunctionLoader(lambda name: (folder / name).read_text("utf-8"))
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.globals |= {"chart": chart, "source": _source, "verdict": _verdict, "plural": plural}
    environment.globals |= {"changes": CHANGES, "change": change, "shrunk_shapes": shrunk_shapes, "remarks": remarks}
    environment.globals["tree_text"] = tree_text
    environment.filters |= {"ranges": ranges, "basename": lambda path: PurePath(path).name, "grouped": "{:,}".format}
    environment.globals |= {"shown": _shown, "source_line": source_line, "patches": _patches}
    environment.filters |= {"flattened": flattened, "folded": _folded}
    audit = "undecided" in document
    if "summary" in document or (len(document.get("cases", ())) > MOST_SECTIONS and not audit):
        statuses = Counter(_status(each) for _, each in itemised(document))
        rows = itertools.starmap(_row, itemised(document))
        return environment.get_template("sweep.html").generate(document=document, statuses=statuses, rows=rows)
    results = list(itemised(document))
    # The two sides of a repro share a scale, so that a shorter bar means less time.
    end = max((each["timeline"].end for _, each in results if each.get("timeline")), default=0)
    return environment.get_template("run.html").generate(
        document=document,
        title=_title(document, results),
        results=sorted(results, key=lambda each: not _errors(each[1])) if audit else results,
        shared_end=end if "before" in document else None,
        cycles_note=CYCLES_NOTE,
    )
