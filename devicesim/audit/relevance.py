"""Which functions and variables can bear on what a rule looks for. It goes by names, and spares a walk the rest."""

import re
from collections import defaultdict
from collections.abc import Iterable

from .declarations import Function
from .macros import WORD
from .program import Program

_ASSIGNMENT = re.compile(r"\b(\w+) *[-+*|&]?=(?!=)([^;]*)|\bset_(\w+)\(([^;]*)")
_SOUGHT = re.compile(r"(?:SetTilingKey|SetScheduleMode|GET_TPL_TILING_KEY|ASCENDC_TPL_SEL_PARAM)\s*\(([^;]*)")
_TEST = re.compile(r"\bif\s*\(([^;{]*)")
_RETURNED = re.compile(r"\breturn\b([^;]*)")
_COMPARISON = re.compile(r"[\w.>()-]+ *(?:[=!]=| [<>]=? ) *[\w.>():-]+")
_CHIP_WORD = re.compile(r"(?i)reg_?base|soc_?version|npu_?arch|ASCEND\d|DAV_\d")
_LAUNCH_WORDS = ("SetTilingKey", "SetScheduleMode", "SetBlockDim", "DoTiling", "DoTilingImpl", "ASCENDC_TPL_SEL_PARAM")
_ROUNDS = 3


def callers(program: Program, names: Iterable[str]) -> set[str]:
    """Those names, and every function from which one of them can be reached."""
    found, users = set(names), defaultdict(set)
    for function in program.every(Function):
        for word in function.words:
            users[word].add(function.name)
    pending = list(found)
    for name in pending:
        pending += users[name] - found
        found |= users[name]
    return found


class TilingSlice:
    """What the key, the mode and the choice of chip are computed from."""

    def __init__(self, program: Program) -> None:
        sources: dict[str, list[str]] = defaultdict(list)
        writers: dict[str, set[str]] = defaultdict(set)
        self.names = {"GetTilingKey"}
        entered = {*_LAUNCH_WORDS, "IsCapable"}
        for function in program.every(Function):
            text = function.text
            asks_chip = _CHIP_WORD.search(" ".join(function.words))
            for variable, value, tiling_field, given in _ASSIGNMENT.findall(text):
                name = variable or f"get_{tiling_field}"
                sources[name].append(value or given)
                writers[name].add(function.name)
                if asks_chip and (value.strip() in ("true", "false") or _CHIP_WORD.search(value)):
                    self.names.add(name)
            sources[function.name] += _RETURNED.findall(text)
            self.names.update(WORD.findall(" ".join(_SOUGHT.findall(text))))
            if "SetScheduleMode" in function.words:
                self.names.update(WORD.findall(" ".join(_TEST.findall(text))))
            if asks_chip:
                entered.add(function.name)
        fresh = set(self.names)
        for _ in range(_ROUNDS):
            text = _COMPARISON.sub("", " ".join(each for name in fresh for each in sources.get(name, ())))
            fresh = set(WORD.findall(text)) - self.names
            self.names |= fresh
        entered.update(each for name in self.names for each in writers.get(name, ()))
        self.functions = callers(program, entered) | self.names
