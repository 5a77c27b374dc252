// Runs one block of a compiled kernel, and turns its crashes, endless loops and raw accesses into calls to Python.
//
// Kernels are compiled with the thread sanitizer's and the coverage tool's instrumentation, but linked with neither
// library: the hooks are here, and so is the signed arithmetic that -ftrapv calls.
// A block leaves by longjmp, so no exception passes through Python or the kernel.
#include <link.h>
#include <setjmp.h>
#include <signal.h>
#include <ucontext.h>
#include <cstdlib>
#include <cstring>
#include "../include/devicesim/bridge.h"
#include "wraps.h"

using namespace devicesim;

namespace {
constexpr uintptr_t STACK_LIMIT = 2 << 20;
constexpr int SIGNALS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
enum Ending { RETURNED = 0, ABANDONED = -1, ENDLESS = -2, TOO_DEEP = -3 };  // or the number of a signal

using Callback = void (*)(const char* name, const Slot* slots, int count, Reply* reply, const uintptr_t* frames);

struct Block {
    Callback callback;
    sigjmp_buf exit;
    uintptr_t base, top, window, windowSize;
    uint64_t patience, quiet;  // in basic blocks since the last call
    char *globals, *saved;     // the library's variables, of which each block has its own copy
    size_t globalsSize;
    uintptr_t stored, storedSize, storedAt[FRAMES];  // a raw store whose value has yet to be passed on
    uintptr_t* endedAt;
    int ending;
    Wraps* wraps;        // null in the shadow that follows junk
    int replaced;        // a shadow that follows wraps replaces those at this many places; the block notes them
    StandIns* standIns;  // only in such a shadow
};

__attribute__((tls_model("initial-exec"))) thread_local Block* current;  // null while Python runs
struct sigaction previous[NSIG];

// The return addresses, as offsets into the kernel's library.
void Walk(const Block* block, uintptr_t pc, uintptr_t frame, uintptr_t* frames) {
    int count = 0;
    memset(frames, 0, FRAMES * sizeof(uintptr_t));
    if (pc) frames[count++] = pc + 1 - block->base;
    while (count < FRAMES && frame < block->top && block->top - frame < 2 * STACK_LIMIT && frame % 8 == 0) {
        const uintptr_t* record = (const uintptr_t*)frame;
        frames[count++] = record[1] - block->base;
        if (record[0] <= frame) break;
        frame = record[0];
    }
}

[[noreturn]] void End(Block* block, int ending, uintptr_t pc, uintptr_t frame) {
    current = nullptr;
    Walk(block, pc, frame, block->endedAt);
    block->ending = ending;
    siglongjmp(block->exit, 1);
}

void Send(const char* name, const Slot* slots, int count, Reply* reply, const uintptr_t* frames) {
    Block* block = current;
    memcpy(block->saved, block->globals, block->globalsSize);
    void* stored = block->storedSize ? memcpy(malloc(block->storedSize), (void*)block->stored, block->storedSize) : nullptr;
    current = nullptr;
    block->callback(name, slots, count, reply, frames);  // other blocks may run, and use the window, before this returns
    if (stored) memcpy((void*)block->stored, stored, block->storedSize), free(stored);
    if (!reply->done) End(block, ABANDONED, 0, 0);
    memcpy(block->globals, block->saved, block->globalsSize);
    block->quiet = 0;
    current = block;
}

void SendAccess(const char* name, uintptr_t address, uintptr_t size, const uintptr_t* frames) {
    Slot slots[] = {{UNSIGNED, int64_t(address)}, {UNSIGNED, int64_t(size)}};
    Reply reply{};
    Send(name, slots, 2, &reply, frames);
}

void FlushStore() {
    if (uintptr_t size = current->storedSize) {
        current->storedSize = 0;
        SendAccess("raw_store", current->stored, size, current->storedAt);
    }
}

// A hook runs before its access. So a load first has its bytes fetched, and a store is passed on later.
void Access(const void* pointer, uintptr_t size, bool store) {
    Block* block = current;
    uintptr_t address = uintptr_t(pointer), frames[FRAMES];
    if (!block || address - block->window >= block->windowSize || !size) return;
    if (store || (address < block->stored + block->storedSize && block->stored < address + size)) FlushStore();
    Walk(block, 0, uintptr_t(__builtin_frame_address(0)), store ? block->storedAt : frames);
    if (store) block->stored = address, block->storedSize = size;
    else SendAccess("raw_load", address, size, frames);
}

int PlaceOf(const Wraps* wraps, const Wrap& wrap) {
    int place = 0;
    while (place < wraps->count && memcmp(wraps->first[place].frames, wrap.frames, sizeof wrap.frames)) place++;
    return place;
}

template <class T> __attribute__((noinline)) T Follow(Block* block, Operation operation, T left, T right, uintptr_t frame) {
    Wraps* wraps = block->wraps;
    StandIns* standIns = block->standIns;
    Exact exact, one = standIns ? standIns->ValueOf(left) : left, other = standIns ? standIns->ValueOf(right) : right;
    Compute(operation, one, other, &exact);
    if (one != left || other != right) return standIns->For<T>(exact);
    if (T(exact) == exact) return T(exact);
    Wrap wrap = {operation, 8 * sizeof(T), left, right};
    Walk(block, 0, frame, wrap.frames);
    int place = PlaceOf(wraps, wrap);
    if (standIns) return place < block->replaced || place == wraps->count ? standIns->For<T>(exact) : T(exact);
    if (place == wraps->count && place < MOST_WRAPS) wraps->first[wraps->count++] = wrap;
    return T(exact);
}

template <class T> __attribute__((always_inline)) inline T Signed(Operation operation, T left, T right) {
    T result;
    bool fits = Compute(operation, left, right, &result);
    Block* block = current;
    if (!block || !block->wraps || (fits && !block->standIns)) return result;
    return Follow(block, operation, left, right, uintptr_t(__builtin_frame_address(0)));
}

void OnSignal(int number, siginfo_t* info, void* context) {
    if (!current) {  // not a kernel's fault
        sigaction(number, &previous[number], nullptr);
        raise(number);
        return;
    }
    const mcontext_t& machine = ((ucontext_t*)context)->uc_mcontext;
#if defined(__x86_64__)
    End(current, number, machine.gregs[REG_RIP], machine.gregs[REG_RBP]);
#else
    End(current, number, machine.pc, machine.regs[29]);
#endif
}

void CatchSignals() {
    struct sigaction ours = {}, old;
    ours.sa_sigaction = OnSignal;
    ours.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK;
    for (int number : SIGNALS)
        if (sigaction(number, &ours, &old) == 0 && old.sa_sigaction != OnSignal) previous[number] = old;
}

// The writable part of the library at `base`, without what the loader has sealed.
int FindGlobals(dl_phdr_info* info, size_t, void* found) {
    Block* block = (Block*)found;
    if (info->dlpi_addr != block->base) return 0;
    uintptr_t start = 0, stop = 0, sealed = 0;
    for (const auto* part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum; part++) {
        if (part->p_type == PT_LOAD && part->p_flags & PF_W) start = part->p_vaddr, stop = start + part->p_memsz;
        if (part->p_type == PT_GNU_RELRO) sealed = part->p_vaddr + part->p_memsz;
    }
    if (sealed > start) start = sealed;
    block->globals = (char*)(block->base + start), block->globalsSize = stop > start ? stop - start : 0;
    return 1;
}

Block* Describe(void* entry) {
    Block* block = (Block*)calloc(1, sizeof(Block));
    Dl_info library;
    dladdr(entry, &library);
    block->base = uintptr_t(library.dli_fbase);
    dl_iterate_phdr(FindGlobals, block);
    return block;
}

__attribute__((noinline)) void Enter(void (*entry)(void**), void** arguments) {
    volatile char cushion[8192];  // an overrun of a kernel's local array lands here, and not in Python's frames
    cushion[0] = 0;
    current->top = uintptr_t(cushion);
    entry(arguments);
    FlushStore();
}
}

