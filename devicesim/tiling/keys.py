"""Template tiling keys: named fields packed into 64 bits, the first at bit 0."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Final

from ..errors import unknown

INVALID_KEY: Final = (1 << 64) - 1


@dataclass(frozen=True)
class KeyField:
    """With `values` it is a UINT field, whose code is an index into them. DTYPE, FORMAT and BOOL codes are raw."""

    name: str
    bits: int
    values: Sequence[int] | None = None
    default: int | None = None  # what `generate` supplies if the host names no value


class TemplateKey:
    def __init__(self, *fields: KeyField) -> None:
        self.fields = fields
        *self._shifts, self._bits = accumulate((field.bits for field in fields), initial=0)

    def extended(self, *extras: KeyField) -> "TemplateKey":
        return TemplateKey(*self.fields, *extras)

    def encode(self, *values: int) -> int:
        """By position, as a release build of GET_TPL_TILING_KEY does.

        Surplus values are ignored, missing ones leave their fields 0, and codes are not masked to their widths.
        A value that a UINT field does not declare gives `INVALID_KEY`.
        """
        key = 0
        for field, shift, value in zip(self.fields, self._shifts, values, strict=False):
            if field.values is not None and value not in field.values:
                return INVALID_KEY
            key |= (int(value) if field.values is None else field.values.index(value)) << shift
        return key & INVALID_KEY if self._bits <= 64 else INVALID_KEY

    def generate(self, **values: int) -> int:
        """By name, so that a host need not change when the declaration gains a field with a default."""
        names = [field.name for field in self.fields]
        for name in values.keys() - names:
            raise unknown("field of the tiling key", name, names)
        ordered = [values.get(field.name, field.default) for field in self.fields]
        if None in ordered:
            raise ValueError(f"the tiling key needs a value for {names[ordered.index(None)]}")
        return self.encode(*(value or 0 for value in ordered))

    def decode(self, key: int) -> dict[str, int]:
        """Raises `ValueError` if no values encode to `key`."""
        if key >> self._bits or key == INVALID_KEY:
            raise ValueError("the encoder's failure value" if key == INVALID_KEY else f"wider than {self._bits} bits")
        values = {}
        for field, shift in zip(self.fields, self._shifts, strict=True):
            code = key >> shift & ((1 << field.bits) - 1)
            if field.values is not None and code >= len(field.values):
                raise ValueError(f"{field.name} has no value number {code}")
            values[field.name] = code if field.values is None else field.values[code]
        return values

    def describe(self, key: int) -> str:
        try:
            return ", ".join(f"{name} {value}" for name, value in self.decode(key).items())
        except ValueError as reason:
            return str(reason)
