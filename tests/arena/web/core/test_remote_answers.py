"""What `--to` makes of a site that is old, broken or ill-meaning. The site is a stand-in."""

import gzip
import json
import logging
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from arena import Arena
from arena.service.files import zipped

TOKEN = "a-token-that-nobody-may-see"
ESCAPE = "\x1b]0;owned\x07\x1b[2J"
COMMANDS = [
    ("contest", "ladder"),
    ("contest", "kit"),
    ("bot", "show"),
    ("replay", 1),
    ("review", "last"),
    ("bot", "debug", "bot.py"),
    ("bot", "submit", "bot.py"),
]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.removeprefix("/api/v1/").partition("?")[0]
        site.asked.append((path, self.headers.get("Authorization")))
        status, body, headers = site.answers.get(path, site.usual)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *words):
        pass


def answer(body, status=200, **headers):
    raw = body if isinstance(body, bytes) else json.dumps(body).encode()
    return status, raw, {name.replace("_", "-"): value for name, value in headers.items()}


class StandIn(ThreadingHTTPServer):
    def __init__(self, arena):
        super().__init__(("127.0.0.1", 0), Handler)
        self.arena, self.url = arena, f"http://127.0.0.1:{self.server_port}"
        self.asked, self.answers = [], {}
        self.usual = answer({"detail": "There is nothing at this address."}, 404)

    def handle_error(self, *request):
        """The client leaves in the middle of an answer that is too long."""

    def run(self, *words, status=0):
        env = {"ARENA_TOKEN": TOKEN, "NO_PROXY": "127.0.0.1"}
        done = self.arena(*words, "--to", self.url, env=env, status=status)
        said = done.stdout + done.stderr
        assert TOKEN not in said
        assert not set(said) & set("\x1b\x07")
        return said


@pytest.fixture
def site(arena):
    arena.bot("bot.py")
    with StandIn(arena) as server:
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    with Arena(tmp_path_factory.mktemp("host") / "host.db") as host:
        played = host.match(["heuristic", "random"], set={"turn_cap": 2}, seed=1).to_dict()
    limits = {"move_time": 1, "reserve": 0, "memory": 1024, "start_time": 10}
    return played | limits | {"output": {}, "bot_seeds": {"0": 1, "1": 2}, "added_later": 1}


def test_an_older_site_gets_a_sentence(site, game):
    for words in COMMANDS:
        assert "may run an older release" in site.run(*words, status=1)
    site.answers["games/1"] = answer({key: game[key] for key in game.keys() - {"move_time"}})
    assert "may run an older release" in site.run("replay", 1, status=1)


def test_no_redirect_is_followed_and_the_token_goes_only_where_it_is_needed(site, caplog):
    caplog.set_level(logging.DEBUG)
    site.usual = answer(b"", 307, Location=f"{site.url}/api/v1/elsewhere")
    for words in COMMANDS:
        assert "has moved" in site.run(*words, status=2)
    tokens = dict(site.asked)
    assert "elsewhere" not in tokens
    assert [tokens[path] for path in ("ladder", "kit", "entry")] == [None, None, f"Bearer {TOKEN}"]
    assert TOKEN not in caplog.text


@pytest.mark.parametrize(
    ("usual", "sentence"),
    [
        (answer({"detail": f"{ESCAPE} {TOKEN} {'long ' * 9000}"}, 503), "ARENA_TOKEN long"),
        (answer(b"<html>Bad gateway</html>", 502), "answered 502 Bad Gateway"),
        (answer(b"<html>Sign in to the wi-fi</html>"), "127.0.0.1"),
        (answer(b"[" * 100_000), "127.0.0.1"),
        (answer({"games": 3, "ratings": [1]}), "127.0.0.1"),
        (answer(b"not packed", Content_Encoding="gzip"), "127.0.0.1"),
    ],
    ids=["refusal", "proxy", "page", "deep", "shape", "packing"],
)
def test_a_senseless_answer_gets_one_short_sentence(site, usual, sentence):
    site.usual = usual
    for words in COMMANDS:
        said = site.run(*words, status=1)
        assert sentence in said
        assert len(said) < 700


def test_an_answer_is_bounded_even_if_it_is_packed(site):
    large = bytes(3 << 20)
    for site.usual in answer(large), answer(gzip.compress(large), Content_Encoding="gzip"):
        assert "larger than 2 MB" in site.run("replay", 1, status=1)


def test_a_kit_cannot_write_outside_its_folder(arena, site):
    names = ["../out.py", str(arena.folder / "out.py"), "..\\out.py", "C:out.py", "a/b.py"]
    kits = [{name: b""} for name in (*names, ".bashrc", "..", "NUL.txt", f"{ESCAPE}.py")]
    kits += [{"large.py": bytes(9 << 20)}, {f"{number}.py": b"" for number in range(101)}]
    for kit in kits:
        site.answers["kit"] = answer(zipped({"bot.py": b""} | kit))
        assert "was not written" in site.run("contest", "kit", "--out", "kit", status=1)
        assert [path.name for path in arena.folder.iterdir()] == ["bot.py"]
    site.answers["kit"] = answer(zipped({"bot.py": b"open('ran', 'w')"}))
    mine = arena.write("mine.py", "my own work")
    (arena.folder / "kit").mkdir()
    (arena.folder / "kit/bot.py").hardlink_to(mine)
    site.run("contest", "kit", "--out", "kit", "--force")
    assert mine.read_text() == "my own work"
    assert not (arena.folder / "ran").exists()


