// The library's selection by a mask of bytes, and its dropout.
#pragma once
#include "arguments.h"

namespace AscendC {
struct SelectWithBytesMaskShapeInfo {
    uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
};
struct DropOutShapeInfo {
    uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
};

template <class T, class U, bool reuse = true, class A, class B>
void SelectWithBytesMask(const LocalTensor<T>& dst, const A& a, const B& b, const LocalTensor<U>& mask,
                         const Bytes_& work, const SelectWithBytesMaskShapeInfo& shape) {
    isa_::select_by_bytes(dst, Source_<T>(a), Source_<T>(b), mask, work, shape.firstAxis, shape.srcLastAxis,
                          shape.maskLastAxis, reuse);
}
template <class T, class U, bool reuse = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& a, PrimT<T> b, const LocalTensor<U>& mask,
            const Bytes_& work, const SelectWithBytesMaskShapeInfo& shape) {
    SelectWithBytesMask<T, U, reuse>(dst, a, b, mask, work, shape);
}
template <class T, class U, bool reuse = true>
void Select(const LocalTensor<T>& dst, PrimT<T> a, const LocalTensor<T>& b, const LocalTensor<U>& mask,
            const Bytes_& work, const SelectWithBytesMaskShapeInfo& shape) {
    SelectWithBytesMask<T, U, reuse>(dst, a, b, mask, work, shape);
}

constexpr uint32_t DROPOUT_MODE_BYTE_MISALIGN = 1, DROPOUT_MODE_BYTE_ALIGN = 2;
constexpr uint32_t DROPOUT_MODE_BIT_ALIGN = 3, DROPOUT_MODE_BIT_MISALIGN = 4;

// In mode 0 the shape decides. The aligned modes take the mask as dense.
template <class T, bool = false, uint32_t mode = 0>
void DropOut(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Bytes_& mask, const Bytes_& work, float kept,
             const DropOutShapeInfo& shape) {
    uint32_t rows = shape.firstAxis, columns = shape.srcLastAxis, pitch = shape.maskLastAxis;
    bool bits = mode ? mode >= DROPOUT_MODE_BIT_ALIGN : columns > pitch;
    if (mode == DROPOUT_MODE_BYTE_ALIGN || mode == DROPOUT_MODE_BIT_ALIGN)
        columns *= rows, rows = 1, pitch = bits ? (columns + 7) / 8 : columns;
    isa_::drop_out(dst, src, mask, Scratch_(work), isa_::Scalar(kept), rows, columns, pitch, bits);
}
template <class T, bool prepared = false, uint32_t mode = 0>
void DropOut(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Bytes_& mask, float kept,
             const DropOutShapeInfo& shape) {
    DropOut<T, prepared, mode>(dst, src, mask, Spare_(), kept, shape);
}
}
