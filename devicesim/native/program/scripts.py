"""An example's scripts, which make its inputs and check its outputs."""

import contextlib
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ... import dependencies
from ...errors import InputError, UnsupportedError
from ...findings import Finding, Kind, Severity, Site
from ...host.result import Result
from ...trees.operator_folder import text_of
from .host_checks import UnwrittenCopy, is_junk_copied_back
from .recipe import Recipe

_GENERATE, _VERIFY = "gen_data.py", "verify_result.py"
_USUAL_FILES = ["output/output.bin", "output/golden.bin"]
_WRONGLY_CALLED = re.compile(r"(?m)^(FileNotFoundError|IndexError|usage:|\[Errno 2\]|list index out of range)")
# Few scripts seed their data, and a run must be repeatable.
_SEEDED = (
    "import os, random, runpy, sys, numpy; seed = int(sys.argv[1]); sys.argv = sys.argv[2:];"
    "random.seed(seed); numpy.random.seed(seed % 2**32); sys.path[0] = os.path.dirname(sys.argv[0]);"
    "runpy.run_path(sys.argv[0], run_name='__main__')"
)
# Examples return 0 whatever they computed, and say how it went in these words.
_SAYS_IT_FAILED = re.compile(r".*(\[Failed\]|\b(test|verify|verification) fail|result error).*", re.IGNORECASE)
_SAYS_IT_PASSED = re.compile(r"\[Success\]|\b(test|verification) pass", re.IGNORECASE)
_SCENARIO_OPTION = re.compile(r"""add_argument\(\s*["'](-+scenario\w*)""", re.IGNORECASE)
_PROGRAM = r"(?:^|&&)\s*\./[\w${}/]+(?![\w${}/.])"  # and not ./run.sh
_FROM_THE_TOP = r"python3?\s+(\./)?scripts/"  # and not from a `build` folder
_LAST_LINES = 6


def _script(folder: Path, name: str) -> Path | None:
    return next((each for each in (folder / "scripts" / name, folder / name) if dependencies.exists(each)), None)


