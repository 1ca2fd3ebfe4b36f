import codecs
import sys

import pytest

from arena import ArenaError, load_bot, load_game, play_game
from bots.loading.loader import Loader
from bots.loading.spec import parse_spec
from tests.command import bot_source

TUNABLE = """
from __future__ import annotations
import enum
from pathlib import Path
from typing import Literal
from arena import Bot

class Mood(enum.Enum):
    CALM = 1
    CROSS = 2

class Tunable(Bot):
    def __init__(self, n: int = 1, x: float | None = None, on: bool = False, loose=2,
                 way: Literal["up", "down"] = "up", mood: Mood = Mood.CALM,
                 file: Path | None = None, word: str = ""):
        self.got = n, x, on, loose, way, mood.name, file, word

    def act(self, view):
        return view.moves[0]
"""


@pytest.mark.parametrize(
    ("text", "label", "source", "options"),
    [
        ("mcts", "mcts", "mcts", {}),
        ("mcts:sims=5", "mcts:sims=5", "mcts", {"sims": "5"}),
        ("deep=mcts:sims=5, max-ms=2", "deep", "mcts", {"sims": "5", "max_ms": "2"}),
        ("my bots/eager.py", "eager", "my bots/eager.py", {}),
        (r"x=C:\bots\eager.py:n=1", "x", r"C:\bots\eager.py", {"n": "1"}),
        (
            "e.py:at=http://h:1/v,t=a,b",
            "e:at=http://h:1/v,t=a,b",
            "e.py",
            {"at": "http://h:1/v", "t": "a,b"},
        ),
    ],
)
def test_specs(text, label, source, options):
    spec = parse_spec(text)
    assert spec.label == label
    assert spec.source == source
    assert spec.options == options


def test_options_arrive_as_their_annotated_types(arena):
    path = arena.write("tunable.py", TUNABLE)
    bot = load_bot(f"{path}:n=3,x=0.5,on=yes,loose=4,way=DOWN,mood=cross,file=a.txt,word=007")
    assert bot.got == (3, 0.5, True, 4, "down", "CROSS", type(path)("a.txt"), "007")


@pytest.mark.parametrize(
    ("spec", "advice"),
    [
        ("mtcs", "Did you mean 'mcts'"),
        ("mcts:sim=5", "Did you mean 'sims'"),
        ("mcts:sims=lots", "must be a whole number"),
        ("mcts:sims=0", "sims must be more than 0"),
        ("mcts:ms=nan", "must be a number"),
        ("mcts:sims=5,ms=5", "not both"),
        ("mcts:sims=5,sims=6", "given twice"),
        ("mcts:sims", "KEY=VALUE"),
        ("mcts:playouts=smart", "heuristic or random"),
        ("random:luck=1", "no option 'luck'"),
        ("=random", "not a bot spec"),
        ("a\x1b[2J=random", "printable"),
        ("absent.py", "no file 'absent.py'"),
    ],
)
def test_a_wrong_spec_says_what_is_valid(spec, advice):
    with pytest.raises(ValueError, match=advice):
        load_bot(spec)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = 1", "has no bot"),
        ("def f(:", "SyntaxError.*line 1"),
        ("\nimport not_installed", r"No module named 'not_installed' \(bot.py, line 2\)"),
        ("import sys; sys.exit(3)", "SystemExit"),
        ("from arena import Bot\nclass A(Bot): pass", "needs a method act"),
        (bot_source("pass") + bot_source("pass").replace("Mine", "Other"), r"\(Mine, Other\)"),
        (bot_source("pass") + "    def __init__(self, depth): pass", "needs the option depth"),
        (bot_source("pass") + "    def __init__(self): 1 / 0", "failed to start: ZeroDivision"),
    ],
)
def test_a_faulty_file_names_its_fault(arena, source, cause):
    with pytest.raises(ArenaError, match=cause):
        load_bot(str(arena.write("bot.py", source)))


def test_base_classes_and_imported_bots_are_not_entries(arena):
    source = "from bots.mcts import MctsBot\nclass Base(MctsBot): pass\nclass Mine(Base): pass"
    assert type(load_bot(str(arena.write("bot.py", source)))).__name__ == "Mine"


def test_a_file_saved_on_windows_and_named_for_a_module_loads(tmp_path):
    path = tmp_path / "random.py"
    source = "import random  # é\nrandom.Random\n" + bot_source("pass")
    path.write_bytes(codecs.BOM_UTF8 + source.replace("\n", "\r\n").encode())
    assert type(load_bot(str(path))).__name__ == "Mine"


def test_identity_is_code_and_resolved_options_but_not_names(arena):
    def identity(spec):
        return Loader(None).resolve(str(spec)).identity

    one, two = arena.write("one.py", TUNABLE), arena.write("two.py", TUNABLE)
    assert identity(one) == identity(two) == identity(f"x={one}:n=01,on=off")
    assert identity(one) != identity(f"{one}:n=2")
    assert identity(one) != identity(arena.write("one.py", TUNABLE + "# edited"))
    assert identity("mcts") == identity(f"mcts:sims={load_bot('mcts').sims}")


def test_an_installed_package_offers_bots_through_an_entry_point(arena):
    arena.write("site/shop.py", bot_source("return view.moves[0]"))
    arena.write("site/shop-1.dist-info/METADATA", "Name: shop\nVersion: 1\n")
    arena.write("site/shop-1.dist-info/entry_points.txt", "[arena.bots]\nfirst = shop:Mine\n")
    env = {"PYTHONPATH": str(arena.folder / "site")}
    result = arena.run("first", "random", "--deals", 1, "--name", "t", env=env, spawn=True)
    assert {row["bot"]: row["forfeits"] for row in result["standings"]} == {"first": 0, "random": 0}
    arena.write("site/shop.py", bot_source("return view.moves[-1]"))
    refusal = arena("tournament", "extend", "t", "--deals", 1, env=env, status=1, spawn=True).stderr
    assert "has changed since it was entered" in refusal


def test_a_folder_may_have_an_equals_sign_in_its_name(arena):
    folder = arena.bot("lr=0.1/bot.py").parent
    assert parse_spec(str(folder)).source == str(folder)


def test_an_isolated_bot_is_told_where_its_files_must_lie(arena):
    arena.write("plan.txt", "Win.")
    arena.write("wary.py", "from arena import LlmBot\nclass Wary(LlmBot):\n    model = 'm'\n")
    assert "its own folder" in arena.refuses("match", "wary.py:prompt=plan.txt", "random")


def test_an_annotation_that_only_a_type_checker_can_read_does_no_harm(arena):
    quote = "" if sys.version_info >= (3, 14) else '"'
    source = f"""
        from arena import Bot

        class Mine(Bot):
            def __init__(self, depth: int = 1, guide: {quote}Unimported | None{quote} = None):
                assert depth == 2

            def act(self, view):
                return view.moves[0]
    """
    bot = f"{arena.write('mine.py', source)}:depth=2"
    assert play_game(load_game(turn_cap=1), [bot, "random"], seed=1).forfeit is None
