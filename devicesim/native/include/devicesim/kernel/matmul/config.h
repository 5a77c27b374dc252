// A Matmul object's config. Most of it is tuning, which changes no result.
#pragma once
#include <cstdint>

enum class BatchMode { NONE, BATCH_LESS_THAN_L1, BATCH_LARGE_THAN_L1, SINGLE_LARGE_THAN_L1 };
enum BatchOutMode { SINGLE_BATCH, MULTI_BATCH, DYNAMIC };
enum class IterateOrder { ORDER_M, ORDER_N, UNDEF };
enum class ScheduleType { INNER_PRODUCT, OUTER_PRODUCT };
enum IterateMode : uint8_t {
    ITERATE_MODE_NORMAL = 1,
    ITERATE_MODE_ALL = 2,
    ITERATE_MODE_BATCH = 4,
    ITERATE_MODE_N_BATCH = 8,
    ITERATE_MODE_DEFAULT = 255,
};
enum class MatmulConfigMode { CONFIG_NORM, CONFIG_MDL, CONFIG_SPECIALMDL, CONFIG_IBSHARE };
constexpr uint32_t SHARED_CO1_BUFFER_SIZE = 64 << 10;

// Sources fill it in by position, so the order is the toolkit's.
struct MatmulConfig {
    bool doNorm = false, doBasicBlock = false, doMultiDataLoad = false;
    uint32_t basicM = 0, basicN = 0, basicK = 0;
    bool intrinsicsCheck = false, isNBatch = false, enVecND2NZ = false, doSpecialBasicBlock = false;
    uint32_t doMTE2Preload = 0, singleCoreM = 0, singleCoreN = 0, singleCoreK = 0;
    uint32_t stepM = 0, stepN = 0, baseMN = 0, singleCoreMN = 0;
    bool enUnitFlag = true, isPerTensor = false, hasAntiQuantOffset = false, doIBShareNorm = false;
    bool doSpecialMDL = false, enableInit = true;
    BatchMode batchMode = BatchMode::NONE;
    bool enableEnd = true, enableGetTensorC = true, enableSetOrgShape = true, enableSetBias = true;
    bool enableSetTail = true, enableQuantVector = true, enableSetDefineData = true;
    uint8_t iterateMode = ITERATE_MODE_DEFAULT;
    bool enableReuse = true, enableUBReuse = false, enableL1CacheUB = false, intraBlockPartSum = false;
    IterateOrder iterateOrder = IterateOrder::UNDEF;
    ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
    bool enableDoubleCache = false, isBiasBatch = true, enableStaticPadZeros = false, isPartialOutput = false;
    bool enableMixDualMaster = false, isA2B2Shared = false, isEnableChannelSplit = false;
    bool enableKdimReorderLoad = false, isCO1Shared = false;
    uint32_t sharedCO1BufferSize = SHARED_CO1_BUFFER_SIZE;
    BatchOutMode bmmOutMode = SINGLE_BATCH;
    bool enableL1BankConflictOptimise = false, enableRelu = false;
};

constexpr MatmulConfig GetNormalConfig(bool checks = false, bool rounds = false, bool byVector = false,
                                       BatchMode batches = BatchMode::BATCH_LESS_THAN_L1, bool reuses = true,
                                       IterateOrder order = IterateOrder::UNDEF,
                                       ScheduleType schedule = ScheduleType::INNER_PRODUCT, bool unitFlag = true,
                                       bool dualMaster = false, BatchOutMode output = SINGLE_BATCH) {
    return {.doNorm = true,
            .intrinsicsCheck = checks,
            .isNBatch = rounds,
            .enVecND2NZ = byVector,
            .enUnitFlag = unitFlag,
            .batchMode = batches,
            .enableReuse = reuses,
            .iterateOrder = order,
            .scheduleType = schedule,
            .enableMixDualMaster = dualMaster,
            .bmmOutMode = output};
}

