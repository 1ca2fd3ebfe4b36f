"""What an entry is: the bot that is found in a folder or a zip, and what it takes along."""

import gzip
import hashlib
import io
import pickle
import random
import stat
import struct
import warnings
import zipfile
import zlib

import pytest

from arena import ArenaError, load_bot
from arena.starters import python_starter
from arena.starters.languages import OTHERS, starter_files
from bots.loading.bundle import freeze, packed, select_from, thaw
from bots.loading.manifest import LAYOUT, manifest_of
from engine.errors import ArenaWarning

pytestmark = pytest.mark.filterwarnings("ignore::engine.errors.ArenaWarning")
LINK = object()
MEGABYTE = 1 << 20


def bot(top=""):
    act = "class Mine(Bot):\n    def act(self, view):\n        return view.moves[0]\n"
    return f"from arena import Bot\n{top}\n{act}"


def zip_of(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            if data is LINK:
                name = zipfile.ZipInfo(name)
                name.external_attr = (stat.S_IFLNK | 0o777) << 16
            archive.writestr(name, "/etc/hosts" if data is LINK else data)
    return file.getvalue()


@pytest.fixture
def zipped(tmp_path):
    def zipped(files):
        (tmp_path / "ada.zip").write_bytes(zip_of(files))
        return tmp_path / "ada.zip"

    return zipped


def in_folder(top, files):
    for name, data in files.items():
        path = top / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if data is LINK:
            path.symlink_to("nowhere")
        else:
            path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return top


GOOD = [
    {"bot.py": bot()},
    {"agent.py": bot("import helper\nopen('w.json')"), "helper.py": "", "w.json": "1"},
    {"src/bot.py": bot("open('data/x.csv')"), "data/x.csv": "1", "requirements.txt": "numpy"},
    {"src/bot.py": bot("open('../data/x.csv')"), "data/x.csv": "1"},
    {"bot.toml": 'file = "a/main.py"', "a/main.py": bot("from b import c"), "a/b/c.py": ""},
    {"bot.toml": 'model = "m"\nprompt = "plan.md"', "plan.md": "Win."},
    {
        "bot.toml": 'command = ["node", "bot.js"]',
        "bot.js": "require('left-pad')",
        "node_modules/left-pad/index.js": "",
    },
    {
        "bot.toml": 'command = ["./bot"]\nbuild = ["rustc", "src/main.rs", "-o", "bot"]',
        "src/main.rs": "mod search;",
        "src/search.rs": "",
    },
]
OUR_SOURCE = ["pyproject.toml", "Makefile", "benchmarks/rival.py", "build/lib/bots/rival.py"]
OUR_SOURCE += [f"{package}/rival.py" for package in ("arena", "bots", "engine", "tournaments")]
STRAYS = [
    {"README.md": "Mine", "LICENSE": "", "notes.txt": ""},
    {"Report (final).pdf": bytes(2 * MEGABYTE), "~$report.docx": ""},
    {"Scherm\u00adafbeelding om 09.15.png": "", "Screenshot 9:41.png": "", "demo.mp4": ""},
    {"train.py": bot("import torch"), "experiments.ipynb": "{}", "run.log": ""},
    {"tests/test_bot.py": bot("import bot"), "tests/w.json": "2", "conftest.py": ""},
    {"old/bot.py": bot("# older"), "bot - Copy.py": bot("# a copy"), "bot.py.bak": ""},
    {"examples/js/bot.toml": 'command = ["node"]', "docs/conf.py": ""},
    {"py311/pyvenv.cfg": "", "py311/lib/x/bot.py": bot(), "py311/bin/python": LINK},
    {"ml/conda-meta/history": "", "ml/python.exe": bytes(2 * MEGABYTE), "ml/Lib/os.py": ""},
    {"node_modules/unused/index.js": "", "node_modules/unused/bot.py": ""},
    {".git/HEAD": "", ".env": "KEY=1", "__pycache__/bot.pyc": "", "__MACOSX/._bot.py": ""},
    {"arena.db": bytes(2 * MEGABYTE), "pyproject.toml": "", "uv.lock": ""},
    {"backup.zip": zip_of({"bot.py": bot("# earlier")})},
    {"shortcut": LINK, "odd\x07name": ""},
    {"arena-contest.toml": "", "README.txt": ""} | {f"ours/{name}": bot() for name in OUR_SOURCE},
    {"test.py": "", "setup.py": "import setuptools"},
]
OUTSIDE = [{"results.csv": "1"}, {"plots/elo.json": "{}"}, {"plot.py": "import matplotlib"}]
WRAPPINGS = ["hw 1", "final: v2", "data", "src", "Ада", "x" * 120]


@pytest.mark.parametrize("seed", range(40))
def test_strays_and_wrappings_leave_the_very_same_bytes(tmp_path, zipped, seed):
    """An entry's identity is a hash of these bytes. Strays are past its limit of size, too."""
    rng = random.Random(seed)
    files = GOOD[seed % len(GOOD)]
    clean = freeze(zipped(files))
    assert files.keys() == thaw(clean).keys() - {LAYOUT}
    for depth in range(rng.randint(1, 3)):
        for stray in rng.sample(STRAYS, 4) + rng.sample(OUTSIDE, min(depth, 1)):
            files = stray | files
        wrapping = rng.choice(WRAPPINGS)
        files = {f"{wrapping}/{name}": data for name, data in files.items()}
        if rng.random() < 0.3:
            files = {"hand-in.zip": zip_of(files), "report.pdf": ""}
    if rng.random() < 0.3:
        files = {f"test/{name}": data for name, data in files.items()}
    path = in_folder(tmp_path / "ada", files) if seed % 3 == 0 else zipped(files)
    frozen = freeze(path, MEGABYTE)
    assert dict(thaw(frozen)) == dict(thaw(clean))
    assert frozen == clean
    assert freeze(zipped(dict(thaw(clean)))) == clean


def test_a_clean_entry_has_the_bytes_that_it_had_in_earlier_releases(zipped):
    digests = [hashlib.sha256(freeze(zipped(GOOD[n]))).hexdigest()[:8] for n in (0, 1, 2, 4, 5, 6)]
    assert digests == ["02b63560", "74047664", "23669983", "1c71bfaf", "82983862", "80e549b0"]


def test_a_stored_entry_starts_as_it_did_though_it_would_now_be_read_otherwise():
    files = {"train.py": bot(), "src/bot.py": bot(), "src/bot.toml": 'games = ["mmoist"]'}
    manifest = manifest_of(thaw(packed(files)))
    assert (manifest.file, manifest.folder, manifest.games) == ("train.py", "", None)


@pytest.mark.parametrize(
    ("code", "data"),
    [
        ("open('x.txt')", "hw/src/x.txt"),
        ("open('data/x.txt')", "hw/data/x.txt"),
        ("open('../data/x.txt')", "hw/data/x.txt"),
        ("open('src/x.txt')", "hw/src/x.txt"),
        ("open(os.path.join('..', 'data', 'x.txt'))", "hw/data/x.txt"),
        ("open(Path('data') / f'x-{1}.txt')", "hw/data/x-1.txt"),
        ("open(f'x-{1}.txt')", "hw/x-1.txt"),
        ("open(Path(__file__).parent.parent / 'data' / 'x.txt')", "hw/data/x.txt"),
        ("open(Path(__file__).parent / 'x.txt')", "hw/src/x.txt"),
        ("open('art/' + os.listdir('art')[0])", "hw/art/x.png"),
        ("open(next(Path('.').glob('*.png')))", "hw/src/x.png"),
        ("open('tests/README.md')", "hw/tests/README.md"),
        ("import src.helper", "hw/src/helper.py"),
        ("import shared", "hw/shared.py"),
        ("from . import helper", "hw/src/helper.py"),
        ("__import__('hel' + 'per')", "hw/src/helper.py"),
        ("from env import rules", "hw/src/env/rules.py"),
    ],
)
def test_what_a_bot_opens_is_there_however_it_says_so(zipped, code, data):
    files = {"hw/src/bot.py": bot(f"import os\nfrom pathlib import Path\n{code}"), data: ""}
    files |= {"hw/tests/test_bot.py": "", "hw/train.py": "raise SystemExit", "report.pdf": ""}
    with warnings.catch_warnings(action="ignore", category=ResourceWarning):
        assert type(load_bot(zipped(files))).__name__ == "Mine"


def test_an_isolated_bot_runs_in_the_folder_that_its_paths_lead_from(api, zipped):
    code = bot("import shared\nopen('../data/x').close()")
    files = {"src/bot.py": code, "src/shared.py": "", "src/bot.toml": "games = 'mmoist'"}
    (found,) = api.submit(zipped(files | {"data/x": ""})).entries
    assert found.status == "accepted", found.remark
    with pytest.raises(ArenaError, match="does not play open-science"):
        api.match(["ada"], game="open-science")


@pytest.mark.parametrize(
    ("files", "main"),
    [
        ({"agent.py": bot(), "rivals/bot.py": bot()}, "agent.py"),
        ({"agent.py": bot(), "train.py": bot()}, "agent.py"),
        ({"train.py": bot()}, "train.py"),
        ({"greedy.py": bot(), "src/bot.py": bot("import greedy")}, "src/bot.py"),
        ({"play.py": "from src.bot import Mine", "src/bot.py": bot()}, "bot.py"),
        ({"a.py": "from lib.base import Mine\nclass A(Mine): pass", "lib/base.py": bot()}, "a.py"),
        ({"src/agent.py": bot(), "tools/rival.py": bot()}, "agent.py"),
        ({"bot.py": bot(), "pyvenv.cfg": "", "lib/random.py": "", "bin/python": LINK}, "bot.py"),
        ({"bot.py": bot("import random\nrandom.seed()"), "random.py": bot()}, "bot.py"),
        ({"../ada/bot.py": bot()}, "bot.py"),
    ],
)
def test_the_bot_is_found(zipped, files, main):
    assert manifest_of(thaw(freeze(zipped(files)))).file == main


HEIR = "from {} import Mine as Parent\nclass Heir(Parent): pass"
STARTER = python_starter("mmoist")


def in_mine(files):
    return {f"mine/{name}": data for name, data in files.items()}


@pytest.mark.parametrize(
    ("files", "main"),
    [
        ({"eval_bot.py": bot(), "sparring/greedy.py": bot()}, "eval_bot.py"),
        ({"eval_bot.py": bot(), "greedy.py": bot()}, "greedy.py"),
        ({"eval_bot.py": bot(), "mine/bot.py": bot()}, "mine/bot.py"),
        ({"a.py": HEIR.format("lib.b"), "util.py": "", "lib/b.py": bot()}, "a.py"),
        ({"a.py": HEIR.format("base"), "base.py": bot()}, "a.py"),
        ({"variant.py": HEIR.format("agent"), "agent.py": bot()}, "agent.py"),
        ({"a.py": HEIR.format("base"), "b.py": HEIR.format("base"), "base.py": bot()}, "base.py"),
    ],
)
def test_where_another_bot_might_be_meant_the_start_is_told(zipped, files, main):
    selection = select_from(zipped(files), MEGABYTE)
    assert (selection.start, selection.is_a_guess) == (main, True)
    with pytest.warns(ArenaWarning, match=f"It starts from '{main}'"):
        frozen = freeze(zipped(files))
    assert freeze(zipped(dict(thaw(frozen)))) == frozen


@pytest.mark.parametrize(
    ("files", "main"),
    [
        ({"README.txt": "", "helper.py": ""}, None),
        ({"my_bot.py": bot()}, "my_bot.py"),
        ({"my_bot.py": "import bot\nclass Mine(bot.MyBot): pass"}, "my_bot.py"),
        ({"src/bot.py": bot()}, "src/bot.py"),
        ({"mine.zip": zip_of({"bot.py": bot()})}, "mine.zip/bot.py"),
        ({"bot.py": python_starter("open-science").encode(), "old/a.py": bot()}, "old/a.py"),
        (in_mine(starter_files(OTHERS[2])), "mine/bot.toml"),
        (
            starter_files(OTHERS[0]) | {"bot.js": "// mine"} | in_mine({"bot.py": STARTER}),
            "bot.toml",
        ),
        *(
            (starter_files(each, "mmoist") | in_mine({"a.py": bot()}), "mine/a.py")
            for each in OTHERS
        ),
    ],
)
def test_an_unchanged_starter_loses_to_any_other_bot(zipped, files, main):
    selection = select_from(zipped({"bot.py": STARTER.replace("\n", "\r\n")} | files), MEGABYTE)
    assert (selection.start, selection.is_a_guess) == (main, False)


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("from helper import *", ["helper.py"]),
        ("from helper \\\n import x", ["helper.py"]),
        ("from pack import *", ["pack/__init__.py"]),
        ("exec('import helper')", ["helper.py"]),
        ("import helper  # from wherever sys.path leads", ["lib/helper.py"]),
        ("import_module(f'opponents.{name}')", ["opponents/a.py"]),
        ("glob('runs/*/best.npy')", ["runs/best.npy", "runs/2_long_test/best.npy"]),
        ("open(f'runs/test_{n}/w.npy')", ["runs/w.npy", "runs/test_3/w.npy"]),
        ("open(f'{run}/w.npy')", ["long_test/w.npy"]),
        ("Path().rglob('*')", ["logs/run1/best.npy"]),
        ("open('''deck.html''')", ["deck.html"]),
    ],
)
def test_a_file_that_the_code_may_lead_to_is_kept(zipped, code, names):
    files = {"bot.py": bot(code)} | dict.fromkeys(names, "")
    assert thaw(freeze(zipped(files))).keys() == files.keys()


