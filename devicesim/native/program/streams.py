"""A program's streams. They hold copies as well as launches, and the device knows only of the launches."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from ...core.operands import Region
from ...host.device import Device, LaunchRequest
from ...host.streams import Event, Positions, Stream, latest
from .allocations import Allocation
from .host_checks import HostChecks
from .process import Frames
from .tasks import HOST, Task, UseRecorder


class Point(NamedTuple):
    """The work that a stream had at some time."""

    clock: Positions
    launches: Event


@dataclass
class Queue:
    stream: Stream
    clock: Positions = field(default_factory=dict)

    def point(self) -> Point:
        return Point(self.clock, self.stream.record())

    def follow(self, point: Point) -> None:
        self.clock = latest(self.clock, point.clock)
        self.stream.wait(point.launches)


class _Deferred(NamedTuple):
    task: Task
    after: Event
    perform: Callable[[], None]


class Streams:
    """Launches run only when the host waits, so that all that can overlap are tried together."""

    def __init__(self, device: Device, checks: HostChecks) -> None:
        self._device = device
        self._checks = checks
        self.queues = [Queue(device.default_stream)]
        self._known: Positions = {}  # to the host
        self._waiting: dict[int, Task] = {}  # launches, by the device's number
        self._deferred: list[_Deferred] = []
        self._cycles: list[tuple[int, int, int]] = []  # the stream, the position and the estimate of each launch
        device.observe(functools.partial(UseRecorder, self._waiting))

    def add(self) -> Queue:
        self.queues.append(Queue(self._device.stream()))
        return self.queues[-1]

    def task(self, title: str, caller: Frames, queue: Queue | None) -> Task:
        """The next one of that stream, or of the host."""
        stream, clock = (queue.stream.number, latest(queue.clock, self._known)) if queue else (HOST, self._known)
        clock = {**clock, stream: clock.get(stream, 0) + 1}
        if queue:
            queue.clock = clock
        else:
            self._known = clock
        return Task(title, caller, stream, clock)

    def launch(self, queue: Queue, task: Task, request: LaunchRequest, tensors: dict[Region, Allocation]) -> None:
        task.tensors, task.stale = tensors, frozenset(each for each in tensors.values() if each.freed)
        self._waiting[self._device.submit(queue.stream, request).number] = task
        self._checks.add(task)

    def defer(self, queue: Queue, task: Task, perform: Callable[[], None]) -> None:
        """For a copy that changes nothing on the device."""
        self._deferred.append(_Deferred(task, queue.stream.record(), perform))

    def run(self, point: Point) -> None:
        """The host does not learn that this work has ended."""
        try:
            for each in [each for each in self._deferred if each.task.is_within(point.clock)]:
                each.after.synchronize()
                self._deferred.remove(each)
                each.perform()
            point.launches.synchronize()
        finally:
            # A launch that was only tried, together with the others, runs again.
            ran = [number for number in self._waiting if not self._device.is_pending(number)]
            tasks = [self._waiting.pop(number) for number in ran]
            for task in self._waiting.values():
                task.has_run = False
            self._cycles += [(each.stream, each.clock[each.stream], each.cycles) for each in tasks]
            self._checks.launches_ran(tasks)

    def wait_for(self, point: Point) -> None:
        self.run(point)
        self._known = latest(self._known, point.clock)
        self._checks.host_knows(self._known)

    def wait_for_all(self) -> None:
        points = [each.point() for each in self.queues]
        launches = Event(self._device, latest(*(each.launches.work for each in points)))
        self.wait_for(Point(latest(*(each.clock for each in points)), launches))

    def drop_copies(self) -> None:
        """The program has ended, and so has the memory that they were to fill."""
        self._deferred.clear()

    def cycles_between(self, start: Point, end: Point) -> int:
        return sum(n for stream, at, n in self._cycles if start.clock.get(stream, 0) < at <= end.clock.get(stream, 0))
