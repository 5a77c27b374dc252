// On the 950 a vector core puts the factor into L1, and the cube core puts its products into UB.
#include "kernel_operator.h"

using namespace AscendC;

template <HardEvent event> __aicore__ inline void Order() { SetFlag<event>(EVENT_ID4), WaitFlag<event>(EVENT_ID4); }

constexpr int ROUNDS = 3, SIDE = 32, TILE = SIDE * SIDE;
constexpr uint16_t STAGED = 0, FILLED = 1, EMPTIED = 2;
constexpr FixpipeConfig TO_UB = {CO2Layout::ROW_MAJOR, true};
enum Fault { NONE, STAGED_TOO_EARLY, RUNS_AHEAD, LAST_WAIT_LEFT_OUT, WAITS_ON_ANOTHER_PIPE, BOTH_STAGE, HALF_LOADED, PAST_UB };

// `halves` is dualDstCtl. With 0, the second vector core gets all.
extern "C" __global__ __mix__(1, 2) void direct(GM_ADDR x, GM_ADDR y, int halves, int fault) {
    const int share = halves ? TILE / 2 : TILE;
    LocalTensor<half> staged(TPosition::A1, 0, TILE);
    LocalTensor<float> part(TPosition::VECCALC, 0, fault == PAST_UB ? share - 8 : share);
    if ASCEND_IS_AIC {
        LocalTensor<half> left(TPosition::A2, 0, TILE), right(TPosition::B2, 0, TILE);
        LocalTensor<float> sums(TPosition::CO1, 0, TILE);
        CrossCoreWaitFlag<2, PIPE_MTE1>(STAGED);
        for (auto& side : {left, right}) LoadData(side, staged, LoadData2DParamsV2(0, 0, 2, 2, 2, 2, false, 0));
        Order<HardEvent::MTE1_M>();
        FixpipeParamsArch3510<> out(SIDE, SIDE, SIDE, halves == 2 ? SIDE / 2 : SIDE);
        out.dualDstCtl = halves, out.subBlockId = true;
        for (int round = 0; round < ROUNDS; round++) {
            Mmad(sums, left, right, MmadParams(SIDE, SIDE, SIDE, 0, false, !round));
            Order<HardEvent::M_FIX>();
            if (round && fault != RUNS_AHEAD) CrossCoreWaitFlag<2, PIPE_FIX>(EMPTIED);
            PipeBarrier<PIPE_FIX>();
            Fixpipe<float, float, TO_UB>(part, sums, out);
            if (fault != LAST_WAIT_LEFT_OUT || round + 1 < ROUNDS) CrossCoreSetFlag<2, PIPE_FIX>(FILLED);
            Order<HardEvent::FIX_M>();
        }
        return;
    }
    GlobalTensor<half> factors;
    GlobalTensor<float> out;
    factors.SetGlobalBuffer((__gm__ half*)x), out.SetGlobalBuffer((__gm__ float*)y);
    LocalTensor<half> loaded(TPosition::VECCALC, 8192, TILE);
    LocalTensor<float> total(TPosition::VECCALC, 4096, share);
    if (fault == STAGED_TOO_EARLY) CrossCoreSetFlag<2, PIPE_MTE3>(STAGED);
    if (GetSubBlockIdx() == 0 || fault == BOTH_STAGE) {
        DataCopy(loaded, factors[GetSubBlockIdx() * TILE], fault == HALF_LOADED ? TILE / 2 : TILE);
        Order<HardEvent::MTE2_MTE3>();
        DataCopy(staged, loaded, TILE);
    }
    if (fault != STAGED_TOO_EARLY) CrossCoreSetFlag<2, PIPE_MTE3>(STAGED);
    Duplicate(total, 0.0f, share);
    for (int round = 0; round < ROUNDS; round++) {
        if (fault == WAITS_ON_ANOTHER_PIPE) CrossCoreWaitFlag<2, PIPE_MTE2>(FILLED);
        else if (fault != LAST_WAIT_LEFT_OUT || round + 1 < ROUNDS) CrossCoreWaitFlag<2, PIPE_V>(FILLED);
        if (halves || GetSubBlockIdx() == 1) Add(total, total, part, share);
        if (fault != RUNS_AHEAD && round + 1 < ROUNDS) CrossCoreSetFlag<2, PIPE_V>(EMPTIED);
    }
    Order<HardEvent::V_MTE3>();
    DataCopy(out[GetBlockIdx() * TILE], total, share);
}

extern "C" __global__ __mix__(1, 2) void back_from_l1(GM_ADDR x, GM_ADDR y) {
    GlobalTensor<half> in, out;
    in.SetGlobalBuffer((__gm__ half*)x), out.SetGlobalBuffer((__gm__ half*)y);
    LocalTensor<half> staged(TPosition::A1, 0, TILE), mine(TPosition::VECCALC, 0, TILE / 2);
    if ASCEND_IS_AIC {
        DataCopy(staged, in, TILE);
        Order<HardEvent::MTE2_MTE1>();
        DataCopyL1ToUB<half, 0>(mine, staged[TILE / 2], TILE / 2);
        DataCopyL1ToUB<half, 1>(mine, staged, DataCopyParams(1, TILE / 32, 0, 0));
        CrossCoreSetFlag<2, PIPE_MTE1>(FILLED);
    } else {
        CrossCoreWaitFlag(FILLED);
        DataCopy(out[GetSubBlockIdx() * TILE / 2], mine, TILE / 2);
    }
}

// Each vector core waits on one pipe, and only then asks on `asker` for what it waits for.
template <pipe_t asker> __global__ __mix__(1, 2) void asks_late(GM_ADDR x, GM_ADDR y) {
    GlobalTensor<half> in, out;
    in.SetGlobalBuffer((__gm__ half*)x), out.SetGlobalBuffer((__gm__ half*)y);
    LocalTensor<half> staged(TPosition::A1, 0, TILE), mine(TPosition::VECCALC, 0, SIDE);
    if ASCEND_IS_AIC DataCopy(staged, in, TILE), Order<HardEvent::MTE2_MTE1>();
    for (int round = 0; round < ROUNDS; round++) {
        if ASCEND_IS_AIC {
            CrossCoreWaitFlag<2, PIPE_MTE1>(EMPTIED);
            DataCopyL1ToUB<half, 0>(mine, staged[round * SIDE], SIDE);
            DataCopyL1ToUB<half, 1>(mine, staged[round * SIDE], SIDE);
            CrossCoreSetFlag<2, PIPE_MTE1>(FILLED);
        } else {
            CrossCoreWaitFlag<2, PIPE_V>(FILLED);
            Adds(mine, mine, half(1), SIDE);
            CrossCoreSetFlag<2, asker>(EMPTIED);
            Order<HardEvent::V_MTE3>();
            DataCopy(out[(GetSubBlockIdx() * ROUNDS + round) * SIDE], mine, SIDE);
            PipeBarrier<PIPE_ALL>();
        }
    }
}
