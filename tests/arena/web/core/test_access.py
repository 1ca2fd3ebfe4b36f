"""Every route and socket, tried by everyone who might."""

import re

import pytest
from websockets.exceptions import InvalidStatus

from arena.service.play.puzzles import find_puzzle
from tests.arena.web.contests import PASSIVE, PASSWORD, talkative
from tests.arena.web.visitors import Program
from tests.release.surface import routes

PEOPLE = "stranger", "other", "owner", "disabled", "organiser"
# The status that each of those gets
ANYONE = 200, 200, 200, 200, 200
ENTRANTS = 401, 200, 200, 401, 200
OWNER = 401, 404, 200, 401, 200
ONLY_OWNER = 401, 404, 200, 401, 404
ORGANISER = 401, 403, 403, 401, 200
SEATED = 403, 403, 200, 403, 403  # at a table or a workshop, where an organiser is nobody special
ONLOOKERS = "anyone, unless the contest is private"
FILE = {"files": {"file": ("late.py", PASSIVE.encode())}}
ROSTER = {"files": {"roster": ("class.csv", b"name\nev\n")}}
GRADEBOOK = {"files": {"gradebook": ("class.csv", b"name\nev\n")}}
TERMS = {"title": "Cup", "uploads_a_day": 9}
SCHEME = {"against": "class", "late_penalty": 5, "rejected": "0", "missing": "0"}


def given(status, statuses):
    """The statuses of a route that answers otherwise than 200 to those whom it lets in."""
    return tuple(status if each == 200 else each for each in statuses)


def form(**fields):
    return {"data": fields}


def json(**fields):
    return {"json": fields}


