"""The full-screen table and replay, driven by keys and clicks."""

import asyncio
import io
import random
import threading

import pytest

from arena import Bot, load_game, play_game
from arena.terminal.play.plain import PlainTable
from arena.terminal.play.replay import Replay
from arena.terminal.play.table import AGAIN, Cover, FullScreenTable
from arena.views.replay import ReplayCursor
from tests.arena.play.seats import at_table, play_until, screen, seated, secret_state, settle
from tests.engine.mmoist.positions import position
from tests.engine.test_contract import PROBES

GAMES = {"mmoist": ["normal"], "open-science": ["heuristic"] * 2}
SHORT = {"mmoist": {"turn_cap": 3}, "open-science": {"target": 1}}


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_a_whole_game(api, name):
    table = seated(api, load_game(name, **SHORT[name]), GAMES[name])

    async def script(pilot):
        while not table.is_over:
            await pilot.press("enter")
            await settle(pilot)
        ending = screen(pilot.app)
        await pilot.press("escape")
        await settle(pilot)
        await pilot.press("1")
        return ending, pilot.app.return_value

    ending, answer = at_table(table, script)
    assert "Scores: " in ending
    assert ("Ada is rated" if name == "mmoist" else "The group published") in ending
    assert answer == AGAIN
    assert api.replay().moves == [move.text for move in table.record.moves]
    assert table.record.replay().view(0) == table.view(0)


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize(("moves", "size"), [(15, (80, 24)), (40, (120, 40))])
def test_no_screen_depends_on_a_hidden_card(api, name, moves, size, capsys, monkeypatch):
    table = seated(api, load_game(name), GAMES[name])
    play_until(table, lambda: api.unfinished()[0].moves >= moves)

    async def script(pilot):
        seen = [screen(pilot.app)]
        for key in "ch":
            await pilot.press(key)
            await settle(pilot)
            seen.append(screen(pilot.app))
            await pilot.press("escape")
            await settle(pilot)
        return seen

    def everything():
        monkeypatch.setattr("sys.stdin", io.StringIO("table\ncards\nhint\n"))
        with pytest.raises(EOFError):
            PlainTable(table).run()
        return capsys.readouterr().out, at_table(table, script, size)

    before, truth = everything(), secret_state(table).view(1).table
    PROBES[name].disguise(secret_state(table), 0, random.Random(1))
    assert secret_state(table).view(1).table != truth
    assert everything() == before
    assert "to win" in before[1][2]


def test_hot_seat_covers_the_table_between_people(api):
    table = seated(api, load_game(), ["Bo=human"])
    hands = [{card.name for card in table.view(seat).table.me.hand} for seat in (0, 1)]

    async def script(pilot):
        seen = []
        while table.to_move == 0:
            seen.append(screen(pilot.app))
            await pilot.press("enter")
            await settle(pilot)
        assert isinstance(pilot.app.screen, Cover)
        cover = screen(pilot.app)
        await pilot.press("c", "u", "1", "enter")
        await settle(pilot)
        return seen[0], cover, screen(pilot.app)

    first, cover, after = at_table(table, script, (120, 40))
    assert "Pass to Ada" in first
    assert "Pass to Bo" in cover
    assert not any(name in first for name in hands[0] | hands[1])
    assert "Bo draws" not in cover
    assert "Ada draws a card" in after


def test_open_hands_need_no_cover(api):
    table = seated(api, load_game("open-science", players=2, hands="open"), ["human"])

    async def script(pilot):
        await pilot.press("1")
        await settle(pilot)
        return screen(pilot.app)

    assert "Player 2: Pick your Role" in at_table(table, script)


def test_a_click_explains_a_card_or_chooses_and_undo_takes_it_back(api):
    table = seated(api, load_game(), ["normal"], seed="3")

    async def script(pilot):
        await pilot.click(offset=(30, 7))
        await pilot.pause()
        explained = screen(pilot.app)
        await pilot.click("#choices", offset=(3, 0))
        await settle(pilot)
        played = api.unfinished()[0].moves, [member.name for member in table.view(0).table.me.staff]
        await pilot.press("u")
        await settle(pilot)
        return explained, played

    explained, played = at_table(table, script)
    assert "Not now: it costs 10 AP and you have 0" in " ".join(explained.split())
    assert played == (1, ["maths Undergrad"])
    assert api.unfinished()[0].moves == 0
    assert not table.is_rated


