PYTHON ?= python3
BIN := .venv/bin
PIP_INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt
# Where PyTorch's CPU build comes from. Left empty, pip takes the default build from its own index.
export TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
BUILD := $(if $(filter 1,$(CUDA)),-cuda)
INSTALLED := .venv/installed$(BUILD)
INSTALLED_FOR_DEMO := .venv/installed-for-demo$(BUILD)
DEVICE ?= cuda
JOBS ?= 2
# A file's tests share their costly fixtures, so they stay in one process.
PYTEST := $(BIN)/pytest --numprocesses $(JOBS) --dist loadfile

.PHONY: install demo lint test test-all gate gpu-check docs reference tables

install: $(INSTALLED)

$(INSTALLED): EXTRAS := [dev,cluster,baselines,openml]
$(INSTALLED): ALSO_DONE := .venv/installed $(INSTALLED_FOR_DEMO)

# pip's error for an index out of reach is hidden, since it speaks of conflicting dependencies.
# XGBoost's NCCL (for CUDA 12) and PyTorch's (for 13) write the same files, so PyTorch's goes last.
$(INSTALLED) $(INSTALLED_FOR_DEMO): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
ifeq ($(CUDA),1)
	rm -f .venv/installed*
	$(BIN)/pip uninstall --quiet --yes torch  # A CPU build would satisfy the pin.
else ifneq ($(TORCH_INDEX),)
	$(PIP_INSTALL) --no-deps --retries 0 --timeout 5 --index-url $(TORCH_INDEX) torch 2>/dev/null || \
		echo "No PyTorch from $(TORCH_INDEX). Taking the default build, which on Linux has CUDA."
endif
	$(PIP_INSTALL) --editable '.$(EXTRAS)'
	if nccl=$$($(BIN)/pip freeze | grep '^nvidia-nccl-cu13=='); then \
		$(PIP_INSTALL) --force-reinstall --no-deps $$nccl; fi
	touch $@ .venv/installed-for-demo $(ALSO_DONE)

DEMO := --dataset diabetes --model cgclr,lightgbm,linear,mean --results results/demo
GATE_CGCLR := --paper cgclr --table 2 --dataset concrete --model cgclr,cart --results results/gate
GATE_ANCHOR_MOE := --paper anchor-moe --table 4 --dataset boston --model anchor-moe --results results/gate

demo: $(INSTALLED_FOR_DEMO)
	$(BIN)/regbench run $(DEMO)
	$(BIN)/regbench table $(DEMO)

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint
	$(PYTEST) -m 'not slow'

test-all: lint
	$(PYTEST)

# Reruns three cheap cells from nothing, and judges them against the papers.
gate: install
	rm -rf results/gate
	$(BIN)/regbench run $(GATE_CGCLR)
	$(BIN)/regbench run $(GATE_ANCHOR_MOE)
	$(BIN)/regbench check $(GATE_CGCLR)
	$(BIN)/regbench check $(GATE_ANCHOR_MOE)

# Builds the manual as a site, which starts at build/site/docs/index.html. Any warning is an error.
docs: install
	$(BIN)/sphinx-build --quiet --fresh-env --nitpicky --fail-on-warning --conf-dir docs . build/site

# Writes the pages on commands, the API, models and datasets again, from the code.
reference: install
	$(BIN)/python docs/generate_reference.py

# Installs nothing, so that it works offline and on a machine that brings its own PyTorch.
gpu-check: RUN = $(or $(wildcard $(BIN)/python),$(PYTHON))
gpu-check:
	$(RUN) -m benchmarks.devices --generated --device $(DEVICE)
	GPU_CHECK_DEVICE=$(DEVICE) $(RUN) -m pytest tests/test_gpu.py

# Renders results/tables and the README's tables and picture again, from results/reference alone.
tables: export REGBENCH_RESULTS = results/none
tables: install
	for paper in cgclr anchor-moe uci tabarena; do for suffix in md tex; do \
		$(BIN)/regbench table --paper $$paper --table all --evidence \
			--out results/tables/$$paper.$$suffix || exit; \
	done; done
	$(BIN)/python docs/counts.py
	$(BIN)/python docs/agreement.py
