// What shape inference and tiling read and write: the `gert` namespace.
#pragma once
#include "graph.h"

namespace gert {
struct Shape {
    static constexpr size_t kMaxDimNum = 25;
    static constexpr int64_t kInvalidDimValue = INT64_MIN;
    size_t rank_ = 0;
    int64_t dims_[kMaxDimNum] = {};
    bool blank_ = false;  // an output that shape inference has yet to touch, and so no scalar
    Shape() = default;
    Shape(const std::initializer_list<int64_t>& dims) {
        for (int64_t dim : dims) AppendDim(dim);
    }
    size_t GetDimNum() const { return rank_; }
    void SetDimNum(size_t rank) { rank_ = rank, blank_ = false; }
    int64_t GetDim(size_t axis) const { return axis < kMaxDimNum ? dims_[axis] : kInvalidDimValue; }
    // As the toolkit's, this raises the rank to `axis` and not past it, so it is no substitute for SetDimNum.
    void SetDim(size_t axis, int64_t dim) {
        if (axis < kMaxDimNum) dims_[axis] = dim, SetDimNum(std::max(rank_, axis));
    }
    Shape& AppendDim(int64_t dim) {
        if (rank_ < kMaxDimNum) dims_[rank_++] = dim;
        return *this;
    }
    int64_t GetShapeSize() const {
        int64_t size = 1;
        for (size_t i = 0; i < rank_; i++)
            if (__builtin_mul_overflow(size, dims_[i], &size)) return kInvalidDimValue;
        return size;
    }
    bool IsScalar() const { return !rank_; }
    void SetScalar() { SetDimNum(0); }
    int64_t& operator[](size_t axis) { return dims_[axis]; }
    const int64_t& operator[](size_t axis) const { return dims_[axis]; }
    bool operator==(const Shape& other) const { return rank_ == other.rank_ && !memcmp(dims_, other.dims_, rank_ * 8); }
    bool operator!=(const Shape& other) const { return !(*this == other); }
};
struct Stride : Shape {
    using Shape::Shape;
    int64_t GetStride(size_t axis) const { return GetDim(axis); }
    void SetStride(size_t axis, int64_t stride) { SetDim(axis, stride); }
    Stride& AppendStride(int64_t stride) { return AppendDim(stride), *this; }
};
struct StorageShape {
    Shape shape_;
    StorageShape() = default;
    StorageShape(const std::initializer_list<int64_t>&, const std::initializer_list<int64_t>& stored)
        : shape_(stored) {}
    const Shape& GetStorageShape() const { return shape_; }
    const Shape& GetOriginShape() const { return shape_; }
    const Shape& GetShape() const { return shape_; }
    Shape& MutableStorageShape() { return shape_; }
    Shape& MutableOriginShape() { return shape_; }
    bool operator==(const StorageShape& other) const { return shape_ == other.shape_; }
    bool operator!=(const StorageShape& other) const { return shape_ != other.shape_; }
};
struct StorageFormat {
    ge::Format format_ = ge::FORMAT_ND;
    ge::Format GetStorageFormat() const { return format_; }
    ge::Format GetOriginFormat() const { return format_; }
};
struct CompileTimeTensorDesc : StorageFormat {
    ge::DataType type_ = ge::DT_UNDEFINED;
    ge::DataType GetDataType() const { return type_; }
    const StorageFormat& GetFormat() const { return *this; }
};
enum TensorPlacement { kOnDeviceHbm, kOnHost, kFollowing };
enum TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };
struct TensorPlacementUtils {
    static bool IsOnHost(TensorPlacement place) { return place != kOnDeviceHbm; }
    static bool IsOnDevice(TensorPlacement place) { return place == kOnDeviceHbm; }
};
struct Tensor : StorageShape, CompileTimeTensorDesc {
    std::string data_;
    int number_ = -1;
    const StorageShape& GetShape() const { return *this; }
    int64_t GetShapeSize() const { return shape_.GetShapeSize(); }
    size_t GetSize() const { return GetShapeSize() * ge::GetSizeByDataType(type_); }
    const void* GetAddr() const;
    TensorPlacement GetPlacement() const { return data_.empty() ? kOnDeviceHbm : kOnHost; }
    template <class T> const T* GetData() const { return (const T*)GetAddr(); }
};
template <class T> struct Range {
    T *min_ = nullptr, *max_ = nullptr;
    T* GetMin() const { return min_; }
    T* GetMax() const { return max_; }
    void SetMin(T* value) { min_ = value; }
    void SetMax(T* value) { max_ = value; }
};
struct ContinuousVector {
    size_t size_;
    const void* data_;
    size_t GetSize() const { return size_; }
    size_t GetCapacity() const { return size_; }
    const void* GetData() const { return data_; }
};
template <class T> struct TypedContinuousVector : ContinuousVector {
    const T* GetData() const { return (const T*)data_; }
};
struct RuntimeAttrs {
    std::vector<const void*> values_;
    size_t GetAttrNum() const { return values_.size(); }
    template <class T> const T* GetAttrPointer(size_t i) const {
        return i < values_.size() ? (const T*)values_[i] : nullptr;
    }
    const int64_t* GetInt(size_t i) const { return GetAttrPointer<int64_t>(i); }
    const float* GetFloat(size_t i) const { return GetAttrPointer<float>(i); }
    const bool* GetBool(size_t i) const { return GetAttrPointer<bool>(i); }
    const char* GetStr(size_t i) const { return GetAttrPointer<char>(i); }
    const TypedContinuousVector<int64_t>* GetListInt(size_t i) const {
        return GetAttrPointer<TypedContinuousVector<int64_t>>(i);
    }
    const TypedContinuousVector<float>* GetListFloat(size_t i) const {
        return GetAttrPointer<TypedContinuousVector<float>>(i);
    }
};
struct AnchorInstanceInfo {
    size_t start_, count_;
    size_t GetInstanceStart() const { return start_; }
    size_t GetInstanceNum() const { return count_; }
};
struct TilingData {
    static constexpr size_t capacity_ = 1 << 16;
    size_t size_ = 0;
    alignas(8) char bytes_[capacity_] = {};
    void* GetData() const { return (void*)bytes_; }
    size_t GetCapacity() const { return capacity_; }
    size_t GetDataSize() const { return size_; }
    void SetDataSize(size_t size) { size_ = size; }
    template <class T> ge::graphStatus Append(const T* items, size_t count) {
        if (size_ + count * sizeof(T) > capacity_) return ge::GRAPH_FAILED;
        memcpy(bytes_ + size_, items, count * sizeof(T));
        size_ += count * sizeof(T);
        return ge::GRAPH_SUCCESS;
    }
    template <class T> ge::graphStatus Append(const T& item) { return Append(&item, 1); }
};

