"""Live tables, through the site's forms and its WebSocket."""

import re
from contextlib import ExitStack

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from arena import Conflict
from arena.service.play.site_seating import SiteTableRequest, add_site_table
from arena.service.play.site_table import open_site_table
from arena.service.workspace import Workspace
from tests.arena.web.visitors import words

HOSTILE = "<img src=x>{{7*7}}&amp;"


def duel(site):
    """Two people at MMOIST, and their visitors. The first of the tabs is to move."""
    ada, ben = site.visitor(), site.visitor()
    code = ada.deal(others="open", name="Ada", guided=True)
    ben.post(f"/t/{code}/seats", data={"name": "Ben"}).raise_for_status()
    tabs = [each.socket(code).catch_up() for each in (ada, ben)]
    assert tabs[0].frame["is_deciding"]
    return code, (ada, ben), tabs


def close_code(tab):
    try:
        while True:
            tab.receive()
    except ConnectionClosed as closed:
        return closed.rcvd.code


def test_more_friends_than_seats_get_a_sentence(arena, site):
    form = {"game": "open-science", "others": "heuristic", "size": 2, "friends": 4}
    refused = site.visitor().post("/tables", data=form)
    assert refused.status_code == 400
    assert "You and 4 friends need 5 seats, and this table has 2" in words(refused.text)
    assert arena.stored_games() == 0


def test_two_quick_undos_take_back_two_moves(site):
    ada = site.visitor()
    tab = ada.socket(ada.deal()).on_turn()
    numbers = [tab.frame["number"]]
    for _ in range(4):
        numbers.append(tab.move().on_turn().frame["number"])
    tab.send("undo")
    tab.send("undo")
    assert tab.catch_up().frame["number"] == numbers[2]
    tab.move().on_turn()
    assert "has not come yet" in tab.answer("undo", number=numbers[4])


def test_a_wrong_message_gets_a_sentence_and_changes_nothing(site):
    code, (ada, _), (mover, other) = duel(site)
    spectator, before = site.visitor().socket(code).catch_up(), mover.frame
    move = mover.moves[0]
    assert "has not come yet" in mover.answer("move", move, number=5)
    assert "It is the turn of Ada" in other.answer("move", move)
    assert "no seat" in spectator.answer("move", move, number=0)
    assert "not a move" in mover.answer("move", "99999")
    assert "not a move" in mover.answer("move", "")
    assert "cannot be made together" in mover.answer("move", f"{move} {move}")
    assert "nothing to ask for" in mover.answer("ask", "M1")
    assert "other people" in mover.answer("undo")
    assert "Seats are 0 to 1" in mover.answer("hand over", "7")
    for nonsense in ("{", "[]", '{"do": "fly"}', b"\xff", "[" * 4000):
        mover.socket.send(nonsense)
        assert "does not understand" in mover.receive()["error"]
    assert ada.socket(code).catch_up().frame == before
    mover.move()
    assert "already played" in mover.answer("move", move, number=0)


def test_a_socket_that_comes_back_is_told_each_line_once_even_after_an_undo(serve):
    ada = serve().visitor()
    code = ada.deal("open-science", size=3)
    steady = ada.socket(code).on_turn()
    for _ in range(4):
        steady.move().on_turn()
    tab = ada.socket(code).catch_up()
    tab.socket.close()
    steady.answer("undo", key="html")
    steady.answer("move", steady.moves[-1], key="html")
    while steady.frame["cursor"] <= tab.frame["cursor"]:
        steady.on_turn().move()
    steady.on_turn()
    serve()
    tab.socket = ada.socket(code, tab.frame["cursor"]).socket
    tab.receive()
    assert tab.log == steady.log
    assert tab.frame["html"] == steady.frame["html"]


def test_a_friend_who_comes_back_is_sent_only_the_lines_that_they_missed(site):
    code, (_, ben), (mover, away) = duel(site)
    away.socket.close()
    mover.move()
    away.socket = ben.socket(code, away.frame["cursor"]).socket
    assert 0 < len(away.receive()["lines"]) < len(away.log)
    assert away.log == ben.socket(code).catch_up().log


def test_an_undo_takes_back_the_board_and_the_log(site):
    ada = site.visitor()
    tab = ada.socket(ada.deal(guided=True)).on_turn()
    assert "no move to take back" in tab.answer("undo")
    for _ in range(6):
        html, log = tab.frame["html"], tab.log
        tab.move().on_turn()
    assert tab.answer("undo", key="html") == html
    assert tab.log == log


