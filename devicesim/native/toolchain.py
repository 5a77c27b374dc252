"""The compiler, and a cache of what it has made.

An entry is named after its command and the content of every file that it read. Entries are renamed into place, so
processes may share the cache.
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from ..errors import EngineError, InputError
from . import sdk
from .diagnostics import refusal

HERE = Path(__file__).parent
INCLUDE = HERE / "include"
_SECONDS = 600
_INSTALL = "install g++ 12 or later, as with `apt install g++`"


class CompileError(Exception):
    """The compiler's output, before `diagnostics.refusal` has read it."""


def cache() -> Path:
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = Path(os.environ.get("DEVICESIM_CACHE") or home / "devicesim").absolute() / "cpp"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the build cache {folder}: {error.strerror}; set DEVICESIM_CACHE") from None
    return folder


def digest(*parts: object) -> str:
    return hashlib.sha256(b"\0".join(p if isinstance(p, bytes) else str(p).encode() for p in parts)).hexdigest()[:32]


def tool(name: str) -> str:
    wanted = os.environ.get("DEVICESIM_CXX", name) if name == "g++" else name
    if found := shutil.which(wanted):
        return found
    raise EngineError(f"C++ operators need {wanted}, which was not found; {_INSTALL}, or name one in DEVICESIM_CXX")


def execute(name: str, *arguments: object, stdin: str = "") -> str:
    command = [tool(name), *map(str, arguments)]
    try:
        done = subprocess.run(
            command,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=os.environ | {"LC_ALL": "C"},
            timeout=_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise EngineError(f"{name} did not finish in {_SECONDS} s") from None
    if done.returncode:
        raise CompileError(done.stderr)
    return done.stdout


def cached(name: str, make: Callable[[Path], object]) -> Path:
    """The entry of that name, which `make` writes if it is absent."""
    path = cache() / name
    if not path.exists():
        draft = path.with_name(f"draft-{uuid.uuid4().hex}{path.suffix}")
        try:
            make(draft)
            draft.replace(path)
        except OSError as error:
            if not path.exists():  # a folder cannot replace the one that another process has just made
                raise InputError(f"cannot write to {path.parent}: {error.strerror}; set DEVICESIM_CACHE") from None
        finally:
            shutil.rmtree(draft) if draft.is_dir() else draft.unlink(missing_ok=True)
    return path


def stored(data: bytes, suffix: str) -> Path:
    """A file with this content, which may be run."""

    def write(path: Path) -> None:
        path.write_bytes(data)
        path.chmod(0o755)

    return cached(digest(data) + suffix, write)


def identity() -> str:
    compiler = Path(tool("g++")).resolve()
    return f"{compiler} {compiler.stat().st_mtime_ns}"


def _state(files: Sequence[str]) -> str:
    try:
        return digest(*(Path(file).read_bytes() for file in files))
    except OSError:
        return "gone"


def compiled(source: Path, flags: Sequence[object], suffix: str) -> Path:
    """What the compiler makes of `source`, made again if that or a header has changed."""
    key = digest(identity(), source, *flags)
    manifest = cache() / f"{key}.json"
    try:
        path = cache() / (digest(key, _state(json.loads(manifest.read_text()))) + suffix)
        if path.exists():
            return path
    except (OSError, ValueError):
        pass
    draft = cache() / f"draft-{uuid.uuid4().hex}"
    rules = draft.with_suffix(".d")
    try:
        execute("g++", *flags, "-MMD", "-MF", rules, "-MT", "target", source, "-o", draft)
        words = re.findall(r"(?:\\[ #]|[^\s\\])+", rules.read_text().replace("$$", "$"))[1:]
        files = [re.sub(r"\\(.)", r"\1", word) for word in words]
        path = draft.replace(cache() / (digest(key, _state(files)) + suffix))
        rules.write_text(json.dumps(files))
        rules.replace(manifest)
    except OSError as error:
        raise InputError(f"cannot write to {draft.parent}: {error.strerror}; set DEVICESIM_CACHE") from None
    finally:
        draft.unlink(missing_ok=True)
        rules.unlink(missing_ok=True)
    return path


def _folder_of(headers: Mapping[str, str]) -> Path:
    def write(folder: Path) -> None:
        folder.mkdir()
        for name, text in headers.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)

    return cached(f"sdk-{digest(headers)}", write)


def stand_ins() -> Path:
    """A folder with the toolkit's header names. Most are empty, since our own header comes before every source."""
    return _folder_of(sdk.HEADERS | {"devicesim_host.h": sdk.host_macros()})


def outlines(headers: Iterable[str]) -> Path:
    return _folder_of({name: sdk.OUTLINE for name in headers if ".." not in name})


def first_cause(error: CompileError, lacking: Iterable[CompileError]) -> CompileError:
    """After a header has been left out, an error that names no missing API is blamed on that header."""
    return next(iter(lacking), error) if isinstance(explained(error), InputError) else error


def explained(error: CompileError) -> Exception:
    return refusal(str(error), (str(HERE), str(cache())))
