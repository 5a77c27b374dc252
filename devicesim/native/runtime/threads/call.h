// The state of one SIMT call.
//
// Threads run one after another, each until it returns or must wait. A twin then repeats what the thread has done, with
// every junk bit flipped, as runtime/twins.h does for a block. Only twins keep track of junk.
#pragma once
#include <deque>
#include <map>
#include <unordered_set>

#include "../../include/devicesim/kernel/simt/requests.h"
#include "../block.h"
#include "pages.h"

extern "C" {
void devicesim_continue(devicesim::runtime::Execution& next, void (*start)());
void devicesim_yield();
}

namespace devicesim::threads {
using runtime::Execution;
using simt::Asks;
using simt::WARP;

enum Side { OWN, TWIN };

// Where a loop that a thread has gone round begins and ends, as in `Frames`.
struct Loop {
    uint32_t first, last;
    bool operator==(const Loop& other) const { return first == other.first && last == other.last; }
};

// A thread that has started. When it returns, its executions serve the next.
struct Thread {
    enum State { READY, AT_BARRIER, AT_WARP_CALL, SPINNING, RETURNED };

    runtime::Owned executions[2];
    uint32_t number = 0;
    State state = READY;

    // What it waits in.
    Asks asked = Asks::NEXT_THREAD;
    int32_t site = 0;
    simt::Question questions[2] = {};
    uint64_t answers[2] = {};

    uint64_t work = 0;    // basic blocks and accesses
    uint16_t origin = 0;  // of the junk that it has read last
    bool publishes = false;
    uint32_t acquired = 0;      // the time of its last atomic or volatile access
    uint32_t heard[WARP] = {};  // for each lane, when the two last met in a warp function

    Span bypassed = {};  // the bytes that its next load takes past the cache
    uintptr_t lastRead = 0;
    uint32_t lastReadRun = 0;

    uintptr_t polled = 0;
    uint64_t polls = 0, digest = 0;  // of that address in a row, and of its variables

    // Since its last warp function.
    std::vector<Loop> loops;
    struct Visit {
        uintptr_t frame, caller;
        uint32_t place;
    };
    std::vector<Visit> visits;  // the last basic block of each frame, the outermost first
};

// What a thread has done, for its twin to repeat.
struct Event {
    int32_t site;
    uint16_t at;  // in the page. Without one, it is 0 or the origin of the junk that is loaded
    uint8_t size;
    bool stores;
    uintptr_t pointer;
    uint64_t value;
    Page* page;  // null if the access was out of bounds
};

struct OpenRun : Run {
    Span bounds;
    int64_t shift;  // from a pointer to an address
    Memory* memory;
    bool swaps = false;  // see Use::SWAPS_READ
    std::vector<Span> touched;
    std::vector<uint8_t> bytes;
    std::vector<uint32_t> junk;
};

// Two unordered writes of one element. The later thread may yet write it again, so the verdict waits.
struct Contest {
    Note note;
    uint64_t rival;  // the value that the earlier thread has left
    bool differs, everDiffered;
};

struct Call {
    Mail mail = {};
    Need need = Need::NOTHING;

    runtime::Library* library;
    runtime::Owned callers[2];  // forks of the block and of its twin, whose frames hold the arguments
    runtime::Stack* stacks[2] = {};
    void (*serve)();
    bool twinned;

    uint32_t count;
    Thread fresh;                  // others are forked from it
    std::deque<Thread> everyone;   // that was ever needed at one time
    std::vector<Thread*> threads;  // by number, while they live
    std::vector<Thread*> spare;
    uint32_t started = 0, warp = 0;
    Thread* running = nullptr;
    Side side = OWN;

    std::vector<Event> events;
    size_t repeated = 0;

    std::vector<Area> areas;
    std::deque<Memory> memories;
    std::vector<std::unique_ptr<OpenRun>> runs;
    std::vector<std::vector<uint32_t>> runsOfSite;
    std::map<std::vector<int64_t>, isa::Slot> answered;

    // Time passes only where threads synchronise.
    uint32_t now = 1, lastBarrier = 1;
    std::vector<uint32_t> lastFences;  // by thread
    bool hasTurn = false, changed = false, fenced = false, droppedAll = false;
    std::unordered_set<uintptr_t> droppedLines;

    uint64_t idle = 0, counted = 0;  // basic blocks since a site last reached new bytes, and those that are in `work`
    std::vector<uint64_t> warpWork;
    uint64_t cyclesTold = 0;

    std::map<uintptr_t, Contest> contests;  // since the last barrier
    std::vector<Note> notes;
    std::vector<uint32_t> racingRuns;  // for each note, the run of a read that races with an atomic

    // The place of the note, plus 1. A site has only one on each topic.
    uint16_t Remark(const Note& note, uint32_t racingRun = 0) {
        for (size_t at = 0; at < notes.size(); at++)
            if (notes[at].topic == note.topic && notes[at].site == note.site && notes[at].otherSite == note.otherSite)
                return at + 1;
        notes.push_back(note), racingRuns.push_back(racingRun);
        return notes.size();
    }
};

inline Call* call;  // the one that runs

// From a thread: the emulator has answered by the time that this returns.
inline void AskEmulator(Need need, int32_t site) {
    call->need = need, call->mail.site = site;
    devicesim_yield();
}
}
