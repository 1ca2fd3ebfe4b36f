"""`arena serve --llm`: a language model at the site's tables."""

import html
import re
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files

import httpx2
import pytest

from engine.errors import ArenaError, UsageError
from tests.arena.web.models import KEY, SECRET_PLAN, Hanging, offer, speaks
from tests.arena.web.visitors import Program, words
from tests.bots.llm.server import Scripted, fails, first_move, says
from tests.command import wait_until

SHARE = "share of the language model ran out"
ADDRESS = "network address's share"
BUDGET = "budget for the language model ran out"
FAILED = "server failed"
UNUSABLE = "answers could not be used"
DECK = files("engine.open_science") / "deck.toml"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("HOSTS_KEY", KEY)
    with Scripted() as scripted:
        scripted.key = KEY
        yield scripted


@pytest.fixture
def hanging(server):
    server.usual = Hanging()
    yield server.usual
    server.usual.released.set()


def sit(visitor, seats=("llm", "me"), game="mmoist"):
    """Return a program that keeps the visitor's cookie and address."""
    made = visitor.post("/api/v1/tables", json={"game": game, "seats": seats}).raise_for_status()
    program = Program(visitor.site, **made.json())
    program.client.cookies = visitor.cookies
    if address := visitor.headers.get("X-Forwarded-For"):
        program.client.headers["X-Forwarded-For"] = address
    return program


def notice_at(program):
    """Play until the model has left, and return why."""
    position = program.position()
    while not position["notice"]:
        position = program.step(position)
    return position["notice"]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"llm": "llm:model=tiny,base_url=URL"}, "give it a limit"),
        ({"llm": "llm:model=tiny,base_url=URL", "max_cost": 1}, "needs prices"),
        ({"llm": "llm:model=tiny,base_url=URL,price_in=0", "max_cost": 1}, "needs prices"),
        ({"llm": "heuristic", "max_calls": 5}, "takes a language model"),
        ({"max_calls": 5}, "limit the model in `llm`"),
        ({"llm": "llm:model=tiny,base_url=URL", "max_calls": 5}, "needs a key"),
        ({"llm": "llm:model=huge,base_url=URL,key_env=HOSTS_KEY", "max_calls": 5}, "no model"),
    ],
)
def test_the_site_does_not_start_with_a_model_that_is_unlimited_or_wrong(
    api, server, options, complaint
):
    if "llm" in options:
        options = options | {"llm": options["llm"].replace("URL", server.url)}
    with pytest.raises(ArenaError, match=complaint):
        api.serve(lambda _: pytest.fail("It serves."), port=0, **options)
    assert server.requests == []


def test_it_is_offered_by_its_name_and_tells_visitors_nothing_else(serve, server, caplog):
    server.usual = speaks("I need Data.")
    site = serve(model=offer(server, "memory=on"))
    ada = site.visitor()
    front = ada.get("/").text
    assert "Play against tiny" in words(front)
    assert "Play with tiny" in words(front)
    assert front.count('<option value="llm">') == 2
    spec = f"llm:model=tiny,base_url={server.url}"
    assert ada.post("/tables", data={"game": "mmoist", "others": spec}).status_code == 400
    for others in ("llm", "Tiny"):
        deck = {"deck": ("mine.toml", DECK.read_bytes())}
        refused = ada.post("/tables", data={"game": "open-science", "others": others}, files=deck)
        assert (refused.status_code, "only with the usual deck" in refused.text) == (400, True)

    code = ada.deal("open-science", "Tiny", size=2, preset="heroic")
    tab = ada.socket(code).on_turn()
    while not any("I need Data." in text for *_, text in tab.log):
        tab.move().on_turn()
    server.usual = fails(500, f"The disk is on fire, {KEY}")
    while not tab.frame["departure"]:
        tab.move().on_turn()
    assert FAILED in tab.frame["departure"]
    assert "unrated" in tab.frame["departure"]
    calls = len(server.requests)
    left = tab.frame["departure"].removesuffix(" This game is unrated.")
    for _ in range(2):
        number = tab.frame["number"]
        tab.send("undo")
        tab.until(lambda tab, before=number: tab.frame["number"] < before).on_turn()
    assert tab.frame["departure"].startswith(f"{left} Moves were then taken back")
    while not (reasons := [text for _, kind, text in tab.log if kind == "says"]):
        tab.move().on_turn()
    assert reasons[0].startswith("heuristic, for tiny: “")
    ada.post(f"/t/{code}/resign")

    pages = {end: ada.get(f"/t/{code}{end}").text for end in ("", "/result", "/replay", "/next")}
    assert tab.frame["departure"] in words(pages["/result"])
    assert FAILED in pages["/replay"]
    assert "heuristic, for tiny: " in pages["/replay"]
    shown = " ".join([front, *pages.values(), ada.get("/me").text, str(tab.log), str(tab.frame)])
    for secret in (server.url, "HOSTS_KEY", KEY, "on fire", SECRET_PLAN):
        assert secret not in shown
    assert "on fire" in caplog.text
    assert KEY not in caplog.text
    assert len(server.requests) == calls

    server.usual = speaks("Here again.")
    again = ada.post(f"/t/{code}/again").url.path.removeprefix("/t/")
    tab = ada.socket(again).on_turn()
    while not any("tiny: “Here again.”" in text for *_, text in tab.log):
        tab.move().on_turn()


