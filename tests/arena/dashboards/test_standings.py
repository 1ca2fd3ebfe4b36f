"""How standings are drawn."""

import re


def test_long_names_leave_room_for_the_bars(arena):
    bots = "heuristic", "heuristic:publish=restricted", "random"
    terms = "--game", "open-science", "--preset", "classroom", "--deals", 20, "--seed", 1
    out = arena("tournament", "run", *bots, *terms).stdout
    places = [line.index("●") for line in out.split("\n") if "●" in line]
    assert (len(places), max(places) - min(places) > 5) == (3, True)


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
