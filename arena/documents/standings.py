"""Ratings, and what goes with them. A figure that no game supports yet is None."""

from dataclasses import asdict
from typing import Any

from pydantic import Field

from arena.documents.base import Document, Figure, ScreenOnly
from arena.documents.rules import TermsDocument, terms_fields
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


class StandingsDocument(TermsDocument):
    """`arena rate`, and the core of every other set of ratings."""

    games: int
    first_move_elo: Figure
    standings: list[StandingDocument]
    """Best first."""
    crosstable: dict[str, dict[str, Figure]]
    close_calls: list[CloseCallDocument]

    is_adjusted: ScreenOnly[bool]
    has_people: ScreenOnly[bool]
    has_first_move: ScreenOnly[bool]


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
