"""Whether a mode that is set under a test covers a sync.

The tiling is walked to its end, and the kernel goes on from there on the paths without batch mode, with the key and the
tiling data that those paths leave. A sync that it cannot come to is covered.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass

from ..findings import Site
from .conditions import EVER, NEVER, Condition
from .declarations import Function
from .exact import ExactWalk
from .flow import Exit, Variable
from .hosts import KEY_MACROS, SETTER, STEPS, HostSide, HostWalk
from .kernel_walks import READ_WORDS, DeviceWalk, TemplateKey, parameters_given
from .kernels import KernelEntry
from .memory import PATH, new
from .objects import Frame, Instance, instances
from .symbols import Symbol
from .syntax import Node
from .values import ALWAYS, UNKNOWN, Values, known, single

_KEY: Variable = 0, "the tiling key"
_MODE: Variable = 0, "the schedule mode"
_BLOCKS: Variable = 0, "the block dim"
_ORIGIN: Variable = 0, "the template, or the call that set the key"
_SET_BY = {"SetTilingKey": _KEY, SETTER: _MODE, "SetBlockDim": _BLOCKS}
_READ_BY = {"GetTilingKey": _KEY, "GetBlockDim": _BLOCKS}
_CONTEXT = re.compile(r"(?i)context")
_SUCCESS, _FAILURE = known(0), known(0xFFFFFFFF)
_MOST_KEYS = 256


@dataclass(frozen=True)
class _Arguments:
    """A key made by GET_TPL_TILING_KEY."""

    values: tuple[Hashable, ...]
    last_only: bool


class _Tiling(HostWalk, ExactWalk):
    def __init__(self, host: HostSide) -> None:
        super().__init__(host)
        self.state[_MODE] = known(0)
        self.start()

    def enters(self, function: Function, outputs: Sequence[Node]) -> bool:
        return function not in self.stack and self.is_compiled(function)

    def decision(self, node: Node, frame: Frame) -> Values:
        """Most tests cannot bear on the key or the mode. Leaving those open keeps the conditions small."""
        values = super().decision(node, frame)
        matters = self._sieve.written(node) is None or any(each.kind == "return" for each in node.descendants())
        return values if matters or single(values) is not None else UNKNOWN

    def enter(self, function: Function, frame: Frame) -> Values:
        status = super().enter(function, frame)
        if not self.stack and frame.this is None:  # the tiling function itself
            self._succeed(status)
        return status

    def _succeed(self, status: Values) -> None:
        self.narrow(self.heap.symbols.compared("==", status, _SUCCESS))

    def intercept(self, call: Node, given: Sequence[Values], frame: Frame) -> Values | None:
        word, callee, symbols = call.word, call.parts[0], self.heap.symbols
        receiver = callee.parts[0] if callee.kind == "field" else None
        if word in _SET_BY and len(given) == 1 and receiver and receiver.word != "this":
            self._set(_SET_BY[word], given[0])
            if word == "SetTilingKey":
                self._set(_ORIGIN, known(Site(frame.place.file, call.line)))
            return _SUCCESS
        if word in KEY_MACROS and given:
            arguments = tuple(map(symbols.fixed, given[KEY_MACROS[word] :]))
            key = known(_Arguments(arguments, last_only=word == "GEN_REDUCE_TILING_KEY"))
            if word == "ASCENDC_TPL_SEL_PARAM":
                self._set(_KEY, key)
                self._set(_ORIGIN, known(Site(frame.place.file, call.line)))
            elif word == "GEN_REDUCE_TILING_KEY":
                self.store(call.parts[1], key, frame)
            return key
        if word == "SaveToBuffer" and receiver:
            self.copy(self.heap.buffer, self.holder(self.value(receiver, frame)))
            return UNKNOWN
        if word in ("memcpy", "memcpy_s") and len(given) > 2 and self.holder(given[0]) is self.heap.buffer:
            self.copy(self.heap.buffer, self.holder(given[-2]))
            return _SUCCESS
        if receiver and (modelled := self._toolkit_value(word, receiver, given)):
            return modelled
        return super().intercept(call, given, frame)

    def _toolkit_value(self, word: str, receiver: Node, given: Sequence[Values]) -> Values | None:
        if word == "GetData" and re.search(r"(?i)raw|tiling", receiver.word):
            return known(self.heap.buffer)
        if not word.startswith("Get") or not _CONTEXT.search(receiver.word):
            return None
        if word == "GetTilingData":
            self.member_of(self.heap.buffer, "")
            return known(self.heap.buffer)
        if word in _READ_BY:
            return self.load(_READ_BY[word])
        # The context answers the same each time, and hands on what TilingParse filled.
        symbols = self.heap.symbols
        return known(symbols.derived(word.replace("Compiled", "Compile"), *map(symbols.fixed, given)))

    def try_templates(self, frame: Frame) -> Values:
        """Any template may be the first that accepts."""
        before, choice, exits = self.state, Symbol(), []
        for number, registration in enumerate([None, *self.templates]):
            self.state = dict(before)
            self.narrow(self.heap.symbols.equal(choice, number))
            made = new(self.template_class(registration)) if registration else {}
            for holder in list(instances(made))[:1]:
                self.construct(known(holder), (), [UNKNOWN], frame)
                self._succeed(self.run_template(holder, frame))
            exits.append(Exit(self.state, ALWAYS, _SUCCESS if made else _FAILURE, False))
        return self.leave(exits)

    def run_template(self, holder: Instance, frame: Frame) -> Values:
        symbols, exits = self.heap.symbols, []
        for step in STEPS:
            if status := self.call_method(holder, Node("name", step), (), (), frame):
                stops = symbols.compared("==" if step == "IsCapable" else "!=", status, known(0))
                exits.append(Exit(self.state | {PATH: known(symbols.both(self.path, stops))}, ALWAYS, _FAILURE, True))
                self.narrow(symbols.without(EVER, stops))
                if self.path == NEVER:
                    return self.leave(exits)
        if key := self.call_method(holder, Node("name", "GetTilingKey"), (), (), frame):
            self._set(_KEY, key)
        self._set(_ORIGIN, known(holder.declared.name))
        return self.leave([*exits, Exit(self.state, ALWAYS, _SUCCESS, False)])


class _Kernel(DeviceWalk, ExactWalk):
    def __init__(self, kernel: KernelEntry, tiling: _Tiling, key: Hashable, path: Condition) -> None:
        super().__init__(kernel)
        self.heap, self.unsteady = tiling.heap, {each for each in tiling.unsteady if each[0] < 0}
        self.state = {name: values for name, values in tiling.state.items() if name[0] < 0} | {PATH: known(path)}
        self.reached: dict[Site | None, Condition] = defaultdict(lambda: NEVER)  # None for any sync at all
        self._key, self._blocks = tiling.load(_KEY), tiling.load(_BLOCKS)
        self.member_of(self.heap.buffer, "")
        frame = self.frame(kernel.entry)
        frame.generics = {each.name: known(Symbol()) for each in kernel.entry.generics}
        if isinstance(key, _Arguments):
            given = parameters_given(kernel.entry, key.values, key.last_only)
            frame.generics |= {name: known(value) for name, value in given.items()}
        self.enter(kernel.entry, frame)

    def enters(self, function: Function, outputs: Sequence[Node]) -> bool:
        if function in self.stack and function.name in self._kernel.relevant:
            self._reach(None)
        return function not in self.stack

    def fact(self, name: str) -> Values | None:
        return self._key if name == "TILING_KEY_VAR" else None

    def intercept(self, call: Node, given: Sequence[Values], frame: Frame) -> Values | None:
        if call.word == "TILING_KEY_IS" and given:
            return self.heap.symbols.applied("==", self._key, given[0])
        if call.word == "GetBlockNum" and not given:
            return self._blocks
        if call.word in READ_WORDS and len(given) > 1:
            self.bind_local(call.parts[-2].word, known(self.heap.buffer), frame)
        return super().intercept(call, given, frame)

    def lend(self, holder: Hashable) -> None:
        """The toolkit writes tensors and queues, and neither a kernel's members nor its tiling data."""

    def unresolved(self, call: Node, given: Sequence[Values], frame: Frame) -> Values:
        if call.word in self._kernel.relevant and (call.parts[0].kind == "field" or call.parts[0].scope):
            self._reach(None)
        return super().unresolved(call, given, frame)

    def _sync(self, node: Node, frame: Frame, name: str, doubt: str = "") -> None:
        self._reach(Site(frame.place.file, node.line))

    def _reach(self, site: Site | None) -> None:
        self.reached[site] = self.heap.symbols.either(self.reached[site], self.path)


