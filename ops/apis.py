"""The aclnn APIs that case files call, and the operator that each launches on an Ascend 950."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from devicesim import InputError, UnsupportedError
from devicesim.operators import ForeignCase, ForeignTensor, KernelCall

Api = Callable[[ForeignCase], KernelCall]

_DTYPE_CODES = {
    0: "float32",
    1: "float16",
    2: "int8",
    3: "int32",
    4: "uint8",
    6: "int16",
    7: "uint16",
    8: "uint32",
    9: "int64",
    10: "uint64",
    11: "float64",
    12: "bool",
    16: "complex64",
    17: "complex128",
    27: "bfloat16",
}
_NOOP = "noopWithEmptyAxes"
_REDUCTIONS = {"none": 0, "mean": 1, "sum": 2, "batchmean": 3}


def _nd(tensor: ForeignTensor | None) -> ForeignTensor | None:
    """The APIs treat any plain layout as ND."""
    return tensor and replace(tensor, format=None)


def _optional(call: ForeignCase, index: int) -> ForeignTensor | None:
    return _nd(call.tensors[index]) if index < len(call.tensors) else None


def _as_dtype(tensor: ForeignTensor, dtype: Any) -> ForeignTensor:
    """An API with a dtype argument casts its input to that first."""
    if dtype is not None and not isinstance(dtype, str) and dtype not in _DTYPE_CODES:
        raise InputError(f"{dtype!r:.40} is not the code of a dtype")
    return tensor if dtype is None else replace(tensor, dtype=dtype if isinstance(dtype, str) else _DTYPE_CODES[dtype])


def _axes(call: ForeignCase, given: Any) -> list[int]:
    """No axes mean all of them, and one that is named twice counts once."""
    rank = len(call.tensor(0).shape)
    axes = list(given) if isinstance(given, list | tuple) else [given]
    return (
        list(dict.fromkeys(axis + rank if -rank <= axis < 0 else axis for axis in axes or range(rank))) if rank else []
    )


def _reduction(operator: str, *arguments: str, first_axis: int = 0) -> Api:
    """`arguments` are the API's own, in order, among dim, keepdim, dtype and noopWithEmptyAxes."""

    def api(call: ForeignCase) -> KernelCall:
        def argument(name: str, *aliases: str, default: Any) -> Any:
            return (
                call.attribute(arguments.index(name), name, *aliases, default=default) if name in arguments else default
            )

        x = _as_dtype(call.tensor(0), argument("dtype", default=None))
        named = argument("dim", "dims", "axis", "axes", default=[])
        nothing = argument(_NOOP, "noopWithEmptyDims", default=False) and named in ([], ())
        axes = [] if nothing else _axes(call, named)[first_axis:]
        keep = bool(argument("keepdim", "keepdims", default=first_axis > 0))
        return KernelCall(operator, {"x": _nd(x)}, {"axes": axes, "keep_dims": keep})

    return api


def _moments(operator: str, with_mean: bool = False) -> Api:
    def api(call: ForeignCase) -> KernelCall:
        attributes = {
            "dim": _axes(call, call.attribute(0, "dim", "dims", default=[])),
            "correction": int(call.attribute(1, "correction", "unbiased", default=1)),
            "keepdim": bool(call.attribute(2, "keepdim", default=False)),
            "is_mean_out": with_mean,
        }
        return KernelCall(operator, {"x": _nd(call.tensor(0))}, attributes)

    return api


def _dot(call: ForeignCase) -> KernelCall:
    return KernelCall("Dot", {"input_x": _nd(call.tensor(0)), "input_y": _nd(call.tensor(1))})


def _kl_div(call: ForeignCase) -> KernelCall:
    reduction = call.attribute(0, "reduction", default=1)
    attributes = {
        "reduction": next((name for name, code in _REDUCTIONS.items() if code == reduction), reduction),
        "log_target": bool(call.attribute(1, "log_target", default=False)),
    }
    return KernelCall("KLDivV2", {"x": _nd(call.tensor(0)), "target": _nd(call.tensor(1))}, attributes)


def _refuse_empty(*tensors: ForeignTensor) -> None:
    if any(0 in each.shape for each in tensors):
        raise UnsupportedError("the API launches no kernel for an empty tensor")


def _norm(operator: str, *required: str, optional: tuple[str, ...] = ()) -> Api:
    def api(call: ForeignCase) -> KernelCall:
        inputs = {name: _nd(call.tensor(index)) for index, name in enumerate(required)}
        inputs |= {name: _optional(call, index) for index, name in enumerate(optional, len(required))}
        return KernelCall(operator, inputs, {"epsilon": call.attribute(0, "epsilon", "eps")})

    return api


