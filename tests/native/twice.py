"""A C++ operator that is quick to build: y = FACTOR * x, with FACTOR from a header."""

import json
from pathlib import Path

DEFINITION = """
#include "register/op_def_registry.h"
namespace ops {
struct Twice : OpDef {
    explicit Twice(const char* name) : OpDef(name) {
        Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Output("y").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        AICore().AddConfig("ascend950");
    }
};
OP_ADD(Twice);
}
"""
TILING = """
#include "register/op_impl_registry.h"
static ge::graphStatus Tile(gert::TilingContext* context) {
    context->SetBlockDim(1);
    return ge::GRAPH_SUCCESS;
}
IMPL_OP_OPTILING(Twice).Tiling(Tile);
"""
KERNEL = """
#include "kernel_operator.h"
#include "factor.h"
extern "C" __global__ __aicore__ void twice(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    for (int at = 0; at < 8; at++) ((__gm__ float*)y)[at] = FACTOR * ((__gm__ float*)x)[at];
    AscendC::GlobalTensor<float> whole;
    whole.SetGlobalBuffer((__gm__ float*)y);
    AscendC::DataCacheCleanAndInvalid<float, AscendC::CacheLine::ENTIRE_DATA_CACHE>(whole);
}
"""
OPTIONS = ("--output", "y=8", "--engine", "local")
GOLDEN = ("--golden", "golden.py:twice")


def factor(value):
    return f"#ifndef FACTOR\n#define FACTOR {value}\n#endif\n"


def write(files, top="."):
    for name, text in files.items():
        Path(top, name).parent.mkdir(parents=True, exist_ok=True)
        Path(top, name).write_text(text)


def write_tree(top="."):
    cases = [{"name": name, "inputs": [{"name": "x", "shape": [8]}]} for name in "ab"]
    files = {
        "math/twice/op_host/twice_def.cpp": DEFINITION,
        "math/twice/op_host/twice_tiling.cpp": TILING,
        "math/twice/op_kernel/twice.cpp": KERNEL,
        "common/inc/factor.h": factor(2),
        "golden.py": "import constants\n\ndef twice(x):\n    return constants.FACTOR * x\n",
        "constants.py": "FACTOR = 2\n",
        "cases.json": json.dumps({"operator": "Twice", "cases": cases}),
    }
    write(files, top)
