// The entry points of the library that runs SIMT calls. Only a kernel that makes one has it built.
#include "report.h"
#include "schedule.h"

using namespace devicesim;
using namespace devicesim::threads;

namespace {
struct OpenCall : Call {
    Report report;
};

// The first executions run up to their question for a thread's number.
void Prepare(const runtime::Block& block) {
    const runtime::Detour* detours[] = {&OWN_DETOUR, &TWIN_DETOUR};
    for (Side side : {OWN, TWIN}) {
        if (!call->callers[side]) continue;
        auto* execution =
            new Execution{nullptr, call->library, call->stacks[side], runtime::Role::THREAD, block.own->patience};
        execution->globals = call->callers[side]->globals, execution->detour = detours[side];
        execution->debugging = call->callers[side]->debugging;
        call->fresh.executions[side].reset(execution);
    }
    RunOn(call->fresh);
}
}

#pragma GCC visibility push(default)
extern "C" {
size_t devicesim_mail_size() { return sizeof(Mail); }

// The block has just made the record, but the call may run much later. Null if the system has no room for its stacks.
OpenCall* devicesim_open_call(runtime::Block* block, void (*serve)(), uint32_t count) {
    runtime::Stack *plain = runtime::Stack::Take(0), *poisoned = runtime::Stack::Take(runtime::POISON);
    if (!plain || !poisoned) return nullptr;
    auto* open = new OpenCall;
    call = open;
    Execution& twin = *block->twins[0];
    call->library = block->own->library, call->serve = serve, call->count = count;
    call->stacks[OWN] = plain, call->stacks[TWIN] = poisoned;
    call->callers[OWN] = runtime::Fork(*block->own, runtime::Role::THREAD);
    if ((call->twinned = !twin.parted && twin.ending == runtime::RUNNING))
        call->callers[TWIN] = runtime::Fork(twin, runtime::Role::THREAD);
    call->threads.resize(count), call->lastFences.resize(count), call->warpWork.resize((count + WARP - 1) / WARP);
    call->events.reserve(MOST_EVENTS);
    Prepare(*block);
    return open;
}

Mail* devicesim_mail(OpenCall* open) { return &open->mail; }

Need devicesim_advance(OpenCall* open) {
    call = open;
    for (runtime::Owned& caller : call->callers)
        if (caller) runtime::PutInPlace(*caller);
    return Advance();
}

void devicesim_collect(OpenCall* open) { call = open, Collect(open->report); }

// The block's step has ended, and another has begun.
void devicesim_outdate(OpenCall* open) {
    for (size_t memory = 1; memory < open->memories.size(); memory++) open->memories[memory].Outdate();
    open->hasTurn = false;
}

void devicesim_close_call(OpenCall* open) {
    runtime::Stack* stacks[] = {open->stacks[OWN], open->stacks[TWIN]};
    delete open;
    for (runtime::Stack* stack : stacks) stack->GiveBack();
}
}
#pragma GCC visibility pop
