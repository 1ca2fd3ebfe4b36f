"""`arena export`, and the options that it shares with `report` and `leaderboard`."""

import json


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


def test_a_file_that_ends_in_json_holds_json(arena):
    arena.run("casual", "random", "--deals", 1, "--name", "t")
    arena("export", "t", "--out", "t.json")
    assert len(json.loads((arena.folder / "t.json").read_text("utf-8"))["games"]) == 2
