// Registers as a kernel holds them, vector functions, and the ways in which a call becomes steps.
#pragma once
#include <type_traits>

#include "../language.h"
#include "../record.h"
#include "bare.h"
#include "modes.h"
#include "step.h"

// build/vector_functions.py puts a VectorFunction at the start of each function with this mark.
// clang-format off
#define __simd_vf__ __aicore__ @vector()@
// clang-format on
#define __simd_callee__ __aicore__
#define __VEC_SCOPE__                                            \
    if (devicesim::reg::VectorFunction devicesim_scope; false) { \
    } else

namespace devicesim::reg {
struct VectorFunction {
    DEVICESIM_BARE VectorFunction() { devicesim_enter_vector_function(__builtin_dwarf_cfa()); }
    DEVICESIM_BARE ~VectorFunction() { devicesim_leave_vector_function(); }
    VectorFunction(const VectorFunction&) = delete;
};

consteval uint64_t Word(Code code) { return __builtin_bit_cast(uint64_t, code); }
template <class T> constexpr uint8_t TYPE = uint8_t(isa::TypeOf<T>());

struct Handle {
    uint32_t id;

    DEVICESIM_INLINED Handle() : id(NEVER_SET) {}
    DEVICESIM_INLINED explicit Handle(uint32_t pattern) : id(pattern) {}
    DEVICESIM_INLINED Handle(const Handle& other) : id(NEVER_SET) { *this = other; }
    DEVICESIM_BARE Handle& operator=(const Handle& other) {
        if (other.id == NEVER_SET || other.id >= PATTERN) id = other.id;
        else devicesim_step(Word({Op::COPY}), this, &other, nullptr, nullptr, 0, 0);
        return *this;
    }
};

template <class T> struct Vector : Handle {};
}

namespace AscendC::Reg {
namespace reg_ = devicesim::reg;

struct MaskReg : reg_::Handle {
    DEVICESIM_INLINED MaskReg() {}
    DEVICESIM_INLINED explicit MaskReg(uint32_t pattern) : Handle(pattern) {}
    DEVICESIM_INLINED MaskReg(const MaskReg& other) : Handle(other) {}
    DEVICESIM_INLINED MaskReg& operator=(const MaskReg& other) { return Handle::operator=(other), *this; }
};

// Traits are taken by value: g++ 12 crashes on a reference to a static member of a class template.
template <class T, RegTrait regTrait = RegTraitNumOne> struct RegTensor {
    using ActualT = T;
    using RegType = reg_::Vector<T>;
    static constexpr RegTrait trait = regTrait;
    static constexpr int REG_NUM = regTrait.REG_NUM;
    RegType reg[REG_NUM];

    operator RegType&() { return reg[0]; }
};

struct AddrReg {
    uint32_t bytes_ = 0, step_ = 0;  // its value, and what the innermost loop adds to that
};

struct UnalignReg : reg_::Handle {
    uintptr_t block_ = 0;  // the one that it holds for loads
};
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;
}

