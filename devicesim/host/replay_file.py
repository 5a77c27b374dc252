"""Replay files: msgpack, with plain data only.

A file is three objects in a row: the text "devicesim replay", the format version, and a pair of the body's bytes and
their SHA-256. The body is a map of the fields of `Replay`.
"""

import contextlib
import hashlib
import os
import shlex
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import msgpack

from ..chips import Chip, chip_from_fields
from ..dependencies import Aspect, Dependencies, describe
from ..errors import DevicesimError, InputError
from ..files import read_bytes, write_bytes
from ..findings import Kind
from .result import Result

FORMAT_VERSION = 1
_MAGIC: bytes = msgpack.packb("devicesim replay")
_FILE_LIMIT = 1 << 30
_ANY_NAME = "surrogateescape"  # a folder's name need not be UTF-8
_SCHEDULE_DEPENDENT = (Kind.DEADLOCK, Kind.RUNAWAY)


@dataclass(frozen=True)
class Replay:
    subject: Mapping[str, Any]  # what was run; its "command" says who reads the rest
    chip: Chip
    seed: int
    work_limit: int
    choices: Sequence[int]
    digests: Mapping[str, str]  # of the inputs, by name
    dependencies: Dependencies
    folder: str = ""  # that it was written to, so that a copy of the project can be told

    def changed_inputs(self, digests: Mapping[str, str]) -> list[str]:
        return sorted(name for name in {*digests, *self.digests} if digests.get(name) != self.digests.get(name))


def digest(data: Any) -> str:
    return hashlib.sha256(data).hexdigest()


def change_notes(changes: Sequence[object]) -> tuple[str, ...]:
    return (f"changed since this was recorded: {describe(changes)}",) if changes else ()


def needs_replay(result: Result) -> bool:
    return any(finding.kind in _SCHEDULE_DEPENDENT for finding in result.findings)


def with_replay(result: Result, path: Path, command: Sequence[str]) -> Result:
    """The result, with its schedule-dependent findings ending in `command`."""
    again = shlex.join(command)
    findings = [replace(each, again=again) if each.kind in _SCHEDULE_DEPENDENT else each for each in result.findings]
    return replace(result, findings=tuple(findings), replay=path, replay_command=tuple(command))


def with_replay_options(result: Result, options: Sequence[str]) -> Result:
    """The result, with `options` after the file in the command that replays it."""
    if result.replay is None or not (words := result.replay_command):
        return result
    after = words.index(str(result.replay), 2) + 1
    return with_replay(result, result.replay, [*words[:after], *options, *words[after:]])


def _write(replay: Replay, folder: Path) -> Path:
    """Write a file named after its content: in `folder`, or among the temporary files if that is not writable."""
    fields = vars(replay) | {"chip": asdict(replay.chip), "dependencies": replay.dependencies.as_rows()}
    body = msgpack.packb(fields | {"folder": os.path.realpath(folder)}, unicode_errors=_ANY_NAME)
    data = _MAGIC + msgpack.packb(FORMAT_VERSION) + msgpack.packb([body, digest(body)])
    path = folder / f"deadlock-{digest(body)[:8]}.replay"
    try:
        write_bytes(path, data)
    except DevicesimError:
        path = Path(tempfile.gettempdir(), f"devicesim-{os.urandom(8).hex()}", path.name)
        with contextlib.suppress(OSError):
            path.parent.mkdir(0o700)
        write_bytes(path, data)
    return path


def recorded(result: Result, replay: Replay, folder: Path, command: Callable[[Path], Sequence[str]]) -> Result:
    """The result, with a replay file and the command that runs it; or with why there is none."""
    try:
        path = _write(replay, folder)
    except DevicesimError as error:
        return replace(result, unsaved=(*result.unsaved, str(error)))
    return with_replay(result, path, command(path))


def read_replay(path: Path) -> Replay:
    data = read_bytes(path, _FILE_LIMIT)
    if not data or not _MAGIC.startswith(data[: len(_MAGIC)]):
        raise InputError(f"{path} is not a devicesim replay file")
    unpacker = msgpack.Unpacker(max_buffer_size=_FILE_LIMIT)
    unpacker.feed(data[len(_MAGIC) :])
    try:
        version = unpacker.unpack()
        if version > FORMAT_VERSION:
            raise InputError(
                f"{path} has format version {version}, and this devicesim reads {FORMAT_VERSION}; upgrade it"
            )
        body, checksum = unpacker.unpack()
        if digest(body) != checksum:
            raise InputError(f"{path} is damaged: its checksum does not match")
        fields = msgpack.unpackb(body, unicode_errors=_ANY_NAME)
        fields = fields if "dependencies" in fields else _migrated(fields)
        return Replay(
            dict(fields["subject"]),
            chip_from_fields(fields["chip"], str(path)),
            int(fields["seed"]),
            int(fields["work_limit"]),
            [int(choice) for choice in fields["choices"]],
            dict(fields["digests"]),
            Dependencies.from_rows(fields["dependencies"]),
            str(fields.get("folder", "")),
        )
    except msgpack.OutOfData:
        raise InputError(f"{path} is truncated") from None
    except InputError:
        raise
    except (ValueError, TypeError, KeyError, AttributeError, msgpack.UnpackException):
        raise InputError(f"{path} is damaged: it does not hold what a replay file holds") from None


def _migrated(fields: dict[str, Any]) -> dict[str, Any]:
    """The first files kept sources among the inputs: a program's by path, and an operator's by name alone."""
    digests, operator = fields["digests"], Path(fields["subject"].get("operator", ""))
    inputs = {name: each for name, each in digests.items() if name.startswith("input ")}
    if operator.is_dir():
        paths = {each.name: each for side in ("op_host", "op_kernel") for each in sorted((operator / side).rglob("*"))}
    else:
        paths = {each.name: each for each in (*operator.parent.glob("*/*.py"), *operator.parent.glob("*.py"))}
    own = operator.is_absolute() or "operator" not in fields["subject"]  # a built-in one changes with devicesim
    sources = {paths.get(name, operator.parent / name): digests[name] for name in digests.keys() - inputs if own}
    rows = [[Aspect.CONTENT, str(path), "", each[:32]] for path, each in sources.items()]
    return fields | {"digests": inputs, "dependencies": rows}
