// Warp functions. Which threads of a warp meet in one is worked out from where they wait, as the hardware would bring
// them together again after a branch or a loop.
#pragma once
#include <utility>

#include "call.h"

namespace devicesim::threads {
// Notes the loops around its last warp function that a thread goes round. Unoptimised code lies in the source's order,
// so a jump backward closes a loop.
inline void Trace(uintptr_t hook) {
    Thread& self = *call->running;
    uintptr_t frame = ((uintptr_t*)hook)[0], caller = ((uintptr_t*)frame)[1];
    uint32_t place = call->library->OffsetOf(((uintptr_t*)hook)[1]);
    while (!self.visits.empty() && self.visits.back().frame < frame) self.visits.pop_back();
    if (self.visits.empty() || self.visits.back().frame != frame) return self.visits.push_back({frame, caller, place});
    Thread::Visit last = self.visits.back();
    self.visits.back() = {frame, caller, place};
    if (last.caller != caller || last.place < place) return;
    Loop loop = {place, last.place};
    const runtime::Frames& left = call->library->sites[self.site];
    if (std::any_of(left.begin(), left.end(), [&](uint32_t at) { return loop.first <= at && at <= loop.last; }) &&
        std::find(self.loops.begin(), self.loops.end(), loop) == self.loops.end())
        self.loops.push_back(loop);
}

// Whether `one` is in a later iteration of a loop that `other` is still in.
inline bool HasLapped(const Thread& one, const Thread& other) {
    for (Loop loop : one.loops)
        if (std::find(other.loops.begin(), other.loops.end(), loop) == other.loops.end())
            for (uint32_t at : call->library->sites[other.site])
                if (loop.first <= at && at <= loop.last) return true;
    return false;
}

inline bool ComesBefore(const Thread& one, const Thread& other) {
    if (one.site == other.site) return false;
    if (bool lapped = HasLapped(other, one); lapped != HasLapped(one, other)) return lapped;
    const runtime::Frames &a = call->library->sites[one.site], &b = call->library->sites[other.site];
    auto outermost = [](const runtime::Frames& of) {
        return std::make_reverse_iterator(std::find(of.begin(), of.end(), 0));
    };
    return std::lexicographical_compare(outermost(a), a.rend(), outermost(b), b.rend());
}

template <class T> uint64_t Folded(simt::Fold fold, uint64_t one, uint64_t other) {
    T a, b;
    memcpy(&a, &one, sizeof a), memcpy(&b, &other, sizeof b);
    if (fold == simt::Fold::ADD) a += b;
    else if (a != a || (fold == simt::Fold::MAX ? b > a : b < a)) a = b;
    return memcpy(&one, &a, sizeof a), one;
}

// As a tree over neighbours (inferred). `lanes` is null where a thread takes no part.
inline uint64_t Reduce(Thread* const* lanes, uint32_t width, Side side, bool& any) {
    if (width == 1) return (any = *lanes) ? (*lanes)->questions[side].words[0] : 0;
    bool anyHigh;
    uint64_t low = Reduce(lanes, width / 2, side, any), high = Reduce(lanes + width / 2, width / 2, side, anyHigh);
    if (!any || !anyHigh) return std::exchange(any, any || anyHigh) ? low : high;
    const uint64_t* words =
        (*std::find_if(lanes, lanes + width, [](Thread* each) { return each; }))->questions[OWN].words;
    auto fold = simt::Fold(words[1]);
    if (simt::Number(words[2]) == simt::Number::FLOAT) return Folded<float>(fold, low, high);
    bool isSigned = simt::Number(words[2]) == simt::Number::SIGNED && fold != simt::Fold::ADD;
    return isSigned ? Folded<int64_t>(fold, low, high) : Folded<uint64_t>(fold, low, high);
}

inline void Answer(Thread* const* lanes, Asks asked, Side side) {
    uint64_t common = 0;
    if (bool any; asked == Asks::REDUCE) common = Reduce(lanes, WARP, side, any);
    for (uint32_t lane = 0; asked == Asks::BALLOT && lane < WARP; lane++)
        if (lanes[lane]) common |= lanes[lane]->questions[side].words[0] << lane;
    for (uint32_t lane = 0; lane < WARP; lane++) {
        Thread* self = lanes[lane];
        if (!self) continue;
        self->answers[side] = common;
        if (asked != Asks::SHUFFLE) continue;
        uint64_t from = self->questions[side].words[1] % WARP;
        if (lanes[from]) self->answers[side] = lanes[from]->questions[side].words[0];
        else if (side == TWIN)
            self->answers[side] = runtime::POISON, self->origin = call->Remark({Topic::IDLE_LANE, self->site});
    }
}

// Lets those go on that are furthest behind. False if none of these threads waits in a warp function.
inline bool Converge(Thread* const* warp, uint32_t size) {
    Thread *first = nullptr, *lanes[WARP] = {};
    for (uint32_t lane = 0; lane < size; lane++)
        if (Thread* each = warp[lane];
            each && each->state == Thread::AT_WARP_CALL && (!first || ComesBefore(*each, *first)))
            first = each;
    if (!first) return false;
    uint32_t acquired = 0, now = ++call->now;
    uint16_t origin = 0;
    for (uint32_t lane = 0; lane < size; lane++) {
        Thread* each = warp[lane];
        if (!each || each->state != Thread::AT_WARP_CALL || each->site != first->site) continue;
        lanes[lane] = each, acquired = std::max(acquired, each->acquired);
        if (each->questions[OWN].words[0] != each->questions[TWIN].words[0]) origin = std::max(origin, each->origin);
    }
    Answer(lanes, first->asked, OWN);
    if (call->twinned) Answer(lanes, first->asked, TWIN);
    for (Thread* each : lanes) {
        if (!each) continue;
        each->state = Thread::READY, each->acquired = acquired, each->loops.clear();
        each->executions[OWN]->trace = Trace;
        if (origin && each->answers[OWN] != each->answers[TWIN]) each->origin = origin;
        for (uint32_t lane = 0; lane < WARP; lane++)
            if (lanes[lane]) each->heard[lane] = now;
    }
    return true;
}
}
