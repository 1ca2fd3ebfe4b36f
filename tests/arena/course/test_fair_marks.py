"""The same work gets the same mark, no mark is replaced unasked, and who is out counts nowhere."""

import codecs
import csv
import io
import json

import pytest

from arena import UsageError
from arena.starters import python_starter
from tests.arena.course.classes import read_sheet, save_sheet

STARTER = python_starter("mmoist")
DICE = "return self.rng.choice(view.moves)"
SEED = "a seed that nobody could ever guess"
HEADINGS = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Essay (89)"]


def hand_in(arena, api, sources):
    for name, source in sources.items():
        arena.write(f"in/{name}.py", source)
    api.submit("in", each=True)


def run(api, **options):
    options = {"deals": 4, "name": "t", "seed": SEED, "workers": 1} | options
    return api.run_tournament(["heuristic"], submitted=True, **options)


def submit_ada(arena, api):
    hand_in(arena, api, {"ada": STARTER})


def submit_ada_and_bo(arena, api):
    hand_in(arena, api, {"ada": STARTER, "bo": STARTER})


@pytest.fixture
def ada(play_once):
    play_once(submit_ada)


def test_in_a_gauntlet_identical_files_play_identical_games(arena, api):
    hand_in(arena, api, {f"s{number}": STARTER for number in range(4)})
    result = run(api, format="gauntlet")
    games = {(each.round, each.bots[0] == "heuristic", *each.moves) for each in api.export("t")}
    assert len(games) == 8
    assert len({round(row.elo, 3) for row in result.standings if row.bot != "heuristic"}) == 1
    assert len({each.points for each in api.marks().marks}) == 1
    pooled = api.leaderboard(adjust_luck=True).standings
    assert [row.margin for row in pooled] == pytest.approx([row.margin for row in result.standings])


def test_a_gauntlet_is_rated_alike_from_its_games_its_pool_and_its_export(api):
    rivals = [f"c{number}=casual:whims=0.{number}" for number in range(1, 6)]
    options = {"format": "gauntlet", "seed": 1, "workers": 1, "adjust_luck": False}
    api.run_tournament(["heuristic", *rivals[3:]], deals=3, name="some of them", **options)
    whole = api.run_tournament(["heuristic", *rivals], deals=6, name="t", **options).standings
    api.export("t", out="games.csv")
    for other in api.leaderboard().standings, api.rate("games.csv").standings:
        for key in "games", "elo", "margin":
            figures = [getattr(row, key) for row in other]
            assert figures == pytest.approx([getattr(row, key) for row in whole])


def test_an_open_gauntlet_keeps_its_deals_secret(api, ada):
    run(api, format="gauntlet", deals=1)
    assert {each.deal for each in api.export("t", bot="ada")} == {None}
    api.close_tournament("t")
    assert None not in {each.deal for each in api.export("t", bot="ada")}


def test_in_a_round_robin_the_same_work_shares_one_lead(arena, api):
    other = arena.bot("other.py", DICE).read_text()
    hand_in(arena, api, {"ada": STARTER, "bo": f"# By Bo\n{STARTER}", "cy": other})
    run(api)
    elo = {row.bot: row.elo for row in api.tournament("t", anchor="heuristic=0").standings}
    leads = {each.name: each.lead for each in api.marks().marks}
    assert elo["ada"] != elo["bo"]
    assert leads["ada"] == leads["bo"] == pytest.approx((elo["ada"] + elo["bo"]) / 2)
    assert leads["cy"] == pytest.approx(elo["cy"])


@pytest.mark.parametrize(("flags", "is_adjusted"), [((), True), (("--no-adjust-luck",), False)])
def test_a_class_has_its_luck_taken_out_unless_told_otherwise(arena, api, ada, flags, is_adjusted):
    arena.run("heuristic", "--submitted", "--deals", 2, "--name", "t", *flags)
    for result in api.tournament("t"), api.extend("t", 1):
        assert result.is_adjusted == is_adjusted
    assert api.marks().adjusts_luck == is_adjusted
    assert not api.tournament("t", adjust_luck=False).is_adjusted


def play_one_student(arena, api):
    hand_in(arena, api, {"4101": STARTER})
    run(api, deals=1)


@pytest.fixture
def gradebook(arena, play_once):
    """Returns a function that writes a Canvas gradebook for the one student, who has played."""
    play_once(play_one_student)

    def write(mark="", out_of="20", **how):
        rows = [HEADINGS, ["    Points Possible", "", "", "", "", out_of]]
        rows.append(["Nowak, Łukasz", "4101", "U4101", "ln", "CS 1", mark])
        return save_sheet(arena.folder / "book.csv", rows, **how)

    return write


def test_a_mark_that_is_there_is_replaced_only_when_asked(arena, api, gradebook):
    options = {"gradebook": gradebook("19"), "out": "out.csv", "bands": "5000=100,60"}
    out = arena.folder / "out.csv"
    with pytest.raises(UsageError, match=r"'Essay \(89\)' has marks already"):
        api.marks(force=True, **options)
    assert not out.exists()
    api.marks(column="Bots", **options)
    assert read_sheet(out)[-1][-2:] == ["19", "60"]
    api.marks(replace_marks=True, force=True, **options)
    assert read_sheet(out)[-1][-1] == "12"
    gradebook("12.00")  # which is the same mark
    api.marks(force=True, **options)


