PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
BIN = .venv/bin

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
	$(BIN)/pip install -r requirements.txt
	touch $@

.venv/tools-installed: .venv/app-installed requirements-dev.txt
	$(BIN)/pip install -r requirements-dev.txt
	touch $@
