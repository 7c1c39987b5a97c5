PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -q

.PHONY: run test test-clients test-adapters test-image lint bench test-ray test-slow test-browser

run: .venv/.installed
	$(BIN)/errandbench run $(ARGS)

test: .venv/.installed-dev
	$(PYTEST) -n auto $(ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test-slow: .venv/.installed-dev
	$(PYTEST) -n auto -m slow $(ARGS)

test-ray: .venv/.installed-dev
	$(PYTEST) -m ray $(ARGS)

bench: .venv/.installed
	$(BIN)/python -m benchmarks $(ARGS)

test-browser: .venv/.installed-dev
	$(PYTEST) -m browser $(ARGS)

test-clients: .venv/.installed-dev
	tests/clients/run $(ARGS)

test-adapters: .venv/.installed-dev
	tests/adapters/run $(ARGS)

test-image: .venv/.installed-dev
	$(PYTEST) -m image tests/image $(ARGS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/.installed

.PHONY: bundle
bundle:
	$(PYTHON) bundle/pack.py
