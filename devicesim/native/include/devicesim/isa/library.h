// Written by `python -m devicesim.isa.generate` from the tables in isa/.
// clang-format off
#pragma once
#include "../kernel/basic/tensors.h"
#include "vector_records.h"

namespace AscendC {
template <class T, bool = false, bool = false> void Tanh(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::library_math(isa_::Routine::Tanh, dst, src, {}, {}, count);
}
template <class T, bool = false, bool = false> void Tanh(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Tanh, dst, src, {}, work, count);
}
template <class T, bool = false> void Tanh(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::library_math(isa_::Routine::Tanh, dst, src, {}, {}, src.GetSize());
}
template <class T, bool = false> void Tanh(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Tanh, dst, src, {}, work, src.GetSize());
}

template <class T, bool = false, bool = false> void Sigmoid(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::library_math(isa_::Routine::Sigmoid, dst, src, {}, {}, count);
}
template <class T, bool = false, bool = false> void Sigmoid(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Sigmoid, dst, src, {}, work, count);
}
template <class T, bool = false> void Sigmoid(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::library_math(isa_::Routine::Sigmoid, dst, src, {}, {}, src.GetSize());
}
template <class T, bool = false> void Sigmoid(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Sigmoid, dst, src, {}, work, src.GetSize());
}

template <class T, bool = false, bool = false> void Erf(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::library_math(isa_::Routine::Erf, dst, src, {}, {}, count);
}
template <class T, bool = false, bool = false> void Erf(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Erf, dst, src, {}, work, count);
}
template <class T, bool = false> void Erf(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::library_math(isa_::Routine::Erf, dst, src, {}, {}, src.GetSize());
}
template <class T, bool = false> void Erf(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Erf, dst, src, {}, work, src.GetSize());
}

template <class T, bool = false, bool = false> void Erfc(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::library_math(isa_::Routine::Erfc, dst, src, {}, {}, count);
}
template <class T, bool = false, bool = false> void Erfc(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Erfc, dst, src, {}, work, count);
}
template <class T, bool = false> void Erfc(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::library_math(isa_::Routine::Erfc, dst, src, {}, {}, src.GetSize());
}
template <class T, bool = false> void Erfc(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Erfc, dst, src, {}, work, src.GetSize());
}

template <class T, bool = false, bool = false> void Sin(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::library_math(isa_::Routine::Sin, dst, src, {}, {}, count);
}
template <class T, bool = false, bool = false> void Sin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Sin, dst, src, {}, work, count);
}
template <class T, bool = false> void Sin(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::library_math(isa_::Routine::Sin, dst, src, {}, {}, src.GetSize());
}
template <class T, bool = false> void Sin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Sin, dst, src, {}, work, src.GetSize());
}

template <class T, bool = false, bool = false> void Cos(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::library_math(isa_::Routine::Cos, dst, src, {}, {}, count);
}
template <class T, bool = false, bool = false> void Cos(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Cos, dst, src, {}, work, count);
}
template <class T, bool = false> void Cos(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::library_math(isa_::Routine::Cos, dst, src, {}, {}, src.GetSize());
}
template <class T, bool = false> void Cos(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Cos, dst, src, {}, work, src.GetSize());
}

template <class T, bool = false, bool = false> void Tan(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::library_math(isa_::Routine::Tan, dst, src, {}, {}, count);
}
template <class T, bool = false, bool = false> void Tan(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Tan, dst, src, {}, work, count);
}
template <class T, bool = false> void Tan(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::library_math(isa_::Routine::Tan, dst, src, {}, {}, src.GetSize());
}
template <class T, bool = false> void Tan(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Tan, dst, src, {}, work, src.GetSize());
}

template <class T, bool = false, bool = false> void Asin(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::library_math(isa_::Routine::Asin, dst, src, {}, {}, count);
}
template <class T, bool = false, bool = false> void Asin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Asin, dst, src, {}, work, count);
}
template <class T, bool = false> void Asin(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::library_math(isa_::Routine::Asin, dst, src, {}, {}, src.GetSize());
}
template <class T, bool = false> void Asin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Asin, dst, src, {}, work, src.GetSize());
}

