"""Elo ratings as a Bradley-Terry fit, with intervals that treat the deal as the unit.

docs/reference/ratings.md gives the method and its reasons.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tournaments.defaults import PRIOR
from tournaments.ratings.likelihood import LEAST_CURVATURE, Model, Results, logistic
from tournaments.ratings.matrices import Cells, Floats, Ints, Matrix, matrix
from tournaments.ratings.quasi_variances import quasi_variances
from tournaments.ratings.student import t_95

ELO = 400 / math.log(10)
MEAN_ELO = 1500.0
STEADY_SWING = 0.5
"""How far a pseudo-deal swings once luck is taken out, as a share of how far it does with it."""
STEADY_FREEDOM = 3
"""A score less its luck spreads by a known amount, which is as good as so many more deals."""
FIRST_MOVE_DEALS = 20  # fewer than these say too little of how the first move's worth varies


@dataclass(frozen=True)
class Ratings:
    """By bot. One with no games is alone in its pool, with a margin of infinity.

    One that is not `shown` has NaN for its margins.
    """

    elo: Floats
    margin: Floats
    """Half the width of the 95% interval."""
    pool: Ints
    first_move: float
    shown: Ints
    """The bots whose intervals were worked out, in rising order."""
    covariance: Floats
    """Of those, in Elo, widened as the margins are: its diagonal is their squares."""
    comparison_margin: Floats
    """Half the width of the 95% comparison interval, which no other bot's doubt widens."""
    first_move_margin: float = math.inf
    dispersion: float = 1.0
    """How much a deal's result varies, beside that of two games between coins of these odds."""

    def gap(self, one: int, other: int) -> tuple[float, float]:
        """By how much one bot that is shown leads another, and the 95% margin of that."""
        a, b = self.shown.searchsorted((one, other))
        variance = self.covariance[a, a] + self.covariance[b, b] - 2 * self.covariance[a, b]
        return float(self.elo[one] - self.elo[other]), math.sqrt(max(variance, 0))


def fit(
    results: Results,
    bots: int,
    prior: float = PRIOR,
    anchor: tuple[int, float] | None = None,
    has_first_move: bool = True,
    swing: float = 0.5,
    spread: Sequence[Cells] = (),
    is_steady: NDArray[np.bool_] | None = None,
    shown: Ints | None = None,
    start: Floats | None = None,
    seats: int = 2,
) -> Ratings:
    """Fit ratings with each pool's mean at 1500, or with one bot held at the anchor.

    A pseudo-deal's games score `0.5 + swing` or `0.5 - swing`. If the results are means, `spread`
    is the scatter of the deals about them. `is_steady` marks the bots whose luck is taken out.
    `start` is a guess at each bot's Elo and then the first move's, which only saves time.
    `seats` is how many rivals were compared in each game.
    """
    shown = np.arange(bots) if shown is None else np.unique(shown).astype(int)
    margins = np.full((2, bots), np.inf)
    if not len(results.score):
        elo = np.full(bots, MEAN_ELO)
        unknown = np.zeros((len(shown), len(shown)))
        return Ratings(elo, margins[0], np.arange(bots), 0.0, shown, unknown, margins[1])
    is_steady = np.zeros(bots, bool) if is_steady is None else is_steady
    model = Model(results, bots, prior * overlap(seats), has_first_move)
    strengths = model.maximise(None if start is None else start / ELO)
    pool = model.pool
    elo = MEAN_ELO + ELO * strengths[:bots]
    if anchor is not None:
        held, level = anchor
        elo[pool == pool[held]] += level - elo[held]

    # The sandwich estimate: how far the fit would move, deal by deal, if each were left out.
    scatter, deals = deal_scatter(results, strengths)
    swings = swing * np.where(is_steady[model.first] | is_steady[model.second], STEADY_SWING, 1)
    # At a larger table it swings against more rivals at once. By simulation, half of them.
    pseudo = model.pseudo_scatter(strengths, swings, max(1, (seats - 1) / 2))
    scatter = scatter + matrix(scatter.shape, *spread, *pseudo)
    reach = ELO * model.divider(strengths)(contrasts(pool, shown, anchor))
    variances = reach.T @ (scatter @ reach)
    covariance = variances[:-1, :-1]
    quasi = np.zeros(len(shown))
    for peers in (pool[shown] == each for each in np.unique(pool[shown])):
        quasi[peers] = quasi_variances(covariance[np.ix_(peers, peers)])

    freedoms = (deals + STEADY_FREEDOM * is_steady)[shown]
    t = np.array([t_95(max(round(each), 1)) for each in freedoms])
    margins[:] = np.nan
    margins[:, shown] = t * np.sqrt(np.maximum([covariance.diagonal(), quasi], 0))
    margins[:, deals == 0] = np.inf
    all_deals = round(results.repeats.sum())
    information = 2 * model.information(strengths).sum() * overlap(seats)
    return Ratings(
        elo=elo,
        margin=margins[0],
        pool=pool,
        first_move=float(ELO * strengths[bots]),
        shown=shown,
        covariance=covariance * np.outer(t, t),
        comparison_margin=margins[1],
        first_move_margin=t_95(all_deals - 1) * math.sqrt(max(variances[-1, -1], 0))
        if model.has_first_move and all_deals >= FIRST_MOVE_DEALS
        else math.inf,
        dispersion=float(scatter.diagonal()[:bots].sum() / max(information, LEAST_CURVATURE)),
    )


def overlap(seats: int) -> float:
    """Return how many of a game's results between equals say as much as one duel does.

    A seat's place is spread evenly, so its results vary this much more than separate games would.
    """
    return (seats + 1) / 3


def contrasts(pool: Ints, shown: Ints, anchor: tuple[int, float] | None) -> Floats:
    """Return a column for each shown bot: it, less its pool's mean or the anchor.

    The last column is the first move.
    """
    columns = np.zeros((len(pool) + 1, len(shown) + 1), order="F")
    share = 1 / np.bincount(pool)[pool]
    if anchor is not None:
        share[pool == pool[anchor[0]]] = 0
        share[anchor[0]] = 1
    for column, bot in enumerate(shown):
        columns[:-1, column] = -share * (pool == pool[bot])
        columns[bot, column] += 1
    columns[-1, -1] = 1
    return columns


def deal_scatter(results: Results, strengths: Floats) -> tuple[Matrix, Floats]:
    """Return the deals' part of the variance, and how many deals each bot played.

    A deal's pull is its slope of the likelihood: a row with a column for each parameter.
    """
    first = results.first
    second = results.second
    deal = results.deal
    surprises = results.score - logistic(strengths[first] - strengths[second] + strengths[-1])
    surprises *= np.sqrt(results.repeats)[deal]
    shape = len(results.repeats), len(strengths)
    pulls = matrix(
        shape,
        Cells(deal, first, surprises),
        Cells(deal, second, -surprises),
        Cells(deal, np.array([len(strengths) - 1]), surprises),
    )
    games = matrix(shape, Cells(deal, first, np.ones(1)), Cells(deal, second, np.ones(1)))
    return pulls.T @ pulls, (results.repeats @ (games > 0))[:-1]
