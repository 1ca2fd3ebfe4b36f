"""What a class is shown: each student's own page, and the report for all."""

import json
import re

import pytest

from arena import NotFound
from engine.errors import ArenaWarning
from tests.arena.course.classes import Pupil, canvas, own_bot, save_sheet, save_zip
from tests.arena.web.visitors import words
from tests.command import bot_source

FRAIL = """
    self.note = "frail note"
    assert view.time_left > 1.5 or view.seat, "<b>frail bug"
    return self.rng.choice(view.moves)
"""
IDLER = "return next((move for move in view.moves if move.kind == 'done'), view.moves[-1])"
OPTIONS = {"submitted": True, "workers": 1, "seed": "a seed that nobody could ever guess"}


def play_week_1(arena, api):
    pupils = [
        Pupil(0, "Nora", "Quill", {"nora_quill.py": bot_source(FRAIL)}),
        Pupil(1, "Otto", "Vance", {"bot.py": bot_source(IDLER)}, is_late=True),
        Pupil(2, "Imogen", "Featherby", {"bot.ipynb": "{}"}),
        Pupil(3, "Edda", "Marsh", {}),
    ]
    files, rows = canvas(pupils)
    roster = save_sheet(arena.folder / "c.csv", rows)
    download = save_zip(arena.folder / "in.zip", files)
    api.submit(download, each=True, roster=roster, move_time=2)
    api.run_tournament(["heuristic"], deals=2, name="week-1", **OPTIONS)
    api.close_tournament("week-1")


@pytest.fixture
def week_1(play_once):
    play_once(play_week_1)


def test_each_student_gets_a_page_with_nothing_of_a_classmates(arena, api, week_1):
    found = {each.name: each for each in api.feedback(games=3, workers=1).pages}
    pages = {name: (arena.folder / each.page).read_text("utf-8") for name, each in found.items()}
    nora, otto, imogen, edda = (words(pages[f"410{n}"]) for n in range(4))
    assert re.search(
        r"4 games\. At move 1 of game \d+, it raised AssertionError: <b>frail bug", nora
    )
    assert "<b>frail" not in pages["4100"]
    assert "came in late" in otto
    assert "came in late" not in nora
    assert re.search(r"done ?, where \w+ was better \d+ times, in [23] of 3 games", otto)
    assert "your lecturer decides the mark" in imogen
    assert "is a notebook" in imogen
    assert "No entry of yours" in edda
    own = pages["4101"] + (arena.folder / found["4101"].games).read_text("utf-8")
    assert re.findall(r"Quill|nora|frail|\b4100\b(?![,\]])", own) == []
    assert (
        len(json.loads(re.search(r'id="viewer-data">(.*?)</script>', pages["4100"])[1])["games"])
        > 1
    )

    command = re.search(r'arena bot debug bot.py "(\S+)" (\d+)', nora)
    api.source("4100", "nora")
    again = arena.start("bot", "debug", "nora/nora_quill.py", f"feedback/{command[1]}", command[2])
    assert "AssertionError: <b>frail bug" in again.communicate()[1]


def test_an_open_groups_deals_are_in_no_feedback(arena, api):
    api.submit({"a|b.py": own_bot(0).encode(), "a_b.py": own_bot(1).encode()})
    api.run_tournament(game="open-science", deals=1, **OPTIONS)
    pages = api.feedback(workers=1).pages
    assert len({each.page for each in pages}) == 2
    for each in pages:
        page = (arena.folder / each.page).read_text("utf-8")
        assert "held back" in page
        assert "viewer-data" not in page
        assert each.games is None


def test_a_public_report_has_aliases_and_shows_movement(arena, api, week_1):
    def report(name, **options):
        api.report(name, "page.html", force=True, **options)
        return (arena.folder / "page.html").read_text("utf-8")

    first = report("week-1")
    assert re.findall(r"Quill|nora|Vance|frail bug|[>\"]410\d", first) == []
    aliases = {each.name: each.alias for each in api.users().users}
    assert all(alias in first for alias in aliases.values())
    assert "nora_quill.py, line" in report("week-1", real_names=True)

    below = [row.bot for row in api.tournament("week-1").standings][-1]
    strong = "from bots.heuristic import HeuristicBot\n\nclass Mine(HeuristicBot):\n    pass\n"
    api.submit(arena.write("better.py", strong), name=below)
    api.submit(arena.bot("idle.py", IDLER), name="4103")
    api.run_tournament(deals=4, name="week-2", **OPTIONS)
    second = words(report("week-2"))
    assert f"{aliases[below]} ▲1" in second
    newcomer = next(each.alias for each in api.users().users if each.name == "4103")
    assert f"{newcomer} new" in second
    assert f"{aliases[below]} new" not in second
    assert "since week-1" in second
    assert "▲" not in report("week-2", since="none")


def test_a_students_own_files_have_aliases_and_the_tournaments_clock(arena, api, week_1):
    api.run_tournament(deals=1, name="quick", move_time=0.25, **OPTIONS)
    games = api.export("quick", bot="4100", aliases=True, out="own.jsonl")
    assert {"4100", "4101"} & {bot for game in games for bot in game.bots} == {"4100"}
    source = arena.bot("clock.py", "print('clock:', view.time_left)\nreturn view.moves[0]")
    done = arena("bot", "debug", source, "own.jsonl")
    assert "clock: 0.25" in done.stdout + done.stderr


def test_excluded_and_withdrawn_entries_are_in_nobodys_results(arena, api, week_1):
    api.exclude("week-1", "4100", "Copied")
    (page,) = api.feedback(bot="4101", games=0, workers=1).pages
    told = words((arena.folder / page.page).read_text("utf-8"))
    assert "Of 4 games, it won 0, lost 4" in told
    with pytest.warns(ArenaWarning, match="leaves heuristic with no game that counts"):
        api.withdraw("4101@1")
    api.report("week-1", "page.html")
    alias = next(each.alias for each in api.users().users if each.name == "4101")
    assert alias not in (arena.folder / "page.html").read_text("utf-8")
    assert "4101" not in [row.bot for row in api.tournament("week-1").standings]
    with pytest.raises(NotFound, match="has been withdrawn"):
        api.export("week-1", bot="4101")