@dataclass(frozen=True)
class Scripts:
    folder: Path
    variables: Mapping[str, str]  # CMake's
    seed: int
    top: Path | None = None  # of the folder's stand-in, if there are any scripts
    scratch: Path | None = None  # where they and the program run

    def generate(self) -> None:
        script = _script(self.folder, _GENERATE)
        if script and (done := self._run(script)).returncode:
            raise InputError("\n".join([f"{script} fails:", *done.stdout.splitlines()[-_LAST_LINES:]]))

    def program_words(self) -> list[str]:
        return Recipe(self.folder).words_after(_PROGRAM, self.variables) or []

    def verified(self, result: Result, printed: str, unwritten: Sequence[UnwrittenCopy]) -> Result:
        """By its script, or else by what the program has `printed` of its own comparison."""
        if script := _script(self.folder, _VERIFY):
            done = self._run(script)
            print(done.stdout, end="", flush=True)
            judge, sites, details = _VERIFY, [Site(str(script), 1)], done.stdout.splitlines()[-_LAST_LINES:]
            has_failed = _rejects(done)
            if has_failed and self._shown_words(script) is None and _WRONGLY_CALLED.search(done.stdout):
                raise UnsupportedError(f"{_VERIFY} fails on the usual arguments; show its own in README.md or run.sh")
            is_reported = any(map(is_junk_copied_back, result.findings))
            if has_failed and is_reported and self._put_zeros_for(unwritten) and not _rejects(self._run(script)):
                return replace(result, compared=True, rule=judge, findings=tuple(map(_needs_zeros, result.findings)))
        else:
            details = [each[0] for each in _SAYS_IT_FAILED.finditer(printed)][-_LAST_LINES:]
            judge, sites, has_failed = "the program's own comparison", [], bool(details)
            if not has_failed and not _SAYS_IT_PASSED.search(printed):
                return result
        result = replace(result, compared=True, rule=judge)
        if not has_failed:
            return replace(result, findings=tuple(_harmless(each, judge) for each in result.findings))
        mismatch = Finding(Kind.MISMATCH, f"{judge} rejects the output", tuple(sites), details=tuple(details))
        return replace(result, findings=(*result.findings, mismatch))

    def _put_zeros_for(self, unwritten: Sequence[UnwrittenCopy]) -> bool:
        """In the program's output files. Whether any has changed."""
        assert self.scratch
        has_changed = False
        for file in (self.scratch / "output").iterdir() if unwritten else ():
            if file.is_file() and not file.is_symlink():
                data = file.read_bytes()
                if (copy := next((each for each in unwritten if each.given == data), None)) is not None:
                    has_changed = bool(file.write_bytes(copy.if_zeroed))
        return has_changed

    def _run(self, script: Path) -> subprocess.CompletedProcess[str]:
        assert self.top
        copy = self.top / script.relative_to(self.folder)
        command = [sys.executable, "-B", "-c", _SEEDED, str(self.seed), str(copy), *self._words(script)]
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=self.scratch,
            errors="replace",
            check=False,
        )
        if done.returncode and (absent := re.search(r"No module named '([\w.]+)'", done.stdout)):
            raise UnsupportedError(f"{script.name} needs the Python module {absent[1]}, which is not installed")
        return done

    def _shown_words(self, script: Path) -> list[str] | None:
        return Recipe(self.folder).words_after(rf"^\s*python3?\s+\S*{re.escape(script.name)}", self.variables)

    def _files_to_compare(self) -> list[str]:
        """The output, and then the expected one."""
        assert self.scratch
        names = [f"output/{each.name}" for each in self.scratch.glob("output/*")]
        is_pair = sorted("golden" in each for each in names) == [False, True]
        return sorted(names, key=lambda each: "golden" in each) if is_pair else [*_USUAL_FILES]

    def _words(self, script: Path) -> list[str]:
        if (words := self._shown_words(script)) is None:
            words = self._files_to_compare() if script.name == _VERIFY else []
        # The README may show one scenario, or none.
        scenario = next(
            (value for name, value in self.variables.items() if re.fullmatch("SCENARIO(_NUM)?", name)), None
        )
        if scenario and (option := _SCENARIO_OPTION.search(text_of(script))):
            words.append(f"{option[1]}={scenario}")
        # A switch such as USE_FAST_MODE may have a flag of its name.
        switches = (name.removeprefix("USE_").lower() for name, value in self.variables.items() if value == "ON")
        flags = (f"--{name.replace('_', '-')}" for name in switches)
        words += [flag for flag in flags if f'"{flag}"' in text_of(script) and flag not in words]
        return words


def _rejects(check: subprocess.CompletedProcess[str]) -> bool:
    return bool(check.returncode or _SAYS_IT_FAILED.search(check.stdout))


def _needs_zeros(finding: Finding) -> Finding:
    if not is_junk_copied_back(finding):
        return finding
    why = f"{_VERIFY} passes only with zeros there, which a fresh device often has and aclrtMalloc does not promise"
    return replace(finding, details=(why,), fix="clear that memory first, as with aclrtMemset")


def _harmless(finding: Finding, judge: str) -> Finding:
    """The check has passed with the junk in place, so it does not look at those bytes."""
    if not is_junk_copied_back(finding):
        return finding
    return replace(
        finding, severity=Severity.WARNING, details=(f"a warning, since {judge} passes with the junk in place",)
    )


@contextlib.contextmanager
def prepared(folder: Path, variables: Mapping[str, str], seed: int) -> Iterator[Scripts]:
    """With its inputs made, in a stand-in for the folder. Its scripts are copies: they may write nearby."""
    if not any(_script(folder, name) for name in (_GENERATE, _VERIFY)):
        yield Scripts(folder, variables, seed)
        return
    with tempfile.TemporaryDirectory(prefix="devicesim-") as top:
        for each in folder.iterdir():
            if each.name == "scripts" and each.is_dir():
                shutil.copytree(each, Path(top, each.name), copy_function=shutil.copyfile)
                Path(top, each.name).chmod(0o700)
            elif each.suffix == ".py":
                shutil.copyfile(each, Path(top, each.name))
            elif each.name not in ("build", "input", "output"):
                Path(top, each.name).symlink_to(each)
        recipe = Recipe(folder)
        scratch = Path(top, "" if recipe.shows(_FROM_THE_TOP) and not recipe.shows(r"\.\./scripts/") else "build")
        for name in ("input", "output"):
            (scratch / name).mkdir(parents=True)
        example = Scripts(folder, variables, seed, Path(top), scratch)
        example.generate()
        yield example
