// Ordering: between the pipes of a core, between cores, and for the scalar data cache.
#pragma once
#include "../../isa/system_records.h"
#include "../constants.h"
#include "tensors.h"

inline void pipe_barrier(pipe_t pipe) { devicesim::isa::pipe_barrier(pipe); }
inline void set_flag(pipe_t from, pipe_t to, int id) { devicesim::isa::set_flag_between(from, to, id); }
inline void wait_flag(pipe_t from, pipe_t to, int id) { devicesim::isa::wait_flag_between(from, to, id); }

namespace AscendC {
template <HardEvent event> void SetFlag(int32_t id) { isa_::set_flag(event, id); }
template <HardEvent event> void WaitFlag(int32_t id) { isa_::wait_flag(event, id); }
template <pipe_t pipe> void PipeBarrier() { isa_::pipe_barrier(pipe); }
template <MemDsbT> void DataSyncBarrier() { isa_::data_sync_barrier(); }

template <pipe_t from, pipe_t to> struct TQueSync {
    void SetFlag(int8_t id) { set_flag(from, to, id); }
    void WaitFlag(int8_t id) { wait_flag(from, to, id); }
};

#if __NPU_ARCH__ == 3510
struct SyncAllConfig {
    pipe_t triggerPipe, waitPipe;
};
constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG = {PIPE_ALL, PIPE_ALL};

// Between vector cores it can order one pipe of each side, and leave the others running.
template <bool vectorOnly = true, SyncAllConfig config = DEFAULT_SYNC_ALL_CONFIG> void SyncAll() {
    if (!vectorOnly || (config.triggerPipe == PIPE_ALL && config.waitPipe == PIPE_ALL))
        return isa_::sync_all(vectorOnly);
    if (g_coreType == AIC) return;
    isa_::pipe_barrier(config.triggerPipe);
    isa_::cross_core_set_flag(SYNC_AIV_ONLY_ALL, 0, config.triggerPipe == PIPE_ALL ? PIPE_MTE3 : config.triggerPipe);
    isa_::cross_core_wait_flag(SYNC_AIV_ONLY_ALL, 0, config.waitPipe == PIPE_ALL ? PIPE_S : config.waitPipe);
}
#else
template <bool vectorOnly = true> void SyncAll() { isa_::sync_all(vectorOnly); }
#endif
template <bool vectorOnly = true>
void SyncAll(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub, int32_t cores = 0) {
    isa_::soft_sync_all(gm, ub, cores);
}
template <uint8_t mode, pipe_t pipe> void CrossCoreSetFlag(uint16_t id) { isa_::cross_core_set_flag(id, mode, pipe); }
template <uint8_t mode = 0, pipe_t pipe = PIPE_S> void CrossCoreWaitFlag(uint16_t id) {
    isa_::cross_core_wait_flag(id, mode, pipe);
}

template <pipe_t pipe, uint8_t mode = 2> void NotifyEvent(uint16_t id) { CrossCoreSetFlag<mode, pipe>(id); }
template <pipe_t pipe = PIPE_S, uint8_t mode = 0> void WaitEvent(uint16_t id) { CrossCoreWaitFlag<mode, pipe>(id); }

template <bool vectorOnly = true>
void IBSet(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub, int32_t block, int32_t id) {
    isa_::mailbox(gm, ub, block, id, vectorOnly, true);
}
template <bool vectorOnly = true>
void IBWait(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub, int32_t block, int32_t id) {
    isa_::mailbox(gm, ub, block, id, vectorOnly, false);
}
inline void InitDetermineComputeWorkspace(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub) {
    isa_::prepare_sections(gm, ub);
}
inline void WaitPreBlock(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub) {
    isa_::need_prepared_sections();
    isa_::wait_previous_block(gm, ub);
}
inline void NotifyNextBlock(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub) {
    isa_::need_prepared_sections();
    isa_::notify_next_block(gm, ub);
}

template <class T, CacheLine lines, DcciDst where = DcciDst::CACHELINE_OUT>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& dst) {
    isa_::clean_cache(lines, where, lines == CacheLine::ENTIRE_DATA_CACHE ? isa_::Operand{} : isa_::Operand(dst));
}
template <class T, CacheLine lines, DcciDst where> void DataCacheCleanAndInvalid(const LocalTensor<T>&) {
    if (lines == CacheLine::ENTIRE_DATA_CACHE) isa_::clean_cache(lines, where, {});
}
}
