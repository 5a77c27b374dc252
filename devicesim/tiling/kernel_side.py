"""The tiling as a kernel gets it: bytes, which it decodes with a struct of its own choice."""

from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from ..asc._enter import enter
from ..asc.values import Value
from .checks import check_read
from .structs import TilingStruct


@dataclass(frozen=True)
class TilingData:
    key: int
    data: bytes
    _written: TilingStruct | None = None  # for the checker alone

    def read(self, struct: TilingStruct) -> Any:
        """An object with the struct's fields, as run-time scalars of their declared widths."""
        core = enter()
        if self._written and (finding := check_read(self._written, struct, core.here("tiling data read"))):
            core.step.findings.append(finding)
        return _typed(struct, struct.unpack(self.data))


def _typed(struct: TilingStruct, values: dict[str, Any]) -> SimpleNamespace:
    typed = SimpleNamespace()
    for name, field in struct.fields.items():
        if isinstance(field.type, TilingStruct):
            setattr(typed, name, _typed(field.type, values[name]))
        elif field.length is None:
            setattr(typed, name, Value(values[name], field.type))
        else:
            setattr(typed, name, [Value(item, field.type) for item in values[name]])
    return typed
