// Correct kernels. In three of them an argument plants one fault, on the line that has its name in a comment.
#include "kernel_operator.h"

using namespace AscendC;

enum Fault { NONE, OPERATOR, STRIDE, CONSTANT, CAST, TAIL, DIVISOR };

template <class T> __aicore__ GlobalTensor<T> Global(GM_ADDR address, int offset = 0) {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T*)address + offset);
    return tensor;
}

constexpr int ROWS = 4, COLUMNS = 200;  // of each block

#if KERNEL == 1
// y = round(100 * (x - mean(x)) * gain) for each row of x, which is half. `spare` gets 2 * x.
extern "C" __global__ __aicore__ void classic(GM_ADDR x, GM_ADDR gain, GM_ADDR y, GM_ADDR spare, int64_t fault) {
    const int first = GetBlockIdx() * ROWS * COLUMNS;
    LocalTensor<half> in(TPosition::VECIN, 0, 256);
    LocalTensor<float> wide(TPosition::VECCALC, 1024, 256), gains(TPosition::VECCALC, 2048, 256);
    LocalTensor<float> sum(TPosition::VECCALC, 3072, 8), scratch(TPosition::VECCALC, 4096, 256);
    LocalTensor<float> twice(TPosition::VECCALC, 5120, 256);
    LocalTensor<int32_t> out(TPosition::VECOUT, 6144, 256);
    DataCopy(gains, Global<float>(gain), COLUMNS);
    for (int row = 0; row < ROWS; row++) {
        const DataCopyExtParams whole = {1, COLUMNS * sizeof(half), 0, 0, 0};
        if (fault != STRIDE) DataCopyPad(in, Global<half>(x, first + row * COLUMNS), whole, {});
        else DataCopyPad(in, Global<half>(x, first + row * (COLUMNS - 8)), whole, {});  // classic STRIDE
        PipeBarrier<PIPE_ALL>();
        Cast(wide, in, RoundMode::CAST_NONE, COLUMNS), PipeBarrier<PIPE_V>();
        Muls(twice, wide, 2.0f, COLUMNS);  // classic UNRELATED
        if (fault != TAIL) ReduceSum(sum, wide, scratch, COLUMNS);
        else ReduceSum(sum, wide, scratch, COLUMNS / 64 * 64);  // classic TAIL
        PipeBarrier<PIPE_ALL>();
        const float mean = sum.GetValue(0) / COLUMNS;
        Adds(wide, wide, -mean, COLUMNS), PipeBarrier<PIPE_V>();
        if (fault != OPERATOR) Mul(wide, wide, gains, COLUMNS);
        else Add(wide, wide, gains, COLUMNS);  // classic OPERATOR
        PipeBarrier<PIPE_V>();
        if (fault != CONSTANT) Muls(wide, wide, 100.0f, COLUMNS);
        else Muls(wide, wide, 10.0f, COLUMNS);  // classic CONSTANT
        PipeBarrier<PIPE_V>();
        if (fault != CAST) Cast(out, wide, RoundMode::CAST_RINT, COLUMNS);
        else Cast(out, wide, RoundMode::CAST_FLOOR, COLUMNS);  // classic CAST
        PipeBarrier<PIPE_ALL>();
        DataCopy(Global<int32_t>(y, first + row * COLUMNS), out, COLUMNS);
        DataCopy(Global<float>(spare, first + row * COLUMNS), twice, COLUMNS);
        PipeBarrier<PIPE_ALL>();
    }
}

#elif KERNEL == 2
using namespace AscendC::Reg;

constexpr uint32_t LANES = 64, PITCH = 256;

__simd_vf__ inline void Normalise(__ubuf__ float* y, __ubuf__ float* x, __ubuf__ float* spare, int fault) {
    RegTensor<float> value, sum, twice;
    MaskReg all = CreateMask<float>(), mask;
    uint32_t remaining = COLUMNS;
    Duplicate(sum, 0);
    for (uint16_t at = 0; at < PITCH / LANES; at++) {
        mask = UpdateMask<float>(remaining);
        LoadAlign(value, x + at * LANES);
        Muls(twice, value, 2.0f, mask);  // registers UNRELATED
        StoreAlign(spare + at * LANES, twice, mask);
        if (fault != OPERATOR) Mul(value, value, value, mask);
        else Abs(value, value, mask);  // registers OPERATOR
        Add(sum, sum, value, all);
    }
    Reduce(sum, sum, all);
    if (fault != CONSTANT) Muls(sum, sum, 1.0f / COLUMNS, all);
    else Muls(sum, sum, 1.0f / PITCH, all);  // registers CONSTANT
    if (fault == DIVISOR) Adds(sum, sum, -1000.0f, all);
    Sqrt(sum, sum, all);  // registers DIVISOR
    Duplicate(sum, sum, all);
    remaining = COLUMNS;
    for (uint16_t at = 0; at < PITCH / LANES; at++) {
        mask = UpdateMask<float>(remaining);
        if (fault != STRIDE) LoadAlign(value, x + at * LANES);
        else LoadAlign(value, x + at * LANES / 2);  // registers STRIDE
        Div(value, value, sum, mask);
        if (fault != TAIL) StoreAlign(y + at * LANES, value, mask);
        else if (at < COLUMNS / LANES) StoreAlign(y + at * LANES, value, mask);  // registers TAIL
    }
}

