"""Running a recorded case again, once it is known that the code is the code that was recorded."""

import os
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..cases.case import Case, input_spec
from ..cases.native_file import read_row
from ..dependencies import describe
from ..dtypes import uint8
from ..errors import InputError
from ..host.replay_file import Replay, change_notes, read_replay, with_replay
from ..host.result import Result
from ..scheduler.strategies.recorded import Replaying, ScheduleChangedError
from .definition import Operator
from .registry import installed_operator, load_operator
from .runs import RunOptions, attempt, checked_inputs, digests, raising


def replay(
    path: str | os.PathLike[str],
    *,
    engine: str = "ray",
    address: str | None = None,
    save_outputs: str | os.PathLike[str] | None = None,
    ignore: Iterable[str] = (),
    allow_changes: bool = False,
) -> Result:
    """Run a recorded schedule again. If your own files have changed since, it raises `InputError` and runs nothing.

    With `allow_changes` it runs them. The result's notes say what has changed, also in what is installed.
    """
    path = Path(path)
    recorded = _in_this_copy(read_replay(path), path)
    changes = list(recorded.dependencies.changes())
    if (own := [each for each in changes if each.fact.is_users]) and not allow_changes:
        raise InputError(f"since {path} was recorded, {describe(own)}; to run the code as it is, add --allow-changes")
    operator, case, streams = _from_subject(recorded.subject, path)
    options = RunOptions(
        soc=recorded.chip,
        streams=streams,
        engine=engine,
        address=address,
        strategy=Replaying(recorded.seed, recorded.choices),
        seed=recorded.seed,
        work_limit=recorded.work_limit,
        save_outputs=save_outputs,
        ignore=ignore,
    )
    notes = change_notes([*changes, *recorded.changed_inputs(digests(checked_inputs(operator, case, options)))])
    try:
        result = raising(attempt(operator, case, options))
    except ScheduleChangedError as error:
        raise InputError("; ".join([str(error), *notes, "use `devicesim run` to look for a deadlock afresh"])) from None
    command = ["devicesim", "replay", str(path), *["--allow-changes"] * bool(own)]
    return with_replay(replace(result, notes=(*notes, *result.notes)), path, command)


def _in_this_copy(recorded: Replay, path: Path) -> Replay:
    """If the file was copied with its project, the copy's operator is meant, and not the original's."""
    operator, then = Path(str(recorded.subject.get("operator", ""))), Path(recorded.folder)
    if not (operator.is_absolute() and then.is_absolute()):
        return recorded
    old, new = then, path.resolve().parent
    while old != old.parent and (not operator.is_relative_to(old) or old.name == new.name):
        old, new = old.parent, new.parent
    if old == new or not (new / operator.relative_to(old)).exists():
        return recorded

    def moved(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {name: moved(each) for name, each in value.items()}
        if isinstance(value, list | tuple):
            return [moved(each) for each in value]
        inside = isinstance(value, str) and Path(value).is_relative_to(old)
        return str(new / Path(value).relative_to(old)) if inside else value

    subject = {**recorded.subject, **moved({name: recorded.subject.get(name, {}) for name in ("operator", "options")})}
    return replace(recorded, subject=subject, dependencies=recorded.dependencies.moved(old, new))


def _from_subject(subject: Mapping[str, Any], path: Path) -> tuple[Operator, Case, int]:
    if subject.get("command") != "run":
        command = shlex.join(["devicesim", "exec", "--replay", str(path), *map(str, subject.get("words", ["SCRIPT"]))])
        raise InputError(f"{path} records a program, which is run only if you name it: {command}")
    try:
        name, options = subject["operator"], subject.get("options", {})
        operator = load_operator(name, **options) if Path(name).is_absolute() else installed_operator(name)
        operator = operator.with_variant(subject["variant"])
        row = read_row(subject["name"], subject["case"], {})
        inputs = {name: input_spec(spec) for name, spec in row.inputs.items()}
        for name, data in subject["data"].items():
            dtype = inputs[name].dtype or uint8
            inputs[name] = replace(inputs[name], data=np.frombuffer(data, dtype.numpy).reshape(inputs[name].shape))
        case = replace(operator.case(inputs, row.attributes, row.name), precision=row.precision)
        return operator, operator.in_place(case, row.in_place), int(subject["streams"])
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (KeyError, TypeError, ValueError, AttributeError):
        raise InputError(f"{path} is damaged: it does not hold a case") from None
