"""Constants that the toolkit's headers leak. Ours do not, since those would clash with a source that has its own."""

import re

from .text import USER_SOURCE

_NUMBERS = {"TWO": 2, "THREE": 3, "FOUR": 4, "FIVE": 5, "SIX": 6, "SEVEN": 7, "EIGHT": 8, "NINE": 9, "SIXTEEN": 16}
_UNDECLARED = re.compile(r"error: '(\w+)' was not declared in this scope")


def with_those_missed(source: str, errors: str) -> str:
    """No line moves."""
    definitions = (
        f" constexpr uint32_t {name} = {_NUMBERS[name]};" for name in {*_UNDECLARED.findall(errors)} & {*_NUMBERS}
    )
    lacking = sorted(each for each in definitions if each not in source)
    return source.replace(f"{USER_SOURCE};", "".join([f"{USER_SOURCE};", *lacking]), 1)
