"""The rules for a tensor that lies within its buffer. Huawei's debug tools enforce them, and a device does not.

To break one is a warning: the bytes are still there, and the other checks follow what becomes of them.
"""

from typing import TYPE_CHECKING

from ...findings import Kind
from ..operands import BLOCK, Operand, align_up
from ..steps import AccessKind

if TYPE_CHECKING:
    from ..core import Core


def check_tensor(core: "Core", kind: AccessKind, tensor: Operand, stop: int) -> None:
    """For an access that ends at `stop`."""
    slot, region, access = tensor.slot, tensor.region, kind.name.lower()
    # An instruction that was held back runs later than it was issued, when its buffer may have moved on.
    if slot and slot.holder is None and not core.flags.catching_up:
        state, fix = (
            ("is in its queue", "deque it first")
            if slot.owned
            else ("has been given back", "use a tensor only until free_tensor or reset")
        )
        core.warn_at_end(
            Kind.QUEUE_MISUSE,
            f"{access} of {region.name}, which {state}",
            "nothing raced with it",
            fix=fix,
        )
    # A tensor that is made with no size ends where its region starts.
    if region.start < tensor.stop and align_up(tensor.stop, BLOCK) < stop <= region.stop:
        size = max(tensor.stop - tensor.address, 0)
        core.warn_at_end(
            Kind.OUT_OF_BOUNDS,
            f"{access} of {stop - tensor.address} bytes of a tensor that has {size}",
            f"it stays within {region.name}",
            fix="give the tensor the size that is used, and see that no other tensor lies in those bytes",
        )
