"""Running a script or a module as Python would, with `asc` provided and every launch checked."""

import contextlib
import importlib.util
import runpy
import shlex
import sys
import traceback
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..device.strategies.recorded import Replaying, ScheduleChangedError
from ..errors import EngineError, InputError, LaunchError, UnsupportedError
from ..findings import Kind
from ..runtime.device import Device, device_listeners
from ..runtime.replay_file import Replay, change_notes, digest, needs_replay, read_replay, with_replay, write_replay
from ..runtime.result import Result
from ..runtime.session import Session, Settings, activated, merged
from ..runtime.silencing import silenced
from .imports import provide_asc

_HIDDEN_FRAMES = (f"{Path(__file__).parent.parent}/", "<frozen ", runpy.__file__)
_NO_LAUNCH = ("the program launched no kernel, so nothing was checked",)


@dataclass(frozen=True)
class Script:
    target: str
    arguments: Sequence[str] = ()
    is_module: bool = False

    @property
    def words(self) -> list[str]:
        return [*["-m"] * self.is_module, self.target, *self.arguments]


@dataclass(frozen=True)
class ScriptResult:
    result: Result
    exit_code: int  # the program's own

    def reported(self, ignore: Collection[Kind]) -> Result:
        """With the findings that are ignored set aside, and a note if the program failed."""
        result = silenced(self.result, ignore)
        if not self.exit_code:
            return result
        return replace(result, notes=(*result.notes, f"the program failed, with exit code {self.exit_code}"))


def run_script(script: Script, settings: Settings, replay_dir: Path | None) -> ScriptResult:
    session = Session(settings)
    outcome = _run(script, session)
    if replay_dir is None or not needs_replay(outcome.result):
        return outcome
    subject = {"command": "exec", "words": script.words, "streams": settings.streams, "own_chip": settings.chip is None}
    digests = _digests({site.file for finding in outcome.result.findings for site in finding.sites})
    replay = Replay(subject, session.chip, settings.seed, settings.work_limit, session.schedule.choices, digests)
    return _with_replay(outcome, script, write_replay(replay, replay_dir))


def replay_script(script: Script, settings: Settings, path: Path) -> ScriptResult:
    recorded = read_replay(path)
    if recorded.subject.get("command") != "exec":
        raise InputError(f"{path} records an operator's run; use `devicesim replay {path}`")
    settings = replace(
        settings,
        chip=None if recorded.subject.get("own_chip") else recorded.chip,
        strategy=Replaying(recorded.seed, recorded.choices),
        seed=recorded.seed,
        streams=int(recorded.subject.get("streams", 1)),
        work_limit=recorded.work_limit,
    )
    changes = recorded.changes(_digests(set(recorded.digests)))
    changes += ["the command line"] * (recorded.subject.get("words") != script.words)
    outcome = _run(script, Session(settings))
    notes = (*change_notes(changes), *outcome.result.notes)
    return _with_replay(replace(outcome, result=replace(outcome.result, notes=notes)), script, path)


def _with_replay(outcome: ScriptResult, script: Script, path: Path) -> ScriptResult:
    command = shlex.join(["devicesim", "exec", "--replay", str(path), *script.words])
    return replace(outcome, result=with_replay(outcome.result, path, command))


def _digests(files: set[str]) -> dict[str, str]:
    return {file: digest(Path(file).read_bytes()) for file in sorted(files) if Path(file).is_file()}


def _run(script: Script, session: Session) -> ScriptResult:
    path = Path(script.target).absolute()
    sys.path.insert(0, str(Path.cwd() if script.is_module else path.resolve().parent))
    sys.argv = [script.target, *script.arguments]
    provide_asc()
    _require_found(script)
    session.device()  # so that a bad option is refused before the program starts
    devices: list[Device] = []  # the program's own among them
    device_listeners.append(devices.append)
    with activated(session), contextlib.chdir("."):
        try:
            try:
                if script.is_module:
                    runpy.run_module(script.target, run_name="__main__", alter_sys=True)
                else:
                    runpy.run_path(str(path), run_name="__main__")
                exit_code = 0
            except SystemExit as stop:
                exit_code = _exit_code(stop)
            session.synchronize()
        except (UnsupportedError, EngineError, ScheduleChangedError) as error:
            session.refuse(error)
            exit_code = 0
        except Exception as error:
            _print_traceback(error)
            exit_code = 1
        # What the program left queued when it failed may hold the cause.
        with contextlib.suppress(LaunchError, UnsupportedError, EngineError, ScheduleChangedError):
            session.synchronize()
        session.take_result()
    device_listeners.remove(devices.append)
    result = merged([*(device.result() for device in devices), *session.taken])
    return ScriptResult(result if result.launches or result.refusal else replace(result, notes=_NO_LAUNCH), exit_code)


def _require_found(script: Script) -> None:
    if not script.is_module:
        if not Path(script.target).is_file() and not Path(script.target, "__main__.py").is_file():
            raise InputError(f"there is no script {script.target}")
        return
    try:
        found = importlib.util.find_spec(script.target.partition(".")[0])
    except (ImportError, ValueError):
        found = None
    if found is None:
        raise InputError(f"there is no module {script.target}")


def _exit_code(stop: SystemExit) -> int:
    if stop.code is None or isinstance(stop.code, int):
        return int(stop.code or 0)
    print(stop.code, file=sys.stderr)
    return 1


def _print_traceback(error: Exception) -> None:
    """As Python would, less our own frames. The details of a finding follow in the report."""
    summary = traceback.TracebackException.from_exception(error)
    summary.stack[:] = [frame for frame in summary.stack if not frame.filename.startswith(_HIDDEN_FRAMES)]
    lines = list(summary.format())
    if isinstance(error, LaunchError):
        lines[-1] = lines[-1].partition("\n")[0] + "\n"
    sys.stderr.write("".join(lines))
