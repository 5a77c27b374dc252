"""Variables and objects for a walk that keeps every value: each object has members of its own."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace

from .conditions import EVER, Condition
from .flow import State, Variable
from .objects import Frame, Instance, instances
from .program import ParsedSources
from .relevance import Sieve
from .symbols import Symbol, Symbols
from .syntax import Node
from .values import ALWAYS, UNKNOWN, Values, known
from .walk import Walk

PATH: Variable = 0, "the path's condition"
INDIRECT = re.compile("pointer|reference")
_MOST_NESTING = 6


@dataclass(frozen=True)
class Address:
    variable: Variable


@dataclass
class Heap:
    """What a tiling's walk shares with those of its kernel. An object's number is negative, and a frame's positive."""

    symbols: Symbols = field(default_factory=Symbols)
    buffer: Symbol = field(default_factory=Symbol)  # the tiling data, as the kernel gets it
    numbers: dict[Hashable, int] = field(default_factory=dict)
    objects: dict[int, Hashable] = field(default_factory=dict)
    written: dict[int, dict[str, None]] = field(default_factory=dict)  # by object, the members that were used
    initial: dict[Variable, Values] = field(default_factory=dict)
    built: set[Hashable] = field(default_factory=set)  # objects whose members start with their initialisers
    wholes: dict[int, int] = field(default_factory=dict)  # by part, the outermost object
    steps: int = 0  # statements run

    def number(self, holder: Hashable) -> int:
        if holder not in self.numbers:
            self.numbers[holder] = number = -1 - len(self.numbers)
            self.objects[number] = holder
        return self.numbers[holder]


