"""The control flow of the exact walk: branches, loops and returns, with the whole condition of each path."""

import functools
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..errors import UnsupportedError
from .conditions import NEVER
from .declarations import Function
from .flow import Exit, State, Variable
from .memory import PATH, Memory, is_fractional, path_of
from .objects import Frame, instances
from .program import ParsedSources
from .relevance import Sieve
from .syntax import UNSCOPED, Node
from .values import ALWAYS, UNKNOWN, Route, Values, known, single

RESULT: Variable = 0, "the result"
_SHORT = 10  # decisions
_MOST_ROUNDS = 8
_MOST_STEPS = 30_000


class PathWalk(Memory):
    def __init__(self, program: ParsedSources, sieve: Sieve) -> None:
        super().__init__(program, sieve)
        self._depth = 0  # of scopes
        self._deferred = False  # in a lambda, which runs at some other time

    def run(self, node: Node, frame: Frame) -> bool:
        self.heap.steps += 1
        if self.heap.steps > _MOST_STEPS:
            raise UnsupportedError("there is too much code to work out")
        if node.kind != "block":
            return super().run(node, frame)
        if node.note == UNSCOPED or all(each.kind == "declare" for each in node.parts):
            return all(self.run(each, frame) for each in node.parts)
        outer, self._depth = dict(frame.variables), self._depth + 1
        goes_on = all(self.run(each, frame) for each in node.parts)
        frame.variables, self._depth = outer, self._depth - 1
        return goes_on

    def _if(self, node: Node, frame: Frame) -> bool:
        ends = []
        for body in self._arms(self.decision(node, frame), node.parts[1:]):
            if self.run(body, frame):
                ends.append((self.state, ALWAYS))
        if ends:
            self.state = self.joined(ends)
        return bool(ends)

    def decision(self, node: Node, frame: Frame) -> Values:
        """The value of an `if`'s test."""
        return self.value(node.parts[0], frame)

    def _arms(self, test: Values, bodies: Sequence[Node]) -> Iterator[Node]:
        """Those that the path can take, each with the state set for it."""
        symbols, before = self.heap.symbols, self.state
        holds = symbols.holds(test)
        for path, body in zip((symbols.both(self.path, holds), symbols.without(self.path, holds)), bodies, strict=True):
            if path != NEVER:
                self.state = before | {PATH: known(path)}
                yield body

    def _choice(self, node: Node, frame: Frame) -> Values:
        exits = []
        for body in self._arms(self.value(node.parts[0], frame), node.parts[1:]):
            values = self.value(body, frame)
            exits.append(Exit(self.state, ALWAYS, values, False))
        return self.leave(exits)

    def leave(self, exits: Sequence[Exit]) -> Values:
        """Goes on from all of them, with the value that they give."""
        if not exits:
            return UNKNOWN
        by_result: dict[int | None, list[State]] = defaultdict(list)
        for each in exits:
            by_result[single(each.values)].append(each.state | {RESULT: each.values})
        states = [functools.reduce(self._join, group) for group in by_result.values()]
        self.state = functools.reduce(functools.partial(self._join, marked=True), states)
        return self.state.pop(RESULT)

    def joined(self, ends: Sequence[tuple[State, Route]]) -> State:
        return functools.reduce(self._join, [state for state, _ in ends])

    def _join(self, one: State, other: State, marked: bool = False) -> State:
        """With `marked`, a long condition is kept in the path alone, under a new one that the values go by.

        That suits a status, which the caller tests at once.
        """
        symbols, ours, theirs = self.heap.symbols, path_of(one), path_of(other)
        if NEVER in (ours, theirs):
            return one if theirs == NEVER else other
        path, joined = symbols.either(ours, theirs), other | one
        differing = [name for name in joined if one.get(name) is not other.get(name) and name != PATH]
        if differing:
            if symbols.both(ours, theirs) != NEVER:
                ours = symbols.without(ours, symbols.both(theirs, symbols.toss()))
            first = symbols.simplified(ours, path)
            if marked and symbols.exceeds(first, _SHORT):
                first = symbols.toss()
                path = symbols.either(symbols.both(first, ours), symbols.without(theirs, first))
        for name in differing:
            if name[0] > 0 and not (name in one and name in other):
                continue  # declared on one side only
            a, b = self._read(one, name), self._read(other, name)
            if objects := [*instances(a), *instances(b)]:
                joined[name] = dict.fromkeys(objects, ALWAYS)
            else:
                joined[name] = symbols.chosen(first, a, b)
        joined[PATH] = known(path)
        return joined

    def _loop(self, node: Node, frame: Frame) -> None:
        """One round stands for all, once nothing is known of what any round may write."""
        self.met_loop(node, frame)
        before, outer, earlier = self.state, self.writes, len(self._exits)
        written: set[Variable] = set()
        for _ in range(_MOST_ROUNDS):
            self.state = dict(before)
            for variable in sorted(written):
                self.forget(variable)
            after, self.writes, objects = dict(self.state), set(), len(self.heap.numbers)
            del self._exits[earlier:]
            self.narrow(self.heap.symbols.toss())
            variables, self._depth = dict(frame.variables), self._depth + 1
            for part in node.parts:
                state = dict(self.state)
                if not self.run(part, frame):
                    self.state = state
            frame.variables, self._depth = variables, self._depth - 1
            lasting = {
                each
                for each in self.writes
                if (each in before if each[0] > 0 else self.heap.wholes.get(each[0], each[0]) >= -objects)
            }
            if lasting <= written:
                self.state, self.writes = after, outer | written
                if node.kind == "lambda":
                    self.unsteady |= written
                return
            written |= lasting
        raise UnsupportedError("what a loop writes could not be worked out", frame.place.site())

    def _lambda(self, node: Node, frame: Frame) -> None:
        deferred, self._deferred = self._deferred, True
        super()._lambda(node, frame)
        self._deferred = deferred

    def load(self, variable: Variable) -> Values:
        values = super().load(variable)
        return UNKNOWN if self._deferred and not self.is_object(self.holder(values)) else values

    def bind_local(self, name: str, values: Values, frame: Frame) -> Variable:
        variable = frame.variables[name] = frame.number, f"{name} {self._depth}"
        self._set(variable, values)
        return variable

    def enter(self, function: Function, frame: Frame) -> Values:
        outer, self._exits = self._exits, []
        self.stack.append(function)
        if self.run(function.body, frame):
            self._exits.append(Exit(self.state, ALWAYS, UNKNOWN, False))
        self.stack.pop()
        exits, self._exits = self._exits, outer
        for each in exits:
            for variable in [name for name in each.state if name[0] == frame.number]:
                del each.state[variable]
        values = self.leave(exits)
        return UNKNOWN if is_fractional(function.returns) else values
