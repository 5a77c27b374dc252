// The 910B compiler's own functions for the cube, on pointers. The function names the memory, and the pointer an
// address there.
#pragma once
#include "../cube/fixpipe.h"
#include "../cube/loads.h"
#include "../cube/products.h"
#include "copies.h"

enum addr_cal_mode_t { inc, dec };

namespace devicesim::isa {
using AscendC::TPosition;
template <class T> AscendC::LocalTensor<T> In(TPosition position, const volatile void* pointer) {
    return AscendC::LocalTensor<T>(slot_of_bytes(position, uint32_t(uintptr_t(pointer)), 0));
}
template <TPosition position, class T> auto In(const volatile void* pointer) {
    if constexpr (position == TPosition::GM) return InGm<T>(pointer);
    else return In<T>(position, pointer);
}
}

template <class T, class U, class S>
void mad(T* sums, U* left, S* right, uint16_t m, uint16_t k, uint16_t n, uint8_t unitFlag, bool alignsK, bool fromBias,
         bool fromZero) {
    using namespace devicesim::isa;
    if (fromBias && !fromZero) lack(devicesim_text("mad from the bias table"));
    mmad(In<T>(TPosition::CO1, sums), In<U>(TPosition::A2, left), In<S>(TPosition::B2, right), {},
         {m, n, k, unitFlag, fromZero, false, alignsK, true, false});
}

inline void set_nd_para(uint64_t fields) { AscendC::SetFixpipeNz2ndFlag(fields, fields >> 16, fields >> 32); }
inline void set_quant_pre(uint64_t word) { AscendC::SetFixpipePreQuantFlag(word); }
inline void set_padding(uint64_t bits) { AscendC::SetLoadDataPaddingValue(uint32_t(bits)); }

// clang-format off
#define DEVICESIM_MOVE(name, to, from, Type, parameters, ...) \
    template <class T, class U> void name parameters { \
        using namespace devicesim::isa; \
        using Element [[maybe_unused]] = ElementOf<T, U>; \
        auto target = In<TPosition::to, Type>(dst); \
        auto source = In<TPosition::from, Type>(src); \
        __VA_ARGS__; \
    }
#define DEVICESIM_BURSTS(name, to, from) DEVICESIM_MOVE(name, to, from, Element, \
    (T* dst, U* src, uint8_t, uint16_t bursts, uint16_t blocks, uint16_t srcGap, uint16_t dstGap, int padding = 0), \
    if (padding) lack(devicesim_text(#name " with padding")); \
    copy_bursts(target, source, {bursts, blocks, srcGap, dstGap}))
#define DEVICESIM_TO_NZ(name) DEVICESIM_MOVE(name, A1, GM, Element, \
    (T* dst, U* src, uint8_t, uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t srcMatrix, uint16_t srcRow, \
     uint16_t dstStrip, uint16_t dstRow, uint16_t dstMatrix), \
    copy_nd_to_nz(target, source, {matrices, rows, columns, srcMatrix, srcRow, dstStrip, dstRow, dstMatrix}))
#define DEVICESIM_FRACTALS T* dst, U* src, uint16_t first, uint8_t times, uint16_t stride, uint16_t gap
#define DEVICESIM_FROM_GM(name, to) DEVICESIM_MOVE(name, to, GM, Element, (DEVICESIM_FRACTALS, uint8_t sid, int mode = inc), \
    load_fractals(target, source, {first, times, stride, sid, gap, false, uint8_t(mode)}))
#define DEVICESIM_FROM_L1(name, to) \
    DEVICESIM_MOVE(name, to, A1, Element, (DEVICESIM_FRACTALS, uint8_t sid, bool transposes, int mode = inc), \
        load_fractals(target, source, {first, times, stride, sid, gap, transposes, uint8_t(mode)})) \
    DEVICESIM_MOVE(name##_transpose, to, A1, Element, (DEVICESIM_FRACTALS, int mode, uint16_t fractalGap), \
        load_squares(target, source, {first, times, stride, gap, fractalGap, uint8_t(mode)}))
#define DEVICESIM_SUMS(name, to) \
    template <class T, class U> void name(T* dst, U* src, uint8_t, uint16_t n, uint16_t m, uint32_t dstStride, \
        uint16_t srcStride, uint8_t unitFlag, uint64_t quantisation, uint8_t relu, bool splits, bool toRows) { \
        using namespace devicesim::isa; \
        AscendC::DataCopyCO12DstParams params(n, m, dstStride, srcStride, QuantMode_t(quantisation), relu, splits, toRows); \
        params.unitFlag = unitFlag; \
        AscendC::DataCopy(In<TPosition::to, T>(dst), In<TPosition::CO1, U>(src), params); \
    }

DEVICESIM_BURSTS(copy_gm_to_cbuf, A1, GM) DEVICESIM_BURSTS(copy_cbuf_to_gm, GM, A1)
DEVICESIM_TO_NZ(copy_gm_to_cbuf_multi_nd2nz_b8) DEVICESIM_TO_NZ(copy_gm_to_cbuf_multi_nd2nz_b16)
DEVICESIM_TO_NZ(copy_gm_to_cbuf_multi_nd2nz_b32s)
DEVICESIM_FROM_GM(load_gm_to_cbuf, A1) DEVICESIM_FROM_GM(load_gm_to_ca, A2) DEVICESIM_FROM_GM(load_gm_to_cb, B2)
DEVICESIM_FROM_L1(load_cbuf_to_ca, A2) DEVICESIM_FROM_L1(load_cbuf_to_cb, B2)
DEVICESIM_SUMS(copy_matrix_cc_to_gm, GM) DEVICESIM_SUMS(copy_matrix_cc_to_cbuf, A1)
DEVICESIM_MOVE(copy_cbuf_to_fbuf, C2PIPE2GM, A1, uint64_t,
    (T* dst, U* src, uint16_t bursts, uint16_t blocks, uint16_t srcGap, uint16_t dstGap),
    copy_bursts(target, source, {bursts, blocks, srcGap, dstGap}))
// clang-format on

#undef DEVICESIM_MOVE
#undef DEVICESIM_BURSTS
#undef DEVICESIM_TO_NZ
#undef DEVICESIM_FRACTALS
#undef DEVICESIM_FROM_GM
#undef DEVICESIM_FROM_L1
#undef DEVICESIM_SUMS
