// GroupBarrier: one group of blocks waits for another. As in the toolkit, they count in global memory.
#pragma once
#include "../constants.h"
#include "../language.h"
#include "copies.h"
#include "sync.h"
#include "uncached.h"

namespace AscendC {
enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

template <PipeMode mode> class GroupBarrier {
    static_assert(mode == PipeMode::MTE3_MODE, "a GroupBarrier takes only MTE3_MODE");
    // Each block has a line of the workspace, with a count of arrivals and one of completed waits.
    static constexpr uint32_t LINE = 512, ARRIVALS = 0, WAITS = 64, MOST_BLOCKS = 50;
    GM_ADDR workspace_;
    uint32_t arrivers_, waiters_, round_ = 0;
    bool arrived_ = false;
    LocalTensor<int32_t> ones_{TPosition::VECCALC, TOTAL_UB_SIZE - MOST_BLOCKS * 32, MOST_BLOCKS * 8};

    void Await(uint32_t counter, uint32_t index, uint32_t count) {
        while (ReadGmByPassDCache((uint32_t*)(workspace_ + index * LINE + counter)) < count) {
        }
    }
    // What the pipe has copied out before is there by then (inferred from the toolkit's example).
    void Count(uint32_t counter) {
        GlobalTensor<int32_t> counts;
        counts.SetGlobalBuffer((int32_t*)(workspace_ + counter));
        isa_::order_pipes(HardEvent::S_MTE3);
        PipeBarrier<PIPE_MTE3>();
        SetAtomicAdd<int32_t>();
        DataCopyPad(counts, ones_, DataCopyExtParams(max(arrivers_, waiters_), 4, 0, LINE - 4, 0));
        SetAtomicNone();
    }

public:
    GroupBarrier(GM_ADDR workspace, uint32_t arrivers, uint32_t waiters)
        : workspace_(workspace), arrivers_(arrivers), waiters_(waiters) {
        for (uint32_t block = 0; g_coreType == AIV && block < MOST_BLOCKS; block++) ones_.SetValue(8 * block, 1);
    }
    void Arrive(uint32_t index) {
        if (g_coreType != AIV) return;
        if (round_) Await(WAITS, index, round_ * waiters_);
        Count(ARRIVALS);
        round_++, arrived_ = true;
    }
    void Wait(uint32_t index) {
        if (g_coreType != AIV) return;
        round_ += !arrived_, arrived_ = false;
        Await(ARRIVALS, index, round_ * arrivers_);
        Count(WAITS);
    }
    uint64_t GetWorkspaceLen() const { return max(arrivers_, waiters_) * LINE; }
};
}
