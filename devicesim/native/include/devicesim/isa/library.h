// Written by `python -m devicesim.isa.generate` from the tables in isa/.
// clang-format off
#pragma once
#include "../kernel/library/arguments.h"

namespace AscendC {
template <class T, bool reuse = false, TanhConfig config = DEFAULT_TANH_CONFIG> void Tanh(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::Tanh, dst, {src}, {}, count, reuse, bool(config.algo));
}
template <class T, bool reuse = false, TanhConfig config = DEFAULT_TANH_CONFIG> void Tanh(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Tanh, dst, {src}, work, count, reuse, bool(config.algo));
}
template <class T, bool reuse = false, TanhConfig config = DEFAULT_TANH_CONFIG> void Tanh(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::Tanh, dst, {src}, {}, src.GetSize(), reuse, bool(config.algo));
}
template <class T, bool reuse = false, TanhConfig config = DEFAULT_TANH_CONFIG> void Tanh(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Tanh, dst, {src}, work, src.GetSize(), reuse, bool(config.algo));
}

template <class T, bool reuse = false, bool = false> void Sigmoid(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::Sigmoid, dst, {src}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Sigmoid(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Sigmoid, dst, {src}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Sigmoid(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::Sigmoid, dst, {src}, {}, src.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void Sigmoid(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Sigmoid, dst, {src}, work, src.GetSize(), reuse, false);
}

template <class T, bool reuse = false, ErfConfig config = defaultErfConfig> void Erf(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::Erf, dst, {src}, {}, count, reuse, bool(config.algo));
}
template <class T, bool reuse = false, ErfConfig config = defaultErfConfig> void Erf(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Erf, dst, {src}, work, count, reuse, bool(config.algo));
}
template <class T, bool reuse = false, ErfConfig config = defaultErfConfig> void Erf(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::Erf, dst, {src}, {}, src.GetSize(), reuse, bool(config.algo));
}
template <class T, bool reuse = false, ErfConfig config = defaultErfConfig> void Erf(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Erf, dst, {src}, work, src.GetSize(), reuse, bool(config.algo));
}

template <class T, bool reuse = false, bool = false> void Erfc(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::Erfc, dst, {src}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Erfc(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Erfc, dst, {src}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Erfc(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::Erfc, dst, {src}, {}, src.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void Erfc(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Erfc, dst, {src}, work, src.GetSize(), reuse, false);
}

template <class T, bool reuse = false, SinConfig config = defaultSinConfig> void Sin(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::Sin, dst, {src}, {}, count, reuse, bool(config.algo));
}
template <class T, bool reuse = false, SinConfig config = defaultSinConfig> void Sin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Sin, dst, {src}, work, count, reuse, bool(config.algo));
}
template <class T, bool reuse = false, SinConfig config = defaultSinConfig> void Sin(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::Sin, dst, {src}, {}, src.GetSize(), reuse, bool(config.algo));
}
template <class T, bool reuse = false, SinConfig config = defaultSinConfig> void Sin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Sin, dst, {src}, work, src.GetSize(), reuse, bool(config.algo));
}

template <class T, bool reuse = false, CosConfig config = defaultCosConfig> void Cos(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::Cos, dst, {src}, {}, count, reuse, bool(config.algo));
}
template <class T, bool reuse = false, CosConfig config = defaultCosConfig> void Cos(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Cos, dst, {src}, work, count, reuse, bool(config.algo));
}
template <class T, bool reuse = false, CosConfig config = defaultCosConfig> void Cos(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::Cos, dst, {src}, {}, src.GetSize(), reuse, bool(config.algo));
}
template <class T, bool reuse = false, CosConfig config = defaultCosConfig> void Cos(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Cos, dst, {src}, work, src.GetSize(), reuse, bool(config.algo));
}

