import contextlib
import shlex
import time
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..chips import DEFAULT_CHIP, load_chip
from ..errors import InputError
from ..sweeps.settings import DEFAULT_BUDGET, DEFAULT_MAX_ELEMENTS, DEFAULT_TIME_LIMIT, SweepSettings, suite_named
from . import options
from .output import BAD_INPUT, FAULT, NO_VERDICT, OK, Outcome, reporting, say, wants_document

if TYPE_CHECKING:
    from ..sweeps.store import Store

_SECONDS = click.FloatRange(0, 1e8, min_open=True)
_RUN_OPTIONS = ("strategy", "work_limit", "perf", "ignore")


@click.command()
@click.argument("targets", nargs=-1, metavar="FILE_OR_OP...")
@click.option(
    "--soc",
    "socs",
    multiple=True,
    metavar="NAME",
    help=f"A chip, or a TOML file of one. Repeats. [default: {DEFAULT_CHIP}]",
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
    help=f"For the whole sweep. [default: {DEFAULT_BUDGET:g} for operators, none for files]",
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
    """Run TTK, ATK or native case files, or the boundary shapes of operators.

    A target is a file, a folder, a glob, an operator's name, Python file or C++ directory, or a suite:
    smoke, nightly or a TOML file.
    """
    from ..report.sweep_text import progress_bar, show_summary
    from ..sweeps import summary as summaries
    from ..sweeps.store import Store
    from ..sweeps.sweep import Sweep

    if resume and results and Path(resume) != Path(results):
        raise InputError("--resume writes to the file that it names, so --results cannot go with it")
    with contextlib.ExitStack() as files:
        before = baseline and files.enter_context(contextlib.closing(Store.open(Path(baseline), writing=False)))
        if resume and (Path(resume).exists() or not given["targets"]):
            store = files.enter_context(contextlib.closing(Store.open(Path(resume), writing=True)))
            settings, planned = _resumed(store, given), bool(store.get("planned"))
            if given["targets"] and settings.folder != (here := str(Path.cwd())):
                # The same words may name other files here.
                Sweep(replace(settings, folder=here), engine, workers, address, planned).refuse_if_stale(store)
            sweeping = Sweep(settings, engine, workers, address, planned)
            sweeping.refuse_if_stale(store)
            if planned and not store.get("sources"):
                say("note", f"{resume} does not record what its results rest on, so changes since cannot be told")
        else:
            sweeping = Sweep(_settings(given), engine, workers, address, planned=False)
            store = files.enter_context(contextlib.closing(Store.create(Path(resume or results or _fresh_name()))))
        try:
            with progress_bar() as progress:
                summary = sweeping.run(store, progress)
        except KeyboardInterrupt:
            words = ["devicesim", "sweep", "--resume", str(store.path), *(["--engine", engine] * _typed("engine"))]
            words += ["--address", address] if address else []
            click.echo(f"to go on: {shlex.join(words)}", err=True)
            raise
        summary |= {"baseline": summaries.changes_since(before, store)} if before else {}
        # Without a report, no more than a page of cases is ever in memory.
        document = {"cases": list(summaries.results(store)) if wants_document() else [], "summary": summary}
    statuses = summary["statuses"]
    failed = summary["failed"] or (strict and statuses.get("findings"))
    status = (
        FAULT if failed else BAD_INPUT if "invalid" in statuses else NO_VERDICT if "unsupported" in statuses else OK
    )
    return Outcome(document, lambda out: show_summary(out, summary), status)


def _fresh_name() -> Path:
    stem = time.strftime("sweep-%Y%m%d-%H%M%S")
    names = (Path(f"{stem}{f'-{number}' * bool(number)}.sqlite") for number in range(1 << 20))
    return next(name for name in names if not name.exists())


def _typed(name: str) -> bool:
    return click.get_current_context().get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE


def _settings(given: dict[str, Any]) -> SweepSettings:
    """An option that was typed overrides a suite's."""
    from ..cases.comparison import Precision
    from ..device.strategies import make_strategy
    from ..runtime.device import check_streams
    from ..runtime.silencing import kinds_named
    from .selection import take_directory_options

    targets: list[str] = []
    suite: dict[str, Any] = {}
    for target in given["targets"]:
        named = suite_named(target)
        suite |= named or {}
        targets += [target] if named is None else [*named["files"], *named.get("operators", ())]
    if not targets:
        raise InputError("name case files, operators or a suite; or give --resume FILE")
    Precision(given["rule"] or "element"), make_strategy(given["strategy"], 0), kinds_named(given["ignore"])
    chips = [(soc, load_chip(soc)) for soc in given["socs"] or suite.get("socs", [DEFAULT_CHIP])]
    return SweepSettings(
        targets,
        str(Path.cwd()),
        {soc if Path(soc).is_file() else chip.name: asdict(chip) for soc, chip in chips},
        [given["seed"]] if _typed("seed") else suite.get("seeds", [0]),
        given["variant"],
        check_streams(given["streams"] or 1),
        given["rule"],
        given["max_elements"] or suite.get("max_elements", DEFAULT_MAX_ELEMENTS),
        given["budget"] or suite.get("budget"),
        given["time_limit"] or DEFAULT_TIME_LIMIT,
        {name: list(given[name]) if name == "ignore" else given[name] for name in _RUN_OPTIONS if _typed(name)},
        take_directory_options(dict(given)),
    )


def _resumed(store: "Store", given: dict[str, Any]) -> SweepSettings:
    """The stored settings. The same command may be typed again, and the limits on time may change."""
    from ..sweeps.sweep import stored_settings

    stored = stored_settings(store)
    limits = options.given({"budget": given["budget"], "time_limit": given["time_limit"]})
    if given["targets"]:
        typed, kept = asdict(_settings(given)), asdict(stored)
        differing = [
            name for name in kept if name not in ("budget", "time_limit", "folder") and kept[name] != typed[name]
        ]
    else:
        differing = [name for name in given if name not in limits and _typed(name) and name != "targets"]
    if differing:
        raise InputError(f"{store.path} is of a sweep with its own {differing[0]}; --resume alone goes on with that")
    return replace(stored, **limits)