def test_a_module_that_is_only_hinted_at_brings_its_own_but_never_sinks_the_entry(zipped):
    files = {"bot.py": bot("net.train()"), "train.py": "import games", "w": ""}
    files["games.py"] = "open('games.log')"
    kept = thaw(freeze(zipped(files | {"games.log": bytes(2 * MEGABYTE)}), MEGABYTE))
    assert kept.keys() == files.keys()


def test_the_targets_that_cargo_is_told_of_are_kept(zipped):
    files = {"bot.toml": 'command = ["./bot"]\nbuild = ["cargo", "build"]', "src/main.rs": ""}
    files |= {"Cargo.toml": '[[example]]\nname = "demo"', "examples/demo.rs": ""}
    assert thaw(freeze(zipped(files | {"tests/it.rs": ""}))).keys() == files.keys()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"ada/bot.py": bot(), "bo/bot.py": bot()}, "Several files have bots"),
        ({"a.zip": zip_of({"bot.py": bot()}), "b.zip": zip_of({"bot.py": bot()})}, "Several"),
        ({"a.zip": "a rar, really", "report.pdf": ""}, "'a.zip' is not a zip"),
        ({"bot.py": bot("open('w')"), "w": LINK}, "is a link"),
        ({"bot.py": bot("open('at 9:41.txt')"), "at 9:41.txt": ""}, "has a colon"),
        ({"bot.py": bot("open('w')"), "w": "", "W": ""}, "same name"),
        ({"bot.py": bot("from engine import f"), "engine.py": "def f(): pass"}, "Rename it"),
        ({"bot.py": bot("open('w')"), "w": bytes(2 * MEGABYTE)}, "limit of 1 MB.* 'w' has 2.0 MB"),
    ],
)
def test_what_cannot_be_left_out_is_refused(zipped, files, cause):
    with pytest.raises(ArenaError, match=cause):
        freeze(zipped(files), MEGABYTE)


