// The runtime's entry points: for Python, for our headers, and for the compiler's instrumentation.
//
// Kernels are compiled with the hooks of the thread sanitizer, the bounds sanitizer and the coverage tool, but linked
// with none of their libraries. The hooks are here, and so is the signed arithmetic that -ftrapv calls.
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "arithmetic.h"
#include "batch.h"
#include "faults.h"

using namespace devicesim;
using namespace devicesim::runtime;

namespace {
// At the start of each call from a kernel. It gives the frame of that call.
[[gnu::always_inline]] inline uintptr_t Enter() {
    uintptr_t frame = uintptr_t(__builtin_frame_address(0));
    NoteUse(frame - SCRIBBLED);
    return frame;
}

int32_t SiteOf(uintptr_t frame) { return current->library->SiteOf(frame, current->top); }

uintptr_t PointerTo(isa::OperandKind kind, int64_t address) {
    return address + (kind == isa::OperandKind::LOCAL ? WINDOW : 0);
}

// The source of a struct's copy, whose store has been announced but not yet made.
[[gnu::always_inline]] inline void BeforeCopy(const void* pointer, size_t size) {
    if (InWindow(uintptr_t(pointer)) && size) LoadThroughPointer(uintptr_t(pointer), size, Enter());
}

[[gnu::always_inline]] inline void BeforeLoad(const void* pointer, size_t size) {
    if (uintptr_t at = uintptr_t(pointer); InWindow(at) && size) {
        const Held& stored = current->stored;
        if (at < stored.pointer + stored.size && stored.pointer < at + size) PassOnStore();
        LoadThroughPointer(at, size, Enter());
    }
}

[[gnu::always_inline]] inline void BeforeStore(const void* pointer, size_t size) {
    if (!size) return;
    if (InWindow(uintptr_t(pointer))) StoreThroughPointer(uintptr_t(pointer), size, Enter());
    else CheckStore(*current, uintptr_t(pointer), size, uintptr_t(__builtin_frame_address(0)));
}

// For an access of a type whose alignment is its size, up to 8 bytes.
[[gnu::always_inline]] inline void Remark(const void* pointer, size_t size, bool volatileLoad) {
    uintptr_t at = uintptr_t(pointer);
    if ((volatileLoad || at & (size - 1) & 7) && InWindow(at) && current->detour) {
        uintptr_t frame = Enter();
        PassOnStore();
        current->detour->remark(at, size, SiteOf(frame), frame);
    }
}

struct Leftovers {
    uint64_t whole;
    double real;
};

// The compiler's description of an array's index: a source location, and then the two types.
struct TypeDescription {
    uint16_t kind, size;
    char name[1];
};
struct Indexing {
    const char* file;
    uint32_t line, column;
    const TypeDescription *array, *index;
};
}

