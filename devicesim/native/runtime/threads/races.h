// Races between the threads of a call.
//
// A barrier orders all threads, and a warp function those that take part. An access before a thread's fence is ordered
// before what another does after a later atomic or volatile access, whichever address that has.
#pragma once
#include "call.h"

namespace devicesim::threads {
inline bool Ordered(Stamp earlier, const Thread& self) {
    if (earlier.time < call->lastBarrier || earlier.thread == self.number) return true;
    if (earlier.thread / WARP == self.number / WARP && earlier.time < self.heard[earlier.thread % WARP]) return true;
    return earlier.time < self.acquired &&
           (earlier.time < call->lastFences[earlier.thread] || call->runs[earlier.run]->use == Use::PUBLISH);
}

inline bool Writes(Use use) { return use >= Use::ATOMIC; }
inline bool Signals(Use use) { return use == Use::POLL || use == Use::ATOMIC || use == Use::PUBLISH; }

inline bool Conflict(Use one, Use other) {
    if (!Writes(one) && !Writes(other)) return false;
    return !Signals(one) || !Signals(other) || (one == Use::PUBLISH && other == Use::PUBLISH);
}

[[gnu::noinline]] inline void NoteRace(Stamp earlier, Stamp later, uintptr_t pointer) {
    OpenRun &first = *call->runs[earlier.run], &second = *call->runs[later.run];
    if (!Conflict(first.use, second.use)) return;
    bool harmless = Writes(second.use) ? later.kept : earlier.kept;
    bool readsAtomic = std::max(first.use, second.use) == Use::ATOMIC;
    call->Remark({harmless ? Topic::HARMLESS_RACE : Topic::RACE, second.site, later.thread, int64_t(pointer),
                  second.size, second.use, first.site, earlier.thread, first.use},
                 readsAtomic ? 1 + (Writes(first.use) ? later.run : earlier.run) : 0);
}

inline void Visit(Page& page, uint32_t at, uint32_t size, Use use, Stamp stamp, uintptr_t pointer) {
    const Thread& self = *call->running;
    if (size < 1u << page.unit) page.Refine(__builtin_ctz(size));
    bool exclusive = use > Use::ATOMIC;
    Stamp* own = page.Stamps(exclusive ? Page::WRITER : Page::SHARER);
    for (uint32_t cell = at >> page.unit; cell < (at + size) >> page.unit; cell++) {
        for (const auto& stamps : page.stamps) {
            if (!stamps || Ordered(stamps[cell], self)) continue;
            if (exclusive || stamps[cell].run != stamp.run) NoteRace(stamps[cell], stamp, pointer);
        }
        // An earlier sharer that is not ordered before this one may yet race with this very thread. And a read must
        // not hide the atomic before it, nor the other way round.
        Stamp& last = own[cell];
        bool stays = !exclusive && last.time >= call->lastBarrier &&
                     (!Ordered(last, self) || (last.run != stamp.run && call->runs[last.run]->use != use));
        (stays ? page.Stamps(Page::OTHER_SHARER)[cell] : last) = stamp;
    }
}
}
