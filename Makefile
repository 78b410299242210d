PYTHON ?= python3
BIN := .venv/bin
CONTEST_TOOLS := .venv/contest

.PHONY: demo test lint bench pictures contest-tools

# Install into .venv, then solve an example of each puzzle.
demo: $(BIN)/upsolve
	@for example in examples/*.in; do \
	  puzzle=$$(basename $$example .in); \
	  echo; echo "$$ upsolve solve $$puzzle $$example"; \
	  $(BIN)/upsolve solve $$puzzle $$example || exit; \
	done

test: .venv/test.installed
	PATH="$$PATH:$(CURDIR)/$(CONTEST_TOOLS)/bin" $(BIN)/python -m pytest -n auto --dist worksteal

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(BIN)/upsolve
	$(BIN)/python -m benchmarks speed

pictures: $(BIN)/upsolve
	$(BIN)/python docs/pictures/regenerate.py

# verifyproblem and bt, which the tests run on exported packages once they are there.
contest-tools: $(BIN)/upsolve
	$(PYTHON) -m venv $(CONTEST_TOOLS)
	$(CONTEST_TOOLS)/bin/python -m pip install --quiet problemtools==1.20260907 bapctools==2026.10.0

$(BIN)/upsolve: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	$(BIN)/python -m compileall -q src
	@touch $@

.venv/%.installed: $(BIN)/upsolve
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	@touch $(BIN)/upsolve $@
