// One kernel with a bad and a good form of each fault. A comment names the line that a finding must point at.
#include "kernel_operator.h"

using namespace AscendC;

struct Affine { float scale; int32_t shift; };
static int32_t own;  // each block has its own copy

constexpr __gm__ float TABLE[12] = {9, 9, 9, 9, 1, 2, 3, 4, 5, 6, 7, 8};

template <HardEvent event> __aicore__ void Sync() { SetFlag<event>(0); WaitFlag<event>(0); }
__aicore__ int Recurse(int depth) { return depth ? Recurse(depth + (depth > 0 ? 1 : -1)) : 0; }  // stack
__aicore__ float Peek(const LocalTensor<float>& tile, bool far) { return tile.GetValue(16 * far); }  // variable
__aicore__ void Clean(const GlobalTensor<float>& gm) { DataCacheCleanAndInvalid<float, CacheLine::SINGLE_CACHE_LINE>(gm); }

extern "C" __global__ __aicore__ __schedmode__(1) void faults(GM_ADDR x, GM_ADDR y, int32_t fault, bool bad, Affine affine)
{
    TPipe pipe;
    TBuf<> buffer;
    TQue<TPosition::VECIN, 1> queue;
    GlobalTensor<float> in, out;
    int32_t block = GetBlockIdx();
    in.SetGlobalBuffer((__gm__ float*)x + block * 16);
    out.SetGlobalBuffer((__gm__ float*)y + block * 16);
    pipe.InitBuffer(buffer, fault == 0 && bad ? 1 << 20 : 128);  // overflow
    pipe.InitBuffer(queue, 1, 32);
    LocalTensor<float> tile = buffer.Get<float>();
    DataCopy(tile, in[fault == 1 && bad ? 8 : 0], 16);  // bounds
    if (fault != 2 || !bad) Sync<HardEvent::MTE2_V>();
    Muls(tile, tile, affine.scale, 16);  // hazard
    PipeBarrier<PIPE_V>();
    Adds(tile, tile, float(affine.shift), 16);
    PipeBarrier<PIPE_V>();
    volatile int32_t zero = !bad;
    switch (fault) {
    case 3: Abs(tile[16 + bad], tile, 8); break;  // misaligned
    case 4: Max(tile, tile, tile[bad * 16], 16); break;  // junk
    case 5: if (bad) queue.DeQue<float>(); break;  // queue
    case 6: if (!bad || block) SyncAll(); break;  // deadlock
    case 7: zero = *(bad ? nullptr : &own); break;  // null
    case 8: zero = 100 / zero; break;  // division
    case 9: while (!zero) {} break;  // endless
    case 10: Recurse(bad); break;
    case 11: zero = ((__gm__ int32_t*)x)[bad ? 32 : 31]; break;  // raw
    case 12: out.SetGlobalBuffer((__gm__ float*)y + (bad ? 0 : block * 16)); break;
    case 13: while (!zero) { PipeBarrier<PIPE_ALL>(); } break;  // busy
    case 14: SetAtomicAdd<float>();  // atomic
        if (bad) return;
        SetAtomicNone();
        break;
    case 15: if (bad) SetFlag<HardEvent::MTE3_V>(1); break;  // flag
    case 16: out.SetValue(0, 1); SyncAll(); if (!bad) Clean(out); PipeBarrier<PIPE_ALL>(); break;  // stale
    case 17: { int32_t four[4] = {}; zero = four[3 + bad]; } break;  // array
    case 18: ascendc_assert(!bad, "bad is %d", bad); break;  // assertion
    case 19: Sync<HardEvent::V_S>(); tile.SetValue(0, Peek(tile, bad) * 0.5f * 2); Sync<HardEvent::S_V>(); break;
    case 20: Sync<HardEvent::V_S>(); if (Peek(tile, bad) > 0) GetBlockNum(); else GetBlockIdx(); break;  // branch
    case 21: Sync<HardEvent::V_S>(); in.GetValue(Peek(tile, bad) > 0); break;  // address
    case 22: Sync<HardEvent::V_S>(); ((__ubuf__ float*)tile.GetPhyAddr())[0] = ((__ubuf__ float*)tile.GetPhyAddr())[16 * bad] + 0; break;  // pointed
    case 23: { TBufPool<TPosition::VECCALC> pool; TBuf<> part; pipe.InitBufPool(pool, 64); pool.InitBuffer(part, 64 + bad); } break;  // pool
    case 24: InitOutput(out, 16, 0.0f); if (!bad) PipeBarrier<PIPE_MTE3>(); break;  // fill
    case 25: in.SetGlobalBuffer((__gm__ float*)TABLE + 4); DataCopy(tile[16], in[bad], 8); Sync<HardEvent::MTE2_S>(); ascendc_assert(bad || tile(23) == 8); break;  // table
    case 26: for (int i = 0; i < 9; i += zero) PipeBarrier<PIPE_ALL>(); break;  // stride
    case 27: for (int i = 0; i < 50 * bad; i++) Duplicate(tile[16], 0.0f, 8, 255, 1, 0), PipeBarrier<PIPE_V>(); break;
    }
    Sync<HardEvent::V_MTE3>();
    Sync<HardEvent::S_MTE3>();
    DataCopy(out, tile, 16);  // race
}

