// The C API's flags, mutexes and special registers.
#pragma once
#include "../ascend950/sync.h"
#include "../intrinsics/scalar.h"
#include "../reg/control.h"

#define ASC_IS_AIV ASCEND_IS_AIV
#define ASC_IS_AIC ASCEND_IS_AIC

// Unlike InitSocState, it leaves the control register alone.
inline void asc_init() {
    int64_t control = get_ctrl();
    AscendC::InitSocState();
    set_ctrl(control);
}

constexpr int64_t asc_get_vf_len() { return 256; }
inline int64_t asc_get_block_idx() { return get_block_idx(); }
inline int64_t asc_get_block_num() { return get_block_num(); }
inline int64_t asc_get_sub_block_id() { return get_subblockid(); }
inline int64_t asc_get_sub_block_num() { return get_subblockdim(); }
inline int64_t asc_get_system_cycle() { return AscendC::GetSystemCycle(); }
inline int64_t asc_get_ar_spr() { return AscendC::GetSpr(); }
inline int64_t asc_get_squeeze_status() { return AscendC::GetSpr(); }
inline int64_t asc_get_ctrl() { return get_ctrl(); }
inline void asc_set_ctrl(uint64_t value) { set_ctrl(value); }

inline void asc_sync_notify(pipe_t from, pipe_t to, int id) { set_flag(from, to, id); }
inline void asc_sync_wait(pipe_t from, pipe_t to, int id) { wait_flag(from, to, id); }
inline void asc_sync_pipe(pipe_t pipe) { pipe_barrier(pipe); }
inline void asc_sync() { pipe_barrier(PIPE_ALL); }
inline void asc_sync_vec() { pipe_barrier(PIPE_ALL); }
inline void asc_sync_data_barrier(mem_dsb_t memory) { dsb(memory); }

namespace devicesim::c_api {
// The other two pipes of a vector core wait for it, and so does its own later work.
inline void WaitFor(pipe_t pipe, pipe_t otherCopies, int id) {
    set_flag(pipe, otherCopies, id), set_flag(pipe, PIPE_V, id);
    wait_flag(pipe, otherCopies, id), wait_flag(pipe, PIPE_V, id);
    pipe_barrier(pipe);
}
}
inline void asc_sync_mte2(int id) { devicesim::c_api::WaitFor(PIPE_MTE2, PIPE_MTE3, id); }
inline void asc_sync_mte3(int id) { devicesim::c_api::WaitFor(PIPE_MTE3, PIPE_MTE2, id); }

#define DEVICESIM_BETWEEN_CORES(name, mode)                                                                     \
    inline void name##_arrive(pipe_t pipe, int64_t id) { devicesim::isa::cross_core_set_flag(id, mode, pipe); } \
    inline void name##_wait(pipe_t pipe, int64_t id) { devicesim::isa::cross_core_wait_flag(id, mode, pipe); }
DEVICESIM_BETWEEN_CORES(asc_sync_inter, 0)
DEVICESIM_BETWEEN_CORES(asc_sync_subblock, 1)
DEVICESIM_BETWEEN_CORES(asc_sync_block, 2)
#undef DEVICESIM_BETWEEN_CORES

enum ascMutexExecuteMode { ASC_LOCK_BLOCK, ASC_LOCK_NON_BLOCK };
inline void asc_lock(pipe_t pipe, uint8_t id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK) {
    if (mode != ASC_LOCK_BLOCK) devicesim::isa::lack(devicesim_text("a mutex that does not block its pipe"));
    devicesim::isa::lock_mutex(pipe, id);
}
inline void asc_unlock(pipe_t pipe, uint8_t id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK) {
    if (mode != ASC_LOCK_BLOCK) devicesim::isa::lack(devicesim_text("a mutex that does not block its pipe"));
    devicesim::isa::unlock_mutex(pipe, id);
}
