"""What a row of the instruction table says. A record is a row's number, a site, and its fields in words of 8 bytes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, IntEnum
from typing import Any, Final, NamedTuple


class Wire(Enum):
    """How a field is held. kernel/record.h has the layouts."""

    NUMBER = "int64_t"
    BITS = "uint64_t"
    FLAG = "bool"
    TYPE = "Type"
    OBJECT = "Object"  # something that an earlier answer has named
    TEXT = "Text"
    OPERAND = "Operand"  # a tensor, a scalar or nothing
    FORM = "Form"  # a count, or a mask with repeats and strides
    CHOICE = "an enumerator, or a row of a table"
    STRUCT = "a parameter struct, a word for each field"


class Table(NamedTuple):
    """Its rows become the enumerators of a C++ enum."""

    name: str
    rows: Mapping[str, object]


@dataclass(frozen=True, eq=False)
class Field:
    wire: Wire
    purpose: str = "an argument of this call"  # in a finding about junk that reaches it
    of: Any = None  # the enum or `Table` of a choice, or the class of a struct
    most: int = 0  # with more than 0, it is a list: its length, and room for so many


LENGTH: Final = Field(Wire.NUMBER, "a length")
OFFSET: Final = Field(Wire.NUMBER, "an address")
EVENT_ID: Final = Field(Wire.NUMBER, "an event id")
NUMBER: Final = Field(Wire.NUMBER)
BITS: Final = Field(Wire.BITS)
MASK: Final = Field(Wire.BITS, "a mask")
FLAG: Final = Field(Wire.FLAG)
TYPE: Final = Field(Wire.TYPE)
OBJECT: Final = Field(Wire.OBJECT, "an address")
TEXT: Final = Field(Wire.TEXT)
OPERAND: Final = Field(Wire.OPERAND, "an address")
FORM: Final = Field(Wire.FORM, "a length")


def choice(of: type[IntEnum] | Table) -> Field:
    return Field(Wire.CHOICE, of=of)


def struct(of: type[tuple[Any, ...]]) -> Field:
    return Field(Wire.STRUCT, "a length", of)


def many(item: Field, most: int) -> Field:
    return replace(item, most=most)


class Answer(Enum):
    """What a handler returns. C++ goes on past a record without one, and so hands over many at once."""

    NONE = "void"
    NUMBER = "int64_t"  # an integer, or a `Scalar`
    OBJECT = "Object"
    SLOT = "Slot"


class Effect(IntEnum):
    """What a record means to a loop that may be polling. kernel/record.h has the same numbers."""

    PRIVATE = 0
    REFRESHES = 1  # later reads may see what other cores have written
    SHARES = 2  # other cores can see it
    COPIES = 3  # it shares if its first operand is in global memory, and refreshes if its second is
    SHOWS = 4  # it only prints, so its fields may hold anything


@dataclass(frozen=True, eq=False)
class Instruction:
    name: str  # its handler's
    fields: Mapping[str, Field]
    pipe: int | None = None  # None if the scalar unit acts at once, or the operands decide
    answer: Answer = Answer.NONE
    effect: Effect = Effect.PRIVATE


def row(name: str, pipe: int | None = None, /, **fields: Field) -> Instruction:
    return Instruction(name, fields, pipe)


def query(name: str, answer: Answer = Answer.NUMBER, /, **fields: Field) -> Instruction:
    return Instruction(name, fields, answer=answer)


def with_effect(name: str, effect: Effect, pipe: int | None = None, /, **fields: Field) -> Instruction:
    return Instruction(name, fields, pipe, effect=effect)
