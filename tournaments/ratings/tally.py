"""Adds up games as they stream past, and fits ratings to their sums."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from statistics import fmean

import numpy as np

from bots.isolation.sandbox import DROPPED
from engine.errors import UsageError, quote
from tournaments.defaults import PRIOR
from tournaments.ratings.comparison import Comparison, rival_seats
from tournaments.ratings.elo import ELO, MEAN_ELO, Ratings, overlap
from tournaments.ratings.fit import Fit
from tournaments.ratings.likelihood import Model
from tournaments.ratings.matrices import Floats
from tournaments.ratings.sprt import Pairs
from tournaments.ratings.standings import Standings
from tournaments.record import GameSummary
from tournaments.schedule.terms import Terms
from tournaments.schedule.tournament import Tournament
from tournaments.sums.deals import Deals
from tournaments.sums.pool import Sums
from tournaments.sums.repeats import Repetition, marks_of, repetition_of
from tournaments.sums.scores import Score

REASONS_OF_THE_DROPPED = DROPPED, "was withdrawn"  # as releases up to 0.2.0 stored it
UNRATED = -1  # in the seat of an excluded rival


class Tally:
    """Running totals for a field of bots. Give it the games of a deal one after another.

    `keys` are what its sums call the bots. With `adjusts_luck`, it rates by scores less their luck.
    """

    def __init__(
        self, terms: Terms, labels: Sequence[str], keys: Sequence[str], adjusts_luck: bool = False
    ) -> None:
        self.terms = terms
        self.labels = list(labels)
        self.keys = list(keys)
        self.adjusts_luck = adjusts_luck
        self.has_first_move = terms.seating.is_head_to_head and not terms.seating.has_tables
        self.people: set[str] = set()
        """By key. They play so few games that their luck is always taken out."""
        self.unlisted: set[str] = set()
        """By key. Their games inform the fit, but the standings leave them out."""
        self.sums = Sums(terms.seating)
        self.pairs = Pairs()
        """The first bot's whole deals against one rival."""
        self.dropped: dict[str, str] = {}
        """The bots that are no longer waited for, by key, with the reason."""
        self._outside = Deals(terms.seating)
        self.usual_anchor: tuple[str, float] | None = None
        """It is held, once it has played, unless another is asked for."""
        self._shares_deals = terms.seating.has_tables
        self._open_deal: object = None
        self._open_scores: list[Score] = []
        self._numbers: dict[int, int] | None = None  # by place, if any entrant is excluded
        self._excluded: frozenset[int] = frozenset()
        self._passed_over = 0

    @classmethod
    def of(
        cls, tournament: Tournament, games: Iterable[GameSummary] = (), adjusts_luck: bool = False
    ) -> "Tally":
        labels = tournament.counted
        tally = cls(tournament.terms, labels, labels, adjusts_luck or tournament.needs_luck)
        tally._shares_deals |= tournament.shares_deals
        if tournament.is_anchored and 0 not in tournament.excluded:
            tally.usual_anchor = labels[0], MEAN_ELO
        if tournament.excluded:
            kept = (
                place
                for place in range(len(tournament.entrants))
                if place not in tournament.excluded
            )
            tally._excluded = tournament.excluded
            tally._numbers = {place: number for number, place in enumerate(kept)}
        for game in games:
            tally.add(game)
        return tally

    @property
    def games(self) -> int:
        """How many have been added, counting those of excluded entrants."""
        return self.sums.games + self._passed_over

    def add(self, game: GameSummary) -> None:
        if self._numbers is not None:
            if not self.terms.seating.counts_without(game.seats, self._excluded):
                self._passed_over += 1
                return
            seats = [self._numbers.get(bot, UNRATED) if bot >= 0 else bot for bot in game.seats]
            game = game._replace(seats=seats)
        # A gauntlet's pairings share their deals, but each pairing's is an observation of its own.
        deal = (game.deal, set(game.seats)) if self._shares_deals else game.deal
        if deal != self._open_deal:
            self.end_deal()
            self._open_deal = deal
        # Partners are not rated, and nor are excluded rivals.
        bots = [self.keys[bot] if bot >= 0 else None for bot in game.seats]
        for each in self.sums.count(game, bots, [self.games]):
            self._open_scores.append(each)
            if each.forfeit and each.forfeit.startswith(REASONS_OF_THE_DROPPED):
                self.dropped[each.bot] = each.forfeit
        if self.terms.seating.is_head_to_head and 0 in game.seats:
            self._add_pair()

    def _add_pair(self) -> None:
        """Count the open deal towards a sequential test, if it is whole and has two bots."""
        scores = self._open_scores
        if len(scores) != 2 * self.terms.players:
            return
        own = [each for each in scores if each.bot == self.keys[0]]
        if not self.terms.seating.has_tables:
            points = sum(each.score for each in own)
            self.pairs.add(points, sum(each.luck for each in own), self._repetition())
        elif len(own) == self.terms.players:
            _, results, lucks = zip(*(met for each in own for met in each.meetings), strict=True)
            self.pairs.is_graded = True
            self.pairs.add(2 * fmean(results), 2 * fmean(lucks), self._repetition())

    def _repetition(self) -> Repetition:
        """Return how much of the open deal was played before."""
        return repetition_of(marks_of(self._open_scores), self.sums.seen)

    def add_outside_games(
        self,
        bots: Mapping[str, str],
        deals: Sequence[tuple[str, str, float, float, int]],
        anchor: tuple[str, float],
    ) -> None:
        """Let duels played elsewhere count towards the ratings, though towards nothing else.

        `bots` has their keys by label. A deal is two labels, each one's score when it moved first,
        and how many deals went so.
        """
        for label, key in bots.items():
            if key not in self.keys:
                self.labels.append(f"{label}#{key[:6]}" if label in self.labels else label)
                self.keys.append(key)
        for one, other, first, second, times in deals:
            a = bots[one]
            b = bots[other]
            scores = Score(a, b, [0], first, 0.0, None), Score(b, a, [0], second, 0.0, None)
            self._outside.add(scores, times)
        self.usual_anchor = self.labels[self.keys.index(bots[anchor[0]])], anchor[1]

    def end_deal(self) -> None:
        """Say that the latest deal has no more games, which saves a fit some time."""
        self.sums.add_deal(self._open_scores)
        self._open_deal = None
        self._open_scores = []

    def standings(self, anchor: tuple[str, float] | None = None, prior: float = PRIOR) -> Standings:
        listed = [bot for bot, key in enumerate(self.keys) if key not in self.unlisted]
        return self.fit(listed, anchor, prior).standings(listed)

    def fit(
        self,
        shown: Sequence[int],
        anchor: tuple[str, float] | None = None,
        prior: float = PRIOR,
        start: Floats | None = None,
    ) -> Fit:
        """Rate every bot, with intervals for those that are `shown`, which go by their numbers."""
        deals = self._deals()
        plain = scored = rated = self._compare(deals, ())
        if self.adjusts_luck:
            scored = self._compare(deals, self.keys)
        if self.adjusts_luck or self.people or self._outside:
            rated = self._for_rating(deals)
        held = self._locate(anchor)
        return Fit(
            terms=self.terms,
            labels=self.labels,
            keys=self.keys,
            sums=self.sums,
            games=self.games,
            repeated_games=deals.repeated_games,
            is_adjusted=self.adjusts_luck,
            has_people=bool(self.people),
            plain=plain,
            scored=scored,
            ratings=rated.ratings(held, prior, self.has_first_move, np.array(shown, int), start),
        )

    def against(self, bots: Sequence[int]) -> Floats:
        """Return how many results each of these bots has against every bot."""
        return self._compare(self._deals(), ()).against(bots, range(len(self.keys)))[0]

    def ratings(self) -> tuple[Ratings, Comparison]:
        """Return the fit and the plain results, at less cost than the standings."""
        deals = self._deals()
        ratings = self._for_rating(deals).ratings(None, PRIOR, self.has_first_move)
        return ratings, self._compare(deals, ())

    def merits(self) -> dict[str, float]:
        """Return each bot's Elo, or its score in a seating with none. No intervals are fitted."""
        compared = self._for_rating(self._deals())
        if not self.terms.seating.has_elo:
            scores = zip(self.labels, compared.mean_scores, strict=True)
            return {label: score for label, score in scores if score is not None}
        if not len(compared.results.score):  # so far, only games of excluded entrants
            return {}
        prior = PRIOR * overlap(rival_seats(self.terms))
        model = Model(compared.results, len(self.labels), prior, self.has_first_move)
        elo = MEAN_ELO + ELO * model.maximise()
        return {self.labels[bot]: float(elo[bot]) for bot in np.unique(model.first)}

    def _deals(self) -> Deals:
        last = Deals(self.terms.seating)
        last.add(self._open_scores, repetition=self._repetition())
        return self.sums.deals.plus(last)

    def _compare(
        self, deals: Deals, adjusted: Collection[str], keeps_sweeps: bool = False
    ) -> Comparison:
        numbers = {key: number for number, key in enumerate(self.keys)}
        marked = set(adjusted)
        marks = [key in marked for key in self.keys]
        return Comparison(self.terms, numbers, deals, marks, keeps_sweeps)

    def _for_rating(self, deals: Deals) -> Comparison:
        adjusted = self.keys if self.adjusts_luck else self.people
        return self._compare(
            deals.plus(self._outside), adjusted, self.terms.seating.is_head_to_head
        )

    def _locate(self, asked: tuple[str, float] | None) -> tuple[int, float] | None:
        anchor = asked or self.usual_anchor
        if anchor is None:
            return None
        label, elo = anchor
        bot = self.labels.index(label)
        if self.sums.totals[self.keys[bot]].games or self._outside:
            return bot, elo
        if asked:
            raise UsageError(f"{quote(label)} has played no games, so it cannot be the anchor.")
        return None
