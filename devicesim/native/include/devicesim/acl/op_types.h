// The host's own half types, from the toolkit's opdev package.
#pragma once
#include "../half_types.h"

namespace op {
using fp16_t = _Float16;
using bfloat16 = devicesim::BFloat16;
}
