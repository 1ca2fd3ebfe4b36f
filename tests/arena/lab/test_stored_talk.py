"""What is said at a table is stored, exported, read back, replayed and debugged."""

import asyncio
import csv
import io
import json
import re
from dataclasses import replace

import pytest

from arena import ArenaError, Bot, Message, UsageError, load_game, play_game
from arena.terminal.play.replay import Replay
from arena.views.replay import ReplayCursor
from tests.arena.lab.talkers import MARKUP, SHORT, SHORT_TALK, TALKER
from tests.arena.play.seats import screen

GAME = load_game("open-science", **SHORT)


def heard_in(output):
    return re.findall(r"heard \[.*", output)


def test_talk_is_exported_replayed_and_heard_again_in_the_debugger(arena):
    arena.write("talker.py", TALKER)
    arena.run("talker.py", "heuristic", *SHORT_TALK, "--deals", 1, "--workers", 1, "--name", "t")
    (game,) = arena.export("t", "--bot", "talker")
    assert game["messages"][0] == {"seat": 0, "text": MARKUP, "after": 0}
    assert arena.json("replay", game["id"])["messages"] == game["messages"]
    assert arena.export("t")[0]["messages"] == game["messages"]
    assert "messages" not in arena.export("t", "--aliases")[0]
    row = next(csv.DictReader(io.StringIO(arena("export", "t").stdout)))
    assert row["messages"].startswith(f"Seat 0: \u201c{MARKUP}\u201d Seat ")
    assert row["messages"].isprintable()
    assert "onerror" not in arena("export", "t", "--aliases").stdout

    arena.write("game.json", json.dumps(game))
    assert arena.json("replay", "game.json")["messages"] == game["messages"]
    told = arena("replay", game["id"], "--seat", 1).stdout.splitlines()
    for each in game["messages"]:
        move = next(n for n, line in enumerate(told) if f"Move {each['after'] + 1} of" in line)
        assert told[move + 1] == f"  talker {each['seat'] + 1}: \u201c{each['text']}\u201d"
    assert all(line.isprintable() for line in told)

    last = [each for each in game["printed"] if "heard [(" in each["text"]][-1]
    own = [each for each in game["printed"] if each["seat"] == last["seat"]]
    heard = heard_in("".join(each["text"] for each in own if each["move"] <= last["move"]))
    again = arena.json("bot", "debug", "talker.py", "game.json", "--move", last["move"] + 1)
    assert heard_in(again["output"]) == heard


def test_a_checks_case_keeps_what_the_bot_heard(arena):
    arena.bot("deaf.py", "assert not view.messages, view.messages[0].text\nreturn view.moves[0]")
    failed = arena("bot", "check", "deaf.py", *SHORT_TALK, "--deals", 1, status=1)
    case = re.search(r"\S*arena-case-\S*json", failed.stdout + failed.stderr)[0]
    again = arena.json("bot", "debug", "deaf.py", case, status=1)
    assert "AssertionError" in again["fault"]


def test_a_silent_game_stores_nothing_for_talk(arena):
    assert arena.json("match", "random", "random")["messages"] == []
    assert arena.sql("SELECT count(messages) FROM game") == [(0,)]


@pytest.fixture
def replayed(api, arena):
    """Replays a file whose `messages` have been edited."""
    game = api.replay(play_game(GAME, ["heuristic"] * 3, 1)).to_dict()

    def read(messages):
        path = arena.write("edited.json", json.dumps(game | {"messages": messages}))
        return api.replay(path).to_dict()["messages"]

    return read


def test_an_edited_files_messages_are_cleaned_and_put_in_order(replayed):
    assert replayed(None) == []
    given = [
        {"seat": 1, "text": "x" * 100_000, "after": 2, "more": 1},
        {"seat": 0, "text": " \n", "after": 1},
        {"seat": 2, "text": "a\n\x1b\ud800", "after": 0, "wants": "M\x071"},
    ]
    assert replayed(given) == [
        {"seat": 2, "text": "a \\x1b?", "after": 0, "wants": "M\\x071"},
        {"seat": 1, "text": "x" * 200, "after": 2},
    ]


def test_messages_that_no_game_could_have_are_refused(replayed):
    good = {"seat": 0, "text": "Hello", "after": 0}
    for messages, cause in [
        ("Hello", '"messages" must be a list'),
        ([good, "Hello"], "message 2 must have"),
        ([good | {"text": ["Hello"]}], "message 1 must have"),
        *(([good | {"seat": bad}], '"seat" must be from 0 to 2') for bad in (3, -1, True, "0")),
        *(([good | {"after": bad}], '"after" must be from 0') for bad in (999, -1, 0.5, None)),
        ([good | {"wants": 1}], '"wants" must be'),
        ([good] * 5000, "5,000 messages"),
    ]:
        with pytest.raises(ArenaError, match=f"edited.json cannot be replayed.*{cause}"):
            replayed(messages)


def test_the_full_screen_replay_shows_a_line_and_the_whole_of_a_long_note():
    record = replace(
        play_game(GAME, ["heuristic"] * 3, 1),
        messages=(Message(1, MARKUP, 4),),
        notes={4: "I think " * 30 + "[Note to self: keep M3]"},
        outputs={0: "printed\n" * 40},
        output_marks={0: [(4, 0)]},
    )

    async def look():
        app = Replay(ReplayCursor(record, ["Ada", "Bo", "Cy"], None, 4))
        async with app.run_test(size=(80, 24)) as pilot:
            await pilot.pause()
            return " ".join(screen(app).split())

    shown = asyncio.run(look())
    assert f"Bo: \u201c{MARKUP}\u201d" in shown
    assert "M3]" in shown


@pytest.mark.release
def test_talk_changes_neither_luck_nor_a_models_play(api):
    found = []
    for name, talk in ("silent", False), ("talking", True):
        rules = {"game": "open-science", "preset": "tense", "set": {"talk": talk}}
        api.run_tournament(["ml", "heuristic"], **rules, deals=1, seed="1", workers=1, name=name)
        games = [each.to_dict() for each in api.export(name, adjust_luck=True)]
        assert all(bool(game["messages"]) == talk for game in games)
        found.append([(game["moves"], game["luck"]) for game in games])
    assert found[0] == found[1]


def test_the_shipped_exam_is_sat_with_talk_on(api):
    sitting = {"game": "open-science", "size": 1, "workers": 1}
    silent = api.exam("heuristic", **sitting)
    for rules in {}, {"preset": "tense"}:
        talking = api.exam("heuristic", **sitting, **rules, set={"talk": "on"})
        assert talking.options == silent.options | {"talk": True}
        assert talking.built_ins == silent.built_ins
    with pytest.raises(UsageError, match="For other rules"):
        api.exam("heuristic", **sitting, set={"talk": "on", "target": 6})


@pytest.mark.parametrize("talk", [True, False])
def test_an_environments_bots_hear_each_other_only_with_talk(talk):
    from arena.environments import gym_env

    heard = []

    class Greeter(Bot):
        def act(self, view):
            heard.extend(view.messages)
            self.say("Hello")
            return view.moves[0]

    gym_env("open-science", against=Greeter, seat=2, talk=talk).reset(seed=1)
    assert heard == [Message(0, "Hello", 0)] * talk
