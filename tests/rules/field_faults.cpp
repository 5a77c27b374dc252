// Faults of kinds that have shipped in real operators. Each kernel has its bad and its good form.
#include "kernel_operator.h"
using namespace AscendC;

template <class T> __aicore__ GlobalTensor<T> Global(GM_ADDR address) {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T*)address);
    return tensor;
}

__aicore__ void Normalise(GM_ADDR x, GM_ADDR y, bool bad) {
    LocalTensor<float> variance(TPosition::VECCALC, 0, 64), scale(TPosition::VECCALC, 256, 64);
    DataCopy(variance, Global<float>(x), 64);
    Duplicate(scale, 1.0f, 64);
    PipeBarrier<PIPE_ALL>();
    bad ? Rsqrt(variance, variance, 64) : Sqrt(variance, variance, 64);
    bad ? Mul(scale, scale, variance, 64) : Div(scale, scale, variance, 64);
    PipeBarrier<PIPE_ALL>();
    DataCopy(Global<float>(y), scale, 64);
}

__aicore__ void PassOnThirteen(GM_ADDR x, GM_ADDR y, bool bad) {
    LocalTensor<float> row(TPosition::VECCALC, 0, 16);
    DataCopy(row, Global<float>(x), 16);
    PipeBarrier<PIPE_ALL>();
    if (bad) DataCopy(Global<float>(y), row, 13);
    else DataCopyPad(Global<float>(y), row, DataCopyExtParams{1, 13 * sizeof(float), 0, 0, 0});
}

// The rows of a huge table are kept in a ring of five, so the wrapped offset is in bounds too.
__aicore__ void FetchFromRing(GM_ADDR x, GM_ADDR y, int32_t row, bool bad) {
    int32_t pitch = 1 << 20;
    int64_t offset = bad ? int64_t(row * pitch) : int64_t(row) * pitch;
    LocalTensor<float> values(TPosition::VECCALC, 0, 8);
    DataCopy(values, Global<float>(x)[offset % 5 * 8], 8);
    PipeBarrier<PIPE_ALL>();
    DataCopy(Global<float>(y), values, 8);
}

__aicore__ void NegateWithTheMaskAsItIs(GM_ADDR x, GM_ADDR y, bool bad) {
    if (!bad) InitSocState();
    LocalTensor<float> values(TPosition::VECCALC, 0, 64);
    DataCopy(values, Global<float>(x), 64);
    PipeBarrier<PIPE_ALL>();
    Muls<float, false>(values, values, -1.0f, MASK_PLACEHOLDER, 1, {1, 1, 8, 8});
    PipeBarrier<PIPE_ALL>();
    DataCopy(Global<float>(y), values, 64);
}

extern "C" __global__ __aicore__ void field_fault(GM_ADDR x, GM_ADDR y, int32_t which, int32_t row, bool bad) {
    switch (which) {
    case 0: return Normalise(x, y, bad);
    case 1: return PassOnThirteen(x, y, bad);
    case 2: return FetchFromRing(x, y, row, bad);
    case 3: return NegateWithTheMaskAsItIs(x, y, bad);
    case 4: return SetVectorMask<float>(3);  // the kernel that ran before
    }
}
