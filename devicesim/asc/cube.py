"""The cube's basic calls: loads into L0A and L0B, products, and Fixpipe."""

from ..core.calls import cube
from ..core.core import Core
from ..dtypes import float16, int32
from ..isa import cube_parameters as fields
from ..isa.enums import CO2Layout, QuantMode
from ._enter import enter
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
from .params import lengths
from .tensors import GlobalTensor, LocalTensor, local, with_memory
from .values import Int, Number, Value, number, plain, plain_lengths, scalar

_Tensor = GlobalTensor | LocalTensor
_Load = LoadData2DParams | LoadData2DParamsV2 | LoadData3DParamsV2 | LoadData3DParamsV2Pro


def load_data(dst: LocalTensor, src: _Tensor, params: _Load) -> None:
    core, dst, src = enter(), local(dst), with_memory(src)
    if isinstance(params, LoadData2DParams):
        cube.load_fractals(core, dst, src, lengths(params, fields.LoadData2DParams))
    elif isinstance(params, LoadData2DParamsV2):
        cube.load_rectangle(core, dst, src, lengths(params, fields.LoadData2DParamsV2))
    elif isinstance(params, LoadData3DParamsV2Pro):
        cube.load_window(core, dst, src, lengths(params, fields.LoadData3DParamsV2Pro), False)
    else:
        cube.set_feature_map(core, False, fields.FeatureMap(*plain_lengths(params.l1_h, params.l1_w, *params.pad_list)))
        cube.set_window_padding(core, scalar(number(params.pad_value, src.dtype)))
        cube.load_window(core, dst, src, _packed(params), False)


def _packed(it: LoadData3DParamsV2) -> fields.LoadData3DParamsV2Pro:
    def word(bits: int, *parts: Int) -> int:
        return sum((part & (1 << bits) - 1) << at * bits for at, part in enumerate(plain_lengths(*parts)))

    window = word(16, it.k_extension, it.m_extension, it.k_start_pt, it.m_start_pt)
    steps = word(8, it.stride_w, it.stride_h, it.filter_w, it.filter_h, it.dilation_filter_w, it.dilation_filter_h)
    flags = it.en_transpose, False, it.filter_size_w, it.filter_size_h, it.f_matrix_ctrl
    return lengths(LoadData3DParamsV2Pro(it.channel_size, *flags, window, steps), fields.LoadData3DParamsV2Pro)


def load_data_with_transpose(
    dst: LocalTensor, src: LocalTensor, params: LoadData2dTransposeParams | LoadData2dTransposeParamsV2
) -> None:
    core, dst, src = enter(), local(dst), local(src)
    if isinstance(params, LoadData2dTransposeParams):
        cube.load_squares(core, dst, src, lengths(params, fields.LoadData2dTransposeParams))
    else:
        cube.load_squares_by_fractal(core, dst, src, lengths(params, fields.LoadData2dTransposeParamsV2))


def load_data_with_sparse(
    dst: LocalTensor, src: LocalTensor, idx: LocalTensor, load_data_params: LoadData2DParams
) -> None:
    core, fractals = enter(), plain_lengths(load_data_params.start_index, load_data_params.repeat_times)
    cube.load_sparse(core, local(dst), local(src), local(idx), *fractals)


def set_load_data_boundary(boundary: Int) -> None:
    cube.set_window_boundary(enter(), plain(boundary, "an address"))


def set_load_data_padding_value(pad_value: Number) -> None:
    if not isinstance(pad_value, Value):
        pad_value = number(pad_value, int32 if isinstance(pad_value, int) else float16)
    cube.set_window_padding(enter(), scalar(pad_value))


def set_load_data_repeat(param: LoadDataRepeatParam) -> None:
    core, repeat = enter(), plain_lengths(param.repeat_stride, param.repeat_time, param.repeat_mode)
    cube.set_window_repeat(core, fields.LoadDataRepeatParamWithStride(*repeat))


def init_const_value(dst: LocalTensor, init_const_value_params: InitConstValueParams) -> None:
    core, params = enter(), init_const_value_params
    repeats, blocks, gap = plain_lengths(params.repeat_times, params.block_num, params.dst_gap)
    cube.fill_fractals(core, local(dst), repeats, blocks, gap, scalar(number(params.init_value, dst.dtype)))


