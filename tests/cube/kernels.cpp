// Products on the cube, each in a right form and with one fault at a time. tests/cube/kit.py has the same numbers.
#include "kernel_operator.h"

using namespace AscendC;

enum Fault {
    NONE, NO_MTE2_MTE1, NO_MTE1_M, NO_M_FIX, NO_MTE1_MTE2, NO_M_MTE1, NO_FIX_M, NEVER_INITIALISED, WRONG_STRIDE,
    PAST_L1, PAST_L0A, PAST_L0B, PAST_L0C, PAST_BIAS_TABLE, PAST_FIXPIPE_BUFFER, PAST_GM, UNIT_FLAG_NEVER_TURNED,
    ROWS_OVERLAP,
};
enum Feature { BIAS = 1, RELU = 2, UNIT_FLAGS = 4, SCALES = 8, ADDS = 16 };

template <class T> __aicore__ inline GlobalTensor<T> Bind(GM_ADDR address) {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T*)address);
    return tensor;
}

template <HardEvent event> __aicore__ inline void Order(bool wanted = true) {
    if (wanted) SetFlag<event>(EVENT_ID4), WaitFlag<event>(EVENT_ID4);
}

// c = a * transpose(b), twice over, with K in steps. Two rounds use each buffer again.
template <class T, class Sum, class Out>
__aicore__ inline void Product(GM_ADDR a, GM_ADDR b, GM_ADDR extra, GM_ADDR c, int m, int n, int k, int with, int fault) {
    constexpr int STEP = 64, WIDTH = 32 / sizeof(T), FRACTAL = 16 * WIDTH, ALL = 1 << 16;
    const bool is950 = __NPU_ARCH__ == 3510;
    const uint16_t bands = (m + 15) / 16, columns = (n + 15) / 16;
    auto at = [&](Fault which, uint32_t size, uint32_t usual) { return fault == which ? size - 64 : usual; };
    LocalTensor<T> a1(TPosition::A1, fault == PAST_L1 ? (512 << 10) - 512 : 0, ALL / sizeof(T)), b1(TPosition::B1, ALL, ALL / sizeof(T));
    LocalTensor<T> a2(TPosition::A2, fault == PAST_L0A ? ALL - 512 : 0, ALL / sizeof(T));
    LocalTensor<T> b2(TPosition::B2, fault == PAST_L0B ? ALL - 512 : 0, ALL / sizeof(T));
    LocalTensor<Sum> sums(TPosition::CO1, fault == PAST_L0C ? (is950 ? 4 : 2) * ALL - 1024 : 0, ALL / 4);
    LocalTensor<Sum> bias1(TPosition::C1, 2 * ALL, 256), bias2(TPosition::C2, at(PAST_BIAS_TABLE, 1024 << 2 * is950, 0), 256);
    LocalTensor<uint64_t> words(TPosition::C1, 3 * ALL, 2048);

    if (with & BIAS) DataCopy(bias1, Bind<Sum>(extra), columns * 16);
    if (with & SCALES) DataCopy(words, Bind<uint64_t>(extra), columns * 16);
    Order<HardEvent::MTE2_MTE1>(), Order<HardEvent::MTE2_FIX>();
    if (with & BIAS) DataCopy(bias2, bias1, DataCopyParams(1, columns << is950, 0, 0));
    if (fault == PAST_FIXPIPE_BUFFER)
        DataCopy(LocalTensor<uint64_t>(TPosition::C2PIPE2GM, 4096, 2048), words, DataCopyParams(1, 128 << is950, 0, 0));
    if (with & ADDS) SetAtomicAdd<Out>();

    for (int round = 0; round < 2; round++) {
        for (int first = 0; first < k; first += STEP) {
            const uint16_t depth = min(STEP, k - first), strips = (depth + WIDTH - 1) / WIDTH;
            DataCopy(a1, Bind<T>(a)[first], Nd2NzParams(1, m, depth, 0, k, bands * 16, 1, 0));
            DataCopy(b1, Bind<T>(b)[first], Nd2NzParams(1, n, depth, 0, k, columns * 16, 1, 0));
            Order<HardEvent::MTE2_MTE1>(fault != NO_MTE2_MTE1);

            const uint16_t stride = bands + (fault == WRONG_STRIDE);
            if (is950) LoadData(a2, a1, LoadData2DParamsV2(0, 0, bands, strips, stride, bands, false, 0));
            for (int band = 0; band < bands * !is950; band++)
                LoadData(a2[band * strips * FRACTAL], a1, LoadData2DParams(band, strips, stride, 0, 0, false, 0));
            if (is950) LoadData(b2, b1, LoadData2DParamsV2(0, 0, columns, strips, columns, columns, false, 0));
            else LoadData(b2, b1, LoadData2DParams(0, strips * columns, 1, 0, 0, false, 0));
            Order<HardEvent::MTE1_MTE2>(fault != NO_MTE1_MTE2), Order<HardEvent::MTE1_M>(fault != NO_MTE1_M);

            const bool last = first + STEP >= k && fault != UNIT_FLAG_NEVER_TURNED, biased = !first && with & BIAS;
            MmadParams shape(m, n, depth, with & UNIT_FLAGS ? 2 + last : 0, biased, !first && !biased && fault != NEVER_INITIALISED);
            if (biased) Mmad(sums, a2, b2, bias2, shape);
            else Mmad(sums, a2, b2, shape);
            PipeBarrier<PIPE_M>();
            Order<HardEvent::M_MTE1>(fault != NO_M_MTE1);
        }
        Order<HardEvent::M_FIX>(fault != NO_M_FIX && !(with & UNIT_FLAGS));
        FixpipeParamsV220 out(n, m, bands * 16, n + (fault == PAST_GM) - (fault == ROWS_OVERLAP), with & RELU);
        out.unitFlag = with & UNIT_FLAGS ? 3 : 0;
        out.quantPre = with & SCALES ? VDEQF16 : sizeof(Out) == 2 ? F322F16 : NoQuant;
        auto target = Bind<Out>(c)[round * m * n];
        if (with & SCALES) Fixpipe(target, sums, words, out);
        else Fixpipe(target, sums, out);
        // Without this flag, the next round's loads must not make up for it.
        Order<HardEvent::FIX_M>(fault != NO_FIX_M && !(with & UNIT_FLAGS));
    }
    SetAtomicNone();
}

extern "C" __global__ __aicore__ void product(GM_ADDR a, GM_ADDR b, GM_ADDR extra, GM_ADDR c, int types, int m, int n,
                                              int k, int with, int fault) {
    if (types == 0) Product<half, float, float>(a, b, extra, c, m, n, k, with, fault);
    if (types == 1) Product<bfloat16_t, float, float>(a, b, extra, c, m, n, k, with, fault);
    if (types == 2) Product<float, float, float>(a, b, extra, c, m, n, k, with, fault);
    if (types == 3) Product<int8_t, int32_t, int32_t>(a, b, extra, c, m, n, k, with, fault);
    if (types == 4) Product<half, float, half>(a, b, extra, c, m, n, k, with, fault);
    if (types == 5) Product<int8_t, int32_t, half>(a, b, extra, c, m, n, k, with, fault);
}
