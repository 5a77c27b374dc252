// A thread's own loads and stores.
#pragma once
#include <utility>

#include "races.h"

namespace devicesim::threads {
constexpr size_t MOST_EVENTS = 1024;  // before the twin catches up
constexpr uint64_t LINE = 128;        // of the data cache
constexpr uint64_t ACCESS_WORK = 2;   // in basic blocks

inline bool Within(Span span, uintptr_t pointer, size_t size = 1) {
    return span.start <= pointer && pointer + size <= span.stop;
}

inline void Log(const Event& event) {
    call->events.push_back(event);
    if (call->events.size() == MOST_EVENTS) devicesim_yield();
}

// The thread's work so far is counted, and the search for an endless loop starts anew.
inline void NoteProgress(Thread& self) {
    uint64_t& quiet = self.executions[OWN]->quiet;
    self.work += quiet - call->counted;
    quiet = call->counted = 0;
}

[[gnu::noinline]] inline size_t AreaOf(uintptr_t pointer, int32_t site) {
    for (size_t at = 0; at < call->areas.size(); at++)
        if (Within(call->areas[at].reach, pointer)) return at;
    call->mail.pointer = pointer;
    AskEmulator(Need::AREA, site);
    call->areas.push_back(call->mail.area);
    while (call->memories.size() <= size_t(call->mail.area.memory)) call->memories.emplace_back();
    return call->areas.size() - 1;
}

// Below 0 if the access is out of bounds: then it is -1, less the origin of the junk that it gives.
[[gnu::noinline]] inline int32_t NewRun(uintptr_t pointer, uint32_t size, int32_t site, Use use) {
    size_t number = AreaOf(pointer, site);
    const Area& area = call->areas[number];
    if (!Within(area.bounds, pointer, size)) {
        Topic topic = !Writes(use) && Within(area.padded, pointer, size) ? Topic::IN_PADDING : Topic::OUTSIDE;
        uint16_t note = call->Remark({topic, site, call->running->number, int64_t(pointer), size, use});
        return topic == Topic::IN_PADDING && call->mail.onTrial ? -1 - note : -1;
    }
    int64_t shift = area.address - area.bounds.start;
    call->runs.emplace_back(
        new OpenRun{{site, int64_t(number), size, use}, area.bounds, shift, &call->memories[area.memory]});
    if (size_t(site) >= call->runsOfSite.size()) call->runsOfSite.resize(site + 1);
    return call->runsOfSite[site].emplace_back(call->runs.size() - 1);
}

inline int32_t RunOf(uintptr_t pointer, uint32_t size, int32_t site, Use use) {
    if (size_t(site) < call->runsOfSite.size()) {
        for (uint32_t number : call->runsOfSite[site]) {
            const OpenRun& run = *call->runs[number];
            if (run.use == use && run.size == size && Within(run.bounds, pointer, size)) return number;
        }
    }
    return NewRun(pointer, size, site, use);
}

[[gnu::noinline]] inline Page& FetchPage(const OpenRun& run, Chunk& chunk, uint64_t address) {
    if (!chunk.source.data) {
        call->mail.memory = call->areas[run.area].memory, call->mail.address = address / CHUNK * CHUNK;
        AskEmulator(Need::BYTES, run.site);
        chunk.source = call->mail.source;
    }
    std::unique_ptr<Page>& page = chunk.pages[address % CHUNK / PAGE];
    if (!page) page.reset(new Page), page->address = address / PAGE * PAGE;
    ByteSet written;
    for (const Page::Touched& each : page->touched)
        for (size_t word = 0; Writes(call->runs[each.run]->use) && word < PAGE / 64; word++)
            written.words[word] |= each.bytes.words[word];
    page->Fill(chunk.source, written);
    return *page;
}

inline Page& PageOf(const OpenRun& run, uint64_t address) {
    Chunk& chunk = run.memory->ChunkAt(address);
    Page* page = chunk.pages[address % CHUNK / PAGE].get();
    return page && page->current ? *page : FetchPage(run, chunk, address);
}

// A copy of fixed size is one instruction.
inline uint64_t Get(const uint8_t* from, uint32_t size) {
    uint64_t value = 0;
    size == 4 ? memcpy(&value, from, 4) : size == 2 ? memcpy(&value, from, 2) : memcpy(&value, from, size);
    return value;
}
inline void Put(uint8_t* to, uint32_t size, uint64_t value) {
    size == 4 ? memcpy(to, &value, 4) : size == 2 ? memcpy(to, &value, 2) : memcpy(to, &value, size);
}

// The value that is loaded, or the one that was there before a store. The load of an atomic update is `unseen`, since
// its store stands for both. What lies outside its tensor reads as 0, and is not written.
inline uint64_t Access(uintptr_t pointer, uint32_t size, int32_t site, Use use, uint64_t value, bool unseen = false) {
    Thread& self = *call->running;
    self.executions[OWN]->quiet += ACCESS_WORK;
    int32_t number = RunOf(pointer, size, site, use);
    if (number >= 0 && (pointer + call->runs[number]->shift) & (size - 1)) {
        call->Remark({Topic::MISALIGNED, site, self.number, int64_t(pointer), size, use});
        number = -1;
    }
    if (number < 0) return Log({site, uint16_t(-1 - number), 0, false, pointer}), 0;
    uint64_t address = pointer + call->runs[number]->shift;
    Page& page = PageOf(*call->runs[number], address);
    uint32_t at = address % PAGE;
    uint64_t old = Get(page.data + at, size);
    bool stores = Writes(use) && !unseen;
    if (stores) {
        Put(page.data + at, size, value);
        if (value != old) call->changed = true, self.polls = 0;
        if (!call->twinned) page.SetJunk(at, size, 0, 0);
    } else if (use < Use::ATOMIC) {
        self.lastRead = pointer, self.lastReadRun = number;
    }
    if (!unseen) {
        if (page.TouchedBy(number).Add(at, size)) NoteProgress(self);
        bool kept = stores && value == old && !(page.anyJunk && Get(page.junk + at, size));
        if (!call->contests.empty()) FollowContests(pointer, size, use, Get(page.data + at, size));
        Visit(page, at, size, use, {call->now, uint16_t(number), uint16_t(self.number), kept}, pointer, old);
    }
    Log({site, uint16_t(at), uint8_t(size), stores, pointer, stores ? value : old, &page});
    return old;
}

inline uint64_t OwnLoad(const runtime::Element& element, int32_t site) {
    Thread& self = *call->running;
    Use use = Use::READ;
    if (Within(self.bypassed, element.pointer)) {
        use = Use::POLL, self.bypassed.start = element.pointer + element.size;
    } else if (call->droppedAll || (!call->droppedLines.empty() && call->droppedLines.count(element.pointer / LINE))) {
        use = Use::FRESH_READ;
    }
    return Access(element.pointer, element.size, site, use, 0);
}

inline void OwnStore(const runtime::Element& element, int32_t site, uint64_t value) {
    Use use = std::exchange(call->running->publishes, false) ? Use::PUBLISH : Use::WRITE;
    Access(element.pointer, element.size, site, use, value);
}
}
