"""Two defects of upstream's FirstAxisWorkspace template (keys 4xx), which the fix of the deadlock left alone."""

import functools
from collections.abc import Iterator
from dataclasses import replace

from devicesim import asc
from devicesim.asc import Int, LocalTensor
from devicesim.operators import Operator, Variant
from devicesim.tiling import SYSTEM_WORKSPACE

from ..kernel_tools import FLOAT
from .by_rows import SummingInWorkspace, first_axis_workspace
from .tiling import KEY_DIGITS, FirstAxisWorkspace


class FirstAxisWorkspaceWithoutSlots(FirstAxisWorkspace):
    def workspace_bytes(self) -> int:
        return SYSTEM_WORKSPACE + FLOAT * self.shared_floats()


class AddingWholeRows(SummingInWorkspace):
    def sum_own_rows(self, of_variance: bool) -> None:
        self._of_variance = of_variance
        super().sum_own_rows(of_variance)

    def accumulate(self, partial: asc.GlobalTensor, terms: Iterator[LocalTensor], width: Int) -> None:
        super().accumulate(partial, terms, self.stats.tiling.cAlignV if self._of_variance else width)


def _with_short_workspace(operator: Operator) -> Operator:
    templates = [FirstAxisWorkspaceWithoutSlots if each is FirstAxisWorkspace else each for each in operator.templates]
    return replace(operator, templates=templates)


def _with_overlong_add(operator: Operator) -> Operator:
    kernels = {
        FirstAxisWorkspace.keys + digit: functools.partial(first_axis_workspace, dtype, kernel=AddingWholeRows)
        for dtype, digit in KEY_DIGITS.items()
    }
    return replace(operator, kernels={**operator.kernels, **kernels})


SHORT_WORKSPACE = Variant(
    "short-workspace", "keys 4xx ask for a workspace with no room for the cores' count slots", _with_short_workspace
)
OVERLONG_ADD = Variant(
    "overlong-add", "keys 4xx add a whole row's length for each chunk of the variance", _with_overlong_add
)
