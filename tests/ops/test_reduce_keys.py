"""Every reachable key of the reduce family, and the hosts that get the key wrong."""

import numpy as np
import pytest

import devicesim
from devicesim import Chip, load_operator
from tests.kit import A950, cli, kinds

SUM = load_operator("ReduceSum")
# For each key: a shape, of which every other axis is reduced; the first of those; vector cores; and KiB of UB.
REACHED = {
    0: ("3x0", 1, 2, 24),
    2571: ("2", 0, 1, 24),
    3083: ("701", 0, 2, 24),
    68107: ("701", 0, 1, 24),
    2580: ("2x2", 0, 1, 24),
    3092: ("67x2", 0, 2, 24),
    5140: ("3x131", 0, 1, 24),
    5908: ("4x131", 0, 4, 24),
    68116: ("67x2", 0, 1, 24),
    70676: ("4x131", 0, 1, 24),
    2591: ("2x2x2", 0, 1, 24),
    3103: ("9x7x2", 0, 2, 24),
    3359: ("2x2x301", 0, 5, 24),
    5151: ("2x33x3", 0, 1, 24),
    5919: ("2x33x2", 0, 4, 24),
    6175: ("2x3x301", 0, 4, 24),
    68127: ("9x7x2", 0, 1, 24),
    70687: ("2x33x2", 0, 1, 24),
    136223: ("2x2x701", 0, 1, 24),
    2631: ("2x2x2x2x2", 0, 1, 24),
    3143: ("2x2x2x2x2x2x2", 0, 2, 24),
    3399: ("3x2x2x5x2", 0, 2, 24),
    3655: ("3x2x2x17x2", 0, 3, 24),
    3911: ("2x2x7x2x301", 0, 35, 24),
    5191: ("4x2x2x2x2x2", 1, 1, 24),
    5959: ("2x3x2x2x2x2x2", 0, 4, 24),
    6215: ("2x3x2x5x2x2", 1, 4, 24),
    6471: ("2x3x2x17x2x2", 1, 6, 24),
    6727: ("3x2x3x2x2x2x131", 0, 54, 24),
    7751: ("2x9x2x2x3", 0, 1, 24),
    8775: ("2x2x2x9x2x2x2", 0, 8, 32),
    9031: ("2x9x2x2x2", 0, 4, 24),
    9287: ("2x3x2x17x2", 0, 4, 24),
    9543: ("2x2x2x2x301", 0, 10, 24),
    10311: ("2x2x2x17x5", 0, 1, 24),
    11591: ("2x2x2x2x2x5x17", 0, 16, 24),
    11847: ("2x2x2x33x2", 0, 8, 32),
    12103: ("2x2x2x33x2", 0, 8, 24),
    12359: ("2x2x2x3x301", 0, 8, 24),
    68167: ("2x2x2x2x2x2x2", 0, 1, 24),
    70727: ("2x3x2x2x2x2x2", 0, 1, 24),
    73287: ("2x2x2x9x2x2x2", 0, 1, 32),
    75847: ("2x2x2x2x2x5x17", 0, 1, 24),
    133703: ("3x2x2x5x2", 0, 1, 24),
    136263: ("2x3x2x5x2x2", 1, 1, 24),
    138823: ("2x9x2x2x2", 0, 1, 24),
    141383: ("2x2x2x33x2", 0, 1, 32),
    204359: ("2x2x7x9x2", 0, 1, 24),
    206919: ("2x2x2x33x2", 0, 1, 24),
    272455: ("2x2x2x2x701", 0, 1, 24),
    2640: ("2x2x2x2", 0, 1, 32),
    3152: ("2x2x2x2x2x2x2x2", 0, 2, 32),
    3408: ("2x4x2x2x2x2", 0, 2, 24),
    3664: ("7x3x3x2", 0, 2, 24),
    3920: ("2x2x33x2", 0, 2, 24),
    5200: ("2x2x2x2x2x2x2", 1, 1, 24),
    5968: ("2x2x2x2x2x2x2x2", 0, 4, 24),
    6224: ("2x2x2x2x4x2x2", 1, 4, 24),
    6480: ("2x2x2x3x3x4x2", 1, 4, 24),
    6736: ("2x2x2x2x2x5x17", 1, 8, 24),
    7760: ("3x2x2x5x2", 1, 1, 24),
    8784: ("2x2x2x5x2x2x2x2", 0, 10, 32),
    9040: ("2x5x2x2x2x2", 0, 4, 24),
    9296: ("3x9x2x2x2", 1, 4, 24),
    9552: ("2x3x2x33x2", 1, 4, 24),
    10320: ("2x17x3x2", 0, 1, 32),
    11600: ("2x2x2x2x2x9x2x5", 0, 17, 24),
    11856: ("2x2x2x17x2x2", 0, 8, 32),
    12112: ("2x17x2x2", 0, 4, 24),
    12368: ("2x2x67x2", 0, 4, 24),
    12880: ("2x2x2x131", 0, 3, 24),
    14416: ("2x2x2x2x2x2x2x67", 0, 35, 32),
    14672: ("2x2x2x2x2x67", 0, 18, 24),
    14928: ("2x2x2x131", 0, 8, 24),
    15184: ("2x2x4x131", 0, 8, 24),
    68176: ("2x2x2x2x2x2x2x2", 0, 1, 32),
    70736: ("2x2x2x2x2x2x2x2", 0, 1, 24),
    73296: ("2x2x2x5x2x2x2x2", 0, 3, 32),
    75856: ("2x2x2x2x2x9x2x4", 0, 3, 32),
    78416: ("2x2x2x2x2x2x2x67", 0, 3, 32),
    133712: ("2x4x2x2x2x2", 0, 1, 24),
    136272: ("2x2x2x2x4x2x2", 1, 1, 24),
    138832: ("2x5x3x2x2x2", 0, 1, 24),
    141392: ("2x2x2x17x2x2", 0, 1, 32),
    143952: ("2x2x2x2x2x67", 0, 3, 24),
    199248: ("7x3x3x2", 0, 1, 24),
    201808: ("2x2x2x2x2x9x2", 1, 1, 24),
    204368: ("3x2x4x5x2", 1, 1, 24),
    206928: ("2x17x2x2", 0, 1, 24),
    209488: ("2x2x2x131", 0, 1, 24),
    264784: ("2x2x33x2", 0, 1, 24),
    267344: ("2x2x2x2x2x5x17", 1, 1, 24),
    269904: ("3x2x2x33x2", 1, 3, 24),
    272464: ("2x5x33x2", 0, 3, 24),
    275024: ("2x2x4x131", 0, 1, 24),
    2660: ("2", 1, 1, 32),
}
UNREACHED = [(31, 10, 2), (71, 10, 3), (71, 10, 4), (71, 20, 3), (71, 20, 4), (71, 30, 4)]


