PYTHON ?= python3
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

.venv/app-installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -r requirements.txt
	touch $@

.venv/tools-installed: .venv/app-installed requirements-dev.txt
	$(BIN)/pip install -r requirements-dev.txt
	touch $@
