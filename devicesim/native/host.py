"""An operator's host code as a program: building it, and asking it for the definition, the shapes or the tiling."""

import functools
import json
import os
import re
import signal
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from ..cases.case import TensorSpec
from ..chips import A2, Chip
from ..errors import EngineError, InputError, UnsupportedError
from ..operators.crashes import HostCodeError
from . import toolchain
from .diagnostics import is_toolkits, missing_header
from .sdk import ge_name
from .toolchain import CompileError, cached, compiled, digest, execute
from .tree import Tree, text_of

_FLAGS = (
    "-std=gnu++17",
    "-O0",
    "-gdwarf-4",
    "-g1",
    "-w",
    "-fpermissive",
    "-Wno-narrowing",
    "-fmax-errors=20",
    "-fno-pie",
)
_SECONDS = 60
_MOST_COMPILERS = 8
_ELEMENTS = {"Int": np.int64, "Float": np.float32, "Bool": np.bool_}
_CRASHES = {signal.SIGVTALRM: "does not end", signal.SIGFPE: "divides an integer by zero", signal.SIGABRT: "aborts"}


def _object(source: Path, includes: Sequence[Path] = ()) -> Path:
    stand_ins = toolchain.stand_ins()
    flags = [*_FLAGS, f"-I{toolchain.INCLUDE}"]

    def precompile(folder: Path) -> None:
        folder.mkdir()
        (folder / "all.h").write_text(text_of(stand_ins / "devicesim_host.h"))
        execute("g++", *flags, "-x", "c++-header", folder / "all.h", "-o", folder / "all.h.gch")

    ours = [file.read_bytes() for file in sorted(toolchain.INCLUDE.rglob("*.h")) if "kernel" not in file.name]
    header = cached(f"host-{digest(toolchain.identity(), stand_ins, *flags, *ours)}", precompile) / "all.h"
    return compiled(source, [*flags, "-include", header, *(f"-I{each}" for each in (*includes, stand_ins)), "-c"], ".o")


def _user_object(tree: Tree, source: Path) -> Path:
    """The toolkit's build puts every operator's op_host on the path. Here one is added when a header is found there."""
    includes = tree.host_includes()
    memo = toolchain.cache() / f"{digest(source)}.includes"
    includes += map(Path, text_of(memo).splitlines()) if memo.exists() else []
    lacking: dict[str, CompileError] = {}
    while True:
        try:
            return _object(source, [*includes, toolchain.outlines(lacking)] if lacking else includes)
        except CompileError as error:
            header = missing_header(str(error)) or ""
            places = [*tree.folder.glob("op_host/*/"), *tree.root.glob("*/"), *tree.root.glob("*/*/op_host")]
            found = next((each for each in places if header and (each / header).is_file()), None)
            if found is None and is_toolkits(header) and header not in lacking:
                lacking[header] = error  # many are included and not used, or only for another chip
                continue
            if found is None or found in includes:
                raise toolchain.first_cause(error, lacking.values()) from None
            includes.append(found)
            with memo.open("a") as file:
                file.write(f"{found}\n")


def build(tree: Tree, name: str | None = None, architecture: int | None = None) -> Path:
    """The definition alone; with the operator's name also its shape inference, or its tiling for an architecture."""
    sources = tree.definitions()
    if name:
        sources += tree.host_sources(architecture)
        hook = rf"IMPL_OP(_{'OPTILING' if architecture else 'INFERSHAPE'})?\s*\(\s*{name}\s*\)"
        setter = "SetTiling" if architecture else "SetInferShape"
        if not any(re.search(rf"{hook}|\b{setter}\s*\(", text_of(file)) for file in sources):
            own = [file for file in tree.host_sources(architecture or A2) if re.search(hook, text_of(file))]
            sources += own or tree.borrowed_sources(architecture, hook, anywhere=True)[:1]
        if architecture:
            sources += tree.borrowed_sources(architecture, rf"REGISTER_\w*TEMPLATE\w*\s*\(\s*\"?{name}\b")
    try:
        objects = [_object(toolchain.HERE / "host_main.cpp")]  # first, since all share its precompiled header
        with ThreadPoolExecutor(min(_MOST_COMPILERS, os.cpu_count() or 1)) as pool:
            objects += pool.map(functools.partial(_user_object, tree), dict.fromkeys(sources))
        return cached(f"{digest(*objects)}.host", lambda path: _link(tree, architecture, sources, objects, path))
    except CompileError as error:
        raise toolchain.explained(error) from None


