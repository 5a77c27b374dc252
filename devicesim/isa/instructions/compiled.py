"""What only compiled code asks for: its launch, pointers and assertions. `native/execution` has the handlers."""

from ..pipes import V
from ..records import BITS, FLAG, LENGTH, NUMBER, OFFSET, OPERAND, TEXT, TYPE, Answer, Effect, query, row, with_effect

# The runtime makes these itself. They come first, so that it need not be built again when a row is added.
OF_THE_RUNTIME = (
    query("load_scalar", src=OPERAND),
    row("poll_scalar", state=BITS),
    query("store_scalar", dst=OPERAND, value=OPERAND),
    query("index_past_array", index=OFFSET, array=TEXT),
    with_effect("print_plain", Effect.SHOWS, text=TEXT),
    row("vector_function", V, program=NUMBER, count=LENGTH, ends=FLAG),
    query("load_in_vector_function", program=NUMBER, count=LENGTH, ends=FLAG),
)
ROWS = (
    *OF_THE_RUNTIME,
    row("assertion_failed", condition=TEXT, rest=TEXT, stops=FLAG),
    row("refuse", message=TEXT),
    row("unplaced_sums"),
    row("lack", what=TEXT),
    query("tiling_key_is", key=BITS),
    query("read_tiling", pointer=OFFSET, size=LENGTH, name=TEXT),
    query("user_workspace"),
    query("squeezed_bytes"),
    with_effect("dump_register", Effect.SHOWS, handle=NUMBER, dtype=TYPE, label=NUMBER, count=LENGTH),
    query("pointer_to", tensor=OPERAND),
    query("slot_at", Answer.SLOT, pointer=OFFSET),
)
