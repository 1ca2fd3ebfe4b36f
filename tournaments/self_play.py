"""What a trainer's workers do: play a network against itself, or against another."""

from dataclasses import replace
from statistics import fmean

import numpy as np

from bots.heuristic import policy_for
from bots.ml.crowd import Crowd
from bots.ml.model import features_of
from bots.ml.network import Bytes, Floats, Network, as_array, one_thread
from engine.game import Game

WHIMS = 0.04  # the share of moves made at random, so that every kind is tried
TRUST = 0.75  # lambda, in the literature


def crowd_of(game: Game, seed: int, games: int) -> Crowd:
    return Crowd(features_of(game), [game.deal(seed + number) for number in range(games)])


def practise(game: Game, network: Network, seed: int, games: int) -> tuple[Bytes, Floats]:
    """The row of each move made, and what it turned out to be worth.

    That is the best value at the seat's next decision, plus most of the surprise that came after.
    A move made on a whim therefore spoils no earlier move's target.
    """
    crowd, steps = crowd_of(game, seed, games), []
    crowd.explore(WHIMS, seed)
    with one_thread():
        while crowd.ask():
            rows = as_array(crowd.rows, crowd.features)
            values = network(rows)
            crowd.answer(values.tolist())
            taken = np.array(crowd.taken.cards)
            deciders = np.array(crowd.games.cards), np.array(crowd.seats.cards)
            steps.append((deciders, rows[taken], values[taken], np.array(crowd.bests)))
    seats, all_rows, all_targets = range(game.players), [], []
    ahead = np.array([[crowd.features.worth(end, seat) for seat in seats] for end in crowd.states])
    for deciders, rows, values, bests in reversed(steps):
        all_rows.append(rows)
        all_targets.append(ahead[deciders])
        ahead[deciders] = bests + TRUST * (ahead[deciders] - values)
    return np.concatenate(all_rows), np.concatenate(all_targets).astype(np.float32)


def calibrated(game: Game, network: Network, seed: int, deals: int) -> Network:
    """With a table that turns its values into chances of winning."""
    crowd, values = crowd_of(game, seed, deals), []
    deciders: list[tuple[int, int]] = []
    with one_thread():
        while crowd.ask():
            crowd.answer(network(as_array(crowd.rows, crowd.features)).tolist())
            values += list(crowd.bests)
            deciders += zip(crowd.games.cards, crowd.seats.cards, strict=True)
    wins = [[game.win(end, seat) for seat in range(game.players)] for end in crowd.states]
    pairs = np.array(sorted(zip(values, (wins[n][seat] for n, seat in deciders), strict=True)))
    # Bands are narrower towards both ends, where a few values decide the most.
    cuts = (len(pairs) * np.array([0.002, 0.01, 0.03, *np.arange(0.1, 0.95, 0.1), 0.97])).astype(
        int
    )
    means = np.array([band.mean(axis=0) for band in np.split(pairs, cuts) if len(band)])
    table = zip(means[:, 0].tolist(), np.maximum.accumulate(means[:, 1]).tolist(), strict=True)
    return replace(network, chances=tuple(table))


def against(game: Game, new: Network, old: Network, seed: int, deals: int) -> float:
    """By how much the new network outscores the old, playing each deal from every seat."""
    scores = []
    for seat in range(game.players):
        crowd = crowd_of(game, seed, deals)
        with one_thread():
            while crowd.ask():
                rows = as_array(crowd.rows, crowd.features)
                counts = np.diff(np.array(crowd.ends.cards), prepend=0)
                is_new = np.repeat(np.array(crowd.seats.cards) == seat, counts)
                values = np.empty(len(rows))
                values[is_new], values[~is_new] = new(rows[is_new]), old(rows[~is_new])
                crowd.answer(values.tolist())
        scores += [end.score(seat) for end in crowd.states]
    return fmean(scores) - (1 - fmean(scores)) / (game.players - 1)


def against_yardstick(game: Game, network: Network, seed: int, deals: int) -> float:
    """Its mean score against the game's heuristic or random play, or as a whole group."""
    scores = []
    for seat in [None] if game.is_cooperative else range(game.players):
        crowd = crowd_of(game, seed, deals)
        if seat is not None:
            crowd.leave_to(policy_for(game), seat)
        with one_thread():
            network.lead(crowd)
        scores += [fmean(end.scores()) if seat is None else end.score(seat) for end in crowd.states]
    return fmean(scores)
