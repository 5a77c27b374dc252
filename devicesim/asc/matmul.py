"""pyasc's Matmul object. On a vector core it is a client of the cube core, and on a cube core it is that core's own."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NoReturn

from ..core.calls import copies
from ..core.calls import matmul as calls
from ..core.core import Core
from ..dtypes import DataType, int32
from ..isa.enums import CubeFormat, LayoutMode, TPosition
from ..isa.matmul import BatchAxes, Batches, MatmulOptions, MatmulTiling, MatrixType, WriteMode
from ..isa.pipes import MTE2, V
from ._enter import enter
from .matmul_config import IterateOrder, MatmulConfig
from .structs import Struct
from .tensors import GlobalAddress, GlobalTensor, LocalTensor, in_gm, with_memory
from .values import Int, Value, plain, plain_lengths

AnyTensor = GlobalTensor | LocalTensor

_TILING = """m n k_a k_b single_core_m single_core_n single_core_k base_m base_n base_k depth_a1 depth_b1 db_l0a db_l0b
    db_l0c is_bias iterate_order"""
_AXES = {"a": "b s n g d", "b": "b s n g d", "c": "b s1 n g s2"}
_UPPER_TRIANGLE, _LOWER_TRIANGLE = 1, 2  # policies


class Served(BaseException):
    """A cube core returns from the function that registers an object, once it has served its vector cores."""


@dataclass(frozen=True)
class MatmulType:
    position: TPosition
    format: CubeFormat
    dtype: DataType
    is_trans: bool = False
    layout: LayoutMode = LayoutMode.NONE


def _write_mode(atomic: Int, sequential: object, waits: object, awaited: object = False) -> WriteMode:
    return WriteMode(plain(atomic, "a length"), bool(sequential), bool(waits), bool(awaited))


class Matmul:
    def __init__(
        self,
        a: MatmulType,
        b: MatmulType,
        c: MatmulType,
        bias: MatmulType | None = None,
        matmul_config: MatmulConfig | None = None,
        matmul_policy: int = 0,
    ) -> None:
        core = enter()
        self._config = config = matmul_config or MatmulConfig()
        if config.enable_mix_dual_master or config.intra_block_part_sum:
            core.unsupported("a Matmul object in Python with enable_mix_dual_master or intra_block_part_sum")
        options = MatmulOptions(
            channel_split=config.is_enable_channel_split,
            partial_output=config.is_partial_output,
            bias_by_batch=config.is_bias_batch,
            skips_below=matmul_policy == _UPPER_TRIANGLE,
            skips_above=matmul_policy == _LOWER_TRIANGLE,
        )
        left, right, result = (MatrixType(it.position, it.format, it.is_trans, it.layout) for it in (a, b, c))
        self._state = calls.make_matmul(core, left, right, result, a.dtype, options)
        self._result_type = c.dtype
        self._workspace = GlobalTensor()
        self._batches = 1, 1

    def init(self, tiling: Struct) -> None:
        self.take_tiling(enter(), tiling)

    def take_tiling(self, core: Core, tiling: Struct) -> None:
        config, given = self._config, MatmulTiling(*plain_lengths(*(getattr(tiling, name) for name in _TILING.split())))
        given = given._replace(
            base_m=config.basic_m or given.base_m,
            base_n=config.basic_n or given.base_n,
            base_k=config.basic_k or given.base_k,
            has_bias=given.has_bias and config.enable_set_bias,
            along_n_first=given.along_n_first if config.iterate_order == IterateOrder.UNDEF else config.iterate_order,
        )
        axes = (
            BatchAxes(*plain_lengths(*(getattr(tiling, f"{matrix}_layout_info_{axis}") for axis in names.split())))
            for matrix, names in _AXES.items()
        )
        calls.matmul_init(core, self._state, given, *axes)

    def set_org_shape(self, org_m: Int, org_n: Int, org_ka: Int, org_kb: Int | None = None, org_kc: Int = 0) -> None:
        sizes = plain_lengths(org_m, org_n, org_ka, org_ka if org_kb is None else org_kb, org_kc or 0)
        calls.matmul_pitches(enter(), self._state, *sizes)

    def set_single_shape(self, single_m: Int, single_n: Int, single_k: Int) -> None:
        calls.matmul_part(enter(), self._state, *plain_lengths(single_m, single_n, single_k))

    def set_tail(self, tail_m: Int = -1, tail_n: Int = -1, tail_k: Int = -1) -> None:
        calls.matmul_part(enter(), self._state, *plain_lengths(tail_m, tail_n, tail_k))

    def set_batch_num(self, batch_a: Int, batch_b: Int) -> None:
        self._batches = plain(batch_a, "a length"), plain(batch_b, "a length")

    def set_hf32(self, enable_hf32: bool = False, trans_mode: Int = 0) -> None:
        calls.matmul_hf32(enter(), self._state, bool(enable_hf32), bool(trans_mode == 1))

    def set_tensor_a(self, tensor: AnyTensor, transpose: bool = False) -> None:
        self._set_factor(enter(), False, tensor, transpose)

    def set_tensor_b(self, tensor: AnyTensor, transpose: bool = False) -> None:
        self._set_factor(enter(), True, tensor, transpose)

    def _set_factor(self, core: Core, right: bool, tensor: AnyTensor, transpose: bool) -> None:
        if not isinstance(tensor, AnyTensor):
            core.unsupported("a Matmul object with a scalar for a matrix")
        calls.matmul_factor(core, self._state, right, with_memory(tensor), bool(transpose))

    def set_bias(self, tensor: AnyTensor) -> None:
        calls.matmul_bias(enter(), self._state, with_memory(tensor))

    def disable_bias(self) -> None:
        calls.matmul_bias(enter(), self._state, None)

    def set_sparse_index(self, index_global: GlobalTensor) -> None:
        calls.matmul_choices(enter(), self._state, in_gm(index_global))

    def set_quant_scalar(self, quant_scalar: Int) -> None:
        calls.matmul_scales(enter(), self._state, plain(quant_scalar, "a scale"), None)

    def set_quant_vector(self, quant_vector: AnyTensor) -> None:
        calls.matmul_scales(enter(), self._state, 0, with_memory(quant_vector))

    def set_workspace(self, addr: GlobalTensor | GlobalAddress, size: Int | None = None) -> None:
        core = enter()
        self._workspace = _tensor_at(GlobalAddress(addr.region, addr.address, self._result_type))
        calls.matmul_workspace(core, self._state, self._workspace)

    def set_self_define_data(self, data_ptr: object) -> None:
        """Only callbacks read it."""

    def set_user_def_info(self, tiling_ptr: object) -> None:
        """Only callbacks read it."""

    def end(self) -> None:
        """It frees L1, which stays hidden here."""

    def iterate(
        self, en_partial_sum: bool = False, sync: bool = True, local_c_matrix: LocalTensor | None = None
    ) -> "Tiles":
        enter()
        return Tiles(self, en_partial_sum, sync, local_c_matrix)

    def next_tile(self, core: Core, adds: object, waits: object, sums: LocalTensor | None) -> bool:
        return calls.matmul_iterate(core, self._state, bool(adds), bool(waits), sums)

    def get_tensor_c(
        self,
        tensor: AnyTensor | Int | None = None,
        en_atomic: Int = 0,
        en_sequential_write: bool = False,
        sync: bool = True,
        optional_tensor: LocalTensor | None = None,
    ) -> GlobalTensor | None:
        """Without a tensor, the result is the next tile in the workspace."""
        core = enter()
        if not isinstance(tensor, AnyTensor):
            return self._stored(core, 0)
        mode = _write_mode(en_atomic, en_sequential_write, sync or isinstance(tensor, LocalTensor))
        calls.matmul_tile(core, self._state, with_memory(tensor), mode)
        if optional_tensor is not None:
            copies.copy_count(core, optional_tensor, tensor, int(optional_tensor.get_size()))
            core.events.order(MTE2, V)
        return None

    def async_get_tensor_c(self, c: LocalTensor) -> None:
        calls.matmul_tile(enter(), self._state, c, WriteMode(sequential=True, waits=False))

    def wait_get_tensor_c(self) -> None:
        enter().events.order(MTE2, V)

    def iterate_all(
        self,
        tensor: AnyTensor,
        en_atomic: Int = 0,
        sync: bool = True,
        en_sequential_write: bool | None = None,
        wait_iterate_all: bool | None = None,
        fake_msg: bool | None = None,
    ) -> None:
        mode = _write_mode(en_atomic, en_sequential_write, sync, wait_iterate_all)
        calls.matmul_all(enter(), self._state, with_memory(tensor), mode, bool(fake_msg))

    def wait_iterate_all(self) -> None:
        calls.matmul_wait(enter(), self._state)

    wait_iterate_batch = wait_iterate_all

    def iterate_batch(self, tensor: AnyTensor, *given: Any, **named: Any) -> None:
        """A cube core's own object has its counts from set_batch_num."""
        core = enter()
        if "batch_a" in named or ("en_partial_sum" not in named and not core.block.cube):
            batches, mode, adds = _batches_of_a_client(*given, **named)
        else:
            batches, mode, adds = self._own_batches(*given, **named)
        calls.matmul_batches(core, self._state, with_memory(tensor), batches, mode, adds)

    def _own_batches(
        self, en_partial_sum: bool, en_atomic: Int, *given: Any, **named: Any
    ) -> tuple[Batches, WriteMode, bool]:
        named |= {"en_partial_sum": en_partial_sum, "en_atomic": en_atomic}
        return _batches_of_a_client(*self._batches, *given, **named)

    def iterate_n_batch(
        self,
        batch_loop: Int,
        batch_a: Int,
        batch_b: Int,
        en_sequential_write: bool,
        matrix_stride_a: Int = 0,
        matrix_stride_b: Int = 0,
        matrix_stride_c: Int = 0,
        sync: bool = True,
        wait_iterate_batch: bool = False,
    ) -> None:
        core, batches = enter(), Batches(*plain_lengths(batch_a, batch_b, matrix_stride_a, matrix_stride_b, batch_loop))
        if self._config.is_n_batch:
            calls.matmul_batches(
                core, self._state, None, batches, _write_mode(0, en_sequential_write, sync, wait_iterate_batch), False
            )

    def get_batch_tensor_c(self, *given: Any, **named: Any) -> GlobalTensor | None:
        """With a tensor in UB first, the next round is copied there."""
        core, tensor = enter(), named.pop("tensor", None)
        if given and isinstance(given[0], LocalTensor):
            tensor, given = given[0], given[1:]
        batches, _, _ = _batches_of_a_client(*given[:2], **named | {"en_sequential_write": False})
        if tensor is None:
            return self._stored(core, max(batches[:2]))
        calls.matmul_fetch_batch(core, self._state, tensor, batches)
        return None

    def get_offset_c(self) -> NoReturn:
        enter().unsupported("Matmul.get_offset_c")

    def _stored(self, core: Core, matrices: int) -> GlobalTensor:
        return _tensor_at(self._workspace.get_phy_addr(calls.matmul_next_stored(core, self._state, matrices)))


