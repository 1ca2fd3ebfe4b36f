"""Puzzles: an exam's positions, on the table's own board. Nothing is stored."""

from dataclasses import replace

from fastapi import Response

from arena.html.tabletop import board
from arena.html.tabletop.scene import Scene
from arena.service.play.puzzles import find_puzzle
from arena.web.core.rendering import page, redirect
from arena.web.core.repeats import page_router
from tournaments.defaults import DEFAULT_GAME

router = page_router()


@router.get("/puzzles")
def first_puzzle() -> Response:
    return redirect(f"/puzzles/{DEFAULT_GAME}/1")


@router.get("/puzzles/{game}/{number}")
def puzzle_page(game: str, number: int, move: int | None = None) -> Response:
    puzzle = find_puzzle(game, number)
    view = puzzle.view
    names = puzzle.names
    guide = view.game.guide
    scene = Scene(
        view.game, view.table, names, view.seat, view.seat, view, puzzle.recap, is_puzzle=True
    )
    answer: dict[str, object] = {"chosen": None}
    if move is not None:
        chosen = puzzle.move(move)
        choices = puzzle.choices()
        answer = {
            "chosen": next(each for each in choices if each.move == chosen),
            "choices": [(guide.button_label(view, each.move, names), each) for each in choices],
            "reason": guide.reason(view, choices[0].move, names),
        }
        scene = replace(scene, is_answered=True)
    return page("puzzle.html", puzzle=puzzle, game=view.game, board=board(scene), **answer)
