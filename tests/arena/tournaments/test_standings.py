"""How standings are drawn."""

import re

import pytest


def test_long_names_leave_room_for_the_bars(arena):
    bots = "heuristic", "heuristic:publish=restricted", "random"
    terms = "--game", "open-science", "--preset", "classroom", "--deals", 20, "--seed", 1
    out = arena("tournament", "run", *bots, *terms).stdout
    places = [line.index("●") for line in out.split("\n") if "●" in line]
    assert len(places) == 3
    assert max(places) - min(places) > 5


def test_an_unfinished_tournament_ranks_and_marks_only_what_was_played(arena):
    field = "random", "heuristic", "casual", "mcts:sims=2", "mcts:sims=3"
    arena.run(*field, "--deals", 1, "--name", "t")
    arena.sql("DELETE FROM game WHERE seats NOT IN ('[0,1]', '[1,0]', '[2,3]', '[3,2]')")
    arena("report", "t", "--out", "r.html")
    page = (arena.folder / "r.html").read_text("utf-8")
    assert re.findall(r'data-column="#">(.)<', page) == list("1212-")
    assert re.search(r"\n-  mcts:sims=3", arena("tournament", "show", "t").stdout)
    marks = arena("export", "t", "--standings")
    assert "mcts:sims=3,,,waiting" in marks.stdout
    assert "unfinished" in marks.stderr
    assert "unfinished" in arena("tournament", "close", "t").stderr


def test_a_hopeless_bot_squashes_neither_the_bars_nor_the_reports_plot(arena):
    field = "heuristic", "casual", "keen=casual:whims=0.4", "random"
    result = arena.run(*field, "--deals", 60, "--seed", 1, "--name", "t")
    lines = arena("tournament", "show", "t").stdout.splitlines()
    places = [line.index("●") for line in lines if "●" in line]
    assert len(places) == 3
    assert max(places) - min(places) > 10
    assert any("random" in line and " < " in line for line in lines)
    best = result["standings"][0]
    assert re.search(rf"{best['elo']:.0f} +{best['margin']:.0f} ", "\n".join(lines))

    arena("report", "t", "--out", "r.html")
    page = (arena.folder / "r.html").read_text("utf-8")
    marks = re.findall(r'<text x="-6" y="([\d.]+)%"[^>]*>(\d+)<', page)
    (low_at, low), *_, (high_at, high) = [(100 - float(at), int(elo)) for at, elo in marks]
    ends = [float(each) for each in re.findall(r',([\d.]+) "><title>', page)]
    read_off = [low + (end - low_at) * (high - low) / (high_at - low_at) for end in ends]
    assert read_off == pytest.approx([row["elo"] for row in result["standings"][:3]], abs=1)
    assert max(ends) - min(ends) > 30
    assert "Off the scale: random." in page


def test_equals_share_a_place_in_the_terminal_the_notebook_and_the_report(arena, api):
    field = "heuristic", "ada=random", "bo=casual:whims=1", "casual"
    api.run_tournament(field, deals=1, seed=1, name="t", adjust_luck=False)
    wins = {0: "[1.0,0.0]", 1: "[0.0,1.0]"}
    arena.sql("UPDATE game SET scores = '[0.5,0.5]'")
    for seat, scores in wins.items():
        arena.sql(f"UPDATE game SET scores = '{scores}' WHERE seats ->> {seat} = 0")
    results = api.tournament("t")
    places = ["1", "2", "2", "2"]
    assert [line.split()[0] for line in str(results).splitlines()[2:]] == places
    printed = arena("tournament", "show", "t").stdout.partition("Crosstable")[0]
    assert re.findall(r"^(\d) ", printed, re.MULTILINE) == places
    api.report("t", "r.html")
    page = (arena.folder / "r.html").read_text("utf-8")
    assert re.findall(r'data-column="#">(.)<', page) == places


def test_the_first_reasons_for_forfeits_are_of_different_kinds(arena):
    arena.bot("keyed.py", "raise KeyError(self.rng.randrange(10**9))")
    rows = arena.run("keyed.py", "random", "--deals", 3)["standings"]
    assert rows[1]["forfeits"] == 6
    assert len(rows[1]["forfeit_reasons"]) == 1


def test_two_bots_have_no_crosstable_and_a_sweep_scores_no_more_than_all(arena):
    for seed in range(4):
        rows = arena.run("ml", "random", "--deals", 2, "--seed", seed, "--name", seed)["standings"]
        assert all(0 <= row["adjusted_score"] <= 1 for row in rows)
    arena("report", "0", "--out", "r.html")
    page = (arena.folder / "r.html").read_text("utf-8")
    assert "Crosstable" not in arena("tournament", "show", "0").stdout + page


@pytest.mark.parametrize(("first_wins", "is_shown"), [(53, False), (75, True)])
def test_the_first_move_is_shown_only_where_it_is_clearly_worth_something(
    arena, first_wins, is_shown
):
    games = [f"{pair},{int(n < first_wins)}" for pair in ("a,b", "b,a") for n in range(100)]
    arena.write("r.csv", "\n".join(["first,second,result", *games]))
    assert ("Moving first is worth" in arena("rate", "r.csv").stdout) == is_shown
