// A torch extension as they are usually written: the kernel and the code that launches it, in one file.
#include <ATen/Operators.h>
#include <c10/util/Exception.h>
#include <torch/extension.h>
#include <map>
#include "acl/acl.h"
#include "aclrtlaunch_scale.h"
#include "kernel_operator.h"
#include "platform/platform_ascendc.h"
#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace py = pybind11;
using namespace at;

namespace outer::inner {
TORCH_LIBRARY_FRAGMENT(EXTENSION_MODULE_NAME, m) { m.def("scale(Tensor x) -> Tensor {"); }

constexpr int32_t PerBlock(int32_t bytes) { return 64 / bytes; }
struct Plan { std::vector<int64_t> shape; };
static Plan lastPlan;

std::tuple<int64_t, int64_t> Split(int64_t length)
{
    TORCH_CHECK(length > 0, "x is empty");
    return {length / 16, 16};
}
int64_t Blocks(int64_t length) { return std::get<0>(Split(length)); }

template <typename T, int32_t factor = 3>
__global__ __aicore__ __vector__ void scale(GM_ADDR x, GM_ADDR y)
{
    constexpr int32_t count = PerBlock(sizeof(T));
    for (int32_t i = 0; i < count; i++) {
        int64_t at = AscendC::GetBlockIdx() * count + i;
        ((__gm__ T*)y)[at] = ((__gm__ T*)x)[at] * factor;  // the store
    }
}

Tensor Empty(const Tensor& x) { return empty_like(x); }
at::Tensor Scale(const at::Tensor& x)
{
    auto y = Empty(x);
    auto stream = c10_npu::getCurrentNPUStream().stream(false);
    auto call = [=]() -> int {
        AT_DISPATCH_SWITCH(x.scalar_type(), "scale", AT_DISPATCH_CASE(torch::kFloat32, [&] {
            scale<float><<<Blocks(x.numel()), nullptr, stream>>>((GM_ADDR)x.data_ptr(), (GM_ADDR)y.data_ptr());
        }));
        return 0;
    };
    at_npu::native::OpCommand::RunOpApi("Scale", call);
    return y;
}
}

PYBIND11_MODULE(scale, m) { m.def("scale", &outer::inner::Scale); }
