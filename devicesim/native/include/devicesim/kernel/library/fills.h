// The library's broadcasts, progressions and selection by bytes.
#pragma once
#include "../../isa/vector_records.h"
#include "../basic/tensors.h"

namespace AscendC {
template <class T, int32_t rank, int32_t axis, bool = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape, const uint32_t* srcShape,
               const LocalTensor<uint8_t>& = {}) {
    isa_::broadcast(dst, src, {dstShape, rank}, {srcShape, rank});
}
template <class T, int32_t rank, int32_t axis, bool reuse = false>
void BroadCast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape, const uint32_t* srcShape,
               const LocalTensor<uint8_t>& work = {}) {
    Broadcast<T, rank, axis, reuse>(dst, src, dstShape, srcShape, work);
}

template <class T>
void Arange(const LocalTensor<T>& dst, const std::type_identity_t<T>& first, const std::type_identity_t<T>& step,
            int32_t count) {
    isa_::progression(dst, isa_::Scalar(first), isa_::Scalar(step), count);
}
template <class T>
void ArithProgression(const LocalTensor<T>& dst, const std::type_identity_t<T>& first,
                      const std::type_identity_t<T>& step, int32_t count) {
    Arange(dst, first, step, count);
}
template <class T>
void CreateVecIndex(const LocalTensor<T>& dst, const std::type_identity_t<T>& first, uint32_t count) {
    isa_::progression(dst, isa_::Scalar(first), isa_::Scalar(1), count);
}

struct SelectWithBytesMaskShapeInfo {
    uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
};

template <class T, class U, bool = true>
void SelectWithBytesMask(const LocalTensor<T>& dst, const LocalTensor<T>& a, const std::type_identity_t<T>& b,
                         const LocalTensor<U>& mask, const LocalTensor<uint8_t>&,
                         const SelectWithBytesMaskShapeInfo& shape) {
    isa_::select_by_bytes(dst, a, isa_::Scalar(b), mask, shape.firstAxis, shape.srcLastAxis, shape.maskLastAxis);
}
template <class T, class U, bool = true>
void SelectWithBytesMask(const LocalTensor<T>& dst, const std::type_identity_t<T>& a, const LocalTensor<T>& b,
                         const LocalTensor<U>& mask, const LocalTensor<uint8_t>&,
                         const SelectWithBytesMaskShapeInfo& shape) {
    isa_::select_by_bytes(dst, isa_::Scalar(a), b, mask, shape.firstAxis, shape.srcLastAxis, shape.maskLastAxis);
}
}
