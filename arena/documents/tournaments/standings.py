"""Ratings, and what goes with them. A figure that no game supports yet is None."""

from dataclasses import asdict
from typing import Any

from pydantic import Field

from arena.documents.base import Document, Figure, ScreenOnly
from arena.documents.rules import TermsDocument, terms_fields
from engine.display import Displayed, Panel
from engine.words import count
from tournaments.ratings.standings import Standing, Standings


class UsageDocument(Document):
    """What a bot asked of a language model."""

    calls: int
    reused: int
    tokens_in: int
    tokens_cached: int
    tokens_out: int
    seconds: Figure
    cost: Figure
    cut_off: int
    unparsable: int
    illegal: int
    fallback_moves: int
    tokens_reasoning: int
    lost_calls: int
    out_of_tokens: int


class RoleRecordDocument(Document):
    group_wins: int
    victories: int


class StandingDocument(Document):
    """One bot's row."""

    bot: str
    elo: Figure | None
    low: Figure | None
    high: Figure | None
    margin: Figure | None
    """Half the width of the Elo's 95% comparison interval."""
    games: int
    mean_score: Figure | None
    score_margin: Figure | None
    forfeits: int
    pool: int
    seconds_a_move: Figure | None
    forfeit_reasons: list[str]
    llm: UsageDocument | None

    # Only with `--adjust-luck`
    adjusted_score: Figure | None = None
    adjusted_margin: Figure | None = None

    # Only in a co-operative game
    team_score: Figure | None = None
    group_wins: Figure | None = None
    cards_left: Figure | None = None
    personal_victories: dict[str, RoleRecordDocument] = Field(default_factory=dict)

    # Only in the mixed seating
    with_itself: Figure | None = None
    with_strangers: Figure | None = None
    gap: Figure | None = None
    gap_margin: Figure | None = None


def standing_fields(row: Standing) -> dict[str, Any]:
    fields = asdict(row)
    for part in ("adjusted", "teamwork", "cross_play"):
        fields.update(fields.pop(part) or {})
    return fields


class CloseCallDocument(Document):
    """Neighbours who cannot yet be told apart."""

    above: str
    below: str
    gap: Figure
    margin: Figure
    more_deals: int | None = None
    """Only in a tournament: about how many would settle it, or None if they may be equal."""


class StandingsDocument(Displayed, TermsDocument):
    """`arena rate`, and the core of every other set of ratings. Print it for a table.

    `standings` has a row for each bot, best first. `crosstable[a][b]` is a's mean score against b.
    """

    games: int
    first_move_elo: Figure
    standings: list[StandingDocument]
    """Best first."""
    crosstable: dict[str, dict[str, Figure]]
    close_calls: list[CloseCallDocument]

    is_adjusted: ScreenOnly[bool]
    has_people: ScreenOnly[bool]
    has_first_move: ScreenOnly[bool]

    def _panels(self) -> list[Panel]:
        rows = [
            (
                row.bot,
                with_margin(row.elo, row.margin, ".0f"),
                with_margin(row.mean_score, row.score_margin, ".3f"),
                f"{row.games:,}",
                str(row.forfeits),
            )
            for row in self.standings
        ]
        title = f"Standings after {count(self.games, 'game')}, with 95% intervals"
        return [Panel(title, rows, ("Bot", "Elo", "Score", "Games", "Forfeits"))]


def with_margin(value: float | None, margin: float | None, form: str) -> str:
    return " +/- ".join(format(each, form) for each in (value, margin) if each is not None)


def standings_fields(standings: Standings) -> dict[str, Any]:
    return {
        **terms_fields(standings.terms),
        "games": standings.games,
        "first_move_elo": standings.first_move_elo,
        "standings": [standing_fields(row) for row in standings.rows],
        "crosstable": standings.crosstable,
        "close_calls": [asdict(each) for each in standings.close_calls],
        "is_adjusted": standings.is_adjusted,
        "has_people": standings.has_people,
        "has_first_move": standings.has_first_move,
    }


class PoolDocument(TermsDocument):
    games: int


class LeaderboardDocument(StandingsDocument):
    """`arena leaderboard`"""

    other_pools: list[PoolDocument]


class EvaluationDocument(Document):
    """What `evaluate` found."""

    bot: str
    against: str
    game: str
    seed: str
    deals: int
    games: int
    score: Figure | None
    """The bot's mean score. In a duel, 0.5 is level."""
    margin: Figure | None
    """Half the width of the score's 95% interval."""
    forfeits: int
    forfeit_reasons: list[str]

    # Only with `adjust_luck`: the mean score less its luck, and its margin
    adjusted_score: Figure | None = None
    adjusted_margin: Figure | None = None
