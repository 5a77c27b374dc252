"""Conversions to and from 4 bits, and from int16 to 8 bits with a scale and an offset."""

from ...dtypes import int32
from ...isa.enums import RoundMode
from ...isa.pipes import V
from ..core import Core
from ..operands import Operand
from ..vector import quantisation
from .elementwise import cast
from .masks import Form, extent_of


def cast_to_int4(core: Core, dst: Operand, src: Operand, mode: RoundMode, form: Form) -> None:
    core.issue(V, quantisation.to_int4, dst, src, mode, extent_of(core, form))


def cast_from_int4(core: Core, dst: Operand, src: Operand, mode: RoundMode, form: Form) -> None:
    core.issue(V, quantisation.from_int4, dst, src, mode, extent_of(core, form))


def set_quantiser(core: Core, word: int) -> None:
    core.modes.quantiser = word


def set_quantiser_table(core: Core, table: Operand) -> None:
    """It has a word for each of the 16 lanes of a block, and is read by each conversion."""
    core.modes.quantiser = table


def quantise(core: Core, dst: Operand, src: Operand, by_table: bool, high_half: bool, form: Form) -> None:
    if src.dtype is int32:
        cast(core, dst, src, RoundMode.CAST_RINT, form)
        return
    quantiser, extent = core.modes.quantiser, extent_of(core, form)
    if quantiser is None or isinstance(quantiser, Operand) != by_table:
        wanted = "a tensor and a VdeqInfo" if by_table else "a scale, an offset and a sign mode"
        core.halt_invalid(f"cast_deq with is_vec_deq {str(by_table).lower()} needs set_deq_scale with {wanted} first")
    core.issue(V, quantisation.quantise, dst, src, quantiser, high_half, extent)
