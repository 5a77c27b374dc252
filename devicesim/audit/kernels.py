"""A kernel's entry functions: the tiling keys that each tests, and the functions that a walk from it must enter."""

import re
from collections.abc import Hashable, Sequence
from functools import cached_property

from .declarations import Class, Function
from .kernel_walks import BARRIER_NAME, KernelWalk, Sync
from .macros import arguments
from .program import ParsedSources
from .relevance import Sieve, callers
from .syntax import Node, expression
from .values import Values, single

_KEY_IS = re.compile(r"\bTILING_KEY_IS\b")
_IDLE_KEY = re.compile(r"TILING_KEY_IS\(([^()]*)\)\)+\s*\{\s*(?:return;\s*)?\}")
_KEY_VAR = re.compile(r"TILING_KEY_VAR\s*==\s*(\(?\s*\w+\s*\)?)")
_CALLED_OBJECT = re.compile(r"(?<![\w.:>])(?!(?:if|for|while|switch|sizeof|return|u?int\d+_t)\b)([a-z]\w*)\(")


class KernelEntry:
    """One entry function."""

    def __init__(self, program: ParsedSources, entry: Function, sought: Sequence[str]) -> None:
        self.program, self.entry = program, entry
        self._sought = sought
        self.polls = "SyncAll" in sought
        self.key_tests: dict[Node, frozenset[int] | None] = {}
        self.sieve = Sieve(self._matters)
        self.calls: dict[Hashable, tuple[list[Sync], Values]] = {}
        self._walks: dict[Hashable, KernelWalk] = {}

    @cached_property
    def relevant(self) -> set[str]:
        """The names from which something sought can be reached. Only such functions are entered."""
        names = set(self._sought)
        for function in self.program.every(Function):
            if self.polls and "while" in function.words and BARRIER_NAME.search(function.name):
                names.add(function.name)
        names = self._callers(names)
        if "operator()" not in names:
            return names
        # A call operator goes by the name of its object.
        objects = {each for unit in self.program.units for each in _CALLED_OBJECT.findall(unit.text)}
        names |= {each.owner for each in self.program.named(Function, "operator()") if not each.words.isdisjoint(names)}
        return self._callers(names | {each for each in objects if not self.program.named(Function, each)})

    def _callers(self, names: set[str]) -> set[str]:
        """Making an object counts as a call of its destructor, and of the constructors of its parts."""
        while True:
            names = callers(self.program, names)
            made = {name[1:] for name in names if name.startswith("~")}
            if built := {name for name in names if self.program.named(Class, name)}:
                made |= {each.name for each in self.program.every(Class) if not built.isdisjoint(each.part_words)}
            if made <= names:
                return names
            names |= made

    @cached_property
    def keyed(self) -> set[str]:
        """The functions whose course depends on the key."""
        return callers(self.program, ["TILING_KEY_IS", "TILING_KEY_VAR"])

    def _matters(self, node: Node) -> bool:
        if node.kind == "declare":
            return node.parts[0].word in self.relevant
        if node.kind == "loop":
            return self.polls and node.word != "for_statement"
        return node.kind == "return" or (node.kind in ("call", "name") and node.word in self.relevant)

    @cached_property
    def keys(self) -> list[int]:
        """Those that it dispatches on."""
        return sorted(each for each in self.tested if each is not None)

    @cached_property
    def idle_keys(self) -> set[int | None]:
        """Those whose branch is empty."""
        written = (key for unit in self.program.units for key in _IDLE_KEY.findall(unit.text))
        return {single(self.program.value(expression(text), self.entry.place)) for text in written}

    @cached_property
    def tested(self) -> set[int | None]:
        """With None if one of them is not a known constant."""
        written = set()
        for unit in self.program.units:
            calls = (arguments(unit.text, match.end()) for match in _KEY_IS.finditer(unit.text))
            written |= {call[0][0] for call in calls if call}
            written |= {key.strip("() ") for guard in unit.guards for key in _KEY_VAR.findall(guard.test)}
        return {single(self.program.value(expression(text), self.entry.place)) for text in written}

    def under(self, key: Hashable) -> KernelWalk:
        """None stands for any key."""
        if key not in self._walks:
            self._walks[key] = KernelWalk(self, key)
        return self._walks[key]


def entries(program: ParsedSources, sought: Sequence[str]) -> list[KernelEntry]:
    found = [each for each in program.every(Function) if each.is_entry]
    own = [each for each in found if each.place.file == program.units[-1].path]
    return [KernelEntry(program, each, sought) for each in own or found]
