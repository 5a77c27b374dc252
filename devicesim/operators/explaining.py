"""`--explain`: the element that is asked about, or else the worst of a mismatch."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..cases.case import Case
from ..dtypes import Array, DataType
from ..errors import DevicesimError, InputError, unknown
from ..explanations.explanation import Explanation
from ..host.indices import flat_index
from .invocation import Invocation

_ELEMENT = re.compile(r"\s*([\w.]+)\s*(?:\[([-+\d\s,]*)\])?\s*")


class Element(NamedTuple):
    output: str
    flat: int


def element_named(text: str, case: Case) -> Element:
    match = _ELEMENT.fullmatch(text)
    words = [each.strip() for each in match[2].split(",")] if match and (match[2] or "").strip() else []
    if not match or not all(re.fullmatch(r"[-+]?\d{1,18}", each) for each in words):
        raise InputError(f"--explain {text!r:.60}: expected an output and an index, as in 'y[3,5]'")
    if match[1] not in case.outputs:
        raise unknown("output", match[1], list(case.outputs))
    return Element(match[1], flat_index(match[1], case.outputs[match[1]].shape, [*map(int, words)]))


def worst_element(call: Invocation) -> Element | None:
    return next((Element(name, each.worst) for name, each in call.verdicts.items() if not each.passed), None)


def explained(call: Invocation, element: Element, expected: Mapping[str, Array]) -> Explanation:
    """Whatever goes wrong here leaves the verdict as it is."""
    name, flat = element
    array = call.outputs[name]
    index = [int(each) for each in np.unravel_index(flat, array.shape)]
    try:
        explanation = call.stream.device.explain(array, index, name=name)
    except Exception as error:
        why = str(error) if isinstance(error, DevicesimError) else f"devicesim has failed, with {error!r:.200}"
        return Explanation(f"{name}{index}", notes=(f"it could not be followed: {why}",))
    if name not in expected or flat >= expected[name].size:
        return explanation
    wanted = expected[name].flat[flat]
    whole = DataType.of(array.dtype).integral and float(wanted).is_integer()
    return replace(explanation, expected=int(wanted) if whole else float(wanted))
