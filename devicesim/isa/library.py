"""The routines of the toolkit's library, one row each. `core/vector/routines.py` says what each computes."""

from dataclasses import dataclass
from enum import Enum
from typing import Final


class Arguments(Enum):
    """What follows the destination. It decides which calls are generated."""

    OF_ONE = "a tensor"
    OF_TWO = "two tensors"
    OF_TWO_OR_SCALAR = "two tensors, either of which may be a scalar"
    WITH_LIMIT = "a tensor and a scalar"
    OVER_AXIS = "a matrix, which is reduced"
    OWN = "others, so its calls are written out"


@dataclass(frozen=True, eq=False)
class Routine:
    cpp: str
    arguments: Arguments


OF_ONE, OF_TWO, OF_TWO_OR_SCALAR, WITH_LIMIT, OVER_AXIS, OWN = Arguments
_OF_ONE = """
    Tanh Sigmoid Erf Erfc Sin Cos Tan Asin Acos Atan Sinh Cosh Asinh Acosh Atanh Log2 Log10 Floor Ceil Round Trunc Frac
    Sign Lgamma Silu Gelu FasterGelu
"""
_ROWS = (
    *(Routine(name, OF_ONE) for name in _OF_ONE.split()),
    Routine("Power", OF_TWO_OR_SCALAR),
    Routine("Fmod", OF_TWO),
    Routine("Xor", OF_TWO),
    Routine("ClampMax", WITH_LIMIT),
    Routine("ClampMin", WITH_LIMIT),
    Routine("Swish", OWN),
    *(Routine(f"Reduce{name}", OVER_AXIS) for name in ("Sum", "Mean", "Max", "Min", "Prod", "Any", "All")),
)
ROUTINES: Final = {row.cpp: row for row in _ROWS}
