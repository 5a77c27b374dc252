// Small utilities. Every host source is compiled with this header in front of it.
#pragma once
#include "../half_types.h"
#include "logs.h"
#include "registry.h"
#include "secure.h"

#define OP_CHECK_IF(condition, log, leave) \
    do {                                   \
        if (condition) {                   \
            log;                           \
            leave;                         \
        }                                  \
    } while (0)
#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) \
    OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), return ge::GRAPH_FAILED)
#define likely(x) (x)
#define unlikely(x) (x)

#define OPBASE_API
#define FMK_FUNC_HOST_VISIBILITY
#define FMK_FUNC_DEV_VISIBILITY
#define GE_FUNC_HOST_VISIBILITY
#define GE_FUNC_DEV_VISIBILITY
#define ASCENDC_EXTERN_C
namespace AscendC {}
namespace matmul_tiling {}
using std::map, std::string, std::vector;

namespace Ops::Base {
template <class T> T FloorDiv(T a, T b) { return b ? a / b : a; }
template <class T> T CeilDiv(T a, T b) { return b ? a / b + (a % b != 0 && (a < 0) == (b < 0)) : a; }
template <class T> T CeilAlign(T a, T b) {
    constexpr T most = std::numeric_limits<T>::max();
    return !b ? 0 : CeilDiv(a, b) > most / b ? most : CeilDiv(a, b) * b;
}
template <class T> T FloorAlign(T a, T b) { return b ? a / b * b : 0; }
template <class T> bool IsFloatEqual(T a, T b) {
    if (std::isnan(a) || std::isnan(b)) return false;
    // Opbase compares only the signs if either is infinite.
    return std::isinf(a) || std::isinf(b) ? std::signbit(a) == std::signbit(b)
                                          : std::abs(a - b) <= std::numeric_limits<T>::epsilon();
}
inline uint64_t LastPow2(uint64_t n) { return n ? uint64_t(1) << (63 - __builtin_clzll(n)) : 1; }
struct SplitResult {
    int32_t splitCount = 0;
    int64_t splitFactor = 0, splitTailFactor = 0;
};
inline bool SplitIntoEqualByParts(int64_t length, int32_t parts, SplitResult& result) {
    if (length <= 0 || parts <= 0) return false;
    int64_t factor = CeilDiv<int64_t>(length, parts), count = CeilDiv(length, factor);
    return result = {int32_t(count), factor, length - (count - 1) * factor}, true;
}
inline bool SplitIntoEqualByFactor(int64_t length, int32_t factor, SplitResult& result) {
    if (length <= 0 || factor <= 0) return false;
    int64_t count = CeilDiv<int64_t>(length, factor);
    return result = {int32_t(count), count == 1 ? 0 : factor, length - (count - 1) * factor}, true;
}
template <class R, class A> bool CheckAxisBounds(R rank, A axis) {
    return rank ? axis >= -int64_t(rank) && axis < int64_t(rank) : axis == 0;
}
template <class C> uint32_t GetUbBlockSize(C*) { return 32; }
template <class C> uint32_t GetVRegSize(C*) { return 256; }
template <class C> uint32_t GetCacheLineSize(C*) { return 256; }
template <class C> uint32_t GetSectorCacheLineSize(C*) { return 128; }
template <class C> uint32_t GetNddmaDcacheSize(C*) { return 8192; }
template <class C> uint32_t GetSimtMaxThreadNum(C*) { return 2048; }
template <class C> uint32_t GetSimtMaxDCacheSize(C*) { return 128 << 10; }
template <class C> uint32_t GetAivCoreNum(C* context) { return context->GetPlatformInfo()->vectorCores; }
template <class C> uint32_t GetAicCoreNum(C* context) { return context->GetPlatformInfo()->cubeCores; }
template <class C> uint32_t GetUbSize(C* context) { return context->GetPlatformInfo()->ubBytes; }
template <class C> uint32_t GetWorkspaceSize(C*) { return 16 << 20; }
template <class T> std::string GetOpInfo(const T&) { return ""; }
inline const char* GetSafeStr(const std::string& text) { return text.c_str(); }
inline bool IsUnknownRank(const gert::Shape& shape) { return shape == gert::Shape{ge::UNKNOWN_DIM_NUM}; }
inline bool IsUnknownShape(const gert::Shape& shape) {
    return std::count(shape.dims_, shape.dims_ + shape.rank_, ge::UNKNOWN_DIM);
}
inline void SetUnknownRank(gert::Shape& shape) { shape = {ge::UNKNOWN_DIM_NUM}; }
inline void SetUnknownShape(int64_t rank, gert::Shape& shape) {
    std::fill_n(shape.dims_, shape.rank_ = rank, ge::UNKNOWN_DIM);
}
inline std::string ToString(ge::DataType type) { return ge::TypeUtils::DataTypeToSerialString(type); }
inline std::string ToString(ge::Format format) { return ge::TypeUtils::FormatToSerialString(format); }
std::string ToString(const gert::Shape& shape);
std::string ToString(const std::vector<const gert::Shape*>& shapes);
bool BroadcastShape(const gert::Shape* a, const gert::Shape* b, gert::Shape* result);
inline bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result) {
    gert::Shape all;
    return std::all_of(shapes.begin(), shapes.end(), [&](auto* each) { return BroadcastShape(&all, each, &all); }) &&
           (*result = all, true);
}
ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context);
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context);
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputs);
ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context);
ge::graphStatus ReduceDims_(const gert::Shape& shape, const std::vector<int64_t>& axes, bool keep, gert::Shape* result);
template <class T>
ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape* shape, const T* axes, int32_t count, gert::Shape* result) {
    return ReduceDims_(*shape, {axes, axes + count}, true, result);
}
template <class T>
ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape* shape, const T* axes, int32_t count, gert::Shape* result) {
    return ReduceDims_(*shape, {axes, axes + count}, false, result);
}
template <class T>
ge::graphStatus ReduceDims(const gert::Shape* shape, const gert::Tensor* axes, int32_t count, bool keep,
                           gert::Shape* result) {
    return ReduceDims_(*shape, {axes->GetData<T>(), axes->GetData<T>() + count}, keep, result);
}
template <class T> void GetValueToShape(const gert::Tensor* tensor, gert::Shape& shape) {
    shape.SetScalar();
    for (int64_t i = 0; i < tensor->GetShapeSize(); i++) shape.AppendDim(tensor->GetData<T>()[i]);
}
template <class Context> bool GetConstIntToShape(Context* context, int64_t input, gert::Shape& shape) {
    const gert::Tensor* tensor = context->GetInputTensor(input);
    if (!tensor || (!tensor->GetAddr() && tensor->GetShapeSize())) return false;
    (ge::GetSizeByDataType(tensor->GetDataType()) == 4 ? GetValueToShape<int32_t> : GetValueToShape<int64_t>)(tensor,
                                                                                                              shape);
    return true;
}
template <class T, class Context> bool GetConstInt(Context* context, int64_t input, T& value) {
    gert::Shape values;
    return GetConstIntToShape(context, input, values) && (value = values[0], true);
}
}
