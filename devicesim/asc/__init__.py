"""The kernel language: Huawei's pyasc, under its own names, and a few extensions."""

from ..core.steps import KernelType
from ..dtypes import (
    DataType,
    bfloat16,
    float8_e4m3fn,
    float8_e5m2,
    float16,
    float32,
    float64,
    int8,
    int16,
    int32,
    int64,
    uint8,
    uint16,
    uint32,
    uint64,
)
from ..isa.enums import (
    CMPMODE,
    BlockMode,
    CacheLine,
    CacheMode,
    CacheRwMode,
    CO2Layout,
    CubeFormat,
    DataFormat,
    DcciDst,
    GatherMaskMode,
    HardEvent,
    Hardware,
    LayoutMode,
    MaskMode,
    MemDsbT,
    PipeID,
    ReduceOrder,
    RoundMode,
    SelMode,
    TPosition,
    TransposeType,
)
from ..isa.enums import QuantMode as QuantModes
from . import adv, generated, lib, runtime
from .buffers import (
    LocalMemAllocator,
    LocalTensorAuto,
    TBuf,
    TBufPool,
    TPipe,
    TQue,
    TQueBind,
    get_tpipe_ptr,
    pop_stack_buffer,
    static_range,
)
from .copies import (
    data_copy,
    data_copy_pad,
    set_atomic_add,
    set_atomic_max,
    set_atomic_min,
    set_atomic_none,
    set_atomic_type,
    set_pad_value,
)
from .cube import (
    fixpipe,
    init_const_value,
    load_data,
    load_data_with_sparse,
    load_data_with_transpose,
    mmad,
    mmad_with_sparse,
    set_fix_pipe_pre_quant_flag,
    set_hf32_mode,
    set_hf32_trans_mode,
    set_load_data_boundary,
    set_load_data_padding_value,
    set_load_data_repeat,
    set_mm_layout_transform,
)
from .cube_params import (
    DataCopyCO12DstParams,
    FixpipeConfig,
    FixpipeParamsV220,
    InitConstValueParams,
    LoadData2DParams,
    LoadData2DParamsV2,
    LoadData2dTransposeParams,
    LoadData2dTransposeParamsV2,
    LoadData3DParamsV2,
    LoadData3DParamsV2Pro,
    LoadDataRepeatParam,
    MmadParams,
)
from .elementwise import cast, copy, duplicate
from .functions import jit
from .generated import *  # noqa: F403
from .images import (
    AippChannelPaddingParams,
    AippColorSpaceConvParams,
    AippDataTypeConvParams,
    AippInputFormat,
    AippPaddingParams,
    AippParams,
    AippSingleLineParams,
    AippSwapParams,
    set_aipp_functions,
)
from .masks import MASK_PLACEHOLDER, reset_mask, set_mask_count, set_mask_norm, set_saturation_flag, set_vector_mask
from .matmul_config import BatchMode, BatchOutMode, IterateMode, IterateOrder, MatmulConfigMode, ScheduleType
from .missing import UNSUPPORTED as _UNSUPPORTED
from .missing import missing as _missing
from .params import (
    BinaryRepeatParams,
    BrcbRepeatParams,
    CopyRepeatParams,
    DataCopyEnhancedParams,
    DataCopyExtParams,
    DataCopyPadExtParams,
    DataCopyPadParams,
    DataCopyParams,
    GatherMaskParams,
    GatherRepeatParams,
    Nd2NzParams,
    Nz2NdParamsFull,
    SliceInfo,
    TransDataTo5HDParams,
    TransposeParamsExt,
    UnaryRepeatParams,
)
from .printing import dump_acc_chk_point, dump_tensor, printf
from .quantisation import VdeqInfo, cast_deq, set_deq_scale
from .reductions import (
    block_reduce_max,
    block_reduce_min,
    block_reduce_sum,
    pair_reduce_sum,
    reduce_max,
    reduce_min,
    reduce_sum,
    repeat_reduce_sum,
    whole_reduce_max,
    whole_reduce_min,
    whole_reduce_sum,
)
from .selection import compare, compare_scalar, get_cmp_mask, select, set_cmp_mask
from .shuffles import (
    bilinear_interpolation,
    brcb,
    gather,
    gather_mask,
    gatherb,
    get_gather_mask_remain_count,
    scatter,
    trans_data_to_5hd,
    transpose,
)
from .sorting import (
    MrgSort4Info,
    MrgSortSrcList,
    get_mrg_sort_result,
    get_sort_len,
    get_sort_offset,
    mrg_sort,
    sort,
    sort32,
)
from .structs import ConstExpr, Field, Struct, StructField, static_assert
from .sync import (
    cross_core_set_flag,
    cross_core_wait_flag,
    data_cache_clean_and_invalid,
    data_sync_barrier,
    ib_set,
    ib_wait,
    notify_next_block,
    pipe_barrier,
    set_flag,
    sync_all,
    wait_flag,
    wait_pre_block,
)
from .system import (
    DEFAULT_C0_SIZE,
    ONE_BLK_SIZE,
    TOTAL_L0C_SIZE,
    TOTAL_L1_SIZE,
    array,
    ascend_is_aic,
    ascend_is_aiv,
    count_bits_cnt_same_as_sign_bit,
    data_cache_preload,
    get_block_idx,
    get_block_num,
    get_data_block_size_in_bytes,
    get_icache_preload_status,
    get_sub_block_idx,
    get_sub_block_num,
    get_system_cycle,
    get_task_ratio,
    icache_preload,
    init_soc_state,
    metrics_prof_start,
    metrics_prof_stop,
    print_time_stamp,
    property,
    scalar_cast,
    scalar_count_leading_zero,
    scalar_get_count_of_value,
    scalar_get_sff_value,
    trap,
)
from .tensors import GlobalAddress, GlobalTensor, LocalTensor, ShapeInfo, TensorShape, get_shape_size
from .values import Int, Value, ceildiv, number, range

