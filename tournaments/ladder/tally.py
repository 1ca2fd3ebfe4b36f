"""Rates every version that has played on a ladder, from all its games at once."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean

from tournaments.ratings.fit import Fit
from tournaments.ratings.levels import USUAL_ELO
from tournaments.ratings.matrices import Floats
from tournaments.ratings.standings import CloseCall, Standing
from tournaments.ratings.tally import Tally
from tournaments.record import GameSummary
from tournaments.schedule.terms import Terms
from tournaments.sums.scores import meetings_in


class LadderTally:
    """Entrants are known by keys. Those who share one are rated as one bot."""

    def __init__(self, terms: Terms, adjusts_luck: bool) -> None:
        self.tally = Tally(terms, [], [], adjusts_luck)
        self._numbers: list[int] = []  # in the tally, by place on the ladder
        self.numbers: dict[str, int] = {}
        """In the tally, by key."""

    def enter(self, key: str) -> None:
        """Add the ladder's next entrant. The first is the anchor."""
        if not self.numbers:
            self.tally.usual_anchor = key, USUAL_ELO
        if key not in self.numbers:
            self.numbers[key] = len(self.numbers)
            self.tally.keys.append(key)
            self.tally.labels.append(key)
        self._numbers.append(self.numbers[key])

    def add(self, game: GameSummary) -> None:
        seats = [self._numbers[place] if place >= 0 else place for place in game.seats]
        self.tally.add(game._replace(seats=seats))

    def games_of(self, key: str) -> int:
        return self.tally.sums.totals[key].games

    def deals_of(self, key: str) -> int:
        return deals_in(self.games_of(key), self.tally.terms)

    def fit(self, shown: Iterable[str], start: Floats | None = None) -> Fit:
        """Rate all, with intervals for the keys that are shown. Every deal must be whole."""
        self.tally.end_deal()
        return self.tally.fit(self.numbers_of(shown), start=start)

    def numbers_of(self, keys: Iterable[str]) -> list[int]:
        return [self.numbers[key] for key in keys]


def deals_in(games: int, terms: Terms) -> int:
    return games // terms.games_a_deal


def clearly_placed(rows: Iterable[Standing], close_calls: Iterable[CloseCall]) -> set[str]:
    """Return the bots that are rated, and too close to neither neighbour."""
    close = {bot for call in close_calls for bot in (call.above, call.below)}
    return {row.bot for row in rows if row.elo is not None} - close


def results_of(place: int, game: GameSummary) -> Iterator[float]:
    """Yield an entrant's result against each other seat at a table of rivals, less its luck."""
    for one, other, result, luck in meetings_in(game):
        if game.seats[one] == place != game.seats[other]:
            yield result - luck
        elif game.seats[other] == place != game.seats[one]:
            yield 1 - (result - luck)


def deal_score(place: int, deal: Sequence[GameSummary], terms: Terms) -> float:
    """Return how an entrant did on a deal, less its luck. Level is 0.5."""
    seating = terms.seating
    if seating.has_tables:
        return fmean(result for game in deal for result in results_of(place, game))
    lead = 0.0
    for game in deal:
        for seat, bot in enumerate(game.seats):
            if bot >= 0:
                score = game.scores[seat] - seating.luck_at(seat, game.luck)
                lead += score if bot == place else -score
    return 0.5 + lead / (4 if seating.is_head_to_head else 2 * terms.score_range)
