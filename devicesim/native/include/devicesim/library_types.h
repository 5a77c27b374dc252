// The enums and configurations of the toolkit's library that host and kernel share.
#pragma once
#include <cstdint>

#include "data_format.h"
#include "isa/library_tilings.h"

namespace AscendC {
struct TransDataConfig {
    DataFormat srcFormat, dstFormat;
};

enum class ReducePattern : uint32_t {
    AR,
    RA,
    R,
    ARA,
    ARAR,
    ARARA,
    ARARAR,
    ARARARA,
    ARARARAR,
    ARARARARA,
    RAR,
    RARA,
    RARAR,
    RARARA,
    RARARAR,
    RARARARA
};

enum class SinAlgo { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };
enum class CosAlgo { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };
struct SinConfig {
    SinAlgo algo = {};
};
struct CosConfig {
    CosAlgo algo = {};
};

enum class SortType { RADIX_SORT, MERGE_SORT };
struct SortConfig {
    SortType type = {};
    bool isDescend = false;
    bool hasSrcIndex = false, hasDstIndex = false;  // for the host
};

enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };
enum class TopKAlgo { RADIX_SELECT, MERGE_SORT };
enum class TopKOrder { UNSET, LARGEST, SMALLEST };
struct TopKConfig {
    TopKAlgo algo = TopKAlgo::MERGE_SORT;
    TopKOrder order = {};
    bool sorted = true;
};
}
