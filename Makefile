PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint install constraints

demo: install
	$(BIN)/nba-shots demo

test: lint
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --constraint constraints.txt --editable '.[dev]'
	touch $@

# Pins what is installed. A local tag such as +cpu would not be found on other machines.
constraints:
	$(BIN)/python -m pip freeze --exclude-editable | sed 's/+.*//' > constraints.txt
