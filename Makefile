PYTHON ?= python3
BIN := .venv/bin
# See cli/main.py, which does the same for the `sixtakes` command.
export OPENBLAS_NUM_THREADS ?= 1
UV := $(BIN)/uv
LOCK := $(UV) pip compile --quiet --universal --generate-hashes --python-version 3.11 --no-header --no-annotate

.PHONY: play run test check check-page bench soak texts language lock

play: .venv/has-bot  ## The playground: the real bot in a browser
	$(BIN)/sixtakes play

run: .venv/has-bot  ## The bot on real Telegram, by long polling
	$(BIN)/sixtakes run

# More workers than CI's two cores, since many tests wait on real timers.
test: check deploy-tools check-page  ## All that CI checks
	$(BIN)/pytest -n 4 --dist loadgroup

check: .venv/has-dev  ## Lint, types and import rules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check-page: deploy-tools  ## Lint and types of the live table's scripts, where Node.js is installed
	@if [ -d node_modules ]; then set -x; npm run --silent check; fi

bench: .venv/has-dev lambda-python  ## Speed, size and cost, each beside its baseline
	$(BIN)/python -m benchmarks

soak: .venv/has-dev  ## 10,000 simulated games with faults
	$(BIN)/python -m tests.simulation.soak

texts: .venv/has-dev  ## Bring every translation in step with the source
	$(BIN)/python -m handlers.locales.update

language: .venv/has-dev  ## Start a translation: make language CODE=fr
	$(BIN)/python -m handlers.locales.update $(or $(CODE),$(error Name the language, as in: make language CODE=fr))

lock: $(UV)  ## Pin the dependencies again after a change to pyproject.toml
	$(LOCK) pyproject.toml --group dev -o requirements/dev.txt
	$(LOCK) pyproject.toml -c requirements/dev.txt -o requirements/bot.txt
	$(LOCK) --group lambda -c requirements/dev.txt -o requirements/lambda.txt

include deploy/deploy.mk

$(UV):
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/has-%: requirements/%.txt pyproject.toml | $(UV)
	$(UV) pip install --quiet --python $(BIN)/python -r $<
	$(UV) pip install --quiet --python $(BIN)/python --no-deps -e .
	@touch $@
