"""The declarations of one side of an operator, looked up by name."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeVar

from .declarations import Class, Constant, Declarations, Declared, Function, Place
from .preprocessor import Unit
from .syntax import Lowering, Node
from .values import UNKNOWN, Values, constant, gather

D = TypeVar("D", Function, Class, Constant)


def shared_start(one: Sequence[str], other: Sequence[str]) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))


def nearest(candidates: Sequence[D], name: Node | None, origin: Place) -> list[D]:
    """Those that a name used at `origin` most likely means. Names repeat between namespaces and between files."""
    if len(candidates) < 2:
        return list(candidates)
    qualifier = name.scope.word if name and name.scope else None

    def closeness(each: D) -> tuple[bool, bool, int, bool, int]:
        place = each.place
        visible = place.file == origin.file or isinstance(each, Function) or not place.file.endswith(".cpp")
        shared = shared_start(place.scopes, origin.scopes)
        folders = shared_start(place.file.split("/")[:-1], origin.file.split("/")[:-1])
        return place.scopes[-1:] == (qualifier,), visible, shared, place.file == origin.file, folders

    scores = [closeness(each) for each in candidates]
    best = max(scores)
    return [each for each, score in zip(candidates, scores, strict=True) if score == best]


class ParsedSources:
    def __init__(self, units: Iterable[Unit], declare: Callable[[Unit], Declarations]) -> None:
        self.units = list(units)
        self._declare = declare
        self._members: dict[tuple[Class, str], Node] = {}
        self._found: dict[tuple[object, ...], list[Any]] = {}
        self._methods: dict[tuple[Class, str], list[Function]] = {}
        self._values: dict[Constant, Values] = {}

    def of(self, units: Iterable[Unit]) -> "ParsedSources":
        return ParsedSources(units, self._declare)

    def mentions(self, *words: str) -> bool:
        return any(word in unit.text for unit in self.units for word in words)

    @cached_property
    def _named(self) -> dict[str, list[Declared]]:
        named = defaultdict(list)
        for unit in self.units:
            for each in self._declare(unit).all:
                named[each.name].append(each)
        return named

    def every(self, kind: type[D]) -> Iterator[D]:
        return (each for group in self._named.values() for each in group if isinstance(each, kind))

    def named(self, kind: type[D], name: str) -> list[D]:
        if (kind, name) not in self._found:
            self._found[kind, name] = [each for each in self._named.get(name, ()) if isinstance(each, kind)]
        return self._found[kind, name]

    def declares(self, name: str) -> bool:
        return name in self._named

    def find(self, kind: type[D], name: Node, origin: Place) -> list[D]:
        if name.word not in self._named:
            return []
        use = kind, name.word, name.scope and name.scope.word, origin.file, origin.scopes
        if use not in self._found:
            candidates = [each for each in self.named(kind, name.word) if self._is_visible(each, name, origin)]
            self._found[use] = nearest(candidates, name, origin)
        return self._found[use]

    def _is_visible(self, declared: Declared, name: Node, origin: Place) -> bool:
        """A class's constant needs the class's name, outside it."""
        if not isinstance(declared, Constant) or not declared.place.scopes:
            return True
        holder = declared.place.scopes[-1]
        return holder in (*origin.scopes, name.scope and name.scope.word) or not self.named(Class, holder)

    def methods(self, owner: Class, name: str) -> list[Function]:
        if (owner, name) not in self._methods:
            found = [each for each in self.named(Function, name) if each.owner == owner.name]
            namesakes = self.named(Class, owner.name)
            if len(namesakes) > 1:
                found = [
                    each
                    for each in found
                    if owner in ([each.inside] if each.inside else nearest(namesakes, None, each.place))
                ]
            self._methods[owner, name] = found
        return self._methods[owner, name]

    def member(self, owner: Class, name: str) -> Node:
        """The `declare` node of a data member."""
        if (owner, name) not in self._members:
            declared = Lowering()(owner.members[name]).descendants()
            fallback = Node("declare", name, (Node("block"),))
            self._members[owner, name] = next((n for n in declared if n.kind == "declare" and n.word == name), fallback)
        return self._members[owner, name]

    @cached_property
    def users(self) -> dict[str, list[str]]:
        """By word, the names of the functions that have it in their bodies."""
        found = defaultdict(list)
        for function in self.every(Function):
            for word in function.words:
                found[word].append(function.name)
        return found

    @cached_property
    def holders(self) -> dict[str, list[Class]]:
        """By name, the classes that have such a data member."""
        found = defaultdict(list)
        for each in self.every(Class):
            for name in each.members:
                found[name].append(each)
        return found

    def value(self, node: Node, origin: Place) -> Values:
        """Of a constant expression."""

        def lookup(name: Node) -> Values:
            return gather(pair for each in self.find(Constant, name, origin) for pair in self._value_of(each).items())

        return constant(node, lookup)

    def _value_of(self, declared: Constant) -> Values:
        if declared not in self._values:
            self._values[declared] = UNKNOWN  # for one that is defined by itself
            self._values[declared] = self.value(declared.value, declared.place)
        return self._values[declared]
