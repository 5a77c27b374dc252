"""Making torch take the device "npu" for the CPU. torch is the program's dependency, never ours."""

import functools
import re
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from ..asc.lib import runtime
from ..asc.missing import member_of

_NPU = re.compile(r"npu(:\d+)?")


def _on_cpu(argument: Any) -> Any:
    return "cpu" if isinstance(argument, str) and _NPU.fullmatch(argument) else argument


def treat_npu_as_cpu(torch: Any) -> None:
    class NpuIsCpu(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
        def __torch_function__(
            self, func: Callable[..., Any], types: Any, args: tuple[Any, ...] = (), kwargs: dict[str, Any] | None = None
        ) -> Any:
            return func(*map(_on_cpu, args), **{name: _on_cpu(each) for name, each in (kwargs or {}).items()})

    NpuIsCpu().__enter__()
    torch.Tensor.npu = torch.nn.Module.npu = lambda self, *args, **named: self
    torch.npu = sys.modules["torch.npu"] = npu = ModuleType("torch.npu")
    vars(npu).update(
        is_available=runtime.is_available,
        device_count=runtime.device_count,
        current_device=runtime.current_device,
        set_device=lambda device: None,
        synchronize=lambda device=None: runtime.synchronize_device(),
        current_stream=runtime.current_stream,
        Stream=lambda device=None, priority=0: runtime.create_stream(),
        manual_seed=torch.manual_seed,
        manual_seed_all=torch.manual_seed,
        empty_cache=lambda: None,
        __getattr__=functools.partial(member_of, "torch.npu"),
    )