# Each route, who may use it, and what to send. They are tried in this order.
ROUTES = [
    # Tables and workshops
    ("GET /", ANYONE),
    ("GET /static/{path}", ANYONE),
    ("GET /static/tabletop/{path}", ANYONE),
    ("GET /api/v1/openapi.json", ANYONE),
    ("GET /api/v1/health", ANYONE),
    ("POST /api/v1/tables", ANYONE, json(game="mmoist", seats=["me", "easy"])),
    ("GET /api/v1/tables/{id}", (401, 403, 200, 403, 403)),
    ("POST /api/v1/tables/{id}/moves", (401, 403, 409, 403, 403), json(number=99, move="done")),
    ("POST /api/v1/tables/{id}/seats", given(409, ANYONE)),
    ("POST /tables", given(303, ANYONE), form(game="mmoist", others="easy")),
    ("GET /j", given(404, ANYONE)),
    ("GET /j/{code}", given(303, ANYONE)),
    ("GET /t/{code}", ANYONE),
    ("GET /t/{code}/rules", ANYONE),
    ("SOCKET /t/{code}/socket", SEATED),
    ("POST /t/{code}/seats", (409, 409, 303, 409, 409)),
    ("POST /t/{code}/again", given(409, SEATED)),
    ("POST /t/{code}/decline", given(409, SEATED)),
    ("GET /t/{code}/result", given(403, ANYONE)),
    ("GET /t/{code}/next", given(403, ANYONE)),
    ("POST /t/{code}/practice", given(403, ANYONE), form(move=1)),
    ("GET /t/{code}/replay", given(403, ANYONE)),  # since the game is not over
    ("GET /t/{code}/review/{seat}", given(403, ANYONE)),
    ("GET /t/{code}/review/{seat}/findings", given(403, ANYONE)),
    ("POST /t/{code}/resign", given(303, SEATED)),
    ("GET /t/{code}/next", ANYONE),
    ("POST /t/{code}/practice", (403, 403, 400, 403, 403), form(move=999)),
    ("POST /t/{code}/remove", given(303, SEATED)),
    ("POST /today", given(303, ANYONE)),
    ("GET /rules/{game}", ANYONE),
    ("GET /play", ANYONE),
    ("GET /play/{game}", ANYONE),
    ("GET /me", ANYONE),
    ("GET /me/link/{key}", (200, 404, 404, 404, 404)),  # the stranger's
    ("POST /me/link", (303, 409, 409, 303, 409)),  # an account needs none
    ("GET /me/arrive", ANYONE),
    ("POST /me/arrive", (404, 409, 409, 404, 409), form(link="a guess")),
    ("GET /puzzles", given(303, ANYONE)),
    ("GET /puzzles/{game}/{number}/verdict?move={move}", given(303, ANYONE)),  # not yet answered
    ("POST /puzzles/{game}/{number}", given(400, ANYONE), form(move=-1)),
    ("GET /puzzles/{game}/{number}", ANYONE),
    ("GET /print", ANYONE),
    ("POST /print", ANYONE, form(game="mmoist")),
    ("GET /workshop", ANYONE),
    ("POST /workshop", given(303, ANYONE)),
    ("GET /w/{code}", ANYONE),
    ("GET /w/{code}/waiting", ANYONE),
    ("GET /w/{code}/screen", ANYONE),
    ("GET /w/{code}/room", ANYONE),
    ("GET /w/{code}/debrief", ANYONE),
    ("POST /w/{code}/members", (303, 409, 409, 409, 409), form(name="Sam")),
    ("POST /w/{code}/remove", given(303, SEATED), form(name="Nobody")),
    ("POST /w/{code}/groups", given(303, SEATED)),
    ("GET /w/{code}/results", ANYONE),
    ("GET /w/{code}/group/{table}", given(404, ANYONE)),  # a table that is not the workshop's
    ("GET /w/{code}/places?name=Nobody", given(404, SEATED)),
    ("POST /w/{code}/places", given(404, SEATED), form(name="Nobody", group=1, seat=1)),
    ("POST /w/{code}/give-back", given(404, SEATED), form(name="Nobody", owner="Sam")),
    ("POST /w/{code}/hand-over", given(303, SEATED), form(group=1, seat=0)),
    # The contest
    ("GET /ladder", ONLOOKERS),
    ("GET /ladder/rows", ONLOOKERS),
    ("GET /starter-kit.zip", ONLOOKERS),
    ("GET /deadline", ONLOOKERS),
    ("GET /handbook", ONLOOKERS),
    ("GET /handbook/rules", ONLOOKERS),
    ("GET /handbook/api", ONLOOKERS),
    ("GET /handbook/marking", ONLOOKERS),
    ("GET /ladder/games", ONLOOKERS),
    ("GET /ladder/games/{number}", ONLOOKERS),  # one of the owner's
    ("GET /api/v1/contest", ONLOOKERS),
    ("GET /api/v1/ladder", ONLOOKERS),
    ("GET /api/v1/final", ONLOOKERS),
    ("GET /api/v1/captions", ONLOOKERS),
    ("GET /api/v1/kit", ONLOOKERS),
    ("POST /ladder/tables", ONLOOKERS, form(alias="owl")),
    # One's own entry
    ("GET /entry", ENTRANTS),
    ("GET /entry?name=s1815", OWNER),
    ("GET /entry/versions?name=s1815", OWNER),
    ("GET /entry/games?name=s1815", OWNER),
    ("GET /entry/feedback?name=s1815", OWNER),
    ("GET /entry/feedback/games?name=s1815", OWNER),
    ("GET /api/v1/entry", ENTRANTS),
    ("GET /api/v1/entry?name=s1815", OWNER),
    ("GET /api/v1/submissions", ENTRANTS),
    ("GET /api/v1/games", ENTRANTS),
    ("GET /api/v1/submissions/{id}", OWNER),
    ("GET /api/v1/submissions/{id}/source", OWNER),
    ("GET /uploads/{number}", OWNER),
    ("GET /uploads/{number}/verdict", OWNER),
    ("GET /uploads/{number}/source", OWNER),
    ("GET /api/v1/games/{id}", OWNER),
    ("GET /games/{number}", OWNER),
    ("GET /games/{number}/review/{seat}", OWNER),
    ("GET /games/{number}/review/{seat}/findings", OWNER),
    ("POST /api/v1/submissions", given(403, ENTRANTS), FILE),  # since the deadline has passed
    ("POST /uploads", given(403, ENTRANTS), FILE),
    ("GET /trials/{number}", ONLY_OWNER),
    ("GET /trials/{number}/result", ONLY_OWNER),
    ("GET /trials/{number}/games/{place}", ONLY_OWNER),
    ("POST /trials", given(403, ENTRANTS), FILE),
    ("GET /api/v1/choice", ENTRANTS),
    ("PUT /api/v1/choice", given(403, ENTRANTS), json(version=None)),
    ("POST /entry/choice", given(403, ENTRANTS), form(version="")),
    # Organising
    ("GET /organise", ORGANISER),
    ("GET /organise/queue", ORGANISER),
    ("GET /organise/forecast", ORGANISER),
    ("GET /organise/people", ORGANISER),
    ("POST /organise/backup", ORGANISER),
    ("POST /organise/disk/prune", given(303, ORGANISER), form(only="tables")),
    ("POST /organise/disk/count", given(303, ORGANISER)),
    ("GET /organise/disk", ORGANISER),
    ("GET /organise/disk/contents", ORGANISER),
    ("POST /api/v1/users", ORGANISER, json(name="cy")),
    ("POST /organise/users", given(303, ORGANISER), form(name="di")),
    ("POST /organise/roster", given(303, ORGANISER), ROSTER),
    ("POST /organise/links", given(303, ORGANISER)),
    ("POST /organise/entrants", given(303, ORGANISER), form(name="di", do="reset")),
    ("PATCH /api/v1/contest", ORGANISER, json(**TERMS)),
    ("POST /organise/pause", given(303, ORGANISER), form(paused=True)),
    ("POST /api/v1/final", ORGANISER, json(deals=1)),
    ("DELETE /api/v1/final", ORGANISER),
    ("POST /organise/final", given(303, ORGANISER), form(deals=1, after="final")),
    ("GET /organise/marks", ORGANISER),
    ("GET /organise/marks/rows", ORGANISER),
    ("GET /organise/marks/marks.csv", given(409, ORGANISER)),  # while the final is due
    ("POST /organise/marks/gradebook", given(409, ORGANISER), GRADEBOOK),
    ("GET /organise/marks/gradebook/{key}", given(404, ORGANISER)),
    ("POST /organise/marks/scheme", given(303, ORGANISER), form(**SCHEME)),
    ("POST /organise/final/cancel", given(303, ORGANISER)),
    ("POST /organise/terms", given(303, ORGANISER), form(**TERMS)),
    ("POST /organise/packages", given(303, ORGANISER), form(package="numpy")),
    ("POST /organise/packages/drop", given(404, ORGANISER), form(package="unlisted")),
    ("POST /organise/close", given(303, ORGANISER)),
    ("POST /organise/join-code", given(303, ORGANISER), form(code="open sesame")),
    # Accounts
    ("GET /sign-in", ANYONE),
    ("GET /join", ANYONE),
    ("POST /sign-in", given(403, ANYONE), form(name="gone", password=PASSWORD)),
    ("POST /join", given(403, ANYONE), form(code="wrong code", name="fay", password=PASSWORD)),
    ("GET /welcome/{link}", given(404, ANYONE)),  # the owner's, which is used
    ("POST /welcome/{link}", given(404, ANYONE), form(password="taken over")),
    ("GET /account", ENTRANTS),
    ("GET /account/home", given(303, ENTRANTS)),
    ("GET /shown/{key}", (401, 404, 200, 401, 404)),  # the owner's new token
    ("POST /account/token", given(303, ENTRANTS)),
    ("POST /account/password", given(303, ENTRANTS), form(old=PASSWORD, new="a new password")),
    ("POST /me/forget", given(303, ANYONE)),
    ("POST /me/leave", given(303, ANYONE)),
    ("POST /sign-out", given(303, ANYONE)),
]
OWNERS_SECRETS = re.compile("s1815|Lovelace|engine_notes|analytical")


