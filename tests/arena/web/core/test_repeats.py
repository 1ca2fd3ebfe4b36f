"""Every form, sent twice, takes effect once."""

import re
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import pytest

from arena.service.play.puzzles import find_puzzle
from tests.arena.web.contests import PASSIVE, PASSWORD, STARTER
from tests.arena.web.visitors import words
from tests.command import ROOT
from tests.release.surface import routes
from tournaments.store import Store

# All that a form can change. Boards, games and submissions are the ladder's to change.
STATE = [
    *(f"SELECT * FROM {table}" for table in ("account", "credential", "contestant", "member")),
    "SELECT settings FROM contest",
    "SELECT * FROM membership",
    "SELECT id FROM trial_run",
    "SELECT id FROM upload",
    "SELECT code FROM site_table",
    "SELECT site_table, seat, key, is_handed_over, is_removed, rematch FROM site_seat",
    "SELECT tournament.id FROM tournament WHERE is_closed AND kind = 'unrated game'",
    "SELECT * FROM puzzle",
    "SELECT hash FROM device_link",
    "SELECT code FROM workshop",
]
FILE = {"files": {"file": ("bot.py", STARTER.encode())}}
ROSTER = {"files": {"roster": ("class.csv", b"name\nev\nfay\n")}}
CHANGE_NOTHING = {"/print", "/organise/backup"}  # each answers with a file
CHANGE_THE_BROWSER = {"/me/arrive", "/me/leave"}  # so that the second comes from someone else
# These are sent twice in test_marks.py and test_pruning.py.
KEPT_IN_MEMORY = {"/organise/marks/gradebook", "/organise/disk/count", "/organise/disk/prune"}


class Sending(NamedTuple):
    action: str
    who: str
    page: str
    typed: dict = {}  # noqa: RUF012


# They are sent in this order.
FORMS = [
    Sending("/tables", "guest", "/", {"others": "easy"}),
    Sending("/t/{open}/seats", "guest", "/t/{open}", {"name": "Sam"}),
    Sending("/t/{over}/again", "guest", "/t/{over}/next"),
    Sending("/t/{open}/resign", "guest", "/t/{open}"),
    Sending("/t/{open}/again", "guest", "/t/{open}/next"),
    Sending("/t/{open}/decline", "ada", "/"),
    Sending("/t/{over}/practice", "guest", ""),
    Sending("/t/{over}/remove", "guest", "/me"),
    Sending("/today", "guest", "/"),
    Sending("/puzzles/{game}/{number}", "guest", ""),
    Sending("/me/link", "guest", "/me"),
    Sending("/me/forget", "ada", "/me"),
    Sending("/workshop", "guest", "/workshop"),
    Sending("/w/{workshop}/members", "guest", "/w/{workshop}", {"name": "Sam"}),
    Sending("/w/{workshop}/remove", "ada", "/w/{workshop}/room", {"name": "Lin"}),
    Sending("/w/{workshop}/groups", "ada", "/w/{workshop}/room"),
    Sending("/w/{workshop}/members", "bo", "/w/{workshop}", {"name": "Bo"}),
    Sending("/w/{workshop}/places", "ada", "/w/{workshop}/places?name=Bo"),
    Sending("/w/{workshop}/members", "prof", "/w/{workshop}", {"name": "Sam B"}),
    Sending("/w/{workshop}/give-back", "ada", "/w/{workshop}/places?name=Sam+B"),
    Sending("/w/{workshop}/hand-over", "ada", "/w/{workshop}/room"),
    Sending("/ladder/tables", "guest", "/ladder", {"alias": "owl"}),
    Sending("/uploads", "ada", "/entry", FILE),  # the last that she is allowed
    Sending("/trials", "ada", ""),
    Sending("/entry/choice", "ada", ""),
    Sending("/account/token", "ada", "/account"),
    Sending("/account/password", "ada", "/account", {"old": PASSWORD, "new": "a new password"}),
    Sending("/sign-out", "ada", "/account"),
    Sending("/sign-in", "ada", "/sign-in", {"name": "ada", "password": "a new password"}),
    Sending("/welcome/{link}", "bo", "/welcome/{link}", {"password": PASSWORD}),
    Sending("/organise/join-code", "prof", "/organise", {"code": "open sesame"}),
    Sending("/join", "guest", "/join", {"code": "opensesame", "name": "cy", "password": PASSWORD}),
    Sending("/organise/users", "prof", "/organise", {"name": "di"}),
    Sending("/organise/roster", "prof", "/organise", ROSTER),
    Sending("/organise/links", "prof", "/organise"),
    *(
        Sending("/organise/entrants", "prof", "/organise", {"name": "ada", "do": do})
        for do in ("alias", "retire", "restore", "disable", "enable", "reset")
    ),
    Sending("/organise/terms", "prof", "/organise", {"title": "Cup"}),
    Sending("/organise/packages", "prof", "/organise", {"package": "mdurl"}),
    Sending("/organise/packages/drop", "prof", "/organise", {"package": "mdurl"}),
    Sending("/organise/marks/scheme", "prof", "/organise/marks", {"against": "class"}),
    Sending("/organise/close", "prof", "/organise"),
    Sending("/organise/final", "prof", "/organise"),
    Sending("/organise/final/cancel", "prof", "/organise"),
    Sending("/organise/pause", "prof", "/organise", {"paused": "False"}),
]


