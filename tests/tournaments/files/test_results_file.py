import math

import pytest

from arena import ArenaError
from tournaments.files.results_file import read_results

CLEAN = "first,second,result\nAda,Zoë,1\nZoë,Ada,0.5\nAda,Zoë,0\nZoë,Ada,0\n"


def standings(tmp_path, text, prior=0.5, encoding="utf-8"):
    (tmp_path / "r.csv").write_bytes(text.encode(encoding))
    return read_results(tmp_path / "r.csv").standings(prior=prior)


def test_our_own_export_reads_back_to_the_same_ratings(arena):
    ours = arena.run(
        "heuristic", "+1-1=casual", '@x, "y"=casual:whims=1', "--deals", 20, "--name", "t"
    )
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


def test_with_no_prior_it_is_the_bare_fit_or_a_sentence(tmp_path):
    best, worst = standings(tmp_path, "first,second,result\n" + "a,b,1\n" * 3 + "a,b,0", 0).rows
    assert best.elo - worst.elo == pytest.approx(400 * math.log10(3))
    with pytest.raises(ArenaError, match="without a prior"):
        standings(tmp_path, "first,second,result\na,b,1\nb,a,0", 0)


@pytest.mark.parametrize("twin", ["ADA", "Ada.", "\uff21da"])
def test_names_that_may_be_one_player_get_a_warning(tmp_path, twin):
    with pytest.warns(UserWarning, match="rated as two players"):
        standings(tmp_path, f"{CLEAN}{twin},Zoë,5E-01")
