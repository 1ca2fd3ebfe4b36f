"""Calls that could be half understood: each is either honoured or refused."""

import json
import os
import re
import sys
from dataclasses import dataclass

import pytest

from arena import load_game, play_game
from bots.loading.spec import parse_spec
from engine.guide import outline
from tests.command import bot_source


def test_options_that_would_do_nothing_are_refused(arena):
    arena.run("heuristic", "random", "--deals", 1, "--name", "t")
    roster = arena.write("class.csv", "name\nada\n")
    assert "Add --standings" in arena.refuses("export", "t", "--roster", roster)
    assert "JSON Lines" in arena.refuses("export", "t", "--calls", "--format", "csv")
    assert "no .xlsx file" in arena.refuses("export", "t", "--out", "marks.xlsx")
    assert "web page" in arena.refuses("report", "t", "--out", "r.pdf")
    assert "above 0" in arena.refuses("leaderboard", "--move-time", 0)
    assert "one id" in arena.refuses("replay", 1, 2)
    arena("export", "t", "--out", "t.jsonl")
    assert arena.refuses("replay", "t.jsonl", 9) == "Error: t.jsonl has no game 9.\n"


def test_a_test_that_has_its_verdict_cannot_be_extended(arena):
    assert (
        arena.json("sprt", "heuristic", "random", "--elo1", 200, "--name", "t")["verdict"] == "H1"
    )
    assert "its verdict" in arena.refuses("tournament", "extend", "t", "--deals", 5)


def test_a_config_finds_a_folder_beside_it_by_its_bare_name(arena):
    arena.bot("league/ada/bot.py")
    config = arena.write("league/t.toml", 'bots = ["ada", "random"]\ndeals = 1\nseed = 1')
    assert {row["bot"] for row in arena.run("--config", config)["standings"]} == {"ada", "random"}


def test_a_folder_may_have_an_equals_sign_in_its_name(arena):
    folder = arena.bot("lr=0.1/bot.py").parent
    assert parse_spec(str(folder)).source == str(folder)


def test_a_saved_game_under_old_rules_does_not_block_the_others(arena):
    arena("play", "--vs", "easy", "--set", "turn_cap=2")
    arena.sql("UPDATE pool SET rules_version = 0")
    arena("play", "--vs", "easy", "--set", "turn_cap=1")
    done = arena("play", "--resume", typed="1\n" * 30)
    assert ("Scores:" in done.stdout, "Game 1 cannot go on" in done.stderr) == (True, True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_replay_sent_from_a_terminal_to_a_file_asks_nothing(arena):
    arena("match", "heuristic")
    ours, theirs = os.openpty()
    assert "Scores:" in arena.start("replay", stdin=theirs).communicate(timeout=30)[0]
    os.close(ours)
    os.close(theirs)


def test_an_isolated_bot_is_told_where_its_files_must_lie(arena):
    arena.write("plan.txt", "Win.")
    arena.write("wary.py", "from arena import LlmBot\nclass Wary(LlmBot):\n    model = 'm'\n")
    assert "its own folder" in arena.refuses("match", "wary.py:prompt=plan.txt", "random")


def test_any_games_cards_can_be_shown():
    @dataclass
    class Named:
        id: int
        name: str

    @dataclass
    class Pip:
        rank: int
        suit: str

    @dataclass
    class Table:
        trump: Named
        hand: tuple
        odds: float

    table = Table(Named(3, "King"), (Pip(7, "clubs"), Pip(2, "hearts")), 0.5)
    assert list(outline(table, "t")) == ["t: trump=3 King, hand=[7 clubs, 2 hearts], odds=0.5"]


def test_an_annotation_that_only_a_type_checker_can_read_does_no_harm(arena):
    quote = "" if sys.version_info >= (3, 14) else '"'
    source = f"""
        from arena import Bot

        class Mine(Bot):
            def __init__(self, depth: int = 1, guide: {quote}Unimported | None{quote} = None):
                assert depth == 2

            def act(self, view):
                return view.moves[0]
    """
    bot = f"{arena.write('mine.py', source)}:depth=2"
    assert play_game(load_game(turn_cap=1), [bot, "random"], seed=1).forfeit is None


def test_files_pasted_from_a_chat_read_like_clean_ones(arena):
    def pasted(text):
        return f"```toml\n{text}\n```\n".replace("= ", "=\xa0")

    arena("rules", "--export-deck", "clean.toml")
    deck = arena.write("deck.toml", pasted((arena.folder / "clean.toml").read_text("utf-8")))
    assert load_game(deck=deck) == load_game()
    arena.bot("ada/main.py")
    arena.write("ada/bot.toml", pasted('file = "main.py"'))
    config = arena.write("t.toml", pasted('bots = ["ada/", "random"]\ndeals = 1\nseed = 1'))
    assert arena.run("--config", config)["games"] == 2


def test_an_export_sent_to_a_file_is_utf_8_in_any_locale(arena):
    arena.run("Zoë=heuristic", "random", "--deals", 1, "--name", "t")
    assert "Zoë" in arena("export", "t", env={"PYTHONIOENCODING": "ascii"}).stdout


def test_a_flag_overrides_what_only_went_with_a_configs_choice(arena):
    duel = 'bots = ["casual", "random"]\ndeals = 1\nseed = 1\n'
    swiss = arena.write("swiss.toml", duel + 'format = "swiss"\nrounds = 1')
    assert arena.run("--config", swiss, "--format", "round-robin")["format"] == "round-robin"
    group = arena.write("group.toml", duel + 'game = "open-science"\npartner = ["casual"]')
    assert arena.run("--config", group, "--seating", "team")["seating"] == "team"
    team = arena.write("team.toml", duel + 'game = "open-science"\nseating = "team"')
    assert arena.run("--config", team, "--partner", "casual")["seating"] == "partner"


def test_a_config_names_a_bot_as_the_command_line_does(arena):
    act = "return view.moves[self.n]\ndef __init__(self, n=0): self.n = n"
    arena.write("league/ada.py", bot_source(act).replace("        def ", "    def "))
    config = arena.write("league/t.toml", 'bots = ["ada.py:n=-1", "random"]\ndeals = 1\nseed = 1')
    assert "ada:n=-1" in {row["bot"] for row in arena.run("--config", config)["standings"]}


def test_a_file_that_ends_in_json_holds_json(arena):
    arena.run("casual", "random", "--deals", 1, "--name", "t")
    arena("export", "t", "--out", "t.json")
    assert len(json.loads((arena.folder / "t.json").read_text("utf-8"))["games"]) == 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["tournament", "run", "x  y=casual", "x y=random"], "would be shown as 'x y'"),
        (["leaderboard", "--preset", "hard"], "a preset of open-science"),
        (["train", "--out", "."], "is a folder"),
    ],
)
def test_a_slip_gets_its_own_cause(arena, words, cause):
    assert cause in arena.refuses(*words)