template <class T, bool = false, bool = false> void Acos(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::library_math(isa_::Routine::Acos, dst, src, {}, {}, count);
}
template <class T, bool = false, bool = false> void Acos(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Acos, dst, src, {}, work, count);
}
template <class T, bool = false> void Acos(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::library_math(isa_::Routine::Acos, dst, src, {}, {}, src.GetSize());
}
template <class T, bool = false> void Acos(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Acos, dst, src, {}, work, src.GetSize());
}

template <class T, bool = false, bool = false> void Atan(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::library_math(isa_::Routine::Atan, dst, src, {}, {}, count);
}
template <class T, bool = false, bool = false> void Atan(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Atan, dst, src, {}, work, count);
}
template <class T, bool = false> void Atan(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::library_math(isa_::Routine::Atan, dst, src, {}, {}, src.GetSize());
}
template <class T, bool = false> void Atan(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Atan, dst, src, {}, work, src.GetSize());
}

template <class T, bool = false, bool = false> void Sinh(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::library_math(isa_::Routine::Sinh, dst, src, {}, {}, count);
}
template <class T, bool = false, bool = false> void Sinh(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Sinh, dst, src, {}, work, count);
}
template <class T, bool = false> void Sinh(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::library_math(isa_::Routine::Sinh, dst, src, {}, {}, src.GetSize());
}
template <class T, bool = false> void Sinh(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Sinh, dst, src, {}, work, src.GetSize());
}

template <class T, bool = false, bool = false> void Cosh(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::library_math(isa_::Routine::Cosh, dst, src, {}, {}, count);
}
template <class T, bool = false, bool = false> void Cosh(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Cosh, dst, src, {}, work, count);
}
template <class T, bool = false> void Cosh(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::library_math(isa_::Routine::Cosh, dst, src, {}, {}, src.GetSize());
}
template <class T, bool = false> void Cosh(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Cosh, dst, src, {}, work, src.GetSize());
}

template <class T, bool = false, bool = false> void Asinh(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::library_math(isa_::Routine::Asinh, dst, src, {}, {}, count);
}
template <class T, bool = false, bool = false> void Asinh(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Asinh, dst, src, {}, work, count);
}
template <class T, bool = false> void Asinh(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::library_math(isa_::Routine::Asinh, dst, src, {}, {}, src.GetSize());
}
template <class T, bool = false> void Asinh(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Asinh, dst, src, {}, work, src.GetSize());
}

template <class T, bool = false, bool = false> void Acosh(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::library_math(isa_::Routine::Acosh, dst, src, {}, {}, count);
}
template <class T, bool = false, bool = false> void Acosh(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Acosh, dst, src, {}, work, count);
}
template <class T, bool = false> void Acosh(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::library_math(isa_::Routine::Acosh, dst, src, {}, {}, src.GetSize());
}
template <class T, bool = false> void Acosh(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Acosh, dst, src, {}, work, src.GetSize());
}

template <class T, bool = false, bool = false> void Atanh(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::library_math(isa_::Routine::Atanh, dst, src, {}, {}, count);
}
template <class T, bool = false, bool = false> void Atanh(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Atanh, dst, src, {}, work, count);
}
template <class T, bool = false> void Atanh(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::library_math(isa_::Routine::Atanh, dst, src, {}, {}, src.GetSize());
}
template <class T, bool = false> void Atanh(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Atanh, dst, src, {}, work, src.GetSize());
}

template <class T, bool = false, bool = false> void Log2(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::library_math(isa_::Routine::Log2, dst, src, {}, {}, count);
}
template <class T, bool = false, bool = false> void Log2(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Log2, dst, src, {}, work, count);
}
template <class T, bool = false> void Log2(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::library_math(isa_::Routine::Log2, dst, src, {}, {}, src.GetSize());
}
template <class T, bool = false> void Log2(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Log2, dst, src, {}, work, src.GetSize());
}

template <class T, bool = false, bool = false> void Log10(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::library_math(isa_::Routine::Log10, dst, src, {}, {}, count);
}
template <class T, bool = false, bool = false> void Log10(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Log10, dst, src, {}, work, count);
}
template <class T, bool = false> void Log10(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::library_math(isa_::Routine::Log10, dst, src, {}, {}, src.GetSize());
}
template <class T, bool = false> void Log10(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Log10, dst, src, {}, work, src.GetSize());
}

