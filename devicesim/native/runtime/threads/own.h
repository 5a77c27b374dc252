// The records of a thread: what it asks of the other threads, and of the emulator.
#pragma once
#include "../../include/devicesim/isa/opcodes.h"
#include "accesses.h"

namespace devicesim::threads {
constexpr uint64_t POLLS_BETWEEN_LOOKS = 4, POLLS_BEFORE_GIVING_WAY = 1024;

// A thread spins if it reads one address again and again, and nothing in it changes.
inline void BeforePoll(uintptr_t pointer, int32_t site, uintptr_t frame) {
    Thread& self = *call->running;
    if (std::exchange(self.polled, pointer) != pointer) self.polls = 0;
    if (++self.polls % POLLS_BETWEEN_LOOKS == 0) {
        uint64_t digest = runtime::Digest(0, (const void*)frame, self.executions[OWN]->top - frame);
        bool spins = std::exchange(self.digest, digest) == digest;
        if (spins || self.polls % POLLS_BEFORE_GIVING_WAY == 0) {
            call->changed |= !spins;
            if (spins && self.lastRead == pointer) call->runs[self.lastReadRun]->spun = true;
            self.state = Thread::SPINNING, call->mail.pointer = pointer, call->mail.site = site;
            devicesim_yield();
        }
    }
    self.acquired = ++call->now;
}

inline void Bypass(uintptr_t pointer, size_t size, int32_t site, uintptr_t frame) {
    BeforePoll(pointer, site, frame);
    call->running->bypassed = {pointer, pointer + size};
}

inline void OwnRemark(uintptr_t pointer, size_t size, int32_t site, uintptr_t frame) {
    if (pointer & (size - 1) & 7)
        call->Remark({Topic::MISALIGNED, site, call->running->number, int64_t(pointer), int64_t(size)});
    else Bypass(pointer, size, site, frame);
}

inline uint64_t AtomicLoad(uintptr_t pointer, uint32_t size, int32_t site, uintptr_t frame) {
    if (!InWindow(pointer)) abort();
    if (InUb(pointer) && size == 8) call->Remark({Topic::WIDE_ATOMIC, site});
    BeforePoll(pointer, site, frame);
    if (!InUb(pointer) && !call->hasTurn) AskEmulator(Need::TURN, site), call->hasTurn = true;
    return Access(pointer, size, site, Use::ATOMIC, 0, true);
}

inline uint64_t Wait(Thread::State state, const runtime::Record& record) {
    Thread& self = *call->running;
    self.state = state, self.asked = Asks(record.opcode), self.site = record.site;
    self.questions[OWN] = *(const simt::Question*)record.fields;
    call->events.push_back({record.site});
    devicesim_yield();
    return call->running->answers[OWN];  // this may be a fork
}

// A question has the same answer for all threads, but for the time.
inline isa::Slot Forward(const runtime::Record& record) {
    Mail& mail = call->mail;
    mail.words[0] = record.Head(), mail.length = 1 + record.size / 8;
    if (record.size) memcpy(mail.words + 1, record.fields, record.size);
    std::vector<int64_t> words(mail.words, mail.words + mail.length);
    auto known = call->answered.find(words);
    if (known == call->answered.end()) {
        AskEmulator(Need::RECORD, record.site);
        bool timeless = record.opcode != isa::Opcode::system_cycle;
        if (record.effect != isa::Effect::SHOWS && timeless) call->answered[words] = mail.answer;
    }
    isa::Slot answer = known == call->answered.end() ? mail.answer : known->second;
    return Log({record.site, 0, 0, false, 0, uint64_t(answer.value)}), answer;
}

inline isa::Slot OwnRecord(const runtime::Record& record) {
    if (int32_t(record.opcode) >= 0) return Forward(record);
    Thread& self = *call->running;
    const auto& [pointer, size, value, update] = ((const simt::Question*)record.fields)->words;
    switch (Asks(record.opcode)) {
        case Asks::NEXT_THREAD:
            return {int64_t(Wait(Thread::RETURNED, record))};
        case Asks::BARRIER:
            return {int64_t(Wait(Thread::AT_BARRIER, record))};
        case Asks::BALLOT:
        case Asks::SHUFFLE:
        case Asks::REDUCE:
            return {int64_t(Wait(Thread::AT_WARP_CALL, record))};
        case Asks::ATOMIC_LOAD:
            return {int64_t(AtomicLoad(pointer, size, record.site, value))};
        case Asks::ATOMIC_STORE:
            // A narrow value is swapped as part of its word.
            if (simt::Update(update) == simt::Update::COMPARE && self.lastRead - pointer < size)
                call->runs[self.lastReadRun]->swaps = true;
            Access(pointer, size, record.site, Use::ATOMIC, value);
            self.publishes = false;
            break;
        case Asks::FENCE:
            call->lastFences[self.number] = ++call->now, self.publishes = true;
            call->fenced |= pointer != 0;  // for the whole device
            break;
        case Asks::BYPASS:
            Bypass(pointer, size, record.site, value);
            break;
        case Asks::DROP_LINE:
            call->droppedLines.insert(pointer / LINE);
            break;
        case Asks::DROP_CACHE:
            call->droppedAll = true;
            break;
    }
    return {};
}

constexpr runtime::Detour OWN_DETOUR = {OwnRecord, OwnLoad, OwnStore, OwnRemark};
}
