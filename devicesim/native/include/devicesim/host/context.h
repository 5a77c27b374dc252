// What shape inference and tiling read and write: the `ge` and `gert` namespaces, and the platform.
#pragma once
#include <algorithm>
#include <array>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <numeric>
#include <set>
#include <sstream>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>
#include "../data_types.h"

namespace ge {
using graphStatus = uint32_t;
using Status = uint32_t;
using char_t = char;
constexpr graphStatus GRAPH_SUCCESS = 0, GRAPH_FAILED = 0xFFFFFFFF, GRAPH_PARAM_INVALID = 50331649, GRAPH_PARAM_OUT_OF_RANGE = 50331652;
constexpr graphStatus GRAPH_NULL_PTR = 1343225857;
constexpr Status SUCCESS = 0, FAILED = 0xFFFFFFFF;
constexpr int64_t UNKNOWN_DIM = -1, UNKNOWN_DIM_NUM = -2;
#define DEVICESIM_ITEM(name, number, size) DT_##name = number,
enum DataType { DEVICESIM_DATA_TYPES(DEVICESIM_ITEM) };
#undef DEVICESIM_ITEM
#define DEVICESIM_ITEM(name, number) FORMAT_##name = number,
enum Format { DEVICESIM_FORMATS(DEVICESIM_ITEM) };
#undef DEVICESIM_ITEM
int GetSizeByDataType(DataType type);
inline int64_t GetSizeInBytes(int64_t count, DataType type) {
    int size = GetSizeByDataType(type);  // above 1000 it counts bits
    return size > 1000 ? (count * (size - 1000) + 7) / 8 : count * size;
}
inline int32_t GetPrimaryFormat(int32_t format) { return format & 0xff; }
struct AscendString {
    std::string text;
    AscendString(const char* text = "") : text(text) {}
    const char* GetString() const { return text.c_str(); }
};
struct TypeUtils {
    static std::string DataTypeToSerialString(DataType type);
    static std::string FormatToSerialString(Format format);
    static AscendString DataTypeToAscendString(DataType type) { return DataTypeToSerialString(type).c_str(); }
    static AscendString FormatToAscendString(Format format) { return FormatToSerialString(format).c_str(); }
    static bool GetDataTypeLength(DataType type, uint32_t& length) { return int(length = GetSizeByDataType(type)) > 0; }
};
struct Shape {
    std::vector<int64_t> dims;
    Shape(std::vector<int64_t> dims = {}) : dims(dims) {}
    std::vector<int64_t> GetDims() const { return dims; }
    size_t GetDimNum() const { return dims.size(); }
    int64_t GetDim(size_t axis) const { return dims.at(axis); }
    int64_t GetShapeSize() const { return std::accumulate(dims.begin(), dims.end(), int64_t(1), std::multiplies<>()); }
};
inline const char* GetFormatName(Format format) { return (new std::string(TypeUtils::FormatToSerialString(format)))->c_str(); }
// Only the graph engine calls the hooks that take an Operator, so they compile here and never run.
struct TensorDesc {
    Shape GetShape() const { return {}; }
    Shape GetOriginShape() const { return {}; }
    DataType GetDataType() const { return DT_UNDEFINED; }
    Format GetFormat() const { return FORMAT_ND; }
    Format GetOriginFormat() const { return FORMAT_ND; }
};
class Operator {
public:
    template <class T> TensorDesc GetInputDesc(const T&) const { return {}; }
    template <class T> TensorDesc GetOutputDesc(const T&) const { return {}; }
    TensorDesc GetInputDescByName(const char*) const { return {}; }
    TensorDesc GetOutputDescByName(const char*) const { return {}; }
    template <class N, class T> graphStatus GetAttr(const N&, T&) const { return GRAPH_FAILED; }
    graphStatus GetName(AscendString&) const { return GRAPH_FAILED; }
};
}

enum class NpuArch : uint32_t { DAV_1001 = 1001, DAV_2002 = 2002, DAV_2201 = 2201, DAV_3002 = 3002, DAV_3003 = 3003, DAV_3004 = 3004,
                                DAV_3102 = 3102, DAV_3113 = 3113, DAV_3510 = 3510, DAV_5102 = 5102, DAV_RESV = 0xFFFF };
