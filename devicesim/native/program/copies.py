"""ACL's calls that allocate, free, copy and fill. The pointers say which way a copy goes, and its kind is ignored."""

import functools
from typing import NamedTuple, NoReturn

import numpy as np

from ...core.operands import Region
from ...core.state.allocation import DEFINED, Buffer
from ...dtypes import Array
from ...findings import Kind
from .acl import INVALID_PARAMETER, Acl, AclError
from .allocations import Allocation, is_on_device
from .streams import Queue
from .tasks import Task, Use


class _Place(NamedTuple):
    pointer: int
    size: int
    allocation: Allocation | None  # None for the host's ordinary memory
    buffer: Buffer | None  # if it is on the device

    @property
    def part(self) -> slice:
        start = self.pointer - (self.allocation.address if self.allocation else 0)
        return slice(start, start + self.size)


class Copies:
    def __init__(self, acl: Acl) -> None:
        self._acl = acl

    def aclrtMalloc(self, pointer: int, size: int) -> None:
        if not size:
            raise AclError(INVALID_PARAMETER, "the size is 0")
        self._acl.give(pointer, "Q", self._acl.allocations.add_on_device(size, self._acl.call.frames).address)

    aclrtMallocAlign32 = aclrtMalloc

    def aclrtMallocHost(self, pointer: int, size: int) -> None:
        if not size:
            raise AclError(INVALID_PARAMETER, "the size is 0")
        self._acl.give(
            pointer, "Q", self._acl.allocations.add_on_host(min(size, 1 << 60), self._acl.call.frames).address
        )

    def aclrtFree(self, pointer: int) -> None:
        acl, title = self._acl, self._acl.call.name
        if not pointer:
            raise AclError(INVALID_PARAMETER, "the pointer is null")
        found = acl.allocations.at(pointer)
        if found is None or found.address != pointer or (found.buffer is None) != (title == "aclrtFreeHost"):
            maker = {"aclrtFree": "aclrtMalloc", "aclrtFreeHost": "aclrtMallocHost"}.get(title, "GmAlloc")
            self._out_of_bounds(f"{title} is given a pointer that {maker} did not return", found)
        if found.freed:
            self._out_of_bounds(f"{title} frees {acl.checks.name_of(found)} a second time", found)
        task = acl.streams.task(title, acl.call.frames, None)
        task.uses[found].append(Use("frees", np.array([[0, found.size]])))
        acl.checks.add(task)
        acl.allocations.free(found, acl.call.frames)

    aclrtFreeHost = GmFree = aclrtFree

    def aclrtMemcpy(self, to: int, room: int, source: int, size: int, queue: Queue | None = None) -> None:
        if size:
            self._start(self._target(to, room, size), self._place(source, size, "reads"), queue)

    def aclrtMemcpyAsync(self, to: int, room: int, source: int, size: int, stream: int) -> None:
        self._acl.give_to_stream(stream, functools.partial(self.aclrtMemcpy, to, room, source, size))

    def aclrtMemset(self, to: int, room: int, byte: int, size: int, queue: Queue | None = None) -> None:
        if size:
            self._start(self._target(to, room, size), byte & 0xFF, queue)

    def aclrtMemsetAsync(self, to: int, room: int, byte: int, size: int, stream: int) -> None:
        self._acl.give_to_stream(stream, functools.partial(self.aclrtMemset, to, room, byte, size))

    def _target(self, pointer: int, room: int, size: int) -> _Place:
        place = self._place(pointer, size, "writes")
        if size > room:
            message = f"{self._acl.call.name} is to write {size} bytes, and is told that there is room for {room}"
            self._out_of_bounds(message, place.allocation)
        return place

    def _place(self, pointer: int, size: int, verb: str) -> _Place:
        found, doing = self._acl.allocations.at(pointer), f"{self._acl.call.name} {verb}"
        if found is None:
            if not pointer or is_on_device(pointer):
                self._out_of_bounds(f"{doing} through a pointer that is {'in no allocation' if pointer else 'null'}")
            return _Place(pointer, size, None, None)
        start = pointer - found.address
        if found.freed:
            self._out_of_bounds(f"{doing} {self._acl.checks.name_of(found)}, which has been freed", found)
        if start < 0 or start + size > found.size:
            span = Region(self._acl.checks.name_of(found), 0, found.size).describe(start, start + size)
            self._out_of_bounds(f"{doing} {span}, which has {found.size} bytes", found)
        return _Place(pointer, size, found, found.buffer)

    def _out_of_bounds(self, message: str, allocation: Allocation | None = None) -> NoReturn:
        checks = self._acl.checks
        sites = [checks.site(self._acl.call.frames, self._acl.call.name)]
        if allocation:
            sites.append(checks.site(allocation.freed or allocation.made, "freed" if allocation.freed else "allocated"))
        checks.report(Kind.OUT_OF_BOUNDS, message, sites)
        checks.refused_a_copy |= "Mem" in self._acl.call.name
        raise AclError(INVALID_PARAMETER, message)

    def _start(self, target: _Place, source: _Place | int, queue: Queue | None) -> None:
        acl = self._acl
        task = acl.streams.task(acl.call.name, acl.call.frames, queue)
        places = [(target, "writes"), *([(source, "reads")] if isinstance(source, _Place) else [])]
        for place, verb in places:
            if place.allocation:
                task.uses[place.allocation].append(Use(verb, np.array([[place.part.start, place.part.stop]])))
        acl.checks.add(task)
        perform = functools.partial(self._perform, task, target, source)
        # Only memory from aclrtMallocHost can be copied behind the host's back.
        is_awaited = any(place.allocation is None for place, _ in places)
        if queue and target.buffer is None and not is_awaited:
            acl.streams.defer(queue, task, perform)
            return
        if queue:
            (acl.streams.wait_for if is_awaited else acl.streams.run)(queue.point())
        perform()

    def _perform(self, task: Task, target: _Place, source: _Place | int) -> None:
        process, states = self._acl.process, None
        sides = (target, source) if isinstance(source, _Place) else (target,)
        if any(each.allocation and each.allocation.freed and each.buffer is None for each in sides):
            return  # which is a race
        data: Array
        if isinstance(source, int):
            data = np.full(target.size, source, np.uint8)
        elif source.buffer is None:
            data = np.frombuffer(process.read(source.pointer, source.size), np.uint8)
        else:
            data = source.buffer.data[source.part]
            states = None if source.buffer.state is None else source.buffer.state[source.part]
        if target.buffer is None:
            process.write(target.pointer, data.data)
            if states is not None and isinstance(source, _Place) and source.allocation:
                self._acl.checks.copied_back(task, source.allocation, source.part.start, data, states)
            return
        target.buffer.data[target.part] = data
        if target.buffer.state is not None:
            target.buffer.state[target.part] = DEFINED if states is None else states