def _tensor_at(address: GlobalAddress) -> GlobalTensor:
    tensor = GlobalTensor()
    tensor.set_global_buffer(address)
    return tensor


def _batches_of_a_client(
    batch_a: Int,
    batch_b: Int,
    en_sequential_write: bool,
    matrix_stride_a: Int = 0,
    matrix_stride_b: Int = 0,
    matrix_stride_c: Int = 0,
    en_partial_sum: bool = False,
    en_atomic: Int = 0,
    sync: bool = True,
    wait_iterate_batch: bool | None = None,
) -> tuple[Batches, WriteMode, bool]:
    batches = Batches(*plain_lengths(batch_a, batch_b, matrix_stride_a, matrix_stride_b))
    return batches, _write_mode(en_atomic, en_sequential_write, sync, wait_iterate_batch), bool(en_partial_sum)


@dataclass
class Tiles:
    """`with matmul.iterate() as count` is a loop over these; with_loops.py makes it one."""

    matmul: Matmul
    adds: bool
    waits: bool
    sums: LocalTensor | None

    def __iter__(self) -> Iterator[Value]:
        count = 0
        while self.matmul.next_tile(enter(), self.adds, self.waits, self.sums):
            yield Value(count, int32)
            count += 1

    def __enter__(self) -> NoReturn:
        enter().unsupported("iterate() other than as `with matmul.iterate():` in a jit function with a source file")

    def __exit__(self, *_: object) -> None:
        """Never reached."""


def register_matmul(pipe: object, workspace: object, matmul: Matmul, tiling: Struct | None = None) -> None:
    core = enter()
    if core.block.cube and core.kernel.kernel_type.cores.vector:
        raise Served
    if tiling is not None:
        matmul.take_tiling(core, tiling)
