// The library's progressions and random numbers.
#pragma once
#include "../basic/masks.h"
#include "arguments.h"

namespace AscendC {
template <class T> void Arange(const LocalTensor<T>& dst, const PrimT<T>& first, const PrimT<T>& step, int32_t count) {
    isa_::progression(dst, isa_::Scalar(first), isa_::Scalar(step), count);
}
template <class T>
void ArithProgression(const LocalTensor<T>& dst, const PrimT<T>& first, const PrimT<T>& step, int32_t count) {
    Arange(dst, first, step, count);
}

template <class T> void CreateVecIndex(const LocalTensor<T>& dst, const PrimT<T>& first, uint32_t count) {
    isa_::vector_index(dst, isa_::Scalar(first), isa_::Count(count));
}
template <class T>
void CreateVecIndex(const LocalTensor<T>& dst, const PrimT<T>& first, isa_::MaskFor<T> mask, uint8_t times,
                    uint16_t blockStride, uint8_t repeatStride) {
    isa_::vector_index(dst, isa_::Scalar(first),
                       isa_::Repeats(mask, times, isa_::StridesOf(blockStride, repeatStride)));
}

#if __NPU_ARCH__ == 3510
constexpr uint16_t PHILOX_KEY_SIZE = 2, PHILOX_COUNTER_SIZE = 4;
using PhiloxKey = uint32_t[PHILOX_KEY_SIZE];
using PhiloxCounter = uint32_t[PHILOX_COUNTER_SIZE];
struct PhiloxRandomParams {
    uint32_t stride, row, column;
};

template <uint16_t rounds = 7, class T>
void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter,
                  const PhiloxRandomParams& shape) {
    static_assert(rounds == 7 || rounds == 10, "PhiloxRandom takes 7 or 10 rounds");
    isa_::philox(dst, {key, PHILOX_KEY_SIZE}, {counter, PHILOX_COUNTER_SIZE}, rounds, shape.row, shape.column,
                 shape.stride);
}
template <uint16_t rounds = 7, class T>
void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter, uint16_t count) {
    PhiloxRandom<rounds>(dst, key, counter, PhiloxRandomParams{count, 1, count});
}
#endif
}
