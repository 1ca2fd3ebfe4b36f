"""What follows from a seating: who won, and whose the luck was."""

import pickle

import pytest

from tournaments.record import GameSummary, kind_of_forfeit
from tournaments.schedule.seating import DUEL, SEATINGS, TEAM


def game(scores, result=None, forfeits=()):
    seats = range(len(scores))
    return GameSummary(0, seats, scores, forfeits, result or {}, seats, seats)


@pytest.mark.parametrize(
    ("seating", "played", "outcomes"),
    [
        (DUEL, game([1, 0]), ["won", "lost"]),
        (DUEL, game([0.5, 0.5]), ["drawn", "drawn"]),
        (DUEL, game([0.4, 0.4, 0.2]), ["drawn", "drawn", "lost"]),
        (DUEL, game([0, 1], forfeits=[(0, "crashed", 3)]), ["forfeited", "won"]),
        (TEAM, game([1.2, 1], {"group_victory": True}), ["won", "won"]),
        (TEAM, game([0.4, 0.3], {"group_victory": False}), ["lost", "lost"]),
        # A group whose game reports no victory goes by its score.
        (TEAM, game([1, 1]), ["won", "won"]),
        (TEAM, game([0, 0]), ["lost", "lost"]),
    ],
)
def test_who_won(seating, played, outcomes):
    assert [seating.outcome(played, seat) for seat in played.seats] == outcomes


def test_one_rivals_luck_is_the_others_loss_and_a_group_shares_it():
    assert [DUEL.luck_at(seat, 0.25) for seat in range(2)] == [0.25, -0.25]
    assert [TEAM.luck_at(seat, 0.25) for seat in range(2)] == [0.25, 0.25]
    assert DUEL.luck_at(1, None) == 0


@pytest.mark.parametrize("seating", SEATINGS.values(), ids=SEATINGS)
def test_a_seating_reaches_a_worker_as_itself(seating):
    assert pickle.loads(pickle.dumps(seating)) is seating


def test_forfeits_that_differ_only_in_a_number_are_of_one_kind():
    reasons = [f"raised KeyError: {key} at line {line}" for key, line in [(7, 5), (8, 5), (7, 9)]]
    first, second, third = map(kind_of_forfeit, reasons)
    assert first == second != third
