"""The libraries that entries may import, their requirements.txt, and an entry's size."""

import json
import pickle
import runpy
import shutil
import sys
import tomllib
from importlib.metadata import version

import pytest
from packaging.version import Version

from arena import ArenaError
from bots.loading.loader import Loader
from bots.loading.spec import parse_spec
from tests.bots.isolation.entries import confined
from tests.command import ROOT, bot_source
from tournaments.contest.requirements import remark_on_requirements

QUICK = {"set": {"turn_cap": 1}, "house_bot": "heuristic"}
MOVE = "\nreturn view.moves[0]"
RELEASE = pytest.mark.release, pytest.mark.external
PLAIN = bot_source(MOVE)
UNLISTED = "is not one of this contest's libraries"
# It plays only where it finds no mdurl, which is installed, and quick to import.
WITHOUT = f"try:\n    import mdurl\nexcept ImportError:\n    {MOVE.strip()}"
AT_HOME = "bot", "check", "--db", "home.db", "--deals", 1, "--check-time", 0.3


def named(contest):
    return [each.name for each in contest.packages if each.is_named]


def forfeits(standings):
    return sum(row.forfeits for row in standings.standings)


def ladder_of(arena):
    return arena.sql("SELECT ladder FROM contest")


def test_named_packages_replace_the_usual_ones_and_are_listed_with_their_versions(arena, api):
    contest = api.init_contest(package=["sklearn", "Markdown_It.py", "scikit-learn"])
    assert named(contest) == ["numpy", "scikit-learn", "markdown-it-py"]
    assert {each.name: each.version for each in contest.packages}["mdurl"] == version("mdurl")
    assert f"scikit-learn {version('scikit-learn')}" in " ".join(
        arena("contest", "show").stdout.split()
    )
    api.kit(arena.folder / "kit")
    lines = (arena.folder / "kit/requirements.txt").read_text("utf-8").splitlines()
    pins = [line for line in lines if line and not line.startswith("#")]
    assert pins == [f"{name}=={version(name)}" for name in named(contest)]


def test_only_taking_an_import_away_restarts_the_ladder(arena, either_database, api):
    assert named(api.init_contest(**QUICK)) == ["numpy", "scipy", "scikit-learn"]
    first = ladder_of(arena)
    assert named(api.set_contest(package="mdurl", entry_size=30))[-2:] == ["scikit-learn", "mdurl"]
    assert "still import scipy" in arena("contest", "set", "--drop-package", "scipy").stderr
    assert ladder_of(arena) == first
    assert "starts afresh" in arena("contest", "set", "--drop-package", "mdurl").stderr
    second = ladder_of(arena)
    assert second != first
    assert api.set_contest(any_package=True).any_package
    assert ladder_of(arena) == second
    assert "starts afresh" in arena("contest", "set", "--listed-packages").stderr


@pytest.mark.parametrize("spawn", ["", pytest.param("1", marks=RELEASE)])
@pytest.mark.filterwarnings("ignore:Bots are not confined")
def test_an_entry_imports_the_list_and_its_own_and_nothing_else(arena, api, monkeypatch, spawn):
    monkeypatch.setenv("ARENA_SPAWN", spawn)
    api.init_contest(**QUICK, package="mdurl", allow_unconfined=True)
    arena.write("pickled/bot.py", f"import pickle\npickle.load(open('m.pkl', 'rb'))\n{PLAIN}")
    (arena.folder / "pickled/m.pkl").write_bytes(pickle.dumps(Version("1")))
    arena.write("own/bot.py", f"import mdurl, rich\nassert rich.IS_MINE\n{PLAIN}")
    arena.write("own/rich.py", "IS_MINE = True")
    arena.write("absent.py", f"import torch\n{PLAIN}")
    arena.bot("lazy.py", "import torch")
    arena.bot("loaded.py", "import librt")  # which the engine has imported already
    arena.bot("roundabout.py", "import importlib\nimportlib.import_module('rich.text')")
    arena.bot("alone.py", "import my_helpers")
    paths = "own", "pickled", "absent.py", "lazy.py", "loaded.py", "roundabout.py", "alone.py"
    own, *others = api.submit([arena.folder / each for each in paths]).entries
    assert own.status == "accepted", own.remark
    modules = "packaging", "torch", "torch", "librt", "rich", "my_helpers"
    for entry, module in zip(others, modules, strict=True):
        assert entry.status == "rejected"
        assert f"{module} {UNLISTED}" in entry.remark
        assert "arena, numpy and mdurl" in entry.remark
        assert ("folder" in entry.remark) == (module == "my_helpers")
    assert "(lazy.py, line 5)" in others[2].remark


