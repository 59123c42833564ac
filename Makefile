# Every target does its own set-up, in .venv.
PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -q -n auto --dist loadgroup
# Each of these is a program of its own, whose module names may repeat in another.
TYPED_APART := cases/poker cases/bridge templates/kit/check.py templates/workflows/classroom50.py

.PHONY: demo install test test-slow test-all lint bench docs lock clean

demo: install
	$(BIN)/grader check poker examples/poker/wheel-missed --out out/check || [ $$? -eq 1 ]
	$(BIN)/grader batch poker examples/poker --out out/class

# Compiled ahead, since an environment may forbid Python to cache bytecode as it goes.
install: .venv/installed
	@$(BIN)/python -m compileall -q grader

test: install .venv/installed-dev
	$(PYTEST) -m "not slow"

test-slow: install .venv/installed-dev
	$(PYTEST) -m slow

test-all: test test-slow

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy grader benchmarks reference
	for source in $(TYPED_APART); do $(BIN)/mypy $$source || exit; done

bench: install .venv/installed-dev
	$(BIN)/python -m benchmarks $(BENCH)

# Rewrites what is generated from the format's records.
docs: install
	{ sed '/^|/,$$d' docs/keys.md; $(BIN)/grader schema --table; } >docs/keys.new
	mv docs/keys.new docs/keys.md
	$(BIN)/grader schema >examples/tally/assignment.schema.json

lock: .venv/installed-dev
	$(BIN)/uv pip compile $(LOCKING) pyproject.toml -o requirements.lock
	$(BIN)/uv pip compile $(LOCKING) --group kit -c requirements.lock -o requirements-kit.lock
	$(BIN)/uv pip compile $(LOCKING) --all-extras -c requirements.lock pyproject.toml -o requirements-dev.lock
LOCKING := --quiet --universal --python-version 3.10 --no-header --no-annotate

clean:
	rm -rf .venv out .mypy_cache .pytest_cache .ruff_cache .hypothesis

.venv/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.lock
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.lock
	$(BIN)/pip install --quiet -r requirements-dev.lock
	touch $@
