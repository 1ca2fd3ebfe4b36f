"""A game with no terminal board of its own, full screen and a line at a time."""

from arena import load_game
from arena.terminal.play.menu import menu, typed_move
from engine.move import Move
from tests.arena.play.seats import at_table, screen, seated, settle


def place_of(pilot, words):
    board = pilot.app.board
    lines = [board.render_line(row).text for row in range(board.size.height)]
    row = next(n for n, line in enumerate(lines) if words in line)
    return lines[row].index(words), row


def test_a_card_and_then_a_square_are_clicked(api, posters_installed):
    table = seated(api, load_game("poster-session"), ["random"])
    card = table.view(0).moves[-1].card

    async def script(pilot):
        await pilot.click(offset=place_of(pilot, f"[{card}"))
        await settle(pilot)
        column, row = place_of(pilot, " c ")
        await pilot.click(offset=(column + 1, row + 2))
        await settle(pilot)
        assert f"Ada pins a {card} at c2." in [line.text for line in table.story(0)]
        assert "random pins" in screen(pilot.app)

    at_table(table, script)


def test_a_square_is_typed_by_its_name(arena, three_in_a_row_installed):
    terms = "--game", "three-in-a-row", "--vs", "random", "--first", "me", "--plain"
    shown = arena("play", *terms, typed="B2\nquit\n").stdout
    assert "   a  b  c  d\n 1 .  .  .  .\n" in shown
    assert "marks b2" in shown
    assert "rows=" not in shown


def test_a_long_list_of_moves_is_folded(three_in_a_row_installed):
    view = load_game("three-in-a-row", size=6).deal(0).view(0)
    assert [each.label for each in menu(view, "AB")] == [f"mark {each} ..." for each in "abcdef"]


def test_moves_that_differ_only_in_case_are_told_apart():
    moves = Move(0, "", "bxc3"), Move(1, "", "Bxc3")
    assert [typed_move(each.text, moves) for each in moves] == list(moves)