def program_bytes(tree: Tree, name: str, architecture: int | None) -> bytes:
    return build(tree, name, architecture).read_bytes()


def _link(tree: Tree, architecture: int | None, sources: list[Path], objects: list[Path], path: Path) -> None:
    """Upstream links all operators together. So undefined functions are looked for in those that this one names."""
    while True:
        try:
            execute("g++", "-no-pie", *objects, "-o", path)
            return
        except CompileError as error:
            names = set(
                re.findall(r"undefined reference to `(?:\w+ for )?[\w:]*?(\w+(?:::\w+)?)(?:\[.*?\])?[('<]", str(error))
            )
            bases = re.findall(r"undefined reference to `vtable for [\w:]*?(\w+)'", str(error))
            if not names:
                raise
        defined = "|".join(sorted({name.rpartition("::")[2] for name in names}))
        pattern = rf"(?m)^\w[^\n;(]*\b({defined})(::\w+)?\s*\([^;{{]*\{{"
        # Another chip's template is still constructed, to be asked whether it is capable, and so needs its base.
        found = [each for each in tree.files if any(f"{name}::" in text_of(each) for name in bases)]
        found = [each for each in found if each.suffix == ".cpp"] + tree.borrowed_sources(architecture, pattern)
        found = [each for each in found if each not in sources]
        if not found:
            # What remains is as a rule another chip's code, which is never called.
            execute("g++", "-no-pie", "-Wl,--unresolved-symbols=ignore-all", *objects, "-o", path)
            return
        sources += found
        objects += [_user_object(tree, each) for each in found]


def ask(program: Path, command: str, case: str = "") -> dict[str, Any]:
    """The program's answer. A rejection is its `failure`, and a crash raises `HostCodeError`.

    If it asked in vain for an input's values, `wanted` has that input's number, and a crash is only a `failure`.
    """
    try:
        done = subprocess.run(
            [program, command], input=case.encode(), capture_output=True, timeout=_SECONDS, check=False
        )
        wanted, answer = json.loads(done.stdout.decode(errors="replace"))
    except subprocess.TimeoutExpired:
        raise HostCodeError(f"the host code does not end in {_SECONDS} s") from None
    except OSError as error:
        raise InputError(f"cannot run {program}: {error.strerror}; set DEVICESIM_CACHE to another folder") from None
    except ValueError:
        raise HostCodeError(f"the host code ends its process, with status {done.returncode}") from None
    if wanted >= 0:
        return {"wanted": wanted} | ({"failure": []} if "signal" in answer else answer)
    if "signal" not in answer:
        return dict(answer)
    try:
        lines = execute("addr2line", "-e", program, *map(hex, answer["frames"])).splitlines()
    except EngineError:  # a sweep's worker need not have binutils
        lines = []
    places = [line.split(" (")[0] for line in lines if not line.startswith(("?", "/usr/", str(toolchain.HERE)))]
    if answer["frames"][1:2] == [0] or not answer["frames"][1:]:
        raise UnsupportedError("the host code calls a function whose source was not found, which is not supported")
    where = f" ({Path(places[0]).name})" if places else ""
    raise HostCodeError(f"the host code {_CRASHES.get(answer['signal'], 'crashes on a bad address')}{where}")


def case_text(
    name: str,
    chip: Chip,
    inputs: Sequence[Sequence[TensorSpec]],
    outputs: Sequence[Sequence[TensorSpec]],
    attributes: Sequence[tuple[str, Any]],
) -> str:
    """Each declared input and output is a list of tensors, and each attribute a declared type and a value."""
    soc = "Ascend950" if chip.architecture != A2 else "Ascend910_93" if "910_93" in chip.name else "Ascend910B"
    memory = (chip.ub_bytes - chip.ub_reserved_bytes, chip.l2_mib << 20)
    words: list[object] = [name, soc, chip.architecture, chip.ai_cores, chip.vector_cores, *memory]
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
