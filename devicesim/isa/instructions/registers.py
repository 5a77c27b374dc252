"""The control register. The steps of vector functions are in kernel/reg/step.h, since no Python sees them."""

from ..records import BITS, query, row

ROWS = (
    query("read_control"),
    row("write_control", value=BITS, bits=BITS),
    row("reset_control", bits=BITS),
)