def test_a_games_text_stays_text(site, game):
    words = {
        "bots": [ESCAPE, "[bold]"],
        "notes": {"0": ESCAPE},
        "printed": [{"seat": 0, "move": 0, "text": ESCAPE}],
        "forfeits": [{"seat": 0, "reason": ESCAPE, "after": 0}],
    }
    site.answers["games/1"] = answer(game | words)
    assert "owned" in site.run("replay", 1)
    assert "owned" in site.run("review", 1, "--guesses", 10)
    assert "owned" in site.run("bot", "debug", "bot.py", 1)


def test_a_game_that_cannot_have_been_played_is_refused(site, game):
    faults = [
        {"game": "os:system"},
        {"rules_version": 999},
        {"options": {"turn_cap": -1, ESCAPE: 1}},
        {"cards": {ESCAPE: ESCAPE}},
        {"moves": [ESCAPE]},
        {"moves": []},
        {"deal": None},
        {"scores": [float("nan"), 1]},
        {"scores": []},
        {"bots": ["one"]},
        {"bot_seeds": {"7": 1}},
        {"printed": [{"seat": 9, "move": 0, "text": ""}]},
        {"memory": 10**30},
    ]
    for fault in faults:
        site.answers["games/1"] = answer(game | fault)
        assert "Error: " in site.run("replay", 1, status=1), fault


def with_escapes(value, key=None):
    """Return a document with an escape code in every text that may be any text."""
    if isinstance(value, dict):
        return {name: with_escapes(each, name) for name, each in value.items()}
    if isinstance(value, list):
        return list(map(with_escapes, value))
    is_free = isinstance(value, str) and key not in (
        "state",
        "status",
        "seating",
        "created",
        "outcome",
    )
    return f"{value}{ESCAPE}" if is_free else value


def test_the_text_of_a_ladder_and_an_entry_stays_text(site, api):
    api.init_contest(house_bot="heuristic")
    ladder = with_escapes(api.ladder().to_dict() | {"seed": "1"})
    caption = {"pool_title": ESCAPE, "is_adjusted": False, "goal": ESCAPE, "is_open_ended": False}
    site.answers["captions"] = answer({"ladder": caption, "final": None})
    site.answers["ladder"] = answer(ladder)
    assert "owned" in site.run("contest", "ladder")
    site.answers["ladder"] = answer(ladder | {"seating": "sofa"})
    site.run("contest", "ladder", status=1)

    version = {"version": 1, "hash": "", "created": "2027-01-01", "files": [""], "late": False}
    played = {"id": 1, "seat": 0, "version": 1, "is_final": False, "outcome": "forfeited"}
    played |= {"bots": ["", ""], "scores": [0, 1], "forfeit": None}
    played["forfeits"] = [{"seat": 0, "reason": "", "after": 0}]
    rating = ladder | ladder["standings"][0] | {"version": 1}
    rating["head_to_head"] = {ESCAPE: {"games": 1, "mean_score": 1}}
    entry = dict.fromkeys(
        ["name", "author", "status", "rejection", "team", "alias", "pool_title"], ""
    )
    entry |= {"version": 1, "chosen": 1, "versions": [version], "withdrawn": [], "members": [""]}
    entry |= {"ratings": [rating], "history": [], "outputs": [{"id": 1, "output": ""}]}
    entry |= {"games": [played], "forfeited_games": [played]}
    site.answers["entry"] = answer(with_escapes(entry))
    assert "owned" in site.run("bot", "show")
    for fault in {"versions": [version | {"created": ""}]}, {"games": [played | {"scores": []}]}:
        site.answers["entry"] = answer(entry | fault)
        site.run("bot", "show", status=1)


def test_an_address_with_a_password_or_a_query_is_refused_unprinted(arena, site):
    place = site.url.removeprefix("http://")
    for to in (
        "",
        place,
        f"http://ada:{TOKEN}@{place}",
        f"{site.url}/?token={TOKEN}",
        f"{site.url}/\0",
    ):
        refusal = arena.refuses("contest", "ladder", "--to", to)
        assert "Write --to as" in refusal
        assert TOKEN not in refusal
    assert site.asked == []


@pytest.mark.release
def test_no_command_waits_for_the_databases_libraries(arena, site, game):
    site.answers["games/1"] = answer(game)
    env = {"ARENA_TOKEN": TOKEN, "NO_PROXY": "127.0.0.1", "PYTHONPROFILEIMPORTTIME": "1"}
    for words in COMMANDS:
        imports = arena.start(*words, "--to", site.url, env=env).communicate()[1]
        assert "httpx2" in imports
        assert "sqlalchemy" not in imports, words
