"""A whole run of one case, and its replay."""

import io
import os
import shlex
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypedDict, Unpack, cast

import numpy as np

from ..cases.case import Case, input_spec
from ..cases.comparison import Verdict
from ..cases.native_file import case_as_json, read_row
from ..chips import DEFAULT_CHIP, Chip, load_chip
from ..core.progress import DEFAULT_WORK_LIMIT
from ..device.strategies.base import Strategy
from ..device.strategies.recorded import Replaying, ScheduleChangedError
from ..dtypes import Array, int32, int64, uint8
from ..errors import EngineError, InputError, LaunchError, UnsupportedError, unknown
from ..files import write_bytes
from ..findings import Kind
from ..runtime.device import Device, check_streams
from ..runtime.replay_file import Replay, change_notes, digest, needs_replay, read_replay, with_replay, write_replay
from ..runtime.result import Result
from ..runtime.silencing import kinds_named
from .budget import require_memory
from .definition import Operator
from .invocation import checked_tiling, expected_outputs, launch, make_inputs
from .registry import load_operator

_Path = str | os.PathLike[str]


class RunOptions(TypedDict, total=False):
    """The keywords of `run`."""

    variant: str | None
    soc: _Path | Chip
    streams: int  # how many copies of the launch compete, each on a stream and with tensors of its own
    engine: str
    address: str | None
    strategy: str | Strategy
    seed: int
    work_limit: int
    perf: bool  # also warn of idle cores
    ignore: Iterable[str]  # kinds of finding
    replay_dir: _Path | None  # where a deadlock's replay file goes; by default none is written
    save_outputs: _Path | None  # a folder for the inputs and outputs, as NAME.npy
    command: tuple[str, ...]  # the command line for findings to quote, without --streams


@dataclass(frozen=True)
class _Finished:
    result: Result
    digests: Mapping[str, str]
    choices: list[int]


def run(operator: Operator | _Path, case: Case, **options: Unpack[RunOptions]) -> Result:
    """Tile, launch, check, and compare with the reference. Faults are in the result; bad input raises `InputError`."""
    options = checked_options(options)
    operator = operator if isinstance(operator, Operator) else load_operator(operator)
    operator = operator.with_variant(options.get("variant"))
    finished = _run(operator, case, options)
    if (folder := options.get("replay_dir")) is None or not needs_replay(finished.result):
        return finished.result
    recorded = Replay(
        _subject(operator, case, options.get("streams", 1)),
        load_chip(options.get("soc", DEFAULT_CHIP)),
        options.get("seed", 0),
        options.get("work_limit", DEFAULT_WORK_LIMIT),
        finished.choices,
        finished.digests,
    )
    return _with_replay(finished.result, write_replay(recorded, Path(folder)))


def checked_options(options: RunOptions) -> RunOptions:
    """Without those that are None. A keyword that `run` lacks is refused, since ignoring it could pass a faulty run."""
    for name, value in options.items():
        if name not in RunOptions.__optional_keys__:
            raise unknown("keyword", name, sorted(RunOptions.__optional_keys__))
        if name in ("streams", "seed", "work_limit") and not isinstance(value, int | np.integer | None):
            raise InputError(f"{name} is {value!r:.40}; expected a whole number")
    return cast("RunOptions", {name: value for name, value in options.items() if value is not None})


def replay(
    path: _Path,
    *,
    engine: str = "ray",
    address: str | None = None,
    save_outputs: _Path | None = None,
    ignore: Iterable[str] = (),
) -> Result:
    """Run a recorded schedule again. The result's notes say what has changed since it was recorded."""
    recorded = read_replay(Path(path))
    operator, case, streams = _from_subject(recorded.subject, Path(path))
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
    notes = change_notes(recorded.changes(_digests(operator, _inputs(operator, case, options))))
    try:
        result = _run(operator, case, options).result
        result = replace(result, notes=(*notes, *result.notes))
    except ScheduleChangedError as error:
        raise InputError("; ".join([str(error), *notes, "use `devicesim run` to look for a deadlock afresh"])) from None
    return _with_replay(result, Path(path))


def _with_replay(result: Result, path: Path) -> Result:
    return with_replay(result, path, shlex.join(["devicesim", "replay", str(path)]))


def _inputs(operator: Operator, case: Case, options: RunOptions) -> dict[str, Array]:
    streams = check_streams(options.get("streams", 1))
    require_memory(case, checked_tiling(operator, case, load_chip(options.get("soc", DEFAULT_CHIP))), streams)
    return make_inputs(operator, case, options.get("seed", 0))


