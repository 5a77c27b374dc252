"""pyasc's high-level operators: the routines of the toolkit's library, and its Matmul object."""

import math as _math
from dataclasses import dataclass
from typing import Any, Protocol

from ..core.calls import elementwise as _basic
from ..core.calls.library import mappings, norms, quantisation, softmaxes, sorting
from ..dtypes import float32, int32
from ..isa.elementwise import ELEMENTWISE
from ..isa.library import ROUTINES
from ..isa.library_tilings import TILINGS
from ._enter import enter
from .elementwise import given_name
from .matmul import Matmul as Matmul
from .matmul import MatmulType as MatmulType
from .matmul import register_matmul as register_matmul
from .matmul_config import *  # noqa: F403
from .missing import Missing, member_of
from .structs import Field, Struct
from .tensors import LocalTensor, local
from .values import Int, Number, number, plain
from .values import scalar as _scalar


def _tiling(title: str, name: str) -> type[Struct]:
    words = {each: "".join(f"_{c.lower()}" if c.isupper() else c for c in each) for each in TILINGS[title]}
    fields = {words[each]: Field(float32 if kind == "float" else int32, 0) for each, kind in TILINGS[title].items()}
    return type(name, (Struct,), {**fields, "__module__": __name__})


SoftmaxTiling = _tiling("SoftMaxTiling", "SoftmaxTiling")
RmsNormTiling = _tiling("RmsNormTiling", "RmsNormTiling")
# In the order of TILING_FIELDS in isa/matmul.py, since the tiler fills them by position.
_CUBE_FIELDS = f"""
    used_core_num m n k_a k_b single_core_m single_core_n single_core_k base_m base_n base_k depth_a1 depth_b1 step_m
    step_n is_bias trans_length iterate_order share_mode share_l1_size share_l0c_size share_ub_size batch_m batch_n
    single_batch_m single_batch_n step_k_a step_k_b depth_a_l1_cache_ub depth_b_l1_cache_ub db_l0a db_l0b db_l0c
    {" ".join(f"{matrix}_layout_info_{axis}" for matrix in "ab" for axis in "bsngd")}
    c_layout_info_b c_layout_info_s1 c_layout_info_n c_layout_info_g c_layout_info_s2 batch_num"""
TCubeTiling: type[Struct] = type(
    "TCubeTiling", (Struct,), {**dict.fromkeys(_CUBE_FIELDS.split(), Field(int32, 0)), "__module__": __name__}
)


@dataclass
class QuantConfig:
    """Counts that are fixed when the kernel is compiled. A `calc_count` replaces the call's own."""

    calc_count: int = 0
    offset_count: int = 0
    scale_count: int = 0
    work_local_size: int = 0


def _scratch(tensor: LocalTensor | None) -> LocalTensor | None:
    return tensor and local(tensor)


def _count(count: Int | None, src: LocalTensor) -> int:
    return plain(src.get_size() if count is None else count, "a length")


class _Mapping(Protocol):
    def __call__(self, dst: LocalTensor, src: LocalTensor, /, *more: Any, **by_name: Any) -> None: ...


def _of_one(name: str) -> _Mapping:
    routine = ROUTINES[name.title()]

    def call(
        dst: LocalTensor,
        src: LocalTensor,
        count: Int | None = None,
        temp_buffer: LocalTensor | None = None,
        is_reuse_source: bool = False,
    ) -> None:
        core, operands = enter(), (local(dst), [local(src)], _scratch(temp_buffer))
        mappings.library_math(core, routine, *operands, _count(count, src), bool(is_reuse_source), False)

    return given_name(name, call)  # type: ignore[no-any-return]


def _of_two(name: str) -> _Mapping:
    routine = ROUTINES[name.title()]

    def call(
        dst: LocalTensor,
        src0: LocalTensor,
        src1: LocalTensor,
        count: Int | None = None,
        temp_buffer: LocalTensor | None = None,
        is_reuse_source: bool = False,
    ) -> None:
        core, operands = enter(), (local(dst), [local(src0), local(src1)], _scratch(temp_buffer))
        mappings.library_math(core, routine, *operands, _count(count, src0), bool(is_reuse_source), False)

    return given_name(name, call)  # type: ignore[no-any-return]