template <class T, bool reuse = false, bool = false> void Tan(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::Tan, dst, {src}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Tan(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Tan, dst, {src}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Tan(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::Tan, dst, {src}, {}, src.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void Tan(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Tan, dst, {src}, work, src.GetSize(), reuse, false);
}

template <class T, bool reuse = false, bool = false> void Asin(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::Asin, dst, {src}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Asin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Asin, dst, {src}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Asin(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::Asin, dst, {src}, {}, src.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void Asin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Asin, dst, {src}, work, src.GetSize(), reuse, false);
}

template <class T, bool reuse = false, bool = false> void Acos(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::Acos, dst, {src}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Acos(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Acos, dst, {src}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Acos(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::Acos, dst, {src}, {}, src.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void Acos(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Acos, dst, {src}, work, src.GetSize(), reuse, false);
}

template <class T, bool reuse = false, AtanConfig config = defaultAtanConfig> void Atan(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::Atan, dst, {src}, {}, count, reuse, bool(config.algo));
}
template <class T, bool reuse = false, AtanConfig config = defaultAtanConfig> void Atan(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Atan, dst, {src}, work, count, reuse, bool(config.algo));
}
template <class T, bool reuse = false, AtanConfig config = defaultAtanConfig> void Atan(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::Atan, dst, {src}, {}, src.GetSize(), reuse, bool(config.algo));
}
template <class T, bool reuse = false, AtanConfig config = defaultAtanConfig> void Atan(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Atan, dst, {src}, work, src.GetSize(), reuse, bool(config.algo));
}

