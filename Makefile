PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

# Install into .venv, then solve an example of each puzzle.
demo: $(BIN)/upsolve
	@for example in examples/*.in; do \
	  puzzle=$$(basename $$example .in); \
	  echo; echo "$$ upsolve solve $$puzzle $$example"; \
	  $(BIN)/upsolve solve $$puzzle $$example || exit; \
	done

test: .venv/test-tools
	$(BIN)/python -m pytest -n auto --dist worksteal

lint: .venv/dev-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/upsolve: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/%-tools: $(BIN)/upsolve
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	@touch $(BIN)/upsolve $@