template <class T, bool = false, bool = false> void Floor(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::library_math(isa_::Routine::Floor, dst, src, {}, {}, count);
}
template <class T, bool = false, bool = false> void Floor(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Floor, dst, src, {}, work, count);
}
template <class T, bool = false> void Floor(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::library_math(isa_::Routine::Floor, dst, src, {}, {}, src.GetSize());
}
template <class T, bool = false> void Floor(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Floor, dst, src, {}, work, src.GetSize());
}

template <class T, bool = false, bool = false> void Ceil(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::library_math(isa_::Routine::Ceil, dst, src, {}, {}, count);
}
template <class T, bool = false, bool = false> void Ceil(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Ceil, dst, src, {}, work, count);
}
template <class T, bool = false> void Ceil(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::library_math(isa_::Routine::Ceil, dst, src, {}, {}, src.GetSize());
}
template <class T, bool = false> void Ceil(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Ceil, dst, src, {}, work, src.GetSize());
}

template <class T, bool = false, bool = false> void Round(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::library_math(isa_::Routine::Round, dst, src, {}, {}, count);
}
template <class T, bool = false, bool = false> void Round(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Round, dst, src, {}, work, count);
}
template <class T, bool = false> void Round(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::library_math(isa_::Routine::Round, dst, src, {}, {}, src.GetSize());
}
template <class T, bool = false> void Round(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Round, dst, src, {}, work, src.GetSize());
}

template <class T, bool = false, bool = false> void Trunc(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::library_math(isa_::Routine::Trunc, dst, src, {}, {}, count);
}
template <class T, bool = false, bool = false> void Trunc(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Trunc, dst, src, {}, work, count);
}
template <class T, bool = false> void Trunc(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::library_math(isa_::Routine::Trunc, dst, src, {}, {}, src.GetSize());
}
template <class T, bool = false> void Trunc(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Trunc, dst, src, {}, work, src.GetSize());
}

template <class T, bool = false, bool = false> void Frac(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::library_math(isa_::Routine::Frac, dst, src, {}, {}, count);
}
template <class T, bool = false, bool = false> void Frac(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Frac, dst, src, {}, work, count);
}
template <class T, bool = false> void Frac(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::library_math(isa_::Routine::Frac, dst, src, {}, {}, src.GetSize());
}
template <class T, bool = false> void Frac(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Frac, dst, src, {}, work, src.GetSize());
}

template <class T, bool = false, bool = false> void Sign(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::library_math(isa_::Routine::Sign, dst, src, {}, {}, count);
}
template <class T, bool = false, bool = false> void Sign(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Sign, dst, src, {}, work, count);
}
template <class T, bool = false> void Sign(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::library_math(isa_::Routine::Sign, dst, src, {}, {}, src.GetSize());
}
template <class T, bool = false> void Sign(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Sign, dst, src, {}, work, src.GetSize());
}

template <class T, bool = false, bool = false> void Lgamma(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::library_math(isa_::Routine::Lgamma, dst, src, {}, {}, count);
}
template <class T, bool = false, bool = false> void Lgamma(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Lgamma, dst, src, {}, work, count);
}
template <class T, bool = false> void Lgamma(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::library_math(isa_::Routine::Lgamma, dst, src, {}, {}, src.GetSize());
}
template <class T, bool = false> void Lgamma(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Lgamma, dst, src, {}, work, src.GetSize());
}

template <class T, bool = false, bool = false> void Silu(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::library_math(isa_::Routine::Silu, dst, src, {}, {}, count);
}
template <class T, bool = false, bool = false> void Silu(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Silu, dst, src, {}, work, count);
}
template <class T, bool = false> void Silu(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::library_math(isa_::Routine::Silu, dst, src, {}, {}, src.GetSize());
}
template <class T, bool = false> void Silu(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Silu, dst, src, {}, work, src.GetSize());
}

template <class T, bool = false, bool = false> void Gelu(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::library_math(isa_::Routine::Gelu, dst, src, {}, {}, count);
}
template <class T, bool = false, bool = false> void Gelu(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Gelu, dst, src, {}, work, count);
}
template <class T, bool = false> void Gelu(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::library_math(isa_::Routine::Gelu, dst, src, {}, {}, src.GetSize());
}
template <class T, bool = false> void Gelu(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Gelu, dst, src, {}, work, src.GetSize());
}

