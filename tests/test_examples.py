"""Whatever is in examples/ works."""

from arena import load_game, play_game
from engine.contract import Probes, check_contract
from tests.command import ROOT


def test_kuhn_poker_keeps_the_contract(kuhn_installed):
    def swap_unseen(hand, seat, rng):
        hand.cards[1 - seat], hand.cards[2] = hand.cards[2], hand.cards[1 - seat]

    probes = Probes(cards=lambda hand: list(hand.cards), disguise=swap_unseen)
    check_contract(load_game("kuhn-poker"), probes, range(50), every=1)


def test_kuhn_poker_gets_the_whole_arena(arena, kuhn_installed, monkeypatch):
    assert "kuhn-poker" in arena("games").stdout
    assert "higher card" in arena("rules", "kuhn-poker").stdout
    assert "is dealt the" in arena("match", "--game", "kuhn-poker").stdout
    assert "Scores:" in arena("play", "--game", "kuhn-poker", typed="1\n" * 9).stdout
    balance = arena("balance", "--game", "kuhn-poker", "--deals", 50).stdout
    assert "50 games" in balance
    assert "no winner" not in balance
    assert "reviewed" in arena("review", "last").stdout
    assert "does not play" in arena.refuses("match", "heuristic", "--game", "kuhn-poker")
    result = arena.run(
        "random", "mcts:sims=40", "--game", "kuhn-poker", "--deals", 300, "--seed", 1
    )
    best, worst = result["standings"]
    assert best["bot"] == "mcts:sims=40"
    assert best["forfeits"] == 0
    assert best["low"] > worst["high"]

    monkeypatch.delenv("PYTHONPATH")  # its results outlive the package
    assert arena.json("tournament", "show", "kuhn-poker-1") == result
    assert arena.export("kuhn-poker-1")[0]["moves"][0] in ("check", "bet")


def test_the_example_bot_beats_random():
    bots = [str(ROOT / "examples/eager.py"), "random"]
    assert sum(play_game(load_game(), bots, seed).scores[0] for seed in range(10)) >= 9
