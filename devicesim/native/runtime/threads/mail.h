// What a SIMT call and the emulator pass to each other. execution/threads/mail.py has the same layout.
#pragma once
#include "../exchange.h"

namespace devicesim::threads {
using runtime::List, runtime::ListOf, runtime::Span;
using window::InUb, window::InWindow;

constexpr uint64_t CHUNK = 64 << 10;  // bytes that are asked for at once

// Why a call gives control back.
enum class Need : int64_t {
    NOTHING,  // all threads have returned
    AREA,     // that of `pointer`
    BYTES,    // those of `memory`, from `address`
    TURN,     // for an atomic update of global memory
    RECORD,   // the handling of `words`
    CHANGE,   // every thread that can run waits for a write, one of them at `pointer`
    ENDING,   // a thread has crashed
};

// A tensor, or a buffer in UB.
struct Area {
    Span reach;  // the pointers that belong to it, in bounds or not
    Span bounds;
    Span padded;      // a read of these cannot fault
    int64_t memory;   // a small number; 0 is UB
    int64_t address;  // there, of the start of its bounds
};

// A memory's arrays, from its first byte.
struct Source {
    const uint8_t *data, *junk;  // `junk` may be null
    const uint32_t* tags;        // in UB: which bits are junk
    int64_t size;
};

enum class Use : int64_t {
    READ,
    FRESH_READ,  // of a line that this call has dropped from the cache
    POLL,        // a volatile read
    SWAPS_READ,  // one whose value goes to a compare-and-swap, which checks it
    ATOMIC,
    WRITE,
    PUBLISH,  // a thread's first write after a fence
};

// The accesses of one site to one area.
struct Run {
    int64_t site, area, size;
    Use use;
    int64_t spun;  // a thread has waited here
    int64_t firstSpan, spans, firstByte;
};

enum class Topic : int64_t {
    JUNK_READ,
    IDLE_LANE,  // a shuffle from a lane that takes no part, which gives junk too
    JUNK_BRANCH,
    JUNK_ADDRESS,
    OUTSIDE,
    IN_PADDING,  // a read out of bounds that cannot fault. In a trial it gives junk
    MISALIGNED,
    WIDE_ATOMIC,
    RACE,
    HARMLESS_RACE,  // the write leaves the value as it was
    PARTIAL_BARRIER,
    WITHDRAWN,
};

struct Note {
    Topic topic;
    int64_t site, thread, pointer, size;
    Use use;
    // A race: the earlier access. Junk that is used: `other` is its origin. A barrier: it is how many have come.
    int64_t otherSite, other;
    Use otherUse;
};

struct Mail {
    int64_t site, pointer, memory, address, ending, length;

    int64_t onTrial;
    Area area;
    Source source;
    isa::Slot answer;

    // What has happened since it was last collected. Spans are addresses, and bytes are those of the runs that write.
    int64_t cycles, fenced, droppedAll;
    List<Run> runs;
    List<Span> spans;
    List<uint8_t> bytes;
    List<uint32_t> junk;  // empty, or for each byte its origin, shifted left by 8, and its junk bits
    List<uintptr_t> dropped;
    List<Note> notes;  // all so far. An origin is a note's place plus 1, or 0 for what the kernel has passed in

    int64_t words[runtime::LONGEST_RECORD];
};
}
