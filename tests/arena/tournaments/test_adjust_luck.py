"""`--adjust-luck`, in each command that takes it."""

import csv
import io
import threading

import pytest

from arena import evaluate
from bots.heuristic import policy_for

DUEL = "heuristic", "casual", "--deals", 6, "--seed", 1, "--name", "t"
KEYS = "bot", "elo", "margin", "mean_score", "adjusted_score", "adjusted_margin"


def rows(document):
    return [[row[key] for key in KEYS] for row in document["standings"]]


def alike(one, other):
    return rows(one) == [pytest.approx(row, abs=1e-4) for row in rows(other)]


def test_stored_games_are_measured_once_and_rate_as_new_ones_do(arena, either_database):
    plain = arena.run(*DUEL, "--no-adjust-luck")
    assert "adjusted_score" not in plain["standings"][0]
    first = arena("tournament", "show", "t", "--adjust-luck")
    assert "Measuring the luck of 12 stored games" in first.stderr
    assert all(word in first.stdout for word in ("Adjusted", "Score", "less its luck"))
    assert arena("leaderboard", "--adjust-luck").stderr == ""
    assert arena.json("tournament", "show", "t") == plain

    assert "adjusted_score" not in arena.json("leaderboard")["standings"][0]

    fresh = arena.run(*DUEL, "--db", "other.db")
    assert alike(fresh, arena.json("leaderboard", "--db", "other.db"))
    assert alike(fresh, arena.json("tournament", "show", "t", "--adjust-luck"))
    assert alike(fresh, arena.json("leaderboard", "--adjust-luck"))
    assert fresh["standings"][0]["adjusted_margin"] < fresh["standings"][0]["score_margin"]
    found = evaluate("heuristic", "casual", deals=6, seed=1, adjust_luck=True)
    row = next(row for row in fresh["standings"] if row["bot"] == "heuristic")
    assert found.score == row["mean_score"]
    assert found.adjusted_score == row["adjusted_score"]


def test_an_export_has_each_games_luck_forfeits_too_and_still_reads_back(arena):
    tiring = arena.bot("tiring.py", "return view.moves[0] if view.table.me.turn < 4 else None")
    arena.run(tiring, "heuristic", "--deals", 3, "--name", "t")
    games = arena.export("t", "--adjust-luck")
    for game in games:
        assert game["forfeit"]
        assert game["luck"][0] == -game["luck"][1] != 0
        lessened = [a - b for a, b in zip(game["scores"], game["luck"], strict=True)]
        assert game["adjusted_scores"] == pytest.approx(lessened)
    table = list(csv.DictReader(io.StringIO(arena("export", "t", "--adjust-luck").stdout)))
    assert [float(row["adjusted_result"]) for row in table] == [
        g["adjusted_scores"][0] for g in games
    ]
    mean = sum(game["adjusted_scores"][game["bots"].index("tiring")] for game in games) / 6
    sheet = arena.json("export", "t", "--standings", "--adjust-luck")["standings"]
    assert (sheet[1]["mean_score"], sheet[1]["adjusted_score"]) == pytest.approx(
        (0, max(0, mean)), abs=1e-7
    )
    assert "luck" not in arena.export("t")[0]
    arena("export", "t", "--adjust-luck", "--out", "t.jsonl")
    assert arena.json("replay", "t.jsonl")["moves"] == games[-1]["moves"]


def test_a_knockout_is_won_by_who_won(arena):
    field = "casual", "casual:whims=0.6", "casual:whims=0.7", "casual:whims=0.9"
    terms = *field, "--format", "knockout", "--deals", 1, "--seed", 1
    plain, adjusted = arena.run(*terms, "--no-adjust-luck"), arena.run(*terms)
    assert plain["stages"] == adjusted["stages"]
    assert plain["winner"] == adjusted["winner"]


@pytest.mark.parametrize("seating", ["partner", "mixed"])
def test_a_group_shares_its_luck(arena, seating):
    terms = "--game", "open-science", "--seating", seating, "--adjust-luck"
    out = arena("tournament", "run", *DUEL[:2], "--deals", 3, "--name", "t", *terms).stdout
    assert "Adjusted" in out
    assert "…" not in out
    assert all(len(set(game["luck"])) == 1 for game in arena.export("t", "--adjust-luck"))
    shown = arena.json("tournament", "show", "t", "--adjust-luck")
    assert alike(shown, arena.json("leaderboard", *terms))
    arena("report", "t", "--adjust-luck", "--out", "r.html")
    assert f"{shown['standings'][0]['adjusted_score']:.3f}" in (arena.folder / "r.html").read_text(
        "utf-8"
    )


