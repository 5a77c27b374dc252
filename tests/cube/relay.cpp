// A cube core hands products to its vector cores through two slots, and they add them up.
#include "kernel_operator.h"

using namespace AscendC;

template <HardEvent event> __aicore__ inline void Order() { SetFlag<event>(EVENT_ID4), WaitFlag<event>(EVENT_ID4); }

constexpr int ROUNDS = 6, TILE = 256;
constexpr uint16_t FILLED = 0, EMPTIED = 1;

extern "C" __global__ __schedmode__(BATCH) __aicore__ void relay(GM_ADDR x, GM_ADDR slots, GM_ADDR y, bool waits, bool meets) {
#if ONE_TO_ONE
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_1);
#endif
    const int share = TILE / (ONE_TO_ONE ? 1 : 2);
    GlobalTensor<half> factors;
    GlobalTensor<float> ring, out;
    factors.SetGlobalBuffer((__gm__ half*)x), out.SetGlobalBuffer((__gm__ float*)y);
    ring.SetGlobalBuffer((__gm__ float*)slots + (GetBlockIdx() / GetTaskRation()) * 2 * TILE);
    if (meets) SyncAll<false>();
    if ASCEND_IS_AIC {
        LocalTensor<half> staged(TPosition::A1, 0, TILE), left(TPosition::A2, 0, TILE), right(TPosition::B2, 0, TILE);
        LocalTensor<float> sums(TPosition::CO1, 0, TILE);
        DataCopy(staged, factors, TILE);
        Order<HardEvent::MTE2_MTE1>();
        for (auto& side : {left, right}) LoadData(side, staged, LoadData2DParams(0, 1, 1, 0, 0, false, 0));
        Order<HardEvent::MTE1_M>();
        for (int round = 0; round < ROUNDS; round++) {
            Mmad(sums, left, right, MmadParams(16, 16, 16, 0, false, !round));
            Order<HardEvent::M_FIX>();
            if (waits && round >= 2) CrossCoreWaitFlag(EMPTIED);
            Fixpipe(ring[round % 2 * TILE], sums, FixpipeParamsV220(16, 16, 16, 16, false));
            CrossCoreSetFlag<2, PIPE_FIX>(FILLED);
            Order<HardEvent::FIX_M>();
        }
    } else {
        LocalTensor<float> part(TPosition::VECCALC, 0, share), total(TPosition::VECCALC, 1024, share);
        Duplicate(total, 0.0f, share);
        for (int round = 0; round < ROUNDS; round++) {
            CrossCoreWaitFlag(FILLED);
            DataCopy(part, ring[round % 2 * TILE + GetSubBlockIdx() * share], share);
            if (waits && round + 2 < ROUNDS) CrossCoreSetFlag<2, PIPE_MTE2>(EMPTIED);
            Order<HardEvent::MTE2_V>();
            Add(total, total, part, share);
            Order<HardEvent::V_MTE2>();
        }
        Order<HardEvent::V_MTE3>();
        DataCopy(out[GetBlockIdx() * share], total, share);
    }
}
