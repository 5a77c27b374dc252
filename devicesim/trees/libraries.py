"""Checkouts whose sources an operator is built with. Above all opbase, which has the atvoss templates."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..dependencies import exists, listing

OPBASE_ADDRESS = "https://gitcode.com/cann/opbase.git"
_ATVOSS = "pkg_inc/op_common/atvoss"
_INCLUDES = ("pkg_inc", "pkg_inc/op_common", "pkg_inc/op_common/op_host", "include", "include/op_common")
_OPBASE_PLACES = ("../opbase", "../ops-base", "third_party/opbase", "../../ops-base")  # from the top of a tree
_HOST_SOURCES = ("src/op_common/atvoss/**/*.cpp", "src/op_common/op_host/util/fp16.cpp")


@dataclass(frozen=True)
class Libraries:
    folders: tuple[Path, ...]

    @classmethod
    def of(cls, root: Path, given: Sequence[Path]) -> "Libraries":
        """Those given, and unless opbase is among them, the one beside the tree or where the tree's build puts it."""
        if any(exists(each / _ATVOSS) for each in given):
            return cls(tuple(given))
        beside = next((found for each in _OPBASE_PLACES if exists((found := (root / each).resolve()) / _ATVOSS)), None)
        return cls((*given, beside) if beside else tuple(given))

    @property
    def includes(self) -> list[Path]:
        """They come after our own headers, which stand in for a part of opbase."""
        places = [folder / each for folder in self.folders for each in (*_INCLUDES, "include/op_common/op_host", "")]
        return [each for each in places if exists(each)]

    @property
    def host_sources(self) -> list[Path]:
        return [file for folder in self.folders for pattern in _HOST_SOURCES for file in listing(folder, pattern)]
