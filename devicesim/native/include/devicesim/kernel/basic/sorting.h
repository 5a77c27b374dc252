// Sorting and merging.
#pragma once
#include "../../isa/library_records.h"
#include "tensors.h"

namespace AscendC {
template <class T> struct MrgSortSrcList { LocalTensor<T> src1, src2, src3, src4; };

struct MrgSort4Info {
    uint16_t elementLengths[4] = {};
    bool ifExhaustedSuspension = false;
    uint16_t validBit = 0;
    uint8_t repeatTimes = 1;
    MrgSort4Info() = default;
    MrgSort4Info(const uint16_t* lengths, bool suspend, uint16_t valid, uint16_t times)
        : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
          ifExhaustedSuspension(suspend),
          validBit(valid),
          repeatTimes(times) {}
};

template <class T> void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& info) {
    const LocalTensor<T> lists[] = {src.src1, src.src2, src.src3, src.src4};
    uint32_t used = __builtin_popcount(info.validBit);  // the rest may have no memory and any length
    isa_::merge(dst, {lists, used}, {info.elementLengths, used}, info.validBit, info.ifExhaustedSuspension,
                info.repeatTimes);
}
template <class T, bool suspend = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const uint16_t* lengths, uint32_t* merged,
             uint16_t valid, int32_t times) {
    MrgSort(dst, src, MrgSort4Info(lengths, suspend, valid, times));
    for (uint32_t list = 0; suspend && list < 4; list++) merged[list] = isa_::merged(list);
}
inline void GetMrgSortResult(uint16_t& a, uint16_t& b, uint16_t& c, uint16_t& d) {
    a = isa_::merged(0), b = isa_::merged(1), c = isa_::merged(2), d = isa_::merged(3);
}

template <class T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
            int32_t times) {
    isa_::sort32(dst, scores, indices, times);
}
template <class T, bool whole>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
          const LocalTensor<T>& work, int32_t times) {
    whole ? isa_::sort_all(dst, scores, indices, work, times) : Sort32(dst, scores, indices, times);
}

// These chips sort scores as they lie, so there is nothing to join.
template <class T> void Concat(LocalTensor<T>& joined, const LocalTensor<T>& scores, const LocalTensor<T>&, int32_t) {
    joined = scores;
}
template <class T>
void Extract(const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices, const LocalTensor<T>& sorted,
             int32_t times) {
    isa_::extract(scores, indices, sorted, times);
}
template <class T> constexpr uint32_t GetSortLen(uint32_t count) { return count * 8 / sizeof(T); }
template <class T> constexpr uint32_t GetSortOffset(uint32_t offset) { return GetSortLen<T>(offset); }
}
