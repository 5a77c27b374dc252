"""RmsNorm, AddRmsNormCast and AddRmsNormDynamicQuant: each row divided by its root mean square."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from devicesim import Case
from devicesim.asc import DataType, bfloat16, float16, float32, int8
from devicesim.operators import Attribute, InputSpec, Operator, Tensor, TensorSpec, Tolerance
from devicesim.tiling import StructRegistry

from . import before_fix, norms, reference, schedules, tiling
from .structs import TILING

_ANY = ("*X",)
_EPSILON = Attribute("epsilon", float, 1e-6)
_HALVES = (float16, bfloat16)
# Each row has a size of its own, and float32's absolute tolerance can be more than a right rstd or scale.
_RELATIVE = Tolerance(2**-10, 2**-126)


def _input(case: Case) -> TensorSpec:
    return next(iter(case.inputs.values()))


def _leading_axes(case: Case) -> tuple[int, ...]:
    return _input(case).shape[: -len(case.inputs["gamma"].shape)]


def _last_axis(case: Case) -> InputSpec:
    return InputSpec(_input(case).shape[-1:], _input(case).dtype)


def _rstd_shape(case: Case) -> InputSpec:
    return InputSpec(_leading_axes(case) + (1,) * len(case.inputs["gamma"].shape))


def _quant_type(case: Case) -> DataType:
    """The tiling rejects a code that is not listed."""
    return tiling.DST_TYPES.get(case.attributes["dst_type"], int8)


def _scale_tolerance(case: Case) -> Tolerance:
    """Adding beta can cancel, so the largest magnitude, before it is divided, gets float32's absolute part."""
    if "beta" not in case.inputs:
        return _RELATIVE
    return Tolerance(_RELATIVE.relative, 2**-16 / norms.QUANT_LIMITS[_quant_type(case).name])


def _quant_outputs(number: int, written: Callable[[Case], bool]) -> tuple[Tensor, Tensor]:
    return (
        Tensor(
            f"y{number}",
            _ANY,
            int8,
            infer=lambda case: InputSpec(_input(case).shape if written(case) else (1,), _quant_type(case)),
            written=written,
        ),
        Tensor(
            f"scale{number}",
            ("*M",),
            float32,
            infer=lambda case: InputSpec(_leading_axes(case) if written(case) else (1,)),
            written=written,
            tolerance=_scale_tolerance,
        ),
    )


def _operator(kernels: Mapping[type[tiling.NormTemplate], Callable[..., None]], **definition: Any) -> Operator:
    names = {template.key: template.__name__ for template in kernels}
    return Operator(
        architectures=(3510,),
        reference_holds_on=(2201, 3510),
        templates=tuple(kernels),
        structs=StructRegistry(TILING),
        kernels={template.key: kernel for template, kernel in kernels.items()},
        describe_key=lambda key: names.get(key, "no template's"),
        **definition,
    )


_RSTD = Tensor("rstd", ("*M",), float32, infer=_rstd_shape, tolerance=lambda case: _RELATIVE)
_Y1, _SCALE1 = _quant_outputs(1, lambda case: True)
_Y2, _SCALE2 = _quant_outputs(2, lambda case: "smooth_scale2" in case.inputs)

RMS_NORM = _operator(
    {
        tiling.WholeRows: partial(schedules.whole_rows, norms.RmsNorm),
        tiling.SplitD: partial(schedules.split_rows, norms.RmsNorm),
    },
    name="RmsNorm",
    summary="divide each row by its root mean square, and weigh its columns",
    inputs=(Tensor("x", _ANY), Tensor("gamma", ("*N",), "G", infer=_last_axis)),
    outputs=(Tensor("y", _ANY), _RSTD),
    attributes=(_EPSILON,),
    dtypes=dict.fromkeys("TG", (float32, *_HALVES)),
    reference=reference.rms_norm,
    variants=(before_fix.empty_slot(tiling.SplitD.key),),
)

ADD_RMS_NORM_CAST = _operator(
    {
        tiling.CastHighPerformance: partial(schedules.whole_rows, norms.AddRmsNormCast),
        tiling.CastWholeRows: partial(schedules.whole_rows, norms.AddRmsNormCast),
        tiling.CastSingleRow: schedules.cast_single_row,
        tiling.CastSplitReduce: partial(schedules.split_rows, norms.AddRmsNormCast),
    },
    name="AddRmsNormCast",
    summary="RmsNorm of a sum, in float32 and in the inputs' type",
    inputs=(Tensor("x1", _ANY), Tensor("x2", _ANY), Tensor("gamma", ("*N",), infer=_last_axis)),
    outputs=(Tensor("y1", _ANY, float32), Tensor("y2", _ANY), _RSTD, Tensor("x", _ANY)),
    attributes=(_EPSILON,),
    dtypes={"T": _HALVES},
    reference=reference.add_rms_norm_cast,
    variants=(before_fix.stale_pair(tiling.CastSplitReduce.key),),
)

ADD_RMS_NORM_DYNAMIC_QUANT = _operator(
    {
        tiling.QuantNoColumns: schedules.quant_no_columns,
        tiling.QuantNoRows: schedules.nothing,
        **dict.fromkeys(
            (tiling.QuantPerformance, tiling.QuantWholeRows, tiling.QuantSingleRow),
            partial(schedules.whole_rows, norms.AddRmsNormDynamicQuant),
        ),
        tiling.QuantSplitReduce: partial(schedules.split_rows, norms.AddRmsNormDynamicQuant),
    },
    name="AddRmsNormDynamicQuant",
    summary="RmsNorm of a sum, quantised to 8 bits with one scale for each row",
    inputs=(
        Tensor("x1", _ANY),
        Tensor("x2", _ANY),
        Tensor("gamma", ("N",), infer=_last_axis),
        *(Tensor(name, ("N",), optional=True) for name in ("smooth_scale1", "smooth_scale2", "beta")),
    ),
    outputs=(_Y1, _Y2, Tensor("x", _ANY), _SCALE1, _SCALE2),
    attributes=(_EPSILON, Attribute("output_mask", list, []), Attribute("dst_type", int, 2)),
    dtypes={"T": _HALVES},
    reference=reference.add_rms_norm_dynamic_quant,
    variants=(before_fix.stale_pair(tiling.QuantSplitReduce.key),),
)
