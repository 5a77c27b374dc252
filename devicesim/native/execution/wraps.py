"""Following a signed integer that has wrapped through a kernel's C++ variables.

The runtime notes where a block's sums, differences and products wrap. From then on a shadow runs in step with it, in
which those results are replaced by stand-ins for the exact values (see wraps.h). What differs in its calls has come
from a wrap.
"""

import ctypes
import operator
from collections.abc import Callable

from ...core.events import Wrapped
from ...dtypes import DataType
from ...findings import Where
from .shadow import SAME, Answer, Call, Difference, Twin

MOST_WRAPS = 32  # as in wraps.h, like the operations and the two structs
_OPERATIONS = (operator.add, operator.sub, operator.mul)


class _Wrap(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_int64) for name in ("operation", "bits", "left", "right")),
        ("frames", ctypes.c_uint64 * 12),
    )


class Noted(ctypes.Structure):
    """The first wrap at each place, in the order in which the block came to them."""

    _fields_ = (("count", ctypes.c_int64), ("first", _Wrap * MOST_WRAPS))


class Wraps:
    def __init__(self, shadow: Callable[[int], Twin], line: Callable[[bytes], Where]) -> None:
        """`shadow(n)` makes a shadow that has stand-ins for the wraps at the first n places."""
        self.noted = Noted()
        self._new_shadow = shadow
        self._line = line
        self.shadow = shadow(MOST_WRAPS)
        self._history: list[Answer] = []
        self._causes: dict[tuple[bytes, Difference], _Wrap] = {}

    def answered(self, answer: Answer) -> None:
        self._history.append(answer)
        self.shadow.answers.append(answer)

    def compare(self, call: Call | None) -> Difference:
        return self.shadow.compare(call) if self.noted.count else SAME

    def cause(self, call: Call | None, difference: Difference) -> tuple[Wrapped, int]:
        """The wrap that makes this call differ, and the value that it gave."""
        key = (call.frames if call else b"", difference)
        if key not in self._causes:
            *earlier, last = self.noted.first[: self.noted.count]
            causes = (wrap for places, wrap in enumerate(earlier, 1) if self._suffice(places, call, difference))
            self._causes[key] = next(causes, last)
        wrap = self._causes[key]
        exact, dtype = _OPERATIONS[wrap.operation](wrap.left, wrap.right), DataType(f"int{wrap.bits}")
        return Wrapped(self._line(bytes(wrap.frames)), exact, dtype), dtype.wrap(exact)

    def _suffice(self, places: int, call: Call | None, difference: Difference) -> bool:
        """Whether the wraps at the first places alone make that difference."""
        trial = self._new_shadow(places)
        trial.answers.extend(self._history)
        try:
            found = trial.compare(call)
        finally:
            trial.close()
        return found.purpose == difference.purpose and set(found.slots) >= set(difference.slots)

    def close(self) -> None:
        self.shadow.close()
