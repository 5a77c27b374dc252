"""The `devicesim` command. Commands import the emulator only when they run, so that `--help` is quick."""

import io
import os
import sys
from collections.abc import Sequence

import click

from .audit import audit
from .cluster import cluster
from .exec import exec_
from .ops import ops
from .output import BAD_INPUT, INTERRUPTED, PIPE_CLOSED, refuse_usage
from .replay import replay
from .repro import repro
from .run import run
from .socs import socs
from .sweep import sweep
from .tiling import tiling


@click.group(
    commands=[run, exec_, sweep, audit, repro, replay, tiling, ops, socs, cluster],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="devicesim")
def devicesim() -> None:
    """Run Ascend NPU operators on the CPU, and find their deadlocks, races and tiling faults.

    Exit status: 0 no error finding; 1 an error finding; 2 bad input; 3 unsupported, or the cluster failed.
    """


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = devicesim.main(arguments, "devicesim", standalone_mode=False, obj=arguments)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        status = BAD_INPUT
    except click.UsageError as error:
        status = refuse_usage(error, arguments)
    except (click.Abort, KeyboardInterrupt):
        print("interrupted", file=sys.stderr)
        status = INTERRUPTED
    except BrokenPipeError:
        # Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = PIPE_CLOSED
    sys.exit(status or 0)
