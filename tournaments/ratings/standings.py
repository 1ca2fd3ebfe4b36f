"""What a set of games shows. Figures that no game supports yet are None."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Self

from pydantic import Field

from tournaments.document import Document, Figure
from tournaments.schedule.terms import Terms


class Usage(Document):
    """What a bot asked of a language model, over all its games."""

    calls: int = 0
    reused: int = 0
    """Those of the calls whose replies were stored already, and so were not paid for again."""
    tokens_in: int = 0
    tokens_cached: int = 0
    tokens_out: int = 0
    seconds: Figure = 0.0
    cost: Figure = 0.0
    cut_off: int = 0
    unparsable: int = 0
    illegal: int = 0
    fallback_moves: int = 0
    tokens_reasoning: int = 0
    lost_calls: int = 0
    out_of_tokens: int = 0
    """Moves that it could not make because its last answer was cut off."""

    @classmethod
    def of(cls, counts: Mapping[str, float]) -> Self:
        """Return the usage with every key set, so that its JSON has them all."""
        return cls.model_validate({**dict(cls()), **counts})


def with_paid(played: Usage | None, paid: Mapping[str, float] | None) -> Usage | None:
    """Return the usage of finished games, raised to all that the run may have been billed for."""
    if not paid:
        return played
    counts = dict(played or Usage())
    for name, figure in paid.items():
        counts[name] = max(counts[name], figure)
    return Usage.of(counts)


class RoleRecord(Document):
    group_wins: int
    victories: int


class Standing(Document):
    """One bot's row. The defaults are those of a bot that has not played."""

    bot: str
    elo: Figure | None = None
    low: Figure | None = None
    high: Figure | None = None
    margin: Figure | None = None
    """Half the width of the Elo's 95% comparison interval."""
    games: int = 0
    mean_score: Figure | None = None
    score_margin: Figure | None = None
    """Half the width of its 95% interval."""
    forfeits: int = 0
    pool: int = 0
    """Bots in different pools have no chain of games between them, and cannot be compared."""
    seconds_a_move: Figure | None = None
    forfeit_reasons: list[str] = Field(default_factory=list)
    """The first few."""
    llm: Usage | None = None

    # Only where luck is taken out
    adjusted_score: Figure | None = None
    adjusted_margin: Figure | None = None

    # Only in a co-operative game. A game that it forfeited is no win of its own.
    team_score: Figure | None = None
    group_wins: Figure | None = None
    """As a share of its games."""
    cards_left: Figure | None = None
    """At a win."""
    personal_victories: dict[str, RoleRecord] = Field(default_factory=dict)
    """By the Role held at the end."""

    # Only in the mixed seating
    with_itself: Figure | None = None
    with_strangers: Figure | None = None
    gap: Figure | None = None
    gap_margin: Figure | None = None

    @classmethod
    def unplayed(cls, bot: str) -> Self:
        """Return a row with the keys that every row's JSON has, which end at `llm`."""
        fields = dict(cls(bot=bot))
        names = list(fields)
        return cls(**{name: fields[name] for name in names[: names.index("llm") + 1]})

    def shifted(self, elo: float) -> Self:
        """Return it with its rating and its interval moved by so much."""
        figures = {"elo": self.elo, "low": self.low, "high": self.high}
        moved = {name: round(was + elo, 7) for name, was in figures.items() if was is not None}
        return self.changed(**moved)

    @property
    def merit(self) -> float | None:
        """What it is ranked by, less the digits that are only the noise of a fit."""
        if self.elo is not None:
            return round(self.elo, 3)
        return self.mean_score if self.adjusted_score is None else self.adjusted_score


def places_of(best_first: Iterable[Standing]) -> dict[str, int]:
    """Return the place of each bot that has played. Equals share one, and each pool has its own."""
    places = {}
    for _, peers in groupby((row for row in best_first if row.games), lambda row: row.pool):
        by_merit: dict[float | None, int] = {}
        for place, row in enumerate(peers, 1):
            places[row.bot] = by_merit.setdefault(row.merit, place)
    return places


class CloseCall(Document):
    """Neighbours whose gap in Elo is within its own 95% margin."""

    above: str
    below: str
    gap: Figure
    margin: Figure
    more_deals: int | None = None
    """Only in a tournament: about how many would settle it, or None if they may be equal."""

    def after(self, deals: int) -> Self:
        """Return it with the further deals that would bring its margin down to its gap."""
        if self.gap * 10 < self.margin or not self.gap:  # which would take a hundredfold
            return self.changed(more_deals=None)
        return self.changed(more_deals=math.ceil(deals * ((self.margin / self.gap) ** 2 - 1)))


@dataclass(frozen=True)
class Standings:
    terms: Terms
    games: int
    repeated_games: int
    """Those that went just as another did, in a game with no chance. They narrow no interval."""
    is_adjusted: bool
    """Whether the bots are rated by their scores less their luck."""
    has_people: bool
    first_move_elo: float
    first_move_margin: float | None
    dispersion: float
    """As `Ratings` has it."""
    rows: list[Standing]
    """Best first, pool by pool."""
    crosstable: dict[str, dict[str, float]]
    """Each bot's mean result against each other; in mixed seating, its score beside each."""
    close_calls: list[CloseCall]
