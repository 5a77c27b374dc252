// `dst = a + b` and the like, which work on whole tensors.
#pragma once
#include "selection.h"

namespace AscendC {
template <class T> struct Arithmetic_ {
    using IsFormula_ = void;
    isa_::Operation operation;
    LocalTensor<T> a, b;
    void Into(const LocalTensor<T>& dst) const { isa_::binary(operation, dst, a, b, isa_::Count(dst.GetSize())); }
};

template <class T> struct Relation_ {
    using IsFormula_ = void;
    CMPMODE mode;
    LocalTensor<T> a, b;
    template <class U> void Into(const LocalTensor<U>& dst) const { Compare(dst, a, b, mode, a.GetSize()); }
};

template <class T> Arithmetic_<T> operator+(const LocalTensor<T>& a, const LocalTensor<T>& b) {
    return {isa_::Operation::add, a, b};
}
template <class T> Arithmetic_<T> operator-(const LocalTensor<T>& a, const LocalTensor<T>& b) {
    return {isa_::Operation::sub, a, b};
}
template <class T> Arithmetic_<T> operator*(const LocalTensor<T>& a, const LocalTensor<T>& b) {
    return {isa_::Operation::mul, a, b};
}
template <class T> Arithmetic_<T> operator/(const LocalTensor<T>& a, const LocalTensor<T>& b) {
    return {isa_::Operation::div, a, b};
}
template <class T> Arithmetic_<T> operator&(const LocalTensor<T>& a, const LocalTensor<T>& b) {
    return {isa_::Operation::bitwise_and, a, b};
}
template <class T> Arithmetic_<T> operator|(const LocalTensor<T>& a, const LocalTensor<T>& b) {
    return {isa_::Operation::bitwise_or, a, b};
}

template <class T> Relation_<T> operator<(const LocalTensor<T>& a, const LocalTensor<T>& b) {
    return {CMPMODE::LT, a, b};
}
template <class T> Relation_<T> operator>(const LocalTensor<T>& a, const LocalTensor<T>& b) {
    return {CMPMODE::GT, a, b};
}
template <class T> Relation_<T> operator==(const LocalTensor<T>& a, const LocalTensor<T>& b) {
    return {CMPMODE::EQ, a, b};
}
template <class T> Relation_<T> operator<=(const LocalTensor<T>& a, const LocalTensor<T>& b) {
    return {CMPMODE::LE, a, b};
}
template <class T> Relation_<T> operator>=(const LocalTensor<T>& a, const LocalTensor<T>& b) {
    return {CMPMODE::GE, a, b};
}
template <class T> Relation_<T> operator!=(const LocalTensor<T>& a, const LocalTensor<T>& b) {
    return {CMPMODE::NE, a, b};
}
}
