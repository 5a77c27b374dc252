"""What a result rests on. The build cache, `--resume` and `replay` all use this to tell whether it still holds.

Whatever makes a result looks at the machine through this module: it reads a file, finds a header absent, lists a
folder, reads a variable. Each look is a `Fact`, and goes to every `recording` that is open. To check a result is to
look again, which runs none of the user's code and needs no compiler.
"""

import contextlib
import functools
import hashlib
import io
import os
import re
import site
import stat
import sys
import sysconfig
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextvars import ContextVar
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from .files import read_bytes

_ABSENT = ""
_HIDDEN = re.compile(r"\.[^.]")
_COARSEST_TICK_SECONDS = 2  # of a file system's clock
_UNSTEADY = "changed while in use"  # no look gives this, so such a result never holds


class Aspect(StrEnum):
    CONTENT = "content"  # of a file
    PRESENCE = "presence"  # of a file or a folder
    LISTING = "listing"  # the paths under a folder that match a pattern
    VARIABLE = "variable"  # of the environment


class Fact(NamedTuple):
    aspect: Aspect
    subject: str  # an absolute path, or a variable's name
    pattern: str = ""

    def now(self) -> str:
        """Empty if there is no such thing."""
        if self.aspect is Aspect.VARIABLE:
            return os.environ.get(self.subject, _ABSENT)
        if self.aspect is Aspect.LISTING:
            return _listed(_matches(Path(self.subject), self.pattern), Path(self.subject))
        if self.aspect is Aspect.PRESENCE:
            return "present" if os.path.exists(self.subject) else _ABSENT  # noqa: PTH110 (it does not raise)
        try:
            return _content_digest(self.subject)
        except (OSError, ValueError):
            return _ABSENT

    @property
    def is_users(self) -> bool:
        """Whether it is about the user's own work, and not about what is installed on this machine."""
        return self.aspect is not Aspect.VARIABLE and not is_installed(self.subject)


class Change(NamedTuple):
    fact: Fact
    before: str
    after: str

    def __str__(self) -> str:
        aspect, name, _ = self.fact
        if aspect is Aspect.VARIABLE:
            return f"${name} has changed"
        if self.before == _UNSTEADY:
            return f"{_shown(name)} {_UNSTEADY}"
        if aspect is Aspect.LISTING:
            before, after = (set(filter(None, each.split("\0"))) for each in (self.before, self.after))
            first = min(before ^ after)
            return f"{_shown(f'{name}/{first}')} {'has gone' if first in before else 'is new'}"
        return f"{_shown(name)} {'is new' if not self.before else 'has changed' if self.after else 'has gone'}"


class Dependencies(dict[Fact, str]):
    """Each fact, with what was seen."""

    revision = 0  # it grows whenever `add` changes anything

    def add(self, facts: Mapping[Fact, str]) -> None:
        for fact, seen in facts.items():
            if (known := self.get(fact)) not in (seen, _UNSTEADY):
                self[fact] = seen if known is None else _UNSTEADY
                self.revision += 1

    def changes(self) -> Iterator[Change]:
        return (Change(fact, seen, now) for fact, seen in self.items() if (now := fact.now()) != seen)

    def hold(self) -> bool:
        return next(self.changes(), None) is None

    def moved(self, old: Path, new: Path) -> "Dependencies":
        """The same facts, of a copy at `new` of the user's folder `old`."""

        def there(fact: Fact) -> Fact:
            inside = fact.is_users and Path(fact.subject).is_relative_to(old)
            return fact._replace(subject=str(new / Path(fact.subject).relative_to(old))) if inside else fact

        return self if old == new else Dependencies({there(fact): seen for fact, seen in self.items()})

    def as_rows(self) -> list[list[str]]:
        return [[str(aspect), name, pattern, seen] for (aspect, name, pattern), seen in self.items()]

    @classmethod
    def from_rows(cls, rows: Iterable[Iterable[str]]) -> "Dependencies":
        """Raises `ValueError` or `TypeError` for anything else."""
        aspect_of = functools.cache(Aspect)
        return cls({Fact(aspect_of(kind), str(name), str(pattern)): str(seen) for kind, name, pattern, seen in rows})

    @classmethod
    def if_holding(cls, rows: list[list[str]]) -> "Dependencies | None":
        """As `from_rows`, but None if any has changed. An edit shows in a file's content, so those go first."""
        contents = cls.from_rows(row for row in rows if row[:1] == ["content"])
        if not contents.hold() or not (rest := cls.from_rows(row for row in rows if row[:1] != ["content"])).hold():
            return None
        return cls(contents | rest)


