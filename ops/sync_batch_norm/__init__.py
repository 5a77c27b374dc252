"""SyncBatchNormGatherStatsFused: merges the batch statistics of N devices, and updates the running ones."""

import functools

from devicesim.asc import float32
from devicesim.operators import Attribute, Operator, Tensor, uniform, whole_numbers
from devicesim.tiling import StructRegistry

from . import by_columns, by_rows, structs, tiling
from .before_fix import BEFORE_FIX
from .first_axis_defects import OVERLONG_ADD, SHORT_WORKSPACE
from .reference import reference

_KERNELS = {
    tiling.Common: by_columns.common,
    tiling.Workspace: by_columns.workspace,
    tiling.FirstAxisCommon: by_rows.first_axis_common,
    tiling.FirstAxisWorkspace: by_rows.first_axis_workspace,
}
_KEYS = {
    template.keys + digit: (template, dtype) for template in _KERNELS for dtype, digit in tiling.KEY_DIGITS.items()
}

OPERATOR = Operator(
    name="SyncBatchNormGatherStatsFused",
    summary="merge the batch statistics of N devices, and update the running ones",
    inputs=(
        Tensor("mean", ("N", "C")),
        Tensor("invstd", ("N", "C"), draw=uniform(0.5, 2)),
        Tensor("counts", ("N",), float32, draw=whole_numbers(2, 64)),
        Tensor("running_mean", ("C",)),
        Tensor("running_var", ("C",), draw=uniform(0.5, 2)),
    ),
    outputs=tuple(Tensor(name, ("C",)) for name in ("mean_all", "invstd_all", "running_mean_out", "running_var_out")),
    attributes=(Attribute("momentum", float, 0.01), Attribute("eps", float, 1e-5)),
    dtypes={"T": tuple(tiling.KEY_DIGITS)},
    architectures=(3510,),
    templates=tuple(_KERNELS),
    structs=StructRegistry(structs.DEFAULT, {key: template.struct for key, (template, _) in _KEYS.items()}),
    kernels={key: functools.partial(_KERNELS[template], dtype) for key, (template, dtype) in _KEYS.items()},
    describe_key=lambda key: f"{_KEYS[key][0].__name__}, {_KEYS[key][1]}" if key in _KEYS else "no template's",
    reference=reference,
    variants=(BEFORE_FIX, SHORT_WORKSPACE, OVERLONG_ADD),
)
