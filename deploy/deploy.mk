# Deploying to AWS. The Makefile includes this file, and defines BIN and UV.
STAGE ?= prod
SERVERLESS := node_modules/.bin/serverless
MINISTACK := .tools/ministack/bin/ministack
# The variable lets pyenv's shim run a version that is installed but not selected.
FIND_PYTHON := PYENV_VERSION=3.13 $(UV) python find --no-project cpython@3.13 2>/dev/null

.PHONY: deploy remove deploy-tools lambda-python

deploy: .venv/has-bot $(SERVERLESS) lambda-python  ## The bot on AWS Lambda
	$(SERVERLESS) deploy --stage $(STAGE) $(if $(filter 1,$(FORCE)),--force) $(if $(filter 1,$(CLOSED)),--param closed=1)

remove: .venv/has-bot $(SERVERLESS)  ## Take it off AWS again
	$(SERVERLESS) remove --stage $(STAGE)

deploy-tools: | $(UV)  ## What the deployment's tests need. They skip what this cannot install
	@if command -v npm >/dev/null; then $(MAKE) --silent $(SERVERLESS); fi
	@if command -v npm >/dev/null && $(FIND_PYTHON) >/dev/null; then $(MAKE) --silent $(MINISTACK); fi

# It compiles the zip's bytecode. The build warns and goes on if this finds none.
lambda-python: | $(UV)
	@$(FIND_PYTHON) >/dev/null || $(UV) python install --no-bin 3.13 || true

$(SERVERLESS): package-lock.json
	@command -v npm >/dev/null || { echo "Deploying needs Node.js 20.19 or later: https://nodejs.org"; exit 1; }
	npm ci --loglevel=error
	@touch $@

# An AWS emulator. It runs the zip with its own Python, which must therefore be Lambda's version.
$(MINISTACK): deploy/ministack.txt | $(UV)
	$(UV) venv --quiet --clear --python "$$($(FIND_PYTHON))" .tools/ministack
	$(UV) pip install --quiet --python .tools/ministack/bin/python -r $<
