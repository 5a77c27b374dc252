// The state of one block: its executions, and the batch of events that its own execution is making.
#pragma once
#include <unordered_map>
#include <vector>

#include "execution.h"

namespace devicesim::runtime {
// An element that scalar code loads or stores.
struct Element {
    isa::OperandKind kind;
    uint32_t size;  // 1, 2, 4 or 8
    int64_t base;
    uintptr_t pointer;
};

// One that was made under a lease.
struct Access {
    Element element;
    int32_t site;
    bool stores;
    uint64_t value;
};

enum class Polls : uint8_t { UNKNOWN, NO, YES };

struct SiteMemory {
    Polls polls = Polls::UNKNOWN;
    bool answered = false;
    isa::Slot answer = {};  // the last, for look-aheads to go by
};

// What a look-ahead has seen since the load that it was forked at.
struct LookAhead {
    uintptr_t pointer;
    int32_t site;
    uint64_t value;           // that it pretends to read
    int32_t endingSite = -1;  // of a round
    int events = 0, rounds = 0;
    uint64_t round = 0, lastRound = 0, lastState = 0;  // digests
    bool refreshed = false, polls = false;
};

struct Block {
    Exchange exchange = {};
    void** arguments;
    Owned own;
    std::vector<Owned> twins;

    std::vector<Access> accesses;

    size_t words = 0, records = 0;
    std::vector<size_t> copies;  // where their fields start among the words

    struct Numbered {
        std::string words;
        int64_t number = 0;
    };
    std::unordered_map<uint64_t, Numbered> batches;  // earlier ones, by their digests
    int64_t batchesNumbered = 0;

    std::vector<std::vector<reg::Step>> programs;  // that the records name
    size_t programCount = 0;

    std::vector<Run> runs;
    std::vector<Span> spans;
    std::vector<Difference> differences;
    std::vector<int64_t> otherWords;
    std::unordered_map<uintptr_t, Spoiled> spoiledBytes;
    std::vector<Spoiled> spoiled;

    int divisions = 0;         // by zero
    int32_t divisionSite = 0;  // of the latest

    std::vector<SiteMemory> sites;
    std::unordered_map<int32_t, isa::Slot> lastAnswers;  // by opcode
    LookAhead ahead = {};
    Debugging debugging = {};

    SiteMemory& MemoryOf(int32_t site) {
        if (size_t(site) >= sites.size()) sites.resize(site + 64);
        return sites[site];
    }
};

struct Record {
    isa::Opcode opcode;
    isa::Effect effect;
    int32_t site;
    const void* fields;
    size_t size;  // in bytes

    int64_t Head() const { return int64_t(site) << 32 | int64_t(opcode); }
};

// Where the events of an execution go that is no block's own, nor one of its forks.
struct Detour {
    isa::Slot (*record)(const Record&);
    uint64_t (*load)(const Element&, int32_t site);
    void (*store)(const Element&, int32_t site, uint64_t value);
    // Before an access that is misaligned, or a volatile load.
    void (*remark)(uintptr_t pointer, size_t size, int32_t site, uintptr_t frame);
};

inline uint64_t Digest(uint64_t digest, const void* data, size_t size) {
    for (size_t at = 0; at + 8 <= size; at += 8) {
        uint64_t word;
        memcpy(&word, (const char*)data + at, 8);
        digest = (digest ^ word ^ digest >> 32) * 0x9e3779b97f4a7c15;
    }
    return digest;
}

// Of the kernel's variables, from the frame of a call into the runtime.
inline uint64_t StateDigest(const Execution& of, uintptr_t frame) {
    return Digest(Digest(0, (const void*)frame, of.top - frame), of.library->globals, of.library->globalsSize);
}
}
