// Refilling the free part of a stack, so that what one function has left there does not pass for the values of the
// next one's variables.
#pragma once
#include <algorithm>
#include <cstdint>

// Of the stack that is in use.
extern "C" {
[[gnu::used, gnu::visibility("hidden")]] inline uint64_t devicesimFiller;
[[gnu::used, gnu::visibility("hidden")]] inline uintptr_t devicesimUnfilled;  // the lowest address that may not hold it
}

namespace devicesim::runtime {
inline void NoteUse(uintptr_t address) { devicesimUnfilled = std::min(devicesimUnfilled, address); }
}

#if defined(__x86_64__)
// -mfentry calls this before a function has a frame, with its arguments in registers. A function without hooks uses up
// to 128 bytes.
asm(R"(
    .text
    .globl __wrap___fentry__
    .type __wrap___fentry__, @function
__wrap___fentry__:
    mov devicesimUnfilled(%rip), %r11
    movq devicesimFiller(%rip), %xmm15
    punpcklqdq %xmm15, %xmm15
    mov %rsp, %r10
1:  movups %xmm15, -16(%r10)
    movups %xmm15, -32(%r10)
    movups %xmm15, -48(%r10)
    movups %xmm15, -64(%r10)
    sub $64, %r10
    cmp %r11, %r10
    ja 1b
    lea -128(%rsp), %r11
    mov %r11, devicesimUnfilled(%rip)
    ret
)");
#endif
