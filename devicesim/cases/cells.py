"""Cells that are spelled as Python values. They are parsed, and never evaluated."""

import ast
import functools
import unicodedata
import warnings
from typing import Any, Final

from ..errors import InputError

MAX_CELL: Final = 32_768
MAX_NESTING: Final = 8

_WORDS: dict[str, Any] = {
    "none": None,
    "null": None,
    "true": True,
    "false": False,
    **{word: float(word) for word in ("inf", "infinity", "nan")},
}
# What word processors and spreadsheets put in place of quotes and minus signs.
_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\u2212\u2013", "''\"\"--", "\u200b\ufeff")


@functools.lru_cache(maxsize=1024)
def parse_cell(text: str) -> Any:
    """Lists come back as tuples, a bare word as text, and an empty cell as None. The value is shared: leave it be."""
    if len(text) > MAX_CELL:
        raise InputError(f"the cell has {len(text)} characters; the limit is {MAX_CELL}")
    source = " ".join(unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).split())
    if not source:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise InputError(f"{source!r:.80} is not a Python value") from None
    return _value(tree.body, 0, source)


def _value(node: ast.expr | None, depth: int, source: str) -> Any:
    if depth > MAX_NESTING:
        raise InputError(f"the cell is nested more than {MAX_NESTING} deep")
    match node:
        case ast.Constant(value=int() | float() | str() | None):
            return node.value
        case ast.Tuple(elts=items) | ast.List(elts=items):
            return tuple(_value(item, depth + 1, source) for item in items)
        case ast.Dict(keys=keys, values=values):
            pairs = zip(keys, values, strict=True)
            return {str(_value(key, depth + 1, source)): _value(value, depth + 1, source) for key, value in pairs}
        case ast.Name(id=word) | ast.Attribute(value=ast.Name(id="np" | "numpy" | "math" | "torch"), attr=word):
            return _WORDS.get(word.lower(), word)
        case ast.UnaryOp(op=ast.USub() | ast.UAdd(), operand=operand):
            if isinstance(number := _value(operand, depth + 1, source), int | float):
                return -number if isinstance(node.op, ast.USub) else number
        case ast.Call(func=ast.Name(id="float"), args=[argument], keywords=[]):
            try:
                return float(_value(argument, depth + 1, source))
            except (TypeError, ValueError, OverflowError):
                pass
    part = ast.get_source_segment(source, node) if node else source
    raise InputError(f"{part!r:.80} is code, and cells are not evaluated; write the value itself")
