// The toolkit's library and the sorting instructions. Each routine works on a copy of x, and its result goes to y.
#include "kernel_operator.h"
#include "adv_api/hccl/hccl.h"  // devicesim lacks it, and nothing here needs it

using namespace AscendC;

constexpr uint32_t SIZE = 512;

template <class T> __aicore__ void SortTwice(LocalTensor<T> scores, LocalTensor<float> y, LocalTensor<float> spare, bool whole, bool suspend)
{
    LocalTensor<uint32_t> indices = spare.ReinterpretCast<uint32_t>();
    LocalTensor<T> sorted = spare[128].ReinterpretCast<T>(), merged = spare[256].ReinterpretCast<T>(), joined;
    CreateVecIndex(indices.ReinterpretCast<int32_t>(), 0, 64);
    Concat(joined, scores, sorted, 4);
    if (whole) {
        Sort<T, true>(merged, joined, indices, sorted, 2);
    } else {
        uint16_t lengths[4] = {32, 32};
        uint32_t taken[4] = {};
        MrgSortSrcList<T> lists(sorted, sorted[GetSortOffset<T>(32)], sorted, sorted);
        Sort32(sorted, scores, indices, 2);
        if (suspend) {
            MrgSort<T, true>(merged, lists, lengths, taken, 0b11, 1);
            y.SetValue(0, taken[0]), y.SetValue(1, taken[1]);
            return;
        }
        MrgSort(merged, lists, MrgSort4Info(lengths, false, 0b11, 1));
    }
    Extract(scores, indices, merged, 2);
    Cast(y, indices.ReinterpretCast<int32_t>(), RoundMode::CAST_NONE, 64);
}

extern "C" __global__ __aicore__ void routines(GM_ADDR input, GM_ADDR output, int32_t routine)
{
    TPipe pipe;
    TBuf<> buffer;
    GlobalTensor<float> in, out;
    pipe.InitBuffer(buffer, 3 * SIZE * sizeof(float));
    in.SetGlobalBuffer((__gm__ float*)input);
    out.SetGlobalBuffer((__gm__ float*)output);
    LocalTensor<float> x = buffer.Get<float>(), y = x[SIZE], spare = y[SIZE];
    LocalTensor<uint8_t> work = spare.ReinterpretCast<uint8_t>();
    DataCopy(x, in, 64);
    Duplicate(y, 0.0f, 64);
    PipeBarrier<PIPE_ALL>();
    uint32_t shape[] = {4, 13};
    switch (routine) {
    case 0: SortTwice(x, y, spare, true, false); break;
    case 1: SortTwice(x, y, spare, false, false); break;
    case 2: SortTwice(x, y, spare, false, true); break;
    case 3:
        Cast(x[64].ReinterpretCast<half>(), x, RoundMode::CAST_NONE, 64);
        SortTwice(x[64].ReinterpretCast<half>(), y, spare, false, false);
        break;
    case 4: ReduceSum<float, Pattern::Reduce::AR, true>(y, x, shape, true); break;
    case 5: ReduceMax<float, Pattern::Reduce::RA>(y, x, work, shape, true); break;
    case 6: Mean(y, x, MeanParams{4, 16, 13}); break;
    case 7: SoftMax<float, true>(y, x, work, SoftMaxTiling{}, {4, 16, 4, 13}); break;
    case 8: SoftMax(spare, y, y[32], x, SoftMaxTiling{4, 16}); break;
    case 9: CumSum<float, CumSumConfig{false, false, false}>(y, spare, x, {4, 16}); break;
    case 10:
        for (int i = 0; i < 64; i++) work.SetValue(i, i % 3);
        SelectWithBytesMask(y, x, 9.0f, work, work[64], {2, 16, 32});
        break;
    case 11: Gelu(y, x, 64); break;
    case 12: Swish(y, x, 64, 2.0f); break;
    case 13: ClampMax(y, x, work, 0.5f, 64); break;
    case 14: Frac(y, x, 64); break;
    case 15: {
        // More queue buffers pass through the pool than there are event ids, and a second pool shares its bytes.
        TBufPool<TPosition::VECCALC> pool, other;
        TQue<TPosition::VECIN, 1> queue;
        TBuf<> alias;
        pipe.InitBufPool(pool, 256);
        pipe.InitBufPool(other, 256, pool);
        for (int i = 0; i < 10; i++) {
            pool.InitBuffer(queue, 1, 256);
            LocalTensor<float> tile = queue.AllocTensor<float>();
            Adds(tile, x, float(i), 64);
            queue.FreeTensor(tile);
            pool.Reset();
        }
        other.InitBuffer(alias, 256);
        Abs(y, alias.Get<float>(), 64);
    } break;
    case 16:
        x.SetSize(64), y.SetSize(64);
        y = x * x;
        work = y > x;
        Select(y, work, y, x, SELMODE::VSEL_TENSOR_TENSOR_MODE, 64);
        break;
    case 17: Abs(spare, x, 64); SoftmaxGrad(y, spare, x, work[256], SoftMaxTiling{4, 16}); break;
    case 18: SoftmaxGrad(y, x, x, SoftMaxTiling{}, true, {4, 16, 4, 13}); break;
    case 19: y.SetValue(0, Cast(Cast(1.01f))); break;
    case 20: Exp<float, 10>(y, x, 64); break;
    case 21: Sort32(y, x[48], x.ReinterpretCast<uint32_t>(), 1); break;  // half of its scores are junk
    }
    PipeBarrier<PIPE_ALL>();
    DataCopy(out, y, 64);
}