namespace fe {
enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM };
struct PlatFormInfos {
    uint32_t architecture, cubeCores, vectorCores;
    uint64_t ubBytes, l2Bytes;
    std::string soc;
    uint32_t GetCoreNum() const { return vectorCores; }
    uint32_t GetCoreNumByType(const std::string& type) const { return type == "AiCore" ? cubeCores : vectorCores; }
    void GetLocalMemSize(LocalMemType type, uint64_t& size) const {
        const uint64_t sizes[] = {64 << 10, 64 << 10, architecture == 2201 ? 128u << 10 : 256u << 10, 512 << 10, l2Bytes, ubBytes, 64ull << 30};
        size = sizes[int(type)];
    }
    bool GetPlatformRes(const std::string& label, const std::string& key, std::string& value) const;
    bool GetPlatformResWithLock(const std::string& label, const std::string& key, std::string& value) const { return GetPlatformRes(label, key, value); }
};
struct PlatformInfo {
    struct { std::string short_soc_version; } str_info;
    struct { uint32_t ai_core_cnt, vector_core_cnt; uint64_t l2_size; } soc_info;
    struct { uint64_t ub_size; } ai_core_spec;
};
struct OptionalInfo { std::string soc_version; };
struct PlatformInfoManager {
    static PlatformInfoManager& Instance() { static PlatformInfoManager only; return only; }
    uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& optional);
};
}
namespace platform_ascendc {
using CoreMemType = fe::LocalMemType;
enum class SocVersion { ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND950, ASCEND910_95 = ASCEND950, ASCEND910_55, AS31XM1,
                        ASCEND031, ASCEND035, ASCEND310, ASCEND610, ASCEND610Lite, ASCEND910_93, BS9SX1A, MC61AM21A, MC62CM12A,
                        KIRINX90, KIRIN9030, ASCEND350, RESERVED_VERSION = 99999 };
struct PlatformAscendC {
    const fe::PlatFormInfos* chip;
    PlatformAscendC(const fe::PlatFormInfos* chip) : chip(chip) {}
    uint32_t GetCoreNum() const { return chip->vectorCores; }
    uint32_t GetCoreNumAiv() const { return chip->vectorCores; }
    uint32_t GetCoreNumAic() const { return chip->cubeCores; }
    uint32_t GetCoreNumVector() const { return 0; }
    uint32_t GetVecRegLen() const { return 256; }
    void GetCoreMemSize(CoreMemType type, uint64_t& size) const { chip->GetLocalMemSize(type, size); }
    uint32_t GetLibApiWorkSpaceSize() const { return 16 << 20; }
    NpuArch GetCurNpuArch() const { return NpuArch(chip->architecture); }
    SocVersion GetSocVersion() const { return chip->architecture == 2201 ? SocVersion::ASCEND910B : SocVersion::ASCEND950; }
    uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube, uint32_t vector) const {
        return cube && vector >= cube ? (slices + vector / cube - 1) / (vector / cube) : slices;
    }
};
struct PlatformAscendCManager { static PlatformAscendC* GetInstance(const char* = nullptr); };
}