class Coverage:
    """Raises UnsupportedError if the source is too much to work out."""

    def __init__(self, host: HostSide) -> None:
        self._tiling = tiling = _Tiling(host)
        self._symbols = symbols = tiling.heap.symbols
        self._key = known(symbols.fixed(tiling.load(_KEY)))
        self._origins = symbols.cases(tiling.load(_ORIGIN))
        self._batch = symbols.compared("!=", tiling.load(_MODE), known(0))
        safe = symbols.either(
            symbols.compared("==", tiling.load(_MODE), known(1)), symbols.compared("<=", tiling.load(_BLOCKS), known(1))
        )
        self._unsafe = symbols.without(tiling.path, safe)
        self._walks: dict[tuple[KernelEntry, Hashable, Condition], _Kernel] = {}

    def _paths(self, others: Collection[Hashable]) -> Condition:
        """Those of all launches but the ones with these origins."""
        theirs = self._symbols.any_of(needs for origin, needs in self._origins.items() if origin in others)
        return self._symbols.without(self._tiling.path, theirs)

    def _with_key(self, key: int | None) -> Condition:
        return EVER if key is None else self._symbols.compared("==", self._key, known(key))

    def _uncovered(
        self, kernel: KernelEntry, site: Site, key: int | None, paths: Condition
    ) -> Iterator[tuple[Hashable, Condition]]:
        symbols = self._symbols
        unsafe = symbols.both(self._unsafe, paths)
        cases = symbols.cases(self._key)
        if not kernel.entry.generics or not any(isinstance(each, _Arguments) for each in cases):
            cases = {None: symbols.any_of(needs for each, needs in cases.items() if not isinstance(each, _Arguments))}
            cases = cases if kernel.keys else {None: EVER}
        for value, needs in cases.items():
            path = symbols.both(symbols.both(unsafe, needs), self._with_key(key))
            # Beside keys that are arguments, a plain number is that of another architecture's kernel.
            if path != NEVER and (kernel.keys or not isinstance(value, int)):
                if (kernel, value, path) not in self._walks:
                    self._walks[kernel, value, path] = _Kernel(kernel, self._tiling, value, path)
                reached = self._walks[kernel, value, path].reached
                if (condition := symbols.either(reached[site], reached[None])) != NEVER:
                    yield value, condition

    def covers(self, kernel: KernelEntry, site: Site, key: int | None, others: Collection[Hashable]) -> bool:
        """Whether every launch that comes to the sync, under that key if one is given, is in batch mode."""
        paths = self._paths(others)
        return paths != NEVER and not any(self._uncovered(kernel, site, key, paths))

    def bare_keys(
        self, kernel: KernelEntry, site: Site, key: int | None, others: Collection[Hashable]
    ) -> Iterator[int | TemplateKey]:
        """Keys under which the sync may be reached, and batch mode is never set."""
        symbols, paths = self._symbols, self._paths(others)
        batch = symbols.both(self._batch, paths)
        if batch == NEVER:
            return  # this walk did not come to the call that the quick one saw, so its "never" proves nothing
        for value, condition in self._uncovered(kernel, site, key, paths):
            if key is not None and symbols.both(batch, self._with_key(key)) == NEVER:
                yield key
            elif key is None and isinstance(value, _Arguments):
                choices: list[tuple[tuple[Hashable, ...], Condition]] = [((), symbols.cases(self._key)[value])]
                for argument in value.values:
                    choices = [
                        ((*chosen, each if isinstance(each, int) else None), narrowed)
                        for chosen, needs in choices[:_MOST_KEYS]
                        for each, more in symbols.cases(known(argument)).items()
                        if symbols.both(narrowed := symbols.both(needs, more), condition) != NEVER
                    ]
                for chosen, needs in choices:
                    if symbols.both(batch, needs) == NEVER:
                        yield TemplateKey(tuple(frozenset([each]) for each in chosen), value.last_only)
