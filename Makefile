# Every target installs what it needs inside this folder, given only Python 3.11 or later and make.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet
export ORT_DISABLE_TELEMETRY := 1

.PHONY: demo test lint zip models bench clean

demo: .venv/.engine
	$(BIN)/python -m bird_detector.demo demo $(if $(ORTHO),"$(ORTHO)")

test: lint
	$(BIN)/python scripts/install_qgis.py
	$(BIN)/pytest $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

zip:
	$(PYTHON) scripts/build_zip.py

models: .venv/.dev
	$(BIN)/python -m bird_detector.learning.bundled

bench: .venv/.dev
	$(BIN)/python -m benchmarks.detect

clean:
	rm -rf .venv .envs build demo dist runs

.venv/.engine: pyproject.toml
	$(PYTHON) -m venv .venv
	$(INSTALL) "pip>=25.1"
	$(INSTALL) --editable .
	touch $@

.venv/.dev: .venv/.engine
	$(INSTALL) --editable ".[cluster,train]" --group dev
	touch $@
