PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint spec pins bench

run: .venv/run.ok
	$(BIN)/kappa-service $(ARGS)

test: lint
	$(BIN)/pytest -q -rs $(ARGS)

lint: .venv/dev.ok
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

spec: .venv/run.ok
	$(BIN)/python -m service.api.openapi > openapi.yaml

bench: .venv/dev.ok
	$(BIN)/python -m benchmarks.peers

# Needs uv. Its exports hold versions and hashes but no index address, unlike uv.lock.
pins:
	uv export -q --no-header --no-emit-project --no-dev -o requirements.txt
	uv export -q --no-header --no-emit-project -o requirements-dev.txt

.venv/run.ok: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -r requirements.txt
	$(BIN)/pip install -q --no-deps -e .
	touch $@

.venv/dev.ok: requirements-dev.txt .venv/run.ok
	$(BIN)/pip install -q -r requirements-dev.txt
	touch $@
