import codecs
import csv
import hashlib
import io
import json
import shlex
import stat
import sys
import zipfile

import pytest

from arena import ArenaError
from bots.loading.bundle import USUAL_BYTES, freeze, thaw
from tests.command import bot_source
from tournaments.course.matching import Matcher
from tournaments.course.roster import read_roster

FIRST = bot_source("return view.moves[0]")
LAST = bot_source("return view.moves[-1]")


def zipped(path, members):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


def with_utils(word):
    act = f"import utils\nassert utils.WORD == open('model.txt').read() == {word!r}"
    bot = bot_source(f"{act}\nreturn view.moves[0]")
    return {"bot.py": bot, "utils.py": f"WORD = {word!r}", "model.txt": word}


def verdicts(arena, *arguments, status=0):
    entries = arena.json("bot", "submit", *arguments, status=status)["entries"]
    return {each["name"] or each["path"]: each for each in entries}


def sheet(arena, *arguments):
    rows = csv.DictReader(io.StringIO(arena("export", *arguments, "--standings").stdout))
    return {row["name"]: row for row in rows}


@pytest.mark.slow
def test_a_class_hands_in_what_classes_do(arena):
    inbox = arena.folder / "inbox"
    for name, text in with_utils("ada").items():
        arena.write(f"inbox/Ada Lovelace/{name}", text)
    wrapped = {f"final v2/{name}": text for name, text in with_utils("zoe").items()}
    zipped(inbox / "Zoë.zip", wrapped | {"__MACOSX/final v2/._bot.py": "junk", ".DS_Store": ""})
    zipped(inbox / "nested/upload.zip", with_utils("nested"))
    (inbox / "notepad.py").write_bytes(codecs.BOM_UTF8 + FIRST.replace("\n", "\r\n").encode())
    good = {
        "[bold]x.py": FIRST,
        "twin.py": FIRST,
        "dice/random.py": "import random\nrandom.Random()\n" + FIRST,
        "engine.py": FIRST,
        "split/main.py": "from .brain import Mine\n",
    }
    arena.write("inbox/split/brain.py", FIRST)
    bad = {
        "empty.py": ("x = 1", "has no bot"),
        "several.py": (FIRST + FIRST.replace("Mine", "Other"), "several bots"),
        "needy.py": ("import torchy\n" + FIRST, "No module named 'torchy' (needy.py, line 1)"),
        "typo.py": ("def f(:", "SyntaxError"),
        "cheat.py": (bot_source("return 'bid 11'"), "illegal move"),
        "leaver.py": ("import os; os._exit(0)", "exited with status 0"),
        "essay.txt": ("my strategy", "not a .py file"),
        "clash/engine.py": ("TOP = 1", "Rename it"),
    }
    arena.write("inbox/clash/bot.py", "from engine import TOP\n" + FIRST)
    arena.write("inbox/mcts.py", FIRST)
    arena.write("bots/__init__.py", "raise SystemExit('the working folder shadows ours')")
    for name, text in good.items() | {(name, text) for name, (text, _) in bad.items()}:
        arena.write(f"inbox/{name}", text)

    found = verdicts(arena, "inbox", "--each", status=1)
    accepted = {name for name, each in found.items() if each["status"] == "accepted"}
    assert accepted == {
        *("Ada Lovelace", "Zoë", "nested", "notepad", "[bold]x", "twin", "dice", "engine", "split")
    }
    for name, (_, cause) in bad.items():
        assert cause in found[name.split("/")[0].removesuffix(".py")]["remark"]
    assert "name of a built-in" in found["inbox/mcts.py"]["remark"]
    done = arena("tournament", "run", "--submitted", "--deals", 1, "--name", "t")
    assert "The last submission of needy failed" in done.stderr
    assert "72 games to play, which should take about" in done.stderr
    assert "[bold]x" in done.stdout + arena("bot", "list").stdout
    marks = sheet(arena, "t")
    assert {(marks[name]["status"], marks[name]["forfeits"]) for name in accepted} == {
        ("played", "0")
    }
    assert marks["typo"]["status"] == "rejected"
    assert marks["typo"]["elo"] == ""


