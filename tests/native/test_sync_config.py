"""The 950's SyncAll that orders one pipe of each side."""

from pathlib import Path

import numpy as np
import pytest

import devicesim
from tests.kit import A950, finish, kinds

SOURCE = """
#include "kernel_operator.h"
using namespace AscendC;
constexpr SyncAllConfig AFTER_STORES = {PIPE_MTE3, PIPE_MTE2}, AFTER_LOADS = {PIPE_MTE2, PIPE_MTE2};
extern "C" __global__ __schedmode__(1) __aicore__ void swap(__gm__ int* middle, __gm__ int* y, bool sound) {
    GlobalTensor<int> shared, out;
    shared.SetGlobalBuffer(middle), out.SetGlobalBuffer(y);
    LocalTensor<int> own(TPosition::VECCALC, 0, 8), other(TPosition::VECCALC, 32, 8);
    Duplicate(own, int(GetBlockIdx() + 1), 8);
    SetFlag<HardEvent::V_MTE3>(0), WaitFlag<HardEvent::V_MTE3>(0);
    DataCopy(shared[8 * GetBlockIdx()], own, 8);
    sound ? SyncAll<true, AFTER_STORES>() : SyncAll<true, AFTER_LOADS>();
    DataCopy(other, shared[8 - 8 * GetBlockIdx()], 8);
    SetFlag<HardEvent::MTE2_MTE3>(0), WaitFlag<HardEvent::MTE2_MTE3>(0);
    DataCopy(out[8 * GetBlockIdx()], other, 8);
}
"""


@pytest.mark.parametrize("sound", [True, False])
def test_only_the_pipe_that_triggers_it_is_waited_for(sound):
    Path("swap.cpp").write_text(SOURCE)
    device, (middle, y) = devicesim.Device(A950, engine="local"), np.zeros((2, 16), np.int32)
    devicesim.load_kernel("swap.cpp")[2, device.stream()](middle, y, sound)
    assert kinds(finish(device)) == ([] if sound else ["race"])
    assert not sound or y.tolist() == [2] * 8 + [1] * 8
