# Needs only make and Python 3.11 or later. To choose a Python: make lab PYTHON=python3.12
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
BENCHMARKS := $(filter-out benchmarks/timing.py,$(wildcard benchmarks/*.py))
NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))'

# The server's root is the whole clone, so that the notebooks' links to the docs open.
LAB := --ServerApp.root_dir=. --LabApp.default_url=/lab/tree/notebooks

.PHONY: lab test lint notebooks figures explorers bench budgets rulebase machines verify
# Benchmarks need the machine to themselves, and two installs must not share the environment.
.NOTPARALLEL:

lab: $(VENV)/.base
	$(BIN)/python -m mjlab.cli.book.serving $(LAB) $(ARGS)

# The kernels are compiled first, once, rather than by each of pytest's workers.
test: $(VENV)/.test
	$(BIN)/python -m mjlab doctor
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist worksteal $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# To run only some: make notebooks ARGS=notebooks/07-*.ipynb
notebooks: $(VENV)/.base
	$(BIN)/python -m mjlab.cli.book.notebooks $(or $(ARGS),notebooks/[0-9][0-9]-*.ipynb notebooks/lessons/*.ipynb)

figures: $(VENV)/.base
	$(BIN)/python -m mjlab figures
	$(BIN)/python -m mjlab.cli.book.catalogue

# The pictures that stand for the explorers on the site. It needs Chromium.
explorers: $(VENV)/.test
	$(BIN)/python tests/explorer_pictures.py $(ARGS)

# One missed target does not hide the other benchmarks' figures.
bench: $(VENV)/.dev
	@status=0; for file in $(BENCHMARKS); do \
		echo "$$file"; $(BIN)/python $$file || status=1; \
	done; exit $$status

budgets: $(VENV)/.base
	$(BIN)/python benchmarks/slow/notebooks.py $(ARGS)
	$(if $(ARGS),,$(BIN)/python benchmarks/slow/first_deal.py)

# Prints how our players fare against an outside program, and stores nothing.
rulebase: $(VENV)/.base
	$(BIN)/python -m venv $(VENV)/mjai
	$(VENV)/mjai/bin/python -m pip install --disable-pip-version-check mjai==0.2.1
	$(BIN)/python benchmarks/slow/rulebase.py $(VENV)/mjai/bin/python

# Each of these compiles everything again, as another machine or another numba would; or, as root,
# starts the shared server.
machines: $(VENV)/.test
	$(BIN)/python -m pytest -n 2 tests/machines/slow_*.py

verify: export MJLAB_FULL = 1
verify: lint test bench machines

# pip is the last thing that venv installs, so a half-made environment is made again.
$(BIN)/pip:
	@$(PYTHON) $(NEW_ENOUGH) 2>/dev/null || { \
		echo "mjlab needs Python 3.11 or later, and $(PYTHON) is $$($(PYTHON) -V 2>/dev/null || echo missing)."; \
		echo "Name a newer one (make PYTHON=python3.12), or use conda as the README shows."; \
		exit 1; } >&2
	@$(PYTHON) -m venv $(VENV) || { \
		echo "Could not create $(VENV). On Debian or Ubuntu: sudo apt install python3-venv" >&2; \
		exit 1; }

$(VENV)/.base: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --disable-pip-version-check -e .
	@touch $@

$(VENV)/.test: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --disable-pip-version-check -e '.[test]'
	@touch $(VENV)/.base $@

$(VENV)/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --disable-pip-version-check -e '.[dev]'
	@touch $(VENV)/.base $(VENV)/.test $@
