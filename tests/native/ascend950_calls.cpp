// Mutexes, atomics, caches and group barriers on the 950. Each kernel has a good form, which is number 0, and bad ones.
#include "kernel_operator.h"
using namespace AscendC;

using Ints = GlobalTensor<int32_t>;
__aicore__ Ints Over(GM_ADDR address) { Ints tensor; tensor.SetGlobalBuffer((__gm__ int32_t*)address); return tensor; }
template <pipe_t pipe, class Work> __aicore__ void Locked(bool locks, MutexID id, Work work)
{
    if (locks) Mutex::Lock<pipe>(id);
    work();
    if (locks) Mutex::Unlock<pipe>(id);
}

__aicore__ void Mutexes(GM_ADDR x, GM_ADDR y, int form)
{
    MutexID ids[] = {AllocMutexID(), AllocMutexID()};
    for (int turn = 0; turn < 4; turn++) {
        LocalTensor<int32_t> tile(TPosition::VECCALC, turn % 2 * 32, 8);
        MutexID id = ids[turn % 2];
        Locked<PIPE_MTE2>(true, id, [&] { DataCopy(tile, Over(x)[turn * 8], 8); });
        if (form == 3) Locked<PIPE_MTE2>(true, id, [&] { DataCopy(tile, Over(x)[8 - turn % 2 * 8], 8); });
        Locked<PIPE_V>(form != 1, form == 2 ? 5 : id, [&] { Adds(tile, tile, 1, 8); });
        Locked<PIPE_MTE3>(true, id, [&] { DataCopy(Over(y)[turn * 8], tile, 8); });
    }
    if (form == 4) Mutex::Unlock<PIPE_V>(9);
    if (form == 5) Mutex::Lock<PIPE_V>(9), Locked<PIPE_V>(true, 9, [] {});
    if (form == 6) Mutex::Lock<PIPE_V>(9);
    if (form == 7) SetLoopModePara({2, 1, 32, 32, 0, 0}, DataCopyMVType::OUT_TO_UB);
    if (form == 8) SetLoopModePara({2, 1, 32, 40, 0, 0}, DataCopyMVType::OUT_TO_UB), ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
}

// Each block draws two tickets, and adds to y[31] under a lock of its own making.
__aicore__ void Tickets(GM_ADDR x, GM_ADDR y, int form)
{
    auto* out = (__gm__ int32_t*)y;
    auto* lock = (__gm__ uint32_t*)x + 16;
    for (int each = 0; each < 2; each++) WriteGmByPassDCache(out + AtomicAdd((__gm__ int32_t*)x, 1), int32_t(GetBlockIdx()));
    AtomicMax(out + 30, int32_t(GetBlockIdx()));
    SyncAll();
    while (form != 1 && AtomicCas(lock, 0u, 1u)) {}
    WriteGmByPassDCache(out + 31, ReadGmByPassDCache(out + 31) + 5);
    if (form == 0) AtomicExch(lock, 0u);
}

// Block 0 waits for a flag of block 1, and reads x again, which that has changed.
__aicore__ void Caches(GM_ADDR x, GM_ADDR y, int form)
{
    LocalTensor<int32_t> tile(TPosition::VECCALC, 0, 8);
    auto read = [&] { DataCopy(tile, Over(x), NdDmaParams<int32_t, 1>{{{2}, {1}, {8}}, 0}), PipeBarrier<PIPE_ALL>(); };
    auto* flag = (__gm__ int32_t*)x + 31;
    if (GetBlockIdx() == 0) read();
    SyncAll();
    if (GetBlockIdx() == 1) WriteGmByPassDCache((__gm__ int32_t*)x + 2, 9), WriteGmByPassDCache(flag, -1);
    if (GetBlockIdx()) return;
    while (form != 2 && ReadGmByPassDCache(flag) != -1) {}
    if (form != 1) NdDmaDci();
    read();
    DataCopy(Over(y), tile, 8);
}

