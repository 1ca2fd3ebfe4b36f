"""A terminal skips the busywork, and a script is still asked every step."""

import os
import sys

import pytest

from arena import IllegalMove, load_game
from tests.arena.play.seats import at_table, play_until, screen, seated, settle


def brisk(api, game="mmoist", others=("heuristic",)):
    table = seated(api, game, others)
    table.set_pace(0, is_brisk=True)
    return table


def can_submit(table):
    return bool(table.game.guide.shortcuts(table.view(0)))


def test_a_brisk_seat_is_never_asked_a_routine_question_unless_it_stops(api):
    def steps_asked(stops):
        table, asked = brisk(api), []
        table.set_pace(0, is_brisk=True, stops=stops)
        play_until(table, lambda: table.is_over or asked.append(table.view(0)))
        assert min(len(view.moves) for view in asked) > 1
        return [view.table.step for view in asked], table.record.moves

    (few, moves), (many, same_moves) = steps_asked(False), steps_asked(True)
    assert few.count("payroll") < many.count("payroll") / 2
    assert moves == same_moves


def test_an_undo_takes_back_a_whole_shortcut_and_only_a_real_one_is_taken(api):
    table = brisk(api)
    play_until(table, lambda: can_submit(table))
    before = table.view(0)
    with pytest.raises(IllegalMove, match="together"):
        table.play(0, "done", "pay")
    table.play(0, "done", "submit")
    table.advance()
    assert table.story(0, table.recap_start(0))[0].text.startswith("Ada submits a paper")
    assert table.undo()
    assert table.view(0) == before


def test_the_full_screen_ends_a_turn_with_one_key_and_keeps_ones_own_paper_in_sight(api):
    table = brisk(api)
    play_until(table, lambda: table.view(0).table.me.turn > 5 and can_submit(table))

    async def script(pilot):
        labels = [each.label for each in pilot.app.choices]
        await pilot.press(str(labels.index("End turn and submit") + 1))
        await settle(pilot)
        shown = screen(pilot.app)
        await pilot.press("s")
        await settle(pilot)
        return shown

    assert "Ada submits a paper" in at_table(table, script).partition("Since your last move")[2]
    assert table.pace.stops == {0}


def test_the_full_screen_asks_the_partners_for_an_idea(api):
    table = brisk(api, load_game("open-science", roles="deal"), ["heuristic"] * 2)

    async def script(pilot):
        await pilot.press("a")
        await pilot.pause()
        await pilot.press("enter")
        await pilot.pause()

    at_table(table, script)
    assert list(table.partners.requests) == [0]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_plain_is_brisk_on_a_terminal_and_asks_a_script_every_step(arena):
    words = "play", "--plain", "--vs", "easy", "--set", "turn_cap=5", "--seed", 1
    piped = arena(*words, typed="1\n" * 99).stdout
    assert "End turn and submit" not in piped
    assert "1. pay" in piped
    assert "rejected" in piped

    ours, theirs = os.openpty()
    arena.start(*words, stdin=theirs, stdout=theirs)
    os.write(ours, b"1\n" * 99)
    seen = b""
    while b"Scores:" not in seen:
        seen += os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)
    assert b"End turn and submit" in seen
    assert b"1. pay" not in seen
    assert b"rejected" not in seen


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_game_that_was_left_at_a_stop_resumes_there(arena, api):
    with seated(api, "mmoist", ["heuristic"]) as table:
        play_until(table, lambda: table.view(0).table.step == "payroll")
    ours, theirs = os.openpty()
    arena.start("play", "--plain", "--resume", stdin=theirs, stdout=theirs)
    seen = b""
    while b">" not in seen:
        seen += os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)
    assert b"1. pay" in seen
