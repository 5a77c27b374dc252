"""What a kernel does under one tiling key: the cross-core syncs that it reaches, and the structs that it reads."""

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

from .declarations import Class, Function
from .objects import Frame, Instance, instances
from .syntax import Node
from .values import ALWAYS, UNKNOWN, Values, binary, known, single
from .walk import Event, Walk

if TYPE_CHECKING:
    from .kernels import KernelEntry

T = TypeVar("T")

SYNC_WORDS = ("SyncAll", "CrossCoreSetFlag", "ffts_cross_core_sync")
READ_WORDS = ("GET_TILING_DATA", "GET_TILING_DATA_WITH_STRUCT", "GET_TILING_DATA_PTR_WITH_STRUCT")
# Inferred from its name and shape: a function that spins until a value read from memory changes.
BARRIER_NAME = re.compile(r"(?i)sync_?all|barrier|soft_?sync|(cross|multi|all)_?cores?_?sync|sync_?(all|cores?)")
_POLLED = frozenset({"DataCopy", "DataCopyPad", "DataCacheCleanAndInvalid", "ReadGmByPassDCache"})


@dataclass(frozen=True)
class TemplateKey:
    """The arguments of GET_TPL_TILING_KEY: for each, its possible values, among which None is any."""

    arguments: tuple[frozenset[Hashable], ...]
    last_only: bool = False  # the reduce library supplies those before them


@dataclass(frozen=True)
class Sync:
    event: Event
    tests: tuple[str, ...]  # the open tests that lead to it
    doubt: str = ""  # why it may not be one, or not be reached


def _signature(named: Mapping[str, Values]) -> Hashable:
    return frozenset(
        (name, (each.declared, _signature(each.generics)) if isinstance(each, Instance) else each)
        for name, values in named.items()
        if values is not UNKNOWN
        for each in values
    )


def parameters_given(entry: Function, arguments: Sequence[T], last_only: bool) -> dict[str, T]:
    """By template parameter of the entry, its argument in a key."""
    names = [each.name for each in entry.generics]
    if last_only or "REDUCE_TPL_PARAM" in names:
        # That macro stands for several parameters, so those after it are counted from the end.
        names, arguments = [name for name in reversed(names) if name != "REDUCE_TPL_PARAM"], arguments[::-1]
    return dict(zip(names, arguments, strict=False))