def test_a_share_and_the_limit_outlast_new_tables_lost_cookies_and_restarts(serve, server):
    site = serve(model=offer(server, max_calls=8))
    ada = site.visitor("192.0.2.1")
    assert SHARE in notice_at(sit(ada))
    assert SHARE in notice_at(sit(ada, ["llm", "llm", "me"], "open-science"))
    assert len(server.requests) == 4
    assert "You have had your share" in ada.read_words("/")
    for _ in range(2):
        assert ADDRESS in notice_at(sit(site.visitor("192.0.2.1")))
        assert len(server.requests) == 6
    assert "Visitors at your network address" in site.visitor("192.0.2.1").read_words("/")

    site = serve(model=offer(server, max_calls=8))
    assert "6 of 8 calls" in site.addresses.llm
    assert SHARE in notice_at(sit(ada))
    assert BUDGET in notice_at(sit(site.visitor("192.0.2.2")))
    assert len(server.requests) == 8


def test_programs_that_keep_no_cookie_have_one_share_between_them(serve, server):
    site = serve(model=offer(server, max_calls=8))
    for _ in range(2):
        assert SHARE in notice_at(site.program(seats=["llm", "me"]))
        assert len(server.requests) == 4
    assert "share of the language model" not in site.visitor().read_words("/")
    notice_at(sit(site.visitor()))  # which keeps the cookie that its table gives it
    assert len(server.requests) == 6


@pytest.mark.parametrize(("options", "calls"), [("", 6), ("on_failure=forfeit", 1)])
def test_a_model_that_answers_rubbish_leaves(serve, server, caplog, options, calls):
    site = serve(model=offer(server, f"retries=0,{options}"))
    server.usual = says("lol")
    server.script = [server.usual, server.usual, first_move]
    ada = site.visitor()
    program = sit(ada)
    assert UNUSABLE in notice_at(program)
    assert len(server.requests) == calls
    assert "It gave no usable answer" in caplog.text
    ada.cookies.clear()
    ada.cookies["arena_guest"] = program.token
    ada.post(f"/t/{program.id}/resign")
    for told in (ada.read_words(f"/t/{program.id}/result"), program.position()["notice"]):
        assert UNUSABLE in told
        assert ("made 5 fallback moves" in told) == (not options)


@pytest.mark.parametrize(
    ("limit", "in_flight"),
    [({"max_calls": 5}, 0), pytest.param({"max_cost": 0.005}, 4, marks=pytest.mark.release)],
)
@pytest.mark.usefixtures("either_database")
def test_tables_that_think_at_once_stay_within_the_limit(serve, server, limit, in_flight):
    server.delay = 0.02
    site = serve(model=offer(server, "price_in=1", **limit))  # a call costs 0.001
    programs = [sit(site.visitor(f"192.0.2.{number}")) for number in range(4)]
    with ThreadPoolExecutor(len(programs)) as threads:
        assert any(BUDGET in notice for notice in threads.map(notice_at, programs))
    assert len(server.requests) <= 5 + in_flight


def test_a_server_that_hangs_holds_up_nobody(serve, server, hanging):
    site = serve(model=offer(server))
    ada = site.visitor()
    code = ada.deal("open-science", "llm", size=2)
    tab = ada.socket(code).on_turn().move()
    waiting = [sit(site.visitor()) for _ in range(3)]
    wait_until(lambda: len(server.requests) == 1 + len(waiting))

    assert site.program().step()["number"] == 1
    assert tab.answer("say", "Are you there?", key="said")
    second_tab = ada.socket(code).catch_up()
    assert "tiny is thinking" in second_tab.text
    second_tab.send("move", "0")
    assert "turn of tiny" in second_tab.receive()["error"]
    assert ada.post(f"/t/{code}/resign").url.path == f"/t/{code}/result"

    site = serve(model=offer(server))  # which stops the first, as it waits
    assert "4 of 1,000 calls" in site.addresses.llm
    assert not hanging.released.is_set()


@pytest.mark.release
def test_only_a_player_at_the_table_makes_the_model_play(serve, server):
    site = serve(model=offer(server))
    ada = site.visitor()
    code = ada.deal("open-science", "llm", size=3)
    hanging = server.usual = Hanging()
    tab = ada.socket(code).on_turn().move()
    wait_until(lambda: server.requests)
    spectator = site.visitor().socket(code).catch_up()
    tab.socket.close()
    spectator.catch_up()
    cursor = spectator.frame["cursor"]
    hanging.released.set()
    spectator.until(lambda tab: tab.frame["cursor"] > cursor).catch_up()
    assert "You are watching" in spectator.text

    site = serve(model=offer(server))
    site.visitor().socket(code).catch_up()
    assert "used 1 of" in site.addresses.llm
    assert len(server.requests) == 1
    ada.socket(code).on_turn()
    assert len(server.requests) > 1


