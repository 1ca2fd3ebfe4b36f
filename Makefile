# Everything runs in .venv, which uv builds from the committed lock. Without uv on the PATH,
# a private copy goes into .tools.
PYTHON ?= python3
UV ?= $(shell command -v uv 2>/dev/null || echo .tools/bin/uv)
RUN = $(UV) run --locked

.PHONY: tournament play test lint bench uv

tournament: uv
	$(RUN) arena tournament run --adjust-luck --deals 18 $(ARGS)

play: uv
	$(RUN) arena serve $(ARGS)

# Bots' processes write no bytecode, so each would otherwise compile our source again.
test: uv
	$(RUN) python -m compileall -q arena bots engine tournaments
	$(RUN) pytest -n auto --dist worksteal $(ARGS)

lint: uv
	$(RUN) --group lint ruff check
	$(RUN) --group lint ruff format --check
	$(RUN) --group lint mypy
	$(RUN) --group lint mypy .ci/misspelt.py
	$(RUN) --group lint lint-imports
	npx --yes --package typescript@7.1.2 tsc
	$(RUN) --group lint mypy --platform darwin --cache-dir .mypy_cache/darwin
	$(RUN) --group lint mypy --platform win32 --cache-dir .mypy_cache/win32

bench: uv
	$(RUN) --group bench python -m benchmarks $(ARGS)

uv: $(filter .tools/bin/uv,$(UV))

.tools/bin/uv:
	$(PYTHON) -m venv .tools
	.tools/bin/python -m pip install --quiet uv==0.13.15
