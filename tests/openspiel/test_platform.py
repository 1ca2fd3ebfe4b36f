"""OpenSpiel's games in tournaments, sandboxes and exports, and with every kind of bot."""

from statistics import stdev

import pyspiel
import pytest

from arena import Bot, load_bot, load_game, play_game
from engine.errors import UsageError
from tests.bots.isolation.entries import program
from tests.bots.llm.server import Scripted, legal_moves
from tournaments.ratings.judge import has_judge
from tournaments.ratings.luck import luck_of

CHESS = "openspiel:chess"
FOOL = """
from arena import Bot


class Fool(Bot):
    games = ("openspiel:chess",)

    def act(self, view):
        assert "Moves: " in str(view)
        names = [move.text for move in view.moves]
        return next(each for each in ("Qh4#", "f3", "g4", "e5") if each in names)
"""
FOOL_IN_SHELL = r"""
while read -r line; do
    case $line in *'"type": "act"'*) ;; *) echo '{}'; continue ;; esac
    for move in 'Qh4#' f3 g4 e5; do
        case $line in *"\"$move\""*) break ;; esac
    done
    echo '{"request": {"type": "playouts", "count": 1, "moves": ["'$move'"]}}'
    read -r response
    case $response in *scores*) echo '{"move": "'$move'"}' ;; *) exit 1 ;; esac
done
"""
FOOLS_MATE = ["f3", "e5", "g4", "Qh4#"]


class Equilibrium(Bot):
    """Kuhn's strategies, with a first player who bluffs a third of the time."""

    def act(self, view):
        card, *betting = view.sample(0).spiel.information_state_string(view.seat)
        chances = {"": (1 / 3, 0, 1), "p": (1 / 3, 0, 1), "b": (0, 1 / 3, 1), "pb": (0, 2 / 3, 1)}
        return "Bet" if self.rng.random() < chances["".join(betting)][int(card)] else "Pass"


@pytest.mark.parametrize("hands", [3000, pytest.param(60_000, marks=pytest.mark.release)])
def test_kuhn_pokers_equilibrium_loses_the_first_player_an_eighteenth(hands):
    game = load_game("openspiel:kuhn_poker")
    records = [play_game(game, [Equilibrium(), Equilibrium()], seed) for seed in range(hands)]
    chips = [4 * each.scores[0] - 2 for each in records]
    assert chips == [each.result["returns"][0] for each in records]
    mean = sum(chips) / hands
    margin = 1.96 * (sum((each - mean) ** 2 for each in chips) / (hands - 1) / hands) ** 0.5
    assert margin < 1 / 18
    assert abs(mean + 1 / 18) < margin


def test_chess_names_reach_sandboxes_other_languages_workers_the_store_and_exports(arena):
    arena.write("fool.py", FOOL)
    program(arena, "other", "sh bot.sh", {"bot.sh": FOOL_IN_SHELL})
    terms = "--game", CHESS, "--openings", 0, "--deals", 1, "--workers", 2
    name = arena.run("fool.py", "other", *terms)["name"]
    games = arena.export(name)
    assert [(each["moves"], each["forfeits"]) for each in games] == [(FOOLS_MATE, [])] * 2
    arena("export", name, "--out", "games.jsonl")
    arena("export", name, "--out", "games.npz")
    assert "Qh4#" in arena("replay", games[0]["id"]).stdout
    assert "Qh4#" in arena("replay", "games.jsonl").stdout
    assert name == "openspiel-chess-1"  # it goes into files' names, where Windows allows no colon


@pytest.mark.release
def test_an_illegal_name_forfeits_and_says_what_was_legal(arena):
    rude = arena.bot("rude.py", "return 'Qh8'")
    (forfeit,) = arena.json("match", rude, "random", "--game", CHESS, "--openings", 0)["forfeits"]
    assert "illegal move: 'Qh8' is not legal now. Legal moves: " in forfeit["reason"]


@pytest.mark.parametrize("name", ["ultimate_tic_tac_toe", "leduc_poker"])
def test_a_language_model_is_offered_openspiels_names(name):
    game = load_game(f"openspiel:{name}")
    with Scripted() as server:
        record = play_game(game, [server.spec(), "random"], seed=1)
    assert record.forfeit is None
    assert record.usage[0].get("illegal", 0) == 0
    spiel = game.deal(1).spiel
    names = [spiel.action_to_string(each) for each in spiel.legal_actions()]
    assert legal_moves(server.requests[0]) == names
    assert record.moves[0].text == names[0]


def test_openspiels_mcts_is_seeded_and_strong():
    game = load_game("openspiel:connect_four")
    one, again, other = (
        play_game(game, ["random", "openspiel-mcts:sims=200"], seed) for seed in (1, 1, 2)
    )
    assert one.moves == again.moves != other.moves
    assert one.scores == other.scores == (0, 1)
    assert one.notes[1] == "200 simulations"
    assert play_game(game, ["openspiel-mcts:sims=1", "random"], 1).forfeit is None
    with pytest.raises(UsageError, match="does not play mmoist"):
        play_game(load_game("mmoist"), ["openspiel-mcts", "random"], 1)


def test_with_ms_it_is_given_that_time(monkeypatch):
    made, real = [], pyspiel.MCTSBot

    def note_settings(*arguments, **settings):
        made.append(settings)
        return real(*arguments, **settings)

    monkeypatch.setattr(pyspiel, "MCTSBot", note_settings)
    view = load_game("openspiel:othello").deal(0).view(0)
    assert load_bot("openspiel-mcts:ms=5").act(view) in view.moves
    assert [(each["max_wall_clock_time"], each["solve"]) for each in made] == [(0.005, True)]


def test_no_builtins_bars_openspiels_bots_from_entries(api, arena):
    lines = [
        "from pyspiel import MCTSBot",
        "import open_spiel.python.algorithms.mcts",
        "import arena_openspiel.mcts",
        "import pyspiel",
    ]
    source = "{}\nfrom arena import Bot\nclass A(Bot):\n def act(self, view): return view.moves[0]"
    files = [arena.write(f"bot{n}.py", source.format(line)) for n, line in enumerate(lines)]
    api.init_contest(
        game="openspiel:tic_tac_toe",
        no_builtins=True,
        house_bot="openspiel-mcts:sims=10",
        package=["pyspiel", "open_spiel"],
    )
    native, python, ours, plain = [entry.remark for entry in api.submit(files).entries]
    assert "cannot import name 'MCTSBot'" in native
    assert "bars the built-in bots" in python
    assert "bars the built-in bots" in ours
    assert not plain


def test_a_roll_or_a_card_after_a_move_is_logged_as_chance():
    game = load_game("openspiel:leduc_poker")
    state = game.deal(1)
    state.play("Call")
    assert not state.has_logged(game.chance_events, 0)
    state.play("Call")
    assert state.has_logged(game.chance_events, 0)
    assert state.events(0)[-1].text == f"sees the outcome '{state.spiel.public_card()}'"
    assert has_judge(game)


@pytest.mark.release
def test_luck_is_taken_out_of_kuhn_poker():
    game = load_game("openspiel:kuhn_poker")
    records = [play_game(game, ["heuristic", "heuristic"], seed) for seed in range(100)]
    scores = [each.scores[0] for each in records]
    adjusted = [each.scores[0] - luck_of(game, each.seed, each.moves) for each in records]
    assert stdev(adjusted) < 0.8 * stdev(scores)
