"""SIMT calls of compiled code, and variables in UB. `native/execution/threads` has the handlers."""

from ..pipes import V
from ..records import LENGTH, NUMBER, OFFSET, TEXT, Answer, Effect, Instruction, query, row

ROWS = (
    # It is a question so that the block stops at it, with the arguments on its stack.
    Instruction("simt_call", {"serve": OFFSET, "x": LENGTH, "y": LENGTH, "z": LENGTH}, V, Answer.NUMBER, Effect.SHARES),
    row("past_launch_bound", threads=LENGTH, bound=LENGTH),
    query("static_ub", number=NUMBER, size=LENGTH, name=TEXT),
    query("dynamic_ub", name=TEXT),
)
