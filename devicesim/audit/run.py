"""Audit a tree: choose the operators, apply the rules, and set aside what is already known."""

import contextlib
import os
import posixpath
import signal
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from ..collector import collecting_rarely
from ..errors import InputError, UnsupportedError, unknown
from ..findings import Finding, Kind, Site, plural
from ..host.result import Result
from ..host.silencing import silences
from ..trees.files import is_bare, is_unborn, open_tree, top_of
from .changes import affected
from .index import Index
from .operators import Operator
from .rules import Undecided, sync_without_batch, tiling_layout_mismatch, unregistered_tiling_key

_FEW = 24  # operators: too few to be worth a process, or a search for what changed
_SHARE = 12  # operators that a worker takes at a time
_MOST_WORKERS = 4

Outcome = Finding | Undecided
RULES: dict[Kind, Callable[[Operator], Iterable[Outcome]]] = {
    rule.KIND: rule.check for rule in (sync_without_batch, unregistered_tiling_key, tiling_layout_mismatch)
}


@dataclass(frozen=True)
class Audit:
    result: Result
    operators: tuple[str, ...]
    undecided: tuple[Undecided, ...]
    known_undecided: tuple[Undecided, ...]  # set aside, as a known finding is
    lines: Mapping[Site, str]  # the source at each site, which may not be on disk

    @property
    def counts(self) -> dict[str, int]:
        """Each operator is counted once."""
        faulty = {each.operator for each in self.result.findings}
        undecided = {each.operator for each in self.undecided + self.known_undecided} - faulty
        return {
            "audited": len(self.operators),
            "with_findings": len(faulty),
            "undecided": len(undecided),
            "passed": len(self.operators) - len(faulty) - len(undecided),
        }


def fingerprint(outcome: Outcome) -> str:
    """Stays the same when lines move."""
    return f"{outcome.operator}: {outcome.kind}: {outcome.subject if isinstance(outcome, Finding) else outcome.reason}"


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
    with _room_for_deep_sources(), _indexed(root, rev) as index, contextlib.ExitStack() as stack:
        earlier = stack.enter_context(_indexed(root, since)) if since is not None else None
        directories = _chosen(index, root, only)
        looked_at = affected(index, earlier, directories) if earlier and len(directories) > _FEW else directories
        outcomes = _examine_all(index, root, rev, looked_at)
        old: set[str] = set()
        if earlier:
            suspects = sorted({each.operator for each in outcomes}.intersection(earlier.directories))
            old = set(map(fingerprint, _examine_all(earlier, root, since, suspects)))
        lines = {site: index.line(site) for each in outcomes for site in _sites(each)}
        notes = tuple(f"{path} was skipped: {reason}" for path, reason in sorted(index.skipped.items()))

    def is_known(each: Outcome) -> bool:
        return each.kind in ignore or fingerprint(each) in known or fingerprint(each) in old or _commented(each, lines)

    findings, undecided = _by_type([each for each in outcomes if not is_known(each)])
    ignored, known_undecided = _by_type(list(filter(is_known, outcomes)))
    result = Result(findings, ignored=ignored, notes=notes)
    if undecided and not result.errors:
        count = len({each.operator for each in undecided})
        result = replace(result, refusal=UnsupportedError(f"{plural(count, 'operator')} could not be decided"))
    return Audit(result, tuple(looked_at), undecided, known_undecided, lines)


def audit_one(index: Index, directory: str, ignore: Collection[Kind]) -> tuple[Result, list[Undecided]]:
    with _room_for_deep_sources():
        outcomes = examine(index, directory) if directory in index.directories else []
    lines = {site: index.line(site) for each in outcomes for site in _sites(each)}
    ignored = [each for each in outcomes if each.kind in ignore or _commented(each, lines)]
    findings, undecided = _by_type([each for each in outcomes if each not in ignored])
    return Result(findings, ignored=_by_type(ignored)[0]), list(undecided)


def _by_type(outcomes: Sequence[Outcome]) -> tuple[tuple[Finding, ...], tuple[Undecided, ...]]:
    findings = tuple(each for each in outcomes if isinstance(each, Finding))
    return findings, tuple(each for each in outcomes if isinstance(each, Undecided))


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
    whole = Operator(index, directory)
    found: dict[str, Outcome] = {}
    for kind in kinds:
        # A test's mirror is matched by its name, whichever operator of the directory writes the struct.
        for operator in [whole] if kind is tiling_layout_mismatch.KIND else whole.members:
            for each in _apply(kind, operator):
                found.setdefault(fingerprint(each), each)
    return list(found.values())


def _apply(kind: Kind, operator: Operator) -> list[Outcome]:
    try:
        with _room_for_deep_sources():
            outcomes = list(RULES[kind](operator))
    except UnsupportedError as error:
        outcomes = [Undecided(kind, operator.directory, error.what, error.site)]
    except RecursionError:
        outcomes = [Undecided(kind, operator.directory, "the source nests too deeply to follow")]
    if not operator.member:
        return outcomes
    return [
        replace(each, subject=f"{operator.member}: {each.subject}")
        if isinstance(each, Finding)
        else replace(each, reason=f"{operator.member}: {each.reason}")
        for each in outcomes
    ]


@contextlib.contextmanager
def _room_for_deep_sources() -> Iterator[None]:
    """A chain of hundreds of keys nests as deep, and the collector would scan the syntax trees over and over."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, 6000))
    try:
        with collecting_rarely():
            yield
    finally:
        sys.setrecursionlimit(limit)


def _sites(outcome: Outcome) -> tuple[Site, ...]:
    return outcome.sites if isinstance(outcome, Finding) else tuple(filter(None, [outcome.site]))


def _commented(outcome: Outcome, lines: Mapping[Site, str]) -> bool:
    return any(silences(lines[site], outcome.kind) for site in _sites(outcome))
