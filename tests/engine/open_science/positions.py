"""Sets up Open Science positions by hand, and looks inside them."""

from arena import load_game
from engine.chance import Luck
from engine.contract import Probes
from engine.open_science.sets import bag_of
from engine.open_science.state import ACTION, NOTHING, SEARCHING
from engine.pile import pile_of

FILLER = "D5"  # nothing requires it
# Roles whose effects matter to no example that does not name them
BYSTANDERS = ["R7", "R2", "R4", "R1", "R3", "R6"]


def number(cards, id):
    return [card.id for card in cards].index(id)


def position(*seats, top="", size=10, box="", tool_deck="", points=2, **options):
    """A's turn, after its draw. `top` lists the deck's top cards, topmost first.

    Each seat is a dict of ids: role, hand, table ("M1o D1u"), tools, spare and kept.
    """
    game = load_game("open-science", roles="deal", **options)
    faces, snapshot = game.faces, game.deal(0).snapshot()
    seats = [*seats, *[{}] * (game.players - len(seats))]
    unused = [role for role in BYSTANDERS if role not in [each.get("role") for each in seats]]

    def numbers(cards, ids):
        return [number(cards, id) for id in ids.split()]

    def outputs_of(seat, token):
        return [
            number(faces.deck, id[:-1]) for id in seat.get("table", "").split() if id[-1] == token
        ]

    snapshot["group"] = [
        [
            [number(faces.roles, each.get("role") or unused.pop(0)), 0, each.get("sees", 0), 0],
            [],
            numbers(faces.deck, each.get("hand", "")),
            *(outputs_of(each, token) for token in "oru"),
            numbers(faces.tools, each.get("tools", "")),
            numbers(faces.tools, each.get("spare", "")),
            numbers(faces.events, each.get("kept", "")),
        ]
        for each in seats
    ]
    deck = (numbers(faces.deck, top) + numbers(faces.deck, FILLER) * size)[:size]
    # Every Event that is not in the deck has been drawn.
    past = [n for n, event in enumerate(faces.events) if event.id not in top.split()]
    snapshot["piles"] = [deck[::-1], past, numbers(faces.tools, tool_deck)[::-1]]
    snapshot["tool_box"] = numbers(faces.tools, box)
    snapshot["seats"] = [0, 0, NOTHING]
    snapshot["turn"] = [ACTION, 1, 2 - points, 0, 0, 0]
    snapshot["event"] = [NOTHING, 0, 0, NOTHING, NOTHING]
    return game.restore(snapshot)


def starting_with(card, *seats, then="", **rest):
    """The same, but A's turn begins by drawing this card."""
    state = position(*seats, top=f"{card} {then}", **rest)
    state.player = state.group[-1]
    state.to_move = state.player.seat
    state.play("end")
    return state


def table(state, seat=0):
    return state.view(seat).table


def outputs(state, seat):
    return {f"{each.id}{each.token[0]}" for each in table(state).players[seat].outputs}


def ids(cards):
    return [card.id for card in cards]


def hand(state, seat):
    return ids(table(state, seat).me.hand)


def all_cards(state):
    cards = state.deck.to_list() + [state.box.first_event + each for each in state.past.to_list()]
    tools = state.tool_box.to_list() + state.tool_deck.to_list()
    for player in state.group:
        for bag in (player.hand, player.open, player.restricted, player.unpublished):
            cards += bag.to_list()
        tools += player.tools.to_list() + player.spare_tools.to_list()
    return cards + [1000 + tool for tool in tools]


def disguise(state, seat, rng):
    """Swaps unknown Ideas between hands and the deck, a Starting Idea for a Starting Idea."""
    box, deck, tools = state.box, state.deck.to_list(), state.tool_deck.to_list()
    depth = len(deck) - state.group[seat].sees
    unseen = deck[:depth]
    sees_deck = state.step == SEARCHING and state.to_move == seat
    piles, known = [] if sees_deck else [unseen], {}
    for player in state.group:
        known[player.seat] = (player.known_to(seat).to_list(), player.hand.to_list())
        for idea in known[player.seat][0]:
            known[player.seat][1].remove(idea)
        piles.append(known[player.seat][1])
    for is_starter in (True, False):
        places = [
            (pile, place)
            for pile in piles
            for place, card in enumerate(pile)
            if card < box.first_event and (box.ideas[card].requires == 0) == is_starter
        ]
        cards = rng.sample([pile[place] for pile, place in places], len(places))
        for (pile, place), card in zip(places, cards, strict=True):
            pile[place] = card
    for player in state.group:
        player.hand = bag_of(known[player.seat][0] + known[player.seat][1])
        if player.seat != seat:
            player.keep_sightings(seat)
    if state.offered != NOTHING and state.player.seat != seat:
        state.offered = rng.choice(state.player.hand.to_list())
    state.deck = pile_of(rng.sample(unseen, depth) + deck[depth:])
    state.tool_deck = pile_of(rng.sample(tools, len(tools)))
    state.luck = Luck(rng.getrandbits(64))


PROBES = Probes(all_cards, disguise)
