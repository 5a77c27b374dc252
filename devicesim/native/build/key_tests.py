"""Deciding TILING_KEY_IS in a preprocessed source, as the toolkit does in its build for each key.

Where it can, the test stays a call too, at the head of its `if`: a finding lists the keys that were tested for.
"""

import os
import re
from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

from ...dependencies import digest
from .cache import remembered
from .text import Edit, after_bracket, edited

CALL: Final = "devicesim::isa::tiling_key_is"

_TEST = re.compile(rf"{CALL}\(((?:[^()\n]|\([^()\n]*\))*)\)")
_PLAIN_TEST = rf"\s*\(*{CALL}\([\w: ]+\)\)*\s*"  # of a number or a name, which has no effects
_PLAIN_CONDITION = re.compile(rf"{_PLAIN_TEST}(?:\|\|{_PLAIN_TEST})*")
_PLAIN_IF = re.compile(rf"if\s*(?=\([\s(]*{CALL})")
_CONSTANT_IF = re.compile(rf"if\s+constexpr\s*(?=\([^;{{]*{CALL})")
_NUMBER = r"(0[xX][0-9a-fA-F]+|0|[1-9][0-9]*)[uUlL]*"


class NamedKeys(NamedTuple):
    """Those that a source tests for anywhere."""

    keys: frozenset[int] = frozenset()
    complete: bool = False  # whether it has tests, and the toolkit builds a kernel for no other key


def keys_named(source: str, has_others: bool) -> NamedKeys:
    def value(argument: str) -> int | None:
        word = argument.strip("() ").rpartition("::")[2]
        definition = rf"{word}(?<!\w{word}) *= *{_NUMBER} *[;,}}]"  # a leading \b would make it slow
        if word.isidentifier() and len(values := set(re.findall(definition, source))) == 1:
            word = values.pop()
        return int(found[1], 0) if (found := re.fullmatch(_NUMBER, word)) else None

    arguments = _TEST.findall(source)
    values = set(map(value, set(arguments)))
    complete = bool(values) and None not in values and len(arguments) == source.count(CALL) and not has_others
    return NamedKeys(frozenset(each for each in values if each is not None), complete)


def with_constant_ifs(source: str, key: int) -> str:
    return edited(source, _decided(source, key, _conditions(source, _CONSTANT_IF)))


def with_constants_only(source: str, key: int) -> str:
    """For a source that needs a constant somewhere else, as in a template's argument."""
    return _TEST.sub(rf"(uint64_t(\1) == {key}UL)", source)


def pruned(source: str, key: int) -> str:
    """With the branches of other keys dead, and g++ makes no code for those. That is most of many a kernel."""
    plain = (
        each for each in _conditions(source, _PLAIN_IF) if _PLAIN_CONDITION.fullmatch(source, each[0] + 1, each[1] - 1)
    )
    return edited(source, _decided(source, key, plain))


def is_first(source: str, key: int) -> bool:
    """After an edit most people run one key, and who runs two will run more. So only the first is worth pruning for."""
    return remembered(digest(os.fsencode(source)), ".key", str(key).encode).read_text() == str(key)


def _conditions(source: str, keyword: re.Pattern[str]) -> Iterator[tuple[int, int]]:
    """With their brackets."""
    return ((found.end(), after_bracket(source, found.end())) for found in keyword.finditer(source))


def _decided(source: str, key: int, conditions: Iterable[tuple[int, int]]) -> Iterator[Edit]:
    for start, stop in conditions:
        condition = source[start + 1 : stop]
        if calls := ", ".join(found[0] for found in _TEST.finditer(condition)):
            yield Edit(start + 1, stop, f"{calls}; {with_constants_only(condition, key)}")
