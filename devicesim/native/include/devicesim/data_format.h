// How a tensor's axes lie in memory, as kernels and the library's host functions name it.
#pragma once
#include <cstdint>

namespace AscendC {
enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };
}
