"""The pytest plugin: with --devicesim, `asc` is the emulator, and a test fails if its kernels have an error finding.

pytest loads this in every run, so nothing heavy is imported until the option is given.
"""

from typing import Any

import pytest

_MARKER = (
    "devicesim(expect=KIND or [KIND, ...], ignore=..., soc=NAME, seed=N, streams=N): "
    "the findings that this test's kernels must have, those that do not count, and the device to run them on"
)


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("devicesim", "Ascend NPU kernels on the devicesim emulator")
    group.addoption("--devicesim", action="store_true", help="provide asc, and fail tests whose kernels have an error")
    options: dict[str, dict[str, Any]] = {
        "soc": {"metavar": "NAME", "help": "a chip, or a TOML file of one; by default the test's own choice"},
        "seed": {"metavar": "N", "type": int, "help": "for junk and order"},
        "streams": {"metavar": "N", "type": int, "help": "each launch competes with N-1 copies of itself"},
        "strategy": {"metavar": "NAME", "help": "adversarial (default), random or exhaustive"},
        "engine": {"metavar": "NAME", "help": "local (default) or ray"},
        "work-limit": {"metavar": "N", "type": int, "help": "how long a loop may go on before it is a runaway"},
        "ignore": {
            "metavar": "KIND",
            "action": "append",
            "default": [],
            "help": "a kind of finding to ignore; repeats",
        },
        "strict": {"action": "store_true", "help": "fail on a warning too"},
    }
    for name, settings in options.items():
        group.addoption(f"--devicesim-{name}", **settings)


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    # A conftest.py may import asc, so this cannot wait for pytest_configure.
    if early_config.known_args_namespace.devicesim:
        from .programs.imports import provide_asc

        provide_asc()


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", _MARKER)
    if config.option.devicesim:
        from .report.pytest_checks import KernelChecks

        config.pluginmanager.register(KernelChecks(config))
