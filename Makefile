PYTHON ?= python3
BIN := .venv/bin
CONDA ?= $(shell command -v micromamba || command -v mamba || command -v conda)

.PHONY: install allennlp tools demo test pytest lint lock benchmark benchmark-spacy

install: .venv/installed

.venv/installed: requirements.lock pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.lock
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	$(BIN)/python -m compileall -q negfocus storage tasks flows
	touch $@

allennlp: .venv-allennlp/installed

.venv-allennlp/installed: deploy/allennlp/requirements.txt
	python=$$(deploy/allennlp/find-python) && "$$python" -m venv --clear .venv-allennlp
	.venv-allennlp/bin/pip install --quiet --no-deps --no-compile --requirement $<
	touch $@

tools: .venv-tools/installed

.venv-tools/installed: tests/tools.txt .venv/installed
	rm -rf .venv-tools
	$(BIN)/pip install --quiet --no-deps --no-compile --target .venv-tools --requirement $<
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

test: lint pytest

# A file's tests share their fixtures. The slow files of tests/flows come first, so that the processes end together.
pytest: tools
	$(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist loadfile --no-loadscope-reorder --durations 10

benchmark: install
	$(BIN)/python benchmarks/speed.py $(ARGS)

benchmark-spacy: .venv-spacy/installed

# spaCy's trained pipelines are not on PyPI. spaCy imports click without asking for it.
.venv-spacy/installed:
	$(if $(CONDA),,$(error The parser rules need micromamba, mamba or conda. Install one, or name it with CONDA=PATH))
	rm -rf .venv-spacy
	$(CONDA) create --yes --quiet --prefix "$(CURDIR)/.venv-spacy" --override-channels --channel conda-forge \
		python=3.11 spacy=3.8 spacy-model-en_core_web_sm=3.8.0 click
	touch $@

# Resolves afresh, after a change to the dependencies in pyproject.toml.
lock:
	$(PYTHON) -m venv --clear build/lock
	build/lock/bin/pip install --quiet --editable '.[dev]'
	build/lock/bin/pip freeze --all --exclude-editable --exclude pip | sed 's/+cpu$$//' > requirements.lock
