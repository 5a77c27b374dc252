// The `ge` namespace: statuses, types, formats and shapes. Host sources count on these standard headers too.
#pragma once
#include <algorithm>
#include <array>
#include <cassert>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <set>
#include <sstream>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>
#include "../data_types.h"
#include "platform.h"

namespace ge {
using graphStatus = uint32_t;
using Status = uint32_t;
using char_t = char;
using float32_t = float;
using float64_t = double;
constexpr graphStatus GRAPH_SUCCESS = 0, GRAPH_FAILED = 0xFFFFFFFF, GRAPH_PARAM_INVALID = 50331649,
                      GRAPH_PARAM_OUT_OF_RANGE = 50331652;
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
constexpr int32_t kDataTypeSizeBitOffset = 1000;
template <class A, class B, class R> bool MulOverflow(A a, B b, R& result) {
    return __builtin_mul_overflow(a, b, &result);
}
template <class A, class B, class R> bool AddOverflow(A a, B b, R& result) {
    return __builtin_add_overflow(a, b, &result);
}
extern const std::vector<int64_t> UNKNOWN_RANK, UNKNOWN_SHAPE;
inline int32_t GetPrimaryFormat(int32_t format) { return format & 0xff; }
struct AscendString {
    std::string text;
    AscendString(const char* text = "") : text(text) {}
    const char* GetString() const { return text.c_str(); }
    size_t GetLength() const { return text.size(); }
    bool operator==(const AscendString& other) const { return text == other.text; }
    bool operator<(const AscendString& other) const { return text < other.text; }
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
inline const char* GetFormatName(Format format) {
    return (new std::string(TypeUtils::FormatToSerialString(format)))->c_str();
}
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
