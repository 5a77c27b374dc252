"""What a checked launch costs, side by side with its peers. Name parts to run only those: `speed.py kernels growth`."""

import gc
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable

import kernels
import numpy as np
import peers
import rms_norm
from ratios import spread

from devicesim.dtypes import Array

TILE = 4096
ROUNDS = 11
# The interpreters get fewer tiles, to save time. That flatters Pallas, whose cost a tile grows with their number.
TILES = {"devicesim": 2000, "NumPy": 2000, "Triton": 128, "Pallas": 128}
# How many inputs each has, and what it should give.
EXPECTED: dict[str, tuple[int, Callable[..., Array]]] = {
    "add": (2, np.add),
    "softmax": (1, lambda x: np.exp(x) / np.exp(x).sum(axis=1, keepdims=True)),
    "cross_core_sum": (1, lambda x: x.sum().reshape(1)),
}


def seconds_a_tile(name: str, run: Callable[..., None], tiles: int, tile: int = TILE) -> float:
    count, reference = EXPECTED[name]
    inputs = [np.random.default_rng(seed).random((tiles, tile), np.float32) for seed in range(count)]
    expected = reference(*inputs)
    output = np.ones_like(expected)
    start = time.perf_counter()
    run(*inputs, output)
    elapsed = time.perf_counter() - start
    assert np.allclose(output, expected, rtol=1e-5)
    return elapsed / tiles


def side_by_side() -> None:
    """They take turns, and each round gives a ratio: the best times would come from different moments."""
    others = peers.installed()
    gc.freeze()  # or each would pay for collections over all that the others have imported
    for name in EXPECTED:
        runs = {"devicesim": getattr(kernels, name)} | {who: each[name] for who, each in others.items() if name in each}
        rounds = [[seconds_a_tile(name, run, TILES[who]) for who, run in runs.items()] for _ in range(ROUNDS)]
        times = dict(zip(runs, np.transpose(rounds), strict=True))
        ours = times.pop("devicesim")
        print(f"{name}: {np.median(ours) * 1e6:.0f} us a tile of {TILE}")
        for who, theirs in times.items():
            ratios, word = (ours / theirs, "slower") if ours.sum() > theirs.sum() else (theirs / ours, "faster")
            print(f"  {spread(ratios)} times {word} than {who}, at {np.median(theirs) * 1e6:.1f} us")
    gc.unfreeze()


def peak_bytes(tiles: int, tile: int) -> int:
    arrays = [np.ones((tiles, tile), np.float32) for _ in range(3)]
    tracemalloc.start()
    kernels.add(*arrays)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def growth() -> None:
    """Memory is the peak beyond that of a single tile, which is mostly the core's own memories."""
    first = None
    for tiles in (1_000, 10_000, 100_000):
        seconds = min(seconds_a_tile("add", kernels.add, tiles, 64) for _ in range(3))
        memory = (peak_bytes(tiles, 64) - peak_bytes(1, 64)) / tiles
        first = first or (seconds, memory)
        print(f"{tiles:>7} tiles of 64, each: time x{seconds / first[0]:.2f}, memory x{memory / first[1]:.2f}")


def command_seconds(*words: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *words], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def commands() -> None:
    numpy = min(command_seconds("-c", "import numpy") for _ in range(ROUNDS))
    for words in ("--help", "run rms_norm --input x=4x256:float16 --engine local"):
        seconds = min(command_seconds("-m", "devicesim", *words.split()) for _ in range(ROUNDS))
        print(f"devicesim {words}: {seconds:.2f} s, {seconds / numpy:.1f} times the import of NumPy")


PARTS = {"kernels": side_by_side, "growth": growth, "rms-norm": rms_norm.report, "commands": commands}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
