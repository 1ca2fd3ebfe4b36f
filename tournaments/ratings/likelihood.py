"""The Bradley-Terry likelihood of some results, and its maximum.

The first player's expected result is logistic(own strength - the other's + the first move's).
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.errors import ArenaError
from tournaments.ratings.matrices import Cells, Floats, Ints, links, matrix, solver

MOST_STEPS = 300
LEAST_STEP = 1e-12  # so that where a fit started shows in no digit of a rating
ROUNDING_STEP = 1e-8  # with no prior, a longer one may be on its way to infinity
LEAST_GAIN = 1e-18  # in log likelihood, that a step promises
LEAST_CURVATURE = 1e-9
"""A bot whose every rival is far from it lies on a plateau, whose curvature rounds to 0."""
RUNAWAY_GAP = 30  # in log odds. With no prior, a gap that passes it is on its way to infinity
LONGEST_STEP = 4
"""In log odds, of any gap. A longer one can land on a plateau, from which nothing leads back."""
SMALL_STEP = 0.1
"""In log odds. Until the strengths have moved so far, the curvature is much the same."""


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


class Model:
    """Its parameters are each bot's strength, then the first move's.

    Most bots of a large field never meet, so its arrays have a cell for each two who have. The
    second half of the cells are the first half with the seats swapped.
    """

    def __init__(self, results: Results, bots: int, prior: float, has_first_move: bool) -> None:
        weights = results.repeats[results.deal]
        games, points = (
            matrix((bots, bots), Cells(results.first, results.second, each))
            for each in (weights, weights * results.score)
        )
        one, other = (games + games.T).nonzero()
        low = one[one < other]
        high = other[one < other]
        self.bots = bots
        self.first: Ints = np.concatenate([low, high], dtype=int)
        self.second: Ints = np.concatenate([high, low], dtype=int)
        self.pool = pools_of(self.first, self.second, bots)
        played = games[self.first, self.second]
        share = 1 / np.maximum(np.bincount(self.first, minlength=bots), 1)
        self.pseudo: Floats = prior * (share[self.first] + share[self.second]) / 2
        self.games: Floats = played + self.pseudo
        # Less its luck, a sweep may score more than every game, which no rating could explain.
        self.points: Floats = np.clip(points[self.first, self.second], 0, played) + self.pseudo / 2
        self.has_prior = prior > 0
        # Only differences within a pool mean anything, so its most played bot is held still.
        games_each = np.bincount(self.first, self.games + swapped(self.games), bots)
        by_games = np.argsort(-games_each, kind="stable")
        self._held = by_games[np.unique(self.pool[by_games], return_index=True)[1]]
        self.has_first_move = False  # as `_shows_first_move` needs it
        self.has_first_move = has_first_move and (self.has_prior or self._shows_first_move())

    def _shows_first_move(self) -> bool:
        """Whether its worth can be told from the players': not if the same one always led."""
        if (self.games * swapped(self.games)).any():
            return True
        lean = self.totals(self.games)
        explained = lean @ self._divider(self.games)(lean)
        return bool(explained < self.games.sum() * (1 - 1e-7))

    def gaps(self, strengths: Floats) -> Floats:
        """For each cell, by how much its first player is the stronger."""
        gaps: Floats = strengths[self.first] - strengths[self.second] + strengths[-1]
        return gaps

    def expected(self, strengths: Floats) -> Floats:
        """For each cell, its first player's result."""
        return logistic(self.gaps(strengths))

    def information(self, strengths: Floats) -> Floats:
        expected = self.expected(strengths)
        return self.games * expected * (1 - expected)

    def likelihood(self, strengths: Floats) -> float:
        gaps = self.gaps(strengths)
        losses = self.games - self.points
        return float(self.points @ log_logistic(gaps) + losses @ log_logistic(-gaps))

    def totals(self, cells: Floats) -> Floats:
        """For each parameter, the sum of some figures, signed as the parameter counts in each."""
        own = np.bincount(self.first, cells - swapped(cells), self.bots)
        return np.append(own, cells.sum() * self.has_first_move)

    def divider(self, strengths: Floats) -> Callable[[Floats], Floats]:
        """Return a function that divides columns by the curvature. Each sums to 0 in each pool."""
        return self._divider(self.information(strengths))

    def _divider(self, information: Floats) -> Callable[[Floats], Floats]:
        every = np.arange(self.bots + 1)
        both = information + swapped(information)
        diagonal = np.bincount(self.first, both, self.bots + 1) + LEAST_CURVATURE
        diagonal[self._held] += 1 + diagonal[self._held]
        diagonal[-1] += not self.has_first_move
        edge = self.totals(information) * self.has_first_move
        edge[-1] /= 2  # the corner, which is in the last row and the last column
        curvature = matrix(
            (self.bots + 1, self.bots + 1),
            Cells(self.first, self.second, -both),
            Cells(every, every, diagonal),
            Cells(every, every[-1:], edge),
            Cells(every[-1:], every, edge),
        )
        return solver(curvature)

    def pseudo_scatter(self, strengths: Floats, swing: Floats, weight: float) -> list[Cells]:
        """The prior's part of the variance. Without it, ten split pairs would give ±0."""
        # A pseudo-deal's two games score 1 ± 2 swing together, against this expectation.
        expected = self.expected(strengths)
        surprise = swapped(expected) - expected
        squares = self.pseudo * (surprise**2 + (2 * swing) ** 2)
        return links(self.first, self.second, weight * squares / 2)

    def maximise(self, start: Floats | None = None) -> Floats:
        """Newton's method, halving any step that overshoots. With a prior, there is a maximum.

        Each pool's strengths have a mean of 0.
        """
        strengths = np.zeros(self.bots + 1) if start is None else start.copy()
        strengths[-1] *= self.has_first_move
        likelihood = self.likelihood(strengths)
        moved = size = np.inf
        for _ in range(MOST_STEPS):
            if moved > SMALL_STEP:
                divide = self.divider(strengths)
                moved = 0
            slope = self.totals(self.points - self.games * self.expected(strengths))
            step = divide(slope)
            last_size = size
            size = np.abs(step).max()
            if size < LEAST_STEP:
                return self._centred(strengths + step)
            is_rounding = size > last_size / 2 and step @ slope < LEAST_GAIN
            if is_rounding and (self.has_prior or size < ROUNDING_STEP):
                return self._centred(strengths)
            step /= max(1, np.abs(self.gaps(step)).max() / LONGEST_STEP)
            moved += np.abs(step).max()
            floor = likelihood * (1 + 1e-12)
            while (likelihood := self.likelihood(strengths + step)) < floor:
                step /= 2
            strengths += step
            if not self.has_prior and np.abs(self.gaps(strengths)).max() > RUNAWAY_GAP:
                break
        if start is not None:
            return self.maximise()
        if self.has_prior:
            return self._centred(strengths)
        raise ArenaError("These results fix no finite ratings without a prior. Use one above 0.")

    def _centred(self, strengths: Floats) -> Floats:
        sums = np.bincount(self.pool, strengths[:-1])
        strengths[:-1] -= sums[self.pool] / np.bincount(self.pool)[self.pool]
        return strengths


def swapped(cells: Floats) -> Floats:
    """Return each cell's figure for the same two bots in the other seats."""
    return np.roll(cells, len(cells) // 2)


def pools_of(one: Ints, other: Ints, bots: int) -> Ints:
    """Each bot's pool, as the lowest-numbered bot that a chain of games links it to."""
    pool = np.arange(bots)
    while True:
        lower = pool.copy()
        np.minimum.at(lower, pool[one], pool[other])
        lower = lower[lower]
        if np.array_equal(lower, pool):
            return pool
        pool = lower


def logistic(gaps: Floats) -> Floats:
    return np.exp(log_logistic(gaps))


def log_logistic(gaps: Floats) -> Floats:
    logs: Floats = np.minimum(gaps, 0) - np.log1p(np.exp(-np.abs(gaps)))
    return logs
