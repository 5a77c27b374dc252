"""The repro `reduce-tiling-key`."""

from devicesim import Kind
from devicesim.operators import Repro

REPRO = Repro(
    summary="constructed: a host lists the tiling key's fields by hand, and the declaration then gains one",
    operator="ReduceSum",
    variant="stale-key-fields",
    shows=Kind.UNKNOWN_TILING_KEY,
    fix="one generator supplies the shared fields (GEN_REDUCE_TILING_KEY), so that no host lists them",
    inputs={"x": "64x512"},
    attributes={"axes": [1]},
    evidence=lambda before, after: (
        "this fault is constructed: the upstream change was a refactor, and altered no key and no result",
        "a week later IsContiguous was put in front of the three fields, and hosts on the generator needed no edit",
        "four more constructed mistakes are variants: swapped-key-fields and missing-inner-count of ReduceSum, "
        "and missing-key-extras and swapped-key-extras of KLDivV2",
    ),
)
