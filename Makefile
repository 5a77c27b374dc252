PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
HEADERS := devicesim/native/include/devicesim
# All C++ must compile file by file with no warning, and all that is not generated is formatted.
FORMATTED := $(shell find devicesim/native -name isa -prune -o -name '*.h' -print -o -name '*.cpp' -print)
ALONE := $(FORMATTED) $(wildcard $(HEADERS)/isa/*.h)

.PHONY: demo torch test test-slow test-oldest-ray smoke format lint benchmarks clean

demo: $(VENV)/.installed
	$(BIN)/devicesim repro syncall-deadlock --soc Ascend950PR_950z

# The tests that need torch skip without it, so that nobody has to download it to run the rest.
torch: $(VENV)/.torch

test: $(VENV)/.test
	$(BIN)/pytest -n 2 --dist loadfile -m "not slow"

test-slow: $(VENV)/.test
	$(BIN)/pytest -m slow

# The oldest Ray that pyproject.toml allows goes before the usual one on the path.
OLDEST_RAY := $(shell sed -n 's/.*"ray>=\([0-9.]*\),.*/\1/p' pyproject.toml)
test-oldest-ray: $(VENV)/.test
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps --upgrade --target build/oldest-ray 'ray==$(OLDEST_RAY)'
	PYTHONPATH=$(CURDIR)/build/oldest-ray $(BIN)/pytest tests/engines/test_processes.py tests/sweeps/test_failures.py \
		tests/native/test_directories.py::test_workers_on_ray_share_each_build

smoke: $(VENV)/.installed
	rm -rf build/smoke
	$(BIN)/devicesim sweep smoke --results build/smoke/results.sqlite --report build/smoke/junit.xml

format:
	clang-format -i $(FORMATTED)

lint: $(VENV)/.lint
	clang-format --dry-run -Werror $(FORMATTED)
	echo $(ALONE) | xargs -n 1 -P 2 g++ -std=gnu++20 -Wall -Werror -fsyntax-only -D__NPU_ARCH__=3510 -xc++ /dev/null -include
	echo 2201 3510 | xargs -n 1 -P 2 sh -c 'g++ -std=gnu++20 -Wall -Werror -fsyntax-only -D__NPU_ARCH__=$$0 -xc++ /dev/null -include $(HEADERS)/kernel/kernel.h'
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: $(VENV)/.installed
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/cpp_speed.py
	$(BIN)/python benchmarks/register_speed.py
	$(BIN)/python benchmarks/simt_speed.py
	$(BIN)/python benchmarks/cube_speed.py
	$(BIN)/python benchmarks/explain_cost.py
	$(BIN)/python benchmarks/start_up.py
	$(BIN)/python benchmarks/first_run.py
	$(BIN)/python benchmarks/program_start.py
	$(BIN)/python benchmarks/sweep_scaling.py
	$(BIN)/python benchmarks/tree_scaling.py

clean:
	rm -rf $(VENV) build dist *.egg-info

$(VENV)/.installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "devicesim needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --editable .
	$(BIN)/python -m compileall -q devicesim cluster ops configs
	touch $@

$(VENV)/.test: $(VENV)/.installed
	$(INSTALL) --editable '.[test]'
	touch $@

$(VENV)/.torch: $(VENV)/.test
	$(INSTALL) --editable '.[torch]' || { echo "This needs torch's CPU build: name its index in PIP_EXTRA_INDEX_URL." >&2; false; }
	touch $@

$(VENV)/.lint: $(VENV)/.test
	$(INSTALL) --editable '.[lint]'
	touch $@
