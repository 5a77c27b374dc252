from typing import Any

import click

from . import options
from .debug import debugging
from .output import Outcome, reporting, result_outcome


@click.command()
@click.argument("file")
@click.option("--allow-changes", is_flag=True, help="Run the operator even if its files have changed since.")
@options.engine()
@options.save_outputs
@options.verdict
@debugging
@reporting
def replay(file: str, strict: bool, **settings: Any) -> Outcome:
    """Run a recorded schedule again, with its case, chip and seed."""
    from ..operators import replays

    return result_outcome(options.on_this_engine(replays.replay(file, **settings)), strict)
