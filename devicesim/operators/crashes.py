"""Telling a crash of an operator's host code from its refusal of a case."""

import re

from ..errors import InputError

# Some faults come back as text: a setter given a bad value, and a field that the struct lacks.
_FAULTS = re.compile(r"(^|rejects this case: )(set_\w+ failed|unknown field of)")


class HostCodeError(InputError):
    """The operator's tiling, shape inference, draw or reference is at fault, and not the case."""


class NotBuiltError(InputError):
    """The operator's sources do not compile."""


def is_crash(refusal: Exception | str) -> bool:
    """For an error, or the `failure` of a tiling."""
    return isinstance(refusal, HostCodeError) or bool(_FAULTS.search(str(refusal)))


def is_rejection(error: Exception) -> bool:
    """Whether the operator merely does not take the case."""
    return isinstance(error, InputError) and not isinstance(error, NotBuiltError) and not is_crash(error)