half, float_, double, int_, bool_ = float16, float32, float64, int32, int8

__all__ = [
    "AippChannelPaddingParams", "AippColorSpaceConvParams", "AippDataTypeConvParams", "AippInputFormat",
    "AippPaddingParams", "AippParams", "AippSingleLineParams", "AippSwapParams", "BatchMode", "BatchOutMode",
    "BinaryRepeatParams", "BlockMode", "BrcbRepeatParams", "CMPMODE", "CO2Layout", "CacheLine", "CacheMode",
    "CacheRwMode", "ConstExpr", "CopyRepeatParams", "CubeFormat", "DEFAULT_C0_SIZE", "DataCopyCO12DstParams",
    "DataCopyEnhancedParams", "DataCopyExtParams", "DataCopyPadExtParams", "DataCopyPadParams", "DataCopyParams",
    "DataFormat", "DataType", "DcciDst", "Field", "FixpipeConfig", "FixpipeParamsV220", "GatherMaskMode",
    "GatherMaskParams", "GatherRepeatParams", "GlobalAddress", "GlobalTensor", "HardEvent", "Hardware",
    "InitConstValueParams", "Int", "IterateMode", "IterateOrder", "KernelType", "LayoutMode", "LoadData2DParams",
    "LoadData2DParamsV2", "LoadData2dTransposeParams", "LoadData2dTransposeParamsV2", "LoadData3DParamsV2",
    "LoadData3DParamsV2Pro", "LoadDataRepeatParam", "LocalMemAllocator", "LocalTensor", "LocalTensorAuto",
    "MASK_PLACEHOLDER", "MaskMode", "MatmulConfigMode", "MemDsbT", "MmadParams", "MrgSort4Info", "MrgSortSrcList",
    "Nd2NzParams", "Nz2NdParamsFull", "ONE_BLK_SIZE", "PipeID", "QuantModes", "ReduceOrder", "RoundMode",
    "ScheduleType", "SelMode", "ShapeInfo", "SliceInfo", "Struct", "StructField", "TBuf", "TBufPool", "TOTAL_L0C_SIZE",
    "TOTAL_L1_SIZE", "TPipe", "TPosition", "TQue", "TQueBind", "TensorShape", "TransDataTo5HDParams",
    "TransposeParamsExt", "TransposeType", "UnaryRepeatParams", "Value", "VdeqInfo", "adv", "array", "ascend_is_aic",
    "ascend_is_aiv", "bfloat16", "bilinear_interpolation", "block_reduce_max", "block_reduce_min", "block_reduce_sum",
    "bool_", "brcb", "cast", "cast_deq", "ceildiv", "compare", "compare_scalar", "copy",
    "count_bits_cnt_same_as_sign_bit", "cross_core_set_flag", "cross_core_wait_flag", "data_cache_clean_and_invalid",
    "data_cache_preload", "data_copy", "data_copy_pad", "data_sync_barrier", "double", "dump_acc_chk_point",
    "dump_tensor", "duplicate", "fixpipe", "float16", "float32", "float64", "float8_e4m3fn", "float8_e5m2", "float_",
    "gather", "gather_mask", "gatherb", "get_block_idx", "get_block_num", "get_cmp_mask",
    "get_data_block_size_in_bytes", "get_gather_mask_remain_count", "get_icache_preload_status", "get_mrg_sort_result",
    "get_shape_size", "get_sort_len", "get_sort_offset", "get_sub_block_idx", "get_sub_block_num", "get_system_cycle",
    "get_task_ratio", "get_tpipe_ptr", "half", "ib_set", "ib_wait", "icache_preload", "init_const_value",
    "init_soc_state", "int16", "int32", "int64", "int8", "int_", "jit", "lib", "load_data", "load_data_with_sparse",
    "load_data_with_transpose", "metrics_prof_start", "metrics_prof_stop", "mmad", "mmad_with_sparse", "mrg_sort",
    "notify_next_block", "number", "pair_reduce_sum", "pipe_barrier", "pop_stack_buffer", "print_time_stamp", "printf",
    "property", "range", "reduce_max", "reduce_min", "reduce_sum", "repeat_reduce_sum", "reset_mask", "runtime",
    "scalar_cast", "scalar_count_leading_zero", "scalar_get_count_of_value", "scalar_get_sff_value", "scatter",
    "select", "set_aipp_functions", "set_atomic_add", "set_atomic_max", "set_atomic_min", "set_atomic_none",
    "set_atomic_type", "set_cmp_mask", "set_deq_scale", "set_fix_pipe_pre_quant_flag", "set_flag", "set_hf32_mode",
    "set_hf32_trans_mode", "set_load_data_boundary", "set_load_data_padding_value", "set_load_data_repeat",
    "set_mask_count", "set_mask_norm", "set_mm_layout_transform", "set_pad_value", "set_saturation_flag",
    "set_vector_mask", "sort", "sort32", "static_assert", "static_range", "sync_all", "trans_data_to_5hd", "transpose",
    "trap", "uint16", "uint32", "uint64", "uint8", "wait_flag", "wait_pre_block", "whole_reduce_max",
    "whole_reduce_min", "whole_reduce_sum",
]  # fmt: skip
__all__ += generated.__all__


def __getattr__(name: str) -> type:
    if any(name in names for names in _UNSUPPORTED.values()):
        return _missing(f"asc.{name}")
    raise AttributeError(f"module 'asc' has no attribute {name!r}")
