"""An operator's tests/ut/op_kernel as a program: what its AddOpTestCase would have the toolkit's build supply."""

import contextlib
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ...chips import USUAL_CHIPS, Chip, load_chip
from ...dependencies import exists, listing
from ...errors import InputError, UnsupportedError
from ...isa.architectures import ARCH_910B, ARCH_950
from ...trees.build_options import Flags, flags_in
from ...trees.cmake import commands
from ...trees.operator_folder import OperatorFolder, code_of, defined_in, text_of
from ..build import cache
from ..build.preprocessing import KernelSource
from .lists import LISTS
from .project import Project

_PLACE = ("tests", "ut", "op_kernel")
_SETTINGS = dict.fromkeys(("UT_TEST_ALL", "OP_KERNEL_UT", "ENABLE_TEST", "BUILD_OPEN_PROJECT"), "ON")
_SOCS = {ARCH_910B: re.compile("ascend910(b|_93)", re.IGNORECASE), ARCH_950: re.compile("ascend9(50|10_95)")}
_A_CHIP = re.compile(r"ascend\d", re.IGNORECASE)  # an operator's name may begin with `ascend_`
_OWN_FOLDERS = {ARCH_910B: "arch22", ARCH_950: "arch35"}
_TILING_HEADERS = ("_tiling_def.h", "_tiling.h")
_FOR_THE_HOST_ALONE = "__CCE_KT_TEST__"  # in a kernel it would hide SyncAll
_IF_FOR_TESTS = rf"#\s*if(?:def\s+|\s+defined\W+){_FOR_THE_HOST_ALONE}\W*\n"
# It picks the types that a device's build takes from macros.
_DISPATCH_FOR_TESTS = re.compile(rf"{_IF_FOR_TESTS}[^#]*(?:TILING_KEY_IS|if\s+constexpr)[^#]*#\s*else")


def operator_of(target: Path) -> Path | None:
    """The operator whose kernel's tests that file or folder is among."""
    place = next((each for each in (target, *target.parents[:2]) if each.parts[-3:] == _PLACE), None)
    return place.parents[2] if place and (place.parents[2] / "op_kernel").is_dir() else None


def of_tests(target: Path, chip: Chip | None, macros: Mapping[str, str]) -> Project:
    folder = operator_of(target)
    assert folder
    tree, place = OperatorFolder(folder), folder.joinpath(*_PLACE)
    chip, options = _built_for(tree, place, target, chip)
    tests = [target] if target.is_file() else _tests_in(target, chip)
    name = next((name for file in tree.definitions() for name in defined_in(file)), "")
    build = tree.kernel_options(name, chip)
    kernel = tree.kernel_source(chip, None, build.sources)
    including = rf'(?m:^)\s*#\s*include\s*"[^"]*\b{re.escape(kernel.name)}"'
    is_included = any(re.search(including, text_of(each)) for each in tests)
    shared = tree.root.joinpath(*_PLACE)
    flags = flags_in([each for each in options.split() if _FOR_THE_HOST_ALONE not in each], place)
    supplied = Flags.given({"UT_SOC_VERSION": f'"{chip.name}"', "KERNELUT": 1})
    notes = []
    if _is_built_for_tests(kernel, tests, including):
        supplied = supplied.with_users(Flags.given({_FOR_THE_HOST_ALONE: 1}))
        if any(_FOR_THE_HOST_ALONE in text_of(each) for each in tree.files if "op_kernel" in each.parts):
            notes.append(f"{kernel.name} is built with {_FOR_THE_HOST_ALONE}, which these tests need to reach it")
    includes = (*flags.includes, place, shared, shared.with_name("common"), folder / "op_kernel")
    project = Project(
        (*tests, *[kernel] * (not is_included)),
        chip,
        Flags(flags.macros + supplied.macros, includes).with_users(Flags.given(macros)),
        auto_sync=build.auto_sync,
        is_test=True,
        notes=tuple(notes),
        helpers=tuple(each for each in listing(shared, "*.cpp") if not re.search(r"\bmain\s*\(", text_of(each))),
        builds_each_key=any(re.search(r"TILING_KEY_VAR|KERNEL_TASK_TYPE\s*\(", text_of(each)) for each in tree.files),
    )
    return _with_tiling_structs(project, tree, name, kernel)


def _is_built_for_tests(kernel: Path, tests: Sequence[Path], including: str) -> bool:
    """Whether the tests reach the kernel only if its build, too, has the macro that marks theirs."""
    guarded = re.compile(rf"{_IF_FOR_TESTS}(?:(?!\s*#\s*(?:endif|else)).*\n)*?{including}")
    return bool(_DISPATCH_FOR_TESTS.search(code_of(kernel))) or any(guarded.search(code_of(each)) for each in tests)


