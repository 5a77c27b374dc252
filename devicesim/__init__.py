"""devicesim: a CPU emulator and sanitizer for Huawei Ascend NPU operators.

The public API is what this module exports, and the modules `asc`, `tiling` and `operators`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .cases.case import Case
    from .chips import Chip, load_chip
    from .errors import DeadlockError, DevicesimError, EngineError, InputError, LaunchError, UnsupportedError
    from .explanations.explanation import Explanation, ExplanationStep
    from .findings import Finding, Kind, Severity, Site
    from .host.device import Device
    from .host.result import Result, Status
    from .host.session import explain
    from .host.streams import Event, Stream
    from .native import load_kernel
    from .operators.invocation import Invocation, launch, tile
    from .operators.registry import load_operator
    from .operators.replays import replay
    from .operators.repros import repro
    from .operators.runs import run

# Imported on first use, so that `devicesim --help` does not wait for NumPy.
_HOMES = {
    "cases.case": "Case",
    "chips": "Chip load_chip",
    "errors": "DeadlockError DevicesimError EngineError InputError LaunchError UnsupportedError",
    "explanations.explanation": "Explanation ExplanationStep",
    "host.session": "explain",
    "findings": "Finding Kind Severity Site",
    "native": "load_kernel",
    "operators.invocation": "Invocation launch tile",
    "operators.registry": "load_operator",
    "operators.repros": "repro",
    "operators.replays": "replay",
    "operators.runs": "run",
    "host.device": "Device",
    "host.result": "Result Status",
    "host.streams": "Event Stream",
}

__all__ = [
    "Case", "Chip", "DeadlockError", "Device", "DevicesimError", "EngineError", "Event", "Explanation",
    "ExplanationStep", "Finding", "InputError", "Invocation", "Kind", "LaunchError", "Result", "Severity", "Site",
    "Status", "Stream", "UnsupportedError",
    "explain", "launch", "load_chip", "load_kernel", "load_operator", "replay", "repro", "run", "tile",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
