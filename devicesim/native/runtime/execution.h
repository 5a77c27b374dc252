// One run of a kernel's code, as a coroutine that can be forked. Each has its own copy of the kernel's variables.
#pragma once
#include <ucontext.h>

#include <memory>
#include <unordered_map>
#include <vector>

#include "../include/devicesim/kernel/reg/step.h"
#include "library.h"
#include "refill.h"
#include "stack.h"
#include "wraps.h"

namespace devicesim::runtime {
struct Block;
struct Detour;

// For the compiler's own jumps. Unlike the C library's, they do not upset a debugger that steps over them.
using Context = void* [5];
[[noreturn, gnu::noinline]] inline void Jump(Context& to) { __builtin_longjmp(to, 1); }

// Only the block's own execution reaches the emulator.
enum class Role {
    OWN,
    JUNK_TWIN,   // repeats it with every junk bit flipped, and with other values in variables that were never set
    WRAP_TWIN,   // repeats it with stand-ins for the exact values of signed arithmetic that wraps
    LOOK_AHEAD,  // runs ahead of it, to see whether a load is a poll
    THREAD,      // of a SIMT call, whose events take a detour
};

// Why an execution that has not ended gives control back.
enum class Request { BATCH, FORK_FOR_WRAP, TRY_LOAD };

// Bytes of the window, which all executions share.
struct Held {
    uintptr_t pointer = 0, size = 0;
    std::vector<char> bytes;  // while another runs
};

// A variable of the scalar unit's that a vector function changes, and what it held before.
struct Borrowed {
    void* variable;
    uint32_t size;
    uint64_t value;
};

struct Execution {
    Block* block;
    Library* library;
    Stack* stack;
    Role role;
    uint64_t patience;  // in basic blocks between two events
    uint64_t quiet = 0;
    uintptr_t top = 0;  // the frame that called the entry
    Request request = Request::BATCH;
    int64_t ending = RUNNING;
    int32_t site = 0;  // of its ending, or of the event that it waits to compare

    // A hook runs before its access. So a load has its bytes put in place, and a store is passed on at the next event.
    Held loaded, stored;
    int32_t storeSite = 0;

    int vectorDepth = 0;           // of the scopes of the vector function that it is in
    std::vector<reg::Step> steps;  // of that function, since it last handed any over
    uintptr_t scalarStack = 0;     // from here up lie the variables that outlive that function
    std::vector<Borrowed> borrowed;

    // For a twin: how much of the batch it has repeated.
    size_t accessesSeen = 0, wordsSeen = 0;
    bool parted = false;
    int64_t firstWrap = -1;
    std::shared_ptr<StandIns> standIns;

    // For a thread.
    const Detour* detour = nullptr;
    void (*trace)(uintptr_t frame) = nullptr;  // at each basic block

    Debugging* debugging = nullptr;  // unless a debugger must not see it

    Context context;
    bool started = false;
    uintptr_t stackPointer = 0;
    std::vector<char> frames, globals;  // while another's are in place
};

// Null while anything but a kernel's code, or the runtime on its behalf, runs.
inline thread_local Execution* current [[gnu::tls_model("initial-exec")]];
inline thread_local Context* driver [[gnu::tls_model("initial-exec")]];

[[gnu::always_inline]] inline uintptr_t StackPointer() {
    uintptr_t pointer;
#if defined(__x86_64__)
    asm volatile("mov %%rsp, %0" : "=r"(pointer));
#else
    asm volatile("mov %0, sp" : "=r"(pointer));
#endif
    return pointer;
}

// It may return in a fork, so a caller reads `current` anew.
[[gnu::noinline]] inline void Yield(Request request) {
    Execution* self = current;
    self->request = request, self->stackPointer = StackPointer();
    if (!__builtin_setjmp(self->context)) Jump(*driver);
}

// The site of a call into the runtime, at which a debugger may have to stop.
inline int32_t Visit(uintptr_t frame, uintptr_t pc = 0) {
    Execution& self = *current;
    int32_t site = self.library->SiteOf(frame, self.top, pc);
    if (self.debugging && self.debugging->Visit(site)) {
        self.debugging->breaks = true, self.library->code.ShowBreakpoints();
        devicesim_at_finding();
    }
    return site;
}

[[noreturn]] inline void End(int64_t ending, uintptr_t frame, uintptr_t pc = 0) {
    Execution* self = current;
    self->ending = ending, self->stackPointer = self->stack->top;
    if (ending != RETURNED) self->site = Visit(frame, pc);
    Jump(*driver);
}

inline void SaveFrames(Execution& of) { of.frames.assign((char*)of.stackPointer, (char*)of.stack->top); }
inline void SaveGlobals(Execution& of) {
    of.globals.assign(of.library->globals, of.library->globals + of.library->globalsSize);
}

inline void PutInPlace(Execution& next) {
    if (Execution*& resident = next.stack->resident; resident != &next) {
        if (resident) SaveFrames(*resident);
        if (next.started) memcpy((void*)next.stackPointer, next.frames.data(), next.frames.size());
        resident = &next;
    }
    if (Execution*& resident = next.library->resident; resident != &next) {
        if (resident) SaveGlobals(*resident);
        memcpy(next.library->globals, next.globals.data(), next.globals.size());
        resident = &next;
    }
    for (Held* held : {&next.loaded, &next.stored})
        if (held->size) memcpy((void*)held->pointer, held->bytes.data(), held->size);
}

[[gnu::noinline]] inline void SwitchTo(Execution& next, void (*start)()) {
    Context back;
    if (__builtin_setjmp(back)) return;
    driver = &back, current = &next;
    if (next.started) Jump(next.context);
    next.started = true;
    ucontext_t first;
    getcontext(&first);
    first.uc_stack = {(void*)next.stack->bottom, 0, next.stack->top - next.stack->bottom}, first.uc_link = nullptr;
    makecontext(&first, start, 0);
    setcontext(&first);
}

inline void SwitchForDebugger(Execution& next, void (*start)()) {
    if ((devicesim_debugged = next.debugging)) next.debugging->stored = &next.stored;
    if (!next.debugging || !next.debugging->breaks) next.library->code.HideBreakpoints();
    SwitchTo(next, start);
    next.library->code.ShowBreakpoints(), devicesim_debugged = nullptr;
}

// Until it yields or ends. One that has not run yet begins in `start`.
inline void Continue(Execution& next, void (*start)()) {
    PutInPlace(next);
    devicesimFiller = next.stack->filler, devicesimUnfilled = next.stack->unfilled;
    if (next.library->debugged) SwitchForDebugger(next, start);
    else SwitchTo(next, start);
    next.stack->unfilled = devicesimUnfilled;
    current = nullptr;
    for (Held* held : {&next.loaded, &next.stored})
        if (held->size) held->bytes.assign((char*)held->pointer, (char*)held->pointer + held->size);
}

struct Discard {
    void operator()(Execution* execution) const {
        if (execution->stack->resident == execution) execution->stack->resident = nullptr;
        if (execution->library->resident == execution) execution->library->resident = nullptr;
        delete execution;
    }
};
using Owned = std::unique_ptr<Execution, Discard>;

// A copy that goes on from where the original has yielded.
inline Owned Fork(Execution& original, Role role) {
    if (original.stack->resident == &original) SaveFrames(original);
    if (original.library->resident == &original) SaveGlobals(original);
    Owned copy(new Execution(original));
    copy->role = role;
    if (role != Role::THREAD) copy->debugging = nullptr;
    return copy;
}
}