// A plain index counts the tensors that are present. The Optional, Required and Dynamic getters count as the def file
// does.
struct ComputeNodeInfo {
    std::string name_;
    mutable std::vector<Tensor> inputs_, outputs_;
    std::vector<AnchorInstanceInfo> inputPlaces_, outputPlaces_;
    RuntimeAttrs attrs_;
    Tensor* Input_(size_t i) const { return i < inputs_.size() ? &inputs_[i] : nullptr; }
    Tensor* Output_(size_t i) const { return i < outputs_.size() ? &outputs_[i] : nullptr; }
    Tensor* Declared_(size_t i, size_t n = 0) const {
        return i < inputPlaces_.size() && n < inputPlaces_[i].count_ ? Input_(inputPlaces_[i].start_ + n) : nullptr;
    }
    const char* GetNodeName() const { return name_.c_str(); }
    const char* GetNodeType() const { return name_.c_str(); }
    const RuntimeAttrs* GetAttrs() const { return &attrs_; }
    const ComputeNodeInfo* GetComputeNodeInfo() const { return this; }
    size_t GetInputsNum() const { return inputs_.size(); }
    size_t GetOutputsNum() const { return outputs_.size(); }
    size_t GetIrInputsNum() const { return inputPlaces_.size(); }
    size_t GetComputeNodeInputNum() const { return inputs_.size(); }
    size_t GetComputeNodeOutputNum() const { return outputs_.size(); }
    const AnchorInstanceInfo* GetInputInstanceInfo(size_t i) const {
        return i < inputPlaces_.size() ? &inputPlaces_[i] : nullptr;
    }
    const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t i) const { return GetInputInstanceInfo(i); }
    const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t i) const {
        return i < outputPlaces_.size() ? &outputPlaces_[i] : nullptr;
    }
    const CompileTimeTensorDesc* GetOutputDesc(size_t i) const { return Output_(i); }
