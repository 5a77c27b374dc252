// Cutting each load down to the bytes that matter: those that reach a store, or an index, within the vector function.
// It walks backward, and keeps for each register the bytes that a later step needs.
#pragma once
#include "memory.h"

namespace devicesim::reg {
// The part of a load that gives these bytes of its register.
inline void Narrow(const Flow& flow, const Bits& needed, Touch& touch) {
    int low = touch.stop - touch.start, high = 0;
    if (flow.code.op != Op::LOAD) {
        if (needed.Next(touch.variant) < touch.variant + low) high = low, low = 0;
    } else if (flow.code.order == Order::SAME) {
        needed.EachRun([&](int start, int stop) { low = std::min(low, start), high = stop; });
    } else {
        const ByteMap& map = MapOf(flow.code);
        if (needed.IsAll()) low = 0, high = map.extent;
        else
            for (int at = needed.Next(0); at < WIDTH; at = needed.Next(at + 1))
                if (map.from[at] >= 0) low = std::min<int>(low, map.from[at]), high = std::max(high, map.from[at] + 1);
    }
    touch.stop = std::min<int64_t>({touch.stop, touch.start + high, touch.buffer.stop});
    touch.start = std::max<int64_t>(touch.start + low, touch.buffer.start);
}

inline void NeedShuffled(const Flow& flow, const Bits& needed, Bits& first, Bits& second) {
    const ByteMap& map = MapOf(flow.code);
    const Bits wanted = flow.code.flags & SIGNED ? needed.Touched(2 * flow.code.width) : needed;
    for (int at = 0; at < WIDTH; at++)
        if (wanted[at] && map.from[at] >= 0) (map.from[at] < WIDTH ? first : second).Set(map.from[at] % WIDTH);
}

// An index is as wide as its lane, or else all count as needed.
inline Bits NeededIndices(const Flow& flow) { return flow.code.detail == flow.code.width ? flow.chosen : Bits::All(); }

// From the needed bytes of a step's result to those of its sources, for a step that touches no memory.
inline void PassNeed(const Flow& flow, Bits needed, std::vector<Bits>& live) {
    switch (flow.kind) {
        case Flow::BY_LANE: {
            needed = needed.Touched(flow.code.width);
            const Bits computed = needed & flow.chosen, others = needed & ~flow.chosen;
            live[flow.first] |= computed, live[flow.mask] |= needed;
            live[flow.second] |= flow.code.op == Op::SELECT ? others : computed;
            if (flow.readsOld) live[flow.old] |= computed;
            if (flow.keepsOld) live[flow.old] |= others;
            break;
        }
        case Flow::ACROSS:
            if (!needed.Any()) break;
            live[flow.first] |= flow.chosen, live[flow.old] |= needed, live[flow.mask] = Bits::All();
            live[flow.second] |= flow.code.op == Op::LOOK_UP ? needed.Touched(flow.code.width) : Bits::All();
            break;
        case Flow::SHUFFLE:
            NeedShuffled(flow, needed, live[flow.first], live[flow.second]);
            break;
        default:
            break;
    }
}

inline void KeepNeededBytes(Machine& machine) {
    static std::vector<Bits> live;
    live.assign(machine.Slots(), Bits());
    size_t touchesEnd = machine.touches.size();
    for (auto flow = machine.flows.rbegin(); flow != machine.flows.rend(); touchesEnd = flow++->firstTouch) {
        Bits needed = live[flow->dst];
        live[flow->dst] = Bits();
        switch (flow->kind) {
            case Flow::LOAD:
                for (size_t at = flow->firstTouch; at < touchesEnd; at++) Narrow(*flow, needed, machine.touches[at]);
                if (flow->second) live[flow->second] |= NeededIndices(*flow);
                live[flow->mask] |= needed;
                break;
            case Flow::STORE:
                live[flow->first] |= flow->chosen, live[flow->mask] = Bits::All();
                if (flow->second) live[flow->second] |= NeededIndices(*flow);
                break;
            default:
                PassNeed(*flow, needed, live);
        }
    }
}
}
