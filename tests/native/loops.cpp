// A loop that has long run as it should, and then meets one change that its calls do not show.
#include "kernel_operator.h"
using namespace AscendC;

constexpr int TILE = 64, TILES = 24, LATE = 20;

extern "C" __global__ __aicore__ void late_change(GM_ADDR x, GM_ADDR y, uint32_t change) {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::VECOUT, 1> out;
    TBuf<> plain, more;
    pipe.InitBuffer(in, 1, TILE * sizeof(half));
    pipe.InitBuffer(out, 1, TILE * sizeof(half));
    pipe.InitBuffer(plain, TILE * sizeof(half));
    GlobalTensor<half> from, to;
    from.SetGlobalBuffer((__gm__ half*)x);
    to.SetGlobalBuffer((__gm__ half*)y);
    auto ones = plain.Get<half>();
    Duplicate(ones, half(1), TILE);
    PipeBarrier<PIPE_V>();
    for (int tile = 0; tile < TILES; tile++) {
        int now = tile == LATE ? change : -1, read = tile * TILE, written = tile * TILE;
        auto source = from[read], target = to[written];
        auto a = in.AllocTensor<half>();
        switch (now) {
        case 1: source = from[TILES * TILE - 16]; break;  // a read past the end
        case 2: target = to[TILES * TILE - 16]; break;  // a write past the end
        case 3: source.SetGlobalBuffer((__gm__ half*)(x + 1)); break;  // a read inside an element
        case 4: SetAtomicAdd<half>(); break;  // an atomic mode
        case 5: WaitFlag<HardEvent::MTE3_MTE2>(5); break;  // a stalled load
        case 6: WaitFlag<HardEvent::MTE3_V>(5); break;  // a stalled vector pipe
        case 7: pipe.InitBuffer(more, 200 << 10); break;  // an overflow of UB
        case 8: ReduceMax(ones[16], ones, ones, TILE); break;  // junk in a source
        case 9: SetMaskCount(); break;  // a counter mode
        }
        in.HasIdleBuffer();  // its answer ends the batch, so that the next one is the same each time
        DataCopy(a, source, TILE);
        in.EnQue(a);
        a = in.DeQue<half>();
        auto b = out.AllocTensor<half>();
        if (now == 11) in.FreeTensor(a);  // a source that is freed
        if (now == 10) DataCopy(ones, from, TILE);  // a load with no flag
        in.HasIdleBuffer();
        Add(b, a, ones, TILE);
        PipeBarrier<PIPE_V>();
        Muls(b, b, half(2), TILE);
        PipeBarrier<PIPE_V>();
        Abs(b, b, TILE);
        out.EnQue(b);
        in.HasIdleBuffer();
        if (now != 11) in.FreeTensor(a);
        if (now == 5) SetFlag<HardEvent::MTE3_MTE2>(5);
        if (now == 6) SetFlag<HardEvent::MTE3_V>(5);
        if (now != 12) out.DeQue<half>();  // a tensor that is still in its queue
        in.HasIdleBuffer();
        DataCopy(target, b, TILE);
        in.HasIdleBuffer();
        if (now == 12) out.DeQue<half>();
        out.FreeTensor(b);
    }
    SetAtomicNone();
}
