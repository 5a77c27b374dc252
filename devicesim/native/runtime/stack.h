// The stacks that kernels run on. Each lies between pages that fault, far from anything of Python's.
#pragma once
#include <sys/mman.h>

#include <cstdint>
#include <vector>

namespace devicesim::runtime {
struct Execution;

// What a variable holds until it is set: 0 in the block, and this in its twin. It is true as a bool, huge as a float,
// and not 0 in any byte.
constexpr uint64_t POISON = 0x7f0101017f010101;

struct Stack {
    static constexpr uintptr_t LIMIT = 2 << 20;   // for the kernel
    static constexpr uintptr_t SLACK = 64 << 10;  // for the runtime, below the kernel's deepest frame
    static constexpr uintptr_t GUARD = 16 << 20;

    uintptr_t bottom, top;
    uintptr_t deepest;  // of the kernel's frames
    uint64_t filler;
    uintptr_t unfilled = 0;         // see refill.h
    Execution* resident = nullptr;  // whose frames are in place; a fork runs at the addresses of its original

    // Null if the system has no room.
    static Stack* Take(uint64_t filler) {
        std::vector<Stack*>& spare = Spare(filler);
        if (spare.empty()) {
            char* all = (char*)mmap(nullptr, LIMIT + SLACK + 2 * GUARD, PROT_NONE,
                                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
            if (all == MAP_FAILED || mprotect(all + GUARD, LIMIT + SLACK, PROT_READ | PROT_WRITE)) return nullptr;
            uintptr_t top = uintptr_t(all) + GUARD + LIMIT + SLACK;
            (new Stack{top - LIMIT - SLACK, top, top - SLACK, filler})->GiveBack();
        }
        Stack* stack = spare.back();
        spare.pop_back();
        return stack;
    }

    void GiveBack() {
        uintptr_t from = deepest > bottom + SLACK ? deepest - SLACK : bottom;
        for (uint64_t* word = (uint64_t*)(from & ~uintptr_t(7)); word < (uint64_t*)top; word++) *word = filler;
        deepest = unfilled = top, resident = nullptr;
        Spare(filler).push_back(this);
    }

private:
    static std::vector<Stack*>& Spare(uint64_t filler) {
        static std::vector<Stack*> plain, poisoned;
        return filler ? poisoned : plain;
    }
};
}
