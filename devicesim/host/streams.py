"""Streams and events. Launching only queues work; it runs when the host waits for it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from ..errors import InputError

if TYPE_CHECKING:
    from .device import Device

# For each stream, a number of its launches.
Positions = Mapping[int, int]


def latest(*positions: Positions) -> Positions:
    merged: dict[int, int] = {}
    for each in positions:
        for stream, count in each.items():
            merged[stream] = max(count, merged.get(stream, 0))
    return merged


class Event:
    """The work that had been queued on a stream when `Stream.record` was called."""

    def __init__(self, device: "Device", work: Positions) -> None:
        self.device = device
        self.work = work

    def synchronize(self) -> None:
        self.device.wait_for(self.work)


class Stream:
    """Runs its launches in order. Different streams overlap as far as free cores allow."""

    def __init__(self, device: "Device", number: int) -> None:
        self.device = device
        self.number = number
        self.work: Positions = {}  # all that its next launch comes after

    def record(self) -> Event:
        return Event(self.device, self.work)

    def wait(self, event: Event) -> None:
        """Later launches on this stream start only when the event's work has ended."""
        if event.device is not self.device:
            raise InputError("the event was recorded on another device")
        self.work = latest(self.work, event.work)

    def synchronize(self) -> None:
        self.device.wait_for(self.work)

    def __repr__(self) -> str:
        return f"<stream {self.number}>"
