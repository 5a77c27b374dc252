"""Replay files: msgpack, with plain data only.

A file is three objects in a row: the text "devicesim replay", the format version, and a pair of the body's bytes and
their SHA-256. The body is a map of the fields of `Replay`.
"""

import hashlib
import shlex
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import msgpack

from ..chips import Chip, chip_from_fields
from ..errors import InputError
from ..files import read_bytes, write_bytes
from ..findings import Kind
from .result import Result

FORMAT_VERSION = 1
_MAGIC: bytes = msgpack.packb("devicesim replay")
_FILE_LIMIT = 1 << 30
_SCHEDULE_DEPENDENT = (Kind.DEADLOCK, Kind.RUNAWAY)


@dataclass(frozen=True)
class Replay:
    subject: Mapping[str, Any]  # what was run; its "command" says who reads the rest
    chip: Chip
    seed: int
    work_limit: int
    choices: Sequence[int]
    digests: Mapping[str, str]  # of sources and inputs, by name

    def changes(self, digests: Mapping[str, str]) -> list[str]:
        """The names of the sources and inputs that are no longer as recorded."""
        return sorted(name for name in {*digests, *self.digests} if digests.get(name) != self.digests.get(name))


def digest(data: Any) -> str:
    return hashlib.sha256(data).hexdigest()


def change_notes(changes: Sequence[str]) -> tuple[str, ...]:
    return (f"changed since this was recorded: {', '.join(changes)}",) if changes else ()


def needs_replay(result: Result) -> bool:
    return any(finding.kind in _SCHEDULE_DEPENDENT for finding in result.findings)


def with_replay(result: Result, path: Path, command: str) -> Result:
    """The result, with its schedule-dependent findings ending in `command`."""
    findings = [replace(each, again=command) if each.kind in _SCHEDULE_DEPENDENT else each for each in result.findings]
    return replace(result, findings=tuple(findings), replay=path)


def with_replay_options(result: Result, options: Sequence[str]) -> Result:
    """The result, with `options` after the file in the command that replays it."""
    if result.replay is None or not needs_replay(result):
        return result
    words = shlex.split(next(each.again for each in result.findings if each.kind in _SCHEDULE_DEPENDENT))
    after = words.index(str(result.replay), 2) + 1
    return with_replay(result, result.replay, shlex.join([*words[:after], *options, *words[after:]]))


def write_replay(replay: Replay, folder: Path) -> Path:
    """Write a file named after its content: in `folder`, or among the temporary files if that is not writable."""
    body = msgpack.packb(asdict(replay))
    data = _MAGIC + msgpack.packb(FORMAT_VERSION) + msgpack.packb([body, digest(body)])
    path = folder / f"deadlock-{digest(body)[:8]}.replay"
    try:
        write_bytes(path, data)
    except InputError:
        path = Path(tempfile.mkdtemp(prefix="devicesim-")) / path.name
        write_bytes(path, data)
    return path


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
        fields = msgpack.unpackb(body)
        return Replay(
            dict(fields["subject"]),
            chip_from_fields(fields["chip"], str(path)),
            int(fields["seed"]),
            int(fields["work_limit"]),
            [int(choice) for choice in fields["choices"]],
            dict(fields["digests"]),
        )
    except msgpack.OutOfData:
        raise InputError(f"{path} is truncated") from None
    except InputError:
        raise
    except (ValueError, TypeError, KeyError, msgpack.UnpackException):
        raise InputError(f"{path} is damaged: it does not hold what a replay file holds") from None
