// The 950's calls on a tensor and a scalar, where the scalar may come first, and may be a tensor's first element.
#pragma once
#include "../../isa/ascend950_records.h"
#include "../basic/elementwise.h"
#include "../basic/selection.h"

namespace AscendC {
struct BinaryConfig {
    int8_t scalarTensorIndex = 1;  // which of two tensors stands for the scalar
};
constexpr BinaryConfig DEFAULT_BINARY_CONFIG;
struct BinaryDefaultType {};

template <class> constexpr bool isLocal_ = false;
template <class T> constexpr bool isLocal_<LocalTensor<T>> = true;

template <BinaryConfig config, class A, class B> struct Sources_ {
    static constexpr bool scalarFirst = !isLocal_<A> || (isLocal_<B> && config.scalarTensorIndex == 0);
    using Element = typename std::conditional_t<scalarFirst, B, A>::PrimType;
    isa_::Operand tensor, scalar;
    Sources_(const A& a, const B& b) : tensor(Of(Pick<!scalarFirst>(a, b))), scalar(Of(Pick<scalarFirst>(a, b))) {}

    template <bool first> static auto& Pick(const A& a, const B& b) {
        if constexpr (first) return a;
        else return b;
    }
    template <class S> static isa_::Operand Of(const S& source) {
        if constexpr (isLocal_<S>) return source;
        else return isa_::Scalar(Element(source));
    }
};

template <BinaryConfig config, class A, class B>
void WithAnyScalar_(isa_::Operation operation, isa_::Operand dst, const A& a, const B& b, isa_::Form form) {
    Sources_<config, A, B> sources(a, b);
    isa_::with_any_scalar(operation, dst, sources.tensor, sources.scalar, sources.scalarFirst, form);
}

#define DEVICESIM_ANY_SCALAR(Name, operation, accepted)                                                              \
    template <class = BinaryDefaultType, bool = true, BinaryConfig config = DEFAULT_BINARY_CONFIG, class T, class A, \
              class B>                                                                                               \
    std::enable_if_t<accepted> Name(const LocalTensor<T>& dst, const A& a, const B& b, const int32_t& count) {       \
        WithAnyScalar_<config>(isa_::Operation::operation, dst, a, b, isa_::Count(count));                           \
    }                                                                                                                \
    template <class = BinaryDefaultType, bool setMask = true, BinaryConfig config = DEFAULT_BINARY_CONFIG, class T,  \
              class A, class B>                                                                                      \
    std::enable_if_t<accepted> Name(const LocalTensor<T>& dst, const A& a, const B& b, isa_::MaskFor<T> mask,        \
                                    uint8_t times, const UnaryRepeatParams& params) {                                \
        WithAnyScalar_<config>(isa_::Operation::operation, dst, a, b,                                                \
                               isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));                        \
    }
// All chips have these four with a tensor and then a plain scalar.
DEVICESIM_ANY_SCALAR(Adds, adds, isLocal_<B>)
DEVICESIM_ANY_SCALAR(Muls, muls, isLocal_<B>)
DEVICESIM_ANY_SCALAR(Maxs, maxs, isLocal_<B>)
DEVICESIM_ANY_SCALAR(Mins, mins, isLocal_<B>)
DEVICESIM_ANY_SCALAR(Subs, subs, isLocal_<A> || isLocal_<B>)
DEVICESIM_ANY_SCALAR(Divs, divs, isLocal_<A> || isLocal_<B>)
DEVICESIM_ANY_SCALAR(Ands, ands, isLocal_<A> || isLocal_<B>)
DEVICESIM_ANY_SCALAR(Ors, ors, isLocal_<A> || isLocal_<B>)
#undef DEVICESIM_ANY_SCALAR

template <class = BinaryDefaultType, class = BinaryDefaultType, BinaryConfig config = DEFAULT_BINARY_CONFIG, class T,
          class A, class B>
