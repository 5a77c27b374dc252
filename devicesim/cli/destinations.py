"""Where reports and traces go. None replaces a file that devicesim did not write, or one that the command reads."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files import is_stream, require_writable, same_file
from ..report.formats import Renderer, is_our_report, renderer

_CODE = (".py", ".cpp", ".h", ".hpp", ".asc")


@dataclass(frozen=True)
class Destination:
    flag: str
    name: str

    @property
    def render(self) -> Renderer:
        if self.flag == "--report":
            return renderer(Path(self.name))
        from ..report.trace import render

        return render

    def require_ours(self) -> None:
        path = Path(self.name)
        require_writable(path)
        # An empty file, as mktemp makes, has nothing to lose; unless it is a package's __init__.py, say.
        blank = path.is_file() and not path.stat().st_size and path.suffix not in _CODE
        if path.exists() and not (blank or is_stream(path) or is_our_report(path)):
            raise InputError(f"{self.flag} {self.name} would overwrite a file that is not a report of devicesim's")


def require_safe(destinations: Sequence[Destination], read: Iterable[str]) -> None:
    read = list(read)
    for at, each in enumerate(destinations):
        if any(same_file(each.name, other) for other in read):
            raise InputError(f"{each.flag} {each.name} would overwrite a file that this command reads")
        render = each.render  # which refuses an unknown suffix
        if any(same_file(each.name, other.name) and other.render is not render for other in destinations[:at]):
            raise InputError(f"{each.flag} and --report both name {each.name}")
        each.require_ours()


def files_named(options: Mapping[str, Any]) -> list[str]:
    """The files that a command's options name for it to read, or to write otherwise."""
    files = [*options.get("targets", ()), *map(options.get, ("cases", "baseline", "resume", "results"))]
    files += [each.partition("=@")[2] for each in (*options.get("inputs", ()), *options.get("outputs", ()))]
    files += [(options.get(name) or "").rpartition(":")[0] for name in ("golden", "make_inputs")]
    # Most of these may also be the name of an operator, a module or a chip.
    named = [*options.get("socs", ()), *options.get("arguments", ())]
    named += map(options.get, ("op", "script", "file", "replay", "soc"))
    return [*filter(None, files), *(each for each in named if each and os.path.isfile(each))]  # noqa: PTH113 (no raising)
