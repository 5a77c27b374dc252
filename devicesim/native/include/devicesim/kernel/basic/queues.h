// Queues and plain buffers.
#pragma once
#include "tensors.h"

namespace AscendC {
// It only lets the toolkit work things out sooner.
struct TQueConfig {
    bool nd2nz = false, nz2nd = false, scmBlockGroup = false;
    uint32_t bufferLen = 0, bufferNumber = 0, consumerSize = 0;
    TPosition consumer[8] = {};
    bool enableStaticEvtId = false, enableLoopQueue = false;
};

template <TPosition from, TPosition to, int32_t depth, auto mask = 0> struct TQueBind {
    mutable isa_::Object self_;
    isa_::Object Self_() const { return self_.handle ? self_ : self_ = isa_::make_queue(from, to, depth); }

    template <class T> LocalTensor<T> AllocTensor() { return LocalTensor<T>(isa_::alloc_tensor(Self_())); }
    template <class T> void AllocTensor(LocalTensor<T>& tensor) { tensor = AllocTensor<T>(); }
    template <class T> bool EnQue(const LocalTensor<T>& tensor) { return isa_::enque(Self_(), tensor), true; }
    template <TPosition src, TPosition dst, class T> bool EnQue(const LocalTensor<T>& tensor) {
        return isa_::enque_between(Self_(), tensor, src, dst), true;
    }
    template <class T> LocalTensor<T> DeQue() { return LocalTensor<T>(isa_::deque(Self_())); }
    template <class T> void DeQue(LocalTensor<T>& tensor) {
        if constexpr (depth == 0) isa_::deque_in_place(Self_(), tensor);
        else tensor = DeQue<T>();
    }
    template <TPosition src, TPosition dst, class T> LocalTensor<T> DeQue() {
        return LocalTensor<T>(isa_::deque_between(Self_(), src, dst));
    }
    void DeQue() { isa_::deque(Self_()); }
    template <class T> void FreeTensor(const LocalTensor<T>& tensor) { isa_::free_tensor(Self_(), tensor); }
    void InitStartBufHandle(TBufHandle, uint8_t, uint32_t) {}
    template <class Pool>
    void InitBufHandle(Pool* pool, uint32_t index, TBufHandle, uint32_t address, uint32_t length) {
        isa_::place_in_queue(pool->self_, Self_(), index, address, length);
    }
    void FreeAllEvent() { isa_::free_all_event(Self_()); }

    int32_t GetTensorCountInQue() { return isa_::tensors_in_queue(Self_()); }
    bool HasTensorInQue() { return GetTensorCountInQue(); }
    bool VacantInQue() { return GetTensorCountInQue() < depth; }
    bool HasIdleBuffer() { return isa_::has_idle_buffer(Self_()); }
};

// Where the data in a queue at `position` comes from, and where it goes.
constexpr TPosition SourceOf_(TPosition position) {
    using enum TPosition;
    if (position == A2 || position == B2 || position == C2 || position == C2PIPE2GM) return A1;
    return position == VECOUT || position == VECCALC || position == CO1 ? position : GM;
}
constexpr TPosition TargetOf_(TPosition position) {
    return position == TPosition::VECOUT || position == TPosition::CO1 ? TPosition::GM : position;
}
template <TPosition position, int32_t depth, auto mask = 0>
struct TQue : TQueBind<SourceOf_(position), TargetOf_(position), depth, mask> {};

template <TPosition position = TPosition::VECCALC> struct TBuf {
    isa_::Slot slot_ = {};

    template <class T> LocalTensor<T> Get() const {
        if (!slot_.value) isa_::use_empty_buffer();
        return LocalTensor<T>(slot_);
    }
    template <class T> LocalTensor<T> Get(uint32_t size) const { return GetWithOffset<T>(size, 0); }
    template <class T> LocalTensor<T> GetWithOffset(uint32_t size, uint32_t offset) const {
        auto tensor = Get<uint8_t>()[offset].template ReinterpretCast<T>();
        tensor.SetSize(size);
        if (tensor.stop_ > slot_.stop) isa_::get_past_buffer(tensor);
        return tensor;
    }

    void InitStartBufHandle(TBufHandle, uint8_t, uint32_t) {}
    template <class Pool> void InitBufHandle(Pool* pool, uint32_t, TBufHandle, uint32_t address, uint32_t length) {
        slot_ = isa_::place_buffer(pool->self_, position, address, length);
    }

    // A TBuf has one buffer and no flags, so the queue's calls only hand that out.
    template <class T> LocalTensor<T> AllocTensor() const { return Get<T>(); }
    template <class T> LocalTensor<T> DeQue() const { return Get<T>(); }
    template <class T> void EnQue(const LocalTensor<T>&) const {}
    template <class T> void FreeTensor(const LocalTensor<T>&) const {}
};
}
