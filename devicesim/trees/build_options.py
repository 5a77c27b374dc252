"""What an operator's CMakeLists.txt files, and its tree's ascendc_config.json, say of how it is built."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import dependencies
from ..errors import InputError, plain_name
from ..files import decoded
from .cmake import Command, commands

_FILE_LIMIT = 16 << 20
_CONFIG = "scripts/kernel/binary_config/ascendc_config.json"
_KERNEL_OPTIONS = ("add_ops_compile_options", "npu_op_kernel_options")
_PLAIN_OPTIONS = re.compile(r"add_definitions|(add|target|ascendc)_compile_(options|definitions)")
_MACRO_NAME = re.compile(r"[A-Za-z_]\w*(\([\w, .]*\))?", re.ASCII)
_SCOPES = ("PRIVATE", "PUBLIC", "INTERFACE", "BEFORE")


@dataclass(frozen=True)
class Flags:
    """Those of a compiler's options that change what a source means."""

    macros: tuple[str, ...] = ()  # -D, -U and -include, as words for g++
    includes: tuple[Path, ...] = ()
    libraries: tuple[Path, ...] = ()  # checkouts, such as opbase

    @classmethod
    def given(
        cls,
        macros: Mapping[str, object] | None = None,
        include_dirs: Iterable[str | os.PathLike[str]] = (),
        libraries: Iterable[str | os.PathLike[str]] = (),
    ) -> "Flags":
        """From the user's -D, -I and --library."""
        words: list[str] = []
        for name, value in (macros or {}).items():
            if not _MACRO_NAME.fullmatch(name) or "\n" in str(value):
                raise InputError(f"-D {name!r:.60}: expected NAME or NAME=VALUE, on one line")
            words += ["-D", f"{name}={value}"]
        return cls(tuple(words), _folders("-I", include_dirs), _folders("--library", libraries))

    def with_users(self, given: "Flags") -> "Flags":
        """The user's macros override the build's, and the user's folders are searched first."""
        return Flags(self.macros + given.macros, given.includes + self.includes, given.libraries + self.libraries)


def _folders(option: str, given: Iterable[str | os.PathLike[str]]) -> tuple[Path, ...]:
    folders = tuple(Path(os.path.realpath(each)) for each in given)
    if wrong := [each for each in folders if not os.path.isdir(each)]:  # noqa: PTH112 (it does not raise)
        raise InputError(f"{option} {wrong[0]}: there is no such folder")
    return folders


@dataclass(frozen=True)
class KernelOptions:
    flags: Flags
    auto_sync: bool
    sources: tuple[str, ...]  # that KERNEL_SRC names


def _commands(folder: Path, root: Path, soc: str) -> list[tuple[str, Command]]:
    """Each with the part of the operator's directory that it is in."""
    top = dict.fromkeys(("CMAKE_SOURCE_DIR", "PROJECT_SOURCE_DIR"), str(root))
    variables, found = {**top, "ASCEND_COMPUTE_UNIT": soc, "BUILD_OPEN_PROJECT": "ON"}, []
    for part in ("", "op_host", "op_kernel"):
        if dependencies.exists(file := folder / part / "CMakeLists.txt"):
            scope = dict(variables) if part else variables
            scope |= dict.fromkeys(("CMAKE_CURRENT_SOURCE_DIR", "CMAKE_CURRENT_LIST_DIR"), str(file.parent))
            found += [(part, each) for each in commands(decoded(dependencies.read(file, _FILE_LIMIT)), scope)]
    return found


def borrowed_operators(folder: Path, root: Path, socs: Iterable[str]) -> list[str]:
    """The names after DEPENDENCIES, for any of the chips."""
    lists = (each.after("DEPENDENCIES") for soc in socs for _, each in _commands(folder, root, soc))
    return list(dict.fromkeys(name for names in lists for name in names if name.isidentifier()))


def api_is_generated(folder: Path, root: Path) -> bool:
    """Whether its build makes a public aclnn API from the def file, as a custom operator's does."""
    kinds = [kind for _, each in _commands(folder, root, "") for kind in each.after("ACLNNTYPE")]
    return not kinds or "aclnn" in kinds


