from typing import TYPE_CHECKING

import click

from . import options
from .output import BAD_INPUT, OK, Outcome, reporting, say

if TYPE_CHECKING:
    from ..report.terminal import Terminal


@click.command()
@options.case
@options.soc
@reporting
def tiling(
    op: str | None, inputs: tuple[str, ...], attrs: tuple[str, ...], cases: str | None, variant: str | None, soc: str
) -> Outcome:
    """Show the templates tried, the tiling key, the block dim and the fields. Nothing is run."""
    from ..errors import InputError
    from ..operators.invocation import tile
    from ..report import as_json, listings
    from ..tiling import Tiling
    from .selection import select

    tiled = []
    for each in select(op, inputs, attrs, cases, variant, soc):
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
