// The toolkit's own versions of the standard library's templates.
#pragma once
#include <type_traits>

#include "std.h"

namespace AscendC {
template <class A, class B> using IsSameType = std::is_same<A, B>;
template <bool test, class A, class B> using Conditional = std::conditional<test, A, B>;
template <class T, class... A> constexpr bool SupportType() { return (std::is_same_v<T, A> || ...); }
template <class T, size_t... sizes> constexpr bool SupportBytes() { return ((sizeof(T) == sizes) || ...); }
template <auto value, auto... options> constexpr bool SupportEnum() { return ((value == options) || ...); }

// The element type of a tensor, whose own parameter may be a TensorTrait.
template <class T> struct Prim_ { using type = T; };
template <class T> using PrimT = typename Prim_<T>::type;

// Two of these fill a byte, and a tensor's offsets and sizes count them singly.
template <class T> constexpr bool isHalfByte_ = Std::is_one_of_v<T, int4b_t, fp4x2_e2m1_t, fp4x2_e1m2_t>;
template <class T> constexpr bool IsHalfByteDataType() { return isHalfByte_<T>; }
template <class T> struct SizeOfBits { static constexpr uint32_t value = 8 * sizeof(T) >> isHalfByte_<T>; };
}
