"""The searches' options, and the values that they search by."""

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from arena import Evaluator, UsageError, evaluator_for, load_bot, load_game, play_game
from bots.champion import ChampionBot
from bots.loading.loader import Loader
from bots.mcts import MctsBot
from bots.ml.network import Network


class Hoarding(Evaluator):
    def value(self, state, seat):
        return 100.0 * state.view(seat).table.me.hand_size


@pytest.mark.parametrize("preset", ["standard", "literal"])
def test_a_value_leaves_the_state_alone_and_favours_the_winner(preset):
    game = load_game(preset=preset)
    record = play_game(game, ["heuristic", "random"], 1)
    state = record.replay(len(record.moves) - 4)
    before = state.snapshot()
    values = [evaluator_for(game).value(state, seat) for seat in (0, 1)]
    assert values[0] > values[1]
    assert record.scores[0] == 1
    assert state.snapshot() == before


@pytest.mark.parametrize("preset", ["standard", "literal"])
@pytest.mark.parametrize("search", [MctsBot, ChampionBot])
def test_a_search_follows_an_evaluator_of_ones_own(search, preset):
    class Hoarder(search):
        def evaluator(self, view):
            return Hoarding()

    options = {"hopeless": 9, "candidates": 20} if search is ChampionBot else {}
    game = load_game(preset=preset, turn_cap=4)

    def hand(bot):
        return play_game(game, [bot, "random"], 2).replay().view(0).table.me.hand_size

    assert hand(Hoarder(sims=40, **options)) > hand(search(sims=40, **options))


@pytest.mark.parametrize(
    ("bot", "usual", "changed"),
    [
        *[("mcts:sims=200", *each) for each in [("doubt=0.5", "doubt=9"), ("ripe=0", "ripe=1")]],
        ("mcts:sims=200,ripe=1", "trust=3", "trust=0"),
        ("champion:sims=8", "candidates=4", "candidates=1"),
        ("champion:sims=8", "hopeless=0.06", "hopeless=0.001"),
        ("champion:sims=8", "rounds=1", "rounds=2"),
        ("champion:sims=8", "trust=20", "trust=0"),
    ],
)
def test_an_option_changes_a_search_and_its_default_changes_nothing(bot, usual, changed):
    specs = bot, f"{bot},{usual}", f"{bot},{changed}"
    bare, same, other = (Loader().resolve(spec).identity for spec in specs)
    assert bare == same != other
    bare, same, other = (play_game(load_game(), [spec, "heuristic"], 1).notes for spec in specs)
    assert bare == same != other


@pytest.mark.parametrize("spec", ["mcts:doubt=-1", "champion:candidates=0", "champion:hopeless=0"])
def test_an_option_out_of_range_is_refused(spec):
    with pytest.raises(UsageError, match="refuses its options"):
        load_bot(spec)


def test_ml_keeps_to_one_thread(monkeypatch):
    counts, values = [], Network._forward

    def counted(network, rows):
        counts.extend(
            pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"]
        )
        return values(network, rows)

    monkeypatch.setattr(Network, "_forward", counted)
    with threadpool_limits(2):
        play_game(load_game(), ["ml", "random"], 1)
    assert set(counts) == {1}


def test_a_seat_that_is_not_there_has_no_value():
    game = load_game()
    with pytest.raises(ValueError, match="no seat -1"):
        evaluator_for(game).value(game.deal(1), -1)
    assert evaluator_for(game).values([], 0, 0) == []


def test_a_subclass_that_drops_the_policy_plays_out_at_random():
    class Unguided(MctsBot):
        def policy(self, view):
            return None

    bots = Unguided(sims=20), MctsBot(sims=20, playouts="random")
    one, other = (play_game(load_game(turn_cap=6), [bot, "heuristic"], 3).moves for bot in bots)
    assert one == other