@pytest.mark.parametrize("save", [bytes, gzip.compress])
def test_a_module_that_only_a_pickle_imports_is_kept(zipped, save):
    model = save(pickle.dumps(random.Random).replace(b"random", b"layers"))
    files = {"bot.py": bot("import joblib\njoblib.load('m')"), "m": model, "layers.py": ""}
    assert "layers.py" in thaw(freeze(zipped(files)))


def test_data_that_nothing_names_is_kept_unless_it_is_too_much(zipped):
    code = bot("open('data/w'), f'b-{1}.jsonl', 'games'")
    files = {"bot.py": code, "data/w": "", "for-an-option.npz": ""}
    clean = freeze(zipped(files))
    assert thaw(clean).keys() == files.keys()
    with pytest.warns(ArenaWarning, match="Left out 'games.jsonl', to keep within the limit"):
        assert freeze(zipped(files | {"games.jsonl": bytes(2 * MEGABYTE)}), MEGABYTE) == clean
    many = {f"data/{number}.json": "" for number in range(1001)}
    assert thaw(freeze(zipped(files | many))).keys() == files.keys()


def test_what_a_build_makes_again_is_left_out(zipped):
    made = {
        "bot": b"\xcf\xfa\xed\xfe",
        "src/main.o": "",
        "target/debug/x.d": "",
        "o/CACHEDIR.TAG": "",
    }
    assert freeze(zipped(GOOD[-1] | made)) == freeze(zipped(GOOD[-1]))
    run = {"bot.toml": 'command = ["./target/release/bot"]', "target/release/bot": b"\x7fELF"}
    assert thaw(freeze(zipped(run | {"target/release/x.rlib": ""}))).keys() == run.keys()


