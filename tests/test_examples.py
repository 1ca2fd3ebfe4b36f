"""Whatever is in examples/ works."""

import re
import runpy
import tomllib
from statistics import fmean

import pytest

from arena import load_game, play_game
from arena.starters import python_starter
from bots.loading.contents.starters import python_starters_among
from engine.contract import BrokenContract, Probes, check_contract
from engine.drawing.layout import lay_out, targets_in
from tests.command import ROOT
from tournaments.ratings.luck import luck_of

TUTORIAL = ROOT / "docs/tutorials/adding-a-game.md"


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
    assert "no cards to print" in arena.refuses("rules", "bare-kuhn", "--print", "cards.html")


def test_the_example_bot_beats_random():
    bots = [str(ROOT / "examples/eager.py"), "random"]
    assert sum(play_game(load_game(), bots, seed).scores[0] for seed in range(10)) >= 9


def tutorial_blocks():
    return re.findall(r"(?ms)^```(\w*)\n(.*?)^```", TUTORIAL.read_text(encoding="utf-8"))


def poster_probes():
    """Return those that the tutorial shows."""
    (code,) = [code for _, code in tutorial_blocks() if "def disguise" in code]
    names = {}
    exec(code.partition("check_contract")[0], names)
    return Probes(names["cards"], names["disguise"])


@pytest.mark.parametrize("players", [2, 3, 4])
def test_poster_session_keeps_the_contract(posters_installed, players):
    game = load_game("poster-session", players=players)
    check_contract(game, poster_probes(), range(2))
    check_contract(game, seeds=range(1))


def test_probes_find_a_redeal_that_forgets_the_deck(posters_installed, monkeypatch):
    def swap_hands(session, seat, seed):
        session.hands[1 - seat] = [seed % 12] * len(session.hands[1 - seat])

    game = load_game("poster-session")
    monkeypatch.setattr(type(game.deal(0)), "redeal", swap_hands)
    with pytest.raises(BrokenContract, match="a sample shows a hidden card"):
        check_contract(game, poster_probes(), range(2))


def test_a_poster_is_cited_as_the_rulebook_says(posters_installed):
    game = load_game("poster-session")
    card = {move.card: move.id // 12 for move in game.all_moves}
    hands = [
        [card["biology Professor"], card["history PhD"], card["physics Undergrad"]],
        [card["biology Postdoc"], card["biology Undergrad"], card["physics PhD"]],
    ]
    state = game.restore([hands, [0] * 12, [None] * 12, [0, 0]])
    for move, citations in [
        ("biology Professor b2", (0, 0)),
        ("biology Postdoc a2", (6, 0)),  # twice its rank, in the same field
        ("history PhD b1", (6, 0)),  # beside one's own
        ("biology Undergrad c2", (6, 8)),  # the awkward question
        ("physics Undergrad d1", (6, 8)),  # corners do not touch
        ("physics PhD c1", (6, 10)),  # equals ignore each other
    ]:
        state.play(f"pin {move}")
        assert state.view(0).table.citations == citations


def test_poster_sessions_parts_read_nothing_hidden_and_each_move_is_tapped(posters_installed):
    from poster_session.policy import Opportunist

    game = load_game("poster-session", players=3)
    policy, features, state = Opportunist(game), game.features, game.deal(1)
    while not state.is_over:
        view = state.view(state.to_move)
        guess = view.sample(1)
        rows = [bytes(features.rows_after(each, view.moves).data) for each in (state, guess)]
        assert rows[0] == rows[1]
        assert policy.pick(state) == policy.pick(guess)
        assert {move for moves in targets_in(lay_out(view)) for move in moves} == set(view.moves)
        state.play(policy.choose(state))


@pytest.mark.parametrize("players", [3, 4])
def test_the_environments_serve_a_table_of_rivals(posters_installed, players):
    from gymnasium.utils.env_checker import check_env

    from arena.environments import batched_env, env, gym_env

    check_env(gym_env("poster-session", players=players), skip_render_check=True)
    turns = env("poster-session", players=players)
    turns.reset(seed=1)
    rewards = {}
    for agent in turns.agent_iter():
        seen, rewards[agent], is_over, _, _ = turns.last()
        turns.step(None if is_over else seen["action_mask"].argmax())
    assert len(rewards) == players
    assert sum(rewards.values()) == pytest.approx(1)

    batch = batched_env("poster-session", 16, players=players)
    _, info = batch.reset(seed=1)
    assert set(info["seat"]) == set(range(players))
    for _ in range(12 // players):
        _, rewards, ends, _, info = batch.step(info["action_mask"].argmax(axis=1))
    assert ends.all()
    assert list(rewards) == list(info["scores"][range(16), info["seat"]])
    assert info["scores"].sum(axis=1) == pytest.approx(1)


def test_any_game_has_a_starter_that_beats_random(api, three_in_a_row_installed):
    api.new_bot("mine.py", "three-in-a-row")
    game = load_game("three-in-a-row")
    assert [play_game(game, ["random", "mine.py"], seed).scores[1] for seed in range(4)] == [1] * 4


def test_the_starter_keeps_to_its_clock_when_one_playout_would_not(three_in_a_row_installed):
    names = {}
    exec(python_starter("three-in-a-row"), names)
    view = load_game("three-in-a-row", size=6).deal(0).view(0)
    readings = iter(range(1000))
    view.set_clock(0.1, 0)
    view.count_down(lambda: next(readings) / 100, 0)  # each look finds 10 ms gone
    assert names["MyBot"]().act(view) in view.moves
    assert view.time_left > 0


def test_the_starter_for_any_game_is_known_until_it_is_changed(three_in_a_row_installed):
    code = python_starter("three-in-a-row").encode()
    assert b'games = ("three-in-a-row",)' in code
    files = {
        "bot.py": code,
        "windows.py": code.replace(b"\n", b"\r\n"),
        "changed.py": code.replace(b"EFFORT = ", b"EFFORT = 2 * "),
    }
    assert python_starters_among(files, files) == {"bot.py", "windows.py"}


def test_the_tutorials_game_works_as_written(arena, install_game):
    for language, code in tutorial_blocks():
        if named := re.match(r"# (\S+\.\w+)\n", code):
            arena.write(f"site/{named[1]}", code)
        elif language == "diff":
            name, *lines = code.removeprefix("--- ").splitlines()
            old, new = ("\n".join(s[1:] for s in lines if s[0] != sign) for sign in "+-")
            before = (arena.folder / "site" / name).read_text(encoding="utf-8")
            assert before.count(old) == 1
            arena.write(f"site/{name}", before.replace(old, new))
    project = tomllib.loads((arena.folder / "site/pyproject.toml").read_text())["project"]
    install_game(*project["entry-points"]["arena.games"].popitem())
    runpy.run_path(arena.folder / "site/test_contract.py")["test_the_contract"]()
    game = load_game("connect-four")
    assert game.features.width == 92
    assert sum(play_game(game, ["heuristic", "random"], seed).scores[0] for seed in range(5)) == 5
