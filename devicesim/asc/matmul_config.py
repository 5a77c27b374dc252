"""A Matmul object's config. Most of it is tuning, which changes no result."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

__all__ = [
    "MatmulBatchParams", "MatmulConfig", "MatmulFuncParams", "MatmulQuantParams", "MatmulShapeParams",
    "get_basic_config", "get_ib_share_norm_config", "get_mdl_config", "get_mm_config", "get_normal_config",
    "get_special_basic_config", "get_special_mdl_config",
]  # fmt: skip


class BatchMode(IntEnum):
    NONE, BATCH_LESS_THAN_L1, BATCH_LARGE_THAN_L1, SINGLE_LARGE_THAN_L1 = range(4)


class BatchOutMode(IntEnum):
    SINGLE_BATCH, MULTI_BATCH, DYNAMIC = range(3)


class IterateMode(IntEnum):
    ITERATE_MODE_NORMAL, ITERATE_MODE_ALL, ITERATE_MODE_BATCH, ITERATE_MODE_N_BATCH = 1, 2, 4, 8
    ITERATE_MODE_DEFAULT = 255


class IterateOrder(IntEnum):
    ORDER_M, ORDER_N, UNDEF = range(3)


class MatmulConfigMode(IntEnum):
    CONFIG_NORM, CONFIG_MDL, CONFIG_SPECIALMDL, CONFIG_IBSHARE = range(1, 5)


class ScheduleType(IntEnum):
    INNER_PRODUCT, OUTER_PRODUCT = range(2)


@dataclass
class MatmulConfig:
    do_norm: bool = True
    do_basic_block: bool = False
    do_multi_data_load: bool = False
    basic_m: int = 0
    basic_n: int = 0
    basic_k: int = 0
    intrinsics_check: bool = False
    is_n_batch: bool = False
    en_vec_nd2nz: bool = False
    do_special_basic_block: bool = False
    do_mte2_preload: int = 0
    single_core_m: int = 0
    single_core_n: int = 0
    single_core_k: int = 0
    step_m: int = 0
    step_n: int = 0
    base_mn: int = 0
    single_core_mn: int = 0
    en_unit_flag: bool = True
    is_per_tensor: bool = False
    has_anti_quant_offset: bool = False
    do_ib_share_norm: bool = False
    do_special_mdl: bool = False
    enable_init: bool = True
    batch_mode: int = BatchMode.BATCH_LESS_THAN_L1
    enable_end: bool = True
    enable_get_tensor_c: bool = True
    enable_set_org_shape: bool = True
    enable_set_bias: bool = True
    enable_set_tail: bool = True
    enable_quant_vector: bool = True
    enable_set_define_data: bool = True
    iterate_mode: int = IterateMode.ITERATE_MODE_DEFAULT
    enable_reuse: bool = True
    enable_ub_reuse: bool = False
    enable_l1_cache_ub: bool = False
    intra_block_part_sum: bool = False
    iterate_order: int = IterateOrder.UNDEF
    schedule_type: int = ScheduleType.INNER_PRODUCT
    enable_double_cache: bool = False
    is_bias_batch: bool = True
    enable_static_pad_zeros: bool = False
    is_partial_output: bool = False
    enable_mix_dual_master: bool = False
    is_a2b2_shared: bool = False
    is_enable_channel_split: bool = False
    enable_kdim_reorder_load: bool = False
    is_co1_shared: bool = False
    shared_co1_buffer_size: int = 64 << 10
    batch_out_mode: int = BatchOutMode.SINGLE_BATCH


@dataclass
class MatmulShapeParams:
    single_core_m: int = 0
    single_core_n: int = 0
    single_core_k: int = 0
    basic_m: int = 0
    basic_n: int = 0
    basic_k: int = 0


@dataclass
class MatmulQuantParams:
    is_per_tensor: bool = False
    has_anti_quant_offset: bool = False


@dataclass
class MatmulBatchParams:
    is_b_batch: bool = False
    batch_mode: int = BatchMode.BATCH_LESS_THAN_L1
    is_bias_batch: bool = False


@dataclass
class MatmulFuncParams:
    intrinsics_limit: bool = False
    en_vec_nd2_nz: bool = False
    enable_double_cache: bool = False
    enable_l1_cache: bool = False
    do_mte2_pre_load: int = 0
    iterate_order: int = IterateOrder.ORDER_M
    schedule_type: int = ScheduleType.INNER_PRODUCT
    enable_reuse: bool = True
    enable_ub_reuse: bool = False
    is_partial_output: bool = False
    is_a2_b2_shared: bool = False
    is_enable_channel_split: bool = False
    enable_kdim_reorder_load: bool = False


def get_mm_config(*params: Any) -> MatmulConfig:
    """From a mode and any of the four structs of parameters."""
    given = {name: value for each in params if not isinstance(each, int) for name, value in vars(each).items()}
    given["is_n_batch"] = given.get("is_b_batch", False)
    return replace(MatmulConfig(), **{name: value for name, value in given.items() if hasattr(MatmulConfig, name)})


def get_normal_config(
    intrinsics_limit: bool = False,
    batch_loop: bool = False,
    is_vec_nd2_nz: bool = False,
    bmm_mode: int = BatchMode.BATCH_LESS_THAN_L1,
    is_msg_reuse: bool = True,
    iterate_order: int = IterateOrder.ORDER_M,
    *tuning: Any,
    **more_tuning: Any,
) -> MatmulConfig:
    return MatmulConfig(is_n_batch=batch_loop, batch_mode=bmm_mode, iterate_order=iterate_order)


def get_mdl_config(
    intrinsics_limit: bool = False,
    batch_loop: bool = False,
    *tuning: Any,
    enable_mix_dual_master: bool = False,
    **more_tuning: Any,
) -> MatmulConfig:
    return MatmulConfig(is_n_batch=batch_loop, enable_mix_dual_master=enable_mix_dual_master)


get_special_mdl_config = get_ib_share_norm_config = get_mdl_config


def get_basic_config(
    basic_m: int,
    basic_n: int,
    basic_k: int,
    intrinsics_limit: bool = False,
    batch_loop: bool = False,
    bmm_mode: int = 1,
) -> MatmulConfig:
    return MatmulConfig(basic_m=basic_m, basic_n=basic_n, basic_k=basic_k, is_n_batch=batch_loop, batch_mode=bmm_mode)


def get_special_basic_config(
    basic_m: int,
    basic_n: int,
    basic_k: int,
    single_core_m: int,
    single_core_n: int,
    single_core_k: int,
    step_m: int,
    step_n: int,
    *more: Any,
    **named: Any,
) -> MatmulConfig:
    return get_basic_config(basic_m, basic_n, basic_k, *more, **named)
