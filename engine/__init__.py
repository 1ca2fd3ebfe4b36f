"""The rules of the games: no terminal, database or network."""

from engine import build

# Decided before any module that might be compiled is imported.
COMPILED = build.choose_code()
