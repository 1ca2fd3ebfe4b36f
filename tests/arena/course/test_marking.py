"""From results to a gradebook."""

import re
import shlex

import pytest

from arena import Conflict, UsageError
from tests.arena.course.classes import (
    DEADLINE,
    SYSTEMS,
    canvas,
    made_up_class,
    own_bot,
    read_sheet,
    save_sheet,
    save_zip,
)
from tests.command import ROOT
from tournaments.course.roster import read_roster

COLUMNS = {"canvas": 5, "moodle": 4, "blackboard": 7, "classroom": 4}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("system", "size"),
    [
        *((system, 20) for system in SYSTEMS),  # which has one pupil of each kind
        pytest.param("canvas", 60, marks=pytest.mark.release),
    ],
)
def test_a_class_goes_from_download_to_gradebook_as_the_guide_says(arena, api, system, size):
    pupils, column = made_up_class(size), COLUMNS[system]
    files, rows = SYSTEMS[system](pupils)
    save_zip(arena.folder / "download.zip", files)
    save_sheet(arena.folder / "gradebook.csv", rows)
    before = [[str(cell).lstrip() for cell in row] for row in rows]
    api.init_contest(deadline=DEADLINE)
    guide = (ROOT / "docs/guides/courses.md").read_text(encoding="utf-8")
    commands = re.search(r"(?ms)^```sh\n(.*?)^```", guide)[1].replace("--deals 100", "--deals 1")
    for line in commands.splitlines():
        words = shlex.split(line)[1:] + ["--games", 0] * ("feedback" in line)
        arena(*words, status=int("submit " in line and "--dry-run" not in line))

    after = read_sheet(arena.folder / "marked.csv")
    assert [row[:column] + row[column + 1 :] for row in after] == [
        row[:column] + row[column + 1 :] for row in before
    ]
    assert after[:-size] == before[:-size]
    for pupil, row in zip(pupils, after[-size:], strict=True):
        bands = {10, 12, 14, 16, 18, 20}
        wanted = {0} if pupil.number % 20 in (1, 2) else {b - 2 * pupil.is_late for b in bands}
        assert float(row[column]) in wanted
    marks = api.marks("week-1").marks
    assert sum(each.late for each in marks) == size // 20
    assert len(list((arena.folder / "feedback").glob("*.html"))) == len(marks) == size
    public = (arena.folder / "week-1.html").read_text(encoding="utf-8")
    assert [each.author for each in marks if each.author in public] == []
    for pupil, student in zip(
        pupils, read_roster(arena.folder / "gradebook.csv").students, strict=True
    ):
        if pupil.number % 20 not in (1, 2):
            folder = arena.folder / api.source(student.name, f"source/{pupil.number}").folder
            assert {path.name: path.read_text("utf-8") for path in folder.iterdir()} == pupil.files


def play_five_students(arena, api):
    """Five students: strong, missing, rejected, strong but late, and weak."""
    pupils = made_up_class(5)
    strong = "from bots.heuristic import HeuristicBot\n\nclass Mine(HeuristicBot):\n    pass\n"
    pupils[0].files["bot.py"] = pupils[3].files["bot.py"] = strong
    pupils[4].files["bot.py"] = own_bot(-1)
    files, rows = canvas(pupils)
    roster = save_sheet(arena.folder / "book.csv", rows)
    api.submit(save_zip(arena.folder / "in.zip", files), each=True, roster=roster)
    options = {
        "deals": 12,
        "name": "t",
        "workers": 1,
        "seed": "a seed that nobody could ever guess",
    }
    api.run_tournament(["heuristic"], submitted=True, format="gauntlet", **options)


@pytest.fixture
def played(play_once):
    """Returns the rows of the class's gradebook."""
    play_once(play_five_students)
    _, rows = canvas(made_up_class(5))
    return rows


def points(found):
    return [each.points for each in sorted(found.marks, key=lambda each: each.name)]


def test_a_scheme_gives_points_and_says_whose_are_near_a_boundary(arena, api, played):
    found = api.marks(bands="-300=100,40", late_penalty=25, rejected="5", missing="blank")
    assert points(found) == [100, None, 5, 75, 40]
    ratings = {row.bot: row for row in api.tournament("t", anchor="heuristic=0").standings}
    best = found.marks[0]
    assert best.lead == pytest.approx(ratings[best.name].elo)
    for gap, could_be in (0.5, [30, 90]), (1.1, None):
        bands = f"{best.lead - gap * best.margin:.1f}=90,30"
        assert api.marks(bands=bands, late_penalty=0).marks[0].could_be == could_be
    leads = sorted(each.lead for each in api.marks(against="class").marks if each.lead is not None)
    assert leads[0] < leads[1] == 0

    api.init_contest(bands="-300=100,40", points=10, missing="20")
    assert points(api.marks(late_penalty=0)) == [10, 2, 0, 10, 4]
    plain = f"{api.marks(adjust_luck=False).marks[0].lead:.0f}=90,30"
    shown = " ".join(arena("contest", "marks", "--bands", plain, "--no-adjust-luck").stdout.split())
    assert "Within the noise of a boundary" in shown
    assert "missing work gets 20%" in shown
    adjusted = f"{api.marks(adjust_luck=True).marks[0].lead:.0f}=90,30"
    again = " ".join(arena("contest", "marks", "--bands", adjusted, "--adjust-luck").stdout.split())
    assert "so does --adjust-luck" in shown
    assert "More deals narrow that." in again


