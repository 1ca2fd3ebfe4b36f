"""Accounts: links, passwords, tokens, the join code, and their ends."""

import csv
import io
import re

import pytest

from tests.arena.web.contests import PASSWORD, Member
from tests.arena.web.visitors import words
from tests.command import wait_until


@pytest.fixture
def member(host):
    return host(paused=True, join_code="Blue Cheese 7")


def is_in(visitor):
    return visitor.get("/account").status_code == 200


def sign_in(site, name, password=PASSWORD, **more):
    visitor = site.visitor()
    return visitor, visitor.post("/sign-in", data={"name": name, "password": password, **more})


def test_a_link_survives_being_looked_at_and_a_bad_password_but_works_only_once(member):
    ada = member("ada")
    assert [ada.get(ada.link).status_code for _ in range(2)] == [200, 200]
    assert "8 to 200 characters" in ada.post(ada.link, data={"password": "short"}).text
    assert is_in(ada.sign_in())
    thief = member.site.visitor()
    assert "has been used" in thief.post(ada.link, data={"password": "taken over"}).text
    assert not is_in(thief)
    assert is_in(sign_in(member.site, " ADA ")[0])


def test_links_and_sessions_expire(arena, member):
    ada, bob = member("ada").sign_in(), member("bob")
    arena.sql("UPDATE credential SET expires = '2020-01-01 00:00:00' WHERE expires IS NOT NULL")
    assert not is_in(ada)
    assert bob.get(bob.link).status_code == 404
    assert ada.read("submissions") == {"submissions": []}


@pytest.mark.parametrize("end", ["sign out", "password", "reset", "disable"])
def test_an_old_session_is_refused(api, member, end):
    ada, copy = member("ada").sign_in(), member.site.visitor()
    copy.cookies = dict(ada.cookies)
    assert is_in(copy)
    if end == "sign out":
        ada.post("/sign-out")
    elif end == "password":
        ada.post("/account/password", data={"old": PASSWORD, "new": "something else"})
    elif end == "reset":
        assert Member(member.site, api.reset_user("ada")).read("submissions")
    else:
        api.disable_user("ada")
        assert "disabled" in sign_in(member.site, "ada")[1].text
        api.enable_user("ada")
    assert not is_in(copy)
    assert is_in(ada) == (end == "password")
    assert ada.get("/api/v1/games").status_code == (200 if end == "sign out" else 401)
    assert is_in(sign_in(member.site, "ada")[0]) == (end in ("sign out", "disable"))


@pytest.mark.usefixtures("real_hashes")
def test_a_new_token_replaces_the_old_and_no_secret_is_stored(arena, member):
    ada = member("ada").sign_in()
    old, page = ada.headers["Authorization"], ada.post("/account/token")
    assert "no-store" in page.headers["cache-control"]
    assert ada.get("/api/v1/games").status_code == 401
    token = re.search('id="token".*?>(.*?)<', page.text)[1]
    ada.headers["Authorization"] = f"Bearer {token}"
    assert ada.games() == []
    member.site.stop()
    stored = b"".join(path.read_bytes() for path in arena.folder.glob("arena.db*"))
    secrets = old[7:], token, PASSWORD, ada.cookies["arena_session"], ada.link[9:], "bluecheese7"
    assert b"$argon2id$v=19$m=19456,t=2,p=1" in stored
    assert [each for each in (*secrets, "Blue Cheese") if each.encode() in stored] == []


def test_sign_ins_are_limited_by_name_and_by_address_and_show_nobody_who_has_an_account(host):
    member = host({"sign_ins": "3 per hour", "passwords": "14 per hour"}, paused=True)
    for name in ("ada", "bob"):
        member(name).sign_in()
    assert all(is_in(sign_in(member.site, "bob")[0]) for _ in range(4))
    for name in ("ada", "eve"):
        pages = [sign_in(member.site, name, f"guess {number}")[1] for number in range(4)]
        assert [page.status_code for page in pages] == [403, 403, 403, 429]
        assert "do not match" in pages[0].text
    assert sign_in(member.site, "ADA")[1].status_code == 429
    statuses = [sign_in(member.site, f"name {number}")[1].status_code for number in range(3)]
    assert statuses == [403, 403, 429]


def test_a_stranger_locks_nobody_out_from_one_address_and_many_addresses_are_limited_too(host):
    member = host({"sign_ins": "2 per hour", "guesses": "5 per hour"}, paused=True)
    member("ada").sign_in()

    def attempt(address, password="a guess"):
        proxied = {"X-Forwarded-For": f"192.0.2.{address}"}
        fields = {"name": "ada", "password": password}
        return member.site.visitor().post("/sign-in", data=fields, headers=proxied).status_code

    assert [attempt(1) for _ in range(9)] == [403] * 2 + [429] * 7
    assert attempt(2, PASSWORD) == 200
    assert [attempt(address) for address in range(3, 9)] == [403] * 5 + [429]


