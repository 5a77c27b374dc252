"""What explaining one element costs beside the run, in CPU time and in memory. Needs g++."""

import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import numpy as np
from ratios import spread

import devicesim
from devicesim import asc
from devicesim.dtypes import Array

ROUNDS = 5
MOST_TIMES = 5
TILE = COLUMNS = 4096
HERE = Path(__file__).parent
ADD = devicesim.load_kernel(HERE / "kernels.cpp", "add", macros={"TILE": TILE})
RMS_NORM = devicesim.load_kernel(HERE / "registers.cpp", macros={"COLUMNS": COLUMNS})

Launched = tuple[devicesim.Device, Array]


def drawn(*shape: int) -> Array:
    return np.random.default_rng(shape).random(shape, np.float32)


def compiled(soc: str, kernel: Callable[..., None], *inputs: Array) -> Callable[[], Launched]:
    """On one block, so that all of the run is recorded."""

    def run() -> Launched:
        with devicesim.Device(soc, engine="local") as device:
            kernel(*inputs, output, len(output))
        return device, output

    output = np.zeros_like(inputs[0])
    return run


def built_in(name: str, inputs: dict[str, Array], attributes: dict[str, object]) -> Callable[[], Launched]:
    """Neither drawing its inputs nor its reference counts as part of the run."""
    operator = devicesim.load_operator(name)
    case = operator.case(inputs, attributes)

    def run() -> Launched:
        with devicesim.Device(engine="local") as device:
            call = devicesim.launch(operator, case, device.default_stream)
        return device, next(iter(call.outputs.values()))

    return run


def ratio(run: Callable[[], Launched]) -> float:
    """For the last element, which comes latest."""
    start = time.process_time()
    device, output = run()
    ran = time.process_time()
    assert any(note.startswith("reads") for step in device.explain(output, -1).steps for note in step.notes)
    return (time.process_time() - ran) / (ran - start)


@asc.jit
def doubled(x: asc.GlobalAddress, z: asc.GlobalAddress, tiles: int) -> None:
    x_gm, z_gm = asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x + asc.get_block_idx() * tiles * TILE)
    z_gm.set_global_buffer(z + asc.get_block_idx() * tiles * TILE)
    local = asc.LocalTensor(asc.float32, asc.TPosition.VECCALC, 0, TILE)
    for tile in range(tiles):
        asc.data_copy(local, x_gm[tile * TILE :], TILE)
        for _ in range(8):
            asc.pipe_barrier(asc.PipeID.PIPE_ALL)
            asc.add(local, local, local, TILE)
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        asc.data_copy(z_gm[tile * TILE :], local, TILE)
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)


def peaks_mib(blocks: int, tiles: int) -> tuple[float, float]:
    """The most that the run holds at once beside its tensors, and the same for explaining, which copies them."""
    x, z = drawn(blocks * tiles, TILE), np.zeros((blocks * tiles, TILE), np.float32)
    tracemalloc.start()
    with devicesim.Device("Ascend910B1", engine="local") as device:
        doubled[blocks](x, z, tiles)
    running = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    tracemalloc.start()
    device.explain(z, -1)
    explaining = tracemalloc.get_traced_memory()[1] - x.nbytes - z.nbytes
    tracemalloc.stop()
    return running / 2**20, explaining / 2**20


if __name__ == "__main__":
    runs = {
        "add in C++, 2,000 tiles on one block": compiled("Ascend910B1", ADD[1], drawn(2000, TILE), drawn(2000, TILE)),
        "RmsNorm in registers, 1,000 rows on one block": compiled(
            "Ascend950PR_9589", RMS_NORM[1], drawn(1000, COLUMNS), drawn(COLUMNS)
        ),
        "ReduceSum of 1,024 rows of 4,096": built_in("ReduceSum", {"x": drawn(1024, 4096)}, {"axes": [1]}),
        "ReduceSum of 4,096 columns of 1,024": built_in("ReduceSum", {"x": drawn(1024, 4096)}, {"axes": [0]}),
        "ReduceSum of 4 million into one, through the workspace": built_in(
            "ReduceSum", {"x": drawn(1 << 22)}, {"axes": [0]}
        ),
    }
    worst = 0.0
    for name, run in runs.items():
        ratios = np.array([ratio(run) for _ in range(1 + ROUNDS)][1:])
        worst = max(worst, float(np.median(ratios)))
        print(f"{name}: explaining costs {spread(ratios)} times the run")
    peaks = {size: peaks_mib(*size) for size in ((1, 100), (1, 400), (8, 100))}
    for (blocks, tiles), (running, explaining) in peaks.items():
        print(
            f"{blocks} x {tiles} tiles: {explaining:.0f} MiB beside a copy of the tensors; the run took {running:.0f}"
        )
    assert worst <= MOST_TIMES
    # It runs the launch again, and then records one block.
    assert peaks[8, 100][1] < peaks[8, 100][0] + peaks[1, 100][1]
