"""The 950's mutexes, which order the pipes of one core."""

from ...isa.enums import PipeID
from ...isa.pipes import PIPE_OF
from ..core import Core


def _number(core: Core, pipe: PipeID) -> int:
    number = PIPE_OF[pipe]
    return core.halt_invalid("a mutex takes one pipe, and not PIPE_ALL") if number is None else number


def lock_mutex(core: Core, pipe: PipeID, number: int) -> None:
    core.mutexes.lock(_number(core, pipe), number)


def unlock_mutex(core: Core, pipe: PipeID, number: int) -> None:
    core.mutexes.unlock(_number(core, pipe), number)


def allocate_mutex(core: Core) -> int:
    return core.mutexes.allocate()


def release_mutex(core: Core, number: int) -> None:
    core.mutexes.release(number)
