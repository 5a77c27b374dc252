"""The search for an order of admission that deadlocks, on skeletons. The real kernels must then confirm it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Final, NamedTuple

from ..core.steps import Cores
from ..errors import UnsupportedError
from .admission import groups_to_start
from .skeleton import Skeleton

STATE_LIMIT: Final = 200_000


@dataclass(frozen=True)
class Task:
    launch: int
    skeleton: Skeleton
    after: Mapping[int, int]  # for other streams, by index, how many of their tasks end first


class Place(NamedTuple):
    """Where a stream stands: the task at its head, and how many groups of that have started."""

    task: int
    started: int


State = tuple[Place, ...]


class Move(NamedTuple):
    stream: int
    admissions: int  # how many times in a row the scheduler gives that launch cores
    place: Place


class Model:
    """The scheduler's rules with the running left out."""

    def __init__(self, streams: Sequence[Sequence[Task]], chip: Cores) -> None:
        self.streams = streams
        self.chip = chip
        self.start: State = (Place(0, 0),) * len(streams)
        linked = {other for tasks in streams for task in tasks for other in task.after}
        alike: dict[Hashable, list[int]] = defaultdict(list)
        for index, tasks in enumerate(streams):
            free = index not in linked and not any(task.after for task in tasks)
            alike[tuple(task.skeleton for task in tasks) if free else index].append(index)
        self._interchangeable = list(alike.values())
        self._peaks = [[self._peak(task.skeleton) for task in tasks] for tasks in streams]
        self._later_peaks = [[*accumulate(reversed(each), _larger, initial=Cores(0, 0))][::-1] for each in self._peaks]

    def key(self, state: State) -> Hashable:
        """Equal for states that differ only by swapping identical streams."""
        return tuple(tuple(sorted(state[index] for index in alike)) for alike in self._interchangeable)

    def heads(self, state: State) -> Iterator[tuple[int, Task]]:
        """The tasks that streams and events allow to run."""
        for index, (position, _) in enumerate(state):
            if position < len(self.streams[index]):
                task = self.streams[index][position]
                if all(state[other].task >= count for other, count in task.after.items()):
                    yield index, task

    def moves(self, state: State) -> list[Move]:
        """Every way to give cores to one launch until what it holds changes."""
        heads = list(self.heads(state))
        held = [task.skeleton.held[state[index].started] for index, task in heads]
        free = Cores(self.chip.cube - sum(h.cube for h in held), self.chip.vector - sum(h.vector for h in held))
        moves = []
        for index, task in heads:
            skeleton, (position, before) = task.skeleton, state[index]
            started = before + groups_to_start(
                skeleton.group, skeleton.block_dim, skeleton.batch, before, free, self.chip
            )
            if started > before:
                admissions = 1
                while started < skeleton.block_dim and skeleton.held[started] == skeleton.held[before]:
                    started, admissions = started + 1, admissions + 1
                place = Place(position, started) if started < skeleton.block_dim else Place(position + 1, 0)
                moves.append(Move(index, admissions, place))
        return moves

    def could_fill_now(self, state: State) -> bool:
        """Whether the tasks at the heads could, at their worst, leave no room for another group."""
        return self._fills([self._peaks[index][state[index].task] for index, _ in self.heads(state)])

    def could_fill_later(self, state: State) -> bool:
        return self._fills([peaks[place.task] for peaks, place in zip(self._later_peaks, state, strict=True)])

    def _peak(self, skeleton: Skeleton) -> Cores:
        at_once = groups_to_start(skeleton.group, skeleton.block_dim, skeleton.batch, 0, self.chip, self.chip)
        return Cores(*map(max, zip(*skeleton.held[at_once:], strict=True)))

    def _fills(self, peaks: list[Cores]) -> bool:
        cube, vector = sum(each.cube for each in peaks), sum(each.vector for each in peaks)
        # A group needs at most one cube core and two vector cores.
        return cube >= self.chip.cube or vector >= max(1, self.chip.vector - 1)


def _larger(one: Cores, other: Cores) -> Cores:
    return Cores(max(one.cube, other.cube), max(one.vector, other.vector))


def find_deadlock(model: Model, worth_trying: Callable[[Model, State, list[Move]], list[Move]]) -> list[int] | None:
    """The launches to give cores to, in order, so that nothing can go on; or None if there is no such order.

    Depth first, through the moves that `worth_trying` keeps, in its order.
    """
    seen = {model.key(model.start)}
    first = worth_trying(model, model.start, model.moves(model.start))
    stack: list[tuple[State, Iterator[Move], list[int]]] = [(model.start, iter(first), [])]
    while stack:
        state, untried, _ = stack[-1]
        move = next(untried, None)
        if move is None:
            stack.pop()
            continue
        after = (*state[: move.stream], move.place, *state[move.stream + 1 :])
        if (key := model.key(after)) in seen:
            continue
        seen.add(key)
        if len(seen) > STATE_LIMIT:
            raise UnsupportedError(
                f"the search for a deadlock stopped at its bound of {STATE_LIMIT} states and had found none; "
                "try fewer streams, or --strategy random"
            )
        moves = model.moves(after)
        admitted = [model.streams[move.stream][state[move.stream].task].launch] * move.admissions
        stack.append((after, iter(worth_trying(model, after, moves)), admitted))
        if not moves and any(model.heads(after)):
            return [launch for _, _, admitted in stack for launch in admitted]
    return None
