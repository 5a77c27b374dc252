"""The cube unit's calls. On a vector core they do nothing, since one source serves both kinds of core."""

import numpy as np

from ...dtypes import float32
from ...isa.architectures import ARCH_950
from ...isa.cube import CONVERSIONS, FACTORS, ROWS, SCALED_FACTORS
from ...isa.cube_parameters import (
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
from ...isa.enums import CO2Layout, QuantMode
from ...isa.memories import BIAS_TABLE, FIXPIPE_BUFFER, L0A, L0B, L0C, L1, MEMORIES, UB, Memory
from ...isa.parameters import DataCopyParams
from ...isa.pipes import FIX, MTE1, MTE2, M
from ..copies import plain_transfer
from ..core import Core
from ..cube import copies, loads, products, scales, windows
from ..cube.cells import bits_of
from ..cube.fixpipe import Registers, copy_out
from ..cube.layouts import strip_width
from ..cube.unit_flags import WAITS
from ..events import Scalar
from ..operands import Operand
from ..scalars import to_element

_LARGEST = 4095  # of m, n and k
_SCALED_DEPTH = 64
_LARGEST_FILL = 32767


def _needs_950(core: Core, what: str) -> None:
    if core.chip.architecture != ARCH_950:
        core.halt_invalid(f"the {core.architecture.name} has no {what}")


def _lies_in(core: Core, role: str, operand: Operand, memory: Memory) -> None:
    if (number := operand.region.buffer) != memory.number:
        found = MEMORIES[number].name if number < 0 else "global memory"
        core.halt_invalid(f"{role} lies in {found}; it must be in {memory.name} ({memory.positions[0].name})")


def copy_dn_to_nz(core: Core, dst: Operand, src: Operand, params: Dn2NzParams) -> None:
    _needs_950(core, "copy from DN to NZ")
    _lies_in(core, "the destination", dst, L1)
    if all(params[:3]):
        core.cube.issue(MTE2, copies.copy_to_nz, dst, src, params)


def copy_l1_to_ub(core: Core, dst: Operand, src: Operand, params: DataCopyParams, sub_block: int) -> None:
    pipe = core.cube.pipe_for("DataCopyL1ToUB", dst, src)
    if transfer := plain_transfer(core, *params):
        core.cube.issue(pipe, copies.copy_to_sibling, pipe, dst, src, transfer, sub_block)


def load_fractals(core: Core, dst: Operand, src: Operand, params: LoadData2DParams) -> None:
    cube = core.cube
    pipe = cube.pipe_for("LoadData", dst, src)
    if cube.figures.left_in_nz:  # the toolkit makes a rectangle of it, one fractal high
        first, repeats, stride, _, gap, transposed, _ = params
        if transposed and dst.region.buffer == L0B.number and src.dtype.size == 2:
            params = LoadData2DParams(0, repeats, stride, 0, gap, transposed)
        else:
            height = stride if pipe == MTE2 else 1
            load_rectangle(core, dst, src, LoadData2DParamsV2(0, first, height, repeats, stride, gap + 1, transposed))
            return
    elif params.if_transpose and (pipe == MTE2 or src.dtype.size != 2):
        core.invalid("LoadData transposes only 16-bit types, from L1", "use LoadDataWithTranspose")
        params = params._replace(if_transpose=False)
    if params.addr_mode and dst.region.buffer != L1.number:
        params = params._replace(addr_mode=0)
    if params.repeat_times:
        cube.issue(pipe, loads.load_fractals, pipe, dst, src, params)


def load_rectangle(core: Core, dst: Operand, src: Operand, params: LoadData2DParamsV2) -> None:
    _needs_950(core, "LoadData with LoadData2DParamsV2")
    pipe, width = core.cube.pipe_for("LoadData", dst, src), strip_width(bits_of(src.dtype))
    if pipe == MTE2:
        params = params._replace(if_transpose=False)
    elif not (core.in_range("mStep", params.m_step, 255) and core.in_range("kStep", params.k_step, 255)):
        return
    if params.if_transpose and (params.m_step * ROWS % width or params.k_step * width % ROWS):
        core.halt_invalid(
            f"{params.m_step} x {params.k_step} fractals of {src.dtype} are no whole squares to transpose"
        )
    if params.m_step and params.k_step:
        core.cube.issue(pipe, loads.load_rectangle, pipe, dst, src, params)


def load_scales(core: Core, dst: Operand, src: Operand, params: LoadData2DMxParams) -> None:
    """Those of the factors in `dst`."""
    pipe = core.cube.pipe_for("LoadData with scales", dst, src)
    if params.x_step and params.y_step:
        core.cube.issue(pipe, scales.load, dst, src, params)


def load_squares(core: Core, dst: Operand, src: Operand, params: LoadData2dTransposeParams) -> None:
    first, repeats, stride, gap, fractal_gap, _ = params
    fractals = loads.fractals_in_square(bits_of(src.dtype))
    by_fractal = LoadData2dTransposeParamsV2(first * fractals, repeats, stride * fractals, gap, fractal_gap)
    core.cube.pipe_for("LoadDataWithTranspose", dst, src)
    if repeats:
        core.cube.issue(MTE1, loads.load_squares, dst, src, by_fractal)


def load_squares_by_fractal(core: Core, dst: Operand, src: Operand, params: LoadData2dTransposeParamsV2) -> None:
    _needs_950(core, "LoadDataWithTranspose with LoadData2dTransposeParamsV2")
    core.cube.pipe_for("LoadDataWithTranspose", dst, src)
    if src.dtype.size == 4 and params.src_frac_gap:
        core.unsupported("LoadDataWithTranspose of a 32-bit type with a srcFracGap")
    if params.repeat_times:
        core.cube.issue(MTE1, loads.load_squares, dst, src, params._replace(addr_mode=0))


def load_sparse(core: Core, dst: Operand, src: Operand, choices: Operand, first: int, fractals: int) -> None:
    core.cube.pipe_for("LoadDataWithSparse", dst, src)
    _lies_in(core, "the index", choices, L1)
    if fractals:
        core.cube.issue(MTE1, loads.load_sparse, dst, src, choices, first, fractals)


def load_window(core: Core, dst: Operand, src: Operand, params: LoadData3DParamsV2Pro, strided: bool) -> None:
    cube = core.cube
    cube.pipe_for("LoadData in 3D", dst, src)
    window = windows.window_of(params, cube.feature_maps[params.f_matrix_ctrl], cube.window_repeat)
    if src.dtype.size == 1 and not cube.figures.left_in_nz and (dst.region.buffer == L0B.number or window.transposed):
        core.halt_invalid(f"LoadData in 3D cannot transpose {src.dtype}, and so cannot load it into L0B")
    if window.first_column % (width := strip_width(bits_of(src.dtype))):
        core.invalid(f"kStartPt is {window.first_column}; for {src.dtype} it must be a multiple of {width}")
    if not window.is_empty:
        cube.issue(MTE1, windows.load_window, dst, src, window, cube.window_padding, cube.window_boundary, strided)


def set_feature_map(core: Core, right: bool, shape: FeatureMap) -> None:
    core.cube.feature_maps[right] = shape


def set_window_padding(core: Core, value: Scalar) -> None:
    data = np.asarray(value.value).tobytes()
    core.cube.window_padding = data * (8 // len(data))


def set_window_repeat(core: Core, params: LoadDataRepeatParamWithStride) -> None:
    core.cube.window_repeat = params


def set_window_boundary(core: Core, address: int) -> None:
    core.cube.window_boundary = address


def fill_fractals(core: Core, dst: Operand, repeats: int, blocks: int, gap: int, value: Scalar) -> None:
    pipe = core.cube.pipe_for("Fill", dst, dst)
    fields = (("repeatTimes", repeats), ("blockNum", blocks), ("dstGap", gap))
    if all(core.in_range(*each, _LARGEST_FILL) for each in fields) and repeats and blocks:
        core.cube.issue(pipe, loads.fill, pipe, dst, repeats, blocks, gap, to_element(value.value, dst.dtype))


def mmad(core: Core, dst: Operand, left: Operand, right: Operand, bias: Operand | None, params: Product) -> None:
    """Without a tensor, a bias is at the start of its table."""
    if bias and bias.region.buffer == L0C.number:
        bias = None
    elif bias:
        _lies_in(core, "the bias", bias, BIAS_TABLE)
    elif params.from_bias:
        bias = Operand(core.memories[BIAS_TABLE.number].whole, 0, dst.dtype)
    _multiply(core, products.Operands(dst, left, right, bias), params, sparse=False)


def mmad_sparse(core: Core, dst: Operand, left: Operand, right: Operand, params: Product) -> None:
    if core.chip.architecture == ARCH_950:
        core.halt_invalid(f"the {core.architecture.name} has no MmadWithSparse")
    bias = Operand(core.memories[BIAS_TABLE.number].whole, 0, dst.dtype) if params.from_bias else None
    _multiply(core, products.Operands(dst, left, right, bias), params._replace(gemv=False), sparse=True)


def _multiply(core: Core, operands: products.Operands, params: Product, sparse: bool) -> None:
    cube, (dst, left, right, _) = core.cube, operands
    if (dst.region.buffer, left.region.buffer, right.region.buffer) != (L0C.number, L0A.number, L0B.number):
        for role, operand, memory in (("C", dst, L0C), ("A", left, L0A), ("B", right, L0B)):
            _lies_in(core, f"Mmad's {role}", operand, memory)
    if params.scaled and params.m == 1 and params.gemv:
        core.unsupported("MmadMx of a single row, without disableGemv,")
    if params.scaled and params.k % _SCALED_DEPTH:
        core.invalid(f"k is {params.k}; a product with scales needs a multiple of {_SCALED_DEPTH}")
    factors = (SCALED_FACTORS if params.scaled else FACTORS[core.chip.architecture]).get(
        (left.dtype.name, right.dtype.name)
    )
    if factors is None or factors.sums != dst.dtype.name:
        core.halt_invalid(f"the {core.architecture.name} has no Mmad of {left.dtype} and {right.dtype} to {dst.dtype}")
    if all(map(core.in_range, "mnk", params, [_LARGEST] * 3)) and all(params[:3]):
        rounds = cube.hf32 and left.dtype is float32
        hf32 = products.Hf32(cube.figures.hf32_bits, cube.hf32_ties_to_zero) if rounds else None
        if params.unit_flag >= WAITS:
            cube.issue(M, _await_units, M, dst.address)
        cube.issue(M, products.mmad, operands, params, hf32, sparse)


def _await_units(core: Core, pipe: int, address: int) -> None:
    core.cube.unit_flags.wait(pipe, address)


def set_hf32(core: Core, enabled: bool) -> None:
    core.cube.hf32 = enabled


def set_hf32_ties(core: Core, toward_zero: bool) -> None:
    core.cube.hf32_ties_to_zero = toward_zero


def fixpipe(core: Core, dst: Operand, src: Operand, words: Operand | None, params: CopyOut) -> None:
    """It brings `words` from L1 itself, and waits for earlier Fixpipes unless it needs neither those nor GM."""
    if words:
        _lies_in(core, "the tensor of scales", words, L1)
    if core.block.cube and (words or not dst.region.is_local):
        core.flags.barrier(FIX)
    _copy_out(core, dst, src, words, params)


def copy_sums_out(core: Core, dst: Operand, src: Operand, params: CopyOut) -> None:
    _copy_out(core, dst, src, core.cube.words, params)


def _copy_out(core: Core, dst: Operand, src: Operand, words: Operand | None, params: CopyOut) -> None:
    cube = core.cube
    cube.pipe_for("Fixpipe", dst, src)
    params = params._replace(layout=CO2Layout(params.layout), mode=QuantMode(params.mode))
    if params.layout is CO2Layout.COLUMN_MAJOR:
        _needs_950(core, "Fixpipe to columns")
    if dst.region.is_local and not cube.figures.left_in_nz:
        params = params._replace(layout=CO2Layout.NZ, channel_split=False)  # whatever the call's config says
    _check_conversion(core, dst, src, params.mode, words)
    if params.channel_split and (dst.dtype is not float32 or params.layout is not CO2Layout.NZ):
        core.invalid("channel split is only for float sums that stay in Nz")
        params = params._replace(channel_split=False)
    if params.halves and dst.region.buffer == UB.number:
        _check_halves(core, params)
    matrices = Matrices() if params.layout is CO2Layout.NZ else cube.matrices
    if core.in_range("nSize", params.n, _LARGEST) and params.m and params.n and matrices.number:
        if params.unit_flag >= WAITS:
            cube.issue(FIX, _await_units, FIX, src.address)
        cube.issue(FIX, copy_out, dst, src, params, Registers(matrices, cube.word, words, core.modes.atomic))


def _check_halves(core: Core, params: CopyOut) -> None:
    if params.halves > 2:
        core.halt_invalid(f"dualDstCtl is {params.halves}; the instruction takes 0 to 2")
    name, size, multiple = ("mSize", params.m, 2) if params.halves == 1 else ("nSize", params.n, 2 * ROWS)
    if size % multiple:
        core.halt_invalid(f"{name} is {size}; to be split between two vector cores it must be a multiple of {multiple}")
    if params.layout is CO2Layout.COLUMN_MAJOR or params.mode is not QuantMode.NoQuant or params.relu:
        core.invalid("a Fixpipe to two vector cores cannot also convert, transpose or apply relu")


def _check_conversion(core: Core, dst: Operand, src: Operand, mode: QuantMode, words: Operand | None) -> None:
    row, source, target = CONVERSIONS.get(mode), src.dtype.name, dst.dtype.name
    fitting = [
        each.name
        for each, other in CONVERSIONS.items()
        if other.source == source and target in other.targets and core.chip.architecture in other.architectures
    ]
    fitting += [QuantMode.NoQuant.name] * (source == target and src.dtype.size == 4)
    if mode.name not in fitting:
        modes = f"it needs {' or '.join(fitting)}" if fitting else "nor does any other"
        core.halt_invalid(f"quantPre is {mode.name}, which does not turn {source} into {target}; {modes}")
    if row and row.by_column and not words:
        core.halt_invalid(f"quantPre is {mode.name}, and no tensor of scales is given")


def set_fixpipe_matrices(core: Core, matrices: Matrices) -> None:
    core.cube.matrices = matrices


def set_fixpipe_word(core: Core, word: int) -> None:
    core.cube.word = word


def set_fixpipe_words(core: Core, words: Operand | None, reset_unit_flags: bool) -> None:
    if words and words.region.buffer == FIXPIPE_BUFFER.number:
        core.cube.words = words
    if reset_unit_flags:
        core.cube.issue(FIX, _reset_units)


def _reset_units(core: Core) -> None:
    core.cube.unit_flags.reset()
