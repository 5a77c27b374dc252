"""BatchNormGradV3: the gradients of batch normalization, in training and in inference."""

import math
from collections.abc import Callable
from dataclasses import replace

from devicesim import Case
from devicesim.asc import bfloat16, float16, float32
from devicesim.operators import Attribute, InputSpec, Operator, Tensor, Tolerance, uniform
from devicesim.tiling import StructRegistry

from . import by_channels, by_rows, inference, mirrors, structs
from .before_fix import BEFORE_FIX
from .reference import reference
from .tiling_base import GradTemplate
from .tiling_by_channels import RAFullLoad, RARecompute, RARFullLoad, RARRecompute
from .tiling_by_rows import RARSplitCoreR1, RASplitR
from .tiling_inference import Infer, InferChannelLast
from .view import FORMATS, view_of

_KERNELS: dict[type[GradTemplate], tuple[Callable[..., None], ...]] = {
    RARSplitCoreR1: (by_rows.rar_split_core_r1,),
    InferChannelLast: (inference.infer_channel_last,),
    Infer: (inference.infer,),
    RARFullLoad: (by_channels.rar_full_load,),
    RAFullLoad: (by_channels.ra_full_load,),
    RARRecompute: (by_channels.rar_recompute, by_channels.rar_recompute),
    RARecompute: (by_channels.ra_recompute,),
    RASplitR: (by_rows.ra_split_r, by_rows.ra_split_r_fused, by_rows.ra_split_r_fused),
}
_TEMPLATES = {key: template for template in _KERNELS for key in template.keys}
_NOTES = {31000000: ", R1 cut", 32000000: ", R0 cut", 51000000: ", one tile kept", 52000000: ", two tiles kept"}


def _like_dy(case: Case) -> InputSpec:
    dy = case.inputs["dy"]
    return InputSpec(dy.shape, dy.dtype, dy.format)


def _per_channel(typed_like: str | None = None) -> Callable[[Case], InputSpec]:
    def infer(case: Case) -> InputSpec:
        dy, weight = case.inputs["dy"], case.inputs.get("weight")
        shape = weight.shape if weight else (view_of(dy.shape, dy.format).a,)
        return InputSpec(shape, case.inputs[typed_like].dtype if typed_like else None)

    return infer


def _sum_tolerance(case: Case) -> Tolerance | None:
    """The rounding error of a float32 sum grows with the root of its length, also where the terms cancel.

    Huawei's mixed standard lets such elements miss by up to 0.01, so the absolute part grows, up to that cap.
    """
    dy, weight = case.inputs["dy"], case.inputs["weight"]
    if weight.dtype is not float32:
        return None
    usual = Tolerance.of(float32)
    return replace(usual, absolute=min(max(usual.absolute, 2**-20 * math.sqrt(dy.size / weight.size)), 0.01))


def _sum(name: str) -> Tensor:
    return Tensor(name, ("C",), "W", written=lambda case: case.attributes["is_training"], tolerance=_sum_tolerance)


OPERATOR = Operator(
    name="BatchNormGradV3",
    summary="the gradients of batch normalization",
    inputs=(
        Tensor("dy", ("*S",), formats=tuple(FORMATS)),
        Tensor("x", ("*S",), formats=tuple(FORMATS), infer=_like_dy),
        Tensor("weight", ("C",), "W", infer=_per_channel("dy")),
        Tensor("running_mean", ("C",), "M", infer=_per_channel("weight")),
        Tensor("running_var", ("C",), "V", draw=uniform(0.5, 2), infer=_per_channel("running_mean")),
        Tensor("save_mean", ("C",), float32, infer=_per_channel()),
        Tensor("save_rstd", ("C",), float32, draw=uniform(0.5, 2), infer=_per_channel()),
    ),
    outputs=(Tensor("dx", ("*S",), formats=tuple(FORMATS), infer=_like_dy), _sum("dweight"), _sum("dbias")),
    attributes=(Attribute("is_training", bool, True), Attribute("epsilon", float, 1e-5), Attribute("version", int, 0)),
    dtypes=dict.fromkeys("TWMV", (float32, float16, bfloat16)),
    architectures=(3510,),
    templates=tuple(_KERNELS),
    structs=StructRegistry(structs.DEFAULT, {key: template.struct for key, template in _TEMPLATES.items()}),
    kernels={key: kernel for each, kernels in _KERNELS.items() for key, kernel in zip(each.keys, kernels, strict=True)},
    describe_key=lambda key: _TEMPLATES[key].__name__ + _NOTES.get(key, "") if key in _TEMPLATES else "no template's",
    reference=reference,
    variants=(BEFORE_FIX, mirrors.STALE_MIRROR, mirrors.MISPLACED_OUTPUT_MASK),
    mirrors=(mirrors.STALE, mirrors.MASK_LAST, mirrors.MASK_MISPLACED),
)