acos, acosh, asin, asinh, atan, atanh = map(_of_one, ("acos", "acosh", "asin", "asinh", "atan", "atanh"))
cos, cosh, sin, sinh, tan, tanh = map(_of_one, ("cos", "cosh", "sin", "sinh", "tan", "tanh"))
ceil, floor, frac, round, sign, trunc = map(_of_one, ("ceil", "floor", "frac", "round", "sign", "trunc"))
digamma, erf, erfc, lgamma, log = map(_of_one, ("digamma", "erf", "erfc", "lgamma", "log"))
power, xor = map(_of_two, ("power", "xor"))


def exp(
    dst: LocalTensor,
    src: LocalTensor,
    count: Int,
    taylor_expand_level: Int,
    temp_buffer: LocalTensor | None = None,
    is_reuse_source: bool = False,
) -> None:
    core = enter()
    if not taylor_expand_level:
        _basic.unary(core, ELEMENTWISE["exp"], local(dst), local(src), _count(count, src))
        return
    operands = local(dst), [local(src)], _scratch(temp_buffer)
    mappings.library_math(core, ROUTINES["Exp"], *operands, _count(count, src), bool(is_reuse_source), False)


def axpy(
    dst: LocalTensor,
    src: LocalTensor,
    scalar: Number,
    count: Int | None = None,
    temp_buffer: LocalTensor | None = None,
    is_reuse_source: bool = False,
) -> None:
    core, scale = enter(), _scalar(number(scalar, local(src).dtype))
    if src.dtype is float32:
        _basic.with_scalar(core, ELEMENTWISE["axpy"], local(dst), src, scale, _count(count, src))
        return
    scratch = _scratch(temp_buffer)
    mappings.library_math(
        core, ROUTINES["Axpy"], local(dst), (dst, src, scale), scratch, _count(count, src), False, False
    )


def _fields_of(struct: Any, *names: str) -> list[int]:
    return [plain(getattr(struct, name), "a length") for name in names]


def softmax(
    dst: LocalTensor,
    sum: LocalTensor,
    max: LocalTensor,
    src: LocalTensor,
    tiling: Struct,
    temp_buffer: LocalTensor | None = None,
    reuse_source: bool = False,
    basic_block: bool = False,
    data_format_nz: bool = False,
) -> None:
    """The shape is the source's, or if that has none the tiling's."""
    core, operands = enter(), (local(dst), local(sum), local(max), local(src), _scratch(temp_buffer))
    rows, pitch = _fields_of(tiling, "src_m", "src_k")
    columns, shape = pitch, src.get_shape_info()
    if shape.dims:
        *outer, pitch = (plain(each, "a length") for each in shape.dims)
        rows, columns = _math.prod(outer), plain(shape.original_shape(-1), "a length")
    softmaxes.softmax(core, *operands, ROUTINES["SoftMax"], rows, columns, pitch, bool(data_format_nz))


def rmsnorm(
    dst: LocalTensor,
    src: LocalTensor,
    gamma: LocalTensor,
    epsilon: Number,
    tiling: Any,
    temp_buffer: LocalTensor | None = None,
    basic_block: bool = False,
) -> None:
    core, operands = enter(), (local(dst), local(src), local(gamma), _scratch(temp_buffer))
    batch, length, columns, pitch = _fields_of(tiling, "b_length", "s_length", "original_h_length", "h_length")
    constants = _scalar(number(epsilon, src.dtype)), _scalar(tiling.reciprocal_of_h_length)
    norms.rms_norm(core, *operands, *constants, batch * length, columns, pitch)


def quant(
    dst: LocalTensor,
    src: LocalTensor,
    scale: Number,
    offset: Number,
    count: Int | None = None,
    temp_buffer: LocalTensor | None = None,
    reuse_source: bool = False,
    config: QuantConfig | None = None,
) -> None:
    core, operands = enter(), (local(dst), local(src), _scalar(scale), _scalar(offset), _scratch(temp_buffer))
    quantisation.quantize(core, *operands, _count((config and config.calc_count) or count, src), 1)


def concat(dst: LocalTensor, src: LocalTensor, tmp: LocalTensor, repeat_time: Int) -> None:
    """These chips sort scores as they lie, so `dst` becomes another name for `src`."""
    enter()
    local(dst).move_to(local(src))


def extract(dst_value: LocalTensor, dst_index: LocalTensor, src: LocalTensor, repeat_time: Int) -> None:
    sorting.extract(enter(), local(dst_value), local(dst_index), local(src), plain(repeat_time, "a length"))


def __getattr__(name: str) -> Missing:
    return member_of("asc.adv", name)
