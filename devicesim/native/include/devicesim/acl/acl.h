// The ACL runtime, as programs know it from acl/acl.h. runtime/acl.cpp defines the calls.
#pragma once
#include <cstddef>
#include <cstdint>

using aclError = int;
using aclFloat16 = uint16_t;
using aclmdlRI = void*;
using aclrtContext = void*;
using aclrtEvent = void*;
using aclrtStream = void*;

constexpr aclError ACL_SUCCESS = 0, ACL_ERROR_NONE = 0, ACL_ERROR_INVALID_PARAM = 100000,
                   ACL_ERROR_UNINITIALIZE = 100001, ACL_ERROR_REPEAT_INITIALIZE = 100002, ACL_ERROR_BAD_ALLOC = 200000,
                   ACL_ERROR_INTERNAL_ERROR = 500000, ACL_ERROR_FAILURE = 500001, ACL_ERROR_RT_PARAM_INVALID = 107000,
                   ACL_ERROR_RT_INVALID_DEVICEID = 107001, ACL_ERROR_RT_MEMORY_ALLOCATION = 207001, ACL_RT_SUCCESS = 0;
constexpr uint32_t ACL_EVENT_SYNC = 1, ACL_EVENT_CAPTURE_STREAM_PROGRESS = 2, ACL_EVENT_TIME_LINE = 8;
constexpr uint32_t ACL_STREAM_FAST_LAUNCH = 1, ACL_STREAM_FAST_SYNC = 2;

enum aclrtRunMode { ACL_DEVICE, ACL_HOST };
enum aclrtMemcpyKind {
    ACL_MEMCPY_HOST_TO_HOST,
    ACL_MEMCPY_HOST_TO_DEVICE,
    ACL_MEMCPY_DEVICE_TO_HOST,
    ACL_MEMCPY_DEVICE_TO_DEVICE,
    ACL_MEMCPY_DEFAULT
};
enum aclrtMemMallocPolicy {
    ACL_MEM_MALLOC_HUGE_FIRST,
    ACL_MEM_MALLOC_HUGE_ONLY,
    ACL_MEM_MALLOC_NORMAL_ONLY,
    ACL_MEM_TYPE_LOW_BAND_WIDTH = 0x100,
    ACL_MEM_TYPE_HIGH_BAND_WIDTH = 0x1000
};
enum aclrtDevAttr {
    ACL_DEV_ATTR_AICORE_CORE_NUM = 101,
    ACL_DEV_ATTR_CUBE_CORE_NUM = 102,
    ACL_DEV_ATTR_VECTOR_CORE_NUM = 201,
    ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE = 204,
    ACL_DEV_ATTR_L2_CACHE_SIZE = 302,
    ACL_DEV_ATTR_NPU_ARCH = 601
};
enum aclmdlRICaptureMode {
    ACL_MODEL_RI_CAPTURE_MODE_GLOBAL,
    ACL_MODEL_RI_CAPTURE_MODE_THREAD_LOCAL,
    ACL_MODEL_RI_CAPTURE_MODE_RELAXED
};
enum aclrtLastErrLevel { ACL_RT_THREAD_LEVEL };
enum aclrtStreamStatus { ACL_STREAM_STATUS_COMPLETE, ACL_STREAM_STATUS_NOT_READY };
enum aclrtEventRecordedStatus { ACL_EVENT_RECORDED_STATUS_NOT_READY, ACL_EVENT_RECORDED_STATUS_COMPLETE };

enum aclDataType {
    ACL_DT_UNDEFINED = -1,
    ACL_FLOAT,
    ACL_FLOAT16,
    ACL_INT8,
    ACL_INT32,
    ACL_UINT8,
    ACL_INT16 = 6,
    ACL_UINT16,
    ACL_UINT32,
    ACL_INT64,
    ACL_UINT64,
    ACL_DOUBLE,
    ACL_BOOL,
    ACL_STRING,
    ACL_COMPLEX64 = 16,
    ACL_COMPLEX128,
    ACL_BF16 = 27,
    ACL_INT4 = 29,
    ACL_UINT1,
    ACL_COMPLEX32 = 33,
    ACL_HIFLOAT8,
    ACL_FLOAT8_E5M2,
    ACL_FLOAT8_E4M3FN
};
enum aclFormat {
    ACL_FORMAT_UNDEFINED = -1,
    ACL_FORMAT_NCHW,
    ACL_FORMAT_NHWC,
    ACL_FORMAT_ND,
    ACL_FORMAT_NC1HWC0,
    ACL_FORMAT_FRACTAL_Z,
    ACL_FORMAT_HWCN = 16,
    ACL_FORMAT_NDHWC = 27,
    ACL_FORMAT_FRACTAL_NZ = 29,
    ACL_FORMAT_NCDHW,
    ACL_FORMAT_NDC1HWC0 = 32,
    ACL_FORMAT_NCL = 47
};

