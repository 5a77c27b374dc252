// What a block can ask about itself and its core.
#pragma once
#include "../isa/compiled_records.h"
#include "../isa/system_records.h"
#include "../isa/uncommon_records.h"
#include "constants.h"
#include "language.h"

#define PRELOAD(length) AscendC::ICachePreLoad(length)

namespace AscendC {
inline int64_t GetBlockIdx() { return isa_::block_index(); }
inline int64_t GetBlockNum() { return isa_::block_count(); }
inline int64_t GetSubBlockIdx() { return isa_::sub_block_index(); }
inline int64_t GetSubBlockNum() { return isa_::sub_block_count(); }
inline int64_t GetTaskRatio() { return GetSubBlockNum(); }
inline int64_t GetTaskRation() { return GetSubBlockNum(); }
inline int64_t GetSystemCycle() { return isa_::system_cycle(); }
constexpr int16_t GetDataBlockSizeInBytes() { return 32; }
constexpr uint32_t GetVecLen() { return __NPU_ARCH__ == 3510 ? VECTOR_REG_WIDTH : 0; }
constexpr uint32_t GetUBSizeInBytes() { return __NPU_ARCH__ == 3510 ? TOTAL_UB_SIZE : 0; }
inline uint32_t GetRuntimeUBSize() { return __NPU_ARCH__ == 3510 ? isa_::usable_ub() : 0; }
inline void InitSocState() { isa_::init_soc_state(); }
inline void Trap() { isa_::trap(); }

// The number that a chip reports is not published.
inline void GetArchVersion(uint32_t&) { isa_::lack(devicesim_text("GetArchVersion")); }

enum class AtomicDtype { ATOMIC_NONE, ATOMIC_F32, ATOMIC_F16, ATOMIC_S16, ATOMIC_S32, ATOMIC_S8, ATOMIC_BF16 };
enum class AtomicOp { ATOMIC_SUM };
template <AtomicDtype type, AtomicOp> void SetStoreAtomicConfig() {
    if (type != AtomicDtype::ATOMIC_NONE) isa_::lack(devicesim_text("an atomic mode for scalar stores"));
}
inline int64_t GetStoreAtomicConfig() { return 0; }
inline void GetStoreAtomicConfig(uint16_t& type, uint16_t& operation) { type = operation = 0; }

enum class EngineType { AIC = AscendC::AIC, AIV = AscendC::AIV };
template <EngineType engine, auto function, class... A> void Async(A... arguments) {
    if constexpr (g_coreType == int32_t(engine)) function(arguments...);
}

// These change no result. The first two act only where kernels are fused into one.
template <pipe_t = PIPE_MTE3, pipe_t = PIPE_FIX, bool = false> void SetNextTaskStart() {}
template <bool = false> void WaitPreTaskEnd() {}
template <class Tensor, class T> void DataCachePreload(const Tensor&, T) {}
inline int64_t GetICachePreloadStatus() { return 0; }
template <class T> void OOMCheckAddrRange(T*, uint64_t) {}
template <CacheRwMode> inline CacheMode scalarCacheMode_ = CacheMode::CACHE_MODE_NORMAL;
template <CacheRwMode use, CacheMode mode> void SetScalarCacheMode() { scalarCacheMode_<use> = mode; }
template <CacheRwMode use> CacheMode GetScalarCacheMode() { return scalarCacheMode_<use>; }
inline void Barrier() {}
inline void ICachePreLoad(int64_t) {}
inline void PrintTimeStamp(uint32_t) {}
inline void MetricsProfStart() {}
inline void MetricsProfStop() {}
}

// Variables, not macros, since kernels use these names for their own.
inline int64_t block_idx, block_num;
inline int64_t get_block_idx() { return block_idx; }
inline int64_t get_block_num() { return block_num; }
inline void trap() { AscendC::Trap(); }
