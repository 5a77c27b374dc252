// The kernel that simt_speed.py times.
#include "kernel_operator.h"
#include "simt_api/asc_simt.h"

__simt_vf__ __aicore__ LAUNCH_BOUND(1024) inline void Double(__gm__ float* x, __gm__ float* z, uint32_t length) {
    for (uint32_t index = threadIdx.x; index < length; index += blockDim.x) z[index] = x[index] * 2;
}

// Every element costs one load and one store of global memory.
extern "C" __global__ __aicore__ void doubled(GM_ADDR x, GM_ADDR z, uint32_t length) {
    asc_vf_call<Double>(dim3(1024), (__gm__ float*)x, (__gm__ float*)z, length);
}
