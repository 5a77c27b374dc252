// The order in which threads run: warp by warp, each as far as it can go.
#pragma once
#include "own.h"
#include "twin.h"
#include "warps.h"

namespace devicesim::threads {
constexpr uint64_t SWITCH_WORK = 16;  // in basic blocks, so that a loop around a barrier ends in time too

inline void Begin() {
    call->running->executions[call->side]->top = uintptr_t(__builtin_frame_address(0));
    call->serve();
}

inline void CatchUp(Thread& self) {
    Execution& twin = *self.executions[TWIN];
    call->side = TWIN, twin.quiet = 0;
    devicesim_continue(twin, Begin);
    if (!call->twinned || twin.ending == runtime::RUNNING) return;
    // It has crashed. If the thread has too, that is the finding.
    if (call->repeated == call->events.size() && self.executions[OWN]->ending != runtime::RUNNING) return;
    bool faulted = twin.ending != runtime::ENDLESS && twin.ending != runtime::TOO_DEEP;
    NoteParting(faulted ? Topic::JUNK_ADDRESS : Topic::JUNK_BRANCH, twin.site);
}

// False if the emulator is needed.
inline bool RunOn(Thread& self) {
    Execution& own = *self.executions[OWN];
    call->running = &self, call->side = OWN;
    own.quiet = call->counted = call->idle;
    devicesim_continue(own, Begin);
    self.work += own.quiet - call->counted, call->idle = own.quiet + SWITCH_WORK;
    if (call->twinned && !call->events.empty()) CatchUp(self);
    call->events.clear(), call->repeated = 0;
    if (own.ending != runtime::RUNNING)
        call->need = Need::ENDING, call->mail.ending = own.ending, call->mail.site = own.site;
    return call->need == Need::NOTHING;
}

inline Thread* StartThread(uint32_t number) {
    Thread thread;
    for (Side side : {OWN, TWIN}) {
        if (!call->spare.empty()) thread.executions[side] = std::move(call->spare.back()->executions[side]);
        else if (call->fresh.executions[side])
            thread.executions[side] = runtime::Fork(*call->fresh.executions[side], runtime::Role::THREAD);
    }
    thread.executions[OWN]->trace = nullptr;
    thread.number = thread.answers[OWN] = thread.answers[TWIN] = number;
    if (call->spare.empty()) return &call->everyone.emplace_back(std::move(thread));
    Thread* reused = call->spare.back();
    call->spare.pop_back();
    return &(*reused = std::move(thread));
}

inline void Retire(Thread*& thread) {
    uint64_t& work = call->warpWork[thread->number / WARP];
    work = std::max(work, thread->work);
    call->spare.push_back(std::exchange(thread, nullptr));
    call->idle = 0;
}

// False if the emulator is needed. Then the same thread is the first to be ready the next time.
inline bool RunWarp(uint32_t first) {
    uint32_t stop = std::min(first + WARP, call->count);
    for (bool spinning = false;;) {
        for (uint32_t number = first; number < stop; number++) {
            Thread*& thread = call->threads[number];
            if (number == call->started) thread = StartThread(call->started++);
            while (thread && thread->state == Thread::READY)
                if (!RunOn(*thread)) return false;
            if (thread && thread->state == Thread::RETURNED) Retire(thread);
            spinning |= thread && thread->state == Thread::SPINNING;
        }
        if (spinning || !Converge(&call->threads[first], stop - first)) return true;
    }
}

inline uint32_t Release(Thread::State state) {
    uint32_t count = 0;
    for (Thread* thread : call->threads)
        if (thread && thread->state == state) thread->state = Thread::READY, call->running = thread, count++;
    return count;
}

inline Need Advance() {
    for (call->need = Need::NOTHING;;) {
        for (; call->warp * WARP < call->count; call->warp++)
            if (!RunWarp(call->warp * WARP)) return call->need;
        call->warp = 0;
        bool changed = std::exchange(call->changed, false);
        if (Release(Thread::SPINNING)) {
            if (!changed) return Need::CHANGE;
        } else if (uint32_t come = Release(Thread::AT_BARRIER)) {
            if (come < call->count)
                call->Remark({Topic::PARTIAL_BARRIER, call->running->site, 0, 0, 0, Use::READ, 0, come});
            SettleContests();
            call->lastBarrier = ++call->now, call->changed = true;
        } else {
            return Need::NOTHING;
        }
    }
}
}
