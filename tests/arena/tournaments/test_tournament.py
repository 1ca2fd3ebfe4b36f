import csv
import io
import json
import os
import sys

import pytest

PAIR = ["random", "heuristic", "--deals", 3]


def table(result):
    return {row["bot"]: row for row in result["standings"]}


def test_a_run_reports_in_the_documented_shape(arena):
    result = arena.run(*PAIR)
    assert result["game"] == "mmoist"
    assert result["games"] == 6
    assert result["name"] == "mmoist-1"
    assert isinstance(result["first_move_elo"], float)
    best, worst = result["standings"]
    assert best["low"] < best["elo"] < best["high"]
    assert best["elo"] + worst["elo"] == pytest.approx(3000)
    keys = ("bot", "games", "mean_score", "forfeits", "pool")
    assert [best[key] for key in keys] == ["heuristic", 6, 1.0, 0, 0]
    assert arena.json("tournament", "show", "mmoist-1") == result
    assert arena.json("tournament", "resume", "mmoist-1") == result
    (listed,) = arena.json("tournament", "list")["tournaments"]
    assert listed["ratings"] == {"heuristic": best["elo"], "random": worst["elo"]}


@pytest.mark.slow
def test_with_no_bot_named_the_built_in_ones_play(arena):
    done = arena("tournament", "run", "--deals", 1)
    for expected in (
        "champion",
        "ml",
        "mcts",
        "random",
        "95% interval",
        "●",
        "Crosstable",
        "A move",
    ):
        assert expected in done.stdout
    assert "20 of 20 games" in done.stderr
    assert "\x1b" not in done.stdout + done.stderr
    assert max(map(len, done.stdout.splitlines())) <= 80
    assert "mmoist-1" in arena("tournament", "list").stdout


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_live_view(arena):
    ours, theirs = os.openpty()
    process = arena.start(
        "tournament", "run", *PAIR, "--json", stderr=theirs, env={"TERM": "xterm"}
    )
    os.close(theirs)
    screen = b""
    with open(ours, "rb", buffering=0) as terminal:  # noqa: PTH123
        while b"6 of 6" not in screen:
            screen += terminal.read(4096)
        assert json.loads(process.communicate()[0])["games"] == 6
    assert b"\x1b[" in screen
    assert b"Elo" in screen


def test_an_ascii_terminal_gets_ascii(arena):
    out = arena(
        "tournament", "run", "é=random", *PAIR[1:], env={"PYTHONIOENCODING": "ascii"}, spawn=True
    ).stdout
    assert out.isascii()
    assert "-o-" in out


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["randon", "mcts"], "Did you mean 'random'"),
        (["--game", "moist"], "Did you mean 'mmoist'"),
        (["--preset", "expanse"], "Did you mean 'expansion'"),
        (["--set", "handlimit=7"], "Did you mean 'hand_limit'"),
        (["--set", "ceiling"], "KEY=VALUE"),
        (["random", "random"], "same bot twice"),
        (["a=mcts", "b=mcts"], "same bot twice"),
        (["a=mcts", "a=random"], "Two bots would be shown as 'a'"),
        (["random"], "at least two"),
        (["--deals", 0], "1 to"),
        (["--move-time", 0], "above 0"),
        (["--name", " "], "name must be"),
        (["--anchor", "mtcs=0"], "Did you mean 'mcts'"),
        (["--anchor", "mcts"], "NAME=ELO"),
    ],
    ids=str,
)
def test_a_wrong_call_gets_a_sentence_and_changes_nothing(arena, arguments, advice):
    assert advice in arena.refuses("tournament", "run", *arguments)
    assert not arena.db.exists()


def test_a_taken_or_unknown_name_changes_nothing(arena):
    arena.run(*PAIR, "--name", "spring")
    before = arena.sql("SELECT * FROM bot"), arena.export("spring")
    assert "already" in arena.refuses("tournament", "run", "mcts", "random", "--name", "spring")
    for command in (["tournament", "show"], ["tournament", "delete"], ["export"]):
        assert "Did you mean 'spring'" in arena.refuses(*command, "sprung")
    assert "1 to" in arena.refuses("tournament", "extend", "spring", "--deals", -1)
    assert (arena.sql("SELECT * FROM bot"), arena.export("spring")) == before


def test_reading_creates_no_database(arena):
    assert arena.json("leaderboard")["standings"] == []
    assert "No tournaments yet" in arena("tournament", "list").stderr
    assert not arena.db.exists()


