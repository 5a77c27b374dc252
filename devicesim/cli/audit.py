import atexit
import gc
from pathlib import Path

import click

from . import options
from .output import Outcome, exit_status, reporting


@click.command()
@click.argument("root")
@click.option("--only", multiple=True, metavar="OP_DIR", help="Audit just this operator of the tree. Repeats.")
@click.option("--rev", metavar="REV", help="Read this commit from git, instead of the files on disk.")
@click.option("--since", metavar="REV", help="Report only what was not there at this commit.")
@click.option("--baseline", metavar="FILE", help="An earlier JSON report: what it found or left undecided is known.")
@options.verdict
@reporting
def audit(
    root: str,
    only: tuple[str, ...],
    rev: str | None,
    since: str | None,
    baseline: str | None,
    strict: bool,
    ignore: tuple[str, ...],
) -> Outcome:
    """Find missing batch mode and tiling struct faults in C++ operators, with no build.

    ROOT is a tree of operators, or one operator in it.
    """
    from ..audit import run
    from ..audit.baseline import known_findings
    from ..host.silencing import kinds_named
    from ..report import audit_text

    atexit.register(gc.freeze)  # or Python would search the syntax trees for garbage as it exits
    known = known_findings(Path(baseline)) if baseline is not None else frozenset()
    done = run.audit(Path(root), only, rev, since, known, kinds_named(ignore))
    status = exit_status([done.result], strict)
    return Outcome(audit_text.document(done), lambda out: audit_text.show(out, done), status)
