"""A contest's terms: stored once, used unasked, and carried home by the starter kit."""

import re
import shutil
import zipfile

import pytest

from engine.mmoist.game import Mmoist
from tests.command import bot_source

LEANING = "from bots.heuristic import HeuristicBot\n" + bot_source("return view.moves[0]")
FUSSY = "assert view.game.options['hand_limit'] == 7 and view.time_left < 0.5\nreturn view.moves[0]"
STRICT = "--set", "hand_limit=7", "--set", "turn_cap=2", "--move-time", 0.4, "--no-builtins"
LEARNED = """
from pathlib import Path
from bots.attachment import Attachment
from bots.ml import MlBot

class Mine(MlBot):
    def __init__(self):
        super().__init__({})
"""


@pytest.fixture
def deck(arena):
    arena("rules", "mmoist", "--export-deck", "own.toml")
    path = arena.folder / "own.toml"
    path.write_text(path.read_text("utf-8").replace("amount = 1", "amount = 2", 1), "utf-8")
    return path


def test_init_alone_takes_the_defaults_and_set_changes_only_what_it_names(arena):
    assert "arena contest init" in arena.refuses("contest", "show")
    usual = arena.json("contest", "init")
    assert usual["game"] == "mmoist"
    assert usual["deadline"] is None
    assert usual["private"] is False
    assert usual["house_bots"] == ["heuristic", "random", "mcts", "ml", "champion", "casual"]
    assert "arena contest set" in arena.refuses("contest", "init")
    said = arena("contest", "set", "--private", "--title", "[red]Cup")
    assert "[red]Cup  private" in said.stdout
    assert said.stderr == ""
    assert "starts afresh" in arena("contest", "set", "--memory", "2G", "--no-builtins").stderr
    changes = {"private": True, "title": "[red]Cup", "memory": 2048, "no_builtins": True}
    assert arena.json("contest", "show") == usual | changes
    assert arena.json("contest", "set", "--builtins", "--public")["no_builtins"] is False
    assert arena.json("tournament", "list") == {"tournaments": []}


def test_options_add_up_a_deck_stays_and_another_game_starts_from_its_own_defaults(arena, deck):
    arena("contest", "init", "--deck", deck, "--set", "hand_limit=7", "--house-bot", "random")
    deck.unlink()
    terms = arena.json("contest", "set", "--set", "turn_cap=9")
    assert terms["options"]["hand_limit"] == 7
    assert terms["options"]["turn_cap"] == 9
    assert terms["deck"] == "own.toml"
    assert terms["house_bots"] == ["heuristic", "random"]
    terms = arena.json("contest", "set", "--game", "open-science", "--partner", "casual")
    assert terms["seating"] == "partner"
    assert terms["partners"] == ["casual"]
    assert arena.json("contest", "set", "--move-time", 2)["partners"] == ["casual"]


@pytest.mark.parametrize(
    ("flags", "deadline"),
    [
        (["2027-07-01 17:00 europe/london"], "2027-07-01T17:00:00+01:00"),
        (["2027-01-01T17:00", "--time-zone", "Asia/Tokyo"], "2027-01-01T17:00:00+09:00"),
        (["2027-01-01T17:00:00.5-05:00"], "2027-01-01T22:00:00+00:00"),
        (["2027-07-01 23:59 aoe"], "2027-07-01T23:59:00-12:00"),
        (["2027-07-01 23:59", "--time-zone", "GMT+5:30"], "2027-07-01T23:59:00+05:30"),
        (["2027-01-01 23:59 EST"], "2027-01-01T23:59:00-05:00"),
        (["none"], None),
    ],
)
def test_a_deadline_is_a_moment(arena, flags, deadline):
    assert arena.json("contest", "init", "--deadline", *flags)["deadline"] == deadline


