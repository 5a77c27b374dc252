"""The process in which a program runs, as Python would run it, with `asc` provided and every launch checked.

It writes a `Progress` to the journal after each launch and an `Ending` last, so what was found outlasts even a crash.
"""

import atexit
import contextlib
import importlib.util
import os
import pickle
import runpy
import sys
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from ..dependencies import Aspect, Dependencies, is_installed, look, recording
from ..errors import DevicesimError, EngineError, InputError, InterruptError, LaunchError, UnsupportedError
from ..exits import end_with_parent, exit_at_once, instead_of_exit, last_of_all, merge_interrupts
from ..host.device import Device, device_listeners, progress_listeners
from ..host.result import Result
from ..host.session import Session, Settings, activated, merged
from ..scheduler.strategies.recorded import ScheduleChangedError

_HIDDEN_FRAMES = (f"{Path(__file__).parent.parent}/", "<frozen ", runpy.__file__)


@dataclass(frozen=True)
class Script:
    target: str
    arguments: Sequence[str] = ()
    is_module: bool = False
    options: Sequence[str] = ()  # of the command's, those that change what is run

    @property
    def words(self) -> list[str]:
        return [*self.options, *["-m"] * self.is_module, self.target, *self.arguments]

    @property
    def folder(self) -> Path:
        """That its own modules are imported from."""
        return Path.cwd() if self.is_module else Path(self.target).resolve().parent


@dataclass(frozen=True)
class Progress:
    news: Result
    pending: int  # launches that are queued and have not run


@dataclass(frozen=True)
class Ending:
    result: Result
    exit_code: int  # the program's own
    soc: str  # that the program chose
    choices: Sequence[int]
    dependencies: Dependencies


class _Program:
    def __init__(self, script: Script, settings: Settings, journal: int) -> None:
        self._script, self._session, self._journal = script, Session(settings), journal
        self._process = os.getpid()
        self._path = Path(script.target).resolve()
        self._devices: list[Device] = []  # the program's own among them
        self._exit_code = 0
        self.dependencies = Dependencies()

    def run(self) -> None:
        from .imports import provide_asc  # a C++ program need not wait for pyasc's language

        script, session = self._script, self._session
        sys.path.insert(0, str(script.folder))
        sys.argv = [script.target, *script.arguments]
        provide_asc()
        device_listeners.append(self._devices.append)
        progress_listeners.append(self._tell)
        # These last until the process ends, since a thread or an exit handler may still launch.
        last_of_all.enter_context(activated(session))
        last_of_all.enter_context(instead_of_exit(self._exit_now))
        atexit.register(self._end)
        try:
            _require_found(script)
            session.device()  # so that a bad option is refused before the program starts
        except InputError as error:
            session.refuse(error)
            return
        try:
            self._exit_code = self._main()
            session.synchronize()
        except (UnsupportedError, EngineError, ScheduleChangedError) as error:
            session.refuse(error)
            self._exit_code = 0
        except KeyboardInterrupt:
            self._interrupt()
        except Exception as error:
            _print_traceback(error)
            self._exit_code = 1
        if os.getpid() != self._process:
            sys.exit(self._exit_code)

    def _main(self) -> int:
        try:
            if self._script.is_module:
                runpy.run_module(self._script.target, run_name="__main__", alter_sys=True)
            else:
                look(Aspect.CONTENT, self._path)
                runpy.run_path(str(Path(self._script.target).absolute()), run_name="__main__")
        except SystemExit as stop:
            if stop.code is None or isinstance(stop.code, int):
                return int(stop.code or 0)
            print(stop.code, file=sys.stderr)
            return 1
        return 0

    def _interrupt(self) -> None:
        self._session.refuse(InterruptError())
        for device in self._devices:
            device.cancel()

    def _tell(self, _: Device, news: Result) -> None:
        self._write(Progress(news, sum(each.pending for each in self._devices)))

    def _write(self, entry: Progress | Ending) -> None:
        if os.getpid() == self._process:
            os.write(self._journal, pickle.dumps(entry))

    def _end(self) -> None:
        session = self._session
        if os.getpid() != self._process:
            return
        # What the program left queued when it failed may hold the cause.
        for device in self._devices:
            try:
                with contextlib.suppress(DevicesimError):  # the device's result has it
                    device.synchronize()
            except KeyboardInterrupt:
                self._interrupt()
        session.take_result()
        result = merged([*(device.result() for device in self._devices), *session.taken])
        with recording(self.dependencies):
            for module in list(sys.modules.values()):
                file = getattr(module, "__dict__", {}).get("__file__")
                if isinstance(file, str) and Path(file).is_absolute() and not is_installed(file):
                    look(Aspect.CONTENT, file)
        self._write(Ending(result, self._exit_code, session.chosen_soc, session.schedule.choices, self.dependencies))

    def _exit_now(self, status: int) -> NoReturn:
        self._exit_code = status
        try:
            self._end()
            with contextlib.suppress(OSError, ValueError):
                sys.stdout.flush()  # what kernels have printed
            last_of_all.close()
        finally:
            exit_at_once(status)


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


def _print_traceback(error: Exception) -> None:
    """As Python would, less our own frames. The details of a finding follow in the report."""
    summary = traceback.TracebackException.from_exception(error)
    summary.stack[:] = [frame for frame in summary.stack if not frame.filename.startswith(_HIDDEN_FRAMES)]
    lines = list(summary.format())
    if isinstance(error, LaunchError):
        lines[-1] = lines[-1].partition("\n")[0] + "\n"
    print("".join(lines), end="", file=sys.__stderr__ if sys.stderr.closed else sys.stderr)


def main(journal: int, parent: int) -> None:
    """The journal begins with what is to be run."""
    end_with_parent(parent)
    merge_interrupts()
    os.set_inheritable(journal, False)
    script, settings = pickle.loads(os.pread(journal, os.fstat(journal).st_size, 0))
    program = _Program(script, settings, journal)
    with recording(program.dependencies):
        program.run()