def test_an_absent_players_seat_goes_to_a_bot_and_comes_back(serve):
    code, (ada, ben), (mover, other) = duel(serve())
    assert "Ada is still here" in other.answer("hand over", "0")
    assert "Only another player" in mover.answer("hand over", "0")
    mover.socket.close()
    other.catch_up().send("hand over", "0")
    other.on_turn()
    serve()
    other = ben.socket(code).on_turn()
    turn = re.search(r"Turn \d+", other.text)[0]
    while turn in other.text:  # which needs the bot to play Ada's next turn too
        other.move().on_turn()
    back = ada.socket(code).catch_up()
    while other.catch_up().frame["is_deciding"]:
        other.move()
    assert "Waiting for Ada" in other.text
    assert back.on_turn().moves


def test_someone_who_is_present_but_idle_is_handed_over_after_a_wait(serve):
    _, _, (mover, other) = duel(serve(patience_seconds=0))
    other.send("hand over", "0")
    mover.until(lambda tab: "Take my seat back" in tab.text)
    assert "still playing" in mover.answer("hand over", "1")
    assert "Take my seat back" not in mover.answer("take back", key="html")


def test_a_code_seats_a_friend_however_it_is_typed_and_others_watch(site):
    ada, ben, cy = site.visitor(), site.visitor(), site.visitor()
    code = ada.deal("open-science", size=3, friends=1, name="Ada")
    typed = f" {code[:3].lower()}-{code[3:]} "
    assert ben.get("/j", params={"code": typed}).url.path == f"/t/{code}"
    assert "No table or workshop" in ben.get("/j/nosuch").text
    assert "Choose another name" in ben.post(f"/t/{code}/seats", data={"name": "ADA"}).text
    for _ in range(2):
        assert ben.post(f"/t/{code}/seats", data={"name": "Ben"}).status_code == 200
    assert "You can still watch" in cy.post(f"/t/{code}/seats").text
    spectator = cy.socket(code).catch_up()
    assert spectator.moves == []
    assert spectator.frame["number"] is None
    assert all(each in spectator.text for each in ("Ada", "Ben", "You are watching"))
    assert 'class="hand"' not in spectator.frame["html"]


@pytest.mark.parametrize(("game", "size"), [("mmoist", 2), ("open-science", 3)])
def test_names_stay_text_on_every_page(site, game, size):
    ada = site.visitor()
    code = ada.deal(game, size=size, name=HOSTILE)
    pages = [site.visitor().socket(code).catch_up().frame["html"]]
    ada.socket(code).finish()
    pages.append(site.visitor().socket(code).catch_up().frame["html"])
    pages.append(site.visitor().get(f"/t/{code}/result").text)
    for page in pages:
        assert "<img" not in page
        assert HOSTILE in words(page)
    for path in ("/", "/me", *(f"/t/{code}/{each}" for each in ("next", "replay", "review/1"))):
        assert "<img" not in ada.get(path).text


def test_a_friends_name_stays_text_in_a_list_and_an_invitation(site):
    ada, ben = site.visitor(), site.visitor()
    code = ada.deal(others="open", name=HOSTILE)
    ben.post(f"/t/{code}/seats")
    pages = [ben.get("/").text]
    ada.post(f"/t/{code}/resign")
    ada.post(f"/t/{code}/again")
    for page in [*pages, *(ben.get(path).text for path in ("/", "/me", f"/t/{code}/next"))]:
        assert "<img" not in page
        assert HOSTILE in words(page)


def test_a_friend_cannot_take_a_name_that_only_looks_different(site):
    code = site.visitor().deal(others="open", name="\u0639\u0644\u06cc\u0631\u0636\u0627")
    twin = "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627"  # with a half-space
    refusal = site.visitor().post(f"/t/{code}/seats", data={"name": twin})
    assert refusal.status_code == 409


def test_a_rethink_can_come_with_its_first_discard_but_with_nothing_else(site):
    ada = site.visitor()
    tab = ada.socket(ada.deal()).on_turn()
    staged = re.search('data-staged="(.*?)"', tab.frame["html"])[1]
    assert "together" in tab.answer("move", f"{staged.split()[0]} {tab.moves[0]}")
    assert "You discard" in str(tab.answer("move", staged, key="lines"))