#define DEVICESIM_GETTERS(Result, What, of)                                    \
    Result GetInput##What(size_t i) const { return of(Input_(i)); }            \
    Result GetOptionalInput##What(size_t i) const { return of(Declared_(i)); } \
    Result GetRequiredInput##What(size_t i) const { return of(Declared_(i)); } \
    Result GetDynamicInput##What(size_t i, size_t n) const { return of(Declared_(i, n)); }
    DEVICESIM_GETTERS(const CompileTimeTensorDesc*, Desc, )
    DEVICESIM_GETTERS(const Tensor*, Tensor, )
};
struct ExtendedKernelContext : ComputeNodeInfo {};
struct InferShapeContext : ExtendedKernelContext {
    static Shape* Of_(Tensor* tensor) { return tensor ? &tensor->shape_ : nullptr; }
    DEVICESIM_GETTERS(const Shape*, Shape, Of_)
    Shape* GetOutputShape(size_t i) { return Of_(Output_(i)); }
};
struct InferDataTypeContext : ExtendedKernelContext {
    static ge::DataType Of_(Tensor* tensor) { return tensor ? tensor->type_ : ge::DT_UNDEFINED; }
    DEVICESIM_GETTERS(ge::DataType, DataType, Of_)
    ge::DataType GetOutputDataType(size_t i) const { return Of_(Output_(i)); }
    ge::graphStatus SetOutputDataType(size_t i, ge::DataType type) {
        return Output_(i) ? (Output_(i)->type_ = type, ge::GRAPH_SUCCESS) : ge::GRAPH_FAILED;
    }
};
// Shapes are always known here, so inference of ranges compiles but is never called.
struct InferShapeRangeContext : ExtendedKernelContext {
    const Range<Shape>* GetInputShapeRange(size_t) const { return nullptr; }
    const Range<Shape>* GetOptionalInputShapeRange(size_t) const { return nullptr; }
    Range<Shape>* GetOutputShapeRange(size_t) { return nullptr; }
};
struct TilingParseContext : ExtendedKernelContext {
    void* compileInfo_ = nullptr;
    fe::PlatFormInfos* GetPlatformInfo() const;
    const char* GetCompiledJson() const { return "{}"; }
    template <class T> T* GetCompiledInfo() const { return (T*)compileInfo_; }
};
struct TilingContext : ExtendedKernelContext {
    void* compileInfo_ = nullptr;
    uint64_t key_ = 0;
    uint32_t blockDim_ = 0, mode_ = 0, blockDimLine_ = 0, declaredUb_ = 0;
    int32_t deterministic_ = 0, condition_ = 0;
    const char* blockDimFile_ = "";
    bool needAtomic_ = false;
    size_t workspaces_[16] = {}, workspaceCount_ = 0;
    mutable TilingData data_;
    DEVICESIM_GETTERS(const StorageShape*, Shape, )
    const StorageShape* GetOutputShape(size_t i) const { return Output_(i); }
    fe::PlatFormInfos* GetPlatformInfo() const;
    const void* GetCompileInfo() const { return compileInfo_; }
    template <class T> const T* GetCompileInfo() const { return (const T*)compileInfo_; }
    // Tensors are contiguous here.
#define DEVICESIM_NO_VIEW(Which)                                                   \
    bool Which##IsView(size_t, size_t = 0) const { return false; }                 \
    const Stride* Get##Which##Stride(size_t, size_t = 0) const { return nullptr; } \
    int64_t Get##Which##Offset(size_t, size_t = 0) const { return -1; }
    DEVICESIM_NO_VIEW(Input)
    DEVICESIM_NO_VIEW(Output)
    DEVICESIM_NO_VIEW(OptionalInput)
    DEVICESIM_NO_VIEW(RequiredInput)
    DEVICESIM_NO_VIEW(DynamicInput)
#undef DEVICESIM_NO_VIEW
    int32_t GetDeterministic() const { return deterministic_; }
    int32_t GetDeterministicLevel() const { return deterministic_; }
    TilingData* GetRawTilingData() const { return &data_; }
    template <class T> T* GetTilingData() {
        return sizeof(T) > data_.capacity_ ? nullptr : (data_.size_ = sizeof(T), (T*)data_.bytes_);
    }
    size_t* GetWorkspaceSizes(size_t count) { return count > 16 ? nullptr : (workspaceCount_ = count, workspaces_); }
    size_t GetWorkspaceNum() const { return workspaceCount_; }
    uint64_t GetTilingKey() const { return key_; }
    uint32_t GetBlockDim() const { return blockDim_; }
    uint32_t GetScheduleMode() const { return mode_; }
    ge::graphStatus SetTilingKey(uint64_t key) {
        key_ = key;
        return ge::GRAPH_SUCCESS;
    }
    ge::graphStatus SetScheduleMode(uint32_t mode) {
        mode_ = mode;
        return ge::GRAPH_SUCCESS;
    }
    ge::graphStatus SetNeedAtomic(bool need) {
        needAtomic_ = need;
        return ge::GRAPH_SUCCESS;
    }
    bool NeedAtomic() const { return needAtomic_; }
    ge::graphStatus SetTilingCond(int32_t condition) {
        condition_ = condition;
        return ge::GRAPH_SUCCESS;
    }
    int32_t GetTilingCond() const { return condition_; }
    ge::graphStatus SetDynUBufSize(uint32_t size) {
        declaredUb_ = size;
        return ge::GRAPH_SUCCESS;
    }
    ge::graphStatus SetLocalMemorySize(uint32_t size) { return SetDynUBufSize(size); }
    uint32_t GetDynUBufSize() const { return declaredUb_; }
    uint32_t GetLocalMemorySize() const { return declaredUb_; }
    uint32_t GetSimdNumBlocks() const { return blockDim_; }
    ge::graphStatus SetSimdNumBlocks(uint32_t blocks, const char* file = __builtin_FILE(),
                                     int line = __builtin_LINE()) {
        return SetBlockDim(blocks, file, line);
    }
    ge::graphStatus SetBlockDim(uint32_t blocks, const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
        blockDim_ = blocks, blockDimFile_ = file, blockDimLine_ = line;
        return ge::GRAPH_SUCCESS;
    }
};
}
