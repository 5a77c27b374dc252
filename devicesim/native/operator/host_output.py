"""What an operator's host code prints and logs, on its way to the user."""

import os
import sys
from typing import Final

from ...errors import InputError

LOG_LEVEL: Final = "ASCEND_GLOBAL_LOG_LEVEL"  # the toolkit's: 0 debug, 1 info, 2 warning, 3 error, 4 none
_LABELS = {"tile": "tiling", "infer": "shape inference"}


def wants_logs() -> bool:
    """Those below errors, which are otherwise not even compiled."""
    level = os.environ.get(LOG_LEVEL) or "4"
    if level not in tuple("01234"):
        raise InputError(f"{LOG_LEVEL} is {level!r:.40}; expected 0 (debug), 1 (info), 2 (warning), 3 (error) or 4")
    return int(level) < 3


class HostOutput:
    """A run asks the same of its host code several times, and the user hears it once."""

    def __init__(self) -> None:
        self.latest = b""  # of the last process
        self._shown: dict[str, object] = {}

    def show(self, command: str, inputs: object) -> None:
        text, self.latest = self.latest.decode(errors="backslashreplace"), b""
        if self._shown.get(command) != (inputs, text):
            sys.stdout.write("".join(f"[{_LABELS[command]}] {line}\n" for line in text.splitlines()))
        self._shown[command] = inputs, text
