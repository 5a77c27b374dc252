"""The cube unit: loads, products, Fixpipe, and the registers that they read."""

from ..cube_parameters import (
    CopyOut,
    Dn2NzParams,
    FeatureMap,
    LoadData2DMxParams,
    LoadData2DParams,
    LoadData2DParamsV2,
    LoadData2dTransposeParams,
    LoadData2dTransposeParamsV2,
    LoadData3DParamsV2Pro,
    LoadDataRepeatParamWithStride,
    Matrices,
    Product,
)
from ..parameters import DataCopyParams
from ..pipes import FIX, MTE1, MTE2, M
from ..records import BITS, FLAG, LENGTH, OFFSET, OPERAND, Effect, row, struct, with_effect

ROWS = (
    with_effect("copy_dn_to_nz", Effect.COPIES, MTE2, dst=OPERAND, src=OPERAND, params=struct(Dn2NzParams)),
    row("copy_l1_to_ub", MTE1, dst=OPERAND, src=OPERAND, params=struct(DataCopyParams), sub_block=LENGTH),
    with_effect("load_fractals", Effect.COPIES, dst=OPERAND, src=OPERAND, params=struct(LoadData2DParams)),
    with_effect("load_rectangle", Effect.COPIES, dst=OPERAND, src=OPERAND, params=struct(LoadData2DParamsV2)),
    row("load_scales", MTE1, dst=OPERAND, src=OPERAND, params=struct(LoadData2DMxParams)),
    row("load_squares", MTE1, dst=OPERAND, src=OPERAND, params=struct(LoadData2dTransposeParams)),
    row("load_squares_by_fractal", MTE1, dst=OPERAND, src=OPERAND, params=struct(LoadData2dTransposeParamsV2)),
    row("load_sparse", MTE1, dst=OPERAND, src=OPERAND, choices=OPERAND, first=OFFSET, fractals=LENGTH),
    row("load_window", MTE1, dst=OPERAND, src=OPERAND, params=struct(LoadData3DParamsV2Pro), strided=FLAG),
    row("set_feature_map", right=FLAG, shape=struct(FeatureMap)),
    row("set_window_padding", value=OPERAND),
    row("set_window_repeat", params=struct(LoadDataRepeatParamWithStride)),
    row("set_window_boundary", address=OFFSET),
    row("fill_fractals", dst=OPERAND, repeats=LENGTH, blocks=LENGTH, gap=LENGTH, value=OPERAND),
    row("mmad", M, dst=OPERAND, left=OPERAND, right=OPERAND, bias=OPERAND, params=struct(Product)),
    row("mmad_sparse", M, dst=OPERAND, left=OPERAND, right=OPERAND, params=struct(Product)),
    row("set_hf32", enabled=FLAG),
    row("set_hf32_ties", toward_zero=FLAG),
    with_effect("fixpipe", Effect.COPIES, FIX, dst=OPERAND, src=OPERAND, words=OPERAND, params=struct(CopyOut)),
    with_effect("copy_sums_out", Effect.COPIES, FIX, dst=OPERAND, src=OPERAND, params=struct(CopyOut)),
    row("set_fixpipe_matrices", matrices=struct(Matrices)),
    row("set_fixpipe_word", word=BITS),
    row("set_fixpipe_words", words=OPERAND, reset_unit_flags=FLAG),
)
