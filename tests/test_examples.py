"""Whatever is in examples/ works."""

from statistics import fmean

from arena import load_game, play_game
from engine.contract import Probes, check_contract
from tests.command import ROOT
from tournaments.ratings.luck import luck_of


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


def test_kuhn_poker_names_a_heuristic_and_a_starter_and_has_its_luck_measured(api, kuhn_installed):
    api.new_bot("mine.py", "kuhn-poker")
    bots = ["heuristic", "mine.py", "random"]
    adjusted = api.run_tournament(bots, game="kuhn-poker", deals=200, seed=1, name="t")
    plain = api.tournament("t", adjust_luck=False)
    assert plain.standings[-1].bot == "random"
    assert [row.forfeits for row in plain.standings] == [0, 0, 0]
    assert adjusted.standings[0].elo != plain.standings[0].elo

    game = load_game("kuhn-poker")
    lucks = {"Jack": [], "Queen": [], "King": []}
    for deal in range(30):
        lucks[game.deal(deal).view(0).table.card].append(luck_of(game, deal, []))
    assert fmean(lucks["Jack"]) < -0.1
    assert fmean(lucks["King"]) > 0.1


def test_a_game_with_no_parts_is_refused_only_what_needs_them(arena, bare_kuhn_installed):
    game = "--game", "bare-kuhn"
    assert "is dealt the" in arena("match", *game).stdout
    for bot in ("heuristic", "casual"):
        assert "does not play" in arena.refuses("match", bot, *game)
    assert "no starter" in arena.refuses("bot", "new", "mine.py", *game)
    assert "no cards to print" in arena.refuses("rules", "bare-kuhn", "--print", "cards.html")


def test_the_example_bot_beats_random():
    bots = [str(ROOT / "examples/eager.py"), "random"]
    assert sum(play_game(load_game(), bots, seed).scores[0] for seed in range(10)) >= 9
