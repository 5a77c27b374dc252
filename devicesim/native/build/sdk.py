"""Names of the toolkit: the headers that we stand in for, and the macros that its build defines."""

import re
from collections.abc import Iterable
from pathlib import Path

from ...dtypes import DataType
from ...isa.element_types import CPP_TYPES
from ...isa.library_tilings import TILINGS
from . import toolkit

_EMPTY = """
    kernel_operator.h kernel_operator_intf.h kernel_operator_list_tensor_intf.h
    kernel_type.h kernel_utils.h kernel_log.h kernel_tpipe.h kernel_tensor.h kernel_common.h kernel_basic_intf.h
    kernel_vec_intf.h basic_api/kernel_basic_intf.h basic_api/kernel_vec_intf.h acl/acl.h
    impl/dav_c220/kernel_operator_reg_others_impl.h kernel_fp16.h
    register/op_def_registry.h register/op_def.h register/op_impl_registry.h register/tilingdata_base.h
    log/log.h log/error_code.h op_common/log/log.h tiling/platform/platform_ascendc.h
    platform/platform_ascendc.h platform/platform_infos_def.h platform/platform_info_def.h platform/soc_spec.h
    platform/platform_info.h graph/utils/type_utils.h graph/operator.h graph/types.h graph/ge_error_codes.h
    graph/c_types.h adv_api/pad/broadcast.h lib/sigmoid/kernel_operator_sigmoid_intf.h
    adv_api/reduce/reduce.h adv_api/activation/softmax.h lib/activation/softmax.h
    torch/all.h torch/library.h torch/extension.h ATen/ATen.h ATen/Operators.h pybind11/pybind11.h
    torch_npu/csrc/core/npu/NPUStream.h torch_npu/csrc/framework/OpCommand.h
    toolchain/slog.h slog.h dlog_pub.h alog_pub.h base/alog_pub.h base/dlog_pub.h register/device_op_impl_registry.h
    experiment/platform/platform/platform_infos_def.h pad/broadcast.h math/floor.h
    kernel_event.h kernel_macros.h kernel_cube_intf.h kernel_pop_stack_buffer.h stub_def.h stub_fun.h
    graph/tensor.h error_manager/error_manager.h base/err_msg.h infershape_elewise_util.h infershape_broadcast_util.h
"""
_MATH_HEADERS = ("lib/math/kernel_operator_{}_intf.h", "adv_api/math/{}.h", "lib/math/{}.h")
_TILING_HEADERS = ("lib/math/{}_tiling.h", "tiling/math/{}_tiling.h", "tiling/{0}/{0}_tiling.h")
_ROUTINES_TILING = re.compile(r"(lib|adv_api|tiling)/[\w/]+_tiling(_intf)?\.h")
_CONTEXTS = """
    tiling_context tiling_parse_context infer_shape_context infer_datatype_context shape storage_shape tensor
    runtime_attrs storage_format
"""
_UTILITIES = """
    util/math_util util/platform_util util/shape_util util/const_util util/opbase_export infershape_elewise_util
    infershape_broadcast_util infershape_reduce_util
"""
_MATH = "sin cos tan asin acos atan sinh cosh tanh erf power log sign asinh broadcast exp erfc fmod axpy"
_HOST_LIBRARY = '#ifndef __NPU_ARCH__\n#include "devicesim/host/library.h"\n#endif\n'
_TYPE_IDS = '#ifdef __NPU_ARCH__\n#include "devicesim/kernel/type_ids.h"\n#endif\n'
_SIMT = """
    asc_simt asc_fp16 asc_bf16 common_functions device_functions device_atomic_functions device_sync_functions
    device_warp_functions device_types math_functions math_constants vector_functions cpp/kernel_simt_intf
    cpp/kernel_simt_math_intf cpp/kernel_simt_common_intf cpp/kernel_simt_atomic_intf cpp/kernel_simt_cast_intf
"""
_MATMUL = """
    lib/matmul_intf lib/matmul/matmul lib/matmul/matmul_intf lib/matmul/tiling lib/matrix/matmul/matmul
    lib/matrix/matmul/tiling lib/matmul/matmul_config adv_api/matmul_intf adv_api/matmul/matmul
    adv_api/matmul/matmul_intf adv_api/matmul/matmul_client adv_api/matmul/matmul_config adv_api/matmul/tiling
    adv_api/matmul/constant_tiling
"""
_MATMUL_TILERS = [
    f"{top}/matmul/{name}.h"
    for top in ("lib", "tiling", "adv_api")
    for name in ("matmul_tiling", "matmul_tiling_base", "matmul_tilingdata", "bmm_tiling")
]
_IN_A_PROGRAM = '#ifdef DEVICESIM_PROGRAM_HOST\n#include "devicesim/{}.h"\n#endif\n'
HEADERS = {
    **{f"opdev/{name}.h": '#include "devicesim/acl/op_types.h"\n' for name in ("fp16_t", "bfloat16")},
    "securec.h": _IN_A_PROGRAM.format("host/secure"),
    "acl/acl_prof.h": _IN_A_PROGRAM.format("acl/profiling"),
    "tikicpulib.h": _IN_A_PROGRAM.format("acl/cpu_tests"),
    **{f"simt_api/{name}.h": "" for name in _SIMT.split()},
    **{f"utils/debug/asc_{name}.h": "" for name in ("assert", "dump", "printf", "time")},
    "c_api/asc_simd.h": '#if __NPU_ARCH__ == 3510\n#include "devicesim/kernel/c_api/c_api.h"\n#endif\n',
    "ascendc/host_api/tiling/template_argument.h": _TYPE_IDS,
    "simt_api/asc_fp8.h": '#include "devicesim/kernel/simt/float8.h"\n',
    "simt_api/cooperative_groups.h": '#include "devicesim/kernel/simt/groups.h"\n',
    "graph/operator_reg.h": '#include "devicesim/host/prototypes.h"\n',
    "kernel_tiling/kernel_tiling.h": '#include "devicesim/isa/library_tilings.h"\n',
    **dict.fromkeys(("tiling/tiling_api.h", *_MATMUL_TILERS), _HOST_LIBRARY),
    **{f"{name}.h": '#include "devicesim/kernel/matmul/matmul.h"\n' for name in _MATMUL.split()},
    **{form.format(name): _HOST_LIBRARY for form in _TILING_HEADERS for name in _MATH.split()},
    **{f"op_kernel/{name}_util.h": '#include "devicesim/kernel/op_utilities.h"\n' for name in ("math", "platform")},
    **{form.format(name): "" for form in _MATH_HEADERS for name in _MATH.split()},
    **dict.fromkeys(_EMPTY.split(), ""),
    **{f"{top}runtime/{name}.h": "" for top in ("", "exe_graph/") for name in _CONTEXTS.split()},
    **{f"{top}{name}.h": "" for top in ("", "op_host/", "op_common/op_host/") for name in _UTILITIES.split()},
    **{
        f"{top}op_host/tiling_base_{name}.h": '#include "devicesim/host/templates.h"\n'
        for top in ("", "op_common/")
        for name in ("class", "util")
    },
}