def link(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"../bot.py": ""}, "leads outside"),
        ({"/tmp/bot.py": ""}, "leads outside"),
        ({"a\\..\\..\\bot.py": ""}, "leads outside"),
        ({"C:/bot.py": ""}, "leads outside"),
        ({link("marks"): "../marks.txt"}, "is a link"),
        ({"model": bytes(21 << 20)}, "past the limit of 20 MB"),
        ({f"{n}.txt": "" for n in range(1001)}, "1,000 files"),
        ({"a": "", "a/b": ""}, "same name"),
        ({"bot.toml": 'command = ["/bin/sh"]'}, "leads outside"),
        ({"bot.toml": 'comand = ["node"]'}, "Did you mean 'command'"),
        ({"bot.toml": "protocol = 2"}, "only 1"),
        ({"bot.toml": 'file = "bto.py"'}, "Did you mean 'bot.py'"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_archive_is_refused(tmp_path, members, cause):
    opens_all = f"NAMES = 'marks', 'model', 'a/b', '*.txt'\n{FIRST}"
    with pytest.raises(ArenaError, match=cause):
        freeze(zipped(tmp_path / "entry.zip", {"bot.py": opens_all} | members), USUAL_BYTES)


def test_a_folders_link_and_a_false_zip_are_refused(arena):
    arena.write("entry/bot.py", f"open('marks')\n{FIRST}")
    (arena.folder / "entry/marks").symlink_to(arena.write("marks.txt", "secret"))
    with pytest.raises(ArenaError, match="is a link"):
        freeze(arena.folder / "entry")
    with pytest.raises(ArenaError, match="not a zip"):
        freeze(arena.write("entry.zip", "a rar, really"))


def test_the_same_files_freeze_alike_from_a_folder_or_a_zip(arena):
    files = with_utils("x")
    for name, text in (files | {"__pycache__/bot.pyc": "", ".git/HEAD": ""}).items():
        arena.write(f"entry/{name}", text)
    archive = zipped(arena.folder / "e.zip", {f"w/{n}": files[n] for n in reversed(files)})
    assert freeze(archive) == freeze(arena.folder / "entry")
    assert set(thaw(freeze(archive))) == set(files)


def test_what_computers_leave_beside_a_bot_does_no_harm(tmp_path):
    picture = "Screenshot at 9.41\u202fAM.png"
    litter = "Icon\r", "bot.py:Zone.Identifier", f"__MACOSX/._{picture}\r"
    members = {"bot.py": FIRST} | dict.fromkeys([picture, *litter], "")
    assert set(thaw(freeze(zipped(tmp_path / "e.zip", members)))) == {"bot.py"}


@pytest.mark.parametrize("main", ["src/bot.py", "Bot.PY"])
def test_a_main_file_is_found_wherever_it_lies(arena, main):
    arena.bot(f"ada/{main}")
    arena.write("ada/README.md", "Mine.")
    assert arena.json("match", "ada/", "random")["forfeit"] is None


def test_a_report_beside_a_bot_takes_nobodys_place(arena):
    roster = arena.write("class.csv", "name,author\nal1,Ada Lovelace\ngh2,Grace Hopper\n")
    for name in ("lovelaceada_1_report.pdf", "hoppergrace_3_report.pdf", "README.txt"):
        arena.write(f"inbox/{name}", "Words.")
    arena.bot("inbox/lovelaceada_2_bot.py")
    found = verdicts(arena, "inbox", "--each", "--roster", roster, status=1)
    statuses = {name: each["status"] for name, each in found.items()}
    assert statuses == {"al1": "accepted", "gh2": "rejected"}
    arena.bot("plain/bo.py")
    arena.write("plain/bo.pdf", "Words.")
    assert set(verdicts(arena, "plain", "--each")) == {"bo"}


def test_a_whole_class_is_not_taken_for_one_entry(arena):
    for name in ("ada/bot.py", "bo/agent.py"):
        arena.bot(f"inbox/{name}")
    assert verdicts(arena, "inbox", status=1)["inbox"]["status"] == "rejected"


def test_a_folders_bot_may_copy_itself_in_process(arena):
    act = """
        import copy
        if hasattr(self, "is_twin"):
            return view.moves[0]
        twin = copy.copy(self)
        twin.is_twin = True
        return twin.act(view)
    """
    arena.bot("ada/bot.py", act.lstrip("\n"))
    assert arena.json("match", "ada/", "random", "--isolation", "none")["forfeit"] is None


def test_the_same_bytes_under_stricter_limits_get_a_warning(arena):
    arena.write("ada.py", "import bots.heuristic\n" + FIRST)
    verdicts(arena, "ada.py")
    again = verdicts(arena, "ada.py", "--no-builtins")["ada"]
    assert again["status"] == "unchanged"
    assert "bars the built-in" in again["remark"]


def test_a_folder_is_its_bots_working_folder_in_process_too(arena):
    act = "assert open('model.txt').read() == WORD, 'lost'\nreturn view.moves[0 // WORD.count('a')]"
    arena.write("ada/bot.py", bot_source(act) + "\nWORD = open('model.txt').read()")
    arena.write("ada/model.txt", "ada")
    assert arena.json("match", "ada/", "random", "--isolation", "none")["forfeit"] is None
    arena.write("ada/model.txt", "bug")
    replay = arena.json("bot", "check", "ada/", status=1)["failure"]["replay"]
    again = arena.start(*shlex.split(replay)[1:]).communicate()[1]
    assert "ZeroDivisionError" in again
    assert again.count("File ") == 1


@pytest.mark.skipif(sys.platform != "linux", reason="limits address space")
def test_a_check_measures_memory_as_the_limit_does(arena):
    arena.write("ada.py", "import mmap\nUNTOUCHED = mmap.mmap(-1, 700 << 20)\n" + FIRST)
    assert arena.json("bot", "check", "ada.py", "--deals", 1)["memory_mb"] > 700
    assert "out of memory" in arena.refuses("bot", "check", "ada.py", "--memory", 700, status=1)


def test_a_bot_that_walks_a_set_and_notes_an_array_plays_alike_isolated_or_not(arena, monkeypatch):
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    act = "import numpy\nself.note = numpy.ones(2)\nreturn next(iter(set(map(str, view.moves))))"
    table = arena.bot("ada.py", act), "random", "--deals", 2, "--seed", 1, "--name", "t"
    arena.run(*table)
    arena.run(*table, "--isolation", "none", "--db", "own.db")
    apart, together = arena.export("t"), arena.export("t", "--db", "own.db")
    assert [game["moves"] for game in apart] == [game["moves"] for game in together]
    assert not any(game["forfeit"] for game in apart + together)


def test_a_guessable_seed_is_warned_of_when_an_entry_joins(arena):
    arena("bot", "submit", arena.bot("ada.py"))
    arena.run("random", "heuristic", "--seed", 1, "--deals", 1, "--name", "t")
    assert "could guess" in arena("tournament", "add", "t", "ada").stderr
    assert arena.export("t", "--bot", "ADA") == arena.export("t", "--bot", "ada")


@pytest.mark.slow
def test_versions(arena):
    def submit(source, *more, status=0):
        path = arena.write("work/bot.py", source)
        (found,) = verdicts(arena, path, "--name", "ada", *more, status=status).values()
        return found["status"], found["version"]

    assert submit(FIRST, "--author", "Ada") == ("accepted", 1)
    assert submit(FIRST) == ("unchanged", 1)
    assert submit(LAST) == ("accepted", 2)
    assert submit(FIRST) == ("accepted", 3)
    assert submit(LAST, "--author", "Eve", status=1) == ("rejected", None)
    assert submit("oops(", status=1) == ("rejected", None)
    (arena.folder / "work/bot.py").unlink()
    done = arena("tournament", "run", "--submitted", "ada@2", "--deals", 1, "--name", "t")
    assert "Version 3 plays" in done.stderr
    assert {row["version"] for row in sheet(arena, "t").values()} == {"2", "3"}
    shown = arena.json("bot", "show", "ADA")
    assert shown["author"] == "Ada"
    assert [each["version"] for each in shown["ratings"]] == [3, 2]
    assert "the latest is 3" in arena.refuses("match", "ada@4")
    assert "Did you mean 'ada'" in arena.refuses("match", "adda")
    assert "always run isolated" in arena.refuses("match", "ada", "--isolation", "none")
    arena("tournament", "delete", "t")
    arena("match", "ada@2")
    arena("bot", "retire", "ada")
    assert "No submitted bot" in arena.refuses("tournament", "run", "--submitted")


@pytest.mark.slow
def test_a_contest_from_roster_to_marks(arena):
    roster = arena.write("class.csv", "name,author\nal1,Ada Lovelace\ngh2,Grace Hopper\nzz,=Zoë\n")
    arena.write("week1/Ada Lovelace_101_assignsubmission_file_/bot.py", FIRST)
    shy = "print('my secret plan')\nassert view.table.opponent.staff[1:] == (), 'my secret bug'"
    arena.bot("week2/lovelace-ada-al1-late.py", shy + "\nreturn view.moves[0]")
    arena.write("week2/GRACE HOPPER_202/bot.py", LAST)
    verdicts(arena, "week1", "--each", "--roster", roster)
    first = arena("tournament", "run", "--submitted", "heuristic", "--deals", 2, "--name", "t")
    assert "gh2 has submitted nothing" in first.stderr
    assert arena.json("tournament", "show", "t")["seed"] is None
    before = arena.export("t")

    arena.bot(
        "week2/lovelace-ada-al1-late.py", shy.replace("[1:]", "[7:]") + "\nreturn view.moves[0]"
    )
    found = verdicts(arena, "week2", "--each", "--roster", roster)
    assert {name: each["version"] for name, each in found.items()} == {"al1": 2, "gh2": 1}
    assert arena.json("tournament", "add", "t", "gh2", "al1")["games"] == 24
    assert [game for game in arena.export("t") if game in before] == before
    marks = sheet(arena, "t")
    assert [marks["al1"][key] for key in ("author", "version")] == ["Ada Lovelace", "2"]
    assert marks["al1"]["status"] == "played"
    assert marks["al1@1"]["status"] == "replaced"
    assert arena.export("t", "--bot", "al1") == arena.export("t", "--bot", "al1@2")
    assert "'zz' did not play" in arena.refuses("export", "t", "--bot", "zz")
    assert [marks["zz"][key] for key in ("author", "status")] == ["'=Zoë", "missing"]
    assert "my secret plan" in arena("bot", "show", "al1").stdout
    assert "my secret bug" in arena("export", "t", "--bot", "al1@2").stdout
    assert "my secret" not in arena("export", "t", "--bot", "heuristic", "--format", "jsonl").stdout
    assert len(arena.export("t", "--bot", "gh2")) == 12

    closed = arena.json("tournament", "close", "t")
    assert hashlib.sha256(closed["seed"].encode()).hexdigest() in first.stderr
    assert closed["seed"] not in first.stderr + first.stdout
    assert "closed" in arena.refuses("tournament", "add", "t", "random")
    assert "closed" in arena.refuses("tournament", "extend", "t", "--deals", 1)
    assert (
        "could guess"
        in arena("tournament", "run", "--submitted", "--seed", 42, "--deals", 1).stderr
    )


@pytest.mark.parametrize("game", ["mmoist", "open-science"])
def test_adding_a_bot_gives_the_tournament_that_had_it_from_the_start(arena, game):
    terms = ["--game", game, "--deals", 3, "--seed", 1, "--name", "t"]
    whole = arena.run("random", "heuristic", "mcts:sims=2", *terms, "--db", "whole.db")
    arena.run("random", "heuristic", *terms)
    added = arena.json("tournament", "add", "t", "mcts:sims=2")
    for key in ("bot", "elo", "low", "games"):
        assert [row[key] for row in added["standings"]] == [row[key] for row in whole["standings"]]


@pytest.mark.parametrize(
    "text",
    [
        "name,author\nal1,Ada Lovelace\nal2,Ada Lovelace-King\n",
        "\ufeffClass list\r\n\r\n Student ID ;Full Name\r\n"
        "al1;Ada Lovelace\r\n;\r\nal2;Ada Lovelace-King",
        "name,author\nal1,Ada Lovelace\n#al12,Left the class\nal2,Ada Lovelace-King\n",
        "First name,Last name,ID number\nAda,Lovelace,al1\nAda,Lovelace-King,al2\n",
        "Author\tUsername\tMark\nAda Lovelace\tal1\t1\nAda Lovelace-King\tal2\t1\n",
    ],
)
def test_a_roster_reads_as_spreadsheets_save_it(tmp_path, text):
    (tmp_path / "class.csv").write_bytes(text.encode())
    identify = Matcher(read_roster(tmp_path / "class.csv").students).identify
    folders = ["Ada Lovelace_1_file", "ádá_lovelace_king (2)", "AL2", "lovelaceada_LATE_7_bot-1"]
    assert [identify(folder).name for folder in folders] == ["al1", "al2", "al2", "al1"]
    with pytest.raises(ArenaError, match="fits nobody"):
        identify("al12")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a,b\n1,2", "no column headed name"), ("name\nx\nX", "line 3: 'X' is listed twice")],
)
def test_a_faulty_roster_names_its_line(arena, text, cause):
    with pytest.raises(ArenaError, match=cause):
        read_roster(arena.write("class.csv", text))


