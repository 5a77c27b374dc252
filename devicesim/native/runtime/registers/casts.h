// Conversions. No lane moves: the narrower type has one place in each lane of the wider, which the layout chooses.
#pragma once
#include "arithmetic.h"

namespace devicesim::reg {
class Cast {
public:
    explicit Cast(const Machine& machine)
        : code_(machine.step->code),
          to_(FactsOf(code_.type)),
          from_(FactsOf(code_.from)),
          rounding_(Rounding(code_.detail)) {
        // A pair of 4-bit elements is converted together.
        int together = to_.bits == 4 || from_.bits == 4 ? 2 : 1;
        targetSize = to_.bits * together / 8, sourceSize = from_.bits * together / 8;
        targetPlace = code_.variant * targetSize % code_.width, sourcePlace = code_.variant * sourceSize % code_.width;

        saturates_ = !machine.Control(OVERRULES_CASTS) ? code_.flags & SATURATES
                                                       : !machine.Control(to_.integral ? CASTS_WRAP : KEEPS_INFINITY);
        // These have no such choice.
        bool fromHalf = from_.format == &FLOAT16_FORMAT;
        if (to_.integral ? to_.bits > from_.bits && (from_.integral || fromHalf) : from_.integral) saturates_ = true;
        else if (!to_.integral && (to_.bits > from_.bits || (to_.bits == 16 && fromHalf))) saturates_ = false;
        keepsNan_ = to_.bits == 8 && machine.Control(KEEPS_FLOAT8_NAN);
    }

    bool Run(const Sources& sources, Register& result) const {
        if (!to_.bits || !from_.bits) return false;
        if (code_.op == Op::CAST && RunCommon(*sources.first, result)) return true;
        uint64_t lanes[WIDTH], others[WIDTH];
        Unpack(*sources.first, code_.width, lanes);
        if (sources.second) Unpack(*sources.second, code_.width, others);
        for (int lane = 0; lane < WIDTH / code_.width; lane++) {
            uint64_t source = lanes[lane] >> 8 * sourcePlace, converted = 0;
            if (sources.second) converted = ExpSub(source, others[lane] >> 8 * sourcePlace);
            for (int at = 0; !sources.second && at < 8 * targetSize / to_.bits; at++)
                converted |= Low(Convert(Low(source >> at * from_.bits, from_.bits)), to_.bits) << at * to_.bits;
            lanes[lane] = converted << 8 * targetPlace;
        }
        Repack(lanes, code_.width, result);
        return true;
    }

    int targetSize, targetPlace, sourceSize, sourcePlace;  // in bytes, within a lane

private:
    static uint64_t Low(uint64_t value, int bits) { return value << (64 - bits) >> (64 - bits); }

    // Between float32 and the two 16-bit types.
    bool RunCommon(const Register& source, Register& result) const {
        if (!to_.format || !from_.format || to_.bits + from_.bits != 48) return false;
        const FloatFormat narrow = to_.bits == 16 ? *to_.format : *from_.format;
        for (int lane = 0; lane < WIDTH / 4; lane++) {
            if (to_.bits == 32)
                result.As<float>()[lane] = FloatOf(narrow, source.As<uint16_t>()[2 * lane + sourcePlace / 2]);
            else
                result.As<uint32_t>()[lane] = CodeOf(narrow, source.As<float>()[lane], rounding_, saturates_)
                                              << 8 * targetPlace;
        }
        return true;
    }

    uint64_t ExpSub(uint64_t a, uint64_t b) const {
        float value =
            std::exp(double(FloatOf(*from_.format, Low(a, from_.bits)) - FloatOf(*from_.format, Low(b, from_.bits))));
        return value < 0x1p-126f ? 0 : __builtin_bit_cast(uint32_t, value);
    }

    uint64_t Convert(uint64_t bits) const {
        // The toolkit moves the exponent of a bfloat16, and does not round.
        if (Type(code_.type) == Type::FLOAT8_E8M0) return bits >> 7;
        if (Type(code_.from) == Type::FLOAT8_E8M0) return bits == 0xff ? 0x7fc0 : bits << 7;
        if (!from_.integral) {
            double value = from_.format ? ValueOf(*from_.format, bits) : hifloat8::ValueOf(bits);
            return to_.integral ? ToInteger(value) : ToFloat(value, bits);
        }
        int64_t value = Extended(from_, bits);
        if (to_.integral) return saturates_ ? Clamped(to_, value) : value;
        return ToFloat(from_.bits < 64 ? value : Sticky(value, double(value - __int128(double(value)))), bits);
    }

    uint64_t ToInteger(double value) const {
        if (value != value) return 0;
        if (std::abs(value) > 0x1p120 && !saturates_ && std::isfinite(value)) return 0;  // all of its low bits are 0
        __int128 whole = Whole(std::clamp(value, -0x1p120, 0x1p120), rounding_);
        return saturates_ || std::isinf(value) ? Clamped(to_, whole) : uint64_t(whole);
    }

    uint64_t ToFloat(double value, uint64_t bits) const {
        bool saturates = saturates_ && !(keepsNan_ && value != value);
        if (to_.format) return CodeOf(*to_.format, value, rounding_, saturates);
        // Hybrid rounding takes its threshold from the source's last bits.
        double threshold = from_.bits == 32 ? (bits & 0x3fff) * 0x1p-14 : (bits & 1 ? 0.75 : 0.25);
        return hifloat8::CodeOf(value, saturates, rounding_ == Rounding::HYBRID ? threshold : 0.5);
    }

    const Code code_;
    const TypeFacts to_, from_;
    const Rounding rounding_;
    bool saturates_, keepsNan_;
};
}