class Memory(Walk):
    def __init__(self, program: ParsedSources, sieve: Sieve) -> None:
        super().__init__(program, sieve)
        self.heap = Heap()
        self.writes: set[Variable] = set()  # since the innermost loop began
        self.unsteady: set[Variable] = set()  # those whose value is not followed

    @property
    def path(self) -> Condition:
        """Under which the walk has come this far."""
        return path_of(self.state)

    def narrow(self, condition: Condition) -> None:
        self.state[PATH] = known(self.heap.symbols.both(self.path, condition))

    def member_of(self, holder: Hashable, name: str) -> Variable:
        number = self.heap.number(holder)
        self.heap.written.setdefault(number, {})[name] = None
        return number, name

    def holder(self, values: Values) -> Hashable:
        """The one object that they are, or point to."""
        value, *others = values
        if isinstance(value, Address) and not others:
            return self.holder(self.load(value.variable))
        return value if isinstance(value, Instance | Symbol) and not others else None

    def variable(self, node: Node, frame: Frame) -> Variable | None:
        if node.kind == "name" and not node.scope:
            if node.word in frame.variables:
                return frame.variables[node.word]
            is_member = frame.this and (self.declaration(frame.this, node.word) or node.word.endswith("_"))
            return self.member_of(frame.this, node.word) if is_member else (0, node.word)
        if node.kind == "field":
            values = self.value(node.parts[0], frame) if node.parts else known(frame.this)
            if holder := self.holder(values):
                return self.member_of(holder, node.word)
            for each in self.heap.symbols.cases(values):  # it is not known whose member is written
                if isinstance(each, Instance) or each in self.heap.numbers:
                    self.unsteady.add(self.member_of(each, node.word))
        elif node.kind == "unary" and node.word == "*":
            pointer, *others = self.value(node.parts[0], frame)
            if isinstance(pointer, Address) and not others:
                return pointer.variable
            if isinstance(pointer, Symbol) and not others:
                return self.heap.number(pointer), "*"
            for each in self.heap.symbols.cases(dict.fromkeys([pointer, *others], ALWAYS)):
                if isinstance(each, Address):
                    self.unsteady.add(each.variable)
        return None

    def declaration(self, holder: Hashable, name: str) -> tuple[Instance, Node] | None:
        """The class that declares a data member, and how."""
        owners = self.lineage(holder) if isinstance(holder, Instance) else ()
        owner = next((each for each in owners if name in each.declared.members), None)
        return (owner, self.program.member(owner.declared, name)) if owner else None

    def load(self, variable: Variable) -> Values:
        values = self._read(self.state, variable)
        if variable in self.unsteady and not any(instances(values)):
            return UNKNOWN
        return self.heap.symbols.within(values, self.path)

    def _read(self, state: State, variable: Variable) -> Values:
        if variable in state or variable[0] > 0:
            return state.get(variable, UNKNOWN)
        if variable not in self.heap.initial:
            values = self.heap.initial[variable] = self._initial(variable)
            if variable[0] and (part := self.holder(values)):
                self.heap.wholes[self.heap.number(part)] = self.heap.wholes.get(variable[0], variable[0])
        return self.heap.initial[variable]

    def _initial(self, variable: Variable) -> Values:
        holder, name = self.heap.objects.get(variable[0]), variable[1]
        if found := self.declaration(holder, name):
            owner, declared = found
            if parts := self.member(known(holder), name):
                made = new(parts)
                if holder in self.heap.built and not INDIRECT.search(declared.note) and not declared.parts[1:]:
                    self.heap.built.update(each for each in instances(made) if not self.has_constructor(each))
                return made
            if is_fractional(declared.parts[0]):
                return UNKNOWN
            if holder in self.heap.built and len(declared.parts) == 2:
                default = self.type_of(declared.parts[1], Frame(owner.declared.place, owner.generics, owner))
                return known(self.heap.symbols.fixed(default))
        return known(Symbol())

    def has_constructor(self, instance: Instance) -> bool:
        return any(self.program.methods(each.declared, each.declared.name) for each in self.lineage(instance))

    def _set(self, variable: Variable, values: Values) -> None:
        self.writes.add(variable)
        for each in instances(values):
            self.heap.number(each)
        self.state[variable] = values if any(instances(values)) else known(self.heap.symbols.fixed(values))

    def assign(self, variable: Variable, values: Values) -> None:
        found = self.declaration(self.heap.objects.get(variable[0]), variable[1])
        self._set(variable, self.converted(values, found[1]) if found else values)

    def converted(self, values: Values, declared: Node) -> Values:
        """As a variable so declared holds them."""
        if declared.parts[0].word == "bool" and not re.search("pointer|array", declared.note):
            return self.heap.symbols.applied("!=", values, known(0))
        return values

    def names(self, holder: Hashable) -> Sequence[str]:
        lineage = self.lineage(holder) if isinstance(holder, Instance) else ()
        declared = (name for each in lineage for name in each.declared.members)
        return list(dict.fromkeys([*declared, *self.heap.written.get(self.heap.number(holder), ())]))

    def is_object(self, value: Hashable) -> bool:
        return isinstance(value, Instance) or self.heap.numbers.get(value) in self.heap.written

    def copy(self, target: Hashable, source: Hashable, depth: int = 0) -> None:
        """Member by member. With no source, nothing is known of them afterwards."""
        for name in dict.fromkeys([*self.names(target), *(self.names(source) if source else ())]):
            variable, found = self.member_of(target, name), self.declaration(source or target, name)
            values = self.load(self.member_of(source, name)) if source else UNKNOWN
            own, given = self.holder(self.load(variable)), self.holder(values)
            indirect = found and INDIRECT.search(found[1].note)
            if not (own and self.is_object(given or own)) or (indirect and source):
                self._set(variable, values)
            elif depth < _MOST_NESTING:
                self.copy(own, given, depth + 1)

    def forget(self, variable: Variable) -> None:
        """An object stays the one that it is."""
        if not any(instances(self._read(self.state, variable))):
            self._set(variable, UNKNOWN)


def path_of(state: State) -> Condition:
    (condition,) = state.get(PATH, [EVER])
    assert isinstance(condition, int)
    return Condition(condition)


def new(classes: Values) -> Values:
    return {replace(each): ALWAYS for each in instances(classes)}


def is_fractional(kind: Node) -> bool:
    """Conditions take an unknown to be whole, so such a value is not followed."""
    return kind.word in ("float", "double", "half")
