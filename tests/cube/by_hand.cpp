// C = A x B for 32 x 48 and 48 x 16, on pointers with the compiler's own functions, and on tensors that are placed by
// hand.
#define __aicore__ [aicore]
#include "kernel_operator.h"

using namespace AscendC;

constexpr int M = 32, K = 48, N = 16;

__aicore__ inline void Order(pipe_t from, pipe_t to) { set_flag(from, to, EVENT_ID4), wait_flag(from, to, EVENT_ID4); }

__aicore__ inline void OnPointers(__gm__ half* a, __gm__ half* b, __gm__ float* c, bool orders) {
    auto *a1 = (__cbuf__ half*)get_imm(0), *b1 = a1 + M * K;
    auto* a2 = (__ca__ half*)get_imm(512);
    auto* b2 = (__cb__ half*)get_imm(1024);
    auto* sums = (__cc__ float*)get_imm(2048);
    copy_gm_to_cbuf_multi_nd2nz_b16(a1, a, 0, 1, M, K, 0, K, M, 1, 0);
    copy_gm_to_cbuf(b1, b, 0, 1, K * N / 16, 0, 0, PAD_NONE);
    Order(PIPE_MTE2, PIPE_MTE1);
    for (int row = 0; row < M / 16; row++)
        load_cbuf_to_ca(a2 + row * 16 * K, a1, row, K / 16, M / 16, 0, 0, false, inc);
    load_cbuf_to_cb_transpose(b2, b1, 0, K / 16, 1, 0, inc, 0);
    if (orders) Order(PIPE_MTE1, PIPE_M);
    mad(sums, a2, b2, M, K, N, 3, false, false, true);
    set_nd_para(1);
    copy_matrix_cc_to_gm(c, sums, 0, N, M, N, M, 3, NoQuant, 0, false, true);
}

template <class T> __aicore__ inline LocalTensor<T> Placed(TPosition position, uint32_t address, uint32_t size) {
    LocalTensor<T> tensor;
    tensor.InitBuffer(address, size);
    tensor.address_.logicPos = uint8_t(position);
    return tensor;
}

__aicore__ inline void OnTensors(__gm__ half* a, __gm__ half* b, __gm__ float* c, bool fits) {
    GlobalTensor<half> left, right;
    GlobalTensor<float> out;
    left.SetGlobalBuffer(a), right.SetGlobalBuffer(b), out.SetGlobalBuffer(c);
    auto a1 = Placed<half>(TPosition::A1, 0, fits ? M * K : M * K / 2), a2 = Placed<half>(TPosition::A2, 0, M * K);
    auto b2 = Placed<half>(TPosition::B2, 0, K * N);
    auto sums = fits ? Placed<float>(TPosition::CO1, 0, M * N) : LocalTensor<float>();
    LocalTensor<half> b1;
    b1.address_.logicPos = uint8_t(TPosition::B1);
    b1.address_.bufferAddr = 2 * M * K;
    DataCopy(a1, left, Nd2NzParams(1, M, K, 0, K, M, 1, 0));
    DataCopy(b1, right, K * N);
    Order(PIPE_MTE2, PIPE_MTE1);
    for (int row = 0; row < M / 16; row++)
        LoadData(a2[row * 16 * K], a1, LoadData2DParams(row, K / 16, M / 16, 0, 0, false, 0));
    LoadData(b2, b1, LoadData2DParams(0, K / 16, 1, 0, 0, true, 0));
    Order(PIPE_MTE1, PIPE_M);
    Mmad(sums, a2, b2, MmadParams(M, N, K, 0, false, true));
    Order(PIPE_M, PIPE_FIX);
    Fixpipe(out, sums, FixpipeParamsV220(N, M, M, N, false));
}

extern "C" __global__ __aicore__ void by_hand(__gm__ half* a, __gm__ half* b, __gm__ float* c, bool raw, bool sound) {
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);
    raw ? OnPointers(a, b, c, sound) : OnTensors(a, b, c, sound);
}
