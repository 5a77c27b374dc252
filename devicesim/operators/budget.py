"""Refusing a case that would not fit in memory, before anything is allocated."""

from pathlib import Path

import psutil

from ..cases.case import Case
from ..errors import InputError
from ..tiling import SYSTEM_WORKSPACE, Tiling

# The reference holds the tensors as float64, and a few temporaries of that size.
_REFERENCE_BYTES_AN_ELEMENT = 32
# A tensor, the state of its bytes, writes on their way to it, and the copy kept while schedules are tried.
COPIES_ON_THE_DEVICE = 4
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def bytes_needed(case: Case, tiling: Tiling, streams: int) -> int:
    tensors = [*case.inputs.values(), *case.outputs.values()]
    written = sum(each.nbytes for each in case.outputs.values()) + max(0, tiling.workspace_bytes - SYSTEM_WORKSPACE)
    on_device = sum(each.nbytes for each in case.inputs.values()) + COPIES_ON_THE_DEVICE * written
    return streams * on_device + _REFERENCE_BYTES_AN_ELEMENT * sum(each.size for each in tensors)


def bytes_available() -> int:
    limits = [Path(path).read_text().strip() for path in _CONTAINER_LIMITS if Path(path).is_file()]
    return min([psutil.virtual_memory().available, *(int(limit) for limit in limits if limit.isdigit())])


def require_memory(case: Case, tiling: Tiling, streams: int) -> None:
    needed, available = bytes_needed(case, tiling, streams), bytes_available()
    if needed > available:
        raise InputError(
            f"this case needs about {needed / 2**30:,.1f} GiB of memory and {available / 2**30:,.1f} GiB is free; "
            "use a smaller shape, or `devicesim tiling`, which allocates nothing"
        )
