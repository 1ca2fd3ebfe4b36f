"""A move as a card, for reviews and puzzles."""

from arena.html.tabletop.faces import card_faces
from arena.html.tabletop.pieces import Face
from arena.service.play.endings import ending_kit
from engine.game import Game


def move_face(game: Game, notation: str, label: str) -> Face:
    """Return the face of the card that a move concerns, if any, with the move's label for title."""
    if game.names_by_position:  # and so the notation means nothing by itself
        return Face(label, "", "", "cap", "gold")
    move = game.parse_move(notation)
    if face := card_faces(game).get(move.card or ""):
        return face._replace(title=label)
    return Face(label, "", "", ending_kit(game).MOVE_ICONS.get(move.kind, "cap"), "gold")
