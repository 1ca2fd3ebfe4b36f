"""Forfeits met again, games played again, and entrants excluded."""

import json
import re
import sys

import pytest

from arena import Conflict, UsageError
from tests.command import bot_source

DICEY = """
    self.turns = getattr(self, "turns", 0) + 1
    assert self.turns < 4, self.rng.random()
    return self.rng.choice(view.moves)
"""
OPTIONS = {
    "submitted": True,
    "name": "t",
    "workers": 1,
    "seed": "a seed that nobody could ever guess",
}


@pytest.fixture
def enter(arena, api):
    """Submits a bot that passes its check, whose move time is 2 s, and then does as it is told."""

    def enter(name, act):
        calm = "if view.time_left > 1.5:\n    return view.moves[0]\n"
        path = arena.write(
            f"{name}.py", bot_source(calm + "\n".join(s[4:] for s in act.split("\n")))
        )
        assert api.submit(path, move_time=2).entries[0].status == "accepted"

    return enter


@pytest.mark.parametrize("game", ["mmoist", "open-science"])
def test_a_forfeit_is_met_again_from_its_id_and_from_the_students_export(arena, api, enter, game):
    enter("ada", DICEY)
    api.run_tournament(["heuristic"], deals=2, game=game, **OPTIONS)
    api.close_tournament("t")
    games = [each for each in arena.export("t") if each["forfeit"]]
    first, last = (
        re.search(r"0\.\d+", each["forfeit"]["reason"])[0] for each in (games[0], games[-1])
    )
    api.submit(arena.bot("later.py"), name="ada")

    stored = arena("bot", "debug", "ada", games[0]["id"], status=1).stdout
    assert f"In its sandbox, it raised AssertionError: {first}" in stored
    assert "In its sandbox, it plays" in arena("bot", "debug", "ada@2", games[0]["id"]).stdout
    arena("export", "t", "--bot", "ada", "--out", "ada.jsonl")
    for ids, draw in ([], last), ([games[0]["id"]], first):
        own = arena.start(
            "bot", "debug", "ada.py", "ada.jsonl", *ids, "--db", "none.db"
        ).communicate()
        assert f"AssertionError: {draw}" in own[1]


def test_any_move_is_met_again_and_a_wrong_request_is_explained(arena, api):
    api.submit(arena.bot("ada.py", "return self.rng.choice(view.moves)"))
    api.run_tournament(["heuristic", "random"], deals=1, **OPTIONS)
    game = next(each for each in arena.export("t", "--bot", "ada") if each["bots"][0] == "ada")
    assert set(game["bot_seeds"]) == {"0"}
    api.export("t", bot="ada", out="ada.jsonl")
    for bot, case in ("ada", [game["id"]]), ("ada.py", ["ada.jsonl", game["id"]]):
        assert (
            game["moves"][1]
            in arena("bot", "debug", bot, *case, "--move", 2).stdout.split("Now:")[1]
        )
    assert "did not forfeit" in arena.refuses("bot", "debug", "ada", game["id"])
    assert "'ada' did not play" in arena.refuses("bot", "debug", "ada", 1)
    assert "no game that its bot forfeited" in arena.refuses("bot", "debug", "ada.py", "ada.jsonl")
    assert "has no moves" in arena.refuses("bot", "debug", "ada.py", "ada.csv")
    del game["bot_seeds"]  # as release 0.1.0 exported it
    old = arena.write("old.jsonl", json.dumps(game))
    assert "rng may give other" in arena("bot", "debug", "ada.py", old, "--move", 1).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="limits address space")
@pytest.mark.slow
def test_a_forfeit_shows_the_time_or_the_memory_that_was_used(api, enter):
    enter("slow", "    while True: pass")
    enter("greedy", "    hoard = [bytearray(20 << 20) for _ in range(99)]")
    limits = {"move_time": 1.4, "memory": 200}
    results = api.run_tournament(["random"], format="gauntlet", deals=1, **limits, **OPTIONS)
    reasons = {row.bot: row.forfeit_reasons[0] for row in results.standings if row.forfeits}
    assert float(re.search(r"([\d.]+) s", reasons["slow"])[1]) >= 1.4
    assert 150 < int(re.search(r"200 MB allowed.* held (\d+) MB", reasons["greedy"])[1]) <= 200


