// The element type that a number in a template key stands for. The numbers are those of data_types.h.
#pragma once
#include "kernel.h"

template <int id> struct TypeFromId { using type = void; };
#define DEVICESIM_TYPE_ID(id, Type) \
    template <> struct TypeFromId<id> { using type = Type; };
DEVICESIM_TYPE_ID(0, float)
DEVICESIM_TYPE_ID(1, half)
DEVICESIM_TYPE_ID(2, int8_t)
DEVICESIM_TYPE_ID(3, int32_t)
DEVICESIM_TYPE_ID(4, uint8_t)
DEVICESIM_TYPE_ID(6, int16_t)
DEVICESIM_TYPE_ID(7, uint16_t)
DEVICESIM_TYPE_ID(8, uint32_t)
DEVICESIM_TYPE_ID(9, int64_t)
DEVICESIM_TYPE_ID(10, uint64_t)
DEVICESIM_TYPE_ID(11, double)
DEVICESIM_TYPE_ID(12, bool)
DEVICESIM_TYPE_ID(27, bfloat16_t)
DEVICESIM_TYPE_ID(35, fp8_e5m2_t)
DEVICESIM_TYPE_ID(36, fp8_e4m3fn_t)
DEVICESIM_TYPE_ID(37, fp8_e8m0_t)
#undef DEVICESIM_TYPE_ID
