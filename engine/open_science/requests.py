"""How a built-in partner favours an Idea that a person has asked for."""

from collections.abc import Mapping

from engine.move import Move
from engine.open_science.progress import lacking
from engine.open_science.view import Card, Table
from engine.view import View


def obliging_move(view: View, asker: int, idea: str, faces: Mapping[str, Card]) -> Move | None:
    """Return the move that does most to give the asker Access to an Idea, if any does."""
    for wanted in reversed(lacking(idea, view.table.players[asker].access, faces)):
        for move in view.moves:
            if move.card == wanted and helps(view, move, asker):
                return move
    return None


def helps(view: View, move: Move, asker: int) -> bool:
    """Whether a move with a wanted Idea brings it nearer to the asker."""
    table: Table = view.table
    if move.kind == "research":
        return not any(
            each.id == move.card and each.token == "unpublished" for each in table.me.outputs
        )
    if move.kind == "take":
        return all(card.id != move.card for card in table.me.hand)
    if move.kind == "offer":
        return asker in (table.active, table.partner)
    if move.kind in ("publish", "proxy", "flip"):
        after = view.sample(0)
        after.play(move)
        return move.card in after.view(asker).table.me.access
    return False