def host_flags(folder: Path, root: Path, soc: str) -> Flags:
    return flags_in(_plain_options(_commands(folder, root, soc), "op_host"), folder / "op_host")


def kernel_options(folder: Path, root: Path, name: str, socs: Sequence[str]) -> KernelOptions:
    """`socs` are the toolkit's names for the chip, the closest first."""
    found = _commands(folder, root, socs[0])
    calls = [each for _, each in found if each.name == "add_kernel_sources"]
    own = [call for soc in socs for call in calls if soc in call.after("COMPUTE_UNITS")]
    call = next(iter(own or [each for each in calls if not each.after("COMPUTE_UNITS")]), Command("", ()))
    listed_sync, words = _listed(root / _CONFIG, name, socs)
    words += _plain_options(found, "op_kernel")
    words += [word for _, each in found if _is_for(each, (name, folder.name), socs) for word in each.after("OPTIONS")]
    words += call.after("OPTIONS")
    stated = [*re.findall(r"--cce-auto-sync=(\w+)", " ".join(words)), *call.after("AUTO_SYNC")]
    auto_sync = stated[-1].lower() in ("true", "on") if stated else listed_sync
    return KernelOptions(flags_in(words, folder / "op_kernel"), auto_sync, tuple(call.after("KERNEL_SRC")))


def _is_for(command: Command, names: Iterable[str], socs: Sequence[str]) -> bool:
    if command.name not in _KERNEL_OPTIONS:
        return False
    units = [each.lower() for each in command.after("COMPUTE_UNIT")]
    named = not {"all", *map(plain_name, names)}.isdisjoint(map(plain_name, command.arguments[:2]))
    named |= not set(map(plain_name, names)).isdisjoint(map(plain_name, command.after("OP_NAME")))
    return named and (not units or any(unit.startswith(tuple(socs)) for unit in units))


def _plain_options(found: Iterable[tuple[str, Command]], side: str) -> Iterator[str]:
    """Those of CMake's own commands. They hold for the side whose folder they are in, or from the top for both."""
    for part, command in found:
        if part in ("", side) and _PLAIN_OPTIONS.fullmatch(command.name):
            words = command.arguments if command.name.startswith("add") else command.arguments[1:]
            bare = command.name.endswith("compile_definitions")
            yield from ("-D" * bare + word.removeprefix("-D" * bare) for word in words if word not in _SCOPES)


def _listed(config: Path, name: str, socs: Sequence[str]) -> tuple[bool, list[str]]:
    """Auto-sync, and the compiler's options."""

    def on(soc: str, setting: Any, default: Any) -> Any:
        return setting.get(soc, default) if isinstance(setting, dict) else setting

    try:
        rows = json.loads(dependencies.read(config, _FILE_LIMIT)) if dependencies.exists(config) else []
        rows = [row for row in rows if row.get("name") == name]
        for soc, row in ((soc, row) for soc in socs for row in rows if soc in row.get("compute_units", [soc])):
            options = on(soc, row.get("compile_options", []), [])
            return bool(on(soc, row.get("auto_sync", True), True)), [*map(str, options)]
    except (ValueError, AttributeError, TypeError) as error:
        raise InputError(f"{config} is not a list of operators' options: {error}") from None
    return True, []


def flags_in(options: Iterable[str], folder: Path) -> Flags:
    # One argument may hold several options, and an option's value may be the next argument.
    text = "\0".join(re.sub(r"[\s;]+(?=-)", "\0", each.removeprefix("SHELL:").strip()) for each in options)
    macros, includes = list[str](), []
    for flag, value in re.findall(r"(?:^|\0)-(D|U|I|include)[\0 ]?([^\0]+)", text):
        if flag == "I":
            includes.append(folder / value)
        elif flag == "include" or re.match(r"[A-Za-z_]", value):
            macros += [f"-{flag}", value]
    return Flags(tuple(macros), tuple(includes))