namespace devicesim::reg {
using AscendC::Reg::MaskMergeMode;
using AscendC::Reg::MaskReg;

template <class R>
concept Register = requires {
    typename R::ActualT;
};
template <class R>
concept Pair = R::REG_NUM == 2;  // the low words or real parts, and then the others
template <class R> using Element = typename R::ActualT;

// The mode of a call is a MaskMergeMode, or a pointer to a struct with one.
template <class Mode> consteval uint8_t FlagsOf(Mode mode) {
    if constexpr (std::is_pointer_v<Mode>) return FlagsOf(mode->mrgMode) | SUBNORMALS * mode->KeepsSubnormals_();
    else return mode == MaskMergeMode::MERGING ? MERGES : 0;
}

template <class R> consteval Code CodeFor(Op op, uint8_t flags = 0, int variant = 0) {
    return {op, sizeof(Element<R>), TYPE<Element<R>>, TYPE<Element<R>>, flags, uint8_t(variant)};
}

consteval uint64_t Shuffle(Order order, int width, int half = 0, uint8_t flags = 0) {
    return Word({.op = Op::SHUFFLE, .width = uint8_t(width), .flags = flags, .variant = uint8_t(half), .order = order});
}

template <class T, class Given> DEVICESIM_INLINED int64_t BitsOf(const Given& given) {
    if constexpr (sizeof(Given) == 1 && std::is_class_v<T>) return *(const uint8_t*)&given;
    else return __builtin_bit_cast(isa::Unsigned<T>, T(given));
}

// Both halves of a shuffle of two registers, which may also be the destinations.
template <Order order, int width> DEVICESIM_BARE void ShuffleTwo(void* low, void* high, const void* a, const void* b) {
    Handle first;
    devicesim_step(Shuffle(order, width, 0), &first, a, b, nullptr, 0, 0);
    devicesim_step(Shuffle(order, width, 1), high, a, b, nullptr, 0, 0);
    *(Handle*)low = first;
}

// A pair as two registers of whole elements, `width` bytes wide. What goes with a pair, such as its mask, is widened.
template <int width> struct Halves {
    Handle half[2];

    DEVICESIM_BARE Halves() {}
    template <class R> DEVICESIM_BARE explicit Halves(const R* whole) {
        if constexpr (Pair<R>) {
            ShuffleTwo<Order::INTERLEAVE, width / 2>(half, half + 1, whole->reg, whole->reg + 1);
        } else if (whole) {
            devicesim_step(Shuffle(Order::SPREAD, width / 2, 0), half, whole, nullptr, nullptr, 0, 0);
            devicesim_step(Shuffle(Order::SPREAD, width / 2, 1), half + 1, whole, nullptr, nullptr, 0, 0);
        }
    }
    template <class R> DEVICESIM_BARE void Into(R* whole) const {
        devicesim_step(Shuffle(Order::ALTERNATE, width / 2, 0), whole, half, half + 1, nullptr, 0, 0);
        if constexpr (Pair<R>)
            devicesim_step(Shuffle(Order::ALTERNATE, width / 2, 1), whole->reg + 1, half, half + 1, nullptr, 0, 0);
    }
};

constexpr const Handle* NONE = nullptr;

template <Code code, class D, class A, class B>
DEVICESIM_BARE void ByHalves(D* dst, const A* a, const B* b, const MaskReg* mask, int64_t value) {
    constexpr bool READS_DST = code.flags & MERGES || code.op == Op::MUL_ADD || code.op == Op::MUL_DST_ADD;
    Halves<code.width> first(a), second(b), masks(mask), result;
    if constexpr (READS_DST) result = Halves<code.width>(dst);
    for (uint32_t at = 0; at < 2; at++)
        devicesim_step(Word(code), result.half + at, a ? first.half + at : nullptr, b ? second.half + at : nullptr,
                       mask ? masks.half + at : nullptr, value, 0);
    if constexpr (code.op >= Op::BARRIER || code.op == Op::GATHER) result.Into(dst);
}

// One step, or those that a pair takes.
template <Code code, class D, class A, class B>
DEVICESIM_INLINED void Emit(D* dst, const A* a, const B* b, const MaskReg* mask, int64_t value = 0) {
    if constexpr (Pair<D> || Pair<A>) ByHalves<code>(dst, a, b, mask, value);
    else devicesim_step(Word(code), dst, a, b, mask, value, 0);
}
}

namespace AscendC {
template <auto function, class... Arguments> void VF_CALL(Arguments&&... arguments) {
    if ASCEND_IS_AIV {
        __VEC_SCOPE__ { function(arguments...); }
    }
}
}

// The form that starts threads has a dim3 first, and is the more specialised.
template <auto function, class... Arguments> void asc_vf_call(Arguments&&... arguments) {
    AscendC::VF_CALL<function>(arguments...);
}