def _batch_norm_grad(call: ForeignCase) -> KernelCall:
    """The API brings a tensor to 4 or 5 axes, and widens the vectors that the kernel needs as float32."""

    def with_layout(tensor: ForeignTensor) -> ForeignTensor:
        shape = (*tensor.shape, 1, 1)[: max(4, len(tensor.shape))]
        shape = (*shape[:4], math.prod(shape[4:])) if shape[4:] else shape
        channels_last = tensor.format in ("NHWC", "NDHWC")
        return replace(tensor, shape=shape, format=tensor.format if channels_last else "NCDHW" if shape[4:] else "NCHW")

    dy, x = call.tensor(0), call.tensor(1)
    _refuse_empty(dy, x)
    inputs: dict[str, ForeignTensor | None] = {"dy": with_layout(dy), "x": with_layout(x)}
    wide = any(each and each.dtype in ("fp32", "float32", "float") for each in (dy, _optional(call, 2)))
    for index, name in enumerate(("weight", "running_mean", "running_var", "save_mean", "save_rstd"), 2):
        vector = _optional(call, index)
        if vector and 0 not in vector.shape:
            inputs[name] = _as_dtype(vector, "float32" if wide or name.startswith("save") else None)
    call.attribute(2, "outputMask", default=None)  # it only chooses which outputs are copied out
    attributes = {"is_training": call.attribute(0, "training"), "epsilon": call.attribute(1, "eps")}
    return KernelCall("BatchNormGradV3", inputs, attributes)


def _gather_stats(call: ForeignCase) -> KernelCall:
    """The first tensor only tells the API a dtype, and the counts are cast."""
    inputs = {
        name: _optional(call, index) for index, name in enumerate(("mean", "invstd", "running_mean", "running_var"), 1)
    }
    attributes = {"momentum": call.attribute(0, "momentum"), "eps": call.attribute(1, "eps")}
    return KernelCall(
        "SyncBatchNormGatherStatsFused", inputs | {"counts": _nd(_as_dtype(call.tensor(5), "float32"))}, attributes
    )


def _pool_grad(call: ForeignCase) -> KernelCall:
    """Files list the indices as random floats, and their executors work out real ones; the operator draws its own."""
    grad, x, indices = (call.tensor(index) for index in range(3))
    _refuse_empty(grad, x)
    if call.attributes:
        call.attribute(0, "output_size")  # for the executor; the gradient's shape says the same
    grad, x = (
        replace(each, shape=(1, *each.shape) if len(each.shape) == 4 else each.shape, format=None) for each in (grad, x)
    )
    argmax = ForeignTensor(grad.shape, indices.dtype if indices.dtype.startswith("int") else "int32")
    return KernelCall("AdaptiveMaxPool3dGrad", {"x": x, "grad": grad, "argmax": argmax})


APIS: dict[str, Api] = {
    "aclnnReduceSum": _reduction("ReduceSum", "dim", "keepdim", "dtype"),
    "aclnnMean": _reduction("ReduceMean", "dim", "keepdim", "dtype"),
    "aclnnMeanV2": _reduction("ReduceMean", "dim", "keepdim", _NOOP),
    "aclnnProd": _reduction("ReduceProd", "dtype"),
    "aclnnProdDim": _reduction("ReduceProd", "dim", "keepdim", "dtype"),
    "aclnnMax": _reduction("ReduceMax"),
    "aclnnMin": _reduction("ReduceMin"),
    "aclnnAmax": _reduction("ReduceMax", "dim", "keepdim"),
    "aclnnAmin": _reduction("ReduceMin", "dim", "keepdim"),
    "aclnnMaxV2": _reduction("ReduceMax", "dim", "keepdim", _NOOP),
    "aclnnAll": _reduction("ReduceAll", "dim", "keepdim"),
    "aclnnAny": _reduction("ReduceAny", "dim", "keepdim"),
    "aclnnLogSumExp": _reduction("ReduceLogSumExp", "dim", "keepdim"),
    "aclnnGlobalMaxPool": _reduction("ReduceMax", first_axis=2),
    "aclnnGlobalAveragePool": _reduction("ReduceMean", first_axis=2),
    "aclnnStd": _moments("ReduceStdV2"),
    "aclnnStdMeanCorrection": _moments("ReduceStdV2", with_mean=True),
    "aclnnVar": _moments("ReduceVar"),
    "aclnnVarCorrection": _moments("ReduceVar"),
    "aclnnVarMean": _moments("ReduceVar", with_mean=True),
    "aclnnDot": _dot,
    "aclnnKlDiv": _kl_div,
    "aclnnRmsNorm": _norm("RmsNorm", "x", "gamma"),
    "aclnnAddRmsNormCast": _norm("AddRmsNormCast", "x1", "x2", "gamma"),
    "aclnnAddRmsNormDynamicQuant": _norm(
        "AddRmsNormDynamicQuant", "x1", "x2", "gamma", optional=("smooth_scale1", "smooth_scale2")
    ),
    "aclnnBatchNormBackward": _batch_norm_grad,
    "aclnnBatchNormGatherStatsWithCounts": _gather_stats,
    "aclnnAdaptiveMaxPool3dBackward": _pool_grad,
}
