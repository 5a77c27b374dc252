"""`race`, `out-of-bounds` and `uninitialized-read`, where the host is one of the parties."""

import itertools
import re
from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import NamedTuple

from ...core.operands import Region, first_overlap
from ...core.state.allocation import JUNK
from ...dtypes import Array
from ...findings import Finding, Kind, Site
from ...host.device import Device
from ...host.source_lines import source_line
from ...host.streams import Positions
from .allocations import Allocation, Allocations, JunkWrite
from .executable import Executable
from .process import Frames
from .tasks import HOST, Task, Use

_VARIABLE = re.compile(r"aclrtMalloc\w*\s*\([^&,]*&\s*\(?\s*([\w.]+)|(\w+)\s*=[^=;]*GmAlloc")
_IN_NO_TENSOR = re.compile(r"is in no(ne of the kernel's)? tensor")
_COPIED_BACK = "copied back"
_MOST_BYTES_KEPT = 64 << 20
_NOT_TRIED_TOGETHER = (
    "a launch that an asynchronous copy follows has run before a later one of another stream was made, "
    "so the two were checked for races and not for deadlocks"
)


class _JunkCopy(NamedTuple):
    task: Task
    allocation: Allocation
    start: int
    stop: int
    amount: int  # of the bytes between them that are junk
    write: JunkWrite | None


class UnwrittenCopy(NamedTuple):
    """A copy to the host that took bytes which nothing had written."""

    given: bytes
    if_zeroed: bytes  # had the device's memory been


def is_junk_copied_back(finding: Finding) -> bool:
    return any(site.role == _COPIED_BACK for site in finding.sites)


