from typing import TYPE_CHECKING

import click

from .output import Outcome, reporting

if TYPE_CHECKING:
    from ..report.terminal import Terminal


@click.command()
@click.argument("op", required=False)
@reporting
def ops(op: str | None) -> Outcome:
    """List the operators, or describe OP: inputs, attributes, tiling keys and variants."""
    from ..operators.registry import installed_operators, load_operator
    from ..report import as_json, listings

    operators = [load_operator(op)] if op else installed_operators()

    def show(out: "Terminal") -> None:
        for operator in operators:
            listings.show_operator(out, operator)

    return Outcome({"operators": [as_json.operator(each) for each in operators]}, show)
