"""Copies of a program's launches, to compete with them for cores."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..scheduler.launch import Launch
from ..scheduler.memory import GlobalMemory


def rivals_of(
    launches: Sequence[Launch], copies: int, streams: int, numbers: Iterator[int], memory: GlobalMemory
) -> list[Launch]:
    """The launches again, `copies` times, each time with private tensors and on `streams` streams of their own."""
    rivals = []
    for shift in range(streams, streams * (copies + 1), streams):
        buffers = dict.fromkeys(region.buffer for launch in launches for region in launch.kernel.tensors)
        private = {number: memory.add(memory.buffers[number].copy()) for number in buffers}
        for launch in launches:
            tensors = tuple(replace(region, buffer=private[region.buffer]) for region in launch.kernel.tensors)
            after = {stream + shift: count for stream, count in launch.after.items()}
            kernel = replace(launch.kernel, tensors=tensors)
            rivals.append(
                replace(launch, number=next(numbers), stream=launch.stream + shift, after=after, kernel=kernel)
            )
    return rivals
