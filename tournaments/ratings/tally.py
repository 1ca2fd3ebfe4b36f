"""Adds up games as they stream past, and turns them into standings.

Deals that went alike are kept once, with a count, so a duel's tally never grows.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np

from engine.errors import UsageError, quote
from tournaments.ratings.comparison import Comparison, Deal, Score
from tournaments.ratings.elo import PRIOR, Ratings
from tournaments.ratings.standings import CloseCall, Standing, Standings, Usage
from tournaments.ratings.teamwork import CrossPlay
from tournaments.ratings.totals import BotTotals
from tournaments.record import GameSummary
from tournaments.schedule.terms import DUEL, Terms
from tournaments.schedule.tournament import Tournament

DECISIVE_SWEEP = 12  # games; equals manage it in under one match in twenty, and its margin is loose


class Tally:
    """Running totals for a field of bots. Give it the games of a deal one after another."""

    def __init__(self, terms: Terms, labels: Sequence[str], identities: Sequence[str]) -> None:
        self.terms = terms
        self.labels = list(labels)
        self.identities = list(identities)
        self.games = 0
        self._totals = [BotTotals() for _ in labels]
        self._deals: Counter[Deal] = Counter()
        self._known: Counter[Deal] = Counter()
        self._usual_anchor: tuple[str, float] | None = None
        self._open_deal: int | None = None
        self._open_scores: list[Score] = []

    @classmethod
    def of(cls, tournament: Tournament, games: Iterable[GameSummary] = ()) -> "Tally":
        identities = [bot.identity for bot in tournament.entrants]
        tally = cls(tournament.terms, tournament.labels, identities)
        for game in games:
            tally.add(game)
        return tally

    def add(self, game: GameSummary) -> None:
        if game.deal != self._open_deal:
            self._deals.update(self._pattern())
            self._open_deal, self._open_scores = game.deal, []
        self.games += 1
        seats: dict[int, list[int]] = {}
        for seat, bot in enumerate(game.seats):
            if bot >= 0:  # partners are not rated
                seats.setdefault(bot, []).append(seat)
        for bot, own in seats.items():
            other = next((each for each in seats if each != bot), bot)
            score = self._totals[bot].add(game, own)
            self._open_scores.append(Score(bot, other, own[0] == 0, score))

    def add_outside_games(
        self,
        bots: Mapping[str, str],
        deals: Sequence[tuple[str, str, float, float, int]],
        anchor: tuple[str, float],
    ) -> None:
        """Let duels played elsewhere count towards the ratings, though towards nothing else.

        `bots` has their identities by label. A deal is two labels, each one's score when it moved
        first, and how many deals went so.
        """
        for label, identity in bots.items():
            if identity not in self.identities:
                self.labels.append(f"{label}#{identity[:6]}" if label in self.labels else label)
                self.identities.append(identity)
                self._totals.append(BotTotals())
        numbers = {label: self.identities.index(identity) for label, identity in bots.items()}
        for one, other, first, second, times in deals:
            a, b = numbers[one], numbers[other]
            self._known[Score(a, b, True, first), Score(b, a, True, second)] += times
        self._usual_anchor = self.labels[numbers[anchor[0]]], anchor[1]

    def pairs(self) -> list[int]:
        """How many whole deals of a duel gave the first bot 0, ½, 1, 1½ and 2 points."""
        counts = [0] * 5
        for deal, times in [*self._deals.items(), *((each, 1) for each in self._pattern())]:
            own = [each.score for each in deal if each.bot == 0]
            if len(own) == 2 and self.terms.seating == DUEL:
                counts[round(2 * sum(own))] += times
        return counts

    def withdrawals(self) -> dict[str, str]:
        """The bots that are no longer waited for, with the reason."""
        pairs = zip(self.labels, self._totals, strict=True)
        return {label: totals.withdrawal for label, totals in pairs if totals.withdrawal}

    def _pattern(self) -> list[Deal]:
        return [tuple(sorted(self._open_scores))] if self._open_scores else []

    def standings(self, anchor: tuple[str, float] | None = None, prior: float = PRIOR) -> Standings:
        bots = len(self.labels)
        compared = Comparison(self.terms, bots, self._deals + Counter(self._pattern()))
        rated = (
            Comparison(self.terms, bots, compared.deals + self._known) if self._known else compared
        )
        ratings = rated.ratings(self._locate(anchor or self._usual_anchor), prior)
        is_mixed = self.terms.seating == "mixed"
        pools = [0] * bots if is_mixed else self._number_pools(ratings)
        cross_play = compared.cross_play() if is_mixed else [None] * bots

        def rank(bot: int) -> tuple[int, float, str]:
            merit = compared.totals[bot].value if is_mixed else float(ratings.elo[bot])
            return pools[bot], -round(merit or 0, 7), self.labels[bot]

        order = sorted(range(bots), key=rank)
        rows = [self._row(bot, compared, ratings, pools[bot], cross_play[bot]) for bot in order]
        crosstable = {
            self.labels[bot]: {
                self.labels[other]: cell.total / cell.count
                for other in order
                if (cell := compared.cells.get((bot, other)))
            }
            for bot in order
        }

        def has_swept(one: int, other: int) -> bool:
            cell = compared.cells.get((one, other))
            return bool(cell and cell.total == cell.count >= DECISIVE_SWEEP)

        close = [
            CloseCall(self.labels[one], self.labels[other], gap, margin)
            for one, other in pairwise(order)
            if pools[one] == pools[other] and np.isfinite(ratings.margin[[one, other]]).all()
            for gap, margin in [ratings.gap(one, other)]
            if gap < margin and not has_swept(one, other)
        ]
        meetings = {
            (self.labels[bot], self.labels[other]): cell.count
            for (bot, other), cell in compared.cells.items()
        }
        first_move = ratings.first_move
        return Standings(self.terms, self.games, first_move, rows, crosstable, close, meetings)

    def _locate(self, anchor: tuple[str, float] | None) -> tuple[int, float] | None:
        if anchor is None:
            return None
        label, elo = anchor
        if not (self._totals[self.labels.index(label)].games or self._known):
            raise UsageError(f"{quote(label)} has played no games, so it cannot be the anchor.")
        return self.labels.index(label), elo

    def _number_pools(self, ratings: Ratings) -> list[int]:
        """Each bot's pool, with the most played pool as 0."""
        games: Counter[int] = Counter()
        for pool, totals in zip(ratings.pool.tolist(), self._totals, strict=True):
            games[pool] += totals.games
        numbers = {pool: number for number, (pool, _) in enumerate(games.most_common())}
        return [numbers[pool] for pool in ratings.pool.tolist()]

    def _row(
        self,
        bot: int,
        compared: Comparison,
        ratings: Ratings,
        pool: int,
        cross_play: CrossPlay | None,
    ) -> Standing:
        totals = self._totals[bot]
        elo, margin = float(ratings.elo[bot]), float(ratings.margin[bot])
        is_rated = np.isfinite(margin)
        return Standing(
            bot=self.labels[bot],
            elo=elo if is_rated else None,
            low=elo - margin if is_rated else None,
            high=elo + margin if is_rated else None,
            games=totals.games,
            mean_score=compared.totals[bot].value,
            score_margin=compared.scores[bot].margin,
            forfeits=totals.forfeits,
            pool=pool,
            seconds_a_move=totals.seconds / totals.decisions if totals.decisions else None,
            forfeit_reasons=tuple(totals.reasons.values()),
            teamwork=None if self.terms.seating == DUEL else totals.teamwork.figures(),
            cross_play=cross_play,
            llm=Usage(**totals.usage) if totals.usage else None,
        )
