from dataclasses import replace
from typing import Any

import click

from . import options
from .output import FAULT, NO_VERDICT, OK, Outcome, reporting


@click.command()
@click.argument("name", required=False)
@options.soc
@options.schedule
@options.engine()
@options.save_outputs
@options.verdict
@reporting
def repro(name: str | None, strict: bool, **settings: Any) -> Outcome:
    """Show a real fault and then its fix. Without NAME, list them."""
    from ..operators import repros
    from ..report import as_json, terminal

    if name is None:
        rows = [[each, found.summary] for each, found in sorted(repros.installed_repros().items())]
        return Outcome(
            {"repros": [{"name": each, "summary": text} for each, text in rows]}, lambda out: out.table(rows)
        )
    # The fix must give a run with no finding at all, so --strict has nothing to add.
    outcome = repros.repro(name, **options.given(settings))
    outcome = replace(outcome, before=options.on_this_engine(outcome.before))
    undecided = any(each.refusal or each.unsaved for each in (outcome.before, outcome.after))
    status = NO_VERDICT if undecided else OK if outcome.shown and outcome.cured else FAULT
    return Outcome(as_json.repro(outcome), lambda out: terminal.show_repro(out, outcome), status)
