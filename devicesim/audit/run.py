"""Audit a tree: choose the operators, apply the rules, and set aside what is already known."""

import contextlib
import gc
import os
import posixpath
import signal
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import InputError, UnsupportedError, unknown
from ..findings import Finding, Kind, Site
from ..runtime.result import Result
from ..runtime.silencing import silences
from .changes import affected
from .index import Index, Operator
from .rules import Assumption, Undecided, sync_without_batch, tiling_layout_mismatch, unregistered_tiling_key
from .trees import is_bare, is_unborn, open_tree, top_of

_FEW = 24  # operators: too few to be worth a process, or a search for what changed
_SHARE = 12
_MOST_WORKERS = 4

Outcome = Finding | Undecided | Assumption
RULES: dict[Kind, Callable[[Operator], Iterable[Outcome]]] = {
    rule.KIND: rule.check for rule in (sync_without_batch, unregistered_tiling_key, tiling_layout_mismatch)
}


@dataclass(frozen=True)
class Audit:
    result: Result
    operators: tuple[str, ...]
    undecided: tuple[Undecided, ...]
    assumptions: tuple[Assumption, ...]
    lines: Mapping[Site, str]  # the source at each site, which may not be on disk

    @property
    def counts(self) -> dict[str, int]:
        """Each operator is counted once."""
        faulty = {each.operator for each in self.result.findings}
        undecided = {each.operator for each in self.undecided} - faulty
        passed = len(self.operators) - len(faulty) - len(undecided)
        return {
            "audited": len(self.operators),
            "with_findings": len(faulty),
            "undecided": len(undecided),
            "passed": passed,
        }


def fingerprint(finding: Finding) -> str:
    """Stays the same when lines move."""
    return f"{finding.operator}: {finding.kind}: {finding.subject}"


def audit(
    root: Path,
    only: Sequence[str] = (),
    rev: str | None = None,
    since: str | None = None,
    known: Collection[str] = (),
    ignore: Collection[Kind] = (),
) -> Audit:
    """`known` holds the fingerprints of a baseline."""
    if not root.is_dir() and (rev is None or root.exists() or top_of(root.resolve()) == root.resolve()):
        raise InputError(f"{root} is not a directory")
    root = root.resolve()
    if rev is None and is_bare(root):
        raise InputError(f"{root} is a bare repository: name a commit with --rev, such as --rev HEAD")
    if since == "HEAD" and is_unborn(top_of(root)):
        since = None  # all is new in a first commit
    with _room(), _indexed(root, rev) as index, contextlib.ExitStack() as stack:
        earlier = stack.enter_context(_indexed(root, since)) if since is not None else None
        directories = _chosen(index, root, only)
        looked_at = affected(index, earlier, directories) if earlier and len(directories) > _FEW else directories
        outcomes = _examine_all(index, root, rev, looked_at)
        old: set[str] = set()
        if earlier:
            suspects = sorted({each.operator for each in outcomes}.intersection(earlier.directories))
            old = set(map(_identity, _examine_all(earlier, root, since, suspects)))
        lines = {site: index.line(site) for each in outcomes for site in _sites(each)}
        notes = tuple(f"{path} was skipped: {reason}" for path, reason in sorted(index.skipped.items()))
    findings = [each for each in outcomes if isinstance(each, Finding)]
    ignored = [
        each
        for each in findings
        if each.kind in ignore or fingerprint(each) in known or _identity(each) in old or _commented(each, lines)
    ]
    rest = [each for each in outcomes if each.kind not in ignore and _identity(each) not in old]
    result = Result(tuple(each for each in findings if each not in ignored), ignored=tuple(ignored), notes=notes)
    undecided = tuple(each for each in rest if isinstance(each, Undecided) and not _commented(each, lines))
    assumptions = tuple(each for each in rest if isinstance(each, Assumption))
    done = Audit(result, tuple(looked_at), undecided, assumptions, lines)
    if undecided and done.counts["undecided"] == len(looked_at):
        return replace(done, result=replace(result, refusal=UnsupportedError("no operator could be decided")))
    return done


