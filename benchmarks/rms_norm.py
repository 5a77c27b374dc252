"""One large launch of RmsNorm in float16, without its inputs and its reference: on each engine, and its memory."""

import os
import subprocess
import sys
import tempfile
import time
import tracemalloc

import numpy as np
import psutil
from ratios import spread

import devicesim
from devicesim import Device, Status, asc

SOC, COLUMNS = "Ascend950DT_950x", 4096
MB = 1e6


def launch(rows: int, engine: str = "local", traced: bool = False) -> float:
    """Its seconds, or if `traced` the most memory that it held, with its inputs."""
    operator = devicesim.load_operator("RmsNorm")
    x = np.random.default_rng(0).standard_normal((rows, COLUMNS), np.float32).astype(np.float16)
    case = operator.case({"x": x, "gamma": np.ones(COLUMNS, np.float16)})
    device = Device(SOC, engine=engine)
    if traced:
        tracemalloc.start()
    start = time.perf_counter()
    call = devicesim.launch(operator, case, device.default_stream)
    device.synchronize()
    figure = tracemalloc.get_traced_memory()[1] + x.nbytes if traced else time.perf_counter() - start
    tracemalloc.stop()
    assert not call.check()
    assert device.result().status is Status.CLEAN
    return figure


@asc.jit
def weigh_actor(tensor: asc.GlobalAddress, megabytes: asc.GlobalAddress) -> None:
    source, target = asc.GlobalTensor(), asc.GlobalTensor()
    source.set_global_buffer(tensor)
    target.set_global_buffer(megabytes)
    target.set_value(0, source.get_value(0) + psutil.Process().memory_info().rss / MB)


def actor_megabytes(tensor_bytes: int) -> float:
    """While it reads one element of a tensor."""
    megabytes = np.zeros(1, np.float32)
    with Device(SOC, engine="ray"):
        weigh_actor[1](np.ones(tensor_bytes // 4, np.float32), megabytes)
    return float(megabytes[0]) - 1


def cluster(*words: str) -> None:
    subprocess.run([sys.executable, "-m", "devicesim", "cluster", *words], check=True, stdout=subprocess.DEVNULL)


def report() -> None:
    tensors, peak = 2 * 4096 * COLUMNS * 2, launch(4096, traced=True)
    print(f"RmsNorm 4096 x {COLUMNS}: a peak of {peak / MB:.0f} MB, {peak / tensors:.1f} times its tensors")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DEVICESIM_RUNTIME_DIR"] = folder
        cluster("up", "--soc", SOC)
        try:
            launch(8, "ray")
            small, large = actor_megabytes(1 << 20), actor_megabytes(1 << 30)
            rounds = [(launch(410), launch(4096), launch(4096, "ray")) for _ in range(11)]
        finally:
            if ray := sys.modules.get("ray"):
                ray.shutdown()  # Ray ends a process a minute after its cluster has gone
            cluster("down")
    tenth, local, actors = np.transpose(rounds)
    print(f"  local engine {np.median(local):.2f} s, {spread(local / tenth)} times a tenth of the rows")
    print(f"  warm Ray {np.median(actors):.2f} s, {spread(local / actors)} times faster, on {psutil.cpu_count()} cores")
    print(f"  an actor has {small:.0f} MB beside a tensor of 1 MiB, and {large / small:.2f} times that beside 1 GiB")
