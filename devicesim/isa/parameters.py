"""The parameter structs of C++. A handler that takes one gets it as the class here.

Each becomes a struct of the same name, with its fields in camel case, and a constructor that takes them in order.
"""

from typing import Annotated, Final, NamedTuple

from .enums import TransposeType


class Alias(NamedTuple):
    """Another name for a field in C++."""

    name: str


OPTIONAL: Final = "the constructor may be given it"
UNLISTED: Final = "the constructor does not take it"

Bool = Annotated[bool, "bool"]
U8 = Annotated[int, "uint8_t"]
U16 = Annotated[int, "uint16_t"]
U32 = Annotated[int, "uint32_t"]
U64 = Annotated[int, "uint64_t"]
I32 = Annotated[int, "int32_t"]
_Wide32 = Annotated[int, "std::conditional_t<__NPU_ARCH__ == 2201, uint16_t, uint32_t>"]
_Wide64 = Annotated[int, "std::conditional_t<__NPU_ARCH__ == 2201, uint16_t, uint64_t>"]
_Gap = Annotated[int, "std::conditional_t<__NPU_ARCH__ == 2201, uint32_t, int64_t>"]


class UnaryRepeatParams(NamedTuple):
    dst_blk_stride: U16 = 1
    src_blk_stride: U16 = 1
    dst_rep_stride: U8 = 8
    src_rep_stride: U8 = 8
    half_block: Annotated[Bool, OPTIONAL] = False
    block_number: Annotated[U32, UNLISTED] = 8
    repeat_stride_mode: Annotated[Bool, UNLISTED] = False
    stride_size_mode: Annotated[Bool, UNLISTED] = False


class BinaryRepeatParams(NamedTuple):
    dst_blk_stride: U8 = 1
    src0_blk_stride: U8 = 1
    src1_blk_stride: U8 = 1
    dst_rep_stride: U8 = 8
    src0_rep_stride: U8 = 8
    src1_rep_stride: U8 = 8
    block_number: Annotated[U32, UNLISTED] = 8
    repeat_stride_mode: Annotated[Bool, UNLISTED] = False
    stride_size_mode: Annotated[Bool, UNLISTED] = False


class CopyRepeatParams(NamedTuple):
    dst_stride: U16 = 0
    src_stride: U16 = 0
    dst_repeat_size: U16 = 8
    src_repeat_size: U16 = 8


class BrcbRepeatParams(NamedTuple):
    dst_blk_stride: U16 = 1
    dst_rep_stride: U16 = 8


class GatherRepeatParams(NamedTuple):
    dst_blk_stride: U8 = 1
    dst_rep_stride: U8 = 8


class GatherMaskParams(NamedTuple):
    src0_block_stride: U8 = 1
    repeat_times: U16 = 0
    src0_repeat_stride: U16 = 8
    src1_repeat_stride: U8 = 8


class TransDataTo5HDParams(NamedTuple):
    dst_high_half: Bool = False
    src_high_half: Bool = False
    repeat_times: U8 = 1
    dst_rep_stride: U16 = 0
    src_rep_stride: U16 = 0


class TransposeParamsExt(NamedTuple):
    n_size: U16 = 0
    c_size: U16 = 0
    h_size: U16 = 0
    w_size: U16 = 0
    transpose_type: Annotated[TransposeType, "TransposeType"] = TransposeType.TRANSPOSE_ND2ND_B16


class DataCopyParams(NamedTuple):
    """The strides are gaps between bursts."""

    block_count: U16 = 1
    block_len: U16 = 0
    src_stride: Annotated[U16, Alias("srcGap")] = 0
    dst_stride: Annotated[U16, Alias("dstGap")] = 0


class DataCopyExtParams(NamedTuple):
    block_count: U16 = 1
    block_len: U32 = 0
    src_stride: _Gap = 0
    dst_stride: _Gap = 0
    rsv: U32 = 0


class DataCopyPadParams(NamedTuple):
    is_pad: Bool = False
    left_padding: U8 = 0
    right_padding: U8 = 0
    padding_value: U64 = 0


class Nd2NzParams(NamedTuple):
    nd_num: U16 = 0
    n_value: U16 = 0
    d_value: _Wide32 = 0
    src_nd_matrix_stride: _Wide64 = 0
    src_d_value: _Wide64 = 0
    dst_nz_c0_stride: U16 = 0
    dst_nz_n_stride: U16 = 0
    dst_nz_matrix_stride: _Wide32 = 0


class Nz2NdParamsFull(NamedTuple):
    nd_num: U16 = 1
    n_value: U16 = 0
    d_value: U16 = 0
    src_nd_matrix_stride: U16 = 1
    src_n_stride: U16 = 0
    dst_d_stride: U16 = 0
    dst_nd_matrix_stride: U16 = 1


class LoopModeParams(NamedTuple):
    """Loop 1 is the inner one. The strides are in bytes, from start to start."""

    loop1_size: U32 = 0
    loop2_size: U32 = 0
    loop1_src_stride: U64 = 0
    loop1_dst_stride: U64 = 0
    loop2_src_stride: U64 = 0
    loop2_dst_stride: U64 = 0


STRUCTS: Final = (
    UnaryRepeatParams,
    BinaryRepeatParams,
    CopyRepeatParams,
    BrcbRepeatParams,
    GatherRepeatParams,
    GatherMaskParams,
    TransDataTo5HDParams,
    TransposeParamsExt,
    DataCopyParams,
    DataCopyExtParams,
    DataCopyPadParams,
    LoopModeParams,
    Nd2NzParams,
    Nz2NdParamsFull,
)
