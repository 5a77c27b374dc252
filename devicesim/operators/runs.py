"""A whole run of one case."""

import contextlib
import math
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypedDict, Unpack, cast

import numpy as np

from ..cases.case import Case
from ..cases.native_file import case_as_json
from ..chips import DEFAULT_CHIP, Chip, load_chip
from ..core.progress import DEFAULT_WORK_LIMIT
from ..dependencies import Dependencies, recording
from ..dtypes import Array, int32, int64
from ..errors import DevicesimError, InputError, InterruptError, LaunchError, StoppedError, unknown
from ..explanations.explanation import Explanation
from ..findings import Kind
from ..host.device import Device, check_streams
from ..host.replay_file import Replay, digest, needs_replay, recorded
from ..host.result import Result
from ..host.silencing import kinds_named
from ..limits import time_limit
from ..scheduler.strategies.base import Strategy
from .budget import require_memory
from .definition import Expected, Operator
from .explaining import element_named, explained, worst_element
from .invocation import Invocation, checked_tiling, expected_on, launch, make_inputs
from .registry import load_operator
from .saving import EXPECTED, require_savable, save_arrays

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
    save_outputs: _Path | None  # a folder for the inputs and outputs, as NAME.npy, and for NAME.expected.npy
    explain: str | bool  # an element, as in "y[3,5]". By default the worst of a mismatch; False for none
    command: tuple[str, ...]  # the command line for findings to quote, without --streams


def run(operator: Operator | _Path, case: Case, **options: Unpack[RunOptions]) -> Result:
    """Tile, launch, check, and compare with the reference. Faults are in the result; bad input raises `InputError`."""
    options = {"explain": True, **checked_options(options)}
    operator = operator if isinstance(operator, Operator) else load_operator(operator)
    return raising(attempt(operator.with_variant(options.get("variant")), case, options))


def raising(result: Result) -> Result:
    """The Python API raises what a command reports: bad input, and Ctrl-C."""
    if isinstance(result.refusal, InterruptError):
        raise KeyboardInterrupt
    if isinstance(result.refusal, InputError):
        raise result.refusal
    return result


def checked_options(options: RunOptions) -> RunOptions:
    """Without those that are None. A keyword that `run` lacks is refused, since ignoring it could pass a faulty run."""
    for name, value in options.items():
        if name not in RunOptions.__optional_keys__:
            raise unknown("keyword", name, sorted(RunOptions.__optional_keys__))
        if name in ("streams", "seed", "work_limit") and not isinstance(value, int | np.integer | None):
            raise InputError(f"{name} is {value!r:.40}; expected a whole number")
        if name == "explain" and not isinstance(value, str | bool | None):
            raise InputError(f"explain is {value!r:.40}; expected an output and an index, as in 'y[3,5]'")
    return cast("RunOptions", {name: value for name, value in options.items() if value is not None})


def attempt(operator: Operator, case: Case, options: RunOptions, seconds: float = math.inf) -> Result:
    """As `run`. But once a kernel has run, whatever stops the rest is in the result, beside what was found.

    That includes `StoppedError`, if the kernel is still running after `seconds`.
    """
    device = Device(
        options.get("soc", DEFAULT_CHIP),
        engine=options.get("engine", "ray"),
        address=options.get("address"),
        strategy=options.get("strategy", "adversarial"),
        seed=options.get("seed", 0),
        work_limit=options.get("work_limit", DEFAULT_WORK_LIMIT),
        perf=options.get("perf", False),
    )
    device.command = options.get("command", ())
    if (saved := options.get("save_outputs")) is not None:
        require_savable(Path(saved), operator, case)
    rests_on = operator.source.dependencies if operator.source else Dependencies()
    with recording(rests_on):
        inputs = checked_inputs(operator, case, options)
        result, expected = _launched(operator, case, device, inputs, options, seconds)
    if saved is not None:
        arrays = {**inputs, **result.outputs, **{name + EXPECTED: each for name, each in expected.items()}}
        result = replace(result, unsaved=save_arrays(Path(saved), arrays))
    if (folder := options.get("replay_dir")) is None or not needs_replay(result):
        return result
    subject = _subject(operator, case, inputs, options.get("streams", 1))
    limit = options.get("work_limit", DEFAULT_WORK_LIMIT)
    replay = Replay(subject, device.chip, device.seed, limit, list(device.choices), digests(inputs), rests_on)
    return recorded(result, replay, Path(folder), lambda path: ["devicesim", "replay", str(path)])


def checked_inputs(operator: Operator, case: Case, options: RunOptions) -> dict[str, Array]:
    streams = check_streams(options.get("streams", 1))
    require_memory(case, checked_tiling(operator, case, load_chip(options.get("soc", DEFAULT_CHIP))), streams)
    return make_inputs(operator, case, options.get("seed", 0), options.get("soc", DEFAULT_CHIP))


