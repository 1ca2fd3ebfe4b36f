"""A board for someone with no seat: all hands shown in a replay, and none to a spectator."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from engine.board import Fact, PerSeat
from engine.drawing.layout import Block, CardRow, lay_out
from engine.drawing.survey import random_positions
from engine.game import Game
from engine.guide import Names
from engine.view import View

SURVEYED = 3  # one position in so many


def lay_out_openly(views: Sequence[View], names: Names) -> list[Block]:
    """Return one board from every seat's view. What they see differently is shown for each."""
    boards = [lay_out(view, names, moves=()) for view in views]
    shown: list[Block] = []
    for place, block in enumerate(boards[0]):
        if all(block in board for board in boards):
            shown.append(block)
            continue
        twins = [twin_in(board, block, place) for board in boards]
        if isinstance(block, Fact) and len(views) == len(names):
            values = [each.value if isinstance(each, Fact) else "-" for each in twins]
            shown.append(PerSeat(block.title, values))
            continue
        for view, board, twin in zip(views, boards, twins, strict=True):
            own = own_version(view.seat, board, twin, names)
            if own and own not in shown:
                shown.append(own)
    return shown


def twin_in(board: Sequence[Block], block: Block, place: int) -> Block | None:
    """Find the same part on another seat's board."""
    nearest_first = [*board[place : place + 1], *board]
    return next((each for each in nearest_first if key_of(each) == key_of(block)), None)


def own_version(
    seat: int, board: Sequence[Block], twin: Block | None, names: Names
) -> Block | None:
    if not isinstance(twin, CardRow):
        return twin and replace(twin, title=f"{names[seat]}: {twin.title}".removesuffix(": "))
    rows = [each for each in board if isinstance(each, CardRow) and each.title == twin.title]
    return next((replace(each, seat=seat) for each in rows if each.seat in (None, seat)), None)


def lay_out_publicly(views: Sequence[View], names: Names) -> list[Block]:
    """Return the parts that every seat sees alike, now and whenever the game was surveyed.

    The survey keeps back a hand that only happens to be the same as everyone else's.
    """
    game = views[0].game
    first, *others = [lay_out(view, names, moves=()) for view in views]
    private = private_parts(type(game), game)
    return [
        block
        for block in first
        if key_of(block) not in private and all(block in board for board in others)
    ]


@lru_cache(maxsize=32)
def private_parts(kind: type, game: Game) -> set[tuple[type, str]]:
    found: set[tuple[type, str]] = set()
    for _, state in islice(random_positions(game), 0, None, SURVEYED):
        boards = [lay_out(state.view(seat), moves=()) for seat in range(game.players)]
        for board in boards:
            found.update(key_of(each) for each in board if any(each not in b for b in boards))
    return found


def key_of(block: Block) -> tuple[type, str]:
    return type(block), block.title
