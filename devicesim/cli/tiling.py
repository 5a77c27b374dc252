from typing import TYPE_CHECKING, Any

import click

from . import options
from .output import BAD_INPUT, FAULT, OK, Outcome, reporting, say

if TYPE_CHECKING:
    from ..operators.definition import Operator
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
def tiling(
    op: str | None,
    inputs: tuple[str, ...],
    attrs: tuple[str, ...],
    cases: str | None,
    variant: str | None,
    soc: str,
    decode: str | None,
    key: str | None,
    diff: tuple[str, str] | None,
    **settings: Any,
) -> Outcome:
    """Show the templates tried, the tiling key, the block dim and the fields. Nothing is run."""
    from ..errors import InputError
    from ..operators.invocation import tile
    from ..operators.registry import load_operator
    from ..report import as_json, listings
    from ..tiling import Tiling
    from .selection import select, take_directory_options

    if diff or decode is not None or key is not None:
        if op is None or inputs or attrs or cases or bool(diff) == (key is not None) or (diff and decode):
            raise InputError("give OP and no case, with either --diff A B, or --key KEY and perhaps --decode HEX")
        operator = load_operator(op, variant)
        return _diff(operator, *diff) if diff else _decode(operator, key or "", decode)

    tiled = []
    for each in select(op, inputs, attrs, cases, variant, soc, **take_directory_options(settings)):
        try:
            tiled.append((each, tile(each.operator, *each.resolve())))
        except InputError as error:
            if cases is None:
                raise
            tiled.append((each, Tiling(failure=str(error))))
    if cases is None and (failure := tiled[0][1].failure):
        say("error", f"the tiling rejects this case: {failure}")

    def show(out: "Terminal") -> None:
        for each, result in tiled:
            listings.show_tiling(out, each.operator, each.name, result)

    document = {"cases": [as_json.tiling(each.name, result) for each, result in tiled]}
    return Outcome(document, show, BAD_INPUT if any(result.failure for _, result in tiled) else OK)


def _decode(operator: "Operator", key: str, dump: str | None) -> Outcome:
    from ..operators.dumps import decode_dump
    from ..report import as_json, listings

    decoded, notes = decode_dump(operator, key, dump)
    document = {"cases": [as_json.decoded(decoded)], "notes": notes}
    return Outcome(document, lambda out: listings.show_dump(out, operator, decoded, notes))


def _diff(operator: "Operator", one: str, other: str) -> Outcome:
    from ..operators.dumps import struct_named
    from ..report import as_json, listings
    from ..tiling.layouts import layout_difference

    structs = struct_named(operator, one), struct_named(operator, other)
    difference = layout_difference(*structs)
    document = {"structs": [as_json.struct(each) for each in structs], "difference": difference and difference.summary}
    return Outcome(document, lambda out: listings.show_difference(out, difference), FAULT if difference else OK)
