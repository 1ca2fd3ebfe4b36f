"""What a set of games shows. Figures that no game supports yet are None."""

import math
from dataclasses import dataclass

from tournaments.terms import Terms


@dataclass(frozen=True)
class RoleRecord:
    group_wins: int
    victories: int


@dataclass(frozen=True)
class Teamwork:
    """How the groups fared that a bot sat in. A game that it forfeited is no win of its own."""

    team_score: float | None
    group_wins: float | None
    """As a share of its games."""
    cards_left: float | None
    """At a win."""
    personal_victories: dict[str, RoleRecord]
    """By the Role held at the end."""


@dataclass(frozen=True)
class CrossPlay:
    with_itself: float | None
    with_strangers: float | None
    gap: float | None
    gap_margin: float | None


@dataclass(frozen=True)
class Usage:
    """Of a language model, over a bot's games."""

    calls: int = 0
    reused: int = 0
    """Those of the calls whose replies were stored already, and so were not paid for again."""
    tokens_in: int = 0
    tokens_cached: int = 0
    tokens_out: int = 0
    seconds: float = 0.0
    cost: float = 0.0
    cut_off: int = 0
    unparsable: int = 0
    illegal: int = 0
    fallback_moves: int = 0


@dataclass(frozen=True)
class Standing:
    bot: str
    elo: float | None
    low: float | None
    high: float | None
    games: int
    mean_score: float | None
    score_margin: float | None
    """Half the width of its 95% interval."""
    forfeits: int
    pool: int
    """Bots in different pools have no chain of games between them, and cannot be compared."""
    seconds_a_move: float | None
    forfeit_reasons: tuple[str, ...]
    """The first few."""
    teamwork: Teamwork | None
    cross_play: CrossPlay | None
    llm: Usage | None


@dataclass(frozen=True)
class CloseCall:
    """Neighbours whose gap in Elo is within its own 95% margin."""

    above: str
    below: str
    gap: float
    margin: float

    def more_deals(self, deals: int) -> int | None:
        """To bring the margin down to the gap, if that is real. None past a hundredfold."""
        is_hopeless = self.gap * 10 < self.margin
        return None if is_hopeless else math.ceil(deals * ((self.margin / self.gap) ** 2 - 1))


@dataclass(frozen=True)
class Standings:
    terms: Terms
    games: int
    first_move_elo: float
    rows: list[Standing]
    """Best first, pool by pool."""
    crosstable: dict[str, dict[str, float]]
    """Each bot's mean result against each other; in mixed seating, its score beside each."""
    close_calls: list[CloseCall]
    meetings: dict[tuple[str, str], int]
    """How many results lie behind each cell of the crosstable."""