def _product(params: MmadParams, obeys_is_bias: bool) -> fields.Product:
    m, n, k, unit_flag = plain_lengths(params.m, params.n, params.k, params.unit_flag)
    from_zero = bool(params.cmatrix_init_val) and not (obeys_is_bias and params.is_bias)
    return fields.Product(m, n, k, unit_flag, from_zero, bool(params.cmatrix_source))


def mmad(
    dst: LocalTensor,
    fm: LocalTensor,
    filter: LocalTensor,
    bias: LocalTensor | MmadParams | None = None,
    params: MmadParams | None = None,
) -> None:
    core = enter()
    if isinstance(bias, MmadParams):
        bias, params = None, bias
    if params is None:
        raise TypeError("mmad needs an MmadParams")
    product = _product(params, bias is None or core.cube.figures.left_in_nz)
    cube.mmad(core, local(dst), local(fm), local(filter), bias and local(bias), product)


def mmad_with_sparse(dst: LocalTensor, fm: LocalTensor, filter: LocalTensor, mmad_params: MmadParams) -> None:
    cube.mmad_sparse(enter(), local(dst), local(fm), local(filter), _product(mmad_params, False))


def set_hf32_mode(hf32_mode: bool) -> None:
    cube.set_hf32(enter(), bool(hf32_mode))


def set_hf32_trans_mode(trans_mode: bool) -> None:
    cube.set_hf32_ties(enter(), bool(trans_mode))


def set_mm_layout_transform(mm_layout_mode: bool) -> None:
    """The order in which fractals are computed changes no result."""
    enter()


def set_fix_pipe_pre_quant_flag(config: Int) -> None:
    cube.set_fixpipe_word(enter(), plain(config, "a scale"))


def fixpipe(
    dst: _Tensor,
    src: LocalTensor,
    cbuf_workspace: LocalTensor | FixpipeParamsV220 | None = None,
    params: FixpipeParamsV220 | FixpipeConfig | None = None,
    config: FixpipeConfig = FixpipeConfig.cfg_row_major,
) -> None:
    """The tensor of scales may be left out, also before arguments by position."""
    core, given = enter(), (cbuf_workspace, params, config)
    words = cbuf_workspace if isinstance(cbuf_workspace, LocalTensor) else None
    layout = next(each for each in given if isinstance(each, FixpipeConfig)).layout
    it = next((each for each in given if isinstance(each, FixpipeParamsV220)), None)
    if it is None:
        raise TypeError("fixpipe needs a FixpipeParamsV220")
    if layout is not CO2Layout.NZ:
        cube.set_fixpipe_matrices(core, fields.Matrices(*plain_lengths(it.nd_num, it.src_nd_stride, it.dst_nd_stride)))
    if it.quant_pre > QuantMode.F322BF16 and words is None:
        cube.set_fixpipe_word(core, plain(it.deq_scalar, "a scale"))
    out = _copy_out(it, layout, bool(it.relu_en), bool(it.is_channel_split))
    cube.fixpipe(core, with_memory(dst), local(src), words, out._replace(unit_flag=plain(it.unit_flag, "a length")))


def copy_sums_out(core: Core, dst: _Tensor, src: _Tensor, it: DataCopyCO12DstParams) -> None:
    """For data_copy."""
    if it.relu_pre > 1:
        core.unsupported("a copy from L0C with a leaky relu")
    out = _copy_out(it, CO2Layout.ROW_MAJOR if it.nz2nd_en else CO2Layout.NZ, bool(it.relu_pre), bool(it.channel_split))
    cube.copy_sums_out(core, with_memory(dst), local(src), out)


def _copy_out(
    it: FixpipeParamsV220 | DataCopyCO12DstParams, layout: CO2Layout, relu: bool, split: bool
) -> fields.CopyOut:
    m, n, src_stride, dst_stride = plain_lengths(it.m_size, it.n_size, it.src_stride, it.dst_stride)
    return fields.CopyOut(m, n, src_stride, dst_stride, layout, it.quant_pre, relu, channel_split=split)
