"""Whose each file of a download is, and what entry it makes."""

import csv
import tempfile
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from arena import ArenaError, NotFound
from tests.arena.course.classes import (
    DEADLINE,
    SYSTEMS,
    Pupil,
    made_up_class,
    own_bot,
    save_sheet,
    save_zip,
)
from tests.command import bot_source

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Bots (88)
    Points Possible,,,,,10.00
"Quill, Nora",4101,U901,nq12,CS 1,
"Vance, Otto",4102,U902,ov34,CS 1,
"Featherby, Imogen",4103,U903,if56,CS 1,
"""
BLACKBOARD = "Last Name,First Name,Username,Student ID\nMarsh,Edda,em7,711\nOkoro,Tobias,to9,712\n"
MOODLE = """\
\ufeffIdentifier,"Full name","Email address",Status,Grade
"Participant 3301","Nora Quill",nq12@example.edu,Submitted,
Participant 7707,Wen Zhao,wzhao17@example.edu,Submitted,
Participant 7708,Wen Zhao,wzhao18@example.edu,Submitted,
"""
CLASSROOM = (
    "identifier,github_username,github_id,name\ns901,nquill,7001,Nora Quill\ns902,ottov,7002,\n"
)
BOT = own_bot(0)


@pytest.fixture(params=["folder", "zip"])
def submit(request, arena, api):
    def submit(roster, files, **options):
        download = Path(tempfile.mkdtemp(dir=arena.folder))
        if request.param == "zip":
            download = save_zip(download / "in.zip", files)
        else:
            for name, text in files.items():
                arena.write(download / name, text)
        roster = roster and arena.write("roster.csv", roster)
        entries = api.submit(download, each=True, roster=roster, **options).entries
        return {each.name or Path(each.path).name: each for each in entries}

    return submit


@pytest.fixture
def stored(api, arena):
    def stored(name):
        folder = Path(tempfile.mkdtemp(dir=arena.folder), "source")
        return {file: (folder / file).read_text("utf-8") for file in api.source(name, folder).files}

    return stored


def test_a_file_that_names_a_classmate_is_its_own_authors(submit, stored):
    files = {
        "quillnora_4101_99001_bot.py": BOT,
        "vanceotto_4102_99003_beats_featherby_imogen.py": own_bot(1),
    }
    found = submit(CANVAS, files)
    assert {name: each.author for name, each in found.items()} == {
        "4101": "Quill, Nora",
        "4102": "Vance, Otto",
    }
    assert stored("4102") == {"beats_featherby_imogen.py": own_bot(1)}


def test_the_latest_attempt_counts_and_is_late_by_the_deadline(submit, stored):
    files = {
        "Bots_em7_attempt_2025-10-05-09-00-00_bot.py": own_bot(5),
        "Bots_em7_attempt_2025-10-05-09-00-00.txt": "A receipt",
        "Bots_em7_attempt_2025-10-01-10-00-00_bot.py": own_bot(1),
        "Bots_em7_attempt_2025-10-01-10-00-00_old.py": "",
    }
    (found,) = submit(BLACKBOARD, files, deadline="2025-10-05 08:59 Asia/Tokyo").values()
    assert found.name == "em7"
    assert found.late is True
    assert stored("em7") == {"bot.py": own_bot(5)}


def test_loose_files_make_one_entry_under_their_own_names(submit, stored):
    bot = bot_source("import helper\nopen(f'model-{2}.json'), open('w.txt')\nreturn view.moves[0]")
    files = {
        "quillnora_4101_99005_bot-1.py": bot,
        "quillnora_4101_99001_bot.py": "an older one, from an earlier download",
        "quillnora_4101_99002_helper-2.py": "X = 1",
        "quillnora_4101_99003_model-2.json": "{}",
        "quillnora_4101_99004_w-1.txt": "1",
        "quillnora_4101_99006_report.pdf": "",
    }
    (found,) = submit(CANVAS, files).values()
    assert found.status == "accepted"
    assert len(found.files) == 6
    assert stored("4101") == {
        "bot.py": bot,
        "helper.py": "X = 1",
        "model-2.json": "{}",
        "w.txt": "1",
    }


def test_lateness_is_kept_until_an_extension_is_granted(submit, api):
    def is_late(name):
        submit(CANVAS, {name: BOT})
        return api.bot("4102").versions[-1].late

    assert is_late("vanceotto_LATE_4102_99002_bot-1.py")
    assert not is_late("vanceotto_4102_99002_bot-1.py")
    assert not is_late("vanceotto_LATE_4102_99007_bot-2.py")  # the same work, handed in again


def test_moodles_online_text_is_passed_over_and_namesakes_are_told_apart(submit, stored):
    files = {
        "Nora Quill_3301_assignsubmission_onlinetext_/onlinetext.html": "<p>Hello</p>",
        "Nora Quill_3301_assignsubmission_file_/bot.py": BOT,
        "Wen Zhao_7707_assignsubmission_file_bot.py": own_bot(7),
        "Wen Zhao_7708_assignsubmission_file/bot.py": own_bot(8),
    }
    found = submit(MOODLE, files)
    assert [each.status for each in found.values()] == ["accepted"] * 3
    assert [stored(f"Wen Zhao (wzhao1{n})") for n in (7, 8)] == [
        {"bot.py": own_bot(n)} for n in (7, 8)
    ]


@pytest.mark.parametrize("repository", ["bots-{}/bot.py", "{}/bot.py", "all/bots-1-{}/src/bot.py"])
def test_a_repository_goes_by_its_github_username(submit, repository):
    files = {repository.format(name): BOT for name in ("nquill", "ottov", "not-ottov")}
    found = submit(CLASSROOM, files, dry_run=True)
    matched = {name: each.author for name, each in found.items() if each.status == "matched"}
    assert matched == {"nquill": "Nora Quill", "ottov": "s902"}
    assert len(found) == 3


@pytest.mark.parametrize(
    ("roster", "name", "cause"),
    [
        (CANVAS, "quillnora_9999_1_quillnora_4101_2_bot.py", "id '9999' is not in the roster"),
        (CANVAS, "quillnora_4101_link.html", "Only text or a link"),
        (CANVAS, "quillnora_4101_1_My Bot.ipynb", "'My Bot.ipynb' is a notebook"),
        (CANVAS, "quillnora_4101_1_..", "leads outside"),
        (MOODLE, "Nora Quill_3301_assignsubmission_file/bot.ipynb", "Download .py"),
        (MOODLE, "Nora Quill_55_assignsubmission_file/bot.py", "assignment's own worksheet"),
        (MOODLE, "Team B_3301_assignsubmission_file/bot.py", "is that of 'Nora Quill'"),
        (BLACKBOARD, "Bots_zz1_attempt_2025-10-01-10-00-00_em7.py", "fits nobody"),
    ],
    ids=range(8),
)
def test_what_cannot_be_entered_says_why(submit, roster, name, cause):
    (found,) = submit(roster, {name: BOT}).values()
    assert found.status == "rejected", found.remark
    assert cause in found.remark, found.remark


PLAIN = "name,author\nal1,Ann Lee\njl2,Jun Li\njl3,Jun Li-Marsh\nsl4,Sam Lee\nsl5,Sam Lee\n"
PLAIN_NAMES = {
    "Ann Lee": "al1",
    "ann_lee_bot": "al1",
    "Ann Lee final (2)": "al1",
    "Ann Lee_greedy": "al1",
    "Mary Ann Lee al1": "al1",
    "Jun Li-Marsh": "jl3",
    "Sam Lee sl5": "sl5",
    "Sam Lee": None,
    "Mary Ann Lee": None,
    "Ann Lee-Okoro_17": None,
    "jun_li_wang": None,
    "Ann Lee beats Jun Li-Marsh": None,
    "al1_vs_jl2": None,
}


@pytest.mark.parametrize("name", PLAIN_NAMES)
def test_a_plain_name_must_fit_one_whole_student(arena, api, name):
    arena.write(f"in/{name}/bot.py", BOT)
    found = api.submit("in", each=True, roster=arena.write("c.csv", PLAIN), dry_run=True)
    assert [each.name for each in found.entries] == [PLAIN_NAMES[name]]


def test_a_dry_run_says_whose_each_file_is_and_stores_nothing(arena):
    arena.write("in/vanceotto_LATE_4102_1_bot.py", "raise SystemExit")
    arena.write("in/vanceotto_LATE_4102_2_helper.py", "")
    roster = arena.write("in/class.txt", CANVAS)
    done = arena("bot", "submit", "in", "--each", "--roster", roster, "--dry-run")
    files = f"{Path('in/vanceotto_LATE_4102_1_bot.py')}, vanceotto_LATE_4102_2_helper.py"
    assert done.stdout.splitlines()[0] == f"matched   4102 (Vance, Otto; late) from {files}"
    assert "from Canvas" in done.stderr
    assert not arena.db.exists()


BAIT = [
    *("Otto Quill", "quillotto", "4101", "7701", "s_1", "s-1", "LATE", "_", "-", " ", ".py", "-1"),
    *("quillotto_4101_41010_", "Otto Quill_7701_assignsubmission_file_", "bots-week-1-s-1"),
    *(
        "Bots_week_1_s_1_attempt_2027-03-05-09-00-00_",
        "attempt_2027-03-05-09-00-00",
        ".txt",
        ".zip",
    ),
]
letters = st.characters(exclude_categories=["Cs"], exclude_characters="/\\\0")
typed = st.lists(st.sampled_from(BAIT) | st.text(letters, max_size=3), max_size=5).map("".join)


@pytest.fixture
def usual_owners():
    """Kept across a test's examples."""
    return {}


