"""Deciding TILING_KEY_IS in a preprocessed source, as the toolkit does in its build for each key.

The test stays a call too, at the head of its `if`, since a finding lists the keys that were tested for.
"""

import os
import re
from collections.abc import Iterable, Iterator

from ...dependencies import digest
from .cache import remembered
from .text import Edit, after_bracket, edited

_CALL = "devicesim::isa::tiling_key_is"
_TEST = re.compile(rf"{_CALL}\(((?:[^()\n]|\([^()\n]*\))*)\)")
_ALTERNATIVE = rf"\s*(?:{_TEST.pattern}|\(\s*{_TEST.pattern}\s*\))\s*"
_PLAIN_IF = re.compile(rf"if\s*(\({_ALTERNATIVE}(?:\|\|{_ALTERNATIVE})*\))")
_CONSTANT_IF = re.compile(rf"if\s+constexpr\s*(?=\([^;{{]*{_CALL})")


def with_constant_tests(source: str, key: int) -> str:
    """Those of an `if constexpr`, which compile no other way."""
    starts = (found.end() for found in _CONSTANT_IF.finditer(source))
    return edited(source, _decided(source, key, ((start, after_bracket(source, start)) for start in starts)))


def pruned_if_first(source: str, key: int) -> str:
    """With the branches of other keys dead, and g++ makes no code for those. That is most of many a kernel.

    After an edit most people run one key, and who runs two will run more. So any later key gets the whole source.
    """
    conditions = [found.span(1) for found in _PLAIN_IF.finditer(source)]
    if not conditions or remembered(digest(os.fsencode(source)), ".key", str(key).encode).read_text() != str(key):
        return source
    return edited(source, _decided(source, key, conditions))


def _decided(source: str, key: int, conditions: Iterable[tuple[int, int]]) -> Iterator[Edit]:
    for start, stop in conditions:
        condition = source[start + 1 : stop]
        if calls := ", ".join(found[0] for found in _TEST.finditer(condition)):
            yield Edit(start + 1, stop, f"{calls}; " + _TEST.sub(rf"(uint64_t(\1) == {key}UL)", condition))