def describe(changes: Iterable[object]) -> str:
    texts = list(dict.fromkeys(map(str, changes)))
    return "; ".join(texts[:3]) + (f", and {len(texts) - 3} more" if texts[3:] else "")


_recordings: ContextVar[tuple[Dependencies, ...]] = ContextVar("recordings", default=())


@contextlib.contextmanager
def recording(into: Dependencies | None = None) -> Iterator[Dependencies]:
    """A thread that helps must run in a copy of this context."""
    seen = Dependencies() if into is None else into
    token = _recordings.set((*_recordings.get(), seen))
    try:
        yield seen
    finally:
        _recordings.reset(token)


def record(facts: Mapping[Fact, str]) -> None:
    for each in _recordings.get():
        each.add(facts)


def look(aspect: Aspect, subject: str | Path) -> str:
    fact = Fact(aspect, str(subject))
    record({fact: (seen := fact.now())})
    return seen


def read(path: Path, limit: int) -> bytes:
    record({Fact(Aspect.CONTENT, str(path.absolute())): digest(data := read_bytes(path, limit))})
    return data


def exists(path: Path) -> bool:
    return bool(look(Aspect.PRESENCE, path))


def listing(folder: Path, pattern: str) -> list[Path]:
    """Sorted. Hidden files, such as an editor's, are left out."""
    found = _matches(folder, pattern)
    record({Fact(Aspect.LISTING, str(folder), pattern): _listed(found, folder)})
    return found


def _content_digest(path: str) -> str:
    """Every product rests on the same hundreds of the system's headers. Any write would change such a one's ctime."""
    status = os.stat(path)  # noqa: PTH116
    if not stat.S_ISREG(status.st_mode):  # a pipe can be read only once
        return _ABSENT
    if not is_installed(path) or status.st_ctime > time.time() - _COARSEST_TICK_SECONDS:
        return digest(content_of(path))
    return _settled_digest(path, status.st_ino, status.st_ctime_ns)


@functools.cache
def _settled_digest(path: str, *_version: int) -> str:
    return digest(content_of(path))


def content_of(path: str) -> bytes:
    """Twice as fast as pathlib for a header, of which a build reads hundreds."""
    with io.FileIO(path) as file:
        return file.readall()


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def file_digest(path: Path) -> str:
    with path.open("rb", buffering=0) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def is_installed(path: str) -> bool:
    """Whether it is part of the system, of Python's libraries or of devicesim."""
    return path.startswith(_installed_folders())


@functools.cache
def _installed_folders() -> tuple[str, ...]:
    from importlib.util import find_spec

    ours = [find_spec(f"devicesim{part}") for part in ("", "_ops", "_cluster", "_configs")]
    folders = ["/usr/include", "/usr/local/include", "/usr/lib", "/usr/bin", *site.getsitepackages()]
    folders += [site.getusersitepackages(), sysconfig.get_path("stdlib"), sysconfig.get_path("platstdlib")]
    # PYTHONPATH may name more, as it does the toolkit's, or what `pip install --target` has filled.
    folders += [each for each in sys.path if Path(each).is_absolute() and _holds_packages(Path(each))]
    folders += [str(Path(each.origin).parent) for each in ours if each and each.origin]
    spellings: tuple[Callable[[str], str], ...] = (str, os.path.realpath)
    return tuple({f"{spelled(each)}/" for each in folders for spelled in spellings})


def _holds_packages(folder: Path) -> bool:
    return folder.name in ("site-packages", "dist-packages") or any(folder.glob("*.dist-info/INSTALLER"))


def _matches(folder: Path, pattern: str) -> list[Path]:
    depth = len(folder.parts)
    return sorted(each for each in folder.glob(pattern) if not any(map(_HIDDEN.match, each.parts[depth:])))


def _listed(paths: Iterable[Path], folder: Path) -> str:
    return "\0".join(str(each.relative_to(folder)) for each in paths)


def _shown(path: str) -> str:
    return os.path.normpath(path).removeprefix(f"{Path.cwd()}/")
