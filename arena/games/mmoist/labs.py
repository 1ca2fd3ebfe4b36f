"""A lab on the MMOIST table: a row of portraits, with its reactions and perks."""

from collections import Counter
from functools import lru_cache
from pathlib import Path

from markupsafe import Markup

from arena.games.mmoist.faces import UNITS, faces_of
from arena.html.tabletop.pieces import (
    MOST_CACHED,
    NO_OPTIONS,
    Face,
    Piece,
    fill,
    joined,
    layout,
    load_macros,
    with_raised,
)
from arena.html.tabletop.scene import BoardOption, Offers, Scene
from engine.game import Game
from engine.mmoist.guide import wage_bill
from engine.mmoist.view import Card, Lab, Perk, Reaction, Staff
from engine.words import count

TEMPLATE = Path(__file__).with_name("board.html")
HIDDEN = Face("Face-down card", "reaction", "Only its price is known.", "shield", "purple", **UNITS)
SHORT_RANKS = {
    "PhD student": "PhD",
    "MSc student": "MSc",
    "Staff scientist": "Staff sci.",
    "Research assistant": "Assistant",
}
STOP_AT_PAYROLL = BoardOption("Let someone go", "at your next payroll", "yes", "stop")
ROOMY = 7  # pieces in a row, which a finger can still tell apart on a phone

Choices = tuple[tuple[Staff, tuple[BoardOption, ...], bool], ...]
"""Each member of staff who can be picked, with the button, and whether they are the usual pick."""


def lab_panel(scene: Scene, seat: int, lab: Lab, offers: Offers) -> Markup:
    is_mine = seat == scene.seat
    may_stop = is_mine and scene.stops is False and scene.is_deciding
    staff = row(
        scene.game,
        lab.staff,
        lab.reactions,
        lab.perks,
        () if is_mine or scene.is_replay else lab.hand,
        choices(scene, "fire" if is_mine else "target", lab, offers),
        (STOP_AT_PAYROLL,) if may_stop else NO_OPTIONS,
    )
    whose = "Your" if is_mine else f"{scene.names[seat]}\u2019s"
    held = None if is_mine else lab.hand_size
    return joined([heading(whose, lab.slots, wage_bill(lab) if is_mine else 0, held), staff])


def choices(scene: Scene, kind: str, lab: Lab, offers: Offers) -> Choices:
    if scene.table.step != ("payroll" if kind == "fire" else "target"):
        return ()
    found = []
    for member in dict.fromkeys(lab.staff):
        for move in offers.on(member.name, kind):
            if move.text != notation(kind, member):
                continue
            if kind == "fire":
                remark = f"Saves {member.wage} BP a turn, and costs {member.ap} AP"
                option = offers.place_as(move, "Let them go", remark)
            else:
                remark = f"{scene.table.pending}. They supply {member.ap} AP"
                option = offers.place_as(move, "Pick them", remark)
            found.append((member, (option,), move is offers.default))
    return tuple(found)


@lru_cache(maxsize=MOST_CACHED)
def heading(whose: str, slots: int, wages: int, held: int | None) -> Markup:
    html: Markup = load_macros(TEMPLATE).heading(whose, slots, wages, held)
    return html


@lru_cache(maxsize=1024)
def row(
    game: Game,
    staff: tuple[Staff, ...],
    reactions: tuple[Reaction, ...],
    perks: tuple[Perk, ...],
    known: tuple[Card, ...],
    picks: Choices,
    otherwise: tuple[BoardOption, ...],
) -> Markup:
    """Staff who are alike share a place. `known` are the cards that the lab was seen to take."""
    faces = faces_of(game)
    picked = {member: (options, is_first) for member, options, is_first in picks}
    pieces = [
        staff_token(faces[member.name], member, copies, *picked.get(member, (otherwise, False)))
        for member, copies in Counter(staff).items()
    ]
    for perk in perks:
        left = count(perk.turns, "turn")
        face = faces[perk.name]._replace(coin="", work="")
        pieces.append(token(Piece(perk.name, face, note=f"{left} to go"), left, "other"))
    pieces += [reaction_token(faces.get(each.name or ""), each) for each in reactions]
    pieces += [
        token(Piece(each.name, faces[each.name], note="In their hand"), "In hand", "other held")
        for each in known
    ]
    places = layout(load_macros(TEMPLATE).row, bool(pieces), len(pieces) > ROOMY, bool(picks))
    return fill(places, pieces=joined(pieces))


def conditions(member: Staff) -> list[str]:
    return (["ill"] if member.is_ill else []) + (["distracted"] if member.is_distracted else [])


def notation(kind: str, member: Staff) -> str:
    """Return the text of the move that fires or targets someone."""
    troubles = conditions(member)
    return f"{kind} {member.name}" + (f" ({', '.join(troubles)})" if troubles else "")


@lru_cache(maxsize=MOST_CACHED)
def token(piece: Piece, label: str, look: str, copies: int = 1) -> Markup:
    is_staff = bool(label) and "other" not in look
    front = load_macros(TEMPLATE).token(piece.face, label, is_staff, copies)
    return with_raised(piece, f"member {look}{' stacked' if copies > 1 else ''}", front)


@lru_cache(maxsize=MOST_CACHED)
def staff_token(
    face: Face, member: Staff, copies: int, options: tuple[BoardOption, ...], is_first: bool
) -> Markup:
    spells = [
        lasting("Ill", member.turns_ill) if member.is_ill else "",
        lasting("Distracted", member.turns_distracted) if member.is_distracted else "",
        lasting("Stays", member.turns_to_stay) if member.turns_to_stay else "",
    ]
    note = " ".join(filter(None, spells))
    shown = face._replace(coin="", work=str(member.ap))
    look = " ".join(conditions(member))
    label = SHORT_RANKS.get(face.title, face.title)
    if look:
        label = "Off sick" if member.is_ill else "Distracted"
    return token(
        Piece(member.name, shown, options, note, bool(look), is_first), label, look, copies
    )


def lasting(condition: str, turns: int | None) -> str:
    return f"{condition} for {count(turns, 'turn')}." if turns else f"{condition}."


def reaction_token(face: Face | None, reaction: Reaction) -> Markup:
    paid = (face or HIDDEN)._replace(coin=str(reaction.bp or ""), work=str(reaction.ap or ""))
    if reaction.name is None:
        return token(Piece("", paid), "", "card-back")
    return token(Piece(reaction.name, paid, note="Set face down"), paid.title, "other")
