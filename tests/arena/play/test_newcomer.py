"""What the terminal offers a newcomer: the menu, lessons, puzzles and a board in words."""

import asyncio
import io
import re

import pytest
from rich.console import Console

from arena import load_game, play_game
from arena.service.play.endings import comparison
from arena.service.play.puzzles import find_puzzle
from arena.terminal.boards import board
from arena.terminal.play.choosing import shortened
from arena.terminal.play.puzzles import FullScreenPuzzles, PuzzleRound
from engine.catalog import game_class
from tests.arena.play.seats import at_table, play_until, screen, seated
from tournaments.ratings.levels import TITLES

NAMES = ["Ada", "Bo", "Cy", "A very long name indeed", "[b]Eve"]


def drawn(view, is_roomy=False, width=80):
    console = Console(width=width, file=io.StringIO())
    console.print(board(view, NAMES, is_roomy))
    return console.file.getvalue()


def test_the_menu_has_five_levels_and_enter_teaches_a_newcomer(arena):
    out = arena("play", typed="\n\nquit\n").stdout
    for level, title in TITLES.items():
        assert f"{level}: {title}, rated 1" in out
    assert "Fresher is the beginner level" in out
    assert "Lesson: " in out
    assert "Lesson: " in arena("play", "--resume", "--guided").stdout
    later = arena("play", typed="\n\nquit\n").stdout
    assert "Lecturer is the normal level" in later
    assert "Lesson: " not in later


def test_the_menu_offers_open_science_by_difficulty(arena):
    out = arena("play", typed="2\n1\nquit\n").stdout
    for number, (preset, title) in enumerate(game_class("open-science").difficulties.items(), 1):
        assert f"{number}. {preset}: {title}. " in out
    assert "(steady), game 1" in out
    assert "(steady), game 2" in arena("play", "--guided", "--game", "open-science").stdout
    assert "(standard), game 3" in arena("play", "--game", "open-science").stdout


def with_three_choices(name):
    puzzles = (find_puzzle(name, number) for number in range(1, 100))
    return next(each for each in puzzles if sum(not c.is_best for c in each.choices) >= 2)


@pytest.mark.parametrize("name", ["mmoist", "open-science"])
def test_a_puzzle_gives_a_second_try_and_then_the_answer_with_its_reason(arena, name):
    puzzle = with_three_choices(name)
    best, *_, poor, worst = (each.move for each in puzzle.choices)
    command = "play", "--game", name, "--puzzle", puzzle.number
    once = arena(*command, typed=f"nonsense\n{worst}\n").stdout
    assert "not one of the choices" in once
    assert "Try once more" in once
    assert "The best move is" not in once
    assert once.endswith(f"--puzzle {puzzle.number}\n")
    twice = arena(*command, typed=f"{worst}\n{poor}\n").stdout
    guide = puzzle.view.game.guide
    assert f'The best move is "{guide.button_label(puzzle.view, best, puzzle.names)}"' in twice
    assert comparison(puzzle.view, poor, best, puzzle.names) in twice
    assert twice.endswith(f"--puzzle {puzzle.number + 1}\n")
    assert "solved 1 of 1" in arena(*command, typed=f"{worst}\n{best}\n").stdout


def test_puzzles_are_on_the_menu_and_refuse_a_tables_options(arena):
    assert re.search(r"Puzzle \d+ of", arena("play", typed="1\npuzzles\n").stdout)
    assert "own rules" in arena.refuses("play", "--puzzle", 1, "--vs", "easy")
    assert "numbered from 1" in arena.refuses("play", "--puzzle", 0)


def test_full_screen_puzzles_go_on_to_the_next():
    puzzle = with_three_choices("mmoist")
    best, *_, worst = (each.move for each in puzzle.choices)

    async def run():
        seen = []
        async with FullScreenPuzzles(PuzzleRound("mmoist", puzzle.number)).run_test() as pilot:
            for move in worst, best:
                while not any(each.moves == [move] for each in pilot.app.choices):
                    await choose(pilot, move)
                await choose(pilot, move)
                seen.append(screen(pilot.app))
            await pilot.press("enter")
            return *seen, screen(pilot.app)

    async def choose(pilot, move):
        place = next(n for n, each in enumerate(pilot.app.choices, 1) if move in each.moves)
        await pilot.press(str(place))

    wrong, right, following = asyncio.run(run())
    assert "Not quite" in wrong
    assert "solved 1 of 1" in right
    assert f"Puzzle {puzzle.number + 1} of" in following


def test_open_sciences_board_is_in_words_and_short_with_five_players():
    game = load_game("open-science", players=5)
    for state in list(play_game(game, ["casual"] * 5, seed=1).steps())[5::3]:
        view = state.view(0)
        small = drawn(view)
        assert len(small.splitlines()) <= 13
        assert all(name[:10] in small for name in NAMES)
        assert all(card.name in " ".join(small.split()) for card in view.table.me.hand)
        assert not re.search(r"\b[MDAI]\d\b", small)


def test_the_board_says_truly_what_an_insight_waits_for():
    game = load_game("open-science", "classroom")
    ids = {card.name: card.id for card in game.cards}
    tested = set()
    for state in list(play_game(game, ["casual"] * 3, seed=2).steps())[3::2]:
        table = state.view(0).table
        brief = drawn(state.view(0), width=400)
        for name, remark in re.findall(r"(?:needs|,) ([\w &-]+?) \((\w+)[^)]*\)", brief):
            tested.add(remark)
            if remark == "in":
                assert name in [card.name for card in table.me.hand]
            elif remark == "Restricted":
                assert ids[name] not in table.me.access
            elif remark != "held":
                owner = table.players[["you", "Bo", "Cy"].index(remark)]
                assert (ids[name], "unpublished") in [(o.id, o.token) for o in owner.outputs]
        for name in re.findall(r"^(.*) is ready to research", brief, re.MULTILINE):
            card = next(each for each in game.cards if each.name == name)
            assert set(card.requires) <= set(table.me.access)
    assert {"in", "Restricted", "you"} <= tested


def test_five_players_and_a_lesson_fit_the_screen_and_b_shows_the_rest(api):
    table = seated(api, load_game("open-science", players=5, roles="deal"), ["heuristic"] * 4)
    play_until(table, lambda: table.view(0).table.turn >= 15)

    async def script(pilot):
        await pilot.press("g")
        await pilot.pause()
        taught = screen(pilot.app), pilot.app.felt.max_scroll_y, pilot.app.options.size.height
        await pilot.press("b")
        return *taught, screen(pilot.app)

    taught, hidden_rows, choices_shown, whole = at_table(table, script)
    assert all(name in taught for name in table.names)
    assert "Lesson: " in taught
    assert hidden_rows == 0
    assert choices_shown >= 3
    assert "Objective: " in whole


def test_a_long_choice_keeps_the_word_that_tells_it_apart():
    label = "Publish Compound Library Synthesis & Screening Restricted"
    assert shortened(label, 36) == "Publish Compound Library… Restricted"
    assert shortened(label, 80) == label
