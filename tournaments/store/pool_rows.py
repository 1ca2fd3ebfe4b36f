"""Turns the terms of a pool into rows, and back."""

import base64
import json
import zlib
from dataclasses import replace

from sqlmodel import Session, col, select

from bots.time_control import TimeControl
from engine.catalog import build_game
from engine.deck import Deck
from engine.game import Setup
from tournaments.schedule.seating import SEATINGS
from tournaments.schedule.terms import Terms
from tournaments.store.bot_rows import add_bots, blueprint_of, entry_of
from tournaments.store.schema.tournaments import PartnerRow, PoolRow

LONGEST_PLAIN = 20_000  # bytes of notation


def has_pool(session: Session, terms: Terms) -> bool:
    return session.exec(select(PoolRow.key).filter_by(key=terms.key)).first() is not None


def add_pool(session: Session, terms: Terms, brought_bytes: int | None = None) -> None:
    if has_pool(session, terms):
        return
    setup = terms.setup
    row = PoolRow(
        key=terms.key,
        game=setup.name,
        rules_version=setup.version,
        options=dict(setup.options),
        deck=setup.deck.json if setup.deck else None,
        deck_origin=setup.deck.origin if setup.deck else None,
        players=terms.players,
        score_range=terms.score_range,
        move_time=terms.clock.move_time,
        reserve=terms.clock.reserve,
        openings=terms.openings,
        seating=terms.seating.name,
        notation=packed_notation(setup),
        brought_bytes=brought_bytes,
    )
    session.add(row)
    add_bots(session, terms.partners)
    session.add_all(
        PartnerRow(pool=terms.key, place=place, bot=bot.identity, label=bot.label)
        for place, bot in enumerate(terms.partners)
    )


def terms_of(session: Session, key: str) -> Terms:
    row = session.get_one(PoolRow, key)
    deck = None if row.deck is None else Deck(row.deck, row.deck_origin or "")
    setup = Setup(row.game, row.rules_version, tuple(sorted(row.options.items())), deck)
    query = select(PartnerRow).where(PartnerRow.pool == key).order_by(col(PartnerRow.place))
    bots = [blueprint_of(session, each.bot, each.label) for each in session.exec(query).all()]
    partners = tuple(replace(bot, entry=entry_of(session, bot)) for bot in bots)
    clock = TimeControl(row.move_time, row.reserve or 0.0)
    seating = SEATINGS[row.seating]
    return Terms(setup, row.players, row.score_range, clock, seating, partners, row.openings or 0)


def notation_of(session: Session, key: str) -> list[str]:
    """Return the moves that a pool's stored games index."""
    stored = session.get_one(PoolRow, key).notation
    if isinstance(stored, list):
        return stored
    notation: list[str] = json.loads(zlib.decompress(base64.b64decode(stored)))
    return notation


def packed_notation(setup: Setup) -> list[str] | str:
    """A deck's names are each in many moves, and would take many times the deck's own room."""
    notation = [move.text for move in build_game(setup).all_moves]
    if len(json.dumps(notation)) <= LONGEST_PLAIN:
        return notation
    text = json.dumps(notation, ensure_ascii=False)
    return base64.b64encode(zlib.compress(text.encode())).decode()


def pool_bytes(setup: Setup) -> int:
    """Return about how much room a pool takes."""
    return len(setup.deck.json if setup.deck else "") + len(json.dumps(packed_notation(setup)))