template <class T, bool = false, bool = false> void FasterGelu(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::library_math(isa_::Routine::FasterGelu, dst, src, {}, {}, count);
}
template <class T, bool = false, bool = false> void FasterGelu(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::FasterGelu, dst, src, {}, work, count);
}
template <class T, bool = false> void FasterGelu(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::library_math(isa_::Routine::FasterGelu, dst, src, {}, {}, src.GetSize());
}
template <class T, bool = false> void FasterGelu(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::FasterGelu, dst, src, {}, work, src.GetSize());
}

template <class T, bool = false> void Power(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint32_t count) {
    isa_::library_math(isa_::Routine::Power, dst, a, b, {}, count);
}
template <class T, bool = false> void Power(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Power, dst, a, b, work, count);
}
template <class T, bool = false> void Power(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b) {
    isa_::library_math(isa_::Routine::Power, dst, a, b, {}, a.GetSize());
}
template <class T, bool = false> void Power(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Power, dst, a, b, work, a.GetSize());
}
template <class T, bool = false> void Power(const LocalTensor<T>& dst, const LocalTensor<T>& a, const PrimT<T>& b, uint32_t count) {
    isa_::library_math(isa_::Routine::Power, dst, a, isa_::Scalar(b), {}, count);
}
template <class T, bool = false> void Power(const LocalTensor<T>& dst, const LocalTensor<T>& a, const PrimT<T>& b, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Power, dst, a, isa_::Scalar(b), work, count);
}
template <class T, bool = false> void Power(const LocalTensor<T>& dst, const LocalTensor<T>& a, const PrimT<T>& b) {
    isa_::library_math(isa_::Routine::Power, dst, a, isa_::Scalar(b), {}, a.GetSize());
}
template <class T, bool = false> void Power(const LocalTensor<T>& dst, const LocalTensor<T>& a, const PrimT<T>& b, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Power, dst, a, isa_::Scalar(b), work, a.GetSize());
}
template <class T, bool = false> void Power(const LocalTensor<T>& dst, const PrimT<T>& a, const LocalTensor<T>& b, uint32_t count) {
    isa_::library_math(isa_::Routine::Power, dst, isa_::Scalar(a), b, {}, count);
}
template <class T, bool = false> void Power(const LocalTensor<T>& dst, const PrimT<T>& a, const LocalTensor<T>& b, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Power, dst, isa_::Scalar(a), b, work, count);
}
template <class T, bool = false> void Power(const LocalTensor<T>& dst, const PrimT<T>& a, const LocalTensor<T>& b) {
    isa_::library_math(isa_::Routine::Power, dst, isa_::Scalar(a), b, {}, b.GetSize());
}
template <class T, bool = false> void Power(const LocalTensor<T>& dst, const PrimT<T>& a, const LocalTensor<T>& b, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Power, dst, isa_::Scalar(a), b, work, b.GetSize());
}

template <class T, bool = false> void Fmod(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint32_t count) {
    isa_::library_math(isa_::Routine::Fmod, dst, a, b, {}, count);
}
template <class T, bool = false> void Fmod(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Fmod, dst, a, b, work, count);
}
template <class T, bool = false> void Fmod(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b) {
    isa_::library_math(isa_::Routine::Fmod, dst, a, b, {}, a.GetSize());
}
template <class T, bool = false> void Fmod(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Fmod, dst, a, b, work, a.GetSize());
}

template <class T, bool = false> void Xor(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint32_t count) {
    isa_::library_math(isa_::Routine::Xor, dst, a, b, {}, count);
}
template <class T, bool = false> void Xor(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::library_math(isa_::Routine::Xor, dst, a, b, work, count);
}
template <class T, bool = false> void Xor(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b) {
    isa_::library_math(isa_::Routine::Xor, dst, a, b, {}, a.GetSize());
}
template <class T, bool = false> void Xor(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<uint8_t>& work) {
    isa_::library_math(isa_::Routine::Xor, dst, a, b, work, a.GetSize());
}