def test_a_lab_of_fifteen_fits_a_small_ascii_screen_and_is_asked_in_steps(api):
    fields, ranks = ("physics", "chemistry", "biology", "maths"), ("Undergrad", "PhD student")
    staff = [f"{field} {rank}" for field in fields for rank in (*ranks, "Postdoc", ranks[0])][1:]
    table = seated(api, load_game(), ["normal"], name="[b]Zoë")
    state = position({"staff": staff, "slots": 12, "hand": ["Workshop"]}, {"staff": staff})
    for move in ("done", "fire maths Postdoc", "fire biology Postdoc", "fire physics Postdoc"):
        state.play(move)
    state.play("pay")
    state.play("done")
    while state.to_move == 1:
        state.play(state.moves()[-1])
    table._referee.state = state

    async def script(pilot):
        first = screen(pilot.app)
        await pilot.press("2")
        return first, len(pilot.app.choices), pilot.app.felt.max_scroll_y

    first, further, hidden_rows = at_table(table, script, is_ascii=True)
    assert ("1 Pay" in first, "2 Fire ..." in first, "[b]Zoe" in first) == (True,) * 3
    assert first.isascii()
    assert further == 12
    assert hidden_rows == 0


def test_the_screen_answers_while_a_bot_thinks(api):
    table, released = seated(api, load_game(), ["normal"]), threading.Event()

    class Slow(Bot):
        def act(self, view):
            released.wait(60)
            return view.moves[-1]

    table._referee.seats[1].bot = Slow()
    table.play(0, "done")

    async def run():
        async with FullScreenTable(table, pace=0).run_test() as pilot:
            await pilot.pause()
            waiting = screen(pilot.app)
            await pilot.press("r")
            return waiting, screen(pilot.app)

    waiting, rules = asyncio.run(run())
    released.set()
    assert "is thinking" in waiting
    assert "The rules" in rules


@pytest.mark.parametrize("name", GAMES)
def test_replay_steps_both_ways_and_changes_seat(name):
    game = load_game(name)
    record = play_game(game, ["heuristic"] * game.players, seed=1)

    async def run():
        seen = []
        async with Replay(
            ReplayCursor(record, ["Ada", "Bo", "Cy"][: game.players], None, 0)
        ).run_test() as p:
            for key in ("x", "right", "left", "down", "s", "end"):
                await p.press(key)
                await p.pause()
                seen.append(screen(p.app))
        return seen

    start, second, back, turn, one_seat, end = asyncio.run(run())
    assert ("Move 1 of" in start, "Move 2 of" in second, back == start) == (True,) * 3
    assert ("Bo chooses" in turn, "Bo is to move" in one_seat, "The game is over" in end) == (
        True,
    ) * 3


def test_playing_again_keeps_the_players_and_deals_anew(api):
    first = seated(api, load_game(), ["easy"], first="them")
    second = first.again("another")
    assert second.names == ["Tutor", "Ada"]
    assert second.id == 2
    assert second.view(1).table.me.hand != first.view(1).table.me.hand


def test_playing_again_remembers_which_of_two_people_is_me(api):
    first = seated(api, load_game(), ["Bo=human"], first="them").again("another")
    assert first.names == first.again("a third").names == ["Bo", "Ada"]


def test_a_full_board_leaves_room_for_the_choices(api):
    table = seated(api, load_game("open-science", players=6, roles="deal"), ["heuristic"] * 5)
    play_until(table, lambda: table.view(0).table.turn >= 25)

    async def script(pilot):
        return pilot.app.options.size.height, len(pilot.app.choices)

    rows, choices = at_table(table, script, size=(80, 20))
    assert rows >= min(3, choices) > 1