def test_the_table_lists_every_route():
    assert {route.partition("?")[0] for route, *_ in ROUTES} == routes()


class World:
    """A contest that has been played to its end, with a table and a workshop of the owner's."""

    def __init__(self, api, member):
        self.site, self.owner = member.site, member("s1815", alias="owl", author="Ada Lovelace")
        others = member("bob"), self.owner, member("gone"), member("prof", organiser=True)
        self.people = dict(zip(PEOPLE, (self.site.visitor(), *others), strict=True))
        for each in others:
            each.sign_in()
        self.upload = self.owner.enter(talkative("analytical"), "engine_notes.py")["id"]
        self.owner.post("/trials", data={"code": talkative("analytical")})
        self.people["other"].enter(PASSIVE)
        api.disable_user("gone")
        api.set_contest(deadline="now")
        api.play_final(deals=1)
        game = self.owner.games("against=heuristic")[0]
        self.game, self.seat = game["id"], game["seat"]
        self.shown = self.link = None
        self.program = self.site.program()
        self.table = self.owner.deal()
        self.workshop = self.owner.post("/workshop").url.path.split("/")[2]

    def path(self, template):
        if template.startswith("/shown/"):
            self.shown = self.shown or self.owner.post("/account/token").url.path
            return self.shown
        if template.startswith("/me/link/"):
            self.link = self.link or self.people["stranger"].post("/me/link").url.path
            return self.link
        number = self.game if "/games/" in template else self.upload
        return template.format(
            id=self.program.id if "/tables/" in template else number,
            number=1 if template.startswith(("/puzzles/", "/trials/")) else number,
            place=1,
            key="guess",
            game="mmoist",
            code=self.workshop if template.startswith("/w/") else self.table,
            seat=self.seat,
            table=self.table,
            move=find_puzzle("mmoist", 1).view.moves[0].id,
            link=self.owner.link.rpartition("/")[2],
            path="board.css" if "tabletop" in template else "site.css",
        )

    def ask(self, who, route, **options):
        method, template = route.split()
        person = self.people[who]
        if method == "SOCKET":
            refusal = person.socket(self.table).catch_up().answer("move", "0", number=99)
            return 403 if "have no seat" in refusal else 200, refusal
        if who == "owner" and "/tables/" in template:
            person = self.program.client
        response = person.request(method, self.path(template), follow_redirects=False, **options)
        if response.status_code == 204 or "Refresh" in response.headers:  # still being worked out
            return self.ask(who, route, **options)
        return response.status_code, f"{response.headers} {response.text}"


