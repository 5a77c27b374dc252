"""A race between threads is an error if some order of their accesses gives other values."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import devicesim
from tests.kit import A950, finish

READ, STEPS = -1, 3
SOURCE = """
#include "kernel_operator.h"
#include "simt_api/asc_simt.h"
__simt_vf__ inline void Play(__gm__ int32_t* scripts, __gm__ int32_t* out, bool narrow) {
    if (narrow && threadIdx.x == 0) ((__gm__ int8_t*)out)[4] = 1;
    for (int at = 3 * threadIdx.x; at < 3 * threadIdx.x + 3; at++) {
        if (scripts[at] > 0) out[0] = scripts[at];
        if (scripts[at] < 0) out[2 + at] = out[0];
    }
    asc_syncthreads();
    if (threadIdx.x == 0) out[1] = out[0];
}
extern "C" __global__ __aicore__ void play(GM_ADDR scripts, GM_ADDR out, int threads, bool narrow) {
    asc_vf_call<Play>(dim3(threads), (__gm__ int32_t*)scripts, (__gm__ int32_t*)out, narrow);
}
"""


@pytest.fixture(scope="module")
def severity(tmp_path_factory):
    (source := tmp_path_factory.mktemp("races") / "play.cpp").write_text(SOURCE)
    kernel = devicesim.load_kernel(source)

    def worst(scripts, narrow):
        table = np.array([[*each, *[0] * STEPS][:STEPS] for each in scripts], np.int32)
        device = devicesim.Device(A950, engine="local")
        kernel[1, device.stream()](table, np.zeros(16, np.int32), len(scripts), narrow)
        findings = finish(device).findings
        assert {each.kind for each in findings} <= {"race"}
        return min((each.severity for each in findings), key=["error", "warning"].index, default=None)

    return worst


def outcomes(scripts, value=0, seen=frozenset()):
    """The last value and what each read has given, for every order."""
    found = set() if any(scripts) else {(value, seen)}
    for thread, script in enumerate(scripts):
        if script:
            rest = (*scripts[:thread], script[1:], *scripts[thread + 1 :])
            after = (value, seen | {(thread, len(script), value)}) if script[0] == READ else (script[0], seen)
            found |= outcomes(rest, *after)
    return found


def scripts_of(*steps):
    return st.lists(st.lists(st.sampled_from(steps), min_size=1, max_size=STEPS).map(tuple), min_size=2, max_size=3)


@settings(max_examples=60)
@given(scripts_of(1, 2), st.booleans())
@example([(1,), (2, 1), (1,)], True)  # as OneHot does
@example([(1,), (1, 2)], False)
def test_writes_are_an_error_just_if_the_last_value_depends_on_their_order(severity, scripts, narrow):
    assert severity(scripts, narrow) == ("error" if len(outcomes(scripts)) > 1 else "warning")


@settings(max_examples=150)
@given(scripts_of(1, 2, READ), st.booleans())
@example([(1, 1), (READ,)], False)
@example([(READ, 1), (1,)], False)
@example([(1,), (1,), (READ,)], False)
@example([(2, 1), (1, READ)], False)
@example([(1,), (2, 1), (1, READ)], False)
def test_a_value_that_a_read_may_see_on_the_way_is_an_error(severity, scripts, narrow):
    if len(outcomes(scripts)) > 1:
        assert severity(scripts, narrow) == "error"
    elif len({step for each in scripts for step in each} - {READ}) < 2:
        assert severity(scripts, narrow) != "error"
