"""The aclnn APIs that case files call, and the operator that each launches on an Ascend 950."""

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
    """`arguments` are the API's own, in order, among dim, keepdim and dtype."""

    def api(call: ForeignCase) -> KernelCall:
        def argument(name: str, *aliases: str, default: Any) -> Any:
            return (
                call.attribute(arguments.index(name), name, *aliases, default=default) if name in arguments else default
            )

        x = _as_dtype(call.tensor(0), argument("dtype", default=None))
        axes = _axes(call, argument("dim", "dims", "axis", "axes", default=[]))[first_axis:]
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


def _norm(operator: str, *names: str) -> Api:
    def api(call: ForeignCase) -> KernelCall:
        inputs = {name: _optional(call, index) for index, name in enumerate(names)}
        return KernelCall(operator, inputs, {"epsilon": call.attribute(0, "epsilon", "eps", default=None)})

    return api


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
    if 0 in (*grad.shape, *x.shape):
        raise UnsupportedError("the API launches no kernel for an empty tensor")
    grad, x = (
        replace(each, shape=(1, *each.shape) if len(each.shape) == 4 else each.shape, format=None) for each in (grad, x)
    )
    argmax = ForeignTensor(grad.shape, indices.dtype if indices.dtype.startswith("int") else "int32")
    return KernelCall("AdaptiveMaxPool3dGrad", {"x": x, "grad": grad, "argmax": argmax})


APIS: dict[str, Api] = {
    "aclnnReduceSum": _reduction("ReduceSum", "dim", "keepdim", "dtype"),
    "aclnnMean": _reduction("ReduceMean", "dim", "keepdim", "dtype"),
    "aclnnProd": _reduction("ReduceProd", "dtype"),
    "aclnnProdDim": _reduction("ReduceProd", "dim", "keepdim", "dtype"),
    "aclnnMax": _reduction("ReduceMax"),
    "aclnnMin": _reduction("ReduceMin"),
    "aclnnAmax": _reduction("ReduceMax", "dim", "keepdim"),
    "aclnnAmin": _reduction("ReduceMin", "dim", "keepdim"),
    "aclnnMaxV2": _reduction("ReduceMax", "dim", "keepdim"),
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
        "AddRmsNormDynamicQuant", "x1", "x2", "gamma", "smooth_scale1", "smooth_scale2"
    ),
    "aclnnBatchNormGatherStatsWithCounts": _gather_stats,
    "aclnnAdaptiveMaxPool3dBackward": _pool_grad,
}
