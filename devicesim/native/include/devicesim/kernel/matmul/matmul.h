// `Matmul` and its registration, which depend on whether the source defines ASCENDC_CUBE_ONLY before it includes this.
#pragma once
#include "arithmetic.h"
#include "object.h"

namespace AscendC {
#ifdef ASCENDC_CUBE_ONLY
template <class A, class B, class C, class Bias = C, const auto& config = CFG_NORM,
          class CallBacks = MatmulCallBackFunc<>,
          template <const auto&, class...> class Policy = Impl::Detail::MatmulPolicy>
using Matmul = MatmulImpl<A, B, C, Bias, config, CallBacks, Policy>;
#define REGIST_MATMUL_OBJ(pipe, workspace, ...) \
    if ASCEND_IS_AIV                            \
        return;                                 \
    AscendC::RegisterMatmuls_(0, __VA_ARGS__)
#else
template <class A, class B, class C, class Bias = C, const auto& config = CFG_NORM,
          class CallBacks = MatmulCallBackFunc<>,
          template <const auto&, class...> class Policy = Impl::Detail::MatmulPolicy>
using Matmul = MatmulClient<A, B, C, Bias, config, CallBacks, Policy>;
// A cube core serves its vector cores until they end, and then returns. Here each runs its own requests.
#define REGIST_MATMUL_OBJ(pipe, workspace, ...) \
    if (AscendC::RegisterMatmuls_(0, __VA_ARGS__) && g_coreType == AscendC::AIC) return
#endif
#define REGIST_MATMUL_OBJ_STATIC REGIST_MATMUL_OBJ
#define REGIST_CUBE_OBJ REGIST_MATMUL_OBJ
}
