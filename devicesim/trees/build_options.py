"""What the CMake files of an operator and its tree, and the tree's ascendc_config.json, say of how it is built."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError, plain_name
from .build_files import KERNEL_OPTIONS, Build, build_of, project_above
from .cmake import Command
from .listed_options import listed_options

_PLAIN_OPTIONS = re.compile(
    r"add_definitions|(add|target|ascendc)_compile_(options|definitions)|(target_|ascendc_)?include_directories"
)
_HOST_TARGET = re.compile(r"tiling|infer|ops?_?proto")
_MACRO_NAME = re.compile(r"[A-Za-z_]\w*(\([\w, .]*\))?", re.ASCII)
_SCOPES = ("PRIVATE", "PUBLIC", "INTERFACE", "BEFORE", "AFTER", "SYSTEM")
_SHARED_KERNEL_HEADERS = "OPS_ADV_UTILS_KERNEL_INC"  # the build copies that folder onto every kernel's path


@dataclass(frozen=True)
class Flags:
    """Those of a compiler's options that change what a source means."""

    macros: tuple[str, ...] = ()  # -D, -U and -include, as words for g++
    includes: tuple[Path, ...] = ()
    libraries: tuple[Path, ...] = ()  # checkouts, such as opbase
    headers: tuple[tuple[str, str], ...] = ()  # that the build makes, each with its text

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
        includes, libraries = given.includes + self.includes, given.libraries + self.libraries
        return Flags(self.macros + given.macros, includes, libraries, self.headers + given.headers)


def _folders(option: str, given: Iterable[str | os.PathLike[str]]) -> tuple[Path, ...]:
    folders = tuple(Path(os.path.realpath(each)) for each in given)
    if wrong := [each for each in folders if not os.path.isdir(each)]:  # noqa: PTH112 (it does not raise)
        raise InputError(f"{option} {wrong[0]}: there is no such folder")
    return folders


@dataclass(frozen=True)
class KernelOptions:
    flags: Flags
    auto_sync: bool
    sources: tuple[str, ...]  # that KERNEL_SRC or KERNEL_FILE names


def borrowed_operators(folder: Path, root: Path, socs: Iterable[str]) -> list[str]:
    """For any of the chips: the names after DEPENDENCIES, and the paths from the root in NAME_depends."""
    found: list[str] = []
    for each in (each for soc in socs for each in build_of(folder, root, soc).own):
        found += filter(str.isidentifier, each.after("DEPENDENCIES"))
        if each.name == "set" and each.arguments[:1] == (f"{folder.name}_depends",):
            found += Command("", ("DEPENDS", *each.arguments[1:])).after("DEPENDS")
    return [each for each in dict.fromkeys(found) if re.fullmatch(r"\w+(/\w+)*", each) and each != folder.name]


def api_is_generated(folder: Path, root: Path) -> bool:
    """Whether its build makes a public aclnn API from the def file, as a custom operator's does."""
    kinds = [kind for each in build_of(folder, root, "").own for kind in each.after("ACLNNTYPE")]
    return not kinds or "aclnn" in kinds


def host_flags(folder: Path, root: Path, soc: str) -> Flags:
    build = build_of(folder, root, soc)
    of_tree = _tree_flags((each for each in build.of_tree if _is_for_the_host(each)), root)
    return of_tree.with_users(flags_in(_own_options(build, folder / "op_kernel"), folder / "op_host"))


def listed_host_sources(folder: Path, root: Path, soc: str) -> list[Path]:
    """Those that its own files add to the tiling by name."""
    lists = [
        each for each in build_of(folder, root, soc).own if each.name == "target_sources" and _is_for_the_host(each)
    ]
    paths = (Path(os.path.normpath(each.folder / word)) for each in lists for word in each.arguments[1:])
    return [each for each in paths if each.suffix in (".cpp", ".cc")]


def leaves_out(folder: Path, root: Path, soc: str, source: Path) -> bool:
    """Whether the build is seen to name others of the operator's sources, and not this one."""
    lists = (each for each in build_of(folder, root, soc).everything if each.name == "target_sources")
    named = {each.folder / word for each in lists for word in each.arguments[1:]}
    return source not in named and any(each.is_relative_to(source.parent) for each in named)


