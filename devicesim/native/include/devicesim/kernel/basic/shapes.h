// ShapeInfo, which a tensor can carry for the calls that want a shape.
#pragma once
#include "../../data_format.h"
#include "../../isa/uncommon_records.h"

#ifndef K_MAX_SHAPE_DIM
#define K_MAX_SHAPE_DIM 8
#endif

namespace AscendC {
struct ShapeInfo {
    uint8_t shapeDim = 0, originalShapeDim = 0;
    uint32_t shape[8] = {}, originalShape[8] = {};
    DataFormat dataFormat = DataFormat::ND;

    ShapeInfo() = default;
    ShapeInfo(uint8_t rank, const uint32_t* dims, uint8_t originalRank, const uint32_t* originalDims, DataFormat format)
        : shapeDim(rank), originalShapeDim(originalRank), dataFormat(format) {
        for (int axis = 0; axis < rank; axis++) shape[axis] = dims[axis];
        for (int axis = 0; axis < originalRank; axis++) originalShape[axis] = originalDims[axis];
    }
    ShapeInfo(uint8_t rank, const uint32_t* dims, DataFormat format = DataFormat::ND)
        : ShapeInfo(rank, dims, rank, dims, format) {}
};

inline uint64_t GetShapeSize(const ShapeInfo& info) {
    uint64_t size = 1;
    for (int axis = 0; axis < info.shapeDim; axis++) size *= info.shape[axis];
    return size;
}

// The core keeps the shape, since tensors are copied far more often than they are given one.
struct KeptShape_ {
    isa_::Object self;
    static constexpr int HEAD = 3;  // the two ranks and the format; the dims of both shapes follow in turn

    void Set(const ShapeInfo& info) {
        uint32_t words[HEAD + 16] = {info.shapeDim, info.originalShapeDim, uint32_t(info.dataFormat)};
        for (int axis = 0; axis < info.shapeDim; axis++) words[HEAD + 2 * axis] = info.shape[axis];
        for (int axis = 0; axis < info.originalShapeDim; axis++) words[HEAD + 2 * axis + 1] = info.originalShape[axis];
        self = isa_::make_shape({words, HEAD + 16});
    }
    ShapeInfo Get() const {
        ShapeInfo info;
        if (!self.handle) return info;
        info.shapeDim = Word(0), info.originalShapeDim = Word(1), info.dataFormat = DataFormat(Word(2));
        for (int axis = 0; axis < info.shapeDim; axis++) info.shape[axis] = Word(HEAD + 2 * axis);
        for (int axis = 0; axis < info.originalShapeDim; axis++) info.originalShape[axis] = Word(HEAD + 2 * axis + 1);
        return info;
    }
    uint32_t Word(int index) const { return isa_::shape_word(self, index); }
};
}
