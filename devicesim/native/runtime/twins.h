// Following junk, or a wrapped integer, through a kernel's C++ variables, which carry no tags.
//
// A twin repeats each batch of the block before the emulator sees it, and gets the answers that the block got. What
// differs in its events depends on what was different for it.
#pragma once
#include "block.h"

namespace devicesim::runtime {
inline void NoteDifference(Execution& twin, Parting parting, int64_t record, int32_t site) {
    Block& block = *twin.block;
    block.differences.push_back({record, twin.firstWrap, parting, site, int64_t(block.otherWords.size())});
    twin.parted = parting != IN_FIELDS;
}

// Whether the batch has an event that the twin has yet to repeat. Only the block's own execution tells of polls.
inline bool IsBehind(Execution& twin) {
    const Block& block = *twin.block;
    while (twin.wordsSeen < block.words && isa::Opcode(block.exchange.words[twin.wordsSeen]) == POLL_SCALAR)
        twin.wordsSeen += 2;
    return twin.accessesSeen < block.accesses.size() || twin.wordsSeen < block.words;
}

// The twin has not done the block's next event.
inline void NoteParting(Execution& twin, Parting parting) {
    const Block& block = *twin.block;
    if (twin.accessesSeen < block.accesses.size())
        NoteDifference(twin, parting, -1, block.accesses[twin.accessesSeen].site);
    else NoteDifference(twin, parting, twin.wordsSeen, block.exchange.words[twin.wordsSeen] >> 32);
}

[[noreturn]] inline void Part(Execution& twin, Parting parting) {
    NoteParting(twin, parting);
    End(RETURNED, 0);
}

inline void AwaitEvent(Execution& twin, int32_t site) {
    twin.site = site;
    while (!IsBehind(twin)) Yield(Request::BATCH);
}

inline void RepeatRecord(Execution& twin, const Record& record) {
    AwaitEvent(twin, record.site);
    Block& block = *twin.block;
    const int64_t* theirs = block.exchange.words + twin.wordsSeen;
    if (twin.accessesSeen < block.accesses.size() || *theirs != record.Head())
        Part(twin, record.opcode == INDEX_PAST_ARRAY ? IN_ADDRESS : IN_BRANCH);
    if (record.size && record.effect != isa::Effect::SHOWS && memcmp(theirs + 1, record.fields, record.size)) {
        NoteDifference(twin, IN_FIELDS, twin.wordsSeen, record.site);
        const int64_t* fields = (const int64_t*)record.fields;
        block.otherWords.insert(block.otherWords.end(), fields, fields + record.size / 8);
    }
    twin.wordsSeen += 1 + record.size / 8;
}

// A question ends a batch, so its answer comes with the next.
inline isa::Slot AwaitAnswer(Execution& twin) {
    Yield(Request::BATCH);
    isa::Slot answer = twin.block->exchange.answer;
    if (twin.role == Role::JUNK_TWIN) answer.value ^= twin.block->exchange.junkBits;
    return answer;
}

// False if the block's next event was not made under a lease.
inline bool RepeatAccess(Execution& twin, const Element& element, int32_t site, bool stores, uint64_t& value) {
    AwaitEvent(twin, site);
    Block& block = *twin.block;
    if (twin.accessesSeen == block.accesses.size()) return false;
    const Access& theirs = block.accesses[twin.accessesSeen];
    if (theirs.site != site || theirs.stores != stores) Part(twin, IN_BRANCH);
    if (theirs.element.pointer != element.pointer || theirs.element.size != element.size) Part(twin, IN_ADDRESS);
    twin.accessesSeen++;

    uint64_t differing = stores ? value ^ theirs.value : 0;
    if (!stores) value = theirs.value;
    if (twin.role != Role::JUNK_TWIN || (!differing && block.spoiledBytes.empty())) return true;
    // Memory holds the block's bytes, so the twin keeps how its own would differ.
    for (uint32_t byte = 0; byte < element.size; byte++) {
        uintptr_t pointer = element.pointer + byte;
        if (int64_t bits = differing >> 8 * byte & 0xff) block.spoiledBytes[pointer] = {site, int64_t(pointer), bits};
        else if (stores) block.spoiledBytes.erase(pointer);
        else if (auto found = block.spoiledBytes.find(pointer); found != block.spoiledBytes.end())
            value ^= uint64_t(found->second.bits) << 8 * byte;
    }
    return true;
}
}
