// Telling a poll from any other load, by what the kernel would do if it read something else.
//
// A poll that succeeds at once looks like a plain load, yet it orders the block after the writer. So a site's first
// load is tried in forks, which pretend to read the same value for ever. It is a poll if one of them keeps coming back
// to that address, in rounds that are all alike and that no other core could see.
#pragma once
#include "block.h"

namespace devicesim::runtime {
constexpr int ROUNDS_OF_A_POLL = 4;
constexpr int LONGEST_ROUND = 600;  // in events: a few for each core's flag
constexpr uint64_t LOOK_AHEAD_PATIENCE = 100'000;

inline void TryEvent(LookAhead& ahead, const void* data, size_t size) {
    if (++ahead.events > LONGEST_ROUND) End(RETURNED, 0);
    ahead.round = Digest(ahead.round, data, size);
}

inline isa::Slot TryRecord(Block& block, const Record& record) {
    isa::Effect effect = record.effect;
    if (effect == isa::Effect::COPIES) {
        const isa::Operand* sides = (const isa::Operand*)record.fields;
        if (sides[0].kind == isa::OperandKind::GLOBAL) effect = isa::Effect::SHARES;
        if (sides[1].kind == isa::OperandKind::GLOBAL) effect = isa::Effect::REFRESHES;
    }
    if (effect == isa::Effect::SHARES) End(RETURNED, 0);
    block.ahead.refreshed |= effect == isa::Effect::REFRESHES;
    TryEvent(block.ahead, record.fields, effect == isa::Effect::SHOWS ? 0 : record.size);
    const SiteMemory& memory = block.MemoryOf(record.site);
    return memory.answered ? memory.answer : block.lastAnswers[int32_t(record.opcode)];
}

inline void TryStore(Block& block, const Element& element) {
    if (!InUb(element.pointer)) End(RETURNED, 0);
    TryEvent(block.ahead, &element.pointer, 8);
}

inline uint64_t TryLoad(Block& block, const Element& element, int32_t site, uintptr_t frame) {
    LookAhead& ahead = block.ahead;
    TryEvent(ahead, &element.pointer, 8);
    if (element.pointer != ahead.pointer) {
        const SiteMemory& memory = block.MemoryOf(site);
        return site != ahead.site && memory.answered ? memory.answer.value : ahead.value;
    }
    // A round may read the address at several sites, and ends at the one that first saw it after a refresh.
    if (ahead.refreshed && ahead.endingSite < 0) ahead.endingSite = site;
    if (site != (ahead.endingSite < 0 ? ahead.site : ahead.endingSite)) return ahead.value;
    // A loop that never reads afresh still polls, in vain, if nothing at all changes in it.
    uint64_t state = StateDigest(*current, frame);
    bool alike = ahead.round == ahead.lastRound && (ahead.refreshed || state == ahead.lastState);
    if (++ahead.rounds > 2 && !alike) End(RETURNED, 0);  // the first round may start outside the loop
    if ((ahead.polls = ahead.rounds == ROUNDS_OF_A_POLL)) End(RETURNED, 0);
    ahead.lastRound = ahead.round, ahead.lastState = state, ahead.round = ahead.events = ahead.refreshed = 0;
    return ahead.value;
}

// The block's own execution has just loaded `block.ahead.value`.
inline bool IsPoll(Block& block, void (*start)()) {
    const LookAhead real = block.ahead;
    for (uint64_t pretended : {real.value, real.value ? 0 : uint64_t(1), ~real.value}) {
        block.ahead = {real.pointer, real.site, pretended};
        Owned ahead = Fork(*block.own, Role::LOOK_AHEAD);
        ahead->patience = LOOK_AHEAD_PATIENCE;
        Continue(*ahead, start);
        if (block.ahead.polls) return true;
    }
    return false;
}
}
