// Rows of 5 floats, 8 apart in global memory, pass through UB in the C API's own terms.
#include "c_api/asc_simd.h"

__simd_vf__ inline void AddOne(__ubuf__ float* values, uint32_t count) {
    vector_float some;
    vector_bool mask = asc_update_mask_b32(count);
    asc_loadalign(some, values);
    asc_add_scalar(some, some, 1.f, mask);
    asc_storealign(values, some, mask);
}

extern "C" __global__ __aicore__ void rows(__gm__ float* x, __gm__ float* y, uint32_t stride, uint32_t width, bool waits) {
    __ubuf__ float values[64];
    asc_init();
    asc_set_copy_pad_val(-1.f);
    asc_lock(PIPE_MTE2, 1);
    asc_copy_gm2ub_align(values, x, 3, 20, 0, 0, true, asc_load_l2_cache_mode::NOTALLOC_KEEP, 32, stride);
    asc_unlock(PIPE_MTE2, 1);
    asc_lock(PIPE_V, 1);
    asc_vf_call<AddOne>(values, 64);
    asc_unlock(PIPE_V, 1);
    if (waits) asc_sync_notify(PIPE_V, PIPE_MTE3, EVENT_ID0), asc_sync_wait(PIPE_V, PIPE_MTE3, EVENT_ID0);
    asc_copy_ub2gm_align(y, values, 3, 4 * width, 0, 32, stride);
}
