"""What a trainer's workers do: play a network against itself, or against another."""

import numpy as np
from librt.vecs import vec
from numpy.typing import NDArray

from bots.ml.crowd import Crowd
from bots.ml.model import features_of
from bots.ml.network import Bytes, Floats, Network, as_array, one_thread
from engine.game import Game

CROWD = 250  # games at once


def practise(
    game: Game, network: Network, seed: int, games: int, whims: float, trust: float
) -> tuple[Bytes, Floats]:
    """The row of each move made, and what it turned out to be worth.

    That is the best value at the seat's next decision, plus a share, `trust`, of the surprise that
    came after. A move made on a whim therefore spoils no earlier move's target.
    """
    features, all_rows, all_targets = features_of(game), [], []
    for first in range(0, games, CROWD):
        states = [game.deal(seed + number) for number in range(first, min(first + CROWD, games))]
        crowd, steps = Crowd(features, states), []
        crowd.explore(whims, seed + first)
        with one_thread():
            while crowd.ask():
                rows = as_array(crowd.rows, features)
                values = network(rows)
                crowd.answer(vec[float](values))
                taken = np.array(crowd.taken.cards)
                deciders = np.array(crowd.games.cards), np.array(crowd.seats.cards)
                steps.append((deciders, rows[taken], values[taken], np.array(crowd.bests)))
        ahead = np.array(
            [[features.worth(s, seat) for seat in range(game.players)] for s in states]
        )
        for deciders, rows, values, bests in reversed(steps):
            targets = ahead[deciders]
            ahead[deciders] = bests + trust * (targets - values)
            all_rows.append(rows)
            all_targets.append(targets.astype(np.float32))
    return np.concatenate(all_rows), np.concatenate(all_targets)


def compare(game: Game, new: Network, old: Network, seed: int, deals: int) -> NDArray[np.float64]:
    """For each deal, the new network's score and the old one's.

    Rivals play each other from every seat; a group is all of one network, then all of the other.
    """
    seats = np.arange(game.players)
    if game.is_cooperative:
        teams = [
            scores(game, new, old, seats >= 0 if is_new else seats < 0, seed, deals)
            for is_new in (1, 0)
        ]
        return np.stack([team.mean(axis=1) for team in teams], axis=1)
    own = np.mean([scores(game, new, old, seats == n, seed, deals)[:, n] for n in seats], axis=0)
    return np.stack([own, (1 - own) / (game.players - 1)], axis=1)


def scores(
    game: Game, new: Network, old: Network, is_new: NDArray[np.bool_], seed: int, deals: int
) -> NDArray[np.float64]:
    features, states = features_of(game), [game.deal(seed + number) for number in range(deals)]
    crowd = Crowd(features, states)
    with one_thread():
        while crowd.ask():
            rows = as_array(crowd.rows, features)
            mine = np.repeat(
                is_new[np.array(crowd.seats.cards)], np.diff(crowd.ends.cards, prepend=0)
            )
            values = np.empty(len(rows))
            values[mine], values[~mine] = new(rows[mine]), old(rows[~mine])
            crowd.answer(vec[float](values))
    return np.array([state.scores() for state in states])
