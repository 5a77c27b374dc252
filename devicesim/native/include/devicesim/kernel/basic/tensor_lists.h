// A dynamic input or output. Its descriptor is the offset of the addresses, then each tensor's rank and dims.
#pragma once
#include "tensors.h"

namespace AscendC {
template <class T> struct TensorDesc {
    uint64_t *shape_ = nullptr, rank_ = 0, index_ = 0;
    T* data_ = nullptr;
    void SetShapeAddr(uint64_t* shape) { shape_ = shape; }
    uint64_t GetDim() const { return rank_; }
    uint64_t GetIndex() const { return index_; }
    uint64_t GetShape(uint32_t axis) const { return shape_[axis]; }
    T* GetDataPtr() const { return data_; }
    GlobalTensor<T> GetDataObj() const {
        uint64_t size = 1;
        for (uint32_t axis = 0; axis < rank_; axis++) size *= shape_[axis];
        return {data_, data_, size};
    }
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
}