class HostChecks:
    def __init__(self, device: Device, executable: Executable, allocations: Allocations) -> None:
        self._allocations = allocations
        self._device = device
        self._executable = executable
        self._open: list[Task] = []  # those that the host has not waited for
        self._unordered: list[tuple[Task, Task]] = []  # until both have run
        self._raced: set[Task] = set()
        self._junk_copies: dict[Frames, _JunkCopy] = {}
        self._allocated_at: dict[Hashable, Allocation] = {}  # by the key of a kernel's finding
        self._given_host_pointers: dict[Hashable, Task] = {}  # likewise
        self.unwritten_copies: list[UnwrittenCopy] = []
        self._findings_seen = 0
        self.refused_a_copy = False  # any junk may then follow from that

    def report(self, kind: Kind, message: str, sites: Iterable[Site | None], fix: str = "", subject: str = "") -> None:
        self._device.log.add(Finding(kind, message, tuple(filter(None, sites)), fix=fix, subject=subject))

    def site(self, frames: Frames | None, role: str) -> Site | None:
        return self._executable.site(frames, role) if frames else None

    def name_of(self, allocation: Allocation) -> str:
        """That of the variable which got its address."""
        made = self.site(allocation.made, "")
        names = (
            [first or second for first, second in _VARIABLE.findall(source_line(made.file, made.line))] if made else []
        )
        if names[1:]:  # the line's calls lie in the code in their order
            calls = sorted({each.made for each in self._allocations if self.site(each.made, "") == made})
            names = [names[calls.index(allocation.made)]] if len(calls) == len(names) else []
        return names[0] if names else f"allocation {allocation.number}"

    def add(self, task: Task) -> None:
        """Races between two launches are the device's own to find, unless the first has had to run already."""
        others = (each for each in self._open if each.tensors is None or task.tensors is None or each.has_run)
        pairs = [(each, task) for each in others if not each.is_within(task.clock)]
        self._unordered += pairs
        if task.tensors is not None and any(each.tensors is not None for each, _ in pairs):
            self._device.notes.append(_NOT_TRIED_TOGETHER)
        if task.stream != HOST:
            self._open.append(task)

    def host_knows(self, clock: Positions) -> None:
        self._open = [each for each in self._open if not each.is_within(clock)]

    def launches_ran(self, tasks: Iterable[Task]) -> None:
        log = self._device.log
        news, self._findings_seen = log.findings(self._findings_seen), len(log)
        for task in tasks:
            for allocation in task.stale & task.uses.keys():
                self._used_after_free(task, allocation)
            by_name = {region.name: each for region, each in (task.tensors or {}).items()}
            for finding in (each for each in news if each.kind is Kind.OUT_OF_BOUNDS and each.subject in by_name):
                self._allocated_at.setdefault(finding.key, by_name[finding.subject])
            if task.host_pointers:
                wild = (
                    it for it in news if it.message.startswith(f"{task.title},") and _IN_NO_TENSOR.search(it.message)
                )
                self._given_host_pointers |= {each.key: task for each in wild}
        self._check_races()

    def _used_after_free(self, task: Task, allocation: Allocation) -> None:
        use, name = task.uses[allocation][0], self.name_of(allocation)
        sites = [use.line and Site(*use.line, task.title), self.site(allocation.freed, "freed")]
        message = f"{task.title} {use.verb} {name}, which was freed before the launch"
        self.report(Kind.OUT_OF_BOUNDS, message, sites, "free it after the last launch that uses it has ended", name)

    def _check_races(self) -> None:
        pairs, self._unordered = self._unordered, []
        for pair in pairs:
            if any(each.tensors is not None and not each.has_run for each in pair):
                self._unordered.append(pair)
                continue
            earlier, later = pair
            shared = (earlier.uses.keys() & later.uses.keys()) - later.stale
            for allocation in sorted(shared, key=lambda each: each.number):
                for uses in itertools.product(earlier.uses[allocation], later.uses[allocation]):
                    commute = uses[0].verb == uses[1].verb == "reads" or (uses[0].is_atomic and uses[1].is_atomic)
                    if not commute and (span := first_overlap(uses[0].spans, uses[1].spans)):
                        self._race(earlier, later, allocation, uses, span)
                        break

    def _race(
        self, earlier: Task, later: Task, allocation: Allocation, uses: tuple[Use, Use], span: tuple[int, int]
    ) -> None:
        self._raced |= {earlier, later}
        name, sites = self.name_of(allocation), list[Site | None]()
        for task, use in ((later, uses[1]), (earlier, uses[0])):
            sites += [Site(*use.line, task.title)] if use.line else []
            sites.append(self.site(task.caller, "launched" if use.line else task.title))
        what = name if uses[1].verb == "frees" else Region(name, 0, allocation.size).describe(*span)
        message = f"{_party(later)} {uses[1].verb} {what}, and {_party(earlier)} {uses[0].verb} "
        message += f"{'it' if what == name else 'them'}, with no sync between"
        fix = "order the two streams with an event, or use one stream"
        if later.stream == HOST:
            fix = f"call aclrtSynchronizeStream first: {later.title} waits for no stream"
        self.report(Kind.RACE, message, sites, fix, name)

    def copied_back(self, task: Task, allocation: Allocation, start: int, data: Array, states: Array) -> None:
        """Whether that is a finding is known only once the launches that the copy may race with have run."""
        if task.caller in self._junk_copies or not states.any():
            return
        if not (states == JUNK).any() and states.nbytes <= _MOST_BYTES_KEPT:
            self.unwritten_copies.append(UnwrittenCopy(data.tobytes(), (data * (states == 0)).tobytes()))
        chosen = states == JUNK if (states == JUNK).any() else states != 0
        first, stop = start + int(chosen.argmax()), start + len(chosen) - int(chosen[::-1].argmax())
        covering = [each for each in allocation.junk_writes if each.start <= first < each.stop]
        write = next((each for each in reversed(covering) if each.origin), covering[0] if covering else None)
        write = write if states[first - start] == JUNK else None
        self._junk_copies[task.caller] = _JunkCopy(task, allocation, first, stop, int(chosen.sum()), write)

    def finish(self) -> None:
        self._check_races()
        unknown = {task for pair in self._unordered for task in pair}
        for copy in self._junk_copies.values():
            if copy.task not in self._raced | unknown and not self.refused_a_copy:
                self._report_junk(copy)
        self._junk_copies, self._findings_seen = {}, 0

    def _report_junk(self, copy: _JunkCopy) -> None:
        name, write = self.name_of(copy.allocation), copy.write
        span = Region(name, 0, copy.allocation.size).describe(copy.start, copy.stop)
        message = (
            f"{copy.task.title} copies back {f'{copy.amount} of ' * (copy.amount < copy.stop - copy.start)}{span}, "
        )
        sites = [self.site(copy.task.caller, _COPIED_BACK)]
        fix = "write those bytes first, or keep them out of the result with a mask or a shorter count"
        if write is None:
            message += "which hold nothing that was written"
            sites.append(self.site(copy.allocation.made, "allocated"))
            fix = "check the tails and the idle blocks, or copy back fewer bytes"
        elif origin := write.origin:
            message += f"which depend on {origin}"
            sites += [Site(*write.site, "written"), Site(*origin.site, "first read")]
        else:
            message += "which depend on what was in memory before an atomic update"
            sites.append(Site(*write.site, "written"))
            fix = "zero the target first, as with aclrtMemset"
        self.report(Kind.UNINITIALIZED_READ, message, sites, fix, name)

    def completed(self, finding: Finding) -> Finding:
        """A kernel's access past an allocation, with the line that chose its size, or the pointer that is wrong."""
        if task := self._given_host_pointers.get(finding.key):
            return replace(
                finding,
                sites=(*finding.sites, *filter(None, [self.site(task.caller, "launched")])),
                details=(
                    *finding.details,
                    f"the launch is given the host's memory for {', '.join(task.host_pointers)}",
                ),
                fix="give it memory from aclrtMalloc, and fill that with aclrtMemcpy",
            )
        allocation = self._allocated_at.get(finding.key)
        made = allocation and self.site(allocation.made, "allocated")
        return replace(finding, sites=(*finding.sites, made)) if made and made not in finding.sites else finding


def _party(task: Task) -> str:
    return task.title if task.stream == HOST else f"{task.title} on stream {task.stream}"
