// Signed arithmetic that wraps, and assertions. A comment names each case, and marks the line that a finding blames.
#include "kernel_operator.h"

using namespace AscendC;

__aicore__ int32_t Hash(int32_t seed) { return (seed * 1103515245 + 12345) * 1103515245; }

// `big` is 65536 for a wrap and 0 for none. Either way every access is in bounds.
extern "C" __global__ __aicore__ void wraps(GM_ADDR x, GM_ADDR y, int32_t which, int32_t big)
{
    TPipe pipe;
    TBuf<> buffer, spare;
    GlobalTensor<int32_t> in, out;
    in.SetGlobalBuffer((__gm__ int32_t*)x);
    out.SetGlobalBuffer((__gm__ int32_t*)y);
    pipe.InitBuffer(buffer, 256);
    LocalTensor<int32_t> tile = buffer.Get<int32_t>(), rest = tile[32];
    DataCopy(tile, in, 16);
    PipeBarrier<PIPE_ALL>();
    int32_t most = big ? INT32_MAX : 0, four[4] = {};
    switch (which) {
    case 0: DataCopy(rest, in[big * big], 8); break;  // global offset
    case 1: Duplicate(rest[big * big], 0, 8); break;  // local offset
    case 2: DataCopy(rest, in, big * big + 8); break;  // count
    case 3: DataCopyPad(rest, in, {1, uint32_t((big * big + 8) * sizeof(float)), 0, 0, 0}, {}); break;  // bytes
    case 4: rest(0) = ((__gm__ int32_t*)x)[big * big]; break;  // raw pointer
    case 5: pipe.InitBuffer(spare, big * big + 32); break;  // buffer size
    case 6: for (int32_t i = 0; i < big * big; i++) Duplicate(rest, 0, 8); break;  // loop bound
    case 7: if (big * big < 16) in.GetValue(0); break;  // guard
    case 8: in.GetValue(int64_t(big * big) / 1024); break;  // widened and divided
    case 9: in.GetValue(min(big * big, 8)); break;  // clamped
    case 10: in.GetValue((big * big + 1) % 7); break;  // remainder
    case 11: in.GetValue((most + big) < 0); break;  // sum
    case 12: in.GetValue((-most - big) > 0); break;  // difference
    case 13: in.GetValue(-(-most - !!big) < 0); break;  // negation
    case 14: in.GetValue((int64_t(big) << 32) * big); break;  // 64 bits
    case 15: rest(0) = four[big * big]; break;  // array
    case 16: CreateVecIndex(rest, 0, big * big + 8); break;  // library length
    case 17: {
        int32_t before = Hash(big), offset;
        offset = big * big;  // among harmless wraps
        rest(0) = before + Hash(big + 1);
        in.GetValue(offset);
        break;
    }
    case 18: rest(0) = rest(1); in.GetValue(big * big); break;  // beside junk
    case 19: if (big * big == 0 && big) return; break;  // early end

    case 20: four[0] = big * big; break;  // unused
    case 21: tile(0) = most + big; break;  // stored
    case 22: Adds(tile, tile, most + big, 1); break;  // operand
    case 23: CreateVecIndex(tile, most + big, 1); break;  // library operand
    case 24: *(__ubuf__ int32_t*)tile.GetPhyAddr() = most + big; break;  // stored through a pointer
    case 25: tile(0) = in.GetValue(most + big - big - most + 3); break;  // undone
    case 26: tile(0) = in.GetValue((big * big + 5) & 15); break;  // masked
    case 27: tile(0) = in.GetValue(min((big + 1) * (big + 1), 7)); break;  // clamped alike
    case 28: tile(0) = in.GetValue((uint32_t(big) * uint32_t(big) + 9) % 11); break;  // unsigned
    case 29: rest(0) = rest(1) * big; tile(0) = most + big; break;  // junk that wraps
    }
    PipeBarrier<PIPE_ALL>();
    DataCopy(out, tile, 16);
}

template <class T> __aicore__ void Check(T value)
{
    ASSERT(value.debugOnly == 0);
    ASSERT(value != 4);  // beside one that does not compile
}

extern "C" __global__ __aicore__ void assertions(GM_ADDR y, int32_t n)
{
#ifdef ASCENDC_CPU_DEBUG
    int32_t debugOnly = 0;
#endif
    ASSERT(debugOnly < INT32_MAX);
    ASCENDC_ASSERT(n >= 0 &&
                   debugOnly == 0, { DEBUG_ONLY_LOG("never"); });
    if (n) ASSERT(n != 1); else n = 0;  // bare
    ASSERT(n != 2 && "n must not" " be two");  // joined
    ASCENDC_ASSERT(n != 3, {  // logged
        KERNEL_LOG(KERNEL_ERROR, "no threes\n");
        return;
    });
    Check(n);
    ASSERT(n < 9)
    *(__gm__ int32_t*)y = 1;
}
