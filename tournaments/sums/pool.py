"""A pool: all the rated games that were played on the same terms, whatever their tournaments."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tournaments.record import GameSummary
from tournaments.schedule.seating import Seating
from tournaments.schedule.terms import Terms
from tournaments.sums.deals import Deals
from tournaments.sums.repeats import FRESH, marks_of, note
from tournaments.sums.scores import Score, scores_in
from tournaments.sums.totals import BotTotals


class Sums:
    """Each bot's totals, and the deals. Bots go by any keys that tell them apart."""

    def __init__(self, seating: Seating) -> None:
        self.seating = seating
        self.games = 0
        self.totals: defaultdict[str, BotTotals] = defaultdict(BotTotals)
        self.deals = Deals(seating)
        self.seen: Counter[int] = Counter()
        """How often each game and each deal was played, by its mark, if the game has no chance."""

    def count(
        self, game: GameSummary, bots: Sequence[str | None], place: list[int], times: int = 1
    ) -> list[Score]:
        """Add a game to the totals, and return its scores, which belong to a deal."""
        self.games += times
        scores = scores_in(game, bots, self.seating)
        for each in scores:
            self.totals[each.bot].add(game, each, place, times)
            if self.seating.has_strangers:
                self.totals[each.bot].add_beside(each, times)
        return scores

    def add_deal(self, scores: Sequence[Score], times: int = 1) -> None:
        """Add the scores of all a deal's games. With `times` at -1, take them away again."""
        marks = marks_of(scores)
        self.deals.add(scores, times, note(marks, self.seen, times) if marks else FRESH)


class Entrant(NamedTuple):
    """A bot or a person, as one tournament entered it."""

    identity: str
    label: str
    entry: str | None
    is_person: bool


class Pool(NamedTuple):
    terms: Terms
    entrants: Sequence[Entrant]
    """Agents first, and then those of the oldest tournament."""
    sums: Sums
    """By identity. A game that several tournaments played counts once."""