@pytest.mark.slow
@pytest.mark.parametrize("game", ["mmoist", "open-science"])
def test_a_new_bot_passes_its_check_and_beats_random(arena, game):
    arena("bot", "new", "mine.py", "--game", game)
    assert "already exists" in arena.refuses("bot", "new", "mine.py")
    report = arena.json("bot", "check", "mine.py", "--deals", 1)
    assert report["ok"] is True
    assert report["game"] == game
    assert report["repeatable"] is True
    assert set(report["scores"]) == {"random", "heuristic", "mcts", "ml", "champion"}
    assert 0 < report["slowest_move"] < 1 < report["memory_mb"]
    best, worst = arena.run("mine.py", "random", "--game", game, "--deals", 30)["standings"]
    assert best["bot"] == "mine"
    assert best["low"] > worst["high"]


def test_a_check_notices_a_bot_that_is_not_repeatable(arena):
    path = arena.bot("loose.py", "import random\nreturn random.choice(view.moves)")
    assert "use self.rng" in arena("bot", "check", path, "--deals", 1).stdout


@pytest.mark.parametrize("game", ["mmoist", "open-science"])
def test_a_failed_check_shows_the_place_and_how_to_meet_it_again(arena, game):
    act = "self.n = getattr(self, 'n', 0) + 1\nassert self.n < 4, self.rng.random()"
    arena.bot("my bot.py", act + "\nreturn self.rng.choice(view.moves)")
    out = arena("bot", "check", "my bot.py", "--game", game, status=1).stdout
    words = " ".join(out.split())
    assert "(my bot.py, line 6)" in words
    assert "Legal moves: " in words
    draw = words.split("AssertionError: ")[1].split()[0]
    again = arena.start(*shlex.split(out.splitlines()[-1])[1:]).communicate()[1]
    assert f"AssertionError: {draw}" in again
    assert 'File "my bot.py", line 6' in again


