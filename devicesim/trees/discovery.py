"""Finding the operators under a folder, by their def files. Nothing is compiled."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError, plain_name
from .operator_folder import OperatorFolder, code_of, defined_in

_SKIPPED = re.compile(r"\..*|build|build_out|third_party|tests?|docs|scripts|node_modules|site-packages")
_PARTS = re.compile(r"op_(host|kernel|api|graph)\w*|examples|framework")  # of an operator's directory


class FoundOperator(NamedTuple):
    name: str
    path: Path  # what `load_operator` takes: its directory, or its def file if others share that directory
    folder: Path
    socs: tuple[str, ...]  # as AddConfig spells them; none if they are computed


def require_one_operator(tree: OperatorFolder, shown: Path) -> None:
    """Raises `InputError` unless it is clear which operator is meant."""
    files = tree.definitions()
    defined = {name: file for file in files for name in defined_in(file)[:1]}
    if tree.chosen and not defined:
        raise InputError(f"{shown} is not an operator's def file: it has no OP_ADD")
    if not files:
        raise InputError(f"{shown} is not an operator's directory: no source in op_host defines one with OP_ADD")
    if len(defined) > 1 and plain_name(tree.name) not in map(plain_name, defined):
        choices = ", ".join(str(shown / each.relative_to(tree.folder)) for each in defined.values())
        raise InputError(f"{shown} has {len(defined)} operators; name one by its def file: {choices}")


def host_folders(root: Path) -> Iterator[Path]:
    for place, folders, files in os.walk(root):
        has_host = "op_host" in folders
        folders[:] = sorted(
            each for each in folders if not (_SKIPPED.fullmatch(each) or (has_host and _PARTS.fullmatch(each)))
        )
        if has_host or ("CMakeLists.txt" in files and any(each.endswith("_host.cpp") for each in files)):
            yield Path(place)


def operators_in(folder: Path) -> Iterator[FoundOperator]:
    tree = OperatorFolder(folder)
    files = [file for file in tree.definitions() if defined_in(file)]
    if len({defined_in(file)[0] for file in files}) == 1 and tree.host != folder:
        yield FoundOperator(defined_in(files[0])[0], folder, folder, _socs(files))
    else:
        yield from (FoundOperator(defined_in(file)[0], file, folder, _socs([file])) for file in files)


def _socs(files: list[Path]) -> tuple[str, ...]:
    named = (soc for file in files for soc in re.findall(r'AddConfig\s*\(\s*"(\w+)"', code_of(file)))
    return tuple(dict.fromkeys(named))
