"""One self-contained HTML page, which works offline."""

import linecache
from collections.abc import Mapping
from importlib import resources
from pathlib import PurePath
from typing import Any

import jinja2

from ..findings import ranges
from .as_json import CYCLES_NOTE
from .chart import WIDTH, bars, shown_seats
from .formats import itemised

_CONTEXT_LINES = 2
_MOST_SECTIONS = 20  # a run of more cases than this gets a sweep's table


def _source(site: Mapping[str, Any]) -> list[tuple[int, str]]:
    if "source" in site:  # an audit's files may not be on disk
        return [(site["line"], site["source"])]
    numbers = range(max(1, site["line"] - _CONTEXT_LINES), site["line"] + _CONTEXT_LINES + 1)
    return [(number, line.rstrip()) for number in numbers if (line := linecache.getline(site["file"], number))]


def _row(name: str, result: Mapping[str, Any]) -> list[Any]:
    findings, launch = result.get("findings", ()), next(iter(result.get("launches", ())), result)
    status = "failed" if any(each["severity"] == "error" for each in findings) else result["status"]
    kinds = " ".join(dict.fromkeys(each["kind"] for each in findings))
    detail = result.get("message") or (findings[0]["message"] if findings else result.get("rule", ""))
    # A 64-bit key would lose digits as a JavaScript number.
    key, blocks = ("" if launch.get(each) is None else str(launch[each]) for each in ("tiling_key", "block_dim"))
    return [name, result.get("operator", ""), status, key, blocks, kinds, detail]


def render(document: Mapping[str, Any]) -> str:
    folder = resources.files(__package__) / "templates"
    loader = jinja2.FunctionLoader(lambda name: (folder / name).read_text("utf-8"))
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.globals |= {"bars": bars, "seats_of": shown_seats, "source": _source, "width": WIDTH}
    environment.filters |= {"ranges": ranges, "basename": lambda path: PurePath(path).name, "grouped": "{:,}".format}
    results = itemised(document)
    many = len(results) > _MOST_SECTIONS and "undecided" not in document
    tabular = many or "summary" in document or any("findings" not in each for _, each in results)
    # The two sides of a repro share a scale, so that a shorter bar means less time.
    end = max((each["timeline"].end for _, each in results if each.get("timeline")), default=0)
    return environment.get_template("sweep.html" if tabular else "run.html").render(
        document=document,
        results=results,
        rows=[_row(*each) for each in results] if tabular else [],
        shared_end=end if "before" in document else None,
        cycles_note=CYCLES_NOTE,
    )
