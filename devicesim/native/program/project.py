"""What a program is built from: a source, or what a CMakeLists.txt says. CMake itself is not run."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from ... import dependencies
from ...chips import USUAL_910B, USUAL_CHIPS, Chip, load_chip
from ...errors import InputError, UnsupportedError
from ...trees.build_options import Flags, compiler_words, flags_in, has_target
from ...trees.cmake import Command
from ...trees.files import PROGRAM_SUFFIXES
from ...trees.operator_folder import text_of
from ..build.entry import NO_TILING_STRUCT
from . import lists
from .generated_apis import Api
from .lists import LISTS
from .recipe import Recipe

_ARCHITECTURE_VARIABLES = ("CMAKE_ASC_ARCHITECTURES", "NPU_ARCH")
_TARGETS = ("add_executable", "add_library", "ascendc_library")
_AS_ON_A_DEVICE = {"RUN_MODE": "npu", "ASCEND_RUN_MODE": "npu"}  # a run.sh gives these
_ABI_MACRO = "_GLIBCXX_USE_CXX11_ABI"  # it is set to match the toolkit's libraries, and ours have the system's
_MOST_PROGRAMS_NAMED = 8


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
    if dependencies.exists(file.with_name(LISTS)):
        found = lists.read(file.parent, {**_AS_ON_A_DEVICE, **macros})
        if file.name in text_of(file.with_name(LISTS)) or any(file in each for each in _sources(found.own).values()):
            return of_folder(file.parent, chip, macros, file)
    return Project((file,), chip or load_chip(USUAL_910B), Flags.given(macros), is_test=_are_tests([file]))


def of_folder(folder: Path, chip: Chip | None, macros: Mapping[str, str], file: Path | None = None) -> Project:
    """A macro that CMakeLists.txt has a variable for sets that, as it would for `cmake`."""
    if not dependencies.exists(folder / LISTS):
        raise InputError(f"{folder} has no {LISTS} and no __main__.py; name the program's source")
    text = text_of(folder / LISTS)
    given = _AS_ON_A_DEVICE | ({"SOC_VERSION": chip.name} if chip else {}) | dict(macros)
    given |= dict.fromkeys(_ARCHITECTURE_VARIABLES, f"dav-{chip.architecture}") if chip else {}
    found = lists.read(folder, given)
    if not chip and (named := found.variables.get("SOC_VERSION")) and not _is_modelled(named):
        # As a rule it is a placeholder, or an older chip for which the same source serves.
        stated = [word for each in found.own for word in each.arguments if "npu-arch=" in word]
        project = of_folder(folder, _chip(stated, found.variables), macros, file)
        note = f"{LISTS} names {named}, which is not modelled, so this is for {project.chip.name}"
        return replace(project, notes=(note, *project.notes))
    if not chip and not any(map(found.variables.get, (*_ARCHITECTURE_VARIABLES, "SOC_VERSION"))):
        # It may list those that it can be built for.
        listed = (word for each in found.own for word in each.arguments if re.fullmatch(r"dav-[0-9]{4}", word))
        if first := next((each for each in listed if int(each.removeprefix("dav-")) in USUAL_CHIPS), None):
            return of_folder(folder, _chip([first], {}), macros, file)
    refusal = next((it for it in found.own if it.name == "message" and "FATAL_ERROR" in it.arguments), None)
    # It insists on a variable if it refuses to go on without, or makes a macro of it regardless.
    empty = {word.removeprefix("-D")[:-1] for each in found.own for word in each.arguments if word.endswith("=")}
    wanted = {*re.findall(r"\w+", text)} if refusal else empty & {*re.findall(r"\$\{(\w+)\}", text)}
    if wanted and (shown := {name: it for name, it in Recipe(folder).settings.items() if name in wanted - {*given}}):
        note = f"as in the README, {' '.join(f'-D{name}={value}' for name, value in shown.items())} is assumed"
        project = of_folder(folder, chip, {**shown, **macros}, file)
        return replace(project, notes=(note, *project.notes))
    if refusal:
        raise InputError(f"{refusal.file} refuses these settings: {''.join(refusal.arguments[1:])}")
    targets = _targets(found.own, folder, file)
    homes = {
        folder,
        *(each.folder for each in found.own if each.name in _TARGETS and {*each.arguments[:1]} & {*targets}),
    }
    options = [word for each in (*found.inherited, *found.own) for word in _options(each, targets, homes)]
    passed_on = {name: value for name, value in macros.items() if not re.search(rf"\$\{{{re.escape(name)}\}}", text)}
    flags = replace(flags_in(options, folder), headers=tuple(found.headers.items())).with_users(Flags.given(passed_on))
    sources = tuple(dict.fromkeys(each for files in targets.values() for each in files))
    auto_sync = not any("auto-sync=off" in each for each in options)
    chip = chip or _chip(options, found.variables)
    return Project(sources, chip, flags, found.variables, auto_sync, _are_tests(sources))


def _is_modelled(name: str) -> bool:
    try:
        return bool(load_chip(name))
    except InputError:
        return False


def _are_tests(sources: Iterable[Path]) -> bool:
    """A program that can launch either way is run as it would be on a device."""
    text = "".join(map(text_of, sources))
    return "ICPU_RUN_KF" in text and "aclrtMalloc" not in text


def _sources(found: list[Command]) -> dict[str, list[Path]]:
    """By target."""
    sources: dict[str, list[Path]] = {}
    for each in found:
        if each.name in (*_TARGETS, "target_sources") and each.arguments:
            files = [(each.folder / word).resolve() for word in each.words[1:] if word.endswith(PROGRAM_SUFFIXES)]
            sources.setdefault(each.arguments[0], []).extend(files)
    return sources


def _targets(found: list[Command], folder: Path, file: Path | None) -> dict[str, list[Path]]:
    """The sources of the program and of the libraries that it is linked with."""
    sources, links = _sources(found), defaultdict[str, list[str]](list)
    for each in found:
        if each.name == "target_link_libraries" and each.arguments:
            links[each.arguments[0]] += each.words[1:]
    programs = [each.arguments[0] for each in found if each.name == "add_executable" and each.arguments]
    programs = [name for name in programs if file in sources[name]] or programs
    programs = [name for name in programs if "tikicpulib" not in " ".join(links[name])] or programs
    if not programs:
        if file:
            return {"": [file]}
        raise InputError(f"{folder / LISTS} has no add_executable; name a program's folder, or its source")
    if len({tuple(sources[name]) for name in programs}) > 1 and not file:  # of variants, the first is taken
        firsts = [os.path.relpath(each, folder) for name in programs for each in sources[name][:1]]
        shown = ", ".join(firsts[:_MOST_PROGRAMS_NAMED]) + ", ..." * (len(firsts) > _MOST_PROGRAMS_NAMED)
        raise InputError(f"{folder / LISTS} builds {len(programs)} programs; name the source of one: {shown}")
    names = programs[:1]
    for name in names:
        names += dict.fromkeys(word for word in links[name] if word in {*sources} - {*names})
    chosen = {name: sources[name] for name in names}
    if file and not any(file in each for each in chosen.values()):
        return {"": [file]}
    if absent := [each for files in chosen.values() for each in files if not each.is_file()]:
        raise InputError(f"{folder / LISTS} names the source {absent[0]}, which does not exist")
    if not any(chosen.values()):
        raise InputError(f"{folder / LISTS} names no C++ source for {names[0]}")
    return chosen


def _options(command: Command, targets: Iterable[str], homes: Iterable[Path]) -> list[str]:
    """As words for a compiler. `homes` are the folders that declare the targets."""
    if has_target(command):
        applies = "".join(command.words[:1]) in targets
    else:
        applies = any(each.is_relative_to(command.folder) for each in homes)
    return [each for each in compiler_words(command) if _ABI_MACRO not in each] if applies else []


def _chip(options: list[str], variables: Mapping[str, str]) -> Chip:
    stated = " ".join([*options, *(variables.get(name, "") for name in _ARCHITECTURE_VARIABLES)])
    if found := re.search(r"\bdav-(\w+)", stated):
        if found[1] not in map(str, USUAL_CHIPS):
            raise UnsupportedError(f"the architecture {found[0]} is not supported; choose a chip with --soc")
        return load_chip(USUAL_CHIPS[int(found[1])])
    named = variables.get("SOC_VERSION", USUAL_910B)
    return load_chip(named if _is_modelled(named) else USUAL_910B)
