"""Running the compiler and its tools, so that neither they nor their drafts outlive the build, however that ends."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ...dependencies import Aspect, look
from ...errors import MachineError
from . import cache

_SECONDS = 600
_INSTALL = "install g++ 12 or later, as with `apt install g++`"
# It leads the tools' process group. Its input closes when the build ends, even if this process is killed.
_GUARD = 'trap "" TERM; echo; read line; kill -TERM 0; rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; }'
# In the tools' own lines, which are not indented as the source lines that they quote are.
_MACHINE_FAULT = re.compile(
    r"^(?:\S.*)?(?:signal terminated program|terminated with signal|No space left on device|Disk quota exceeded"
    r"|File size limit exceeded|File too large|Read-only file system|out of memory|memory exhausted|Input/output error"
    r"|Cannot allocate memory|Too many open files|internal compiler error|cannot execute).*",
    re.MULTILINE,
)
# These change what the compiler reads, or what it runs.
VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "GCC_EXEC_PREFIX", "COMPILER_PATH", "DEVICESIM_CXX")
MOST_TOOLS = min(os.cpu_count() or 1, 8)  # at once in a process

_running = threading.Semaphore(MOST_TOOLS)


class CompileError(Exception):
    """The compiler's output, before `diagnostics.refusal` has read it."""


def tool(name: str) -> str:
    wanted = os.environ.get("DEVICESIM_CXX", name) if name == "g++" else name
    if found := shutil.which(wanted):
        return found
    raise MachineError(f"C++ operators need {wanted}, which was not found; {_INSTALL}, or name one in DEVICESIM_CXX")


def compiler_identity() -> object:
    """For a recipe."""
    compiler = Path(tool("g++")).resolve()
    settings = [look(Aspect.VARIABLE, name) for name in VARIABLES]
    return str(compiler), compiler.stat().st_mtime_ns, settings, environment_includes()


def environment_includes() -> list[Path]:
    """As g++ reads them: an empty item is the current folder."""
    lists = (os.environ[name].split(":") for name in VARIABLES[:2] if os.environ.get(name))
    return [Path(each).absolute() for items in lists for each in items]


def _put(path: str, text: str, written: dict[str, str]) -> None:
    """Most of the toolkit's hundreds of headers are alike here, and a link costs less than a file."""
    try:
        os.link(written[text], path)
    except (KeyError, OSError):
        Path(path).write_bytes(os.fsencode(text))
        written[text] = path


class Workshop:
    """A private folder, and the tools that work in it. Threads may share one. It costs nothing until it is used."""

    def __init__(self) -> None:
        self._folder = cache.draft_name()
        self._guard: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._lock = threading.RLock()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._guard:
                self._guard.communicate()
                self._guard = None

    @property
    def folder(self) -> Path:
        self._open()
        return self._folder

    def new_path(self, suffix: str = "") -> Path:
        return self.folder / f"{os.urandom(8).hex()}{suffix}"

    def lay_out(self, files: Mapping[str, str | Path]) -> Path:
        """A new folder with these texts, and with links to these paths."""
        top, written = self.new_path(), dict[str, str]()
        with self.writing():
            top.mkdir()
            for folder in {name.rpartition("/")[0] for name in files}:
                (top / folder).mkdir(parents=True, exist_ok=True)
            for name, content in files.items():
                if isinstance(content, Path):
                    (top / name).symlink_to(content)
                else:
                    _put(f"{top}/{name}", content, written)
        return top

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise cache.unusable(self._folder.parent, error) from None

    def run(self, name: str, *arguments: object, stdin: str = "") -> str:
        """Its output."""
        with _running:
            return self._run(name, arguments, stdin)[0]

    def warnings(self, name: str, *arguments: object) -> str:
        with _running:
            return self._run(name, arguments, "")[1]

    def _run(self, name: str, arguments: Sequence[object], stdin: str) -> tuple[str, str]:
        """Bytes that are not UTF-8, as in a folder's name, pass through whole."""
        command, pipe = [tool(name), *map(str, arguments)], subprocess.PIPE
        with self._lock:
            group = self._open()
            settings = os.environ | {"LC_ALL": "C", "TMPDIR": str(self._folder)}
            try:
                process = subprocess.Popen(command, 0, None, pipe, pipe, pipe, env=settings, process_group=group)
            except OSError as error:
                raise MachineError(f"cannot run {command[0]}: {error.strerror}") from None
        with process:
            try:
                output, errors = map(os.fsdecode, process.communicate(os.fsencode(stdin), _SECONDS))
            except BaseException as error:
                self.close()
                if isinstance(error, subprocess.TimeoutExpired):
                    raise MachineError(f"{name} did not finish in {_SECONDS} s") from None
                raise
        if process.returncode < 0 or process.returncode > 128:  # a script reports a signal as 128 and its number
            raise MachineError(f"{name} was killed: {signal.strsignal(abs(process.returncode) % 128)}")
        if process.returncode and (fault := _MACHINE_FAULT.search(errors)):
            raise MachineError(f"{name} failed through no fault of the source: {fault[0]}")
        if process.returncode:
            raise CompileError(errors)
        return output, errors

    def _open(self) -> int:
        """The tools' process group."""
        with self._lock, self.writing():
            if self._closed:
                raise MachineError("the build was stopped")
            if self._guard is None:
                self._guard = subprocess.Popen(
                    ["/bin/sh", "-c", _GUARD, "devicesim-build", self._folder],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    process_group=0,
                )
                assert self._guard.stdout
                self._guard.stdout.readline()  # it is ready
                self._folder.mkdir(0o700)
            return self._guard.pid
