"""The "value" of an input in devicesim's own case files."""

import json

import pytest

from .test_readers import sweep


@pytest.mark.parametrize(
    ("dtype", "fits", "overflows"),
    [("float16", 65504, 70000), ("float32", 3e38, 1e39), ("bfloat16", 3e38, 1e39), ("int32", 2**31 - 1, 2**31)],
)
def test_a_value_that_overflows_its_dtype_is_refused(dtype, fits, overflows):
    cases = [
        {"inputs": [{"name": "x", "shape": [2], "dtype": dtype, "value": value}], "attributes": {"axes": [0]}}
        for value in (fits, overflows, [0, overflows])
    ]
    ran, _ = sweep(json.dumps({"operator": "ReduceMax", "cases": cases}), name="cases.json")
    good, *bad = ran.json["cases"]
    assert [each["status"] for each in (good, *bad)] == ["clean", "invalid", "invalid"]
    assert all(f"input x: its value is neither one {dtype} number" in each["message"] for each in bad)