def test_options_are_taken_for_the_game_that_they_fit(arena):
    arena("bot", "new", "ada.py", "--game", "open-science")
    assert "Unknown preset" in arena.refuses("bot", "submit", "ada.py", "--preset", "hardest")
    assert "accepted" in arena("bot", "submit", "ada.py", "--preset", "hard").stdout


def test_an_open_contest_gives_away_no_groups_deal_and_no_note(arena):
    arena("bot", "submit", arena.bot("ada.py", "self.note = 'my plan'\nreturn view.moves[0]"))
    arena.run("--submitted", "random", "--game", "open-science", "--deals", 1, "--name", "group")
    arena("export", "group", "--bot", "ada", "--out", "ada.jsonl")
    assert json.loads((arena.folder / "ada.jsonl").read_text("utf-8"))["deal"] is None
    assert "secret until" in arena.refuses("replay", "ada.jsonl", status=1)
    arena("tournament", "close", "group")
    assert arena.export("group", "--bot", "ada")[0]["deal"] > 0

    arena.run("--submitted", "random", "--deals", 1, "--name", "duel", "--set", "turn_cap=2")
    arena("report", "duel", "--out", "open.html", "--real-names")
    arena("tournament", "close", "duel")
    arena("report", "duel", "--out", "closed.html", "--real-names")
    pages = [(arena.folder / f"{name}.html").read_text("utf-8") for name in ("open", "closed")]
    assert ["my plan" in page for page in pages] == [False, True]


