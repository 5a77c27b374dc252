// What a block and the emulator pass to each other. execution/exchange.py has the same layout.
#pragma once
#include <cstdint>
#include <vector>

#include "../include/devicesim/isa/runtime_opcodes.h"
#include "../include/devicesim/window.h"

namespace devicesim::runtime {
using namespace window;

constexpr int MOST_LEASES = 17, MOST_WRAPS = 8, MOST_WORDS = 4096, FRAMES = 16;
constexpr size_t LONGEST_RECORD = 256;  // in words

// Otherwise it is the number of a signal.
enum Ending : int64_t {
    RUNNING = 0,
    RETURNED = -1,
    ENDLESS = -2,
    TOO_DEEP = -3,
    WILD_STORE = -4,
    PAST_FRAME = -5,
    UNUSED_DIVISION = -6,
    CONSTRUCTED_IN_PLACE = -7
};

// Device memory that scalar code may use by itself, until it makes its next record.
struct Lease {
    uintptr_t start, stop;  // pointers
    uint8_t *data, *junk;
    int64_t mayPoll;  // another core's writes may show here
};

// The accesses under leases that one site has made through one tensor.
struct Run {
    int64_t site, kind, base, stores, size, count;
    int64_t firstSpan, spans;
};
struct Span {
    uintptr_t start, stop;
};

// A byte, stored under a lease, that depends on junk.
struct Spoiled {
    int64_t site, pointer, bits;
};

// The first wrap at a site. It is fresh if it does not come of an earlier one.
struct Wrap {
    int64_t site, operation, bits, left, right, fresh;
};

enum Parting : int64_t { IN_FIELDS, IN_BRANCH, IN_ADDRESS, IN_LENGTH };

// Where a twin has done something else than the block.
struct Difference {
    int64_t record;  // the place of the block's record among the words, or -1 for an access under a lease
    int64_t wrap;    // the first wrap that the twin replaces, or -1 for the twin that follows junk
    Parting parting;
    int64_t site;
    int64_t other;  // IN_FIELDS: the place of the twin's record in `otherWords`
};

template <class T> struct List {
    int64_t count;
    const T* items;
};
template <class T> List<T> ListOf(const std::vector<T>& items) { return {int64_t(items.size()), items.data()}; }

struct Exchange {
    // From the emulator.
    isa::Slot answer;
    uint64_t junkBits;  // of the answer's value
    int64_t mayPoll;    // what was just loaded may have come from another core
    int64_t leaseCount;
    Lease leases[MOST_LEASES];

    // From the block: a batch is its accesses under leases, and then its records.
    int64_t ending, endingSite;
    List<Run> runs;
    List<Span> spans;
    List<Spoiled> spoiled;
    List<Difference> differences;
    List<int64_t> otherWords;
    int64_t wrapCount;
    Wrap wraps[MOST_WRAPS];
    int64_t pointers[MOST_WORDS / 8];  // that the copies among the records have had taken out
    int64_t words[MOST_WORDS];         // each record is its opcode and its site in one word, and then its fields
};
}
