"""What the site remembers of a player: their games, rating, ladders and daily deals."""

import re
from dataclasses import replace
from datetime import date, timedelta

import pytest

from arena.service.keys import key_hash
from arena.service.play import daily
from arena.service.tournaments.luck import luck_by_seat
from arena.service.workspace import Workspace
from arena.web.play import players
from tests.arena.web.visitors import Form, words
from tests.command import wait_until
from tournaments.ratings.levels import TITLES
from tournaments.store import Store

TABLES = "site_seat", "challenge", "puzzle", "device_link"


def resigned(visitor, others="beginner", **fields):
    code = visitor.deal(others=others, **fields)
    visitor.post(f"/t/{code}/resign").raise_for_status()
    return code


def won(visitor, *game, **fields):
    """Return the code of the first game that is won, which may take a few."""
    codes = (visitor.deal(*game, **fields) for _ in range(12))
    return next(code for code in codes if visitor.play_well(code))


def rating(visitor):
    found = re.search(r"rating (\d+)", visitor.read_words("/"))
    return found and int(found[1])


def listed(visitor, path="/me"):
    return re.findall(r'<a href="/t/(\w+)', visitor.get(path).text)


def main_button(visitor):
    """Return the words of the front page's first gold button, and its form."""
    page = visitor.get("/")
    body = next(each for each in page.text.split("<form ") if 'class="action usual"' in each)
    form = Form(visitor, page, "/tables", containing=body.partition("</form>")[0][-200:])
    return words(re.search("<button.*?</button>", body)[0]), form


def test_a_newcomer_is_taught_in_one_tap_and_then_climbs(site):
    ada = site.visitor()
    label, form = main_button(ada)
    assert label == "Learn as you play MMOIST"
    code = form.send().url.path.removeprefix("/t/")
    with Store(site.arena.db) as store:
        table = store.site_tables.find(code)
    assert (table.is_guided, table.game.names[1]) == (True, TITLES["beginner"])
    assert main_button(ada)[0] == "Challenge the Fresher"

    code = won(ada, others="beginner")
    assert "Unlocked Tutor Review" in ada.read_words(f"/t/{code}/next")
    assert "Challenge the Tutor" in ada.read_words(f"/t/{code}/next")
    assert "1 of 5 beaten Next: Tutor" in ada.read_words("/")
    label, form = main_button(ada)
    assert label == "Challenge the Tutor"
    form.send()
    assert "against Tutor" in ada.read_words("/me")
    assert len(ada.get("/").content) < 45_000
    assert main_button(site.visitor())[0] == "Learn as you play MMOIST"


def test_a_group_climbs_by_difficulty(site):
    ada = site.visitor()
    code = won(ada, "open-science", size=3, preset="steady")
    assert "1 of 5 beaten Unlocked Thesis" in ada.read_words(f"/t/{code}/next")
    assert re.search(r"Won (\d+) of \1 Insights with Red, Blue", ada.read_words("/me"))
    assert main_button(ada)[1].fields["preset"] == "tight"
    code = resigned(ada, "heuristic", game="open-science", size=3, preset="tight")
    assert "The group loses" in ada.read_words(f"/t/{code}/result")
    assert "1 of 5 beaten Next to beat Thesis" in ada.read_words(f"/t/{code}/next")
    code = resigned(ada, "heuristic", game="open-science", size=2, preset="tight")
    assert "Only the ladder's difficulties count" in ada.read_words(f"/t/{code}/next")


