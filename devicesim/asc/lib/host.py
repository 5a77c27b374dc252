"""pyasc's tilers for the Matmul object. They collect wishes, and core/matmul/tiler.py chooses."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from ...core.matmul.tiler import CHOSE_NOTE, tiling_for
from ...host.session import current_device
from ...isa.cube import ROWS
from ...isa.enums import CubeFormat, TPosition
from ..adv import TCubeTiling
from ..matmul_config import ScheduleType
from ..structs import Struct

__all__ = [
    "BatchMatmulTiling", "CubeFormat", "DataType", "DequantType", "MatmulApiTiling", "MatmulApiTilingBase",
    "MatmulConfigParams", "MatrixMadType", "MatrixTraverse", "MultiCoreMatmulTiling", "PlatformAscendC",
    "PlatformAscendCManager", "ScheduleType", "TPosition", "get_ascendc_platform",
]  # fmt: skip


class DataType(IntEnum):
    DT_FLOAT, DT_FLOAT16, DT_INT8, DT_INT32, DT_UINT8 = range(5)
    DT_INT16, DT_UINT16, DT_UINT32, DT_INT64, DT_UINT64 = range(6, 11)
    DT_BF16, DT_INT4, DT_BFLOAT16 = 27, 29, 33

    @property
    def bits(self) -> int:
        return int("".join(filter(str.isdigit, self.name)) or 32)


class DequantType(IntEnum):
    SCALAR, TENSOR = range(2)


class MatrixMadType(IntEnum):
    NORMAL, HF32, MXMODE = range(3)


class MatrixTraverse(IntEnum):
    NOSET, FIRSTM, FIRSTN = range(3)


@dataclass
class MatmulConfigParams:
    mm_config_type: int = 1
    enable_l1_cache_ub: bool = False
    schedule_type: int = ScheduleType.INNER_PRODUCT
    traverse: int = MatrixTraverse.NOSET
    en_vec_nd2nz: bool = False


class PlatformAscendC:
    """The chip is the one that is emulated."""


class PlatformAscendCManager:
    @staticmethod
    def get_instance(soc_version: str = "") -> PlatformAscendC:
        return PlatformAscendC()


get_ascendc_platform = PlatformAscendCManager.get_instance


class MatmulApiTilingBase:
    """Each setter returns 0, as the toolkit's does for what it accepts."""

    def __init__(self, platform: PlatformAscendC | None = None) -> None:
        self._wishes: dict[str, int] = {}
        self._chosen: dict[str, int] = {}

    def _wish(self, **wishes: Any) -> int:
        self._wishes |= {name: int(value) for name, value in wishes.items()}
        return 0

    def _layout(self, matrix: str, axes: str, *sizes: int) -> int:
        return self._wish(**{f"{matrix}LayoutInfo{axis}": size for axis, size in zip(axes.split(), sizes, strict=True)})

    def set_a_type(self, pos: TPosition, type: CubeFormat, data_type: DataType, is_trans: bool = False) -> int:
        return self._wish(a_bits=data_type.bits)

    def set_b_type(self, pos: TPosition, type: CubeFormat, data_type: DataType, is_trans: bool = False) -> int:
        return self._wish(b_bits=data_type.bits)

    def set_c_type(self, pos: TPosition, type: CubeFormat, data_type: DataType) -> int:
        return self._wish(c_bits=data_type.bits, c_in_ub=TPosition.VECIN <= pos <= TPosition.VECCALC)

    def set_shape(self, m: int, n: int, k: int) -> int:
        return self._wish(m=m, n=n, k=k)

    def set_org_shape(
        self, org_m_in: int, org_n_in: int, org_k_in: int = 0, org_kb_in: int = 0, *, org_ka_in: int = 0
    ) -> int:
        depth = org_k_in or org_ka_in
        return self._wish(org_m=org_m_in, org_n=org_n_in, org_ka=depth, org_kb=org_kb_in or depth)

    def set_a_layout(self, b: int, s: int, n: int, g: int, d: int) -> int:
        return self._layout("A", "B S N G D", b, s, n, g, d)

    def set_b_layout(self, b: int, s: int, n: int, g: int, d: int) -> int:
        return self._layout("B", "B S N G D", b, s, n, g, d)

    def set_c_layout(self, b: int, s: int, n: int, g: int, d: int) -> int:
        return self._layout("C", "B S1 N G S2", b, s, n, g, d)

    def set_batch_num(self, batch: int) -> int:
        return self._wish(BatchNum=batch)

    def set_batch_info_for_normal(self, batch_a: int, batch_b: int, m: int, n: int, k: int) -> int:
        self.set_a_layout(batch_a, m, 1, 1, k)
        self.set_b_layout(batch_b, n, 1, 1, k)
        self.set_c_layout(max(batch_a, batch_b), m, 1, 1, n)
        return self.set_batch_num(max(batch_a, batch_b))

    def enable_bias(self, is_bias_in: bool = False) -> int:
        return self._wish(has_bias=is_bias_in)

    def set_fix_split(self, base_m_in: int = -1, base_n_in: int = -1, base_k_in: int = -1) -> int:
        if any(each != -1 and each % ROWS for each in (base_m_in, base_n_in)):
            return -1
        return self._wish(base_m=base_m_in, base_n=base_n_in, base_k=base_k_in)

    def set_split_range(
        self, max_base_m: int = -1, max_base_n: int = -1, max_base_k: int = -1, *least: int, **more_least: int
    ) -> int:
        return self._wish(most_base_m=max_base_m, most_base_n=max_base_n, most_base_k=max_base_k)

    def set_buffer_space(self, l1_size: int = -1, l0_c_size: int = -1, ub_size: int = -1, bt_size: int = -1) -> int:
        return self._wish(l1_bytes=l1_size, l0c_bytes=l0_c_size, ub_bytes=ub_size)

    def set_traverse(self, traverse: int) -> int:
        return self._wish(along_n_first=traverse == MatrixTraverse.FIRSTN)

    def set_matmul_config_params(self, *given: Any, **named: Any) -> None:
        """From a MatmulConfigParams, or its fields."""
        whole = [each for each in (*given, *named.values()) if isinstance(each, MatmulConfigParams)]
        fields = {name.removesuffix("_in"): value for name, value in named.items()}
        if traverse := (whole[0] if whole else MatmulConfigParams(*given, **fields)).traverse:
            self.set_traverse(traverse)

    def _tune(self, *given: Any, **named: Any) -> int:
        """It only makes the toolkit's choice a faster one."""
        return 0

    set_bias_type = set_dequant_type = set_double_buffer = set_mad_type = set_sparse = _tune

    def get_tiling(self, tiling: Struct) -> int:
        device = current_device()
        self._chosen = tiling_for(self._wishes | {"architecture": device.chip.architecture}) or {}
        if not self._chosen:
            return -1
        for name, value in zip(TCubeTiling.struct_fields, self._chosen.values(), strict=False):
            setattr(tiling, name, value)
        device.notes.append(CHOSE_NOTE)
        return 0

    def get_base_m(self) -> int:
        return self._chosen.get("baseM", -1)

    def get_base_n(self) -> int:
        return self._chosen.get("baseN", -1)

    def get_base_k(self) -> int:
        return self._chosen.get("baseK", -1)


