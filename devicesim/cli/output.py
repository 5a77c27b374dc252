"""What every command does with its outcome: print it, write its reports, and turn it into an exit status."""

import contextlib
import functools
import itertools
import os
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import DevicesimError, InputError, InterruptError, MachineError, own_fault
from ..files import write_bytes
from ..report.formats import has_results
from .destinations import Destination, files_named, require_safe

if TYPE_CHECKING:
    from ..host.result import Result
    from ..report.terminal import Terminal

OK, FAULT, BAD_INPUT, NO_VERDICT, INTERRUPTED, PIPE_CLOSED = 0, 1, 2, 3, 130, 141
_TRACED = ("run", "exec_", "replay", "repro")


@dataclass(frozen=True)
class Outcome:
    document: dict[str, Any]
    show: Callable[["Terminal"], None]
    status: int = OK


def exit_status(results: Iterable["Result"], strict: bool = False, must_compare: bool = False) -> int:
    """A fault that was found outranks a case that could not be run."""
    statuses = set()
    for result in results:
        if result.errors or (strict and result.findings):
            statuses.add(FAULT)
        if result.refusal:
            statuses.add(_refusal_status(result.refusal))
        if result.unsaved or (must_compare and not result.compared):
            statuses.add(NO_VERDICT)
    return INTERRUPTED if INTERRUPTED in statuses else min(statuses, default=OK)


def result_outcome(result: "Result", strict: bool) -> Outcome:
    from ..report import as_json, terminal

    status = exit_status([result], strict, must_compare=strict)
    return Outcome(as_json.result(result), lambda out: terminal.show_result(out, result), status)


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
        destinations = [Destination("--report", name) for name in reports]
        destinations += [Destination("--trace", trace)] if trace else []
        try:
            if trace and command.__name__ not in _TRACED:
                raise InputError("only run, exec, replay and repro have a trace")
            require_safe(destinations, files_named(options))
        except DevicesimError as error:
            return _deliver(_refused(error, command.__name__, options), as_json, ())
        try:
            with _output_to_stderr() if as_json else contextlib.nullcontext():
                outcome = command(**options)
        except (Exception, KeyboardInterrupt) as error:
            outcome = _refused(_as_refusal(error), command.__name__, options)
        if options.get("strict"):
            outcome = replace(outcome, document=outcome.document | {"strict": True})
        return _deliver(outcome, as_json, destinations)

    return reported


def _as_refusal(error: BaseException) -> DevicesimError:
    """Whatever goes wrong, there is a report, and its status is not that of a finding."""
    if isinstance(error, DevicesimError):
        return error
    if isinstance(error, KeyboardInterrupt):
        return InterruptError()
    if isinstance(error, MemoryError):
        return MachineError("the machine ran out of memory; use a smaller case")
    if isinstance(error, OSError):
        return MachineError(f"{error.filename or 'the machine failed'}: {error.strerror or error}")
    if sys.flags.dev_mode:
        traceback.print_exception(error)
    return own_fault(error)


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


def refuse_words(error: DevicesimError, arguments: Sequence[str]) -> int:
    """For a command whose options were not parsed, or whose process is gone. A script still gets its reports."""
    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith("--") else [word])]
    pairs, destinations = list(itertools.pairwise(words)), []
    # Which words name inputs is not known, so any other word may.
    others = [word for flag, word in pairs if flag != "--report"]
    for each in (Destination(flag, name) for flag, name in pairs if flag == "--report"):
        with contextlib.suppress(DevicesimError):
            require_safe([each], others)
            destinations.append(each)
    outcome = _refused(error, "".join(words[:1]), {"cases": dict(pairs).get("--cases")})
    return _deliver(outcome, "--json" in words, destinations)


def _refusal_status(error: DevicesimError) -> int:
    return (
        INTERRUPTED if isinstance(error, InterruptError) else BAD_INPUT if isinstance(error, InputError) else NO_VERDICT
    )


def _refused(error: DevicesimError, command: str, options: dict[str, Any]) -> Outcome:
    """A report in the command's usual shape, for a command that did nothing."""
    from ..host.result import Result
    from ..report import as_json
    from ..tiling import Tiling

    with contextlib.suppress(OSError):
        say("error", str(error))
    result = as_json.result(Result(engine=options.get("engine", ""), refusal=error))
    if command == "repro":
        result = {"before": result, "after": result}
    elif command == "tiling":
        result = {"cases": [as_json.tiling("", Tiling(failure=str(error)))]}
    elif options.get("cases") or command == "sweep":
        result |= {"cases": []}
    return Outcome(result, lambda out: None, _refusal_status(error))


def _deliver(outcome: Outcome, as_json: bool, destinations: Sequence[Destination]) -> int:
    from ..report.as_json import render
    from ..report.terminal import Terminal

    status = outcome.status
    for each in destinations:
        try:
            if each.flag == "--report" and each.render is not render and not has_results(outcome.document):
                raise InputError(f"--report {each.name}: a listing has no results, so its only report is .json")
            each.require_ours()  # a program may have made the file meanwhile
            pieces = each.render(outcome.document)
            write_bytes(Path(each.name), (piece.encode(errors="backslashreplace") for piece in pieces))
        except Exception as error:
            say("error", str(refusal := _as_refusal(error)))
            status = status or _refusal_status(refusal)
    try:
        if as_json:
            sys.stdout.writelines(render(outcome.document))
        else:
            outcome.show(Terminal(sys.stdout))
        sys.stdout.flush()
    except OSError as error:
        return _output_failed(error, outcome, status)
    return status


def _output_failed(error: OSError, outcome: Outcome, status: int) -> int:
    from ..report.terminal import Terminal

    # Python would complain again when it flushes at exit.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    closed = isinstance(error, BrokenPipeError)  # then the reader has had all that it wanted
    with contextlib.suppress(OSError):
        if not closed:
            outcome.show(Terminal(sys.stderr))
        say("error", f"cannot write to standard output: {error.strerror}")
    return PIPE_CLOSED if closed else status or NO_VERDICT
