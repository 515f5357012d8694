PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test lint lock

install: .venv/installed

.venv/installed: requirements.lock pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.lock
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

demo: install
	$(BIN)/negfocus annotate examples --out out/demo --refresh --prune
	$(BIN)/negfocus query out/demo "SELECT sentence, focus_text AS focus, affirmative FROM negations \
		WHERE affirmative IS NOT NULL AND length(sentence) < 90 \
		QUALIFY row_number() OVER (PARTITION BY affirmative_kind ORDER BY focus_confidence DESC, sentence) = 1"
	$(BIN)/negfocus report out/demo --out out/demo.html

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint
	$(BIN)/pytest

# Resolves afresh, after a change to the dependencies in pyproject.toml.
lock:
	$(PYTHON) -m venv --clear build/lock
	build/lock/bin/pip install --quiet --editable '.[dev]'
	build/lock/bin/pip freeze --all --exclude-editable --exclude pip | sed 's/+cpu$$//' > requirements.lock
