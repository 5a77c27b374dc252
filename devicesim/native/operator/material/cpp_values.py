"""The values that reading a test's source works with, and what the standard library does to them."""

import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Final

MOST_ITEMS: Final = 1 << 16


class Unknown:
    """What only running the program would tell. As a condition it is false, which passes over checks for errors."""

    def __bool__(self) -> bool:
        return False


UNKNOWN: Final = Unknown()


class Symbol(str):
    """A name that the file does not define, such as DT_FLOAT, without its namespace."""

    __slots__ = ()


class Product(int):
    """A whole number that remembers its factors, as a buffer's size does its shape."""

    factors: tuple[int, ...]
    item_type: str  # that of a `sizeof`, which is not among the factors

    @staticmethod
    def of(value: int, factors: tuple[int, ...], item_type: str) -> "Product":
        made = Product(value)
        made.factors, made.item_type = factors, item_type
        return made


@dataclass(eq=False)
class Variable:
    """Also a pointer to one that has no value yet. Any other pointer stands for what it points to."""

    value: Any = UNKNOWN


@dataclass(eq=False)
class Call(Unknown):
    """A call of a function that the file does not define, and whatever that returns."""

    name: str
    arguments: list[Any]
    receiver: Any = None
    line: int = 0
    contents: Any = field(default=None, repr=False)  # what was copied into the memory that it gave

    def chain(self) -> list["Call"]:
        """Of a builder: the calls that led to this one, and itself."""
        calls = [self]
        while isinstance(calls[-1].receiver, Call):
            calls.append(calls[-1].receiver)
        return calls[::-1]


Struct = dict[str, Variable]


def copied(value: Any) -> Any:
    if isinstance(value, list):
        return [copied(each) for each in value]
    return {name: Variable(copied(each.value)) for name, each in value.items()} if isinstance(value, dict) else value


def is_number(value: Any) -> bool:
    return isinstance(value, int | float)


def number(text: str) -> Any:
    text = text.replace("'", "").lower()
    if whole := re.fullmatch(r"([-+]?)(0x[\da-f]+|0b[01]+|\d+)[ulz]*", text):
        return int(whole[1] + whole[2], 8 if re.fullmatch("0[0-7]+", whole[2]) else 0)
    return float(text.rstrip("fl"))


def _quotient(left: Any, right: Any) -> Any:
    if isinstance(left, float) or isinstance(right, float):
        return left / right
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


def _times(left: Any, right: Any) -> Any:
    if isinstance(left, float) or isinstance(right, float):
        return left * right
    first, second = (each if isinstance(each, Product) else Product.of(each, (each,), "") for each in (left, right))
    return Product.of(left * right, (first.factors + second.factors)[:16], first.item_type or second.item_type)


_BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": _times,
    "/": _quotient,
    "%": lambda left, right: left - _quotient(left, right) * right,
    "<<": lambda left, right: left << min(right, 64),
    ">>": operator.rshift,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def combined(sign: str, left: Any, right: Any) -> Any:
    if isinstance(left, Unknown) or isinstance(right, Unknown):
        return UNKNOWN
    if sign in ("==", "!="):
        return (left == right) == (sign == "==")
    if not (is_number(left) and is_number(right)):
        return UNKNOWN
    result = _BINARY[sign](left, right)
    return UNKNOWN if isinstance(result, int) and result.bit_length() > 64 else result


_ITEM_BYTES = {"bool": 1, "char": 1, "short": 2, "half": 2, "int": 4, "float": 4, "double": 8, "long": 8, "size_t": 8}


def size_of(kind: str) -> Any:
    bits = re.fullmatch(r"(?:u?int|b?float)(\d+)_t", kind)
    size = int(bits[1]) // 8 if bits else _ITEM_BYTES.get(kind)
    return Product.of(size, (), kind) if size else UNKNOWN


def converted(kind: str, value: Any) -> Any:
    """A number as a variable of that type holds it."""
    if not is_number(value):
        return value
    if kind in ("float", "double", "bool"):
        return bool(value) if kind == "bool" else float(value)
    return int(value) if isinstance(value, float) and re.fullmatch(r"u?int\w*|size_t|long.*", kind) else value


def _resize(items: list[Any], length: int, filling: Any = 0) -> None:
    items[:] = (items + [filling] * min(length, MOST_ITEMS))[:length]


def _assign(items: list[Any], first: Any, second: Any = None) -> None:
    items[:] = first if isinstance(first, list) else [second] * min(first, MOST_ITEMS)


# Of containers. A gert::Shape is a list of lengths, and a StorageShape a list of two of those.
METHODS: Final[dict[str, Callable[..., Any]]] = {
    **dict.fromkeys(("size", "GetDimNum"), len),
    **dict.fromkeys(("data", "begin", "end", "get"), lambda items: items),
    **dict.fromkeys(("at", "GetDim"), operator.getitem),
    **dict.fromkeys(("push_back", "AppendDim"), lambda items, item: items.append(copied(item)) or items),
    **dict.fromkeys(("GetOriginShape", "MutableOriginShape"), operator.itemgetter(0)),
    **dict.fromkeys(("GetStorageShape", "MutableStorageShape"), operator.itemgetter(1)),
    **dict.fromkeys(("front", "first"), operator.itemgetter(0)),
    "second": operator.itemgetter(1),
    "back": operator.itemgetter(-1),
    "empty": operator.not_,
    "clear": list.clear,
    "emplace_back": lambda items, *parts: items.append(copied(list(parts) if parts[1:] else parts[0])),
    "resize": _resize,
    "SetDimNum": _resize,
    "assign": _assign,
    "SetDim": operator.setitem,
    "GetShapeSize": math.prod,
}
FUNCTIONS: Final[dict[str, Callable[..., Any]]] = {
    **dict.fromkeys(("move", "ref", "string", "ValuesIn", "CreateFrom"), lambda value: value),
    **dict.fromkeys(("make_pair", "make_tuple", "Values", "OpAttr", "TensorDescription"), lambda *parts: list(parts)),
    "min": min,
    "max": max,
}


def is_plain(value: Any) -> bool:
    """Whether it is a number, a text, or a list of those."""
    return all(map(is_plain, value)) if isinstance(value, list) else is_number(value) or type(value) is str
