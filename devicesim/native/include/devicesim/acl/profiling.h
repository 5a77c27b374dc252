// The marks that a program leaves for the profiler. There is none here, so they do nothing.
#pragma once
#include "acl.h"

constexpr uint16_t ACL_PROF_EVENT_ATTR_VERSION = 1;
enum aclprofMessageType { ACL_PROF_MESSAGE_TYPE_TENSOR_INFO };

struct aclprofTensor {
    uint32_t type, format, dataType, shapeDim, shape[8];
};
struct aclprofTensorInfo {
    uint64_t opNameId, opTypeId;
    uint32_t resv, tensorNum, kernelType, blockNums;
    void* stream;
    aclprofTensor* tensors;
};
struct aclprofEventAttributes {
    uint16_t version, size;
    uint32_t messageType;
    union Message {
        aclprofTensorInfo* tensorInfo;
    } message;
};

inline uint64_t aclprofStr2Id(const char*) { return 1; }
inline aclError aclprofRangePushEx(aclprofEventAttributes*) { return ACL_SUCCESS; }
inline aclError aclprofRangePop() { return ACL_SUCCESS; }
