// What happens when a kernel makes a record, in each role of its execution.
#pragma once
#include "block.h"
#include "polling.h"
#include "twins.h"

namespace devicesim::runtime {
inline void Append(Block& block, const Record& record) {
    block.exchange.leaseCount = 0;
    if (record.effect == isa::Effect::COPIES) block.copies.push_back(block.words + 1);
    block.exchange.words[block.words] = record.Head();
    if (record.size) memcpy(block.exchange.words + block.words + 1, record.fields, record.size);
    block.words += 1 + record.size / 8, block.records++;
}

inline void Issue(const Record& record) {
    Execution& self = *current;
    if (self.detour) return void(self.detour->record(record));
    self.quiet = 0;
    if (self.role == Role::LOOK_AHEAD) return void(TryRecord(*self.block, record));
    if (self.role != Role::OWN) return RepeatRecord(self, record);
    Append(*self.block, record);
    if (self.block->words > MOST_WORDS - LONGEST_RECORD || self.debugging) Yield(Request::BATCH);
}

inline isa::Slot Ask(const Record& record) {
    Execution& self = *current;
    if (self.detour) return self.detour->record(record);
    Block& block = *self.block;
    self.quiet = 0;
    if (self.role == Role::LOOK_AHEAD) return TryRecord(block, record);
    if (self.role != Role::OWN) return RepeatRecord(self, record), AwaitAnswer(self);
    // Whoever answers for a scalar access sees to the leases.
    bool scalar = record.opcode == LOAD_SCALAR || record.opcode == STORE_SCALAR;
    int64_t leases = scalar ? block.exchange.leaseCount : 0;
    Append(block, record);
    block.exchange.leaseCount = leases;
    Yield(Request::BATCH);
    SiteMemory& memory = block.MemoryOf(record.site);
    memory.answered = true;
    return memory.answer = block.lastAnswers[int32_t(record.opcode)] = block.exchange.answer;
}
}
