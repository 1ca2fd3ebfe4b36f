"""A student's commands with `--to`, against a real site."""

import json
import re
import zipfile

import pytest

from arena import Arena, NotFound
from tests.arena.web.contests import talkative

RULES = {"set": {"turn_cap": 3}}
NOT_FOR_ADA = re.compile("Lovelace|Babbage|s1791|difference")


class Student:
    """Runs commands with a member's token, and with a database that must never be made."""

    def __init__(self, arena, site, member=None):
        self.arena, self.url = arena, site.url
        token = member.headers["Authorization"].removeprefix("Bearer ") if member else ""
        self.env = {"ARENA_TOKEN": token, "ARENA_DB": "never/made.db", "NO_PROXY": "127.0.0.1"}

    def __call__(self, *words, status=0):
        done = self.arena(*words, "--to", self.url, env=self.env, status=status)
        assert not (self.arena.folder / "never").exists()
        assert not NOT_FOR_ADA.search(done.stdout + done.stderr)
        return done

    def json(self, *words, status=0):
        return json.loads(self(*words, "--json", status=status).stdout)

    def kind(self, *words, status):
        return self.json(*words, status=status)["error"]["kind"]


def test_a_student_follows_their_entry_from_their_own_machine(arena, api, host, monkeypatch):
    member = host(**RULES)
    ada = member("s1815", alias="owl", author="Ada Lovelace")
    bob = member("s1791", alias="heron", author="Charles Babbage")
    student, stranger = Student(arena, member.site, ada), Student(arena, member.site)
    assert student.json("bot", "show")["versions"] == []
    assert student.kind("replay", status=2) == "not_found"
    ada.enter(talkative("analytical"))
    bob.enter(talkative("difference"))
    meetings = (ada, "heron"), (ada, "heuristic"), (bob, "heuristic")
    member.site.play_until(lambda: all(one.games(f"against={other}") for one, other in meetings))
    ada.wait_for_games()

    # What is public is the same as at the host's, with no token.
    for words in ("contest", "ladder"), ("contest", "ladder", "--json"):
        assert stranger(*words).stdout == arena(*words).stdout
    assert stranger.kind("contest", "ladder", "--final", status=2) == "not_found"
    assert "ARENA_TOKEN" in stranger("bot", "show", status=2).stderr

    shown = student.json("bot", "show")
    at_the_hosts = arena.json("bot", "show", "s1815")
    assert shown.keys() == at_the_hosts.keys()
    for key in "name", "alias", "versions", "games", "forfeited_games":
        assert shown[key] == at_the_hosts[key]
    assert shown["ratings"][0]["elo"] == ada.row()["elo"]
    assert set(shown["ratings"][0]["head_to_head"]) == {"heron", "heuristic"}
    assert "analytical output" in shown["outputs"][0]["output"]
    last = ada.games()[0]["id"]
    assert re.search(rf"^ *{last} +1 +(won|lost|drawn)", student("bot", "show").stdout, re.M)
    assert student.json("bot", "show", "s1815@1") == shown
    assert student.kind("bot", "show", "s1815@2", status=2) == "not_found"
    assert arena("bot", "show", "s1791", "--to", student.url, env=student.env, status=2)

    assert student.json("replay") == student.json("replay", last)
    game = ada.games("against=heron")[0]
    number, seat = game["id"], game["seat"]
    replayed, stored = student.json("replay", number), arena.json("replay", number)
    assert replayed.keys() <= stored.keys() | {"printed"}
    assert [replayed[key] for key in ("deal", "moves", "result")] == [
        stored[key] for key in ("deal", "moves", "result")
    ]
    assert {each["seat"] for each in replayed["printed"]} == {seat}
    screen = student("replay", number).stdout
    assert "analytical output" in screen
    assert "analytical note" in screen
    assert not NOT_FOR_ADA.search(json.dumps(ada.read(f"games/{number}")))
    assert list(ada.read(f"games/{number}")["bot_seeds"]) == [str(seat)]
    assert student.kind("replay", bob.games("against=heuristic")[0]["id"], status=2) == "not_found"

    (review,) = student.json("review", number, "--guesses", 10)["reviews"]
    (local,) = arena.json("review", number, "--guesses", 10, "--seat", seat)["reviews"]
    assert (review["seat"], review["chances"]) == (seat, local["chances"])

    arena.write("bot.py", talkative("analytical"))
    own = int(max(replayed["notes"], key=int)) + 1
    rivals = next(n + 1 for n in range(99) if str(n) not in replayed["notes"])
    found = student.json("bot", "debug", "bot.py", number, "--move", own)
    assert found["move"] == replayed["moves"][own - 1]  # so its rng is as it was
    refusal = student("bot", "debug", "bot.py", number, "--move", rivals, status=2).stderr
    assert "another player's: heron" in refusal
    assert "forfeited no game" in student("bot", "debug", "bot.py", status=2).stderr
    assert "Unknown bot" in student("bot", "debug", "s1815", number, status=2).stderr

    for name, value in student.env.items():
        monkeypatch.setenv(name, value)
    with Arena() as own_machine:
        assert own_machine.replay(number, to=student.url).to_dict() == replayed
        answer = own_machine.debug("bot.py", number, move=own, to=student.url)
        assert str(answer) == found["move"]
        with pytest.raises(NotFound):
            own_machine.review(10**12, to=student.url)


