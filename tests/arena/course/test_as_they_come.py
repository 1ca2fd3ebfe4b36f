"""Hand-ins, rosters and gradebooks as people's own tools make them."""

import pytest

from arena import ArenaError
from tests.arena.course.classes import own_bot, read_sheet, save_sheet, save_zip
from tests.bots.loading.test_entries import bot, zip_of
from tournaments.course.gradebook import Gradebook
from tournaments.course.roster import read_roster

UUID = "5d0e7b1c-2a44-4f6b-9a31-0c8d2e7f5b19"
HEADINGS = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Bots (771)"]
POINTS = ["Points Possible", "", "", "", "", "10.00"]


def canvas_class(arena, hand_ins):
    """Return the options that submit each student's files. Their ids count from 0."""
    rows = [["Quill, Nora", id, f"s{id}", f"n{id}", "A", ""] for id in range(len(hand_ins))]
    files = {
        f"quillnora_{id}_{90 + n}_{name}": data
        for id, own in enumerate(hand_ins)
        for n, (name, data) in enumerate(own.items())
    }
    roster = save_sheet(arena.folder / "class.csv", [HEADINGS, POINTS, *rows])
    return {"paths": save_zip(arena.folder / "in.zip", files), "each": True, "roster": roster}


def play(api, name="t"):
    api.run_tournament(["heuristic"], submitted=True, deals=1, name=name, workers=1)
    api.close_tournament(name)


def test_all_of_canvas_s_renamings_come_off(arena, api):
    code = bot("import helper\nopen('book.json.gz').close()")
    files = {f"bot-{UUID}.py": code, f"helper-{UUID}.py": "", "book-1.json.gz": "", "me-2.png": ""}
    (found,) = api.submit(**canvas_class(arena, [files])).entries
    assert found.status == "accepted", found.remark
    assert sorted(api.source("0", "out").files) == ["book.json.gz", "bot.py", "helper.py"]


def test_what_projects_share_neither_sinks_them_nor_makes_them_alike(arena, api):
    shared = "".join(
        f"def f{n}(a):\n    return [a {op} b for b in a if b]\n"
        for n, op in enumerate("+-*/%&|^<>")
    )
    strays = {"env/pyvenv.cfg": "", "env/lib/pip.py": shared, "env/big": bytes(21 << 20)}
    strays |= {"train.py": shared, "tests/test_bot.py": shared, "Scherm\u00adafbeelding.png": ""}
    for name, code in ("nora", own_bot(1)), ("otto", bot("open('w.json').close()")):
        files = {f"hw/{path}": data for path, data in strays.items()}
        files |= {"hw/src/bot.py": code, "hw/src/w.json": "1", "report.pdf": ""}
        save_zip(arena.folder / f"{name}.zip", files)
    found = api.submit(["nora.zip", "otto.zip"]).entries
    assert [each.status for each in found] == ["accepted"] * 2
    assert found[0].remark == "Left out '../train.py', since the bot does not import it."
    assert api.similar().found == []
    tidy = save_zip(arena.folder / "nora.zip", {"bot.py": own_bot(1), "w.json": "1"})
    assert api.submit(tidy).entries[0].status == "unchanged"


def test_team_mates_whose_strays_differ_have_handed_in_the_same_work(arena, api):
    arena.write("in/al1/bot.py", own_bot(0))
    save_zip(arena.folder / "in/cb2.zip", {"hw/bot.py": own_bot(0), "hw/README.md": ""})
    roster = arena.write("class.csv", "name,team\nal1,Engines\ncb2,Engines\n")
    (found,) = api.submit("in", each=True, roster=roster, dry_run=True).entries
    assert (found.name, found.status) == ("Engines", "matched")


UNREAD = [
    {"bot.zip": "a rar, really"},
    {"bot.rar": ""},
    {"bot.ipynb": "{}"},
    {"link.html": ""},
    {"a.py": own_bot(1), "b.py": own_bot(2)},
    {"bot.py": "print('a launcher')", "mine.py": own_bot(1)},
    {"bot.toml": 'command = ["no-such-runtime"]'},
    {"bot.py": bot("open('data/w.json')"), "w.json": "Canvas keeps no folders"},
    {"hw.zip": zip_of({"bot.py": bot("open('tes' + 'ts/w' + 'x')"), "tests/wx": ""})},
]
FAILED = [{"bot.py": "def oops(:"}, {"bot.py": bot("open('forgotten.json')"), "notes.txt": ""}]


def test_work_that_could_not_be_read_is_left_blank_and_a_bot_that_failed_is_not(arena, api):
    options = canvas_class(arena, [*UNREAD, *FAILED, {"bot.py": own_bot(0)}])
    api.submit(**options)
    play(api)
    shown = arena("contest", "marks", "--gradebook", "class.csv", "--out", "marked.csv").stdout
    cells = [row[-1] for row in read_sheet(arena.folder / "marked.csv")[2:-1]]
    assert cells == [""] * len(UNREAD) + ["0"] * len(FAILED)
    assert shown.partition("Left for you to decide")[2].count("It could not be") == len(UNREAD)
    for name, is_unread in ("0", True), (str(len(UNREAD)), False):
        (page,) = api.feedback(out=f"pages-{name}", bot=name, games=0, workers=1).pages
        text = (arena.folder / page.page).read_text("utf-8")
        assert ("your lecturer decides the mark" in text) == is_unread


def test_unread_work_is_not_marked_as_missing_because_an_earlier_bot_played(arena, api):
    api.submit(**canvas_class(arena, [{"bot.py": own_bot(0)}]))
    play(api, "first")
    api.submit(**canvas_class(arena, [{"bot.zip": "damaged"}]))
    play(api, "second")
    (mark,) = api.marks("second", carried_over="missing").marks
    assert mark.points is None
    assert "could not be read" in mark.remark