def _built_for(tree: OperatorFolder, place: Path, target: Path, chip: Chip | None) -> tuple[Chip, str]:
    """With the options of the AddOpTestCase for that chip. A test that no build names has none."""
    calls = []
    for file in (each / LISTS for each in (place, tree.folder) if exists(each / LISTS)):
        variables = _SETTINGS | {"CMAKE_CURRENT_SOURCE_DIR": str(file.parent)}
        for each in commands(text_of(file), variables):
            if each.name == "addoptestcase" and each.arguments:
                calls.append((*each.arguments[not _A_CHIP.match(each.arguments[0]) :], "", ""))
            elif each.name == "addopstestcase":
                calls.append((";".join(each.after("SOC_VERSION")), " ".join(each.after("OTHER_COMPILE_OPTIONS"))))
    built = {number: call[1] for call in calls[::-1] for number, soc in _SOCS.items() if soc.search(call[0])}
    if chip is None:
        if calls and not built:
            raise UnsupportedError(f"these tests are built for {calls[0][0]}, which is not supported; try --soc")
        is_newer = ARCH_950 in built and (ARCH_910B not in built or re.search(r"arch35|_apt\b", str(target)))
        chip = load_chip(USUAL_CHIPS[ARCH_950 if is_newer else ARCH_910B])
    return chip, built.get(chip.architecture, next(iter(built.values()), ""))


def _tests_in(folder: Path, chip: Chip) -> list[Path]:
    own = listing(folder, f"{_OWN_FOLDERS[chip.architecture]}/test_*.cpp")
    found = listing(folder, "test_*.cpp")
    newer = [each for each in found if re.search(r"_apt|arch35|regbase", each.name)]
    older = [each for each in found if each not in newer]
    tests = (own + newer or older) if chip.architecture == ARCH_950 else (own + older or newer)
    if not tests:
        raise InputError(f"{folder} has no test_*.cpp for {chip.name}")
    return tests


def _with_tiling_structs(project: Project, tree: OperatorFolder, name: str, kernel: Path) -> Project:
    """Every source begins with the tests' own header of them, or else with those that the host code registers."""
    place, stem = tree.folder.joinpath(*_PLACE), tree.folder.name
    rules = text_of(file) if exists(file := tree.root / "cmake/ut.cmake") else ""
    # Each tree's build looks for one of these names, and a header of the other is nothing special there.
    endings = [each for each in _TILING_HEADERS if f'}}{each}"' in rules] or _TILING_HEADERS
    written = [place / f"{stem}{each}" for each in endings]
    if tree.folder.parent.name == "foreach":  # they share one struct
        written.append(tree.folder.with_name("foreach_abs").joinpath(*_PLACE, "foreach_abs_tiling_def.h"))
    if header := next(filter(exists, written), None):
        return replace(project, declarations=f'#include "{header}"')
    if not name:
        return project
    if "REGISTER_TILING_DEFAULT" in text_of(kernel):  # perhaps only for another chip
        host_has_one = any("BEGIN_TILING_DATA_DEF" in text_of(each) for each in tree.files)
        if not host_has_one or KernelSource(kernel, project.chip.architecture, {}, project.flags).main.marked("struct"):
            return project
    from ..operator import host_build, host_program  # slow, and of no use to any other program
    from ..operator.kernels import declarations_of, registry_of

    program = host_build.program_bytes(tree, name, project.chip.architecture)
    answer = host_program.ask(cache.stored(program, ".host"), "structs")
    registry = registry_of(name, answer)
    return replace(project, declarations=declarations_of(registry), tiling_struct=registry.default.name)


@contextlib.contextmanager
def scratch_for(folder: Path) -> Iterator[Path]:
    """Where the toolkit's build would run them, in a stand-in for the tree that has a copy of the tests' own folder."""
    real, place = OperatorFolder(folder).root, folder.joinpath(*_PLACE)
    with tempfile.TemporaryDirectory(prefix="devicesim-") as top:
        view = Path(top, real.name)
        scratch = view.joinpath("build", *_PLACE)
        scratch.mkdir(parents=True)
        for part in place.relative_to(real).parts:
            view.mkdir(exist_ok=True)
            for each in real.iterdir():
                if each.name not in (part, "build"):
                    (view / each.name).symlink_to(each)
            real, view = real / part, view / part
        shutil.copytree(place, view, ignore_dangling_symlinks=True)
        yield scratch
