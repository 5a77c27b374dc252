"""Finding operators: installed ones by name, through the entry-point group `devicesim.operators`, or one in a file."""

import os
import sys
from dataclasses import replace
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

from .. import dependencies
from ..errors import InputError, plain_name, unknown
from .definition import Operator, Source, option_flag
from .user_code import FILE_LIMIT, module_of, user_code


def installed_names() -> list[str]:
    return sorted(entry_points(group="devicesim.operators").names)


def installed_operators() -> list[Operator]:
    return [_installed(point) for point in sorted(entry_points(group="devicesim.operators"), key=lambda p: p.name)]


def load_operator(name: str | os.PathLike[str], variant: str | None = None, **options: Any) -> Operator:
    """An operator by name (`RmsNorm` or `rms_norm`), the one that a Python file defines, or a directory in C++.

    Only a directory takes `options`: `outputs`, `golden`, `make_inputs`, `auto_sync`, `deterministic`, `macros`,
    `include_dirs` and `libraries`. The two functions are given as FILE:FUNCTION, or as they are.
    """
    if is_directory(Path(name)) or (Path(name).is_dir() and not str(name).isidentifier()):
        with dependencies.recording() as seen:
            operator: Operator = entry_points(group="devicesim.loaders")["directory"].load()(Path(name), **options)
        assert operator.source
        operator.source.dependencies.add(seen)
        return operator.with_variant(variant)
    if options:
        raise InputError(f"{option_flag(next(iter(options)))} is for a C++ operator's directory; {name} is not one")
    if Path(name).suffix == ".py" or len(Path(name).parts) > 1:
        return _from_file(Path(name)).with_variant(variant)
    return installed_operator(str(name)).with_variant(variant)


def is_directory(path: Path) -> bool:
    """Whether it holds an operator in C++, or half of one; or is the def file of one."""
    is_source = path.suffix in (".cpp", ".cc") and os.path.isfile(path)  # noqa: PTH113
    return is_source or any(os.path.isdir(path / side) for side in ("op_host", "op_kernel"))  # noqa: PTH112 (it does not raise)


def installed_operator(name: str) -> Operator:
    points = {plain_name(point.name): point for point in entry_points(group="devicesim.operators")}
    if plain_name(name.strip()) not in points:
        raise unknown("operator", name, sorted(point.name for point in points.values()))
    return _installed(points[plain_name(name.strip())])


def same_operator(operator: Operator, name: str) -> bool:
    return plain_name(operator.name) == plain_name(name.strip())


def _installed(point: EntryPoint) -> Operator:
    with user_code(f"loading {point.value}"):
        operator: Operator = point.load()
    file = Path(sys.modules[point.module].__file__ or "")
    files = [file, *sorted(file.parent.glob("*.py"))] if file.name == "__init__.py" else [file]
    with dependencies.recording() as seen:
        for each in files:
            dependencies.look(dependencies.Aspect.CONTENT, each)
    return replace(operator, source=Source(point.name, (file,), dependencies=seen))


def _from_file(path: Path) -> Operator:
    with dependencies.recording() as seen:
        text, path = dependencies.read(path, FILE_LIMIT), path.resolve()
        module = module_of(path, text)
    found = {each for each in vars(module).values() if isinstance(each, Operator)}
    chosen = vars(module).get("OPERATOR", found.pop() if len(found) == 1 else None)
    if not isinstance(chosen, Operator):
        raise InputError(f"{path.name} must define one Operator, or name the one to run OPERATOR")
    return replace(chosen, source=Source(str(path), (path,), dependencies=seen))