def test_a_second_file_that_was_never_tried_leaves_the_mark_blank(arena, api):
    arena.write("in/al1 draft.py", "def oops(:")
    arena.write("in/al1 final.py", own_bot(0))
    arena.write("in/cb2.py", own_bot(1))
    api.submit("in", each=True, roster=arena.write("class.csv", "name\nal1\ncb2\n"))
    play(api)
    assert [each.points for each in api.marks().marks if each.name == "al1"] == [None]


GERMAN = """\
ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,\
Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar
Teilnehmer/in71,Jo Brück,jb@example.org,Abgegeben - 2 Stunden zu spät,,"10,00",Ja,"1. März 2027, 10:00",-,
Teilnehmer/in72,Mia Vogt,mv@example.org,Abgegeben - Verlängert bis 5. März 2027,,"10,00",Ja,"1. März 2027, 11:00",-,
Teilnehmer/in73,Uwe Lang,ul@example.org,Keine Abgabe - Seit 3 Tage überfällig,,"10,00",Ja,-,-,
"""  # noqa: E501
JAPANESE = """\
識別子,フルネーム,IDナンバー,メール,学部,状態,評点,最大評点,ワークフロー,変更可,提出日時,テキスト,評定日時
参加者71,Jo Brück,901,jb@example.org,工学,提出済み \u2013 2 時間 遅く提出,,10.00,未採点,はい,2027年 3月 1日 10:00,=1,-
参加者72,Mia Vogt,902,mv@example.org,工学,提出済み,,10.00,未採点,はい,2027年 3月 1日 11:00,,-
参加者73,Uwe Lang,903,ul@example.org,工学,提出なし,,10.00,未採点,はい,-,,-
"""  # noqa: E501


@pytest.mark.parametrize(("text", "column"), [(GERMAN, 4), (JAPANESE, 6)], ids=["de", "ja"])
def test_a_moodle_worksheet_is_read_and_filled_in_any_language(arena, text, column):
    path = arena.write("sheet.csv", text)
    roster = read_roster(path)
    assert roster.system == "Moodle"
    assert [(s.name, s.system_id, s.email, s.is_late, s.team) for s in roster.students] == [
        ("Jo Brück", "71", "jb@example.org", True, None),
        ("Mia Vogt", "72", "mv@example.org", False, None),
        ("Uwe Lang", "73", "ul@example.org", False, None),
    ]
    book = Gradebook(roster, None)
    assert book.full_points() == 10
    book.write({roster.students[1]: 7.5}, arena.folder / "out.csv")
    wanted = [[cell.replace("=1", "'=1") for cell in row] for row in read_sheet(path)]
    wanted[2][column] = "7.5"
    assert read_sheet(arena.folder / "out.csv") == wanted


def test_a_foreign_worksheet_gives_its_groups_and_its_students_work(arena, api):
    rows = [["Identifiant", "Nom", "Courriel", "Statut", "Groupe", "Note", "Max", "Modifiable"]]
    rows[0] += ["Remis le", "Noté le"]
    for id, group in enumerate(["Les Ours", "Les Ours", "Les Loups"]):
        time = f"1 mars 2027, 10:{len(group):02}"
        rows.append([f"Participant {id}", f"Élève {'ABC'[id]}", f"{id}@example.org", "Remis"])
        rows[-1] += [group, "", "20,00", "Oui", time, "-"]
    arena.write("in/Élève B_1_assignsubmission_file/bot.py", own_bot(0))
    roster = save_sheet(arena.folder / "sheet.csv", rows)
    (found,) = api.submit("in", each=True, roster=roster, dry_run=True).entries
    assert found.name == "Les Ours"


@pytest.mark.parametrize("id", ["4101.0", "4101,0", "4101.00"])
def test_an_id_that_was_saved_as_a_decimal_is_the_same_id(arena, api, id):
    rows = [HEADINGS, POINTS, ["Quill, Nora", id, "s1", "nq", "A", ""]]
    path = save_sheet(arena.folder / "class.csv", rows)
    arena.write("in/quillnora_4101_9_bot.py", own_bot(0))
    (found,) = api.submit("in", each=True, roster=path, dry_run=True).entries
    assert found.name == "4101"
    roster = read_roster(path)
    Gradebook(roster, None).write({roster.students[0]: 8}, arena.folder / "out.csv")
    assert read_sheet(arena.folder / "out.csv")[2] == ["Quill, Nora", "4101", "s1", "nq", "A", "8"]


@pytest.mark.parametrize(
    "rows",
    [
        [[*HEADINGS[:-1], "Bots\uff08771\uff09"], POINTS, ["Quill, Nora", 1, "", "", "", ""]],
        [["Username", "Last Access", "Bots \uff3bTotal Pts: 10 Score\uff3d |7"], ["nq", "", ""]],
    ],
)
def test_full_width_brackets_head_the_same_column(arena, rows):
    roster = read_roster(save_sheet(arena.folder / "class.csv", rows))
    for book in Gradebook(roster, None), Gradebook(roster, "Bots"):
        assert (book.is_column_new, book.full_points()) == (False, 10)


def test_lines_are_still_counted_past_many_blank_rows(arena, monkeypatch):
    from tournaments.files import csv_reader

    tidied, rows = csv_reader.tidied, []
    monkeypatch.setattr(csv_reader, "tidied", lambda cells: rows.append(1) or tidied(cells))
    blanks = ',\n\n"",""\n ,\n' * 2500
    with pytest.raises(ArenaError, match="line 10003: 'al1' is listed twice"):
        read_roster(arena.write("class.csv", f"name,author\nal1,Ada\n{blanks}al1,Al\n{blanks}"))
    assert len(rows) < 1000
