// The tiling structs of the toolkit's library, which host and kernel share. Only the shape in them is used here.
#pragma once
#include <cstdint>

#define DEVICESIM_SOFTMAX_FIELDS(X) \
    X(srcM) X(srcK) X(srcSize) X(outMaxM) X(outMaxK) X(outMaxSize) X(splitM) X(splitK) X(splitSize) X(reduceM) X(reduceK) \
    X(reduceSize) X(rangeM) X(tailM) X(tailSplitSize) X(tailReduceSize)

namespace AscendC::tiling {
#define DEVICESIM_ITEM(name) uint32_t name = 0;
struct SoftMaxTiling { DEVICESIM_SOFTMAX_FIELDS(DEVICESIM_ITEM) };
struct LayerNormSeparateTiling { uint32_t aLength = 0, rLength = 0; };
#undef DEVICESIM_ITEM
}
using AscendC::tiling::LayerNormSeparateTiling, AscendC::tiling::SoftMaxTiling;