def _examine_all(index: Index, root: Path, revision: str | None, directories: Sequence[str]) -> list[Outcome]:
    workers = min(_MOST_WORKERS, len(directories) // _FEW, len(_cores()))
    if workers < 2:
        return [each for directory in directories for each in examine(index, directory)]
    # Neighbours share headers, so they go to the same worker.
    shares = [directories[start : start + _SHARE] for start in range(0, len(directories), _SHARE)]
    outcomes: list[Outcome] = []
    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(root, revision))
    try:
        for found, skipped in pool.map(_work, shares):
            outcomes += found
            index.skipped |= skipped
    except BrokenExecutor:
        raise UnsupportedError("a worker process was killed; the machine may be out of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)
    return outcomes


def _cores() -> Collection[int]:
    return os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else range(os.cpu_count() or 1)


_worker_index: Index


def _start_worker(root: Path, revision: str | None) -> None:
    global _worker_index
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _worker_index = Index(open_tree(root, revision))


def _work(directories: Sequence[str]) -> tuple[list[Outcome], dict[str, str]]:
    return [each for directory in directories for each in examine(_worker_index, directory)], _worker_index.skipped


@contextlib.contextmanager
def _indexed(root: Path, revision: str | None) -> Iterator[Index]:
    with contextlib.closing(open_tree(root, revision)) as tree:
        yield Index(tree)


def _chosen(index: Index, root: Path, only: Sequence[str]) -> list[str]:
    top = top_of(root)

    def under(folder: Path) -> list[str]:
        prefix = folder.relative_to(top).as_posix() if folder.is_relative_to(top) else "/"
        return [each for each in index.directories if prefix in (".", each) or each.startswith(f"{prefix}/")]

    inside = under(root)
    if not inside:
        for holder in (each for each in index.directories if root.is_relative_to(top / each)):
            raise InputError(f"{root} is only a part of an operator: audit {top / holder}")
        raise InputError(f"there are no operators in {root}: no directory in it has an op_kernel/ with a C++ source")
    chosen: set[str] = set()
    for name in only:
        found = under(Path(posixpath.normpath(root / name))) or under(top / name) or under(Path(name).resolve())
        if not set(found).intersection(inside):
            raise unknown("operator directory", name, inside)
        chosen.update(found)
    return [each for each in inside if each in chosen or not only]


def examine(index: Index, directory: str, kinds: Iterable[Kind] = RULES) -> list[Outcome]:
    operator = Operator(index, directory)
    found: dict[object, Outcome] = {}
    for kind in kinds:
        try:
            with _room():
                outcomes = list(RULES[kind](operator))
        except UnsupportedError as error:
            outcomes = [Undecided(kind, directory, error.what, error.site)]
        except RecursionError:
            outcomes = [Undecided(kind, directory, "the source nests too deeply to follow")]
        for each in outcomes:
            found.setdefault(_identity(each), each)
    return list(found.values())


@contextlib.contextmanager
def _room() -> Iterator[None]:
    """A chain of hundreds of keys nests as deep, and the collector would scan the syntax trees over and over."""
    limit, thresholds = sys.getrecursionlimit(), gc.get_threshold()
    sys.setrecursionlimit(max(limit, 6000))
    gc.set_threshold(500_000, 10, 10)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
        gc.set_threshold(*thresholds)


def _identity(outcome: Outcome) -> str:
    if isinstance(outcome, Finding):
        return fingerprint(outcome)
    return f"{outcome.operator}: {outcome.kind}: {outcome.reason}"


def _sites(outcome: Outcome) -> tuple[Site, ...]:
    return outcome.sites if isinstance(outcome, Finding) else tuple(filter(None, [outcome.site]))


def _commented(outcome: Outcome, lines: Mapping[Site, str]) -> bool:
    return any(silences(lines[site], outcome.kind) for site in _sites(outcome))
