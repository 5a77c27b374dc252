// Cooperative groups: the block, and parts of a warp. It comes with simt_api/cooperative_groups.h.
#pragma once
#include "integers.h"
#include "warps.h"

namespace cooperative_groups {
enum class group_type : unsigned { thread_block_type, tiled_group_type, coalesced_group_type };

class thread_group {
public:
    // The lanes of `mask`, as part `part` of `parts`. With no mask it is the whole block.
    thread_group(group_type type, uint32_t mask, uint32_t part = 0, uint32_t parts = 1)
        : type_(type), mask_(mask), part_(part), parts_(parts) {}

    group_type get_type() const { return type_; }
    unsigned long long size() const { return mask_ ? __popc(mask_) : devicesim::simt::Count(); }
    unsigned long long num_threads() const { return size(); }
    unsigned long long thread_rank() const { return mask_ ? __popc(mask_ & lanemask_lt()) : devicesim::simt::Rank(); }
    unsigned meta_group_rank() const { return part_; }
    unsigned meta_group_size() const { return parts_; }
    void sync() const { mask_ ? void(asc_activemask()) : asc_syncthreads(); }

    template <class T> T shfl(T value, int rank) const { return From_(value, rank % size()); }
    template <class T> T shfl_up(T value, unsigned delta) const { return From_(value, thread_rank() - delta); }
    template <class T> T shfl_down(T value, unsigned delta) const { return From_(value, thread_rank() + delta); }
    template <class T> T shfl_xor(T value, unsigned mask) const { return From_(value, thread_rank() ^ mask); }
    int any(int holds) const { return (asc_ballot(holds) & mask_) != 0; }
    int all(int holds) const { return !any(!holds); }
    unsigned ballot(int holds) const {
        unsigned lanes = asc_ballot(holds), ranks = 0;
        for (unsigned rank = 0; rank < size(); rank++) ranks |= (lanes >> Lane_(rank) & 1) << rank;
        return ranks;
    }

    thread_group Tile_(unsigned width, group_type type) const {
        unsigned part = thread_rank() / width, mask = 0;
        for (unsigned rank = part * width; rank < (part + 1) * width && (rank < size() || !mask_); rank++)
            mask |= 1u << Lane_(rank);
        return {type, mask, part, unsigned(size() + width - 1) / width};
    }
    thread_group Side_(bool holds) const {
        unsigned lanes = asc_ballot(holds);
        return {group_type::coalesced_group_type, mask_ & (holds ? lanes : ~lanes), holds, 2};
    }

private:
    unsigned Lane_(unsigned rank) const {
        if (!mask_) return rank % warpSize;
        unsigned rest = mask_;
        while (rank--) rest &= rest - 1;
        return __ffs(rest) - 1;
    }
    template <class T> T From_(T value, unsigned long long rank) const {
        return devicesim::simt::FromLane(value, rank < size() ? Lane_(rank) : laneid());
    }

    group_type type_;
    uint32_t mask_, part_, parts_;
};
using tiled_group = thread_group;
using coalesced_group = thread_group;

struct thread_block : thread_group {
    thread_block() : thread_group(group_type::thread_block_type, 0) {}
    static void sync() { asc_syncthreads(); }
    static unsigned thread_rank() { return devicesim::simt::Rank(); }
    static unsigned size() { return devicesim::simt::Count(); }
    static unsigned num_threads() { return size(); }
    static dim3 group_index() { return blockIdx; }
    static dim3 thread_index() { return threadIdx; }
    static dim3 dim_threads() { return blockDim; }
    static dim3 group_dim() { return blockDim; }
};

template <unsigned width, class Parent = void> struct thread_block_tile : thread_group {
    static_assert(width && width <= warpSize && !(width & (width - 1)), "a tile has 1, 2, 4, 8, 16 or 32 threads");
    thread_block_tile(const thread_group& tile) : thread_group(tile) {}
    static constexpr unsigned long long size() { return width; }
    static constexpr unsigned long long num_threads() { return width; }
};

inline thread_block this_thread_block() { return {}; }
inline coalesced_group coalesced_threads() { return {group_type::coalesced_group_type, asc_activemask()}; }
inline coalesced_group binary_partition(const thread_group& group, bool holds) { return group.Side_(holds); }
inline thread_group tiled_partition(const thread_group& parent, unsigned width) {
    bool coalesced = parent.get_type() == group_type::coalesced_group_type;
    return parent.Tile_(width, coalesced ? parent.get_type() : group_type::tiled_group_type);
}
template <unsigned width, class Parent> thread_block_tile<width, Parent> tiled_partition(const Parent& parent) {
    return tiled_partition(parent, width);
}
}
