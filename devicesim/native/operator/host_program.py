"""Asking an operator's built host code for the definition, the shapes or the tiling. host_main.cpp answers."""

import contextlib
import json
import os
import re
import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Final

import numpy as np

from ...cases.case import TensorSpec
from ...chips import Chip
from ...core.matmul import tiler
from ...errors import InputError, MachineError, UnsupportedError
from ...isa.architectures import ARCH_910B
from ...operators.crashes import HostCodeError
from ..build.debug_info import source_lines
from ..build.sdk import ge_name
from ..build.workshop import Workshop
from .host_output import HostOutput

LACKING: Final = b"\0devicesim lacks:"  # after a program, and before the names that its link left undefined

_SECONDS = 60
_MOST_MATMUL_TILINGS = 500
_ELEMENTS = {"Int": np.int64, "Float": np.float32, "Bool": np.bool_}
_CRASHES = {signal.SIGVTALRM: "does not end", signal.SIGFPE: "divides an integer by zero", signal.SIGABRT: "aborts"}


def ask(program: Path, command: str, case: str = "", output: HostOutput | None = None) -> dict[str, Any]:
    """The program's answer. A rejection is its `failure`, and a crash raises `HostCodeError`.

    If it asked in vain for an input's values, `wanted` has that input's number, and a crash is only a `failure`.
    If our tiler chose for a Matmul object, it has `matmul_tilings`.
    """
    for count in range(_MOST_MATMUL_TILINGS):
        answer = _ask_once(program, command, case, output or HostOutput())
        if "matmul" not in answer:
            return answer | {"matmul_tilings": count} if count else answer
        fields = tiler.answer_to(answer["matmul"])
        case = " ".join(map(str, [case, len(fields), *fields]))
    raise HostCodeError(f"the host code asks for more than {_MOST_MATMUL_TILINGS} Matmul tilings")


def _ask_once(program: Path, command: str, case: str, output: HostOutput) -> dict[str, Any]:
    try:
        done = subprocess.run(
            [program, command], input=case.encode(), capture_output=True, timeout=_SECONDS, check=False
        )
        output.latest = done.stderr
        wanted, answer = json.loads(os.fsdecode(done.stdout))
    except subprocess.TimeoutExpired as expired:
        output.latest = expired.stderr or b""
        raise HostCodeError(f"the host code does not end in {_SECONDS} s") from None
    except OSError as error:
        raise MachineError(f"cannot run {program}: {error.strerror}; set DEVICESIM_CACHE to another folder") from None
    except ValueError:
        if done.returncode in (-signal.SIGKILL, -signal.SIGTERM):
            raise MachineError("the host code's process was killed, perhaps for want of memory") from None
        raise HostCodeError(f"the host code ends its process, with status {done.returncode}") from None
    if answer.get("failure") == []:  # some trees print their errors
        answer["failure"] = re.findall(r"(?im)^\[error\w*\] *(.+)", done.stderr.decode(errors="replace"))
    if wanted >= 0:
        return {"wanted": wanted} | ({"failure": []} if "signal" in answer else answer)
    if "signal" not in answer:
        return dict(answer)
    try:
        with contextlib.closing(Workshop()) as shop:
            lines = source_lines(shop, program, answer["frames"])
    except MachineError:  # a sweep's worker need not have binutils
        lines = []
    places = [f"{Path(file).name}:{line}" for file, line in filter(None, lines)]
    if answer["frames"][1:2] == [0] or not answer["frames"][1:]:
        message = "the host code calls a function whose source was not found, which is not supported"
        lacking = program.read_bytes().partition(LACKING)[2].decode(errors="replace")
        raise UnsupportedError(f"{message}; these are missing: {lacking:.400}" if lacking else message)
    where = f" ({places[0]})" if places else ""
    raise HostCodeError(f"the host code {_CRASHES.get(answer['signal'], 'crashes on a bad address')}{where}")


def case_text(
    name: str,
    chip: Chip,
    inputs: Sequence[Sequence[TensorSpec]],
    outputs: Sequence[Sequence[TensorSpec]],
    attributes: Sequence[tuple[str, Any]],
    deterministic: bool,
) -> str:
    """Each declared input and output is a list of tensors, and each attribute a declared type and a value."""
    soc = "Ascend950" if chip.architecture != ARCH_910B else "Ascend910_93" if "910_93" in chip.name else "Ascend910B"
    memory = (chip.ub_bytes - chip.ub_reserved_bytes, chip.l2_mib << 20)
    words: list[object] = [name, soc, chip.architecture, chip.ai_cores, chip.vector_cores, *memory, int(deterministic)]
    for groups in (inputs, outputs):
        words.append(len(groups))
        for group in groups:
            words.append(len(group))
            for spec in group:
                data = b"" if spec.data is None else np.asarray(spec.data, spec.dtype.numpy).tobytes()
                words += [ge_name(spec.dtype), spec.format, len(spec.shape), *spec.shape, f"x{data.hex()}"]
    words.append(len(attributes))
    for kind, value in attributes:
        try:
            data = (
                value.encode() if kind == "String" else np.array(value, _ELEMENTS[kind.removeprefix("List")]).tobytes()
            )
        except OverflowError:
            raise InputError(f"the attribute value {value!r:.60} does not fit 64 bits") from None
        words += [len(value) if kind.startswith("List") else -1, f"x{data.hex()}"]
    return " ".join(map(str, words))
