"""Opponents for people, with the games that place them on the Elo ladder."""

import json
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tournaments.tally import Tally

LEVELS = {"easy": "casual", "normal": "heuristic", "hard": "mcts", "expert": "champion"}
USUAL = "normal"
USUAL_ELO = 1500.0
LADDER = Path(__file__).with_name("levels.json")


@cache
def ladder() -> dict[str, Any]:
    """As `python -m benchmarks.levels` wrote it."""
    found: dict[str, Any] = json.loads(LADDER.read_bytes())
    return found


def elo_of(level: str) -> int:
    return int(ladder()["elo"][LEVELS[level]])


def link_levels(tally: "Tally") -> None:
    """Rate a pool together with the levels' own games, if those were played on its terms."""
    if tally.terms.key == ladder()["terms"]:
        tally.lean_on(ladder()["bots"], ladder()["deals"], (LEVELS[USUAL], USUAL_ELO))
