// How the 950 is asked to compute a function.
#pragma once

namespace AscendC {
enum class ExpAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class LnAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class LogAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class ReciprocalAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class SqrtAlgo {
    INTRINSIC,
    FAST_INVERSE,
    PRECISION_1ULP_FTZ_TRUE,
    PRECISION_0ULP_FTZ_FALSE,
    PRECISION_1ULP_FTZ_FALSE
};
enum class RsqrtAlgo {
    INTRINSIC,
    FAST_INVERSE,
    PRECISION_1ULP_FTZ_TRUE,
    PRECISION_0ULP_FTZ_FALSE,
    PRECISION_1ULP_FTZ_FALSE
};

struct ExpConfig {
    ExpAlgo algo = {};
};
struct LnConfig {
    LnAlgo algo = {};
};
struct ReciprocalConfig {
    ReciprocalAlgo algo = {};
};
struct SqrtConfig {
    SqrtAlgo algo = {};
};
struct RsqrtConfig {
    RsqrtAlgo algo = {};
};

constexpr ExpConfig DEFAULT_EXP_CONFIG;
constexpr LnConfig DEFAULT_LN_CONFIG;
constexpr ReciprocalConfig DEFAULT_RECIPROCAL_CONFIG;
constexpr SqrtConfig DEFAULT_SQRT_CONFIG;
constexpr RsqrtConfig DEFAULT_RSQRT_CONFIG;
}
