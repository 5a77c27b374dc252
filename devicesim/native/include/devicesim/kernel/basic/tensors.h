// LocalTensor and GlobalTensor.
#pragma once
#include "../../isa/compiled_records.h"
#include "../../isa/memory_records.h"
#include "../../window.h"
#include "../language.h"
#include "../traits.h"
#include "shapes.h"

namespace AscendC {
using QuePosition = TPosition;
using TBufHandle = uint8_t*;

struct TBuffAddr {
    uint32_t dataLen = 0, bufferAddr = 0;
    TBufHandle bufferHandle = nullptr;
    uint8_t logicPos = uint8_t(TPosition::VECCALC);
};

// The core sees a tensor of int4b_t as one of bytes.
template <class T> constexpr isa_::Type storedAs_ = std::is_same_v<T, int4b_t> ? isa_::Type::UINT8 : isa_::TypeOf<T>();

// What `tensor(i)` gives: it reads or writes one element, depending on its use.
template <class Tensor, class T> struct Element_ {
    Tensor tensor;
    uint64_t index;
    T Read_() const { return tensor.GetValue(index); }
    operator T() const { return Read_(); }
    T operator=(T value) {
        tensor.SetValue(index, value);
        return value;
    }
    T operator=(const Element_& other) { return *this = T(other); }
    T operator+=(T value) { return *this = T(*this) + value; }
    T operator-=(T value) { return *this = T(*this) - value; }
};

// The members that run for each element are left without hooks, since a tensor itself never lies in device memory.
template <class T> struct LocalTensor {
    using PrimType = T;
    int64_t slot_ = 0, address_ = 0, stop_ = 0;
    int64_t beyond_ = 0;  // bytes past its size that are within its bound
    KeptShape_ shape_;

    LocalTensor() = default;
    explicit LocalTensor(const isa_::Slot& slot) : slot_(slot.value), address_(slot.start), stop_(slot.stop) {}
    LocalTensor(TPosition position, uint32_t address, uint32_t size)
        : slot_(isa_::slot_of_bytes(position, address, size * sizeof(T) >> isHalfByte_<T>).value),
          address_(address),
          stop_(address + (size * sizeof(T) >> isHalfByte_<T>)) {}
    template <class Formula, class = typename Formula::IsFormula_> void operator=(const Formula& formula) const {
        formula.Into(*this);
    }
    [[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] operator isa_::Operand() const {
        return {slot_, address_, stop_ + beyond_, isa_::OperandKind::LOCAL, storedAs_<T>};
    }

    // Addresses in UB have 32 bits, so a negative offset that went through an unsigned type still works.
    [[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] LocalTensor operator[](uint32_t offset) const {
        auto view = *this;
        view.address_ = int32_t(address_ + (offset * sizeof(T) >> isHalfByte_<T>));
        return view;
    }
    [[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] T GetValue(uint32_t index) const {
        T value;
        devicesim_load(isa_::OperandKind::LOCAL, slot_, int32_t(address_ + index * sizeof(T)), &value, sizeof(T));
        return value;
    }
    template <class U>
    [[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] void SetValue(uint32_t index, U given) const {
        T value = T(given);
        devicesim_store(isa_::OperandKind::LOCAL, slot_, int32_t(address_ + index * sizeof(T)), &value, sizeof(T));
    }
    Element_<LocalTensor, T> operator()(uint32_t index) const { return {*this, index}; }

    template <class U> LocalTensor<U> ReinterpretCast() const {
        LocalTensor<U> other(isa_::Slot{slot_, address_, stop_});
        other.beyond_ = beyond_;
        return other;
    }
    // Kernels take that of an absent input's tensor, and never use it. It lies outside UB, so that a use shows.
    uint64_t GetPhyAddr(uint32_t offset = 0) const {
        return slot_ ? isa_::pointer_to((*this)[offset]) : devicesim::window::WINDOW + (1 << 30);
    }
    uint32_t GetSize() const { return GetLength() / sizeof(T) << isHalfByte_<T>; }
    uint32_t GetLength() const { return uint64_t(stop_) - address_; }
    void SetSize(uint32_t size) { stop_ = address_ + (size * sizeof(T) >> isHalfByte_<T>), beyond_ = 0; }
    // The size is then that many bytes. The 950's bound is that many elements, and atvoss relies on it.
    void SetBufferLen(uint32_t length) {
        stop_ = address_ + length;
#if __NPU_ARCH__ == 3510
        beyond_ = length * (sizeof(T) - 1);
#endif
    }
    int32_t GetPosition() const { return isa_::position_of(*this); }
    int32_t GetUserTag() const { return isa_::user_tag(*this); }
    void SetUserTag(int32_t tag) { isa_::set_user_tag(*this, tag); }
    void SetShapeInfo(const ShapeInfo& info) { shape_.Set(info); }
    ShapeInfo GetShapeInfo() const { return shape_.Get(); }
    void SetAddr(const TBuffAddr& place) {
        *this = LocalTensor(TPosition(place.logicPos), place.bufferAddr, place.dataLen / sizeof(T) << isHalfByte_<T>);
    }
    // It lies in UB until it is given a position. A cube core has none, so there it is nowhere until then.
    void InitBuffer(uint32_t address, uint32_t size) {
        address_ = address, SetSize(size);
        if (slot_ || g_coreType == AIV) Move_(slot_ ? TPosition(GetPosition()) : TPosition::VECCALC);
    }
    void Move_(TPosition position) {
        isa_::Slot slot = isa_::slot_of_bytes(position, address_, GetLength());
        slot_ = slot.value, stop_ = GetLength() ? stop_ : slot.stop;
    }
    // Kernels in the style of ATB set the fields of the toolkit's `address_`. build/rewrites.py leads them here.
    struct Fields_ {
        struct Position {
            LocalTensor& of;
            operator uint8_t() const { return of.GetPosition(); }
            void operator=(uint8_t position) { of.Move_(TPosition(position)); }
        } logicPos;
        struct Address {
            LocalTensor& of;
            operator uint32_t() const { return of.address_; }
            void operator=(uint64_t address) { of.InitBuffer(address, 0); }
        } bufferAddr;
        struct Length {
            LocalTensor& of;
            operator uint32_t() const { return of.GetLength(); }
            void operator=(uint32_t length) { of.InitBuffer(of.address_, length / sizeof(T) << isHalfByte_<T>); }
        } dataLen;
    };
    Fields_ Address_() const {
        auto& self = const_cast<LocalTensor&>(*this);
        return {{self}, {self}, {self}};
    }
    template <class U> void SetAddrWithOffset(LocalTensor<U>& source, uint32_t offset) {
        *this = source[offset].template ReinterpretCast<T>();
    }
};

template <class T> LocalTensor<T> TensorAt_(T* pointer) {
    isa_::Slot slot = isa_::slot_at(int64_t(pointer));
    slot.start = uint32_t(uint64_t(pointer));
    return LocalTensor<T>(slot);
}

template <class T> struct GlobalTensor {
    using PrimType = T;
    T* address_ = nullptr;
    const void* origin_ = nullptr;  // tells which tensor a far offset has left
    uint64_t size_ = 0;
    KeptShape_ shape_ = {};

    [[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] operator isa_::Operand() const {
        return {int64_t(origin_), int64_t(address_), 0, isa_::OperandKind::GLOBAL, storedAs_<T>};
    }
    void SetGlobalBuffer(T* address, uint64_t size = 0) { origin_ = address_ = address, size_ = size; }

    [[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] GlobalTensor operator[](uint64_t offset) const {
        return {address_ + (offset >> isHalfByte_<T>), origin_, size_ > offset ? size_ - offset : 0, shape_};
    }
    [[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] T GetValue(uint64_t index) const {
        std::remove_cv_t<T> value;
        devicesim_load(isa_::OperandKind::GLOBAL, int64_t(origin_), int64_t(address_ + index), &value, sizeof(T));
        return value;
    }
    [[gnu::no_sanitize_thread, gnu::no_sanitize_coverage]] void SetValue(uint64_t index, T value) const {
        devicesim_store(isa_::OperandKind::GLOBAL, int64_t(origin_), int64_t(address_ + index), &value, sizeof(T));
    }
    Element_<GlobalTensor, T> operator()(uint64_t index) const { return {*this, index}; }

    T* GetPhyAddr(uint64_t offset = 0) const { return address_ + (offset >> isHalfByte_<T>); }
    uint64_t GetSize() const { return size_; }
    template <class U> GlobalTensor<U> ReinterpretCast() const {
        return {(U*)address_, origin_, size_ * SizeOfBits<T>::value / SizeOfBits<U>::value};
    }
    void SetShapeInfo(const ShapeInfo& info) { shape_.Set(info); }
    ShapeInfo GetShapeInfo() const { return shape_.Get(); }
    template <CacheRwMode = CacheRwMode::RW> void SetL2CacheHint(CacheMode) {}
};
}
