"""The first and the second run of a one-file program, against what g++ takes to compile it with an empty kernel."""

import os
import re
import sys
import tempfile
from pathlib import Path

import numpy as np
from ratios import seconds, spread

from devicesim.native.build.toolchain import INCLUDE

EXAMPLE = Path(__file__).parents[1] / "examples/cpp/twice.asc"
ROUNDS = 5


def emptied(text: str) -> str:
    """As plain C++, with devicesim's headers for the toolkit's."""
    text = re.sub(r"(?ms)(__global__[^{]*\{).*?^\}", r"\1}", text)
    text = re.sub(r"__global__|__vector__|__cube__|__aicore__", "", text)
    text = text.replace("acl/acl.h", "devicesim/acl/acl.h").replace("kernel_operator.h", "devicesim/kernel/kernel.h")
    return re.sub(r"<<<.*?>>>", "", text)


def main(text: str) -> None:
    Path("empty.cpp").write_text(emptied(text))
    rows = []
    for number in range(ROUNDS + 1):  # the first builds devicesim's own libraries, once for all programs
        Path("main.asc").write_text("\n" * number + text)
        compiling = seconds("g++", "-std=gnu++20", "-D__NPU_ARCH__=2201", f"-I{INCLUDE}", "-c", "empty.cpp")
        runs = [seconds(sys.executable, "-m", "devicesim", "exec", "main.asc") for _ in range(2)]
        rows.append([compiling, *runs])
    times = np.array(rows[1:])
    for column, measure in enumerate(("clock", "processor")):
        compiling_times, first, second = times[:, :, column].T
        print(
            f"{measure} time: g++ {np.median(compiling_times):.2f} s; the first run {spread(first / compiling_times)} "
            f"times that, and the second {spread(second / compiling_times)}"
        )


if __name__ == "__main__":
    source = Path(sys.argv[1] if sys.argv[1:] else EXAMPLE).read_text()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(source)
