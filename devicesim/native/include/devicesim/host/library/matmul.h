// The host's tilers for the Matmul object. They collect wishes, and core/matmul/tiler.py chooses.
#pragma once
#include <cstring>
#include <map>
#include <string>

#include "../../isa/host_tilings.h"
#include "../platform.h"

namespace devicesim {
// The wishes are pairs of a name and a number. False if no tiling meets them.
bool ChooseMatmulTiling(const std::string& wishes, AscendC::tiling::TCubeTiling& tiling);
}

namespace matmul_tiling {
#ifndef DEVICESIM_PROGRAM_HOST
using half = double;  // as in the toolkit, so that a tiling's sizeof(half) is 8
#endif
constexpr int32_t C0_SIZE = 16, C0_BYTE_SIZE = 32, BITS_PER_BYTE = 8;
constexpr int32_t UINT8_BYTES = 1, INT8_BYTES = 1, FP16_BYTES = 2, FP32_BYTES = 4;
// clang-format off
enum class DataType : int32_t {
    DT_FLOAT, DT_FLOAT16, DT_INT8, DT_INT32, DT_UINT8, DT_INT16 = 6, DT_UINT16, DT_UINT32, DT_INT64, DT_UINT64, DT_DOUBLE,
    DT_BOOL, DT_BF16 = 27, DT_UNDEFINED, DT_INT4, DT_UINT1, DT_INT2, DT_UINT2, DT_BFLOAT16, DT_HIFLOAT8, DT_FLOAT8_E4M3FN,
    DT_FLOAT8_E5M2, DT_FLOAT4_E2M1, DT_FLOAT8_E8M0, DT_FLOAT4_E1M2, DT_MAX,
};
enum class TPosition : int32_t {
    GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC, SPM, SHM = SPM, TSCM, MAX,
};
// clang-format on
enum class CubeFormat : int32_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR, ROW_MAJOR = ND };
enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32, MXMODE };
enum class DequantType : int32_t { SCALAR, TENSOR };
enum class ScheduleType : int32_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

extern const std::map<DataType, uint32_t> DTYPE_BIT_TAB, DTYPE_BYTE_TAB;

struct SysTilingTempBufSize {
    int32_t ubSize = 0, l1Size = 0, l0cSize = 0;
};
struct PlatformInfo {
    platform_ascendc::SocVersion socVersion;
    uint64_t l1Size = 0, l0CSize = 0, ubSize = 0, l0ASize = 0, l0BSize = 0;
};
struct MatmulConfigParams {
    int32_t mmConfigType = 1;
    bool enableL1CacheUB = false;
    ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
    MatrixTraverse traverse = MatrixTraverse::NOSET;
    bool enVecND2NZ = false;

    MatmulConfigParams(int32_t type = 1, bool cachesUb = false, ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                       MatrixTraverse traverse = MatrixTraverse::NOSET, bool byVector = false)
        : mmConfigType(type),
          enableL1CacheUB(cachesUb),
          scheduleType(schedule),
          traverse(traverse),
          enVecND2NZ(byVector) {}
};

// Each setter returns 0, as the toolkit's does for what it accepts.
class MatmulApiTilingBase {
public:
    MatmulApiTilingBase() = default;
    explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform) {
        Wish("architecture", platform.chip->architecture);
    }
    explicit MatmulApiTilingBase(const PlatformInfo& platform) {
        Wish("architecture", platform.socVersion == platform_ascendc::SocVersion::ASCEND950 ? 3510 : 2201);
        SetBufferSpace(platform.l1Size, platform.l0CSize, platform.ubSize);
    }
    virtual ~MatmulApiTilingBase() = default;

    int32_t SetAType(TPosition, CubeFormat, DataType type, bool = false) { return Bits("a_bits", type); }
    int32_t SetBType(TPosition, CubeFormat, DataType type, bool = false) { return Bits("b_bits", type); }
    int32_t SetCType(TPosition position, CubeFormat, DataType type) {
        return Wish("c_in_ub", position >= TPosition::VECIN && position <= TPosition::VECCALC), Bits("c_bits", type);
    }
    int32_t SetShape(int32_t m, int32_t n, int32_t k) { return Wish("m", m, "n", n, "k", k); }
    int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }
    int32_t SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb) {
        return Wish("org_m", m, "org_n", n, "org_ka", ka, "org_kb", kb);
    }
    int32_t SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
        return Wish("ALayoutInfoB", b, "ALayoutInfoS", s, "ALayoutInfoN", n, "ALayoutInfoG", g, "ALayoutInfoD", d);
    }
    int32_t SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
        return Wish("BLayoutInfoB", b, "BLayoutInfoS", s, "BLayoutInfoN", n, "BLayoutInfoG", g, "BLayoutInfoD", d);
    }
    int32_t SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
        return Wish("CLayoutInfoB", b, "CLayoutInfoS1", s, "CLayoutInfoN", n, "CLayoutInfoG", g, "CLayoutInfoS2", d);
    }
    int32_t SetBatchNum(int32_t batches) { return Wish("BatchNum", batches); }
    int32_t SetBatchInfoForNormal(int32_t a, int32_t b, int32_t m, int32_t n, int32_t k) {
        SetALayout(a, m, 1, 1, k), SetBLayout(b, n, 1, 1, k), SetCLayout(a > b ? a : b, m, 1, 1, n);
        return SetBatchNum(a > b ? a : b);
    }
    int32_t EnableBias(bool enabled = false) { return Wish("has_bias", enabled); }
    int32_t SetBias(bool enabled = false) { return EnableBias(enabled); }
    int32_t SetFixSplit(int32_t m = -1, int32_t n = -1, int32_t k = -1) {
        if ((m != -1 && m % C0_SIZE) || (n != -1 && n % C0_SIZE)) return -1;
        return Wish("base_m", m, "base_n", n, "base_k", k);
    }
    int32_t SetSplitRange(int32_t m = -1, int32_t n = -1, int32_t k = -1, int32_t = -1, int32_t = -1, int32_t = -1) {
        return Wish("most_base_m", m, "most_base_n", n, "most_base_k", k);
    }
    int32_t SetBufferSpace(int32_t l1 = -1, int32_t l0c = -1, int32_t ub = -1, int32_t = -1) {
        return Wish("l1_bytes", l1, "l0c_bytes", l0c, "ub_bytes", ub);
    }
    int32_t SetTraverse(MatrixTraverse traverse) { return Wish("along_n_first", traverse == MatrixTraverse::FIRSTN); }
    void SetMatmulConfigParams(const MatmulConfigParams& params) {
        if (params.traverse != MatrixTraverse::NOSET) SetTraverse(params.traverse);
    }
    void SetMatmulConfigParams(int32_t type = 1, bool cachesUb = false,
                               ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                               MatrixTraverse traverse = MatrixTraverse::NOSET, bool byVector = false) {
        SetMatmulConfigParams({type, cachesUb, schedule, traverse, byVector});
    }

    // These only make the toolkit's choice a faster one.
    int32_t SetBiasType(TPosition, CubeFormat, DataType) { return 0; }
    int32_t SetDequantType(DequantType) { return 0; }
    int32_t SetMadType(MatrixMadType) { return 0; }
    int32_t SetSparse(bool = false) { return 0; }
    int32_t SetDoubleBuffer(bool, bool, bool, bool, bool = true, bool = true) { return 0; }
    bool EnableL1BankConflictOptimise() { return false; }

    int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling);
    int64_t GetTiling(optiling::TCubeTiling& tiling) { return GetTiling(chosen_) ? -1 : (tiling = chosen_, 0); }
    int32_t GetBaseM() const { return chosen_.baseM; }
    int32_t GetBaseN() const { return chosen_.baseN; }
    int32_t GetBaseK() const { return chosen_.baseK; }