def _run(operator: Operator, case: Case, options: RunOptions) -> _Finished:
    device = Device(
        options.get("soc", DEFAULT_CHIP),
        engine=options.get("engine", "ray"),
        address=options.get("address"),
        strategy=options.get("strategy", "adversarial"),
        seed=options.get("seed", 0),
        work_limit=options.get("work_limit", DEFAULT_WORK_LIMIT),
        perf=options.get("perf", False),
    )
    ignored = kinds_named(options.get("ignore", ()))
    device.command = options.get("command", ())
    inputs = _inputs(operator, case, options)
    outputs: Mapping[str, Array] = {}
    refusal, verdicts, uncompared = None, list[Verdict](), list[str]()
    try:
        streams = [device.default_stream, *(device.stream() for _ in range(1, options.get("streams", 1)))]
        calls = [
            launch(operator, case, each, {k: np.array(v, order="C") for k, v in inputs.items()}) for each in streams
        ]
        device.synchronize()
        outputs = calls[0].outputs
        expected = expected_outputs(operator, case, inputs)
        for call in calls:
            call.check(expected)
        verdicts += calls[0].verdicts.values()
        uncompared = [name for name in outputs if name not in expected]
    except LaunchError:
        pass  # its finding is in the device's result
    except (UnsupportedError, EngineError) as error:
        refusal = error
    if (folder := options.get("save_outputs")) is not None:
        _save(Path(folder), {**inputs, **outputs})
    result = replace(device.result(ignored), name=case.name, refusal=refusal, outputs=outputs)
    if operator.front_end:
        result = replace(result, notes=tuple(_front_end_notes(operator, case, result, uncompared)))
    rules = "; ".join(dict.fromkeys(each.rule for each in verdicts))
    result = replace(result, rule=rules, misses=sum(each.misses for each in verdicts))
    recording = needs_replay(result) and options.get("replay_dir") is not None
    return _Finished(result, _digests(operator, inputs) if recording else {}, list(device.choices))


def _front_end_notes(operator: Operator, case: Case, result: Result, uncompared: list[str]) -> Iterator[str]:
    """A def file says neither what the outputs should be nor which inputs are valid."""
    given = operator.source.options if operator.source else {}
    if uncompared:
        advice = "the --golden function returns None there" if given.get("golden") else "give --golden FILE:FUNCTION"
        yield f"the values of {', '.join(uncompared)} were not compared; {advice}"
    drawn = [name for name, spec in case.inputs.items() if spec.data is None and spec.dtype in (int32, int64)]
    if drawn and not given.get("make_inputs") and any(each.kind is Kind.OUT_OF_BOUNDS for each in result.findings):
        yield f"the values of {', '.join(drawn)} were drawn at random; if they must be valid, give --make-inputs"


def _save(folder: Path, arrays: Mapping[str, Array]) -> None:
    for name, array in arrays.items():
        # NumPy would name float8_e5m2 in a way that it cannot read back, so all types that it lacks go as raw bytes.
        plain = array.dtype.type.__module__ == "numpy"
        np.save(file := io.BytesIO(), array if plain else array.view(f"V{array.itemsize}"))
        write_bytes(folder / f"{name}.npy", file.getvalue())


def _digests(operator: Operator, inputs: Mapping[str, Array]) -> dict[str, str]:
    sources = {file.name: digest(file.read_bytes()) for file in (operator.source.files if operator.source else ())}
    return sources | {f"input {name}": digest(array.tobytes()) for name, array in inputs.items()}


def _subject(operator: Operator, case: Case, streams: int) -> dict[str, Any]:
    given = {name: spec for name, spec in case.inputs.items() if spec.data is not None}
    return {
        "command": "run",
        "operator": operator.words[0],
        "variant": operator.variant,
        "options": dict(operator.source.options) if operator.source else {},
        "streams": streams,
        "name": case.name,
        "case": case_as_json(case, with_values=False),
        "data": {name: np.asarray(spec.data, spec.dtype.numpy).tobytes() for name, spec in given.items()},
    }


def _from_subject(subject: Mapping[str, Any], path: Path) -> tuple[Operator, Case, int]:
    if subject.get("command") != "run":
        command = shlex.join(["devicesim", "exec", "--replay", str(path), *map(str, subject.get("words", ["SCRIPT"]))])
        raise InputError(f"{path} records a program, which is run only if you name it: {command}")
    try:
        operator = load_operator(subject["operator"], subject["variant"], **subject.get("options", {}))
        row = read_row(subject["name"], subject["case"], {})
        inputs = {name: input_spec(spec) for name, spec in row.inputs.items()}
        for name, data in subject["data"].items():
            dtype = inputs[name].dtype or uint8
            inputs[name] = replace(inputs[name], data=np.frombuffer(data, dtype.numpy).reshape(inputs[name].shape))
        case = replace(operator.case(inputs, row.attributes, row.name), precision=row.precision)
        return operator, case, int(subject["streams"])
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (KeyError, TypeError, ValueError, AttributeError):
        raise InputError(f"{path} is damaged: it does not hold a case") from None
