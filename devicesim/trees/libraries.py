"""Checkouts whose sources an operator is built with. Above all opbase, for atvoss, and CATLASS."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ..dependencies import exists, listing

OPBASE_ADDRESS = "https://gitcode.com/cann/opbase.git"
CATLASS_ADDRESS = "https://gitcode.com/cann/catlass.git"
_INCLUDES = ("pkg_inc", "pkg_inc/op_common", "pkg_inc/op_common/op_host", "include", "include/op_common")
# A folder by which a checkout is known, and where it is looked for from the top of a tree.
_PLACES = {
    "pkg_inc/op_common/atvoss": ("../opbase", "../ops-base", "third_party/opbase", "../../ops-base", "../../opbase"),
    "include/catlass": ("third_party/catlass", "../catlass", "../../catlass"),
}
_HOST_SOURCES = ("src/op_common/atvoss/**/*.cpp", "src/op_common/op_host/util/fp16.cpp")


@dataclass(frozen=True)
class Libraries:
    folders: tuple[Path, ...]

    @classmethod
    def of(cls, root: Path, given: Sequence[Path]) -> "Libraries":
        """Those given, and for each that is not among them, the one beside the tree or where its build puts it."""
        folders = list(given)
        for sign, places in _PLACES.items():
            candidates = (*given, *((root / each).resolve() for each in places))
            folders += islice((each for each in candidates if exists(each / sign)), 1)
        return cls(tuple(dict.fromkeys(folders)))

    @property
    def includes(self) -> list[Path]:
        """They come after our own headers, which stand in for a part of opbase."""
        places = [folder / each for folder in self.folders for each in (*_INCLUDES, "include/op_common/op_host", "")]
        return [each for each in places if exists(each)]

    @property
    def host_sources(self) -> list[Path]:
        return [file for folder in self.folders for pattern in _HOST_SOURCES for file in listing(folder, pattern)]
