// A thread's twin. What it does otherwise than the thread depends on junk.
#pragma once
#include "accesses.h"

namespace devicesim::threads {
// The twins are of no more use. What the thread has stored since then counts as defined.
inline void NoteParting(Topic topic, int32_t site) {
    call->Remark({topic, site, call->running->number, 0, 0, Use::READ, 0, call->running->origin});
    call->twinned = false;
    for (size_t at = call->repeated; at < call->events.size(); at++)
        if (const Event& event = call->events[at]; event.stores) event.page->SetJunk(event.at, event.size, 0, 0);
}

inline Event Repeat(int32_t site, uintptr_t pointer) {
    call->running->executions[TWIN]->quiet = 0;
    while (call->repeated == call->events.size()) devicesim_yield();
    const Event& theirs = call->events[call->repeated];
    if (theirs.site != site || theirs.pointer != pointer) {
        NoteParting(theirs.site != site ? Topic::JUNK_BRANCH : Topic::JUNK_ADDRESS, theirs.site);
        devicesim_yield();  // for ever
    }
    return call->events[call->repeated++];
}

[[gnu::noinline]] inline void NoteJunk(const Event& event, uint64_t bits) {
    uint16_t stored = event.page->origins ? event.page->origins[event.at + __builtin_ctzll(bits) / 8] : 0;
    call->running->origin =
        stored ? stored - 1 : call->Remark({Topic::JUNK_READ, event.site, 0, int64_t(event.pointer), event.size});
}

inline uint64_t JunkOf(const Event& event) {
    return event.page && event.page->anyJunk ? Get(event.page->junk + event.at, event.size) : 0;
}

inline uint64_t TwinLoad(const runtime::Element& element, int32_t site) {
    Event event = Repeat(site, element.pointer);
    if (!event.page && event.at) return call->running->origin = event.at, runtime::POISON;
    uint64_t bits = JunkOf(event);
    if (bits) NoteJunk(event, bits);
    return event.value ^ bits;
}

inline void TwinStore(const runtime::Element& element, int32_t site, uint64_t value) {
    if (Event event = Repeat(site, element.pointer); event.page)
        event.page->SetJunk(event.at, event.size, value ^ event.value, call->running->origin);
}

// The larger of junk and a number is junk, even if both values that were tried for it were smaller.
inline void TwinAtomicStore(uintptr_t pointer, int32_t site, uint64_t value, simt::Update update) {
    Event event = Repeat(site, pointer);
    if (!event.page) return;
    bool junk = value != event.value || (update != simt::Update::EXCHANGE && JunkOf(event));
    event.page->SetJunk(event.at, event.size, junk ? ~uint64_t(0) : 0, call->running->origin);
}

inline isa::Slot TwinRecord(const runtime::Record& record) {
    if (int32_t(record.opcode) >= 0) return {int64_t(Repeat(record.site, 0).value)};
    const simt::Question& question = *(const simt::Question*)record.fields;
    const auto& [pointer, size, value, update] = question.words;
    switch (Asks(record.opcode)) {
        case Asks::NEXT_THREAD:
        case Asks::BARRIER:
        case Asks::BALLOT:
        case Asks::SHUFFLE:
        case Asks::REDUCE:
            Repeat(record.site, 0);
            call->running->questions[TWIN] = question;
            devicesim_yield();
            return {int64_t(call->running->answers[TWIN])};
        case Asks::ATOMIC_LOAD:
            return {int64_t(TwinLoad({isa::OperandKind::POINTER, 0, 0, pointer}, record.site))};
        case Asks::ATOMIC_STORE:
            TwinAtomicStore(pointer, record.site, value, simt::Update(update));
            break;
        default:
            break;
    }
    return {};
}

constexpr runtime::Detour TWIN_DETOUR = {TwinRecord, TwinLoad, TwinStore, [](uintptr_t, size_t, int32_t, uintptr_t) {}};
}