def test_the_last_forfeit_is_met_again_and_a_withdrawn_version_is_not_theirs(arena, api, host):
    member = host(**RULES)
    ada = member("ada")
    student = Student(arena, member.site, ada)
    source = arena.bot(
        "bot.py", "assert self.rng.random() > 0.02, self.rng.random()\nreturn view.moves[0]"
    )
    next(seed for seed in range(99) if api.submit(source, name="ada", seed=seed).entries[0].version)
    member.site.play_until(lambda: ada.games("only=forfeits"))
    forfeited = ada.games("only=forfeits")[0]
    draw = re.search(r"0\.\d+", forfeited["forfeit"]["reason"])[0]
    assert f"Game {forfeited['id']}: version 1 raised" in student("bot", "show").stdout
    found = student.json("bot", "debug", "bot.py", status=1)
    assert (found["id"], found["fault"]) == (forfeited["id"], found["reason"])
    assert draw in found["fault"]
    arena.bot("bot.py")
    mended = student("bot", "debug", "bot.py", "last")
    assert f"This is game {forfeited['id']}." in mended.stderr
    assert "which is fine" in mended.stdout
    api.withdraw("ada@1")
    shown = student.json("bot", "show")
    assert [shown[key] for key in ("versions", "withdrawn", "games", "outputs")] == [[]] * 4
    assert student.kind("replay", forfeited["id"], status=2) == "not_found"


def test_a_private_contests_kit_and_ladder_need_the_token(arena, api, host):
    member = host(paused=True, private=True, limits={"messages": "2 per minute"})
    member("s1791", author="Charles Babbage", team="engines")
    ada = member("ada", author="Ada Lovelace", team="engines")
    student, stranger = Student(arena, member.site, ada), Student(arena, member.site)
    for words in ("contest", "kit"), ("contest", "ladder"):
        assert "Put your token in ARENA_TOKEN" in stranger(*words, status=2).stderr
    assert student.json("contest", "ladder")["state"] == "paused"
    assert student.json("contest", "kit", "--out", "kit")["files"] == api.kit("own.zip").files
    student("contest", "kit")
    with zipfile.ZipFile(arena.folder / "starter-kit.zip") as kit:
        written = {path.name: path.read_bytes() for path in (arena.folder / "kit").iterdir()}
        assert {name: kit.read(name) for name in kit.namelist()} == written
    assert student.kind("contest", "kit", status=2) == "already_exists"
    assert student.json("bot", "show")["name"] == "engines"
    assert student.kind("replay", 1, status=2) == "not_found"
    assert student.kind("bot", "show", status=1) == "too_many"
    assert student.kind("replay", 1, status=1) == "too_many"
    api.reset_user("ada")
    assert student.kind("contest", "ladder", status=1) == "forbidden"


@pytest.mark.release
@pytest.mark.parametrize("game", ["mmoist", "open-science"])
def test_a_final_in_either_game(either_database, arena, api, host, game):
    member = host(game=game)
    ada, bob = member("s1815", alias="owl"), member("s1791", alias="heron", author="Babbage")
    student = Student(arena, member.site, ada)
    ada.enter(talkative("analytical"))
    bob.enter(talkative("difference"))
    ada.wait_for_games()
    api.set_contest(deadline="now")
    api.play_final(deals=2)
    for words in ("--final",), ("--final", "--json"), ():
        assert (
            student("contest", "ladder", *words).stdout == arena("contest", "ladder", *words).stdout
        )
    assert "in the final" in student("bot", "show").stdout
    assert "analytical output" in student("replay").stdout
    assert "owl" in student("review", "--guesses", 10).stdout
    replayed = student.json("replay")
    own = int(max(replayed["notes"], key=int))
    arena.write("bot.py", talkative("analytical"))
    assert (
        student.json("bot", "debug", "bot.py", "--move", own + 1)["move"] == replayed["moves"][own]
    )
