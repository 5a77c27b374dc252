from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from . import options
from .output import Outcome, exit_status, reporting, result_outcome

if TYPE_CHECKING:
    from ..report.terminal import Terminal


@click.command()
@options.case
@options.directory
@options.soc
@options.schedule
@options.engine()
@options.save_outputs
@options.verdict
@reporting
def run(
    op: str | None,
    inputs: tuple[str, ...],
    attrs: tuple[str, ...],
    cases: str | None,
    variant: str | None,
    soc: str,
    strict: bool,
    **settings: Any,
) -> Outcome:
    """Tile, launch, check, and compare with the reference.

    OP is an operator's name, a Python file that defines one, or the directory of one in C++.
    """
    from ..errors import InputError
    from ..operators import runs
    from ..report import as_json, terminal
    from ..runtime.result import Result
    from .selection import select, take_directory_options

    selected = select(op, inputs, attrs, cases, variant, soc, **take_directory_options(settings))
    settings = options.given(settings) | {"command": options.command_line("--streams", "--strategy", "--save-outputs")}
    if cases is None:
        case, chip = selected[0].resolve()
        return result_outcome(runs.run(selected[0].operator, case, soc=chip, **settings), strict)

    results, folder = [], settings.get("save_outputs")
    for number, each in enumerate(selected, 1):
        try:
            case, chip = each.resolve()
            # A name from a file is no safe folder name, so cases are saved by number.
            own = settings | ({"save_outputs": Path(folder, str(number))} if folder else {})
            results.append(runs.run(each.operator, case, soc=chip, **own))
        except InputError as error:
            results.append(Result(engine=settings["engine"], refusal=error, name=each.name))

    def show(out: "Terminal") -> None:
        for result in results:
            out.line((result.name, "bold"))
            terminal.show_result(out, result)

    return Outcome({"cases": [as_json.result(each) for each in results]}, show, exit_status(results, strict))
