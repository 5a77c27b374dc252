// Turning what a kernel's C++ does wrong into an ending, before it can harm the process.
#pragma once
#include <signal.h>

#include "divisions.h"

namespace devicesim::runtime {
constexpr int SIGNALS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
inline struct sigaction previousActions[NSIG];

inline void OnSignal(int number, siginfo_t* info, void* context) {
    if (!current) {  // not a kernel's fault
        sigaction(number, &previousActions[number], nullptr);
        raise(number);
        return;
    }
    mcontext_t& machine = ((ucontext_t*)context)->uc_mcontext;
    if (number == SIGFPE && info->si_code == FPE_INTDIV && SkipDivision(*current, machine)) return;
#if defined(__x86_64__)
    uintptr_t pc = machine.gregs[REG_RIP], frame = machine.gregs[REG_RBP], pointer = machine.gregs[REG_RSP];
#else
    uintptr_t pc = machine.pc, frame = machine.regs[29], pointer = machine.sp;
#endif
    Stack& stack = *current->stack;
    bool tooDeep = number == SIGSEGV && pointer < stack.bottom + Stack::SLACK &&
                   stack.bottom - uintptr_t(info->si_addr) <= Stack::GUARD;
    if (tooDeep) stack.deepest = stack.bottom;
    End(tooDeep ? int64_t(TOO_DEEP) : number, frame, pc);
}

inline void CatchSignals() {
    constexpr size_t HANDLER_STACK = 256 << 10;
    if (stack_t old; sigaltstack(nullptr, &old) == 0 && old.ss_flags & SS_DISABLE) {
        static thread_local std::unique_ptr<char[]> memory(new char[HANDLER_STACK]);
        stack_t own = {memory.get(), 0, HANDLER_STACK};
        sigaltstack(&own, nullptr);
    }
    struct sigaction ours = {}, old;
    ours.sa_sigaction = OnSignal;
    ours.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK;
    for (int number : SIGNALS)
        if (sigaction(number, &ours, &old) == 0 && old.sa_sigaction != OnSignal) previousActions[number] = old;
}

// A store that is not to device memory must stay in the kernel's variables, and off the links between its frames.
inline void CheckStore(const Execution& self, uintptr_t start, size_t size, uintptr_t frame) {
    uintptr_t stop = start + size, globals = uintptr_t(self.library->globals);
    if (start >= self.stack->bottom && start <= stop && stop <= self.top) {
        for (uintptr_t link = frame, below = 0; link > below && link < stop; below = link, link = *(uintptr_t*)link)
            if (start < link + 2 * sizeof(void*)) End(PAST_FRAME, frame);
    } else if (start < globals || start > stop || stop > globals + self.library->globalsSize) {
        End(start - self.stack->bottom < Stack::GUARD ? PAST_FRAME : WILD_STORE, frame);
    }
}
}
