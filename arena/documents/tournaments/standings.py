"""Ratings, and what goes with them. A figure that no game supports yet is None."""

from dataclasses import replace
from typing import Any

from arena.documents.provenance import Provenance
from arena.documents.rules import TermsDocument, terms_fields
from engine.display import Displayed, Panel
from engine.words import count
from tournaments.document import Figure, ScreenOnly
from tournaments.ratings.standings import CloseCall, Standing, Standings


class StandingsDocument(Displayed, TermsDocument):
    """The core of every set of ratings. Print it for a table.

    `standings` has a row for each bot, best first. `crosstable[a][b]` is a's mean score against b.
    """

    games: int
    first_move_elo: Figure
    first_move_margin: Figure | None
    """Half the width of its 95% interval, once there are enough deals to tell."""
    standings: list[Standing]
    """Best first."""
    crosstable: dict[str, dict[str, Figure]]
    close_calls: list[CloseCall]
    repeated_games: int = 0
    """Only where some went just as others did, in a game with no chance."""

    is_adjusted: ScreenOnly[bool]
    has_people: ScreenOnly[bool]

    @property
    def can_be_extended(self) -> bool:
        """Whether more deals could be played, to settle its close calls."""
        return False

    def ranks(self, row: Standing) -> bool:
        """Whether a row has a place, once it has played."""
        return True

    def _panels(self) -> list[Panel]:
        from arena.views.standings import standings_table

        title = f"Standings after {count(self.games, 'game')}, with 95% intervals"
        return [replace(standings_table(self), title=title)]


def standings_fields(standings: Standings) -> dict[str, Any]:
    return {
        **terms_fields(standings.terms),
        "games": standings.games,
        **({"repeated_games": standings.repeated_games} if standings.repeated_games else {}),
        "first_move_elo": standings.first_move_elo,
        "first_move_margin": standings.first_move_margin,
        "standings": standings.rows,
        "crosstable": standings.crosstable,
        "close_calls": standings.close_calls,
        "is_adjusted": standings.is_adjusted,
        "has_people": standings.has_people,
    }


class PoolDocument(TermsDocument):
    games: int


class RatingsDocument(Provenance, StandingsDocument):
    """`arena rate`, and the core of any other ratings but those that a contest publishes."""


class LeaderboardDocument(RatingsDocument):
    """`arena leaderboard`"""

    other_pools: list[PoolDocument]


class EvaluationDocument(Provenance):
    """What `evaluate` found."""

    bot: str
    against: str
    game: str
    rules_version: int
    options: dict[str, Any]
    deck: str | None
    departures: list[str]
    seed: str
    deals: int
    games: int
    score: Figure | None
    """The bot's mean score. In a duel, 0.5 is level."""
    margin: Figure | None
    """Half the width of the score's 95% interval."""
    forfeits: int
    forfeit_reasons: list[str]

    repeated_games: int = 0
    """Only where some went just as others did, in a game with no chance."""

    # Only with `adjust_luck`: the mean score less its luck, and its margin
    adjusted_score: Figure | None = None
    adjusted_margin: Figure | None = None
