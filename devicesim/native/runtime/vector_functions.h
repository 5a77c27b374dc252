// Collecting the steps of a vector function into a program, which goes to the emulator as one record.
#pragma once
#include "records.h"

namespace devicesim::runtime {
constexpr size_t MOST_STEPS = 4096, MOST_PROGRAMS = 16;  // in a program, and in a batch

// A bare number is an address in UB too.
inline int64_t AddressInUb(uintptr_t pointer) {
    if (pointer - WINDOW + (1u << 31) < STRETCH || pointer + (1u << 31) < uintptr_t(1) << 33) return int32_t(pointer);
    return InWindow(pointer) ? reg::IN_GLOBAL_MEMORY : reg::IN_A_VARIABLE;
}

// The same in every execution, though each has a stack of its own.
inline uint32_t HandleFor(const Execution& self, const void* variable) {
    uintptr_t depth = self.top - uintptr_t(variable);
    if (depth < Library::MOST_DEPTH) return depth / 4;
    return (Library::MOST_DEPTH + (uintptr_t(variable) - uintptr_t(self.library->globals)) % Library::MOST_DEPTH) / 4;
}

// A vector function gets copies of the scalars that it uses, and nothing comes back to the scalar unit.
inline void Borrow(Execution& self, void* variable, uint32_t size) {
    if (!self.vectorDepth || uintptr_t(variable) < self.scalarStack || uintptr_t(variable) >= self.top) return;
    for (const Borrowed& each : self.borrowed)
        if (each.variable == variable) return;
    Borrowed& kept = self.borrowed.emplace_back(Borrowed{variable, size, 0});
    memcpy(&kept.value, variable, size);
}

inline void GiveBack(Execution& self) {
    for (const Borrowed& each : self.borrowed) memcpy(each.variable, &each.value, each.size);
    self.borrowed.clear();
}

// A scalar that differs for the junk twin is junk, and may yet be dropped. Anything else decides what is accessed.
inline void CompareProgram(Execution& twin, std::vector<reg::Step>& theirs) {
    for (size_t at = 0; at < std::min(theirs.size(), twin.steps.size()); at++) {
        const reg::Step& ours = twin.steps[at];
        reg::Step& step = theirs[at];
        if (!memcmp(&ours, &step, offsetof(reg::Step, mask) + sizeof step.mask)) continue;
        bool stores = step.code.op == reg::Op::STORE_SCALAR, addressed = step.code.op < reg::Op::BARRIER;
        Parting parting = IN_FIELDS;
        if (ours.mask != step.mask || ours.first != step.first || ours.second != step.second || ours.old != step.old ||
            (ours.extra != step.extra && !stores))
            parting = IN_LENGTH;
        if (ours.code.op != step.code.op || ours.dst != step.dst) parting = IN_BRANCH;
        else if (addressed && ours.value != step.value) parting = IN_ADDRESS;
        if (parting != IN_FIELDS) NoteDifference(twin, parting, twin.wordsSeen, step.site), End(RETURNED, 0);
        step.junkScalar |= twin.role == Role::JUNK_TWIN;
    }
}

// The steps so far. The answer is that of a scalar load, if the last step is one.
inline isa::Slot HandOver(isa::Opcode opcode, bool ends, int32_t site) {
    Block& block = *current->block;
    int64_t fields[] = {0, int64_t(current->steps.size()), ends};  // the first is the program's place in the batch
    const Record record = {opcode, isa::Effect::PRIVATE, site, fields, sizeof fields};
    if (current->role == Role::OWN) {
        block.programs.resize(MOST_PROGRAMS);
        block.programs[fields[0] = block.programCount++].swap(current->steps);
    } else if (current->role == Role::JUNK_TWIN || current->role == Role::WRAP_TWIN) {
        Execution& twin = *current;
        AwaitEvent(twin, site);
        const int64_t* theirs = block.exchange.words + twin.wordsSeen;
        if (twin.accessesSeen == block.accesses.size() && *theirs == record.Head()) {
            CompareProgram(twin, block.programs[fields[0] = theirs[1]]);
            if (theirs[2] != fields[1]) Part(twin, IN_BRANCH);
        }
    }
    current->steps.clear();
    if (opcode == LOAD_IN_VECTOR_FUNCTION) return Ask(record);
    Issue(record);
    if (current->role == Role::OWN && block.programCount == MOST_PROGRAMS) Yield(Request::BATCH);
    return {};
}

// A scalar access to UB within a vector function is a step of it.
inline uint64_t AccessAsStep(reg::Op op, const Element& element, int32_t site, uint64_t value) {
    reg::Step step = {{op, uint8_t(element.size)}, AddressInUb(element.pointer), int64_t(value)};
    step.site = site;
    current->steps.push_back(step);
    if (op == reg::Op::LOAD_SCALAR) return HandOver(LOAD_IN_VECTOR_FUNCTION, false, site).value;
    if (current->steps.size() >= MOST_STEPS) HandOver(VECTOR_FUNCTION, false, site);
    return 0;
}
}
