// The values of the steps that compute each lane from the same lanes of their sources.
#pragma once
#include <complex>

#include "numbers.h"

namespace devicesim::reg {
// Those that a step does not have are null.
struct Sources {
    const Register *first, *second, *old;
};

template <class T> bool Holds(int comparison, T a, T b) {
    const bool results[] = {(a < b), (a > b), a == b, a <= b, a >= b, a != b};  // in the order of CMPMODE
    return results[comparison];
}

#define DEVICESIM_EACH(expression)                       \
    for (int i = 0; i < lanes; i++) out[i] = expression; \
    break

// Most of what kernels compute. Libraries travel between machines, so the fused instructions are chosen on loading.
#if defined(__x86_64__)
[[gnu::target_clones("fma", "default")]]
#endif
static bool
ComputeFloat32(Op op, const Sources& sources, float* __restrict out) {
    constexpr int lanes = WIDTH / 4;
    const float *a = (const float*)sources.first, *b = (const float*)sources.second, *old = (const float*)sources.old;
    switch (op) {
        case Op::ADD:
            DEVICESIM_EACH(a[i] + b[i]);
        case Op::SUB:
            DEVICESIM_EACH(a[i] - b[i]);
        case Op::MUL:
            DEVICESIM_EACH(a[i] * b[i]);
        case Op::MUL_ADD:
            DEVICESIM_EACH(__builtin_fmaf(a[i], b[i], old[i]));
        case Op::MUL_DST_ADD:
            DEVICESIM_EACH(__builtin_fmaf(old[i], a[i], b[i]));
        default:
            return false;
    }
    return true;
}

// The product is exact.
inline double Fused(double a, double b, double c) {
    double product = a * b, sum = product + c, part = sum - product;
    return Sticky(sum, (product - (sum - part)) + (c - part));
}

inline bool ComputeFloats(Machine& machine, const TypeFacts& type, const Sources& sources) {
    const Code code = machine.step->code;
    const int lanes = WIDTH / code.width;
    double a[WIDTH / 2], b[WIDTH / 2], old[WIDTH / 2], out[WIDTH / 2];
    Decode(*sources.first, type, a);
    if (sources.second) Decode(*sources.second, type, b);
    if (sources.old) Decode(*sources.old, type, old);

    bool flushes = (code.op == Op::DIV || (code.op >= Op::EXP && code.op <= Op::LOG10)) && !(code.flags & SUBNORMALS);
    auto flush = [&, least = PowerOfTwo(1 - type.format->bias)](double* values) {
        for (int i = 0; flushes && i < lanes; i++) values[i] *= !(std::abs(values[i]) < least);
    };
    flush(a);
    if (sources.second) flush(b);
    switch (code.op) {
        case Op::ADD:
            DEVICESIM_EACH(a[i] + b[i]);
        case Op::SUB:
            DEVICESIM_EACH(a[i] - b[i]);
        case Op::MUL:
            DEVICESIM_EACH(a[i] * b[i]);
        case Op::DIV:
            DEVICESIM_EACH(a[i] / b[i]);
        case Op::MAX:
            DEVICESIM_EACH(Larger(a[i], b[i]));
        case Op::MIN:
            DEVICESIM_EACH(Smaller(a[i], b[i]));
        case Op::ABS:
            DEVICESIM_EACH(std::abs(a[i]));
        case Op::NEG:
            DEVICESIM_EACH(-a[i]);
        case Op::RELU:
            DEVICESIM_EACH(Larger(a[i], 0));
        case Op::PRELU:
            DEVICESIM_EACH(a[i] > 0 ? a[i] : a[i] * b[i]);
        case Op::ABS_SUB:
            DEVICESIM_EACH(std::abs(a[i] - b[i]));
        case Op::MUL_ADD:
            DEVICESIM_EACH(Fused(a[i], b[i], old[i]));
        case Op::MUL_DST_ADD:
            DEVICESIM_EACH(Fused(old[i], a[i], b[i]));
        case Op::EXP:
            DEVICESIM_EACH(std::exp(a[i]));
        case Op::SQRT:
            DEVICESIM_EACH(std::sqrt(a[i]));
        case Op::LN:
            DEVICESIM_EACH(std::log(a[i]));
        case Op::LOG2:
            DEVICESIM_EACH(std::log2(a[i]));
        case Op::LOG10:
            DEVICESIM_EACH(std::log10(a[i]));
        case Op::TRUNCATE:
            DEVICESIM_EACH(Whole(a[i], Rounding(code.variant)));
        case Op::COMPARE:
            machine.result->Clear();
            for (int i = 0; i < lanes; i++) machine.result->bytes[i * code.width] = Holds(code.variant, a[i], b[i]);
            return true;
        default:
            return false;
    }
    flush(out);
    Encode(out, type, Saturates(machine, type), *machine.result);
    return true;
}

// To the left by a positive distance. The toolkit's own code relies on negative ones, and on a plain signed shift.
inline __int128 Shifted(__int128 value, int64_t distance) {
    return distance >= 64  ? 0
           : distance >= 0 ? int64_t(uint64_t(value) << distance)
                           : value >> std::min<int64_t>(-distance, 64);
}

inline int64_t DistanceOf(const Code& code, const Register& distances, int lane) {
    int size = std::min<int>(code.width, 4);
    int64_t distance = Extended({8 * size}, distances.Read(lane * code.width, size));
    return code.op == Op::SHIFT_LEFT ? distance : -distance;
}

inline bool ComputeIntegers(Machine& machine, const TypeFacts& type, const Sources& sources) {
    const Code code = machine.step->code;
    const int lanes = WIDTH / code.width;
    int64_t operands[3][WIDTH];
    __int128 out[WIDTH];
    Decode(*sources.first, type, operands[0]);
    if (sources.second) Decode(*sources.second, type, operands[1]);
    if (sources.old) Decode(*sources.old, type, operands[2]);
    auto exact = [&](int which) {
        return [&, which](int i) {
            return type.hasSign ? __int128(operands[which][i]) : __int128(uint64_t(operands[which][i]));
        };
    };
    auto a = exact(0), b = exact(1), old = exact(2);
    auto magnitude = [](__int128 value) { return value < 0 ? -value : value; };
    auto carried = [&](int i) {
        return uint64_t(uint32_t(a(i))) + uint32_t(code.variant ? ~b(i) : b(i)) + (operands[2][i] & 1);
    };
    switch (code.op) {
        case Op::ADD:
            DEVICESIM_EACH(a(i) + b(i));
        case Op::SUB:
            DEVICESIM_EACH(a(i) - b(i));
        case Op::MUL:
            DEVICESIM_EACH(a(i) * b(i));
        case Op::DIV:
            DEVICESIM_EACH(b(i) ? a(i) / b(i) : -1);
        case Op::MAX:
            DEVICESIM_EACH(std::max(a(i), b(i)));
        case Op::MIN:
            DEVICESIM_EACH(std::min(a(i), b(i)));
        case Op::ABS:
            DEVICESIM_EACH(magnitude(a(i)));
        case Op::NEG:
            DEVICESIM_EACH(-a(i));
        case Op::RELU:
            DEVICESIM_EACH(a(i) < 0 ? 0 : a(i));
        case Op::ABS_SUB:
            DEVICESIM_EACH(magnitude(a(i) - b(i)));
        case Op::MUL_ADD:
            DEVICESIM_EACH(a(i) * b(i) + old(i));
        case Op::MUL_HIGH:
            DEVICESIM_EACH(a(i) * b(i) >> code.variant * type.bits);
        case Op::SHIFT_LEFT:
        case Op::SHIFT_RIGHT:
            DEVICESIM_EACH(Shifted(a(i), DistanceOf(code, *sources.second, i)));
        case Op::CARRY_SUM:
            DEVICESIM_EACH(carried(i));
        case Op::CARRY_OUT:
            DEVICESIM_EACH(carried(i) >> 32);
        case Op::COMPARE:
            DEVICESIM_EACH(Holds(code.variant, a(i), b(i)));
        default:
            return false;
    }
    // The toolkit builds 64-bit arithmetic from carries, which never saturate.
    bool saturates = code.op >= Op::ADD && code.op <= Op::MUL_ADD && type.bits < 64 && Saturates(machine, type);
    uint64_t bits[WIDTH];
    for (int i = 0; i < lanes; i++) bits[i] = saturates ? Clamped(type, out[i]) : uint64_t(out[i]);
    Repack(bits, code.width, *machine.result);
    return true;
}

inline bool ComputeComplex(Machine& machine, const Sources& sources) {
    const Code code = machine.step->code;
    const TypeFacts part = FactsOf(uint8_t(code.width == 4 ? Type::FLOAT16 : Type::FLOAT32));
    const int lanes = WIDTH / code.width;
    std::complex<double> a[WIDTH / 4], b[WIDTH / 4], out[WIDTH / 4];
    Decode(*sources.first, part, (double*)a);
    if (sources.second) Decode(*sources.second, part, (double*)b);
    switch (code.op) {
        case Op::ADD:
            DEVICESIM_EACH(a[i] + b[i]);
        case Op::SUB:
            DEVICESIM_EACH(a[i] - b[i]);
        case Op::MUL:
            DEVICESIM_EACH(a[i] * b[i]);
        case Op::DIV:
            DEVICESIM_EACH(a[i] / b[i]);
        case Op::ABS:
            DEVICESIM_EACH(std::abs(a[i]));
        default:
            return false;
    }
    Encode((double*)out, part, Saturates(machine, part), *machine.result);
    return true;
}

inline bool ComputeBits(Op op, const Sources& sources, uint64_t* __restrict out) {
    constexpr int lanes = WIDTH / 8;
    const uint64_t *a = (const uint64_t*)sources.first, *b = (const uint64_t*)sources.second;
    switch (op) {
        case Op::MOVE:
        case Op::SELECT:
            DEVICESIM_EACH(a[i]);
        case Op::FILL:
            DEVICESIM_EACH(b[i]);
        case Op::NOT:
            DEVICESIM_EACH(~a[i]);
        case Op::AND:
            DEVICESIM_EACH(a[i] & b[i]);
        case Op::OR:
            DEVICESIM_EACH(a[i] | b[i]);
        case Op::XOR:
            DEVICESIM_EACH(a[i] ^ b[i]);
        default:
            return false;
    }
    return true;
}
#undef DEVICESIM_EACH

// False if the step's type has no such operation.
inline bool Compute(Machine& machine, const Sources& sources) {
    const Code& code = machine.step->code;
    Register& result = *machine.result;
    if (code.op <= Op::XOR) return ComputeBits(code.op, sources, result.As<uint64_t>());
    if (Type(code.type) == Type::FLOAT32 && ComputeFloat32(code.op, sources, result.As<float>())) return true;
    if (Type(code.type) == Type::COMPLEX32 || Type(code.type) == Type::COMPLEX64)
        return ComputeComplex(machine, sources);
    const TypeFacts type = FactsOf(code.type);
    return HasArithmetic(type) && (type.integral ? ComputeIntegers : ComputeFloats)(machine, type, sources);
}
}
