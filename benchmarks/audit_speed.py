"""How long `devicesim audit` takes as a command, on a whole tree and on single operators.

python benchmarks/audit_speed.py CLONE [OP_DIR...]
"""

import argparse
import contextlib
import os
import subprocess
import sys
import time

import psutil


def measure(*words: str) -> tuple[float, float, int]:
    """Wall seconds, CPU seconds, and the most MiB that it held with its workers."""
    before, start, peak = os.times(), time.perf_counter(), 0
    command = psutil.Popen([sys.executable, "-m", "devicesim", "audit", *words], stdout=subprocess.DEVNULL)
    while command.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in [command, *command.children()]))
        time.sleep(0.05)
    if command.returncode == 2:
        raise SystemExit(2)
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return time.perf_counter() - start, cpu, peak >> 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clone")
    parser.add_argument("operators", nargs="*", metavar="OP_DIR")
    options = parser.parse_args()
    whole = measure(options.clone)
    rows = {"the whole tree": whole} | {each: measure(options.clone, "--only", each) for each in options.operators}
    for name, (wall, cpu, memory) in rows.items():
        print(f"{name:45}{wall:6.1f} s wall {cpu:6.1f} s CPU {memory:5} MiB {cpu / whole[1]:6.1%} of the tree's CPU")


if __name__ == "__main__":
    main()