def test_another_sites_page_can_neither_post_nor_open_a_socket(arena, site):
    ada, form = site.visitor(), {"game": "mmoist", "others": "easy"}
    cookie = ada.get("/").headers["set-cookie"]
    assert "HttpOnly; SameSite=Lax" in cookie
    assert "Secure" not in cookie
    for origin in ("http://elsewhere.test", "null", f"{site.url}0"):
        assert ada.post("/tables", data=form, headers={"Origin": origin}).status_code == 403
    assert arena.stored_games() == 0
    code = ada.deal()
    with pytest.raises(InvalidStatus):
        ada.socket(code, origin="http://elsewhere.test")
    assert ada.socket(code, origin=site.url).on_turn().moves


def test_tables_connections_spectators_tabs_and_messages_have_limits(serve):
    site = serve(tables=1, connections=3, spectators=1, tabs=1, messages="20 per hour")
    ada = site.visitor()
    code = ada.deal()
    first = ada.socket(code).catch_up()
    refused = ada.post("/tables", data={"game": "mmoist", "others": "easy"})
    assert refused.status_code == 429
    assert "limit on tables in play is 1" in refused.text
    watching = site.visitor().socket(code).catch_up()
    assert "room for 1 spectators" in site.visitor().socket(code).receive()["error"]
    second = ada.socket(code).catch_up()
    assert close_code(first) == 4000
    for _ in range(40):
        second.send("ping")
    assert "the limit is 20 per hour" in second.answer("ping")
    watching.socket.send("x" * 5000)
    assert close_code(watching) == 1009

    site = serve(connections=1)
    ada.socket(code).catch_up()
    assert "limit on connections is 1" in site.visitor().socket(code).receive()["error"]


def test_an_idle_table_leaves_memory_and_comes_back(serve):
    ada = serve(idle_seconds=0.2, forgotten_seconds=0.5).visitor()
    code = ada.deal()
    tab = ada.socket(code).on_turn().move().on_turn()
    assert close_code(tab) == 4000
    assert ada.socket(code).on_turn().frame["html"] == tab.frame["html"]


@pytest.mark.slow
def test_a_hint_has_a_reason_and_a_limit(serve):
    ada = serve(hints="1 per hour").visitor()
    code = ada.deal(guided=True)
    tab = ada.socket(code).on_turn()
    while "Turn 2" not in tab.text:
        tab.move().on_turn()
    hint = tab.answer("hint", key="hint")
    assert re.search(r"\d+% to win\. \w+ ", words(hint))
    assert set(re.findall('data-value="(.*?)"', hint)) <= set(tab.moves)
    assert "Too many hints" in tab.answer("hint")


def test_a_users_deck_is_dealt_and_outlasts_a_restart_and_a_bad_one_is_explained(arena, serve):
    arena("rules", "mmoist", "--export-deck", "mine.toml")
    deck = (arena.folder / "mine.toml").read_text("utf-8").replace("Lab explosion", "<img>Boom")
    ada = serve().visitor()
    code = ada.deal(others="easy", files={"deck": ("../My deck.toml", deck.encode())})
    serve()
    assert "That rating does not apply to these rules" in ada.get(f"/t/{code}").text
    assert "does not apply" not in ada.get(f"/t/{ada.deal(others='easy')}").text
    rules = ada.get(f"/t/{code}/rules").text
    assert "&lt;img&gt;Boom" in rules
    assert "<img" not in rules
    assert ada.socket(code).finish().is_over

    wrong = {"deck": ("mine.toml", deck.replace("gain_if", "gain_fi").encode())}
    refused = ada.post("/tables", data={"game": "mmoist", "others": "easy"}, files=wrong)
    assert refused.status_code == 400
    assert re.search(r"did not work mine\.toml.*gain_fi", words(refused.text))


def test_a_game_from_another_package_gets_a_plain_table(kuhn_installed, site):
    ada = site.visitor()
    assert "Kuhn" in ada.get("/").text
    code = ada.deal("kuhn-poker", "random")
    assert site.visitor().socket(code).catch_up().moves == []
    tab = ada.socket(code).on_turn()
    assert len(tab.moves) == 2
    tab.finish()
    assert "win" in ada.read_words(f"/t/{code}/result")
    assert re.search("(Won|Lost) against random", ada.read_words("/me"))
    assert "Play again" in ada.read_words(f"/t/{code}/next")
    assert ada.get(f"/t/{code}/replay").status_code == 200


