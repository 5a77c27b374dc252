"""What differs between the families of chips. The figures of each part are in its chip file."""

from dataclasses import dataclass
from typing import Final

ARCH_910B: Final = 2201  # also that of the 910_93 parts
ARCH_950: Final = 3510


@dataclass(frozen=True, slots=True, kw_only=True)
class Architecture:
    number: int  # __NPU_ARCH__
    name: str
    counter_mhz: int  # the rate of the system's cycle counter
    has_simt: bool
    has_peer_flags: bool  # a cross-core wait names a mode and a pipe, and a cube core can signal one vector core
    vector_pipe_in_order: bool  # dependent vector instructions need no barrier
    count_can_come_from_mask: bool  # in counter mode, a count form that does not set the mask takes its count from it
    compares_whole_repeats: bool  # a comparison into memory has no mask
    clears_masked_results: bool  # of a comparison or a reduction; otherwise they are left undefined, or as they were
    reduces_through_scratch: bool
    library_uses_scratch: bool  # its routines are chains of instructions over UB; otherwise they work in registers
    odd_widths_need_count: bool  # 8-bit and 64-bit types have no form with a mask
    shifts_past_width: bool
    queue_mutexes: int  # each buffer of a queue takes one. With none, queues draw event ids as they run
    spare_ub_from: int | None  # where Select and AddDeqRelu keep their temporaries, whatever buffer lies there
    stack_margin: int  # bytes at the end of UB that the stack buffer leaves out
    first_dequant_scale: float | None  # what a TPipe sets
    logic_counts_halves: bool  # And and Or take 32-bit types with a count, which is of 16-bit units
    pads_tail_with_value: bool  # with is_pad and no pads; otherwise the first element fills the last block
    copies_may_reread: bool  # the gap between the bursts that a padded copy reads may be negative


ARCHITECTURES: Final = {
    each.number: each
    for each in (
        Architecture(
            number=ARCH_910B,
            name="910B",
            counter_mhz=50,
            has_simt=False,
            has_peer_flags=False,
            vector_pipe_in_order=False,
            count_can_come_from_mask=True,
            compares_whole_repeats=True,
            clears_masked_results=False,
            reduces_through_scratch=True,
            library_uses_scratch=True,
            odd_widths_need_count=False,
            shifts_past_width=False,
            queue_mutexes=0,
            spare_ub_from=184 << 10,
            stack_margin=128,
            first_dequant_scale=None,
            logic_counts_halves=True,
            pads_tail_with_value=False,
            copies_may_reread=False,
        ),
        Architecture(
            number=ARCH_950,
            name="950",
            counter_mhz=1000,
            has_simt=True,
            has_peer_flags=True,
            vector_pipe_in_order=True,
            count_can_come_from_mask=False,
            compares_whole_repeats=False,
            clears_masked_results=True,
            reduces_through_scratch=False,
            library_uses_scratch=False,
            odd_widths_need_count=True,
            shifts_past_width=True,
            queue_mutexes=28,
            spare_ub_from=None,
            stack_margin=0,
            first_dequant_scale=1.0,
            logic_counts_halves=False,
            pads_tail_with_value=True,
            copies_may_reread=True,
        ),
    )
}
