"""The tables of the instruction set, what is generated from them, and the shape of the package."""

import ast
import graphlib
import importlib.util
import inspect

import numpy as np
import pytest

from devicesim import asc
from devicesim.core import calls
from devicesim.isa import memories
from devicesim.isa.generate import generated
from devicesim.isa.instructions import FAMILIES
from devicesim.isa.pipes import MTE2, MTE3
from devicesim.native.execution.launch_calls import LaunchCalls
from devicesim.native.execution.pointers import Pointers
from devicesim.native.execution.registers.handlers import VectorFunctions
from devicesim.native.execution.scalar_access import ScalarAccess
from devicesim.native.execution.threads.handlers import SimtCalls
from tests.kit import ROOT, kinds, launch


def test_the_generated_files_are_fresh():
    stale = [path.name for path, text in generated().items() if path.read_text("utf-8") != text]
    assert stale == [], "run python -m devicesim.isa.generate"


@pytest.mark.parametrize("family", FAMILIES)
def test_each_row_has_one_handler_that_takes_its_fields(family):
    compiled = LaunchCalls, ScalarAccess, Pointers, VectorFunctions, SimtCalls
    homes = compiled if family in ("compiled", "simt") else (*calls.FAMILIES, *calls.large_families())
    for row in FAMILIES[family]:
        (handler,) = {getattr(home, row.name) for home in homes if inspect.isfunction(getattr(home, row.name, None))}
        assert [*inspect.signature(handler).parameters][1:] == [*row.fields], row.name


@asc.jit
def through_spare_memory(x, y, ordered: asc.ConstExpr[bool]):
    source, target, queue = asc.GlobalTensor(), asc.GlobalTensor(), asc.TQueBind(asc.TPosition.SPM, asc.TPosition.GM, 1)
    source.set_global_buffer(x)
    target.set_global_buffer(y)
    asc.TPipe().init_buffer(queue, 1, 64)
    tile = queue.alloc_tensor(x.dtype)
    asc.data_copy(tile, source, 8)
    if ordered:
        queue.enque(tile)
        tile = queue.deque(x.dtype)
    asc.data_copy(target, tile, 8)
    queue.free_tensor(tile)


def test_a_new_memory_is_a_row(monkeypatch):
    position = asc.TPosition.SPM
    memory = memories.Memory("SPARE", -9, (position,), on_cube_core=False, alignment=64, sizes={2201: 32 << 10})
    monkeypatch.setitem(memories.MEMORIES, memory.number, memory)
    monkeypatch.setitem(memories.ROUTES, (position, asc.TPosition.GM), memories.Route(position, MTE2, MTE3))
    x, y = np.arange(8, dtype=np.float32), np.zeros(8, np.float32)
    assert (kinds(launch(through_spare_memory, 1, x, y, True)), y.tolist()) == ([], x.tolist())
    assert kinds(launch(through_spare_memory, 1, x, y, False)) == ["pipe-hazard"]


def _run_time_imports(node):
    """Those within functions too."""
    if isinstance(node, ast.ImportFrom):
        yield node
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from _run_time_imports(child)


def test_no_imports_go_in_a_circle():
    files = {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in ROOT.glob("devicesim/**/*.py")}
    modules = {name.removesuffix(".__init__") for name in files}
    graph = {}
    for name, path in files.items():
        needed = graph[name.removesuffix(".__init__")] = set()
        for node in _run_time_imports(ast.parse(path.read_text("utf-8"))):
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), name.rpartition(".")[0])
            needed |= {f"{base}.{each.name}" if f"{base}.{each.name}" in modules else base for each in node.names}
    assert len([*graphlib.TopologicalSorter(graph).static_order()]) > len(files)
