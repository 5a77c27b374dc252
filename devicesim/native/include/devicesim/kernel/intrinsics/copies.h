// The 910B compiler's own functions for copies, on pointers. `sid` routes nothing that can be seen here.
#pragma once
#include "../basic/copies.h"
#include "pointers.h"

namespace devicesim::isa {
// The hardware holds the operation and the type apart, and is atomic while it has a type.
inline Combine atomicOperation = Combine::SUM;
inline Type atomicType = Type::LACKING;
inline void SetAtomic(Combine operation, Type type) {
    atomicOperation = operation, atomicType = type;
    type == Type::LACKING ? set_atomic_none() : set_atomic(operation, type);
}
}

#define DEVICESIM_BURSTS(name, To, Of)                                                                       \
    template <class T, class U>                                                                              \
    void name(T* dst, U* src, uint8_t, uint16_t bursts, uint16_t blocks, uint16_t srcGap, uint16_t dstGap) { \
        using namespace devicesim::isa;                                                                      \
        using Element = ElementOf<T, U>;                                                                     \
        copy_bursts(To<Element>(dst), Of<Element>(src), {bursts, blocks, srcGap, dstGap});                   \
    }
DEVICESIM_BURSTS(copy_gm_to_ubuf, InUb, InGm)
DEVICESIM_BURSTS(copy_ubuf_to_gm, InGm, InUb)
DEVICESIM_BURSTS(copy_ubuf_to_ubuf, InUb, InUb)
#undef DEVICESIM_BURSTS

#define DEVICESIM_PADDED(bits)                                                                                      \
    template <class T, class U>                                                                                     \
    void copy_gm_to_ubuf_align_b##bits(T* dst, U* src, uint8_t, uint16_t bursts, uint32_t length, uint8_t left,     \
                                       uint8_t right, uint32_t srcGap, uint32_t dstGap) {                           \
        using namespace devicesim::isa;                                                                             \
        copy_padded_in(InUb<uint##bits##_t>(dst), InGm<uint##bits##_t>(src), bursts, length, srcGap, dstGap, left,  \
                       right, {});                                                                                  \
    }                                                                                                               \
    template <class T, class U>                                                                                     \
    void copy_ubuf_to_gm_align_b##bits(T* dst, U* src, uint8_t, uint16_t bursts, uint32_t length, uint8_t, uint8_t, \
                                       uint32_t srcGap, uint32_t dstGap) {                                          \
        using namespace devicesim::isa;                                                                             \
        using Element = ElementOf<T, U>;                                                                            \
        copy_padded_out(InGm<Element>(dst), InUb<Element>(src), bursts, length, srcGap, dstGap);                    \
    }
DEVICESIM_PADDED(8)
DEVICESIM_PADDED(16)
DEVICESIM_PADDED(32)
#undef DEVICESIM_PADDED

inline void set_mov_pad_val(uint64_t bits) { AscendC::SetPadValue(bits); }

#define DEVICESIM_ATOMIC(name, operation, type) \
    inline void set_atomic_##name() {           \
        using namespace devicesim::isa;         \
        SetAtomic(operation, type);             \
    }
DEVICESIM_ATOMIC(add, Combine::SUM, atomicType)
DEVICESIM_ATOMIC(max, Combine::MAX, atomicType)
DEVICESIM_ATOMIC(min, Combine::MIN, atomicType)
DEVICESIM_ATOMIC(none, atomicOperation, Type::LACKING)
DEVICESIM_ATOMIC(f32, atomicOperation, Type::FLOAT32)
DEVICESIM_ATOMIC(f16, atomicOperation, Type::FLOAT16)
DEVICESIM_ATOMIC(bf16, atomicOperation, Type::BFLOAT16)
DEVICESIM_ATOMIC(s32, atomicOperation, Type::INT32)
DEVICESIM_ATOMIC(s16, atomicOperation, Type::INT16)
DEVICESIM_ATOMIC(s8, atomicOperation, Type::INT8)
#undef DEVICESIM_ATOMIC
