// TPipe, TBufPool and the other ways in which a kernel lays its memory out.
#pragma once
#include <utility>

#include "../../isa/ascend950_records.h"
#include "../scalars.h"
#include "queues.h"
#include "spilling.h"

namespace AscendC {
using TEventID = int8_t;

// What a TPipe and a TBufPool have in common.
struct Allocator_ {
    isa_::Object self_;

    template <class Queue> bool InitBuffer(Queue& queue, uint8_t buffers, uint32_t length) {
        return isa_::init_queue(self_, queue.Self_(), buffers, length), true;
    }
    template <TPosition position> bool InitBuffer(TBuf<position>& buffer, uint32_t length) {
        return buffer.slot_ = isa_::init_buffer(self_, position, length), true;
    }
    template <class Queue, class A, class B, class... More>
    bool InitBuffer(Queue& queue, const Std::tuple<A, B>& first, const More&... more) {
        uint32_t index = 0;
        auto place = [&](const auto& each) {
            queue.InitBufHandle(this, index++, nullptr, Std::get<0>(each), Std::get<1>(each));
        };
        return place(first), (place(more), ...), true;
    }
    template <class Pool> bool InitBufPool(Pool& pool, uint32_t length) {
        return pool.self_ = isa_::make_pool(self_, Pool::poolPos, length, Pool::bufIDSize), true;
    }
    template <class Pool, class Shared> bool InitBufPool(Pool& pool, uint32_t length, Shared& shared) {
        return pool.self_ = isa_::share_pool(shared.self_, length, Pool::bufIDSize), true;
    }
};

template <TPosition position, uint32_t buffers = 4> struct TBufPool : Allocator_ {
    static constexpr TPosition poolPos = position;
    static constexpr uint32_t bufIDSize = buffers;
    void Reset() { isa_::reset_pool(self_); }
};

// Kernels make several of these and copy them. A copy goes on from the same addresses.
struct TPipe : Allocator_, Spilling_ {
    static inline TPipe* current_;
    TPipe* outer_ = current_;

    TPipe() : Allocator_{isa_::make_pipe()} { current_ = this; }
    TPipe(const TPipe& other) : Allocator_{isa_::copy_pipe(other.self_)}, Spilling_(other) {}
    TPipe& operator=(const TPipe& other) {
        isa_::drop_pipe(std::exchange(self_, isa_::copy_pipe(other.self_)));
        return *this;
    }
    ~TPipe() {
        isa_::drop_pipe(self_);
        if (current_ == this) current_ = outer_;
    }

    void Init() { isa_::init_pipe(self_); }
    void Reset() { isa_::reset_pipe(self_); }
    void Destroy() { isa_::destroy_pipe(self_); }
    void DestroyWithoutPipeAll() { isa_::init_pipe(self_); }

    template <TPosition position> TBuffAddr GetAbsAddr(int32_t address, int32_t length) const {
        return {uint32_t(length), uint32_t(address), nullptr, uint8_t(position)};
    }
    template <TPosition position, class T> LocalTensor<T> GetAbsAddr(int32_t address, int32_t size) const {
        return LocalTensor<T>(position, address, size);
    }

#if __NPU_ARCH__ == 3510
    uint8_t AllocMutexID() { return isa_::allocate_mutex(); }
    void ReleaseMutexID(uint8_t id) { isa_::release_mutex(id); }
#endif

    TEventID FetchEventID(HardEvent event) { return isa_::fetch_event_id(event, false); }
    template <HardEvent event> TEventID FetchEventID() { return FetchEventID(event); }
    template <HardEvent event> TEventID AllocEventID() { return isa_::fetch_event_id(event, true); }
    template <HardEvent event> void ReleaseEventID(TEventID id) { isa_::release_event_id(event, id); }
};

constexpr TPosition GetDefaultPosition(Hardware memory) {
    using enum TPosition;
    constexpr TPosition positions[] = {MAX, VECCALC, A1, A2, B2, CO1, C2, C2PIPE2GM, MAX};
    return positions[int(memory)];
}
constexpr Hardware GetPhyType(TPosition position) {
    using enum Hardware;
    constexpr Hardware memories[] = {GM, L1, L0A, L1, L0B, L1, BIAS, L0C, GM, UB, UB, UB, L1, L1, FIXBUF, UB, MAX};
    return memories[int(position)];
}
constexpr bool PhyPosIsGM(TPosition position) { return GetPhyType(position) == Hardware::GM; }
constexpr bool PhyPosIsUB(TPosition position) { return GetPhyType(position) == Hardware::UB; }
constexpr bool PhyPosIsL1(TPosition position) { return GetPhyType(position) == Hardware::L1; }
constexpr bool PhyPosIsL0C(TPosition position) { return GetPhyType(position) == Hardware::L0C; }

template <Hardware memory = Hardware::UB> struct LocalMemAllocator {
    uint32_t top_ = 0;
    uint32_t GetCurAddr() const { return top_; }
    template <TPosition position, class T> LocalTensor<T> Alloc(uint32_t size) {
        return LocalTensor<T>(position, std::exchange(top_, top_ + AlignUp(size * sizeof(T) >> isHalfByte_<T>, 32)),
                              size);
    }
    template <class Trait> LocalTensor<Trait> Alloc(const typename Trait::LiteLayoutType& layout = {}) {
        uint32_t length = AlignUp(layout.GetSize() * sizeof(PrimT<Trait>), 32);
        return LocalTensor<Trait>(std::exchange(top_, top_ + length), layout);
    }
    template <TPosition position, class T, uint32_t size> LocalTensor<T> Alloc() { return Alloc<position, T>(size); }
    template <class T> LocalTensor<T> Alloc(uint32_t size) { return Alloc<GetDefaultPosition(memory), T>(size); }
    template <class T, uint32_t size> LocalTensor<T> Alloc() { return Alloc<T>(size); }
};

template <class T, TPosition position> bool PopStackBuffer(LocalTensor<T>& tensor) {
    return tensor = LocalTensor<T>(isa_::spare_memory(position)), true;
}
}

inline AscendC::TPipe* GetTPipePtr() { return AscendC::TPipe::current_; }
namespace AscendC {
using ::GetTPipePtr;
}