# What takes the place of a header of opbase, if there is no checkout.
# It does for code that only names these types, or needs nothing from it.
_OUTLINE = """#ifndef DEVICESIM_OUTLINE
#define DEVICESIM_OUTLINE
namespace Ops::Base {
class EleBaseTilingData; class EleBaseTilingDataV2; class ElewiseBaseTiling;
using fp16_t = _Float16; using bfloat16 = devicesim::BFloat16;
struct ReduceOpTilingData {}; struct ReduceTilingKey {};
}
#endif
"""

# What a template key's declaration may use, on the host and in the kernel.
KEY_KERNEL_TYPES = {
    "AIV_ONLY": 0,
    "AIC_ONLY": 1,
    "MIX_AIV_1_0": 4,
    "MIX_AIC_1_0": 5,
    "MIX_AIC_1_1": 6,
    "MIX_AIC_1_2": 7,
    "AICORE": 8,
    "VECTORCORE": 9,
    "MIX_AICORE": 10,
    "MIX_VECTOR_CORE": 11,
}
KEY_MACROS = {
    **{f"ASCENDC_TPL_{name}": number for name, number in KEY_KERNEL_TYPES.items()},
    **{f"ASCENDC_TPL_{bits}_BW": bits for bits in (1, 2, 4, 8)},
    **{f"ASCENDC_TPL_UI_{form}": number for number, form in enumerate(("RANGE", "LIST", "MIX"))},
}
_INVALID = "VALUE DTYPE SHAPE SHAPEDIM SHAPESIZE LISTSIZE FORMAT TENSORNUM CONFIG STRIDE ARGUMENT GRAPH_NODE"
_INVALID_PARTS = "ATTR ATTR_SIZE INPUT INPUT_DTYPE INPUT_SHAPE INPUT_SHAPEDIM INPUT_FORMAT INPUT_SHAPESIZE"

_ONLY_IN_KERNELS = ("hifloat8", "int4", "float4", "complex")  # an operator's tensors cannot have these
C_TYPES = {name: cpp for name, cpp in CPP_TYPES.items() if not name.startswith(_ONLY_IN_KERNELS)} | {"bool": "bool"}
LIBRARY_STRUCTS = frozenset(TILINGS)  # tiling structs that our own headers declare
_GE_NAMES = {"float32": "FLOAT", "float64": "DOUBLE", "bfloat16": "BF16"}
_TABLES = (Path(__file__).parents[1] / "include/devicesim/data_types.h").read_text()
TYPE_NUMBERS = {f"DT_{name}": int(number) for name, number in re.findall(r"X\((\w+), (\d+), ", _TABLES)}
FORMAT_NUMBERS = {f"FORMAT_{name}": int(number) for name, number in re.findall(r"X\((\w+), (\d+)\)", _TABLES)}


def ge_name(dtype: DataType) -> str:
    return f"DT_{_GE_NAMES.get(dtype.name, dtype.name.upper())}"


def host_macros() -> str:
    logs = {
        f"OP_LOGE_FOR_INVALID_{what}{plural}{reason}": what
        for what in _INVALID.split()
        for plural in ("", "S")
        for reason in ("", "_WITH_REASON")
    } | {f"OP_LOGE_WITH_INVALID_{what}": what for what in _INVALID_PARTS.split()}
    return "\n".join(
        [
            '#include "devicesim/host/host.h"',
            *(f'#define {name}(...) DEVICESIM_INVALID("{what.lower()}", __VA_ARGS__)' for name, what in logs.items()),
            *(f"#define {name} {value}" for name, value in KEY_MACROS.items()),
            "",
        ]
    )


def outlines(headers: Iterable[str]) -> dict[str, str]:
    texts = {name: _OUTLINE if toolkit.is_opbases(name) else "" for name in headers if ".." not in name}
    texts |= dict.fromkeys(filter(_ROUTINES_TILING.fullmatch, texts), _HOST_LIBRARY)
    return texts | {name: '#include "devicesim/host/json.h"\n' for name in texts if name == "nlohmann/json.hpp"}