#pragma GCC visibility push(default)
extern "C" {
// For Python.

size_t devicesim_exchange_size() { return sizeof(Exchange); }
Library* devicesim_library(Entry entry) { return new Library(entry); }
const uint32_t* devicesim_frames(Library* library, int32_t site) { return library->sites[site].data(); }
const char* devicesim_text_at(Library* library, size_t number) {
    return number < library->texts.size() ? library->texts[number] : "";
}
Block* devicesim_open(Library* library, void** arguments, uint64_t patience) {
    return CatchSignals(), Open(library, arguments, patience);
}
Exchange* devicesim_exchange(Block* block) { return &block->exchange; }
int64_t devicesim_run_batch(Block* block) { return RunBatch(*block); }
const reg::Step* devicesim_program(Block* block, size_t place) { return block->programs[place].data(); }
Debugging* devicesim_debug(Block* block) { return Debug(*block); }
void devicesim_close(Block* block) { Close(block); }

void devicesim_dismiss_twins(Block* block, bool ofWraps) {
    for (Owned& twin : block->twins) twin->parted |= (twin->role == Role::WRAP_TWIN) == ofWraps;
}

// For the library of SIMT threads.

void devicesim_continue(Execution& next, void (*start)()) { Continue(next, start); }
void devicesim_yield() { Yield(Request::BATCH); }

// For our headers.

void devicesim_issue(isa::Opcode opcode, isa::Effect effect, const void* fields, size_t size) {
    uintptr_t frame = Enter();
    PassOnStore();
    if (effect == isa::Effect::SHOWS && !current->steps.empty()) HandOver(VECTOR_FUNCTION, false, SiteOf(frame));
    Issue({opcode, effect, Visit(frame), fields, size});
}

void devicesim_ask(isa::Opcode opcode, isa::Effect effect, const void* fields, size_t size, isa::Slot* answer) {
    uintptr_t frame = Enter();
    PassOnStore();
    *answer = Ask({opcode, effect, Visit(frame), fields, size});
}

void devicesim_load(isa::OperandKind kind, int64_t base, int64_t address, void* value, size_t size) {
    uintptr_t frame = Enter();
    PassOnStore();
    LoadBytes(kind, base, PointerTo(kind, address), value, size, frame);
}

void devicesim_store(isa::OperandKind kind, int64_t base, int64_t address, const void* value, size_t size) {
    uintptr_t frame = Enter();
    PassOnStore();
    StoreBytes(kind, base, PointerTo(kind, address), value, size, Visit(frame));
}

isa::Text devicesim_text(const char* text) { return Enter(), isa::Text{current->library->NumberOf(text)}; }

// A step outside any vector function counts as one by itself.
void devicesim_step(uint64_t code, void* dst, const void* first, const void* second, const void* mask, int64_t value,
                    int64_t extra) {
    uintptr_t frame = Enter();
    if (current->stored.size) PassOnStore();
    Execution& self = *current;
    auto handleAt = [](const void* at, uint32_t otherwise) { return at ? *(const uint32_t*)at : otherwise; };
    reg::Step& step = self.steps.emplace_back();
    if (self.role == Role::OWN) step.site = Visit(frame);
    memcpy((void*)&step.code, &code, sizeof code);
    step.value = step.code.op < reg::Op::BARRIER ? AddressInUb(value) : value, step.extra = extra;
    step.old = handleAt(dst, 0), step.first = handleAt(first, 0), step.second = handleAt(second, 0);
    step.mask = handleAt(mask, reg::ALL_LANES);
    if (dst) *(uint32_t*)dst = step.dst = HandleFor(self, dst);
    if (self.steps.size() >= MOST_STEPS || !self.vectorDepth || self.library->debugged)
        HandOver(VECTOR_FUNCTION, !self.vectorDepth, SiteOf(frame));
}

void devicesim_enter_vector_function(const void* stack) {
    Enter(), PassOnStore();
    if (!current->vectorDepth++) current->scalarStack = uintptr_t(stack);
}

void devicesim_borrow(void* variable, uint32_t size) { Enter(), Borrow(*current, variable, size); }

void devicesim_leave_vector_function() {
    uintptr_t frame = Enter();
    PassOnStore();
    if (--current->vectorDepth) return;
    GiveBack(*current);
    HandOver(VECTOR_FUNCTION, true, SiteOf(frame));
}

// For the compiler.

// Its result is ignored. But a function that ends without a `return` leaves that in the registers, and so gives junk.
Leftovers __sanitizer_cov_trace_pc() {
    Execution& self = *current;
    uintptr_t frame = uintptr_t(__builtin_frame_address(0));
    if (++self.quiet > self.patience) End(ENDLESS, frame);
    NoteUse(frame - 64);
    if (frame < self.stack->deepest) {
        self.stack->deepest = frame;
        if (self.stack->top - frame > Stack::LIMIT) End(TOO_DEEP, frame);
    }
    if (self.trace) self.trace(frame);
    return {devicesimFiller, __builtin_bit_cast(double, devicesimFiller)};
}

void __ubsan_handle_out_of_bounds(const Indexing* indexing, int64_t index) {
    int spare = indexing->index->size & 1 ? 64 - (1 << (indexing->index->size >> 1)) : 0;  // of a signed index
    int64_t fields[] = {int64_t(uint64_t(index) << spare) >> spare, current->library->NumberOf(indexing->array->name)};
    uintptr_t frame = Enter();
    PassOnStore();
    Ask({INDEX_PAST_ARRAY, isa::Effect::PRIVATE, Visit(frame), fields, sizeof fields});
}

// The undefined-behaviour sanitizer's hooks could see a wrap too, but could not give a twin another result.
#define SIGNED_ARITHMETIC(T, mode)                                                      \
    T __wrap___addv##mode##3(T left, T right) { return Signed(ADD, left, right); }      \
    T __wrap___subv##mode##3(T left, T right) { return Signed(SUBTRACT, left, right); } \
    T __wrap___mulv##mode##3(T left, T right) { return Signed(MULTIPLY, left, right); } \
    T __wrap___negv##mode##2(T value) { return Signed(SUBTRACT, T(0), value); }         \
    T __wrap___absv##mode##2(T value) { return value < 0 ? Signed(SUBTRACT, T(0), value) : value; }
SIGNED_ARITHMETIC(int32_t, si)
SIGNED_ARITHMETIC(int64_t, di)

// build/hooks.py puts the last two in.
#define HOOKS(size)                                                                             \
    void __tsan_read##size(void* at) { Remark(at, size, false), BeforeLoad(at, size); }         \
    void __tsan_volatile_read##size(void* at) { Remark(at, size, true), BeforeLoad(at, size); } \
    void __tsan_write##size(void* at) { Remark(at, size, false), BeforeStore(at, size); }       \
    [[gnu::alias("__tsan_write" #size)]] void __tsan_volatile_write##size(void* at);            \
    void devicesim_copy##size(void* at) { Remark(at, size, false), BeforeCopy(at, size); }      \
    void devicesim_update##size(void* at) { Remark(at, size, false), BeforeLoad(at, size), BeforeStore(at, size); }
HOOKS(1)
HOOKS(2)
HOOKS(4)
HOOKS(8)
HOOKS(16)
void __tsan_read_range(void* at, size_t size) { BeforeLoad(at, size); }
void __tsan_write_range(void* at, size_t size) { BeforeStore(at, size); }
void devicesim_copy_range(void* at, size_t size) { BeforeCopy(at, size); }
void devicesim_update_range(void* at, size_t size) { BeforeLoad(at, size), BeforeStore(at, size); }
void __tsan_vptr_update(void*, void*) {}
void __tsan_init() {}

// Placement new. A function's result would be constructed there without any hook.
void* devicesim_place(size_t, void* at) {
    if (InWindow(uintptr_t(at))) End(CONSTRUCTED_IN_PLACE, Enter());
    return at;
}

void* __wrap_memmove(void* to, const void* from, size_t size) {
    BeforeLoad(from, size), BeforeStore(to, size);
    return memmove(to, from, size);
}
[[gnu::alias("__wrap_memmove")]] void* __wrap_memcpy(void* to, const void* from, size_t size);
void* __wrap_memset(void* to, int byte, size_t size) {
    BeforeStore(to, size);
    return memset(to, byte, size);
}

// The C library's would print once more for each twin.
int __wrap_printf(const char* format, ...) {
    char text[4096];
    va_list values;
    va_start(values, format);
    int length = vsnprintf(text, sizeof text, format, values);
    va_end(values);
    isa::Text shown = devicesim_text(text);
    devicesim_issue(PRINT_PLAIN, isa::Effect::SHOWS, &shown, sizeof shown);
    return length;
}

void __wrap_abort() { End(SIGABRT, Enter()); }
void __wrap_exit(int) { End(SIGABRT, Enter()); }
int __wrap___cxa_atexit(void (*)(void*), void*, void*) { return 0; }  // a device destroys no global
}
#pragma GCC visibility pop
