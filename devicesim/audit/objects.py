"""Classes with their template arguments, which is all that a walk knows of an object."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from .declarations import Class, Constant, Parameter, Place
from .program import ParsedSources
from .syntax import Node
from .values import UNKNOWN, Values, constant, gather, truth

_MOST_NESTING = 12
_WRAPPERS = ("unique_ptr", "shared_ptr", "make_unique", "make_shared")


@dataclass(frozen=True, eq=False)
class Instance:
    declared: Class
    generics: dict[str, Values]


@dataclass
class Frame:
    place: Place
    generics: dict[str, Values] = field(default_factory=dict)
    this: Instance | None = None
    number: int = -1
    variables: dict[str, tuple[int, str]] = field(default_factory=dict)
    types: dict[str, Values] = field(default_factory=dict)


def instances(values: Values) -> Iterator[Instance]:
    return (each for each in values if isinstance(each, Instance))


class Types:
    def __init__(self, program: ParsedSources) -> None:
        self.program = program
        self.mentioned: set[str] = set()
        self._nesting = 0
        self._lineages: dict[Instance, list[Instance]] = {}
        self._members: dict[tuple[Instance, str], Values | None] = {}
        self._constants: dict[Constant, Values] = {}

    def local(self, name: str, frame: Frame) -> Values:
        return UNKNOWN

    def type_of(self, node: Node, frame: Frame) -> Values:
        """What a type, or a constant expression, stands for."""
        if node.kind != "name":
            return constant(node, lambda name: self.type_of(name, frame))
        if node.scope is None and node.word in frame.generics:
            return frame.generics[node.word]
        if node.scope is None and node.word in frame.variables:
            return self.local(node.word, frame)
        if self._nesting > _MOST_NESTING:
            return UNKNOWN
        self._nesting += 1
        try:
            return self._named(node, frame)
        finally:
            self._nesting -= 1

    def _named(self, node: Node, frame: Frame) -> Values:
        chooser = node.scope if node.scope and node.word == "type" else node
        if chooser.word.lower() in ("conditional", "conditional_t") and len(chooser.parts) == 3:
            holds = truth(self.type_of(chooser.parts[0], frame))
            arms = chooser.parts[1:] if holds is None else [chooser.parts[1 if holds else 2]]
            return gather(pair for arm in arms for pair in self.type_of(arm, frame).items())
        if node.word in _WRAPPERS and node.parts:
            return self.type_of(node.parts[0], frame)
        if not self.program.declares(node.word):
            return UNKNOWN
        constants = self.program.named(Constant, node.word)
        if constants and node.scope and node.scope.parts and len(self.program.named(Class, node.scope.word)) > 1:
            return UNKNOWN  # a trait: which specialisation holds is not worked out
        holders = instances(self.type_of(node.scope, frame)) if node.scope else filter(None, [frame.this])
        for owner in (each for holder in holders if constants for each in self.lineage(holder)):
            if node.word in owner.declared.members and not node.scope:
                return UNKNOWN
            if own := [each for each in constants if each.place.scopes[-1:] == (owner.declared.name,)]:
                return self.type_of(own[0].value, Frame(own[0].place, owner.generics))
        if classes := self.program.find(Class, node, frame.place):
            self.mentioned.add(node.word)
            return gather((self._instance(each, node, frame), frozenset()) for each in classes)
        if node.scope and (node.scope.parts or node.scope.word in frame.generics):
            return UNKNOWN
        found = self.program.find(Constant, node, frame.place)
        return gather(pair for each in found for pair in self._constant(each, node, frame).items())

    def _constant(self, declared: Constant, node: Node, frame: Frame) -> Values:
        inner = Frame(declared.place)
        if declared.generics:
            inner.generics = self.bind(declared.generics, node.parts, frame, inner)
            return self.type_of(declared.value, inner)
        if declared not in self._constants:
            self._constants[declared] = UNKNOWN  # for one that is defined by itself
            self._constants[declared] = self.type_of(declared.value, inner)
        return self._constants[declared]

    def _instance(self, declared: Class, node: Node, frame: Frame) -> Instance:
        return Instance(declared, self.bind(declared.generics, node.parts, frame, Frame(declared.place)))

    def bind(self, wanted: Sequence[Parameter], written: Sequence[Node], user: Frame, home: Frame) -> dict[str, Values]:
        given = [self.type_of(each, user) for each in written]
        given += [self.type_of(each.default, home) for each in wanted[len(given) :]]
        return {each.name: values for each, values in zip(wanted, given, strict=False)}

    def lineage(self, instance: Instance) -> list[Instance]:
        """The class and then its bases."""
        if instance not in self._lineages:
            found = self._lineages[instance] = [instance]
            for each in found:
                frame = Frame(each.declared.place, each.generics)
                for base in (base for node in each.declared.bases for base in instances(self.type_of(node, frame))):
                    if all(base.declared is not seen.declared for seen in found):
                        found.append(base)
        return self._lineages[instance]

    def member(self, holder: Values, name: str) -> Values | None:
        """The class of a data member, if the tree declares it."""
        if name not in self.program.holders:
            return None
        for instance in instances(holder):
            if (instance, name) not in self._members:
                owners = (each for each in self.lineage(instance) if name in each.declared.members)
                values = UNKNOWN
                if owner := next(owners, None):
                    place = owner.declared.place
                    frame = Frame(Place(place.file, place.line, (*place.scopes, owner.declared.name)), owner.generics)
                    frame.this = owner
                    values = self.type_of(self.program.member(owner.declared, name).parts[0], frame)
                self._members[instance, name] = values if any(instances(values)) else None
            if found := self._members[instance, name]:
                return found
        return None
