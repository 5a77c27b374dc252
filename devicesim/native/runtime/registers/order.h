// The order of accesses within a vector function. Only a barrier gives any, or a register: both accesses use the same
// one, or a store's value has waited for a load. Loads are taken to finish in their order (inferred).
#pragma once
#include "machine.h"

namespace devicesim::reg {
inline bool Stores(uint8_t accessor) { return accessor & (VECTOR_STORE | SCALAR_STORE); }

class OrderCheck {
public:
    explicit OrderCheck(Machine& machine)
        : machine_(machine), touches_(machine.touches), storesAwaited_(touches_.size() + 1) {
        if (lastStore_.size() < size_t(machine.context.size))
            lastStore_.resize(machine.context.size), lastLoad_ = lastStore_;
    }

    // Touches are numbered from 1 here.
    void Run() {
        for (uint32_t number = 1; number <= touches_.size(); number++) {
            const Touch& touch = touches_[number - 1];
            if (!touch.accessor) Separate(touch.variant, number);
            else Check(touch, number);
        }
        for (const Touch& touch : touches_)
            if (touch.start < touch.stop) Mark(touch, 0);
    }

private:
    uint32_t& Fence(uint8_t earlier, uint8_t later) { return fences_[__builtin_ctz(earlier)][__builtin_ctz(later)]; }

    void Separate(uint8_t variant, uint32_t number) {
        for (int earlier = 1; earlier < 16; earlier *= 2)
            for (int later = 1; later < 16; later *= 2)
                if (variant & earlier && variant >> 4 & later) Fence(earlier, later) = number;
        // Stores that the loads so far have waited for are then done too.
        if (variant & VECTOR_LOAD && variant >> 4 & VECTOR_STORE)
            Fence(VECTOR_STORE, VECTOR_STORE) = std::max(Fence(VECTOR_STORE, VECTOR_STORE), awaitedByLoads_);
    }

    void Check(const Touch& touch, uint32_t number) {
        if (touch.accessor == VECTOR_LOAD)
            awaitedByLoads_ = std::max(awaitedByLoads_, Fence(VECTOR_STORE, VECTOR_LOAD));
        if (touch.start < touch.stop) {
            Against(lastStore_, touch);
            if (Stores(touch.accessor)) Against(lastLoad_, touch);
            Mark(touch, number);
        }
        storesAwaited_[number] = awaitedByLoads_;
    }

    void Mark(const Touch& touch, uint32_t number) {
        uint32_t* last = (Stores(touch.accessor) ? lastStore_ : lastLoad_).data();
        std::fill(last + touch.start, last + touch.stop, number);
    }

    void Against(const std::vector<uint32_t>& last, const Touch& touch) {
        uint32_t any = 0;
        for (int32_t at = touch.start; at < touch.stop; at++) any |= last[at];
        for (int32_t start = touch.start, stop; any && start < touch.stop; start = stop) {
            const uint32_t number = last[start];
            for (stop = start + 1; stop < touch.stop && last[stop] == number;) stop++;
            if (!number || IsOrdered(number, touch)) continue;
            const Touch& earlier = touches_[number - 1];
            int64_t missing = earlier.accessor | touch.accessor << 4;
            machine_.Tell(Note::UNORDERED, touch.site, missing << 32 | earlier.site, touch.buffer.number, start, stop);
        }
    }

    bool IsOrdered(uint32_t number, const Touch& later) {
        const Touch& earlier = touches_[number - 1];
        if (number < Fence(earlier.accessor, later.accessor)) return true;
        const uint8_t both = earlier.accessor | later.accessor;
        if (earlier.accessor == SCALAR_LOAD && number + machine_.touchesBefore <= later.load) return true;
        if (both & (SCALAR_STORE | SCALAR_LOAD)) return !(both & (VECTOR_STORE | VECTOR_LOAD));
        if (earlier.name == later.name || earlier.author == later.author) {
            if (later.accessor == VECTOR_LOAD) awaitedByLoads_ = std::max(awaitedByLoads_, number + 1);
            return true;
        }
        if (later.load <= machine_.touchesBefore) return false;
        const uint32_t load = later.load - machine_.touchesBefore;
        return earlier.accessor == VECTOR_LOAD ? number <= load : number < storesAwaited_[load];
    }

    Machine& machine_;
    const std::vector<Touch>& touches_;
    uint32_t fences_[4][4] = {};           // by the earlier and the later accessor: all below this number are done
    uint32_t awaitedByLoads_ = 0;          // stores below this number
    std::vector<uint32_t> storesAwaited_;  // that number, at each load
    static inline std::vector<uint32_t> lastStore_, lastLoad_;  // by byte; zero between two checks
};
}
