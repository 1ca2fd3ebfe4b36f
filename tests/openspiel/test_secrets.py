"""Nothing that a seat is given depends on a hidden card, or on the seed of rolls to come."""

import pickle
import random
from collections import Counter

import pytest

from arena import load_game
from engine.chance import Luck

SECRET = ["bridge", "euchre", "gin_rummy", "kuhn_poker", "leduc_poker", "universal_poker"]


def given_to(state, seat):
    view = state.view(seat)
    sample = view.sample(5)
    private = state.stand_in(seat).snapshot(), pickle.dumps(view), view.pack()
    return private, view.to_json(), state.events(seat), sample.snapshot(), str(sample.spiel)


def replayed(game, history):
    """Return the state with this history, if OpenSpiel finds every action of it legal."""
    spiel = game.spiel.new_initial_state()
    for action in history:
        if action not in spiel.legal_actions():
            return None
        spiel.apply_action(action)
    return spiel


def recollection(game, history, seat):
    """All that OpenSpiel lets a seat observe along a history."""
    spiel, seen = game.spiel.new_initial_state(), []
    for action in history:
        spiel.apply_action(action)
        if not spiel.is_chance_node():
            seen.append(spiel.observation_string(seat))
    return seen


def with_two_cards_swapped(state, seat, rng):
    """Return a state with another deal that looks the same to the seat. It uses no `redeal`."""
    game, history = state.game, state.spiel.history()
    dealt = [at for at, step in enumerate(state.spiel.full_history()) if step.player < 0]
    one = history[rng.choice(dealt)]
    other = rng.randrange(game.spiel.max_chance_outcomes())
    swap = {one: other, other: one}
    changed = [swap.get(each, each) if at in dealt else each for at, each in enumerate(history)]
    spiel = replayed(game, changed)
    if changed == history or spiel is None:
        return None
    if recollection(game, changed, seat) != recollection(game, history, seat):
        return None
    twin = state.clone()
    twin.spiel = spiel
    twin.reshuffle(Luck(rng.getrandbits(64)))
    return twin if game.table(twin, seat) == game.table(state, seat) else None


def knocking(state):
    """A gin rummy player who gets as far as knocking, which random ones seldom do."""
    moves = state.moves()
    if knock := [move for move in moves if move.text.endswith("Knock")]:
        return knock[0]
    seat, actions = state.to_move, state.spiel.legal_actions()
    if len(actions) > 9:
        return min(moves, key=lambda m: state.spiel.child(m.id % 241).deadwood()[seat])
    return moves[-1]


def check_deal(name, seed, share, choose=None, **options):
    game = load_game(f"openspiel:{name}", **options)
    state, rng, twins = game.deal(seed), random.Random(seed), 0
    while True:
        for seat in range(game.players):
            if rng.random() > share and not state.is_over:
                continue
            guess = state.view(seat).sample(rng.getrandbits(64)).spiel.history()
            assert replayed(game, guess), "a guess breaks the rules"
            assert recollection(game, guess, seat) == recollection(
                game, state.spiel.history(), seat
            )
            for _ in range(4):
                if twin := with_two_cards_swapped(state, seat, rng):
                    assert given_to(twin, seat) == given_to(state, seat)
                    twins += 1
        if state.is_over:
            return twins, state
        state.play(choose(state) if choose else rng.choice(state.moves()))


@pytest.mark.parametrize("name", SECRET)
def test_a_seat_is_given_the_same_whatever_the_hidden_cards(name):
    if name == "gin_rummy":
        twins, end = check_deal(name, 2, 0.04, knocking)
        assert any(end.spiel.knocked())
    else:
        share = {"bridge": 0.03, "euchre": 0.2}.get(name, 1)
        twins, _ = check_deal(name, 2, share)
    assert twins > 0


@pytest.mark.release
@pytest.mark.parametrize(
    ("name", "options", "deals", "share"),
    [
        ("bridge", {}, 6, 0.3),
        ("euchre", {}, 40, 1),
        ("euchre", {"allow_lone_defender": True, "stick_the_dealer": False}, 40, 1),
        ("gin_rummy", {}, 3, 0.05),
        ("gin_rummy", {"choose": knocking}, 8, 0.4),
        ("kuhn_poker", {"players": 4}, 50, 1),
        ("leduc_poker", {"players": 3}, 50, 1),
        ("universal_poker", {"players": 3, "num_hole_cards": 2}, 50, 1),
    ],
)
def test_it_is_so_over_many_deals(name, options, deals, share):
    assert sum(check_deal(name, seed, share, **options)[0] for seed in range(deals)) > deals


def test_euchres_undealt_cards_and_discard_are_hidden_too():
    state = load_game("openspiel:euchre").deal(3)
    state.play(state.moves()[-1])  # which orders the upcard up
    dealer, seat = state.to_move, (state.to_move + 1) % 4
    ends = []
    for move in state.moves():
        ends.append(state.clone())
        ends[-1].play(move)
    assert all(given_to(each, seat) == given_to(ends[0], seat) for each in ends)
    assert ends[0].events(seat)[-1].text == "plays a card face down"
    assert ends[0].events(dealer)[-1].text == f"plays {state.moves()[0]}"
    samples = [state.view(seat).sample(seed).spiel.history()[1:22] for seed in range(20)]
    assert len(set().union(*samples)) == 24


@pytest.mark.parametrize("name", ["backgammon", "banqi", "maedn", "pig", "yacht"])
def test_the_seed_of_rolls_to_come_is_hidden(name):
    state = load_game(f"openspiel:{name}").deal(123456789)
    state.play(state.moves()[0])
    twin = state.clone()
    twin.reshuffle(Luck(987654321))
    assert twin.snapshot() != state.snapshot()
    assert given_to(twin, 0) == given_to(state, 0)


def test_chance_and_guesses_are_fair():
    game = load_game("openspiel:kuhn_poker")
    deals = Counter(tuple(game.deal(seed).spiel.history()) for seed in range(1200))
    assert len(deals) == 6
    assert all(150 < count < 250 for count in deals.values())
    view = game.deal(0).view(0)
    guesses = Counter(view.sample(seed).spiel.history()[1] for seed in range(400))
    assert len(guesses) == 2
    assert all(160 < count < 240 for count in guesses.values())
