"""`asc.runtime.config`: the choice of a chip. Both backends are the emulator."""

from enum import Enum
from typing import Any

from ...chips import USUAL_910B, built_in_chips, load_chip
from ...core.steps import KernelType
from ...host.session import current_session

__all__ = ["Backend", "KernelType", "Platform", "set_platform"]


class Backend(Enum):
    Model = "Model"
    NPU = "NPU"


# Every built-in chip, so also the 950 parts, which pyasc lacks.
Platform = Enum("Platform", {name.replace("-", "_"): name for name in built_in_chips()})  # type: ignore[misc]


def set_platform(
    backend: Backend | str, soc_version: Any = None, device_id: int | None = None, check: bool = True
) -> None:
    Backend(backend)
    current_session().chosen_soc = load_chip(getattr(soc_version, "value", soc_version) or USUAL_910B).name
