PYTHON ?= python3
BIN := .venv/bin
# Compiling every module of torch and Ray takes minutes, and few of them are imported.
INSTALL := $(BIN)/python -m pip install --quiet --no-compile --constraint constraints.txt
BUILD_FILES := pyproject.toml setup.py upstream.txt constraints.txt $(wildcard build_support/*.py)

.PHONY: demo test parser

demo: .venv/installed
	@$(BIN)/python examples/demo.py

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	@# Meanwhile the other core byte-compiles what both test processes will import.
	$(BIN)/python -c 'import erica_plugins._components' & $(BIN)/mypy && wait
	$(BIN)/pytest -q --numprocesses 2 --dist loadfile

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
