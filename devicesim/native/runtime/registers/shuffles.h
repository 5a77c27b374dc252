// Which byte of a source each byte of a result is, for shuffles and for the modes of loads and stores.
#pragma once
#include "machine.h"

namespace devicesim::reg {
struct ByteMap {
    int16_t from[WIDTH];  // a byte of 512, or -1 for a zero
    int extent = 0;       // of the source
};

inline int SourceLane(Order order, int lane, int width, int half) {
    const int lanes = WIDTH / width, perBlock = 32 / width;
    switch (order) {
        case Order::SAME:
            return lane;
        case Order::FIRST:
            return 0;
        case Order::TWICE:
            return lane / 2;
        case Order::ALTERNATE:
            return 2 * lane + half;
        case Order::FOURTH:
            return lane < lanes / 4 ? 4 * lane : -1;
        case Order::SPREAD:
            return lane % 2 ? -1 : (lane + half * lanes) / 2;
        case Order::SPREAD_4:
            return lane % 4 ? -1 : lane / 4;
        case Order::BLOCK:
            return lane % perBlock;
        case Order::PER_BLOCK:
            return lane / perBlock;
        case Order::INTERLEAVE:
            return lane % 2 * lanes + (lane + half * lanes) / 2;
        default:
            return lane * 2 / lanes == half ? lane * 2 % lanes : -1;
    }
}

inline const ByteMap& MapOf(const Code& code) {
    static std::unique_ptr<ByteMap> known[int(Order::PACK) + 1][6][2];
    std::unique_ptr<ByteMap>& map = known[int(code.order)][__builtin_ctz(code.width)][code.variant & 1];
    if (!map) {
        map.reset(new ByteMap);
        for (int at = 0; at < WIDTH; at++) {
            int lane = SourceLane(code.order, at / code.width, code.width, code.variant & 1);
            map->from[at] = lane < 0 ? -1 : lane * code.width + at % code.width;
            map->extent = std::max(map->extent, map->from[at] + 1);
        }
    }
    return *map;
}

// `source[-1]` must be zero.
template <class T> void Pick(const ByteMap& map, const T* source, T* __restrict result) {
    for (int at = 0; at < WIDTH; at++) result[at] = source[map.from[at]];
}

// The bytes that a map picks from.
struct Window {
    Window() { bytes[-1] = 0; }
    uint8_t room[2 * WIDTH + 32], *const bytes = room + 32;
    bool junky = false;
    Tag tags[2 * WIDTH + 1];

    Tag* Tags() {
        if (!junky) memset(tags, 0, sizeof tags), junky = true;
        return tags + 1;
    }
    void Put(int at, const Register& source) {
        memcpy(bytes + at, source.bytes, WIDTH);
        if (source.junky) std::copy_n(source.tags, WIDTH, Tags() + at);
    }
    void PickInto(const ByteMap& map, Register& result) const {
        Pick(map, bytes, result.bytes);
        if (junky) Pick(map, tags + 1, result.Tags());
    }
};

inline void RunShuffle(Machine& machine) {
    const Code& code = machine.step->code;
    const ByteMap& map = MapOf(code);
    Register& result = *machine.result;
    Window window;
    window.Put(0, machine.First());
    if (map.extent > WIDTH) window.Put(WIDTH, machine.Second());
    window.PickInto(map, result);
    for (int at = code.width; code.flags & SIGNED && at < WIDTH; at += 2 * code.width) {
        memset(result.bytes + at, int8_t(result.bytes[at - 1]) >> 7, code.width);
        result.Spoil(at, code.width, result.TagOf(at - 1));
    }
    machine.flow->kind = Flow::SHUFFLE;
    machine.Commit();
}
}
