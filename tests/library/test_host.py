"""The sizes that the host is given, and that a kernel which is given them has enough."""

from pathlib import Path

import pytest

from devicesim.core.vector.scratch import need_of_pieces
from devicesim.dtypes import float16, float32
from devicesim.isa.library import ROUTINES
from tests.kit import A2, A950, cli_process

# What the toolkit's own functions give.
ON_THE_910B = {
    "Tanh": (16384, 1024),
    "Tanh's factor": (4, 0),
    "Sin": (24576, 768),
    "Sin, reusing": (16384, 512),
    "Power": (41216, 1536),
    "Round": (4096, 256),
    "ReduceSum": (6656, 6656),
    "Broadcast": (10752, 3584),
    "LayerNorm": (18624, 960),
    "SoftMax": (16512, 688),
    "TopK by radix": (16384, 16384),
    "rows of a round, and of the last": (16, 8),
    "whether RmsNorm fits": (0, 1),
    "its row and its rounds": (60, 24),
}
# The toolkit gives no figure there for Round or for this Broadcast, and the second leaves its results alone.
ON_THE_950 = {"Power": (24576, 24576), "Round": (0, 0), "Broadcast": (6656, 6656), "SoftMax": (16512, 11488)}


@pytest.mark.parametrize(("soc", "changes"), [(A2, {}), pytest.param(A950, ON_THE_950, marks=pytest.mark.slow)])
def test_the_host_gets_the_toolkits_figures(soc, changes):
    ran = cli_process("exec", "--soc", soc, Path(__file__).with_name("host.cpp"))
    lines = (line.split(": ") for line in ran.out.splitlines())
    assert {name: tuple(map(int, figures.split())) for name, figures in lines} == ON_THE_910B | changes, ran.err


@pytest.mark.parametrize("name", [name for name, row in ROUTINES.items() if any(row.temporaries)])
def test_the_least_that_the_host_is_told_will_do(name):
    for dtype, reuse in ((float16, False), (float32, False), (float32, True)):
        # Axpy's query goes by its source, which is float16 whenever it uses scratch.
        asked = ROUTINES[name].asks(1, 2 if name == "Axpy" else dtype.size, reuse).least
        assert need_of_pieces(ROUTINES[name], dtype, 1, reuse).needed <= asked
