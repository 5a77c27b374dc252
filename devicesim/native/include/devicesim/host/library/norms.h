// The normalisations on the host. A tiling has the shape and the rows of a round, but no places within the scratch.
#pragma once
#include "answers.h"

namespace devicesim {
// B and S of a shape [B, S, H], or of one that has the unpadded H as a fourth.
inline int64_t Tokens(const ge::Shape& shape) { return shape.GetDim(0) * shape.GetDim(1); }

template <class Plain> Plain WithShape(const ge::Shape& shape, uint32_t columns) {
    Plain plain;
    plain.bLength = shape.GetDim(0), plain.sLength = shape.GetDim(1), plain.hLength = shape.GetDim(2),
    plain.originalHLength = columns;
    return plain;
}

// `statistics` floats of the scratch are set aside, and the rest holds `copies` of a round. Returns the rows of one.
template <class Plain>
uint32_t SetRounds(Plain& plain, uint32_t rows, uint32_t pitch, uint32_t room, uint32_t statistics, uint32_t copies) {
    uint32_t round = std::min((std::max(room / 4, statistics) - statistics) / copies / pitch, rows),
             tail = round ? rows % round : 0;
    plain.inputXSize = rows * pitch, plain.meanVarSize = rows, plain.numberOfTmpBuf = copies,
    plain.tmpBufSize = room / 4;
    plain.oneTmpSize = plain.inputRoundSize = round * pitch, plain.meanVarRoundSize = round,
    plain.loopRound = round ? rows / round : 0;
    plain.inputTailSize = tail * pitch, plain.inputTailPos = (rows - tail) * pitch, plain.meanVarTailSize = tail,
    plain.meanVarTailPos = rows - tail;
    return round;
}
template <class Plain>
bool SetNormRounds(Plain& plain, uint32_t rows, uint32_t pitch, uint32_t room, uint32_t size, bool reuse) {
    plain.bsCurLength =
        SetRounds(plain, rows, pitch, room, size == 4 ? 0 : 2 * scratch::up(rows, 8), reuse && size == 4 ? 2 : 3);
    return (plain.bshCurLength = plain.oneTmpSize);
}

inline bool IsBasic(const ge::Shape& shape) { return shape.GetDim(2) % 64 == 0 && Tokens(shape) % 8 == 0; }
inline bool IsPadded(const ge::Shape& shape, const ge::Shape& original, uint32_t size) {
    if (shape.GetDimNum() != 3 || original.GetDimNum() != 3 || shape.GetDim(2) * size % 32) return false;
    return shape.GetDim(0) == original.GetDim(0) && shape.GetDim(1) == original.GetDim(1) && original.GetDim(2) > 0 &&
           original.GetDim(2) <= shape.GetDim(2);
}
inline int64_t Plane(const ge::Shape& shape, uint32_t size) {
    return scratch::up(shape.GetDim(2) * shape.GetDim(3), 32 / size);
}
}

namespace AscendC {
inline void GetLayerNormMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse, uint32_t& most,
                                      uint32_t& least) {
    devicesim::Give(sizes_::layer_norm(devicesim::Tokens(shape), shape.GetDim(2), size, reuse), most, least);
}
// Where not even one row fits, a tiling is left as it was.
template <class T>
void GetLayerNormNDTilingInfo(const ge::Shape& shape, uint32_t room, uint32_t size, bool reuse, T& result) {
    auto plain = devicesim::WithShape<tiling::LayerNormTiling>(shape, shape.GetDim(3));
    plain.lastDimValueBack = 1.0f / plain.originalHLength;
    if (devicesim::SetNormRounds(plain, devicesim::Tokens(shape), plain.hLength, room, size, reuse)) result = plain;
}
template <class T>
void GetLayerNormNDTillingInfo(const ge::Shape& shape, uint32_t room, uint32_t size, bool reuse, T& result) {
    GetLayerNormNDTilingInfo(shape, room, size, reuse, result);
}

