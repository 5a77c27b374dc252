"""The routines of the toolkit's library and their rules, one row each. `core/calls/library` says what each computes.

The rules are those of the 910B's implementation, which makes a routine of many instructions with scratch between them.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, Final, NamedTuple

from ..dtypes import DataType, bfloat16, float16, float32, int8, int16, int32, int64, uint8, uint16, uint32
from . import scratch
from .element_types import (
    ANY_TYPE,
    BYTES,
    FLOATS,
    INTEGERS,
    LONG,
    MOVABLE,
    WORDS,
    Signatures,
    Types,
    by_chip,
    only_on_950,
    same,
)
from .scratch import Sizes


class Arguments(Enum):
    """What follows the destination. It decides which calls are generated."""

    OF_ONE = "a tensor"
    OF_TWO = "two tensors"
    OF_TWO_OR_SCALAR = "two tensors, either of which may be a scalar"
    WITH_LIMIT = "a tensor and a scalar"
    OVER_AXIS = "a matrix, which is reduced"
    CONFIGURED_1 = "a tensor, and a configuration leads the template's arguments"
    CONFIGURED_2 = "two tensors, likewise"
    CONFIGURED_3 = "three tensors, likewise"
    OWN = "others, so its calls are written out"


class Query(Enum):
    """How the host asks for the sizes of its scratch."""

    BY_SHAPE = "with a shape and a type's size"
    BY_PLATFORM = "with the platform too"
    OWN = "in a function that is written out, or not at all"


class ByType(NamedTuple):
    half: int
    single: int
    reusing: int = 0  # for float32 if the source may be overwritten, where that differs

    def of(self, size: int, reuse: bool = False) -> int:
        return self.half if size != float32.size else (reuse and self.reusing) or self.single


_NO_SCRATCH = ByType(0, 0)


@dataclass(frozen=True, eq=False)
class Routine:
    cpp: str
    arguments: Arguments
    types: Types
    # Scratch, as the host asks for it.
    factors: ByType = _NO_SCRATCH  # in multiples of the source
    formula: Callable[..., Sizes] | None = None  # if the factors do not give the sizes
    factors_on_950: ByType | None = None  # if they differ
    query: Query = Query.OWN
    # Scratch, as an element-wise routine uses it: it splits that into equal temporaries, and works in pieces that fit.
    temporaries: ByType = _NO_SCRATCH
    widens: bool = True  # they hold float32, whatever the source's type
    grain: int = 32  # a piece is a multiple of so many elements
    reserve: int = 0  # bytes that are set aside first
    only_measures: bool = False  # on float32 it sizes its pieces so, and writes no scratch
    reads_once: bool = False  # on float32 only its first instruction reads the source
    # Other routines write a fixed amount of scratch, unless they adapt to its size too.
    adapts: bool = False
    # Overlap.
    in_place: bool = False  # the manual lets a result lie on a source
    rereads: tuple[DataType, ...] = ()  # on these it reads a source again after it has written the result
    spared: int | None = None  # but not this source
    # The rest.
    limit: float = math.inf  # of a source's magnitude
    config: str = ""  # the default of its last template argument, which chooses an algorithm
    barrier_before: bool = False
    barrier_after: bool = True
    resets_mask: bool = True

    def asks(self, count: int, size: int, reuse: bool) -> Sizes:
        """Of an element-wise routine on the 910B."""
        if self.formula:
            return self.formula(count, size, reuse, False)
        return scratch.in_multiples(count, size, self.factors.of(size, reuse))


OF_ONE, OF_TWO, OF_TWO_OR_SCALAR, WITH_LIMIT, OVER_AXIS, CONFIGURED_1, CONFIGURED_2, CONFIGURED_3, OWN = Arguments
_BOTH, _SINGLE = (float16, float32), (float32,)
_BFLOAT = same(bfloat16)
_FLOATS, _BFLOAT_ON_950 = by_chip(FLOATS), by_chip(FLOATS, _BFLOAT)
_TRUTHS = frozenset((uint8, source) for source, _ in ANY_TYPE)
_TESTS = frozenset((target, source) for target in (uint8, *_BOTH, bfloat16) for source in (*_BOTH, bfloat16))
_SINE_LIMIT = 65504


def _mapping(cpp: str, factors: tuple[int, ...], temporaries: tuple[int, ...], **columns: Any) -> Routine:
    return replace(
        Routine(cpp, OF_ONE, _FLOATS, ByType(*factors), query=Query.BY_SHAPE, temporaries=ByType(*temporaries)),
        **columns,
    )


def _newer(cpp: str, arguments: Arguments, signatures: Signatures) -> Routine:
    return Routine(cpp, arguments, only_on_950(signatures), query=Query.BY_PLATFORM)


def _own(cpp: str, types: Types = _FLOATS, **columns: Any) -> Routine:
    return Routine(cpp, OWN, types, **columns)


_NONE = (0, 0)
_ELEMENTWISE = (
    _mapping("Tanh", (4, 1), (2, 1), reads_once=True, config="DEFAULT_TANH_CONFIG"),
    _mapping("Sigmoid", (1, 1), (1, 1), widens=False, grain=8, reads_once=True, barrier_before=True),
    _mapping("Erf", (8, 3), (4, 3), reads_once=True, config="defaultErfConfig"),
    _mapping("Erfc", (16, 7), (6, 5), reads_once=True),
    _mapping("Sin", (8, 3, 2), (4, 3, 2), limit=_SINE_LIMIT, config="defaultSinConfig"),
    _mapping("Cos", (8, 3, 2), (4, 3, 2), limit=_SINE_LIMIT, config="defaultCosConfig"),
    _mapping("Tan", (10, 4), (5, 4), limit=_SINE_LIMIT, reads_once=True),
    _mapping("Asin", (6, 2), (3, 2), rereads=_BOTH),
    _mapping("Acos", (6, 2), (3, 2), rereads=_BOTH),
    _mapping("Atan", (12, 5), (6, 5), reads_once=True, config="defaultAtanConfig"),
    _mapping("Sinh", (4, 1), (2, 1)),
    _mapping("Cosh", (6, 2), (3, 2), reads_once=True),
    _mapping("Asinh", (3, 3), (3, 3)),
    _mapping("Acosh", (2, 1), (2, 1), formula=scratch.acosh),
    _mapping("Atanh", (4, 1), (2, 1)),
    _mapping("Exp", (8, 3), (4, 3, 2), formula=scratch.exp, grain=8, arguments=OWN),
    _mapping("Log", _NONE, _NONE, barrier_after=False),
    _mapping("Log2", (2, 0), (1, 0), formula=scratch.log2),
    _mapping("Log10", _NONE, _NONE, barrier_after=False),
    _mapping("Floor", (2, 0), (1, 0)),
    _mapping("Ceil", (2, 1), (1, 1), only_measures=True),
    _mapping("Round", (1, 0), (1, 0), in_place=True, query=Query.BY_PLATFORM, factors_on_950=_NO_SCRATCH),
    _mapping("Trunc", (2, 1), (1, 1), in_place=True, only_measures=True),
    _mapping("Frac", (4, 0), (2, 0), rereads=_SINGLE),
    _mapping("Sign", (3, 3), (3, 3), widens=False, rereads=_BOTH, types=by_chip(FLOATS, same(int64))),
    _mapping("Lgamma", (13, 8), (13, 8, 7), formula=scratch.lgamma),
    _mapping("Digamma", (16, 7), (8, 7, 6), formula=scratch.digamma, factors_on_950=ByType(4, 0)),
    _mapping("Silu", _NONE, _NONE, rereads=_BOTH, query=Query.OWN),
    _mapping("Swish", _NONE, _NONE, rereads=_BOTH, query=Query.OWN, arguments=OWN),
    *(
        _mapping(name, _NONE, (number, number), formula=scratch.gelu, query=Query.OWN, widens=False, in_place=True)
        for name, number in (("FasterGelu", 1), ("Gelu", 2), ("FasterGeluV2", 3))
    ),
    _mapping("GeGLU", (4, 0), (2, 0), arguments=OF_TWO, grain=16, rereads=_SINGLE),
    _mapping("SwiGLU", (6, 0), (3, 0), arguments=OWN, grain=16, rereads=_SINGLE),
    _mapping(
        "ReGlu",
        (6, 0),
        (3, 0),
        arguments=OF_TWO,
        types=by_chip(FLOATS | _BFLOAT),
        formula=scratch.reglu,
        rereads=_SINGLE,
        spared=1,
    ),
    _mapping(
        "Power",
        (14, 4),
        (7, 4),
        arguments=OF_TWO_OR_SCALAR,
        types=by_chip(FLOATS | same(int32), BYTES | WORDS | _BFLOAT),
        formula=scratch.power_of_floats,
        query=Query.OWN,
        reserve=256,
        rereads=(float32, int32),
        config="defaultPowerConfig",
        barrier_before=True,
    ),
    _mapping(
        "Fmod",
        (8, 1),
        (4, 1),
        arguments=OF_TWO,
        only_measures=True,
        rereads=_SINGLE,
        config="DEFAULT_FMOD_CONFIG",
        barrier_before=True,
    ),
    _mapping(
        "Xor",
        (1, 1),
        (1, 1),
        arguments=OF_TWO,
        types=by_chip(same(int16, uint16)),
        widens=False,
        rereads=(int16, uint16),
    ),
    _mapping(
        "Axpy",
        (4, 1),
        (2, 1),
        arguments=OWN,
        formula=scratch.axpy,
        in_place=True,  # its result is a source
    ),
    *(
        _mapping(name, (1, 1), _NONE, arguments=WITH_LIMIT, query=Query.OWN, barrier_after=False)
        for name in ("ClampMax", "ClampMin")
    ),
    _mapping("Hypot", _NONE, _NONE, arguments=OF_TWO, types=only_on_950(FLOATS | _BFLOAT)),
    _newer("Rint", CONFIGURED_1, FLOATS),
    _newer("Fma", CONFIGURED_3, FLOATS),
    _newer("IsNan", CONFIGURED_1, _TESTS),
    _newer("IsInf", CONFIGURED_1, _TESTS),
    _newer("LogicalNot", CONFIGURED_1, _TRUTHS),
    *(_newer(f"Logical{name}", CONFIGURED_2, _TRUTHS) for name in ("And", "Or", "Xor")),
    _newer("BitwiseNot", CONFIGURED_1, INTEGERS),
    *(_newer(f"Bitwise{name}", CONFIGURED_2, INTEGERS) for name in ("And", "Or", "Xor")),
    _newer("Where", OWN, ANY_TYPE),
    _own("IsFinite", only_on_950(_TESTS)),
    _own("Clamp", only_on_950(ANY_TYPE)),
)
_REDUCTIONS = (
    Routine("ReduceSum", OVER_AXIS, by_chip(same(float32), same(int32, uint32) | LONG), formula=scratch.reduce_sum),
    Routine("ReduceMean", OVER_AXIS, _FLOATS, formula=scratch.reduce_sum),
    Routine("ReduceMax", OVER_AXIS, by_chip(FLOATS, ANY_TYPE), formula=scratch.reduce_extreme),
    Routine("ReduceMin", OVER_AXIS, by_chip(FLOATS, ANY_TYPE), formula=scratch.reduce_extreme),
    Routine("ReduceProd", OVER_AXIS, by_chip(same(float32)), formula=scratch.reduce_product),
    Routine("ReduceAny", OVER_AXIS, by_chip(same(float32, uint8)), formula=scratch.reduce_truth),
    Routine("ReduceAll", OVER_AXIS, by_chip(same(float32, uint8)), formula=scratch.reduce_truth),
    _own("Sum"),
    _own("Mean"),
    _own("ReduceXorSum", by_chip(same(int16))),
    _own("CumSum", in_place=True, adapts=True),
)
_SOFTMAXES = (
    _own("LogSoftMax", barrier_before=True),
    *(
        _own(name, in_place=True, barrier_before=True)
        for name in ("SoftMax", "SimpleSoftMax", "SoftmaxFlash", "SoftmaxFlashV2", "SoftmaxGrad")
    ),
    _own("SoftmaxFlashV3", by_chip(same(float16)), in_place=True, barrier_before=True),
)
_NORMS = (
    _own("LayerNorm", _BFLOAT_ON_950, in_place=True),
    _own("Normalize", _BFLOAT_ON_950, adapts=True),
    *(
        _own(name, in_place=True)
        for name in ("RmsNorm", "DeepNorm", "BatchNorm", "GroupNorm", "LayerNormGrad", "LayerNormGradBeta")
    ),
    _own(
        "WelfordUpdate",
        by_chip(frozenset([(float32, float32), (float32, float16)]), frozenset([(float32, bfloat16)])),
        in_place=True,
        adapts=True,
        barrier_before=True,
    ),
    _own("WelfordFinalize", by_chip(same(float32)), adapts=True),
)
_INDICES = FLOATS | same(int16, int32)
_OTHERS = (
    _own("AscendQuant", by_chip(frozenset([(int8, float16), (int8, float32)])), in_place=True, adapts=True),
    _own("AscendDequant", by_chip(frozenset((target, int32) for target in (*_BOTH, bfloat16))), adapts=True),
    _own("AscendAntiQuant", by_chip(frozenset([(float16, int8), (bfloat16, int8)])), adapts=True),
    _own("Broadcast", by_chip(MOVABLE | BYTES, LONG), adapts=True),
    _own("Pad", by_chip(WORDS | FLOATS), in_place=True),
    _own("UnPad", by_chip(WORDS | FLOATS), in_place=True),
    _own("Transpose", by_chip(WORDS | FLOATS, BYTES | _BFLOAT), adapts=True),
    _own("TransData", by_chip(same(float16, bfloat16, int16, uint16))),
    _own("DropOut", _BFLOAT_ON_950, in_place=True, adapts=True),
    _own("Select", in_place=True, adapts=True, barrier_before=True),
    _own("Arange", by_chip(_INDICES, same(int64)), resets_mask=False),
    _own("CreateVecIndex", by_chip(_INDICES, same(int8, int64)), resets_mask=False),
    _own("TopK", by_chip(FLOATS, ANY_TYPE)),
    _own("Sort", by_chip(FLOATS, ANY_TYPE)),
    _own("PhiloxRandom", only_on_950(same(int32, uint32, float32))),
)
ROUTINES: Final = {row.cpp: row for row in (*_ELEMENTWISE, *_REDUCTIONS, *_SOFTMAXES, *_NORMS, *_OTHERS)}