@pytest.mark.slow
@pytest.mark.parametrize("private", [False, True], ids=["public", "private"])
def test_each_route_lets_in_whom_it_should_and_tells_nobody_else_whose_an_entry_is(
    api, host, private
):
    world = World(api, host(private=private, set={"turn_cap": 4}))
    for route, statuses, *options in ROUTES:
        options = dict(*options)
        if statuses == ONLOOKERS:
            statuses = given(303 if "POST" in route else 200, ENTRANTS if private else ANYONE)
        if not route.startswith(("GET", "SOCKET")):
            for who in PEOPLE:
                foreign = {"Origin": "http://elsewhere.test"}
                status, text = world.ask(who, route, headers=foreign, **options)
                assert status == 403, (route, who)
                assert "another site" in text, (route, who)
        answers = {who: world.ask(who, route, **options) for who in PEOPLE}
        assert tuple(status for status, _ in answers.values()) == statuses, route
        for who in ("stranger", "other", "disabled"):
            said = answers[who][1].replace("s1815", "") if "?name=" in route else answers[who][1]
            assert not OWNERS_SECRETS.search(said), (route, who)
    with pytest.raises(InvalidStatus, match="403"):
        world.owner.socket(world.table, origin="http://elsewhere.test")


def test_a_token_opens_no_page_and_a_session_no_route_for_programs(host):
    ada = host(paused=True)("ada")
    assert ada.get("/api/v1/submissions").status_code == 200
    assert ada.get("/entry").status_code == 401
    del ada.sign_in().headers["Authorization"]
    assert ada.get("/api/v1/submissions").status_code == 401
    assert ada.get("/entry").status_code == 200


@pytest.mark.slow
def test_an_entry_is_seated_only_by_its_alias_and_in_a_private_contest_only_by_members(api, host):
    member = host(paused=True)
    ada, stranger = member("s1815", alias="Snowy Owl"), member.site.visitor()
    ada.enter(talkative("analytical"), "engine_notes.py")

    def seat(who, word):
        return who.post("/api/v1/tables", json={"game": "mmoist", "seats": ["me", word]})

    assert "Snowy Owl" in stranger.get("/").text
    assert [seat(stranger, word).status_code for word in ("s1815", "s1815@1")] == [400, 400]
    program = Program(member.site, **seat(stranger, "snowy owl").json())
    program.finish()
    replay = stranger.get(f"/t/{program.id}/replay").text
    assert "Snowy Owl" in replay
    assert OWNERS_SECRETS.search(replay) is None
    api.set_contest(private=True)
    assert "Snowy Owl" not in stranger.get("/").text
    assert [seat(who, "Snowy Owl").status_code for who in (stranger, ada)] == [400, 200]
    api.retire("s1815")
    assert seat(ada, "Snowy Owl").status_code == 400
    stranger.cookies = {"arena_guest": program.token}
    assert "no longer be played" in stranger.post(f"/t/{program.id}/again").text
