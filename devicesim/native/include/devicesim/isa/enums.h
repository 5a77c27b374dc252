// Written by `python -m devicesim.isa.generate` from the tables in isa/.
// clang-format off
#pragma once
#include <cstdint>

enum pipe_t : int32_t {
    PIPE_S = 0,
    PIPE_V = 1,
    PIPE_M = 2,
    PIPE_MTE1 = 3,
    PIPE_MTE2 = 4,
    PIPE_MTE3 = 5,
    PIPE_ALL = 6,
    PIPE_FIX = 10,
};

namespace AscendC {
enum class TPosition : int32_t {
    GM = 0,
    A1 = 1,
    A2 = 2,
    B1 = 3,
    B2 = 4,
    C1 = 5,
    C2 = 6,
    CO1 = 7,
    CO2 = 8,
    VECIN = 9,
    VECOUT = 10,
    VECCALC = 11,
    SPM = 12,
    TSCM = 13,
    C2PIPE2GM = 14,
    C2PIPE2LOCAL = 15,
    MAX = 16,
    LCM = VECCALC,
    SHM = SPM,
};
}

namespace AscendC {
enum class HardEvent : uint8_t {
    MTE2_MTE1 = 0,
    MTE1_MTE2 = 1,
    MTE1_M = 2,
    M_MTE1 = 3,
    MTE2_V = 4,
    V_MTE2 = 5,
    MTE3_V = 6,
    V_MTE3 = 7,
    M_V = 8,
    V_M = 9,
    V_V = 10,
    MTE3_MTE1 = 11,
    MTE1_MTE3 = 12,
    MTE1_V = 13,
    MTE2_M = 14,
    M_MTE2 = 15,
    V_MTE1 = 16,
    M_FIX = 17,
    FIX_M = 18,
    MTE3_MTE2 = 19,
    MTE2_MTE3 = 20,
    S_V = 21,
    V_S = 22,
    S_MTE2 = 23,
    MTE2_S = 24,
    S_MTE3 = 25,
    MTE3_S = 26,
    MTE2_FIX = 27,
    FIX_MTE2 = 28,
    FIX_S = 29,
    M_S = 30,
    FIX_MTE3 = 31,
    MTE1_FIX = 32,
    FIX_MTE1 = 33,
    FIX_FIX = 34,
};
}

namespace AscendC {
enum class Hardware : uint8_t {
    GM = 0,
    UB = 1,
    L1 = 2,
    L0A = 3,
    L0B = 4,
    L0C = 5,
    BIAS = 6,
    FIXBUF = 7,
    MAX = 8,
};
}

namespace AscendC {
enum class SELMODE : uint8_t {
    VSEL_CMPMASK_SPR = 0,
    VSEL_TENSOR_SCALAR_MODE = 1,
    VSEL_TENSOR_TENSOR_MODE = 2,
};
}

namespace AscendC {
enum class MaskMode : uint8_t {
    NORMAL = 0,
    COUNTER = 1,
};
}

namespace AscendC {
enum class TransposeType : uint8_t {
    TRANSPOSE_TYPE_NONE = 0,
    TRANSPOSE_NZ2ND_0213 = 1,
    TRANSPOSE_NZ2NZ_0213 = 2,
    TRANSPOSE_NZ2NZ_012_WITH_N = 3,
    TRANSPOSE_NZ2ND_012_WITH_N = 4,
    TRANSPOSE_NZ2ND_012_WITHOUT_N = 5,
    TRANSPOSE_NZ2NZ_012_WITHOUT_N = 6,
    TRANSPOSE_ND2ND_ONLY = 7,
    TRANSPOSE_ND_UB_GM = 8,
    TRANSPOSE_GRAD_ND_UB_GM = 9,
    TRANSPOSE_ND2ND_B16 = 10,
    TRANSPOSE_NCHW2NHWC = 11,
    TRANSPOSE_NHWC2NCHW = 12,
    TRANSPOSE_ND2ND_021 = 13,
    TRANSPOSE_ND2ND_102 = 14,
    TRANSPOSE_ND2ND_210 = 15,
    TRANSPOSE_ND2NZ_WITH_INTLV = 16,
};
}