def test_requirements_are_found_above_the_bots_folder(zipped):
    files = {"hw/src/bot.py": bot(), "hw/requirements.txt": "numpy"}
    assert thaw(freeze(zipped(files))).keys() == {"bot.py", "requirements.txt"}


def test_an_author_is_told_only_of_what_they_might_miss(zipped):
    files = {
        "p/bot.py": bot(),
        "p/v1.py": "",
        "scores.csv": "",
        "p/README.md": "",
        "p/tests/a.py": "",
    }
    assert select_from(zipped(files), MEGABYTE).remark() == (
        "Left out '../scores.csv', since the bot does not name it. "
        "Left out 'v1.py', since the bot does not import it."
    )


def test_a_name_in_a_code_page_is_read_from_the_unicode_path_field(zipped):
    name = "веса.json"
    raw = name.encode("cp866")
    member = zipfile.ZipInfo("Q" * len(raw))
    field = struct.pack("<BL", 1, zlib.crc32(raw)) + name.encode()
    member.extra = struct.pack("<HH", 0x7075, len(field)) + field
    path = zipped({"bot.py": bot(), member: "1"})
    path.write_bytes(path.read_bytes().replace(b"Q" * len(raw), raw))
    assert thaw(freeze(path))[name] == b"1"


def test_a_check_that_fails_says_which_modules_were_left_out(arena):
    in_folder(arena.folder / "ada", {"bot.py": bot("exec('import un' + 'seen')"), "unseen.py": ""})
    shown = arena("bot", "check", "ada", "--isolation", "none", status=1)
    assert "Left out 'unseen.py'" in shown.stderr
