"""How long the deadlock repro takes as a command: on each engine, cold and on a warm cluster."""

import os
import subprocess
import sys
import tempfile
import time

SMALL, LARGE = "Ascend950PR_950z", "Ascend950PR_9589"


def seconds(*words: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "devicesim", *words], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def repro(soc: str, *words: str, times: int = 3) -> float:
    """The median."""
    return sorted(seconds("repro", "syncall-deadlock", "--soc", soc, *words) for _ in range(times))[times // 2]


def main() -> None:
    for soc in (SMALL, LARGE):
        local, cold = repro(soc, "--engine", "local"), repro(soc)
        try:
            seconds("cluster", "up", "--soc", soc)
            warm = repro(soc)
        finally:
            seconds("cluster", "down")
        print(
            f"{soc}: local engine {local:.1f} s; Ray cold {cold:.1f} s ({cold / local:.1f} times); "
            f"Ray warm {warm:.1f} s ({warm / local:.1f} times)"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DEVICESIM_RUNTIME_DIR"] = folder
        os.chdir(folder)
        main()
