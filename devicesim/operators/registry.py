"""Finding operators: installed ones by name, through the entry-point group `devicesim.operators`, or one in a file."""

import hashlib
import os
import sys
import sysconfig
import traceback
from dataclasses import replace
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from ..errors import InputError, plain_name, unknown
from ..files import read_bytes
from .crashes import HostCodeError
from .definition import Operator, Source

_FILE_LIMIT = 16 << 20


def installed_names() -> list[str]:
    return sorted(entry_points(group="devicesim.operators").names)


def installed_operators() -> list[Operator]:
    return [_installed(point) for point in sorted(entry_points(group="devicesim.operators"), key=lambda p: p.name)]


def load_operator(name: str | os.PathLike[str], variant: str | None = None, **options: Any) -> Operator:
    """An operator by name (`RmsNorm` or `rms_norm`), the one that a Python file defines, or a directory in C++.

    Only a directory takes `options`: `outputs`, `golden`, `make_inputs` and `auto_sync`.
    """
    if is_directory(Path(name)) or (Path(name).is_dir() and not str(name).isidentifier()):
        operator: Operator = entry_points(group="devicesim.loaders")["directory"].load()(Path(name), **options)
        return operator.with_variant(variant)
    if options:
        raise InputError(f"--output, --golden, --make-inputs and --auto-sync are for a directory; {name} is not one")
    if Path(name).suffix == ".py" or len(Path(name).parts) > 1:
        return _from_file(Path(name)).with_variant(variant)
    return installed_operator(str(name)).with_variant(variant)


def is_directory(path: Path) -> bool:
    """Whether it holds an operator in C++."""
    return (path / "op_host").is_dir()


def installed_operator(name: str) -> Operator:
    points = {plain_name(point.name): point for point in entry_points(group="devicesim.operators")}
    if plain_name(name.strip()) not in points:
        raise unknown("operator", name, sorted(point.name for point in points.values()))
    return _installed(points[plain_name(name.strip())])


def same_operator(operator: Operator, name: str) -> bool:
    return plain_name(operator.name) == plain_name(name.strip())


def user_code_failed(what: str, error: BaseException) -> InputError:
    """One line for an exception in an operator's host code, with the place where it was raised."""
    ours = str(Path(__file__).parent.parent)
    frames = [each for each in traceback.extract_tb(error.__traceback__) if not each.filename.startswith((ours, "<"))]
    # An error inside NumPy, say, is that of the line which called it; unless the operator itself is installed.
    libraries = tuple(sysconfig.get_path(each) for each in ("stdlib", "purelib", "platlib"))
    frames = [each for each in frames if not each.filename.startswith(libraries)] or frames[:1]
    place = f" ({Path(frames[-1].filename).name}:{frames[-1].lineno})" if frames else ""
    return HostCodeError(f"{what} raised {type(error).__name__}: {error}{place}")


def _installed(point: EntryPoint) -> Operator:
    try:
        operator: Operator = point.load()
    except Exception as error:
        raise user_code_failed(f"loading {point.value}", error) from None
    file = Path(sys.modules[point.module].__file__ or "")
    files = sorted(file.parent.glob("*.py")) if file.name == "__init__.py" else [file]
    return replace(operator, source=Source(point.name, tuple(files)))


def module_of(path: Path, text: bytes) -> ModuleType:
    """Run a user's Python file."""
    module = ModuleType(f"devicesim_operator_{hashlib.sha256(text).hexdigest()[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    # As for a script, the modules beside it can be imported.
    sys.path.insert(0, str(path.parent))
    try:
        exec(compile(text, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise user_code_failed(f"loading {path.name}", error) from None
    finally:
        sys.path.remove(str(path.parent))
    return module


def _is_beside(path: Path, module: str) -> bool:
    top = module.partition(".")[0]
    return top != "devicesim" and any((path.parent / each).exists() for each in (top, f"{top}.py"))


def _from_file(path: Path) -> Operator:
    text, path = read_bytes(path, _FILE_LIMIT), path.resolve()
    known = set(sys.modules)
    module = module_of(path, text)
    imported = (
        getattr(sys.modules[name], "__file__", None) for name in sys.modules.keys() - known if _is_beside(path, name)
    )
    files = dict.fromkeys([path, *sorted(Path(each) for each in imported if each)])
    found = {each for each in vars(module).values() if isinstance(each, Operator)}
    chosen = vars(module).get("OPERATOR", found.pop() if len(found) == 1 else None)
    if not isinstance(chosen, Operator):
        raise InputError(f"{path.name} must define one Operator, or name the one to run OPERATOR")
    return replace(chosen, source=Source(str(path), tuple(files)))
