"""Rates every version that has played on a ladder, from all its games at once."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Protocol

from tournaments.ratings.levels import USUAL_ELO
from tournaments.ratings.standings import CloseCall, Standings
from tournaments.ratings.tally import Tally
from tournaments.record import GameSummary
from tournaments.schedule.terms import Terms


class Rating(Protocol):
    @property
    def bot(self) -> str: ...

    @property
    def elo(self) -> float | None: ...

    @property
    def margin(self) -> float | None: ...


class LadderTally:
    """Entrants are known by keys. Those who share one are rated as one bot."""

    def __init__(self, terms: Terms, adjusts_luck: bool) -> None:
        self.tally = Tally(terms, [], [], adjusts_luck)
        self._numbers: list[int] = []  # in the tally, by place on the ladder

    def enter(self, key: str) -> None:
        """Add the ladder's next entrant. The first is the anchor."""
        keys = self.tally.keys
        if key not in keys:
            keys.append(key)
            self.tally.labels.append(key)
        self._numbers.append(keys.index(key))

    def add(self, game: GameSummary) -> None:
        seats = [self._numbers[place] if place >= 0 else place for place in game.seats]
        self.tally.add(game._replace(seats=seats))

    def deals_of(self, key: str) -> int:
        return deals_in(self.tally.sums.totals[key].games, self.tally.terms)

    def standings(self) -> Standings:
        anchor = self.tally.keys[0]
        return self.tally.standings((anchor, USUAL_ELO) if self.deals_of(anchor) else None)


def deals_in(games: int, terms: Terms) -> int:
    return games // terms.seating.games_a_deal


def close_calls(rows: Iterable[Rating]) -> list[CloseCall]:
    """Return the neighbours whose comparison intervals overlap. The rows come best first."""
    rated = [(row.bot, row.elo, row.margin or 0.0) for row in rows if row.elo is not None]
    return [
        CloseCall(above=above, below=below, gap=high - low, margin=one + other)
        for (above, high, one), (below, low, other) in pairwise(rated)
        if high - low < one + other
    ]


def clearly_placed(rows: Sequence[Rating]) -> set[str]:
    """Return the bots whose ratings clearly differ from both their neighbours'."""
    close = {bot for call in close_calls(rows) for bot in (call.above, call.below)}
    return {row.bot for row in rows if row.elo is not None} - close


def deal_score(place: int, deal: Sequence[GameSummary], terms: Terms) -> float:
    """Return how an entrant did on a deal of two games, less its luck. Level is 0.5."""
    seating = terms.seating
    lead = 0.0
    for game in deal:
        for seat, bot in enumerate(game.seats):
            if bot >= 0:
                score = game.scores[seat] - seating.luck_at(seat, game.luck)
                lead += score if bot == place else -score
    return 0.5 + lead / (4 if seating.is_head_to_head else 2 * terms.score_range)
