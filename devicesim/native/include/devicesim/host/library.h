// The host side of the toolkit's library: how much scratch each routine asks for, and its tiling.
#pragma once
#include "../isa/host_queries.h"
#include "library/matmul.h"
#include "library/norms.h"
#include "library/others.h"
#include "library/softmax.h"
#include "secure.h"  // as the toolkit's tiling_api.h does

#ifndef DEVICESIM_PROGRAM_HOST
namespace AscendC {
constexpr uint32_t BLOCK_CUBE = 16, ONE_BLK_SIZE = 32;
constexpr int32_t CUBE_MAX_SIZE = 256;
}
#endif
