// What an operator's tests know from tikicpulib.h. program/gtest_calls.py answers.
#pragma once
#include <unistd.h>

// Tests rely on the toolkit's header for these.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "../host/secure.h"
#include "requests.h"

enum class KernelMode { MIX_MODE, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

namespace AscendC {
using ::KernelMode;
inline void* GmAlloc(size_t size) { return (void*)devicesim::acl::Ask("GmAlloc", size); }
inline void GmFree(void* pointer) { devicesim::acl::Ask("GmFree", pointer); }
inline void SetKernelMode(KernelMode mode) { devicesim::acl::Ask("SetKernelMode", mode); }
}

#define ICPU_SET_TILING_KEY(key) devicesim::acl::Ask("set_tiling_key", key)
// The entry may be a lambda that calls one.
#define ICPU_RUN_KF(entry, blocks, ...)                  \
    do {                                                 \
        devicesim::acl::Ask("configure_blocks", blocks); \
        entry(__VA_ARGS__);                              \
        devicesim::acl::Ask("run_blocks");               \
    } while (false)
