"""Sorting, and the library's routines. Without `scratch`, a routine takes the UB that no buffer has."""

from ..enums import TransposeType
from ..library import ROUTINES
from ..pipes import V
from ..records import FLAG, FORM, LENGTH, NUMBER, OPERAND, Field, Instruction, Table, choice, many, query, row

ROUTINE_TABLE = Table("Routine", ROUTINES)
_ROUTINE = choice(ROUTINE_TABLE)
_MATRIX = {"rows": LENGTH, "columns": LENGTH, "pitch": LENGTH}
_AXES, _LISTS, _SOURCES = 9, 4, 3


def _on(name: str, operands: str, /, **others: Field) -> Instruction:
    """A row whose first fields are operands: tensors, scalars or nothing."""
    return row(name, V, **dict.fromkeys(operands.split(), OPERAND), **others)


ROWS = (
    _on("sort32", "dst scores indices", repeats=LENGTH),
    _on("sort_all", "dst scores indices scratch", repeats=LENGTH),
    _on("extract", "scores indices src", repeats=LENGTH),
    _on(
        "merge",
        "dst",
        lists=many(OPERAND, _LISTS),
        lengths=many(LENGTH, _LISTS),
        valid=NUMBER,
        until_empty=FLAG,
        repeats=LENGTH,
    ),
    query("merged", which=NUMBER),
    _on("sort_values", "dst dst_indices src src_indices", count=LENGTH, descending=FLAG),
    _on(
        "top_k",
        "dst dst_indices src src_indices finished scratch",
        **_MATRIX,
        k=LENGTH,
        short_rows=FLAG,
        largest=FLAG,
    ),
    row(
        "library_math",
        V,
        routine=_ROUTINE,
        dst=OPERAND,
        sources=many(OPERAND, _SOURCES),
        scratch=OPERAND,
        count=LENGTH,
        reuse=FLAG,
        refined=FLAG,
    ),
    row(
        "reduce_axis",
        V,
        routine=_ROUTINE,
        **dict.fromkeys(("dst", "src", "scratch"), OPERAND),
        rows=LENGTH,
        columns=LENGTH,
        padded=FLAG,
        axis=NUMBER,
        reuse=FLAG,
    ),
    _on("sum_rows", "dst src scratch", **_MATRIX),
    _on("average_rows", "dst src scratch", **_MATRIX, sum_size=NUMBER),
    _on("xor_sum", "dst src0 src1 scratch", count=LENGTH, reuse=FLAG),
    _on("cumulative_sum", "dst last_row src scratch", rows=LENGTH, columns=LENGTH, axis=NUMBER),
    _on("softmax", "dst sums maxima src scratch", routine=_ROUTINE, **_MATRIX, fractal=FLAG),
    _on(
        "softmax_flash",
        "dst sums maxima own_maxima rescale src old_sums old_maxima scratch",
        routine=_ROUTINE,
        **_MATRIX,
        fractal=FLAG,
        in_blocks=FLAG,
    ),
    _on(
        "softmax_shifted",
        "dst means sums maxima rescale src old_means old_sums old_maxima scratch alpha",
        **_MATRIX,
        step=LENGTH,
    ),
    _on("softmax_grad", "dst grad src scratch", **_MATRIX, fractal=FLAG, only_sums=FLAG),
    _on(
        "layer_norm", "dst means variances src gamma beta scratch epsilon share", rows=LENGTH, pitch=LENGTH, reuse=FLAG
    ),
    _on("deep_norm", "dst means variances src residual gamma beta scratch alpha epsilon", **_MATRIX, reuse=FLAG),
    _on("batch_norm", "dst means variances src gamma beta scratch epsilon", rows=LENGTH, pitch=LENGTH),
    _on(
        "group_norm",
        "dst means variances src gamma beta scratch epsilon",
        shape=many(LENGTH, 3),
        columns=LENGTH,
        pitch=LENGTH,
        reuse=FLAG,
    ),
    _on("normalize", "dst rstds means variances src gamma beta scratch epsilon", **_MATRIX, measures=FLAG),
    _on("rms_norm", "dst src gamma scratch epsilon share", **_MATRIX),
    _on("layer_norm_grad", "dst normal grad src variances means gamma scratch epsilon", **_MATRIX, reuse=FLAG),
    _on("layer_norm_grad_beta", "gamma_grad beta_grad normal grad scratch", rows=LENGTH, pitch=LENGTH),
    _on(
        "welford_update",
        "means squares old_means old_squares src scratch share",
        count=LENGTH,
        length=LENGTH,
        reuse=FLAG,
    ),
    _on(
        "welford_finalize",
        "mean variance means squares counts scratch part_share share variance_share",
        length=LENGTH,
        head=LENGTH,
        head_length=LENGTH,
        tail=LENGTH,
    ),
    _on("quantize", "dst src scale offset scratch", count=LENGTH, channels=LENGTH),
    _on("dequantize", "dst src scale scratch", count=LENGTH, columns=LENGTH, scaled=LENGTH),
    _on("antiquantize", "dst src scale offset scratch", count=LENGTH, depth=LENGTH, groups=LENGTH, transposed=FLAG),
    _on("broadcast", "dst src scratch", wide=many(LENGTH, _AXES), narrow=many(LENGTH, _AXES)),
    _on("pad_rows", "dst src value scratch", **_MATRIX, left=LENGTH, right=LENGTH),
    _on("unpad_rows", "dst src", **_MATRIX),
    _on("transpose_axes", "dst src scratch", kind=choice(TransposeType), shape=many(LENGTH, 4)),
    _on("change_format", "dst src scratch", shape=many(LENGTH, 5), fractal=FLAG, to_blocks=FLAG),
    _on("select_by_bytes", "dst src0 src1 mask scratch", **_MATRIX, reuse=FLAG),
    _on("drop_out", "dst src mask scratch kept", **_MATRIX, by_bits=FLAG),
    _on("progression", "dst first step", count=LENGTH),
    _on("vector_index", "dst first", form=FORM),
    _on(
        "philox",
        "dst",
        key=many(NUMBER, 2),
        counter=many(NUMBER, 4),
        rounds=NUMBER,
        rows=LENGTH,
        columns=LENGTH,
        stride=LENGTH,
    ),
)