constexpr MatmulConfig GetMDLConfig(bool checks = false, bool rounds = false, uint32_t preload = 0,
                                    bool byVector = false, bool perTensor = false, bool offset = false,
                                    bool unitFlag = false, bool reuses = true, bool reusesUb = true,
                                    bool cachesUb = false, bool dualMaster = false, bool reorders = false,
                                    bool avoidsBanks = false) {
    return {.doMultiDataLoad = true,
            .intrinsicsCheck = checks,
            .isNBatch = rounds,
            .enVecND2NZ = byVector,
            .doMTE2Preload = preload,
            .enUnitFlag = unitFlag,
            .isPerTensor = perTensor,
            .hasAntiQuantOffset = offset,
            .enableReuse = reuses,
            .enableUBReuse = reusesUb,
            .enableL1CacheUB = cachesUb,
            .enableMixDualMaster = dualMaster,
            .enableKdimReorderLoad = reorders,
            .enableL1BankConflictOptimise = avoidsBanks};
}

constexpr MatmulConfig GetSpecialMDLConfig(bool checks = false, bool rounds = false, uint32_t preload = 0,
                                           bool byVector = false, bool perTensor = false, bool offset = false) {
    MatmulConfig config = GetMDLConfig(checks, rounds, preload, byVector, perTensor, offset);
    config.doMultiDataLoad = false, config.doSpecialMDL = true;
    return config;
}

constexpr MatmulConfig GetBasicConfig(uint32_t m, uint32_t n, uint32_t k, bool checks = false, bool rounds = false,
                                      BatchMode batches = BatchMode::BATCH_LESS_THAN_L1) {
    MatmulConfig config = GetNormalConfig(checks, rounds, false, batches);
    config.doNorm = false, config.doBasicBlock = true, config.basicM = m, config.basicN = n, config.basicK = k;
    return config;
}

constexpr MatmulConfig GetSpecialBasicConfig(uint32_t m, uint32_t n, uint32_t k, uint32_t partM, uint32_t partN,
                                             uint32_t partK, uint32_t stepM, uint32_t stepN, bool checks = false,
                                             bool rounds = false, BatchMode batches = BatchMode::BATCH_LESS_THAN_L1) {
    MatmulConfig config = GetBasicConfig(m, n, k, checks, rounds, batches);
    config.doBasicBlock = false, config.doSpecialBasicBlock = true, config.stepM = stepM, config.stepN = stepN;
    config.singleCoreM = partM, config.singleCoreN = partN, config.singleCoreK = partK;
    return config;
}

constexpr MatmulConfig GetIBShareNormConfig(bool checks = false, bool rounds = false, bool byVector = false,
                                            BatchMode batches = BatchMode::BATCH_LESS_THAN_L1, bool doubleCache = false,
                                            bool unitFlag = true) {
    MatmulConfig config = GetNormalConfig(checks, rounds, byVector, batches);
    config.doNorm = false, config.doIBShareNorm = true;
    config.enableDoubleCache = doubleCache, config.enUnitFlag = unitFlag;
    return config;
}

constexpr MatmulConfig CFG_NORM = GetNormalConfig(), CFG_MDL = GetMDLConfig();
constexpr MatmulConfig CFG_IBSHARE_NORM = GetIBShareNormConfig();

