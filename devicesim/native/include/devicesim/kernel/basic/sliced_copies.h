// Copies of slices, and those whose further parameters only concern the cube.
#pragma once
#include "copies.h"

enum pad_t { PAD_NONE, PAD_MODE1, PAD_MODE2, PAD_MODE3, PAD_MODE4, PAD_MODE5, PAD_MODE6, PAD_MODE7, PAD_MODE8 };

namespace AscendC {
struct SliceInfo {
    uint32_t startIndex = 0, endIndex = 31, stride = 0, burstLen = 32, shapeValue = 0;
    SliceInfo() = default;
    SliceInfo(uint32_t start, uint32_t end, uint32_t gap, uint32_t blocks, uint32_t extent = 0)
        : startIndex(start), endIndex(end), stride(gap), burstLen(blocks), shapeValue(extent) {}
};

// The source's first slice says whether the slices of both sides hold their extents, or the tensors' shapes do.
template <class To, class Of>
void Sliced_(const To& dst, const Of& src, const SliceInfo* targets, const SliceInfo* sources, uint32_t rank) {
    auto fields = [&](const auto& tensor, const SliceInfo* slices) {
        ShapeInfo shape = sources[0].shapeValue ? ShapeInfo() : tensor.GetShapeInfo();
        SliceInfo axes[8];
        for (uint32_t axis = 0; axis < rank; axis++) {
            axes[axis] = slices[axis];
            if (!sources[0].shapeValue) axes[axis].shapeValue = shape.shape[axis];
        }
        return isa_::Many<int64_t, 40>((const uint32_t*)axes, 5 * rank);
    };
    isa_::copy_sliced(dst, src, fields(dst, targets), fields(src, sources));
}
template <class T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const SliceInfo* targets, const SliceInfo* sources,
              uint32_t rank = 1) {
    Sliced_(dst, src, targets, sources, rank);
}
template <class T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const SliceInfo* targets, const SliceInfo* sources,
              uint32_t rank = 1) {
    Sliced_(dst, src, targets, sources, rank);
}

enum class BlockMode : uint8_t {
    BLOCK_MODE_NORMAL,
    BLOCK_MODE_MATRIX,
    BLOCK_MODE_VECTOR,
    BLOCK_MODE_SMALL_CHANNEL,
    BLOCK_MODE_DEPTHWISE
};
enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };
struct DataCopyEnhancedParams {
    BlockMode blockMode = {};
    DeqScale deqScale = {};
    uint64_t deqValue = 0;
    uint8_t sidStoreMode = 0;
    bool isRelu = false;
    pad_t padMode = PAD_NONE;
    uint64_t padValue = 0, deqTensorAddr = 0;
};
template <template <class> class To, template <class> class Of, class T>
void DataCopy(const To<T>& dst, const Of<T>& src, const DataCopyParams& params, const DataCopyEnhancedParams&) {
    DataCopy(dst, src, params);
}
// From L0C to UB, on older chips. Sources that serve several chips have it in functions that they never call here.
template <class T, class U>
requires(!std::is_same_v<T, U>) void DataCopy(const LocalTensor<T>&, const LocalTensor<U>&, const DataCopyParams&,
                                              const DataCopyEnhancedParams&) {
    isa_::lack(devicesim_text("a copy that converts, with DataCopyEnhancedParams"));
}
}
