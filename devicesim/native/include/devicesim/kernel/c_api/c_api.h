// The 950's C API. It comes with c_api/asc_simd.h.
#pragma once
#include "arithmetic.h"
#include "conversions.h"
#include "copies.h"
#include "memory.h"
#include "system.h"

#undef DEVICESIM_BARE
#undef DEVICESIM_INLINED
#undef DEVICESIM_SAME_AS
