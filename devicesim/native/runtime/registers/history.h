// Which steps of a vector function have made some bytes of UB, for an explanation. The function is run again, and then
// walked backward as in liveness.h. execution/registers/history.py has the same layouts.
#pragma once
#include <utility>

#include "liveness.h"
#include "numbers.h"

namespace devicesim::reg {
// Bytes of UB that are sought, as elements of a type. In an answer, `site` is that of the load that takes them.
struct Sought {
    int64_t site, type, start, stop;
};

// One lane, with the type that it is used as.
struct Lane {
    int64_t type, bits, junk;
};

// All the runs of one step that count.
struct Sighting {
    int64_t site, op, runs, terms, maskedOff, hasFlawed;
    Lane last, flawed, scalar;  // `flawed` is the earliest with junk, a NaN or an infinity; no type means no scalar
};

struct Trail {
    const Sighting* sightings;
    int64_t count;
    const Sought* reads;
    int64_t readCount;
};

struct History {
    std::vector<Sighting> sightings;  // the last first
    std::vector<Sought> reads;

    // After each step has run.
    void Keep(const Machine& machine) {
        const Flow& flow = *machine.flow;
        Held& held = held_.emplace_back();
        if (uint16_t slot = flow.kind == Flow::STORE ? flow.first : flow.dst) {
            const Register& value = machine.At(slot);
            memcpy(held.bytes, value.bytes, WIDTH);
            for (int at = 0; value.junky && at < WIDTH; at++)
                if (value.tags[at]) held.junk.Set(at);
        }
    }

    void WalkBack(const Machine& machine, const Step* steps, const Sought* sought, int64_t count) {
        for (const Sought* each = sought; each < sought + count; each++)
            for (int64_t byte = each->start; byte < each->stop; byte++) Seek(byte, {-1, uint8_t(each->type)});
        live_.assign(machine.Slots(), Bits()), types_.assign(machine.Slots(), BYTES);
        size_t end = machine.touches.size();
        for (size_t at = machine.flows.size(); at--; end = machine.flows[at].firstTouch) {
            const Flow& flow = machine.flows[at];
            const Touches touches = {machine.touches.data() + flow.firstTouch, machine.touches.data() + end};
            if (flow.kind == Flow::STORE) Store(steps[at], flow, touches, held_[at]);
            else if (flow.kind != Flow::NONE && live_[flow.dst].Any()) Result(steps[at], flow, touches, held_[at]);
        }
        for (int64_t byte = lowest_; byte < int64_t(seekers_.size()); byte++) {
            const auto [site, type] = seekers_[byte];
            if (!type || site < 0) continue;
            if (reads.empty() || reads.back().stop != byte || reads.back().site != site)
                reads.push_back({site, type, byte, byte});
            reads.back().stop++;
        }
    }

private:
    static constexpr uint8_t BYTES = uint8_t(Type::UINT8);
    struct Held {
        uint8_t bytes[WIDTH + 8];
        Bits junk;
    };
    struct Seeker {
        int32_t site;  // -1 for one outside the function
        uint8_t type;  // 0 if the byte is not sought
    };
    struct Touches {
        const Touch *first, *last;
        const Touch* begin() const { return first; }
        const Touch* end() const { return last; }
    };

    void Seek(int64_t byte, Seeker seeker) {
        if (byte >= int64_t(seekers_.size())) seekers_.resize(byte + WIDTH);
        seekers_[byte] = seeker, lowest_ = std::min(lowest_, byte);
    }

    void Store(const Step& step, const Flow& flow, Touches touches, const Held& held) {
        const int width = step.code.width, packed = PackingOf(step.code);
        Bits needed;
        uint8_t type = BYTES;
        for (const Touch& touch : touches)
            for (int64_t byte = std::max<int64_t>(touch.start, lowest_);
                 byte < std::min<int64_t>(touch.stop, seekers_.size()); byte++) {
                if (!seekers_[byte].type) continue;
                const int at = touch.variant + byte - touch.start;
                needed.Set((at / width * width * packed + at % width) % WIDTH);
                type = seekers_[byte].type, seekers_[byte] = {};
            }
        if (!needed.Any()) return;
        Sighting& sighting = See(step, needed, type, held);
        if (step.code.op == Op::STORE_SCALAR) sighting.last = sighting.scalar = {type, step.extra, 0};
        live_[flow.first] |= needed, types_[flow.first] = type;
        live_[flow.mask] |= needed;
        if (flow.second) live_[flow.second] |= step.code.detail == width ? needed : Bits::All();
    }

