"""A build is never stale, its cache is private and bounded, and a fault of the machine is not blamed on the source."""

import os
import shutil
import signal
import stat
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

import devicesim
from devicesim.native.build import cache
from tests.engines.test_processes import wait_until
from tests.kit import cli, cli_process, command
from tests.native.twice import GOLDEN, KERNEL, OPTIONS, factor, write, write_tree

pytestmark = pytest.mark.slow

RUN = ("run", "math/twice", "--input", "x=8", *OPTIONS)
SWEEP = ("sweep", "math/twice", "cases.json", *OPTIONS)


@pytest.fixture(autouse=True)
def _forget_modules():
    yield
    sys.modules.pop("constants", None)


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DEVICESIM_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache/cpp"


def built_factor(source="k/twice.cpp", **options):
    y = np.zeros(8, np.float32)
    with devicesim.Device(engine="local"):
        devicesim.load_kernel(source, **options)[1](np.ones(8, np.float32), y, None, None)
    return y[0]


def compiler(monkeypatch, before="", after=""):
    """A g++ that runs these lines of shell around the real one."""
    Path("cxx").write_text(f'#!/bin/sh\n{before}\n{shutil.which("g++")} "$@" || exit\n{after}\n')
    Path("cxx").chmod(0o755)
    monkeypatch.setenv("DEVICESIM_CXX", str(Path("cxx").absolute()))


@pytest.mark.parametrize("folder", ["算子\u3000副本\xa0a\\b\\ c", "#$$x:'\"y\t\n;", os.fsdecode("副本".encode("gbk"))])
def test_an_edit_is_seen_in_a_folder_of_any_name(folder):
    write({"twice.cpp": KERNEL, "factor.h": factor(2)}, folder)
    assert built_factor(f"{folder}/twice.cpp") == 2
    write({"factor.h": factor(3)}, folder)
    assert built_factor(f"{folder}/twice.cpp") == 3
    with devicesim.Device(engine="local") as device:
        devicesim.load_kernel(f"{folder}/twice.cpp")[1](np.ones(4, np.float32), np.ones(8, np.float32), None, None)
    assert device.result().findings[0].sites[0].file == str(Path(folder, "twice.cpp").resolve())


def test_an_operator_runs_in_a_folder_named_in_gbk():
    write_tree(folder := os.fsdecode("副本".encode("gbk")))
    ran = cli_process(*RUN, *GOLDEN, "--report", "r.html", cwd=folder)
    assert (ran.status, "outputs match the reference" in ran.out) == (0, True)


@pytest.mark.parametrize("include", ['#include "factor.h"', '#define NAME "factor.h"\n#include NAME'])
def test_a_new_header_that_shadows_another_is_seen(include):
    write({"k/twice.cpp": KERNEL.replace('#include "factor.h"', '#include "sub/outer.h"'), "k/sub/outer.h": include})
    for value, place in enumerate(("last", "first", "k/sub"), 2):
        write({f"{place}/factor.h": factor(value)})
        assert built_factor(include_dirs=["first", "last"]) == value


def test_a_header_that_is_only_asked_for_is_seen():
    asking = '#if __has_include("fast.h")\n#define FACTOR 3\n#endif\n'
    write({"k/twice.cpp": KERNEL, "k/factor.h": asking + factor(2)})
    assert built_factor() == 2
    write({"k/fast.h": ""})
    assert built_factor() == 3


@pytest.mark.parametrize("variable", ["CPATH", "CPLUS_INCLUDE_PATH"])
def test_include_paths_from_the_environment_count(variable, monkeypatch):
    write({"k/twice.cpp": KERNEL, "one/factor.h": factor(2), "other/factor.h": factor(4)})
    monkeypatch.setenv(variable, "one")
    assert built_factor() == 2
    write({"one/factor.h": factor(3)})
    assert built_factor() == 3
    monkeypatch.setenv(variable, "other")
    assert built_factor() == 4


@pytest.mark.parametrize("saved", ["inc/factor.h", "k/factor.h"])
def test_a_file_that_is_saved_during_the_build_is_compiled_again(saved, monkeypatch):
    write({"k/twice.cpp": KERNEL, "inc/factor.h": factor(2), "edit": factor(3)})
    compiler(monkeypatch, after=f"[ ! -f edit ] || mv edit {saved}")
    assert [built_factor(include_dirs=["inc"]) for _ in range(2)] == [3, 3]


