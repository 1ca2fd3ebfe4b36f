"""Sets up MMOIST positions by hand, and looks inside them."""

from arena import load_game
from engine.chance import Luck
from engine.contract import Probes
from engine.mmoist import staff
from engine.mmoist.state import BID, MAIN
from engine.pile import pile_of
from tests.engine.playing import offered

FILLER = "Lab explosion"  # never affordable unless a test means it to be


def number(game, name):
    return [card.name for card in game.cards].index(name)


def member(game, name):
    name, _, condition = name.partition(" (")
    card = number(game, name)
    code = staff.newcomer(card, game.box.cards[card].stays)
    return staff.sickened(code, 0) if "ill" in condition else code


def position(a=None, b=None, deck=(), discards=(), filler=30, cards=None, **options):
    """A's main step. Both have 5 BS, and `deck` lists the top cards, topmost first.

    A reaction is a name, or (name, bid). `cards` is a deck file.
    """
    game = load_game("mmoist", deck=cards, **options)
    state = game.deal(0)
    state.step = MAIN
    state.deck = pile_of(number(game, name) for name in [*[FILLER] * filler, *reversed(deck)])
    state.discards = pile_of(number(game, name) for name in discards)
    for seat, given in enumerate([a, b]):
        lab, given = state.lab_of(seat), {"slots": 5, "bp": 0} | (given or {})
        lab.hand = pile_of(sorted(number(game, name) for name in given.pop("hand", [])))
        lab.staff = pile_of(sorted(member(game, name) for name in given.pop("staff", [])))
        for reaction in given.pop("reactions", []):
            name, price = (reaction, None) if isinstance(reaction, str) else reaction
            lab.reactions.put(number(game, name))
            lab.prices.put(price or game.cards[number(game, name)].bp)
        for key, value in given.items():
            setattr(lab, key, value)
    return state


class LoadedDice(Luck):
    def __init__(self, *rolls):
        super().__init__(0)
        self.rolls = list(rolls)

    def roll(self, occasion, sides):
        assert 1 <= self.rolls[0] <= sides
        return self.rolls.pop(0)


def accepted_by(journal):
    """Rolls that the journals before that one (counting from 0) refuse."""
    return LoadedDice(*[320, 240, 160, 80, 80, 40][:journal], 1)


def lab(state, seat):
    return state.view(seat).table.me


def names(things):
    return [thing.name for thing in things]


def end_turn(state):
    state.play("done")
    if "pass" in offered(state):
        state.play("pass")
    return state


def next_turn(state):
    """Both players do nothing, up to the same player's next main step."""
    for _ in range(2):
        end_turn(state)
        if "pay" in offered(state):
            state.play("pay")
    return state


def all_cards(state):
    cards = state.deck.to_list() + state.discards.to_list()
    for side in (state.lab, state.rival):
        cards += side.hand.to_list() + side.reactions.to_list()
        cards += [staff.card_of(each) for each in side.staff.to_list()]
    return cards


def disguise(state, seat, rng):
    other, cards = state.lab_of(1 - seat), state.game.box.cards
    known = other.shown.to_list()
    if state.step == BID and other is state.lab and state.pending not in known:
        known.append(state.pending)
    hidden = other.hand.to_list()
    for card in known:
        hidden.remove(card)
    pool = hidden + state.deck.to_list()
    rng.shuffle(pool)
    reactions = other.reactions.to_list()
    for place, price in enumerate(other.prices.to_list()):
        for index, card in enumerate(pool):
            new, old = cards[card], cards[reactions[place]]
            costs = list(state.box.bids) if new.is_bid else [new.bp]
            if new.kind == old.kind and new.ap == old.ap and price in costs:
                reactions[place], pool[index] = card, reactions[place]
                break
    rng.shuffle(pool)
    other.reactions = pile_of(reactions)
    other.hand = pile_of(sorted(known + pool[: len(hidden)]))
    state.deck = pile_of(pool[len(hidden) :])
    state.luck = Luck(rng.getrandbits(64))


PROBES = Probes(all_cards, disguise)