def test_the_rating_is_the_terminals_and_reaches_no_leaderboard(arena, either_database, api, serve):
    ada = serve().visitor()
    codes = []
    for level in ("normal", "normal", "normal"):
        codes.append(ada.deal(others=level, name="Ada"))
        ada.play_well(codes[-1])
    before = rating(ada)
    codes.append(resigned(ada, "easy", name="Ada"))
    after = rating(ada)
    change = f"{after - before:+}".replace("-", "\N{MINUS SIGN}")
    assert f"Your rating {after} {change}" in ada.read_words(f"/t/{codes[-1]}/next")
    assert "Ada\N{RIGHT SINGLE QUOTATION MARK}s rating" in ada.read_words("/")
    assert "Last 4 games" in ada.read_words("/")
    assert arena.sql("SELECT count(*) FROM pool_sum WHERE stored > 0") == [(0,)]
    assert "Your rating" not in serve().visitor().read_words(f"/t/{codes[-1]}/next")

    with Workspace(arena.db) as terminal:  # the same games, as the terminal stores them
        games = terminal.store.games
        for code in codes:
            game = terminal.store.site_tables.find(code).game
            terms = game.tournament.terms
            dealt = replace(game.record, moves=(), scores=(), forfeits=())
            begun = games.add_single(terms, game.bots, None, dealt, True)
            games.update(begun, game.record, True, luck_by_seat(game.record)[0])
    rows = {row.bot: row for row in api.leaderboard().standings}
    assert rows["Ada"].games == 4
    assert after == pytest.approx(rows["Ada"].elo, abs=0.51)


def test_a_game_that_does_not_count_says_why(site):
    ada = site.visitor()

    def after(code):
        ada.post(f"/t/{code}/resign")
        return ada.read_words(f"/t/{code}/next")

    assert "usual rules" in after(ada.deal(others="easy", preset="expansion"))
    assert "Only games against Fresher, Tutor" in after(ada.deal(others="random"))
    assert "other people" in after(ada.deal(others="open"))
    code = ada.deal(others="easy")
    ada.socket(code).on_turn().move().on_turn().answer("undo", key="html")
    site.start()
    assert "You took a move back, so this game does not count" in after(code)
    code = ada.deal(others="easy")
    ada.socket(code).on_turn().answer("hint", key="hint")
    assert "You took a hint" in after(code)
    assert rating(ada) is None

    code = ada.deal(others="easy")
    assert "no move to take back" in ada.socket(code).on_turn().answer("undo")
    assert "Your first rating" in after(code)


def test_removing_a_game_launders_no_loss(site):
    ada = site.visitor()
    first = resigned(ada)
    code = ada.deal(others="beginner")
    for stranger in ("resign", "remove"):
        assert site.visitor().post(f"/t/{code}/{stranger}").status_code == 403
    assert listed(ada) == [code, first]
    for each in (code, first, first):
        assert ada.post(f"/t/{each}/remove").status_code == 200
    assert listed(ada) == []
    assert "Last 2 games" in ada.read_words("/")
    assert "You resigned" in ada.read_words(f"/t/{code}/result")


def test_games_are_listed_by_pages_with_their_results(site, monkeypatch):
    monkeypatch.setattr(players, "PAGE", 2)
    ada = site.visitor()
    over = [resigned(ada) for _ in range(3)]
    in_play = [ada.deal(preset="expansion") for _ in range(3)]
    assert listed(ada) == [*in_play[:0:-1], *over[:0:-1]]
    pages = re.findall(r'href="(/me\?.*?)"', ada.get("/me").text)
    assert [listed(ada, page) for page in pages] == [in_play[:1], over[:1]]
    text = ada.read_words("/me")
    assert re.search(r"Resigned at \d+\N{EN DASH}\d+ against Fresher MMOIST", text)
    assert "MMOIST \N{MIDDLE DOT} expansion" in text
    assert ada.get("/me?before=99999999999999999999").status_code == 422
    assert listed(site.visitor()) == []


def test_one_who_resigns_from_a_group_leaves_it_playing(site):
    ada, ben = site.visitor(), site.visitor()
    code = ada.deal("open-science", size=3, friends=1, name="Ada")
    ben.post(f"/t/{code}/seats", data={"name": "Ben"})
    assert ada.post(f"/t/{code}/resign").url.path == "/"
    assert listed(ada) == []
    assert ada.socket(code).catch_up().frame["number"] is None
    assert ben.socket(code).on_turn().frame["is_deciding"]
    assert ben.post(f"/t/{code}/resign").url.path == f"/t/{code}/result"
    site.start()
    assert "Ben resigned" in ada.read_words(f"/t/{code}/result")
    assert ben.socket(code).catch_up().is_over


