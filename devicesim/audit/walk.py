"""Follows calls through a program, folding what is constant and taking both arms of every other test.

Each test that stays open gets a number, so that two events can be told to lie on different arms of it.
"""

import itertools
import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from ..errors import UnsupportedError
from ..findings import Site
from .declarations import Class, Function, Parameter
from .objects import Frame, Instance, Types, instances
from .program import Program, nearest
from .relevance import FAILURE, Sieve
from .syntax import Node
from .values import ALWAYS, UNKNOWN, Route, Values, binary, gather, known, truth, unary

_MOST_DEPTH = 100
_MOST_CALLS = 30_000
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
class Event:
    """Something that a rule looks for, and how the walk came to it."""

    site: Site
    route: Route
    calls: tuple[Function, ...]
    values: Values = field(default_factory=lambda: UNKNOWN)
    name: str = ""


@dataclass(frozen=True)
class _Exit:
    state: State
    route: Route
    values: Values
    failed: bool


class Walk(Types):
    """Subclasses say which calls matter, and which variables are worth following."""

    def __init__(self, program: Program, sieve: Sieve) -> None:
        super().__init__(program)
        self._sieve = sieve
        self.tests: list[Test] = []
        self.route: Route = ALWAYS
        self.state: State = {}
        self.stack: list[Function] = []
        self.entered: set[Function] = set()
        self.failing_arms: set[tuple[int, int]] = set()  # those that only return a failure
        self._exits: list[_Exit] = []
        self._frames = itertools.count(1)
        self._failing = False
        self._fixed: set[Variable] = set()
        self._alternatives: set[Variable] = set()  # declared under an #if that is not settled

    def intercept(self, call: Node, given: Sequence[Values], frame: Frame) -> Values | None:
        """The value of a call that the subclass models."""
        return None

    def enters(self, function: Function, outputs: Sequence[Node]) -> bool:
        """`outputs` are the arguments that it may write."""
        return function not in self.stack

    def skipped(self, function: Function, frame: Frame) -> Values:
        """The value of a call that is not entered."""
        return UNKNOWN

    def test(self, node: Node, frame: Frame) -> Values:
        return self.value(node, frame)

    def follows(self, declared: Node) -> bool:
        return True

    def unset(self, name: str) -> Values:
        """The value of a data member that the walk has not assigned."""
        return UNKNOWN

    def unresolved(self, call: Node, given: Sequence[Values], frame: Frame) -> Values:
        return UNKNOWN

    def met_loop(self, loop: Node, frame: Frame) -> None:
        pass

    def event(self, node: Node, frame: Frame, values: Values = UNKNOWN, name: str = "") -> Event:
        return Event(Site(frame.place.file, node.line), self.route, tuple(self.stack), values, name)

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
            self._exits.append(_Exit(self.state, self.route, values, failed))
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

    def construct(self, made: Values, nodes: Sequence[Node], given: Sequence[Values], frame: Frame) -> None:
        for each in instances(made):
            found = [(method, each) for method in self.program.methods(each.declared, each.declared.name)]
            self.call_any(found, each, Node("name"), nodes, given, frame)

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
            return self._call(node, frame)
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
            self._initialise(node, frame)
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

    def _initialise(self, node: Node, frame: Frame) -> None:
        given = [self.value(each, frame) for each in node.parts]
        bases = [each for each in self.lineage(frame.this) if each.declared.name == node.word] if frame.this else []
        if bases:
            found = [(method, bases[0]) for method in self.program.methods(bases[0].declared, node.word)]
            self.call_any(found, frame.this, Node("name"), node.parts, given, frame)
        elif len(given) == 1:
            self.store(Node("field", node.word), given[0], frame)

    def _lambda(self, node: Node, frame: Frame) -> None:
        """It may run at any time, or never."""
        saved, self._exits = self._exits, []
        self._loop(node, frame)
        self._exits = saved

    def _call(self, node: Node, frame: Frame) -> Values:
        callee, nodes = node.parts[0], node.parts[1:]
        holder = UNKNOWN
        if callee.kind != "name":
            holder = self.value(callee.parts[0] if callee.kind == "field" else callee, frame)
        given = [self.value(each, frame) for each in nodes]
        if (modelled := self.intercept(node, given, frame)) is not None:
            return modelled
        results = []
        if callee.kind == "field":
            for each in instances(holder):
                results.append(self.call_method(each, callee, nodes, given, frame))
        elif callee.kind != "name":
            for each in instances(holder):
                results.append(self.call_method(each, Node("name", "operator()"), nodes, given, frame))
        elif any(instances(made := self.type_of(callee, frame))) and callee.word not in frame.variables:
            self.construct(made, nodes, given, frame)
            return made
        elif callee.word in frame.variables:
            for each in instances(self.name(callee, frame)):
                results.append(self.call_method(each, Node("name", "operator()"), nodes, given, frame))
        elif self.program.declares(callee.word):
            results.append(self.call_name(callee, nodes, given, frame))
        if found := [each for each in results if each is not None]:
            return gather(pair for each in found for pair in each.items())
        return holder if callee.word == "get" else self.unresolved(node, given, frame)

    def call_name(self, callee: Node, nodes: Sequence[Node], given: Sequence[Values], frame: Frame) -> Values | None:
        if callee.scope:
            for owner in instances(self.type_of(callee.scope, frame)):
                if (values := self.call_method(owner, callee, nodes, given, frame, frame.this)) is not None:
                    return values
        elif frame.this and (values := self.call_method(frame.this, callee, nodes, given, frame)) is not None:
            return values
        free = [
            each
            for each in self.program.named(Function, callee.word)
            if not self.program.named(Class, each.owner) and _takes(each, len(given))
        ]
        found = [(each, None) for each in nearest(free, callee, frame.place)]
        return self.call_any(found, None, callee, nodes, given, frame)

    def call_method(
        self,
        holder: Instance,
        callee: Node,
        nodes: Sequence[Node],
        given: Sequence[Values],
        frame: Frame,
        this: Instance | None = None,
    ) -> Values | None:
        found = self.overriders(holder, callee.word, len(given))
        return self.call_any(found, this or holder, callee, nodes, given, frame)

    def overriders(self, holder: Instance, name: str, count: int) -> list[tuple[Function, Instance | None]]:
        for each in self.lineage(holder):
            if found := [method for method in self.program.methods(each.declared, name) if _takes(method, count)]:
                return [(method, each) for method in found]
        return []

    def call_any(
        self,
        found: Sequence[tuple[Function, Instance | None]],
        this: Instance | None,
        callee: Node,
        nodes: Sequence[Node],
        given: Sequence[Values],
        caller: Frame,
    ) -> Values | None:
        """Overloads that the number of arguments does not tell apart are all followed."""
        found = [each for each in found if _takes(each[0], len(given))]
        found = [each for each in found if len(each[0].parameters) == len(given)] or found
        before, ends, results = self.state, [], []
        for function, owner in found:
            self.state = dict(before) if len(found) > 1 else before
            outputs = [node for node, each in zip(nodes, function.parameters, strict=False) if each.writable]
            if len(self.stack) > _MOST_DEPTH:
                raise UnsupportedError(f"calls nest more than {_MOST_DEPTH} deep", function.place.site())
            if not self.enters(function, outputs):
                self._forget(outputs, caller)
                results.append(self.skipped(function, caller))
            else:
                frame = self.frame(function, this, owner)
                written = callee.parts[1:] if callee.kind == "field" else callee.parts
                frame.generics |= self.bind(function.generics, written, caller, frame)
                self._pass(function.parameters, nodes, given, caller, frame)
                results.append(self.enter(function, frame))
            ends.append((self.state, ALWAYS))
        if not found:
            return None
        self.state = self.joined(ends)
        return gather(pair for each in results for pair in each.items())

    def frame(self, function: Function, this: Instance | None = None, owner: Instance | None = None) -> Frame:
        number = next(self._frames)
        if number > _MOST_CALLS:
            raise UnsupportedError(f"more than {_MOST_CALLS} calls to follow", function.place.site())
        generics = owner.generics if owner else {}
        renamed = dict(zip(function.owner_generics, generics.values(), strict=False))
        return Frame(function.place, generics | renamed, this, number)

    def _pass(
        self, wanted: Sequence[Parameter], nodes: Sequence[Node], given: Sequence[Values], caller: Frame, frame: Frame
    ) -> None:
        for at, parameter in enumerate(wanted):
            values = given[at] if at < len(given) else self.type_of(parameter.default, frame)
            if values is UNKNOWN and any(instances(declared := self.type_of(parameter.type, frame))):
                values = frame.types[parameter.name] = declared
            shared = parameter.writable and at < len(nodes) and not any(instances(values))
            if shared and (target := self.variable(nodes[at], caller)):
                frame.variables[parameter.name] = target
                continue
            frame.variables[parameter.name] = frame.number, parameter.name
            self._set(frame.variables[parameter.name], values)

    def enter(self, function: Function, frame: Frame) -> Values:
        saved, route, failing = self._exits, self.route, self._failing
        self._exits, self._failing = [], False
        self.stack.append(function)
        self.entered.add(function)
        if self.run(function.body, frame):
            self._exits.append(_Exit(self.state, self.route, UNKNOWN, False))
        self.stack.pop()
        exits, self._exits, self.route, self._failing = self._exits, saved, route, failing
        good = [each for each in exits if not each.failed] or exits
        state = self.joined([(each.state, each.route) for each in good])
        self.state = {name: values for name, values in state.items() if name[0] != frame.number}
        return gather((value, needs | (each.route - route)) for each in exits for value, needs in each.values.items())


def _takes(function: Function, count: int) -> bool:
    # A definition need not repeat its default arguments, so fewer may be enough.
    return count <= len(function.parameters) or any("..." in each.name for each in function.parameters)
