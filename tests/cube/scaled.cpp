// A product of MX factors, which the host has put into fractals.
#include "kernel_operator.h"

using namespace AscendC;

template <HardEvent event> __aicore__ inline void Order() { SetFlag<event>(EVENT_ID4), WaitFlag<event>(EVENT_ID4); }

constexpr int SIDE = 32, DEPTH = 128, SCALES = SIDE * DEPTH / 32;

template <class T, class InL0>
__aicore__ void Load(LocalTensor<InL0> to, GM_ADDR factors, GM_ADDR scales, int address, uint8_t scaleBands) {
    constexpr int bytes = SIDE * DEPTH / (std::is_same_v<T, fp8_e4m3fn_t> ? 1 : 2);
    LocalTensor<uint8_t> staged(TPosition::A1, address, bytes + SCALES);
    GlobalTensor<uint8_t> from;
    from.SetGlobalBuffer(factors), DataCopy(staged, from, bytes);
    from.SetGlobalBuffer(scales), DataCopy(staged[bytes], from, SCALES);
    Order<HardEvent::MTE2_MTE1>();
    LoadData(to, staged.ReinterpretCast<T>(), staged[bytes].template ReinterpretCast<fp8_e8m0_t>(),
             LoadData2DParamsV2(0, 0, 2, bytes / SIDE / 32, 2, 2, false, 0), LoadData2DMxParams(0, 0, scaleBands, 2, 2, 2));
}

template <class A, class B, class InL0A = A, class InL0B = B>
__global__ __cube__ void product(GM_ADDR a, GM_ADDR aScales, GM_ADDR b, GM_ADDR bScales, GM_ADDR y, int scaleBands) {
    LocalTensor<InL0A> left(TPosition::A2, 8192, SIDE * DEPTH);
    LocalTensor<InL0B> right(TPosition::B2, 4096, SIDE * DEPTH);
    LocalTensor<float> sums(TPosition::CO1, 0, SIDE * SIDE);
    Load<A>(left, a, aScales, 0, scaleBands), Load<B>(right, b, bScales, 8192, 2);
    Order<HardEvent::MTE1_M>();
    if constexpr (std::is_same_v<A, InL0A>) MmadMx(sums, left, right, MmadParams(SIDE, SIDE, DEPTH, 0, false, true));
    else Mmad(sums, left, right, MmadParams(SIDE, SIDE, DEPTH, 0, false, true));
    Order<HardEvent::M_FIX>();
    GlobalTensor<float> out;
    out.SetGlobalBuffer((__gm__ float*)y);
    Fixpipe(out, sums, FixpipeParamsV220(SIDE, SIDE, SIDE, SIDE, false));
}
