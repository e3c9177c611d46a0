PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
BUILD_FILES := pyproject.toml setup.py upstream.txt constraints.txt $(wildcard build_support/*.py)

.PHONY: demo test

demo: .venv/installed
	@$(BIN)/python examples/demo.py

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: $(BUILD_FILES) | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

.venv/installed-dev: $(BUILD_FILES) | $(BIN)/python
	$(INSTALL) --editable '.[dev,ray]'
	touch $@ .venv/installed
