// The library's TopK, and the 950's sorting of plain values.
#pragma once
#include "arguments.h"

namespace AscendC {
struct TopKInfo {
    int32_t outter = 1, inner, n;
};
inline constexpr TopKConfig defaultTopKConfig;

template <class T, bool indexed = false, bool finishes = false, bool = false, TopKMode mode = TopKMode::TOPK_NORMAL,
          TopKConfig config = defaultTopKConfig>
void TopK(const LocalTensor<T>& dst, const LocalTensor<int32_t>& dstIndices, const LocalTensor<T>& src,
          const LocalTensor<int32_t>& srcIndices, const LocalTensor<bool>& finished, const Bytes_& work, int32_t k,
          const TopkTiling&, const TopKInfo& shape, bool largest = true) {
    isa_::top_k(dst, dstIndices, src, If_(indexed, srcIndices), If_(finishes, finished), Scratch_(work), shape.outter,
                shape.n, shape.inner, k, mode == TopKMode::TOPK_NSMALL,
                config.order == TopKOrder::UNSET ? largest : config.order == TopKOrder::LARGEST);
}
template <class T, bool indexed = false, bool finishes = false, bool = false, TopKMode mode = TopKMode::TOPK_NORMAL,
          TopKConfig config = defaultTopKConfig>
void TopK(const LocalTensor<T>& dst, const LocalTensor<int32_t>& dstIndices, const LocalTensor<T>& src,
          const LocalTensor<int32_t>& srcIndices, const LocalTensor<bool>& finished, int32_t k,
          const TopkTiling& tiling, const TopKInfo& shape, bool largest = true) {
    TopK<T, indexed, finishes, false, mode, config>(dst, dstIndices, src, srcIndices, finished, Spare_(), k, tiling,
                                                    shape, largest);
}

#if __NPU_ARCH__ == 3510
inline constexpr SortConfig DEFAULT_SORT_CONFIG;

template <class T, bool = false, SortConfig config = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::sort_values(dst, {}, src, {}, count, config.isDescend);
}
template <class T, bool = false, SortConfig config = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Bytes_&, uint32_t count) {
    isa_::sort_values(dst, {}, src, {}, count, config.isDescend);
}
template <class T, bool = false, SortConfig config = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dst, const LocalTensor<uint32_t>& indices, const LocalTensor<T>& src, uint32_t count) {
    isa_::sort_values(dst, indices, src, {}, count, config.isDescend);
}
template <class T, bool = false, SortConfig config = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dst, const LocalTensor<uint32_t>& indices, const LocalTensor<T>& src, const Bytes_&,
          uint32_t count) {
    isa_::sort_values(dst, indices, src, {}, count, config.isDescend);
}
template <class T, class U, bool = false, SortConfig config = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dst, const LocalTensor<U>& indices, const LocalTensor<T>& src,
          const LocalTensor<U>& srcIndices, uint32_t count) {
    isa_::sort_values(dst, indices, src, srcIndices, count, config.isDescend);
}
template <class T, class U, bool = false, SortConfig config = DEFAULT_SORT_CONFIG>
void Sort(const LocalTensor<T>& dst, const LocalTensor<U>& indices, const LocalTensor<T>& src,
          const LocalTensor<U>& srcIndices, const Bytes_&, uint32_t count) {
    isa_::sort_values(dst, indices, src, srcIndices, count, config.isDescend);
}
#endif
}
