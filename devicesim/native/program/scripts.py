"""An example's scripts, which make its inputs and check its outputs. Only its README says how they are called."""

import contextlib
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from ... import dependencies
from ...errors import InputError, UnsupportedError
from ...findings import Finding, Kind, Severity, Site
from ...host.result import Result
from ...trees.operator_folder import text_of
from .host_checks import is_junk_copied_back
from .project import readme_of, readme_settings

_GENERATE, _VERIFY = "gen_data.py", "verify_result.py"
_USUAL_WORDS = {_GENERATE: [], _VERIFY: ["output/output.bin", "output/golden.bin"]}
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
_LAST_LINES = 6


def _script(folder: Path, name: str) -> Path | None:
    return next((each for each in (folder / "scripts" / name, folder / name) if dependencies.exists(each)), None)


@dataclass(frozen=True)
class Scripts:
    folder: Path
    variables: Mapping[str, str]  # CMake's
    seed: int
    scratch: Path | None  # where the scripts and the program run, if there are any

    def generate(self) -> None:
        script = _script(self.folder, _GENERATE)
        if script and (done := self._run(script)).returncode:
            raise InputError("\n".join([f"{script} fails:", *done.stdout.splitlines()[-_LAST_LINES:]]))

    def program_words(self) -> list[str]:
        return self._in_readme(r"^\s*\./\w+") or []

    def verified(self, result: Result, printed: str) -> Result:
        """By its script, or else by what the program has `printed` of its own comparison."""
        if script := _script(self.folder, _VERIFY):
            done = self._run(script)
            print(done.stdout, end="", flush=True)
            judge, sites, details = _VERIFY, [Site(str(script), 1)], done.stdout.splitlines()[-_LAST_LINES:]
            has_failed = bool(done.returncode or _SAYS_IT_FAILED.search(done.stdout))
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

    def _run(self, script: Path) -> subprocess.CompletedProcess[str]:
        assert self.scratch
        copy = self.scratch.parent / script.relative_to(self.folder)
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

    def _words(self, script: Path) -> list[str]:
        words = self._in_readme(rf"^\s*python3?\s+\S*{re.escape(script.name)}")
        words = list(_USUAL_WORDS[script.name] if words is None else words)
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

    def _in_readme(self, command: str) -> list[str] | None:
        """The words after the first such command."""
        if not (found := re.search(rf"(?m){command}([^\n#;&|<>]*)", readme_of(self.folder))):
            return None
        values = {**readme_settings(self.folder), **self.variables}
        line = re.sub(r"\$\{?(\w+)\}?", lambda each: values.get(each[1], ""), found[1])
        line = re.sub(r"(-D(\w+)=)(\S+)", lambda each: each[1] + self.variables.get(each[2], each[3]), line)
        try:
            return shlex.split(line)
        except ValueError:
            return None


def _harmless(finding: Finding, judge: str) -> Finding:
    """The check has passed with the junk in place, so it does not look at those bytes."""
    if not is_junk_copied_back(finding):
        return finding
    return replace(
        finding, severity=Severity.WARNING, details=(f"a warning, since {judge} passes with the junk in place",)
    )


@contextlib.contextmanager
def prepared(folder: Path, variables: Mapping[str, str], seed: int) -> Iterator[Scripts]:
    """With its inputs made, in the `build` folder of a stand-in. Its scripts are copies: they may write nearby."""
    if not any(_script(folder, name) for name in _USUAL_WORDS):
        yield Scripts(folder, variables, seed, None)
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
        for name in ("build/input", "build/output"):
            Path(top, name).mkdir(parents=True)
        example = Scripts(folder, variables, seed, Path(top, "build"))
        example.generate()
        yield example
