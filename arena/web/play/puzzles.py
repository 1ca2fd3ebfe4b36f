"""Puzzles: an exam's positions on the table's own board, and a verdict on each answer."""

import asyncio
from typing import Annotated

from fastapi import Depends, Form, Request, Response

from arena.html.tabletop import board
from arena.html.tabletop.scene import Scene
from arena.service.play.own_games import puzzle_count
from arena.service.play.puzzles import (
    UNSHIPPED,
    Puzzle,
    answer_puzzle,
    check_puzzle,
    find_position,
    find_puzzle,
    next_unsolved,
    no_puzzles,
    puzzle_at,
    verdict_on,
)
from arena.web.core.auth import Visitor
from arena.web.core.guards import address_of
from arena.web.core.rendering import page, redirect
from arena.web.core.repeats import page_router
from arena.web.core.state import Site
from arena.web.play.claimant import Claimant
from arena.web.play.game_offers import GameOffer, offer_of
from arena.web.play.move_cards import move_face
from engine.errors import NotFound, TooMany
from tournaments.analysis.exam.positions import Position
from tournaments.defaults import DEFAULT_GAME

router = page_router()


async def sought_puzzle(game: str, number: int, request: Request, site: Site) -> Puzzle | None:
    """Return the puzzle at a path, or None if it was looked for in vain."""
    offer = await asyncio.to_thread(offer_of, game)
    name = offer.game.name
    if offer.has_puzzles:
        return await asyncio.to_thread(find_puzzle, name, number)
    await asyncio.to_thread(check_puzzle, name, number)
    if not offer.finds_puzzles:
        raise no_puzzles(name)
    if number not in offer.sought_puzzles:
        await seek(offer, number, request, site)
    position = offer.sought_puzzles[number]
    return await asyncio.to_thread(puzzle_at, name, number, position) if position else None


async def seek(offer: GameOffer, number: int, request: Request, site: Site) -> None:
    """Look for a puzzle in another process, once for all who ask, and keep what comes of it."""
    key = "puzzle", offer.game.name, number
    if key not in site.recent_reviews:
        try:
            site.rates.count("hints", f"puzzles/{address_of(request)}")
        except TooMany:
            raise TooMany("Too many new puzzles have been asked for. Wait a little.") from None
        site.recent_reviews[key] = site.reviews.start(find_position, offer.game.name, number)
    search: asyncio.Future[Position | None] = site.recent_reviews[key]
    await asyncio.wait([search])
    site.recent_reviews.pop(key, None)
    offer.sought_puzzles[number] = search.result()


SoughtPuzzle = Annotated[Puzzle | None, Depends(sought_puzzle)]


def asked_puzzle(puzzle: SoughtPuzzle) -> Puzzle:
    if puzzle is None:
        raise NotFound("That puzzle could not be found. Try the next.")
    return puzzle


AskedPuzzle = Annotated[Puzzle, Depends(asked_puzzle)]


@router.get("/puzzles")
def first_unsolved(site: Site, visitor: Visitor, game: str = DEFAULT_GAME) -> Response:
    game = offer_of(game).game.name
    number = puzzle_count(site.workspace, visitor.key, game).next
    return redirect(f"/puzzles/{game}/{number}")


@router.get("/puzzles/{game}/{number}")
def puzzle_page(
    game: str, number: int, puzzle: SoughtPuzzle, site: Site, visitor: Visitor
) -> Response:
    if puzzle is None:
        return redirect(f"/puzzles/{game}/{number % UNSHIPPED + 1}")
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
