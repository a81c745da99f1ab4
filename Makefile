PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: install run test validate benchmark selectors policy lock

install: $(VENV)/.installed

# --no-deps: the lock is complete, and pflacco's own pins would drag NumPy back to 1.24.
$(VENV)/.installed: requirements.lock pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --no-deps --requirement requirements.lock
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	touch $@

run: install
	$(BIN)/kedro run

test: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadgroup

# From SciPy 1.16 on, COBYLA is another algorithm, so the study's runs in an environment of its own.
OLD_SCIPY := $(VENV)/scipy-1.15

validate: install
	$(MAKE) install VENV=$(OLD_SCIPY)
	$(OLD_SCIPY)/bin/python -m pip install --quiet --no-deps scipy==1.15.3
	$(BIN)/kedro run --pipelines validation \
		--params "validation.cobyla_python=$(abspath $(OLD_SCIPY))/bin/python,published_folder=$(PUBLISHED)"

benchmark: install
	$(BIN)/python -m benchmarks

# Those that `recommend` ships with. Rebuild them when the black-box features or regression change.
selectors: install
	$(BIN)/kedro run --env paper --pipelines redraw,advice --to-outputs advice_trials,advice_oddities
	$(BIN)/kedro run --env advice --pipelines generation,performance,advice
	cp data/paper/06_models/advice/*.npz data/advice/06_models/advice/*.npz src/bbselect/advice/selectors

# The policy that `auto` ships with. Rebuild it when its searches or observations change.
policy: install
	$(BIN)/kedro run --env policy \
		--pipelines generation,performance,features,feature_selection,instance_selection,policy
	cp data/policy/06_models/policy.npz src/bbselect/optimizers/auto/policy.npz

# Needs uv.
lock:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --quiet > requirements.lock
	echo "pflacco==1.2.2" >> requirements.lock