@settings(max_examples=settings().max_examples // 2)
@given(name=typed, is_alone=st.booleans(), has_roster=st.booleans())
@example(name="Bots_week_1_s_1_attempt_2027-03-05-09-00-00_", is_alone=True, has_roster=True)
@example(name="quillotto_4101_41010_", is_alone=True, has_roster=False)
@example(name="Otto Quill_7701_assignsubmission_file_", is_alone=True, has_roster=False)
@pytest.mark.parametrize("system", SYSTEMS)
def test_nothing_in_a_files_name_changes_whose_it_is(
    arena, api, usual_owners, system, name, is_alone, has_roster
):
    def owners(name):
        other = Pupil(1, "Otto", "Quill", {} if is_alone else {"bot.py": BOT})
        files, rows = SYSTEMS[system]([Pupil(0, "Nora", "Quill", {name: BOT}), other])
        roster = save_sheet(arena.folder / "class.csv", rows)
        options = {"roster": roster} if has_roster or system == "classroom" else {}
        download = save_zip(arena.folder / "in.zip", files)
        found = api.submit(download, each=True, dry_run=True, deadline=DEADLINE, **options)
        return [(each.name, each.late, len(each.files)) for each in found.entries]

    case = system, is_alone, has_roster
    if case not in usual_owners:
        usual_owners[case] = owners("bot.py")
    assert owners(f"x{name}x") == usual_owners[case]
    assert owners(f"{name.lstrip('.')}bot.py") == usual_owners[case]


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize(
    "way",
    [
        {"separator": ";", "encoding": "utf-8"},
        {"separator": "\t", "encoding": "utf-16"},
        {"quoting": csv.QUOTE_ALL, "lineterminator": "\n"},
    ],
    ids=["semicolons", "unicode text", "quoted"],
)
def test_a_roster_that_a_spreadsheet_saved_again_reads_the_same(arena, api, system, way):
    files, rows = SYSTEMS[system](made_up_class(24))
    options = {"paths": save_zip(arena.folder / "in.zip", files), "each": True, "dry_run": True}
    clean = api.submit(roster=save_sheet(arena.folder / "a.csv", rows), **options)
    again = [[str(cell).replace("20.00", "20").strip() for cell in row] + [""] for row in rows]
    saved = save_sheet(arena.folder / "b.csv", [*again, [""] * len(again[0])], **way)
    assert api.submit(roster=saved, **options) == clean
    assert [each.status for each in clean.entries] == ["matched"] * 22


def test_an_id_that_a_spreadsheet_has_rounded_is_refused(submit):
    with pytest.raises(ArenaError, match=r"line 3: a spreadsheet has cut an id to 1\.2E\+15"):
        submit(CANVAS.replace("4101", "1.2E+15"), {"quillnora_4101_1_bot.py": BOT})


def test_one_students_bomb_or_escape_stops_nobody_else(arena, api):
    files = {
        "Nora Quill_3301_assignsubmission_file/bot.py": BOT,
        "Wen Zhao_7707_assignsubmission_file/bot.py": f"open('model.bin')\n{BOT}",
        "Wen Zhao_7707_assignsubmission_file/model.bin": bytes(41 << 20),
        "Wen Zhao_7708_assignsubmission_file/a/../../../bot.py": BOT,
    }
    download, roster = save_zip(arena.folder / "in.zip", files), arena.write("c.csv", MOODLE)
    good, bomb, escape = api.submit(download, each=True, roster=roster).entries
    assert good.status == "accepted"
    assert "past the limit" in bomb.remark
    assert "leads outside" in escape.remark
    with pytest.raises(ArenaError, match="not a zip that can be read"):
        api.submit(arena.write("false.zip", "words"), each=True)


def test_a_withdrawn_version_counts_for_nobody(either_database, arena, api):
    def submit(number, name="ada"):
        (found,) = api.submit({"bot.py": own_bot(number).encode()}, name=name).entries
        return found.status, found.version

    submit(1), submit(2), submit(3, "bo")
    api.run_tournament(["heuristic"], submitted=True, deals=1, name="t", workers=1)
    assert "ada@1 and ada@2" in arena.refuses("bot", "withdraw", "ada")
    assert "Their entry is version 1" in arena("bot", "withdraw", "ada@2").stdout
    statuses = {row.name: row.status for row in api.export("t", standings=True)}
    assert statuses["ada@2"] == "withdrawn"
    assert statuses["ada"] == "not entered"
    assert [each.points for each in api.marks().marks if each.name == "ada"] == [None]
    with pytest.raises(NotFound, match="has been withdrawn"):
        api.match(["ada@2", "random"])
    assert [submit(1), submit(2)] == [("unchanged", 1), ("accepted", 3)]
    assert "withdrawn, bot.py" in arena("bot", "show", "ada").stdout
    assert len(api.withdraw("ada@2", undo=True).versions) == 3


def test_a_title_does_not_swallow_part_of_a_strangers_username(submit):
    roster = "Last Name,First Name,Username,Bots_1 [Total Pts: 9 Score] |1\nSmith,Sam,smith,\n"
    (found,) = submit(roster, {"Bots_1_j_smith_attempt_2025-10-01-10-00-00_bot.py": BOT}).values()
    assert found.name is None
    assert found.status == "rejected"
    roster = "identifier,github_username\ns1,lee\ns2,zed\n"
    found = submit(roster, {"bots-ann-lee/bot.py": BOT, "bots-zed/bot.py": BOT}, dry_run=True)
    assert [name for name, each in found.items() if each.status == "matched"] == ["zed"]


def test_canvas_numbers_come_off_only_where_the_entry_wants_that(submit, stored):
    bot = "# a weights-based bot\n" + bot_source("open('weights.json')\nreturn view.moves[0]")
    given = {"bot.py": bot, "weights-1.json": "0", "book-1.json": "1", "book-2.json": "2"}
    submit(CANVAS, {f"quillnora_4101_{n}_{name}": given[name] for n, name in enumerate(given)})
    assert sorted(stored("4101")) == ["book-1.json", "book-2.json", "bot.py", "weights.json"]


def test_a_report_neither_joins_a_bot_nor_replaces_it(submit, stored):
    folder = "Nora Quill_3301_assignsubmission_file"
    submit(MOODLE, {f"{folder}/bot.py": BOT, f"{folder}/report.pdf": "words"})
    attempt = "Bots_em7_attempt_2025-10-01-09"
    submit(BLACKBOARD, {f"{attempt}-00-00_bot.py": BOT, f"{attempt}-05-00_report.pdf": "words"})
    assert stored("Nora Quill") == stored("em7") == {"bot.py": BOT}


def test_a_moodle_student_keeps_their_name_as_namesakes_come_and_go(submit):
    def names(*logins):
        rows = [f"Participant {ord(each)},Jun Li,{each}@example.edu,," for each in logins]
        roster = "\n".join(["Identifier,Full name,Email address,Status,Grade", *rows])
        files = {f"Jun Li_{ord(each)}_assignsubmission_file/bot.py": BOT for each in logins}
        return list(submit(roster, files))

    assert [names("x"), names("y"), names("x", "y")] == [
        ["Jun Li"],
        ["Jun Li (y)"],
        ["Jun Li", "Jun Li (y)"],
    ]
