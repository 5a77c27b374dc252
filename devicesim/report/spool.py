"""Results that wait on disk for their reports, since a sweep may have more than memory holds."""

import pickle
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from typing import Any

_IN_MEMORY = 1 << 20


class Spool:
    """It stands for a list that is only counted and gone through, as often as need be."""

    def __init__(self, results: Iterable[dict[str, Any]]) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115 (it lasts as long as the report)
        weakref.finalize(self, self._file.close)
        self._count = 0
        for each in results:
            pickle.dump(each, self._file)
            self._count += 1

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[dict[str, Any]]:
        place = 0
        for _ in range(self._count):
            self._file.seek(place)
            result, place = pickle.load(self._file), self._file.tell()
            yield result
