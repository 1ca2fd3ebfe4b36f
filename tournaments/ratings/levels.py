"""Opponents for people, with the games that place them on the Elo scale."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from engine.catalog import game_class
from engine.errors import ArenaError
from engine.game import Game

LEVELS = {
    "beginner": "novice",
    "easy": "novice:lessons=2",
    "normal": "heuristic",
    "hard": "mcts",
    "expert": "champion",
}
"""Each level's bot, as a spec, gentlest first, in a game that has a policy and a model."""
SEARCHING_LEVELS = {
    "beginner": "mcts:sims=10,most_ms=50,whims=0.6",
    "easy": "mcts:sims=40,most_ms=100,whims=0.3",
    "normal": "mcts:sims=150,most_ms=250,whims=0.1",
    "hard": "mcts:sims=1000,most_ms=500",
    "expert": "mcts:sims=20000,most_ms=1500",
}
"""Those of a game with only its rules. The times keep a slow game's levels quick, and in order."""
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


def level_specs(game: Game) -> Mapping[str, str]:
    """Return each level's bot for a game, as a spec, gentlest first."""
    parts = game.parts
    if parts.policy is None:
        return SEARCHING_LEVELS
    if parts.models() or parts.levels():
        return LEVELS
    return LEVELS | {level: SEARCHING_LEVELS[level] for level in ("hard", "expert")}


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
