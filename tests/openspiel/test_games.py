"""Every listed game keeps the contract, and plays as OpenSpiel itself does."""

import random
import re
import subprocess
import sys
from pkgutil import resolve_name

import pyspiel
import pytest

from arena import load_game
from arena_openspiel import OpenSpielGames
from engine.board import Grid
from engine.catalog import game_class, game_names
from engine.contract import check_contract
from engine.errors import ArenaError, IllegalMove, UsageError
from engine.features import NO_MOVE, ONE, Rows
from engine.view import PackedView
from tests.command import ROOT

NAMES = OpenSpielGames.members()
SECRET = ["bridge", "euchre", "gin_rummy", "kuhn_poker", "leduc_poker", "universal_poker"]
LONG = ["chess", "crazyhouse", "gin_rummy", "hive", "shogi", "xiangqi", "yacht"]
"""A whole game of these takes too long for the quick checks."""
SMALL = {
    "chinese_checkers": {"max_moves": 10},
    "go": {"board_size": 5},
    "y": {"board_size": 5},
}


def spiel(name, **options):
    return load_game(f"openspiel:{name}", **options)


def extremes(name):
    """Each option alone at each end of its range, and then all of them at once."""
    ends = {
        each.name: [not each.default]
        if isinstance(each.default, bool)
        else list(each.words) or [each.least, each.most]
        for each in game_class(f"openspiel:{name}").known_options
    }
    alone = [{key: value} for key, values in ends.items() for value in values]
    return [*alone, *({key: values[end] for key, values in ends.items()} for end in (0, -1))]


def check_against_openspiel(game, seed, most_moves=100_000):
    state, rng = game.deal(seed), random.Random(seed)
    for _ in range(most_moves):
        if state.is_over:
            break
        names = [state.spiel.action_to_string(each) for each in state.spiel.legal_actions()]
        view = state.view(state.to_move)
        assert [move.text for move in view.moves] == [name.strip() for name in names]
        assert len(set(names)) == len(names)
        assert list(map(str, PackedView(game, view.pack()).moves)) == list(map(str, view.moves))
        place, mark = rng.randrange(len(names)), state.event_count
        expected = state.spiel.child(state.spiel.legal_actions()[place]).history()
        game.features.rows_after(state, view.moves[place : place + 1])
        state.play(names[place])
        assert state.spiel.history()[: len(expected)] == expected
        assert state.events(start=mark)[0].text == f"plays {names[place].strip()}"
    assert len(game.features.row(state, 0)) == game.features.width


def test_there_are_43_of_which_six_have_secrets():
    assert len(NAMES) == 43
    types = {each.short_name: each for each in pyspiel.registered_games()}
    hiding = [name for name in NAMES if types[name].information.name != "PERFECT_INFORMATION"]
    assert hiding == SECRET


@pytest.mark.parametrize("name", NAMES)
def test_a_game_keeps_the_contract_and_openspiels_names(name):
    game = spiel(name, **SMALL.get(name, {}))
    assert game.has_secrets == (name in SECRET)
    check_against_openspiel(game, 1, most_moves=4)
    if name not in LONG:
        every = {"bridge": 40, "euchre": 10}.get(name, 1 if name in SECRET else 1000)
        check_contract(game, seeds=[1], every=every)


@pytest.mark.release
@pytest.mark.parametrize("name", NAMES)
def test_a_game_keeps_them_over_many_deals_and_at_the_ends_of_its_options(name):
    every = 3 if name in SECRET else 40
    check_contract(spiel(name), seeds=range(6), every=every)
    for seed in range(3):
        check_against_openspiel(spiel(name), seed, most_moves=400)
    for options in filter(None, extremes(name)):
        game = spiel(name, **options)
        check_contract(game, seeds=range(2), every=every)
        check_against_openspiel(game, 0, most_moves=400)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("openspiel:goofspiel", "move at the same time"),
        ("openspiel:2048", "for one player"),
        ("openspiel:hanabi", "cannot be rated as rivals"),
        ("openspiel:kriegspiel", "no safe way to guess"),
        ("openspiel:misere", "made from another game"),
        ("openspiel:otello", "Did you mean 'openspiel:othello'"),
        ("opnspiel:othello", "Did you mean 'openspiel:othello'"),
        ("connect-four", "Did you mean 'openspiel:connect_four'"),
        ("openspiel:go(board_size=900)", "Unknown game"),
        ("openspiel", "as openspiel:NAME: amazons, antichess"),
    ],
)
def test_any_other_name_is_refused_with_the_reason(name, said):
    with pytest.raises(UsageError, match=said):
        load_game(name)


