"""`arena play` through pipes and a real terminal."""

import os
import signal
import subprocess
import sys

import pytest

from tests.command import bot_source, wait_until
from tournaments.ratings.levels import LEVELS, load_level_ratings

ONES = "1\n" * 1000
RATINGS = load_level_ratings("mmoist")


def test_with_no_arguments_it_asks_and_a_first_game_gives_a_rating(arena):
    out = arena("play", "--as", "Ada", typed="chess\nMMOIST\neasy\n" + ONES).stdout
    assert f"Tutor is the easy level, rated {RATINGS.elo_of('easy')}" in out
    assert out.index("arXiv 1 IF") < out.index("Ada is rejected by Science")
    rows = {row["bot"]: row for row in arena.json("leaderboard")["standings"]}
    assert f"Ada is rated {rows['Ada']['elo']:.0f}" in out
    assert rows["Ada"]["games"] == 1
    assert rows["heuristic"]["elo"] == 1500
    assert rows[LEVELS["easy"]]["elo"] == pytest.approx(RATINGS.elo_of("easy"), abs=3)
    assert arena.json("tournament", "list") == {"tournaments": []}
    assert arena.json("review", "last")["reviews"][0]["player"] == "Ada"


def test_a_group_game_ends_with_an_account_of_openness(arena):
    table = "--with", "heuristic:publish=restricted", "--with", "Bo=human", "--preset", "classroom"
    out = arena("play", *table, "--as", "Ada", "--seed", 2, typed=ONES).stdout
    for words in ("Objective: have the most Tools", "Pass to Bo", "Players built on someone"):
        assert words in out
    assert arena.json("leaderboard", "--game", "open-science")["games"] == 0


def test_slips_are_asked_again_and_cards_explain_themselves(arena):
    typed = (
        "99\nhire maths undergrud\nplay Illness\ncard distr\nrules\n HIRE  maths undergrad\nquit\n"
    )
    out = arena("play", "--vs", "easy", "--seed", 3, "--first", "me", typed=typed).stdout
    assert out.count("not one of the choices") == 3
    assert "Did you mean 'hire maths undergrad'" in out
    assert "Not now: it costs 10 AP and you have 0" in out
    assert "hires a maths Undergrad" in out
    assert "arena play --resume" in out


@pytest.mark.parametrize("help_", ["hint\n", "1\nundo\n"])
def test_a_hint_or_an_undo_leaves_a_game_unrated_even_after_resuming(arena, help_):
    arena("play", "--vs", "easy", "--first", "me", typed=help_)
    assert "was not rated" in arena("play", "--resume", typed=ONES).stdout
    assert arena.json("leaderboard")["games"] == 0


@pytest.mark.parametrize("game", [["--vs"], ["--with"]], ids=["duel", "group"])
def test_a_game_resumes_after_kill_9_as_if_never_stopped(arena, game):
    counter = "self.n = getattr(self, 'n', 0) + 1\nreturn view.moves[self.n % 2 % len(view.moves)]"
    command = "play", *game, arena.bot("counter.py", counter), "--seed", 1, "--first", "me"
    arena(*command, typed=ONES)
    whole = arena.json("replay", "last")

    process = arena.start(*command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
    process.stdin.write("1\n" * 12)
    process.stdin.flush()
    wait_until(lambda: arena.sql("SELECT 1 FROM game WHERE id = 2 AND length(moves) > 30"))
    process.kill()
    process.communicate()
    (arena.folder / "counter.py").unlink()
    for looking in ("replay", "review"):
        assert "unfinished" in arena.refuses(looking, "last", status=1)
    arena("play", "--vs", "hard")
    assert "Which game?" in arena("play", "--resume", typed="game 2\n" + ONES).stdout
    assert arena.json("replay", 2) == whole


def test_a_game_resumed_twice_goes_on_in_one_window(arena):
    first = arena.start("play", "--vs", "easy", "--first", "me", stdin=subprocess.PIPE)
    while "done" not in first.stdout.readline():
        pass
    arena("play", "--resume", typed="1\n")
    assert "another window" in first.communicate("1\n")[1]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("how", "status"), [("q", 0), ("\x03", 130), ("", -signal.SIGHUP)])
