"""A kernel waits for all of its blocks, and a tiling path that launches it never sets batch mode."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ...errors import UnsupportedError
from ...findings import Finding, Kind, Site
from ...host.silencing import silences
from ...trees.targets import Target
from ..coverage import Coverage
from ..declarations import Function
from ..hosts import SETTER, HostSide
from ..kernel_walks import BARRIER_NAME, SYNC_WORDS, Sync, TemplateKey
from ..kernels import KernelEntry, entries
from ..macros import WORD
from ..operators import Operator
from ..program import ParsedSources
from ..relevance import TilingSlice
from ..tilings import Launch, Mode, TilingWalk
from ..values import AtLeast, compatible
from . import Undecided

KIND = Kind.SYNC_WITHOUT_BATCH
_MOST_KEYS = 8
_SYNC_CALL = re.compile(rf"(?P<declared>void [\w<>, :]*?)?\b(?:{'|'.join(SYNC_WORDS)})\s*[<(]")
# Every sync's name and every barrier's has one of these.
_SIGNS = re.compile(rb"ync_?[Aa]ll|ync_?[Cc]ore|ores?_?[Ss]ync|oft_?[Ss]ync|rossCoreSet|arrier\w*\([^;]*\)\s*\{")


@dataclass(frozen=True)
class _Reach:
    """A launch that may run a sync."""

    launch: Launch
    sync: Sync
    key: int | None
    sure: bool  # that the launch picks this branch of the kernel
    bypassed: bool = False  # the tiling sets the mode under a test that this key fails


@dataclass
class _Tests:
    """Works out the tests that lead to a mode and to a sync. That is slow, so it is done on demand."""

    kernel: KernelEntry
    host: HostSide
    launches: Sequence[Launch]

    @cached_property
    def _coverage(self) -> Coverage | None:
        with _giving_up():
            return Coverage(self.host)
        return None

    def _others(self, reach: _Reach) -> set[str | Site]:
        return {each.origin for each in self.launches} - {reach.launch.origin}

    def cover(self, reach: _Reach) -> bool:
        with _giving_up():
            site, coverage = reach.sync.event.site, self._coverage
            return coverage is not None and coverage.covers(self.kernel, site, reach.key, self._others(reach))
        return False

    def settled(self, reach: _Reach) -> _Reach:
        """With the mode that the launch has when it comes to that sync, if there is only one."""
        if reach.launch.one_block or self.cover(reach):
            return replace(reach, launch=replace(reach.launch, mode=Mode.BATCH))
        site, coverage = reach.sync.event.site, self._coverage
        with _giving_up():
            for key in coverage.bare_keys(self.kernel, site, reach.key, self._others(reach)) if coverage else ():
                launch = replace(reach.launch, key=key, mode=Mode.NORMAL)
                if isinstance(key, int):
                    return replace(reach, launch=launch, bypassed=True)
                for each in _reaches(self.kernel, launch, self.launches):
                    if each.sure and each.sync.event.site == site:
                        return replace(each, bypassed=True)
        return reach


def _giving_up() -> contextlib.AbstractContextManager[None]:
    """What is too much to work out stays undecided, and the operator's other launches are still judged."""
    return contextlib.suppress(UnsupportedError, RecursionError)


def check(operator: Operator) -> Iterator[Finding | Undecided]:
    syncing: dict[Target, list[KernelEntry]] = {}
    if not operator.kernel_may_match(_SIGNS):
        return
    for architecture in operator.architectures:
        for program in filter(_may_sync, operator.kernels(architecture)):
            kernels = entries(program, SYNC_WORDS)
            if not kernels:
                yield _undecided(operator, "no kernel entry could be read", Site(program.units[-1].path, 1))
            for stray in _stray_syncs(program):
                yield _undecided(operator, "this file has a sync outside any function that could be parsed", stray)
            syncing.setdefault(architecture, []).extend(each for each in kernels if each.under(None).syncs)
    for gap, site in operator.gaps.items():
        yield _undecided(operator, f"the kernel may sync out of sight: {gap}", site)
    if not any(syncing.values()):
        return
    registered = operator.registrations(operator.host)
    part = TilingSlice(operator.host)
    if unread := operator.index.unread(operator.host):
        yield _undecided(operator, f"the kernel syncs, and {unread[0]} was not read", None)
        return
    walks = {
        each: TilingWalk(HostSide(operator.host, operator.name, operator.tiling_function, registered, each, part))
        for each in syncing
        if syncing[each]
    }
    unmet = _unmet_setter(operator, list(walks.values()))
    faults: dict[str, list[tuple[Target, _Reach]]] = defaultdict(list)
    for architecture, kernels in syncing.items():
        for kernel in kernels:
            for outcome in _judge(operator, architecture, kernel, walks[architecture], unmet):
                if isinstance(outcome, _Reach):
                    faults[outcome.launch.owner].append((architecture, outcome))
                else:
                    yield outcome
    for group in faults.values():
        yield _finding(operator, group)


