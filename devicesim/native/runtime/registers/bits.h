// A set of the bytes of a register.
#pragma once
#include <algorithm>
#include <cstdint>
#include <cstring>

#include "../../include/devicesim/kernel/reg/step.h"

namespace devicesim::reg {
struct Bits {
    uint64_t words[4] = {};

    static Bits All() { return ~Bits(); }
    static Bits Below(int stop) {
        Bits bits;
        for (int at = 0; at < 4; at++, stop -= 64)
            bits.words[at] = stop >= 64 ? ~0ull : stop > 0 ? (1ull << stop) - 1 : 0;
        return bits;
    }
    static Bits Range(int start, int stop) { return Below(stop) & ~Below(start); }

    // From 256 bytes, by the lowest bit of each.
    static Bits Of(const uint8_t* bytes) {
        Bits bits;
        for (int at = 0; at < WIDTH; at += 8) {
            uint64_t eight;
            memcpy(&eight, bytes + at, 8);
            bits.words[at / 64] |= (eight & 0x0101010101010101) * 0x0102040810204080 >> 56 << at % 64;
        }
        return bits;
    }

    bool operator[](int at) const { return words[at / 64] >> at % 64 & 1; }
    void Set(int at) { words[at / 64] |= 1ull << at % 64; }
    bool Any() const { return words[0] | words[1] | words[2] | words[3]; }
    bool IsAll() const { return !~(words[0] & words[1] & words[2] & words[3]); }

    Bits operator~() const { return {{~words[0], ~words[1], ~words[2], ~words[3]}}; }
    Bits operator&(const Bits& other) const {
        return {{words[0] & other.words[0], words[1] & other.words[1], words[2] & other.words[2],
                 words[3] & other.words[3]}};
    }
    Bits& operator|=(const Bits& other) {
        for (int at = 0; at < 4; at++) words[at] |= other.words[at];
        return *this;
    }

    // The lanes whose byte number `place` is in the set.
    Bits Lanes(int width, int place = 0) const {
        static constexpr uint64_t FIRSTS[] = {~0ull, ~0ull / 3, ~0ull / 15, ~0ull / 255, ~0ull / 65535, ~0ull / ~0u};
        uint64_t firsts = FIRSTS[__builtin_ctz(width)], lane = (1ull << width) - 1;
        Bits lanes;
        for (int at = 0; at < 4; at++) lanes.words[at] = (words[at] >> place & firsts) * lane;
        return lanes;
    }

    // The lanes that have any byte in the set.
    Bits Touched(int width) const {
        if (IsAll()) return *this;
        Bits folded = *this;
        for (int shift = 1; shift < width; shift *= 2)
            for (uint64_t& word : folded.words) word |= word >> shift;
        return folded.Lanes(width);
    }

    // The first member from `start` on, or WIDTH.
    int Next(int start) const {
        for (; start < WIDTH; start = start / 64 * 64 + 64)
            if (uint64_t rest = words[start / 64] >> start % 64) return start + __builtin_ctzll(rest);
        return WIDTH;
    }

    template <class Visit> void EachRun(Visit visit) const {
        if (IsAll()) return visit(0, WIDTH);
        const Bits others = ~*this;
        for (int start = Next(0), stop; start < WIDTH; start = Next(stop)) visit(start, stop = others.Next(start));
    }
};
}