def test_long_names_leave_room_for_the_bars(arena):
    bots = "heuristic", "heuristic:publish=restricted", "random"
    terms = "--game", "open-science", "--preset", "classroom", "--deals", 20, "--seed", 1
    out = arena("tournament", "run", *bots, *terms).stdout
    places = [line.index("●") for line in out.split("\n") if "●" in line]
    assert (len(places), max(places) - min(places) > 5) == (3, True)


@pytest.mark.skipif(sys.platform != "linux", reason="needs the C locale")
def test_a_locale_without_utf_8_gets_ascii(arena):
    env = {"LC_ALL": "C", "PYTHONIOENCODING": ""}
    for words in (["match", "--boards"], ["review", "last"], ["balance", "--deals", 20]):
        assert arena(*words, env=env).stdout.isascii()


@pytest.mark.skipif(sys.platform == "win32", reason="closes a descriptor")
def test_a_closed_input_is_an_ended_one(arena):
    process = arena.start("play", "--vs", "easy", preexec_fn=lambda: os.close(0))
    assert "is saved" in process.communicate()[0]


def test_ctrl_c_while_libraries_load_is_quiet(arena):
    arena.write("slow/typer.py", "raise KeyboardInterrupt")
    assert arena("games", env={"PYTHONPATH": str(arena.folder / "slow")}, status=130).stderr == ""


def test_a_run_whose_reader_leaves_keeps_its_ratings(arena):
    run = arena.start("tournament", "run", "random", "heuristic", "--deals", 100)
    run.stderr.readline()
    run.stderr.close()
    run.wait()
    assert arena.sql("SELECT count(elo) FROM entrant") == [(2 * bool(arena.stored_games()),)]


def test_an_unfinished_tournament_ranks_and_marks_only_what_was_played(arena):
    field = "random", "heuristic", "casual", "mcts:sims=2", "mcts:sims=3"
    arena.run(*field, "--deals", 1, "--name", "t")
    arena.sql("DELETE FROM game WHERE seats NOT IN ('[0,1]', '[1,0]', '[2,3]', '[3,2]')")
    arena("report", "t", "--out", "r.html")
    page = (arena.folder / "r.html").read_text("utf-8")
    assert re.findall(r'<tr><td>(.)<td class="words"><span class="name', page) == list("1212-")
    assert re.search(r"\n-  mcts:sims=3", arena("tournament", "show", "t").stdout)
    marks = arena("export", "t", "--standings")
    assert ("mcts:sims=3,,,waiting" in marks.stdout, "unfinished" in marks.stderr) == (True, True)
    assert "unfinished" in arena("tournament", "close", "t").stderr


def test_a_clean_sweep_tells_two_bots_apart(arena):
    field = "random", "heuristic", "casual", "mcts:sims=3"
    result = arena.run(*field, "--format", "gauntlet", "--deals", 12, "--seed", 1)
    assert result["standings"][-1]["mean_score"] == 0
    assert "random" not in {call["below"] for call in result["close_calls"]}
