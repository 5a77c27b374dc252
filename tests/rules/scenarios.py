"""Runs a table of small C++ kernels, which is compiled once for each chip that it names."""

import contextlib
import functools
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pytest

import devicesim
from tests.kit import A2

# `a` and `b` start as x and `c` as zeros, 1024 floats each. `t` is as large, and holds junk.
PRELUDE = """#include "kernel_operator.h"
using namespace AscendC;
using Gm = GlobalTensor<float>;
using Ub = LocalTensor<float>;
using In = TQue<TPosition::VECIN, 1>;
template <class T> __aicore__ LocalTensor<T> As(const Ub& tensor) { return tensor.ReinterpretCast<T>(); }
__aicore__ void Idle() { PipeBarrier<PIPE_ALL>(); }
__aicore__ Ub Take(TPipe& pipe, uint32_t bytes) {
    TBuf<> buffer;
    return pipe.InitBuffer(buffer, bytes), buffer.Get<float>();
}
#define OUT(tensor) Idle(); DataCopy(y, tensor, 256);
#define FILLED TPipe pipe; Ub a = Take(pipe, 4096), b = Take(pipe, 4096), c = Take(pipe, 4096), t = Take(pipe, 4096); \\
    DataCopy(a, x, 1024); DataCopy(b, x, 1024); Duplicate(c, 0.0f, 1024); Idle();
"""
ENTRY = """
extern "C" __global__ __aicore__ void scenario(GM_ADDR from, GM_ADDR to, GM_ADDR zeros, int32_t which) {
    Gm x, y;
    GlobalTensor<int32_t> z;
    x.SetGlobalBuffer((__gm__ float*)from), y.SetGlobalBuffer((__gm__ float*)to);
    z.SetGlobalBuffer((__gm__ int32_t*)zeros);
    switch (which) {
%s
    }
}
"""


@dataclass(frozen=True)
class Scenario:
    name: str
    body: str
    finds: str = ""  # the severity and the kind of its only finding
    says: str = ""
    y: Sequence[float] | np.ndarray = ()  # what the output holds from element `at`. An array is compared bit by bit
    at: int = 0
    x: np.ndarray = field(default_factory=lambda: np.arange(1, 1025, dtype=np.float32))
    soc: str = A2
    auto_sync: bool = False
    blocks: int = 1
    bare: bool = False  # it makes its own TPipe and buffers


def running(table):
    """A test function for a module's table."""

    @functools.cache
    def kernel_for(folder: Path, soc, auto_sync):
        own = {number: each for number, each in enumerate(table) if each.soc == soc}
        functions = [
            f"__aicore__ void Case{number}(Gm x, Gm y, GlobalTensor<int32_t> z) {{ {'FILLED' * (not each.bare)}\n"
            + each.body.replace("; ", ";\n")
            + "\n}"
            for number, each in own.items()
        ]
        cases = "\n".join(f"case {number}: return Case{number}(x, y, z);" for number in own)
        source = folder / f"{table[0].name}_{soc}.cpp"
        if not source.exists():
            source.write_text(PRELUDE + "\n".join(functions) + ENTRY % cases)
        return devicesim.load_kernel(source, auto_sync=auto_sync)

    @pytest.mark.parametrize("number", range(len(table)), ids=[each.name for each in table])
    def test(number, tmp_path_factory):
        case = table[number]
        kernel = kernel_for(tmp_path_factory.getbasetemp(), case.soc, case.auto_sync)
        x, y = np.resize(case.x, 4096 // case.x.itemsize), np.zeros(1024, np.float32)
        device = devicesim.Device(case.soc, engine="local")
        with contextlib.suppress(devicesim.LaunchError), device:
            kernel[case.blocks](x, y, np.zeros(1024, np.int32), number)
        findings = device.result().findings
        assert [f"{each.severity} {each.kind}" for each in findings] == [case.finds] * bool(case.finds), findings
        assert all(case.says in "\n".join([each.message, *each.details]) for each in findings), findings
        expected = case.y if isinstance(case.y, np.ndarray) else np.float32(case.y)
        got = y.view(expected.dtype)[case.at :][: len(expected)]
        assert got.tobytes() == expected.tobytes(), got

    return test
