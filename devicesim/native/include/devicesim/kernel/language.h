// The keywords, macros and global names that the toolkit's compiler adds to C++.
#pragma once
#include <math.h>

#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <limits>
#include <type_traits>
#include <utility>

#include "element_types.h"

#define __host__
#define __gm__
#define __ubuf__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __fbuf__
#define __local_mem__
#define __tiling_data_ptr__
#define __bf16 bfloat16_t
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __inout_pipe__(...)
#define __sync_alias__
#define __BLOCK_LOCAL__
#define __forceinline__ inline
#define GM_ADDR uint8_t*
#define likely(x) (x)
#define unlikely(x) (x)

// build/entry.py reads these marks from the preprocessed source, and removes them.
// clang-format off
#define __global__ @global()@
#define __aicore__ @device()@
#define __host_aicore__ __aicore__
#define __schedmode__(number) @mode(number)@
#define __vector__ @cores(0, 1)@
#define __cube__ @cores(1, 0)@
#define __mix__(...) @cores(__VA_ARGS__)@
#define KERNEL_TASK_TYPE_DEFAULT(name) @type(default, name)@
#define KERNEL_TASK_TYPE(key, name) @type(key, name)@
// clang-format on

namespace AscendC {
constexpr int32_t MIX = 0, AIC = 1, AIV = 2;
}

// A source is compiled once for each kind of core that runs it.
#ifdef __DAV_CUBE__
#define SPLIT_CORE_CUBE
constexpr int32_t g_coreType = AscendC::AIC;
#else
#define SPLIT_CORE_VEC
constexpr int32_t g_coreType = AscendC::AIV;
#endif
#define ASCEND_IS_AIV constexpr(g_coreType == AscendC::AIV)
#define ASCEND_IS_AIC constexpr(g_coreType == AscendC::AIC)
#define ASCEND_IS_NOT_AIV ASCEND_IS_AIC
#define ASCEND_IS_NOT_AIC ASCEND_IS_AIV

enum event_t : int { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };
enum unit_flag_t { UFMode0 = 0, UFMode2 = 2, UFMode3 = 3 };

// The toolkit's are plain overloads. With a pack for the second argument, a source's own templates win over ours.
template <class A, class... B>
requires(sizeof...(B) == 1) constexpr std::common_type_t<A, B...> min(A a, B... b) { return ((b < a ? b : a), ...); }
template <class A, class... B>
requires(sizeof...(B) == 1) constexpr std::common_type_t<A, B...> max(A a, B... b) { return ((a < b ? b : a), ...); }

namespace devicesim {
inline bool ForEver() { return true; }  // build/rewrites.py
}
