// The same functions under their older names, in AscendC::Simt.
#pragma once
#include "../../isa/enums.h"
#include "../printing.h"
#include "halves.h"
#include "integers.h"
#include "memory.h"
#include "warps.h"

namespace AscendC::Simt {
using Dim3 = dim3;
enum class SatMode { NO_SAT, SAT };

template <auto function, class... A> void VF_CALL(Dim3 threads, A&&... arguments) {
    devicesim::simt::Call<function>(function, threads, std::forward<A>(arguments)...);
}

#define DEVICESIM_QUICK [[gnu::no_sanitize_thread, gnu::no_sanitize_coverage, gnu::no_instrument_function]]
template <int32_t axis = 0> DEVICESIM_QUICK uint32_t GetThreadIdx() {
    return axis == 0 ? threadIdx.x : axis == 1 ? threadIdx.y : threadIdx.z;
}
template <int32_t axis = 0> DEVICESIM_QUICK uint32_t GetThreadNum() {
    return axis == 0 ? blockDim.x : axis == 1 ? blockDim.y : blockDim.z;
}
DEVICESIM_QUICK inline uint32_t GetBlockIdx() { return blockIdx.x; }
DEVICESIM_QUICK inline uint32_t GetBlockNum() { return gridDim.x; }
template <class T> DEVICESIM_QUICK T UintDiv(T dividend, T magic, T shift) {
    return T(T((unsigned __int128)dividend * magic >> 8 * sizeof(T)) + dividend) >> shift;
}
#undef DEVICESIM_QUICK
constexpr int32_t GetWarpSize() { return warpSize; }

template <class To, class From, RoundMode mode, SatMode saturation = SatMode::NO_SAT> To Cast(From x) {
    auto how = mode == RoundMode::CAST_ZERO ? devicesim::simt::rz
                                            : devicesim::Rounding(mode);  // it has the first modes' order
    if (mode == RoundMode::CAST_EVEN) how = devicesim::simt::rn;
    return devicesim::simt::Converted<To>(x, how, saturation == SatMode::SAT);
}

template <class T> T Abs(T x) {
    if constexpr (std::is_integral_v<T>) return x < 0 ? -x : x;
    else return fabsf(x);
}
template <class T> T Max(T a, T b) { return devicesim::simt::Larger(a, b); }
template <class T> T Min(T a, T b) { return devicesim::simt::Smaller(a, b); }
template <class T> T Fma(T a, T b, T c) {
    if constexpr (devicesim::simt::Half<T>) return __hfma(a, b, c);
    else return fmaf(a, b, c);
}
template <class T> T MulHi(T a, T b) { return (unsigned __int128)a * (unsigned __int128)b >> 8 * sizeof(T); }
template <class T> bool IsFinite(T x) { return std::isfinite(float(x)); }
template <class T> bool IsNan(T x) { return std::isnan(float(x)); }
template <class T> bool IsInf(T x) { return std::isinf(float(x)); }
template <class T> int Ilogb(T x) { return ilogbf(x); }
template <class T> int32_t Clz(T x) { return __clz(x); }
template <class T> int32_t Popc(T x) { return __popc(x); }
template <class T> int32_t Ffs(T x) { return __ffs(x); }
template <class T> void Sincos(T x, T& sine, T& cosine) { sine = sinf(x), cosine = cosf(x); }
template <class T> void Sincospi(T x, T& sine, T& cosine) { sine = sinpif(x), cosine = cospif(x); }
template <class T, class U> T Frexp(T x, U& exponent) { return frexpf(x, &exponent); }

template <class T> std::remove_cv_t<T> AtomicCas(T* address, std::remove_cv_t<T> expected, std::remove_cv_t<T> value) {
    return asc_atomic_cas(address, expected, value);
}
inline int32_t WarpAllSync(int32_t holds) { return asc_all(holds); }
inline int32_t WarpAnySync(int32_t holds) { return asc_any(holds); }
inline uint32_t WarpBallotSync(int32_t holds) { return asc_ballot(holds); }
inline uint32_t WarpActiveMask() { return asc_activemask(); }
inline int32_t Uni(int32_t holds) { return asc_all(holds) | !asc_any(holds); }
inline void ThreadBarrier() { asc_syncthreads(); }
inline void ThreadFence() { asc_threadfence(); }
using AscendC::printf;
using AscendC::PRINTF;

// The result has the type of the first argument.
#define DEVICESIM_OLDER(Name, newer) \
    template <class T, class... A> T Name(T first, A... rest) { return newer(first, rest...); }
#define DEVICESIM_WHOLE(Name, newer)                   \
    template <class T> T Name(T x) {                   \
        if constexpr (std::is_integral_v<T>) return x; \
        else return newer(x);                          \
    }
#define DEVICESIM_COUNTED(Name, newer) \
    template <class T, class U> float Name(T count, U x) { return newer(count, x); }
// clang-format off
DEVICESIM_OLDER(Tan, tanf) DEVICESIM_OLDER(Tanh, tanhf) DEVICESIM_OLDER(Tanpi, tanpif) DEVICESIM_OLDER(Atan, atanf)
DEVICESIM_OLDER(Atan2, atan2f) DEVICESIM_OLDER(Atanh, atanhf) DEVICESIM_OLDER(Cos, cosf) DEVICESIM_OLDER(Cosh, coshf)
DEVICESIM_OLDER(Cospi, cospif) DEVICESIM_OLDER(Asin, asinf) DEVICESIM_OLDER(Acos, acosf) DEVICESIM_OLDER(Acosh, acoshf)
DEVICESIM_OLDER(Sin, sinf) DEVICESIM_OLDER(Sinh, sinhf) DEVICESIM_OLDER(Sinpi, sinpif) DEVICESIM_OLDER(Asinh, asinhf)
DEVICESIM_OLDER(Exp, expf) DEVICESIM_OLDER(Exp2, exp2f) DEVICESIM_OLDER(Exp10, exp10f) DEVICESIM_OLDER(Expm1, expm1f)
DEVICESIM_OLDER(Sqrt, sqrtf) DEVICESIM_OLDER(Rsqrt, rsqrtf) DEVICESIM_OLDER(Ldexp, ldexpf)
DEVICESIM_OLDER(Hypot, hypotf) DEVICESIM_OLDER(Rhypot, rhypotf) DEVICESIM_OLDER(Norm3d, norm3df)
DEVICESIM_OLDER(Rnorm3d, rnorm3df) DEVICESIM_OLDER(Norm4d, norm4df) DEVICESIM_OLDER(Rnorm4d, rnorm4df)
DEVICESIM_OLDER(Log, logf) DEVICESIM_OLDER(Pow, powf) DEVICESIM_OLDER(Log2, log2f) DEVICESIM_OLDER(Log10, log10f)
DEVICESIM_OLDER(Log1p, log1pf) DEVICESIM_OLDER(Logb, logbf) DEVICESIM_OLDER(Cbrt, cbrtf) DEVICESIM_OLDER(Rcbrt, rcbrtf)
DEVICESIM_OLDER(Erf, erff) DEVICESIM_OLDER(Erfc, erfcf) DEVICESIM_OLDER(Erfinv, erfinvf)
DEVICESIM_OLDER(Erfcinv, erfcinvf) DEVICESIM_OLDER(Erfcx, erfcxf) DEVICESIM_OLDER(Tgamma, tgammaf)
DEVICESIM_OLDER(Lgamma, lgammaf) DEVICESIM_OLDER(Normcdf, normcdff) DEVICESIM_OLDER(J0, j0f) DEVICESIM_OLDER(J1, j1f)
DEVICESIM_OLDER(Y0, y0f) DEVICESIM_OLDER(Y1, y1f) DEVICESIM_OLDER(Fdim, fdimf) DEVICESIM_OLDER(RemQuo, remquof)
DEVICESIM_OLDER(Remainder, remainderf) DEVICESIM_OLDER(CopySign, copysignf) DEVICESIM_OLDER(NearbyInt, nearbyintf)
DEVICESIM_OLDER(NextAfter, nextafterf) DEVICESIM_OLDER(Mod, fmodf) DEVICESIM_OLDER(ScaLbn, scalblnf)
DEVICESIM_OLDER(CylBesselI0, cyl_bessel_i0f) DEVICESIM_OLDER(CylBesselI1, cyl_bessel_i1f) DEVICESIM_OLDER(Brev, __brev)
DEVICESIM_OLDER(BytePerm, __byte_perm) DEVICESIM_OLDER(WarpShflSync, asc_shfl)
DEVICESIM_OLDER(WarpShflUpSync, asc_shfl_up) DEVICESIM_OLDER(WarpShflDownSync, asc_shfl_down)
DEVICESIM_OLDER(WarpShflXorSync, asc_shfl_xor) DEVICESIM_OLDER(WarpReduceAddSync, asc_reduce_add)
DEVICESIM_OLDER(WarpReduceMaxSync, asc_reduce_max) DEVICESIM_OLDER(WarpReduceMinSync, asc_reduce_min)
DEVICESIM_WHOLE(Round, roundf) DEVICESIM_WHOLE(Rint, rintf) DEVICESIM_WHOLE(Floor, floorf) DEVICESIM_WHOLE(Ceil, ceilf)
DEVICESIM_WHOLE(Trunc, truncf)
DEVICESIM_COUNTED(Jn, jnf) DEVICESIM_COUNTED(Yn, ynf) DEVICESIM_COUNTED(Norm, normf) DEVICESIM_COUNTED(Rnorm, rnormf)
// clang-format on
#undef DEVICESIM_COUNTED
#undef DEVICESIM_WHOLE
#undef DEVICESIM_OLDER
}
