from typing import TYPE_CHECKING, Any

import click

from ..errors import InputError
from . import options
from .output import BAD_INPUT, FAULT, OK, Outcome, reporting, say

if TYPE_CHECKING:
    from ..operators.definition import Operator
    from ..operators.selection import Selection
    from ..report.terminal import Terminal


@click.command()
@options.case
@options.directory
@options.soc
@click.option(
    "--decode", metavar="HEX", help="Instead, decode this dump (or @FILE) with the struct registered for --key."
)
@click.option("--key", metavar="KEY", help="The tiling key of the dump; alone, say what the key means.")
@click.option("--diff", nargs=2, metavar="A B", help="Instead, show two structs side by side, each by name or by key.")
@reporting
def tiling(decode: str | None, key: str | None, diff: tuple[str, str] | None, **settings: Any) -> Outcome:
    """Show the templates tried, the tiling key, the block dim and the fields. Nothing is run."""
    from ..operators.registry import load_operator

    if not diff and decode is None and key is None:
        return _tile(options.take_selection(settings))
    has_case = settings["inputs"] or settings["attrs"] or settings["cases"]
    if settings["op"] is None or has_case or bool(diff) == (key is not None) or (diff and decode):
        raise InputError("give OP and no case, with either --diff A B, or --key KEY and perhaps --decode HEX")
    operator = load_operator(settings["op"], settings["variant"])
    return _diff(operator, *diff) if diff else _decode(operator, key or "", decode)


def _tile(selection: "Selection") -> Outcome:
    from ..report import as_json, listings

    tiled = [(row.name, result) for row, result in zip(selection.rows, selection.tilings(), strict=True)]
    failures = [result.failure for _, result in tiled if result.failure]
    if failures and not selection.from_file:
        say("error", f"the tiling rejects this case: {failures[0]}")

    def show(out: "Terminal") -> None:
        for name, result in tiled:
            listings.show_tiling(out, selection.operator, name, result)

    document = {"cases": [as_json.tiling(name, result) for name, result in tiled]}
    return Outcome(document, show, BAD_INPUT if failures else OK)


def _decode(operator: "Operator", key: str, dump: str | None) -> Outcome:
    from ..operators.dumps import decode_dump
    from ..report import as_json, listings

    decoded = decode_dump(operator, key, dump)
    document = {"cases": [as_json.decoded(decoded.tiling)], "notes": decoded.notes}
    return Outcome(document, lambda out: listings.show_dump(out, operator, decoded.tiling, decoded.notes))


def _diff(operator: "Operator", one: str, other: str) -> Outcome:
    from ..operators.dumps import struct_named
    from ..report import as_json, listings
    from ..tiling.layouts import layout_difference

    structs = struct_named(operator, one), struct_named(operator, other)
    difference = layout_difference(*structs)
    document = {"structs": [as_json.struct(each) for each in structs], "difference": difference and difference.summary}
    return Outcome(document, lambda out: listings.show_difference(out, difference), FAULT if difference else OK)
