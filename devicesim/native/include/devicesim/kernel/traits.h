// The toolkit's own versions of the standard library's templates.
#pragma once
#include <type_traits>

#include "language.h"

namespace AscendC {
template <class A, class B> using IsSameType = std::is_same<A, B>;
template <bool test, class A, class B> using Conditional = std::conditional<test, A, B>;
template <class T, class... A> constexpr bool SupportType() { return (std::is_same_v<T, A> || ...); }
template <class T> using PrimT = T;

namespace Std {
using std::conditional, std::conditional_t, std::enable_if, std::enable_if_t, std::is_same, std::is_same_v;
using std::false_type, std::true_type, std::is_integral, std::is_floating_point, ::min, ::max;
}
}
