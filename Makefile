PYTHON ?= python3
BIN := .venv/bin
UV := $(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode

PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

.PHONY: paper env test test-slow soak test-slurm test-system lint bench pins reference pictures

paper: env
	$(BIN)/laser-rc run paper

env: .venv/installed

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv==0.14.0
	$(UV) --requirement requirements.txt --editable .
	$(BIN)/python -m compileall -q src
	touch $@

test: env
	$(PYTEST)

test-slow: env
	$(PYTEST) -m "slow and not system"

# About a quarter of an hour on two cores at SIZE=1. Another SEED tries other lasers.
SIZE ?= 1
SEED ?= 0
soak: env
	$(BIN)/python -m tests.soak --size $(SIZE) --seed $(SEED)

# Needs root and Debian's slurmctld, slurmd, slurmdbd, slurm-client, munge, mariadb-server-core,
# mariadb-client-core and iproute2.
test-slurm: env
	tests/slurm/with-cluster.sh $(BIN)/pytest -m system tests/slurm

# Needs Chromium, git, a package index, and root for a small disk to fill.
test-system: env
	$(BIN)/pytest -m system --ignore tests/slurm tests

lint: env
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: env
	$(UV) --requirement benchmarks/requirements.txt
	$(BIN)/python -m benchmarks.speed

pins: env
	$(BIN)/uv pip compile --quiet pyproject.toml --extra test --universal --python-version 3.11 \
		--upgrade --no-header --no-annotate --output-file requirements.txt

reference: env
	$(BIN)/python -m laser_rc.study.reference schema > config/study.schema.json
	$(BIN)/python -m laser_rc.study.reference page > docs/reference.md
	$(BIN)/python -m laser_rc.api.reference > docs/api.md

pictures: env
	$(BIN)/python -m docs.pictures