def test_an_assignment_worth_nothing_needs_points(api, gradebook):
    options = {"gradebook": gradebook(out_of="0.00"), "out": "out.csv"}
    with pytest.raises(UsageError, match="worth 0 points"):
        api.marks(**options)
    assert api.marks(points=10, **options).points == 10


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_gradebook_is_written_as_it_came(arena, api, gradebook, encoding, line_end):
    book = gradebook(encoding=encoding, lineterminator=line_end)
    api.marks(gradebook=book, out="out.csv", bands="5000=100,60")
    written = (arena.folder / "out.csv").read_bytes()
    assert written.startswith(codecs.BOM_UTF8) == (encoding == "utf-8-sig")
    assert (
        written.replace(b",12", b",").split(line_end.encode())[::2]
        == (book.read_bytes().split(line_end.encode())[::2])
    )


def test_an_excluded_bot_leaves_the_swiss_and_the_leaderboard(arena, either_database):
    bots = "heuristic", "casual", "random", "dice=casual:whims=0.9"
    arena.run(*bots, "--format", "swiss", "--deals", 2, "--name", "t")
    whole = arena.json("leaderboard")
    after = arena.json("tournament", "exclude", "t", "heuristic", "--reason", "Copied")
    for stage in after["stages"]:
        assert len(stage["matches"]) == len(stage["byes"]) == 1
    shown = arena("tournament", "show", "t").stdout.partition("Swiss")[2].partition("\n\n")[0]
    assert "casual" in shown
    assert "heuristic" not in shown
    board = arena.json("leaderboard")["standings"]
    assert [row["bot"] for row in board] == [row["bot"] for row in after["standings"]]
    assert [row["elo"] for row in board] == pytest.approx([r["elo"] for r in after["standings"]])
    arena("tournament", "exclude", "t", "heuristic", "--reason", "A mistake", "--undo")
    assert arena.json("leaderboard")["standings"] == whole["standings"]


@pytest.mark.parametrize("format", ["round-robin", "gauntlet", "swiss", "knockout"])
def test_a_withdrawn_version_leaves_every_standing(arena, api, ada, format):
    options = {"format": format, "deals": 2, "name": "t", "seed": SEED, "workers": 1}
    api.run_tournament(["random"], submitted=True, **options)
    api.withdraw("ada@1")
    for result in api.tournament("t"), api.leaderboard():
        assert [row.bot for row in result.standings] == ["random"]
    assert api.tournament("t").winner != "ada"
    for command in "tournament show t", "tournament list", "leaderboard", "report t --out t.html":
        arena(*command.split())
    api.withdraw("ada@1", undo=True)
    assert api.leaderboard().standings[0].bot == "ada"


@pytest.mark.parametrize("command", ["tournament run", "sprt"])
def test_a_tournament_whose_every_entrant_is_withdrawn_still_shows(arena, api, play_once, command):
    play_once(submit_ada_and_bo)
    arena(*command.split(), "ada", "bo", "--deals", 2, "--name", "t")
    api.withdraw("ada@1")
    api.withdraw("bo@1")
    for line in "tournament show t", "tournament close t", "leaderboard", "report t --out t.html":
        arena(*line.split())
    assert api.tournament("t").standings == []
    assert [each.points for each in api.marks(against="class").marks] == [0, 0]


def test_a_students_export_names_no_classmate_unless_asked(arena, api):
    signed = arena.bot("signed.py", f"self.note = 'By Grace'\n{DICE}").read_text()
    hand_in(arena, api, {"Ada Lovelace": STARTER, "Grace Hopper": signed})
    run(api, deals=1)
    for format in "csv", "jsonl":
        own = arena("export", "t", "--bot", "Ada Lovelace", "--format", format).stdout
        assert "Ada Lovelace" in own
        assert "Grace" not in own
    assert "Grace Hopper" in arena("export", "t", "--bot", "Ada Lovelace", "--real-names").stdout
    assert "Grace" not in arena("export", "t", "--aliases", "--format", "jsonl").stdout
    api.close_tournament("t")
    api.report("t", "page.html")
    assert "Grace" not in (arena.folder / "page.html").read_text("utf-8")


def test_two_students_sources_are_never_mixed(api, play_once):
    play_once(submit_ada_and_bo)
    api.source("ada", "source")
    with pytest.raises(UsageError, match="holds other files"):
        api.source("bo", "source", force=True)


def test_links_are_utf_8_when_redirected_and_can_be_made_again(arena):
    def links(*command):
        done = arena("user", *command, env={"PYTHONIOENCODING": "cp1252"}, spawn=True)
        return {row["name"]: row["link"] for row in csv.DictReader(io.StringIO(done.stdout))}

    arena("contest", "init")
    first = links("add", "--roster", arena.write("class.csv", "name\nŁukasz\n"))
    second = links("links")
    assert list(first) == list(second) == ["Łukasz"]
    assert first != second


@pytest.mark.parametrize("word", ["dropped", "withdrawn"], ids=["today's", "0.2.0's"])
def test_an_entry_that_never_starts_is_dropped_and_still_marked(arena, api, play_once, word):
    play_once(play_one_student)
    reason = f"was {word} after failing to start 3 times: it ran out of time"
    forfeits = json.dumps([[0, reason, 0]])
    arena.sql(f"UPDATE game SET forfeits = '{forfeits}' WHERE seats ->> 0 = 1")
    assert {row.name: row.status for row in api.export("t", standings=True)}["4101"] == "dropped"
    assert api.marks().marks[0].points is not None
