"""Puzzles: an exam's positions on the table's own board, and a verdict on each answer."""

import asyncio
from typing import Annotated

from fastapi import Depends, Form, Request, Response

from arena.html.tabletop import board
from arena.html.tabletop.scene import Scene
from arena.service.play.own_games import puzzle_count
from arena.service.play.puzzles import (
    Puzzle,
    answer_puzzle,
    find_position,
    find_puzzle,
    next_unsolved,
    puzzle_at,
    verdict_on,
)
from arena.web.core.auth import Visitor
from arena.web.core.guards import address_of
from arena.web.core.rendering import page, redirect
from arena.web.core.repeats import page_router
from arena.web.core.state import Site
from arena.web.play.claimant import Claimant
from arena.web.play.game_offers import offer_of
from arena.web.play.move_cards import move_face
from arena.web.play.replay import worked_out
from tournaments.defaults import DEFAULT_GAME

router = page_router()


async def asked_puzzle(game: str, number: int, site: Site) -> Puzzle:
    """Return the puzzle at a path. One that has to be found is found in another process."""
    offer = await asyncio.to_thread(offer_of, game)
    name = offer.game.name
    if offer.has_puzzles:
        return await asyncio.to_thread(find_puzzle, name, number)
    position = None
    while position is None:
        position = await worked_out(site, ("puzzle", name, number), find_position, name, number)
    return await asyncio.to_thread(puzzle_at, name, number, position)


AskedPuzzle = Annotated[Puzzle, Depends(asked_puzzle)]


@router.get("/puzzles")
def first_unsolved(site: Site, visitor: Visitor, game: str = DEFAULT_GAME) -> Response:
    game = offer_of(game).game.name
    number = puzzle_count(site.workspace, visitor.key, game).next
    return redirect(f"/puzzles/{game}/{number}")


@router.get("/puzzles/{game}/{number}")
def puzzle_page(puzzle: AskedPuzzle, site: Site, visitor: Visitor) -> Response:
    view = puzzle.view
    seat = view.seat
    scene = Scene(
        view.game, view.table, puzzle.names, seat, seat, view, puzzle.recap, is_puzzle=True
    )
    return page(
        "puzzle.html",
        puzzle=puzzle,
        game=view.game,
        board=board(scene),
        count=puzzle_count(site.workspace, visitor.key, view.game.name),
        following=next_unsolved(site.workspace, visitor.key, puzzle),
    )


@router.post("/puzzles/{game}/{number}")
def answer(
    game: str,
    number: int,
    puzzle: AskedPuzzle,
    request: Request,
    site: Site,
    claim: Claimant,
    move: Annotated[int, Form()],
) -> Response:
    site.rates.count("messages", f"puzzles/{address_of(request)}")
    site.rates.count("answers and joinings", claim.party)
    answer_puzzle(site.workspace, claim.player.key, puzzle, puzzle.move(move))
    return redirect(f"/puzzles/{game}/{number}/verdict?move={move}")


@router.get("/puzzles/{game}/{number}/verdict")
def verdict_page(
    game: str, number: int, move: int, puzzle: AskedPuzzle, site: Site, visitor: Visitor
) -> Response:
    verdict = verdict_on(site.workspace, visitor.key, puzzle, puzzle.move(move))
    if verdict is None:
        return redirect(f"/puzzles/{game}/{number}")
    rules = puzzle.view.game
    choices = puzzle.choices
    labels = [rules.guide.button_label(puzzle.view, each.move, puzzle.names) for each in choices]
    return page(
        "puzzle_verdict.html",
        puzzle=puzzle,
        game=rules,
        verdict=verdict,
        choices=choices,
        faces={
            each.move: move_face(rules, each.move.text, label)
            for each, label in zip(choices, labels, strict=True)
        },
        count=puzzle_count(site.workspace, visitor.key, rules.name),
        following=next_unsolved(site.workspace, visitor.key, puzzle),
    )