protected:
    int32_t Wish() { return 0; }
    template <class... More> int32_t Wish(const char* name, int64_t value, More... more) {
        return Wished(name) = value, Wish(more...);
    }
    int64_t& Wished(const char* name);
    int32_t Bits(const char* name, DataType type);

    std::map<std::string, int64_t> wishes_;
    AscendC::tiling::TCubeTiling chosen_;
};

struct MatmulApiTiling : MatmulApiTilingBase {
    using MatmulApiTilingBase::MatmulApiTilingBase;
};

struct MultiCoreMatmulTiling : MatmulApiTilingBase {
    using MatmulApiTilingBase::MatmulApiTilingBase;

    int32_t SetDim(int32_t callers) { return Wish("callers", callers); }
    int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1) {
        return Wish("single_m", m, "single_n", n, "single_k", k);
    }
    int32_t SetSingleRange(int32_t mostM = -1, int32_t mostN = -1, int32_t = -1, int32_t leastM = -1,
                           int32_t leastN = -1, int32_t = -1) {
        return Wish("most_m", mostM, "most_n", mostN, "least_m", leastM, "least_n", leastN);
    }
    int32_t SetAlignSplit(int32_t m, int32_t n, int32_t) { return Wish("align_m", m, "align_n", n); }
    void EnableMultiCoreSplitK(bool enabled) { Wish("splits_k", enabled); }
    void SetSplitK(bool enabled) { EnableMultiCoreSplitK(enabled); }

    int32_t GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const {
        return m = chosen_.singleCoreM, n = chosen_.singleCoreN, k = chosen_.singleCoreK, m ? 0 : -1;
    }
    int32_t GetCoreNum(int32_t& callers, int32_t& down, int32_t& across) const {
        if (!chosen_.singleCoreM) return -1;
        down = (chosen_.M - 1) / chosen_.singleCoreM + 1, across = (chosen_.N - 1) / chosen_.singleCoreN + 1;
        return callers = chosen_.usedCoreNum, 0;
    }
};

struct BatchMatmulTiling : MatmulApiTilingBase {
    using MatmulApiTilingBase::MatmulApiTilingBase;
    int32_t GetCoreNum(int32_t& callers, int32_t& down, int32_t& across, int32_t& batchM, int32_t& batchN) const {
        return callers = down = across = batchM = batchN = 1, 0;
    }
};
}

inline int32_t MatmulGetTmpBufSizeV2(AscendC::tiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes) {
    return sizes = {tiling.shareUbSize, tiling.shareL1Size, tiling.shareL0CSize}, 0;
}
inline int32_t MatmulGetTmpBufSize(optiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes) {
    return sizes = {tiling.get_shareUbSize(), tiling.get_shareL1Size(), tiling.get_shareL0CSize()}, 0;
}
inline constexpr auto MultiCoreMatmulGetTmpBufSize = MatmulGetTmpBufSize,
                      BatchMatmulGetTmpBufSize = MatmulGetTmpBufSize;
inline constexpr auto MultiCoreMatmulGetTmpBufSizeV2 = MatmulGetTmpBufSizeV2;
inline constexpr auto BatchMatmulGetTmpBufSizeV2 = MatmulGetTmpBufSizeV2;