def test_an_account_has_its_own_record_and_no_seat_is_lost_by_signing_in_or_out(host):
    member = host(paused=True)
    ada = member("ada")
    guests_game = ada.deal()
    ada.sign_in()
    finished, in_play = resigned(ada), ada.deal(others="easy")
    assert listed(ada) == [in_play, guests_game, finished]
    assert ada.socket(guests_game).on_turn().frame["is_deciding"]
    assert rating(ada)

    phone = member.site.visitor()
    phone.cookies["arena_session"] = ada.cookies["arena_session"]
    assert listed(phone) == [in_play, finished]
    assert phone.socket(in_play).on_turn().frame["is_deciding"]
    assert phone.post("/me/link").status_code == 409

    ada.post("/sign-out")
    assert (listed(ada), rating(ada)) == ([guests_game], None)
    assert ada.socket(in_play).on_turn().frame["is_deciding"]
    assert "rating" not in ada.read_words(f"/t/{finished}/next")
    assert ada.post(f"/t/{finished}/remove").status_code == 403


def test_signing_in_gives_no_second_try_at_todays_deal_and_mixes_no_ladders(host):
    ada = host(paused=True)("ada")
    first_try = ada.post("/today").url.path
    code = ada.deal(others="beginner")
    ada.sign_in()
    assert ada.post("/today").url.path == first_try
    ada.play_well(code)
    assert "You win" in ada.read_words(f"/t/{code}/result")
    assert "Unlocked Tutor" in ada.read_words(f"/t/{code}/next")


def test_resigning_promises_a_bot_only_when_someone_plays_on(site):
    ada = site.visitor()
    code = ada.deal("open-science", size=3, friends=1)
    assert "It counts as a loss" in ada.get(f"/t/{code}").text
    site.visitor().post(f"/t/{code}/seats")
    assert "a bot takes your seat" in ada.get(f"/t/{code}").text


def test_an_entry_and_a_person_from_before_the_gentlest_level_keep_their_names(arena, serve):
    arena("bot", "submit", arena.bot("novice.py"))
    site = serve()
    ada = site.visitor()
    ada.get("/")  # which gives the entry an alias
    arena.sql("UPDATE account SET alias = 'beginner', alias_key = 'beginner'")
    assert 'value="entry:beginner"' in ada.get("/").text
    program = site.program(seats=["me", "beginner"])
    codes = [ada.deal(others=each, name="Novice") for each in ("beginner", "entry:beginner")]
    with Store(arena.db) as store:
        names = [set(store.site_tables.find(code).game.names) for code in (*codes, program.id)]
    assert names == [{"Novice", "Fresher"}, {"Novice", "beginner"}, {"Player 1", "beginner"}]


def test_a_link_carries_a_record_once_and_is_kept_nowhere(arena, either_database, serve):
    site = serve()
    ada, phone, thief = site.visitor(), site.visitor(), site.visitor()
    codes = [resigned(ada), resigned(phone), phone.deal()]
    ratings = {rating(ada), rating(phone)}
    for each, is_right in (ada, False), (phone, True):
        with Store(arena.db) as store:
            store.players.answer_puzzle(key_hash(each.key), "mmoist", 1, is_right)
    shown = ada.post("/me/link")
    link = re.search('id="link" href="(.*?)"', shown.text)[1]
    assert thief.get(shown.url).status_code == 404
    address, secret = link.split("#")
    stored = repr(arena.sql("SELECT * FROM device_link"))
    assert secret not in stored
    assert ada.key not in stored

    assert ada.post(address, data={"link": link}).status_code == 200  # which does not use it up
    form = phone.form(address, "/me/arrive")
    assert phone.key != ada.key
    for _ in range(2):
        assert form.send(link=secret).status_code == 200
    assert listed(phone) == listed(ada) == codes[::-1]
    assert ada.socket(codes[2]).on_turn().frame["is_deciding"]
    assert rating(phone) == rating(ada) not in ratings
    assert "MMOIST puzzles 1 of" in ada.read_words("/")
    assert "has been used" in thief.post(address, data={"link": secret}).text

    link = re.search('id="link" href="(.*?)"', ada.post("/me/link").text)[1]
    arena.sql("UPDATE device_link SET expires = '2000-01-01 00:00:00'")
    assert thief.post(address, data={"link": link}).status_code == 404
    phone.post("/me/leave")
    assert (listed(phone), len(listed(ada))) == ([], 3)


