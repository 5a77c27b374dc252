// How compiled code is run. A comment names each case, and marks the line that a finding must point at.
#include <cstdio>
#include "kernel_operator.h"
using namespace AscendC;

using Ints = GlobalTensor<int32_t>;
__aicore__ Ints Over(GM_ADDR address) { Ints tensor; tensor.SetGlobalBuffer((__gm__ int32_t*)address); return tensor; }
__aicore__ void Refresh(const Ints& tensor) { DataCacheCleanAndInvalid<int32_t, CacheLine::ENTIRE_DATA_CACHE>(tensor); }
__aicore__ int32_t Fresh(const Ints& tensor, int at) { Refresh(tensor); return tensor.GetValue(at); }
__aicore__ void Drain() { PipeBarrier<PIPE_ALL>(); }

// Block 1 fills `data` and then raises two flags. Block 0 waits in some way, and copies `data` to `y`.
extern "C" __global__ __aicore__ __schedmode__(1) void polls(GM_ADDR flags, GM_ADDR data, GM_ADDR y, int32_t which, bool late)
{
    LocalTensor<int32_t> tile(TPosition::VECCALC, 0, 32);
    Ints flag = Over(flags);
    if (GetBlockIdx() == 1) {
        Duplicate(tile, 7, 32), Drain();
        DataCopy(Over(data), tile, 8), Drain();
        DataCopy(flag, tile, 32), Drain();
    }
    // With `late`, block 0 is held up by a third block, which tells it nothing, so its first look succeeds.
    if (late && GetBlockIdx() == 2) Duplicate(tile, 1, 8), Drain(), DataCopy(flag[64], tile, 8);
    if (GetBlockIdx()) return;
    while (late && !Fresh(flag, 64)) {}
    int32_t seen = 0;
    switch (which) {
    case 0: while (!seen) seen = Fresh(flag, 0); break;  // through a helper
    case 1: for (int spins = 0; Fresh(flag, 0) != 7; spins++) {} break;  // for loop that counts
    case 2: seen = flag.GetValue(0); while (seen < 7) Refresh(flag), seen = flag.GetValue(0); break;  // first read apart
    case 3: do DataCopy(tile, flag, 8), Drain(); while (tile.GetValue(0) == 0); break;  // by a copy
    case 4: while (seen != 14) { Refresh(flag), seen = 0; for (int at = 0; at < 32; at += 16) seen += flag(at); } break;  // two flags
    case 5: again: Refresh(flag); if (!*(volatile __gm__ int32_t*)flags) goto again; break;  // goto and a pointer
    case 6: seen = Fresh(flag, 0); break;  // one look
    case 7: for (int at = 0; at < 32; at++) seen += Fresh(flag, at); break;  // a scan
    case 8: while (!flag.GetValue(96)) {} break;  // never afresh
    }
    DataCopy(tile, Over(data), 8), Drain();
    DataCopy(Over(y), tile, 8);
}

// Loops of scalar accesses, most of which never reach Python one by one. x and y have 256 elements.
extern "C" __global__ __aicore__ void runs(GM_ADDR x, GM_ADDR y, int32_t which, bool bad)
{
    LocalTensor<int32_t> tile(TPosition::VECCALC, 0, 256), next(TPosition::VECCALC, 1024, 256);
    Ints in = Over(x), out = Over(y);
    auto* raw = (__ubuf__ int32_t*)tile.GetPhyAddr();
    if (GetBlockIdx() && which != 6) return;
    DataCopy(tile, in, 248), Drain();  // the last 8 elements are junk
    int32_t sum = 0;
    switch (which) {
    case 0:
        Duplicate(tile[200], 1, 8);
        if (!bad) Drain();
        for (int i = 0; i < 248; i++) sum += tile.GetValue(i);  // hazard in mid-run
        break;
    case 1:
        Duplicate(tile[200], 1, 8);
        for (int i = 0; i < 40; i++) sum += raw[(i * 37 + !bad * 8) % 40 * 5 + 6 * bad];  // hazard among scattered reads
        break;
    case 2: for (int i = 0; i < 256 + bad; i++) next.SetValue(i, i); break;  // past a buffer
    case 3: for (int i = 0; i < 256 + bad; i++) sum += in.GetValue(i); break;  // past a tensor
    case 4:
        sum = tile.GetValue(247 + bad);  // junk stored in a run
        for (int i = 0; i < 9; i++) next.SetValue(i, i == 5 ? sum : 0);
        for (int i = 0; i < 9; i++) tile.SetValue(i, next.GetValue(i));
        break;
    case 5:
        sum = tile.GetValue(247 + bad);  // junk stored to global memory
        for (int i = 0; i < 9; i++) out.SetValue(i, i == 5 ? sum : 0);
        return;
    case 6:
        for (int i = 0; i < 128 + bad * !GetBlockIdx(); i++) out.SetValue(128 * GetBlockIdx() + i, i);  // race at the end of a run
        return;
    case 7:
        for (int i = 0; i < 64; i++) sum += out.GetValue(i);
        Drain(), DataCopy(out[40], tile, 8), Drain();
        if (!bad) Refresh(out);
        for (int i = 0; i < 64; i++) sum += out.GetValue(i);  // stale line in a run
        return;
    case 8:
        sum = tile.GetValue(247 + bad);
        for (int i = 0; i < 9; i++) next.GetValue(0), next.SetValue(i < 5 ? i : sum & 1, 0);  // junk as an index in a run
        break;
    }
    Drain(), DataCopy(out, tile, 248);
}