class MatmulApiTiling(MatmulApiTilingBase):
    """For one core's part."""


class BatchMatmulTiling(MatmulApiTilingBase):
    def get_core_num(self) -> tuple[int, ...]:
        return 1, 1, 1, 1, 1


class MultiCoreMatmulTiling(MatmulApiTilingBase):
    def set_dim(self, dim: int) -> int:
        return self._wish(callers=dim)

    def set_single_shape(self, single_m_in: int = -1, single_n_in: int = -1, single_k_in: int = -1) -> int:
        return self._wish(single_m=single_m_in, single_n=single_n_in, single_k=single_k_in)

    def set_single_range(
        self, max_m: int = -1, max_n: int = -1, max_k: int = -1, min_m: int = -1, min_n: int = -1, min_k: int = -1
    ) -> int:
        return self._wish(most_m=max_m, most_n=max_n, least_m=min_m, least_n=min_n)

    def set_align_split(self, align_m: int, align_n: int, align_k: int) -> int:
        return self._wish(align_m=align_m, align_n=align_n)

    def enable_multi_core_split_k(self, flag: bool) -> None:
        self._wish(splits_k=flag)

    def get_single_shape(self) -> tuple[int, ...] | None:
        return tuple(self._chosen[f"singleCore{axis}"] for axis in "MNK") if self._chosen else None

    def get_core_num(self) -> tuple[int, ...] | None:
        if not (chosen := self._chosen):
            return None
        return chosen["usedCoreNum"], *(-(-chosen[axis] // chosen[f"singleCore{axis}"]) for axis in "MN")
