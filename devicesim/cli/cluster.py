from dataclasses import asdict
from typing import TYPE_CHECKING, cast

import click

from ..chips import load_chip
from ..findings import plural
from . import options
from .output import Outcome, reporting

if TYPE_CHECKING:
    from ..scheduler.engine import ClusterControl, ClusterStatus


def _control() -> "ClusterControl":
    from ..scheduler.engine import engine_provider

    return cast("ClusterControl", engine_provider("ray"))


def _outcome(found: "ClusterStatus | None", when_down: str = "no cluster is up") -> Outcome:
    if found is None:
        return Outcome({"running": False}, lambda out: out.line(when_down))
    text = f"the cluster is up at {found.address} (process {found.pid}), with {plural(found.actors, 'core actor')}"
    return Outcome({"running": True, **asdict(found)}, lambda out: out.line(text))


@click.group()
def cluster() -> None:
    """Keep a local Ray cluster and its core actors warm between commands."""


@cluster.command()
@options.soc
@reporting
def up(soc: str) -> Outcome:
    """Start the cluster, with one actor for each AI core of the chip. A larger chip adds its own when first run."""
    return _outcome(_control().up(load_chip(soc).ai_cores))


@cluster.command()
@reporting
def status() -> Outcome:
    """Say whether the cluster is up."""
    return _outcome(_control().status())


@cluster.command()
@reporting
def down() -> Outcome:
    """Stop the cluster."""
    return _outcome(None, "the cluster is stopped" if _control().down() else "no cluster was up")
