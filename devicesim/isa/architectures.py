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
    masks_through_register: bool  # a call's count or number of lanes goes through the mask register, and changes it
    compares_whole_repeats: bool  # a comparison into memory has no mask
    clears_masked_results: bool  # of a comparison or a reduction; otherwise they are left undefined, or as they were
    reduces_through_scratch: bool
    library_uses_scratch: bool  # its routines are chains of instructions over UB; otherwise they work in registers
    odd_widths_need_count: bool  # 8-bit and 64-bit types have no form with a mask
    shifts_past_width: bool
    queue_mutexes: int  # each buffer of a queue takes one. With none, queues draw event ids as they run
    spare_ub_from: int | None  # where Select and AddDeqRelu keep their temporaries, whatever buffer lies there
    system_ub: int  # bytes after the chip's UB that the compiler and the toolkit keep for themselves
    stack_margin: int  # bytes at the end of UB that the stack buffer leaves out
    first_dequant_scale: float | None  # what a TPipe sets
    logic_counts_halves: bool  # And and Or take 32-bit types with a count, which is of 16-bit units
    pads_tail_with_value: bool  # with is_pad and no pads; otherwise the first element fills the last block
    estimates_reciprocals: bool  # Rsqrt and Reciprocal are coarse
    flushes_subnormals: bool  # in Exp, Ln, Sqrt, Rsqrt, Div and Reciprocal, unless the call asks otherwise
    fuses_multiply_add: bool  # the product is not rounded
    nan_is_unequal: bool  # otherwise NE is false for NaN, like every other comparison
    gathers_by_short_index: bool  # Gather reaches only 65536 elements of 8 or 16 bits
    padded_copy_gaps: tuple[int, int]  # the largest in global memory, and in UB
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
            masks_through_register=True,
            compares_whole_repeats=True,
            clears_masked_results=False,
            reduces_through_scratch=True,
            library_uses_scratch=True,
            odd_widths_need_count=False,
            shifts_past_width=False,
            queue_mutexes=0,
            spare_ub_from=184 << 10,
            system_ub=0,
            stack_margin=128,
            first_dequant_scale=None,
            logic_counts_halves=True,
            pads_tail_with_value=False,
            estimates_reciprocals=True,
            flushes_subnormals=False,
            fuses_multiply_add=False,
            nan_is_unequal=False,
            gathers_by_short_index=False,
            padded_copy_gaps=(2**32 - 1, 2**32 - 1),
            copies_may_reread=False,
        ),
        Architecture(
            number=ARCH_950,
            name="950",
            counter_mhz=1000,
            has_simt=True,
            has_peer_flags=True,
            vector_pipe_in_order=True,
            masks_through_register=False,
            compares_whole_repeats=False,
            clears_masked_results=True,
            reduces_through_scratch=False,
            library_uses_scratch=False,
            odd_widths_need_count=True,
            shifts_past_width=True,
            queue_mutexes=28,
            spare_ub_from=None,
            system_ub=8 << 10,
            stack_margin=0,
            first_dequant_scale=1.0,
            logic_counts_halves=False,
            pads_tail_with_value=True,
            estimates_reciprocals=False,
            flushes_subnormals=True,
            fuses_multiply_add=True,
            nan_is_unequal=True,
            gathers_by_short_index=True,
            padded_copy_gaps=(2**40 - 1, 65535),
            copies_may_reread=True,
        ),
    )
}
