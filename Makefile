PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test setup servers lint pytest

demo: setup
	$(BIN)/scrapy crawl forms -a domain=airline -O flights.jsonl
	@echo; echo "The first records of flights.jsonl:"; head -n 3 flights.jsonl

# Side by side, as each step keeps only one core busy.
test:
	$(MAKE) -j4 setup servers .venv/.dev tests/scripted/node_modules/.package-lock.json
	$(MAKE) -j2 lint pytest

lint:
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# One worker more than there are cores: crawls spend a good part of their time waiting.
pytest:
	$(BIN)/pytest -n $$(($$(getconf _NPROCESSORS_ONLN) + 1)) --dist loadfile --no-loadscope-reorder

servers:
	sh scripts/get_servers.sh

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
