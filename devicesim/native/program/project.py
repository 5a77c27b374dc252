"""What a program is built from: a source, or what a CMakeLists.txt says. CMake itself is not run."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from ... import dependencies
from ...chips import USUAL_910B, USUAL_CHIPS, Chip, load_chip
from ...errors import InputError, UnsupportedError
from ...trees.build_options import Flags, flags_in
from ...trees.cmake import Command, Reader, commands
from ...trees.files import PROGRAM_SUFFIXES
from ...trees.operator_folder import text_of
from ..build.entry import NO_TILING_STRUCT
from .generated_apis import Api

LISTS = "CMakeLists.txt"

_ARCHITECTURE_VARIABLES = ("CMAKE_ASC_ARCHITECTURES", "NPU_ARCH")
_TARGETS = ("add_executable", "add_library", "ascendc_library")
_GENERATOR = re.compile(r"\$<(?:\$<[^<>]*>|[^<>:])*:([^<>]*)>")


@dataclass(frozen=True)
class Project:
    sources: tuple[Path, ...]
    chip: Chip
    flags: Flags = field(default_factory=Flags)
    variables: Mapping[str, str] = field(default_factory=dict, repr=False)  # CMake's, which its scripts may need
    auto_sync: bool = True
    is_test: bool = False  # it launches with ICPU_RUN_KF, and all its code is compiled for the chip
    helpers: tuple[Path, ...] = ()  # sources that get none of its flags
    builds_each_key: bool = False  # else a kernel tests the tiling key as it runs, and one library serves all
    declarations: str = ""  # they come before each source
    apis: tuple[Api, ...] = field(default=(), repr=False)  # that the declarations have, in their order
    tiling_struct: str = NO_TILING_STRUCT
    notes: tuple[str, ...] = ()

    def has_macro(self, name: str) -> bool:
        return any(each.partition("=")[0] == name for each in self.flags.macros)


def of_file(file: Path, chip: Chip | None, macros: Mapping[str, str]) -> Project:
    """A CMakeLists.txt beside it counts, if that builds it."""
    if dependencies.exists(file.with_name(LISTS)) and file.name in text_of(file.with_name(LISTS)):
        return of_folder(file.parent, chip, macros, file)
    return Project((file,), chip or load_chip(USUAL_910B), Flags.given(macros), is_test=_are_tests([file]))


def of_folder(folder: Path, chip: Chip | None, macros: Mapping[str, str], file: Path | None = None) -> Project:
    """A macro that CMakeLists.txt has a variable for sets that, as it would for `cmake`."""
    if not dependencies.exists(folder / LISTS):
        raise InputError(f"{folder} has no {LISTS} and no __main__.py; name the program's source")
    text = text_of(folder / LISTS)
    variables = dict(macros)
    variables |= dict.fromkeys(_ARCHITECTURE_VARIABLES, f"dav-{chip.architecture}") if chip else {}
    *outer, _ = chain = _enclosing(folder)
    variables |= dict.fromkeys(("CMAKE_SOURCE_DIR", "PROJECT_SOURCE_DIR"), str(chain[0]))
    defined = Reader()
    inherited = [
        word
        for parent in outer
        for each in _commands(parent, variables, defined)
        for word in _options(each, (), parent)
    ]
    found = list(_commands(folder, variables, defined))
    if refusal := next((each for each in found if each.name == "message" and "FATAL_ERROR" in each.arguments), None):
        shown = {name: value for name, value in readme_settings(folder).items() if name in text and name not in macros}
        if shown:
            note = f"as in the README, {' '.join(f'-D{name}={value}' for name, value in shown.items())} is assumed"
            return replace(of_folder(folder, chip, {**shown, **macros}, file), notes=(note,))
        raise InputError(f"{folder / LISTS} refuses these settings: {''.join(refusal.arguments[1:])}")
    targets = _targets(found, folder, file)
    options = [*inherited, *(word for each in found for word in _options(each, targets, folder))]
    passed_on = {name: value for name, value in macros.items() if not re.search(rf"\$\{{{re.escape(name)}\}}", text)}
    flags = flags_in(options, folder).with_users(Flags.given(passed_on))
    sources = tuple(dict.fromkeys(each for files in targets.values() for each in files))
    auto_sync = not any("auto-sync=off" in each for each in options)
    return Project(sources, chip or _chip(options, variables), flags, variables, auto_sync, _are_tests(sources))


def readme_of(folder: Path) -> str:
    files = (folder / name for name in ("README.md", "README_en.md"))
    return "\n".join(text_of(each) for each in files if dependencies.exists(each))


def readme_settings(folder: Path) -> dict[str, str]:
    """The first value that its commands give each variable of the shell."""
    return dict(reversed(re.findall(r"(?m)^\s*(\w+)=(\w+)", readme_of(folder))))


def _are_tests(sources: Iterable[Path]) -> bool:
    """A program that can launch either way is run as it would be on a device."""
    text = "".join(map(text_of, sources))
    return "ICPU_RUN_KF" in text and "aclrtMalloc" not in text


def _enclosing(folder: Path) -> list[Path]:
    """A list without `project` is part of the nearest above it that has one, and inherits its options and macros."""
    chain: list[Path] = []
    for each in (folder, *folder.resolve().parents):
        if not dependencies.exists(each / LISTS):
            break
        chain.insert(0, each)
        if re.search(r"(?im)^\s*project\s*\(", text_of(each / LISTS)):
            return chain
    return [folder]


def _commands(folder: Path, variables: dict[str, str], macros: Reader) -> Iterator[Command]:
    variables |= dict.fromkeys(("CMAKE_CURRENT_SOURCE_DIR", "CMAKE_CURRENT_LIST_DIR"), str(folder))
    for each in commands(text_of(folder / LISTS), variables, macros):
        if each.name == "file" and each.arguments[:1] == ("GLOB",) and each.arguments[1:]:
            patterns = (folder / word for word in each.arguments[2:])
            files = (file for path in patterns for file in dependencies.listing(path.parent, path.name))
            variables[each.arguments[1]] = ";".join(map(str, files))
        elif each.name == "include" and each.arguments and dependencies.exists(other := folder / each.arguments[0]):
            yield from commands(text_of(other), variables, macros) if other.is_file() else ()
        yield each


def _targets(found: list[Command], folder: Path, file: Path | None) -> dict[str, list[Path]]:
    """The sources of the program and of the libraries that it is linked with."""
    sources: dict[str, list[Path]] = {}
    for each in found:
        if each.name in (*_TARGETS, "target_sources") and each.arguments:
            files = [(folder / word).resolve() for word in each.arguments[1:] if word.endswith(PROGRAM_SUFFIXES)]
            sources.setdefault(each.arguments[0], []).extend(files)
    programs = [each.arguments[0] for each in found if each.name == "add_executable" and each.arguments]
    programs = [name for name in programs if file in sources[name]] or programs
    if not programs:
        if file:
            return {"": [file]}
        raise InputError(f"{folder / LISTS} has no add_executable; name a program's folder, or its source")
    if len({tuple(sources[name]) for name in programs}) > 1 and not file:  # of variants, the first is taken
        firsts = ", ".join(each.name for name in programs for each in sources[name][:1])
        raise InputError(f"{folder / LISTS} builds {len(programs)} programs; name the source of one: {firsts}")
    names = programs[:1]
    for name in names:
        links = (each for each in found if each.name == "target_link_libraries" and each.arguments[:1] == (name,))
        names += dict.fromkeys(word for each in links for word in each.arguments if word in {*sources} - {*names})
    chosen = {name: sources[name] for name in names}
    if file and not any(file in each for each in chosen.values()):
        return {"": [file]}
    if absent := [each for files in chosen.values() for each in files if not each.is_file()]:
        raise InputError(f"{folder / LISTS} names the source {absent[0]}, which does not exist")
    if not any(chosen.values()):
        raise InputError(f"{folder / LISTS} names no C++ source for {names[0]}")
    return chosen


def _options(command: Command, targets: Iterable[str], folder: Path) -> list[str]:
    """As words for a compiler."""
    found = re.fullmatch(
        r"(target_|ascendc_|add_|)(?:compile_)?(options|definitions|include_directories)", command.name
    )
    words = list(command.arguments)
    if not found or (found[1] in ("target_", "ascendc_") and (not words or words.pop(0) not in targets)):
        return []
    joined = _GENERATOR.sub(r"\1", "\0".join(words))
    words = [each for each in joined.split("\0") if each not in ("", "PRIVATE", "PUBLIC", "INTERFACE", "SYSTEM")]
    if found[2] == "include_directories":
        return [f"-I{folder / each}" for each in words if "$" not in each]
    return [each if found[2] == "options" or each.startswith("-") else f"-D{each}" for each in words]


def _chip(options: list[str], variables: Mapping[str, str]) -> Chip:
    stated = " ".join([*options, *(variables.get(name, "") for name in _ARCHITECTURE_VARIABLES)])
    if found := re.search(r"\bdav-(\w+)", stated):
        if found[1] not in map(str, USUAL_CHIPS):
            raise UnsupportedError(f"the architecture {found[0]} is not supported; choose a chip with --soc")
        return load_chip(USUAL_CHIPS[int(found[1])])
    try:
        return load_chip(variables.get("SOC_VERSION", USUAL_910B))
    except InputError:  # as a rule a placeholder, or an older chip for which the same source serves
        return load_chip(USUAL_910B)
