"""`--save-outputs`. A .npy file cannot say who wrote it, so a hidden file beside them has the digests of ours."""

import io
import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ..cases.case import Case, array_files
from ..dependencies import Aspect, Fact, digest
from ..dtypes import Array
from ..errors import DevicesimError, InputError
from ..files import cannot_write, require_writable, same_file, write_bytes
from .definition import Operator

EXPECTED = ".expected"  # after the name of an output
_RECORD = ".devicesim-saved.json"


def require_savable(folder: Path, operator: Operator, case: Case | None = None) -> None:
    """Without a case, for any that the operator may have."""
    names = [*case.inputs, *case.outputs] if case else [each.name for each in (*operator.inputs, *operator.outputs)]
    names += [name + EXPECTED for name in (case.outputs if case else (each.name for each in operator.outputs))]
    require_writable(folder / _RECORD)
    ours, read = _ours(folder), array_files([*operator.words, *(case.words if case else ())])
    for path in {*(folder / f"{name}.npy" for name in names), *ours}:
        if any(same_file(path, each) for each in read):
            raise InputError(f"--save-outputs {folder} would overwrite {path}, which this command reads")
        _require_free(path, ours)


def save_arrays(folder: Path, arrays: Mapping[str, Array]) -> tuple[str, ...]:
    """In place of all that an earlier run saved there, which would pass for this run's. Returns what went wrong."""
    record = {}
    try:
        for path in _ours(folder):
            path.unlink()
        for name, array in arrays.items():
            # NumPy would name float8_e5m2 in a way that it cannot read back, so types that it lacks go as raw bytes.
            plain = array.dtype.type.__module__ == "numpy"
            np.save(file := io.BytesIO(), array if plain else array.view(f"V{array.itemsize}"))
            _require_free(path := folder / f"{name}.npy", [])
            record[path.name] = digest(file.getvalue())
            write_bytes(folder / _RECORD, json.dumps(record).encode())
            write_bytes(path, file.getvalue())
    except (DevicesimError, OSError) as error:
        return (str(cannot_write(folder, error) if isinstance(error, OSError) else error),)
    return ()


def _ours(folder: Path) -> list[Path]:
    """The files that are as devicesim saved them."""
    try:
        record = dict(json.loads((folder / _RECORD).read_bytes()))
    except (OSError, ValueError, TypeError):
        return []
    listed = [path for path in folder.glob("*.npy") if path.name in record]
    return [path for path in listed if Fact(Aspect.CONTENT, str(path)).now() == record[path.name]]


def _require_free(path: Path, ours: list[Path]) -> None:
    if path not in ours and (path.exists() or path.is_symlink()):
        raise InputError(f"--save-outputs would overwrite {path}, which is not as devicesim saved it; remove it first")
