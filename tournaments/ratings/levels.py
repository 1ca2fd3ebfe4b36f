"""Opponents for people, with the games that place them on the Elo scale."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from engine.catalog import game_class
from engine.errors import ArenaError

LEVELS = {
    "beginner": "novice",
    "easy": "novice:lessons=2",
    "normal": "heuristic",
    "hard": "mcts",
    "expert": "champion",
}
"""Each level's bot, as a spec, gentlest first."""
FORMER_LEVELS = ("casual",)
"""Rated with the levels, since people's stored games against them must stay on the scale."""
TITLES = {
    "beginner": "Fresher",
    "easy": "Tutor",
    "normal": "Lecturer",
    "hard": "Professor",
    "expert": "Referee 2",
}
"""What each level is called at a table."""
GENTLEST = "beginner"
USUAL = "normal"
USUAL_ELO = 1500.0


@dataclass(frozen=True)
class LevelRatings:
    """A game's `levels.json`, which `python -m benchmarks.levels` writes."""

    terms: str
    """The key of the terms that the levels played under."""
    bots: dict[str, str]
    """Identities, by spec."""
    elo: dict[str, int]
    """Ratings, by spec."""
    deals: list[Any]
    """Rows of two specs, the score of the first seat in each game, and a count of such deals."""

    def elo_of(self, level: str) -> int:
        return self.elo[LEVELS[level]]


def load_level_ratings(game: str) -> LevelRatings | None:
    """Return the ratings that a game ships for the levels, if it ships any."""
    try:
        path = game_class(game).parts.levels()
    except ArenaError:  # stored results outlive the plugin that played them
        return None
    return read_level_ratings(path) if path else None


@cache
def read_level_ratings(path: Path) -> LevelRatings:
    return LevelRatings(**json.loads(path.read_bytes()))
