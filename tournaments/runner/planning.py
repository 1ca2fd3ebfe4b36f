"""Schedules the next wave of a run that has a goal. Pure: it follows from the games so far.

So a seed gives the same games with any workers, and after any stop. Each is a game of the round
robin that the seed would give: a pairing's third deal here is its third there.
"""

import math
import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain, islice

from tournaments.ratings.precision import FEWEST_DEALS, Need
from tournaments.schedule.exclusion import counts
from tournaments.schedule.fixtures import round_size, scheduled_games, table_groups
from tournaments.schedule.formats import Pair, rings
from tournaments.schedule.pairing import LadderPlayer, Pairing
from tournaments.schedule.tournament import Tournament, with_more_deals, with_quotas

FIRST_RINGS = 2  # which link the whole field, and give each bot four deals
APPROACH = 0.5  # of the way to what a bot seems to need, since that is only a guess
LEAST_STEP = 0.03  # of a bot's deals so far
LARGEST_WAVE = 20_000  # deals
NEIGHBOURS = 30
"""On each side. A margin covers gaps to far rivals too, which a chain of near ones fixes poorly."""
SETTLED_WORTH = 0.05
PACE = 0.001
"""Every bot's seconds a deal. Sparing slow bots leaves gaps unmeasured, which costs more."""


def toward_margin(tournament: Tournament, needs: Mapping[int, Need]) -> Tournament | None:
    """Return the tournament with more deals, or None if it needs none. `needs` are by place."""
    steps = {place: next_step(need, LARGEST_WAVE // len(needs)) for place, need in needs.items()}
    if len(needs) < 2 or not any(steps.values()):
        return None
    if tournament.terms.seating.has_tables:
        return with_quotas(tournament, more_tables(tournament, steps))
    if not tournament.is_paired:
        if tournament.shares_deals:  # the first entrant plays in every pairing
            steps[0] = math.ceil(steps.get(0, 0) / (len(needs) - 1))
        return with_more_deals(tournament, max(steps.values()))
    deals = Counter({pair: tournament.deals_of(pair) for pair in tournament.pairs})
    if any(need.deals for need in needs.values()):
        deals.update(paired(tournament, needs, steps))
    else:
        deals.update(chain.from_iterable(islice(rings(list(needs)), FIRST_RINGS)))
    return with_quotas(tournament, deals)


def next_step(need: Need, most: int) -> int:
    """Return how many more deals a bot should have before the next fit."""
    lack = need.wanted - need.deals
    if lack <= 0:
        return 0
    if need.deals < FEWEST_DEALS:
        return min(max(need.deals, 2 * FIRST_RINGS), FEWEST_DEALS - need.deals)
    return math.ceil(min(max(APPROACH * lack, LEAST_STEP * need.deals), need.deals, max(most, 1)))


def more_tables(tournament: Tournament, steps: Mapping[int, int]) -> dict[Pair, int]:
    """Return each table's deals, with enough more for every bot's step, a group at a time."""
    groups = table_groups(tournament)
    gains = [
        Counter(bot for table in group.values() if counts(tournament, table) for bot in set(table))
        for group in groups
    ]
    deals = [max(map(tournament.deals_of, group)) for group in groups]
    wanted = +Counter(steps)
    while wanted:
        useful = (n for n, gain in enumerate(gains) if not wanted.keys().isdisjoint(gain))
        least_played = min(useful, key=lambda n: deals[n])
        deals[least_played] += 1
        wanted -= gains[least_played]
    return {pair: count for group, count in zip(groups, deals, strict=True) for pair in group}


def paired(
    tournament: Tournament, needs: Mapping[int, Need], steps: Mapping[int, int]
) -> Counter[Pair]:
    """Return the further deals of each pairing, as the ladder's pairing chooses them."""
    pairing = Pairing(None, sys.maxsize, NEIGHBOURS, SETTLED_WORTH)
    players = {
        place: LadderPlayer(
            str(place),
            elo=round(need.elo, 3),  # less the noise of the order in which games were added up
            deals=need.deals,
            deals_wanted=need.deals + steps[place],
            likely_pace=PACE,
        )
        for place, need in needs.items()
    }
    for pair in tournament.pairs:
        if (deals := tournament.deals_of(pair)) and players.keys() >= set(pair):
            one, other = (players[place] for place in pair)
            seconds = deals * PACE / 2
            one.seconds_with[other.owner] = other.seconds_with[one.owner] = seconds
    for player in players.values():
        pairing.enter(player)
    more: Counter[Pair] = Counter()
    while turn := pairing.begin_turn():
        places = int(turn.player.owner), int(turn.rival.owner)
        more[min(places), max(places)] += turn.deals
    return more


def toward_deadline(tournament: Tournament, games_that_fit: int | None) -> Tournament:
    """Return the tournament with as many deals again, or with those that should fill the time."""
    size = round_size(tournament)
    rounds = scheduled_games(tournament) // size
    if games_that_fit is not None:
        rounds = min(rounds, games_that_fit // size)
    return with_more_deals(tournament, 1 + rounds)


def cut_to(tournament: Tournament, played: Mapping[int, int]) -> Tournament:
    """Return the tournament with only the deals that are begun. `played` counts each slot's."""
    if not tournament.terms.seating.is_head_to_head:
        return replace(tournament, deals=played.get(0, 0))
    size = tournament.terms.games_a_deal
    deals = {pair: played.get(size * place, 0) for place, pair in enumerate(tournament.pairs)}
    return with_quotas(tournament, deals)