def test_a_manifest_limits_a_python_entrys_games(arena):
    arena.bot("ada/main.py")
    arena.write("ada/bot.toml", 'file = "main.py"\ngames = ["mmoist"]')
    assert "does not play" in arena.refuses("match", "ada/", "--game", "open-science")


def test_a_lone_zip_is_found_among_the_litter_of_macos(arena):
    arena.bot("ada/bot.py")
    for name in ("._ada.zip", "__MACOSX/ada.zip"):
        arena.write(f"download/{name}", "litter")
    arena.write("download/inner/report.pdf", "")
    (arena.folder / "download/inner/ada.zip").write_bytes(freeze(arena.folder / "ada"))
    assert freeze(arena.folder / "download") == freeze(arena.folder / "ada")


def test_the_marks_say_why_someone_who_handed_in_did_not_play(arena):
    roster = arena.write("class.csv", "name,author\ns1,Sam Lee\ns2,Sam Lee\ns3,Ada\ns4,Bo\ns5,Cy\n")
    arena.bot("inbox/Sam Lee_17/bot.py")
    arena("bot", "new", "inbox/Ada.py", "--game", "open-science")
    arena.bot("inbox/Bo.py")
    arena.write("inbox/Cy/bot.ipynb", "{}")
    verdicts(arena, "inbox", "--each", "--roster", roster, status=1)
    arena.run("--submitted", "random", "--deals", 1, "--name", "t")
    reasons = {name: row["reason"] for name, row in sheet(arena, "t").items()}
    assert "did not make clear that it was this student's" in reasons["s1"] == reasons["s2"]
    assert reasons["s3"] == "It does not play mmoist."
    assert "(bot.ipynb)" in reasons["s5"]