def run(operator, x, attributes, soc=A950):
    return devicesim.run(operator, operator.case({"x": x}, attributes), engine="local", soc=soc)


def reaching(key):
    shape, first, cores, kib = REACHED[key]
    return shape, list(range(first, shape.count("x") + 1, 2)), Chip("small", 3510, 36, cores, kib * 1024)


@pytest.mark.parametrize("key", REACHED)
def test_every_reachable_key_matches_the_reference(key):
    shape, axes, chip = reaching(key)
    result = run(SUM, shape, {"axes": axes}, chip)
    (launch,) = result.launches
    assert (kinds(result), launch.tiling_key) == ([], key)
    assert launch.schedule_mode == ("batch" if (key >> 8 & 255) % 10 else "normal")


def test_the_two_lists_make_up_the_selection():
    unreached = [pattern + (outer << 8) + (inner << 16) for pattern, outer, inner in UNREACHED]
    assert sorted([*REACHED, *unreached]) == sorted(SUM.kernels)


@pytest.mark.parametrize(("name", "count"), [("ReduceVar", 102), ("BiasAddGrad", 21), ("Dot", 5), ("KLDivV2", 40)])
def test_an_operator_selects_only_its_own_patterns(name, count):
    assert len(load_operator(name).kernels) == count


def test_a_key_is_described_by_its_fields():
    assert "PatternID 11, LoopARCount 10, LoopInnerARCount 1" in cli("tiling", "reduce_sum", "--key", 68107).out
    assert "reduction 3, logTarget 1" in cli("tiling", "kl_div_v2", "--key", 2571 + (3 << 24) + (1 << 32)).out


@pytest.mark.parametrize(
    ("name", "variant", "x", "attributes", "key", "found"),
    [
        ("ReduceSum", "stale-key-fields", "64x512", {"axes": 1}, 31, "unknown-tiling-key"),
        ("ReduceSum", "swapped-key-fields", "64x512", {"axes": 1}, 2826, "unknown-tiling-key"),
        ("ReduceSum", "missing-inner-count", "8x20000", {"axes": 1}, 2571, "out-of-bounds"),
        ("KLDivV2", "missing-key-extras", "4x8", {"reduction": "mean"}, 2571, "mismatch"),
        ("KLDivV2", "missing-key-extras", "4x8", {"reduction": "sum", "log_target": True}, 2571, "mismatch"),
        ("KLDivV2", "swapped-key-extras", "4x8", {"reduction": "mean"}, 2571 + (1 << 32), "mismatch"),
        ("KLDivV2", "swapped-key-extras", "4x8", {"reduction": "sum"}, 2**64 - 1, "unknown-tiling-key"),
    ],
)
def test_a_key_built_by_hand(name, variant, x, attributes, key, found):
    faulty = load_operator(name, variant)
    assert devicesim.tile(faulty, faulty.case({"x": x}, attributes), A950).key == key
    assert found in kinds(run(faulty, x, attributes))
    assert kinds(run(load_operator(name), x, attributes)) == []


def test_a_missing_inner_count_is_harmless_when_it_is_zero():
    assert kinds(run(SUM.with_variant("missing-inner-count"), "64x512", {"axes": 1})) == []


def test_without_its_extras_a_mean_comes_out_as_the_sum():
    wrong, right = (run(load_operator("KLDivV2", each), "4x8", {}) for each in ("missing-key-extras", None))
    np.testing.assert_allclose(wrong.outputs["y"], 32 * right.outputs["y"])


@pytest.mark.parametrize("soc", ["Ascend950DT_950x", A950])
def test_the_repro_says_that_it_is_constructed(soc):
    words = ("repro", "reduce-tiling-key", "--engine", "local", "--soc", soc)
    ran, report = cli(*words), cli(*words, "--json").json
    assert (ran.status, "constructed" in ran.out, "refactor" in ran.out) == (0, True, True)
    assert [each["kind"] for each in report["before"]["findings"]] == ["unknown-tiling-key"]
    assert report["after"]["status"] == "clean"