def test_a_stopped_run_goes_on_with_its_luck(arena, api):
    stop = threading.Event()
    terms = {"deals": 6, "seed": 1, "name": "t", "stop": stop}
    api.run_tournament(DUEL[:2], **terms, on_progress=lambda done: done.games and stop.set())
    assert 0 < arena.stored_games() < 12
    whole = arena.run(*DUEL, "--adjust-luck", "--db", "other.db")
    assert alike(whole, arena.json("tournament", "resume", "t", "--adjust-luck"))


@pytest.mark.slow
def test_a_sequential_test_needs_fewer_games_and_remembers_how_it_was_begun(arena):
    terms = "sprt", "heuristic", "casual", "--elo1", 30, "--seed", 1
    plain, adjusted = arena.json(*terms, "--no-adjust-luck"), arena.json(*terms)
    assert adjusted["verdict"] == "H1"
    assert adjusted["games"] < plain["games"]
    arena(*terms, "--adjust-luck", "--deals", 2, "--name", "capped")
    assert arena.json("tournament", "extend", "capped", "--deals", 999)["llr"] == adjusted["llr"]
    assert arena.json("tournament", "show", plain["name"], "--adjust-luck")["llr"] == plain["llr"]
    assert "no games whose luck" in arena.refuses("sprt", "--counts", "1,2,3,4,5", "--adjust-luck")


def test_a_play_test_narrows_the_first_players_score(arena):
    found = arena.json("balance", "--deals", 80, "--adjust-luck", "--out", "p.html")
    (headlines,) = found["versions"][0]["bots"]
    plain, adjusted = (
        headlines[key]["high"] - headlines[key]["low"] for key in ("plain_wins", "wins")
    )
    assert adjusted < 0.7 * plain
    assert "with it left in" in (arena.folder / "p.html").read_text("utf-8")


def test_a_game_that_nothing_can_value_is_refused_before_anything_is_stored(
    arena, bare_kuhn_installed
):
    terms = "random", "mcts:sims=2", "--game", "bare-kuhn", "--deals", 2, "--name", "t"
    assert "Luck cannot be measured" in arena.refuses("tournament", "run", *terms, "--adjust-luck")
    arena.run(*terms)
    assert "Leave --adjust-luck out" in arena.refuses("tournament", "close", "t", "--adjust-luck")
    assert arena.json("tournament", "show", "t")["seed"] is None


def test_a_person_is_told_their_luck_and_rated_by_it(arena, api):
    table = api.open_table(["human", "normal"], as_="Ada", seed=3, first="Ada")
    while not table.is_over:
        table.play(0, policy_for(table.game).choose(table.view(0).sample(0)))
        table.advance()
    ada, _ = table.ratings()
    assert table.luck[0] == -table.luck[1] != 0
    assert ada.high - ada.elo < 1000
    board = {row.bot: row for row in api.leaderboard().standings}
    assert board["Ada"].elo == ada.elo
    assert board["Ada"].mean_score == table.record.scores[0]
    played = arena("play", typed="MMOIST\neasy\n" + "1\n" * 400).stdout
    assert "lucky" in played or "Luck was about even" in played
    assert "People are rated by their scores less" in arena("leaderboard").stdout


def test_a_long_sweep_is_rated_as_it_stands_and_a_list_has_the_plain_ratings(arena):
    adjusted = arena.run("heuristic", "random", "--deals", 12, "--name", "t", "--adjust-luck")
    plain = arena.json("tournament", "show", "t")
    assert [row[:4] for row in rows(adjusted)] == [
        [r[k] for k in KEYS[:4]] for r in plain["standings"]
    ]
    arena("tournament", "add", "t", "casual", "--adjust-luck")
    shown = {row["bot"]: row["elo"] for row in arena.json("tournament", "show", "t")["standings"]}
    assert arena.json("tournament", "list")["tournaments"][0]["ratings"] == pytest.approx(shown)
