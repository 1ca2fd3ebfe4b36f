"""How many deals each bot needs, for its rating to be good to a margin."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tournaments.ratings.comparison import rival_seats
from tournaments.ratings.elo import ELO, Ratings, overlap
from tournaments.ratings.matrices import Floats
from tournaments.ratings.quasi_variances import quasi_variances
from tournaments.ratings.tally import Tally
from tournaments.schedule.terms import Terms
from tournaments.sums.repeats import only_repeats

FEWEST_DEALS = 20
"""Before these, a narrow interval may be only a run of like results."""
OUT_OF_REACH = 600
"""In Elo. Across such a gap the weaker side scores 3%, and games say next to nothing."""
TIER_SHARE = 0.75  # of the margin, that will do among a tier whose place cannot be found
MOST_DEALS = 10  # times what plain scores would need among equals, so that every run ends
# For the first forecast, before there are games to go by
USUAL_DISPERSION = {True: 0.16, False: 0.9}  # with the luck taken out, and without
DEALS_TO_GO_BY = 40
USUAL_INFORMATION = 0.42  # in a deal, where two games between equals have 0.5


class Need(NamedTuple):
    deals: int
    """That the bot has played."""
    wanted: int
    """In all, as far as can be told so far."""
    elo: float
    is_passed_over: bool = False
    """Whether its games are so one-sided that the margin cannot be met."""
    only_repeats: bool = False
    """Whether it is passed over because its games repeat each other, instead."""


def needs_of(tally: Tally, margin: float, dispersion: float | None = None) -> list[Need]:
    """Return each bot's need, in the tally's order. `dispersion` is a guess from other games."""
    terms = tally.terms
    ratings, plain = tally.ratings()
    scores = plain.mean_results() if terms.seating.has_tables else plain.mean_scores
    played = [tally.sums.totals[key].games // terms.games_a_deal for key in tally.keys]
    if sum(played) >= 2 * DEALS_TO_GO_BY and dispersion is None:
        dispersion = ratings.dispersion
    usual = usual_deals(terms, len(played), margin, tally.adjusts_luck, dispersion)
    has_swept = np.array([terms.seating.is_head_to_head and each in (0, 1) for each in scores])
    margins = reachable_margins(ratings, has_swept)
    most = MOST_DEALS * deals_at(USUAL_DISPERSION[False], margin)
    needs = []
    for bot, deals in enumerate(played):
        elo = float(ratings.elo[bot])
        is_out_of_reach = math.isnan(margins[bot]) or deals > most
        if deals < FEWEST_DEALS:
            needs.append(Need(deals, FEWEST_DEALS if deals and is_out_of_reach else usual, elo))
        elif only_repeats(deals, plain.distinct_deals[bot]):
            is_short = bool(ratings.comparison_margin[bot] > margin)
            needs.append(Need(deals, deals, elo, is_short, only_repeats=is_short))
        elif is_out_of_reach or margins[bot] <= margin:
            needs.append(Need(deals, deals, elo, ratings.comparison_margin[bot] > margin))
        else:
            needs.append(Need(deals, math.ceil(deals * (margins[bot] / margin) ** 2), elo))
    return needs


def usual_deals(
    terms: Terms, bots: int, margin: float, adjusts_luck: bool, dispersion: float | None
) -> int:
    """Return about how many deals a bot needs among rivals of its own strength."""
    if not terms.seating.is_head_to_head:  # whose ratings lie close, by how much nobody knows yet
        return FEWEST_DEALS
    is_steady = adjusts_luck and not terms.seating.has_tables  # whose judge is rough
    among_many = deals_at(dispersion or USUAL_DISPERSION[is_steady], margin)
    seats = rival_seats(terms)
    worth = seats * (seats - 1) / 2 / overlap(seats)  # of a deal, beside a duel's
    return max(FEWEST_DEALS, math.ceil(among_many / worth * (bots - 1) / bots))


def deals_at(dispersion: float, margin: float) -> float:
    return dispersion / USUAL_INFORMATION * (1.96 * ELO / margin) ** 2


def unevenness(elos: Sequence[float]) -> float:
    """Return about how many times the deals bots of these ratings need, beside as many equals."""
    gaps = np.abs(np.subtract.outer(elos, elos))
    is_in_reach = (gaps <= OUT_OF_REACH) & ~np.eye(len(elos), dtype=bool)
    information = is_in_reach / np.cosh(np.minimum(gaps, OUT_OF_REACH) / ELO / 2) ** 2
    # A bot meets each rival about as often as their games are worth.
    needs = [row.sum() / np.square(row).sum() for row in information if row.any()]
    return float(sum(needs)) / len(elos) if needs else 1.0


def reachable_margins(ratings: Ratings, has_swept: np.ndarray) -> Floats:
    """Return each bot's margin, or NaN if no rival is within its reach.

    Where the field falls into tiers, the gaps between them stay unknown, and widen every margin.
    A narrower one among a bot's own tier then counts too.
    """
    margins = np.full(len(ratings.elo), np.nan)
    if abs(ratings.first_move) > OUT_OF_REACH:  # as between bots that fail at their first move
        return margins
    order = [bot for bot in np.lexsort((ratings.elo, ratings.pool)) if not has_swept[bot]]
    is_apart = (np.diff(ratings.elo[order]) > OUT_OF_REACH) | (np.diff(ratings.pool[order]) != 0)
    for tier in np.split(np.array(order, int), np.flatnonzero(is_apart) + 1):
        if len(tier) > 1:
            margins[tier] = ratings.comparison_margin[tier]
        if 1 < len(tier) < len(margins):
            own = np.sqrt(quasi_variances(ratings.covariance[np.ix_(tier, tier)]))
            margins[tier] = np.minimum(margins[tier], own / TIER_SHARE)
    return margins
