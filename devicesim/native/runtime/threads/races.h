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

inline void Settle(Contest& contest) {
    contest.note.topic = contest.differs ? Topic::RACE : Topic::HARMLESS_RACE;
    call->Remark(contest.note);
}

// Every order ends with the same value if each thread's last write has that value.
inline void SettleContests() {
    for (auto& [pointer, contest] : call->contests) Settle(contest);
    call->contests.clear();
}

// Before an access. Whoever reads a contested element may see a value that was there for a while.
[[gnu::noinline]] inline void FollowContests(uintptr_t pointer, uint32_t size, Use use, uint64_t value) {
    auto& all = call->contests;
    for (auto each = all.lower_bound(pointer - 7); each != all.end() && each->first < pointer + size; ++each) {
        Contest& contest = each->second;
        if (each->first + contest.note.size <= pointer) continue;
        if (use != Use::WRITE || size != contest.note.size) contest.differs |= contest.everDiffered;
        if (use == Use::WRITE && size == contest.note.size && contest.note.thread == call->running->number)
            contest.everDiffered |= contest.differs = value != contest.rival;
        else if (contest.differs) Settle(contest);
    }
}

// `old` is the value before the later access.
[[gnu::noinline]] inline void NoteRace(Stamp earlier, Stamp later, uintptr_t pointer, uint64_t old) {
    OpenRun &first = *call->runs[earlier.run], &second = *call->runs[later.run];
    if (!Conflict(first.use, second.use)) return;
    bool harmless = Writes(second.use) ? later.kept && (Writes(first.use) || !earlier.varied) : earlier.kept;
    Note note = {harmless ? Topic::HARMLESS_RACE : Topic::RACE,
                 second.site,
                 later.thread,
                 int64_t(pointer),
                 second.size,
                 second.use,
                 first.site,
                 earlier.thread,
                 first.use};
    if (first.use == Use::WRITE && second.use == Use::WRITE && first.size == second.size) {
        auto [known, isNew] = call->contests.try_emplace(pointer);
        if (!isNew && known->second.note.thread != later.thread) Settle(known->second);
        known->second = {note, old, !harmless, !harmless || earlier.varied};
        return;
    }
    bool readsAtomic = std::max(first.use, second.use) == Use::ATOMIC;
    call->Remark(note, readsAtomic ? 1 + (Writes(first.use) ? later.run : earlier.run) : 0);
}

inline void Visit(Page& page, uint32_t at, uint32_t size, Use use, Stamp stamp, uintptr_t pointer, uint64_t old) {
    const Thread& self = *call->running;
    if (size < 1u << page.unit) page.Refine(__builtin_ctz(size));
    bool exclusive = use > Use::ATOMIC;
    Stamp* own = page.Stamps(exclusive ? Page::WRITER : Page::SHARER);
    for (uint32_t cell = at >> page.unit; cell < (at + size) >> page.unit; cell++) {
        for (const auto& stamps : page.stamps) {
            if (!stamps) continue;
            Stamp& earlier = stamps[cell];
            if (!Ordered(earlier, self) && (exclusive || earlier.run != stamp.run))
                NoteRace(earlier, stamp, pointer, old);
            if (exclusive && !stamp.kept) earlier.varied = true;
        }
        // An earlier sharer that is not ordered before this one may yet race with this very thread. And a read must
        // not hide the atomic before it, nor the other way round.
        Stamp& last = own[cell];
        bool stays = !exclusive && last.time >= call->lastBarrier &&
                     (!Ordered(last, self) || (last.run != stamp.run && call->runs[last.run]->use != use));
        // What races with this access is taken to race with the one whose place it takes, too.
        Stamp next = stamp;
        if (!stays && last.time >= call->lastBarrier) next.kept &= last.kept, next.varied = last.varied;
        (stays ? page.Stamps(Page::OTHER_SHARER)[cell] : last) = next;
    }
}
}
