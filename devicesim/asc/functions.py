"""`@jit`: a function that runs on the device, and the launch of one as a kernel."""

import builtins
import copy
import functools
import inspect
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import CodeType, FunctionType, MethodType
from typing import Any, get_args, get_origin

import numpy as np

from ..core.core import running
from ..core.operands import Region
from ..core.steps import KernelType
from ..dtypes import DataType
from ..errors import InputError, unknown
from ..findings import Site
from ..host.device import Device, LaunchRequest
from ..host.host_memory import host_array
from ..host.session import current_device
from ..host.streams import Stream
from ..scheduler.launch import Provenance, Role, ScheduleMode
from . import values
from .buffers import leave_kernel
from .matmul import Served
from .printing import print_
from .structs import ConstExpr, Struct
from .tensors import GlobalAddress
from .with_loops import code_with_loops

_OPTIONS = ("kernel_type", "auto_sync", "insert_sync", "schedule_mode", "core_num", "stream", "matmul_cube_only")
# These steer pyasc's compiler, and have no effect on what a kernel does.
_IGNORED_OPTIONS = (
    "always_compile", "auto_sync_log", "bisheng_options", "capture_exceptions", "debug", "ir_multithreading",
    "opt_level", "print_ir_before_all", "run_passes", "strip_loc", "verify_sync",
)  # fmt: skip
_ALL_OPTIONS = (*_OPTIONS, *_IGNORED_OPTIONS)
_KERNEL_BUILTINS = {
    **vars(builtins),
    "range": values.range,
    "min": values.minimum,
    "max": values.maximum,
    "print": print_,
}


@dataclass(frozen=True)
class TensorArgument:
    """Stands for a tensor until a block starts."""

    index: int
    dtype: DataType


