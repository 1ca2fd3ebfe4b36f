"""Elo ratings as a Bradley-Terry fit, with intervals that treat the deal as the unit.

The first player's expected result is logistic(own strength - the other's + the first move's).
docs/reference/ratings.md gives the method and its reasons.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.errors import ArenaError
from tournaments.defaults import PRIOR
from tournaments.ratings.quasi_variances import quasi_variances
from tournaments.ratings.student import t_95

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

ELO = 400 / math.log(10)
MEAN_ELO = 1500.0
STEADY_SWING = 0.5
"""How far a pseudo-deal swings once luck is taken out, as a share of how far it does with it."""
STEADY_FREEDOM = 3
"""A score less its luck spreads by a known amount, which is as good as so many more deals."""
FIRST_MOVE_DEALS = 20  # fewer than these say too little of how the first move's worth varies
MOST_STEPS = 300
LEAST_GAIN = 1e-18  # in log likelihood, that a step promises
LEAST_CURVATURE = 1e-9
"""A bot whose every rival is far from it lies on a plateau, whose curvature rounds to 0."""
RUNAWAY_GAP = 30  # in log odds. With no prior, a gap that passes it is on its way to infinity
MOST_DENSE_CELLS = 2_000_000  # of deals by bots; a larger table is worth loading SciPy for


@dataclass(frozen=True)
class Results:
    """A row for each game. Bots and deals are numbered from 0."""

    first: Ints
    second: Ints
    score: Floats
    """The first player's, from 0 to 1. Less its luck, it may lie a little outside."""
    deal: Ints
    repeats: Floats
    """For each deal, how many independent deals went just like it."""


@dataclass(frozen=True)
class Ratings:
    """By bot. One with no games is alone in its pool, with a margin of infinity."""

    elo: Floats
    margin: Floats
    """Half the width of the 95% interval."""
    pool: Ints
    first_move: float
    covariance: Floats
    """In Elo, widened as the margins are: its diagonal is their squares."""
    comparison_margin: Floats
    """Half the width of the 95% comparison interval, which no other bot's doubt widens."""
    first_move_margin: float = math.inf
    dispersion: float = 1.0
    """How much a deal's result varies, beside that of two games between coins of these odds."""

    def gap(self, one: int, other: int) -> tuple[float, float]:
        """By how much one bot leads another, and the 95% margin of that."""
        both = self.covariance[np.ix_((one, other), (one, other))]
        variance = both[0, 0] + both[1, 1] - 2 * both[0, 1]
        return float(self.elo[one] - self.elo[other]), math.sqrt(max(variance, 0))


def fit(
    results: Results,
    bots: int,
    prior: float = PRIOR,
    anchor: tuple[int, float] | None = None,
    has_first_move: bool = True,
    swing: float = 0.5,
    spread: Floats | float = 0.0,
    is_steady: NDArray[np.bool_] | None = None,
) -> Ratings:
    """Fit ratings with each pool's mean at 1500, or with one bot held at the anchor.

    A pseudo-deal's games score `0.5 + swing` or `0.5 - swing`. If the results are means, `spread`
    is the scatter of the deals about them. `is_steady` marks the bots whose luck is taken out.
    """
    if not len(results.score):
        elo = np.full(bots, MEAN_ELO)
        unknown = np.full(bots, np.inf)
        return Ratings(elo, unknown, np.arange(bots), 0.0, np.zeros((bots, bots)), unknown)
    is_steady = np.zeros(bots, bool) if is_steady is None else is_steady
    model = Model(results, bots, prior, has_first_move)
    strengths = model.maximise()
    pool = model.pool
    expected = model.expected(strengths)

    # The sandwich estimate: how far the fit would move, deal by deal, if each were left out.
    surprises = results.score - expected[results.first, results.second]
    scatter, deals = deal_scatter(results, surprises, bots)
    swings = swing * np.where(is_steady[:, None] | is_steady, STEADY_SWING, 1)
    scatter += spread + pseudo_scatter(model.pseudo, expected, swings)
    contrasts = np.eye(bots, bots + 1)
    elo = MEAN_ELO + ELO * strengths[:bots]
    if anchor is not None:
        held, level = anchor
        elo[pool == pool[held]] += level - elo[held]
        contrasts[pool == pool[held], held] -= 1
    inverse = ELO * model.inverse_curvature(expected)
    reach = contrasts @ inverse
    covariance = reach @ scatter @ reach.T
    quasi = np.zeros(bots)
    for peers in (pool == each for each in np.unique(pool)):
        quasi[peers] = quasi_variances(covariance[np.ix_(peers, peers)])

    t = np.array([t_95(max(round(each), 1)) for each in deals + STEADY_FREEDOM * is_steady])
    margins = t * np.sqrt(np.maximum([covariance.diagonal(), quasi], 0))
    margins[:, deals == 0] = np.inf
    first_move = float(ELO * strengths[bots])
    first_move_error = math.sqrt(max(inverse[bots] @ scatter @ inverse[bots], 0))
    all_deals = round(results.repeats.sum())
    information = 2 * (model.games * expected * (1 - expected)).sum()
    return Ratings(
        elo=elo,
        margin=margins[0],
        pool=pool,
        first_move=first_move,
        covariance=covariance * np.outer(t, t),
        comparison_margin=margins[1],
        first_move_margin=t_95(all_deals - 1) * first_move_error
        if model.has_first_move and all_deals >= FIRST_MOVE_DEALS
        else math.inf,
        dispersion=float(scatter.diagonal()[:bots].sum() / max(information, LEAST_CURVATURE)),
    )


