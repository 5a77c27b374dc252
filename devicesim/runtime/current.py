"""The device of a program that names none, as a pyasc program does not."""

from collections.abc import Callable

from .device import Device, entered_device

PYASC_CHIP = "Ascend910B1"


class _Platform:
    """One device at a time, made when first needed, for the chip that the program has chosen."""

    def __init__(self) -> None:
        self.soc = PYASC_CHIP
        self.make: Callable[[str], Device] = lambda soc: Device(soc, engine="local")
        self.devices: dict[str, Device] = {}

    def device(self) -> Device:
        if self.soc not in self.devices:
            self.devices[self.soc] = self.make(self.soc)
        return self.devices[self.soc]


platform = _Platform()


def current_device() -> Device:
    return entered_device() or platform.device()
