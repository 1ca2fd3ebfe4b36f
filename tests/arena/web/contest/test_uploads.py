"""Uploads: what is refused at once, and what becomes of the rest."""

import io
import socket
import zipfile
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from arena import Arena
from arena.service.contest.entries import confinement
from tests.arena.web.contests import BROKEN, PASSIVE, STARTER, Member
from tests.arena.web.visitors import Site, words
from tests.command import bot_source, is_alive, wait_until

pytestmark = pytest.mark.slow
MULTIPART = "multipart/form-data; boundary=b"
FILE_PART = '--b\r\nContent-Disposition: form-data; name="file"; filename="a.py"\r\n\r\n'


def zipped(**files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, source in files.items():
            archive.writestr(f"{name}.py", source)
    return packed.getvalue()


def test_a_broken_bot_is_told_its_own_file_and_line_and_the_last_good_one_plays_on(host):
    ada = host(paused=True)("ada").sign_in()
    assert ada.enter(STARTER, "../../first.py")["version"] == 1
    helper = "def choose(moves):\n    return moves[99]\n"
    main = "import helper\n" + bot_source("return helper.choose(view.moves)")
    faults = {
        "mine.py": (BROKEN, "ZeroDivisionError: division by zero (mine.py, line 5)"),
        "typo.py": ("x = 1\ndef (:\n", "(typo.py, line 2)"),
        "rude.py": (bot_source("return 'win'"), "(rude.py, line 4)"),
        "two.zip": (zipped(bot=main, helper=helper), "(helper.py, line 2)"),
        "bomb.zip": (zipped(bot=" " * 30_000_000), "past the limit of 20 MB"),
        "fake.zip": ("no zip", "not a zip"),
    }
    for file, (source, reason) in faults.items():
        verdict = ada.enter(source, file)
        assert verdict["status"] == "rejected", verdict
        assert reason in verdict["reason"]
        assert "arena-" not in verdict["reason"], "a path of the server's"
    assert words(ada.get("/uploads/2").text.partition("<mark>")[2]).startswith("5 return 1 / 0")
    assert ada.row()["version"] == 1
    assert ada.get("/api/v1/submissions/2/source").text == BROKEN
    again = ada.enter(STARTER)
    assert again["version"] == 1
    assert again["reason"] == "It is unchanged."
    pasted = ada.post("/uploads", data={"code": f"```python\r\n{PASSIVE}```\r\n"})
    ada.site.check_uploads()
    assert "Accepted, as version 2" in ada.get(f"{pasted.url.path}/verdict").text


def test_what_is_past_its_size_rate_or_deadline_is_refused_with_the_reason(api, host):
    ada = host(paused=True, uploads_a_day=3)("ada")
    refusals = [
        ("notes.ipynb", "{}", 400, "a .py file or a .zip"),
        ("bot.py", " \n", 400, "is empty"),
        ("b" * 300 + ".py", STARTER, 400, "shorter"),
        ("bot.py", "#" * (5 << 20) + "#", 413, "limit of 5 MB"),
        ("bot.zip", "#" * (21 << 20), 413, "limit of 20 MB. Leave out any virtual"),
    ]
    for file, source, status, reason in refusals:
        refused = ada.send_file(source, file)
        assert refused.status_code == status, file
        assert reason in refused.json()["detail"], file
    unannounced = iter([FILE_PART.encode(), *[b"#" * (1 << 20)] * 22])
    headers = {"Content-Type": MULTIPART}
    assert "20 MB" in ada.post("/api/v1/submissions", headers=headers, content=unannounced).text
    with ThreadPoolExecutor(6) as threads:
        sent = list(threads.map(ada.send_file, [STARTER] * 6))
    assert sorted(each.status_code for each in sent) == [200] * 3 + [429] * 3
    assert "3 uploads in 24 hours. You can upload again after" in ada.send_file(STARTER).text
    api.set_contest(uploads_a_day=9, deadline="2020-07-01 17:00 Europe/London")
    assert "passed on 1 Jul 2020, 17:00 BST" in ada.send_file(STARTER).text
    assert {ada.verdict(each)["version"] for each in ada.read("submissions")["submissions"]} == {1}


def test_a_refusal_does_not_wait_for_the_file_and_a_slow_file_cannot_outlast_the_deadline(
    api, host
):
    member = host(paused=True)
    ada, body = member("ada"), f"{FILE_PART}{STARTER}\r\n--b--\r\n"

    def begin(authorization):
        line = socket.create_connection(("127.0.0.1", member.site.port), timeout=30)
        head = [
            "POST /api/v1/submissions HTTP/1.1\r\nHost: here\r\nExpect: 100-continue",
            f"Authorization: {authorization}\r\nContent-Length: {len(body)}",
            f"Content-Type: {MULTIPART}\r\n\r\n",
        ]
        line.sendall("\r\n".join(head).encode())
        return member.site.running.enter_context(line)

    assert begin("Bearer wrong").recv(99).startswith(b"HTTP/1.1 401")
    slow = begin(ada.headers["Authorization"])
    assert slow.recv(99).startswith(b"HTTP/1.1 100")
    api.set_contest(deadline="2020-01-01T00:00Z")
    slow.sendall(body.encode())
    assert slow.recv(99).startswith(b"HTTP/1.1 403")
    assert begin(ada.headers["Authorization"]).recv(99).startswith(b"HTTP/1.1 403")


@pytest.mark.usefixtures("live_ladder")
def test_one_students_slow_uploads_hold_up_nobody_elses_check(host):
    member = host(paused=True, start_time=60)
    eager, bob = member("eager"), member("bob")
    for number in range(4):
        eager.send_file(f"import time\ntime.sleep(50)  # {number}\n{PASSIVE}").raise_for_status()
    assert bob.enter(PASSIVE)["status"] == "accepted"
    assert {each["status"] for each in eager.read("submissions")["submissions"]} == {"checking"}


@pytest.mark.usefixtures("live_ladder")
def test_an_acknowledged_upload_survives_kill_9_and_no_process_outlives_the_site(
    arena, either_database, serve
):
    with Arena(arena.db) as api:
        api.init_contest(house_bot="heuristic")
        invitations = [api.add_user(name) for name in ("ada", "bob")]
    server = arena.start("serve", "--port", 0)
    site = Site(arena)
    site.url = server.stdout.readline().split()[1]
    ada, bob = (Member(site, each) for each in invitations)
    ada.enter(STARTER)
    ada.wait_for_games()
    upload = bob.send_file(f"import time\ntime.sleep(0.3)\n{PASSIVE}").json()
    family = psutil.Process(server.pid).children(recursive=True)
    server.kill()
    assert family
    wait_until(lambda: not any(map(is_alive, family)))
    assert arena.sql("SELECT status FROM upload ORDER BY id") == [("accepted",), ("checking",)]
    bob = Member(serve(), invitations[1])
    assert bob.verdict(upload)["version"] == 1
    bob.wait_for_games()
    sizes = arena.sql("SELECT DISTINCT count(*) FROM game GROUP BY deal")
    assert sizes == [(2,)], "each deal is stored whole, and is played once"


@pytest.mark.filterwarnings("ignore:Bots are not confined")
def test_where_entries_cannot_be_confined_uploads_need_the_organisers_word(api, host, monkeypatch):
    monkeypatch.setenv("ARENA_SPAWN", "1")
    monkeypatch.setattr(confinement, "confinement_gaps", confinement.confinement_gaps.__wrapped__)
    ada = host()("ada")
    refused = ada.send_file(STARTER)
    assert refused.status_code == 409
    assert "--allow-unconfined" in refused.text
    api.set_contest(allow_unconfined=True)
    assert ada.enter(STARTER)["status"] == "accepted"
    ada.wait_for_games()


@pytest.mark.usefixtures("live_ladder")
def test_the_command_uploads_a_file_or_a_folder_and_reports_as_it_does_at_home(arena, host):
    member = host(paused=True)
    token, url = member("ada").headers["Authorization"][7:], member.site.url
    env = {"ARENA_TOKEN": token, "NO_PROXY": "127.0.0.1"}
    arena.write("bad.py", bot_source("print('so far')\nreturn 1 / 0"))
    arena.write("mine/bot.py", STARTER)
    said = arena("bot", "submit", "bad.py", "--to", url, env=env, status=1).stdout
    assert said.startswith("rejected  ada from bad.py: In a trial game it raised ZeroDivisionError")
    assert "\n  so far\n  Traceback" in said
    (entry,) = arena.json("bot", "submit", "mine", "--to", f"{url}/", env=env)["entries"]
    assert entry["name"] == "ada"
    assert entry["status"] == "accepted"
    assert entry["version"] == 1
    mistakes = [
        (["--to", url], {"ARENA_TOKEN": ""}, 2, "Put your token in ARENA_TOKEN"),
        (["--to", url], {"ARENA_TOKEN": "wrong"}, 1, "present token"),
        (["--to", url, "--move-time", 9], {}, 2, "Leave --move-time out"),
        (["--to", "cup.example.org"], {}, 2, "Write --to as"),
        (["--to", f"{url}/ladder"], {}, 1, "answered 404"),
    ]
    for flags, changes, status, sentence in mistakes:
        done = arena("bot", "submit", "mine", *flags, env=env | changes, status=status)
        assert sentence in done.stderr
    member.site.stop()
    assert "Cannot reach" in arena("bot", "submit", "mine", "--to", url, env=env, status=1).stderr
