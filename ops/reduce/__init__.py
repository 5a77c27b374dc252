"""The reduce family: 13 operators with one tiling, one kernel schedule and one template key."""

from devicesim.operators import Operator

from . import definitions
from .family import Reduction
from .mistakes import mistakes


def _operator(reduction: Reduction) -> Operator:
    return reduction.operator(variants=mistakes(reduction))


REDUCE_SUM = _operator(definitions.SUM)
REDUCE_MEAN = _operator(definitions.MEAN)
REDUCE_PROD = _operator(definitions.PROD)
REDUCE_MAX = _operator(definitions.MAX)
REDUCE_MIN = _operator(definitions.MIN)
REDUCE_ALL = _operator(definitions.ALL)
REDUCE_ANY = _operator(definitions.ANY)
REDUCE_LOG_SUM_EXP = _operator(definitions.LOG_SUM_EXP)
BIAS_ADD_GRAD = _operator(definitions.BIAS_ADD_GRAD)
DOT = _operator(definitions.DOT)
KL_DIV_V2 = _operator(definitions.KL_DIV)
REDUCE_VAR = _operator(definitions.VAR)
REDUCE_STD_V2 = _operator(definitions.STD)