    void Result(const Step& step, Flow flow, Touches touches, const Held& held) {
        const Code& code = step.code;
        const Bits needed = std::exchange(live_[flow.dst], Bits());
        const bool typed = code.op >= Op::MOVE && code.type, decides = code.op == Op::COMPARE;
        const uint8_t type = decides ? BYTES : typed ? code.type : types_[flow.dst];
        Sighting& sighting = See(step, needed, type, held);
        const uint8_t from = !typed ? type : code.from ? code.from : code.type;
        types_[flow.old] = type, types_[flow.first] = types_[flow.second] = from;
        if (code.flags & HAS_SCALAR && !sighting.scalar.type) sighting.scalar = {from, step.value, 0};
        if (flow.kind == Flow::LOAD) return Load(step, flow, touches, needed, type);
        if (flow.kind == Flow::BY_LANE && code.op != Op::SELECT && sighting.runs == 1)
            sighting.maskedOff = !(needed & flow.chosen).Any();
        if (code.op == Op::REDUCE) {
            if (code.detail) flow.chosen = flow.chosen & GroupsOf(needed, code);
            int terms = 0;
            flow.chosen.EachRun([&](int start, int stop) { terms += (stop - start) / code.width; });
            sighting.terms = code.detail ? std::min(terms, code.detail / code.width) : terms;
        }
        PassNeed(flow, needed, live_);
    }

    // The bytes that go into the needed results of a reduction by groups.
    static Bits GroupsOf(const Bits& needed, const Code& code) {
        Bits groups;
        const int size = std::max(1, FactsOf(code.type).bits / 8);
        for (int at = needed.Next(0); at < WIDTH && at / size * code.detail < WIDTH; at = needed.Next(at + 1))
            groups |= Bits::Range(at / size * code.detail, (at / size + 1) * code.detail);
        return groups;
    }

    void Load(const Step& step, const Flow& flow, Touches touches, const Bits& needed, uint8_t type) {
        const ByteMap* map = step.code.op == Op::LOAD && step.code.order != Order::SAME ? &MapOf(step.code) : nullptr;
        for (const Touch& touch : touches)
            for (int at = needed.Next(touch.variant); at < WIDTH; at = needed.Next(at + 1)) {
                const int64_t byte = touch.start + (map ? map->from[at] : at - touch.variant);
                if (byte >= touch.start && byte < touch.stop && Contains(touch.buffer, byte))
                    Seek(byte, {step.site, type});
            }
        if (flow.second) live_[flow.second] |= step.code.detail == step.code.width ? needed : Bits::All();
        types_[flow.second] = uint8_t(step.code.detail == 2 ? Type::UINT16 : Type::UINT32);
    }

    Sighting& See(const Step& step, const Bits& needed, uint8_t type, const Held& held) {
        const auto [found, fresh] = places_.try_emplace({int32_t(step.site), step.code.op}, sightings.size());
        const TypeFacts facts = FactsOf(type);
        const int size = std::max(1, facts.bits / 8);
        auto lane = [&](int at) {
            Lane lane = {type, 0, held.junk[at]};
            memcpy(&lane.bits, held.bytes + at / size * size, size);
            return lane;
        };
        int flawed = (needed & held.junk).Next(0);
        for (int at = needed.Next(0); flawed == WIDTH && facts.format && at < WIDTH; at = needed.Next(at + size))
            if (!std::isfinite(FloatOf(*facts.format, lane(at).bits))) flawed = at;
        if (fresh) {
            sightings.push_back({step.site, int64_t(step.code.op)});
            sightings.back().last = lane(flawed < WIDTH ? flawed : needed.Next(0));
        }
        Sighting& sighting = sightings[found->second];
        if (flawed < WIDTH) sighting.hasFlawed = true, sighting.flawed = lane(flawed);
        sighting.runs++;
        return sighting;
    }

    std::vector<Held> held_;       // by step: its result, or what it stores
    std::vector<Seeker> seekers_;  // by address
    int64_t lowest_ = INT64_MAX;
    std::vector<Bits> live_;  // by slot
    std::vector<uint8_t> types_;
    std::map<std::pair<int32_t, Op>, size_t> places_;
};
}