inline void GetLayerNormMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool, bool givesRstd, bool, uint32_t& most,
                                      uint32_t& least) {
    devicesim::Give(
        sizes_::layer_norm_by_rows(shape.GetDim(0), devicesim::Columns(shape), size, givesRstd, devicesim::On950()),
        most, least);
}
template <class T>
void GetLayerNormNDTilingInfo(const ge::Shape& shape, uint32_t room, uint32_t size, bool, bool, T& result) {
    tiling::LayerNormSeparateTiling plain = {.aLength = uint32_t(shape.GetDim(0)),
                                             .rLength = uint32_t(devicesim::Columns(shape))};
    plain.aCurLength = devicesim::SetRounds(plain, plain.aLength, sizes_::up(plain.rLength, 32 / size), room,
                                            sizes_::up(plain.aLength, 8), 2);
    plain.arCurLength = plain.oneTmpSize, plain.rValueBack = 1.0f / plain.rLength;
    if (plain.aCurLength || devicesim::On950()) result = plain;
}
inline void GetNormalizeMaxMinTmpSize(const ge::Shape& shape, uint32_t gammaSize, uint32_t size, bool, bool, bool,
                                      uint32_t& most, uint32_t& least) {
    devicesim::Give(sizes_::normalize(shape.GetDim(0), devicesim::Columns(shape), size, gammaSize, devicesim::On950()),
                    most, least);
}
inline void GetWelfordUpdateMaxMinTmpSize(const ge::Shape& shape, uint32_t size, uint32_t, bool reuse, bool,
                                          uint32_t& most, uint32_t& least) {
    devicesim::Give(sizes_::welford_update(shape.GetShapeSize(), size, reuse, devicesim::On950()), most, least);
}
inline void GetWelfordFinalizeMaxMinTmpSize(const ge::Shape& shape, uint32_t, bool, uint32_t& most, uint32_t& least) {
    bool on950 = devicesim::On950();
    devicesim::Give(sizes_::welford_finalize(on950 ? devicesim::Columns(shape) : shape.GetDim(0), on950), most, least);
}

inline bool GetDeepNormMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse, bool basic, uint32_t& most,
                                     uint32_t& least) {
    return (!basic || devicesim::IsBasic(shape)) && (GetLayerNormMaxMinTmpSize(shape, size, reuse, most, least), true);
}
template <class T>
bool GetDeepNormTilingInfo(const ge::Shape& shape, const ge::Shape& original, uint32_t room, uint32_t size, bool reuse,
                           bool basic, T& result) {
    uint32_t most, least;
    if (!devicesim::IsPadded(shape, original, size) ||
        !GetDeepNormMaxMinTmpSize(shape, size, reuse, basic, most, least))
        return false;
    auto plain = devicesim::WithShape<tiling::DeepNormTiling>(shape, original.GetDim(2));
    if (room < least || plain.hLength > 255 * 8 || (basic && plain.hLength != plain.originalHLength)) return false;
    plain.lastDimValueBack = 1.0f / plain.originalHLength;
    return devicesim::SetNormRounds(plain, devicesim::Tokens(shape), plain.hLength, room, size, reuse) &&
           (result = plain, true);
}

inline bool GetRmsNormMaxMinTmpSize(const ge::Shape& shape, uint32_t size, uint32_t& most, uint32_t& least,
                                    bool basic = false) {
    if (basic && !(devicesim::IsBasic(shape) && shape.GetDim(2) < 2048)) return false;
    return devicesim::Give(sizes_::rms_norm(devicesim::Tokens(shape), shape.GetDim(2), size), most, least);
}
template <class T>
bool GetRmsNormTilingInfo(const ge::Shape& shape, const ge::Shape& original, uint32_t room, uint32_t size, T& result,
                          bool basic = false) {
    uint32_t most, least;
    if (!devicesim::IsPadded(shape, original, size) || !GetRmsNormMaxMinTmpSize(shape, size, most, least, basic) ||
        room < least)
        return false;
    auto plain = devicesim::WithShape<tiling::RmsNormTiling>(shape, original.GetDim(2));
    uint32_t rows = devicesim::Tokens(shape), pitch = plain.hLength, round = 1;
    while (round < rows && room / 4 >= (round + 1) * pitch * (size == 4 ? 1 : 2) + sizes_::up(round + 1, 8)) round++;
    round = !basic ? std::min(round, 255u) : round < 8 ? round : round - round % 8;
    plain.reciprocalOfHLength = 1.0f / plain.originalHLength;
    plain.mainBshLength = round * pitch, plain.mainBsLength = round, plain.mainBsLengthAlign = sizes_::up(round, 8),
    plain.loopRound = rows / round;
    plain.tailBsLength = rows % round, plain.tailBshLength = plain.tailBsLength * pitch,
    plain.inputTailPos = rows * pitch - plain.tailBshLength;
    return result = plain, true;
}

