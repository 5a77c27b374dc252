"""The parameter objects of the cube's calls."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from ..isa.enums import CO2Layout, QuantMode
from .values import Int, Number


@dataclass
class LoadData2DParams:
    start_index: Int = 0
    repeat_times: Int = 1
    src_stride: Int = 0
    sid: Int = 0
    dst_gap: Int = 0
    if_transpose: bool = False
    addr_mode: Int = 0


@dataclass
class LoadData2DParamsV2:
    m_start_position: Int = 0
    k_start_position: Int = 0
    m_step: Int = 0
    k_step: Int = 0
    src_stride: Int = 0
    dst_stride: Int = 0
    if_transpose: bool = False
    sid: Int = 0


@dataclass
class LoadData2dTransposeParams:
    start_index: Int = 0
    repeat_times: Int = 1
    src_stride: Int = 0
    dst_gap: Int = 0
    dst_frac_gap: Int = 0
    addr_mode: Int = 0


@dataclass
class LoadData2dTransposeParamsV2:
    start_index: Int = 0
    repeat_times: Int = 0
    src_stride: Int = 0
    dst_gap: Int = 0
    dst_frac_gap: Int = 0
    src_frac_gap: Int = 0
    addr_mode: Int = 0


@dataclass
class LoadData3DParamsV2:
    pad_list: Sequence[Int] = (0, 0, 0, 0)
    l1_h: Int = 1
    l1_w: Int = 1
    channel_size: Int = 1
    k_extension: Int = 1
    m_extension: Int = 1
    k_start_pt: Int = 0
    m_start_pt: Int = 0
    stride_w: Int = 1
    stride_h: Int = 1
    filter_w: Int = 1
    filter_h: Int = 1
    dilation_filter_w: Int = 1
    dilation_filter_h: Int = 1
    en_transpose: bool = False
    pad_value: Number = 0
    filter_size_w: bool = False
    filter_size_h: bool = False
    f_matrix_ctrl: bool = False


@dataclass
class LoadData3DParamsV2Pro:
    channel_size: Int = 0
    en_transpose: bool = False
    en_small_k: bool = False
    filter_size_w: bool = False
    filter_size_h: bool = False
    f_matrix_ctrl: bool = False
    ext_config: Int = 0
    filter_config: Int = 0x010101010101


@dataclass
class LoadDataRepeatParam:
    repeat_time: Int = 1
    repeat_stride: Int = 0
    repeat_mode: Int = 0


@dataclass
class InitConstValueParams:
    repeat_times: Int = 0
    block_num: Int = 0
    dst_gap: Int = 0
    init_value: Number = 0


@dataclass
class MmadParams:
    m: Int = 0
    n: Int = 0
    k: Int = 0
    is_bias: bool = False  # the older way to accumulate
    fm_offset: Int = 0
    en_ssparse: bool = False
    en_winograd_a: bool = False
    en_winograd_b: bool = False
    unit_flag: Int = 0
    cmatrix_source: bool = False
    cmatrix_init_val: bool = True


@dataclass(frozen=True)
class FixpipeConfig:
    layout: CO2Layout

    cfg_nz: ClassVar["FixpipeConfig"]
    cfg_row_major: ClassVar["FixpipeConfig"]
    cfg_column_major: ClassVar["FixpipeConfig"]


FixpipeConfig.cfg_nz, FixpipeConfig.cfg_row_major, FixpipeConfig.cfg_column_major = map(FixpipeConfig, CO2Layout)


@dataclass
class FixpipeParamsV220:
    n_size: Int
    m_size: Int
    src_stride: Int
    dst_stride: Int
    quant_pre: QuantMode = QuantMode.NoQuant
    deq_scalar: Int = 0
    nd_num: Int = 1
    src_nd_stride: Int = 0
    dst_nd_stride: Int = 0
    relu_en: bool = False
    unit_flag: Int = 0
    is_channel_split: bool = False


@dataclass
class DataCopyCO12DstParams:
    n_size: Int
    m_size: Int
    dst_stride: Int
    src_stride: Int
    quant_pre: QuantMode = QuantMode.NoQuant
    relu_pre: Int = 0
    channel_split: bool = False
    nz2nd_en: bool = False
