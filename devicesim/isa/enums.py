"""The enumerations of both languages, with pyasc's names and numbers."""

from enum import IntEnum
from typing import NamedTuple

from ..errors import UnsupportedError


class PipeID(IntEnum):
    PIPE_S = 0
    PIPE_V = 1
    PIPE_M = 2
    PIPE_MTE1 = 3
    PIPE_MTE2 = 4
    PIPE_MTE3 = 5
    PIPE_ALL = 6
    PIPE_FIX = 10


class TPosition(IntEnum):
    GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC = range(12)
    SPM, TSCM, C2PIPE2GM, C2PIPE2LOCAL, MAX = range(12, 17)


class HardEvent(IntEnum):
    """Named after the pipe that sets and the pipe that waits."""

    MTE2_MTE1, MTE1_MTE2, MTE1_M, M_MTE1, MTE2_V, V_MTE2, MTE3_V, V_MTE3, M_V, V_M, V_V = range(11)
    MTE3_MTE1, MTE1_MTE3, MTE1_V, MTE2_M, M_MTE2, V_MTE1, M_FIX, FIX_M, MTE3_MTE2, MTE2_MTE3 = range(11, 21)
    S_V, V_S, S_MTE2, MTE2_S, S_MTE3, MTE3_S = range(21, 27)
    MTE2_FIX, FIX_MTE2, FIX_S, M_S, FIX_MTE3, MTE1_FIX, FIX_MTE1, FIX_FIX = range(27, 35)


class Hardware(IntEnum):
    GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX = range(9)


class CubeFormat(IntEnum):
    ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR = range(9)


class LayoutMode(IntEnum):
    """The order of a batched matrix's axes."""

    NONE, BSNGD, SBNGD, BNGS1S2, NORMAL = range(5)


class SelMode(IntEnum):
    VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE = range(3)


class MaskMode(IntEnum):
    NORMAL, COUNTER = range(2)


class GatherMaskMode(IntEnum):
    DEFAULT = 0


class TransposeType(IntEnum):
    TRANSPOSE_TYPE_NONE, TRANSPOSE_NZ2ND_0213, TRANSPOSE_NZ2NZ_0213, TRANSPOSE_NZ2NZ_012_WITH_N = range(4)
    TRANSPOSE_NZ2ND_012_WITH_N, TRANSPOSE_NZ2ND_012_WITHOUT_N, TRANSPOSE_NZ2NZ_012_WITHOUT_N = range(4, 7)
    TRANSPOSE_ND2ND_ONLY, TRANSPOSE_ND_UB_GM, TRANSPOSE_GRAD_ND_UB_GM = range(7, 10)
    TRANSPOSE_ND2ND_B16, TRANSPOSE_NCHW2NHWC, TRANSPOSE_NHWC2NCHW = range(10, 13)
    TRANSPOSE_ND2ND_021, TRANSPOSE_ND2ND_102, TRANSPOSE_ND2ND_210, TRANSPOSE_ND2NZ_WITH_INTLV = range(13, 17)


class CacheLine(IntEnum):
    SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE = range(2)


class DcciDst(IntEnum):
    CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC = range(4)


class CacheMode(IntEnum):
    CACHE_MODE_NORMAL, CACHE_MODE_DISABLE, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT = 0, 1, 2, 4


class CacheRwMode(IntEnum):
    READ, WRITE, RW = range(1, 4)


class MemDsbT(IntEnum):
    ALL, DDR, UB, SEQ = range(4)


class DataFormat(IntEnum):
    ND, NZ, NCHW, NC1HWC0, NHWC = range(5)


class BlockMode(IntEnum):
    BLOCK_MODE_NORMAL, BLOCK_MODE_MATRIX, BLOCK_MODE_VECTOR, BLOCK_MODE_SMALL_CHANNEL, BLOCK_MODE_DEPTHWISE = range(5)


