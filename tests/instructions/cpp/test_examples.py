"""The vector calls and the copies of C++, against the model. All of a chip's examples are compiled into one kernel."""

from pathlib import Path

import pytest

import devicesim
from tests.kit import A2, A950
from tests.native.conftest import build_cache  # noqa: F401

from ..harness import ARENA, Bench
from ..model import Memory
from . import arithmetic, ascend950, intrinsics, moves, uncommon

MODULES = (arithmetic, moves, ascend950, uncommon, intrinsics)
EXAMPLES = [each for module in MODULES for family in module.FAMILIES for each in family()]


class CppBench(Bench):
    def run(self, body):
        """`body` is a kernel and the number of one of its examples."""
        kernel, number = body
        unwritten = bytes(word in self._junk for word in range(0, ARENA, 8))
        with devicesim.Device(self.soc, engine="local") as device:
            kernel[1](self._before, self.after, self._outside, unwritten, number)
        return device.result()


def source_for(soc):
    chosen = {number: each for number, each in enumerate(EXAMPLES) if each.soc == soc}
    functions = [f"__aicore__ void Example{at}(GM_ADDR outside) {{ {each.code} }}" for at, each in chosen.items()]
    cases = [f"case {at}: return Example{at}(outside);" for at in chosen]
    return "\n".join([*functions, "__aicore__ void RunExample(int n, GM_ADDR outside) { switch (n) {", *cases, "} }\n"])


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    """Each is launched once, so that if it does not compile, it is not tried again for every example."""
    loaded = {}
    for soc in (A2, A950):
        folder = tmp_path_factory.mktemp(soc)
        (folder / "examples.inc").write_text(source_for(soc))
        source = Path(__file__).with_name("arena.cpp")
        loaded[soc] = devicesim.load_kernel(source, macros={"ARENA": ARENA}, include_dirs=[folder])
        CppBench(Memory(bytes(ARENA)), soc).check((loaded[soc], len(EXAMPLES)))
    return loaded


@pytest.mark.parametrize("number", range(len(EXAMPLES)), ids=[each.name for each in EXAMPLES])
def test_a_call_does_what_the_model_says(kernels, number):
    example = EXAMPLES[number]
    print(example.code)
    bench = CppBench(example.ub, example.soc, example.outside)
    before = bytes(bench.ub.data + bench.outside.data)
    example.effect()
    assert bench.ub.data + bench.outside.data != before, "the example would pass if the call did nothing"
    bench.check((kernels[example.soc], number))
