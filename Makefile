# Without make: create .venv, `pip install -r requirements.txt`, then `python -m tools TARGET`.
PYTHON ?= python3
BIN := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
VENV_PYTHON := .venv/$(BIN)/python
BENCH_PYTHON := .venv-bench/$(BIN)/python
WHOLE_BOOK := book pdf notebooks lab test test-site test-install lint
BY_CHAPTER := preview check-outputs update-outputs timings

.PHONY: $(WHOLE_BOOK) $(BY_CHAPTER) study bench
.DEFAULT_GOAL := book
.NOTPARALLEL:

$(WHOLE_BOOK): .venv/installed
	$(VENV_PYTHON) -m tools $@

$(BY_CHAPTER): .venv/installed
	$(VENV_PYTHON) -m tools $@ $(CHAPTER)

study: .venv/installed
	$(VENV_PYTHON) -m benchmarks.study

bench: .venv-bench/installed
	$(BENCH_PYTHON) -m benchmarks.speed

.venv/installed: requirements.txt
	@$(VENV_PYTHON) tools/check_python.py 2>/dev/null || \
		{ $(PYTHON) tools/check_python.py && $(PYTHON) -m venv --clear .venv; }
	$(VENV_PYTHON) -m pip install --quiet -r requirements.txt
	touch $@

# The peers compile against NumPy and Cython, so those go in first.
.venv-bench/installed: benchmarks/build-requirements.txt benchmarks/requirements.txt
	$(PYTHON) -m venv .venv-bench
	$(BENCH_PYTHON) -m pip install --quiet -r benchmarks/build-requirements.txt -e .
	$(BENCH_PYTHON) -m pip install --quiet --no-build-isolation -r benchmarks/requirements.txt
	touch $@
