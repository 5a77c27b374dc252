// The tensors, scalars and arrays that an operator's aclnn API takes. program/aclnn_values.py has the same layouts.
#pragma once
#include <cstring>
#include <type_traits>

#include "acl.h"
#include "requests.h"

namespace devicesim::aclnn {
constexpr uint64_t MOST_AXES = 25;

// It is never freed, so that a use after it was destroyed can be told.
struct Value {
    mutable uint64_t isDestroyed = 0;
};

template <class T> struct Array : Value {
    uint64_t count;
    T* items;
};

template <class Made, class T> Made* MakeArray(const T* items, uint64_t count) {
    if (!items && count) return nullptr;
    Made* made = new Made{{{}, count, new T[count + 1]}};
    for (uint64_t at = 0; at < count; at++) made->items[at] = items[at];
    return made;
}

inline int32_t Destroy(const Value* value) { return value ? value->isDestroyed = 1, 0 : 0; }
template <class T> int32_t DestroyWithItems(const Array<T>* list) {
    for (uint64_t at = 0; list && at < list->count; at++) Destroy(list->items[at]);
    return Destroy(list);
}

struct Argument {
    uint64_t word, length = 0;
    template <class T> Argument(T value) : word(uint64_t(value)) {}
    Argument(double value) : word(__builtin_bit_cast(uint64_t, value)) {}
    Argument(const char* text) : word(uint64_t(text)), length(text ? strlen(text) : 0) {}
};

// The body of a generated ...GetWorkspaceSize.
template <class... A> int32_t Plan(int api, uint64_t* workspaceSize, void* executor, A... values) {
    const Argument arguments[] = {values..., 0};
    return acl::Ask("aclnnGetWorkspaceSize", api, arguments, workspaceSize, executor);
}
}

using aclnnStatus = int32_t;
constexpr aclnnStatus OK = 0, ACLNN_SUCCESS = 0, ACLNN_ERR_PARAM_NULLPTR = 161001, ACLNN_ERR_PARAM_INVALID = 161002,
                      ACLNN_ERR_RUNTIME_ERROR = 361001, ACLNN_ERR_INNER = 561000, ACLNN_ERR_INNER_TILING_ERROR = 561002;

struct aclOpExecutor;
struct aclTensor : devicesim::aclnn::Value {
    int64_t type, format, offset;
    void* data;
    uint64_t hasStrides, rank;
    int64_t dims[devicesim::aclnn::MOST_AXES], strides[devicesim::aclnn::MOST_AXES];
};
struct aclScalar : devicesim::aclnn::Value {
    int64_t type;
    char bytes[16];
};
struct aclIntArray : devicesim::aclnn::Array<int64_t> {};
struct aclFloatArray : devicesim::aclnn::Array<float> {};
struct aclBoolArray : devicesim::aclnn::Array<bool> {};
struct aclTensorList : devicesim::aclnn::Array<const aclTensor*> {};
struct aclScalarList : devicesim::aclnn::Array<const aclScalar*> {};

inline aclTensor* aclCreateTensor(const int64_t* dims, uint64_t rank, aclDataType type, const int64_t* strides,
                                  int64_t offset, aclFormat format, const int64_t*, uint64_t, void* data) {
    if ((!dims && rank) || rank > devicesim::aclnn::MOST_AXES) return nullptr;
    aclTensor* made = new aclTensor{{}, type, format, offset, data, strides != nullptr, rank, {}, {}};
    for (uint64_t at = 0; at < rank; at++) made->dims[at] = dims[at], made->strides[at] = strides ? strides[at] : 0;
    return made;
}
inline aclScalar* aclCreateScalar(void* value, aclDataType type) {
    if (!value) return nullptr;
    aclScalar* made = new aclScalar{{}, type, {}};
    memcpy(made->bytes, value, aclDataTypeSize(type));
    return made;
}
inline aclnnStatus aclDestroyTensor(const aclTensor* tensor) { return devicesim::aclnn::Destroy(tensor); }
inline aclnnStatus aclDestroyScalar(const aclScalar* scalar) { return devicesim::aclnn::Destroy(scalar); }

// clang-format off
#define DEVICESIM_ARRAY(Name, Item, destroy) \
    inline acl##Name* aclCreate##Name(Item const* items, uint64_t count) { \
        return devicesim::aclnn::MakeArray<acl##Name>(items, count); \
    } \
    inline aclnnStatus aclDestroy##Name(const acl##Name* array) { return devicesim::aclnn::destroy(array); } \
    inline aclnnStatus aclGet##Name##Size(const acl##Name* array, uint64_t* count) { \
        return array && count ? *count = array->count, OK : ACLNN_ERR_PARAM_NULLPTR; \
    }
DEVICESIM_ARRAY(IntArray, int64_t, Destroy)
DEVICESIM_ARRAY(FloatArray, float, Destroy)
DEVICESIM_ARRAY(BoolArray, bool, Destroy)
DEVICESIM_ARRAY(TensorList, const aclTensor*, DestroyWithItems)
DEVICESIM_ARRAY(ScalarList, const aclScalar*, DestroyWithItems)
#undef DEVICESIM_ARRAY
// clang-format on

// The caller frees the dims, with delete[].
inline aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** dims, uint64_t* rank) {
    if (!tensor || !dims || !rank) return ACLNN_ERR_PARAM_NULLPTR;
    *dims = new int64_t[*rank = tensor->rank];
    memcpy(*dims, tensor->dims, *rank * sizeof(int64_t));
    return OK;
}
inline aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* type) {
    return tensor && type ? *type = aclDataType(tensor->type), OK : ACLNN_ERR_PARAM_NULLPTR;
}
inline aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) {
    return tensor && format ? *format = aclFormat(tensor->format), OK : ACLNN_ERR_PARAM_NULLPTR;
}

inline aclnnStatus aclnnInit(const char*) { return OK; }
inline aclnnStatus aclnnFinalize() { return OK; }
inline aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
    return devicesim::acl::Ask("aclSetAclOpExecutorRepeatable", executor);
}
inline aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
    return devicesim::acl::Ask("aclDestroyAclOpExecutor", executor);
}