template <class T, bool reuse = false, bool = false> void Sinh(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::Sinh, dst, {src}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Sinh(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Sinh, dst, {src}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Sinh(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::Sinh, dst, {src}, {}, src.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void Sinh(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Sinh, dst, {src}, work, src.GetSize(), reuse, false);
}

template <class T, bool reuse = false, bool = false> void Cosh(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::Cosh, dst, {src}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Cosh(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Cosh, dst, {src}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Cosh(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::Cosh, dst, {src}, {}, src.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void Cosh(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Cosh, dst, {src}, work, src.GetSize(), reuse, false);
}

template <class T, bool reuse = false, bool = false> void Asinh(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::Asinh, dst, {src}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Asinh(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Asinh, dst, {src}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Asinh(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::Asinh, dst, {src}, {}, src.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void Asinh(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Asinh, dst, {src}, work, src.GetSize(), reuse, false);
}

template <class T, bool reuse = false, bool = false> void Acosh(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::Acosh, dst, {src}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Acosh(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Acosh, dst, {src}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Acosh(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::Acosh, dst, {src}, {}, src.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void Acosh(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Acosh, dst, {src}, work, src.GetSize(), reuse, false);
}

template <class T, bool reuse = false, bool = false> void Atanh(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::Atanh, dst, {src}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Atanh(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Atanh, dst, {src}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Atanh(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::Atanh, dst, {src}, {}, src.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void Atanh(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Atanh, dst, {src}, work, src.GetSize(), reuse, false);
}

template <class T, bool reuse = false, bool = false> void Log(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::Log, dst, {src}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Log(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Log, dst, {src}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Log(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::Log, dst, {src}, {}, src.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void Log(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Log, dst, {src}, work, src.GetSize(), reuse, false);
}

template <class T, bool reuse = false, bool = false> void Log2(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::Log2, dst, {src}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Log2(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Log2, dst, {src}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Log2(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::Log2, dst, {src}, {}, src.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void Log2(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Log2, dst, {src}, work, src.GetSize(), reuse, false);
}

template <class T, bool reuse = false, bool = false> void Log10(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::Log10, dst, {src}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Log10(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Log10, dst, {src}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Log10(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::Log10, dst, {src}, {}, src.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void Log10(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Log10, dst, {src}, work, src.GetSize(), reuse, false);
}

template <class T, bool reuse = false, bool = false> void Floor(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::Floor, dst, {src}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Floor(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Floor, dst, {src}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Floor(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::Floor, dst, {src}, {}, src.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void Floor(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Floor, dst, {src}, work, src.GetSize(), reuse, false);
}

template <class T, bool reuse = false, bool = false> void Ceil(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::Ceil, dst, {src}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Ceil(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Ceil, dst, {src}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Ceil(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::Ceil, dst, {src}, {}, src.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void Ceil(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Ceil, dst, {src}, work, src.GetSize(), reuse, false);
}

template <class T, bool reuse = false, bool = false> void Round(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::Round, dst, {src}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Round(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Round, dst, {src}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Round(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::Round, dst, {src}, {}, src.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void Round(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Round, dst, {src}, work, src.GetSize(), reuse, false);
}

template <class T, bool reuse = false, bool = false> void Trunc(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::Trunc, dst, {src}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Trunc(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Trunc, dst, {src}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Trunc(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::Trunc, dst, {src}, {}, src.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void Trunc(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Trunc, dst, {src}, work, src.GetSize(), reuse, false);
}

template <class T, bool reuse = false, bool = false> void Frac(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::Frac, dst, {src}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Frac(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Frac, dst, {src}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Frac(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::Frac, dst, {src}, {}, src.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void Frac(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Frac, dst, {src}, work, src.GetSize(), reuse, false);
}

template <class T, bool reuse = false, bool = false> void Sign(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::Sign, dst, {src}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Sign(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Sign, dst, {src}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Sign(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::Sign, dst, {src}, {}, src.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void Sign(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Sign, dst, {src}, work, src.GetSize(), reuse, false);
}

template <class T, bool reuse = false, bool = false> void Lgamma(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::Lgamma, dst, {src}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Lgamma(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Lgamma, dst, {src}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Lgamma(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::Lgamma, dst, {src}, {}, src.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void Lgamma(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Lgamma, dst, {src}, work, src.GetSize(), reuse, false);
}

template <class T, bool reuse = false, bool = false> void Digamma(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::Digamma, dst, {src}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Digamma(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Digamma, dst, {src}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Digamma(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::Digamma, dst, {src}, {}, src.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void Digamma(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Digamma, dst, {src}, work, src.GetSize(), reuse, false);
}

template <class T, bool reuse = false, bool = false> void Silu(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::Silu, dst, {src}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Silu(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Silu, dst, {src}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Silu(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::Silu, dst, {src}, {}, src.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void Silu(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Silu, dst, {src}, work, src.GetSize(), reuse, false);
}

template <class T, bool reuse = false, bool = false> void FasterGelu(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::FasterGelu, dst, {src}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void FasterGelu(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::FasterGelu, dst, {src}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void FasterGelu(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::FasterGelu, dst, {src}, {}, src.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void FasterGelu(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::FasterGelu, dst, {src}, work, src.GetSize(), reuse, false);
}

template <class T, bool reuse = false, bool = false> void Gelu(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::Gelu, dst, {src}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Gelu(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Gelu, dst, {src}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Gelu(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::Gelu, dst, {src}, {}, src.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void Gelu(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Gelu, dst, {src}, work, src.GetSize(), reuse, false);
}

template <class T, bool reuse = false, bool = false> void FasterGeluV2(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
    isa_::Map(isa_::Routine::FasterGeluV2, dst, {src}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void FasterGeluV2(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::FasterGeluV2, dst, {src}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void FasterGeluV2(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    isa_::Map(isa_::Routine::FasterGeluV2, dst, {src}, {}, src.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void FasterGeluV2(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::FasterGeluV2, dst, {src}, work, src.GetSize(), reuse, false);
}

template <class T, bool reuse = false, bool = false> void GeGLU(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint32_t count) {
    isa_::Map(isa_::Routine::GeGLU, dst, {a, b}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void GeGLU(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::GeGLU, dst, {a, b}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void GeGLU(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b) {
    isa_::Map(isa_::Routine::GeGLU, dst, {a, b}, {}, a.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void GeGLU(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::GeGLU, dst, {a, b}, work, a.GetSize(), reuse, false);
}

template <class T, bool reuse = false, bool = false> void ReGlu(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint32_t count) {
    isa_::Map(isa_::Routine::ReGlu, dst, {a, b}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void ReGlu(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::ReGlu, dst, {a, b}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void ReGlu(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b) {
    isa_::Map(isa_::Routine::ReGlu, dst, {a, b}, {}, a.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void ReGlu(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::ReGlu, dst, {a, b}, work, a.GetSize(), reuse, false);
}

template <class T, bool reuse = false, PowerConfig config = defaultPowerConfig> void Power(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint32_t count) {
    isa_::Map(isa_::Routine::Power, dst, {a, b}, {}, count, reuse, bool(config.algo));
}
template <class T, bool reuse = false, PowerConfig config = defaultPowerConfig> void Power(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Power, dst, {a, b}, work, count, reuse, bool(config.algo));
}
template <class T, bool reuse = false, PowerConfig config = defaultPowerConfig> void Power(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b) {
    isa_::Map(isa_::Routine::Power, dst, {a, b}, {}, a.GetSize(), reuse, bool(config.algo));
}
template <class T, bool reuse = false, PowerConfig config = defaultPowerConfig> void Power(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Power, dst, {a, b}, work, a.GetSize(), reuse, bool(config.algo));
}
template <class T, bool reuse = false, PowerConfig config = defaultPowerConfig> void Power(const LocalTensor<T>& dst, const LocalTensor<T>& a, const PrimT<T>& b, uint32_t count) {
    isa_::Map(isa_::Routine::Power, dst, {a, isa_::Scalar(b)}, {}, count, reuse, bool(config.algo));
}
template <class T, bool reuse = false, PowerConfig config = defaultPowerConfig> void Power(const LocalTensor<T>& dst, const LocalTensor<T>& a, const PrimT<T>& b, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Power, dst, {a, isa_::Scalar(b)}, work, count, reuse, bool(config.algo));
}
template <class T, bool reuse = false, PowerConfig config = defaultPowerConfig> void Power(const LocalTensor<T>& dst, const LocalTensor<T>& a, const PrimT<T>& b) {
    isa_::Map(isa_::Routine::Power, dst, {a, isa_::Scalar(b)}, {}, a.GetSize(), reuse, bool(config.algo));
}
template <class T, bool reuse = false, PowerConfig config = defaultPowerConfig> void Power(const LocalTensor<T>& dst, const LocalTensor<T>& a, const PrimT<T>& b, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Power, dst, {a, isa_::Scalar(b)}, work, a.GetSize(), reuse, bool(config.algo));
}
template <class T, bool reuse = false, PowerConfig config = defaultPowerConfig> void Power(const LocalTensor<T>& dst, const PrimT<T>& a, const LocalTensor<T>& b, uint32_t count) {
    isa_::Map(isa_::Routine::Power, dst, {isa_::Scalar(a), b}, {}, count, reuse, bool(config.algo));
}
template <class T, bool reuse = false, PowerConfig config = defaultPowerConfig> void Power(const LocalTensor<T>& dst, const PrimT<T>& a, const LocalTensor<T>& b, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Power, dst, {isa_::Scalar(a), b}, work, count, reuse, bool(config.algo));
}
template <class T, bool reuse = false, PowerConfig config = defaultPowerConfig> void Power(const LocalTensor<T>& dst, const PrimT<T>& a, const LocalTensor<T>& b) {
    isa_::Map(isa_::Routine::Power, dst, {isa_::Scalar(a), b}, {}, b.GetSize(), reuse, bool(config.algo));
}
template <class T, bool reuse = false, PowerConfig config = defaultPowerConfig> void Power(const LocalTensor<T>& dst, const PrimT<T>& a, const LocalTensor<T>& b, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Power, dst, {isa_::Scalar(a), b}, work, b.GetSize(), reuse, bool(config.algo));
}

template <class T, bool reuse = false, FmodConfig config = DEFAULT_FMOD_CONFIG> void Fmod(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint32_t count) {
    isa_::Map(isa_::Routine::Fmod, dst, {a, b}, {}, count, reuse, bool(config.algo));
}
template <class T, bool reuse = false, FmodConfig config = DEFAULT_FMOD_CONFIG> void Fmod(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Fmod, dst, {a, b}, work, count, reuse, bool(config.algo));
}
template <class T, bool reuse = false, FmodConfig config = DEFAULT_FMOD_CONFIG> void Fmod(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b) {
    isa_::Map(isa_::Routine::Fmod, dst, {a, b}, {}, a.GetSize(), reuse, bool(config.algo));
}
template <class T, bool reuse = false, FmodConfig config = DEFAULT_FMOD_CONFIG> void Fmod(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Fmod, dst, {a, b}, work, a.GetSize(), reuse, bool(config.algo));
}

template <class T, bool reuse = false, bool = false> void Xor(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint32_t count) {
    isa_::Map(isa_::Routine::Xor, dst, {a, b}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Xor(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Xor, dst, {a, b}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Xor(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b) {
    isa_::Map(isa_::Routine::Xor, dst, {a, b}, {}, a.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void Xor(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Xor, dst, {a, b}, work, a.GetSize(), reuse, false);
}

template <class T, bool = false> void ClampMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& limit, uint32_t count) {
    isa_::Map(isa_::Routine::ClampMax, dst, {src, isa_::Scalar(limit)}, {}, count, false, false);
}
template <class T, bool = false> void ClampMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, const PrimT<T>& limit, uint32_t count) {
    isa_::Map(isa_::Routine::ClampMax, dst, {src, isa_::Scalar(limit)}, work, count, false, false);
}

template <class T, bool = false> void ClampMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& limit, uint32_t count) {
    isa_::Map(isa_::Routine::ClampMin, dst, {src, isa_::Scalar(limit)}, {}, count, false, false);
}
template <class T, bool = false> void ClampMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, const PrimT<T>& limit, uint32_t count) {
    isa_::Map(isa_::Routine::ClampMin, dst, {src, isa_::Scalar(limit)}, work, count, false, false);
}

template <class T, class Pattern, bool reuse = false>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* shape, bool padded) {
    isa_::reduce_axis(isa_::Routine::ReduceSum, dst, src, {}, shape[0], shape[1], padded, Pattern::axis, reuse);
}
template <class T, class Pattern, bool reuse = false>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, const uint32_t* shape, bool padded) {
    isa_::reduce_axis(isa_::Routine::ReduceSum, dst, src, work, shape[0], shape[1], padded, Pattern::axis, reuse);
}

template <class T, class Pattern, bool reuse = false>
void ReduceMean(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* shape, bool padded) {
    isa_::reduce_axis(isa_::Routine::ReduceMean, dst, src, {}, shape[0], shape[1], padded, Pattern::axis, reuse);
}
template <class T, class Pattern, bool reuse = false>
void ReduceMean(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, const uint32_t* shape, bool padded) {
    isa_::reduce_axis(isa_::Routine::ReduceMean, dst, src, work, shape[0], shape[1], padded, Pattern::axis, reuse);
}

template <class T, class Pattern, bool reuse = false>
void ReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* shape, bool padded) {
    isa_::reduce_axis(isa_::Routine::ReduceMax, dst, src, {}, shape[0], shape[1], padded, Pattern::axis, reuse);
}
template <class T, class Pattern, bool reuse = false>
void ReduceMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, const uint32_t* shape, bool padded) {
    isa_::reduce_axis(isa_::Routine::ReduceMax, dst, src, work, shape[0], shape[1], padded, Pattern::axis, reuse);
}

template <class T, class Pattern, bool reuse = false>
void ReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* shape, bool padded) {
    isa_::reduce_axis(isa_::Routine::ReduceMin, dst, src, {}, shape[0], shape[1], padded, Pattern::axis, reuse);
}
template <class T, class Pattern, bool reuse = false>
void ReduceMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, const uint32_t* shape, bool padded) {
    isa_::reduce_axis(isa_::Routine::ReduceMin, dst, src, work, shape[0], shape[1], padded, Pattern::axis, reuse);
}

template <class T, class Pattern, bool reuse = false>
void ReduceProd(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* shape, bool padded) {
    isa_::reduce_axis(isa_::Routine::ReduceProd, dst, src, {}, shape[0], shape[1], padded, Pattern::axis, reuse);
}
template <class T, class Pattern, bool reuse = false>
void ReduceProd(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, const uint32_t* shape, bool padded) {
    isa_::reduce_axis(isa_::Routine::ReduceProd, dst, src, work, shape[0], shape[1], padded, Pattern::axis, reuse);
}

template <class T, class Pattern, bool reuse = false>
void ReduceAny(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* shape, bool padded) {
    isa_::reduce_axis(isa_::Routine::ReduceAny, dst, src, {}, shape[0], shape[1], padded, Pattern::axis, reuse);
}
template <class T, class Pattern, bool reuse = false>
void ReduceAny(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, const uint32_t* shape, bool padded) {
    isa_::reduce_axis(isa_::Routine::ReduceAny, dst, src, work, shape[0], shape[1], padded, Pattern::axis, reuse);
}

template <class T, class Pattern, bool reuse = false>
void ReduceAll(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* shape, bool padded) {
    isa_::reduce_axis(isa_::Routine::ReduceAll, dst, src, {}, shape[0], shape[1], padded, Pattern::axis, reuse);
}
template <class T, class Pattern, bool reuse = false>
void ReduceAll(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work, const uint32_t* shape, bool padded) {
    isa_::reduce_axis(isa_::Routine::ReduceAll, dst, src, work, shape[0], shape[1], padded, Pattern::axis, reuse);
}

#if __NPU_ARCH__ == 3510
using RintConfig = Reuse_;
using FmaConfig = Reuse_;
using IsNanConfig = Reuse_;
using IsInfConfig = Reuse_;
using LogicalNotConfig = Reuse_;
using LogicalAndConfig = Reuse_;
using LogicalOrConfig = Reuse_;
using LogicalXorConfig = Reuse_;
using BitwiseNotConfig = Reuse_;
using BitwiseAndConfig = Reuse_;
using BitwiseOrConfig = Reuse_;
using BitwiseXorConfig = Reuse_;

template <class T, bool reuse = false, bool = false> void Hypot(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint32_t count) {
    isa_::Map(isa_::Routine::Hypot, dst, {a, b}, {}, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Hypot(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Hypot, dst, {a, b}, work, count, reuse, false);
}
template <class T, bool reuse = false, bool = false> void Hypot(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b) {
    isa_::Map(isa_::Routine::Hypot, dst, {a, b}, {}, a.GetSize(), reuse, false);
}
template <class T, bool reuse = false, bool = false> void Hypot(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<uint8_t>& work) {
    isa_::Map(isa_::Routine::Hypot, dst, {a, b}, work, a.GetSize(), reuse, false);
}

template <RintConfig = RintConfig{}, class T, class U> void Rint(const LocalTensor<T>& dst, const LocalTensor<U>& a, uint32_t count) {
    isa_::Map(isa_::Routine::Rint, dst, {a}, {}, count, false, false);
}
template <RintConfig = RintConfig{}, class T, class U> void Rint(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Rint, dst, {a}, work, count, false, false);
}

template <FmaConfig = FmaConfig{}, class T, class U> void Fma(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, const LocalTensor<U>& c, uint32_t count) {
    isa_::Map(isa_::Routine::Fma, dst, {a, b, c}, {}, count, false, false);
}
template <FmaConfig = FmaConfig{}, class T, class U> void Fma(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, const LocalTensor<U>& c, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::Fma, dst, {a, b, c}, work, count, false, false);
}

template <IsNanConfig = IsNanConfig{}, class T, class U> void IsNan(const LocalTensor<T>& dst, const LocalTensor<U>& a, uint32_t count) {
    isa_::Map(isa_::Routine::IsNan, dst, {a}, {}, count, false, false);
}
template <IsNanConfig = IsNanConfig{}, class T, class U> void IsNan(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::IsNan, dst, {a}, work, count, false, false);
}

template <IsInfConfig = IsInfConfig{}, class T, class U> void IsInf(const LocalTensor<T>& dst, const LocalTensor<U>& a, uint32_t count) {
    isa_::Map(isa_::Routine::IsInf, dst, {a}, {}, count, false, false);
}
template <IsInfConfig = IsInfConfig{}, class T, class U> void IsInf(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::IsInf, dst, {a}, work, count, false, false);
}

template <LogicalNotConfig = LogicalNotConfig{}, class T, class U> void LogicalNot(const LocalTensor<T>& dst, const LocalTensor<U>& a, uint32_t count) {
    isa_::Map(isa_::Routine::LogicalNot, dst, {a}, {}, count, false, false);
}
template <LogicalNotConfig = LogicalNotConfig{}, class T, class U> void LogicalNot(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::LogicalNot, dst, {a}, work, count, false, false);
}

template <LogicalAndConfig = LogicalAndConfig{}, class T, class U> void LogicalAnd(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, uint32_t count) {
    isa_::Map(isa_::Routine::LogicalAnd, dst, {a, b}, {}, count, false, false);
}
template <LogicalAndConfig = LogicalAndConfig{}, class T, class U> void LogicalAnd(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::LogicalAnd, dst, {a, b}, work, count, false, false);
}

template <LogicalOrConfig = LogicalOrConfig{}, class T, class U> void LogicalOr(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, uint32_t count) {
    isa_::Map(isa_::Routine::LogicalOr, dst, {a, b}, {}, count, false, false);
}
template <LogicalOrConfig = LogicalOrConfig{}, class T, class U> void LogicalOr(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::LogicalOr, dst, {a, b}, work, count, false, false);
}

template <LogicalXorConfig = LogicalXorConfig{}, class T, class U> void LogicalXor(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, uint32_t count) {
    isa_::Map(isa_::Routine::LogicalXor, dst, {a, b}, {}, count, false, false);
}
template <LogicalXorConfig = LogicalXorConfig{}, class T, class U> void LogicalXor(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::LogicalXor, dst, {a, b}, work, count, false, false);
}

template <BitwiseNotConfig = BitwiseNotConfig{}, class T, class U> void BitwiseNot(const LocalTensor<T>& dst, const LocalTensor<U>& a, uint32_t count) {
    isa_::Map(isa_::Routine::BitwiseNot, dst, {a}, {}, count, false, false);
}
template <BitwiseNotConfig = BitwiseNotConfig{}, class T, class U> void BitwiseNot(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::BitwiseNot, dst, {a}, work, count, false, false);
}

template <BitwiseAndConfig = BitwiseAndConfig{}, class T, class U> void BitwiseAnd(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, uint32_t count) {
    isa_::Map(isa_::Routine::BitwiseAnd, dst, {a, b}, {}, count, false, false);
}
template <BitwiseAndConfig = BitwiseAndConfig{}, class T, class U> void BitwiseAnd(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::BitwiseAnd, dst, {a, b}, work, count, false, false);
}

template <BitwiseOrConfig = BitwiseOrConfig{}, class T, class U> void BitwiseOr(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, uint32_t count) {
    isa_::Map(isa_::Routine::BitwiseOr, dst, {a, b}, {}, count, false, false);
}
template <BitwiseOrConfig = BitwiseOrConfig{}, class T, class U> void BitwiseOr(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::BitwiseOr, dst, {a, b}, work, count, false, false);
}

template <BitwiseXorConfig = BitwiseXorConfig{}, class T, class U> void BitwiseXor(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, uint32_t count) {
    isa_::Map(isa_::Routine::BitwiseXor, dst, {a, b}, {}, count, false, false);
}
template <BitwiseXorConfig = BitwiseXorConfig{}, class T, class U> void BitwiseXor(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, const LocalTensor<uint8_t>& work, uint32_t count) {
    isa_::Map(isa_::Routine::BitwiseXor, dst, {a, b}, work, count, false, false);
}
#endif
}
