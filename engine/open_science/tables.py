"""Makes what a seat sees of Open Science from a position."""

from dataclasses import replace
from typing import Any, Final, get_args

from mypy_extensions import i64

from engine.frozen import frozen
from engine.open_science import player as players
from engine.open_science.cards import (
    ARRANGE,
    LOOK,
    OPEN,
    ORDER,
    ORDERS,
    PONDER,
    SEARCH,
    UNPUBLISHED,
)
from engine.open_science.sets import Bag, first_of, has, rest_of
from engine.open_science.state import ACTION, NOTHING, SEARCHING, Position
from engine.open_science.view import TOKENS, Card, Faces, MoveInfo, Output, Player, Step, Table

STEPS: Final[tuple[Any, ...]] = get_args(Step)


def table_of(state: Position, seat: i64, faces: Faces) -> Table:
    box = state.box
    deck = state.deck
    is_active = state.player.seat == seat
    top = [deck.cards[deck.size() - 1 - depth] for depth in range(state.group[seat].sees)]
    searched = sorted(deck.to_list()) if is_active and state.step == SEARCHING else []
    fields = {
        "seat": seat,
        "players": tuple([player_of(state, player, seat, faces) for player in state.group]),
        "active": state.player.seat,
        "turn": state.turn,
        "step": STEPS[state.step],
        "points": state.points(),
        "research_points": state.grant,
        "event": None if state.event == NOTHING else faces.events[state.event],
        "partner": None if state.partner == NOTHING else state.partner,
        "offered": box.ideas[state.offered].id if is_active and state.offered != NOTHING else None,
        "insights": state.insights,
        "target": box.target,
        "deck_size": state.cards_left(),
        "deck_top": tuple([faces.deck[card] for card in top]),
        "ideas_in_deck": tuple([box.ideas[card].id for card in searched if card < box.first_event]),
        "past_events": tuple([box.events[event].id for event in state.past.cards]),
        "tool_box": shown(state.tool_box, faces.tools),
        "tool_deck_size": state.tool_deck.size(),
    }
    return frozen(Table, fields)


def public_table_of(state: Position, faces: Faces) -> Table:
    """Seat 0's table, less all that a spectator does not know."""
    table = table_of(state, 0, faces)
    players = table.players
    if not state.box.has_open_hands:
        players = tuple(replace(player, hand=()) for player in players)
    return replace(table, players=players, offered=None, deck_top=(), ideas_in_deck=())


def player_of(state: Position, player: players.Player, viewer: i64, faces: Faces) -> Player:
    ideas = state.access(player)
    access = []
    while ideas != 0:
        access.append(state.box.ideas[first_of(ideas)].id)
        ideas = rest_of(ideas)
    fields = {
        "role": None if player.role == players.NO_ROLE else faces.roles[player.role],
        "hand": shown(player.known_to(viewer), faces.deck),
        "hand_size": player.hand.size,
        "outputs": outputs_of(player, faces.outputs),
        "access": tuple(access),
        "tools": shown(player.tools, faces.tools),
        "tools_in_hand": shown(player.spare_tools, faces.tools),
        "tool_limit": player.tool_limit(),
        "kept_events": shown(player.kept, faces.events),
        "next_turn_bonus": player.rested,
        "deck_cards_known": player.sees,
        "meets_objective": state.meets_objective(player),
    }
    return frozen(Player, fields)


def shown(bag: Bag, faces: tuple[Card, ...]) -> tuple[Card, ...]:
    return tuple([faces[card] for card in bag.to_list()]) if bag.size > 0 else ()


def outputs_of(player: players.Player, faces: tuple[Output, ...]) -> tuple[Output, ...]:
    ideas = player.published() | player.unpublished.kinds
    found = []
    while ideas != 0:
        idea = first_of(ideas)
        ideas = rest_of(ideas)
        for token in range(UNPUBLISHED + 1):
            bag = player.outputs(token)
            if has(bag.kinds, idea):
                for _ in range(bag.count(1 << idea)):
                    found.append(faces[(UNPUBLISHED + 1) * idea + token])
    return tuple(found)


def info_of(state: Position, move: i64, faces: Faces) -> MoveInfo:
    box = state.box
    me = state.player
    seats = state.players
    if move < ORDER:
        return info(None, plain_cost(me, move))
    if move < box.research:
        last = state.deck.size() - 1
        top = [faces.deck[state.deck.cards[last - depth]] for depth in ORDERS[move - ORDER]]
        return replace(info(None), order=tuple(top))
    if move < box.publish:
        return info(faces.deck[move - box.research], me.research_cost(move - box.research))
    if move < box.learn:
        idea = (move - box.publish) >> 1
        token = (move - box.publish) & 1
        return info(faces.deck[idea], me.publish_cost(idea, token), token)
    if move < box.teach:
        return info(faces.tools[move - box.learn], box.tools[move - box.learn].cost)
    if move < box.proxy:
        tool = (move - box.teach) // seats
        pupil = (move - box.teach) % seats
        return info(faces.tools[tool], me.teach_cost() if state.step == ACTION else 0, seat=pupil)
    if move < box.forget:
        idea = (move - box.proxy) // seats
        owner = (move - box.proxy) % seats
        return info(faces.deck[idea], me.publish_cost(idea, OPEN, me.traits.proxy), OPEN, owner)
    if move < box.take:
        return info(faces.tools[move - box.forget])
    if move < box.meet:  # take, or flip
        return info(faces.deck[(move - box.take) % box.first_event])
    if move < box.offer:
        return info(None, seat=move - box.meet)
    if move < box.retract:
        return info(faces.deck[move - box.offer])
    if move < box.become:
        place = (move - box.retract) >> 1
        idea = place // seats
        owner = place % seats
        return info(faces.deck[idea], 0, (move - box.retract) & 1, owner)
    return info(faces.roles[move - box.become])


def plain_cost(player: players.Player, move: i64) -> i64:
    if move == LOOK:
        return player.traits.look
    if move == ARRANGE:
        return player.traits.arrange
    if move == SEARCH:
        return player.traits.search
    return 1 if move == PONDER else 0


def info(card: Card | None, points: i64 = 0, token: i64 = NOTHING, seat: i64 = NOTHING) -> MoveInfo:
    fields = {
        "card": card,
        "points": points,
        "token": None if token == NOTHING else TOKENS[token],
        "seat": None if seat == NOTHING else seat,
        "order": (),
    }
    return frozen(MoveInfo, fields)