def shape(path):
    return re.sub(r"\{.*?\}+", "{}", path.replace("{{ ", "{"))


def test_the_table_lists_every_form():
    posts = {
        each.split()[1] for each in routes() if each.startswith("POST") and "/api/" not in each
    }
    sent = {shape(each.action) for each in FORMS}
    assert sent | CHANGE_NOTHING | CHANGE_THE_BROWSER | KEPT_IN_MEMORY == set(map(shape, posts))


def test_every_form_in_a_template_has_its_key():
    keyless = {
        shape(re.search('action="(.*?)"', form)[1])
        for path in ROOT.glob("arena/**/*.html")
        for form in re.findall(r'(?s)<form [^>]*method="post".*?</form>', path.read_text("utf-8"))
        if "{{ once() }}" not in form
    }
    assert keyless == CHANGE_NOTHING


@pytest.mark.parametrize("at_once", [False, True], ids=["in turn", "at once"])
def test_each_form_takes_effect_once(arena, host, at_once):
    member = host(paused=True, uploads_a_day=2)
    ada = member("ada", alias="owl").sign_in()
    guest, lin = member.site.visitor(), member.site.visitor()
    people = {"ada": ada, "bo": member("bo"), "guest": guest}
    people["prof"] = member("prof", organiser=True).sign_in()
    ada.enter(PASSIVE)
    places = {
        "open": ada.deal(others="open"),
        "over": guest.deal(others="random"),
        "workshop": ada.post("/workshop").url.path.split("/")[2],
        "game": "mmoist",
        "number": 1,
        "link": people["bo"].link.rpartition("/")[2],
    }
    guest.socket(places["over"]).finish()
    with Store(arena.db) as store:
        over = store.site_tables.find(places["over"])
    movers = [state.to_move for state in over.game.record.steps()]
    # The fields of the forms that a script fills in, or that wait for a search
    fields = {
        "/trials": {"code": PASSIVE},
        "/entry/choice": {"version": 1},
        "/t/{over}/practice": {"move": movers.index(*over.held_seats) + 1},
        "/puzzles/{game}/{number}": {"move": find_puzzle("mmoist", 1).choices[-1].move.id},
    }
    lin.post(f"/w/{places['workshop']}/members", data={"name": "Lin"})

    def state():
        return [sorted(arena.sql(query), key=repr) for query in STATE]

    for each in FORMS:
        who, action = people[each.who], each.action.format(**places)
        form = who.form(each.page.format(**places), action) if each.page else None

        def send(_=None, who=who, action=action, form=form, each=each):
            if form is None:
                data = fields[each.action] | {"once": "key"}
                answer = who.post(action, data=data, follow_redirects=False)
            else:
                answer = form.send(follow_redirects=False, **each.typed)
            assert answer.status_code == 303, (action, words(answer.text))
            return answer.headers["location"], answer.headers.get_list("set-cookie")

        before = state()
        if at_once:
            with ThreadPoolExecutor(2) as threads:
                first, second = threads.map(send, range(2))
            assert first == second, each
        else:
            first = send()
        after = state()
        assert after != before, each
        assert send() == first, each
        assert state() == after, each
        assert who.get(first[0]).status_code == 200, each


def test_other_fields_a_fresh_page_or_another_browser_make_a_new_request(host):
    member = host(paused=True)
    ada = member("ada").sign_in()
    form = ada.form("/entry", "/uploads")
    sent = [form.send(**FILE), form.send(files={"file": ("bot.py", PASSIVE.encode())})]
    sent.append(ada.form("/entry", "/uploads").send(**FILE))
    assert [each.url.path for each in sent] == ["/uploads/1", "/uploads/2", "/uploads/3"]
    form.visitor = member.site.visitor()
    assert form.send(**FILE).status_code == 401


def test_a_refused_form_can_be_sent_again(api, host):
    ada = host(paused=True)("ada").sign_in()
    form = ada.form("/entry", "/uploads")
    api.set_contest(deadline="now")
    assert form.send(**FILE).status_code == 403
    api.set_contest(deadline="none")
    assert form.send(**FILE).url.path == "/uploads/1"


def test_a_new_secret_survives_a_reload_but_not_its_session(host):
    member = host(paused=True)
    ada = member("ada").sign_in()
    page = ada.form("/account", "/account/token").send()
    token = re.search('id="token".*?>(.*?)<', page.text)[1]
    assert token in ada.get(page.url).text
    ada.headers["Authorization"] = f"Bearer {token}"
    assert ada.read("submissions")
    ada.post("/sign-out")
    assert ada.get(page.url).status_code == 401
    ada.post("/sign-in", data={"name": "ada", "password": PASSWORD})
    assert token not in ada.get(page.url).text
