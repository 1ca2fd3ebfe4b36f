import math

import pytest

from arena import ArenaError
from tournaments.files.results_file import read_results

CLEAN = "first,second,result\nAda,Zoë,1\nZoë,Ada,0.5\nAda,Zoë,0\nZoë,Ada,0\n"


def standings(tmp_path, text, prior=0.5, encoding="utf-8"):
    (tmp_path / "r.csv").write_bytes(text.encode(encoding))
    return read_results(tmp_path / "r.csv").standings(prior=prior)


def test_our_own_export_reads_back_to_the_same_ratings(arena):
    field = "heuristic", "+1-1=casual", '@x, "y"=casual:whims=1'
    ours = arena.run(*field, "--deals", 20, "--name", "t", "--no-adjust-luck")
    arena("export", "t", "--out", "t.csv")
    assert ",'@x" in (arena.folder / "t.csv").read_text().replace('"', "")
    again = arena.json("rate", "t.csv")
    assert again["first_move_elo"] == pytest.approx(ours["first_move_elo"])
    for key in ("bot", "elo", "low", "high", "games"):
        assert [row[key] for row in again["standings"]] == pytest.approx(
            [row[key] for row in ours["standings"]]
        )


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (
            "Club night\r\n\r\n Result ;First;SECOND\r\n"
            "1,0;Ada;Zoë\r\n;;\r\n0,5;Zoë; Ada\r\n0;Ada;Zoë\r\n0;Zoë;Ada",
            "utf-8-sig",
        ),
        (
            "first\tsecond\tresult\tnote\n"
            "Ada\tZoë\t1\u20130\nZoë\tAda\t½-½\nAda\tZoë\t0 - 1\nZoë\tAda\tLoss\tx",
            "utf-16",
        ),
        (
            "sep=,\nfirst,second,result,deal\nAda,Zoë,WIN,\nZoë,Ada,1/2-1/2,\nAda,Zoë,0.0\nZoë,Ada,loss",
            "utf-8",
        ),
    ],
)
def test_a_file_reads_as_spreadsheets_save_it(tmp_path, text, encoding):
    assert standings(tmp_path, text, encoding=encoding) == standings(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Ada,Zoë,Jan-00", "line 6: the result 'Jan-00'"),
        ("Ada,Zoë,", "line 6: the result ''"),
        ("Ada,Zoë,0.7", "line 6: the result '0.7'"),
        ("Ada,Zoë,0,5", "line 6: there are more cells"),
        ("Ada,Zoë,1,\nAda,Zoë,0,5,", "line 7: there are more cells"),
        ('"Ada,Zoë,1\nZoë,Ada,1', "line 6: a quotation mark"),
        ("#1,Zoë,", "line 6: the result ''"),
        ("Ada,,1", "line 6: a player's name is empty"),
        ("Ada,Ada,1", "line 6: 'Ada' plays itself"),
    ],
)
def test_anything_ambiguous_is_named_with_its_line(tmp_path, row, cause):
    with pytest.raises(ArenaError, match=cause):
        standings(tmp_path, CLEAN + row)


def test_a_note_can_neither_swallow_rows_nor_hide_a_draw(tmp_path):
    top = "first,second,result,note\nAda,Zoë,0,\n"
    assert standings(tmp_path, top + 'Ada,Zoë,1,"two\nlines"\nZoë,Ada,1,').games == 3
    for rest in ('Ada,Zoë,1,"hm\nZoë,Ada,1,', 'Ada,Zoë,1,"hm\nZoë,Ada,1,"ha', "Ada,Zoë,0,5,"):
        with pytest.raises(ArenaError, match="line 3"):
            standings(tmp_path, top + rest)


@pytest.mark.filterwarnings("ignore:the players never change sides")
def test_with_no_prior_it_is_the_bare_fit_or_a_sentence(tmp_path):
    best, worst = standings(tmp_path, "first,second,result\n" + "a,b,1\n" * 3 + "a,b,0", 0).rows
    assert best.elo - worst.elo == pytest.approx(400 * math.log10(3))
    with pytest.raises(ArenaError, match="without a prior"):
        standings(tmp_path, "first,second,result\na,b,1\nb,a,0", 0)


@pytest.mark.parametrize("twin", ["ADA", "Ada.", "\uff21da"])
def test_names_that_may_be_one_player_get_a_warning(tmp_path, twin):
    with pytest.warns(UserWarning, match="rated as two players"):
        standings(tmp_path, f"{CLEAN}{twin},Zoë,5E-01")


GAMES = [("Ada", "Bo", 1), ("Bo", "Ada", 0.5), ("Bo", "Cy", 0), ("Cy", "Ada", 0), ("Bo", "Cy", 1)]


def by_winner(a, b, score):
    return f"{a},{b}" if score else f"{b},{a}"


