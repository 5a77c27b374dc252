"""How a sweep scales: throughput with one worker and with two, and the driver's own time and memory a case."""

import json
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import asdict
from pathlib import Path

from devicesim import load_chip
from devicesim.report.progress import Standing
from devicesim.sweeps.settings import SweepSettings
from devicesim.sweeps.store import Store
from devicesim.sweeps.sweep import Sweep

ROWS_A_FILE = 1000
HEADER = "testcase_name,op_name,input_shapes,input_dtypes,attributes,input_data_ranges\n"


def write_cases(folder: Path, count: int, size: int) -> None:
    for first in range(0, count, ROWS_A_FILE):
        numbers = range(first, min(count, first + ROWS_A_FILE))
        rows = (f'c{n},dot,"(({size + n % 7},), ({size + n % 7},))",float32,,"((0, {n + 1}),)"\n' for n in numbers)
        (folder / f"{first}.csv").write_text(HEADER + "".join(rows))


def measure(count: int, size: int, workers: int) -> dict[str, float]:
    """One sweep of TTK rows. Throughput is taken over the last three quarters, when every worker has started."""
    with tempfile.TemporaryDirectory() as name:
        write_cases(folder := Path(name), count, size)
        chip = load_chip("Ascend950PR_950z")
        settings = SweepSettings([name], name, {chip.name: asdict(chip)}, [0])
        sweep = Sweep(settings, "ray", workers, None, planned=False)
        from devicesim_cluster.connection import connect

        connect(None)
        steady: list[tuple[float, int]] = []

        def progress(standing: Standing) -> None:
            if standing.done >= count // 4:
                steady[1:] = [(time.perf_counter(), standing.done)]

        cpu = time.process_time()
        assert sweep.run(Store.create(folder / "r.sqlite", asdict(settings)), progress)["statuses"] == {"clean": count}
        (start, first), (stop, last) = steady
        return {
            "rate": (last - first) / (stop - start),
            "driver_ms": (time.process_time() - cpu) / count * 1e3,
            "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
        }


def in_fresh_process(*arguments: int) -> dict[str, float]:
    figures: dict[str, float] = json.loads(subprocess.check_output([sys.executable, __file__, *map(str, arguments)]))
    return figures


def main() -> None:
    one, two = (in_fresh_process(600, 65536, workers)["rate"] for workers in (1, 2))
    print(f"1 worker {one:.0f} cases/s, 2 workers {two:.0f}: {two / one:.2f} times")
    few, many = (in_fresh_process(count, 1, 2) for count in (10_000, 100_000))
    print(f"the driver's CPU time a case: {few['driver_ms']:.2f} ms of 10,000, {many['driver_ms']:.2f} ms of 100,000")
    small, large = few["peak_mb"], many["peak_mb"]
    print(f"its peak memory: {small:.0f} MB and {large:.0f} MB: {large / small:.2f} times")


if __name__ == "__main__":
    if sys.argv[1:]:
        print(json.dumps(measure(*map(int, sys.argv[1:]))))
    else:
        main()
