"""Forms that the toolkit's compiler takes, and that g++ takes only after a rewrite or only without one."""

from pathlib import Path

import numpy as np

import devicesim
from tests.kit import A2, kinds, launch

SOURCE = """
#include "lib/matmul_intf.h"
using namespace AscendC;

template <typename T, T... Ns> struct Sequence { static constexpr int length = sizeof...(Ns); };
template <typename S, typename T, size_t N> struct Counted;
template <typename T, size_t... Ns>
struct Counted<Sequence<T, Ns...>, T, 0> { using type = Sequence<T, Ns...>; };
template <typename T, size_t N, size_t... Ns>
struct Counted<Sequence<T, Ns...>, T, N> { using type = typename Counted<Sequence<T, N - 1, Ns...>, T, N - 1>::type; };

using Half = MatmulType<TPosition::GM, CubeFormat::ND, half>;
template <const MatmulConfig& config> struct Chosen { using type = MatmulImpl<Half, Half, Half, Half, config>; };

extern "C" __global__ __aicore__ void forms(__gm__ int* y) {
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    y[0] = Counted<Sequence<int>, int, 3>::type::length;
    y[1] = std::is_class_v<Chosen<CFG_MDL>::type>;
    y[2] = CeilAlign(65537, 16), y[3] = CeilDiv(65537, 16u);
    GlobalTensor<int> whole;
    whole.SetGlobalBuffer(y);
    DataCacheCleanAndInvalid<int, CacheLine::ENTIRE_DATA_CACHE>(whole);
}
"""


def test_older_catlass_a_configuration_by_reference_and_the_arithmetic_of_matmul():
    Path("forms.cpp").write_text(SOURCE)
    y = np.zeros(4, np.int32)
    with devicesim.Device(A2, engine="local"):
        devicesim.load_kernel("forms.cpp")[1](y)
    assert y.tolist() == [3, 1, 65552, 1]  # the toolkit's CeilDiv has 16 bits


def test_the_address_of_a_tensor_with_no_memory_is_a_fault_only_if_it_is_used():
    Path("absent.cpp").write_text("""
        #include "kernel_operator.h"
        extern "C" __global__ __aicore__ void absent(__gm__ int* y, bool uses) {
            auto* values = (__ubuf__ int*)AscendC::LocalTensor<int>().GetPhyAddr();
            y[0] = uses ? values[0] : 1;
        }""")
    kernel, y = devicesim.load_kernel("absent.cpp"), np.zeros(1, np.int32)
    assert [kinds(launch(kernel, 1, y, uses)) for uses in (False, True)] == [[], ["out-of-bounds"]]
