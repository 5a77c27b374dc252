"""The parameter objects of instructions. Strides count 32-byte blocks unless a class says otherwise."""

from dataclasses import dataclass
from typing import Any, TypeVar

from ..dtypes import DataType
from ..isa.enums import BlockMode, TransposeType
from .values import Int, Number, plain

_Struct = TypeVar("_Struct")


def lengths(params: object, struct: type[_Struct]) -> _Struct:
    """The parameters as a handler takes them."""
    return struct(*[plain(getattr(params, name), "a length") for name in struct._fields])  # type: ignore[attr-defined]


@dataclass
class UnaryRepeatParams:
    dst_blk_stride: Int = 1
    src_blk_stride: Int = 1
    dst_rep_stride: Int = 8
    src_rep_stride: Int = 8

    def per_operand(self) -> tuple[tuple[Int, Int], ...]:
        return (self.dst_blk_stride, self.dst_rep_stride), (self.src_blk_stride, self.src_rep_stride)


@dataclass
class BinaryRepeatParams:
    dst_blk_stride: Int = 1
    src0_blk_stride: Int = 1
    src1_blk_stride: Int = 1
    dst_rep_stride: Int = 8
    src0_rep_stride: Int = 8
    src1_rep_stride: Int = 8

    def per_operand(self) -> tuple[tuple[Int, Int], ...]:
        sources = (self.src0_blk_stride, self.src0_rep_stride), (self.src1_blk_stride, self.src1_rep_stride)
        return (self.dst_blk_stride, self.dst_rep_stride), *sources


@dataclass
class CopyRepeatParams:
    dst_stride: Int = 0
    src_stride: Int = 0
    dst_repeat_size: Int = 0
    src_repeat_size: Int = 0

    def per_operand(self) -> tuple[tuple[Int, Int], ...]:
        return (self.dst_stride, self.dst_repeat_size), (self.src_stride, self.src_repeat_size)


@dataclass
class BrcbRepeatParams:
    dst_blk_stride: Int = 1
    dst_rep_stride: Int = 8


class GatherRepeatParams(BrcbRepeatParams):
    pass


@dataclass
class GatherMaskParams:
    src0_block_stride: Int = 1
    repeat_times: Int = 1
    src0_repeat_stride: Int = 0
    src1_repeat_stride: Int = 0


@dataclass
class DataCopyParams:
    """The strides are gaps between bursts. For data_copy_pad, `block_len` and the gap in GM count bytes."""

    block_count: Int = 1
    block_len: Int = 0
    src_stride: Int = 0
    dst_stride: Int = 0


@dataclass
class DataCopyExtParams(DataCopyParams):
    """The same with 32-bit fields, where DataCopyParams has 16."""

    rsv: Int = 0


@dataclass
class DataCopyEnhancedParams:
    """Only copies out of the cube's memories use these."""

    block_mode: BlockMode = BlockMode.BLOCK_MODE_NORMAL
    deq_scale: Any = 0
    deq_value_in: Int = 0
    sid_store_mode_in: Int = 0
    is_relu_in: bool = False
    pad_mode_in: Any = 0
    pad_value_in: Int = 0


@dataclass
class DataCopyPadParams:
    """The pads count elements. `padding_value` is the element's bits."""

    is_pad: bool = False
    left_padding: Int = 0
    right_padding: Int = 0
    padding_value: Int = 0


@dataclass
class DataCopyPadExtParams:
    dtype: DataType
    is_pad: bool = False
    left_padding: Int = 0
    right_padding: Int = 0
    padding_value: Number = 0


@dataclass
class SliceInfo:
    """One axis of a sliced copy, the innermost first. All count elements but `burst_len`, which counts blocks."""

    start_index: Int = 0
    end_index: Int = 31
    stride: Int = 0
    burst_len: Int = 32
    shape_value: Int = 0


@dataclass
class Nd2NzParams:
    nd_num: Int
    n_value: Int
    d_value: Int
    src_nd_matrix_stride: Int
    src_d_value: Int
    dst_nz_c0_stride: Int
    dst_nz_n_stride: Int
    dst_nz_matrix_stride: Int


@dataclass
class Nz2NdParamsFull:
    nd_num: Int
    n_value: Int
    d_value: Int
    src_nd_matrix_stride: Int
    src_n_stride: Int
    dst_d_stride: Int
    dst_nd_matrix_stride: Int


@dataclass
class TransDataTo5HDParams:
    dst_high_half: bool = False
    src_high_half: bool = False
    repeat_times: Int = 1
    dst_rep_stride: Int = 0
    src_rep_stride: Int = 0


@dataclass
class TransposeParamsExt:
    n_size: Int = 0
    c_size: Int = 0
    h_size: Int = 0
    w_size: Int = 0
    transpose_type: TransposeType = TransposeType.TRANSPOSE_ND2ND_B16
