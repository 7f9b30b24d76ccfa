PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
# uv does not read pip.conf. Behind a mirror, set UV_DEFAULT_INDEX, or INSTALL to pip.
INSTALL ?= $(BIN)/uv pip install -q --python $(BIN)/python

.PHONY: run class test check benchmark pins

run: $(VENV)/.app
	$(BIN)/contest serve $(ARGS)

# Serves the whole network, from a workspace that holds no real case.
class: $(VENV)/.app
	$(BIN)/contest serve --mode demo --host 0.0.0.0 --home build/classroom $(ARGS)

test: $(VENV)/.dev
	$(BIN)/pytest $(ARGS)

check: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: $(VENV)/.dev
	$(BIN)/pip install -q -c requirements.txt -r benchmarks/requirements.txt
	$(BIN)/python -m benchmarks.verdicts
	$(BIN)/python -m benchmarks.explanations
	$(BIN)/python -m benchmarks.exact
	$(BIN)/python -m benchmarks.queue
	$(BIN)/python -m benchmarks.bulk
	$(BIN)/python -m benchmarks.notices
	$(BIN)/python -m benchmarks.audit
	$(BIN)/python -m benchmarks.report
	$(BIN)/python -m benchmarks.lender
	$(BIN)/python -m benchmarks.limits
	$(BIN)/python -m benchmarks.oversized
	$(BIN)/python -m benchmarks.policy
	$(BIN)/python -m benchmarks.interface
	$(BIN)/python -m benchmarks.fairness
	$(BIN)/python -m benchmarks.recourse
	$(BIN)/python -m benchmarks.room
	$(BIN)/python -m benchmarks.screen

# Each file serves Python 3.11 to 3.13 on every system. Production gets the tested versions, without the extras.
PIN = $(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate
pins: $(VENV)/.dev
	$(PIN) --extra alibi --extra dask pyproject.toml -o requirements.txt
	$(PIN) pyproject.toml -c requirements.txt -o requirements-production.txt
	$(PIN) --group dev -c requirements.txt -o requirements-dev.txt

$(VENV)/.app: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(0 if (3, 11) <= sys.version_info[:2] <= (3, 13) else "Contest needs Python 3.11 to 3.13. Name one, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q "$$(grep ^uv== requirements-dev.txt)"
	$(INSTALL) -r requirements.txt
	$(INSTALL) --no-deps -e .
	touch $@

$(VENV)/.dev: $(VENV)/.app requirements-dev.txt
	$(INSTALL) -r requirements-dev.txt
	touch $@
