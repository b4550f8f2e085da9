PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
SUPPORTED := -c 'import sys; (3, 11) <= sys.version_info < (3, 15) or sys.exit( \
	"coscout needs Python 3.11 to 3.14, and this is %d.%d. " % sys.version_info[:2] + \
	"Name another, as in `make PYTHON=python3.13`, or use uv as the README shows.")'

.PHONY: demo install test lint bench constraints

demo: install
	$(BIN)/coscout demo --project coscout-demo
	$(BIN)/coscout study --project coscout-demo --output coscout-demo/study
	@echo "To see it in a browser: $(BIN)/coscout serve --project coscout-demo"

install: .venv/.installed

test: .venv/.dev
	$(BIN)/pytest -q -n auto --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.bench
	$(BIN)/python benchmarks/everything.py

constraints: .venv/.bench
	$(BIN)/python -m pip freeze --exclude-editable > constraints.txt

# An environment that another Python left behind is made anew.
.venv/.python:
	@$(BIN)/python $(SUPPORTED) 2>/dev/null || { $(PYTHON) $(SUPPORTED) && $(PYTHON) -m venv --clear .venv; }
	@touch $@

.venv/.installed: pyproject.toml constraints.txt | .venv/.python
	@echo "Installing coscout and its libraries into .venv"
	@$(INSTALL) -e .
	@touch $@

.venv/.dev .venv/.bench: .venv/.%: pyproject.toml constraints.txt | .venv/.python
	$(INSTALL) -e '.[$*]'
	@touch $@