@pytest.mark.parametrize(
    ("flags", "sentence"),
    [
        (["--deadline", "2027-03-01 17:00"], "needs a time zone"),
        (["--deadline", "2027-03-01"], "Write --deadline as"),
        (["--deadline", "01/03/2027 17:00 UTC"], "Write --deadline as"),
        (["--deadline", "2027-10-31 01:30 Europe/London"], "clocks change"),
        (["--deadline", "2027-03-28 01:30 Europe/London"], "clocks change"),
        (["--time-zone", "Europe/Lodnon"], "Did you mean 'Europe/London'?"),
        (["--time-zone", "new york"], "Did you mean 'America/New_York'?"),
        (["--time-zone", "PST"], "'PST'. Name a place"),
        (["--time-zone", "America/Boston"], "'America/Boston'. Name a place"),
        (["--deadline", "2027-07-01 17:00 EST"], "America/New_York keeps summer time"),
        (["--entry-size", 201], "'--entry-size': Input should be less"),
        (["--package", "no-such-library"], "pip install"),
        (["--package", "sklern"], "Did you mean 'sklearn'?"),
        (["--package", "numpy==1.0"], "The numpy here is"),
        (["--package", "numpy, scipy"], "one package at a time"),
        (["--package", "../numpy"], "one package at a time"),
        (["--package", "json"], "can always import json"),
        (["--package", "academia-arena"], "can always import Academia Arena"),
        (["--drop-package", "numpy"], "can always import numpy"),
        (["--drop-package", "rich"], "Unknown package 'rich'"),
        (["--uploads-a-day", 0], "'--uploads-a-day': Input should be greater"),
        (["--join-code", "abc"], "at least 6"),
        (["--house-bot", "eager.py"], "eager.py"),
        (["--against", "eager.py"], "eager.py"),
        (["--house-bot", "class=random"], "cannot be called"),
        (["--house-bot", "llm:model=m,base_url=http://127.0.0.1:9"], "asks a language model"),
        (["--game", "open-science", "--partner", "eager.py"], "must be built in"),
        (["--partner", "casual"], "co-operative"),
        (["--url", "https://example.org/cup"], "with nothing after it"),
        (["--llm-key-env", "sk-1234"], "--llm-key-env must be the name of a variable"),
    ],
)
def test_doubtful_terms_are_refused_and_nothing_is_stored(arena, flags, sentence):
    assert sentence in arena.refuses("contest", "init", *flags)
    assert "no contest" in arena.refuses("contest", "show")


def test_check_submit_and_run_use_the_terms_unless_told_otherwise(arena):
    arena("contest", "init", *STRICT)
    arena.bot("fussy.py", FUSSY)
    arena.write("leaning.py", LEANING)
    assert (
        "Using the terms of the contest" in arena("bot", "check", "fussy.py", "--deals", 1).stderr
    )
    said = arena("bot", "check", "fussy.py", "--move-time", 1, status=1).stderr
    assert "except for the move time that you gave" in said
    said = arena("bot", "submit", "leaning.py", "fussy.py", status=1).stdout
    assert "bars the built-in bots" in said
    run = arena.run("--submitted", "random", "--deals", 1)
    assert run["move_time"] == 0.4
    assert sum(row["forfeits"] for row in run["standings"]) == 0
    other = arena.run("random", "casual", "--deals", 1, "--game", "open-science")
    assert other["game"] == "open-science"
    assert other["seating"] == "team"


def test_run_takes_a_cooperative_contests_game_and_partners(arena):
    arena("contest", "init", "--game", "open-science", "--partner", "casual")
    run = arena.run("random", "heuristic", "--deals", 1)
    assert run["game"] == "open-science"
    assert run["partners"] == ["casual"]


def test_the_kit_carries_the_terms_and_the_deck_home(arena, deck):
    arena("contest", "init", "--deck", deck, *STRICT)
    arena("contest", "kit")
    zipfile.ZipFile(arena.folder / "starter-kit.zip").extractall(arena.folder / "home")
    check = "bot", "check", "--db", "elsewhere.db", "--deals", 1
    assert arena.json(*check, "home")["ok"]
    arena.bot("home/fussy.py", FUSSY)
    arena.write("home/leaning.py", LEANING)
    assert "deck deck.toml" in arena(*check, "home/fussy.py").stdout
    assert "bars the built-in bots" in arena.refuses(*check, "home/leaning.py", status=1)
    assert "starter, which is unchanged, does not" in arena.refuses(*check, "home", status=1)
    arena.write("broken.db", "no database" * 100)
    said = arena(*check, "home/fussy.py", "--db", "broken.db").stderr
    assert "No contest's terms can be read" in said
    arena.write("home/arena-contest.toml", "game = 'mmoist'\n")
    assert "Fetch the kit again" in arena.refuses(*check, "home/bot.py", status=1)


