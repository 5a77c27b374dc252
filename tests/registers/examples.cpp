// Runs the examples of examples.py, each on a row of its own.
#include "c_api/asc_simd.h"
#include "kernel_operator.h"

using namespace AscendC;
using namespace AscendC::MicroAPI;
using enum RoundMode;
using enum PostLiteral;
constexpr auto ZERO = RegLayout::ZERO, ONE = RegLayout::ONE, TWO = RegLayout::TWO, THREE = RegLayout::THREE;
constexpr auto SAT = SatMode::SAT, NO_SAT = SatMode::NO_SAT;
constexpr auto ZEROING = MaskMergeMode::ZEROING, MERGING = MaskMergeMode::MERGING;

constexpr uint32_t ROW = 1024;

struct Rows {
    GlobalTensor<uint8_t> x, y;
    LocalTensor<uint8_t> in{TPosition::VECCALC, 0, ROW}, out{TPosition::VECCALC, ROW, ROW};
    int64_t control = get_ctrl();

    __aicore__ void Begin() {
        DataCopy(in, x, ROW), DataCopy(out, y, ROW);
        PipeBarrier<PIPE_ALL>();
    }
    __aicore__ void End() {
        PipeBarrier<PIPE_ALL>();
        DataCopy(y, out, ROW);
        PipeBarrier<PIPE_ALL>();
        x = x[ROW], y = y[ROW], set_ctrl(control);
    }
};

template <class T> struct Operands {
    using R = RegTensor<T>;
    template <class U> using Two = RegTensor<U, RegTraitNumTwo>;
    static constexpr uint32_t N = 256 / sizeof(T);
    __ubuf__ T *in, *out;
    R a, b, c, d, e;
    MaskReg all = CreateMask<uint8_t>(), some, p, q;
    UnalignReg u;

    __simd_callee__ void Prepare(Rows& rows) {
        in = (__ubuf__ T*)rows.in.GetPhyAddr(), out = (__ubuf__ T*)rows.out.GetPhyAddr();
        RegTensor<uint8_t> bytes;
        LoadAlign(a, in), LoadAlign(b, in + N), LoadAlign(c, in + 2 * N), LoadAlign(bytes, (__ubuf__ uint8_t*)in + 768);
        ShiftLefts(bytes, bytes, 7, all), Compares<uint8_t, CMPMODE::NE>(some, bytes, 0, all);
    }
};

// Each register, whole, after the one before.
template <class T, class... R> __simd_callee__ void Keep(__ubuf__ T* out, R&... values) {
    MaskReg all = CreateMask<uint8_t>();
    __ubuf__ uint8_t* next = (__ubuf__ uint8_t*)out;
    (StoreAlign<uint8_t, POST_MODE_UPDATE>(next, (RegTensor<uint8_t>&)values, 256, all), ...);
}

#define EXAMPLE(Type, ...)                           \
    {                                                \
        using T = Type;                              \
        struct : Operands<T> {                       \
            __simd_vf__ void Run(Rows& rows) {       \
                Prepare(rows);                       \
                __VA_ARGS__;                         \
            }                                        \
        } example;                                   \
        rows.Begin(), example.Run(rows), rows.End(); \
    }

extern "C" __global__ __aicore__ void examples(GM_ADDR x, GM_ADDR y) {
    Rows rows;
    rows.x.SetGlobalBuffer(x), rows.y.SetGlobalBuffer(y);
#include "examples.inc"
}