def test_leaving_the_full_screen_keeps_the_game(arena, how, status):
    ours, theirs = os.openpty()
    terminal = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    env = {"TERM": "xterm", "LINES": "24", "LC_ALL": "C", "NO_COLOR": "1"}
    process = arena.start("play", "--vs", "easy", "--first", "me", env=env, **terminal)
    os.close(theirs)
    seen = b""
    while b"Rethink" not in seen:
        seen += os.read(ours, 1 << 16)
    assert seen.isascii()
    os.write(ours, b"1")
    wait_until(lambda: arena.sql("SELECT 1 FROM game WHERE length(moves) > 0"))
    if how:
        os.write(ours, how.encode())
        while b"is saved" not in seen:
            seen += os.read(ours, 1 << 16)
    else:
        process.send_signal(signal.SIGHUP)
    assert process.wait(60) == status
    os.close(ours)
    assert "Scores:" in arena("play", "--resume", typed=ONES).stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--with", "easy"], "difficulty is the --preset"),
        (["--game", "open-science", "--vs", "mcts"], "with --with"),
        (["--vs", "ada=human", "--as", "Ada"], "one name of their own"),
        (["--vs", "easy", "--as", "mcts"], "cannot be a player's name"),
        (["--vs", "easy", "--first", "nobody"], "Unknown first player"),
        (["--resume", "--vs", "easy"], "keeps its own rules"),
    ],
)
def test_a_wrong_call_names_its_cause(arena, arguments, cause):
    assert cause in arena.refuses("play", *arguments)


def test_a_bot_that_no_longer_starts_costs_no_saved_game(arena):
    top = "import os\nassert os.path.exists('needed')\n"
    needed = arena.write("needed", "")
    path = arena.write("fragile.py", top + bot_source("return view.moves[-1]"))
    arena("play", "--vs", path, "--isolation", "none", "--first", "me", typed="1\n" * 6)
    before = arena.sql("SELECT moves, scores FROM game")
    needed.unlink()
    # In a new process, since this one has imported the bot already.
    refusal = arena("play", "--resume", status=1, spawn=True)
    assert "kept as it was" in refusal.stderr
    assert refusal.stdout == ""
    assert arena.sql("SELECT moves, scores FROM game") == before


def test_a_partners_forfeit_is_told_when_it_happens(arena):
    out = arena("play", "--with", arena.bot("crash.py", "1 / 0"), typed="1\nquit\n").stdout
    assert "crash forfeits: it raised ZeroDivisionError" in out


def test_a_deal_is_rated_only_once(arena):
    games = [arena("play", "--vs", level, "--seed", 5, typed=ONES) for level in ("easy", "normal")]
    games.append(arena("play", "--vs", "easy", "--seed", 5, "--move-time", 2, typed=ONES))
    fresh, with_another_bot, with_another_clock = games
    assert "not rated" not in fresh.stdout
    assert "not rated" in with_another_bot.stdout
    assert "not rated" in with_another_clock.stdout


def test_a_rating_against_an_unknown_opponent_says_how_little_it_means(arena):
    assert "is hardly rated" not in arena("play", "--vs", "easy", typed=ONES).stdout
    assert "is hardly rated" in arena("play", "--vs", "random", typed=ONES).stdout


def test_the_last_game_is_the_one_that_ended_last(arena, either_database):
    short = "--vs", "easy", "--set", "turn_cap=2"
    arena("play", *short, "--as", "Ada", typed="quit\n")
    arena("play", *short, "--as", "Bo", typed=ONES)
    arena("play", "--resume", typed=ONES)
    assert "Ada" in arena.json("replay", "last")["bots"]
    arena.run("casual", "random", "--deals", 1)
    assert "random" in arena.json("replay", "last")["bots"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_on_a_terminal_news_can_be_read_before_the_screen_is_wiped(arena):
    ours, theirs = os.openpty()
    command = "play", "--plain", "--vs", "Bo=human", "--first", "me"
    arena.start(*command, stdin=theirs, stdout=theirs)
    os.write(ours, b"\ndone\n")
    seen = b""
    while b"hide your cards" not in seen and b"Pass to Bo" not in seen:
        seen += os.read(ours, 1 << 16)
    assert b"\x1b[2J" not in seen.partition(b"Bo begins")[2]
    os.close(ours)
    os.close(theirs)


def test_a_saved_game_under_old_rules_does_not_block_the_others(arena):
    arena("play", "--vs", "easy", "--set", "turn_cap=2")
    arena.sql("UPDATE pool SET rules_version = 0")
    arena("play", "--vs", "easy", "--set", "turn_cap=1")
    done = arena("play", "--resume", typed="1\n" * 30)
    assert "Scores:" in done.stdout
    assert "Game 1 cannot go on" in done.stderr
