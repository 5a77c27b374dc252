"""A call that a loop repeats takes a shortcut, which must miss nothing that its handler would find or do."""

import functools
import re
from pathlib import Path

import numpy as np
import pytest

import devicesim
from devicesim.core.calls import shortcuts
from tests.kit import finish

SOURCE = Path(__file__).with_name("loops.cpp")
CHANGES = {name: int(number) for number, name in re.findall(r"(?:case|now [!=]=) (\d+).*  // (.*)", SOURCE.read_text())}
HARMLESS = {"an atomic mode", "a stalled load", "a stalled vector pipe", "a counter mode"}
X = np.random.default_rng(0).integers(-99, 99, 24 * 64).astype(np.float16)

kernel = functools.cache(lambda: devicesim.load_kernel(SOURCE, "late_change", auto_sync=False))


def outcome(change):
    device, y = devicesim.Device("Ascend910B1", engine="local"), np.ones_like(X)
    kernel()[1, device.stream()](X, y, change)
    result = finish(device)
    return result.findings, y.tobytes(), result.timeline.end


def test_with_no_change_the_loop_is_right():
    assert outcome(0)[:2] == ((), (2 * abs(X + 1)).tobytes())


@pytest.mark.parametrize("change", CHANGES)
def test_a_late_change_is_seen(change, monkeypatch):
    quick = outcome(CHANGES[change])
    assert bool(quick[0]) == (change not in HARMLESS)
    monkeypatch.setattr(shortcuts, "_SHORTCUTS", {})
    assert quick == outcome(CHANGES[change])