def test_the_build_files_macros_are_used():
    write_tree()
    cmake, config = "math/twice/op_kernel/CMakeLists.txt", "scripts/kernel/binary_config/ascendc_config.json"
    forms = [
        (cmake, 'add_kernel_sources(OPTIONS "--cce-x" "-DFACTOR=3")', 1),
        (cmake, "add_kernel_sources(COMPUTE_UNITS ascend910b OPTIONS -DFACTOR=3)", 0),
        (cmake, "set(N 3)\nlist(APPEND O -DFACTOR=${N})\nadd_ops_compile_options(OP_NAME Twice OPTIONS ${O})", 1),
        (cmake, "add_ops_compile_options(OP_NAME Other OPTIONS -DFACTOR=3)  # add_definitions(-DFACTOR=3)", 0),
        (cmake, 'if(ASCEND_COMPUTE_UNIT STREQUAL "ascend950")\nadd_compile_definitions(FACTOR=3)\nendif()', 1),
        (cmake, 'option(FAST "" OFF)\nif(NOT (FAST OR X))\nelse()\nadd_definitions(-DFACTOR=3)\nendif()', 0),
        (config, '[{"name": "Twice", "compile_options": {"ascend950": ["-DFACTOR=3"]}}]', 1),
    ]
    for file, text, status in forms:
        write({file: text})
        assert cli(*RUN, *GOLDEN).status == status, text


def test_a_resumed_sweep_rests_on_all_that_was_read():
    write_tree()
    write({"golden.py": Path("golden.py").read_text() + "\nTABLE = open('table.txt').read()\n", "table.txt": "1"})
    assert cli(*SWEEP, *GOLDEN, "--resume", "r.sqlite").status == 0
    edits = {
        "common/inc/factor.h": "has changed",
        "constants.py": "has changed",
        "table.txt": "has changed",
        "math/twice/op_kernel/factor.h": "is new",
        "math/twice/op_host/more.cpp": "is new",
        "math/twice/CMakeLists.txt": "is new",
    }
    for name, change in edits.items():
        before = Path(name).read_text() if Path(name).exists() else None
        write({name: (before or "") + "\n"})
        ran = cli("sweep", "--resume", "r.sqlite", "--engine", "local")
        assert (ran.status, f"{name} {change}" in ran.err) == (2, True), ran.err
        Path(name).unlink() if before is None else write({name: before})
    write({"notes.txt": "", "math/twice/README.md": "", "out/report.txt": ""})
    assert cli("sweep", "--resume", "r.sqlite", "--engine", "local").status == 0


def test_values_that_are_not_compared_never_look_fixed_or_passed():
    write_tree()
    write({"common/inc/factor.h": factor(3), "silent.py": "def twice(x):\n    2 * x\n"})
    assert cli(*SWEEP, *GOLDEN, "--results", "old.sqlite").status == 1
    reports = [word for suffix in ("xml", "csv", "sarif", "html") for word in ("--report", f"r.{suffix}")]
    ran = cli(*SWEEP, "--baseline", "old.sqlite", "--strict", "--json", *reports)
    changes = ran.json["summary"]["baseline"]
    assert (ran.status, len(changes["no_longer_judged"]), changes["fixed"]) == (3, 2, [])
    assert [each["compared"] for each in ran.json["cases"]] == [False, False]
    assert all("values were not compared" in Path(name).read_text() for name in reports[1::2])
    assert 'errors="2"' in Path("r.xml").read_text()
    assert [cli(*RUN, *words).status for words in ([], ["--strict"], ["--strict", "--golden", "silent.py:twice"])] == [
        0,
        3,
        3,
    ]


def test_a_golden_may_be_a_function():
    write_tree()
    for times, status in ((2, "clean"), (3, "findings")):
        operator = devicesim.load_operator("math/twice", outputs={"y": "8"}, golden=lambda x, times=times: times * x)
        result = devicesim.run(operator, operator.case({"x": "8"}), engine="local")
        assert (result.status, result.compared) == (status, True)


