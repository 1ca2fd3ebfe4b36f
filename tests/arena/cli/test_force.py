"""No command replaces a file unasked."""

import os
import sys

import pytest

from tests.arena.cli.test_help import COMMANDS

MINE = "my own work\n"
# Each command that writes a file, and the file
WRITERS = [
    ("export t --out mine.py", "mine.py"),
    ("export t --standings --out marks.csv", "marks.csv"),
    ("export t --out games.npz", "games.npz"),
    ("report t --out page.html", "page.html"),
    ("balance --deals 2 --out page.html", "page.html"),
    ("rules --print page.html", "page.html"),
    ("rules --export-deck deck.toml", "deck.toml"),
    ("exam --make exam.json --size 1 --seed 1", "exam.json"),
    ("bot new mine.py", "mine.py"),
    ("bot source ada --out source", "source/ada.py"),
    ("contest kit --out kit.zip", "kit.zip"),
    ("contest kit --out kit", "kit/bot.py"),
    ("contest backup other.db", "other.db"),
    ("contest similar --out page.html", "page.html"),
    ("contest marks --gradebook book.csv --out marks.csv", "marks.csv"),
    ("contest feedback --games 0", "feedback/ada.html"),
]


@pytest.fixture
def course(arena):
    arena("contest", "init", "--house-bot", "heuristic")
    arena("bot", "submit", arena.bot("ada.py"))
    arena.run("heuristic", "--submitted", "--deals", 1, "--name", "t")
    arena.write("book.csv", "name,mark\nada,\n")


def test_a_file_is_replaced_only_with_force(arena, course):
    for line, name in WRITERS:
        path = arena.write(name, MINE)
        error = arena.refuses(*line.split())
        assert "already exists" in error, line
        assert "--force" in error
        assert path.read_text() == MINE
        arena(*line.split(), "--force")
        assert path.read_bytes() != MINE.encode(), line


def test_every_command_that_writes_a_file_is_listed():
    flags = {"--out", "--make", "--print", "--export-deck", "--force"}
    writers = {
        name
        for name, command in COMMANDS.items()
        if any(flags.intersection(each.opts) for each in command.params)
    }
    listed = {name for name in writers for line, _ in WRITERS if f"arena {line}".startswith(name)}
    assert writers - listed == {"arena train"}


def test_training_replaces_nothing_but_a_model(arena):
    path = arena.write("mine.py", MINE)
    arena.refuses("train", "--out", path, "--games", 1, status=1)
    assert path.read_text() == MINE


def test_not_even_force_replaces_the_database_or_an_input(arena, course):
    assert "database itself" in arena.refuses("export", "t", "--out", arena.db, "--force")
    marking = "contest", "marks", "--gradebook", "book.csv", "--out", "book.csv", "--force"
    assert "is an input" in arena.refuses(*marking)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a terminal")
@pytest.mark.parametrize(("typed", "status"), [("y\n", 0), ("\n", 2)])
def test_at_a_terminal_it_asks(arena, typed, status):
    path = arena.write("mine.py", MINE)
    ours, theirs = os.openpty()
    process = arena.start("bot", "new", "mine.py", stdin=theirs, stderr=theirs)
    os.close(theirs)
    with os.fdopen(ours, "r+b", buffering=0) as terminal:
        assert b"Replace it?" in terminal.read(200)
        terminal.write(typed.encode())
        assert process.wait(30) == status
    assert (path.read_text() == MINE) == bool(status)
