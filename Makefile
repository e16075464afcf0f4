PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
BIN = .venv/bin
TOO_OLD = The Python in .venv is too old. Install Python 3.14, delete .venv, and run make again.

.PHONY: run test lint

run: .venv/app-installed
	$(BIN)/drej app

test: .venv/tools-installed
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/tools-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv:
	$(PYTHON) -m venv .venv

.venv/app-installed: requirements.txt pyproject.toml | .venv
	@$(BIN)/python -c 'import sys; sys.version_info >= (3, 14) or sys.exit("$(TOO_OLD)")'
	$(BIN)/pip install -r requirements.txt
	touch $@

.venv/tools-installed: .venv/app-installed requirements-dev.txt
	$(BIN)/pip install -r requirements-dev.txt
	touch $@
