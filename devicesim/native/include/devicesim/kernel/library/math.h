// The library's mathematics that isa/library.h does not have.
#pragma once
#include "../../isa/elementwise.h"
#include "../../isa/library.h"

namespace AscendC {
template <class T, bool = false> void Log(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    Ln(dst, src, count);
}
template <class T, bool = false> void Log(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    Ln(dst, src, src.GetSize());
}
template <class T, uint8_t terms, bool = false>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>&, uint32_t count) {
    Exp(dst, src, count);
}
template <class T, uint8_t terms, bool = false>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    Exp(dst, src, int32_t(count));
}
template <class T, bool = false>
void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, const std::type_identity_t<T>& beta) {
    isa_::library_math(isa_::Routine::Swish, dst, src, isa_::Scalar(beta), {}, count);
}
}
