"""ACL's graphs. What is given to a stream while it is captured runs only when the graph does, each time."""

from dataclasses import dataclass, field
from typing import NamedTuple

from .acl import Acl, Work
from .process import Call
from .streams import Point, Queue


class _Step(NamedTuple):
    stream: int
    call: Call
    work: Work


@dataclass
class _Graph:
    """It is a `Capture` until that ends."""

    origin: int  # the stream on which its capture began
    steps: list[_Step] = field(default_factory=list)
    after_stream: dict[int, frozenset[int]] = field(default_factory=dict)  # the tasks that each has come to follow
    after_event: dict[int, frozenset[int]] = field(default_factory=dict)
    points: dict[int, Point] = field(default_factory=dict)  # of its events, while it runs
    branches: dict[int, Queue] = field(default_factory=dict)  # its own, in place of the other captured streams

    def add(self, stream: int, call: Call, work: Work) -> None:
        self.after_stream[stream] |= {len(self.steps)}
        self.steps.append(_Step(stream, call, work))

    def record(self, stream: int, call: Call, event: int) -> None:
        self.after_event[event] = self.after_stream[stream]
        self.steps.append(_Step(stream, call, lambda queue: self.points.update({event: queue.point()})))

    def has_event(self, event: int) -> bool:
        return event in self.after_event

    def wait(self, stream: int, call: Call, event: int) -> None:
        self.after_stream[stream] = self.after_stream.get(stream, frozenset()) | self.after_event[event]
        self.steps.append(_Step(stream, call, lambda queue: queue.follow(self.points[event])))


class Graphs:
    def __init__(self, acl: Acl) -> None:
        self._acl = acl
        self._open: dict[int, _Graph] = {}  # by the stream on which each began
        self._finished: dict[int, _Graph] = {}  # by handle

    def aclmdlRICaptureBegin(self, stream: int) -> None:
        self._acl.queue(stream)
        self._acl.captures[stream] = self._open[stream] = _Graph(stream, after_stream={stream: frozenset()})

    def aclmdlRICaptureEnd(self, stream: int, graph: int) -> None:
        acl = self._acl
        if stream not in self._open:
            acl.misuse("aclmdlRICaptureEnd is given a stream on which no capture has begun")
        ended = self._open.pop(stream)
        for each in ended.after_stream:
            del acl.captures[each]
        if not all(each <= ended.after_stream[stream] for each in ended.after_stream.values()):
            acl.misuse("a capture ends before its first stream has waited for the work of one that joined it")
        acl.give(graph, "Q", handle := next(acl.handles))
        self._finished[handle] = ended

    def aclmdlRIExecuteAsync(self, handle: int, stream: int) -> None:
        acl, graph, queue = self._acl, self._graph(handle), self._acl.queue(stream)
        for step in graph.steps:
            if step.stream != graph.origin and step.stream not in graph.branches:
                graph.branches[step.stream] = acl.streams.add()
            acl.call = step.call
            step.work(graph.branches.get(step.stream, queue))

    def aclmdlRIDestroy(self, handle: int) -> None:
        self._graph(handle)
        del self._finished[handle]

    def aclmdlRIDebugJsonPrint(self, handle: int) -> None:
        self._graph(handle)
        self._acl.device.notes.append("aclmdlRIDebugJsonPrint writes no file here")

    def _graph(self, handle: int) -> _Graph:
        if handle not in self._finished:
            self._acl.misuse("a graph is used that was never captured, or has been destroyed")
        return self._finished[handle]
