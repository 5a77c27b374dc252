// Comparisons, selections and the compare register.
#pragma once
#include "masks.h"

namespace AscendC {
template <class T, class U>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, CMPMODE mode,
             uint32_t count) {
    isa_::compare(dst, a, b, mode, isa_::Count(count));
}
template <class T, class U, bool setMask = true>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, CMPMODE mode,
             isa_::MaskFor<T> mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::compare(dst, a, b, mode, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, bool setMask = true>
void Compare(const LocalTensor<T>& a, const LocalTensor<T>& b, CMPMODE mode, isa_::MaskFor<T> mask,
             const BinaryRepeatParams& params) {
    isa_::compare({}, a, b, mode, isa_::Repeats(mask, 1, isa_::StridesOf(params), setMask));
}

template <class T, class U>
void Compares(const LocalTensor<U>& dst, const LocalTensor<T>& src, const PrimT<T>& value, CMPMODE mode,
              uint32_t count) {
    isa_::compare(dst, src, isa_::Scalar(value), mode, isa_::Count(count));
}
template <class T, class U, bool setMask = true>
void Compares(const LocalTensor<U>& dst, const LocalTensor<T>& src, const PrimT<T>& value, CMPMODE mode,
              isa_::MaskFor<T> mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::compare(dst, src, isa_::Scalar(value), mode, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, class U>
void CompareScalar(const LocalTensor<U>& dst, const LocalTensor<T>& src, const PrimT<T>& value, CMPMODE mode,
                   uint32_t count) {
    Compares(dst, src, value, mode, count);
}
template <class T, class U, bool setMask = true>
void CompareScalar(const LocalTensor<U>& dst, const LocalTensor<T>& src, const PrimT<T>& value, CMPMODE mode,
                   isa_::MaskFor<T> mask, uint8_t times, const UnaryRepeatParams& params) {
    Compares<T, U, setMask>(dst, src, value, mode, mask, times, params);
}

// The 910B's Select sets the mask whatever it is told.
template <bool setMask, class Mask> isa_::Form SelectForm_(Mask mask, uint8_t times, const BinaryRepeatParams& params) {
    return isa_::Repeats(mask, times, isa_::StridesOf(params), setMask || __NPU_ARCH__ == 2201);
}

template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& a, const LocalTensor<T>& b,
            SELMODE mode, uint32_t count) {
    isa_::select(dst, bits, a, b, mode, isa_::Count(count));
}
template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& a, const PrimT<T>& b,
            SELMODE mode, uint32_t count) {
    isa_::select(dst, bits, a, isa_::Scalar(b), mode, isa_::Count(count));
}
template <class T, class U, bool setMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& a, const LocalTensor<T>& b,
            SELMODE mode, isa_::MaskFor<T> mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::select(dst, bits, a, b, mode, SelectForm_<setMask>(mask, times, params));
}
template <class T, class U, bool setMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& a, const PrimT<T>& b,
            SELMODE mode, isa_::MaskFor<T> mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::select(dst, bits, a, isa_::Scalar(b), mode, SelectForm_<setMask>(mask, times, params));
}

// These two take the bits, or the scalar, from the compare register.
template <class T, SELMODE mode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint8_t times,
            const BinaryRepeatParams& params) {
    isa_::select(dst, {}, a, b, mode, isa_::Repeats(0, times, isa_::StridesOf(params), false));
}
template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& a, uint8_t times,
            const BinaryRepeatParams& params) {
    isa_::select(dst, bits, a, {}, SELMODE::VSEL_TENSOR_SCALAR_MODE,
                 isa_::Repeats(0, times, isa_::StridesOf(params), false));
}

template <class T> void GetCmpMask(const LocalTensor<T>& dst) { isa_::get_cmp_mask(dst); }
template <class T> void SetCmpMask(const LocalTensor<T>& src) { isa_::set_cmp_mask(src); }
}
