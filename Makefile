PYTHON ?= python3
BIN := .venv/bin
# Compiling every module of torch and Ray takes minutes, and few of them are imported.
INSTALL := $(BIN)/python -m pip install --quiet --no-compile --constraint constraints.txt
BUILD_FILES := pyproject.toml setup.py upstream.txt constraints.txt $(wildcard build_support/*.py)

# Without cached bytecode, every process that a test starts would compile torch again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint types unit parser

demo: .venv/installed
	@$(BIN)/python examples/demo.py

test: lint
	@$(MAKE) --no-print-directory --jobs 2 types unit

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache

types: .venv/installed-dev
	$(BIN)/mypy

unit: .venv/installed-dev
	@# One process compiles what both test processes will import.
	$(BIN)/python -c 'import erica_plugins._components'
	$(BIN)/pytest -q --numprocesses 2 --dist worksteal --durations 10

# spaCy's English pipeline, from conda-forge. The tests that parse skip without it.
parser: .venv/installed-dev
	micromamba create --quiet --yes --no-deps --prefix $(CURDIR)/.venv/parser \
		--channel conda-forge spacy-model-en_core_web_sm
	cp -r .venv/parser/en_core_web_sm* .venv/lib/python3*/site-packages/

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: $(BUILD_FILES) | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

.venv/installed-dev: $(BUILD_FILES) | $(BIN)/python
	$(INSTALL) --editable '.[dev,embeddings,ray]'
	touch $@ .venv/installed
