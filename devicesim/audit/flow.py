"""Runs statements, folding what is constant and taking both arms of every other test.

Each test that stays open gets a number, so that two events can be told to lie on different arms of it.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from ..findings import Site
from .declarations import Function
from .objects import Frame, Types, instances
from .program import ParsedSources
from .relevance import FAILURE, Sieve
from .syntax import Node
from .values import ALWAYS, UNKNOWN, Route, Values, binary, gather, known, truth, unary

_WALKED = ("declare", "block", "return")
_FAILED_TEST = re.compile(r"!=\s*(ge::)?(GRAPH_)?SUCCESS|SUCCESS\s*!=|==\s*(ge::)?GRAPH_FAILED")

Variable = tuple[int, str]  # the frame's number, or 0 for a data member of any object
State = dict[Variable, Values]


@dataclass(frozen=True)
class Test:
    values: Values
    text: str
    site: Site


@dataclass(frozen=True)
class Exit:
    state: State
    route: Route
    values: Values
    failed: bool


class Flow(Types, ABC):
    """Subclasses say which variables are worth following."""

    def __init__(self, program: ParsedSources, sieve: Sieve) -> None:
        super().__init__(program)
        self._sieve = sieve
        self.tests: list[Test] = []
        self.route: Route = ALWAYS
        self.state: State = {}
        self.stack: list[Function] = []
        self.failing_arms: set[tuple[int, int]] = set()  # those that only return a failure
        self._exits: list[Exit] = []
        self._failing = False
        self._fixed: set[Variable] = set()
        self._alternatives: set[Variable] = set()  # declared under an #if that is not settled

    @abstractmethod
    def call(self, node: Node, frame: Frame) -> Values: ...

    @abstractmethod
    def construct(self, made: Values, nodes: Sequence[Node], given: Sequence[Values], frame: Frame) -> None: ...

    @abstractmethod
    def initialise(self, node: Node, frame: Frame) -> None:
        """One of a constructor's initialisers."""

    def test(self, node: Node, frame: Frame) -> Values:
        return self.value(node, frame)

    def follows(self, declared: Node) -> bool:
        return True

    def unset(self, name: str) -> Values:
        """The value of a data member that the walk has not assigned."""
        return UNKNOWN

    def met_loop(self, loop: Node, frame: Frame) -> None:
        pass

    def after_return(self, test: Test) -> Route:
        """What is known of the paths that go on, when some have returned under a further test."""
        return ALWAYS

    def open_test(self, test: Test) -> int:
        self.tests.append(test)
        return len(self.tests) - 1

    def run(self, node: Node, frame: Frame) -> bool:
        """Whether execution goes on after the statement."""
        if node.kind == "block":
            for each in node.parts:
                if each.kind not in _WALKED and (written := self._sieve.written(each)) is not None:
                    self._forget(written, frame)
                elif not self.run(each, frame):
                    return False
            return True
        if node.kind == "if":
            return self._if(node, frame)
        if node.kind == "return":
            values = self.value(node.parts[0], frame) if node.parts else UNKNOWN
            word = node.parts[0].word if node.parts and node.parts[0].kind == "name" else ""
            failed = bool(FAILURE.fullmatch(word) or (word and self._failing and "SUCCESS" not in word))
            self._exits.append(Exit(self.state, self.route, values, failed))
            return False
        if node.kind == "loop":
            self._loop(node, frame)
        elif node.kind == "declare":
            self.declare(node, frame)
        else:
            self.value(node, frame)
        return True

    def _forget(self, written: Sequence[Node], frame: Frame) -> None:
        """Code that is not walked may have changed them. An object keeps its class."""
        for node in written:
            variable = self.variable(node, frame)
            if variable in self.state and variable not in self._fixed and not any(instances(self.state[variable])):
                self.store(node, UNKNOWN, frame)

    def _if(self, node: Node, frame: Frame) -> bool:
        while (holds := truth(values := self.test(node.parts[0], frame), self.route)) is not None:
            node = node.parts[1 if holds else 2]
            if node.kind != "if":
                return self.run(node, frame)
        test = self.open_test(Test(values, node.note, Site(frame.place.file, node.line)))
        before, route, failing, ends = self.state, self.route, self._failing, []
        earlier = len(self._exits)
        for arm, body in ((1, node.parts[1]), (0, node.parts[2])):
            self.state, self.route = dict(before), route | {(test, arm)}
            self._failing = bool(arm and _FAILED_TEST.search(node.note))
            before_arm = len(self._exits)
            if self.run(body, frame):
                ends.append((self.state, self.route))
            elif all(each.failed for each in self._exits[before_arm:]):
                self.failing_arms.add((test, arm))
        self._failing = failing
        # An arm that fails launches nothing, so it is no condition on what follows.
        if ends:
            self.state = self.joined(ends)
            returned = not all(each.failed for each in self._exits[earlier:])
            self.route = frozenset.intersection(*(each for _, each in ends)) if returned else route
            if returned and self.route == route:
                self.route |= self.after_return(self.tests[test])
        return bool(ends)

    def joined(self, ends: Sequence[tuple[State, Route]]) -> State:
        first = ends[0][0]
        if len(ends) == 1:
            return first
        changed = {name for state, _ in ends[1:] for name, values in state.items() if first.get(name) is not values}
        changed.update(name for state, _ in ends[1:] for name in first.keys() - state.keys())
        return first | {
            name: gather(
                (value, needs | route if value is not None else ALWAYS)
                for state, route in ends
                for value, needs in self._read(state, name).items()
            )
            for name in changed
        }

    def _read(self, state: State, variable: Variable) -> Values:
        return state.get(variable) or (UNKNOWN if variable[0] else self.unset(variable[1]))

    def _loop(self, node: Node, frame: Frame) -> None:
        self.met_loop(node, frame)
        targets = [each.parts[0] for each in node.descendants() if each.kind == "assign"]
        route, before = self.route, self.state
        self.state = dict(before)
        for part in node.parts:
            for target in targets:
                self.store(target, UNKNOWN, frame)
            self.run(part, frame)
        self.route, self.state = route, self.joined([(dict(self.state), ALWAYS), (before, ALWAYS)])
        for target in targets:
            self.store(target, UNKNOWN, frame)

    def declare(self, node: Node, frame: Frame) -> None:
        if node.parts[-1].kind == "lambda" and self.stack and self.stack[-1].text.count(node.word) == 1:
            return  # it is never called
        given = [self.value(each, frame) for each in node.parts[1:]]
        values = self.type_of(node.parts[0], frame)
        if any(instances(values)):
            if not (len(given) == 1 and any(instances(given[0])) and re.search("pointer|reference", node.note)):
                self.construct(values, node.parts[1:], given, frame)
            else:
                values = given[0]
        elif len(given) == 1 and "array" not in node.note:
            followed = self.follows(node) or any(instances(given[0]))
            values = given[0] if followed else UNKNOWN
        if "reference" in node.note and len(given) == 1 and (target := self.variable(node.parts[1], frame)):
            frame.variables[node.word] = target
            if any(instances(values)):
                self.state[target] = values
            return
        variable = frame.variables[node.word] = frame.number, node.word
        if "alternative" in node.note:
            if variable in self._alternatives:
                values = gather([*self._read(self.state, variable).items(), *values.items()])
            self._alternatives.add(variable)
        self._set(variable, values)
        if "const" in node.note:
            self._fixed.add(variable)

    def variable(self, node: Node, frame: Frame) -> Variable | None:
        if node.kind == "unary" and node.word in ("*", "&"):
            return self.variable(node.parts[0], frame)
        if node.kind == "name":
            return frame.variables.get(node.word, (0, node.word))
        return (0, node.word) if node.kind == "field" else None

    def store(self, target: Node, values: Values, frame: Frame) -> None:
        if variable := self.variable(target, frame):
            self._set(variable, values)

    def _set(self, variable: Variable, values: Values) -> None:
        if values is UNKNOWN and (variable[0] or self.unset(variable[1]) is UNKNOWN):
            self.state.pop(variable, None)
        else:
            self.state[variable] = values

    def value(self, node: Node, frame: Frame) -> Values:
        kind, parts = node.kind, node.parts
        if kind == "name":
            return self.name(node, frame)
        if kind == "number":
            return known(int(node.word))
        if kind == "call":
            return self.call(node, frame)
        if kind == "field":
            holder = self.value(parts[0], frame)
            return self.state.get((0, node.word)) or self.member(holder, node.word) or self.unset(node.word)
        if kind == "binary":
            left = self.value(parts[0], frame)
            if node.word in ("&&", "||") and truth(left, self.route) is (node.word == "||"):
                return known(int(node.word == "||"))
            return binary(node.word, left, self.value(parts[1], frame))
        if kind == "unary":
            return unary(node.word, self.value(parts[0], frame))
        if kind == "assign":
            values = self.value(parts[1], frame)
            if node.word != "=":
                values = binary(node.word[:-1], self.value(parts[0], frame), values)
            self.store(parts[0], values, frame)
            return values
        if kind == "choice":
            return self._choice(node, frame)
        if kind == "initialise":
            self.initialise(node, frame)
        elif kind == "lambda":
            self._lambda(node, frame)
        else:
            for each in parts:
                self.value(each, frame)
        return UNKNOWN

    def name(self, node: Node, frame: Frame) -> Values:
        if node.scope is None and node.word in frame.variables:
            variable = frame.variables[node.word]
            if node.word in frame.types and variable not in self.state:
                return frame.types[node.word]
            return self._read(self.state, variable)
        if node.word == "this" and frame.this:
            return known(frame.this)
        if values := self.state.get((0, node.word)):
            return values
        if frame.this and (values := self.member(known(frame.this), node.word)):
            return values
        values = self.type_of(node, frame)
        return self.unset(node.word) if values is UNKNOWN else values

    def local(self, name: str, frame: Frame) -> Values:
        return self.state.get(frame.variables[name], UNKNOWN)

    def _choice(self, node: Node, frame: Frame) -> Values:
        values = self.value(node.parts[0], frame)
        holds = truth(values, self.route)
        if holds is not None:
            return self.value(node.parts[1 if holds else 2], frame)
        test, route = self.open_test(Test(values, node.note, Site(frame.place.file, node.line))), self.route
        found: list[tuple[Hashable, Route]] = []
        for arm, body in ((1, node.parts[1]), (0, node.parts[2])):
            self.route = route | {(test, arm)}
            found += [(value, needs | {(test, arm)}) for value, needs in self.value(body, frame).items()]
        self.route = route
        return gather(found)

    def _lambda(self, node: Node, frame: Frame) -> None:
        """It may run at any time, or never."""
        saved, self._exits = self._exits, []
        self._loop(node, frame)
        self._exits = saved
