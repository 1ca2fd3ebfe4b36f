"""Adds up games as they stream past, in memory that does not grow with them, and rates the bots."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from engine.errors import UsageError, quote
from tournaments.outcome import Outcome
from tournaments.ratings import Mean, Ratings, Results, fit
from tournaments.tournament import Terms

# One deal's games, each as who sat where and what they scored.
Deal = tuple[tuple[tuple[int, ...], tuple[float, ...]], ...]
MOST_REASONS = 3


@dataclass
class Account:
    """One bot's totals."""

    games: int = 0
    forfeits: int = 0
    seconds: float = 0.0
    decisions: int = 0
    reasons: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Standing:
    """One bot's line. Figures that no game supports yet are None."""

    bot: str
    elo: float | None
    low: float | None
    high: float | None
    games: int
    mean_score: float | None
    score_margin: float | None
    forfeits: int
    pool: int
    """Bots in different pools have no chain of games between them, and cannot be compared."""
    seconds_a_move: float | None
    forfeit_reasons: tuple[str, ...]
    """The first few."""


@dataclass(frozen=True)
class Standings:
    terms: Terms
    games: int
    first_move_elo: float
    rows: list[Standing]
    """Best first, pool by pool."""
    crosstable: dict[str, dict[str, float]]
    """Each bot's mean score against each that it has met."""


class Tally:
    """Give it the games of a deal one after another."""

    def __init__(self, terms: Terms, labels: Sequence[str]) -> None:
        self.terms = terms
        self.labels = labels
        self.games = 0
        self._accounts = [Account() for _ in labels]
        self._deals: Counter[Deal] = Counter()
        self._open: list[Outcome] = []

    def add(self, game: Outcome) -> None:
        if self._open and self._open[0].deal != game.deal:
            self._deals[pattern(self._open)] += 1
            self._open.clear()
        self._open.append(game)
        self.games += 1
        for seat, bot in enumerate(game.seats):
            account = self._accounts[bot]
            account.games += 1
            account.seconds += game.seconds[seat]
            account.decisions += game.decisions[seat]
        for seat, reason in game.forfeits:
            account = self._accounts[game.seats[seat]]
            account.forfeits += 1
            if len(account.reasons) < MOST_REASONS and reason not in account.reasons:
                account.reasons.append(reason)

    def standings(self, anchor: tuple[str, float] | None = None) -> Standings:
        deals = self._deals + Counter([pattern(self._open)] if self._open else [])
        ratings = fit(results_of(deals), len(self.labels), anchor=self._locate(anchor))
        means = [Mean() for _ in self.labels]
        cells: defaultdict[tuple[int, int], Mean] = defaultdict(Mean)
        totals = [Mean() for _ in self.labels]
        for deal, times in deals.items():
            own: defaultdict[int, list[float]] = defaultdict(list)
            for seats, scores in deal:
                for seat, bot in enumerate(seats):
                    own[bot].append(scores[seat])
                    totals[bot].add(scores[seat], times)
                    cells[bot, seats[1 - seat]].add(scores[seat], times)
            for bot, values in own.items():
                means[bot].add(sum(values) / len(values), times)
        order, pools = self._rank(ratings)
        rows = [self._row(bot, ratings, pools[bot], totals[bot], means[bot]) for bot in order]
        crosstable = {
            self.labels[bot]: {
                self.labels[other]: cells[bot, other].total / cells[bot, other].count
                for other in order
                if (bot, other) in cells
            }
            for bot in order
        }
        return Standings(self.terms, self.games, ratings.first_move, rows, crosstable)

    def _locate(self, anchor: tuple[str, float] | None) -> tuple[int, float] | None:
        if anchor is None:
            return None
        label, elo = anchor
        if not self._accounts[self.labels.index(label)].games:
            raise UsageError(f"{quote(label)} has played no games, so it cannot be the anchor.")
        return self.labels.index(label), elo

    def _rank(self, ratings: Ratings) -> tuple[list[int], list[int]]:
        """The bots in order, and each one's pool, with the most played pool as 0."""
        games: Counter[int] = Counter()
        for pool, account in zip(ratings.pool.tolist(), self._accounts, strict=True):
            games[pool] += account.games
        numbers = {pool: number for number, (pool, _) in enumerate(games.most_common())}
        pools = [numbers[pool] for pool in ratings.pool.tolist()]
        order = sorted(
            range(len(pools)),
            key=lambda bot: (pools[bot], -round(float(ratings.elo[bot]), 6), self.labels[bot]),
        )
        return order, pools

    def _row(self, bot: int, ratings: Ratings, pool: int, total: Mean, mean: Mean) -> Standing:
        account = self._accounts[bot]
        elo, margin = float(ratings.elo[bot]), float(ratings.margin[bot])
        is_rated = np.isfinite(margin)
        return Standing(
            bot=self.labels[bot],
            elo=elo if is_rated else None,
            low=elo - margin if is_rated else None,
            high=elo + margin if is_rated else None,
            games=account.games,
            mean_score=total.value,
            score_margin=mean.margin,
            forfeits=account.forfeits,
            pool=pool,
            seconds_a_move=account.seconds / account.decisions if account.decisions else None,
            forfeit_reasons=tuple(account.reasons),
        )


def pattern(games: Sequence[Outcome]) -> Deal:
    return tuple(sorted((tuple(game.seats), tuple(game.scores)) for game in games))


def results_of(deals: Counter[Deal]) -> Results:
    rows = [
        (*seats, scores[0], number) for number, deal in enumerate(deals) for seats, scores in deal
    ]
    first, second, score, deal = np.array(rows, dtype=float).reshape(-1, 4).T
    repeats = np.array(list(deals.values()), dtype=float)
    return Results(first.astype(int), second.astype(int), score, deal.astype(int), repeats)
