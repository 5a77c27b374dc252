"""What the built-in operators find, cost and compute, so that a change which should alter none of that can show it.

After a change that should, record it again with `python -m tests.recorded.record`, and read the diff.

The digests do not depend on the CPU. Sums have a fixed order, and NumPy's arithmetic is exactly rounded but for exp and
log, which the emulator takes in float64 and rounds. The inputs do depend on NumPy's generator staying as it is.
"""

import hashlib
import json
from dataclasses import replace
from pathlib import Path

import numpy as np

import devicesim
from tests.kit import source_lines

from .cases import RUNS

RECORD = Path(__file__).with_name("operators.json")


def digest(array):
    """Every NaN counts alike, since the bits of one that arithmetic makes depend on the CPU."""
    values = array.copy()
    if (missing := values != values).any():
        values[missing] = np.nan
    return f"{array.dtype}{list(array.shape)} {hashlib.sha256(values.tobytes()).hexdigest()[:16]}"


def observe(run):
    operator = devicesim.load_operator(run.operator, variant=run.variant)
    if run.keys:
        (base,) = (each for each in operator.templates if each.keys == run.keys)
        operator = replace(operator, templates=[type(base.__name__, (base,), {"check_capable": lambda _: None})])
    case = operator.case(run.inputs, run.attributes)
    result = devicesim.run(operator, case, soc=run.soc, streams=run.streams, perf=run.perf, engine="local")
    return {
        "status": str(result.status),
        "findings": [
            {"kind": str(each.kind), "severity": str(each.severity), "count": each.count, "lines": source_lines(each)}
            for each in result.findings
        ],
        "launches": [
            f"key {each.tiling_key}, {each.block_dim} blocks, {each.estimated_cycles} cycles, "
            f"{each.busiest_block_cycles} in the busiest block"
            for each in result.launches
        ],
        "outputs": {name: digest(array) for name, array in result.outputs.items()},
    }


if __name__ == "__main__":
    RECORD.write_text(json.dumps({name: observe(run) for name, run in RUNS.items()}, indent=1) + "\n")
