"""Where a tree has kernels, and which of its files a build or a test may read."""

import os
from collections.abc import Iterator
from pathlib import Path

from .files import PROGRAM_SUFFIXES, SIDES

_NOT_SOURCES = {"build", "build_out", "docs", "__pycache__", "node_modules"}
_NO_OPERATORS = {*_NOT_SOURCES, *SIDES, "third_party", "tests", "ut", "op_api", "op_graph", "op_kernel_aicpu"}
_PROSE = (".md", ".rst", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".pdf", ".docx", ".pptx")
_PRODUCTS = (".o", ".a", ".so", ".run", ".whl", ".zip", ".gz", ".sqlite", ".sqlite-journal")


def kernel_folders(root: Path) -> list[Path]:
    """The directories with a kernel source, sorted. The others are libraries, or have only an API here."""
    found = []
    for folder, names, _ in os.walk(root):
        if "op_kernel" in names and _has_source(Path(folder, "op_kernel")):
            found.append(Path(folder))
        names[:] = [name for name in names if name not in _NO_OPERATORS and not name.startswith(".")]
    return sorted(found)


def _has_source(folder: Path) -> bool:
    return any(name.endswith(PROGRAM_SUFFIXES) for _, _, names in os.walk(folder) for name in names)


def is_prose(path: str) -> bool:
    return path.lower().endswith(_PROSE)


def source_files(top: Path) -> Iterator[Path]:
    """All that a copy of the tree needs to give the same results. A link is listed, and not followed."""
    for folder, folders, names in os.walk(top):
        if "pyvenv.cfg" in names:
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if name not in _NOT_SOURCES and not name.startswith("."))
        links = [name for name in folders if Path(folder, name).is_symlink()]
        kept = [name for name in names if not (is_prose(name) or name.endswith(_PRODUCTS))]
        yield from (Path(folder, name) for name in sorted(kept + links))
