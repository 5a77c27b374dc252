// What happens when a kernel loads or stores an element, in each role of its execution.
#pragma once
#include "records.h"
#include "vector_functions.h"

namespace devicesim::runtime {
constexpr size_t MOST_ACCESSES = 8192;  // in a batch

inline isa::Operand OperandOf(const Element& element) {
    int64_t address = element.pointer - (element.kind == isa::OperandKind::LOCAL ? WINDOW : 0);
    return {element.base, address, 0, element.kind, isa::Type(int(isa::Type::UINT8) + __builtin_ctz(element.size))};
}

inline const Lease* LeaseOf(const Block& block, const Element& element) {
    if (element.pointer & (element.size - 1)) return nullptr;
    const Lease* leases = block.exchange.leases;
    for (const Lease* lease = leases; lease < leases + block.exchange.leaseCount; lease++)
        if (lease->start <= element.pointer && element.pointer + element.size <= lease->stop) return lease;
    return nullptr;
}

// A copy of fixed size is one instruction.
inline void Move(void* to, const void* from, uint32_t size) {
    if (size == 4) memcpy(to, from, 4);
    else if (size == 8) memcpy(to, from, 8);
    else if (size == 2) memcpy(to, from, 2);
    else memcpy(to, from, 1);
}

inline uint64_t Read(const void* from, uint32_t size) {
    uint64_t value = 0;
    Move(&value, from, size);
    return value;
}

inline void Log(Block& block, const Access& access) {
    block.accesses.push_back(access);
    if (block.accesses.size() == MOST_ACCESSES) Yield(Request::BATCH);
}

inline uint64_t AskToLoad(const Element& element, int32_t site) {
    isa::Operand source = OperandOf(element);
    return Ask({LOAD_SCALAR, isa::Effect::PRIVATE, site, &source, sizeof source}).value;
}

inline uint64_t OwnLoad(Block& block, const Element& element, int32_t site, uintptr_t frame) {
    SiteMemory& memory = block.MemoryOf(site);
    if (const Lease* lease = LeaseOf(block, element); lease && (memory.polls == Polls::NO || !lease->mayPoll)) {
        if (uintptr_t at = element.pointer - lease->start; !Read(lease->junk + at, element.size)) {
            uint64_t value = memory.answer.value = Read(lease->data + at, element.size);
            memory.answered = true;
            Log(block, {element, site, false, value});
            return value;
        }
    }
    uint64_t value = AskToLoad(element, site);
    if (!block.exchange.mayPoll) return value;
    if (block.MemoryOf(site).polls == Polls::UNKNOWN) {
        block.ahead = {element.pointer, site, value};
        Yield(Request::TRY_LOAD);
        if (current->role == Role::LOOK_AHEAD) return block.ahead.value;
    }
    if (block.MemoryOf(site).polls == Polls::YES) {
        uint64_t state = StateDigest(*current, frame);
        Append(block, {POLL_SCALAR, isa::Effect::PRIVATE, site, &state, sizeof state});
    }
    return value;
}

inline uint64_t Load(const Element& element, int32_t site, uintptr_t frame) {
    Execution& self = *current;
    if (self.detour) return self.detour->load(element, site);
    if (self.vectorDepth && InUb(element.pointer)) return AccessAsStep(reg::Op::LOAD_SCALAR, element, site, 0);
    self.quiet = 0;
    if (self.role == Role::OWN) return OwnLoad(*self.block, element, site, frame);
    if (self.role == Role::LOOK_AHEAD) return TryLoad(*self.block, element, site, frame);
    uint64_t value = 0;
    return RepeatAccess(self, element, site, false, value) ? value : AskToLoad(element, site);
}

inline void Store(const Element& element, int32_t site, uint64_t value) {
    Execution& self = *current;
    if (self.detour) return self.detour->store(element, site, value);
    if (self.vectorDepth && InUb(element.pointer))
        return void(AccessAsStep(reg::Op::STORE_SCALAR, element, site, value));
    Block& block = *self.block;
    self.quiet = 0;
    if (self.role == Role::LOOK_AHEAD) return TryStore(block, element);
    if (self.role != Role::OWN) {
        if (RepeatAccess(self, element, site, true, value)) return;
    } else if (const Lease* lease = LeaseOf(block, element)) {
        const uint64_t defined = 0;
        Move(lease->data + (element.pointer - lease->start), &value, element.size);
        Move(lease->junk + (element.pointer - lease->start), &defined, element.size);
        return Log(block, {element, site, true, value});
    }
    isa::Operand fields[] = {OperandOf(element), {0, int64_t(value), 0, isa::OperandKind::SCALAR, isa::Type::UINT64}};
    Ask({STORE_SCALAR, isa::Effect::PRIVATE, site, fields, sizeof fields});
}

// The widest elements that some bytes consist of. A tensor's own elements stay whole, so that a misaligned one shows.
inline uint32_t WidthOf(isa::OperandKind kind, uintptr_t pointer, size_t size) {
    uintptr_t bits = size | 8 | (kind == isa::OperandKind::POINTER ? pointer : 0);
    return bits & -bits;
}

inline void LoadBytes(isa::OperandKind kind, int64_t base, uintptr_t pointer, void* to, size_t size, uintptr_t frame) {
    int32_t site = Visit(frame);
    for (uint32_t at = 0, width = WidthOf(kind, pointer, size); at < size; at += width) {
        uint64_t value = Load({kind, width, base, pointer + at}, site, frame);
        Move((char*)to + at, &value, width);
    }
}

inline void StoreBytes(isa::OperandKind kind, int64_t base, uintptr_t pointer, const void* from, size_t size,
                       int32_t site) {
    for (uint32_t at = 0, width = WidthOf(kind, pointer, size); at < size; at += width)
        Store({kind, width, base, pointer + at}, site, Read((const char*)from + at, width));
}

// The store through a pointer that the last hook announced has been made by now.
inline void PassOnStore() {
    if (Held& stored = current->stored; stored.size) {
        StoreBytes(isa::OperandKind::POINTER, 0, stored.pointer, (const void*)stored.pointer, stored.size,
                   current->storeSite);
        current->stored.size = 0;
    }
}

inline void LoadThroughPointer(uintptr_t pointer, size_t size, uintptr_t frame) {
    current->loaded.pointer = pointer, current->loaded.size = size;
    LoadBytes(isa::OperandKind::POINTER, 0, pointer, (void*)pointer, size, frame);
}

inline void StoreThroughPointer(uintptr_t pointer, size_t size, uintptr_t frame) {
    PassOnStore();
    Execution& self = *current;
    self.storeSite = Visit(frame), self.stored.pointer = pointer, self.stored.size = size;
}
}
