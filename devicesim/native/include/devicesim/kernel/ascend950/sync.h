// The 950's mutexes and scalar atomics.
#pragma once
#include "../../isa/ascend950_records.h"
#include "../basic/sync.h"

namespace AscendC {
using MutexID = uint8_t;
struct Mutex {
    template <pipe_t pipe> static void Lock(MutexID id) { isa_::lock_mutex(pipe, id); }
    template <pipe_t pipe> static void Unlock(MutexID id) { isa_::unlock_mutex(pipe, id); }
};
inline MutexID AllocMutexID() { return isa_::allocate_mutex(); }
inline void ReleaseMutexID(MutexID id) { isa_::release_mutex(id); }

template <int count = 1> void Nop() {
    if (count > 0) PipeBarrier<PIPE_ALL>();
}

template <class T> T Update_(isa_::Update update, T* address, T value, isa_::Operand expected = {}) {
    GlobalTensor<T> element;
    element.SetGlobalBuffer(address);
    return isa_::FromBits<T>(isa_::update_atomically(update, element, isa_::Scalar(value), expected));
}
template <class T> T AtomicAdd(T* address, T value) { return Update_(isa_::Update::ADD, address, value); }
template <class T> T AtomicMax(T* address, T value) { return Update_(isa_::Update::MAX, address, value); }
template <class T> T AtomicMin(T* address, T value) { return Update_(isa_::Update::MIN, address, value); }
template <class T> T AtomicExch(T* address, T value) { return Update_(isa_::Update::EXCHANGE, address, value); }
template <class T> T AtomicCas(T* address, T expected, T value) {
    return Update_(isa_::Update::EXCHANGE, address, value, isa_::Scalar(expected));
}
}
