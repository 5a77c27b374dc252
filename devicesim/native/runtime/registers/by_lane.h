// A step that computes each lane from the same lanes of its sources: its junk, and what its mask does.
#pragma once
#include "casts.h"

namespace devicesim::reg {
// Bitwise operations keep junk to its bits, and a known bit may decide the result by itself.
inline void PassJunkBits(Op op, const Sources& sources, Register& result) {
    const Register &a = sources.first ? *sources.first : *sources.second, &b = sources.second ? *sources.second : a;
    Tag* tags = result.Tags();
    for (int at = 0; at < WIDTH; at++) {
        Tag one = a.TagOf(at), other = op == Op::SELECT ? 0 : b.TagOf(at), bits = one | other;
        if (op == Op::AND) bits &= (a.bytes[at] | one) & (b.bytes[at] | other);
        if (op == Op::OR) bits &= (~a.bytes[at] | one) & (~b.bytes[at] | other);
        tags[at] = WithBits(Worst(one, other), bits);
    }
}

inline void ShiftJunk(const Code& code, const Sources& sources, Register& result) {
    const TypeFacts type = FactsOf(code.type);
    for (int at = 0; at < WIDTH; at += code.width) {
        uint64_t bits = 0;
        for (int byte = 0; byte < code.width; byte++)
            bits |= uint64_t(sources.first->TagOf(at + byte) & ALL_BITS) << 8 * byte;
        bits = Shifted(type.hasSign ? __int128(Extended(type, bits)) : bits,
                       DistanceOf(code, *sources.second, at / code.width));
        for (int byte = 0; byte < code.width; byte++)
            result.Tags()[at + byte] = WithBits(sources.first->TagOf(at, code.width), bits >> 8 * byte);
        result.Spoil(at, code.width, sources.second->TagOf(at, code.width));
    }
}

// The bytes of a lane that hold its result, and those that it is computed from.
struct Places {
    int target, targetSize, source, sourceSize;
    Tag bits = ALL_BITS;
};

inline void PassJunk(const Code& code, const Sources& sources, const Places& places, Register& result) {
    if (code.op <= Op::XOR) return PassJunkBits(code.op, sources, result);
    if (code.op <= Op::SHIFT_RIGHT) return ShiftJunk(code, sources, result);
    for (const Register* source : {sources.old, sources.second, sources.first})
        for (int at = 0; source && source->junky && at < WIDTH; at += code.width)
            result.Spoil(at + places.target, places.targetSize, source->TagOf(at + places.source, places.sourceSize),
                         places.bits);
}

inline void RunByLane(Machine& machine) {
    const Step& step = *machine.step;
    const Code& code = step.code;
    Flow& flow = *machine.flow;
    Register& result = *machine.result;
    const Op op = code.op;
    flow.kind = Flow::BY_LANE, flow.keepsOld = code.flags & MERGES;
    flow.readsOld = op == Op::MUL_ADD || op == Op::MUL_DST_ADD || op == Op::CARRY_SUM || op == Op::CARRY_OUT;
    const bool unary = op == Op::MOVE || op == Op::NOT || op == Op::ABS || op == Op::NEG || op == Op::RELU ||
                       op == Op::EXP || (op >= Op::SQRT && op <= Op::TRUNCATE) || op == Op::CAST;
    const Sources sources = {op == Op::FILL ? nullptr : &machine.First(), unary ? nullptr : &machine.Second(),
                             flow.readsOld ? &machine.Old() : nullptr};

    Places places = {0, code.width, 0, code.width};
    if (op == Op::COMPARE || op == Op::CARRY_OUT) places.targetSize = 1, places.bits = 1;
    if (op == Op::CAST || op == Op::EXP_SUB) {
        const Cast cast(machine);
        places = {cast.targetPlace, cast.targetSize, cast.sourcePlace, cast.sourceSize};
        if (!cast.Run(sources, result))
            return machine.Stop(Note::LACKING_TYPE, cast.targetSize ? code.from : code.type);
    } else if (!Compute(machine, sources)) {
        return machine.Stop(Note::LACKING_TYPE, code.type);
    }
    auto junky = [](const Register* source) { return source && source->junky; };
    if (junky(sources.first) || junky(sources.second) || junky(sources.old)) PassJunk(code, sources, places, result);

    // A lane obeys the bit of its source's lowest byte.
    const Register& mask = machine.Mask();
    flow.chosen = mask.Selected().Lanes(code.width, places.source);
    if (!flow.chosen.IsAll()) {
        const Register* otherwise = op == Op::SELECT ? sources.second : flow.keepsOld ? &machine.Old() : nullptr;
        (~flow.chosen).EachRun([&](int start, int stop) {
            if (otherwise) result.CopyFrom(*otherwise, start, start, stop - start);
            else result.Clear(start, stop - start);
        });
    }
    for (int at = 0; mask.junky && at < WIDTH; at += code.width)
        if (Tag tag = mask.tags[at + places.source]; tag & 1)
            result.Spoil(at + places.target, places.targetSize, tag, places.bits);
    machine.Commit();
}
}
