PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: install demo lint test test-all gate tables

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,cluster]'
	touch $@

DEMO := --dataset diabetes --model cgclr,lightgbm,linear,mean --results results/demo
GATE_CGCLR := --paper cgclr --table 2 --dataset concrete --model cgclr,cart --results results/gate
GATE_ANCHOR_MOE := --paper anchor-moe --table 4 --dataset boston --model anchor-moe --results results/gate

demo: install
	$(BIN)/regbench run $(DEMO)
	$(BIN)/regbench table $(DEMO)

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint
	$(BIN)/pytest -m 'not slow'

test-all: lint
	$(BIN)/pytest

# Reruns three cheap cells from nothing, and judges them against the papers.
gate: install
	rm -rf results/gate
	$(BIN)/regbench run $(GATE_CGCLR)
	$(BIN)/regbench run $(GATE_ANCHOR_MOE)
	$(BIN)/regbench check $(GATE_CGCLR)
	$(BIN)/regbench check $(GATE_ANCHOR_MOE)

# Renders results/tables and the README's picture again, from results/reference alone.
tables: export REGBENCH_RESULTS = results/none
tables: install
	for paper in cgclr anchor-moe; do for suffix in md tex; do \
		$(BIN)/regbench table --paper $$paper --table all --out results/tables/$$paper.$$suffix || exit; \
	done; done
	$(BIN)/python docs/agreement.py
