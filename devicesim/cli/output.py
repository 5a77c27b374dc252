"""What every command does with its outcome: print it, write its reports, and turn it into an exit status."""

import contextlib
import functools
import itertools
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import DevicesimError, InputError
from ..files import write_bytes
from ..report.formats import has_results, renderer

if TYPE_CHECKING:
    from ..report.terminal import Terminal
    from ..runtime.result import Result

OK, FAULT, BAD_INPUT, NO_VERDICT, INTERRUPTED, PIPE_CLOSED = 0, 1, 2, 3, 130, 141
_TRACED = ("run", "exec_", "replay", "repro")


@dataclass(frozen=True)
class Outcome:
    document: dict[str, Any]
    show: Callable[["Terminal"], None]
    status: int = OK


def exit_status(results: Iterable["Result"], strict: bool = False) -> int:
    """A fault that was found outranks a case that could not be run."""
    statuses = set()
    for result in results:
        if result.errors or (strict and result.findings):
            return FAULT
        if result.refusal:
            statuses.add(_refusal_status(result.refusal))
    return min(statuses, default=OK)


def result_outcome(result: "Result", strict: bool) -> Outcome:
    from ..report import as_json, terminal

    return Outcome(as_json.result(result), lambda out: terminal.show_result(out, result), exit_status([result], strict))


def say(label: str, text: str) -> None:
    """One line on standard error. After a line that ends in a colon, such as a compiler's, the rest is kept."""
    from ..report.terminal import Terminal

    out, lines = Terminal(sys.stderr), text.splitlines() or [""]
    first, *quoted = lines if lines[0].endswith(":") else [" ".join(lines)]
    out.line((f"{label}: ", "bold red" if label == "error" else "bold"), first)
    for line in quoted:
        out.line(line)


def reporting(command: Callable[..., Outcome]) -> Callable[..., int]:
    """Adds --json and --report to a command that returns its outcome."""

    @click.option(
        "--json", "as_json", is_flag=True, help="Print the JSON report, and nothing else, on standard output."
    )
    @click.option(
        "--report",
        "reports",
        multiple=True,
        metavar="FILE",
        help="Write a .json, .html, .xml, .csv or .sarif report. Repeats.",
    )
    @click.option("--trace", metavar="FILE", hidden=command.__name__ not in _TRACED, help="Write a trace for Perfetto.")
    @functools.wraps(command)
    def reported(as_json: bool, reports: tuple[str, ...], trace: str | None, **options: Any) -> int:
        try:
            for name in reports:
                renderer(Path(name))
            if trace and command.__name__ not in _TRACED:
                raise InputError("only run, exec, replay and repro have a trace")
            if trace and _is_among(trace, reports):
                raise InputError(f"--trace and --report both name {trace}")
            _protect_inputs("--report", reports, options)
            _protect_inputs("--trace", [trace] if trace else [], options)
        except InputError as error:
            return _deliver(_refused(error, command.__name__, options), as_json, ())
        try:
            with _output_to_stderr() if as_json else contextlib.nullcontext():
                outcome = command(**options)
        except DevicesimError as error:
            outcome = _refused(error, command.__name__, options)
        except MemoryError:
            outcome = _refused(
                InputError("the machine ran out of memory; use a smaller case"), command.__name__, options
            )
        return _deliver(outcome, as_json, reports, trace)

    return reported


@contextlib.contextmanager
def _output_to_stderr() -> Iterator[None]:
    """What kernels, users' code and its child processes print must not get into the JSON."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(saved, 1)
        os.close(saved)


def wants_document() -> bool:
    parameters = click.get_current_context().params
    return bool(parameters["as_json"] or parameters["reports"])


def refuse_usage(error: click.UsageError, arguments: Sequence[str]) -> int:
    """The options could not be parsed, but a script that asked for JSON still gets it."""
    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith("--") else [word])]
    pairs = list(itertools.pairwise(words))
    # Which words name inputs is not known, so any other word may.
    others = [word for flag, word in pairs if flag != "--report"]
    reports = [name for flag, name in pairs if flag == "--report" and name.endswith(".json")]
    reports = [name for name in reports if not _is_among(name, others)]
    command = error.ctx.command.name if error.ctx else None
    outcome = _refused(InputError(error.format_message()), command or "", {"cases": dict(pairs).get("--cases")})
    return _deliver(outcome, "--json" in words, reports)


def _protect_inputs(flag: str, written: Sequence[str], options: dict[str, Any]) -> None:
    files = [*options.get("targets", ()), *map(options.get, ("cases", "baseline", "resume", "results"))]
    files += [each.partition("=@")[2] for each in options.get("inputs", ())]
    # Most of these may also be the name of an operator, a module or a chip.
    named = [*options.get("socs", ()), *map(options.get, ("op", "script", "file", "replay", "soc"))]
    files += [each for each in named if each and os.path.isfile(each)]  # noqa: PTH113 (it does not raise)
    for name in written:
        if _is_among(name, filter(None, files)):
            raise InputError(f"{flag} {name} would overwrite a file that this command reads")


def _is_among(path: str, others: Iterable[str]) -> bool:
    return os.path.realpath(path) in map(os.path.realpath, others)


def _refusal_status(error: DevicesimError) -> int:
    return BAD_INPUT if isinstance(error, InputError) else NO_VERDICT


def _refused(error: DevicesimError, command: str, options: dict[str, Any]) -> Outcome:
    """A report in the command's usual shape, for a command that did nothing."""
    from ..report import as_json
    from ..runtime.result import Result
    from ..tiling import Tiling

    say("error", str(error))
    result = as_json.result(Result(engine=options.get("engine", ""), refusal=error))
    if command == "repro":
        result = {"before": result, "after": result}
    elif command == "tiling":
        result = {"cases": [as_json.tiling("", Tiling(failure=str(error)))]}
    elif options.get("cases") or command == "sweep":
        result |= {"cases": []}
    return Outcome(result, lambda out: None, _refusal_status(error))


def _deliver(outcome: Outcome, as_json: bool, reports: Sequence[str], trace: str | None = None) -> int:
    from ..report.as_json import render
    from ..report.terminal import Terminal
    from ..report.trace import render as render_trace

    status = outcome.status
    files = [(name, renderer(Path(name))) for name in reports] + ([(trace, render_trace)] if trace else [])
    for name, render_file in files:
        try:
            if render_file not in (render, render_trace) and not has_results(outcome.document):
                raise InputError(f"--report {name}: a listing has no results, so its only report is .json")
            write_bytes(Path(name), render_file(outcome.document).encode(errors="backslashreplace"))
        except InputError as error:
            say("error", str(error))
            status = status or BAD_INPUT
    if as_json:
        sys.stdout.write(render(outcome.document))
    else:
        outcome.show(Terminal(sys.stdout))
    return status