// y = x / sqrt(mean(x * x)) for each row. `spare` gets 2 * x.
extern "C" __global__ __aicore__ void registers(GM_ADDR x, GM_ADDR y, GM_ADDR spare, int64_t fault) {
    LocalTensor<float> in(TPosition::VECIN, 0, PITCH), out(TPosition::VECOUT, 1024, PITCH);
    LocalTensor<float> twice(TPosition::VECOUT, 2048, PITCH);
    for (int row = GetBlockIdx() * ROWS; row < (GetBlockIdx() + 1) * ROWS; row++) {
        DataCopy(in, Global<float>(x, row * COLUMNS), COLUMNS);
        PipeBarrier<PIPE_ALL>();
        asc_vf_call<Normalise>((__ubuf__ float*)out.GetPhyAddr(), (__ubuf__ float*)in.GetPhyAddr(),
                               (__ubuf__ float*)twice.GetPhyAddr(), fault);
        PipeBarrier<PIPE_ALL>();
        DataCopy(Global<float>(y, row * COLUMNS), out, COLUMNS);
        DataCopy(Global<float>(spare, row * COLUMNS), twice, COLUMNS);
        PipeBarrier<PIPE_ALL>();
    }
}

#elif KERNEL == 4
__simt_vf__ inline void Halve(__ubuf__ float* halves, __gm__ float* x) { halves[threadIdx.x] = x[threadIdx.x] / 2; }

// Threads halve 256 elements, and then the scalar unit adds 1 to each, `rounds` times.
extern "C" __global__ __aicore__ void threads_and_scalars(GM_ADDR x, GM_ADDR y, int64_t rounds) {
    LocalTensor<float> values(TPosition::VECCALC, 0, 256);
    asc_vf_call<Halve>(dim3(256), (__ubuf__ float*)values.GetPhyAddr(), (__gm__ float*)x);
    for (int round = 0; round < rounds; round++) {
        PipeBarrier<PIPE_ALL>();
        for (int at = 0; at < 256; at++) values.SetValue(at, values.GetValue(at) + 1);
    }
    PipeBarrier<PIPE_ALL>();
    DataCopy(Global<float>(y), values, 256);
}

#else
constexpr uint16_t M = 16, N = 32, K = 96, STEP = 32, FRACTAL = 256;

// y = a @ b.T + 1, where the cube core leaves the product in `product` for a vector core.
extern "C" __global__ __aicore__ void cube(GM_ADDR a, GM_ADDR b, GM_ADDR product, GM_ADDR y, int64_t fault) {
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_1);
    if ASCEND_IS_AIC {
        LocalTensor<half> a1(TPosition::A1, 0, M * STEP), b1(TPosition::B1, 4096, N * STEP);
        LocalTensor<half> a2(TPosition::A2, 0, M * STEP), b2(TPosition::B2, 0, N * STEP);
        LocalTensor<float> sums(TPosition::CO1, 0, M * N);
        for (int k = 0; k < K; k += STEP) {
            const Nd2NzParams ofA = {1, M, STEP, 0, K, M, 1, 0}, tooClose = {1, M, STEP, 0, K - 16, M, 1, 0};
            if (fault != STRIDE) DataCopy(a1, Global<half>(a, k), ofA);
            else DataCopy(a1, Global<half>(a, k), tooClose);  // cube STRIDE
            DataCopy(b1, Global<half>(b, k), Nd2NzParams{1, N, STEP, 0, K, N, 1, 0});
            PipeBarrier<PIPE_ALL>();
            LoadData(a2, a1, LoadData2DParams{0, M * STEP / FRACTAL, 1, 0, 0, false, 0});
            LoadData(b2, b1, LoadData2DParams{0, N * STEP / FRACTAL, 1, 0, 0, false, 0});
            PipeBarrier<PIPE_ALL>();
            if (fault != TAIL || k + STEP < K) Mmad(sums, a2, b2, MmadParams(M, N, STEP, 0, false, k == 0));
            else Mmad(sums, a2, b2, MmadParams(M, N, STEP / 2, 0, false, false));  // cube TAIL
            PipeBarrier<PIPE_ALL>();
        }
        if (fault != OPERATOR) Fixpipe(Global<float>(product), sums, FixpipeParamsV220(N, M, M, N, false));
        else Fixpipe(Global<float>(product), sums, FixpipeParamsV220(N, M, M, N, true));  // cube OPERATOR
        CrossCoreSetFlag<2, PIPE_FIX>(0);
    } else {
        LocalTensor<float> local(TPosition::VECIN, 0, M * N), unused(TPosition::VECCALC, 4096, M * N);
        CrossCoreWaitFlag(0);
        DataCopy(local, Global<float>(product), M * N);
        PipeBarrier<PIPE_ALL>();
        Abs(unused, local, M * N), PipeBarrier<PIPE_V>();  // cube UNRELATED
        Adds(local, local, 1.0f, M * N);
        PipeBarrier<PIPE_ALL>();
        DataCopy(Global<float>(y), local, M * N);
    }
}
#endif
