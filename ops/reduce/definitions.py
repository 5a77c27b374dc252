"""The 13 reductions."""

from dataclasses import replace

from devicesim.asc import bfloat16, float16, float32, int8, int32, int64, uint8
from devicesim.operators import Tensor, uniform
from devicesim.tiling import KeyField

from . import draws, reducers, reference
from .family import Reduction
from .interfaces import AllButChannels, ByAxes, ByAxesOrAll, ByDim, Loss, TwoVectors
from .reducers import BOOL
from .reference import over_axes
from .tiling import REDUCTIONS, Buffers, ReduceDivergence, ReduceMoments

_FLOATS = (float32, float16, bfloat16)
_NUMBERS = (*_FLOATS, int32, int64)
_SUMS = (Tensor("y", (), summed=True),)
_MEAN = Tensor("mean", (), summed=True, written=lambda case: case.attributes["is_mean_out"])

# fmt: off
SUM = Reduction(
    "ReduceSum", "the sum over some axes", ByAxesOrAll(), reducers.Reducer, over_axes(reference.total),
    _NUMBERS, {"x": draws.addends}, _SUMS,
)
MEAN = Reduction(
    "ReduceMean", "the mean over some axes", ByAxesOrAll(), reducers.Mean, over_axes(reference.mean),
    _FLOATS, outputs=_SUMS, buffer_counts=(Buffers(4, 0, 2), Buffers(2, 2, 3)),
)
PROD = Reduction(
    "ReduceProd", "the product over some axes", ByAxesOrAll(), reducers.Product, over_axes(reference.product),
    (*_NUMBERS, int8, uint8, BOOL), {"x": draws.factors},
)
MAX = Reduction(
    "ReduceMax", "the maximum over some axes", ByAxesOrAll(), reducers.Maximum, over_axes(reference.maximum),
    (*_NUMBERS, int8, uint8), {"x": draws.extremes},
)
MIN = replace(
    MAX, name="ReduceMin", summary="the minimum over some axes", reducer=reducers.Minimum,
    reference=over_axes(reference.minimum),
)
ALL = Reduction(
    "ReduceAll", "whether all elements are true, over some axes", ByAxes(), reducers.AllTrue,
    over_axes(lambda x, axes: x.all(axes)), (BOOL,), {"x": draws.mostly_true},
)
ANY = Reduction(
    "ReduceAny", "whether any element is true, over some axes", ByAxes(), reducers.AnyTrue,
    over_axes(lambda x, axes: x.any(axes)), (BOOL, float32), {"x": draws.mostly_zero}, [Tensor("y", (), BOOL)],
)
LOG_SUM_EXP = Reduction(
    "ReduceLogSumExp", "log(sum(exp(x))) over some axes", ByAxes(), reducers.LogSumExp,
    over_axes(reference.log_sum_exp), _FLOATS, buffer_counts=(Buffers(2, 2, 2), Buffers(2, 3, 3)),
)
BIAS_ADD_GRAD = Reduction(
    "BiasAddGrad", "the sum over all axes but the channels", AllButChannels(), reducers.Reducer,
    reference.bias_add_grad, _NUMBERS, {"x": draws.addends}, _SUMS, longest_pattern="ARAR",
)
DOT = Reduction(
    "Dot", "the dot product of two vectors", TwoVectors(), reducers.DotProduct, reference.dot,
    (*_FLOATS, int32, int8, uint8), {"input_x": draws.addends, "input_y": draws.addends},
    [Tensor("output", (), summed=True)], (Buffers(4, 2, 2), Buffers(4, 4, 2)), longest_pattern="AR",
)
KL_DIV = Reduction(
    "KLDivV2", "the Kullback-Leibler divergence loss", Loss(), reducers.Divergence, reference.divergence,
    _FLOATS, {"x": uniform(-4, 0), "target": uniform(0, 1)}, buffer_counts=(Buffers(4, 4, 2), Buffers(4, 6, 2)),
    longest_pattern="AR", template=ReduceDivergence,
    key_extras=(KeyField("reduction", 8, range(len(REDUCTIONS))), KeyField("logTarget", 8, (0, 1))),
)
VAR = Reduction(
    "ReduceVar", "the variance and the mean over some axes", ByDim(), reducers.Variance, reference.variance,
    _FLOATS, outputs=(Tensor("var", ()), _MEAN), template=ReduceMoments,
)
STD = replace(
    VAR, name="ReduceStdV2", summary="the standard deviation and the mean over some axes",
    reducer=reducers.Deviation, reference=reference.deviation, outputs=(Tensor("std", ()), _MEAN),
)
# fmt: on

FAMILY = (SUM, MEAN, PROD, MAX, MIN, ALL, ANY, LOG_SUM_EXP, BIAS_ADD_GRAD, DOT, KL_DIV, VAR, STD)
