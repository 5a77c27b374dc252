import shlex
from typing import TYPE_CHECKING, Any

import click

from ..chips import DEFAULT_CHIP
from ..sweeps.settings import DEFAULT_BUDGET, DEFAULT_MAX_ELEMENTS, DEFAULT_TIME_LIMIT
from . import options
from .output import BAD_INPUT, FAULT, INTERRUPTED, NO_VERDICT, OK, Outcome, reporting, say, wants_document

if TYPE_CHECKING:
    from ..sweeps.request import Request

_SECONDS = click.FloatRange(0, 1e8, min_open=True)
_RUN_OPTIONS = ("strategy", "work_limit", "perf", "ignore")


@click.command()
@click.argument("targets", nargs=-1, metavar="ROOT_FILE_OR_OP...")
@click.option(
    "--since", metavar="REV", help="Sweep the operators that have changed since this commit; say what is new."
)
@click.option("--only", multiple=True, metavar="OP_DIR", help="Sweep just this operator of the tree. Repeats.")
@click.option(
    "--soc",
    "socs",
    multiple=True,
    metavar="NAME",
    help=f"A chip, or a TOML file of one. Repeats. [default: those that a def file lists, or {DEFAULT_CHIP}]",
)
@click.option("--variant", metavar="NAME", help="A variant of the operators, such as before-fix.")
@click.option(
    "--max-elements",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"Skip larger tensors. [default: {DEFAULT_MAX_ELEMENTS}]",
)
@click.option(
    "--budget",
    type=_SECONDS,
    metavar="SECONDS",
    help=f"For the whole sweep. [default: {DEFAULT_BUDGET:g} for each C++ operator or for all others, none for files]",
)
@click.option("--time-limit", type=_SECONDS, metavar="SECONDS", help=f"For one case. [default: {DEFAULT_TIME_LIMIT:g}]")
@click.option("--rule", metavar="NAME", help="Judge all cases by element, mixed, close, relative or exact.")
@click.option("--workers", type=click.IntRange(1, 4096), metavar="N", help="[default: one per CPU of the cluster]")
@click.option("--results", metavar="FILE", help="The SQLite file to write. [default: sweep-DATE-TIME.sqlite]")
@click.option("--resume", metavar="FILE", help="Run only the cases that this results file lacks.")
@click.option("--baseline", metavar="FILE", help="Report what has changed since this results file.")
@options.directory
@options.schedule
@options.engine()
@options.verdict
@reporting
def sweep(
    results: str | None,
    resume: str | None,
    baseline: str | None,
    engine: str,
    address: str | None,
    workers: int | None,
    strict: bool,
    replay_dir: str,
    **given: Any,
) -> Outcome:
    """Check a tree of C++ operators, run TTK, ATK or native case files, or run the boundary shapes of operators.

    A target is a tree, a case file, a folder or glob of those, an operator's name, Python file or C++ directory, or a
    suite: smoke, nightly or a TOML file.
    """
    from ..report.progress import progress_bar
    from ..report.spool import Spool
    from ..report.sweep_text import show_summary
    from ..sweeps import summary as summaries
    from ..sweeps.opening import open_sweep

    with open_sweep(
        _request(given),
        results=results,
        resume=resume,
        baseline=baseline,
        engine=engine,
        workers=workers,
        address=address,
    ) as opened:
        for note in opened.notes:
            say("note", note)
        with progress_bar() as progress:
            summary = opened.run(progress)
        if summary["interrupted"]:
            words = ["devicesim", "sweep", "--resume", str(opened.store.path)]
            words += ["--engine", engine] if _typed("engine") else []
            words += ["--address", address] if address else []
            click.echo(f"interrupted; to go on: {shlex.join(words)}", err=True)
        cases = Spool(summaries.results(opened.store, summary["interrupted"]) if wants_document() else ())
    document = {"cases": cases, "summary": summary}
    return Outcome(document, lambda out: show_summary(out, summary), _exit_status(summary, strict))


def _typed(name: str) -> bool:
    return click.get_current_context().get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE


def _request(given: dict[str, Any]) -> "Request":
    from ..sweeps.request import Request

    typed = [name for name in given if name != "targets" and _typed(name)]
    directory = options.take_directory(given)
    given["ignore"] = list(given["ignore"])  # as it comes back from a results file
    run_options = {name: given.pop(name) for name in _RUN_OPTIONS}
    given["seed"] = given["seed"] if "seed" in typed else None
    chosen = {name: value for name, value in run_options.items() if name in typed}
    return Request(**given, options=chosen, directory=directory, typed=typed)


def _exit_status(summary: dict[str, Any], strict: bool) -> int:
    statuses = summary["statuses"]
    if summary["interrupted"]:
        return INTERRUPTED
    if summary["failed"] > summary.get("known", 0) or (strict and statuses.get("findings")):
        return FAULT
    if statuses.get("invalid", 0) > summary.get("known_crashes", 0):
        return BAD_INPUT
    less = summary["passed_uncompared"] or summary.get("baseline", {}).get("no_longer_judged")
    return (
        NO_VERDICT
        if "unsupported" in statuses or summary["unchecked"] or summary["unsaved"] or (strict and less)
        else OK
    )
