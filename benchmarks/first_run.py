"""An operator's first run as a command, against an earlier revision's. Usage: first_run.py [OPS_NN_CHECKOUT]"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from ratios import seconds, spread

REPOSITORY = Path(__file__).parents[1]
BASELINE = "8eaca2a"  # the last release
ROUNDS = 3
EXAMPLE, EXAMPLE_INPUTS = REPOSITORY / "examples/cpp/row_center", "x=40x256"
OF_OPS_NN = {
    "activation/fatrelu_mul": "input=40x256 threshold=1",
    "activation/squared_relu": "input=40x256",
    "activation/swi_glu": "x=40x256",
    "experimental/loss/huber_loss": "predictions=40x256 targets=40x256",
    "experimental/loss/l2_loss": "x=40x256",
    "loss/logit": "input=40x256",
    "norm/add_layer_norm": "x1=40x256 x2=40x256 gamma=256 beta=256",
    "norm/rms_norm": "x=40x256 gamma=256",
}


def install_baseline(scratch: Path) -> Path:
    source, target = scratch / "source.tar", scratch / "baseline"
    subprocess.run(["git", "-C", REPOSITORY, "archive", "--prefix=source/", "-o", source, BASELINE], check=True)
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", target, source], check=True)
    return target


def first_run(package: Path, cache: str, folder: Path, inputs: str) -> tuple[float, float]:
    words = [word for each in inputs.split() for word in ("--input", f"{each}:float32")]
    os.environ.update(PYTHONPATH=str(package), DEVICESIM_CACHE=cache)
    command = sys.executable, "-m", "devicesim", "run", folder, *words, "--soc", "Ascend910B1", "--engine", "local"
    return seconds(*command, statuses=(0, 1))  # a verdict


def main(operators: dict[Path, str], scratch: Path) -> None:
    packages = install_baseline(scratch), REPOSITORY
    ratios: dict[str, list[np.ndarray]] = {"with an empty cache": [], "after other operators": []}

    def compare(kind: str, caches: list[str], folder: Path) -> None:
        then, now = (first_run(*each, folder, operators[folder]) for each in zip(packages, caches, strict=True))
        ratios[kind].append(np.divide(now, then))
        print(f"{folder.name}, {kind}: {now[0]:.1f} s against {then[0]:.1f}", flush=True)

    def empty_caches() -> list[str]:
        return [tempfile.mkdtemp(dir=scratch) for _ in packages]

    for folder in operators:
        compare("with an empty cache", empty_caches(), folder)
    other = shutil.copytree(EXAMPLE, scratch / EXAMPLE.name)
    for _ in range(ROUNDS):
        caches = empty_caches()
        for package, cache in zip(packages, caches, strict=True):
            first_run(package, cache, other, EXAMPLE_INPUTS)
        for folder in operators:
            compare("after other operators", caches, folder)
    for kind, rows in ratios.items():
        clock, processor = np.array(rows).T
        print(f"{kind}: {spread(clock)} times the baseline by the clock, and {spread(processor)} in processor time")


if __name__ == "__main__":
    upstream = {Path(top, name).resolve(): each for top in sys.argv[1:2] for name, each in OF_OPS_NN.items()}
    with tempfile.TemporaryDirectory() as temporary:
        os.chdir(temporary)
        main(upstream or {EXAMPLE: EXAMPLE_INPUTS}, Path(temporary))