extern "C" __global__ __aicore__ __schedmode__(1) void pointers(GM_ADDR x, GM_ADDR y)
{
    TPipe pipe;
    TBuf<> buffer;
    pipe.InitBuffer(buffer, 32);
    LocalTensor<int32_t> tile = buffer.Get<int32_t>();
    own += GetBlockIdx() + 1;
    *(__ubuf__ int32_t*)tile.GetPhyAddr() = ((__gm__ int32_t*)x)[GetBlockIdx()];
    SyncAll();
    __gm__ int32_t* result = (__gm__ int32_t*)y + 16 * GetBlockIdx();
    *result = tile.GetValue(0);
    *result += own;
}

// Reads junk, as real kernels do, but lets none of it count: the upper bits of a comparison, and a padding lane.
extern "C" __global__ __aicore__ void padding(GM_ADDR x, GM_ADDR y)
{
    TPipe pipe;
    TBuf<> buffer;
    GlobalTensor<float> in;
    pipe.InitBuffer(buffer, 512);
    in.SetGlobalBuffer((__gm__ float*)x);
    LocalTensor<float> tile = buffer.Get<float>();
    DataCopy(tile, in, 8);
    Sync<HardEvent::MTE2_V>();
    CompareScalar(tile[64].ReinterpretCast<uint8_t>(), tile, 1.5f, CMPMODE::GT, 64);
    tile.SetValue(10, tile.GetValue(9) + 1);
    __gm__ int32_t* result = (__gm__ int32_t*)y + 16 * GetBlockIdx();
    *result = tile[64].ReinterpretCast<uint64_t>().GetValue(0) & 0xf;
    result[1] = result[0] + 1;
}

// Reads one element again and again, but waits for nobody.
extern "C" __global__ __aicore__ void search(GM_ADDR x, GM_ADDR y)
{
    GlobalTensor<int32_t> gm;
    gm.SetGlobalBuffer((__gm__ int32_t*)x);
    int32_t run = 1;
    while (gm.GetValue(run) == gm.GetValue(0)) run++;
    ((__gm__ int32_t*)y)[16 * GetBlockIdx()] = run;
}

// y = the sum over a row of (2 ^ x broadcast down 4 rows) * (0, 1, 2, ...), and the rest of y is filled with 5.
extern "C" __global__ __aicore__ void library(GM_ADDR x, GM_ADDR y)
{
    if (GetBlockIdx()) return;
    TPipe first, pipe = first;
    TBuf<> buffer;
    pipe.InitBuffer(buffer, 1024);
    GlobalTensor<float> in, out;
    in.SetGlobalBuffer((__gm__ float*)x);
    out.SetGlobalBuffer((__gm__ float*)y);
    LocalTensor<float> row = buffer.Get<float>(), wide = row[8], ramp = row[40], powers = row[72];
    uint32_t from[] = {1, 8}, to[] = {4, 8};
    DataCopy(row, in, 8);
    Sync<HardEvent::MTE2_V>();
    Power(powers, 2.0f, row, 8);
    BroadCast<float, 2, 0>(wide, powers, to, from);
    CreateVecIndex(ramp, 0.0f, 32);
    Mul(wide, wide, ramp, 32);
    ReduceSum(row, wide, ramp, 32);
    out.SetValue(0, GetAccVal<float>());
    InitOutput(out[16], 16, 5.0f);
}

// Block 1 waits for block 0 by reading a flag again and again.
extern "C" __global__ __aicore__ __schedmode__(1) void polling(GM_ADDR flag, GM_ADDR y)
{
    GlobalTensor<int32_t> gm;
    gm.SetGlobalBuffer((__gm__ int32_t*)flag);
    if (GetBlockIdx() == 0) {
        gm.SetValue(0, 7);
        return;
    }
    while (gm.GetValue(0) == 0) {
        DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(gm);
    }
    *(__gm__ int32_t*)y = 1;
}

void launch(void* stream, uint8_t* x, uint8_t* y) { pointers<<<2, nullptr, stream>>>(x, y); }
