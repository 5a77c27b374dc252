"""Running a script or a module in a process of its own, and reporting its launches however that process ends."""

import contextlib
import io
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..chips import USUAL_910B, load_chip
from ..core.progress import DEFAULT_WORK_LIMIT
from ..dependencies import Dependencies
from ..errors import DevicesimError, EngineError, InputError, InterruptError, MachineError, UnsupportedError
from ..exits import ending
from ..findings import Kind, plural
from ..host.replay_file import Replay, change_notes, needs_replay, read_replay, recorded, with_replay
from ..host.result import Result
from ..host.session import Settings, merged
from ..host.silencing import silenced
from ..scheduler.strategies.recorded import Replaying
from .child import Ending, Progress, Script

_NO_LAUNCH = "the program launched no kernel, so nothing was checked"
_NOT_COMPARED = "values were not compared by devicesim; that is the program's own job"
_CRASHES = (signal.SIGSEGV, signal.SIGBUS, signal.SIGFPE, signal.SIGILL, signal.SIGABRT)

Runner = Callable[[Script, Settings], Ending]  # for a program that is not in Python


@dataclass(frozen=True)
class ScriptResult:
    result: Result
    exit_code: int  # the program's own

    def reported(self, ignore: Collection[Kind]) -> Result:
        """With the findings that are ignored set aside, and with what was not checked."""
        result, notes = silenced(self.result, ignore), []
        if not (result.launches or result.refusal):
            notes.append(_NO_LAUNCH)
            result = result if self.exit_code else replace(result, refusal=UnsupportedError(_NO_LAUNCH))
        elif result.launches and not result.compared:
            notes.append(_NOT_COMPARED)
        if self.exit_code:
            notes.append(f"the program failed, with exit code {self.exit_code}")
        return replace(result, notes=(*result.notes, *notes))


def run_script(script: Script, settings: Settings, replay_dir: Path | None, run: Runner | None = None) -> ScriptResult:
    ended = (run or _run)(script, settings)
    if replay_dir is None or not needs_replay(ended.result) or not ended.soc:
        return ScriptResult(ended.result, ended.exit_code)
    subject = {"command": "exec", "words": script.words, "streams": settings.streams, "own_chip": settings.chip is None}
    subject["folder"], chip = str(script.folder), settings.chip or load_chip(ended.soc)
    replay = Replay(subject, chip, settings.seed, settings.work_limit, ended.choices, {}, ended.dependencies)
    result = recorded(ended.result, replay, replay_dir, lambda path: _command(script, path))
    return ScriptResult(result, ended.exit_code)


def replay_script(script: Script, settings: Settings, path: Path, run: Runner | None = None) -> ScriptResult:
    """The user has named the program, so it runs even if it has changed."""
    replay = read_replay(path)
    if replay.subject.get("command") != "exec":
        raise InputError(f"{path} records an operator's run; use `devicesim replay {path}`")
    is_overruled = settings.work_limit not in (DEFAULT_WORK_LIMIT, replay.work_limit)
    settings = replace(
        settings,
        chip=None if replay.subject.get("own_chip") else replay.chip,
        strategy=Replaying(replay.seed, replay.choices),
        seed=replay.seed,
        streams=int(replay.subject.get("streams", 1)),
        work_limit=replay.work_limit,
    )
    rests_on = replay.dependencies.moved(Path(replay.subject.get("folder", script.folder)), script.folder)
    notes = change_notes([*rests_on.changes(), *["the command line"] * (replay.subject.get("words") != script.words)])
    notes += (f"the recorded --work-limit {replay.work_limit} holds; to change it, leave out --replay",) * is_overruled
    ended = (run or _run)(script, settings)
    result = with_replay(replace(ended.result, notes=(*notes, *ended.result.notes)), path, _command(script, path))
    return ScriptResult(result, ended.exit_code)


def _command(script: Script, path: Path) -> list[str]:
    return ["devicesim", "exec", "--replay", str(path), *script.words]


def _run(script: Script, settings: Settings) -> Ending:
    with open(os.memfd_create("devicesim-journal"), "w+b", buffering=0) as journal:  # noqa: PTH123 (a descriptor)
        start = journal.write(pickle.dumps((script, settings)))
        code = f"from {__package__}.child import main; main({journal.fileno()}, {os.getpid()})"
        with subprocess.Popen([sys.executable, "-P", "-c", code], pass_fds=[journal.fileno()]) as child:
            interrupted = _wait(child)
        journal.seek(start)
        data, entries = io.BytesIO(journal.readall()), list[Progress | Ending]()
    with contextlib.suppress(EOFError, pickle.UnpicklingError):
        while True:
            entries.append(pickle.load(data))
    ended = next((each for each in entries if isinstance(each, Ending)), None)
    ended = ended or _cut_off([each for each in entries if isinstance(each, Progress)], child.returncode, settings)
    refusal = InterruptError() if interrupted else ended.result.refusal
    if isinstance(refusal, InputError) and not ended.result.launches and not ended.exit_code:
        raise refusal
    file = "" if script.is_module else str(Path(script.target).absolute())
    return replace(ended, result=replace(ended.result, refusal=refusal, file=file))


def _wait(child: subprocess.Popen[bytes]) -> bool:
    """Whether there was a Ctrl-C. The first is passed on, and the second ends the program."""
    for interrupts, action in enumerate((signal.SIGINT, signal.SIGKILL)):
        try:
            child.wait()
            return interrupts > 0
        except KeyboardInterrupt:
            child.send_signal(action)
    return True


def _cut_off(steps: Sequence[Progress], code: int, settings: Settings) -> Ending:
    """The process has ended without Python's knowledge, as by a crash or by `exit` in C."""
    chip = settings.chip.name if settings.chip else USUAL_910B
    result = merged([*(each.news for each in steps), Result(chip=chip, engine=settings.engine)])
    refusal: DevicesimError | None = None
    if code < 0 and -code not in _CRASHES:
        refusal, code = MachineError(f"the program's process {ending(code)}"), 0
    elif code > 0 and settings.engine == "ray":
        refusal, code = EngineError(f"the program's process {ending(code)}, as Ray ends one whose cluster fails"), 0
    elif steps and steps[-1].pending:
        refusal = UnsupportedError(f"the program {ending(code)} with {plural(steps[-1].pending, 'launch')} not yet run")
    return Ending(replace(result, refusal=refusal), 128 - code if code < 0 else code, "", (), Dependencies())
