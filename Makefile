# make run VARS="--vars.corpus wikievents" passes variables to project.yml.
# make run WORKFLOW=ot trains only ot_pruned_eae, and WORKFLOW=hmp only the other component.
# make run TRAIN_FLAGS="--system.seed 1" passes flags to spacy train.
# make run EXTRAS=dev,gpu VARS="--vars.gpu_id 0" also installs CuPy.
PYTHON ?= python3
EXTRAS ?= dev
VARS ?=
WORKFLOW ?= all

BIN := .venv/bin
INSTALLED := .venv/installed-$(EXTRAS)
LOWEST := .venv-lowest
TORCH_MINORS := 2.11 2.12 2.13 2.14 2.15 2.16

.PHONY: run test lint benchmark package setup lowest torch-minors

run: setup
	$(BIN)/python -m spacy project run $(WORKFLOW) . $(VARS)

test: setup
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest -n 2 --dist loadfile

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

benchmark: setup
	$(BIN)/python -m benchmarks

package: setup
	$(BIN)/python -m spacy project run package . $(VARS)

# The oldest versions that setup.cfg allows, in an environment of their own.
lowest:
	$(PYTHON) -m venv --clear $(LOWEST)
	sed -n '/^install_requires/,/^$$/s/^ *\(.*\)>=\([^,]*\).*/\1==\2/p' setup.cfg > $(LOWEST)/pins.txt
	$(LOWEST)/bin/python -m pip install --quiet -c $(LOWEST)/pins.txt -e . pytest hypothesis
	$(LOWEST)/bin/python -m scripts.smoke_test

# Prediction in int8, on each release of torch that setup.cfg allows.
torch-minors: lowest
	for minor in $(TORCH_MINORS); do \
		$(LOWEST)/bin/python -m pip install --quiet "torch==$$minor.*" && \
		$(LOWEST)/bin/python -m pytest -q tests/encoder/test_inference.py || exit 1; \
	done

setup: $(INSTALLED)
	@$(BIN)/python scripts/install_parser.py

$(INSTALLED): setup.cfg pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or newer is needed: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -c constraints.txt torch
	$(BIN)/python -m pip install --quiet -c constraints.txt -e ".[$(EXTRAS)]"
	touch $@