class RoundMode(IntEnum):
    CAST_NONE, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC, CAST_ODD = range(7)

    @classmethod
    def _missing_(cls, value: object) -> None:
        if value == 7:
            raise UnsupportedError("CAST_HYBRID on tensors is not supported")


class CMPMODE(IntEnum):
    LT, GT, EQ, LE, GE, NE = range(6)


class ReduceOrder(IntEnum):
    ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX = range(4)


class CO2Layout(IntEnum):
    NZ, ROW_MAJOR, COLUMN_MAJOR = range(3)


class QuantMode(IntEnum):
    """How Fixpipe converts. A V in front takes a scale for each column."""

    NoQuant, F322F16, F322BF16, DEQF16, VDEQF16, QF322B8_PRE, VQF322B8_PRE, REQ8, VREQ8 = range(9)
    QF322FP8_PRE, VQF322FP8_PRE, QF322HIF8_PRE, VQF322HIF8_PRE = range(9, 13)
    QF322HIF8_PRE_HYBRID, VQF322HIF8_PRE_HYBRID, QS322BF16_PRE, VQS322BF16_PRE = range(13, 17)
    QF322F16_PRE, VQF322F16_PRE, QF322BF16_PRE, VQF322BF16_PRE, QF322F32_PRE, VQF322F32_PRE = range(17, 23)


class Combine(IntEnum):
    """How a reduction or an atomic update joins two values. The toolkit has a call for each instead."""

    SUM, MAX, MIN = range(3)


class Update(IntEnum):
    """What a scalar atomic does to an element. The toolkit has a call for each instead."""

    ADD, MAX, MIN, EXCHANGE = range(4)


class DataCopyMVType(IntEnum):
    UB_TO_OUT, OUT_TO_UB = range(2)


class CppEnum(NamedTuple):
    enum: type[IntEnum]
    name: str  # with its namespace
    base: str = "int32_t"
    scoped: bool = True
    aliases: tuple[str, ...] = ()


# Only registers and threads can use these.
_ROUNDINGS_OF_THE_950 = ("CAST_HYBRID = 7", "CAST_EVEN = 8", "CAST_ZERO = 9", "UNKNOWN = 255")
CPP_ENUMS = (
    CppEnum(PipeID, "::pipe_t", scoped=False),
    CppEnum(TPosition, "AscendC::TPosition", aliases=("LCM = VECCALC", "SHM = SPM")),
    CppEnum(HardEvent, "AscendC::HardEvent", "uint8_t"),
    CppEnum(Hardware, "AscendC::Hardware", "uint8_t"),
    CppEnum(SelMode, "AscendC::SELMODE", "uint8_t"),
    CppEnum(MaskMode, "AscendC::MaskMode", "uint8_t"),
    CppEnum(TransposeType, "AscendC::TransposeType", "uint8_t"),
    CppEnum(DataCopyMVType, "AscendC::DataCopyMVType", "uint8_t"),
    CppEnum(Update, "devicesim::isa::Update"),
    CppEnum(CacheLine, "AscendC::CacheLine"),
    CppEnum(DcciDst, "AscendC::DcciDst"),
    CppEnum(CacheMode, "AscendC::CacheMode"),
    CppEnum(CacheRwMode, "AscendC::CacheRwMode"),
    CppEnum(MemDsbT, "AscendC::MemDsbT", "uint8_t"),
    CppEnum(RoundMode, "AscendC::RoundMode", "uint8_t", aliases=_ROUNDINGS_OF_THE_950),
    CppEnum(CMPMODE, "AscendC::CMPMODE", "uint8_t"),
    CppEnum(ReduceOrder, "AscendC::ReduceOrder"),
    CppEnum(CO2Layout, "AscendC::CO2Layout", "uint8_t"),
    CppEnum(QuantMode, "::QuantMode_t", scoped=False),
    CppEnum(CubeFormat, "devicesim::isa::CubeFormat", aliases=("ROW_MAJOR = ND",)),
    CppEnum(LayoutMode, "devicesim::isa::LayoutMode"),
    CppEnum(Combine, "devicesim::isa::Combine"),
)