// What GetMMConfig takes, in any order.
struct MatmulShapeParams {
    uint32_t singleCoreM, singleCoreN, singleCoreK, basicM, basicN, basicK;
    constexpr void Into_(MatmulConfig& config) const {
        config.singleCoreM = singleCoreM, config.singleCoreN = singleCoreN, config.singleCoreK = singleCoreK;
        config.basicM = basicM, config.basicN = basicN, config.basicK = basicK;
    }
};
struct MatmulQuantParams {
    bool isPerTensor, hasAntiQuantOffset;
    constexpr void Into_(MatmulConfig& config) const {
        config.isPerTensor = isPerTensor, config.hasAntiQuantOffset = hasAntiQuantOffset;
    }
};
struct MatmulBatchParams {
    bool isNBatch;
    BatchMode batchMode;
    bool isBiasBatch = true;
    BatchOutMode bmmOutMode = SINGLE_BATCH;
    constexpr void Into_(MatmulConfig& config) const {
        config.isNBatch = isNBatch, config.batchMode = batchMode;
        config.isBiasBatch = isBiasBatch, config.bmmOutMode = bmmOutMode;
    }
};
struct MatmulFuncParams {
    bool intrinsicsCheck, enVecND2NZ, enableDoubleCache, enableL1CacheUB;
    uint32_t doMTE2Preload;
    IterateOrder iterateOrder;
    ScheduleType scheduleType;
    bool enableReuse = true, enableUBReuse = false, isPartialOutput = false, isA2B2Shared = false;
    bool isEnableChannelSplit = false, enableKdimReorderLoad = false, enableL1BankConflictOptimise = false;
    bool enableRelu = false;
    constexpr void Into_(MatmulConfig& config) const {
        config.iterateOrder = iterateOrder, config.scheduleType = scheduleType;
        config.isPartialOutput = isPartialOutput, config.isEnableChannelSplit = isEnableChannelSplit;
        config.enableRelu = enableRelu;
    }
};
struct MatmulBiasParams {
    bool enableSetBias = true;
    constexpr void Into_(MatmulConfig& config) const { config.enableSetBias = enableSetBias; }
};

template <MatmulConfigMode mode, class... Parts> constexpr MatmulConfig GetMMConfig(const Parts&... parts) {
    const MatmulConfig starts[] = {CFG_NORM, CFG_MDL, GetSpecialMDLConfig(), CFG_IBSHARE_NORM};
    MatmulConfig config = starts[int(mode)];
    (parts.Into_(config), ...);
    return config;
}

// A tiling that is fixed when the kernel is compiled. A field of -1 comes from the one that Init is given.
struct MatmulApiStaticTiling {
    int32_t usedCoreNum = -1, M = -1, N = -1, Ka = -1, Kb = -1, singleCoreM = -1, singleCoreN = -1, singleCoreK = -1;
    int32_t baseM = -1, baseN = -1, baseK = -1, depthA1 = -1, depthB1 = -1, stepM = -1, stepN = -1, isBias = -1;
    int32_t transLength = -1, iterateOrder = -1, shareMode = -1, shareL1Size = -1, shareL0CSize = -1, shareUbSize = -1;
    int32_t stepKa = -1, stepKb = -1, depthAL1CacheUB = -1, depthBL1CacheUB = -1, dbL0A = -1, dbL0B = -1, dbL0C = -1;
    int32_t BatchNum = -1, mxTypePara = -1;
    MatmulConfig cfg = CFG_NORM;
};

namespace AscendC {
constexpr MatmulConfig ToMatmulConfig(const MatmulConfig& config) { return config; }
constexpr MatmulConfig ToMatmulConfig(const MatmulApiStaticTiling& tiling) { return tiling.cfg; }

template <class A, class B, class C, class Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config, int32_t = 0) {
    MatmulApiStaticTiling tiling;
    tiling.cfg = config;
    if (config.basicM && config.basicN && config.basicK) {
        tiling.baseM = config.basicM, tiling.baseN = config.basicN, tiling.baseK = config.basicK;
        tiling.dbL0A = tiling.dbL0B = 1, tiling.isBias = config.enableSetBias;
    }
    if (config.singleCoreM && config.singleCoreN && config.singleCoreK) {
        tiling.M = tiling.singleCoreM = config.singleCoreM, tiling.N = tiling.singleCoreN = config.singleCoreN;
        tiling.Ka = tiling.Kb = tiling.singleCoreK = config.singleCoreK;
        tiling.depthA1 = tiling.depthB1 = tiling.stepKa = tiling.stepKb = tiling.stepM = tiling.stepN = 1;
        tiling.dbL0C = 1, tiling.iterateOrder = config.iterateOrder == IterateOrder::ORDER_N;
    }
    return tiling;
}
}
