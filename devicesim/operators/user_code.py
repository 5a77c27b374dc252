"""Running an operator's Python host code: loading its file, noting what that imports, and naming its crashes."""

import ast
import builtins
import contextlib
import importlib.util
import io
import os
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from .. import dependencies
from ..dependencies import Aspect, is_installed
from ..errors import DevicesimError
from ..exits import instead_of_exit
from ..limits import not_counted
from .crashes import HostCodeError

FILE_LIMIT = 16 << 20
_OUR_SOURCE = f"{Path(__file__).parent.parent}/"


@contextlib.contextmanager
def user_code(what: str, passing: type[DevicesimError] | tuple[()] = ()) -> Iterator[None]:
    """However the code in the block fails or exits, that is a `HostCodeError`; only what is `passing` stays."""
    try:
        with instead_of_exit():
            yield
    except passing:
        raise
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        raise _crash(what, error) from None


def _crash(what: str, error: BaseException) -> HostCodeError:
    """One line, with the place where it was raised."""
    frames = traceback.extract_tb(error.__traceback__)
    foreign = [each for each in frames if not each.filename.startswith((_OUR_SOURCE, "<", contextlib.__file__))]
    # An error inside NumPy, say, is that of the line which called it; unless the operator itself is installed.
    own = [each for each in foreign if not is_installed(each.filename)] or foreign[:1]
    place = f" ({Path(own[-1].filename).name}:{own[-1].lineno})" if own else ""
    did = "exits" if isinstance(error, SystemExit) else f"raised {type(error).__name__}: {_gist(str(error))}"
    return HostCodeError(f"{what} {did}{place}")


def _gist(message: str) -> str:
    """TensorFlow's has whole tracebacks in it, which are indented under headings."""
    lines = message.splitlines()
    if sum(each.lstrip().startswith('File "') for each in lines) < 2:
        return message
    return " ".join(each for each in lines if each[:1].strip() and not each.endswith(":"))


def module_of(path: Path, text: bytes) -> ModuleType:
    """Run a user's Python file. As for a script, the modules beside it can be imported."""
    module = ModuleType(f"devicesim_operator_{dependencies.digest(text)[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    with user_code(f"loading {path.name}"), running_beside(path):
        exec(compile(text, path, "exec"), vars(module))
        _note_imports(path, text, [Path(each).absolute() for each in sys.path if not is_installed(f"{each}/")], set())
    return module


@contextlib.contextmanager
def running_beside(path: Path) -> Iterator[None]:
    """The user's own modules that are first imported in the block are dependencies, as are the data that it reads."""
    known, writing = set(sys.modules), sys.dont_write_bytecode
    sys.path.insert(0, str(path.parent))
    # Python takes a .pyc file for fresh if its source has the same size and was saved in the same second.
    sys.dont_write_bytecode = True
    try:
        with _noting_reads((path.parent, Path.cwd())), _libraries_not_counted():
            yield
    finally:
        sys.dont_write_bytecode = writing
        sys.path.remove(str(path.parent))
    for name in sys.modules.keys() - known:
        file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
        if isinstance(file, str) and Path(file).is_absolute() and not is_installed(file):
            dependencies.look(Aspect.CONTENT, file)


@contextlib.contextmanager
def _libraries_not_counted() -> Iterator[None]:
    """Importing torch or TensorFlow takes seconds, and one that a time limit cut off cannot be imported again."""
    plain_import = builtins.__import__

    def importing(name: str, *more: Any, **named: Any) -> ModuleType:
        top, level = name.partition(".")[0], more[3] if more[3:] else named.get("level", 0)
        spec = None if level or top in sys.modules else importlib.util.find_spec(top)
        if not (spec and spec.origin and is_installed(spec.origin)):
            return plain_import(name, *more, **named)
        builtins.__import__, sys.dont_write_bytecode = plain_import, bool(sys.flags.dont_write_bytecode)
        try:
            with not_counted():
                return plain_import(name, *more, **named)
        finally:
            builtins.__import__, sys.dont_write_bytecode = importing, True

    builtins.__import__ = importing
    try:
        yield
    finally:
        builtins.__import__ = plain_import


@contextlib.contextmanager
def _noting_reads(folders: tuple[Path, ...]) -> Iterator[None]:
    """Only under these folders: libraries read much else, such as /proc, that no result rests on."""
    plain_open, opened = io.open, set[Path]()

    def noting_open(file: Any, mode: str = "r", *more: Any, **named: Any) -> Any:
        if isinstance(file, str | os.PathLike) and set(mode) <= set("rbt"):
            opened.add(Path(file).absolute())
        return plain_open(file, mode, *more, **named)

    builtins.open = io.open = noting_open
    try:
        yield
    finally:
        builtins.open = io.open = plain_open
    for file in opened:
        if any(file.is_relative_to(each) for each in folders if each != each.parent) and not is_installed(str(file)):
            dependencies.look(Aspect.CONTENT, file)


def _note_imports(path: Path, text: bytes, folders: list[Path], seen: set[Path]) -> None:
    """From the statements, since a module may have been loaded before, or may be loaded only inside a function."""
    for level, name in _imported_names(text):
        for folder in [path.parents[min(level, len(path.parents)) - 1]] if level else folders:
            parts = name.split(".")
            stems = [folder.joinpath(*parts[:count]) for count in range(1, len(parts) + 1)]
            for file in (each for stem in stems for each in (Path(f"{stem}.py"), stem / "__init__.py")):
                # What is absent counts only beside the importer: the other folders depend on how Python was started.
                if file not in seen and (folder == path.parent or file.is_file()):
                    seen.add(file)
                    if dependencies.look(Aspect.CONTENT, file) and not is_installed(str(file)):
                        _note_imports(file, file.read_bytes(), folders, seen)
        if (installed := getattr(sys.modules.get(name), "__file__", None)) and not level:
            dependencies.look(Aspect.CONTENT, installed)


def _imported_names(text: bytes) -> Iterator[tuple[int, str]]:
    """Each with the number of dots before it."""
    with contextlib.suppress(SyntaxError, ValueError):  # of a module that is never imported after all
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Import):
                yield from ((0, each.name) for each in node.names)
            elif isinstance(node, ast.ImportFrom):
                package = [node.module] if node.module else []
                yield from ((node.level, name) for name in package)
                yield from ((node.level, ".".join([*package, each.name])) for each in node.names if each.name != "*")
