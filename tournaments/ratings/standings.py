"""What a set of games shows. Figures that no game supports yet are None."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass

from tournaments.ratings.teamwork import CrossPlay, Teamwork
from tournaments.schedule.terms import Terms


@dataclass(frozen=True)
class Usage:
    """What a bot asked of a language model, over all its games."""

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
    tokens_reasoning: int = 0
    lost_calls: int = 0
    out_of_tokens: int = 0
    """Moves that it could not make because its last answer was cut off."""


def with_paid(played: Usage | None, paid: Mapping[str, float] | None) -> Usage | None:
    """Return the usage of finished games, raised to all that the run may have been billed for."""
    if not paid:
        return played
    fields = asdict(played or Usage())
    for name, figure in paid.items():
        fields[name] = max(fields[name], figure)
    return Usage(**fields)


@dataclass(frozen=True)
class Adjusted:
    """A mean score less its luck, and half the width of its 95% interval."""

    adjusted_score: float | None
    adjusted_margin: float | None


@dataclass(frozen=True)
class Standing:
    bot: str
    elo: float | None
    low: float | None
    high: float | None
    margin: float | None
    """Half the width of the Elo's 95% comparison interval."""
    games: int
    mean_score: float | None
    score_margin: float | None
    """Half the width of its 95% interval."""
    adjusted: Adjusted | None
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
        """Return how many more deals would bring the margin to the gap; None past a hundredfold."""
        is_hopeless = self.gap * 10 < self.margin
        return None if is_hopeless else math.ceil(deals * ((self.margin / self.gap) ** 2 - 1))


@dataclass(frozen=True)
class Standings:
    terms: Terms
    games: int
    is_adjusted: bool
    """Whether the bots are rated by their scores less their luck."""
    has_people: bool
    has_first_move: bool
    first_move_elo: float
    rows: list[Standing]
    """Best first, pool by pool."""
    crosstable: dict[str, dict[str, float]]
    """Each bot's mean result against each other; in mixed seating, its score beside each."""
    close_calls: list[CloseCall]
    meetings: dict[tuple[str, str], int]
    """How many results lie behind each cell of the crosstable."""
