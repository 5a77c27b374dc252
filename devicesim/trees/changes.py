"""What has changed in a tree since a commit, and which operators' builds can have read it.

Nothing is compiled to tell. Every #include is followed, whatever #if it stands in, so the answer errs towards more.
"""

import contextlib
import json
import posixpath
import re
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError, plain_name
from .files import PROGRAM_SUFFIXES, git, git_bytes, is_unborn
from .sources import is_prose, source_files

_BUILD_FILES = ("*CMakeLists.txt", "*.cmake")
_CODE = tuple(f"*{suffix}" for suffix in (*PROGRAM_SUFFIXES, ".h", ".hpp", ".inl", ".inc", ".tpp", ".c"))
# A header's name may also come from a macro.
_NAMES_FILE = re.compile(r'(?:include\w*[\s(]*|define\s+\w+\s+)["<]([^">]+)|-include\s+([^\s")]+)')
_REGISTERS = re.compile(rb'\b(?:IMPL_OP\w*|REGISTER_\w*TEMPLATE\w*)\s*\(\s*"?(\w+)')
_OPTIONS_TABLE = "ascendc_config.json"


@dataclass(frozen=True)
class Change:
    top: Path  # of the repository
    commit: str | None  # None before the first one
    paths: tuple[str, ...]  # from the top: those edited, added or removed, committed or not

    def before(self, path: str) -> bytes | None:
        with contextlib.suppress(InputError):
            return git_bytes(self.top, "cat-file", "blob", f"{self.commit}:{path}") if self.commit else None
        return None

    def now(self, path: str) -> bytes | None:
        return (self.top / path).read_bytes() if (self.top / path).is_file() else None

    def undo_into(self, folder: Path) -> None:
        """Copy the sources as they were at the commit."""
        changed = set(self.paths)
        (folder / ".git").mkdir(parents=True)  # it marks the top of a tree
        for file in source_files(self.top):
            if (path := file.relative_to(self.top).as_posix()) not in changed and (file.is_file() or file.is_symlink()):
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, folder / path, follow_symlinks=False)
        for path in self.paths:
            if not is_prose(path) and (data := self.before(path)) is not None:
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_bytes(data)


