"""What a trainer's workers do: play a network against itself, or against another."""

from dataclasses import replace
from statistics import fmean

import numpy as np

from bots.features import features_of
from bots.heuristic import policy_for
from bots.ml.game_batch import GameBatch
from bots.ml.network import ONE_THREAD, Bytes, Floats, Network, as_array
from engine.game import Game
from tournaments.schedule.openings import opening_of, openings_for

WHIMS = 0.04  # the share of moves made at random, so that every kind is tried
TRUST = 0.75  # lambda, in the literature


def new_batch(game: Game, seed: int, games: int, is_practice: bool = False) -> GameBatch:
    """With no chance, games begin as a tournament's do. Practice begins both earlier and later."""
    usual = openings_for(game, None)
    states = []
    for deal in range(seed, seed + games):
        state = game.deal(deal)
        length = deal % (2 * usual + 1) if is_practice else usual
        for move in opening_of(game, deal, length):
            state.apply(move.id)
        states.append(state)
    return GameBatch(features_of(game), states)


def practise(
    game: Game, network: Network, seed: int, games: int, whims: float = WHIMS, trust: float = TRUST
) -> tuple[Bytes, Floats]:
    """The row of each move made, and what it turned out to be worth.

    That is the best value at the seat's next decision, plus most of the surprise that came after.
    A move made on a whim therefore spoils no earlier move's target.
    """
    batch = new_batch(game, seed, games, is_practice=True)
    steps = []
    batch.explore(whims, seed)
    with ONE_THREAD:
        while batch.ask():
            rows = as_array(batch.rows, batch.features)
            values = network(rows)
            batch.answer(values.tolist())
            taken = np.array(batch.taken.cards)
            deciders = np.array(batch.games.cards), np.array(batch.seats.cards)
            steps.append((deciders, rows[taken], values[taken], np.array(batch.bests)))
    seats = range(game.players)
    all_rows = []
    all_targets = []
    ahead = np.array([[batch.features.worth(end, seat) for seat in seats] for end in batch.states])
    for deciders, rows, values, bests in reversed(steps):
        all_rows.append(rows)
        all_targets.append(ahead[deciders])
        ahead[deciders] = bests + trust * (ahead[deciders] - values)
    return np.concatenate(all_rows), np.concatenate(all_targets).astype(np.float32)


def calibrated(game: Game, network: Network, seed: int, deals: int) -> Network:
    """Return the network with a table that turns its values into chances of winning."""
    batch = new_batch(game, seed, deals)
    values = []
    deciders: list[tuple[int, int]] = []
    with ONE_THREAD:
        while batch.ask():
            batch.answer(network(as_array(batch.rows, batch.features)).tolist())
            values += list(batch.bests)
            deciders += zip(batch.games.cards, batch.seats.cards, strict=True)
    wins = [[game.win(end, seat) for seat in range(game.players)] for end in batch.states]
    pairs = np.array(sorted(zip(values, (wins[n][seat] for n, seat in deciders), strict=True)))
    # Bands are narrower towards both ends, where a few values decide the most.
    shares = np.array([0.002, 0.01, 0.03, *np.arange(0.1, 0.95, 0.1), 0.97])
    cuts = (len(pairs) * shares).astype(int)
    means = np.array([band.mean(axis=0) for band in np.split(pairs, cuts) if len(band)])
    table = zip(means[:, 0].tolist(), np.maximum.accumulate(means[:, 1]).tolist(), strict=True)
    return replace(network, chances=tuple(table))


def against(game: Game, new: Network, old: Network, seed: int, deals: int) -> float:
    """By how much the new network outscores the old, playing each deal from every seat."""
    scores = []
    for seat in range(game.players):
        batch = new_batch(game, seed, deals)
        with ONE_THREAD:
            while batch.ask():
                rows = as_array(batch.rows, batch.features)
                counts = np.diff(np.array(batch.ends.cards), prepend=0)
                is_new = np.repeat(np.array(batch.seats.cards) == seat, counts)
                values = np.empty(len(rows))
                values[is_new] = new(rows[is_new])
                values[~is_new] = old(rows[~is_new])
                batch.answer(values.tolist())
        scores += [end.score(seat) for end in batch.states]
    return fmean(scores) - (1 - fmean(scores)) / (game.players - 1)


def against_yardstick(game: Game, network: Network, seed: int, deals: int) -> float:
    """Its mean score against the game's heuristic or random play, or as a whole group."""
    scores = []
    for seat in [None] if game.is_cooperative else range(game.players):
        batch = new_batch(game, seed, deals)
        if seat is not None:
            batch.leave_to(policy_for(game), seat)
        with ONE_THREAD:
            network.lead(batch)
        scores += [fmean(end.scores()) if seat is None else end.score(seat) for end in batch.states]
    return fmean(scores)
