// The library's element-wise routines that isa/library.h does not have.
#pragma once
#include "../../isa/elementwise.h"
#include "../../isa/library.h"

namespace AscendC {
template <class T, uint8_t terms, bool reuse = false>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Bytes_& work, uint32_t count) {
    if constexpr (terms == 0) Exp(dst, src, int32_t(count));
    else isa_::Map(isa_::Routine::Exp, dst, {src}, Scratch_(work), count, reuse);
}
template <class T, uint8_t terms, bool reuse = false>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    Exp<T, terms, reuse>(dst, src, Spare_(), count);
}

template <class T, class U, bool = false>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, PrimT<U> scale, const Bytes_& work, uint32_t count) {
    if constexpr (sizeof(U) == sizeof(float)) Axpy(dst, src, scale, count);
    else isa_::Map(isa_::Routine::Axpy, dst, {dst, src, isa_::Scalar(scale)}, work, count);
}

template <class T, bool = false>
void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, const PrimT<T>& beta) {
    isa_::Map(isa_::Routine::Swish, dst, {src, isa_::Scalar(beta)}, {}, count);
}

template <class T, bool = false>
void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gate, float beta,
            const Bytes_& work, uint32_t count) {
    isa_::Map(isa_::Routine::SwiGLU, dst, {src, gate, isa_::Scalar(beta)}, Scratch_(work), count);
}
template <class T, bool = false>
void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gate, float beta,
            uint32_t count) {
    SwiGLU(dst, src, gate, beta, Spare_(), count);
}
template <class T, bool = false>
void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gate, float beta,
            const Bytes_& work = Spare_()) {
    SwiGLU(dst, src, gate, beta, work, src.GetSize());
}

#if __NPU_ARCH__ == 3510
using ClampConfig = Reuse_;
using SinCosConfig = Reuse_;

template <ClampConfig = ClampConfig{}, class T, class Low, class High>
void Clamp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Low& low, const High& high, uint32_t count) {
    isa_::Map(isa_::Routine::Clamp, dst, {src, Source_<T>(low), Source_<T>(high)}, {}, count);
}
template <class T, class A, class B, class Truth>
void Where(const LocalTensor<T>& dst, const A& a, const B& b, const LocalTensor<Truth>& condition, uint32_t count) {
    isa_::Map(isa_::Routine::Where, dst, {Source_<T>(a), Source_<T>(b), condition}, {}, count);
}
template <class T, class U> void IsFinite(const LocalTensor<U>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::IsFinite, dst, {src}, {}, count);
}

template <SinCosConfig = SinCosConfig{}, class T>
void SinCos(const LocalTensor<T>& sines, const LocalTensor<T>& cosines, const LocalTensor<T>& src, uint32_t count) {
    bool sinesLast = sines.address_ == src.address_;
    for (bool sine : {!sinesLast, sinesLast})
        isa_::Map(sine ? isa_::Routine::Sin : isa_::Routine::Cos, sine ? sines : cosines, {src}, {}, count, false,
                  true);
}
template <SinCosConfig = SinCosConfig{}, class T>
void SinCos(const LocalTensor<T>& sines, const LocalTensor<T>& cosines, const LocalTensor<T>& src, const Bytes_&,
            uint32_t count) {
    SinCos(sines, cosines, src, count);
}
#endif
}
