// Tensors of int4b_t, two elements to a byte. Their offsets are in elements.
#pragma once
#include "elementwise.h"

namespace AscendC {
template <> inline int4b_t LocalTensor<int4b_t>::GetValue(uint32_t index) const {
    return ReinterpretCast<uint8_t>().GetValue(index / 2) >> index % 2 * 4;
}
template <> template <class U> void LocalTensor<int4b_t>::SetValue(uint32_t index, U value) const {
    auto bytes = ReinterpretCast<uint8_t>();
    int shift = index % 2 * 4;
    bytes.SetValue(index / 2, (bytes.GetValue(index / 2) & 0xf0 >> shift) | int4b_t(value).bits << shift);
}
template <> inline int4b_t GlobalTensor<int4b_t>::GetValue(uint64_t index) const {
    return ReinterpretCast<uint8_t>().GetValue(index / 2) >> index % 2 * 4;
}
template <> inline void GlobalTensor<int4b_t>::SetValue(uint64_t index, int4b_t value) const {
    auto bytes = ReinterpretCast<uint8_t>();
    int shift = index % 2 * 4;
    bytes.SetValue(index / 2, (bytes.GetValue(index / 2) & 0xf0 >> shift) | value.bits << shift);
}
}
