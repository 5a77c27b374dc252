"""What blocks print. It travels with their steps, so it is the same on every engine, and appears once."""

from collections.abc import Iterable, Iterator, Mapping

from ..core.steps import BlockId
from .launch import Launch


def labelled(printed: Iterable[tuple[BlockId, str]], launches: Mapping[int, Launch]) -> Iterator[tuple[int, str]]:
    """Each text with its launch. Where that has several blocks, texts are whole lines that begin with their block."""
    unfinished: dict[BlockId, str] = {}
    for block, text in printed:
        kernel = launches[block.launch].kernel
        if kernel.block_dim * sum(kernel.kernel_type.cores) == 1:
            yield block.launch, text
            continue
        *lines, unfinished[block] = (unfinished.get(block, "") + text).split("\n")
        yield from ((block.launch, f"[{block}] {line}\n") for line in lines)
    yield from ((block.launch, f"[{block}] {line}\n") for block, line in unfinished.items() if line)
