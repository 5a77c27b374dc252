// Calls the API that is generated for the operator of test_aclnn.py. Its argument picks a mistake.
#include <cstdio>
#include <string>

#include "acl/acl.h"
#include "aclnn_blend.h"

constexpr int64_t COUNT = 8;

aclTensor* Tensor(float first, void** address, aclDataType type = ACL_FLOAT, int64_t stride = 1) {
    float values[COUNT];
    for (int at = 0; at < COUNT; at++) values[at] = first + at;
    aclrtMalloc(address, sizeof values, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(*address, sizeof values, values, sizeof values, ACL_MEMCPY_HOST_TO_DEVICE);
    return aclCreateTensor(&COUNT, 1, type, &stride, 0, ACL_FORMAT_ND, &COUNT, 1, *address);
}

int main(int, char** words) {
    const std::string way = words[1];
    aclrtStream stream;
    aclInit(nullptr), aclrtSetDevice(0), aclrtCreateStream(&stream);
    void *first, *second, *total, *out, *workspace;
    const aclTensor* terms[] = {Tensor(0, &first), Tensor(100, &second, ACL_FLOAT, way == "strided" ? 2 : 1)};
    aclTensor *sum = Tensor(1000, &total), *y = Tensor(0, &out, way == "dtype" ? ACL_INT32 : ACL_FLOAT);
    int64_t three = 3, picks[] = {5, way == "rejected" ? -1 : 7};
    if (way == "destroyed") aclDestroyTensor(sum);

    uint64_t size;
    aclOpExecutor* executor;
    aclnnStatus status = aclnnBlendGetWorkspaceSize(aclCreateTensorList(terms, 2), sum, nullptr,
                                                    aclCreateScalar(&three, ACL_INT64), aclCreateIntArray(picks, 2), 0.5,
                                                    nullptr, y, &size, &executor);
    if (status) return printf("status %d\n", status), 0;
    aclrtMalloc(&workspace, size, ACL_MEM_MALLOC_HUGE_FIRST);
    if (aclnnBlend(workspace, way == "workspace" ? 0 : size, executor, stream)) return 0;
    if (way == "twice") aclnnBlend(workspace, size, executor, stream);
    if (way != "early") aclrtSynchronizeStream(stream);

    float sums[COUNT], ys[COUNT];
    aclrtMemcpy(sums, sizeof sums, total, sizeof sums, ACL_MEMCPY_DEVICE_TO_HOST);
    aclrtMemcpy(ys, sizeof ys, out, sizeof ys, ACL_MEMCPY_DEVICE_TO_HOST);
    printf("sum %g, y %g\n", sums[2], ys[2]);
    aclrtSynchronizeStream(stream);
}
