// The register-level API of the 950, AscendC::Reg or MicroAPI.
#pragma once
#include "across_lanes.h"
#include "aligned.h"
#include "arithmetic.h"
#include "intrinsics.h"
#include "masks.h"
#include "unaligned.h"

#undef DEVICESIM_BARE
#undef DEVICESIM_INLINED
