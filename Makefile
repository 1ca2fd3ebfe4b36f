# Everything runs in .venv, which uv builds from the committed lock. Without uv on the PATH,
# a private copy goes into .tools.
PYTHON ?= python3
UV ?= $(shell command -v uv 2>/dev/null || echo .tools/bin/uv)
# `uv run` adds what a target needs and removes nothing, so the targets share .venv.
RUN = $(UV) run --locked
LINT = $(RUN) --group lint --all-extras

.PHONY: tournament play test lint lint-platforms bench uv

tournament: uv
	$(RUN) arena tournament run --margin 25 $(ARGS)

play: uv
	$(RUN) arena serve $(ARGS)

# Bots' processes write no bytecode, so each would otherwise compile our source again.
test: uv
	$(RUN) --group test python -m compileall -q arena arena_openspiel bots engine tournaments
	$(RUN) --group test pytest -n auto --dist worksteal $(ARGS)

lint: uv
	$(LINT) ruff check
	$(LINT) ruff format --check
	$(LINT) mypy
	$(LINT) mypy .ci/misspelt.py
	$(LINT) lint-imports
	npx --yes --package typescript@7.1.2 tsc

lint-platforms: uv
	$(LINT) mypy --platform darwin --cache-dir .mypy_cache/darwin
	$(LINT) mypy --platform win32 --cache-dir .mypy_cache/win32

bench: uv
	$(RUN) --group bench --group test python -m benchmarks $(ARGS)

uv: $(filter .tools/bin/uv,$(UV))

.tools/bin/uv:
	$(PYTHON) -m venv .tools
	.tools/bin/python -m pip install --quiet uv==0.13.15
