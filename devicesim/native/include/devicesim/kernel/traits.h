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
template <class T> using PrimT = T;
}