def _may_sync(program: ParsedSources) -> bool:
    polls = (unit.text for unit in program.units if "while" in unit.text)
    return program.mentions(*SYNC_WORDS) or any(
        BARRIER_NAME.search(name) for text in polls for name in re.findall(r"void (?:[\w<>, ]+::)?(\w+)\(", text)
    )


def _stray_syncs(program: ParsedSources) -> Iterator[Site]:
    """The first in each file that has one outside any function, where no walk can come to it."""
    for unit in program.units:
        if any(word in unit.text for word in SYNC_WORDS) and (calls := list(_SYNC_CALL.finditer(unit.text))):
            texts = (each.text for each in program.every(Function) if each.place.file == unit.path)
            declared = sum(bool(each["declared"]) for each in calls)
            if sum(len(_SYNC_CALL.findall(text)) for text in texts) < len(calls) - declared:
                yield Site(unit.path, unit.text.count("\n", 0, calls[0].end()) + 1)


def _undecided(operator: Operator, reason: str, site: Site | None) -> Undecided:
    return Undecided(KIND, operator.directory, reason, site)


def _unmet_setter(operator: Operator, walks: Sequence[TilingWalk]) -> Function | None:
    """A function of the operator's own that sets the mode and is used, yet that no walk came to."""
    functions = list(operator.host.every(Function))
    entered = {each for walk in walks for each in walk.entered}
    for function in functions:
        if SETTER in function.words and function not in entered and function.place.file in operator.files("op_host"):
            callers = [each for each in entered if function.name in each.words]
            if any(function.name in walk.unfollowed for walk in walks) and callers:
                return function
    return None


def _judge(
    operator: Operator, architecture: Target, kernel: KernelEntry, walk: TilingWalk, unmet: Function | None
) -> Iterator[_Reach | Undecided]:
    launches = walk.launches()
    if architecture.regbase and any(each.regbase for each in launches):
        # Beside code that is marked for arch35, unmarked code counts only if its key is one of this kernel's.
        launches = [each for each in launches if each.regbase or _is_key_of(kernel, each.key)]
    elif not architecture.regbase:
        launches = [each for each in launches if not each.regbase] or launches
    first = kernel.under(None).syncs[0].event
    if not launches:
        if not any(1 in each.values for each in walk.setters):
            where = f"goes on in {walk.escapes[0].name}, outside the tree" if walk.escapes else "was not found"
            yield _undecided(operator, f"the {architecture.name} kernel syncs, and its tiling {where}", first.site)
        return
    reaches = [each for launch in launches for each in _reaches(kernel, launch, launches)]
    tests = _Tests(kernel, walk.host, walk.launches())
    reaches = [tests.settled(each) if each.launch.mode is Mode.CONDITIONAL else each for each in reaches]
    covered = [each for each in reaches if each.launch.mode is not Mode.NORMAL]
    none_set = all(each.mode is Mode.NORMAL for each in launches)
    claimed = {(each.sync.event.site, each.key) for each in covered if each.sure}
    shared = {(each.sync.event.site, each.key) for each in covered}
    launches_elsewhere = any(not any(compatible(e.route, each.route) for each in launches) for e in walk.escapes)
    # A branch that no launch in batch mode can take is some other launch's. The surest of them answers for it.
    answering: dict[tuple[Site, int | None], _Reach] = {}
    for each in sorted(reaches, key=lambda each: (not each.sure, each.launch.key is None)):
        branch = each.sync.event.site, each.key
        if branch not in shared and not each.launch.one_block and (each.sure or not launches_elsewhere):
            answering.setdefault(branch, each)
    covered_sites = {each.sync.event.site for each in covered}
    if none_set and not reaches:
        reason = f"the {architecture.name} tiling sets no batch mode, and no key worked out for it leads to this sync"
        yield _undecided(operator, reason, first.site)
    for reach in reaches:
        launch, sync = reach.launch, reach.sync
        site, about = sync.event.site, f"{launch.owner} ({architecture.name})"
        if launch.mode is Mode.BATCH or launch.one_block:
            continue
        if launch.mode is Mode.CONDITIONAL:
            reason = f"{about} sets batch mode under a test that is not shown to hold whenever the kernel syncs"
            yield _undecided(operator, reason, launch.setter)
        elif launch.mode is Mode.UNKNOWN:
            yield _undecided(operator, f"the mode that {about} sets is not a known constant", launch.setter)
        elif not reach.sure and answering.get((site, reach.key)) is not reach:
            if (site, reach.key) not in claimed and (site, reach.key) not in answering:
                yield _undecided(operator, f"{about} sets no batch mode, and its key may lead to this sync", site)
        elif sync.doubt:
            if not any(each.sync.event.site == site and not each.sync.doubt for each in reaches):
                yield _undecided(operator, f"{about} sets no batch mode, and may sync: {sync.doubt}", site)
        elif site in covered_sites and _is_conditional(sync):
            reason = f"{about} sets no batch mode, and shares a kernel that syncs only under a run-time test"
            if not tests.cover(reach):
                yield _undecided(operator, reason, site)
        elif unmet:
            yield _undecided(operator, f"the call to {unmet.title}, which sets the mode, was not followed", site)
        elif escapes := [each for each in walk.escapes if each.route <= launch.route]:
            reason = f"{about} sets no batch mode, unless {escapes[0].name} does, which is not in the tree"
            yield _undecided(operator, reason, escapes[0].site)
        else:
            yield reach


