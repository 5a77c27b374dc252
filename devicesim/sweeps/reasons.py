"""Counting messages by their cause, so that a thousand rows with one fault are one line."""

import re
from collections.abc import Hashable

from ..report.as_json import Document

_MOST_CAUSES = 10_000  # memory stays flat however many cases there are
_PARTICULARS = re.compile(r"\[[-\d, ]*\]|(?<![\w.:])-?\d+(\.\d+)?(e[-+]?\d+)?\b")


def general(message: str) -> str:
    """Without the numbers and shapes that are particular to one case. A source line stays."""
    return _PARTICULARS.sub("#", message)


class Reasons:
    """Each cause keeps the words of its first case."""

    def __init__(self) -> None:
        self._entries: dict[Hashable, Document] = {}

    def add(self, message: str, source: str, **labels: str) -> None:
        key = (*labels.values(), general(message.removeprefix(source)))
        if key not in self._entries and len(self._entries) >= _MOST_CAUSES:
            key, message = (*labels.values(), ""), "other reasons"
        entry = self._entries.setdefault(key, {**labels, "reason": message, "cases": 0, "first": source, "same": True})
        entry["cases"] += 1
        entry["same"] &= entry["reason"] == message

    def most_common(self) -> list[Document]:
        return sorted(self._entries.values(), key=lambda entry: -entry["cases"])
