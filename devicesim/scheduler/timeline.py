"""Which block had which core when, in estimated cycles. It is for pictures, and nothing else reads it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Final, NamedTuple

from ..core.steps import BlockId, Pause, Step
from ..findings import Site
from ..isa.pipes import PIPE_NAMES
from .launch import Launch, Provenance

MOST_SPANS: Final = 50_000


class Seat(NamedTuple):
    cube: bool
    number: int

    def __str__(self) -> str:
        return f"{'cube' if self.cube else 'vector'} core {self.number}"


class Activity(StrEnum):
    RUNNING = "running"
    WAITING = "waiting"  # for other blocks
    STUCK = "stuck"  # waiting when the run was given up


class Stretch(NamedTuple):
    seat: Seat
    block: BlockId
    activity: Activity
    start: int
    stop: int
    label: str = ""  # what it waits in
    pipe: str = ""  # set if the span is one pipe's busy time within a running span


class Marker(NamedTuple):
    """A finding, at the end of the step in which its block met it."""

    seat: Seat
    cycle: int
    text: str


class LaunchLabel(NamedTuple):
    title: str
    stream: int
    provenance: Provenance


@dataclass
class Timeline:
    mhz: int
    seats: list[Seat]
    launches: dict[int, LaunchLabel] = field(default_factory=dict)
    spans: list[Stretch] = field(default_factory=list)
    markers: list[Marker] = field(default_factory=list)
    end: int = 0
    cut: bool = False  # later spans were dropped

    def add(self, span: Stretch) -> None:
        self.end = max(self.end, span.stop)
        self.cut = len(self.spans) >= MOST_SPANS and span.activity is not Activity.STUCK
        if not self.cut:
            self.spans.append(span)

    def append(self, later: "Timeline") -> None:
        """Another run of the scheduler, after this one."""
        shift = self.end
        self.launches |= later.launches
        self.markers += [each._replace(cycle=each.cycle + shift) for each in later.markers]
        for span in later.spans:
            self.add(span._replace(start=span.start + shift, stop=span.stop + shift))
        self.end, self.cut = shift + later.end, self.cut or later.cut


@dataclass
class _Clock:
    seat: Seat
    now: int  # on the device's clock
    own: int = 0  # the same moment on the block's
    waiting_in: str = ""
    has_run: bool = False


class TimelineRecorder:
    """A block counts cycles from its own start. This places those counts on one clock."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self._blocks: dict[BlockId, _Clock] = {}
        self._free_from: dict[Seat, int] = defaultdict(int)
        self._stream_ends: dict[int, int] = defaultdict(int)
        self._latest: dict[int, int] = defaultdict(int)  # by launch

    def started(self, launch: Launch, seats: Sequence[tuple[BlockId, Seat]]) -> None:
        """These blocks start together."""
        self.timeline.launches[launch.number] = LaunchLabel(launch.title, launch.stream, launch.provenance)
        after = [self._stream_ends[stream] for stream in launch.after]
        now = max([*after, *(self._free_from[seat] for _, seat in seats)])
        self._blocks |= {block: _Clock(seat, now) for block, seat in seats}

    def stepped(self, step: Step) -> None:
        block, clock, stop = step.block, self._blocks[step.block], step.stop
        shift, end = clock.now - clock.own, clock.now + max(1, step.cycle - clock.own)
        self.timeline.add(Stretch(clock.seat, block, Activity.RUNNING, clock.now, end))
        for pipe, start, finish in step.busy:
            if finish + shift > clock.now:
                begin = max(clock.now, start + shift)
                self.timeline.add(
                    Stretch(clock.seat, block, Activity.RUNNING, begin, finish + shift, pipe=PIPE_NAMES[pipe])
                )
        self.timeline.markers += [Marker(clock.seat, end, f"{each.kind}: {each.message}") for each in step.findings]
        clock.now, clock.own, clock.has_run = end, step.cycle, True
        clock.waiting_in = f"{stop.call} ({Site(*stop.site)})" if stop.call else ""
        self._latest[block.launch] = max(self._latest[block.launch], end)
        if stop.reason is Pause.ENDED:
            self._free_from[self._blocks.pop(block).seat] = end

    def woken(self, block: BlockId, cycle: int) -> None:
        """The blocks that it waited for are among those of its launch that have stepped."""
        clock = self._blocks[block]
        if clock.waiting_in and (now := self._latest[block.launch]) > clock.now:
            self.timeline.add(Stretch(clock.seat, block, Activity.WAITING, clock.now, now, clock.waiting_in))
            clock.now = now
        clock.own, clock.waiting_in = max(clock.own, cycle), ""

    def launch_ended(self, launch: Launch) -> None:
        self._stream_ends[launch.stream] = self._latest[launch.number]

    def given_up(self) -> None:
        """The blocks that still have cores keep them for ever, which is drawn as a stretch as long as all before it."""
        end = max(2 * self.timeline.end, 1, *(each.now + 1 for each in self._blocks.values()))
        for block, clock in self._blocks.items():
            if clock.has_run:  # one block that halts ends the round before the others have had their turn
                self.timeline.add(Stretch(clock.seat, block, Activity.STUCK, clock.now, end, clock.waiting_in))
