"""Runs the named benchmarks, or all. Exits with 1 if a target is missed."""

import platform
import sys
from importlib import import_module

import engine
from tournaments.runner.workers import core_count

SUITES = [
    "balance",
    "contest",
    "cost",
    "course",
    "engine",
    "entries",
    "exam",
    "final",
    "isolation",
    "ladder",
    "languages",
    "llm",
    "luck",
    "mcp_server",
    "models",
    "openspiel",
    "othello",
    "rivals",
    "runner",
    "scale",
    "site",
    "strength",
    "tables",
    "talk",
    "term",
    "tuning",
    "tutorial",
    "views",
]


def main(names):
    if unknown := set(names) - set(SUITES):
        sys.exit(f"Unknown benchmarks {sorted(unknown)}. Choose from: {', '.join(SUITES)}.")
    if not engine.COMPILED:
        sys.exit(f"The engine is not compiled: {engine.build.why_uncompiled()}.")
    print(f"Python {platform.python_version()}, {platform.platform()}, {core_count()} cores")
    missed = 0
    for name in names or SUITES:
        for figure in import_module(f"benchmarks.{name}").measure():
            verdict = {True: "met", False: "MISSED", None: ""}[figure.is_met]
            line = f"{figure.what:48} {figure.measured:48} {figure.target:9} {verdict}"
            print(line.rstrip(), flush=True)
            missed += figure.is_met is False
    sys.exit(bool(missed))


if __name__ == "__main__":
    main(sys.argv[1:])