@pytest.mark.parametrize("has_another", [False, pytest.param(True, marks=pytest.mark.release)])
def test_heuristic_finishes_a_stored_table_whose_model_is_not_offered(serve, server, has_another):
    site = serve(model=offer(server))
    ada = site.visitor()
    code = ada.deal("open-science", "llm", size=2)
    tab = ada.socket(code).on_turn().move().on_turn()
    calls = len(server.requests)

    serve(model=offer(server, "temperature=1") if has_another else None)
    tab = ada.socket(code).on_turn()
    while not any(kind == "says" for _, kind, _ in tab.log):  # it gives its reasons
        tab.move().on_turn()
    assert "no longer offers" in tab.frame["departure"]
    number = tab.frame["number"]
    tab.send("undo")
    tab.until(lambda tab: tab.frame["number"] < number)

    serve(model=offer(server))
    tab = ada.socket(code).on_turn().move().on_turn()
    assert "no longer offers" in tab.frame["departure"]
    assert len(server.requests) == calls


@pytest.mark.release
def test_a_folder_with_a_prompt_is_known_by_its_models_name(arena, serve, server):
    arena.write("private/bot.toml", 'model = "tiny"\nprompt = "Hire early."\n')
    spec = f"{arena.folder / 'private'}:base_url={server.url},key_env=HOSTS_KEY"
    site = serve(model={"llm": spec, "max_calls": 2})
    assert "private" not in site.visitor().read_words("/")
    assert "from tiny" in notice_at(sit(site.visitor()))
    assert "Hire early." in server.requests[0]["messages"][0]["content"]


@pytest.mark.release
def test_a_game_from_the_terminal_spends_within_the_limit(api, serve, server):
    model = offer(server, max_calls=2)
    with api.open_table(["human", model["llm"]], first="me") as table:
        number = str(table.id)
    with pytest.raises(UsageError, match="language model"):
        api.serve(lambda _: pytest.fail("It serves."), port=0, table=number)

    site = serve(table=number, model=model)
    code = site.addresses.table.rpartition("/")[2]
    seated = site.visitor().post(f"/api/v1/tables/{code}/seats").json()
    assert SHARE in notice_at(Program(site, **seated))
    assert len(server.requests) == 1
    assert server.url not in site.visitor().socket(code).catch_up().text


@pytest.mark.release
@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_ctrl_c_stops_the_site_while_the_model_hangs(arena, server, hanging):
    spec = offer(server, "timeout=600")["llm"]
    process = arena.start("serve", "--port", 0, "--llm", spec, "--max-calls", 9)
    tables = f"{process.stdout.readline().split()[1]}/api/v1/tables"
    httpx2.post(tables, json={"game": "mmoist", "seats": ["llm", "me"]}, trust_env=False)
    wait_until(lambda: server.requests)
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=30)[1] == ""
    assert process.returncode == 0


@pytest.mark.release
def test_a_bot_plays_out_a_game_that_its_only_person_has_resigned(
    three_in_a_row_installed, serve, server, hanging
):
    site = serve(model=offer(server, "timeout=600"))
    ada = site.visitor()
    code = ada.deal("three-in-a-row", "llm", size=3)
    tab = ada.socket(code).catch_up()
    if tab.frame["is_deciding"]:
        tab.move()
    wait_until(lambda: server.requests)
    ada.post(f"/t/{code}/resign")
    ada.socket(code).until(lambda tab: tab.is_over)
    assert "Nobody was left" in ada.read_words(f"/t/{code}/result")
    assert len(server.requests) == 1


@pytest.mark.release
def test_a_stand_in_heeds_requests_and_help_costs_no_call(serve, server):
    site = serve(model=offer(server, max_calls=4))
    ada = site.visitor()
    code = ada.deal("open-science", "llm", size=3, name="Ada")
    tab = ada.socket(code).on_turn()
    assert tab.answer("hint", key="hint")
    assert server.requests == []
    while not any("Ada asked for" in text for *_, text in tab.log):
        assert not tab.is_over
        for idea in re.findall('data-do="ask" data-value="(.+?)"', tab.frame["html"])[:1]:
            tab.send("ask", html.unescape(idea))
        tab.catch_up().move().on_turn()
    ada.post(f"/t/{code}/resign")

    serve(model=offer(server))
    practice = ada.post(f"/t/{code}/practice", data={"move": 1}).url.path.removeprefix("/t/")
    ada.socket(practice).on_turn().move().on_turn()
    ada.get(f"/t/{code}/review/0").raise_for_status()
    assert len(server.requests) == 2