class DeviceWalk(Walk):
    """Knows what a sync is, and the roundabout ways to one."""

    def __init__(self, kernel: "KernelEntry") -> None:
        super().__init__(kernel.program, kernel.sieve)
        self.syncs: list[Sync] = []
        self.reads: list[Event] = []  # each names its struct, or nothing for the registered one
        self._kernel = kernel
        self._doubt = ""
        self._building: set[Class] = set()

    def construct(self, made: Values, nodes: Sequence[Node], given: Sequence[Values], frame: Frame) -> None:
        super().construct(made, nodes, given, frame)
        for whole in instances(made):
            if whole.declared.name not in self._kernel.relevant or whole.declared in self._building:
                continue
            self._building.add(whole.declared)
            for each in self.lineage(whole):
                name = each.declared.name
                for special in [f"~{name}", *[name] * (each is not whole)]:
                    found = [(method, each) for method in self.program.methods(each.declared, special)]
                    self.call_any(found, whole, Node("name"), (), (), frame)
                for member in each.declared.members:
                    part = self.program.member(each.declared, member)
                    if part.parts[0].word in self._kernel.relevant and not re.search("pointer|reference", part.note):
                        self.construct(self.member(known(each), member) or UNKNOWN, (), (), frame)
            self._building.remove(whole.declared)

    def name(self, node: Node, frame: Frame) -> Values:
        self._take_address(node, frame)
        return super().name(node, frame)

    def declare(self, node: Node, frame: Frame) -> None:
        for each in node.parts[0].parts:
            self._take_address(each, frame)
        super().declare(node, frame)

    def _take_address(self, node: Node, frame: Frame) -> None:
        """A function that is passed as a value, or as a template's argument, is taken to be called."""
        if node.kind == "unary":
            node = node.parts[0]
        word = node.word
        if node.kind != "name" or word not in self._kernel.relevant or word in frame.variables:
            return
        functions = self.program.named(Function, word)
        if functions and not self.program.named(Class, word) and word not in self.program.holders:
            for count in {len(each.parameters) for each in functions}:
                self.call_name(node, (), [UNKNOWN] * count, frame)

    def _open_tests(self) -> tuple[str, ...]:
        return tuple(self.tests[number].text for number, _ in sorted(self.route))

    def intercept(self, call: Node, given: Sequence[Values], frame: Frame) -> Values | None:
        callee = call.parts[0]
        for each in callee.parts[callee.kind == "field" :] if callee.word else ():
            self._take_address(each, frame)
        if call.word in READ_WORDS and given:
            self.reads.append(self.event(call, frame, name="" if call.word == READ_WORDS[0] else call.parts[1].word))
        elif call.word not in SYNC_WORDS or callee.kind == "field" or self._is_own(callee, frame):
            return None
        elif call.word == "SyncAll":
            self._sync(call, frame, "SyncAll")
        else:
            mode = self._mode(call, frame)
            if 0 in mode or not all(isinstance(each, int) for each in mode):
                doubt = "" if 0 in mode else f"the mode of {call.word} is not a known constant"
                self._sync(call, frame, f"{call.word} of mode 0", doubt)
        return UNKNOWN

    def _is_own(self, callee: Node, frame: Frame) -> bool:
        """A method that only shares the toolkit's name is followed like any other."""
        inside = self.stack[-1].name == callee.word
        return bool(not callee.scope and not inside and frame.this and self.overriders(frame.this, callee.word, 0))

    def _mode(self, call: Node, frame: Frame) -> Values:
        if call.word == "CrossCoreSetFlag":
            return self.type_of(call.parts[0].parts[0], frame) if call.parts[0].parts else UNKNOWN
        message = call.parts[-1]
        if message.kind == "call" and len(message.parts) > 1:
            return self.value(message.parts[1], frame)
        return binary("&", binary(">>", self.value(message, frame), known(4)), known(3))

    def _sync(self, node: Node, frame: Frame, name: str, doubt: str = "") -> None:
        self.syncs.append(Sync(self.event(node, frame, name=name), self._open_tests(), doubt or self._doubt))

    def met_loop(self, loop: Node, frame: Frame) -> None:
        spins = loop.word in ("while_statement", "do_statement") and BARRIER_NAME.search(self.stack[-1].name)
        if spins and any(each.word in _POLLED for each in loop.descendants()):
            self._sync(loop, frame, "a barrier that polls global memory")


