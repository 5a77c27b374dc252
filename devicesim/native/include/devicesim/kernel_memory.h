// Tensors, queues, copies and synchronisation.
#pragma once
#include "kernel_frame.h"

// A struct of parameters, which packs itself as the class of the same name in devicesim.asc.
#define DEVICESIM_PACK(name, ...) void Pack(devicesim::Packer& to) const { to.Make(#name, __VA_ARGS__); }

namespace AscendC {
enum class TPosition { GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, MAX, LCM = VECCALC };
using QuePosition = TPosition;
enum class HardEvent : uint8_t {
    MTE2_MTE1, MTE1_MTE2, MTE1_M, M_MTE1, MTE2_V, V_MTE2, MTE3_V, V_MTE3, M_V, V_M, V_V, MTE3_MTE1, MTE1_MTE3, MTE1_V,
    MTE2_M, M_MTE2, V_MTE1, M_FIX, FIX_M, MTE3_MTE2, MTE2_MTE3, S_V, V_S, S_MTE2, MTE2_S, S_MTE3, MTE3_S
};
enum class CacheLine { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum class CacheMode { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL };
enum class CacheRwMode { READ = 1, WRITE, RW };
enum class MemDsbT { ALL, DDR, UB, SEQ };
enum class PaddingMode { Normal };
using TEventID = int8_t;

// What `tensor(i)` gives: it reads or writes one element, depending on its use.
template <class Tensor, class T> struct Element {
    Tensor tensor;
    uint64_t index;
    operator T() const { return tensor.GetValue(index); }
    T operator=(T value) { tensor.SetValue(index, value); return value; }
    T operator=(const Element& other) { return *this = T(other); }
    T operator+=(T value) { return *this = T(*this) + value; }
    T operator-=(T value) { return *this = T(*this) - value; }
};

template <class T> struct LocalTensor {
    using PrimType = T;
    int64_t handle_ = 0, address_ = 0, stop_ = 0;
    LocalTensor() = default;
    template <class Formula> requires requires { typename Formula::IsFormula_; } void operator=(const Formula& formula) const { formula.Into(*this); }
    explicit LocalTensor(const devicesim::Reply& r) : handle_(r.handle), address_(r.value), stop_(r.value + r.length) {}
    LocalTensor(TPosition position, uint32_t address, uint32_t size)
        : LocalTensor(devicesim::Call("LocalTensor", devicesim::Type<T>{}, devicesim::Enum("TPosition", position), address, size)) {}
    DEVICESIM_PLAIN void Pack(devicesim::Packer& to) const { to.Add(devicesim::LOCAL, address_, handle_, devicesim::typeName<T>); }
    // Addresses in UB have 32 bits, so a negative offset that went through an unsigned type still works.
    LocalTensor operator[](uint32_t offset) const { auto view = *this; view.address_ = int32_t(address_ + offset * sizeof(T)); return view; }
    Element<LocalTensor, T> operator()(uint32_t index) const { return {*this, index}; }
    T GetValue(uint32_t index) const { return devicesim::As<T>(devicesim::Call(".get_value", (*this)[index], 0)); }
    template <class U> void SetValue(uint32_t index, U value) const { devicesim::Call(".set_value", (*this)[index], 0, T(value)); }
    template <class U> LocalTensor<U> ReinterpretCast() const {
        LocalTensor<U> view;
        view.handle_ = handle_, view.address_ = address_, view.stop_ = stop_;
        return view;
    }
    uint64_t GetPhyAddr(uint32_t offset = 0) const { return devicesim::Call("local_pointer", (*this)[offset]).value; }
    uint32_t GetSize() const { return GetLength() / sizeof(T); }
    uint32_t GetLength() const { return stop_ - address_; }
    void SetSize(uint32_t size) { SetBufferLen(size * sizeof(T)); }
    void SetBufferLen(uint32_t length) { stop_ = address_ + length; }
    int32_t GetPosition() const { return devicesim::Call(".get_position", *this).value; }
    int32_t GetUserTag() const { return devicesim::Call(".get_user_tag", *this).value; }
    void SetUserTag(int32_t tag) { devicesim::Call(".set_user_tag", *this, tag); }
    template <class U> void SetAddrWithOffset(LocalTensor<U>& source, uint32_t offset) { *this = source[offset].template ReinterpretCast<T>(); }
};

template <class T> struct GlobalTensor {
    using PrimType = T;
    T* address_ = nullptr;
    const void* origin_ = nullptr;  // tells which tensor a far offset has left
    uint64_t size_ = 0;
    DEVICESIM_PLAIN void Pack(devicesim::Packer& to) const { to.Add(devicesim::GLOBAL, int64_t(address_), int64_t(origin_), devicesim::typeName<T>); }
    void SetGlobalBuffer(T* address, uint64_t size = 0) { origin_ = address_ = address, size_ = size; }
    GlobalTensor operator[](uint64_t offset) const { return {address_ + offset, origin_, size_ > offset ? size_ - offset : 0}; }
    Element<GlobalTensor, T> operator()(uint64_t index) const { return {*this, index}; }
    T GetValue(uint64_t index) const { return devicesim::As<T>(devicesim::Call(".get_value", (*this)[index], 0)); }
    void SetValue(uint64_t index, T value) const { devicesim::Call(".set_value", (*this)[index], 0, value); }
    T* GetPhyAddr(uint64_t offset = 0) const { return address_ + offset; }
    uint64_t GetSize() const { return size_; }
    template <class U> GlobalTensor<U> ReinterpretCast() const { return {(U*)address_, origin_, size_ * sizeof(T) / sizeof(U)}; }
    template <CacheRwMode = CacheRwMode::RW> void SetL2CacheHint(CacheMode) {}
};

// A dynamic input or output. Its descriptor is the offset of the addresses, then each tensor's rank and dims.
template <class T> struct TensorDesc {
    uint64_t *shape_ = nullptr, rank_ = 0, index_ = 0;
    T* data_ = nullptr;
    void SetShapeAddr(uint64_t* shape) { shape_ = shape; }
    uint64_t GetDim() const { return rank_; }
    uint64_t GetIndex() const { return index_; }
    uint64_t GetShape(uint32_t axis) const { return shape_[axis]; }
    T* GetDataPtr() const { return data_; }
};
struct ListTensorDesc {
    uint64_t* words_;
    ListTensorDesc(void* data = nullptr, uint32_t = 0, uint32_t = 0) { Init(data); }
    void Init(void* data, uint32_t = 0, uint32_t = 0) { words_ = (uint64_t*)data; }
    uint32_t GetSize() const { return words_[1] >> 32; }
    template <class T> T* GetDataPtr(uint32_t index) const { return (T*)words_[words_[0] / 8 + index]; }
    template <class T> void GetDesc(TensorDesc<T>& desc, uint32_t index) const {
        const uint64_t* at = words_ + 1;
        for (uint32_t i = 0; i < index; i++) at += 1 + uint32_t(*at);
        desc.rank_ = uint32_t(*at), desc.index_ = index, desc.data_ = GetDataPtr<T>(index);
        for (uint32_t axis = 0; desc.shape_ && axis < desc.rank_; axis++) desc.shape_[axis] = at[1 + axis];
    }
};

// It only lets the toolkit work things out sooner.
struct TQueConfig {
    bool nd2nz = false, nz2nd = false, scmBlockGroup = false;
    uint32_t bufferLen = 0, bufferNumber = 0, consumerSize = 0;
    TPosition consumer[8] = {};
    bool enableStaticEvtId = false, enableLoopQueue = false;
};
template <TPosition from, TPosition to, int32_t depth, auto mask = 0> struct TQueBind {
    mutable int64_t handle_ = 0;
    void Pack(devicesim::Packer& packer) const {
        using devicesim::Enum;
        if (!handle_) handle_ = devicesim::Call("TQueBind", Enum("TPosition", from), Enum("TPosition", to), depth).handle;
        packer.Add(devicesim::OBJECT, handle_);
    }
    template <class T> LocalTensor<T> AllocTensor() { return LocalTensor<T>(devicesim::Call(".alloc_tensor", *this, devicesim::Type<T>{})); }
    template <class T> void AllocTensor(LocalTensor<T>& tensor) { tensor = AllocTensor<T>(); }
    template <class T> bool EnQue(const LocalTensor<T>& tensor) { devicesim::Call(".enque", *this, tensor); return true; }
    template <class T> LocalTensor<T> DeQue() { return LocalTensor<T>(devicesim::Call(".deque", *this, devicesim::Type<T>{})); }
    template <class T> void DeQue(LocalTensor<T>& tensor) { tensor = DeQue<T>(); }
    void DeQue() { DeQue<uint8_t>(); }
    template <TPosition src, TPosition dst, class T> bool EnQue(const LocalTensor<T>& tensor) { return devicesim::Call("enque_between", *this, tensor, src, dst).done; }
    template <TPosition, TPosition, class T> LocalTensor<T> DeQue() { return DeQue<T>(); }
    template <class T> void FreeTensor(const LocalTensor<T>& tensor) { devicesim::Call(".free_tensor", *this, tensor); }
    void FreeAllEvent() { devicesim::Call(".free_all_event", *this); }
    bool HasTensorInQue() { return devicesim::Call(".has_tensor_in_que", *this).value; }
    bool HasIdleBuffer() { return devicesim::Call(".has_idle_buffer", *this).value; }
    bool VacantInQue() { return devicesim::Call(".vacant_in_que", *this).value; }
    int32_t GetTensorCountInQue() { return devicesim::Call(".get_tensor_count_in_que", *this).value; }
};
template <TPosition position, int32_t depth, auto mask = 0> struct TQue : TQueBind<position, position, depth, mask> {};

template <TPosition position = TPosition::VECCALC> struct TBuf {
    mutable int64_t handle_ = 0;
    void Pack(devicesim::Packer& packer) const {
        if (!handle_) handle_ = devicesim::Call("TBuf", devicesim::Enum("TPosition", position)).handle;
        packer.Add(devicesim::OBJECT, handle_);
    }
    template <class T> LocalTensor<T> Get() const { return LocalTensor<T>(devicesim::Call(".get", *this, devicesim::Type<T>{})); }
    template <class T> LocalTensor<T> Get(uint32_t size) const { auto tensor = Get<T>(); tensor.SetSize(size); return tensor; }
    template <class T> LocalTensor<T> GetWithOffset(uint32_t size, uint32_t offset) const {
        return LocalTensor<T>(devicesim::Call(".get_with_offset", *this, size, offset, devicesim::Type<T>{}));
    }
    // A TBuf has one buffer and no flags, so the queue's calls only hand that out.
    template <class T> LocalTensor<T> AllocTensor() const { return Get<T>(); }
    template <class T> LocalTensor<T> DeQue() const { return Get<T>(); }
    template <class T> void EnQue(const LocalTensor<T>&) const {}
    template <class T> void FreeTensor(const LocalTensor<T>&) const {}
};

template <TPosition position, uint32_t buffers = 4> struct TBufPool {
    devicesim::Object self_{};
    template <class Queue> bool InitBuffer(Queue& queue, uint8_t count, uint32_t length) { return devicesim::Call(".init_buffer", self_, queue, count, length).done; }
    template <TPosition other> bool InitBuffer(TBuf<other>& buffer, uint32_t length) { return devicesim::Call(".init_buffer", self_, buffer, length).done; }
    template <class Pool> bool InitBufPool(Pool& pool, uint32_t length) { return pool.self_.handle = devicesim::Call(".part", self_, length).handle; }
    template <class Pool, class Shared> static bool InitBufPool(Pool& pool, uint32_t length, Shared& shared) {
        return pool.self_.handle = devicesim::Call(".alias", shared.self_, length).handle;
    }
    void Reset() { devicesim::Call(".reset", self_); }
};

// Kernels make several of these and copy them. Each lays buffers out from its own `top_`, in the block's one pipe.
struct TPipe;
inline TPipe* currentPipe_;
inline int livePipes_;
struct TPipe {
    devicesim::Object self_{devicesim::Call("pipe", livePipes_++ == 0).handle};
    int64_t top_ = 0;
    TPipe* outer_ = currentPipe_;
    TPipe() { currentPipe_ = this; }
    TPipe(const TPipe& other) : top_(other.top_) {}
    TPipe& operator=(const TPipe& other) { top_ = other.top_; return *this; }
    ~TPipe() { livePipes_--, currentPipe_ = currentPipe_ == this ? outer_ : currentPipe_; }
    template <class Queue> bool InitBuffer(Queue& queue, uint8_t buffers, uint32_t length) { top_ = devicesim::Call("init_buffer", top_, queue, buffers, length).value; return true; }
    template <TPosition position> bool InitBuffer(TBuf<position>& buffer, uint32_t length) { top_ = devicesim::Call("init_buffer", top_, buffer, length).value; return true; }
    template <class Pool> bool InitBufPool(Pool& pool, uint32_t length) {
        TBuf<> whole;
        pool.self_.handle = devicesim::Call("pool", top_, length).handle;
        return InitBuffer(whole, length);
    }
    template <class Pool, class Shared> bool InitBufPool(Pool& pool, uint32_t length, Shared& shared) { return Shared::InitBufPool(pool, length, shared); }
    void Init() { Reset(); }
    void Reset() { top_ = 0, devicesim::Call(".reset", self_); }
    void Destroy() { top_ = 0, devicesim::Call(".destroy", self_); }
    TEventID FetchEventID(HardEvent event) { return devicesim::Call(".fetch_event_id", self_, devicesim::Enum("HardEvent", event)).value; }
    template <HardEvent event> TEventID FetchEventID() { return FetchEventID(event); }
    template <HardEvent event> TEventID AllocEventID() { return devicesim::Call(".alloc_event_id", self_, devicesim::Enum("HardEvent", event)).value; }
    template <HardEvent event> void ReleaseEventID(TEventID id) { devicesim::Call(".release_event_id", self_, id, devicesim::Enum("HardEvent", event)); }
};
enum class Hardware : uint8_t { GM, UB };
template <Hardware = Hardware::UB> struct LocalMemAllocator {
    uint32_t top_ = 0;
    uint32_t GetCurAddr() const { return top_; }
    template <TPosition position, class T> LocalTensor<T> Alloc(uint32_t size) {
        return LocalTensor<T>(position, std::exchange(top_, top_ + AlignUp(size * sizeof(T), 32)), size);
    }
    template <TPosition position, class T, uint32_t size> LocalTensor<T> Alloc() { return Alloc<position, T>(size); }
    template <class T> LocalTensor<T> Alloc(uint32_t size) { return Alloc<TPosition::VECCALC, T>(size); }
    template <class T, uint32_t size> LocalTensor<T> Alloc() { return Alloc<T>(size); }
};
template <class T, TPosition position> bool PopStackBuffer(LocalTensor<T>& tensor) {
    tensor = LocalTensor<T>(devicesim::Call("pop_stack_buffer", devicesim::Type<T>{}));
    return true;
}

struct DataCopyParams {
    uint16_t blockCount = 1, blockLen = 0, srcStride = 0, dstStride = 0;
    DEVICESIM_PACK(DataCopyParams, blockCount, blockLen, srcStride, dstStride)
};
struct DataCopyExtParams {
    uint16_t blockCount = 1;
    uint32_t blockLen = 0;
    std::conditional_t<__NPU_ARCH__ == 2201, uint32_t, int64_t> srcStride = 0, dstStride = 0;
    uint32_t rsv = 0;
    DEVICESIM_PACK(DataCopyExtParams, blockCount, blockLen, srcStride, dstStride)
};
struct DataCopyPadParams {
    bool isPad = false;
    uint8_t leftPadding = 0, rightPadding = 0;
    uint64_t paddingValue = 0;
    DEVICESIM_PACK(DataCopyPadParams, isPad, leftPadding, rightPadding, paddingValue)
};
template <class T> struct DataCopyPadExtParams {
    bool isPad = false;
    uint8_t leftPadding = 0, rightPadding = 0;
    T paddingValue = {};
    DEVICESIM_PACK(DataCopyPadExtParams, devicesim::Type<T>{}, isPad, leftPadding, rightPadding, paddingValue)
};

#define DEVICESIM_COPY(To, From) \
    template <class T> void DataCopy(const To<T>& dst, const From<T>& src, uint32_t count) { devicesim::Call("data_copy", dst, src, count); } \
    template <class T> void DataCopy(const To<T>& dst, const From<T>& src, const DataCopyParams& params) { devicesim::Call("data_copy", dst, src, params); }
DEVICESIM_COPY(LocalTensor, GlobalTensor)
DEVICESIM_COPY(GlobalTensor, LocalTensor)
DEVICESIM_COPY(LocalTensor, LocalTensor)

// A bare list of four numbers means DataCopyParams and one of five the wider form, so each needs its constructor.
struct ExtParamsArgument : DataCopyExtParams {
    ExtParamsArgument(const DataCopyExtParams& params) : DataCopyExtParams(params) {}
    ExtParamsArgument(uint16_t count, uint32_t length, decltype(srcStride) src, decltype(srcStride) dst, uint32_t)
        : DataCopyExtParams{count, length, src, dst} {}
};
template <class T, PaddingMode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params, const DataCopyPadParams& pad) {
    devicesim::Call("data_copy_pad", dst, src, params, pad);
}
template <class T, PaddingMode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const ExtParamsArgument& params, const DataCopyPadExtParams<T>& pad) {
    devicesim::Call("data_copy_pad", dst, src, params, pad);
}
template <class T, PaddingMode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params) { devicesim::Call("data_copy_pad", dst, src, params); }
template <class T, PaddingMode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const ExtParamsArgument& params) { devicesim::Call("data_copy_pad", dst, src, params); }
template <class T> LocalTensor<T> TensorAt_(T* pointer) { return LocalTensor<T>(devicesim::Call("local_at", pointer)); }
template <class T, class Params, class Pad> void DataCopyPadGm2UBImpl(T* dst, T* src, const Params& params, const Pad& pad) {
    devicesim::Call("data_copy_pad", TensorAt_(dst), GlobalTensor<T>{src, src}, params, pad);
}
template <class T, class Params> void DataCopyPadUB2GMImpl(T* dst, T* src, const Params& params) {
    devicesim::Call("data_copy_pad", GlobalTensor<T>{dst, dst}, TensorAt_(src), params);
}
template <class T> void DataCopyGM2UBImpl(T* dst, T* src, const DataCopyParams& params) { DataCopy(TensorAt_(dst), GlobalTensor<T>{src, src}, params); }
template <class T> void DataCopyUB2GMImpl(T* dst, T* src, const DataCopyParams& params) { DataCopy(GlobalTensor<T>{dst, dst}, TensorAt_(src), params); }
template <class Tensor> void DumpTensor(const Tensor& tensor, uint32_t label, uint32_t count) { devicesim::Call("dump_tensor", tensor, label, count); }
template <class T, TPosition = TPosition::MAX> void SetPadValue(T value) { devicesim::Call("set_pad_value", value); }
template <class T> void InitOutput(GlobalTensor<T> dst, uint32_t count, devicesim::Same<T> value = 0) { devicesim::Call("fill_global", dst, count, value); }
template <class T> void InitGlobalMemory(const GlobalTensor<T>& dst, uint64_t count, devicesim::Same<T> value) {
    devicesim::Call("fill_global", dst, count, value), devicesim::Call("pipe_barrier", PIPE_MTE3);
}
template <class T> void Fill(const GlobalTensor<T>& dst, uint64_t count, devicesim::Same<T> value) { InitGlobalMemory(dst, count, value); }

