"""The Matmul object."""

from ..matmul import BatchAxes, Batches, MatmulOptions, MatmulTiling, MatrixType, WriteMode
from ..records import (
    BITS,
    FLAG,
    LENGTH,
    NUMBER,
    OBJECT,
    OPERAND,
    TYPE,
    Answer,
    Effect,
    Field,
    Instruction,
    query,
    row,
    struct,
)

_TYPE, _AXES, _MODE = struct(MatrixType), struct(BatchAxes), struct(WriteMode)


def _writing(name: str, answer: Answer = Answer.NONE, /, **fields: Field) -> Instruction:
    return Instruction(name, {"matmul": OBJECT, **fields}, answer=answer, effect=Effect.SHARES)


ROWS = (
    query("make_matmul", Answer.OBJECT, a=_TYPE, b=_TYPE, c=_TYPE, factors=TYPE, options=struct(MatmulOptions)),
    row("matmul_init", matmul=OBJECT, tiling=struct(MatmulTiling), a=_AXES, b=_AXES, c=_AXES),
    row("matmul_pitches", matmul=OBJECT, m=LENGTH, n=LENGTH, ka=LENGTH, kb=LENGTH, kc=LENGTH),
    row("matmul_part", matmul=OBJECT, m=LENGTH, n=LENGTH, k=LENGTH),
    row("matmul_factor", matmul=OBJECT, right=FLAG, tensor=OPERAND, transposed=FLAG),
    row("matmul_bias", matmul=OBJECT, tensor=OPERAND),
    row("matmul_choices", matmul=OBJECT, tensor=OPERAND),
    row("matmul_scales", matmul=OBJECT, word=BITS, words=OPERAND),
    row("matmul_hf32", matmul=OBJECT, enabled=FLAG, toward_zero=FLAG),
    row("matmul_workspace", matmul=OBJECT, tensor=OPERAND),
    _writing("matmul_iterate", Answer.NUMBER, adds=FLAG, waits=FLAG, sums=OPERAND),
    _writing("matmul_tile", dst=OPERAND, mode=_MODE),
    _writing("matmul_all", dst=OPERAND, mode=_MODE, skips=FLAG),
    _writing("matmul_batches", dst=OPERAND, batches=struct(Batches), mode=_MODE, adds=FLAG),
    _writing("matmul_next_stored", Answer.NUMBER, matrices=NUMBER),
    _writing("matmul_fetch_batch", dst=OPERAND, batches=struct(Batches)),
    _writing("matmul_wait"),
)
