// The element types that the toolkit's compiler has built in.
#pragma once
#include <cstdint>

#include "../half_types.h"

using half = _Float16;
using float16_t = half;
using float32_t = float;
using bfloat16_t = devicesim::BFloat16;

// Scalar code can hold these, but not compute with them.
struct int4b_t {
    uint8_t bits;
};
struct hifloat8_t {
    uint8_t bits;
};
struct fp8_e5m2_t {
    uint8_t bits;
};
struct fp8_e4m3fn_t {
    uint8_t bits;
};

namespace c10 {
using Half = half;
using BFloat16 = bfloat16_t;
}
namespace AscendC {
using ::int4b_t;
}