def test_forgetting_erases_a_record_for_every_device(arena, either_database, serve):
    site = serve()
    ada, phone, ben = site.visitor(), site.visitor(), site.visitor()
    resigned(ada)
    code = ada.deal(others="open")
    ben.post(f"/t/{code}/seats")
    phone.cookies["arena_guest"] = key = ada.key
    assert ada.get("/").headers["Cache-Control"] == "no-store"
    ada.post("/me/forget").raise_for_status()
    assert ada.key != key
    assert phone.socket(code).catch_up().frame["number"] is None
    for each in (ada, phone):
        assert (listed(each), rating(each)) == ([], None)
    assert listed(ben) == [code]
    assert key_hash(key) not in repr([arena.sql(f"SELECT * FROM {name}") for name in TABLES])


def test_todays_deal_is_the_same_for_all_once_each_and_never_rated(
    arena, either_database, serve, monkeypatch
):
    site = serve()
    ada, ben = site.visitor(), site.visitor()

    def deal(visitor):
        code = visitor.post("/today").url.path.removeprefix("/t/")
        with Store(arena.db) as store:
            table = store.site_tables.find(code)
        return code, (table.game.record.seed, list(table.held_seats))

    code, cards = deal(ada)
    other, same = deal(ben)
    assert (same, deal(ada)[0]) == (cards, code)
    assert other != code
    assert ada.get(f"/t/{code}/next").status_code == 403
    ben.post(f"/t/{other}/remove")
    assert deal(ben)[0] == other
    assert "One player failed to win it" in site.visitor().read_words("/")
    ada.post(f"/t/{code}/resign")
    assert rating(ada) is None

    tomorrow = (date.today() + timedelta(days=1)).isoformat()
    monkeypatch.setattr(daily, "today", lambda: tomorrow)
    assert "Nobody has finished it yet. Play to make it 2 days in a row" in ada.read_words("/")
    assert deal(ada)[1][0] != cards[0]


@pytest.mark.slow
def test_the_levels_play_todays_deal_in_your_seat_once(arena, site):
    ada = site.visitor()
    code = ada.post("/today").url.path.removeprefix("/t/")
    ada.play_well(code)
    assert "Lecturer" not in site.visitor().read_words(f"/t/{code}/next")
    wait_until(lambda: "data-done" in ada.get(f"/t/{code}/next").text)
    text = ada.read_words(f"/t/{code}/next")
    results = re.findall(r"(Fresher|Tutor|Lecturer|Professor|Referee 2) (?:Won|Lost|Drew) \d", text)
    assert results == list(TITLES.values())
    assert "not rated, as its cards could have been known" in text
    site.start()
    assert ada.read_words(f"/t/{code}/next") == text


def test_the_rules_can_be_read_before_dealing_and_presets_are_described(site):
    ada = site.visitor()
    options = re.findall(
        r'<option value="(steady|heroic|classroom)"[^>]*>(.*?):', ada.get("/").text
    )
    assert options == [
        ("steady", "Pilot study"),
        ("heroic", "Moonshot"),
        ("classroom", "Classroom"),
    ]
    text = ada.read_words("/rules/open-science?preset=tight")
    assert "These are the rules for \N{LEFT DOUBLE QUOTATION MARK}Thesis" in text
    assert "The deck is 16 cards short" in text
    assert ada.form("/rules/open-science?preset=tight", "/tables").send().status_code == 200
    assert "Thesis" in ada.read_words("/me")
    assert ada.get("/rules/chess").status_code == 404
    assert "preset" in ada.get("/rules/mmoist?preset=nosuch").text
