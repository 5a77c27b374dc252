// A thread's functions of half and bfloat16, and of pairs of them.
#pragma once
#include "conversions.h"
#include "math.h"
#include "memory.h"

namespace devicesim::simt {
template <class T>
concept Half = std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t>;
template <class T> using Pair = Vector<T, 2>;
template <class T> using Like = std::type_identity_t<T>;
}

namespace devicesim {
#define DEVICESIM_UPDATE(sign)                                                                                       \
    template <class T>                                                                                               \
    requires std::is_same_v<std::remove_volatile_t<T>, BFloat16> BFloat16 operator sign##=(T& target, float value) { \
        BFloat16 result = float(target) sign value;                                                                  \
        return target = result, result;                                                                              \
    }
DEVICESIM_UPDATE(+)
DEVICESIM_UPDATE(-)
DEVICESIM_UPDATE(*)
DEVICESIM_UPDATE(/)
#undef DEVICESIM_UPDATE
}

#define DEVICESIM_HALF template <devicesim::simt::Half T>
#define DEVICESIM_PAIR devicesim::simt::Pair<T>

#define DEVICESIM_UNARY(one, two, ...) \
    DEVICESIM_HALF T one(T given) {    \
        float x = given;               \
        return __VA_ARGS__;            \
    }                                  \
    DEVICESIM_HALF DEVICESIM_PAIR two(DEVICESIM_PAIR a) { return {one(a.x), one(a.y)}; }
DEVICESIM_UNARY(hcos, h2cos, cosf(x))
DEVICESIM_UNARY(hsin, h2sin, sinf(x))
DEVICESIM_UNARY(htanh, h2tanh, tanhf(x))
DEVICESIM_UNARY(hexp, h2exp, expf(x))
DEVICESIM_UNARY(hexp2, h2exp2, exp2f(x))
DEVICESIM_UNARY(hexp10, h2exp10, exp10f(x))
DEVICESIM_UNARY(hlog, h2log, logf(x))
DEVICESIM_UNARY(hlog2, h2log2, log2f(x))
DEVICESIM_UNARY(hlog10, h2log10, log10f(x))
DEVICESIM_UNARY(hsqrt, h2sqrt, sqrtf(x))
DEVICESIM_UNARY(hrsqrt, h2rsqrt, rsqrtf(x))
DEVICESIM_UNARY(hrcp, h2rcp, 1 / x)
DEVICESIM_UNARY(hfloor, h2floor, floorf(x))
DEVICESIM_UNARY(hrint, h2rint, rintf(x))
DEVICESIM_UNARY(hceil, h2ceil, ceilf(x))
DEVICESIM_UNARY(htrunc, h2trunc, truncf(x))
DEVICESIM_UNARY(__habs, __habsx2, fabsf(x))
DEVICESIM_UNARY(__hneg, __hnegx2, -x)
#undef DEVICESIM_UNARY

#define DEVICESIM_BINARY(one, two, ...)                     \
    DEVICESIM_HALF T one(T a, devicesim::simt::Like<T> b) { \
        float x = a, y = b;                                 \
        return __VA_ARGS__;                                 \
    }                                                       \
    DEVICESIM_HALF DEVICESIM_PAIR two(DEVICESIM_PAIR a, DEVICESIM_PAIR b) { return {one(a.x, b.x), one(a.y, b.y)}; }
DEVICESIM_BINARY(__hadd, __haddx2, x + y)
DEVICESIM_BINARY(__hsub, __hsubx2, x - y)
DEVICESIM_BINARY(__hmul, __hmulx2, (x * y))
DEVICESIM_BINARY(__hdiv, __hdivx2, x / y)
DEVICESIM_BINARY(__hmax, __hmaxx2, fmaxf(x, y))
DEVICESIM_BINARY(__hmin, __hminx2, fminf(x, y))
DEVICESIM_BINARY(__hmax_nan, __hmaxx2_nan, std::isunordered(x, y) ? NAN : fmaxf(x, y))
DEVICESIM_BINARY(__hmin_nan, __hminx2_nan, std::isunordered(x, y) ? NAN : fminf(x, y))
#undef DEVICESIM_BINARY