template <class T> void SetAtomicAdd() { devicesim::Call("set_atomic_add", devicesim::Type<T>{}); }
template <class T> void SetAtomicMax() { devicesim::Call("set_atomic_max", devicesim::Type<T>{}); }
template <class T> void SetAtomicMin() { devicesim::Call("set_atomic_min", devicesim::Type<T>{}); }
template <class T> void SetAtomicType() { devicesim::Call("set_atomic_type", devicesim::Type<T>{}); }
inline void SetAtomicNone() { devicesim::Call("set_atomic_none"); }
inline void DisableDmaAtomic() { SetAtomicNone(); }

template <HardEvent event> void SetFlag(int32_t id) { devicesim::Call("set_flag", devicesim::Enum("HardEvent", event), id); }
template <HardEvent event> void WaitFlag(int32_t id) { devicesim::Call("wait_flag", devicesim::Enum("HardEvent", event), id); }
template <pipe_t pipe> void PipeBarrier() { devicesim::Call("pipe_barrier", pipe); }
template <MemDsbT> void DataSyncBarrier() { devicesim::Call("data_sync_barrier"); }
template <bool vectorOnly = true> void SyncAll() { devicesim::Call("sync_all", vectorOnly); }
template <bool vectorOnly = true> void SyncAll(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub, int32_t cores = 0) {
    devicesim::Call("sync_all", gm, ub, cores, vectorOnly);
}
template <uint8_t mode, pipe_t pipe> void CrossCoreSetFlag(uint16_t id) { devicesim::Call("cross_core_set_flag", id, mode, pipe); }
template <uint8_t mode = 0, pipe_t pipe = PIPE_S> void CrossCoreWaitFlag(uint16_t id) { devicesim::Call("cross_core_wait_flag", id, mode, pipe); }
template <bool vectorOnly = true> void IBSet(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub, int32_t block, int32_t id) {
    devicesim::Call("ib_set", gm, ub, block, id, vectorOnly);
}
template <bool vectorOnly = true> void IBWait(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub, int32_t block, int32_t id) {
    devicesim::Call("ib_wait", gm, ub, block, id, vectorOnly);
}
inline void WaitPreBlock(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub) { devicesim::Call("wait_pre_block", gm, ub); }
inline void NotifyNextBlock(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub) { devicesim::Call("notify_next_block", gm, ub); }
template <class T, CacheLine lines, DcciDst where = DcciDst::CACHELINE_OUT> void DataCacheCleanAndInvalid(const GlobalTensor<T>& dst) {
    using devicesim::Enum;
    if constexpr (lines == CacheLine::ENTIRE_DATA_CACHE) devicesim::Call("data_cache_clean_and_invalid", Enum("CacheLine", lines), Enum("DcciDst", where), 0);
    else devicesim::Call("data_cache_clean_and_invalid", Enum("CacheLine", lines), Enum("DcciDst", where), dst);
}
}

inline AscendC::TPipe* GetTPipePtr() { return AscendC::currentPipe_; }
namespace AscendC { using ::GetTPipePtr; }
inline void pipe_barrier(pipe_t pipe) { devicesim::Call("pipe_barrier", pipe); }
inline void set_flag(pipe_t from, pipe_t to, int id) { devicesim::Call("set_pipe_flag", from, to, id); }
inline void wait_flag(pipe_t from, pipe_t to, int id) { devicesim::Call("wait_pipe_flag", from, to, id); }
namespace AscendC {
template <pipe_t from, pipe_t to> struct TQueSync {
    void SetFlag(TEventID id) { set_flag(from, to, id); }
    void WaitFlag(TEventID id) { wait_flag(from, to, id); }
};
}
