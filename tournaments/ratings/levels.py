"""Opponents for people, with the games that place them on the Elo ladder."""

import json
from functools import cache
from pathlib import Path
from typing import Any

LEVELS = {"easy": "casual", "normal": "heuristic", "hard": "mcts", "expert": "champion"}
USUAL = "normal"
USUAL_ELO = 1500.0
LADDER = Path(__file__).with_name("levels.json")


@cache
def ladder() -> dict[str, Any]:
    """Return the levels' games and ratings, as `python -m benchmarks.levels` wrote them."""
    found: dict[str, Any] = json.loads(LADDER.read_bytes())
    return found


def elo_of(level: str) -> int:
    return int(ladder()["elo"][LEVELS[level]])