// y[i] = x[i] + y[i - 1], forwards through one pointer and read back through another. x may be y.
extern "C" __global__ __aicore__ void prefix_sums(GM_ADDR x, GM_ADDR y, int32_t count)
{
    struct Pair { int32_t first, second; };
    Ints in = Over(x);
    auto* out = (__gm__ int32_t*)y;
    out[0] = in.GetValue(0);
    for (int i = 1; i < count; i++) out[i] = in.GetValue(i) + out[i - 1];
    *(__gm__ Pair*)(out + count) = *(__gm__ Pair*)(out + count - 2);
}

// Only the first 8 lanes are compared rightly, and their bits go through a scalar with the other 56.
extern "C" __global__ __aicore__ void mask_through_scalar(GM_ADDR x, GM_ADDR y, int32_t shift)
{
    LocalTensor<float> tile(TPosition::VECCALC, 0, 64);
    LocalTensor<uint64_t> bits(TPosition::VECCALC, 256, 8);
    GlobalTensor<float> in = Over(x).ReinterpretCast<float>(), out = Over(y).ReinterpretCast<float>();
    DataCopy(tile, in, 8), Drain();
    CompareScalar(bits.ReinterpretCast<uint8_t>(), tile, 2.0f, CMPMODE::GT, 64), Drain();
    bits.SetValue(4, bits.GetValue(0) >> shift), Drain();
    Select(tile, bits[4].ReinterpretCast<uint8_t>(), tile, -1.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64), Drain();
    DataCopy(out, tile, 8);
}

struct Counter { int32_t value; Counter() : value(40 + GetBlockIdx()) {} } counter;
struct Members { int32_t set, tail; float sum; };
__aicore__ float Sum(bool bad) { float sum; if (!bad) sum = 0; for (int i = 0; i < 3; i++) sum += i; return sum; }
__aicore__ void Deep(int32_t length) { volatile char* room = (char*)__builtin_alloca(length); room[0] = 1; }  // huge frame

extern "C" __global__ __aicore__ void variables(GM_ADDR y, int32_t which, bool bad)
{
    LocalTensor<int32_t> tile(TPosition::VECCALC, 0, 16);
    Ints out = Over(y)[16 * GetBlockIdx()];
    Members members;
    int64_t dims[8], *dim = dims;
    if (!bad) members.tail = 0;
    switch (which) {
    case 0: for (int i = 0; i < (bad ? 4096 : 8); i++) dim[i + 64 * bad] = 1; break;  // array overrun by 32 KiB
    case 1: *(bad ? (int64_t*)malloc(8) : dim) = 1; break;  // wild store
    case 2: Deep(bad ? 8 << 20 : 64); break;
    case 3: Duplicate(tile, 0, 8 + members.tail); break;  // unset length
    case 4: if (members.tail) Drain();
        out.GetValue(0); break;  // unset condition
    case 5: out.SetValue(1, Sum(bad) > 1e9f); break;  // unset sum
    }
    out.SetValue(0, counter.value++);
}

// Each kind of core writes its own line.
extern "C" __global__ __aicore__ void kinds_of_core(GM_ADDR y)
{
#ifdef MIXED
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);
#endif
    std::integral_constant<int32_t, g_coreType> kind;
#if defined(__DAV_C220_CUBE__) && defined(__DAV_CUBE__)
    Over(y).SetValue(0, kind + 10);
#elif defined(__DAV_C220_VEC__) && defined(__DAV_VEC__)
    if ASCEND_IS_AIV { Over(y).SetValue(16 + 16 * GetSubBlockIdx(), kind + 20); }
#endif
}

extern "C" __global__ __aicore__ void prints(int64_t big)
{
    ::printf("plain %d\n", 1);
    AscendC::printf("%s %u %x %.1f\n", "typed", int8_t(-1), big, half(2.5f));
}