// Of one value; of a pair, as two numbers or as a mask; and of both of a pair.
#define DEVICESIM_TEST(name, ...)                                                     \
    DEVICESIM_HALF bool __h##name(T a, devicesim::simt::Like<T> b) {                  \
        float x = a, y = b;                                                           \
        return __VA_ARGS__;                                                           \
    }                                                                                 \
    DEVICESIM_HALF DEVICESIM_PAIR __h##name##x2(DEVICESIM_PAIR a, DEVICESIM_PAIR b) { \
        return {float(__h##name(a.x, b.x)), float(__h##name(a.y, b.y))};              \
    }                                                                                 \
    DEVICESIM_HALF unsigned __h##name##x2_mask(DEVICESIM_PAIR a, DEVICESIM_PAIR b) {  \
        return __h##name(a.x, b.x) * 0xffffu | __h##name(a.y, b.y) * 0xffff0000u;     \
    }                                                                                 \
    DEVICESIM_HALF bool __hb##name##x2(DEVICESIM_PAIR a, DEVICESIM_PAIR b) { return __h##name##x2_mask(a, b) == ~0u; }
#define DEVICESIM_TESTS(name, sign)                           \
    DEVICESIM_TEST(name, !std::isunordered(x, y) && x sign y) \
    DEVICESIM_TEST(name##u, std::isunordered(x, y) || x sign y)
DEVICESIM_TESTS(eq, ==)
DEVICESIM_TESTS(ne, !=)
DEVICESIM_TESTS(le, <=)
DEVICESIM_TESTS(ge, >=)
DEVICESIM_TESTS(lt, <)
DEVICESIM_TESTS(gt, >)
#undef DEVICESIM_TESTS
#undef DEVICESIM_TEST

DEVICESIM_HALF bool __hisnan(T x) { return std::isnan(float(x)); }
DEVICESIM_HALF bool __hisinf(T x) { return std::isinf(float(x)); }
DEVICESIM_HALF bool isnan(T x) { return __hisnan(x); }
DEVICESIM_HALF bool isinf(T x) { return __hisinf(x); }
DEVICESIM_HALF bool isfinite(T x) { return std::isfinite(float(x)); }
DEVICESIM_HALF DEVICESIM_PAIR __isnanx2(DEVICESIM_PAIR a) { return {float(__hisnan(a.x)), float(__hisnan(a.y))}; }

DEVICESIM_HALF T __hfma(T a, devicesim::simt::Like<T> b, devicesim::simt::Like<T> c) {
    return devicesim::simt::Fitted<T>((long double)float(a) * float(b) + float(c), devicesim::simt::rn);
}
DEVICESIM_HALF T __hfma_relu(T a, T b, T c) { return __hmax_nan(__hfma(a, b, c), T(0)); }
DEVICESIM_HALF DEVICESIM_PAIR __hfmax2(DEVICESIM_PAIR a, DEVICESIM_PAIR b, DEVICESIM_PAIR c) {
    return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};
}
DEVICESIM_HALF DEVICESIM_PAIR __hfmax2_relu(DEVICESIM_PAIR a, DEVICESIM_PAIR b, DEVICESIM_PAIR c) {
    return {__hfma_relu(a.x, b.x, c.x), __hfma_relu(a.y, b.y, c.y)};
}
// As complex numbers.
DEVICESIM_HALF DEVICESIM_PAIR __hcmadd(DEVICESIM_PAIR a, DEVICESIM_PAIR b, DEVICESIM_PAIR c) {
    return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

DEVICESIM_HALF float __low2float(DEVICESIM_PAIR a) { return a.x; }
DEVICESIM_HALF float __high2float(DEVICESIM_PAIR a) { return a.y; }
DEVICESIM_HALF DEVICESIM_PAIR __lowhigh2highlow(DEVICESIM_PAIR a) { return {a.y, a.x}; }
#undef DEVICESIM_PAIR
#undef DEVICESIM_HALF

#define DEVICESIM_PARTS(name, T, Two)                                 \
    inline T __low2##name(Two a) { return a.x; }                      \
    inline T __high2##name(Two a) { return a.y; }                     \
    inline Two __low2##name##2(Two a) { return a.x; }                 \
    inline Two __high2##name##2(Two a) { return a.y; }                \
    inline Two __lows2##name##2(Two a, Two b) { return {a.x, b.x}; }  \
    inline Two __highs2##name##2(Two a, Two b) { return {a.y, b.y}; } \
    inline Two __halves2##name##2(T a, T b) { return {a, b}; }        \
    inline Two __##name##2##name##2(T a) { return a; }
DEVICESIM_PARTS(half, half, half2)
DEVICESIM_PARTS(bfloat16, bfloat16_t, bfloat16x2_t)
#undef DEVICESIM_PARTS
