"""What the driver and a core actor say to each other."""

from dataclasses import dataclass, field
from typing import Final, NamedTuple

from devicesim.core.steps import StepRequest
from devicesim.dtypes import Array

CHUNK: Final = 64 << 10  # bytes: global memory reaches an actor, and goes stale there, in chunks


def chunks_of(start: int, stop: int) -> slice:
    return slice(start // CHUNK, -(-stop // CHUNK))


class RunId(NamedTuple):
    driver: int  # its process, which an actor can watch only if the cluster is this machine's
    nonce: str


class Piece(NamedTuple):
    """Whole chunks of a buffer, as of the round's start."""

    buffer: int
    start: int
    data: Array  # Ray copies an array once, and bytes three times
    state: Array | None


class Need(NamedTuple):
    """A step is held up until the actor gets these bytes."""

    buffer: int
    start: int
    stop: int


@dataclass
class Round:
    requests: list[StepRequest]
    kernels: dict[int, bytes] = field(default_factory=dict)  # of launches that are new to the actor
    sizes: dict[int, int] = field(default_factory=dict)  # of buffers that are new to it
    stale: dict[int, Array] = field(default_factory=dict)  # the chunks that others have written since
    pieces: list[Piece] = field(default_factory=list)