@pytest.mark.parametrize("form", ["round-robin", "swiss"])
def test_forfeited_games_are_played_again_and_the_old_ones_are_kept(
    either_database, arena, api, form
):
    # In this process a bot can read a file, which stands in for a machine's bad moment.
    trouble = arena.write("trouble", "")
    act = f"import os\nassert not os.path.exists({str(trouble)!r})\nreturn view.moves[0]"
    bots = [arena.bot("ada.py", act), "heuristic", "random", "casual"]
    options = {"deals": 2, "seed": 1, "workers": 1, "isolation": "none", "format": form}
    before = api.run_tournament(bots, name="t", **options)
    old = arena.export("t")
    trouble.unlink()
    after = api.replay_forfeits("t", "ada", "The disk was full", by="Dr Quill", workers=1)

    (change,) = after.amendments
    assert change.kind == "replayed"
    assert change.made_by == "Dr Quill"
    assert change.reason == "The disk was full"
    assert change.standings_before == before.standings
    assert [pair[0] for pair in change.games] == [each["id"] for each in old if each["forfeit"]]
    assert api.replay(change.games[0][0]).forfeit is not None
    assert after.games == before.games
    assert sum(row.forfeits for row in after.standings) == 0
    assert [(g["deal"], g["bots"]) for g in arena.export("t")] == [
        (g["deal"], g["bots"]) for g in old
    ]
    board = api.leaderboard()
    assert board.games == after.games
    assert sum(row.forfeits for row in board.standings) == 0
    assert api.tournaments().tournaments[0].ratings == {row.bot: row.elo for row in after.standings}
    with pytest.raises(Conflict, match="forfeited no games"):
        api.replay_forfeits("t", "ada", "Again")
    if form == "round-robin":
        assert api.run_tournament(bots, name="clean", **options).crosstable == after.crosstable
        api.delete("clean")
    api.delete("t")
    assert arena.stored_games() == 0


@pytest.mark.parametrize("game", ["mmoist", "open-science"])
def test_the_others_are_rated_as_though_an_excluded_entrant_had_not_played(arena, api, game):
    api.submit([arena.bot("ada.py"), arena.bot("bo.py", "return view.moves[-1]")])
    options = OPTIONS | {"deals": 3, "game": game}
    before = api.run_tournament(["heuristic", "random"], **options)
    without = api.run_tournament(
        ["heuristic", "random", "bo"], **options | {"name": "u", "submitted": False}
    )
    api.close_tournament("t")
    shown = arena("tournament", "exclude", "t", "ada", "--reason", "Copied [b]", "--by", "Dr Quill")
    assert re.search(
        r"Dr Quill excluded ada, then rated \d+: Copied \[b]", " ".join(shown.stdout.split())
    )

    after = api.resume("t")
    assert after.games == before.games
    assert after.crosstable == without.crosstable
    assert [row.elo for row in after.standings] == pytest.approx(
        [row.elo for row in without.standings]
    )
    assert {
        each.name: each.points for each in api.marks("t").marks if each.status == "excluded"
    } == {"ada": None}
    api.report("t", "t.html")
    page = (arena.folder / "t.html").read_text(encoding="utf-8")
    assert "the organiser excluded" in page
    assert "Copied" not in page
    assert "Quill" not in page
    with pytest.raises(Conflict, match="excluded already"):
        api.exclude("t", "ada", "Twice")
    back = api.exclude("t", "ada", "It was theirs", undo=True)
    assert back.standings == before.standings
    assert len(back.amendments) == 2


def test_an_amendment_needs_a_reason_and_a_tournament_that_can_take_it(api):
    api.run_tournament(["heuristic", "random"], deals=1, name="two", workers=1)
    api.run_tournament(
        ["heuristic", "random", "casual"], deals=1, name="cup", format="knockout", workers=1
    )
    for name, reason, cause in [
        ("two", " ", "`reason`"),
        ("two", "x", "Fewer than two"),
        ("cup", "x", "knockout"),
    ]:
        with pytest.raises(UsageError, match=cause):
            api.exclude(name, "random", reason)
