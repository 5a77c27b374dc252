"""Which functions and variables can bear on what a rule looks for. It goes by names, and spares a walk the rest."""

import functools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from .declarations import Function
from .macros import words_of
from .program import ParsedSources
from .syntax import Node

_ASSIGNMENT = re.compile(r"\b(\w++) *+[-+*|&]?=(?!=)([^;]*)|\bset_(\w+)\(([^;]*)")
_TAKERS = ("SetTilingKey", "SetScheduleMode", "GET_TPL_TILING_KEY", "GEN_REDUCE_TILING_KEY", "ASCENDC_TPL_SEL_PARAM")
_SOUGHT = re.compile(rf"(?:{'|'.join(_TAKERS)})\s*\(([^;]*)")
_TEST = re.compile(r"\bif\s*\(([^;{]*)")
_RETURNED = re.compile(r"return\b([^;]*)")
_COMPARISON = re.compile(r"(?<![\w.>()-])[\w.>()-]++ *(?:[=!]=| [<>]=? ) *[\w.>():-]+")
_CHIP_WORD = re.compile(r"(?i)reg_?base|soc_?version|npu_?arch|ASCEND\d|DAV_\d")
_FEATURE_FLAG = re.compile(r'"(Intrinsic_\w+)",\s*(\w+)\);[^;=]*?\b(\w+)\s*=\s*\(?!\2\.empty\(\)\)?;')
_LAUNCH_WORDS = ("SetTilingKey", "SetScheduleMode", "SetBlockDim", "DoTiling", "DoTilingImpl", "ASCENDC_TPL_SEL_PARAM")
_HANDOVER = re.compile(r"(DoTiling(?<![\w.>].{8})\w*|Tiling(?<![\w.>].{6})\w*)(?:<[^;(]*>)?\(\w*(?:[cC]ontext|ctx)")
# Where a template declines a chip. Elsewhere, only a short function that asks for the chip is a test of it.
_GATES = ("GetPlatformInfo", "GetShapeAttrsInfo", "DoOpTiling")
_SHORT = 600
_ROUNDS = 3
FAILURE = re.compile(r"GRAPH_(FAILED|PARAM_INVALID)")


@functools.lru_cache(1 << 16)
def _is_chip_word(word: str) -> bool:
    return bool(_CHIP_WORD.search(word))


class Sieve:
    """Finds the statements that a walk may step over."""

    def __init__(self, matters: Callable[[Node], bool]) -> None:
        self._matters = matters
        self._written: dict[Node, tuple[Node, ...] | None] = {}

    def written(self, statement: Node) -> tuple[Node, ...] | None:
        """The names that it may write, or None if it must be walked."""
        if statement not in self._written:
            self._written[statement] = self._sift(statement)
        return self._written[statement]

    def _sift(self, statement: Node) -> tuple[Node, ...] | None:
        if statement.declares:
            return None
        names = []
        for node in statement.descendants():
            if node.kind == "call" or node.kind == "assign":
                targets = node.parts[1:] if node.kind == "call" else node.parts[:1]
                names += [each.parts[0] if each.kind == "unary" else each for each in targets]
            if self._matters(node):
                return None
        return tuple({each.word: each for each in names if each.kind == "name"}.values())


def callers(program: ParsedSources, names: Iterable[str]) -> set[str]:
    """Those names, and every function from which one of them can be reached."""
    found, users = set(names), program.users
    pending = list(found)
    for name in pending:
        fresh = set(users.get(name, ())) - found
        pending += fresh
        found |= fresh
    return found


class TilingSlice:
    """What the key, the mode and the choice of chip are computed from."""

    def __init__(self, program: ParsedSources) -> None:
        sources: dict[str, list[str]] = defaultdict(list)
        writers: dict[str, set[str]] = defaultdict(set)
        self.names = {"GetTilingKey"}
        self.features: dict[str, str] = {}  # by variable, the chip's feature that it stands for
        entered = {*_LAUNCH_WORDS, "IsCapable"}
        for function in program.every(Function):
            text = function.text
            asks_chip = any(map(_is_chip_word, function.words))
            for variable, value, tiling_field, given in _ASSIGNMENT.findall(text):
                name = variable or f"get_{tiling_field}"
                sources[name].append(value or given)
                writers[name].add(function.name)
                if asks_chip and (value.strip() in ("true", "false") or _CHIP_WORD.search(value)):
                    self.names.add(name)
            if "GetPlatformRes" in function.words:
                self.features |= {name: feature for feature, _, name in _FEATURE_FLAG.findall(text)}
            sources[function.name] += _RETURNED.findall(text)
            if not function.words.isdisjoint(_TAKERS):
                self.names |= words_of(" ".join(_SOUGHT.findall(text)))
            if "SetScheduleMode" in function.words:
                self.names |= words_of(" ".join(_TEST.findall(text)))
            handed = (name for name in _HANDOVER.findall(text) if not program.declares(name))
            if any(handed) or (asks_chip and (len(text) < _SHORT or function.name in _GATES)):
                entered.add(function.name)
        fresh = set(self.names)
        for _ in range(_ROUNDS):
            text = _COMPARISON.sub("", " ".join(each for name in fresh for each in sources.get(name, ())))
            fresh = set(words_of(text) - self.names)
            self.names |= fresh
        entered.update(each for name in self.names for each in writers.get(name, ()))
        self.functions = callers(program, entered) | self.names
        self.sieve = Sieve(self._matters)

    def _matters(self, node: Node) -> bool:
        if node.kind == "return":
            return not (node.parts and FAILURE.fullmatch(node.parts[0].word))
        if node.kind == "assign":
            target = node.parts[0]
            return (target.parts[0] if target.kind == "unary" else target).word in self.names or self._makes(node)
        if node.kind == "call":
            given = (each.parts[0] if each.kind == "unary" else each for each in node.parts[1:])
            word = node.word.replace("set_", "get_", 1)
            return word in self.functions or "Tiling" in word or any(each.word in self.names for each in given)
        if node.kind == "name":
            return _is_chip_word(node.word)
        return node.kind == "declare" and node.parts[0].word in self.functions

    def _makes(self, assignment: Node) -> bool:
        return assignment.parts[1].word.startswith("make_") or "Tiling" in assignment.parts[1].word