def table_of(results: Results, bots: int) -> tuple[Floats, Floats]:
    """Return the games and the first player's points, by first and second player."""
    cells = results.first * bots + results.second
    weights = results.repeats[results.deal]
    games, points = (
        np.bincount(cells, each, bots * bots).reshape(bots, bots).astype(float)
        for each in (weights, weights * results.score)
    )
    return games, points


def shows_first_move(games: Floats) -> bool:
    """Whether its worth can be told from the players': not if the same one always went first."""
    if (games * games.T).any():
        return True
    both = games + games.T
    links = np.diag(both.sum(axis=1)) - both
    lean = totals(games)[:-1]
    explained = lean @ np.linalg.lstsq(links, lean, rcond=None)[0]
    return bool(explained < games.sum() * (1 - 1e-9))


def pools_of(met: NDArray[np.bool_]) -> Ints:
    """Each bot's pool, as the lowest-numbered bot that a chain of games links it to."""
    pool = np.arange(len(met))
    # No bot meets itself, so each row's minimum includes the bot's own pool.
    while not np.array_equal(lower := np.where(met, pool, pool[:, None]).min(axis=1), pool):
        pool = lower
    return pool


class Model:
    """The likelihood of a table of games, by first and second player.

    Its parameters are each bot's strength, then the first move's.
    """

    def __init__(self, results: Results, bots: int, prior: float, has_first_move: bool) -> None:
        games, points = table_of(results, bots)
        met = (games + games.T) > 0
        share = 1 / np.maximum(met.sum(axis=1), 1)
        has_first_move = has_first_move and (prior > 0 or shows_first_move(games))
        self.bots = bots
        self.pool = pool = pools_of(met)
        self.pseudo = prior * met * (share[:, None] + share) / 2
        self.games = games + self.pseudo
        # Less its luck, a sweep may score more than every game, which no rating could explain.
        self.points = np.clip(points, 0, games) + self.pseudo / 2
        self.has_first_move = has_first_move
        self.has_prior = prior > 0
        # In a large field most bots have never met, so the sums run over those that have.
        self._met = self.games.nonzero()
        # Only differences within a pool mean anything, so each pool's mean is held at 0.
        together = pool[:, None] == pool
        self._held = np.diag([*np.zeros(bots), float(not has_first_move)])
        self._held[:-1, :-1] = together / together.sum(axis=1)

    def gaps(self, strengths: Floats) -> Floats:
        """For each cell that has games, by how much its first player is the stronger."""
        first, second = self._met
        gaps: Floats = strengths[first] - strengths[second] + strengths[-1]
        return gaps

    def expected(self, strengths: Floats) -> Floats:
        """The first player's result, in each cell that has games."""
        table: Floats = np.zeros_like(self.games)
        table[self._met] = np.exp(log_logistic(self.gaps(strengths)))
        return table

    def likelihood(self, strengths: Floats) -> float:
        gaps = self.gaps(strengths)
        points = self.points[self._met]
        losses = self.games[self._met] - points
        return float((points * log_logistic(gaps) + losses * log_logistic(-gaps)).sum())

    def curvature(self, expected: Floats) -> Floats:
        """That of the likelihood, with 1 added in each direction that is held."""
        information = self.games * expected * (1 - expected)
        curvature: Floats = np.zeros_like(self._held)
        both = information + information.T
        curvature[:-1, :-1] = np.diag(both.sum(axis=1)) - both
        curvature[-1, :] = curvature[:, -1] = totals(information) * self.has_first_move
        curvature += self._held + LEAST_CURVATURE * np.eye(len(curvature))
        return curvature

    def inverse_curvature(self, expected: Floats) -> Floats:
        inverse: Floats = np.linalg.inv(self.curvature(expected)) - self._held
        return inverse

    def maximise(self) -> Floats:
        """Newton's method, halving any step that overshoots. With a prior, there is a maximum."""
        strengths = np.zeros(self.bots + 1)
        for _ in range(MOST_STEPS):
            expected = self.expected(strengths)
            slope = totals(self.points - self.games * expected)
            slope[-1] *= self.has_first_move
            step = np.linalg.solve(self.curvature(expected), slope)
            if np.abs(step).max() < 1e-8:
                return strengths + step
            if self.has_prior and step @ slope < LEAST_GAIN:  # the rest is rounding
                return strengths
            floor = self.likelihood(strengths) * (1 + 1e-12)
            while self.likelihood(strengths + step) < floor:
                step /= 2
            strengths += step
            if not self.has_prior and np.abs(self.gaps(strengths)).max() > RUNAWAY_GAP:
                break
        if self.has_prior:
            return strengths
        raise ArenaError("These results fix no finite ratings without a prior. Use one above 0.")