template <class T, bool = false> void ClampMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& limit, uint32_t count) {
    isa_::library_math(isa_::Routine::ClampMax, dst, src, isa_::Scalar(limit), {}, count);
}
template <class T, bool = false> void ClampMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, const PrimT<T>& limit, uint32_t count) {
    isa_::library_math(isa_::Routine::ClampMax, dst, src, isa_::Scalar(limit), work, count);
}

template <class T, bool = false> void ClampMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& limit, uint32_t count) {
    isa_::library_math(isa_::Routine::ClampMin, dst, src, isa_::Scalar(limit), {}, count);
}
template <class T, bool = false> void ClampMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, const PrimT<T>& limit, uint32_t count) {
    isa_::library_math(isa_::Routine::ClampMin, dst, src, isa_::Scalar(limit), work, count);
}

template <class T, class Pattern, bool = false>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* shape, bool padded) {
    isa_::reduce_axis(isa_::Routine::ReduceSum, dst, src, {}, shape[0], shape[1], padded, Pattern::axis);
}
template <class T, class Pattern, bool = false>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, const uint32_t* shape, bool padded) {
    isa_::reduce_axis(isa_::Routine::ReduceSum, dst, src, work, shape[0], shape[1], padded, Pattern::axis);
}

template <class T, class Pattern, bool = false>
void ReduceMean(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* shape, bool padded) {
    isa_::reduce_axis(isa_::Routine::ReduceMean, dst, src, {}, shape[0], shape[1], padded, Pattern::axis);
}
template <class T, class Pattern, bool = false>
void ReduceMean(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, const uint32_t* shape, bool padded) {
    isa_::reduce_axis(isa_::Routine::ReduceMean, dst, src, work, shape[0], shape[1], padded, Pattern::axis);
}

template <class T, class Pattern, bool = false>
void ReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* shape, bool padded) {
    isa_::reduce_axis(isa_::Routine::ReduceMax, dst, src, {}, shape[0], shape[1], padded, Pattern::axis);
}
template <class T, class Pattern, bool = false>
void ReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, const uint32_t* shape, bool padded) {
    isa_::reduce_axis(isa_::Routine::ReduceMax, dst, src, work, shape[0], shape[1], padded, Pattern::axis);
}

template <class T, class Pattern, bool = false>
void ReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* shape, bool padded) {
    isa_::reduce_axis(isa_::Routine::ReduceMin, dst, src, {}, shape[0], shape[1], padded, Pattern::axis);
}
template <class T, class Pattern, bool = false>
void ReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, const uint32_t* shape, bool padded) {
    isa_::reduce_axis(isa_::Routine::ReduceMin, dst, src, work, shape[0], shape[1], padded, Pattern::axis);
}

template <class T, class Pattern, bool = false>
void ReduceProd(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* shape, bool padded) {
    isa_::reduce_axis(isa_::Routine::ReduceProd, dst, src, {}, shape[0], shape[1], padded, Pattern::axis);
}
template <class T, class Pattern, bool = false>
void ReduceProd(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, const uint32_t* shape, bool padded) {
    isa_::reduce_axis(isa_::Routine::ReduceProd, dst, src, work, shape[0], shape[1], padded, Pattern::axis);
}

template <class T, class Pattern, bool = false>
void ReduceAny(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* shape, bool padded) {
    isa_::reduce_axis(isa_::Routine::ReduceAny, dst, src, {}, shape[0], shape[1], padded, Pattern::axis);
}
template <class T, class Pattern, bool = false>
void ReduceAny(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, const uint32_t* shape, bool padded) {
    isa_::reduce_axis(isa_::Routine::ReduceAny, dst, src, work, shape[0], shape[1], padded, Pattern::axis);
}

template <class T, class Pattern, bool = false>
void ReduceAll(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* shape, bool padded) {
    isa_::reduce_axis(isa_::Routine::ReduceAll, dst, src, {}, shape[0], shape[1], padded, Pattern::axis);
}
template <class T, class Pattern, bool = false>
void ReduceAll(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, const uint32_t* shape, bool padded) {
    isa_::reduce_axis(isa_::Routine::ReduceAll, dst, src, work, shape[0], shape[1], padded, Pattern::axis);
}
}