def change_since(root: Path, revision: str) -> Change:
    """From where this branch left `revision`, since what has been merged there meanwhile is no part of the change."""
    top = Path(git(root, "rev-parse", "--show-toplevel").removesuffix("\n")).resolve()
    untracked = _listed(git(top, "ls-files", "-z", "--others", "--exclude-standard"))
    if revision == "HEAD" and is_unborn(top):
        return Change(top, None, (*_listed(git(top, "ls-files", "-z")), *untracked))
    try:
        commit = git(top, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").strip()
    except (InputError, ValueError):
        raise InputError(f"--since {revision!r:.80} is not a commit of {top}; a shallow clone must fetch it") from None
    with contextlib.suppress(InputError):  # a shallow clone may not have the fork
        commit = git(top, "merge-base", commit, "HEAD").strip()
    edited = _listed(git(top, "diff", "--name-only", "--no-renames", "--no-ext-diff", "-z", commit, "--"))
    return Change(top, commit, (*edited, *untracked))


def _listed(output: str) -> list[str]:
    return [each for each in output.split("\0") if each]


def touched(change: Change, operators: Sequence[Path]) -> dict[Path, str]:
    """Those that the change can touch, each with a changed file that says why."""
    reach = _Reach(change, [each.relative_to(change.top).as_posix() for each in operators])
    for path in sorted(change.paths, key=lambda path: reach.owner(path) is None):
        if not is_prose(path):
            reach.follow(path)
    return {change.top / each: path for each, path in sorted(reach.reasons.items())}


class _Reach:
    def __init__(self, change: Change, operators: Iterable[str]) -> None:
        self._change = change
        self._operators = set(operators)
        self._seen: set[str] = set()
        self._includes: dict[str, list[tuple[str, str]]] | None = None
        self._borrowers: list[tuple[str, set[str]]] | None = None
        self.reasons: dict[str, str] = {}

    def owner(self, path: str) -> str | None:
        return next((name for each in Path(path).parents if (name := each.as_posix()) in self._operators), None)

    def follow(self, changed: str) -> None:
        pending = [changed]
        for path in pending:
            if path not in self._seen:
                self._seen.add(path)
                for operator in self._readers(path):
                    self.reasons.setdefault(operator, changed)
                pending += self._users(path)

    def _readers(self, path: str) -> Iterator[str]:
        """The operators whose builds take this file up without an #include."""
        folder, name = posixpath.split(path)
        if (owner := self.owner(path)) is not None:
            yield owner
        elif name == _OPTIONS_TABLE:
            yield from self._named(self._changed_options(path))
        elif name == "CMakeLists.txt" or name.endswith(".cmake"):
            scope = re.sub(r"(^|/)cmake(/.*)?$", "", folder)
            yield from (each for each in self._operators if not scope or each.startswith(f"{scope}/"))
        if name.endswith(PROGRAM_SUFFIXES) and "/op_host/" in f"/{path}" and "/tests/" not in f"/{path}":
            texts = (self._change.now(path), self._change.before(path) if path in self._change.paths else None)
            yield from self._named(each.decode() for text in texts for each in _REGISTERS.findall(text or b""))
            yield from self._borrowing(posixpath.basename(path.rpartition("/op_host/")[0]))

    def _users(self, path: str) -> Iterator[str]:
        """The files that depend on this one."""
        stem, suffix = posixpath.splitext(name := posixpath.basename(path))
        if suffix == ".py" and self.owner(path) is None:
            imports = re.compile(rf"\s*(from|import)\s.*\b{re.escape(stem)}\b")
            yield from (file for file, line in self._grep((stem,), ("*.py",)) if imports.match(line))
            return
        yield from (file for file, written in self._included().get(name, ()) if self._may_mean(file, written, path))
        # A shared source is linked for those that include its header, wherever that lies.
        if suffix in PROGRAM_SUFFIXES and self.owner(path) is None:
            yield from (file for file, _ in self._included().get(f"{stem}.h", ()))

    def _may_mean(self, includer: str, written: str, path: str) -> bool:
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(includer), written))
        if beside == path or (self._change.top / beside).is_file():
            return beside == path
        # Installed, an operator's kernel files lie directly under its name, so folders may be left out.
        folders = iter(path.split("/"))
        if not all(part in folders for part in written.split("/") if part not in ("", ".", "..") and "$" not in part):
            return False
        own = self.owner(includer)
        if own is None or own == self.owner(path):
            return True
        return not any((self._change.top / own / side / written).is_file() for side in ("op_host", "op_kernel"))

    def _included(self) -> dict[str, list[tuple[str, str]]]:
        """By a file's own name: who includes one of that name, and as what."""
        if self._includes is None:
            self._includes = defaultdict(list)
            for file, line in self._grep(("include", '.h"'), (*_CODE, *_BUILD_FILES, ":!*/tests/*", ":!*/op_api/*")):
                if found := _NAMES_FILE.search(line):
                    written = found[1] or found[2]
                    self._includes[written.rpartition("/")[2]].append((file, written))
        return self._includes

    def _borrowing(self, name: str) -> Iterator[str]:
        """Those whose build files name that operator."""
        if self._borrowers is None:
            files = ((each, f"{each}/{part}CMakeLists.txt") for each in self._operators for part in ("", "op_host/"))
            texts = ((each, (self._change.now(file) or b"").decode(errors="replace")) for each, file in files)
            self._borrowers = [(each, set(re.findall(r"\w+", text.partition("DEPEND")[2]))) for each, text in texts]
        return (each for each, names in self._borrowers if name in names)

    def _named(self, names: Iterable[str] | None) -> Iterator[str]:
        """With None, all."""
        plain = None if names is None else set(map(plain_name, names))
        return (each for each in self._operators if plain is None or plain_name(posixpath.basename(each)) in plain)

    def _changed_options(self, path: str) -> set[str] | None:
        """The operators whose entries differ; None if that cannot be told."""
        try:
            old, new = (
                {(row["name"], json.dumps(row, sort_keys=True)) for row in json.loads(text or b"[]")}
                for text in (self._change.before(path), self._change.now(path))
            )
        except (ValueError, TypeError, KeyError, RecursionError):
            return None
        return {name for name, _ in old ^ new}

    def _grep(self, texts: Sequence[str], files: Sequence[str]) -> Iterator[tuple[str, str]]:
        """The lines that have any of the texts. With a pattern, git would take several times as long."""
        words = ["grep", "--untracked", "--no-color", "--no-line-number", "--no-column", "-azF"]
        words += [word for text in texts for word in ("-e", text)]
        for line in git(self._change.top, *words, "--", *files, none_found=1).split("\n"):
            file, _, text = line.partition("\0")
            if text:
                yield file, text