def log_logistic(gaps: Floats) -> Floats:
    return -np.logaddexp(0, -gaps)


def totals(table: Floats) -> Floats:
    """For each parameter, the sum of a table's cells, signed as the parameter counts in each."""
    return np.append(table.sum(axis=1) - table.sum(axis=0), table.sum())


def deal_scatter(results: Results, surprises: Floats, bots: int) -> tuple[Floats, Floats]:
    """Return the deals' part of the variance, and how many deals each bot played.

    A deal's pull is its slope of the likelihood: a row with a column for each parameter.
    """
    rows = np.tile(results.deal, 3)
    columns = np.concatenate([results.first, results.second, np.full(len(surprises), bots)])
    values = np.concatenate([surprises, -surprises, surprises])
    shape = (len(results.repeats), bots + 1)
    if math.prod(shape) <= MOST_DENSE_CELLS:
        pulls = np.zeros(shape)
        has_played = np.zeros(shape)
        np.add.at(pulls, (rows, columns), values)
        has_played[rows, columns] = 1
        return (pulls.T * results.repeats) @ pulls, (results.repeats @ has_played)[:-1]

    from scipy.sparse import csr_array

    sparse = csr_array((values, (rows, columns)), shape=shape)
    # A bot has an entry in each deal that it played, even where that is zero.
    weights = np.repeat(results.repeats, np.diff(sparse.indptr))
    weighted = csr_array((sparse.data * weights, sparse.indices, sparse.indptr), shape=shape)
    deals = np.bincount(sparse.indices, weights, bots + 1)[:-1].astype(float)
    return (sparse.T @ weighted).toarray(), deals


def pseudo_scatter(pseudo: Floats, expected: Floats, swing: Floats) -> Floats:
    """The prior's part of the variance. Without it, ten split pairs would give ±0."""
    # A pseudo-deal's two games score 1 ± 2 swing together, against this expectation.
    surprise = 1 - (expected + 1 - expected.T)
    squares = pseudo * (surprise**2 + (2 * swing) ** 2)
    return np.pad(np.diag(squares.sum(axis=1)) - squares, (0, 1))
