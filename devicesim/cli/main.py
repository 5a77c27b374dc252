"""The `devicesim` command. Commands import the emulator only when they run, so that `--help` is quick."""

import io
import os
import sys
from collections.abc import Sequence

import click

from ..collector import spare_the_modules
from ..errors import InputError
from .audit import audit
from .cluster import cluster
from .debug import is_debugged
from .exec import exec_
from .ops import ops
from .output import BAD_INPUT, INTERRUPTED, NO_VERDICT, PIPE_CLOSED, refuse_words
from .replay import replay
from .repro import repro
from .run import run
from .socs import socs
from .supervisor import supervised
from .sweep import sweep
from .tiling import tiling


@click.group(
    commands=[run, exec_, sweep, audit, repro, replay, tiling, ops, socs, cluster],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="devicesim")
def devicesim() -> None:
    """Run Ascend NPU operators on the CPU, and find their deadlocks, races and tiling faults.

    Exit status: 0 no error finding; 1 an error finding; 2 bad input; 3 no verdict.
    """


def main(arguments: Sequence[str] | None = None) -> None:
    """With `arguments` it runs in the calling process."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if arguments is not None:
        sys.exit(_status(list(arguments)))
    words = sys.argv[1:]
    spare_the_modules()
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")  # else NumPy's idle threads each spin for 30 ms and more
    if is_debugged(words):
        sys.exit(_status(words))
    sys.exit(supervised(lambda: _status(words), lambda error: refuse_words(error, words)))


def _status(words: list[str]) -> int:
    try:
        # `main` of click would turn a closed pipe into exit status 1.
        with devicesim.make_context("devicesim", list(words), obj=words) as context:
            return int(devicesim.invoke(context) or 0)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return BAD_INPUT
    except click.UsageError as error:
        return refuse_words(InputError(error.format_message()), words)
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return INTERRUPTED
    except OSError as error:  # not even a message could be written
        for stream in (sys.stdout, sys.stderr):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return PIPE_CLOSED if isinstance(error, BrokenPipeError) else NO_VERDICT
