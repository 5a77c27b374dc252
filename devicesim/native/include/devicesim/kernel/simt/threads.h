// Calling a function in many threads, and what a thread knows of its place.
#pragma once
#include "../../isa/compiled_records.h"
#include "../../isa/simt_records.h"
#include "../language.h"
#include "../system.h"
#include "requests.h"

// build/simt_source.py reads these marks from the preprocessed source, and removes them.
#undef __ubuf__
#define __ubuf__ __attribute__(())
#define __simt_vf__ __attribute__((, ))
#define __launch_bounds__(...) __attribute__((devicesim_bound(__VA_ARGS__)))
#define LAUNCH_BOUND __launch_bounds__
#define __simt_callee__
#define __callee__
#define __maxnreg__(count)
#define __align__(bytes) __attribute__((aligned(bytes)))

namespace cce {
struct dim3 {
    uint32_t x, y, z;
    constexpr dim3(uint32_t x = 1, uint32_t y = 1, uint32_t z = 1) : x(x), y(y), z(z) {}
};
}
using cce::dim3;

inline dim3 threadIdx, blockDim, blockIdx, gridDim;
constexpr int32_t warpSize = devicesim::simt::WARP;

namespace devicesim::simt {
[[gnu::no_sanitize_thread, gnu::no_sanitize_coverage, gnu::no_instrument_function]] inline uint64_t Ask(
    Asks what, uint64_t a = 0, uint64_t b = 0, uint64_t c = 0, uint64_t d = 0) {
    if (!inThread) isa::lack(devicesim_text("a function of threads outside a SIMT function"));
    Question question = {a, b, c, d};
    isa::Slot answer;
    devicesim_ask(isa::Opcode(what), isa::Effect::PRIVATE, &question, sizeof question, &answer);
    return answer.value;
}

template <class T> [[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] uint64_t BitsOf(T value) {
    static_assert(sizeof(T) <= 8);
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof(T));
    return bits;
}

inline uint32_t Rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
inline uint32_t Count() { return blockDim.x * blockDim.y * blockDim.z; }
inline dim3 Place(uint32_t rank, dim3 size) { return {rank % size.x, rank / size.x % size.y, rank / size.x / size.y}; }

// It is not in the record, since the block's twin has its own, whose arguments show what is junk.
inline const void* calling;

template <class Body> void Serve() {
    for (inThread = true;; (*(const Body*)calling)()) threadIdx = Place(Ask(Asks::NEXT_THREAD), blockDim);
}

template <class Body> void Run(dim3 threads, const Body& body) {
    // build/library.py looks for this, and gives the kernel the library of threads.
    asm(".ident \"devicesim_needs_threads\"");
    calling = &body, blockDim = threads;
    isa::simt_call(int64_t(&Serve<Body>), threads.x, threads.y, threads.z);
}

// Before the entry, since the scalar unit may read these too.
inline void BeginBlock() { blockIdx = {uint32_t(AscendC::GetBlockIdx()), 0, 0}, gridDim = uint32_t(block_num); }

// The scalar unit converts the arguments, and threads get copies.
template <auto function, class... P> void Call(void (*)(P...), dim3 threads, std::type_identity_t<P>... arguments) {
    if constexpr (g_coreType == AscendC::AIV) Run(threads, [&] { function(arguments...); });
}

// One block of a kernel that is SIMT throughout. `body` calls its entry.
template <class Body> void RunBlock(const dim3 gridAndThreads[2], const Body& body) {
    gridDim = gridAndThreads[0], blockIdx = Place(block_idx, gridDim);
    Run(gridAndThreads[1], body);
}

// At the start of each SIMT function.
[[gnu::no_sanitize_thread]] inline void CheckBound(uint32_t bound) {
    if (!inThread) isa::refuse(devicesim_text("a SIMT function is called without asc_vf_call"));
    if (threadIdx.x + threadIdx.y + threadIdx.z == 0 && Count() > bound) isa::past_launch_bound(Count(), bound);
}

// What takes the place of a variable that is declared `__ubuf__`, and of an `extern` one.
template <class T> T& StaticUb(int64_t number, const char* name) {
    return *(T*)isa::static_ub(number, sizeof(T), devicesim_text(name));
}
template <class T> T& DynamicUb(const char* name) { return *(T*)isa::dynamic_ub(devicesim_text(name)); }
}

template <auto function, class... A> void asc_vf_call(dim3 threads, A&&... arguments) {
    devicesim::simt::Call<function>(function, threads, std::forward<A>(arguments)...);
}

inline void asc_syncthreads() { devicesim::simt::Ask(devicesim::simt::Asks::BARRIER); }
inline void asc_threadfence() { devicesim::simt::Ask(devicesim::simt::Asks::FENCE, true); }
inline void asc_threadfence_block() { devicesim::simt::Ask(devicesim::simt::Asks::FENCE, false); }
inline void __syncthreads() { asc_syncthreads(); }
inline void __sync_workitems() { asc_syncthreads(); }
inline void __threadfence() { asc_threadfence(); }
inline void __threadfence_block() { asc_threadfence_block(); }
inline void asc_nop() {}
