"""ACL's calls for devices, contexts, streams and events. A method has the name that its call has in C."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any, Final, NoReturn, Protocol

from ...core.matmul import tiler
from ...errors import UnsupportedError
from ...findings import Kind, Site
from ...host.device import Device
from .allocations import Allocations
from .executable import Executable
from .host_checks import HostChecks
from .process import Call, Process
from .streams import Point, Queue, Streams

INVALID_PARAMETER: Final = 100000
_INVALID_DEVICE = 107001
_OUT_OF_MEMORY = 207001
_CONTEXT = 1  # there is one device, and contexts keep nothing apart
_NO_DEVICE = "{} is called before aclrtSetDevice or aclrtCreateContext; on a device it would fail, with error 107002"

Work = Callable[[Queue], None]


class Capture(Protocol):
    """What takes a stream's work while a graph is made of it."""

    def add(self, stream: int, call: Call, work: Work) -> None: ...
    def record(self, stream: int, call: Call, event: int) -> None: ...
    def has_event(self, event: int) -> bool: ...
    def wait(self, stream: int, call: Call, event: int) -> None: ...


class AclError(Exception):
    """The call returns this code, and the program goes on."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


class Acl:
    """The state behind a program's calls. Each object in `families` answers those that it has a method for."""

    def __init__(self, process: Process, executable: Executable, device: Device) -> None:
        self.process = process
        self.device = device
        self.allocations = Allocations(process, device.seed)
        self.checks = HostChecks(device, executable, self.allocations)
        self.streams = Streams(device, self.checks)
        self.families: list[object] = [_Devices(self), _Streams(self)]
        self.call = Call("", 0, (), ())  # that is being answered
        self.queues: dict[int, Queue] = {0: self.streams.queues[0]}  # by handle
        self.handles: Iterator[int] = itertools.count(0x1000, 0x10)
        self.captures: dict[int, Capture] = {}  # by the stream's handle
        self.has_chosen_device = False
        self.last_message = ""

    @property
    def site(self) -> Site | None:
        """The program's line that has made the call."""
        return self.checks.site(self.call.frames, "")

    def answer(self, call: Call) -> None:
        self.call = call
        if not self.has_chosen_device and call.name in ("aclrtMalloc", "aclrtCreateStream"):
            self.has_chosen_device = True
            self.device.notes.append(_NO_DEVICE.format(call.name))
        method: Callable[..., Any] = next(getattr(it, call.name) for it in self.families if hasattr(it, call.name))
        try:
            result = method(*call.words) or 0
        except AclError as error:
            result, self.last_message = error.code, f"{call.name}: {error}"
        except MemoryError:
            if "Malloc" not in call.name:
                raise
            result, self.last_message = _OUT_OF_MEMORY, f"{call.name}: there is not that much memory"
        self.process.answer(result)

    def give(self, address: int, layout: str, value: float) -> None:
        """Through a pointer that the call was given."""
        if not address:
            raise AclError(INVALID_PARAMETER, "the pointer for its result is null")
        self.process.put(address, layout, value)

    def misuse(self, message: str) -> NoReturn:
        """Few programs look at what ACL returns, so it is a finding too."""
        self.checks.report(Kind.INVALID_INSTRUCTION, message, [self.site])
        raise AclError(INVALID_PARAMETER, message)

    def lack(self, what: str) -> NoReturn:
        raise UnsupportedError(f"{what} is not supported", self.site)

    def queue(self, handle: int) -> Queue:
        if handle not in self.queues:
            self.misuse("a stream is used that was never created, or has been destroyed")
        if handle in self.captures:
            self.lack(f"{self.call.name} on a stream that is being captured")
        return self.queues[handle]

    def give_to_stream(self, handle: int, work: Work) -> None:
        if handle in self.captures:
            self.captures[handle].add(handle, self.call, work)
        else:
            work(self.queue(handle))


