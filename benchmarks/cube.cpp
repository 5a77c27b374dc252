// A square half product on one core, through the basic calls and through the Matmul object.
#include "kernel_operator.h"
#include "lib/matmul_intf.h"

using namespace AscendC;

template <class T> __aicore__ inline GlobalTensor<T> Bind(GM_ADDR address) {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T*)address);
    return tensor;
}

template <HardEvent event> __aicore__ inline void Order() { SetFlag<event>(EVENT_ID4), WaitFlag<event>(EVENT_ID4); }

// b is transposed.
extern "C" __global__ __aicore__ void basic(GM_ADDR a, GM_ADDR b, GM_ADDR c) {
    LocalTensor<half> a1(TPosition::A1, 0, TILE_M * TILE_K), b1(TPosition::B1, 2 * TILE_M * TILE_K, TILE_N * TILE_K);
    LocalTensor<half> a2(TPosition::A2, 0, TILE_M * TILE_K), b2(TPosition::B2, 0, TILE_N * TILE_K);
    LocalTensor<float> sums(TPosition::CO1, 0, TILE_M * TILE_N);
    for (int row = 0; row < SIZE; row += TILE_M)
        for (int column = 0; column < SIZE; column += TILE_N) {
            for (int first = 0; first < SIZE; first += TILE_K) {
                DataCopy(a1, Bind<half>(a)[row * SIZE + first], Nd2NzParams(1, TILE_M, TILE_K, 0, SIZE, TILE_M, 1, 0));
                DataCopy(b1, Bind<half>(b)[column * SIZE + first], Nd2NzParams(1, TILE_N, TILE_K, 0, SIZE, TILE_N, 1, 0));
                Order<HardEvent::MTE2_MTE1>();
                for (int band = 0; band < TILE_M / 16; band++)
                    LoadData(a2[band * 16 * TILE_K], a1, LoadData2DParams(band, TILE_K / 16, TILE_M / 16, 0, 0, false, 0));
                LoadData(b2, b1, LoadData2DParams(0, TILE_N * TILE_K / 256, 1, 0, 0, false, 0));
                Order<HardEvent::MTE1_MTE2>(), Order<HardEvent::MTE1_M>();
                Mmad(sums, a2, b2, MmadParams(TILE_M, TILE_N, TILE_K, 0, false, !first));
                Order<HardEvent::M_MTE1>();
            }
            Order<HardEvent::M_FIX>();
            Fixpipe(Bind<float>(c)[row * SIZE + column], sums, FixpipeParamsV220(TILE_N, TILE_M, TILE_M, SIZE, false));
            Order<HardEvent::FIX_M>();
        }
}

extern "C" __global__ __aicore__ void object(GM_ADDR a, GM_ADDR b, GM_ADDR c) {
    TPipe pipe;
    TCubeTiling tiling;
    int32_t* fields = (int32_t*)&tiling;
    for (int32_t value : {1, SIZE, SIZE, SIZE, SIZE, SIZE, SIZE, SIZE, TILE_M, TILE_N, TILE_K}) *fields++ = value;
    MatmulImpl<MatmulType<TPosition::GM, CubeFormat::ND, half>, MatmulType<TPosition::GM, CubeFormat::ND, half, true>,
               MatmulType<TPosition::GM, CubeFormat::ND, float>> product;
    product.Init(&tiling, &pipe);
    product.SetTensorA(Bind<half>(a)), product.SetTensorB(Bind<half>(b), true);
    while (product.Iterate()) product.GetTensorC(Bind<float>(c));
}
