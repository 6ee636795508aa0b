PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test setup

demo: setup
	$(BIN)/scrapy crawl forms -a domain=airline -O flights.jsonl
	@echo; echo "The first records of flights.jsonl:"; head -n 3 flights.jsonl

test: setup .venv/.dev tests/scripted/node_modules/.package-lock.json
	sh scripts/get_servers.sh
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n auto --dist loadfile

setup: .venv/.installed
	@$(BIN)/python scripts/get_chromium.py
	@$(BIN)/python -m compileall -q deepcrawl spiders middlewares pipelines

.venv/.installed: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -e .
	touch $@

.venv/.dev: .venv/.installed
	$(BIN)/pip install --quiet --disable-pip-version-check -e '.[dev]'
	touch $@

# The front-end libraries of the scripted test sites.
tests/scripted/node_modules/.package-lock.json: tests/scripted/package.json
	command -v npm >/dev/null || sh scripts/system_install.sh npm
	cd tests/scripted && npm install --no-package-lock --no-audit --no-fund --loglevel=error
	touch $@
