// AscendC::Std, the toolkit's own version of parts of the standard library.
#pragma once
#include <type_traits>
#include <utility>

#include "language.h"

namespace AscendC::Std {
using ::abs, ::max, ::min, ::sqrt;
using std::add_const, std::add_const_t, std::add_cv, std::add_cv_t, std::add_pointer, std::add_pointer_t;
using std::add_lvalue_reference, std::add_lvalue_reference_t, std::add_rvalue_reference, std::add_rvalue_reference_t;
using std::add_volatile, std::add_volatile_t, std::conditional, std::conditional_t, std::decay, std::decay_t;
using std::declval, std::enable_if, std::enable_if_t, std::forward, std::index_sequence, std::make_index_sequence;
using std::is_array, std::is_array_v, std::is_base_of, std::is_base_of_v, std::is_class, std::is_class_v;
using std::is_const, std::is_const_v, std::is_convertible, std::is_convertible_v, std::is_function, std::is_function_v;
using std::is_lvalue_reference, std::is_lvalue_reference_v, std::is_rvalue_reference, std::is_rvalue_reference_v;
using std::is_pointer, std::is_pointer_v, std::is_reference, std::is_reference_v, std::is_same, std::is_same_v;
using std::is_union, std::is_union_v, std::is_void, std::is_void_v, std::move, std::void_t;
using std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t, std::remove_cvref, std::remove_cvref_t;
using std::remove_extent, std::remove_extent_t, std::remove_pointer, std::remove_pointer_t;
using std::remove_reference, std::remove_reference_t, std::remove_volatile, std::remove_volatile_t;

template <class T, T v> struct integral_constant : std::integral_constant<T, v> { using type = integral_constant; };
template <bool v> using bool_constant = integral_constant<bool, v>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

template <class A, class B> using IsSame = bool_constant<is_same_v<A, B>>;
template <class A, class B> using IsNotSame = bool_constant<!is_same_v<A, B>>;
template <bool test, class A, class B> using If = conditional_t<test, A, B>;
template <class...> constexpr bool always_false_v = false;

template <size_t v> using Int = integral_constant<size_t, v>;
template <size_t a, size_t b> constexpr Int<a + b> operator+(Int<a>, Int<b>) { return {}; }
template <size_t a, size_t b> constexpr Int<a - b> operator-(Int<a>, Int<b>) { return {}; }
template <size_t a, size_t b> constexpr Int<a * b> operator*(Int<a>, Int<b>) { return {}; }
template <size_t a, size_t b> constexpr Int<a / b> operator/(Int<a>, Int<b>) { return {}; }
template <size_t a, size_t b> constexpr Int<a % b> operator%(Int<a>, Int<b>) { return {}; }
template <auto n, class T> struct is_constant : bool_constant < requires {
    requires remove_cvref_t<T>::value == n;
} > {};

template <class T, class... Options> constexpr bool is_one_of_v = (is_same_v<T, Options> || ...);
template <class T, class... Options> struct is_one_of : bool_constant<is_one_of_v<T, Options...>> {};
template <class T, T v, T... options> constexpr bool is_one_of_value_v = ((v == options) || ...);
template <class T, T v, T... options> struct is_one_of_value : bool_constant<is_one_of_value_v<T, v, options...>> {};

template <class T> constexpr bool is_floating_point_v = std::is_floating_point_v<T> || is_same_v<remove_cv_t<T>, half>;
template <class T> struct is_floating_point : bool_constant<is_floating_point_v<T>> {};
template <class T> constexpr bool is_integral_v = std::is_integral_v<T>;
template <class T, T v> constexpr bool is_integral_v<integral_constant<T, v>> = true;
template <class T> struct is_integral : bool_constant<is_integral_v<T>> {};

template <class A, class B> constexpr auto divide(const A& a, const B& b) { return a / b; }
template <class A, class B> constexpr auto ceil_division(const A& a, const B& b) { return (a + b - 1) / b; }
template <class A, class B> constexpr auto ceil_div(const A& a, const B& b) { return ceil_division(a, b); }
template <class A, class B> constexpr auto ceil_align(const A& a, const B& b) { return ceil_division(a, b) * b; }

template <class... T> struct tuple {};
template <class T, class... Rest> struct tuple<T, Rest...> {
    T first_;
    [[no_unique_address]] tuple<Rest...> rest_;
    constexpr tuple() : first_(), rest_() {}
    constexpr tuple(conditional_t<is_reference_v<T>, T, const T&> first,
                    conditional_t<is_reference_v<Rest>, Rest, const Rest&>... rest)
        : first_(static_cast<decltype(first)>(first)), rest_(static_cast<decltype(rest)>(rest)...) {}
    template <class... Other>
    requires(sizeof...(Other) == 1 + sizeof...(Rest)) constexpr tuple& operator=(const tuple<Other...>& other) {
        first_ = other.first_, rest_ = other.rest_;
        return *this;
    }
};
template <class... T> tuple(T...) -> tuple<T...>;

template <class T> struct tuple_size;
template <class... T> struct tuple_size<tuple<T...>> : Int<sizeof...(T)> {};
template <class T> struct tuple_size<const T> : tuple_size<T> {};
template <class T> constexpr size_t tuple_size_v = tuple_size<T>::value;
template <class T> constexpr bool is_tuple_v = false;
template <class... T> constexpr bool is_tuple_v<tuple<T...>> = true;
template <class... T> constexpr bool is_tuple_v<const tuple<T...>> = true;
template <class T> struct is_tuple : bool_constant<is_tuple_v<T>> {};

template <size_t index, class T> struct tuple_element : tuple_element<index - 1, decltype(T::rest_)> {};
template <class T> struct tuple_element<0, T> { using type = decltype(T::first_); };

template <size_t index, class T>
requires is_tuple_v<remove_reference_t<T>>
constexpr auto&& get(T&& items) {
    if constexpr (index == 0) return std::forward<T>(items).first_;
    else return Std::get<index - 1>(std::forward<T>(items).rest_);
}
template <class... T> constexpr tuple<decay_t<T>...> make_tuple(T&&... items) { return tuple<decay_t<T>...>(items...); }
template <class... T> constexpr tuple<T&...> tie(T&... items) { return tuple<T&...>(items...); }
template <class... T> constexpr tuple<T&&...> forward_as_tuple(T&&... items) {
    return tuple<T&&...>(std::forward<T>(items)...);
}

struct ignore_t {
    template <class T> constexpr const ignore_t& operator=(const T&) const { return *this; }
};
constexpr ignore_t ignore;
}
