"""The parameter structs of the cube's calls. See parameters.py."""

from typing import Annotated, Final, NamedTuple

from .enums import CO2Layout, QuantMode
from .parameters import I32, OPTIONAL, U8, U16, U32, U64, UNLISTED, Bool

_Mode = Annotated[QuantMode, "QuantMode_t"]


class LoadData2DParams(NamedTuple):
    """All count fractals."""

    start_index: U16 = 0
    repeat_times: U8 = 0
    src_stride: U16 = 0
    sid: U8 = 0
    dst_gap: U16 = 0
    if_transpose: Bool = False
    addr_mode: U8 = 0  # not 0: the source's index counts down


class LoadData2DParamsV2(NamedTuple):
    """A rectangle of an Nz matrix, in fractals. The strides are between its columns."""

    m_start_position: U32 = 0
    k_start_position: U32 = 0
    m_step: U16 = 0
    k_step: U16 = 0
    src_stride: I32 = 0
    dst_stride: U16 = 0
    if_transpose: Bool = False
    sid: U8 = 0


class LoadData2DMxParams(NamedTuple):
    """A rectangle of scales, in fractals of 32 bytes. X is along M or N, and the strides are between its rows."""

    x_start_position: U16 = 0
    y_start_position: U16 = 0
    x_step: U8 = 0
    y_step: U8 = 0
    src_stride: U16 = 0
    dst_stride: U16 = 0


class LoadData2dTransposeParams(NamedTuple):
    """The source counts squares, and the destination fractals."""

    start_index: U16 = 0
    repeat_times: U8 = 0
    src_stride: U16 = 0
    dst_gap: U16 = 0
    dst_frac_gap: U16 = 0
    addr_mode: Annotated[U8, OPTIONAL] = 0


class LoadData2dTransposeParamsV2(NamedTuple):
    """All count fractals."""

    start_index: U16 = 0
    repeat_times: U8 = 0
    src_stride: U16 = 0
    dst_gap: U16 = 0
    dst_frac_gap: U16 = 0
    src_frac_gap: U16 = 0
    addr_mode: Annotated[U8, OPTIONAL] = 0


class LoadData3DParamsV2Pro(NamedTuple):
    channel_size: U16 = 0
    en_transpose: Bool = False
    en_small_k: Bool = False
    filter_size_w: Bool = False  # the filter is 256 wider
    filter_size_h: Bool = False
    f_matrix_ctrl: Bool = False  # the right feature map applies
    ext_config: U64 = 0  # 16 bits each, from the lowest: kExtension, mExtension, kStartPt, mStartPt
    filter_config: U64 = 0x010101010101  # 8 bits each: the stride, the filter and its dilation, each across and down


class LoadDataRepeatParamWithStride(NamedTuple):
    repeat_stride: U16 = 0
    repeat_time: U8 = 1
    repeat_mode: U8 = 0  # 0 repeats along M, and 1 along K
    dst_stride: U16 = 0


class Dn2NzParams(NamedTuple):
    dn_num: U16 = 0
    n_value: U16 = 0
    d_value: U32 = 0
    src_dn_matrix_stride: U64 = 0
    src_d_value: U64 = 0
    dst_nz_c0_stride: U16 = 0
    dst_nz_n_stride: U16 = 0
    dst_nz_matrix_stride: U32 = 0


class FixpipeParamsV220(NamedTuple):
    n_size: U16 = 0
    m_size: U16 = 0
    src_stride: U16 = 0
    dst_stride: U32 = 0
    relu_en: Bool = False
    quant_pre: Annotated[_Mode, OPTIONAL] = QuantMode.NoQuant
    deq_scalar: Annotated[U64, OPTIONAL] = 0
    nd_num: Annotated[U16, OPTIONAL] = 1
    src_nd_stride: Annotated[U16, OPTIONAL] = 0
    dst_nd_stride: Annotated[U16, OPTIONAL] = 0
    unit_flag: Annotated[U8, OPTIONAL] = 0
    is_channel_split: Annotated[Bool, OPTIONAL] = False


class DataCopyCO12DstParams(NamedTuple):
    n_size: U16 = 0
    m_size: U16 = 0
    dst_stride: U32 = 0
    src_stride: U16 = 0
    quant_pre: _Mode = QuantMode.NoQuant
    relu_pre: U8 = 0
    channel_split: Bool = False
    nz2nd_en: Bool = False
    sid: Annotated[U8, UNLISTED] = 0
    unit_flag: Annotated[U8, UNLISTED] = 0
    clip_relu_pre: Annotated[U8, UNLISTED] = 0
    elt_wise_op: Annotated[U8, UNLISTED] = 0


class FeatureMap(NamedTuple):
    height: U16 = 0
    width: U16 = 0
    left: U8 = 0
    right: U8 = 0
    top: U8 = 0
    bottom: U8 = 0


class Product(NamedTuple):
    """What Mmad does with its parameters."""

    m: U16 = 0
    n: U16 = 0
    k: U16 = 0
    unit_flag: U8 = 0
    from_zero: Bool = True
    from_bias: Bool = False  # unless it starts from zero
    k_aligned: Bool = False  # a float's K is stored in multiples of 16
    gemv: Bool = True  # a single row of A is not in fractals
    scaled: Bool = False  # each 32 factors along K share a power of two


class Matrices(NamedTuple):
    """How many one Fixpipe moves, and the strides between them."""

    number: U16 = 1
    src_stride: U16 = 0
    dst_stride: U32 = 0
    row_stride: U16 = 1  # between the source's rows


class CopyOut(NamedTuple):
    """What the forms of Fixpipe have in common."""

    m: U16 = 0
    n: U16 = 0
    src_stride: U16 = 0
    dst_stride: U32 = 0
    layout: Annotated[CO2Layout, "AscendC::CO2Layout"] = CO2Layout.ROW_MAJOR
    mode: _Mode = QuantMode.NoQuant
    relu: Bool = False
    unit_flag: U8 = 0
    channel_split: Bool = False
    halves: U8 = 0  # into both vector cores' UB: 1 by rows, 2 by columns
    sub_block: Bool = False  # or else, into which one's


STRUCTS: Final = (
    LoadData2DParams,
    LoadData2DParamsV2,
    LoadData2DMxParams,
    LoadData2dTransposeParams,
    LoadData2dTransposeParamsV2,
    LoadData3DParamsV2Pro,
    LoadDataRepeatParamWithStride,
    Dn2NzParams,
    FixpipeParamsV220,
    DataCopyCO12DstParams,
)
OWN_STRUCTS: Final = (FeatureMap, Product, Matrices, CopyOut)  # the toolkit has none like them