def test_with_no_list_a_missing_library_is_not_taken_for_a_module_of_ones_own(arena):
    said = arena.refuses(*AT_HOME, arena.write("a.py", f"import keras\n{PLAIN}"), status=1)
    assert "The library keras is not installed here" in said
    assert "folder" not in said


@confined
def test_a_refusal_that_a_library_wraps_is_still_explained(arena):
    act = "import os\ntry:\n    os.fork()\nexcept OSError:\n    raise RuntimeError('no compiler')"
    check = arena.json(*AT_HOME, arena.bot("a.py", act), status=1)
    assert "cannot start other processes" in check["failure"]["reason"]


def test_the_kit_holds_a_bot_to_the_sites_list_size_and_versions(arena, api):
    api.init_contest(**QUICK, package="numpy", entry_size=1)
    api.kit(arena.folder / "kit")
    assert UNLISTED in arena.refuses(*AT_HOME, arena.write("kit/a.py", "import rich"), status=1)
    arena.write("kit/large/bot.py", f"open('model.bin')\n{PLAIN}")
    (arena.folder / "kit/large/model.bin").write_bytes(bytes(2 << 20))
    assert "limit of 1 MB" in arena.refuses(*AT_HOME, "kit/large", status=1)
    assert "limit of 1 MB" in api.submit(arena.folder / "kit/large").entries[0].remark

    terms = arena.folder / "kit/arena-contest.toml"
    text = terms.read_text("utf-8").replace(version("numpy"), "1.0")
    terms.write_text(text.replace("imports = [", "imports = ['keras',"), "utf-8")
    arena.write("kit/b/bot.py", bot_source("import keras"))
    arena.write("kit/b/requirements.txt", "numpy>=2")
    check = arena.json(*AT_HOME, "kit/b", status=1)
    assert "pip install -r requirements.txt" in check["failure"]["reason"]
    assert "numpy 1.0 (for >=2)" in check["remarks"][0]
    assert f"The site has numpy 1.0 (here {version('numpy')})" in check["remarks"][1]
    terms.write_text(text.replace("entry_size = 1", "entry_size = []"), "utf-8")
    assert "Fetch the kit again" in arena.refuses(*AT_HOME, "kit/b", status=1)


def test_a_contest_and_a_kit_from_before_there_were_lists_bar_no_library(arena, api):
    api.init_contest(**QUICK)
    for table, column in ("contest", "settings"), ("tournament", "sandbox"):
        keys = "'$.packages', '$.imports', '$.entry_size'"
        arena.sql(f"UPDATE {table} SET {column} = json_remove({column}, {keys})")
    ladder = ladder_of(arena)
    contest = api.set_contest(package="packaging")
    assert (contest.any_package, contest.entry_size, ladder_of(arena)) == (True, 20, ladder)
    api.kit(arena.folder / "kit")
    terms = arena.folder / "kit/arena-contest.toml"
    assert "imports" not in tomllib.loads(terms.read_text("utf-8"))["entries"]
    terms.write_text(terms.read_text("utf-8").partition("[entries]")[0], "utf-8")
    bot = arena.bot("kit/a.py", f"import mdurl{MOVE}")
    assert api.submit(bot).entries[0].status == "accepted"
    assert arena.json(*AT_HOME, bot)["ok"]


@pytest.mark.release
@pytest.mark.external
def test_workers_and_the_final_keep_to_the_list(arena, api):
    api.init_contest(**QUICK, deadline="now")
    api.submit(arena.bot("ada.py", WITHOUT))
    assert forfeits(api.play_final(deals=1, workers=2)) == 0
    api.set_contest(package="mdurl")
    assert forfeits(api.play_final(deals=1, workers=2)) == 2


def test_a_tournament_keeps_the_list_that_it_began_with(arena, api):
    api.init_contest(**QUICK)
    api.submit(arena.bot("ada.py", WITHOUT))
    quickly = {"submitted": True, "deals": 1, "workers": 1, "adjust_luck": False}
    api.run_tournament("random", name="before", **quickly)
    api.set_contest(package="mdurl")
    assert forfeits(api.extend("before", 1, workers=1)) == 0
    assert forfeits(api.run_tournament("random", **quickly)) == 2