def _is_conditional(sync: Sync) -> bool:
    return any(not re.search(r"(?i)_core\b|core_?type|workspace|userWS|nullptr", test) for test in sync.tests)


def _is_key_of(kernel: KernelEntry, key: Hashable) -> bool:
    if isinstance(key, TemplateKey):
        return bool(kernel.entry.generics) and (key.last_only or len(key.arguments) >= len(kernel.entry.generics))
    return key in kernel.keys


def _reaches(kernel: KernelEntry, launch: Launch, launches: Sequence[Launch]) -> Iterator[_Reach]:
    key = launch.key
    if kernel.entry.generics and not kernel.keys:
        walk = kernel.under(key if isinstance(key, TemplateKey) else None)
        # A plain number is the key of another architecture's kernel, unless the tiling knows no other kind.
        if isinstance(key, int) and any(isinstance(each.key, TemplateKey) for each in launches):
            return
        for sync in walk.syncs:
            open_tests = any(walk.open_parameters.intersection(WORD.findall(test)) for test in sync.tests)
            yield _Reach(launch, sync, None, not open_tests)
    elif not kernel.keys:
        yield from (_Reach(launch, sync, None, True) for sync in kernel.under(None).syncs)
    elif not isinstance(key, TemplateKey) or kernel.entry.generics:
        keys, sure = _candidate_keys(kernel, key, launches)
        for each in keys:
            yield from (_Reach(launch, sync, each, sure) for sync in kernel.under(each).syncs)


def _candidate_keys(kernel: KernelEntry, key: Hashable, launches: Sequence[Launch]) -> tuple[list[int], bool]:
    """The kernel's keys that a launch may have, and whether one that syncs is surely among its own."""
    if isinstance(key, int):
        if any(each.key in kernel.keys or not isinstance(each.key, int) for each in launches):
            return [key] * (key in kernel.keys), True
        key = None  # none of the keys worked out is the kernel's, so the working is not to be trusted
    keys = kernel.keys
    if {each.key for each in launches}.issuperset(keys):
        return [], False  # other launches account for every key, so this one is for another kernel
    if isinstance(key, AtLeast):
        # A key is a sum of decimal weights, so the unknown terms fill the zeros at the end of the known one.
        room = 10 ** (len(str(key.base)) - len(str(key.base).rstrip("0")))
        keys = [each for each in keys if key.base <= each < key.base + room] or keys
    return keys, all(kernel.under(each).syncs for each in keys)


def _finding(operator: Operator, group: Sequence[tuple[Target, _Reach]]) -> Finding:
    def obscurity(each: _Reach) -> tuple[bool, bool, int]:
        # A comment on one sync must not hide the others.
        return silences(operator.index.line(each.sync.event.site), KIND), not each.sure, len(each.sync.tests)

    reach = min((each for _, each in group), key=obscurity)
    launch, event = reach.launch, reach.sync.event
    names = " and ".join(dict.fromkeys(architecture.name for architecture, _ in group))
    keys = [str(key) for key in sorted({each.key for _, each in group if each.key is not None})]
    details = ["path: " + " -> ".join(each.title for each in event.calls)]
    if keys:
        more = f" and {len(keys) - _MOST_KEYS} more" if keys[_MOST_KEYS:] else ""
        details.append(f"tiling keys that sync: {', '.join(keys[:_MOST_KEYS])}{more}")
    if others := sorted({str(each.sync.event.site) for _, each in group} - {str(event.site)}):
        details.append(f"also syncs at {', '.join(others[:_MOST_KEYS])}")
    context = re.search(r"(\w+)\s*->\s*Set(?:BlockDim|TilingKey)", launch.function.text)
    lack = "never sets batch mode"
    fix = f"add `{context[1] if context else 'context_'}->{SETTER}(1);` to {launch.function.title} ({launch.site})"
    if reach.bypassed:
        lack, fix = "sets batch mode only for other keys", f"widen the test around {SETTER} ({launch.setter}), or {fix}"
    return Finding(
        KIND,
        f"{operator.name} calls {event.name} on {names}, and {launch.owner} {lack}",
        (
            replace(launch.site, role=f"{launch.function.title} lacks the call"),
            replace(event.site, role="the sync"),
            event.calls[0].place.site("the kernel entry"),
        ),
        details=tuple(details),
        fix=fix,
        subject=f"{launch.owner} on {names}",
        operator=operator.directory,
    )
