// What the interpreter and the emulator pass to each other. execution/registers/exchange.py has the same layout.
#pragma once
#include <cstdint>

namespace devicesim::reg {
// One whose address the kernel has taken. Number 0 is all of UB.
struct Buffer {
    int64_t number, start, stop;
};

// Why lanes are junk.
enum Cause : int64_t { UNWRITTEN, OUTSIDE_BUFFER, STALE_BLOCK, UNSET_REGISTER, JUNK_SCALAR };

// A report is a list of these, each followed by its `spans` pairs of addresses.
struct Note {
    enum Kind : int64_t {
        READS,
        WRITES,
        MISALIGNED,  // `detail` is the alignment
        LEAVES_UB,   // `detail` is the accessor
        JUNK_INDEX,  // `detail` is a tag
        UNFLUSHED,
        UNORDERED,     // `detail` is the earlier site, and above bit 32 the variant of the barrier that is missing
        TOO_LONG,      // `detail` is the length
        LACKING_TYPE,  // `detail` is the type
        IN_A_VARIABLE,
        IN_GLOBAL_MEMORY,
    } kind;
    int64_t site, buffer, detail, spans;
};

// In a trial: bytes that are junk for the loads of a site, or that its stores make junk by changing them.
struct Doubted {
    int64_t site, start, stop;
    int64_t overwrites;  // only if the function has stored the byte before
};

struct Context {
    // From the emulator.
    uint8_t *bytes, *junk;
    uint32_t* tags;
    int64_t size;
    const Buffer* buffers;  // the latest first
    int64_t bufferCount;
    uint64_t control, presetMask[2];
    const Doubted* doubted;  // sorted
    int64_t doubtedCount, doubtfulTag;
    uint32_t (*tagFor)(Cause, int64_t site, int64_t buffer, int64_t start, int64_t stop);

    // From the interpreter.
    const int64_t* report;
    int64_t reportBytes, cycles;
    uint64_t loaded, loadedJunkBits, loadedTag;  // by the last scalar load
    uint64_t squeezed, squeezedTag;              // the special register AR
};
}
