# PYTHON=python3.13 chooses the Python of .venv, and TORCH=cuda the build for an NVIDIA GPU.
ifeq ($(OS),Windows_NT)
SCRIPTS := Scripts
ANY_PYTHON := python
else
SCRIPTS := bin
ANY_PYTHON := python3
endif
BIN := .venv/$(SCRIPTS)
PYTEST := -m pytest --numprocesses auto --maxprocesses 4

.PHONY: demo test pytest lint test-lowest install constraints

demo: install
	$(BIN)/nba-shots demo

# Without its cache mypy takes one core for a minute, so the tests start beside it.
test: install
	@$(MAKE) --no-print-directory --jobs 2 --old-file install lint pytest

pytest: install
	$(BIN)/python $(PYTEST) $(TESTS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# The lower bounds of pyproject.toml, on the oldest Python. It needs uv, and downloads CUDA's torch.
test-lowest:
	uv venv --allow-existing --python 3.11 .venv-lowest
	uv pip install --python .venv-lowest --resolution lowest-direct --upgrade \
		--requirements pyproject.toml --extra dev --editable .
	.venv-lowest/$(SCRIPTS)/python $(PYTEST) $(TESTS)

install:
	@$(or $(PYTHON),$(ANY_PYTHON)) scripts/install.py $(if $(PYTHON),,--keep) $(if $(TORCH),--torch $(TORCH))

# Pins what is installed. A local tag such as +cpu would not be found on other machines, and the
# newest soupsieve refuses Debian 12's Python, 3.11.2.
constraints:
	$(BIN)/python -m pip freeze --exclude-editable --exclude soupsieve | sed 's/+.*//' > constraints.txt