def test_the_front_page_offers_what_each_games_parts_allow(bare_kuhn_installed, site):
    page = site.visitor().get("/").text
    panels = dict(re.findall(r'(?s)class="panel shelf.*?" id="(.*?)">(.*?)</section>', page))
    offers = {
        name: set(re.findall("Learn as you play|Professor|Referee 2|casual|champion|mcts", panel))
        for name, panel in panels.items()
    }
    assert offers == {
        "mmoist": {"Learn as you play", "Professor", "Referee 2", "casual", "champion", "mcts"},
        "open-science": {"Learn as you play", "casual", "champion", "mcts"},
        "kuhn-poker": {"Professor", "Referee 2", "casual", "mcts"},
        "bare-kuhn": {"Professor", "Referee 2", "mcts"},
    }
    assert re.findall('href="/puzzles/(.*?)/', page) == ["mmoist", "open-science"]


def test_the_boards_style_sheet_holds_each_games_own_and_is_sent_only_once(site):
    ada = site.visitor()
    sheet = ada.get("/static/tabletop/table.css")
    assert sheet.headers["Content-Type"].startswith("text/css")
    assert ".mmoist " in sheet.text
    assert ".open-science " in sheet.text
    assert ada.get(sheet.url, headers={"If-None-Match": sheet.headers["ETag"]}).status_code == 304
    assert ada.get("/static/tabletop/nothing.css").status_code == 404


def test_a_program_takes_its_seat_back_by_asking_again(serve):
    site = serve(patience_seconds=0)
    program, ada = site.program(seats=["me", "open"]), site.visitor()
    ada.post(f"/t/{program.id}/seats")
    tab = ada.socket(program.id).catch_up()
    tab.send("hand over", "0")
    tab.on_turn()
    program.read()
    while tab.catch_up().frame["is_deciding"]:
        tab.move()
    assert program.position()["view"]["moves"]


@pytest.mark.slow
@pytest.mark.parametrize(("game", "preset"), [("mmoist", "expansion"), ("open-science", "tense")])
def test_guests_are_not_told_why_an_entry_forfeited(arena, site, game, preset):
    act = """
        if view.game.options.get("early_end") or view.game.options.get("expansion"):
            raise ValueError("my secret")  # not under the rules that it is checked with
        return view.moves[0]
    """
    arena("bot", "submit", arena.bot("boom.py", act), "--game", game)
    ada = site.visitor()
    ada.get("/")
    arena("user", "alias", "boom", "boom")
    code = ada.deal(game, "boom", preset=preset)
    tab = ada.socket(code).on_turn()
    assert "or entries" in tab.answer("undo")
    assert "my secret" not in tab.finish().text
    assert "boom failed" in ada.read_words(f"/t/{code}/result")
    for page in ("result", "replay", "next"):
        assert "my secret" not in ada.get(f"/t/{code}/{page}").text
    assert "my secret" in arena("replay", "last", "--plain").stdout


def test_a_game_in_play_on_the_site_is_left_alone_by_the_terminal(arena, api, site):
    arena("match", "heuristic", "random")
    finished = api.replay().moves
    code = site.visitor().deal()
    assert api.replay().moves == finished
    assert api.unfinished() == []
    with pytest.raises(Conflict, match=code):
        api.resume_table(2)
    assert "--resume" not in arena.refuses("replay", 2, status=1)


def test_a_game_that_has_gone_on_elsewhere_spoils_no_others_save(arena, either_database):
    request = SiteTableRequest(game="mmoist", seats=["me", "open"])
    with Workspace(arena.db) as workspace, ExitStack() as stack:
        codes = [add_site_table(workspace, request, "key") for _ in range(3)]

        def change(code):
            table = stack.enter_context(open_site_table(workspace, code, None))
            table.play(0, table.view(0).moves[0])
            return table.take_change()

        tables = workspace.store.site_tables
        assert tables.save([change(codes[1])]) == [True]
        stale = change(codes[0])
        assert tables.save([change(codes[0]), change(codes[2])]) == [True, True]
        fresh = add_site_table(workspace, request, "key")
        assert tables.save([stale, change(fresh)]) == [False, True]
        assert [len(tables.find(code).game.record.moves) for code in (*codes, fresh)] == [1] * 4
