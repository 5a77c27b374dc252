// What a block can ask about itself and its core.
#pragma once
#include "../isa/system_records.h"
#include "constants.h"

#define PRELOAD(length) AscendC::ICachePreLoad(length)

namespace AscendC {
inline int64_t GetBlockIdx() { return isa_::block_index(); }
inline int64_t GetBlockNum() { return isa_::block_count(); }
inline int64_t GetSubBlockIdx() { return isa_::sub_block_index(); }
inline int64_t GetSubBlockNum() { return isa_::sub_block_count(); }
inline int64_t GetTaskRation() { return GetSubBlockNum(); }
inline int64_t GetSystemCycle() { return isa_::system_cycle(); }
constexpr int16_t GetDataBlockSizeInBytes() { return 32; }
constexpr uint32_t GetVecLen() { return __NPU_ARCH__ == 3510 ? VECTOR_REG_WIDTH : 0; }
constexpr uint32_t GetUBSizeInBytes() { return __NPU_ARCH__ == 3510 ? TOTAL_UB_SIZE : 0; }
inline void InitSocState() { isa_::init_soc_state(); }
inline void Trap() { isa_::trap(); }

// These change no result.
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