def test_only_the_chosen_column_is_filled_and_only_for_those_who_are_known(arena, api, played):
    rows = [[*row, "Essay (89)" if row is played[0] else "1"] for row in played]
    rows[3][5], rows[4][0] = "EX", "=cmd(), Otto"
    rows.append(["Newcomer, Una", 5000, "U5000", "un", "CS 1", "3", "", "1"])
    book, notices = save_sheet(arena.folder / "book.csv", rows, separator=";"), []
    options = {"gradebook": book, "out": "out.csv", "bands": "-300=100,40"}
    with pytest.raises(UsageError, match=r"'Bots \(88\)' and 'Essay \(89\)'. Choose one"):
        api.marks(**options)
    found = api.marks(column="bots", **options)
    options["force"] = True
    lines = (arena.folder / "out.csv").read_text("utf-8-sig").splitlines()
    assert [line.split(";")[5] for line in lines[3:]] == ["EX", "0", "0", "18", "8", "3"]
    assert lines[4].startswith("'=cmd()")
    assert {each.status for each in found.marks if each.points is None} == {"played", "unknown"}
    api.marks(column="Week 2", on_notice=notices.append, **options)
    assert (arena.folder / "out.csv").read_text("utf-8").splitlines()[-2].endswith(";1;40")
    assert notices == ["The gradebook had no column 'Week 2', so it is added."]


def test_marking_refuses_what_would_give_wrong_marks(arena, api, played):
    other = arena.write("other.csv", "name,author\nx1,Someone Else\n")
    for options, cause in [
        ({"gradebook": other, "out": "out.csv"}, "Nobody in other.csv has an entry"),
        ({"gradebook": "book.csv", "out": "book.csv"}, "is an input"),
        ({"gradebook": "book.csv", "out": "o.csv", "column": "ID"}, "not a column of marks"),
        ({"gradebook": "book.csv"}, "Give both"),
        ({"against": "mcts"}, "'mcts' did not play"),
        ({"bands": "0=50,-100=60,10"}, "more is never worse"),
        ({"bands": "0=50"}, "Write `bands` as"),
        ({"missing": "none"}, "or blank"),
    ]:
        with pytest.raises(UsageError, match=cause):
            api.marks(**options)
    assert not list(arena.folder.glob("o*.csv"))[1:]
    arena.sql("DELETE FROM game WHERE id = 1")
    with pytest.raises(Conflict, match="unfinished"):
        api.marks()


def test_each_week_is_marked_on_its_own_download(either_database, arena, api):
    def week(name, pupils):
        files, rows = canvas(pupils)
        roster = save_sheet(arena.folder / "book.csv", rows)
        api.submit(save_zip(arena.folder / "in.zip", files), each=True, roster=roster)
        options = {"format": "gauntlet", "deals": 1, "workers": 1}
        api.run_tournament(["heuristic"], submitted=True, name=name, **options)
        api.close_tournament(name)

    def marks(name, **options):
        return points(api.marks(name, bands="-9999=100,0", rejected="5", missing="1", **options))

    good, missing, broken, late = made_up_class(4)
    week("one", [good, missing, broken, late])
    assert marks("one") == [100, 1, 5, 90]
    again = [good._replace(files={}), missing._replace(files=good.files, is_late=True)]
    week("two", [*again, broken._replace(files={}), late._replace(is_late=False)])
    assert marks("one") == [100, 1, 5, 90]
    assert marks("two") == [None, 90, 1, 100]
    assert marks("two", carried_over="missing", on_time="4101") == [1, 100, 1, 100]
    assert marks("two", carried_over="marked")[0] == 100


def test_a_file_that_could_be_either_of_two_students_leaves_both_marks_open(arena, api):
    arena.write("in/Ada Byron thanks Bob Stone.py", own_bot(0))
    arena.write("in/cy.py", own_bot(1))
    roster = arena.write("c.csv", "name,author\nada,Ada Byron\nbob,Bob Stone\ncy,Cy Vale\n")
    api.submit("in", each=True, roster=roster)
    api.run_tournament(["heuristic"], submitted=True, deals=1, workers=1)
    assert [each is None for each in points(api.marks())] == [True, True, False]
    (page,) = api.feedback(bot="bob", games=0, workers=1).pages
    assert "Byron" not in (arena.folder / page.page).read_text("utf-8")
