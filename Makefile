PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench faults messages

demo: .venv/installed
	$(BIN)/quadrel demo $(if $(PORT),--port $(PORT))

test: .venv/installed-dev
	$(BIN)/pytest $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/installed-dev
	$(BIN)/python -m tests.benchmarks $(ARGS)

# The long form of tests/faults, on both databases.
faults: .venv/installed-dev
	env -u TEST_DATABASE_URL FAULT_ROUNDS=20 $(BIN)/pytest tests/faults
	FAULT_ROUNDS=20 $(BIN)/python -m tests.postgres $(BIN)/pytest tests/faults

# Needs GNU gettext.
messages: .venv/installed
	$(BIN)/python manage.py makemessages --all --no-location --no-wrap --no-obsolete --ignore tests
	cd assessment && ../$(BIN)/python ../manage.py compilemessages

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@ .venv/installed
