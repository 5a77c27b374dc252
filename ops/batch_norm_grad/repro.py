"""The repro `tiling-struct`."""

import textwrap

import numpy as np

from devicesim import Chip, Kind, Result, load_operator, tile
from devicesim.operators import Repro

_OPERATOR, _VARIANT = "BatchNormGradV3", "before-fix"


def _inputs(chip: Chip) -> dict[str, str]:
    """Key 51000000 needs 65 to 128 rows on every core, so no one shape serves all chips."""
    return {"dy": f"{128 * chip.vector_cores}x8x1x1"}


def _dumps(before: Result, after: Result) -> list[str]:
    """The same bytes, as an exception dump shows them through each registry."""
    lines = []
    # A custom chip cannot be loaded by its name. With 25 KiB of UB or more, only its cores affect these fields.
    chip = Chip(after.chip, 3510, 1, after.launches[0].block_dim, 253952)
    for when, variant in (("before", _VARIANT), ("after", None)):
        operator = load_operator(_OPERATOR, variant)
        tiling = tile(operator, operator.case(_inputs(chip)), chip)
        struct = operator.structs.lookup(tiling.key)
        fields = " ".join(f"{name}={value}" for name, value in struct.unpack(tiling.data).items())
        lines.append(f"{when}: a dump of the {len(tiling.data)} bytes of key {tiling.key} shows {struct}")
        lines += textwrap.wrap(fields, 100, initial_indent="  ", subsequent_indent="  ")
    if all(np.array_equal(before.outputs[name], output) for name, output in after.outputs.items()):
        lines.append("both runs give the same outputs, because the kernel names its own struct")
    return lines


REPRO = Repro(
    summary="two tiling keys have no registered struct, so their tiling data is decoded as an 8-byte dummy",
    operator=_OPERATOR,
    variant=_VARIANT,
    shows=Kind.UNREGISTERED_TILING_KEY,
    fix="register BatchNormGradV3RASplitRTilingData for keys 51000000 and 52000000 too",
    inputs=_inputs,
    evidence=_dumps,
)
