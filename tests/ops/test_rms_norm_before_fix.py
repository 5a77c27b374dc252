import numpy as np
import pytest

from tests.kit import A950, cli, kinds
from tests.ops.test_rms_norm import CAST, CRAMPED, NORM, QUANT, run

JUNK = None
# Columns, then rstd over the true rstd for RmsNorm and for the other two, with pieces of 8192.
NARROW = [
    (16384, 1, JUNK),
    (20000, 1, 1),
    (24576, 1, 0.7746),
    (24577, 1, 1),
    (28672, 1, 1),
    (32768, 1, JUNK),
    (65536, 1, JUNK),
    (40960, 1, 0.8452),
    (49152, 1, 0.8660),
    (57344, 1, 0.8819),
]
WIDE = [(2097152, 1, 1), (2105344, 1.0039, 1), (4194304, 1.4142, 1.4142), (8388608, 2, 2)]


def check_row(name, columns, factor, variant="before-fix", soc=A950):
    ones = np.ones((1, columns), np.float16)
    inputs = {"gamma": ones[0]} | ({} if name == NORM else {"x2": ones})
    result = run(name, ones, {"epsilon": 0}, variant, soc=soc, **inputs)
    if factor is JUNK:
        assert "uninitialized-read" in kinds(result)
        return
    output, right = {NORM: ("rstd", 1), CAST: ("rstd", 0.5), QUANT: ("scale1", 1 / 127)}[name]
    assert result.outputs[output].item() / right == pytest.approx(factor, abs=5e-5)
    assert kinds(result) == ([] if factor == 1 else ["mismatch"])


@pytest.mark.parametrize("name", [NORM, CAST, QUANT])
@pytest.mark.parametrize("row", [*NARROW, *(pytest.param(row, marks=pytest.mark.slow) for row in WIDE)], ids=str)
def test_the_factor_on_all_ones(name, row):
    check_row(name, row[0], row[1 if name == NORM else 2])
    check_row(name, row[0], 1, variant=None)


@pytest.mark.parametrize(
    ("name", "pieces", "factor"), [(NORM, 256, 1), (NORM, 257, 1.0039), (NORM, 512, 1.4142), (CAST, 256, 1)]
)
def test_the_tree_carries_sooner_with_a_small_ub(name, pieces, factor):
    check_row(name, 512 * pieces, factor, soc=CRAMPED)


def test_the_fixed_tree_carries():
    assert kinds(run(NORM, f"1x{512 * 513}:float16", soc=CRAMPED)) == []


@pytest.mark.parametrize("dst_type", [2, 35, 36])
@pytest.mark.parametrize("extras", [{}, {"beta": "57344"}], ids=["no beta", "beta"])
def test_a_wrong_scale_is_reported_however_small_scales_are(dst_type, extras):
    result = run(QUANT, "1x57344", {"dst_type": dst_type}, "before-fix", **extras)
    assert "scale1" in [finding.subject for finding in result.findings]


def test_a_wrong_rstd_is_reported_however_small_it_is():
    x = np.random.default_rng(0).uniform(-6e4, 6e4, (1, 512 * 257)).astype(np.float16)
    assert "rstd" in [finding.subject for finding in run(NORM, x, variant="before-fix", soc=CRAMPED).findings]


@pytest.mark.parametrize("soc", ["Ascend950DT_950x", A950])
def test_the_repro(soc):
    ran = cli("repro", "rms-norm-tail", "--engine", "local", "--soc", soc)
    assert (ran.status, "0.7746" in ran.out) == (0, True)
