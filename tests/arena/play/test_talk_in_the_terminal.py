"""People speak and hear at the plain table and the full-screen one, and a match is overheard."""

import io
import json
import threading

import pytest
from textual.events import Key

from arena import Bot, load_game
from arena.terminal.play.plain import PlainTable
from arena.terminal.play.table import Cover
from engine.talk import one_line
from tests.arena.play.seats import at_table, screen, seated, settle
from tests.bots.llm.server import Scripted, legal_moves, says

GAME = load_game("open-science", talk=True, players=2)
MARKUP = "[bold]x[/] [/] [@click=app.quit]y[/] {{7*7}} <b>"
UNRULY = f"{MARKUP} \x1b[2J\u202e \U0001f9ea "
TALKER = f"self.say({UNRULY!r} + str([each.text for each in view.messages]))\nreturn view.moves[0]"
PLAY = "play", "--game", "open-science", "--set", "talk=on", "--as", "Ada", "--first", "me"


def test_a_script_talks_with_a_bot_and_every_line_is_told_once_as_text(arena):
    typed = f"say Hello, THERE\nsay More\nsay {'x' * 996}\n1\nsay\n"
    out = arena(*PLAY, "--with", arena.bot("talker.py", TALKER), typed=typed).stdout
    told, _, read_back = out.rpartition("Ada: “Hello, THERE”")
    assert told.count("Ada: “Hello, THERE”") == 1
    assert told.index("Ada: “Hello") < told.index("one line for each move")
    assert told.index("at most 200 characters") < told.index("Ada becomes")
    assert told.count(one_line(UNRULY) + " ['Hello, THERE']”") == 1
    assert MARKUP in read_back
    assert not {"\x1b", "\u202e"} & set(out)
    assert "Type say WORDS" in out


def test_without_talk_the_plain_table_offers_none(api, capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("say Hello\n"))
    table = seated(api, load_game("open-science"), ["heuristic"] * 2)
    with pytest.raises(EOFError):
        PlainTable(table).run()
    out = capsys.readouterr().out
    assert "Type say" not in out
    assert "This table has no talk" in out
    assert table.messages == ()


def test_a_model_is_seen_to_think_and_is_heard(api, capsys, monkeypatch):
    def answer(request):
        return says(json.dumps({"move": legal_moves(request)[0], "say": "I hear you."}))

    monkeypatch.setattr("sys.stdin", io.StringIO("say Are you there?\n1\n"))
    with Scripted() as server:
        server.script = [answer]
        table = seated(api, GAME, [server.spec()])
        table.set_pace(0, is_brisk=True)
        with pytest.raises(EOFError):
            PlainTable(table).run()
    out = capsys.readouterr().out
    assert out.count("llm: “I hear you.”") == out.count("Are you there?") == 1
    assert out.index("llm is thinking...") < out.index("I hear you.")


def test_a_match_tells_each_line_before_its_move(arena):
    bot = arena.bot("talker.py", f"self.say({UNRULY!r})\nreturn view.moves[-1]")
    rules = "--game", "open-science", "--set", "talk=on", "--set", "players=2"
    out = arena("match", bot, *rules, env={"COLUMNS": "200"}).stdout
    assert out.index(one_line(UNRULY)) < out.index(" becomes ")
    assert not {"\x1b", "\u202e"} & set(out)


def test_a_line_is_typed_while_a_partner_thinks_and_its_answer_stays_in_sight(api):
    may_answer = threading.Event()

    class Slow(Bot):
        def act(self, view):
            assert may_answer.wait(30)
            self.say(UNRULY + "W" * 200)
            return view.moves[0]

    table = seated(api, GAME, [Slow()])

    async def script(pilot):
        assert "t Talk" in screen(pilot.app)
        await pilot.press("1", "t", *"qu1")
        may_answer.set()
        while not pilot.app.choices:
            await pilot.pause()
        await pilot.press("escape")
        for letter in "th [/]\r":  # all at once, as a terminal gives them to a quick typist
            pilot.app.post_message(Key("enter" if letter == "\r" else letter, letter))
        for _ in range(100):
            await pilot.pause()
            if table.messages[-1].seat == 0 and len(pilot.app.screen_stack) == 1:
                break
        await pilot.pause()
        return screen(pilot.app), [line.text for line in pilot.app.lines]

    shown, log = at_table(table, script)
    assert [each.text for each in table.messages if each.seat == 0] == ["qu1h [/]"]
    assert table.decisions(0) == 1
    assert log.count("Ada: “qu1h [/]”") == sum(MARKUP in line for line in log) == 1
    assert "Ada: “qu1h [/]”" in shown
    assert MARKUP in shown
    assert "q Quit" in shown


@pytest.mark.release
def test_two_people_on_one_screen_hear_each_other_and_a_refused_line_is_kept(api):
    table = seated(api, GAME, ["Bo=human"])

    async def script(pilot):
        await pilot.press("enter")
        await settle(pilot)
        await pilot.press("t", *"Hi", "enter", "t", *"Ho", "enter")
        refused = screen(pilot.app)
        await pilot.press("escape", "1")
        await settle(pilot)
        assert isinstance(pilot.app.screen, Cover)
        await pilot.press("enter")
        await settle(pilot)
        await pilot.press("t")
        return refused, screen(pilot.app), pilot.app.screen.box.value, pilot.app.drafts

    refused, passed_on, typed, drafts = at_table(table, script)
    assert "one line for each move" in refused
    assert "Ada: “Hi”" in passed_on
    assert (typed, drafts[0]) == ("", "Ho")
