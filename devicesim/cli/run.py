import functools
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from ..errors import InputError
from . import options
from .debug import debugging
from .output import Outcome, exit_status, reporting, result_outcome

if TYPE_CHECKING:
    from ..operators.selection import Run, Selection
    from ..report.terminal import Terminal


@click.command()
@options.case
@options.directory
@options.soc
@options.schedule
@options.engine()
@options.save_outputs
@click.option("--explain", metavar="'y[3,5]'", help="Follow that element of an output back to the inputs.")
@options.verdict
@debugging
@reporting
def run(strict: bool, **settings: Any) -> Outcome:
    """Tile, launch, check, and compare with the reference.

    OP is an operator's name, a Python file that defines one, or the directory of one in C++.
    """
    from ..report import as_json, terminal
    from ..report.formats import MOST_SECTIONS

    selection = options.take_selection(settings)
    settings["command"] = options.command_line("--streams", "--strategy", "--save-outputs", "--explain")
    settings["explain"] = True if settings["explain"] is None else settings["explain"]
    drawn = click.get_current_context().params["trace"] or len(selection.rows) <= MOST_SECTIONS
    results = [
        options.on_this_engine(each if drawn or each.replay else replace(each, timeline=None))
        for each in selection.results(options.given(settings), _how_to_run(selection))
    ]
    if not selection.from_file:
        if isinstance(results[0].refusal, InputError) and not results[0].findings:
            raise results[0].refusal  # there is nothing else to tell
        return result_outcome(results[0], strict)

    def show(out: "Terminal") -> None:
        for result in results:
            out.line((result.name, "bold"))
            terminal.show_result(out, result)

    status = exit_status(results, strict, must_compare=strict)
    return Outcome({"cases": [as_json.result(each) for each in results]}, show, status)


def _how_to_run(selection: "Selection") -> "Run":
    from ..host.debugging import debugger
    from ..operators.runs import attempt

    if selection.own is None or debugger():
        return attempt
    from ..sweeps.weighing import run_own

    return functools.partial(run_own, selection.own.guesses)