def test_the_guide_lists_every_game():
    page = (ROOT / "docs/guides/openspiel.md").read_text("utf-8")
    assert re.findall(r"(?m)^\| `(\w+)` \|.*\|.*\|", page) == NAMES


def test_a_name_may_be_typed_loosely():
    assert load_game(" OpenSpiel:Connect-Four ") == spiel("connect_four")


def test_options_are_openspiels_parameters_within_bounds():
    assert len(spiel("connect_four", columns="9").deal(0).moves()) == 9
    assert spiel("kuhn_poker", players=4).players == 4
    with pytest.raises(UsageError, match="board_size must be 5 to 19"):
        spiel("go", board_size=900)
    with pytest.raises(UsageError, match="2, 3, 4 or 6 players"):
        spiel("chinese_checkers", players=5)


@pytest.mark.parametrize("name", ["maedn", "pig"])
def test_a_win_scores_1_at_any_table(name):
    state = spiel(name, players=3).deal(1)
    state.playout(1)
    assert sorted(state.scores()) == [0, 0, 1]


def test_without_the_extra_only_loading_a_game_fails(arena, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    with pytest.raises(ArenaError, match=r"pip install 'academia-arena\[openspiel\]'"):
        spiel("othello")
    with pytest.raises(UsageError, match="Did you mean 'openspiel:othello'"):
        spiel("otello")
    listed = arena.json("games")
    assert [each["name"] for each in listed["games"]] == game_names() == ["mmoist", "open-science"]
    assert listed["families"][0]["games"] == [f"openspiel:{name}" for name in NAMES]


def test_listing_the_games_does_not_import_openspiel():
    code = "import sys, engine.catalog as c; c.game_classes(); c.game_class('openspiel:go'); "
    subprocess.run([sys.executable, "-c", f"{code}assert 'pyspiel' not in sys.modules"], check=True)


def test_a_chess_move_is_read_by_its_name_in_the_position():
    state = spiel("chess").deal(0)
    for name in ["e4", "d5", "Bb5+", "c6", "Qf3", "d4", "Qc3", "dxc3"]:
        state.play(name)
    with pytest.raises(IllegalMove, match="'e4' is not legal now"):
        state.play("e4")
    by_pawn, by_bishop = state.clone(), state.clone()
    by_pawn.play("bxc3")
    by_bishop.play("bxc6+")  # in any case, where only one move can be meant
    assert [each.events()[-1].text for each in (by_pawn, by_bishop)] == [
        "plays bxc3",
        "plays Bxc6+",
    ]


def test_features_are_the_tensor_the_seat_and_who_is_next():
    game = spiel("othello")
    state = game.deal(0)
    move = state.moves()[0]
    for seat, move_id, flags in [
        (0, move.id, [1, 0, 0]),
        (1, move.id, [0, 1, 1]),
        (0, NO_MOVE, [1, 0, 1]),
    ]:
        rows = Rows()
        rows.reserve(game.features.width)
        game.features.write(state, seat, move_id, rows)
        seen = state.spiel if move_id == NO_MOVE else state.spiel.child(move_id)
        assert list(rows.data) == [ONE * each for each in [*seen.observation_tensor(seat), *flags]]


@pytest.mark.parametrize(
    ("name", "first", "at", "square", "move"),
    [
        ("connect_four", "x3", (5, 3), (0, 6), "o6"),
        ("othello", "d3", (2, 3), (4, 2), "c5"),
        ("tic_tac_toe", "x(0,2)", (0, 2), (2, 1), "o(2,1)"),
    ],
)
def test_a_board_has_its_moves_on_its_squares(name, first, at, square, move):
    game = spiel(name)
    state = game.deal(0)
    state.play(first)
    (grid,) = resolve_name(game.parts.board)(state.view(1))
    assert isinstance(grid, Grid)
    assert grid.last == at
    assert grid.rows[at[0]][at[1]] == "x"
    assert list(map(str, grid.moves(*square))) == [move]
