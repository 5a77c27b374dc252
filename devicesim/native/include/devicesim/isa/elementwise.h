// Written by `python -m devicesim.isa.generate` from the tables in isa/.
// clang-format off
#pragma once
#include "../kernel/basic/masks.h"

namespace AscendC {
template <class T> void Add(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const int32_t& count) {
    isa_::binary(isa_::Operation::add, dst, a, b, isa_::Count(count));
}
template <class T, bool setMask = true>
void Add(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, isa_::MaskFor<T> mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary(isa_::Operation::add, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, bool setMask = true>
void Add(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint64_t mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary(isa_::Operation::add, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T> void Sub(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const int32_t& count) {
    isa_::binary(isa_::Operation::sub, dst, a, b, isa_::Count(count));
}
template <class T, bool setMask = true>
void Sub(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, isa_::MaskFor<T> mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary(isa_::Operation::sub, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, bool setMask = true>
void Sub(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint64_t mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary(isa_::Operation::sub, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T> void Mul(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const int32_t& count) {
    isa_::binary(isa_::Operation::mul, dst, a, b, isa_::Count(count));
}
template <class T, bool setMask = true>
void Mul(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, isa_::MaskFor<T> mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary(isa_::Operation::mul, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, bool setMask = true>
void Mul(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint64_t mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary(isa_::Operation::mul, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T> void Max(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const int32_t& count) {
    isa_::binary(isa_::Operation::max, dst, a, b, isa_::Count(count));
}
template <class T, bool setMask = true>
void Max(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, isa_::MaskFor<T> mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary(isa_::Operation::max, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, bool setMask = true>
void Max(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint64_t mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary(isa_::Operation::max, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T> void Min(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const int32_t& count) {
    isa_::binary(isa_::Operation::min, dst, a, b, isa_::Count(count));
}
template <class T, bool setMask = true>
void Min(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, isa_::MaskFor<T> mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary(isa_::Operation::min, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, bool setMask = true>
void Min(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint64_t mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary(isa_::Operation::min, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T, bool setMask = true> void Adds(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& value, const int32_t& count) {
    isa_::with_scalar(isa_::Operation::adds, dst, src, isa_::Scalar(value), isa_::Count(count, setMask));
}
template <class T, bool setMask = true>
void Adds(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& value, isa_::MaskFor<T> mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::with_scalar(isa_::Operation::adds, dst, src, isa_::Scalar(value), isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, bool setMask = true>
void Adds(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& value, uint64_t mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::with_scalar(isa_::Operation::adds, dst, src, isa_::Scalar(value), isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T, bool setMask = true> void Muls(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& value, const int32_t& count) {
    isa_::with_scalar(isa_::Operation::muls, dst, src, isa_::Scalar(value), isa_::Count(count, setMask));
}
template <class T, bool setMask = true>
void Muls(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& value, isa_::MaskFor<T> mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::with_scalar(isa_::Operation::muls, dst, src, isa_::Scalar(value), isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, bool setMask = true>
void Muls(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& value, uint64_t mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::with_scalar(isa_::Operation::muls, dst, src, isa_::Scalar(value), isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T, bool setMask = true> void Maxs(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& value, const int32_t& count) {
    isa_::with_scalar(isa_::Operation::maxs, dst, src, isa_::Scalar(value), isa_::Count(count, setMask));
}
template <class T, bool setMask = true>
void Maxs(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& value, isa_::MaskFor<T> mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::with_scalar(isa_::Operation::maxs, dst, src, isa_::Scalar(value), isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, bool setMask = true>
void Maxs(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& value, uint64_t mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::with_scalar(isa_::Operation::maxs, dst, src, isa_::Scalar(value), isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T, bool setMask = true> void Mins(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& value, const int32_t& count) {
    isa_::with_scalar(isa_::Operation::mins, dst, src, isa_::Scalar(value), isa_::Count(count, setMask));
}
template <class T, bool setMask = true>
void Mins(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& value, isa_::MaskFor<T> mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::with_scalar(isa_::Operation::mins, dst, src, isa_::Scalar(value), isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, bool setMask = true>
void Mins(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& value, uint64_t mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::with_scalar(isa_::Operation::mins, dst, src, isa_::Scalar(value), isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T> void Div(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const int32_t& count) {
    isa_::binary(isa_::Operation::div, dst, a, b, isa_::Count(count));
}
template <class T, bool setMask = true>
void Div(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, isa_::MaskFor<T> mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary(isa_::Operation::div, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, bool setMask = true>
void Div(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint64_t mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary(isa_::Operation::div, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T> void AddRelu(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const int32_t& count) {
    isa_::binary(isa_::Operation::add_relu, dst, a, b, isa_::Count(count));
}
template <class T, bool setMask = true>
void AddRelu(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, isa_::MaskFor<T> mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary(isa_::Operation::add_relu, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, bool setMask = true>
void AddRelu(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint64_t mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary(isa_::Operation::add_relu, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T> void SubRelu(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const int32_t& count) {
    isa_::binary(isa_::Operation::sub_relu, dst, a, b, isa_::Count(count));
}
template <class T, bool setMask = true>
void SubRelu(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, isa_::MaskFor<T> mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary(isa_::Operation::sub_relu, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, bool setMask = true>
void SubRelu(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint64_t mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary(isa_::Operation::sub_relu, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T> void And(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const int32_t& count) {
    isa_::binary(isa_::Operation::bitwise_and, dst, a, b, isa_::Count(count));
}
template <class T, bool setMask = true>
void And(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, isa_::MaskFor<T> mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary(isa_::Operation::bitwise_and, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, bool setMask = true>
void And(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint64_t mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary(isa_::Operation::bitwise_and, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T> void Or(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const int32_t& count) {
    isa_::binary(isa_::Operation::bitwise_or, dst, a, b, isa_::Count(count));
}
template <class T, bool setMask = true>
void Or(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, isa_::MaskFor<T> mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary(isa_::Operation::bitwise_or, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, bool setMask = true>
void Or(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint64_t mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary(isa_::Operation::bitwise_or, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T> void Not(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {
    isa_::unary(isa_::Operation::bitwise_not, dst, src, isa_::Count(count));
}
template <class T, bool setMask = true>
void Not(const LocalTensor<T>& dst, const LocalTensor<T>& src, isa_::MaskFor<T> mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::unary(isa_::Operation::bitwise_not, dst, src, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, bool setMask = true>
void Not(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint64_t mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::unary(isa_::Operation::bitwise_not, dst, src, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T, bool setMask = true> void ShiftLeft(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& value, const int32_t& count) {
    isa_::with_scalar(isa_::Operation::shift_left, dst, src, isa_::Scalar(value), isa_::Count(count, setMask));
}
template <class T, bool setMask = true>
void ShiftLeft(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& value, isa_::MaskFor<T> mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::with_scalar(isa_::Operation::shift_left, dst, src, isa_::Scalar(value), isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, bool setMask = true>
void ShiftLeft(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& value, uint64_t mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::with_scalar(isa_::Operation::shift_left, dst, src, isa_::Scalar(value), isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T, bool setMask = true> void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& value, const int32_t& count) {
    isa_::with_scalar(isa_::Operation::shift_right, dst, src, isa_::Scalar(value), isa_::Count(count, setMask));
}
template <class T, bool setMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& value, isa_::MaskFor<T> mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::with_scalar(isa_::Operation::shift_right, dst, src, isa_::Scalar(value), isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, bool setMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& value, uint64_t mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::with_scalar(isa_::Operation::shift_right, dst, src, isa_::Scalar(value), isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T> void Abs(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {
    isa_::unary(isa_::Operation::abs, dst, src, isa_::Count(count));
}
template <class T, bool setMask = true>
void Abs(const LocalTensor<T>& dst, const LocalTensor<T>& src, isa_::MaskFor<T> mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::unary(isa_::Operation::abs, dst, src, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, bool setMask = true>
void Abs(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint64_t mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::unary(isa_::Operation::abs, dst, src, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T> void Relu(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {
    isa_::unary(isa_::Operation::relu, dst, src, isa_::Count(count));
}
template <class T, bool setMask = true>
void Relu(const LocalTensor<T>& dst, const LocalTensor<T>& src, isa_::MaskFor<T> mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::unary(isa_::Operation::relu, dst, src, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, bool setMask = true>
void Relu(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint64_t mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::unary(isa_::Operation::relu, dst, src, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T, bool setMask = true> void LeakyRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& value, const int32_t& count) {
    isa_::with_scalar(isa_::Operation::leaky_relu, dst, src, isa_::Scalar(value), isa_::Count(count, setMask));
}
template <class T, bool setMask = true>
void LeakyRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& value, isa_::MaskFor<T> mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::with_scalar(isa_::Operation::leaky_relu, dst, src, isa_::Scalar(value), isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, bool setMask = true>
void LeakyRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& value, uint64_t mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::with_scalar(isa_::Operation::leaky_relu, dst, src, isa_::Scalar(value), isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T> void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {
    isa_::unary(isa_::Operation::exp, dst, src, isa_::Count(count));
}
template <class T, bool setMask = true>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, isa_::MaskFor<T> mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::unary(isa_::Operation::exp, dst, src, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, bool setMask = true>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint64_t mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::unary(isa_::Operation::exp, dst, src, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T> void Ln(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {
    isa_::unary(isa_::Operation::ln, dst, src, isa_::Count(count));
}
template <class T, bool setMask = true>
void Ln(const LocalTensor<T>& dst, const LocalTensor<T>& src, isa_::MaskFor<T> mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::unary(isa_::Operation::ln, dst, src, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, bool setMask = true>
void Ln(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint64_t mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::unary(isa_::Operation::ln, dst, src, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T> void Sqrt(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {
    isa_::unary(isa_::Operation::sqrt, dst, src, isa_::Count(count));
}
template <class T, bool setMask = true>
void Sqrt(const LocalTensor<T>& dst, const LocalTensor<T>& src, isa_::MaskFor<T> mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::unary(isa_::Operation::sqrt, dst, src, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, bool setMask = true>
void Sqrt(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint64_t mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::unary(isa_::Operation::sqrt, dst, src, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T> void Rsqrt(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {
    isa_::unary(isa_::Operation::rsqrt, dst, src, isa_::Count(count));
}
template <class T, bool setMask = true>
void Rsqrt(const LocalTensor<T>& dst, const LocalTensor<T>& src, isa_::MaskFor<T> mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::unary(isa_::Operation::rsqrt, dst, src, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, bool setMask = true>
void Rsqrt(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint64_t mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::unary(isa_::Operation::rsqrt, dst, src, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T> void Reciprocal(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {
    isa_::unary(isa_::Operation::reciprocal, dst, src, isa_::Count(count));
}
template <class T, bool setMask = true>
void Reciprocal(const LocalTensor<T>& dst, const LocalTensor<T>& src, isa_::MaskFor<T> mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::unary(isa_::Operation::reciprocal, dst, src, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, bool setMask = true>
void Reciprocal(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint64_t mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::unary(isa_::Operation::reciprocal, dst, src, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T, class U> void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const PrimT<U>& value, const int32_t& count) {
    isa_::with_scalar(isa_::Operation::axpy, dst, src, isa_::Scalar(value), isa_::Count(count));
}
template <class T, class U, bool setMask = true>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const PrimT<U>& value, isa_::MaskFor<T, U> mask, uint8_t times, const UnaryRepeatParams& params) {
    isa_::with_scalar(isa_::Operation::axpy, dst, src, isa_::Scalar(value), isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T, class U> void MulAddDst(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, const int32_t& count) {
    isa_::binary(isa_::Operation::mul_add_dst, dst, a, b, isa_::Count(count));
}
template <class T, class U, bool setMask = true>
void MulAddDst(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, isa_::MaskFor<T, U> mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary(isa_::Operation::mul_add_dst, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T> void FusedMulAdd(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const int32_t& count) {
    isa_::binary(isa_::Operation::fused_mul_add, dst, a, b, isa_::Count(count));
}
template <class T, bool setMask = true>
void FusedMulAdd(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, isa_::MaskFor<T> mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary(isa_::Operation::fused_mul_add, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, bool setMask = true>
void FusedMulAdd(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint64_t mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary(isa_::Operation::fused_mul_add, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T> void FusedMulAddRelu(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, const int32_t& count) {
    isa_::binary(isa_::Operation::fused_mul_add_relu, dst, a, b, isa_::Count(count));
}
template <class T, bool setMask = true>
void FusedMulAddRelu(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, isa_::MaskFor<T> mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary(isa_::Operation::fused_mul_add_relu, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, bool setMask = true>
void FusedMulAddRelu(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint64_t mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary(isa_::Operation::fused_mul_add_relu, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T, class U> void AddReluCast(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, const int32_t& count) {
    isa_::binary_cast(isa_::Operation::add_relu_cast, dst, a, b, isa_::Count(count));
}
template <class T, class U, bool setMask = true>
void AddReluCast(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, isa_::MaskFor<T, U> mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary_cast(isa_::Operation::add_relu_cast, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T, class U> void SubReluCast(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, const int32_t& count) {
    isa_::binary_cast(isa_::Operation::sub_relu_cast, dst, a, b, isa_::Count(count));
}
template <class T, class U, bool setMask = true>
void SubReluCast(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, isa_::MaskFor<T, U> mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary_cast(isa_::Operation::sub_relu_cast, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T, class U> void MulCast(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, const int32_t& count) {
    isa_::binary_cast(isa_::Operation::mul_cast, dst, a, b, isa_::Count(count));
}
template <class T, class U, bool setMask = true>
void MulCast(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, isa_::MaskFor<T, U> mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary_cast(isa_::Operation::mul_cast, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}

template <class T, class U> void AddDeqRelu(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, const int32_t& count) {
    isa_::binary_cast(isa_::Operation::add_deq_relu, dst, a, b, isa_::Count(count));
}
template <class T, class U, bool setMask = true>
void AddDeqRelu(const LocalTensor<T>& dst, const LocalTensor<U>& a, const LocalTensor<U>& b, isa_::MaskFor<T, U> mask, uint8_t times, const BinaryRepeatParams& params) {
    isa_::binary_cast(isa_::Operation::add_deq_relu, dst, a, b, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
}