inline bool GetBatchNormMaxMinTmpSize(const ge::Shape& shape, const ge::Shape& original, uint32_t size, bool,
                                      uint32_t& most, uint32_t& least, bool basic = false) {
    int64_t rows = original.GetDim(0), pitch = shape.GetDim(1) * shape.GetDim(2);
    return !(basic && (rows % 8 || pitch % 64)) &&
           devicesim::Give(sizes_::batch_norm(rows, pitch, size, basic), most, least);
}
template <class T>
bool GetBatchNormNDTilingInfo(const ge::Shape& shape, const ge::Shape& original, uint32_t room, uint32_t size, bool,
                              T& result, bool basic = false) {
    uint32_t most, least, rows = original.GetDim(0), pitch = shape.GetDim(1) * shape.GetDim(2);
    if (pitch * size % 32 || !GetBatchNormMaxMinTmpSize(shape, original, size, false, most, least, basic) ||
        room < least)
        return false;
    return result = tiling::BatchNormTiling{.originalBLength = rows,
                                            .meanVarSize = pitch,
                                            .tmpBufSize = room / 4,
                                            .firstDimValueBack = 1.0f / rows},
           true;
}

inline void GetGroupNormMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse, uint32_t groups,
                                      uint32_t& most, uint32_t& least) {
    devicesim::Give(sizes_::layer_norm(shape.GetDim(0) * groups,
                                       shape.GetDim(1) / groups * devicesim::Plane(shape, size), size, reuse),
                    most, least);
}
template <class T>
void GetGroupNormNDTilingInfo(const ge::Shape& shape, uint32_t room, uint32_t size, bool reuse, uint32_t groups,
                              T& result) {
    tiling::GroupNormTiling plain;
    plain.n = shape.GetDim(0), plain.c = shape.GetDim(1), plain.hw = shape.GetDim(2) * shape.GetDim(3),
    plain.g = groups, plain.d = plain.c / groups;
    plain.hwAlignSize = devicesim::Plane(shape, size), plain.dhwAlignSize = plain.d * plain.hwAlignSize,
    plain.factor = 1.0f / (plain.d * plain.hw);
    if (devicesim::SetNormRounds(plain, plain.n * groups, plain.dhwAlignSize, room, size, reuse)) result = plain;
}

inline void GetLayerNormGradMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuse, uint32_t& most,
                                          uint32_t& least) {
    devicesim::Give(sizes_::layer_norm_grad(devicesim::Tokens(shape), shape.GetDim(2), size, reuse, devicesim::On950()),
                    most, least);
}
template <class T> void GetLayerNormGradNDTilingInfo(const ge::Shape& shape, uint32_t room, uint32_t, bool, T& result) {
    auto plain = devicesim::WithShape<tiling::LayerNormGradTiling>(shape, shape.GetDim(3));
    plain.stackBufferSize = room, result = plain;
}
inline void GetLayerNormGradBetaMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool, uint32_t& most,
                                              uint32_t& least) {
    devicesim::Give(sizes_::layer_norm_grad_beta(devicesim::Tokens(shape), shape.GetDim(2), size), most, least);
}
template <class T>
void GetLayerNormGradBetaNDTilingInfo(const ge::Shape& shape, uint32_t room, uint32_t, bool, T& result) {
    auto plain = devicesim::WithShape<tiling::LayerNormGradBetaTiling>(shape, shape.GetDim(3));
    plain.stackBufferSize = room / 4, plain.bsLength = devicesim::Tokens(shape),
    plain.bshLength = plain.bsLength * plain.hLength;
    result = plain;
}
}