def test_deleting_takes_only_that_tournament(arena):
    arena.run(*PAIR, "--name", "keep")
    arena.run(arena.bot("mine.py"), *PAIR, "--name", "drop")
    assert "18 games" in arena("tournament", "delete", "drop").stdout
    assert arena.json("leaderboard")["games"] == 6
    assert arena.sql("SELECT count(*) FROM bot") == [(2,)]


def test_the_leaderboard_counts_a_game_once_and_follows_bots_not_names(arena):
    first = arena.run(*PAIR, "--seed", 1)
    arena.run("good=heuristic", "random", "--deals", 3, "--seed", 1)
    board = arena.json("leaderboard")
    assert board["games"] == 6
    assert table(board)["good"]["low"] == table(first)["heuristic"]["low"]
    arena.run(*PAIR, "--seed", 2)
    board = arena.json("leaderboard", "--anchor", "random=0")
    assert board["games"] == 12
    assert table(board)["random"]["elo"] == 0


def test_an_edited_file_is_a_new_bot(arena):
    arena.run(arena.bot("mine.py"), "random", "--deals", 1)
    arena.run(arena.bot("mine.py", "return view.moves[-1]"), "random", "--deals", 1)
    assert sorted(name[:5] for name in table(arena.json("leaderboard"))) == [
        "mine",
        "mine#",
        "rando",
    ]


def test_other_rules_clocks_and_unlinked_bots_are_rated_apart(arena):
    arena.run(*PAIR, "--preset", "literal")
    assert arena.json("leaderboard")["games"] == 6
    arena.run(*PAIR, "--deals", 2)
    arena.run(*PAIR, "--deals", 4, "--move-time", 5)
    arena.run("mcts:sims=1", "mcts:sims=2", "--deals", 1)
    board = arena.json("leaderboard")
    assert [row["pool"] for row in board["standings"]] == [0, 0, 1, 1]
    assert len(board["other_pools"]) == 2
    assert arena.json("leaderboard", "--move-time", 5)["games"] == 8
    assert arena.json("leaderboard", "--preset", "expansion")["games"] == 0
    assert "cannot be compared" in arena("leaderboard").stdout


def test_users_text_stays_text(arena):
    rude = arena.bot("rude.py", r"raise ValueError('[red]\x1b[2J:smile:')")
    done = arena(
        "tournament", "run", f"[bold]x={rude}", "+1=random", "--deals", 1, "--name", "[/t]"
    )
    assert "\x1b" not in done.stdout + done.stderr
    for text in ("[bold]x", "[/t]", r"[red]\x1b[2J:smile:"):
        assert text in done.stdout
    rows = list(csv.DictReader(io.StringIO(arena("export", "[/t]").stdout)))
    assert [(row["first"], row["second"], row["result"]) for row in rows] == [
        ("[bold]x", "'+1", "0"),
        ("'+1", "[bold]x", "1"),
    ]
    assert rows[0]["deal"] == rows[1]["deal"]


def test_export_to_a_file_or_as_one_document(arena):
    arena.run(*PAIR, "--name", "t")
    arena("export", "t", "--out", "games.jsonl")
    lines = (arena.folder / "games.jsonl").read_text().splitlines()
    assert [json.loads(line) for line in lines] == arena.json("export", "t")["games"]
    assert set(json.loads(lines[0])) >= {"id", "deal", "bots", "scores", "moves", "forfeit"}
    assert "database itself" in arena.refuses("export", "t", "--out", arena.db)
    assert "no folder absent" in arena.refuses("export", "t", "--out", "absent/x.csv", status=1)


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


def test_games_are_listed_by_bot_and_result(arena, api):
    frail = arena.bot("frail.py", "return view.moves[0] if view.seat else 'resign'")
    arena.run("heuristic", "random", frail, "--deals", 2, "--seed", 1, "--name", "t")
    games = arena.json("tournament", "show", "t", "--games")["games"]

    def listed(*flags):
        return arena.json("tournament", "show", "t", "--games", *flags)["games"]

    own = [game for game in games if "random" in game["bots"]]
    lost = [game for game in own if game["scores"][game["bots"].index("random")] == 0]
    assert listed("--bot", "random") == own
    assert listed("--bot", "random", "--result", "loss") == lost
    assert 0 < len(lost) < len(own) < len(games)
    assert listed("--result", "forfeit") == [game for game in games if game["forfeits"]] != []
    assert api.tournament_games("t", bot="random", result="forfeit").games == []
    assert "Name it with --bot" in arena.refuses("tournament", "show", "t", "--result", "win")
    standings = api.tournament("t")
    assert str(standings).splitlines()[2].split()[:2] == ["1", "heuristic"]
    assert ">heuristic</td>" in standings._repr_html_()
