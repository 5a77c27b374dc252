"""An operator's entry in its tree's ascendc_config.json."""

import contextlib
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from .. import dependencies
from ..errors import InputError
from ..files import decoded

_CONFIG = "scripts/kernel/binary_config/ascendc_config.json"
_FILE_LIMIT = 16 << 20
_MOST_OBJECTS_BEFORE_NAME = 8


def listed_options(root: Path, name: str, socs: Sequence[str]) -> tuple[bool, list[str]]:
    """Auto-sync, and the compiler's options."""

    def on(soc: str, setting: Any, default: Any) -> Any:
        return setting.get(soc, default) if isinstance(setting, dict) else setting

    config = root / _CONFIG
    text = decoded(dependencies.read(config, _FILE_LIMIT)) if dependencies.exists(config) else "[]"
    try:
        rows = list(_entries(text, name))
        for soc, row in ((soc, row) for soc in socs for row in rows if soc in row.get("compute_units", [soc])):
            options = on(soc, row.get("compile_options", []), [])
            words = [options] if isinstance(options, str) else [*map(str, options)]
            if (auto_sync := on(soc, row.get("auto_sync", True), True)) not in (True, False):
                raise ValueError(f"auto_sync is {auto_sync!r:.40}; expected true or false, without quotes")
            return bool(auto_sync), words
    except (ValueError, TypeError) as error:
        raise InputError(f"the entry of {name} in {config} cannot be read: {error}") from None
    if not rows and not text.rstrip().endswith(("]", "}")):  # the default would hide every missing barrier
        raise InputError(f"{config} is empty or cut short, so it may have lost the entry of {name}")
    return True, []


def _entries(text: str, name: str) -> Iterator[dict[str, Any]]:
    """Each is read by itself, so that a fault in another's does not matter."""
    for named in re.finditer(rf'"name"\s*:\s*"{re.escape(name)}"', text):
        start = named.start()
        for _ in range(_MOST_OBJECTS_BEFORE_NAME):
            start = max(0, text.rfind("{", 0, start))
            with contextlib.suppress(ValueError, RecursionError):
                row, stop = json.JSONDecoder().raw_decode(text, start)
                if stop > named.end() and isinstance(row, dict):
                    yield row
                    break
        else:
            raise ValueError(f"line {text.count(chr(10), 0, named.start()) + 1} is not in a JSON object")