def test_a_damaged_entry_is_built_again(own_cache):
    write({"k/twice.cpp": KERNEL, "k/factor.h": factor(7)})
    assert built_factor() == 7
    for suffix in {each.suffix for each in own_cache.iterdir()}:
        for entry in own_cache.glob(f"*{suffix}"):
            half = entry.read_bytes()[: entry.stat().st_size // 2]
            entry.unlink()  # a library that is loaded must not be cut
            entry.write_bytes(half)
        assert built_factor() == 7, suffix


def test_the_cache_is_private_and_bounded_and_spares_other_files(own_cache, monkeypatch):
    write({"k/twice.cpp": KERNEL, "k/factor.h": factor(2), own_cache / "mine.cpp": "", own_cache / ("0" * 32): "old"})
    own_cache.chmod(0o755)
    built_factor()
    first = set(own_cache.iterdir())
    assert not any(
        stat.S_IMODE(each.stat().st_mode) & 0o077
        for each in (own_cache, *own_cache.glob("*.??*"))
        if each.stem != "mine"
    )
    for each in first:
        os.utime(each, (time.time() - 3600,) * 2)
    monkeypatch.setenv("DEVICESIM_CACHE_MIB", "0")
    write({"k/factor.h": factor(3)})
    assert built_factor() == 3
    assert [each.name for each in own_cache.iterdir() if each.stat().st_mtime < time.time() - 1800] == ["mine.cpp"]


def test_a_cache_of_another_user_is_not_used(own_cache, monkeypatch):
    write_tree()
    own_cache.mkdir(parents=True)
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    ran = cli(*RUN)
    assert (ran.status, "belongs to another user" in ran.err) == (3, True)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("kill -9 $$", "g++ was killed"),
        ("echo 'g++: fatal error: Killed signal terminated program cc1plus' >&2; exit 1", "Killed signal"),
        ("echo 'a.h:1:1: fatal error: error writing to /x.s: No space left on device' >&2; exit 1", "No space left"),
    ],
)
def test_a_fault_of_the_machine_is_no_compile_error(fault, cause, monkeypatch):
    write_tree()
    compiler(monkeypatch, before=fault)
    ran = cli(*RUN)
    assert (ran.status, cause in ran.err, "does not compile" in ran.err) == (3, True, False)


def test_a_cache_that_cannot_be_written_is_named(monkeypatch):
    write_tree()
    monkeypatch.setenv("DEVICESIM_CACHE", "/proc/devicesim")
    ran = cli(*RUN)
    assert (ran.status, "cannot write to the build cache" in ran.err) == (3, True)


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_no_compiler_or_draft_outlives_the_command(number, status, own_cache, monkeypatch):
    write_tree()
    compiler(monkeypatch, before="sleep 600 & echo $! > started.new; mv started.new started; wait")
    with subprocess.Popen(command(*RUN, "--report", "r.json")) as process:
        wait_until(Path("started").exists)
        worker = psutil.Process(int(Path("started").read_text()))
        process.send_signal(number)
    assert process.returncode == status
    wait_until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
    wait_until(lambda: not list(own_cache.iterdir()))
    assert Path("r.json").exists() == (number == signal.SIGINT)


def test_the_kernel_language_is_parsed_once_for_all_kernels(own_cache, monkeypatch):
    compiler(monkeypatch, before='case "$*" in *cpp-output*) cat > given; exec < given; esac')
    for value in (2, 3):
        write({f"k{value}/twice.cpp": KERNEL, f"k{value}/factor.h": factor(value)})
        assert built_factor(f"k{value}/twice.cpp", macros={f"OTHER_{at}": 1 for at in range(value)}) == value
        assert "class TPipe" not in Path("given").read_text()
    assert len(list(own_cache.glob("*.gch"))) == 1


def test_a_precompiled_header_that_the_compiler_rejects_is_done_without(own_cache, monkeypatch):
    write({"k/twice.cpp": KERNEL, "k/factor.h": factor(2)})
    compiler(monkeypatch, after='case "$*" in *c++-header*) for last; do :; done; echo of another > "$last"; esac')
    assert built_factor() == 2


def test_a_large_product_is_read_once_and_damage_to_it_still_shows(monkeypatch):
    data, reads = bytes(9 << 20), []
    monkeypatch.setattr(cache, "file_digest", lambda path, read=cache.file_digest: reads.append(path) or read(path))
    paths = {cache.stored(data, ".gch") for _ in range(4)}
    assert len(reads) <= 1
    (path,) = paths
    with path.open("r+b") as file:
        file.write(b"x")
    assert cache.stored(data, ".gch").read_bytes() == data
    path.unlink()