class KernelWalk(DeviceWalk):
    def __init__(self, kernel: "KernelEntry", key: Hashable) -> None:
        super().__init__(kernel)
        self._key = known(key) if isinstance(key, int) else UNKNOWN
        self._guessed: set[Function] = set()
        frame = self.frame(kernel.entry)
        frame.generics = {each.name: UNKNOWN for each in kernel.entry.generics}
        if isinstance(key, TemplateKey):
            for name, values in parameters_given(kernel.entry, key.arguments, key.last_only).items():
                frame.generics[name] = dict.fromkeys(values, ALWAYS)
        self.open_parameters = {name for name, values in frame.generics.items() if None in values}
        self.enter(kernel.entry, frame)

    def enters(self, function: Function, outputs: Sequence[Node]) -> bool:
        return function.name in self._kernel.relevant and self.stack.count(function) < 2

    def skipped(self, function: Function, frame: Frame) -> Values:
        made = self.type_of(function.returns, Frame(function.place))
        return made if any(instances(made)) else UNKNOWN

    def enter(self, function: Function, frame: Frame) -> Values:
        """A call that was followed before, under any key, is not followed again."""
        if function in self.stack:  # this round stands for all the rest of a recursion
            frame = replace(frame, generics=frame.generics | {each.name: UNKNOWN for each in function.generics})
            for variable in frame.variables.values():
                if variable[0] == frame.number and not any(instances(self.state.get(variable, UNKNOWN))):
                    self.state.pop(variable, None)
        if not self._kernel.polls or not self.stack or function.name in self._kernel.keyed or function.under_key:
            return super().enter(function, frame)
        given = {name: self.state.get(variable, UNKNOWN) for name, variable in frame.variables.items()}
        this = known(frame.this)
        call = function, self._doubt, _signature({**frame.generics, **given, "this": this})
        if call not in self._kernel.calls:
            outer, self.syncs, route, self.route = self.syncs, [], self.route, ALWAYS
            values = super().enter(function, frame)
            depth = len(self.stack)
            plainest = {
                each.event.site: each for each in sorted(self.syncs, key=lambda s: (not s.doubt, -len(s.tests)))
            }
            inner = [replace(s, event=replace(s.event, calls=s.event.calls[depth:])) for s in plainest.values()]
            self._kernel.calls[call] = inner, dict.fromkeys(values, ALWAYS)
            self.syncs, self.route = outer, route
        inner, values = self._kernel.calls[call]
        for each in inner:
            event = replace(each.event, calls=(*self.stack, *each.event.calls))
            self.syncs.append(Sync(event, self._open_tests() + each.tests, each.doubt))
        return values

    def test(self, node: Node, frame: Frame) -> Values:
        """A long chain of key tests is walked once for each key, so the keys of each test are kept."""
        if node not in self._kernel.key_tests:
            self._kernel.key_tests[node] = self._keys_tested(node, frame)
        keys, key = self._kernel.key_tests[node], single(self._key)
        return self.value(node, frame) if keys is None or key is None else known(int(key in keys))

    def _keys_tested(self, node: Node, frame: Frame) -> frozenset[int] | None:
        if node.kind == "binary" and node.word == "||":
            left, right = (self._keys_tested(each, frame) for each in node.parts)
            return None if left is None or right is None else left | right
        compared = node.kind == "binary" and node.word == "==" and node.parts[0].word == "TILING_KEY_VAR"
        if compared or (node.kind == "call" and node.word == "TILING_KEY_IS"):
            key = single(self.program.value(node.parts[-1], frame.place))
            return None if key is None else frozenset([key])
        return None

    def follows(self, declared: Node) -> bool:
        # Most functions are not entered, so a variable that they could change is unknown.
        return "const" in declared.note

    def store(self, target: Node, values: Values, frame: Frame) -> None:
        if target.kind == "name" and target.word in frame.variables:
            super().store(target, UNKNOWN, frame)

    def unset(self, name: str) -> Values:
        return self._key if name == "TILING_KEY_VAR" else UNKNOWN

    def intercept(self, call: Node, given: Sequence[Values], frame: Frame) -> Values | None:
        if call.word == "TILING_KEY_IS" and given:
            return binary("==", self._key, given[0])
        return super().intercept(call, given, frame)

    def unresolved(self, call: Node, given: Sequence[Values], frame: Frame) -> Values:
        """A method of an object whose class is not known may be that of any class named so far."""
        callee = call.parts[0]
        if call.word not in self._kernel.relevant or (callee.kind != "field" and not callee.scope):
            return UNKNOWN
        saved, self._doubt = self._doubt, f"the class of the object whose {call.word} is called is not known"
        for method in self.program.named(Function, call.word):
            if method.owner in self.mentioned and method not in self._guessed:
                self._guessed.add(method)
                for declared in self.program.named(Class, method.owner)[:1]:
                    holder = Instance(declared, {each.name: UNKNOWN for each in declared.generics})
                    self.call_any([(method, holder)], holder, replace(callee, parts=()), (), given, frame)
        self._doubt = saved
        return UNKNOWN
