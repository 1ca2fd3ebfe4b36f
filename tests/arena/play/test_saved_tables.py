"""A table takes moves only from the seat to move, saves each, and owns its bots."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from arena import Arena, Conflict, Forbidden, IllegalMove, NotYourTurn, UsageError, load_game
from tests.arena.play.seats import play_until, seated, secret_state
from tests.command import wait_until


def test_a_person_cannot_move_on_a_bots_turn(api):
    table = seated(api, "mmoist", ["heuristic"], first="them")
    before = table.event_count
    move = secret_state(table).moves()[0]
    with pytest.raises(NotYourTurn, match="turn of heuristic"):
        table.play(1, move)
    with pytest.raises(NotYourTurn, match="heuristic is a bot"):
        table.play(0, move)
    with pytest.raises(UsageError, match="Seats are 0 to 1, not 2"):
        table.play(2, move)
    assert table.event_count == before
    assert api.unfinished()[0].moves == 0


def test_each_move_is_saved_without_being_asked(api, arena):
    table = seated(api, "mmoist", ["heuristic"])
    play_until(table, lambda: table.view(0).table.me.turn == 3)
    with pytest.raises(IllegalMove):
        table.play(0, "fly")
    with Arena(arena.db) as other:
        assert other.resume_table(table.id).view(0) == table.view(0)


def test_a_hint_unrates_the_stored_game(api, arena):
    table = seated(api, "mmoist", ["heuristic"])
    assert table.is_rated
    assert table.hint(0)[0].move in table.view(0).moves
    with Arena(arena.db) as other:
        assert not other.resume_table(table.id).is_rated


def test_the_cards_are_secret_until_the_end(api):
    table = seated(api, load_game("mmoist", turn_cap=2), ["heuristic"])
    for look in (lambda: table.record, lambda: api.replay(table.id), lambda: api.review(table.id)):
        with pytest.raises(Forbidden, match="still secret"):
            look()
    play_until(table, lambda: table.is_over)
    assert api.replay(table.id).moves == [str(move) for move in table.record.moves]
    assert [row.bot for row in table.ratings()] == ["Ada", "heuristic"]


def test_tables_with_other_rules_leave_the_first_ones_bot_alone(api, arena):
    bot = arena.bot("first.py")
    tables = [seated(api, load_game("mmoist", turn_cap=cap), [bot]) for cap in (2, 3, 4)]
    for table in tables:
        play_until(table, lambda table=table: table.is_over)
        assert table.record.forfeits == ()


def test_of_two_threads_that_send_one_move_only_one_is_heard(api):
    table = seated(api, "mmoist", ["heuristic"])
    play_until(table, lambda: "done" in map(str, table.view(0).moves))
    moves, together = api.unfinished()[0].moves, threading.Barrier(2)

    def end_turn():
        together.wait()
        table.play(0, "done")

    with ThreadPoolExecutor() as pool:
        errors = [each.exception() for each in [pool.submit(end_turn), pool.submit(end_turn)]]
    assert len(errors) == 2
    assert sum(isinstance(error, IllegalMove) for error in errors) == 1
    assert api.unfinished()[0].moves == moves + 1


def test_a_table_can_be_read_and_closed_while_its_bot_thinks(api, arena):
    act = """
        import pathlib, time
        pathlib.Path("thinking").touch()
        while not pathlib.Path("answer").exists():
            time.sleep(0.01)
        return view.moves[0]
    """
    table = api.open_table(["human", arena.bot("slow.py", act)], first="them", isolation="none")
    with ThreadPoolExecutor() as pool:
        advancing = pool.submit(table.advance)
        try:
            wait_until((arena.folder / "thinking").exists)
            assert table.view(1).moves == ()
            table.close(wait=False)
        finally:
            (arena.folder / "answer").touch()
    assert isinstance(advancing.exception(), Conflict)
    assert api.unfinished()[0].moves == 0


@pytest.mark.parametrize("rival", ["casual", "random", "mcts:sims=5"])
def test_leaving_and_resuming_does_not_change_the_game(api, rival):
    whole = seated(api, "mmoist", [rival], seed="5")
    play_until(whole, lambda: whole.is_over)
    left = seated(api, "mmoist", [rival], seed="5")
    play_until(left, lambda: left.view(0).table.me.turn == 4)
    left.close()
    resumed = api.resume_table(left.id)
    play_until(resumed, lambda: resumed.is_over)
    assert resumed.record.moves == whole.record.moves