def _launched(
    operator: Operator,
    case: Case,
    device: Device,
    inputs: dict[str, Array],
    options: RunOptions,
    seconds: float = math.inf,
) -> tuple[Result, Mapping[str, Array]]:
    """Also gives the expected values."""
    ignored, asked = kinds_named(options.get("ignore", ())), options.get("explain", False)
    element = element_named(asked, case) if isinstance(asked, str) else None
    explanation: Explanation | None = None
    outputs: Mapping[str, Array] = {}
    refusal: DevicesimError | None = None
    checked: Invocation | None = None
    expected: Mapping[str, Array] = {}
    try:
        streams = [device.default_stream, *(device.stream() for _ in range(1, options.get("streams", 1)))]
        calls = [
            launch(operator, case, each, {k: np.array(v, order="C") for k, v in inputs.items()}) for each in streams
        ]
        with time_limit(seconds) if seconds < math.inf else contextlib.nullcontext() as limit:
            device.synchronize()
        if limit and limit.expired:
            raise StoppedError(f"it was stopped after {seconds:g} s")
        outputs = calls[0].outputs
        expected = expected_on(device.chip, operator, case, inputs)
        for call in calls:
            call.check(expected)
        checked = calls[0]
        if element := element or (worst_element(checked) if asked and Kind.MISMATCH not in ignored else None):
            explanation = explained(checked, element, expected)
    except LaunchError:
        pass  # its finding is in the device's result
    except DevicesimError as error:
        refusal = error.with_traceback(None)
    except KeyboardInterrupt:
        refusal = InterruptError()
    device.cancel()
    result = replace(device.result(ignored), name=case.name, refusal=refusal, outputs=outputs, file=operator.file)
    if isinstance(refusal, InputError) and not result.launches:
        raise refusal
    verdicts = checked.verdicts.values() if checked else ()
    if isinstance(asked, str) and not explanation:
        explanation = Explanation(asked, notes=("it has no value to explain, since the run did not end",))
    result = replace(
        result,
        explanation=explanation,
        notes=(*result.notes, *_notes(operator, case, result, checked, expected)),
        rule="; ".join(dict.fromkeys(each.rule for each in verdicts)),
        misses=sum(each.misses for each in verdicts),
        unjudged=sum(each.unjudged for each in verdicts),
    )
    return result, expected


def _notes(
    operator: Operator, case: Case, result: Result, checked: Invocation | None, expected: Mapping[str, Array]
) -> Iterator[str]:
    """A def file says neither what the outputs should be nor which inputs are valid."""
    given = operator.source.options if operator.source else {}
    if checked and (names := [each for each in checked.uncompared if each in checked.verdicts]):
        yield f"the values of {', '.join(names)} were not compared; all leave the range of the kernel's numbers"
    if checked and (names := sorted(checked.random)):
        yield f"the values of {', '.join(names)} were not compared; the reference gives others each time it runs"
    if checked and (names := [each for each in checked.uncompared if each not in {*checked.verdicts, *checked.random}]):
        why = expected.why_not if isinstance(expected, Expected) else ""
        # Without names the note is the same for every operator that lacks a package, and a sweep gives it once.
        values = "values" if why and not expected else f"the values of {', '.join(names)}"
        yield f"{values} were not compared; {why or 'give --golden FILE:FUNCTION'}"
    drawn = [name for name, spec in case.inputs.items() if spec.data is None and spec.dtype in (int32, int64)]
    stray = any(each.kind is Kind.OUT_OF_BOUNDS for each in result.findings)
    if operator.front_end and drawn and stray and "make_inputs" not in given:
        yield f"the values of {', '.join(drawn)} were drawn at random; if they must be valid, give --make-inputs"


def digests(inputs: Mapping[str, Array]) -> dict[str, str]:
    return {f"input {name}": digest(array.tobytes()) for name, array in inputs.items()}


def _subject(operator: Operator, case: Case, inputs: Mapping[str, Array], streams: int) -> dict[str, Any]:
    """A function that was given as it is cannot be recorded, so the inputs that it made are."""
    options = operator.source.options if operator.source else {}
    kept = [name for name, spec in case.inputs.items() if spec.data is not None or callable(options.get("make_inputs"))]
    return {
        "command": "run",
        "operator": operator.words[0],
        "variant": operator.variant,
        "options": {name: value for name, value in options.items() if not callable(value)},
        "streams": streams,
        "name": case.name,
        "case": case_as_json(case, with_values=False, with_outputs=bool(operator.front_end)),
        "data": {name: np.asarray(inputs[name], case.inputs[name].dtype.numpy).tobytes() for name in kept},
    }