def kernel_options(folder: Path, root: Path, name: str, socs: Sequence[str]) -> KernelOptions:
    """`socs` are the toolkit's names for the chip, the closest first."""
    build = build_of(folder, root, socs[0])
    calls = [each for each in build.own if each.name == "add_kernel_sources"]
    own = [call for soc in socs for call in calls if soc in call.after("COMPUTE_UNITS")]
    call = next(iter(own or [each for each in calls if not each.after("COMPUTE_UNITS")]), Command("", ()))
    listed_sync, words = listed_options(root, name, socs)
    words += _own_options(build, folder / "op_host")
    given = [each for each in (*build.of_tree, *build.own) if _is_for(each, (name, folder.name), socs)]
    given.sort(key=lambda each: not _is_for(each, (), socs))  # those for all operators come first
    words += [word for each in (*given, call) for word in each.after("OPTIONS")]
    if shared := build.variables.get(_SHARED_KERNEL_HEADERS):
        words.append(f"-I{shared}")
    auto_sync = _auto_sync(words, call.after("AUTO_SYNC"), listed_sync)
    sources = (*call.after("KERNEL_SRC"), *_kernel_files(build, name))
    return KernelOptions(flags_in(words, folder / "op_kernel"), auto_sync, sources)


def library_options(source: Path, soc: str) -> KernelOptions:
    """For a kernel with no def file: those of the `ascendc_library` that lists it, in the project around it."""
    root = project_above(source.parent)
    found = build_of(source.parent, root, soc).everything if root else ()
    libraries = (each for each in found if each.name == "ascendc_library")
    own = [it.arguments[:1] for it in libraries if source in [(it.folder / word).resolve() for word in it.arguments]]
    settings = [each for each in found if each.name.startswith("ascendc_") and each.arguments[:1] in own[:1]]
    words = [word for each in settings for word in compiler_words(each)]
    return KernelOptions(_tree_flags(settings, root or source), _auto_sync(words, [], True), ())


def _auto_sync(options: Iterable[str], settings: Iterable[str], default: bool) -> bool:
    stated = [*re.findall(r"--cce-auto-sync(?:=(\w+))?(?![\w-])", " ".join(options)), *settings]
    return stated[-1].lower() in ("true", "on", "") if stated else default


def _kernel_files(build: Build, name: str) -> Iterator[str]:
    for each in build.own:
        if each.name == "npu_op_kernel_sources" and each.after("OP_TYPE") in ([name], []):
            yield from (str(Path(*each.after("KERNEL_DIR"), file)) for file in each.after("KERNEL_FILE"))


def _is_for(command: Command, names: Iterable[str], socs: Sequence[str]) -> bool:
    if command.name not in KERNEL_OPTIONS:
        return False
    units = [each.lower() for each in command.after("COMPUTE_UNIT")]
    named = {*map(plain_name, (*command.arguments[:2], *command.after("OP_NAME", "OP_TYPE")))}
    return not named.isdisjoint(("all", *map(plain_name, names))) and (
        not units or any(unit.startswith(tuple(socs)) for unit in units)
    )


def has_target(command: Command) -> bool:
    return command.name.startswith(("target_", "ascendc_"))


def _is_for_the_host(command: Command) -> bool:
    return not has_target(command) or bool(_HOST_TARGET.search("".join(command.arguments[:1])))


def _own_options(build: Build, other_side: Path) -> list[str]:
    """Those of CMake's own commands. They hold for the side whose folder they are in, or from the top for both."""
    return [word for each in build.own if each.folder != other_side for word in compiler_words(each)]


def compiler_words(command: Command) -> list[str]:
    """What one of CMake's own commands adds to a compiler's options, whatever its target."""
    if not _PLAIN_OPTIONS.fullmatch(command.name):
        return []
    words = [each for each in command.words[has_target(command) :] if each not in _SCOPES]
    if command.name.endswith("directories"):
        return [f"-I{command.folder / each}" for each in words if "$ENV{" not in each]  # that would be the toolkit's
    bare = command.name.endswith("compile_definitions")
    return ["-D" * bare + each.removeprefix("-D" * bare) for each in words]


def _tree_flags(found: Iterable[Command], root: Path) -> Flags:
    """Folders outside the tree are the toolkit's, whose headers are not the ones to use here."""
    flags = flags_in((word for each in found for word in compiler_words(each)), root)
    folders = dict.fromkeys(Path(os.path.normpath(each)) for each in flags.includes)
    return Flags(flags.macros, tuple(each for each in folders if each.is_relative_to(root)))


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
