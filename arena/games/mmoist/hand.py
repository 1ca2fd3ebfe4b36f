"""A hand on the MMOIST table: each card at its price as things stand, and what it would do."""

from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup

from arena.games.mmoist.faces import faces_of
from arena.html.tabletop.pieces import MOST_CACHED, NO_OPTIONS, Piece, card, hand
from arena.html.tabletop.scene import BoardOption, Offers, Scene
from engine.game import Game
from engine.mmoist import cards
from engine.mmoist.guide import PLAYS_A_CARD, LabGuide
from engine.mmoist.text import TRIGGERS
from engine.mmoist.view import Lab, Table
from engine.move import Move
from engine.words import capital

LABELS = {"hire": "Hire", "play": "Play card", "set": "Set face down", "discard": "Discard"}


def own_hand(scene: Scene, offers: Offers, taught: str | None) -> Markup:
    """Raise at first the card that is being taught, or else the first that can be played."""
    table: Table = scene.table
    me = table.me
    guide = scene.game.guide
    assert isinstance(guide, LabGuide)
    moves = {move.card: move for move in offers.moves if move.kind in LABELS}
    is_main = offers.view is not None and table.step == "main"
    first = None
    if is_main and not scene.is_puzzle:
        first = taught or next((each.name for each in me.hand if each.name in moves), None)
    rethink = staged_rethink(scene, offers)
    drawn = []
    for held in me.hand:
        name = held.name
        move = moves.get(name)
        ap = guide.ap_cost(me, name) if held.ap else 0
        options = NO_OPTIONS
        hindrance = ""
        if move:
            remark = consequence(scene, guide, move) if move.kind in PLAYS_A_CARD else ""
            options = (offers.place_as(move, LABELS[move.kind], remark),)
        elif offers.view and is_main:
            hindrance = guide.hindrance(offers.view, name)
        standing = Standing(
            ap=ap,
            saving=held.ap - ap,
            lacks_bp=is_main and held.bp > me.bp,
            lacks_ap=is_main and ap > me.ap,
            hindrance=hindrance,
            leaves_no_fee=bool(
                is_main and move and held.bp and me.ap and guide.leaves_no_fee(me, name)
            ),
        )
        staged = f"{rethink.id} {guide.discards[name].id}" if rethink else ""
        drawn.append(hand_card(scene.game, name, options, name == first, staged, standing))
        if name == first:
            first = None
    return hand(drawn)


def staged_rethink(scene: Scene, offers: Offers) -> Move | None:
    """Return the move that begins a rethink, if it can wait for the first discard."""
    if scene.is_puzzle or not scene.table.me.hand:
        return None
    return next((move for move in offers.moves if move.kind == "rethink"), None)


def rivals_hand(scene: Scene, lab: Lab) -> Markup:
    faces = faces_of(scene.game)
    drawn = [card(Piece(each.name, faces[each.name])) for each in lab.hand]
    return hand(drawn, f"{scene.names[1]}\u2019s hand", "far")


class Standing(NamedTuple):
    """How things stand with a card in hand."""

    ap: int
    saving: int
    lacks_bp: bool
    lacks_ap: bool
    hindrance: str
    leaves_no_fee: bool


@lru_cache(maxsize=MOST_CACHED)
def hand_card(
    game: Game,
    name: str,
    options: tuple[BoardOption, ...],
    is_first: bool,
    staged: str,
    standing: Standing,
) -> Markup:
    piece = Piece(name, faces_of(game)[name], options, is_first=is_first, staged=staged)
    face = piece.face._replace(
        work=str(standing.ap) if piece.face.work else "",
        coin_look="short" if standing.lacks_bp else "",
        work_look="short" if standing.lacks_ap else "cheap" if standing.saving else "",
    )
    against = capital(standing.hindrance.removeprefix("it "))
    if standing.leaves_no_fee:
        against = "Leaves no BP for a paper"
    note = against or (f"Your staff save {standing.saving} AP" if standing.saving else "")
    shown = piece._replace(face=face, note=note, is_against=bool(against))
    return card(shown, "off" if standing.hindrance else "")


def consequence(scene: Scene, guide: LabGuide, move: Move) -> str:
    """Say what playing a card does, as far as that can be known."""
    table: Table = scene.table
    me = table.me
    them = table.opponent
    rules = guide.cards_by_name[str(move.card)]
    if move.kind == "set":
        return f"Until your rival {TRIGGERS[rules.trigger]}"
    rival = scene.names[1 - (scene.seat or 0)]
    if move.kind == "hire":
        words = f"Your AP go from {me.ap} to {me.ap + rules.first_ap}"
    elif rules.lose_if:
        words = change(rival, them.impact, max(them.impact - rules.lose_if, 0))
    elif rules.gain_if:
        words = f"You rise from {me.impact} to {me.impact + rules.gain_if}"
    elif rules.lose_bs:
        left = max(them.slots - rules.lose_bs, 0)
        words = change("Their budget", them.slots, left)
    elif rules.gain_bs:
        words = f"Your budget grows from {me.slots} to {me.slots + rules.gain_bs}"
    elif rules.harm != cards.NONE:
        return "Then pick whom it hits"
    else:
        return ""
    return f"{words}, unless they react" if them.reactions else words


def change(subject: str, before: int, after: int) -> str:
    return (
        f"{subject} stays at {before}"
        if before == after
        else f"{subject} falls from {before} to {after}"
    )
