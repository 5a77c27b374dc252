"""A running program, and the channel to it. runtime/acl.cpp is the other end, and has the same layouts."""

import contextlib
import mmap
import os
import select
import socket
import struct
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from ...core.operands import align_up
from ...dtypes import Array
from ...errors import MachineError

Frames = tuple[int, ...]  # return addresses, the innermost first

_CALL = struct.Struct("48sQQ10Q24Q")
_ORDER = struct.Struct("4Q")
_LAST_WORDS = struct.Struct("3Q24Q")
_ALL_WORD = (1 << 64) - 1
_OVERHEARD_BYTES = 1 << 16
_LOOK_EVERY = 0.2  # seconds; a child of the program's may hold the channel open after the program has ended


class _Action(IntEnum):
    RETURN, READ, WRITE, MAP, SHARE, UNMAP = range(6)


class Call(NamedTuple):
    name: str
    thread: int
    words: tuple[int, ...]
    frames: Frames


class LastWords(NamedTuple):
    signal: int  # 0 if it did not crash
    address: int  # that it crashed on
    forked: bool  # a child of the program's has called ACL
    frames: Frames


class GoneError(Exception):
    """The program has ended, perhaps in the middle of a call."""


def _pages(size: int) -> int:
    """With one to spare, since the real allocators forgive a host that goes a little too far."""
    return align_up(size, mmap.PAGESIZE) + mmap.PAGESIZE


class Overheard:
    """A program's standard output, which is passed on in its place among what kernels print."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.last_lines = ""
        self._passed_on = 0

    def pass_on(self) -> None:
        while news := os.pread(self.file.fileno(), _OVERHEARD_BYTES, self._passed_on):
            self._passed_on += len(news)
            self.last_lines = (self.last_lines + news.decode(errors="replace"))[-_OVERHEARD_BYTES:]
            with open(1, "wb", closefd=False) as output:
                output.write(news)


class Process:
    def __init__(
        self, child: subprocess.Popen[bytes], channel: socket.socket, shared: int, output: Overheard | None
    ) -> None:
        self._pass_on = output.pass_on if output else lambda: None
        self._child = child
        self._channel = channel
        self._shared = shared
        self._shared_bytes = mmap.PAGESIZE
        self._mappings: dict[int, mmap.mmap] = {}

    def next_call(self) -> Call:
        while not select.select([self._channel], [], [], _LOOK_EVERY)[0]:
            self._pass_on()
            if self._child.poll() is not None:
                raise GoneError
        self._pass_on()
        name, thread, count, *rest = _CALL.unpack(self._receive(_CALL.size))
        return Call(name.rstrip(b"\0").decode(), thread, tuple(rest[:count]), tuple(filter(None, rest[10:])))

    def answer(self, result: int) -> None:
        self._order(_Action.RETURN, result & _ALL_WORD)

    def read(self, address: int, size: int) -> bytearray:
        self._order(_Action.READ, address, size)
        return self._receive(size)

    def write(self, address: int, data: bytes | memoryview) -> None:
        self._order(_Action.WRITE, address, len(data))
        self._send(data)

    def put(self, address: int, layout: str, *values: float) -> None:
        self.write(address, struct.pack(layout, *values))

    def map(self, size: int) -> int:
        """The address of new memory in the program."""
        return self._mapped(_Action.MAP, 0, size)

    def share(self, address: int, size: int) -> Array:
        """Zeroed memory that the program sees at that address."""
        offset, self._shared_bytes = self._shared_bytes, self._shared_bytes + _pages(size)
        os.ftruncate(self._shared, self._shared_bytes)
        self._mapped(_Action.SHARE, address, size, offset)
        try:
            self._mappings[address] = mmap.mmap(self._shared, _pages(size), offset=offset)
        except OSError as error:  # each holds a descriptor
            raise MachineError(f"cannot share more memory with the program: {error.strerror}; see `ulimit`") from None
        return np.frombuffer(self._mappings[address], np.uint8)[:size]

    def unmap(self, address: int, size: int) -> None:
        """The addresses stay reserved, so that a later use of them crashes."""
        self._mapped(_Action.UNMAP, address, size)
        if address in self._mappings:
            self._mappings.pop(address).madvise(mmap.MADV_REMOVE)

    def wait(self) -> tuple[int, LastWords]:
        """Its code as `subprocess` gives it."""
        code = self._child.wait()
        self._pass_on()
        signal, address, forked, *frames = _LAST_WORDS.unpack(os.pread(self._shared, _LAST_WORDS.size, 0))
        return code, LastWords(signal, address, bool(forked), tuple(filter(None, frames)))

    def _mapped(self, action: _Action, address: int, size: int, offset: int = 0) -> int:
        self._order(action, address, _pages(size), offset)
        if (mapped := int.from_bytes(self._receive(8), "little")) == _ALL_WORD:
            raise MemoryError
        return mapped

    def _order(self, action: _Action, address: int, size: int = 0, offset: int = 0) -> None:
        self._send(_ORDER.pack(action, address, size, offset))

    def _send(self, data: bytes | memoryview) -> None:
        try:
            self._channel.sendall(data, socket.MSG_NOSIGNAL)
        except ConnectionError:
            raise GoneError from None

    def _receive(self, size: int) -> bytearray:
        rest = memoryview(data := bytearray(size))
        with contextlib.suppress(ConnectionError):
            while rest and (count := self._channel.recv_into(rest)):
                rest = rest[count:]
        if rest:
            raise GoneError
        return data


@contextlib.contextmanager
def started(
    code: Path,
    words: Sequence[str],
    folder: Path | None,
    variables: Mapping[str, str],
    patience: float,
    output: Overheard | None,
) -> Iterator[Process]:
    """`patience` is the processor time, in seconds, that the program may spend between two calls."""
    ours, theirs = socket.socketpair()
    with ours, open(os.memfd_create("devicesim-program"), "w+b") as shared:  # noqa: PTH123 (a descriptor)
        shared.truncate(mmap.PAGESIZE)
        passed = theirs.fileno(), shared.fileno()
        link = f"{passed[0]} {passed[1]} {min(max(1, int(patience * 1000)), 1 << 40)}"
        settings = {**os.environ, **variables, "DEVICESIM_PROGRAM": link}
        with theirs:
            try:
                child = subprocess.Popen(
                    words,
                    executable=code,
                    cwd=folder,
                    env=settings,
                    pass_fds=passed,
                    stdout=output.file if output else None,
                )
            except OSError as error:
                raise MachineError(f"this machine cannot run the compiled program: {error.strerror}") from None
        with child:
            try:
                yield Process(child, ours, shared.fileno(), output)
            finally:
                child.kill()