class _Devices:
    def __init__(self, acl: Acl) -> None:
        self._acl = acl

    def aclInit(self, settings: int) -> None:
        self._acl.has_chosen_device |= bool(settings)  # that file may name a default device

    def aclFinalize(self) -> None:
        """Nothing needs taking down."""

    aclrtSetCurrentContext = aclFinalize

    def aclrtGetDeviceCount(self, count: int) -> None:
        self._acl.give(count, "I", 1)

    def aclrtSetDevice(self, device: int) -> None:
        if device >= 1 << 63:
            raise AclError(_INVALID_DEVICE, "a device's number is not negative")
        if device:
            self._acl.lack(f"device {device}, or any but device 0,")
        self._acl.has_chosen_device = True

    def aclrtGetDevice(self, device: int) -> None:
        self._acl.give(device, "i", 0)

    def aclrtGetRunMode(self, mode: int) -> None:
        self._acl.give(mode, "i", 1)

    def aclrtGetDeviceInfo(self, device: int, attribute: int, value: int) -> None:
        self.aclrtSetDevice(device)
        chip = self._acl.device.chip
        known = {101: chip.ai_cores, 102: chip.ai_cores, 201: chip.vector_cores, 302: chip.l2_mib << 20}
        known |= {204: chip.ub_bytes - chip.ub_reserved_bytes, 601: chip.architecture}
        if attribute not in known:
            self._acl.lack(f"attribute {attribute} of aclrtGetDeviceInfo")
        self._acl.give(value, "q", known[attribute])

    def aclrtSynchronizeDevice(self, *_: int) -> None:
        self._acl.streams.wait_for_all()

    aclrtResetDevice = aclrtResetDeviceForce = aclrtDestroyContext = aclrtSynchronizeDevice

    def aclrtCreateContext(self, context: int, device: int = 0) -> None:
        self.aclrtSetDevice(device)
        self._acl.give(context, "Q", _CONTEXT)

    aclrtGetCurrentContext = aclrtCreateContext

    def aclrtGetSocName(self, text: int, room: int) -> bool:
        return self._text(self._acl.device.chip.name, text, room)

    def aclGetRecentErrMsg(self, text: int, room: int) -> bool:
        message, self._acl.last_message = self._acl.last_message, ""
        return self._text(message, text, room)

    def _text(self, text: str, address: int, room: int) -> bool:
        self._acl.process.write(address, text.encode()[: room - 1] + b"\0")
        return bool(text)

    def choose_matmul_tiling(self, wishes: int, length: int, tiling: int) -> bool:
        acl = self._acl
        if fields := tiler.answer_to(acl.process.read(wishes, length).decode()):
            acl.process.put(tiling, f"{len(fields)}i", *fields)
            acl.device.notes.append(tiler.CHOSE_NOTE)
        return bool(fields)

    def device_only(self) -> NoReturn:
        self._acl.lack("a call of a device function from the host")


class _Streams:
    def __init__(self, acl: Acl) -> None:
        self._acl = acl
        self._events: dict[int, Point | None] = {}  # None until it is recorded

    def aclrtCreateStream(self, stream: int) -> None:
        self._acl.give(stream, "Q", handle := next(self._acl.handles))
        self._acl.queues[handle] = self._acl.streams.add()

    aclrtCreateStreamWithConfig = aclrtCreateStream

    def aclrtSynchronizeStream(self, stream: int) -> None:
        self._acl.streams.wait_for(self._acl.queue(stream).point())

    aclrtSynchronizeStreamWithTimeout = aclrtSynchronizeStream

    def aclrtStreamQuery(self, stream: int, status: int) -> None:
        """A host that asks may ask until the work is done, so it is done at once."""
        self.aclrtSynchronizeStream(stream)
        self._acl.give(status, "i", 0)

    def aclrtDestroyStream(self, stream: int) -> None:
        if not stream:
            raise AclError(INVALID_PARAMETER, "the stream is null")
        self.aclrtSynchronizeStream(stream)
        del self._acl.queues[stream]

    aclrtDestroyStreamForce = aclrtDestroyStream

    def aclrtCreateEvent(self, event: int) -> None:
        self._acl.give(event, "Q", handle := next(self._acl.handles))
        self._events[handle] = None

    aclrtCreateEventWithFlag = aclrtCreateEventExWithFlag = aclrtCreateEvent

    def _point(self, event: int) -> Point | None:
        if event not in self._events:
            self._acl.misuse("an event is used that was never created, or has been destroyed")
        return self._events[event]

    def aclrtDestroyEvent(self, event: int) -> None:
        self._point(event)
        del self._events[event]

    def aclrtRecordEvent(self, event: int, stream: int) -> None:
        self._point(event)
        if capture := self._acl.captures.get(stream):
            capture.record(stream, self._acl.call, event)
        else:
            self._events[event] = self._acl.queue(stream).point()

    def aclrtResetEvent(self, event: int) -> None:
        self._point(event)
        self._events[event] = None

    def aclrtStreamWaitEvent(self, stream: int, event: int) -> None:
        acl, point = self._acl, self._point(event)
        capture = next((each for each in acl.captures.values() if each.has_event(event)), None)
        if capture and acl.captures.get(stream) is capture:
            capture.wait(stream, acl.call, event)
            return
        queue = acl.queue(stream)
        if capture:  # which takes in this stream too
            acl.captures[stream] = capture
            capture.wait(stream, acl.call, event)
        elif point:
            queue.follow(point)

    def aclrtSynchronizeEvent(self, event: int) -> None:
        if point := self._point(event):
            self._acl.streams.wait_for(point)

    def aclrtQueryEventStatus(self, event: int, status: int) -> None:
        self.aclrtSynchronizeEvent(event)
        self._acl.give(status, "i", 1)

    def aclrtEventElapsedTime(self, time: int, start: int, end: int) -> None:
        """In milliseconds, from the launches' uncalibrated estimates."""
        first, last = self._point(start), self._point(end)
        if not first or not last:
            raise AclError(INVALID_PARAMETER, "an event has not been recorded")
        self._acl.give(time, "f", self._acl.streams.cycles_between(first, last) / (self._acl.device.chip.mhz * 1000))