// Each call that devicesim answers: its name, its parameters, and those that it is told of.
// clang-format off
#define DEVICESIM_ACL_CALLS(X) \
    X(aclInit, (const char* settings), (settings)) \
    X(aclFinalize, (), ()) \
    X(aclrtGetDeviceCount, (uint32_t* count), (count)) \
    X(aclrtSetDevice, (int32_t device), (device)) \
    X(aclrtGetDevice, (int32_t* device), (device)) \
    X(aclrtResetDevice, (int32_t device), (device)) \
    X(aclrtResetDeviceForce, (int32_t device), (device)) \
    X(aclrtGetRunMode, (aclrtRunMode* mode), (mode)) \
    X(aclrtGetDeviceInfo, (uint32_t device, aclrtDevAttr attribute, int64_t* value), (device, attribute, value)) \
    X(aclrtSynchronizeDevice, (), ()) \
    X(aclrtCreateContext, (aclrtContext* context, int32_t device), (context, device)) \
    X(aclrtGetCurrentContext, (aclrtContext* context), (context)) \
    X(aclrtSetCurrentContext, (aclrtContext), ()) \
    X(aclrtDestroyContext, (aclrtContext), ()) \
    X(aclrtCreateStream, (aclrtStream* stream), (stream)) \
    X(aclrtCreateStreamWithConfig, (aclrtStream* stream, uint32_t, uint32_t), (stream)) \
    X(aclrtDestroyStream, (aclrtStream stream), (stream)) \
    X(aclrtDestroyStreamForce, (aclrtStream stream), (stream)) \
    X(aclrtSynchronizeStream, (aclrtStream stream), (stream)) \
    X(aclrtSynchronizeStreamWithTimeout, (aclrtStream stream, int32_t), (stream)) \
    X(aclrtStreamQuery, (aclrtStream stream, aclrtStreamStatus* status), (stream, status)) \
    X(aclrtCreateEvent, (aclrtEvent* event), (event)) \
    X(aclrtCreateEventWithFlag, (aclrtEvent* event, uint32_t), (event)) \
    X(aclrtCreateEventExWithFlag, (aclrtEvent* event, uint32_t), (event)) \
    X(aclrtDestroyEvent, (aclrtEvent event), (event)) \
    X(aclrtRecordEvent, (aclrtEvent event, aclrtStream stream), (event, stream)) \
    X(aclrtResetEvent, (aclrtEvent event, aclrtStream), (event)) \
    X(aclrtStreamWaitEvent, (aclrtStream stream, aclrtEvent event), (stream, event)) \
    X(aclrtSynchronizeEvent, (aclrtEvent event), (event)) \
    X(aclrtQueryEventStatus, (aclrtEvent event, aclrtEventRecordedStatus* status), (event, status)) \
    X(aclrtEventElapsedTime, (float* time, aclrtEvent start, aclrtEvent end), (time, start, end)) \
    X(aclmdlRICaptureBegin, (aclrtStream stream, aclmdlRICaptureMode), (stream)) \
    X(aclmdlRICaptureEnd, (aclrtStream stream, aclmdlRI* graph), (stream, graph)) \
    X(aclmdlRIExecuteAsync, (aclmdlRI graph, aclrtStream stream), (graph, stream)) \
    X(aclmdlRIDebugJsonPrint, (aclmdlRI graph, const char*, uint32_t), (graph)) \
    X(aclmdlRIDestroy, (aclmdlRI graph), (graph)) \
    X(aclrtMalloc, (void** pointer, size_t size, aclrtMemMallocPolicy), (pointer, size)) \
    X(aclrtMallocAlign32, (void** pointer, size_t size, aclrtMemMallocPolicy), (pointer, size)) \
    X(aclrtFree, (void* pointer), (pointer)) \
    X(aclrtMallocHost, (void** pointer, size_t size), (pointer, size)) \
    X(aclrtFreeHost, (void* pointer), (pointer)) \
    X(aclrtMemcpy, (void* to, size_t room, const void* from, size_t size, aclrtMemcpyKind), (to, room, from, size)) \
    X(aclrtMemcpyAsync, (void* to, size_t room, const void* from, size_t size, aclrtMemcpyKind, aclrtStream stream), \
      (to, room, from, size, stream)) \
    X(aclrtMemset, (void* to, size_t room, int32_t byte, size_t size), (to, room, byte, size)) \
    X(aclrtMemsetAsync, (void* to, size_t room, int32_t byte, size_t size, aclrtStream stream), \
      (to, room, byte, size, stream))
// clang-format on

extern "C" {
#define DEVICESIM_DECLARE(name, parameters, words) aclError name parameters;
DEVICESIM_ACL_CALLS(DEVICESIM_DECLARE)
#undef DEVICESIM_DECLARE
aclError aclrtGetLastError(aclrtLastErrLevel);
aclError aclrtPeekAtLastError(aclrtLastErrLevel);
const char* aclGetRecentErrMsg();
const char* aclrtGetSocName();
// Cross-core flags need no memory here.
inline aclError aclrtGetHardwareSyncAddr(void** address) { return *address = (void*)0x1000, 0; }
float aclFloat16ToFloat(aclFloat16 value);
aclFloat16 aclFloatToFloat16(float value);
size_t aclDataTypeSize(aclDataType type);
}