def test_no_entry_is_blamed_where_a_promised_library_is_missing(arena, api):
    api.init_contest(**QUICK)
    packages = json.dumps(["numpy", "since-removed"])
    arena.sql(f"UPDATE contest SET settings = json_set(settings, '$.packages', json('{packages}'))")
    with pytest.raises(ArenaError, match="since-removed is not installed on the machine"):
        api.submit(arena.bot("ada.py"))
    assert api.contest().packages[0].version is None
    assert named(api.set_contest(drop_package="since_removed")) == ["numpy"]


FREEZE = "".join(f"other-{number}==1.0\r\n" for number in range(100)) + "torch==2.1+cpu\r\n"
HASHED = "numpy==2.0 \\\n  --hash=sha256:ab \\\n  --hash=sha256:cd\n    # via torch\n"


@pytest.mark.parametrize(
    ("saved", "said"),
    [
        (b"", None),
        (b"NumPy>=1  # arrays\nsklearn\nscikit_learn[alldeps]\nacademia-arena==0.2.0", None),
        (b"-i https://example.org/simple\n--pre\n-r requirements.txt\n" + HASHED.encode(), None),
        (b"torch; python_version < '3'\nnumpy @ file:///C:/build/numpy", None),
        (b"-e git+https://example.org/a.git@1#egg=academia_arena", None),
        (FREEZE.encode("utf-16"), "them: torch, other-0, other-1, other-2, other-3 and 96 more."),
        (b"numpy\r\n" + "torch\r\n".encode("utf-16-le"), "them: torch."),
        ("# café\ntorch".encode("cp1252"), "them: torch."),
        ("torch; python_version > '3'".encode("utf-8-sig"), "them: torch."),
        (b"-r more.txt", "them: jax."),
        (b"./wheels/my_lib-1.0-py3-none-any.whl", "them: my-lib."),
        (b"numpy<2", "numpy 2.0 (for <2)."),
        (b"-e .\n-r ../../outside.txt", "passed over: '-e .' and '-r ../../outside.txt'."),
        (b"git+https://me:secret@example.org/a", "passed over: 'git+https://example.org/a'."),
        (b"\x1b[2Jpip install it", r"passed over: '\x1b[2Jpip install it'."),
        (b"a\n" * 50_000, "all of requirements.txt, for its length"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_requirements_are_read_as_people_save_them(arena, saved, said):
    arena.write("ada/bot.py", PLAIN)
    arena.write("ada/more.txt", "jax")
    (arena.folder / "ada/requirements.txt").write_bytes(saved)
    bot = Loader().find(parse_spec(str(arena.folder / "ada")))
    remark = remark_on_requirements(bot, {"numpy": "2.0", "scikit-learn": "1.5"})
    assert remark is None if said is None else said in remark


def test_requirements_sink_no_bot_and_are_answered_each_time(arena, api):
    api.init_contest(**QUICK)
    arena.write("ada/bot.py", PLAIN)
    (arena.folder / "ada/requirements.txt").write_bytes(f"rich\n{FREEZE}".encode("utf-16"))
    for status in "accepted", "unchanged":
        (entry,) = api.submit(arena.folder / "ada").entries
        assert entry.status == status
        assert "libraries, so the bot cannot import them: torch, rich" in entry.remark


@confined
@pytest.mark.parametrize("lessons", [1, pytest.param(40, marks=RELEASE)])
def test_an_onnx_model_plays_confined_under_the_usual_limits(arena, api, monkeypatch, lessons):
    folder = shutil.copytree(ROOT / "examples/onnx", arena.folder / "learned")
    monkeypatch.setattr(sys, "argv", ["learn.py", str(lessons)])
    runpy.run_path(str(folder / "learn.py"))
    rules = QUICK if lessons == 1 else {}
    api.init_contest(**rules, package="onnxruntime", no_builtins=True)
    (entry,) = api.submit(folder).entries
    assert entry.status == "accepted", entry.remark
    assert "requirements" not in (entry.remark or "")
    if lessons > 1:
        best = arena.run("random", "--submitted", "--deals", 20)["standings"][0]
        assert (best["bot"], best["forfeits"]) == ("learned", 0)