LAYOUTS = {
    "Winner,Loser,Draw": lambda a, b, s: f"{by_winner(a, b, s)},{'yes' if s == 0.5 else ''}",
    "winner_name,loser_name,result": lambda a, b, s: (
        f"{by_winner(a, b, s)},{'Draw' if s == 0.5 else '3-1'}"
    ),
    "model_a,model_b,winner": lambda a, b, s: (
        f"{a},{b},{['model_b', 'tie (bothbad)', 'model_a'][int(2 * s)]}"
    ),
    "Player 1,Player 2,Winner": lambda a, b, s: f"{a},{b},{[b, 'draw', a][int(2 * s)]}",
    "team_a,team_b,winner": lambda a, b, s: f"{a},{b},{['B', 'tie', 'A'][int(2 * s)]}",
    "home_team,away_team,home_score,away_score": lambda a, b, s: f"{a},{b},{int(9 + 2 * s)},10",
    "player1,score1,player2,score2": lambda a, b, s: f"{a},{s - 1},{b},-0.5",
    "player1,player2,score1,score2,winner": lambda a, b, s: (
        f"{a},{b},70,75,{[2, 'tied', 1][int(2 * s)]}"
    ),
    "HomeTeam,AwayTeam,Result": lambda a, b, s: f"{a},{b},{'ADH'[int(2 * s)]}",
    "winner,loser,result": lambda a, b, s: f"{by_winner(a, b, s)},{'1-1' if s == 0.5 else '2-1'}",
    "winner,loser,is_draw": lambda a, b, s: f"{by_winner(a, b, s)},{s == 0.5}",
    "White,Black,Result": lambda a, b, s: f"{a},{b},{['0-1', '1/2-1/2', '1-0'][int(2 * s)]}",
}


def rated(arena, heading, row, *flags):
    arena.write("r.csv", "\n".join([heading, *(row(*game) for game in GAMES)]))
    found = arena.json("rate", "r.csv", *flags)["standings"]
    return [each[key] for each in found for key in ("bot", "elo", "mean_score")]


@pytest.mark.parametrize("heading", LAYOUTS)
def test_the_common_layouts_rate_alike(arena, heading):
    own = rated(arena, "first,second,result", "{},{},{}".format, "--no-first-move")
    has_sides = not heading.lower().startswith(("winner", "model"))
    flags = ["--no-first-move"] if has_sides else []
    assert rated(arena, heading, LAYOUTS[heading], *flags) == pytest.approx(own)
    assert (arena.json("rate", "r.csv")["first_move_elo"] != 0) == has_sides


def test_any_other_layout_is_read_through_columns(arena):
    own = rated(arena, "first,second,result", "{},{},{}".format)
    columns = "--columns", "first=Heim, second=Gast", "--columns", "first_score=TH,Second Score=TG"
    assert rated(arena, "TH,Heim,Gast,TG", "{2},{0},{1},0.5".format, *columns) == pytest.approx(own)
    assert "give --columns" in arena.refuses("rate", "r.csv", status=1)
    assert "'sieger'" in arena.refuses(
        "rate", "r.csv", "--columns", "winner=Sieger,loser=Gast", status=1
    )


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ("Heim,Gast", "ROLE=HEADING"),
        ("victor=a,loser=b", "Unknown role"),
        ("first=a,second=b", "needs these roles"),
        ("winner=a,loser=a", "twice"),
    ],
)
def test_wrong_columns_are_named(arena, columns, cause):
    assert cause in arena.refuses("rate", arena.write("r.csv", CLEAN), "--columns", columns)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("model_a,model_b,winner\nx,y,z", "neither player"),
        ("model_a,model_b,winner\nx,y,", "neither player"),
        ("model_a,model_b,winner\nmodel_b,y,model_b", "two results"),
        ("home,away,home_score,away_score\nx,y,NA,1", "'NA' is not a number"),
        ('home,away,home_score,away_score\nx,y,"1,200",900', "thousands or decimals"),
        ("winner,loser,draw\nx,y,maybe", "whether it was a draw"),
    ],
)
def test_an_unclear_outcome_is_never_guessed(tmp_path, text, cause):
    with pytest.raises(ArenaError, match=f"line 2: .*{cause}"):
        standings(tmp_path, text)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["Ash,Birch,1"] * 30 + ["Birch,Ash,1"] * 10, "winner is always listed first"),
        (["Ash,Birch,1"] * 29 + ["Birch,Ash,1"] * 10 + ["Birch,Ash,0"], "nearly always listed"),
        (["Birch,Ash,0"] * 25 + ["Ash,Birch,0"] * 5 + ["Birch,Ash,0.5"] * 10, "loser is always"),
        (["Ash,Birch,1"] * 30 + ["Ash,Birch,0"] * 10, "never change sides"),
    ],
)
def test_a_first_move_that_would_take_the_players_credit_is_left_out(arena, rows, cause):
    arena.write("r.csv", "\n".join(["first,second,result", *rows]))
    assert cause in arena("rate", "r.csv").stderr
    assert arena("rate", "r.csv", "--no-first-move").stderr == ""
    ash, birch = arena.json("rate", "r.csv", "--prior", 0)["standings"]
    assert ash["bot"] == "Ash"
    assert ash["elo"] - birch["elo"] == pytest.approx(400 * math.log10(3))


def test_a_long_cell_in_an_unused_column_is_no_obstacle(arena):
    rows = [f"ash,elm,model_{'a' if n < 7 else 'b'},short" for n in range(10)]
    rows[8] = rows[8].replace("short", '"' + "a long answer\n" * 12_000 + '"')
    arena.write("results.csv", "\n".join(["model_a,model_b,winner,conversation", *rows]))
    assert "70.0%" in arena("rate", "results.csv").stdout
