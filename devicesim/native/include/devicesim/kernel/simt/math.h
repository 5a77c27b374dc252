// A thread's functions of floats. Those that C has are the C library's; the rest are computed in double.
#pragma once
#include "../language.h"

namespace devicesim::simt {
// Of a multiple of pi, exact where the result is 0 or 1.
inline double SinPi(double x) {
    double rest = remainder(x, 2), near = fabs(rest) > 0.5 ? copysign(1, rest) - rest : rest;
    return near == 0 ? copysign(0, x) : sin(M_PI * near);
}
inline double CosPi(double x) { return sin(M_PI * (0.5 - fabs(remainder(x, 2)))); }

// By Newton's method on the logarithm, which is concave, from a start that lies above the root.
inline double InverseErfc(double y) {
    if (!(y > 0 && y < 2)) return y == 0 ? INFINITY : y == 2 ? -INFINITY : NAN;
    if (y > 1) return -InverseErfc(2 - y);
    double x = sqrt(-log(y));
    for (int step = 0; step < 7; step++) x += log(erfc(x) / y) * erfc(x) * exp(x * x) / M_2_SQRTPI;
    return fabs(x);
}
inline double InverseErf(double y) { return fabs(y) < 1e-4 ? y / M_2_SQRTPI : copysign(InverseErfc(1 - fabs(y)), y); }

inline double ScaledErfc(double x) {
    if (!(x > 25)) return exp(x * x) * erfc(x);
    double small = 0.5 / (x * x);
    return M_2_SQRTPI / (2 * x) * (1 - small * (1 - 3 * small * (1 - 5 * small)));
}

// The modified Bessel function of order 0 or 1, by its series. A float overflows before 100.
inline double BesselI(int order, double x) {
    if (fabs(x) > 100) return order ? x * INFINITY : INFINITY;
    double term = order ? x / 2 : 1, sum = term;
    for (int k = 1; fabs(term) > 1e-12 * fabs(sum); k++) sum += term *= x * x / (4.0 * k * (k + order));
    return sum;
}

inline double Norm(int count, const float* items) {
    double norm = 0;
    for (int at = 0; at < count; at++) norm = hypot(norm, double(items[at]));
    return norm;
}
inline double Norm(double a, double b, double c, double d = 0) { return hypot(hypot(a, b), hypot(c, d)); }
}

// As templates, they give way to a function of the same name in the C library or the kernel.
#define DEVICESIM_FLOAT(name, parameters, ...)      \
    template <class = void> float name parameters { \
        using namespace devicesim::simt;            \
        return __VA_ARGS__;                         \
    }
DEVICESIM_FLOAT(rsqrtf, (float x), 1 / sqrt(double(x)))
DEVICESIM_FLOAT(rcbrtf, (float x), 1 / cbrt(double(x)))
DEVICESIM_FLOAT(sinpif, (float x), SinPi(x))
DEVICESIM_FLOAT(cospif, (float x), CosPi(x))
DEVICESIM_FLOAT(tanpif, (float x), SinPi(x) / CosPi(x))
DEVICESIM_FLOAT(rhypotf, (float x, float y), 1 / Norm(x, y, 0))
DEVICESIM_FLOAT(norm3df, (float a, float b, float c), Norm(a, b, c))
DEVICESIM_FLOAT(rnorm3df, (float a, float b, float c), 1 / Norm(a, b, c))
DEVICESIM_FLOAT(norm4df, (float a, float b, float c, float d), Norm(a, b, c, d))
DEVICESIM_FLOAT(rnorm4df, (float a, float b, float c, float d), 1 / Norm(a, b, c, d))
DEVICESIM_FLOAT(normf, (int count, const float* items), Norm(count, items))
DEVICESIM_FLOAT(rnormf, (int count, const float* items), 1 / Norm(count, items))
DEVICESIM_FLOAT(erfinvf, (float x), InverseErf(x))
DEVICESIM_FLOAT(erfcinvf, (float x), InverseErfc(x))
DEVICESIM_FLOAT(erfcxf, (float x), ScaledErfc(x))
DEVICESIM_FLOAT(normcdff, (float x), erfc(-x* M_SQRT1_2) / 2)
DEVICESIM_FLOAT(normcdfinvf, (float x), -M_SQRT2* InverseErfc(2.0 * x))
DEVICESIM_FLOAT(cyl_bessel_i0f, (float x), BesselI(0, x))
DEVICESIM_FLOAT(cyl_bessel_i1f, (float x), BesselI(1, x))
DEVICESIM_FLOAT(fdividef, (float x, float y), x / y)
DEVICESIM_FLOAT(__fdividef, (float x, float y), x / y)
DEVICESIM_FLOAT(__saturatef, (float x), x > 0 ? fminf(x, 1) : 0)
DEVICESIM_FLOAT(__fma, (float x, float y, float z), fmaf(x, y, z))
#undef DEVICESIM_FLOAT

template <class = void> void sincospif(float x, float* sine, float* cosine) { *sine = sinpif(x), *cosine = cospif(x); }

// The C library would store through these pointers unseen. It also declares the compiler's own names, and lacks them.
namespace devicesim::simt {
template <class T, class Compute> float Storing(T* to, Compute compute) {
    T value;
    float result = compute(&value);
    return *to = value, result;
}
}
inline void devicesim_sincosf(float x, float* sine, float* cosine) { *sine = sinf(x), *cosine = cosf(x); }
inline float devicesim_modff(float x, float* whole) {
    return devicesim::simt::Storing(whole, [=](float* to) { return modff(x, to); });
}
inline float devicesim_frexpf(float x, int* exponent) {
    return devicesim::simt::Storing(exponent, [=](int* to) { return frexpf(x, to); });
}
inline float devicesim_remquof(float x, float y, int* quotient) {
    return devicesim::simt::Storing(quotient, [=](int* to) { return remquof(x, y, to); });
}
#define sincosf devicesim_sincosf
#define modff devicesim_modff
#define frexpf devicesim_frexpf
#define remquof devicesim_remquof
#define __expf expf
#define __logf logf
#define __powf powf
#define __sqrtf sqrtf
#define __fabsf fabsf
#define __floorf floorf
#define __ceilf ceilf
#define __rintf rintf
#define __roundf roundf
#define __fmaxf fmaxf
#define __fminf fminf
