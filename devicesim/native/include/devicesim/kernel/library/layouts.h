// The library's routines that only move elements.
#pragma once
#include "../std.h"
#include "arguments.h"

namespace AscendC {
template <class T, int32_t rank, int32_t axis, bool = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape, const uint32_t* srcShape,
               const Bytes_& work = Spare_()) {
    isa_::broadcast(dst, src, Scratch_(work), {dstShape, rank}, {srcShape, rank});
}
template <class T, int32_t rank, int32_t axis, bool reuse = false>
void BroadCast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape, const uint32_t* srcShape,
               const Bytes_& work = Spare_()) {
    Broadcast<T, rank, axis, reuse>(dst, src, dstShape, srcShape, work);
}

#if __NPU_ARCH__ == 3510
struct BroadcastTiling {
    uint32_t oriRank, rank, dstSize, srcSize, loopNum = 0;
    uint32_t oriSrcShape[9], oriDstShape[9], dstShape[9], dstStride[9], srcStride[10];
};

// The toolkit merges axes that broadcast alike. This keeps them apart, which describes the same copy.
template <class T, int = -1, uint32_t* = nullptr, uint32_t* = nullptr>
void GetBroadcastTilingInfo(uint32_t rank, const uint32_t* dstShape, const uint32_t* srcShape, bool,
                            BroadcastTiling& tiling) {
    tiling = {rank, rank, 1, 1};
    for (uint32_t axis = rank < 9 ? rank : 9; axis--;) {
        tiling.oriSrcShape[axis] = srcShape[axis], tiling.oriDstShape[axis] = tiling.dstShape[axis] = dstShape[axis];
        tiling.dstStride[axis] = tiling.dstSize, tiling.srcStride[axis] = srcShape[axis] == 1 ? 0 : tiling.srcSize;
        tiling.dstSize *= dstShape[axis], tiling.srcSize *= srcShape[axis];
    }
}
template <class T, int = -1, uint32_t* = nullptr, uint32_t* = nullptr, bool = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t*, const uint32_t*,
               BroadcastTiling* tiling) {
    isa_::broadcast(dst, src, {}, {tiling->oriDstShape, tiling->oriRank}, {tiling->oriSrcShape, tiling->oriRank});
}
#endif

struct PadParams {
    uint16_t leftPad = 0, rightPad = 0;
    int32_t padValue = 0;
    PadParams() = default;
    PadParams(uint16_t left, uint16_t right, int32_t value) : leftPad(left), rightPad(right), padValue(value) {}
};
struct UnPadParams {
    uint16_t leftPad = 0, rightPad = 0;
    UnPadParams() = default;
    UnPadParams(uint16_t left, uint16_t right) : leftPad(left), rightPad(right) {}
};

template <class T>
void Pad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& pad, const Bytes_& work,
         const PadTiling& tiling) {
    isa_::pad_rows(dst, src, isa_::Scalar(T(pad.padValue)), Scratch_(work), tiling.srcHeight, tiling.srcOriWidth,
                   tiling.srcWidth, pad.leftPad, pad.rightPad);
}
template <class T>
void Pad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& pad, const PadTiling& tiling) {
    Pad(dst, src, pad, Spare_(), tiling);
}

// It cannot take anything off the left.
template <class T>
void UnPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const UnPadParams& pad, const UnPadTiling& tiling) {
    isa_::unpad_rows(dst, src, tiling.srcHeight, tiling.srcWidth - pad.rightPad, tiling.srcWidth);
}
template <class T>
void UnPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const UnPadParams& pad, const Bytes_&,
           const UnPadTiling& tiling) {
    UnPad(dst, src, pad, tiling);
}

// Each kind keeps its shape in other fields of the tiling. Positions are padded to 16.
template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Bytes_& work, TransposeType kind,
               const ConfusionTransposeTiling& t) {
    using enum TransposeType;
    uint32_t length = kind <= TRANSPOSE_NZ2NZ_0213         ? t.param4
                      : kind == TRANSPOSE_NZ2NZ_012_WITH_N ? t.param9
                                                           : 16 * t.param6;
    const uint32_t heads[] = {t.param1, t.param2, length, t.param3}, axes[] = {t.param0, t.param1, t.param2};
    bool ofHeads = kind > TRANSPOSE_TYPE_NONE && kind < TRANSPOSE_ND2ND_ONLY;
    bool ofThree = kind >= TRANSPOSE_ND2ND_021 && kind <= TRANSPOSE_ND2ND_210;
    uint32_t rank = ofHeads ? 4 : ofThree ? 3 : kind == TRANSPOSE_ND2ND_ONLY ? 2 : 0;
    isa_::transpose_axes(dst, src, Scratch_(work), kind, {ofThree ? axes : heads, rank});
}
template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, TransposeType kind,
               const ConfusionTransposeTiling& tiling) {
    Transpose(dst, src, Spare_(), kind, tiling);
}
template <class T, class... Rest> void ConfusionTranspose(const LocalTensor<T>& dst, const Rest&... rest) {
    Transpose(dst, rest...);
}

template <class From, class To> struct TransDataParams {
    From srcLayout;
    To dstLayout;
};

template <TransDataConfig config, class T, class From, class To>
void TransData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Bytes_& work,
               const TransDataParams<From, To>& layouts) {
    constexpr bool toBlocks = config.srcFormat == DataFormat::NCDHW;
    constexpr DataFormat blocked = toBlocks ? config.dstFormat : config.srcFormat;
    static_assert((toBlocks || config.dstFormat == DataFormat::NCDHW) &&
                      (blocked == DataFormat::NDC1HWC0 || blocked == DataFormat::FRACTAL_Z_3D),
                  "TransData goes between NCDHW and NDC1HWC0 or FRACTAL_Z_3D");
    auto plain = Std::get<!toBlocks>(Std::make_tuple(layouts.srcLayout.GetShape(), layouts.dstLayout.GetShape()));
    const int64_t shape[] = {int64_t(Std::get<0>(plain)), int64_t(Std::get<1>(plain)), int64_t(Std::get<2>(plain)),
                             int64_t(Std::get<3>(plain)), int64_t(Std::get<4>(plain))};
    isa_::change_format(dst, src, Scratch_(work), {shape, 5}, blocked == DataFormat::FRACTAL_Z_3D, toBlocks);
}
template <TransDataConfig config, class T, class From, class To>
void TransData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const TransDataParams<From, To>& layouts) {
    TransData<config>(dst, src, Spare_(), layouts);
}
}
