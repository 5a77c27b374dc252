"""`devicesim exec` for C++: from what the user has named to a result."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path

from ...chips import DEFAULT_CHIP, load_chip
from ...dependencies import recording
from ...errors import InputError, UnsupportedError
from ...host.result import Result
from ...host.session import Session, Settings
from ...programs.child import Ending, Script
from ...trees.build_options import Flags
from . import executable, generated_apis, gtest_project, project, scripts
from .process import Overheard


@dataclass(frozen=True)
class Compiler:
    """The user's -D, -I and --library."""

    macros: Mapping[str, str] = field(default_factory=dict)
    include_dirs: Sequence[str] = ()
    libraries: Sequence[str] = ()

    @property
    def words(self) -> list[str]:
        words = [f"-D{name}={value}" for name, value in self.macros.items()]
        return [*words, *(f"-I{each}" for each in self.include_dirs), *(f"--library={each}" for each in self.libraries)]

    def run(self, script: Script, settings: Settings) -> Ending:
        target = Path(script.target).resolve()
        if not target.exists():
            raise InputError(f"there is no program {script.target}")
        with recording() as rests_on:
            try:
                found = self._project(target, settings)
            except UnsupportedError as error:
                return Ending(Result(engine=settings.engine, refusal=error, file=str(target)), 0, "", (), rests_on)
            session = Session(replace(settings, chip=found.chip))
            session.device()  # so that a bad option is refused before anything is compiled
            try:
                result, exit_code = _run(found, target, script, session)
            except UnsupportedError as error:
                result, exit_code = Result(chip=found.chip.name, engine=settings.engine, refusal=error), 0
        if isinstance(result.refusal, InputError) and not result.launches:
            raise result.refusal
        main = found.sources[0] if target.is_dir() else target
        result = replace(result, file=str(main), notes=(*found.notes, *result.notes))
        return Ending(result, exit_code, found.chip.name, session.schedule.choices, rests_on)

    def _with_apis(self, found: project.Project, settings: Settings) -> project.Project:
        """With the aclnn functions that it calls, and unless the user has chosen a chip, one that they all have."""
        options = {"macros": self.macros, "include_dirs": self.include_dirs, "libraries": self.libraries}
        if not (apis := generated_apis.called_by(found.sources, found.flags.libraries, options)):
            return found
        is_newer = any(found.chip.architecture not in each.operator.architectures for each in apis)
        is_newer |= found.sources[0].parent.name == "arch35"
        chip = load_chip(DEFAULT_CHIP) if is_newer and not settings.chip else found.chip
        declarations = f"{found.declarations}\n{generated_apis.declarations(apis)}"
        return replace(found, chip=chip, apis=tuple(apis), declarations=declarations)

    def _project(self, target: Path, settings: Settings) -> project.Project:
        if gtest_project.operator_of(target):
            found = gtest_project.of_tests(target, settings.chip, self.macros)
        else:
            found = (project.of_folder if target.is_dir() else project.of_file)(target, settings.chip, self.macros)
        found = replace(found, flags=found.flags.with_users(Flags.given({}, self.include_dirs, self.libraries)))
        return found if found.is_test else self._with_apis(found, settings)


def _run(found: project.Project, target: Path, script: Script, session: Session) -> tuple[Result, int]:
    """With the program's exit code."""
    built = executable.build(found, meanwhile=lambda: import_module(".running", __package__))
    from . import running  # slow, since it brings the whole emulator

    words = [script.target, *script.arguments]
    if operator := gtest_project.operator_of(target):
        with gtest_project.scratch_for(operator) as folder:
            return running.run(found, built, session, words, folder)[:2]
    if not target.is_dir():
        return running.run(found, built, session, words, None)[:2]
    with scripts.prepared(target, found.variables, session.settings.seed) as example, tempfile.TemporaryFile() as file:
        words += [] if script.arguments else example.program_words()
        ran = running.run(found, built, session, words, example.scratch, output := Overheard(file))
        if ran.exit_code or ran.result.refusal:
            return ran[:2]
        try:
            return example.verified(ran.result, output.last_lines, ran.unwritten_copies), 0
        except UnsupportedError as error:
            return replace(ran.result, refusal=error), 0