void MulsCast(const LocalTensor<T>& dst, const A& a, const B& b, uint32_t count) {
    Sources_<config, A, B> sources(a, b);
    isa_::multiply_and_narrow(dst, sources.tensor, sources.scalar, isa_::Count(count));
}
template <class = BinaryDefaultType, class = BinaryDefaultType, BinaryConfig config = DEFAULT_BINARY_CONFIG, class T,
          class A, class B>
void FusedMulsCast(const LocalTensor<T>& dst, const A& a, const B& b, uint32_t count) {
    MulsCast<void, void, config>(dst, a, b, count);
}

template <BinaryConfig config, class A, class B>
void CompareAnyScalar_(isa_::Operand dst, const A& a, const B& b, CMPMODE mode, isa_::Form form) {
    using enum CMPMODE;
    Sources_<config, A, B> sources(a, b);
    CMPMODE mirrored = mode == LT ? GT : mode == GT ? LT : mode == LE ? GE : mode == GE ? LE : mode;
    isa_::compare_any_scalar(dst, sources.tensor, sources.scalar, sources.scalarFirst ? mirrored : mode, form);
}
#define DEVICESIM_COMPARE(Name)                                                                                    \
    template <class = BinaryDefaultType, class = BinaryDefaultType, bool = true,                                   \
              BinaryConfig config = DEFAULT_BINARY_CONFIG, class U, class A, class T>                              \
    void Name(const LocalTensor<U>& dst, const A& a, const LocalTensor<T>& b, CMPMODE mode, uint32_t count) {      \
        CompareAnyScalar_<config>(dst, a, b, mode, isa_::Count(count));                                            \
    }                                                                                                              \
    template <class = BinaryDefaultType, class = BinaryDefaultType, bool setMask = true,                           \
              BinaryConfig config = DEFAULT_BINARY_CONFIG, class U, class A, class T>                              \
    void Name(const LocalTensor<U>& dst, const A& a, const LocalTensor<T>& b, CMPMODE mode, isa_::MaskFor<T> mask, \
              uint8_t times, const UnaryRepeatParams& params) {                                                    \
        CompareAnyScalar_<config>(dst, a, b, mode, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));  \
    }
DEVICESIM_COMPARE(Compares)
DEVICESIM_COMPARE(CompareScalar)
#undef DEVICESIM_COMPARE

// With two tensors it is chosen only by naming a config, since all chips have that form without one.
template <BinaryConfig config, class A, class B>
void SelectAnyScalar_(isa_::Operand dst, isa_::Operand bits, const A& a, const B& b, SELMODE mode, isa_::Form form) {
    if constexpr (isLocal_<A> && isLocal_<B>) {
        if (mode != SELMODE::VSEL_TENSOR_SCALAR_MODE) return isa_::select(dst, bits, a, b, mode, form);
    }
    Sources_<config, A, B> sources(a, b);
    isa_::select_any_scalar(dst, bits, sources.tensor, sources.scalar, sources.scalarFirst, mode, form);
}
template <class, class U, BinaryConfig config, class T, class A, class B>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const A& a, const B& b, SELMODE mode,
            uint32_t count) {
    SelectAnyScalar_<config>(dst, bits, a, b, mode, isa_::Count(count));
}
template <class, class U, bool setMask, BinaryConfig config, class T, class A, class B>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const A& a, const B& b, SELMODE mode,
            isa_::MaskFor<T> mask, uint8_t times, const BinaryRepeatParams& params) {
    SelectAnyScalar_<config>(dst, bits, a, b, mode, isa_::Repeats(mask, times, isa_::StridesOf(params), setMask));
}
template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const PrimT<T>& a, const LocalTensor<T>& b,
            SELMODE mode, uint32_t count) {
    Select<T, U, DEFAULT_BINARY_CONFIG>(dst, bits, a, b, mode, count);
}
template <class T, class U, bool setMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const PrimT<T>& a, const LocalTensor<T>& b,
            SELMODE mode, isa_::MaskFor<T> mask, uint8_t times, const BinaryRepeatParams& params) {
    Select<T, U, setMask, DEFAULT_BINARY_CONFIG>(dst, bits, a, b, mode, mask, times, params);
}
}
