"""Timing a command, and showing a ratio that was measured several times."""

import resource
import subprocess
import time
from collections.abc import Container

import numpy as np

from devicesim.dtypes import Array


def spread(ratios: Array) -> str:
    """The median, and the middle half."""
    low, median, high = np.percentile(ratios, [25, 50, 75])
    return f"{median:.3g} ({low:.3g} to {high:.3g})"


def seconds(*words: object, statuses: Container[int] = (0,)) -> tuple[float, float]:
    """On the clock, and of processor time."""
    start, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run([*map(str, words)], capture_output=True, text=True, check=False)
    if done.returncode not in statuses:
        raise SystemExit(f"{done.args} gave status {done.returncode}:\n{done.stderr}")
    return time.perf_counter() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used