namespace AscendC {
enum class DataCopyMVType : uint8_t {
    UB_TO_OUT = 0,
    OUT_TO_UB = 1,
};
}

namespace devicesim::isa {
enum class Update : int32_t {
    ADD = 0,
    MAX = 1,
    MIN = 2,
    EXCHANGE = 3,
};
}

namespace AscendC {
enum class CacheLine : int32_t {
    SINGLE_CACHE_LINE = 0,
    ENTIRE_DATA_CACHE = 1,
};
}

namespace AscendC {
enum class DcciDst : int32_t {
    CACHELINE_ALL = 0,
    CACHELINE_UB = 1,
    CACHELINE_OUT = 2,
    CACHELINE_ATOMIC = 3,
};
}

namespace AscendC {
enum class CacheMode : int32_t {
    CACHE_MODE_NORMAL = 0,
    CACHE_MODE_DISABLE = 1,
    CACHE_MODE_LAST = 2,
    CACHE_MODE_PERSISTENT = 4,
};
}

namespace AscendC {
enum class CacheRwMode : int32_t {
    READ = 1,
    WRITE = 2,
    RW = 3,
};
}

namespace AscendC {
enum class MemDsbT : uint8_t {
    ALL = 0,
    DDR = 1,
    UB = 2,
    SEQ = 3,
};
}

namespace AscendC {
enum class RoundMode : uint8_t {
    CAST_NONE = 0,
    CAST_RINT = 1,
    CAST_FLOOR = 2,
    CAST_CEIL = 3,
    CAST_ROUND = 4,
    CAST_TRUNC = 5,
    CAST_ODD = 6,
    CAST_HYBRID = 7,
    CAST_EVEN = 8,
    CAST_ZERO = 9,
    UNKNOWN = 255,
};
}

namespace AscendC {
enum class CMPMODE : uint8_t {
    LT = 0,
    GT = 1,
    EQ = 2,
    LE = 3,
    GE = 4,
    NE = 5,
};
}

namespace AscendC {
enum class ReduceOrder : int32_t {
    ORDER_VALUE_INDEX = 0,
    ORDER_INDEX_VALUE = 1,
    ORDER_ONLY_VALUE = 2,
    ORDER_ONLY_INDEX = 3,
};
}

namespace AscendC {
enum class CO2Layout : uint8_t {
    NZ = 0,
    ROW_MAJOR = 1,
    COLUMN_MAJOR = 2,
};
}

enum QuantMode_t : int32_t {
    NoQuant = 0,
    F322F16 = 1,
    F322BF16 = 2,
    DEQF16 = 3,
    VDEQF16 = 4,
    QF322B8_PRE = 5,
    VQF322B8_PRE = 6,
    REQ8 = 7,
    VREQ8 = 8,
    QF322FP8_PRE = 9,
    VQF322FP8_PRE = 10,
    QF322HIF8_PRE = 11,
    VQF322HIF8_PRE = 12,
    QF322HIF8_PRE_HYBRID = 13,
    VQF322HIF8_PRE_HYBRID = 14,
    QS322BF16_PRE = 15,
    VQS322BF16_PRE = 16,
    QF322F16_PRE = 17,
    VQF322F16_PRE = 18,
    QF322BF16_PRE = 19,
    VQF322BF16_PRE = 20,
    QF322F32_PRE = 21,
    VQF322F32_PRE = 22,
};

namespace devicesim::isa {
enum class CubeFormat : int32_t {
    ND = 0,
    NZ = 1,
    ZN = 2,
    ZZ = 3,
    NN = 4,
    ND_ALIGN = 5,
    SCALAR = 6,
    VECTOR = 7,
    COLUMN_MAJOR = 8,
    ROW_MAJOR = ND,
};
}

namespace devicesim::isa {
enum class LayoutMode : int32_t {
    NONE = 0,
    BSNGD = 1,
    SBNGD = 2,
    BNGS1S2 = 3,
    NORMAL = 4,
};
}

namespace devicesim::isa {
enum class Combine : int32_t {
    SUM = 0,
    MAX = 1,
    MIN = 2,
};
}