def test_signing_in_leads_back_to_the_page_that_was_wanted_but_never_to_another_site(member):
    member("ada").sign_in()
    wanted = member.site.visitor().get("/entry/games?only=losses")
    then = re.search('name="then" value="(.*?)"', wanted.text)[1]
    assert sign_in(member.site, "ada", then=then)[1].url == wanted.url
    for then in ("//elsewhere.test", "/\\elsewhere.test", "http://elsewhere.test", "/\t/x"):
        fields = {"name": "ada", "password": PASSWORD, "then": then}
        sent_on = member.site.visitor().post("/sign-in", data=fields, follow_redirects=False)
        assert sent_on.headers["location"] == "/account/home"


def test_the_join_code_makes_an_account_but_gives_nobody_anothers_name_or_entry(arena, api, member):
    def join(name, code="blue-cheese7"):
        fields = {"code": code, "name": name, "author": "<b>Cy</b>", "password": PASSWORD}
        return words(member.site.visitor().post("/join", data=fields).text)

    member("s1815", alias="owl")
    api.submit(arena.bot("handed_in.py"))
    assert "Your bot shown as cy" in join("cy")
    assert api.bot("cy").author == "<b>Cy</b>"
    for name in ("CY", "S1815", "Owl", "handed_in"):
        assert "is taken" in join(name)
    for name in ("heuristic", "easy", "a@1", "a\u202eb"):
        assert "That did not work" in join(name)
    assert "not the join code" in join("di", "red cheese 7")
    api.set_contest(join_code="none")
    assert "no join code" in join("di")
    assert [each.name for each in api.users().users if each.has_password] == ["cy"]


def test_a_roster_gives_random_aliases_and_links_to_the_running_site_once(arena, member):
    adding = "user", "add", "--roster", "class.csv"
    arena.write("class.csv", "Student ID;Full name\n1815;Ada Lovelace\n1906;Grace Hopper\n")
    rows = list(csv.DictReader(io.StringIO(arena(*adding).stdout)))
    assert [row["name"] for row in rows] == ["1815", "1906"]
    assert all(re.fullmatch(r"[a-z]+-[a-z]+-\d\d", row["alias"]) for row in rows)
    assert rows[0]["link"].startswith(f"{member.site.url}/")
    assert rows[0]["alias"] in member.site.visitor().get(rows[0]["link"]).text
    arena.write("class.csv", "name\n1815\n1912\n")
    added = arena.json(*adding)
    assert [each["name"] for each in added["users"]] == ["1912"]
    assert added["skipped"] == ["1815"]
    arena.write("class.csv", "name\n2000\nrandom\n")
    assert "built-in" in arena.refuses(*adding)
    assert len(arena.json("user", "list")["users"]) == 3


@pytest.mark.usefixtures("live_ladder")
def test_a_site_takes_up_a_contest_that_is_started_while_it_runs(api, site):
    visitor = site.visitor()
    assert [visitor.get(path).status_code for path in ("/ladder", "/api/v1/ladder")] == [404, 404]
    api.init_contest(house_bot="heuristic")
    api.add_user("ada")
    wait_until(lambda: api.reset_user("ada").link.startswith(f"{site.url}/"))
    assert visitor.get("/ladder").status_code == 200


def test_the_commands_explain_what_they_refuse(arena):
    assert "arena contest init" in arena.refuses("user", "add", "ada")
    arena("contest", "init", "--url", "https://cup.example.org/")
    ada = arena.json("user", "add", "ada", "--organiser", "--alias", "ada")
    assert ada["link"].startswith("https://cup.example.org/welcome/")
    assert ada["organiser"]
    assert "arena user reset" in arena.refuses("user", "add", "Ada")
    assert "is taken" in arena.refuses("user", "add", "bob", "--alias", "ADA")
    assert "arena user list" in arena.refuses("user", "disable", "bob")
    assert arena.json("user", "alias", "ada", "Countess")["alias"] == "Countess"
    assert arena.json("user", "alias", "ada")["alias"].count("-") == 2
    assert "--roster" in arena.refuses("user", "add")
    assert arena("user", "disable", "ada").stdout == "Disabled ada.\n"
    assert "disabled" in arena("user", "list").stdout
    assert arena.json("user", "enable", "ada")["disabled"] is False
    assert arena.json("user", "reset", "ada")["token"] != ada["token"]
