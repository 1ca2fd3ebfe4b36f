"""Tournaments: one with its results, and the list of them all."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, Self

from pydantic import Field

from arena.documents.rules import TermsDocument, terms_fields
from arena.documents.tournaments.standings import RatingsDocument, standings_fields
from tournaments.document import Document, Figure, ScreenOnly
from tournaments.ratings.sprt import Pairs
from tournaments.ratings.standings import Standing
from tournaments.schedule.fixtures import game_count, round_size, scheduled_games
from tournaments.schedule.formats import SWISS, Stage, swiss_table, winner, without

if TYPE_CHECKING:
    from tournaments.ratings.standings import Standings
    from tournaments.schedule.sprt import Sprt
    from tournaments.schedule.tournament import Tournament
    from tournaments.store.amendments import Amendment
    from tournaments.store.tournaments import Listing


class PairingDocument(Document):
    bots: list[str]
    scores: list[float] | None
    """None until the whole stage is played."""


class StageDocument(Document):
    """A round of a Swiss or a knockout."""

    matches: list[PairingDocument]
    byes: list[str]

    @classmethod
    def of(cls, stage: Stage, labels: Sequence[str]) -> Self:
        matches = [
            PairingDocument(
                bots=[labels[bot] for bot in pair],
                scores=list(stage.scores[number]) if stage.scores else None,
            )
            for number, pair in enumerate(stage.pairs)
        ]
        return cls(matches=matches, byes=[labels[bot] for bot in stage.byes])


class AmendmentDocument(Document):
    """A change that an organiser made to the results."""

    kind: str
    """One of "replayed", "excluded" and "reinstated"."""
    entrant: str
    made_by: str
    reason: str
    created: str
    games: list[list[int]]
    """For each that was played again, the old game's id and the new one's."""
    standings_before: list[Standing]

    @classmethod
    def of(cls, amendment: Amendment) -> Self:
        assert amendment.created is not None
        return cls.model_validate(vars(amendment) | {"created": amendment.created.isoformat()})


class GoalDocument(Document):
    margin: float | None
    within: float | None
    """In seconds."""


class TournamentDocument(RatingsDocument):
    """`arena tournament run`, `show`, and the other commands that end with standings."""

    name: str
    deals: int
    """The fewest that any pairing has."""
    scheduled: int
    goal: GoalDocument | None = None
    """Only if it is played to a margin or by the clock."""
    seed_hash: str
    seed: str | None
    """None until the tournament is closed."""
    format: str
    stages: list[StageDocument]
    winner: str | None
    """Of a finished Swiss or knockout."""
    amendments: list[AmendmentDocument] = Field(default_factory=list)
    """Only if there are any."""

    entrants: ScreenOnly[list[str]]
    """In the order of entry, which is a knockout's seeding."""
    swiss_points: ScreenOnly[dict[str, float]]
    """Best first."""
    can_grow: ScreenOnly[bool]
    is_open_ended: ScreenOnly[bool]
    """Whether `scheduled` is only a guess."""
    is_contest: ScreenOnly[bool]
    stop_reason: ScreenOnly[str | None] = None
    """Why the run that gave this stopped short, if it did."""

    @property
    def can_be_extended(self) -> bool:
        return self.can_grow and self.games == self.scheduled


def tournament_fields(
    tournament: Tournament, standings: Standings, stages: Sequence[Stage]
) -> dict[str, Any]:
    """Return all the fields but the seed, which not every viewer may see."""
    labels = tournament.labels
    points = []
    if tournament.format == SWISS:
        stages = without(stages, tournament.excluded)
        table = swiss_table(len(labels), stages)
        points = [(bot, total) for bot, total in table if bot not in tournament.excluded]
    mean_deals = math.ceil(scheduled_games(tournament) / round_size(tournament))
    goal = tournament.goal
    best = winner(tournament.format, len(labels), stages, tournament.excluded)
    return {
        **standings_fields(standings),
        "close_calls": [each.after(mean_deals) for each in standings.close_calls],
        "name": tournament.name,
        "deals": tournament.deals,
        "scheduled": game_count(tournament),
        **({"goal": GoalDocument(margin=goal.margin, within=goal.within)} if goal else {}),
        "is_open_ended": bool(tournament.open_goal),
        "seed_hash": tournament.seed_hash,
        "format": tournament.format,
        "stages": [StageDocument.of(stage, labels) for stage in stages],
        "winner": None if best is None else labels[best],
        "entrants": labels,
        "swiss_points": {labels[bot]: total for bot, total in points},
        "can_grow": tournament.can_grow and not tournament.sprt,
        "is_contest": tournament.is_contest,
    }


class SprtDocument(Document):
    """`arena sprt --counts`"""

    counts: list[int]
    """How many pairs of games gave the new bot 0, ½, 1, 1½ and 2 points."""
    llr: float
    verdict: str
    elo: float
    margin: float
    los: float
    elo0: float
    elo1: float
    alpha: float
    beta: float
    model: str
    adjust_luck: bool
    bounds: list[float]


def sprt_fields(test: Sprt, pairs: Pairs) -> dict[str, Any]:
    return {
        **asdict(pairs.weigh(test)),
        **asdict(test),
        "bounds": test.bounds,
    }


class SprtTournamentDocument(SprtDocument, TournamentDocument):
    """`arena sprt`"""


class ListingDocument(TermsDocument):
    name: str
    created: str
    games: int
    scheduled: int
    ratings: dict[str, Figure | None]

    @classmethod
    def of(cls, listing: Listing) -> Self:
        return cls(
            **terms_fields(listing.tournament.terms),
            name=listing.tournament.name,
            created=listing.created.isoformat(),
            games=listing.games,
            scheduled=game_count(listing.tournament),
            ratings=listing.ratings,
        )


class TournamentListDocument(Document):
    """`arena tournament list`"""

    tournaments: list[ListingDocument]


class DeletionDocument(Document):
    """`arena tournament delete`"""

    deleted: str
    games: int


class ReportFileDocument(Document):
    """`arena report`"""

    report: str