@dataclass(frozen=True)
class PythonCall:
    """A kernel with its arguments."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    keywords: tuple[tuple[str, Any], ...] = ()

    def __call__(self, tensors: Sequence[Region]) -> None:
        def on_device(argument: Any) -> Any:
            if isinstance(argument, TensorArgument):
                return GlobalAddress(tensors[argument.index], tensors[argument.index].start, argument.dtype)
            return copy.copy(argument) if isinstance(argument, Struct) else argument

        self.function(*map(on_device, self.arguments), **{name: on_device(each) for name, each in self.keywords})
        leave_kernel()


def _is_constant(annotation: Any) -> bool:
    if isinstance(annotation, str):
        return "ConstExpr" in annotation
    return ConstExpr in (annotation, get_origin(annotation))


def _with_kernel_builtins(function: FunctionType, code: CodeType) -> FunctionType:
    """The function with the run-time builtins. A function takes those from its globals when it is made."""
    scope = function.__globals__
    original = scope.get("__builtins__", builtins)
    scope["__builtins__"] = _KERNEL_BUILTINS
    try:
        rebuilt = FunctionType(code, scope, function.__name__, function.__defaults__, function.__closure__)
    finally:
        scope["__builtins__"] = original
    rebuilt.__kwdefaults__ = function.__kwdefaults__
    return rebuilt


class JitFunction:
    """Called in a kernel, it runs on the device; `function[blocks](...)` launches it; otherwise it is plain Python."""

    def __init__(self, function: FunctionType, options: dict[str, Any]) -> None:
        _check_options(options)
        self.fn = function
        self.options = options
        self.__name__, self.__doc__ = function.__name__, function.__doc__
        self._code = code = code_with_loops(function)
        constants = {name for name, annotation in function.__annotations__.items() if _is_constant(annotation)}
        self._constants = constants | {
            at for at, name in enumerate(code.co_varnames[: code.co_argcount]) if name in constants
        }

    @functools.cached_property
    def _on_device(self) -> FunctionType:
        return _with_kernel_builtins(self.fn, self._code)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_on_device"}

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __call__(self, *args: Any, **named: Any) -> Any:
        if running.get(None) is None:
            return self.fn(*args, **named)
        constants, typed, unwrap = self._constants, values.materialized, ConstExpr.unwrap
        try:
            return self._on_device(
                *[unwrap(each) if at in constants else typed(each) for at, each in enumerate(args)],
                **{name: unwrap(each) if name in constants else typed(each) for name, each in named.items()},
            )
        except Served:
            return None

    def __getitem__(self, launch: Any) -> Callable[..., None]:
        given = launch if isinstance(launch, tuple) else (launch,)
        if not 1 <= len(given) <= 2:
            raise TypeError("launch a kernel as kernel[blocks](...) or kernel[blocks, stream](...)")
        return functools.partial(self._launch, dict(zip(("core_num", "stream"), given, strict=False)))

    def _launch(self, brackets: dict[str, Any], /, *args: Any, **named: Any) -> None:
        signature = inspect.signature(self.fn)
        if clashes := [name for name in signature.parameters if name in _ALL_OPTIONS]:
            raise TypeError(f"{self.__name__} has a parameter named like the launch option {clashes[0]}")
        options = self.options | brackets | {name: named.pop(name) for name in [*named] if name in _ALL_OPTIONS}
        stream: Stream = options.get("stream") or current_device().default_stream
        if not isinstance(stream, Stream):
            raise TypeError(f"the second item in the brackets must be a stream, and is a {type(stream).__name__}")
        caller = sys._getframe(1)
        site = Site(caller.f_code.co_filename, caller.f_lineno, "launched")
        with stream.device.preparing():
            stream.device.submit(stream, self._request(stream.device, site, options, signature.bind(*args, **named)))
        # As in pyasc, a launch ends by waiting for the default stream, so only other streams are asynchronous.
        stream.device.default_stream.synchronize()

    def _request(
        self, device: Device, site: Site, options: dict[str, Any], bound: inspect.BoundArguments
    ) -> LaunchRequest:
        signature, tensors = bound.signature, []

        def prepared(name: str, value: Any) -> Any:
            annotation = signature.parameters[name].annotation
            if _is_constant(annotation):
                return _constant(name, annotation, value)
            if isinstance(value, int | float | np.generic | Struct):
                return copy.copy(value) if isinstance(value, Struct) else values.materialized(value)
            array = host_array(name, value)
            tensors.append(device.host_memory.share(name, array))
            return TensorArgument(len(tensors) - 1, DataType.of(array.dtype))

        bound.apply_defaults()
        bound.arguments = {name: prepared(name, value) for name, value in bound.arguments.items()}
        insert_sync = options.get("insert_sync")
        return LaunchRequest(
            self.__name__,
            PythonCall(self, bound.args, tuple(bound.kwargs.items())),
            tuple(tensors),
            (Role.UNDECLARED,) * len(tensors),
            values.plain(options["core_num"], "a length"),
            self._kernel_type(options),
            _schedule_mode(options.get("schedule_mode")),
            Provenance(_BATCH_FIX, site, command=device.command),
            bool(options.get("auto_sync", True)),
            self._uses("LocalTensorAuto", set()) if insert_sync is None else bool(insert_sync),
        )

    def _kernel_type(self, options: dict[str, Any]) -> KernelType:
        if (stated := options.get("kernel_type")) is not None:
            return KernelType(stated.value)
        if not self._uses("register_matmul", set()):
            return KernelType.AIV_ONLY
        return KernelType.AIC_ONLY if options.get("matmul_cube_only") else KernelType.MIX_AIC_1_2

    def _uses(self, name: str, seen: set["JitFunction"]) -> bool:
        """Whether this function, or a jit function that it names, mentions `name`."""
        seen.add(self)
        names, scope = _names_in(self.fn.__code__), self.fn.__globals__
        reachable = [scope.get(each) for each in names] + [cell.cell_contents for cell in self.fn.__closure__ or ()]
        reachable += [vars(each).get(n) for each in reachable if inspect.ismodule(each) for n in names]
        callees = [each for each in reachable if isinstance(each, JitFunction)]
        return name in names or any(each not in seen and each._uses(name, seen) for each in callees)


_BATCH_FIX = (
    'launch it in batch mode: schedule_mode="batch" here, and SetScheduleMode(1) or __schedmode__(1) on a device'
)


def _names_in(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(_names_in(each) for each in code.co_consts if isinstance(each, CodeType)))


def _check_options(options: dict[str, Any]) -> None:
    for name in options:
        if name not in _ALL_OPTIONS:
            raise unknown("jit option", name, _ALL_OPTIONS)


def _schedule_mode(given: Any) -> ScheduleMode:
    modes: dict[object, ScheduleMode] = {
        None: ScheduleMode.NORMAL,
        0: ScheduleMode.NORMAL,
        1: ScheduleMode.BATCH,
        **{m.value: m for m in ScheduleMode},
    }
    if given not in modes:
        raise InputError(f'schedule_mode is {given!r}; expected "normal" (0) or "batch" (1)')
    return modes[given]


def _constant(name: str, annotation: Any, value: Any) -> Any:
    value = ConstExpr.unwrap(value)
    for expected in get_args(annotation):
        if isinstance(expected, type) and not isinstance(value, expected):
            raise TypeError(f"{name} is declared ConstExpr[{expected.__name__}], and is given a {type(value).__name__}")
    return value


def jit(fn: Any = None, **options: Any) -> Any:
    """`@jit` or `@jit(options)`. Beyond pyasc's options there is `schedule_mode`: "normal" or "batch"."""
    return functools.partial(jit, **options) if fn is None else JitFunction(fn, options)
