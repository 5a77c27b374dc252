"""Comparisons, selections and the compare register."""

from ...isa.enums import CMPMODE, SelMode
from ...isa.pipes import V
from ..core import Core
from ..events import Scalar
from ..operands import Operand
from ..vector import selection
from .masks import Form, extent_of


def compare(core: Core, dst: Operand | None, src0: Operand, src1: Operand | Scalar, mode: CMPMODE, form: Form) -> None:
    """With no `dst` the bits go to the compare register."""
    core.issue(V, selection.compare, dst, src0, src1, mode, extent_of(core, form))


def select(
    core: Core,
    dst: Operand,
    bits: Operand | None,
    src0: Operand,
    src1: Operand | Scalar | None,
    mode: SelMode,
    form: Form,
) -> None:
    """The compare register stands in for what is missing."""
    if bits is None and mode is SelMode.VSEL_TENSOR_TENSOR_MODE and isinstance(src1, Operand):
        core.issue(V, selection.select_by_address, dst, src0, src1, extent_of(core, form))
        return
    if bits is None and mode is not SelMode.VSEL_CMPMASK_SPR:
        core.halt_invalid("select with a scalar needs a tensor of bits")
    if isinstance(src1, Operand) == (mode is SelMode.VSEL_TENSOR_SCALAR_MODE):
        raise TypeError("src1 of select is a scalar in VSEL_TENSOR_SCALAR_MODE, and a tensor in the other modes")
    # The forms that leave something in the compare register are the bare instruction.
    spare = core.architecture.spare_ub_from
    if spare is not None and bits is not None and src1 is not None:
        core.issue(V, selection.prepare_register, bits, src1, dst.dtype, mode, spare)
    core.issue(V, selection.select, dst, bits, src0, src1, extent_of(core, form), mode is SelMode.VSEL_CMPMASK_SPR)
    if spare is not None and isinstance(form, int) and isinstance(src1, Operand):
        core.flags.barrier(V)


def get_cmp_mask(core: Core, dst: Operand) -> None:
    core.issue(V, selection.store_register, dst)


def set_cmp_mask(core: Core, src: Operand) -> None:
    core.issue(V, selection.load_register, src)