namespace gert {
struct Shape {
    static constexpr size_t kMaxDimNum = 25;
    static constexpr int64_t kInvalidDimValue = INT64_MIN;
    size_t rank_ = 0;
    int64_t dims_[kMaxDimNum] = {};
    bool blank_ = false;  // an output that shape inference has yet to touch, and so no scalar
    Shape() = default;
    Shape(const std::initializer_list<int64_t>& dims) { for (int64_t dim : dims) AppendDim(dim); }
    size_t GetDimNum() const { return rank_; }
    void SetDimNum(size_t rank) { rank_ = rank, blank_ = false; }
    int64_t GetDim(size_t axis) const { return axis < kMaxDimNum ? dims_[axis] : kInvalidDimValue; }
    void SetDim(size_t axis, int64_t dim) { if (axis < kMaxDimNum) dims_[axis] = dim, rank_ = std::max(rank_, axis + 1); }
    Shape& AppendDim(int64_t dim) { SetDim(rank_, dim); return *this; }
    int64_t GetShapeSize() const { int64_t size = 1; for (size_t i = 0; i < rank_; i++) size *= dims_[i]; return size; }
    bool IsScalar() const { return !rank_; }
    void SetScalar() { SetDimNum(0); }
    int64_t& operator[](size_t axis) { return dims_[axis]; }
    const int64_t& operator[](size_t axis) const { return dims_[axis]; }
    bool operator==(const Shape& other) const { return rank_ == other.rank_ && !memcmp(dims_, other.dims_, rank_ * 8); }
    bool operator!=(const Shape& other) const { return !(*this == other); }
};
struct Stride : Shape { int64_t GetStride(size_t axis) const { return GetDim(axis); } };
struct StorageShape {
    Shape shape_;
    StorageShape() = default;
    StorageShape(const std::initializer_list<int64_t>&, const std::initializer_list<int64_t>& stored) : shape_(stored) {}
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
struct Tensor : StorageShape, CompileTimeTensorDesc {
    std::string data_;
    int number_ = -1;
    const StorageShape& GetShape() const { return *this; }
    int64_t GetShapeSize() const { return shape_.GetShapeSize(); }
    size_t GetSize() const { return GetShapeSize() * ge::GetSizeByDataType(type_); }
    const void* GetAddr() const;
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
template <class T> struct TypedContinuousVector : ContinuousVector { const T* GetData() const { return (const T*)data_; } };
struct RuntimeAttrs {
    std::vector<const void*> values_;
    size_t GetAttrNum() const { return values_.size(); }
    template <class T> const T* GetAttrPointer(size_t i) const { return i < values_.size() ? (const T*)values_[i] : nullptr; }
    const int64_t* GetInt(size_t i) const { return GetAttrPointer<int64_t>(i); }
    const float* GetFloat(size_t i) const { return GetAttrPointer<float>(i); }
    const bool* GetBool(size_t i) const { return GetAttrPointer<bool>(i); }
    const char* GetStr(size_t i) const { return GetAttrPointer<char>(i); }
    const TypedContinuousVector<int64_t>* GetListInt(size_t i) const { return GetAttrPointer<TypedContinuousVector<int64_t>>(i); }
    const TypedContinuousVector<float>* GetListFloat(size_t i) const { return GetAttrPointer<TypedContinuousVector<float>>(i); }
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

// A plain index counts the tensors that are present. The Optional, Required and Dynamic getters count as the def file does.
struct ComputeNodeInfo {
    std::string name_;
    mutable std::vector<Tensor> inputs_, outputs_;
    std::vector<AnchorInstanceInfo> inputPlaces_, outputPlaces_;
    RuntimeAttrs attrs_;
    Tensor* Input_(size_t i) const { return i < inputs_.size() ? &inputs_[i] : nullptr; }
    Tensor* Output_(size_t i) const { return i < outputs_.size() ? &outputs_[i] : nullptr; }
    Tensor* Declared_(size_t i, size_t n = 0) const { return i < inputPlaces_.size() && n < inputPlaces_[i].count_ ? Input_(inputPlaces_[i].start_ + n) : nullptr; }
    const char* GetNodeName() const { return name_.c_str(); }
    const char* GetNodeType() const { return name_.c_str(); }
    const RuntimeAttrs* GetAttrs() const { return &attrs_; }
    const ComputeNodeInfo* GetComputeNodeInfo() const { return this; }
    size_t GetInputsNum() const { return inputs_.size(); }
    size_t GetOutputsNum() const { return outputs_.size(); }
    size_t GetIrInputsNum() const { return inputPlaces_.size(); }
    size_t GetComputeNodeInputNum() const { return inputs_.size(); }
    size_t GetComputeNodeOutputNum() const { return outputs_.size(); }
    const AnchorInstanceInfo* GetInputInstanceInfo(size_t i) const { return i < inputPlaces_.size() ? &inputPlaces_[i] : nullptr; }
    const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t i) const { return GetInputInstanceInfo(i); }
    const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t i) const { return i < outputPlaces_.size() ? &outputPlaces_[i] : nullptr; }
    const CompileTimeTensorDesc* GetOutputDesc(size_t i) const { return Output_(i); }
#define DEVICESIM_GETTERS(Result, What, of) \
    Result GetInput##What(size_t i) const { return of(Input_(i)); } \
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
    ge::graphStatus SetOutputDataType(size_t i, ge::DataType type) { return Output_(i) ? (Output_(i)->type_ = type, ge::GRAPH_SUCCESS) : ge::GRAPH_FAILED; }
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
    uint32_t blockDim_ = 0, mode_ = 0, blockDimLine_ = 0;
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
    bool InputIsView(size_t) const { return false; }
    const Stride* GetInputStride(size_t) const { return nullptr; }
    int32_t GetDeterministic() const { return 0; }
    TilingData* GetRawTilingData() const { return &data_; }
    template <class T> T* GetTilingData() { return sizeof(T) > data_.capacity_ ? nullptr : (data_.size_ = sizeof(T), (T*)data_.bytes_); }
    size_t* GetWorkspaceSizes(size_t count) { return count > 16 ? nullptr : (workspaceCount_ = count, workspaces_); }
    size_t GetWorkspaceNum() const { return workspaceCount_; }
    uint64_t GetTilingKey() const { return key_; }
    uint32_t GetBlockDim() const { return blockDim_; }
    uint32_t GetScheduleMode() const { return mode_; }
    ge::graphStatus SetTilingKey(uint64_t key) { key_ = key; return ge::GRAPH_SUCCESS; }
    ge::graphStatus SetScheduleMode(uint32_t mode) { mode_ = mode; return ge::GRAPH_SUCCESS; }
    ge::graphStatus SetNeedAtomic(bool need) { needAtomic_ = need; return ge::GRAPH_SUCCESS; }
    ge::graphStatus SetLocalMemorySize(uint32_t) { return ge::GRAPH_SUCCESS; }
    ge::graphStatus SetBlockDim(uint32_t blocks, const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
        blockDim_ = blocks, blockDimFile_ = file, blockDimLine_ = line;
        return ge::GRAPH_SUCCESS;
    }
};
}
