PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# `make test TESTS=` runs the slow tests too.
TESTS ?= -m "not slow"
REVIEW := We came by train. The risotto was delicious, but our waiter was rude. It cost far too much.

.PHONY: demo docs test test-lowest

demo: $(VENV)/.installed
	$(BIN)/domainlens train detector examples/cafe.csv --domains examples/aspects.yaml \
		--output runs/demo --overwrite
	@echo; echo "$(REVIEW)" | $(BIN)/domainlens detect - --model runs/demo
	@echo "What the reviews say about the service:"
	$(BIN)/domainlens summarize examples/cafe.csv --model runs/demo --domain service --together --words 40
	@echo; echo "A news story, in general:"
	$(BIN)/domainlens summarize examples/sample.txt

docs: $(VENV)/.installed-dev
	$(BIN)/mkdocs build

test: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest $(TESTS)

test-lowest: $(VENV)/.installed-dev
	.ci/lowest $(BIN)/uv

$(VENV)/.installed: setup.py
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