@pytest.mark.slow
def test_the_shipped_models_can_be_barred_while_a_students_own_plays(arena):
    own = LEARNED.format("Attachment('model.npz', Path('model.npz').read_bytes())")
    for name in ("trained", "copied"):
        arena.write(f"{name}/bot.py", own)
    arena("train", "--games", 1, "--workers", 1, "--out", "trained/model.npz")
    arena("contest", "init", "--no-builtins", "--own-models")
    shutil.copy(Mmoist.parts.data / "models/mmoist.npz", arena.folder / "copied/model.npz")
    arena.write("shipped.py", LEARNED.format(""))
    arena.write("leaning.py", LEANING)
    arena.write("roundabout.py", f"from bots import heuristic\n{own}")
    names = "trained", "copied", "shipped.py", "leaning.py", "roundabout.py"
    trained, *rest = arena.json("bot", "submit", *names, status=1)["entries"]
    assert trained["status"] == "accepted", trained["remark"]
    for entry, ban in zip(rest, ["shipped models"] * 2 + ["built-in bots"] * 2, strict=True):
        assert f"bars the {ban}" in entry["remark"]
    arena("contest", "set", "--no-own-models")
    assert "would now be rejected" in arena("bot", "submit", "trained").stdout


@pytest.mark.slow
def test_with_no_site_the_commands_play_the_ladder_and_the_final_under_aliases(arena):
    arena("contest", "init", "--house-bot", "heuristic")
    assert arena.json("contest", "play")["games"] == 0
    arena("bot", "submit", arena.bot("Ada Lovelace.py"))
    ladder = arena.json("contest", "play")
    (alias,) = (each["alias"] for each in arena.json("user", "list")["users"])
    assert ladder["state"] == "resting"
    assert [row["bot"] for row in ladder["standings"]] == ["heuristic", alias]
    assert "Lovelace" not in arena("contest", "ladder").stdout
    assert (
        arena.json("bot", "show", "Ada Lovelace")["ratings"][0]["games"] == ladder["games"] >= 100
    )
    assert arena.json("contest", "play") == ladder
    assert "--deadline now" in arena.refuses("contest", "final", status=1)
    arena("contest", "set", "--deadline", "now")
    assert "Seed: " in arena("contest", "final", "--deals", 2).stdout
    arena("contest", "final", "--deals", 1)
    assert arena.json("contest", "ladder", "--final")["games"] == 2
    arena("tournament", "delete", "final-2")
    assert "not been started" in arena.refuses("contest", "ladder", "--final")


@pytest.mark.release
@pytest.mark.external
@pytest.mark.parametrize("rules", [["--set", "turn_cap=2"], ["--game", "open-science"]])
def test_the_kits_way_to_compare_two_versions_works_as_written(arena, rules):
    arena("contest", "init", *rules)
    arena("contest", "kit", "--out", ".", "--force")
    readme = (arena.folder / "README.txt").read_text("utf-8")
    command = re.search(r"arena ((sprt|tournament run) .*)", readme)[1].split()
    arena.bot("old.py")
    arena.bot("bot.py")
    arena("bot", "check", "bot.py", "--db", "home.db", "--deals", 1, "--check-time", 1)
    arena.bot("bot.py", "return view.moves[-1]")
    arena(*command, "--deals", 1, "--db", "home.db", "--workers", 1, "--name", "t")
    pool = arena.json("tournament", "show", "t", "--db", "home.db")
    terms = arena.json("contest", "show")
    for name in "game", "options", "move_time", "reserve", "partners":
        assert pool[name] == terms[name]