extern "C" {
// A copy of the library's variables as they are now, for blocks to start from.
void* devicesim_snapshot(void* entry) {
    Block* block = Describe(entry);
    void* copy = memcpy(malloc(block->globalsSize + 1), block->globals, block->globalsSize);
    free(block);
    return copy;
}

int devicesim_run(void (*entry)(void**), void** arguments, const void* snapshot, Callback callback, uint64_t patience,
                  uintptr_t window, uintptr_t windowSize, uintptr_t* endedAt, Wraps* wraps, int replaced) {
    Block* const block = Describe((void*)entry);
    block->callback = callback, block->patience = patience, block->endedAt = endedAt;
    block->window = window, block->windowSize = windowSize;
    block->wraps = wraps, block->replaced = replaced;
    if (replaced) block->standIns = (StandIns*)calloc(1, sizeof(StandIns));
    block->saved = (char*)malloc(block->globalsSize + 1);
    memcpy(block->globals, snapshot, block->globalsSize);
    CatchSignals();
    if (!sigsetjmp(block->exit, 0)) {
        current = block;
        Enter(entry, arguments);
    }
    current = nullptr;
    int ending = block->ending;
    free(block->saved);
    free(block->standIns);
    free(block);
    return ending;
}

void devicesim_call(const char* name, const Slot* slots, int count, Reply* reply) {
    if (!current) return;  // the constructor of a global, as the library loads
    uintptr_t frames[FRAMES];
    FlushStore();
    Walk(current, 0, uintptr_t(__builtin_frame_address(0)), frames);
    Send(name, slots, count, reply, frames);
}

void __sanitizer_cov_trace_pc() {
    Block* block = current;
    if (!block) return;
    uintptr_t frame = uintptr_t(__builtin_frame_address(0));
    if (++block->quiet > block->patience) End(block, ENDLESS, 0, frame);
    if (block->top - frame > STACK_LIMIT) End(block, TOO_DEEP, 0, frame);
}

// The compiler's description of an array's index: a source location, and then the two types.
struct TypeDescription { uint16_t kind, size; char name[1]; };
struct Indexing { const char* file; uint32_t line, column; const TypeDescription *array, *index; };
void __ubsan_handle_out_of_bounds(const Indexing* indexing, int64_t index) {
    int spare = indexing->index->size & 1 ? 64 - (1 << (indexing->index->size >> 1)) : 0;  // of a signed index
    Slot slots[] = {{SIGNED, int64_t(uint64_t(index) << spare) >> spare}, {TEXT, 0, 0, indexing->array->name}};
    Reply reply{};
    devicesim_call("array_overrun", slots, 2, &reply);
}

// The undefined-behaviour sanitizer's hooks could see a wrap too, but could not give a shadow another result.
#define SIGNED_ARITHMETIC(T, mode) \
    T __wrap___addv##mode##3(T left, T right) { return Signed(ADD, left, right); } \
    T __wrap___subv##mode##3(T left, T right) { return Signed(SUBTRACT, left, right); } \
    T __wrap___mulv##mode##3(T left, T right) { return Signed(MULTIPLY, left, right); } \
    T __wrap___negv##mode##2(T value) { return Signed(SUBTRACT, T(0), value); } \
    T __wrap___absv##mode##2(T value) { return value < 0 ? Signed(SUBTRACT, T(0), value) : value; }
SIGNED_ARITHMETIC(int32_t, si) SIGNED_ARITHMETIC(int64_t, di)

#define HOOKS(size) \
    void __tsan_read##size(void* at) { Access(at, size, false); } \
    void __tsan_write##size(void* at) { Access(at, size, true); }
HOOKS(1) HOOKS(2) HOOKS(4) HOOKS(8) HOOKS(16)
void __tsan_read_range(void* at, size_t size) { Access(at, size, false); }
void __tsan_write_range(void* at, size_t size) { Access(at, size, true); }
void __tsan_vptr_update(void*, void*) {}
void __tsan_init() {}
void* __wrap_memcpy(void* to, const void* from, size_t size) {
    Access(from, size, false), Access(to, size, true);
    return memmove(to, from, size);
}
void* __wrap_memset(void* to, int byte, size_t size) {
    Access(to, size, true);
    return memset(to, byte, size);
}
void __wrap_exit(int) { abort(); }
}
