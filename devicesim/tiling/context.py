"""What a tiling function reads, and where it leaves its result."""

import sys
from collections.abc import Collection, Mapping
from enum import Enum
from typing import Any, Final

from ..cases.case import Case
from ..chips import Chip
from ..findings import Site
from .structs import TilingStruct

DATA_CAPACITY: Final = 4096


class GraphStatus(Enum):
    SUCCESS = "GRAPH_SUCCESS"
    FAILED = "GRAPH_FAILED"


def _caller(role: str) -> Site:
    frame = sys._getframe(2)
    return Site(frame.f_code.co_filename, frame.f_lineno, role)


class TilingContext:
    """Each setter returns a status. A failed one fails the whole tiling, whether or not the caller looks.

    A setter fails when its value does not fit its slot, or when the context lacks the slot: `without` names those.
    """

    def __init__(self, case: Case, chip: Chip, without: Collection[str] = ()) -> None:
        self.inputs = case.inputs
        self.outputs = case.outputs
        self.attributes = case.attributes
        self.chip = chip
        self.vector_cores = chip.vector_cores
        self.ub_bytes = chip.ub_bytes - chip.ub_reserved_bytes
        self.slots = {"block_dim": 0, "tiling_key": 0, "schedule_mode": 0, "workspace_bytes": 0}
        self.struct: TilingStruct | None = None
        self.data = b""
        self.block_dim_site: Site | None = None
        self.data_site: Site | None = None
        self.host_answer: Mapping[str, Any] = {}
        self.failure: str | None = None
        self._without = without

    def set_block_dim(self, block_dim: int) -> GraphStatus:
        self.block_dim_site = _caller("block dim set")
        return self._set("block_dim", block_dim, 32)

    def set_schedule_mode(self, mode: int) -> GraphStatus:
        """0 is normal, the default, and 1 is batch."""
        return self._set("schedule_mode", mode, 32)

    def set_tiling_key(self, key: int) -> GraphStatus:
        return self._set("tiling_key", key, 64)

    def set_workspace_bytes(self, size: int) -> GraphStatus:
        """The size includes `SYSTEM_WORKSPACE`."""
        return self._set("workspace_bytes", size, 64)

    def set_tiling_data(self, struct: TilingStruct, /, **values: Any) -> GraphStatus:
        if struct.size > DATA_CAPACITY:
            return self._fail(f"{struct} does not fit the {DATA_CAPACITY} bytes of tiling data")
        self.struct, self.data, self.data_site = struct, struct.pack(values), _caller("tiling data written")
        return GraphStatus.SUCCESS

    def _set(self, slot: str, value: int, bits: int) -> GraphStatus:
        if slot in self._without:
            return self._fail(f"set_{slot} failed: the context has no such slot")
        if not 0 <= value < 1 << bits or value != int(value):
            return self._fail(f"set_{slot} failed: {value} is not an unsigned {bits}-bit number")
        self.slots[slot] = int(value)
        return GraphStatus.SUCCESS

    def _fail(self, reason: str) -> GraphStatus:
        self.failure = self.failure or reason
        return GraphStatus.FAILED
