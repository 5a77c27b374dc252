"""A C++ kernel with no def file and no tiling, launched from Python as a pyasc kernel is."""

import ctypes
import functools
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..dtypes import Array
from ..errors import InputError
from ..findings import Site
from ..host.device import Device, LaunchRequest
from ..host.host_memory import host_array
from ..host.session import current_device
from ..host.streams import Stream
from ..scheduler.launch import Provenance, Role, ScheduleMode
from ..trees.build_options import Flags, library_options
from ..trees.operator_folder import SOCS, text_of
from .build import library
from .build.entry import BATCH_FIX, NO_TILING_STRUCT, Entry
from .build.preprocessing import KernelSource
from .execution import addresses
from .execution.block import CompiledCall
from .execution.launch_calls import Tiled

_WHOLE = re.compile(r"\b(u?int(\d+_t)?|size_t|long|short|unsigned|bool)\b")


def _by_value(value: Any) -> tuple[str, bytes] | None:
    """The C++ type through which a number or a struct is passed, and its bytes."""
    if isinstance(value, ctypes.Structure | bytes | np.void):
        data = value.tobytes() if isinstance(value, np.void) else bytes(value)
        return f"devicesim::isa::Bytes<{len(data)}>", data
    if isinstance(value, int | np.integer | np.bool_):
        return "int64_t", (int(value) % (1 << 64)).to_bytes(8, "little")
    return ("double", np.float64(value).tobytes()) if isinstance(value, float | np.floating) else None


class _Built(NamedTuple):
    entry: Entry
    binaries: library.Binaries
    auto_sync: bool


class CompiledKernel:
    """`kernel[blocks](...)` or `kernel[blocks, stream](...)` launches it. It is compiled at its first launch."""

    def __init__(
        self,
        path: Path,
        entry: str | None,
        macros: Mapping[str, object],
        includes: Sequence[Path],
        auto_sync: bool | None,
    ) -> None:
        self._includes = includes
        self._path = path
        self._entry = entry
        self._macros = macros
        self._auto_sync = auto_sync
        self._built: dict[object, _Built] = {}

    def __getitem__(self, launch: int | tuple[int, Stream | None]) -> Callable[..., None]:
        blocks, stream = launch if isinstance(launch, tuple) else (launch, None)
        return functools.partial(self._launch, blocks, stream)

    def _build(self, architecture: int, types: list[str]) -> _Built:
        options = library_options(self._path, SOCS[architecture][0])
        overridden = tuple(word for name in self._macros for word in ("-U", name))
        flags = options.flags.with_users(Flags(overridden, tuple(self._includes)))
        source = KernelSource(self._path, architecture, self._macros, flags)
        name, bracket, chosen = (self._entry or "").partition("<")
        entry = source.main.entry(name.rpartition("::")[2] or None, self._path.name, exactly=True)
        if entry.template and not bracket:
            raise InputError(f"{entry.name} is a template; give its arguments, as in {entry.name}<float>")
        if len(entry.parameters) != len(types):
            raise InputError(f"{entry.name} takes ({', '.join(entry.parameters)}), and is given {len(types)} arguments")
        for at, (declared, kind) in enumerate(zip(entry.parameters, types, strict=True), 1):
            if kind == "double" and _WHOLE.search(declared):
                raise InputError(f"argument {at} of {entry.name} is a float, and its parameter is {declared}")
        values = ", ".join(f"*({kind}*)arguments[{at}]" for at, kind in enumerate(types))
        call = f"{entry.namespace}{entry.name}{bracket}{chosen}({values})"
        auto_sync = options.auto_sync if self._auto_sync is None else self._auto_sync
        return _Built(entry, library.build(source, 0, call, NO_TILING_STRUCT, entry.kernel_type), auto_sync)

    def _launch(self, blocks: int, stream: Stream | None, *values: Any) -> None:
        stream = stream or current_device().default_stream
        caller = sys._getframe(1)
        site = Site(caller.f_code.co_filename, caller.f_lineno, "launched")
        with stream.device.preparing():
            stream.device.submit(stream, self._request(stream.device, site, blocks, values))
        stream.device.default_stream.synchronize()

    def _request(self, device: Device, site: Site, blocks: int, values: Sequence[Any]) -> LaunchRequest:
        tensors, arguments = list[tuple[int, Array]](), []
        for at, value in enumerate(values):
            if (argument := _by_value(value)) is None:
                pointer = 0
                if value is not None:
                    pointer = addresses.pointer_to(len(tensors))
                    tensors.append((at, host_array(f"argument {at + 1}", value)))
                argument = "devicesim::isa::Pointer", pointer.to_bytes(8, "little")
            arguments.append(argument)
        types = [kind for kind, _ in arguments]
        if (key := (device.chip.architecture, *types)) not in self._built:
            self._built[key] = self._build(device.chip.architecture, types)
        entry, built, auto_sync = self._built[key]
        names = [each.replace("*", " ").split()[-1] for each in entry.parameters]
        workspace = next(
            (addresses.pointer_to(n) for n, (at, _) in enumerate(tensors) if "workspace" in names[at].lower()), 0
        )
        arrays = [(names[at], array) for at, array in tensors] + [(each.name, each.array()) for each in built.tables]
        return LaunchRequest(
            entry.name,
            CompiledCall(built, tuple(data for _, data in arguments), Tiled(), workspace),
            tuple(device.host_memory.share(*each) for each in arrays),
            (Role.UNDECLARED,) * len(arrays),
            int(blocks),
            built.kernel_type,
            ScheduleMode.BATCH if entry.batch else ScheduleMode.NORMAL,
            Provenance(BATCH_FIX, site, command=device.command),
            auto_sync,
        )


def load_kernel(
    path: str | os.PathLike[str],
    entry: str | None = None,
    *,
    macros: Mapping[str, object] | None = None,
    include_dirs: Iterable[str | os.PathLike[str]] = (),
    auto_sync: bool | None = None,
) -> CompiledKernel:
    """The `__global__` function of a C++ file. Name it if there are several, and a template as in `add<half>`."""
    text_of(Path(path))  # so that a file which cannot be read is refused here, and not at the first launch
    return CompiledKernel(
        Path(path).resolve(), entry, macros or {}, [Path(each).resolve() for each in include_dirs], auto_sync
    )
