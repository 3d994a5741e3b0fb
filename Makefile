PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint types spec pins bench

run: .venv/run.ok
	$(BIN)/kappa-service $(ARGS)

test: lint
	$(BIN)/pytest -q -rs $(ARGS)

lint: .venv/dev.ok types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# mypy reads the source as it is installed, with schemas/ and service/ inside the package.
types: .venv/dev.ok
	@rm -rf .typed && mkdir .typed && cp -Rp kappa_service .typed && cp -Rp schemas service .typed/kappa_service
	cd .typed && ../$(BIN)/mypy --config-file ../pyproject.toml --cache-dir ../.mypy_cache

spec: .venv/run.ok
	$(BIN)/python -m kappa_service.service.openapi > openapi.yaml
	$(BIN)/python -m kappa_service.stub > kappa_service/__init__.pyi

bench: .venv/bench.ok
	$(BIN)/python -m benchmarks.peers
	$(BIN)/python -m benchmarks.library
	$(BIN)/python -m benchmarks.sheets
	$(BIN)/python -m benchmarks.regions peers
	$(BIN)/python -m benchmarks.masks
	$(BIN)/python -m benchmarks.consensus 0
	$(BIN)/python -m benchmarks.subjects
	$(BIN)/python -m benchmarks.preferences

# Needs uv. Its exports hold versions and hashes but no index address, unlike uv.lock.
pins:
	uv export -q --no-header --no-emit-project --no-dev --all-extras -o requirements.txt
	uv export -q --no-header --no-emit-project --all-extras -o requirements-dev.txt

.venv/run.ok: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -r requirements.txt
	$(BIN)/pip install -q --no-deps -e .
	touch $@

.venv/dev.ok: requirements-dev.txt .venv/run.ok
	$(BIN)/pip install -q -r requirements-dev.txt
	touch $@

# crowd-kit's Dawid-Skene runs without the language models that the package otherwise brings.
.venv/bench.ok: .venv/dev.ok
	$(BIN)/pip install -q nltk tqdm
	$(BIN)/pip install -q --no-deps crowd-kit==1.4.2
	touch $@
