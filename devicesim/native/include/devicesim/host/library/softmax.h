// The softmax family on the host. A tiling says how many rows at a time fit the scratch.
#pragma once
#include "answers.h"

namespace devicesim {
// For shapes that the fast path takes, a whole number of rounds of fewer than 16384 elements.
inline int64_t EvenRound(int64_t round, int64_t rows, int64_t columns) {
    if (round <= 8 || rows % 8 || columns % 64) return round;
    for (round -= round % 8; rows % round;) round -= 8;
    return scratch::below_16k(round, columns);
}
inline int64_t InBlocks(int64_t round, int64_t rows, int64_t block = 8) {
    return round >= rows ? rows : round > block ? round - round % block : round;
}

template <class Plain = AscendC::tiling::SoftMaxTiling>
Plain InRounds(const ge::Shape& shape, uint32_t size, uint32_t round) {
    uint32_t rows = Rows(shape), columns = Columns(shape), block = 32 / size, tail = round ? rows % round : 0;
    return {rows,
            columns,
            rows * columns,
            rows,
            block,
            rows * block,
            round,
            columns,
            round * columns,
            round,
            block,
            round * block,
            round ? rows / round : 0,
            tail,
            tail * columns,
            tail * block};
}
template <class Plain = AscendC::tiling::SoftMaxTiling>
Plain SoftmaxRounds(const ge::Shape& shape, uint32_t size, uint32_t room, scratch::Sizes row) {
    return InRounds<Plain>(shape, size,
                           EvenRound(InBlocks(room / row.least, Rows(shape)), Rows(shape), Columns(shape)));
}

inline scratch::Sizes Softmax(const ge::Shape& shape, uint32_t size, bool update, bool on950 = On950()) {
    return scratch::softmax_flash(Rows(shape), Columns(shape), size, update, on950);
}
inline scratch::Sizes SoftmaxGrad(const ge::Shape& shape, uint32_t size, bool front, bool on950 = On950()) {
    return scratch::softmax_grad(Rows(shape), Columns(shape), size, front, on950);
}
inline scratch::Sizes FlashV2(const ge::Shape& shape, uint32_t size, uint32_t sumSize, bool update, bool basic,
                              bool byBlocks) {
    if (On950()) return scratch::flash_v2_on_950(Rows(shape), Columns(shape), size, sumSize, update, basic);
    return scratch::flash_v2(Rows(shape), Columns(shape), size, sumSize, basic, byBlocks);
}
}

namespace AscendC {
inline uint32_t GetSoftMaxMaxTmpSize(const ge::Shape& shape, uint32_t size, bool) {
    return devicesim::Softmax(shape, size, false).most;
}
inline uint32_t GetSoftMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool) {
    return devicesim::Softmax(shape, size, false).least;
}
inline uint32_t GetLogSoftMaxMaxTmpSize(const ge::Shape& shape, uint32_t size, bool) {
    return GetSoftMaxMaxTmpSize(shape, size, false);
}
inline uint32_t GetLogSoftMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool) {
    return GetSoftMaxMinTmpSize(shape, size, false);
}
inline uint32_t GetSoftMaxFlashMaxTmpSize(const ge::Shape& shape, uint32_t size, bool update, bool) {
    return devicesim::Softmax(shape, size, update).most;
}
inline uint32_t GetSoftMaxFlashMinTmpSize(const ge::Shape& shape, uint32_t size, bool update, bool) {
    return devicesim::Softmax(shape, size, update).least;
}
inline uint32_t GetSoftMaxGradMaxTmpSize(const ge::Shape& shape, uint32_t size, bool front, bool) {
    return devicesim::SoftmaxGrad(shape, size, front).most;
}
inline uint32_t GetSoftMaxGradMinTmpSize(const ge::Shape& shape, uint32_t size, bool front, bool) {
    return devicesim::SoftmaxGrad(shape, size, front).least;
}
inline uint32_t GetSoftMaxFlashV2MaxTmpSize(const ge::Shape& shape, uint32_t size, uint32_t sumSize, bool update,
                                            bool basic = false, bool byBlocks = false) {
    return devicesim::FlashV2(shape, size, sumSize, update, basic, byBlocks).most;
}
inline uint32_t GetSoftMaxFlashV2MinTmpSize(const ge::Shape& shape, uint32_t size, uint32_t sumSize, bool update,
                                            bool basic = false, bool byBlocks = false) {
    return devicesim::FlashV2(shape, size, sumSize, update, basic, byBlocks).least;
}
inline void GetSoftMaxFlashV3MaxMinTmpSize(const ge::Shape& shape, uint32_t, uint32_t sumSize, uint32_t& most,
                                           uint32_t& least, bool update, bool = false) {
    devicesim::Give(
        sizes_::flash_v3(devicesim::Rows(shape), devicesim::Columns(shape), sumSize, update, devicesim::On950()), most,
        least);
}

template <class T>
void SoftMaxFlashTilingFunc(const ge::Shape& shape, uint32_t size, uint32_t room, T& result, bool update = false) {
    result = devicesim::SoftmaxRounds(shape, size, room, devicesim::Softmax(shape, size, update, false));
}
template <class T> void SoftMaxTilingFunc(const ge::Shape& shape, uint32_t size, uint32_t room, T& result) {
    SoftMaxFlashTilingFunc(shape, size, room, result);
}
template <class T> void LogSoftMaxTilingFunc(const ge::Shape& shape, uint32_t size, uint32_t room, T& result) {
    result = devicesim::SoftmaxRounds<tiling::LogSoftMaxTiling>(shape, size, room,
                                                                devicesim::Softmax(shape, size, false, false));
}
template <class T>
void SoftMaxGradTilingFunc(const ge::Shape& shape, uint32_t size, uint32_t room, T& result, bool front = false) {
    result = devicesim::SoftmaxRounds(shape, size, room, devicesim::SoftmaxGrad(shape, size, front, false));
}
template <class T>
void SoftMaxFlashV2TilingFunc(const ge::Shape& shape, uint32_t size, uint32_t sumSize, uint32_t room, T& result, bool,
                              bool basic = false, bool byBlocks = false) {
    int64_t rows = devicesim::Rows(shape), columns = devicesim::Columns(shape);
    basic &= columns % 64 == 0 && rows % 8 == 0;
    int64_t round = std::min(room / sizes_::flash_v2_row(columns, size, sumSize, basic), rows);
    if (basic) round = devicesim::EvenRound(round, rows, columns);
    result = devicesim::InRounds(shape, sumSize, devicesim::InBlocks(round, rows, byBlocks && size == 2 ? 16 : 8));
}
template <class T>
void SoftMaxFlashV3TilingFunc(const ge::Shape& shape, uint32_t, uint32_t sumSize, uint32_t room, T& result, bool,
                              bool = false) {
    int64_t row = sizes_::flash_v3(1, devicesim::Columns(shape), sumSize, false, false).least;
    result = devicesim::InRounds(shape, sumSize, devicesim::InBlocks(room / row, devicesim::Rows(shape)));
}

inline bool IsBasicBlockInSoftMax(const tiling::SoftMaxTiling& given, uint32_t size = 2) {
    return size && !given.tailM && given.srcK >= 256 / size && given.srcK < 2048 && given.srcK % 64 == 0;
}
inline bool IsBasicBlockInSoftMax(const optiling::SoftMaxTiling& given, uint32_t size = 2) {
    return IsBasicBlockInSoftMax(tiling::SoftMaxTiling{.srcK = given.get_srcK(), .tailM = given.get_tailM()}, size);
}
}