// Blocks 0 and 1 each copy a row out, twice over, and block 2 sums the rows in between.
__aicore__ void Groups(GM_ADDR x, GM_ADDR y, int form)
{
    LocalTensor<int32_t> tile(TPosition::VECCALC, 0, 16);
    GroupBarrier<PipeMode::MTE3_MODE> barrier(x, 2, 1);
    for (int round = 0, block = GetBlockIdx(); round < 2; round++, PipeBarrier<PIPE_ALL>()) {
        if (block < 2) {
            Duplicate(tile, 10 * round + block + 1, 8), PipeBarrier<PIPE_ALL>();
            DataCopy(Over(x)[256 + 16 * round + 8 * block], tile, 8);
            barrier.Arrive(block);
        } else {
            if (form != 1) barrier.Wait(0);
            DataCopy(tile, Over(x)[256 + 16 * round], 16), PipeBarrier<PIPE_ALL>();
            Add(tile, tile, tile[8], 8), PipeBarrier<PIPE_ALL>();
            DataCopy(Over(y)[8 * round], tile, 8);
        }
        if (form == 1) return;
    }
}

// Auto-sync does not order an atomic after a copy.
__aicore__ void AfterCopy(GM_ADDR x, GM_ADDR y, int form)
{
    InitOutput(Over(y), 32, 4);
    if (form == 0) PipeBarrier<PIPE_ALL>();
    AtomicAdd((__gm__ int32_t*)y, 3);
}

// Calls with a rule each, on 32 elements of x.
__aicore__ void Rules(GM_ADDR x, GM_ADDR y, int form)
{
    LocalTensor<int32_t> tile(TPosition::VECCALC, 0, 128), other(TPosition::VECCALC, 512, 128), third(TPosition::VECCALC, 1024, 128);
    Duplicate(tile, 0, 128), PipeBarrier<PIPE_ALL>();
    DataCopy(tile, Over(x)[form == 1], NdDmaParams<int32_t, 2>{{{8, 1}, {1, form == 2 ? 3u : 4u}, {4, 8}}, 0}), PipeBarrier<PIPE_ALL>();
    if (form == 3) DataCopyPad<int32_t, PaddingMode::Compact>(tile, Over(x), {3, 40, 0, 0, 0}, {false, 0, 0, 0}), PipeBarrier<PIPE_ALL>();
    Interleave(form == 4 ? tile : other, third, tile, tile, form == 5 ? 127 : 128);
    Cast(other.ReinterpretCast<int4b_t>(), tile.ReinterpretCast<half>(), RoundMode::CAST_RINT, form == 6 ? 7 : 8);
    PipeBarrier<PIPE_ALL>();
    DataCopy(Over(y), tile, 32);
    uint32_t shape[] = {2, 3};
    DumpTensor(tile, 7, 6, ShapeInfo(2, shape)), DumpAccChkPoint(Over(x), 8, 30, 2), asc_dump_gm((__gm__ int32_t*)x + 5, 9, 1);
}

extern "C" __global__ __aicore__ __schedmode__(1) void calls(GM_ADDR x, GM_ADDR y, int32_t which, int32_t form)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIV_1_0);
    void (*const kernels[])(GM_ADDR, GM_ADDR, int) = {Mutexes, Tickets, Caches, Groups, AfterCopy, Rules};
    kernels[which](x, y, form);
}

constexpr bool Tuples()
{
    int first = 0;
    auto items = Std::make_tuple(3, 2.5f, Std::Int<4>{} * Std::Int<2>{});
    Std::get<0>(items) += 1;
    Std::tie(first, Std::ignore, Std::ignore) = items;
    return first == 4 && Std::get<1>(items) == 2.5f && Std::get<2>(items) == 8 && Std::tuple_size_v<decltype(items)> == 3;
}
static_assert(Tuples() && GetVecLen() == 256 && Std::is_floating_point_v<half> && Std::ceil_align(5, 4) == 8);
static_assert(Std::is_same_v<Std::tuple_element<1, Std::tuple<int, float&>>::type, float&>);
