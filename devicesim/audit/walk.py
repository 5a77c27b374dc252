"""Follows calls through a program."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..errors import UnsupportedError
from ..findings import Site
from .declarations import Class, Function, Parameter
from .flow import Exit, Flow
from .objects import Frame, Instance, instances
from .program import ParsedSources, nearest
from .relevance import Sieve
from .syntax import Node
from .values import ALWAYS, UNKNOWN, Route, Values, gather

_MOST_DEPTH = 100
_MOST_CALLS = 30_000


@dataclass(frozen=True)
class Event:
    """Something that a rule looks for, and how the walk came to it."""

    site: Site
    route: Route
    calls: tuple[Function, ...]
    values: Values = field(default_factory=lambda: UNKNOWN)
    name: str = ""


class Walk(Flow):
    """Subclasses say which calls matter."""

    def __init__(self, program: ParsedSources, sieve: Sieve) -> None:
        super().__init__(program, sieve)
        self.entered: set[Function] = set()
        self._frames = itertools.count(1)

    def intercept(self, call: Node, given: Sequence[Values], frame: Frame) -> Values | None:
        """The value of a call that the subclass models."""
        return None

    def enters(self, function: Function, outputs: Sequence[Node]) -> bool:
        """`outputs` are the arguments that it may write."""
        return function not in self.stack

    def skipped(self, function: Function, frame: Frame) -> Values:
        """The value of a call that is not entered."""
        return UNKNOWN

    def unresolved(self, call: Node, given: Sequence[Values], frame: Frame) -> Values:
        return UNKNOWN

    def event(self, node: Node, frame: Frame, values: Values = UNKNOWN, name: str = "") -> Event:
        return Event(Site(frame.place.file, node.line), self.route, tuple(self.stack), values, name)

    def construct(self, made: Values, nodes: Sequence[Node], given: Sequence[Values], frame: Frame) -> None:
        for each in instances(made):
            found = [(method, each) for method in self.program.methods(each.declared, each.declared.name)]
            self.call_any(found, each, Node("name"), nodes, given, frame)

    def initialise(self, node: Node, frame: Frame) -> None:
        given = [self.value(each, frame) for each in node.parts]
        bases = [each for each in self.lineage(frame.this) if each.declared.name == node.word] if frame.this else []
        if bases:
            found = [(method, bases[0]) for method in self.program.methods(bases[0].declared, node.word)]
            self.call_any(found, frame.this, Node("name"), node.parts, given, frame)
        elif len(given) == 1:
            self.store(Node("field", node.word), given[0], frame)

    def call(self, node: Node, frame: Frame) -> Values:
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
            self._exits.append(Exit(self.state, self.route, UNKNOWN, False))
        self.stack.pop()
        exits, self._exits, self.route, self._failing = self._exits, saved, route, failing
        good = [each for each in exits if not each.failed] or exits
        own = [variable for variable in frame.variables.values() if variable[0] == frame.number]
        for each, variable in itertools.product(good, own):
            each.state.pop(variable, None)
        self.state = self.joined([(each.state, each.route) for each in good])
        return gather((value, needs | (each.route - route)) for each in exits for value, needs in each.values.items())


def _takes(function: Function, count: int) -> bool:
    # A definition need not repeat its default arguments, so fewer may be enough.
    return count <= len(function.parameters) or any("..." in each.name for each in function.parameters)
