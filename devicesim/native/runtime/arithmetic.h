// Signed arithmetic. The block notes where it wraps, and a twin goes on from there with the exact value's stand-in.
#pragma once
#include "block.h"

namespace devicesim::runtime {
inline int64_t PlaceOf(const Exchange& exchange, int32_t site) {
    int64_t place = 0;
    while (place < exchange.wrapCount && exchange.wraps[place].site != site) place++;
    return place;
}

template <class T> [[gnu::noinline]] T Follow(Operation operation, T left, T right, uintptr_t frame) {
    Exchange& exchange = current->block->exchange;
    StandIns* standIns = current->standIns.get();
    Exact exact, one = standIns ? standIns->ValueOf(left) : left, other = standIns ? standIns->ValueOf(right) : right;
    Compute(operation, one, other, &exact);
    if (one != left || other != right) return standIns->For<T>(exact);
    if (T(exact) == exact) return T(exact);
    int32_t site = Visit(frame);
    int64_t place = PlaceOf(exchange, site);
    if (current->role == Role::OWN && place == exchange.wrapCount && place < MOST_WRAPS) {
        exchange.wraps[exchange.wrapCount++] = {site, operation, 8 * sizeof(T), left, right, false};
        Yield(Request::FORK_FOR_WRAP);
    }
    Execution& self = *current;
    if (self.role != Role::WRAP_TWIN || place < self.firstWrap) return T(exact);
    if (self.firstWrap == 0 && place < exchange.wrapCount) exchange.wraps[place].fresh = true;
    return self.standIns->For<T>(exact);
}

template <class T> [[gnu::always_inline]] inline T Signed(Operation operation, T left, T right) {
    T result;
    bool fits = Compute(operation, left, right, &result);
    const Execution* self = current;
    if (!self || !(self->role == Role::WRAP_TWIN || (self->role == Role::OWN && !fits))) return result;
    return Follow(operation, left, right, uintptr_t(__builtin_frame_address(0)));
}
}
