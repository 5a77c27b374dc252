"""The 950's mutexes. A lock holds its pipe until another pipe has reached the id's last unlock before it."""

from typing import TYPE_CHECKING, Final, NamedTuple

from ...findings import Kind, Site, Where
from ...isa.pipes import PIPE_NAMES
from .flags import Flag

if TYPE_CHECKING:
    from ..core import Core

IDS: Final = 32
ALLOCATED_IDS: Final = 28  # the toolkit keeps the rest
_PAIR_THEM = "follow each Lock with an Unlock of the same pipe and id, before the id is locked again"


class Lock(NamedTuple):
    pipe: int
    site: Where


class Mutexes:
    def __init__(self, core: "Core") -> None:
        self._core = core
        self.locked: dict[int, Lock] = {}
        self.unlocks: dict[int, Flag] = {}  # the last of each id
        self._allocated: set[int] = set()

    def lock(self, pipe: int, number: int) -> None:
        core = self._core
        core.in_range("the mutex id", number, IDS - 1)
        if held := self.locked.get(number):
            message = f"mutex {number} is locked again before pipe {PIPE_NAMES[held.pipe]} has unlocked it"
            core.report(Kind.INVALID_INSTRUCTION, message, core.here(), Site(*held.site, "locked"), fix=_PAIR_THEM)
        self.locked[number] = Lock(pipe, core.site)
        unlock = self.unlocks.pop(number, None)
        if unlock and unlock.source != pipe:
            unlock.target = pipe
            core.flags.wait(unlock)

    def unlock(self, pipe: int, number: int) -> None:
        held = self.locked.pop(number, None)
        if held is None or held.pipe != pipe:
            holder = f"pipe {PIPE_NAMES[held.pipe]}" if held else "no pipe"
            self._core.invalid(f"pipe {PIPE_NAMES[pipe]} unlocks mutex {number}, which {holder} has locked", _PAIR_THEM)
        self.unlocks[number] = Flag(pipe, pipe, f"mutex {number}")
        self._core.flags.set(self.unlocks[number])

    def allocate(self) -> int:
        free = next((each for each in range(ALLOCATED_IDS) if each not in self._allocated), None)
        if free is None:
            self._core.halt(Kind.QUEUE_MISUSE, f"all {ALLOCATED_IDS} mutex ids are taken", fix="call ReleaseMutexID")
        self._allocated.add(free)
        return free

    def release(self, number: int) -> None:
        self._allocated.discard(number)
