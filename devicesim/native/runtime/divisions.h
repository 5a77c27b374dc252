// A device goes on after an integer is divided by zero, and kernels do that for values that they then drop. So the
// quotient is junk: the block and its twin get different ones, and it is an error only if they come to differ.
#pragma once
#include <signal.h>

#include "block.h"

namespace devicesim::runtime {
// False if the execution has to end instead.
inline bool SkipDivision(Execution& self, mcontext_t& machine) {
#if defined(__x86_64__)
    constexpr int MOST = 1 << 16;  // each costs a signal, and the loop may be endless
    Block& block = *self.block;
    if (self.role == Role::THREAD) return false;
    if (self.role == Role::OWN) {
        block.divisionSite = Visit(machine.gregs[REG_RBP], machine.gregs[REG_RIP]);
        if (++block.divisions > MOST) return false;
    } else if (!block.divisions) return false;

    auto code = (const uint8_t*)machine.gregs[REG_RIP];
    while (*code == 0x66 || *code >> 4 == 4) code++;  // the operands' size
    int mode = code[1] >> 6, base = code[1] & 7;
    bool indexed = mode != 3 && base == 4;
    if (indexed) base = code[2] & 7;
    machine.gregs[REG_RIP] = greg_t(code + 2 + indexed + (mode == 1 ? 1 : mode == 2 || (!mode && base == 5) ? 4 : 0));
    machine.gregs[REG_RAX] = machine.gregs[REG_RDX] = self.role == Role::JUNK_TWIN ? 0x7fff'ffff'7fff'7f7f : 0;
    return true;
#else
    return false;  // other processors do not trap
#endif
}

// After a batch. A twin that has stopped following can vouch for nothing.
inline void JudgeDivisions(Block& block) {
    Execution& own = *block.own;
    if (block.twins[0]->parted || !block.differences.empty() || !block.spoiledBytes.empty()) {
        block.words = block.records = 0, block.differences.clear(), block.spoiledBytes.clear();
        own.ending = SIGFPE, own.site = block.divisionSite;
    } else if (own.ending == RETURNED) own.ending = UNUSED_DIVISION, own.site = block.divisionSite;
}
}
