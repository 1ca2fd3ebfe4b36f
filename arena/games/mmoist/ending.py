"""A finished game of MMOIST in words: its score, what decided it, and what a move gave up."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from arena.service.play.endings import Cast, Fortune, Highlight, Objective, Remark, Score
from engine.game import Game
from engine.mmoist.cards import GOAL, SUBMISSION_FEE
from engine.mmoist.coaching import can_submit
from engine.mmoist.game import Mmoist
from engine.mmoist.guide import PLAYS_A_CARD, price, work_a_turn
from engine.mmoist.view import Table, mean_impact
from engine.move import Move
from engine.state import State
from engine.view import Event, View
from engine.words import count

# In IF
CLOSE = 3
NOTABLE = 3
STRONGER = 1.2  # times the mean strength
MOVE_ICONS = {
    "done": "tick",
    "pass": "tick",
    "submit": "paper",
    "pay": "bank",
    "bid": "bank",
    "buy": "bank",
    "rethink": "die",
    "draw": "die",
}


class Gain(NamedTuple):
    """A change to a lab's IF."""

    seat: int
    amount: int
    turn: int
    cause: Event
    """A journal's acceptance, or the card that was played or that reacted."""
    deed: int
    """The place of the paper or the play. Gains that share it come at the same time."""

    def worth_to(self, seat: int) -> int:
        return self.amount if self.seat == seat else -self.amount

    @property
    def is_paper(self) -> bool:
        return self.cause.kind == "accepted"

    @property
    def title(self) -> str:
        return f"paper in {self.cause.card}" if self.is_paper else str(self.cause.card)

    def named(self, cast: Cast) -> str:
        return f"{cast.whose(self.cause.seat)} {self.title}"

    def remark(self, text: str) -> Remark:
        return Remark(text, self.title, None if self.is_paper else self.cause.card)


def gains_in(events: Sequence[Event], turn: int = 0) -> Iterator[Gain]:
    cause = reaction = None
    deed = 0
    for place, event in enumerate(events):
        if event.kind == "turn":
            turn = event.amount or 0
        elif event.kind in ("play", "accepted"):
            cause = event
            deed = place
            reaction = None
        elif event.kind == "react":
            reaction = event
        elif event.kind == "impact" and cause and event.amount:
            if reaction and reaction.seat == event.seat and event.amount > 0:
                yield Gain(event.seat, event.amount, turn, reaction, deed)
            else:
                yield Gain(event.seat, event.amount, turn, cause, deed)


def score(end: State) -> Score:
    table: Table = end.view(0).table
    return Score([table.me.impact, table.opponent.impact], GOAL, "IF")


def objectives(end: State) -> list[Objective]:
    return []


def reason(end: State, cast: Cast) -> Remark:
    winner = 0 if end.score(0) > 0 else 1
    table: Table = end.view(winner).table
    events = end.events()
    if table.opponent.slots == 0:
        return bankruptcy(events, cast, winner, table.me.turn)
    gains = list(gains_in(events))
    if table.me.impact >= GOAL:
        return race(events, gains, cast, winner)
    limit = f"the limit of {count(table.me.turn, 'turn')}"
    text = f"Nobody had {GOAL} IF at {limit}"
    if table.me.impact == table.opponent.impact:
        return Remark(f"{text}, and the labs were level.", limit)
    return Remark(f"{text}, so the higher score won. {edge(events, gains, cast, winner)}", limit)


def bankruptcy(events: Sequence[Event], cast: Cast, winner: int, turn: int) -> Remark:
    card = next(event.card for event in reversed(events) if event.kind == "play")
    text = (
        f"On turn {turn}, {cast.whose(winner)} {card} took {cast.whose(1 - winner)} last Budget "
        "Slot. A lab with no budget loses."
    )
    return Remark(text, str(card), card)


def race(events: Sequence[Event], gains: Sequence[Gain], cast: Cast, winner: int) -> Remark:
    """Explain a win by reaching the goal."""
    loser = 1 - winner
    last = overtaking = gains[-1]
    lead = 0
    deficit = 0
    for _, group in groupby(gains, lambda gain: gain.deed):
        together = list(group)
        if lead <= 0:
            overtaking = max(together, key=lambda gain: gain.worth_to(winner))
        lead += sum(gain.worth_to(winner) for gain in together)
        deficit = max(deficit, -lead)
    lacked = GOAL - sum(gain.amount for gain in gains if gain.seat == loser)
    if lacked <= CLOSE:
        return last.remark(
            f"It was close: {cast.name(loser)} needed {lacked} more IF when {last.named(cast)} "
            f"ended it on turn {last.turn}."
        )
    if overtaking.deed == last.deed:
        return last.remark(
            f"It was close until turn {last.turn}, when {last.named(cast)} took the lead and "
            "the game at once."
        )
    why = edge(events, gains, cast, winner)
    if deficit < NOTABLE:
        since = f"from turn {overtaking.turn}"
        return Remark(f"{cast.opening(winner)} led {since} to the end. {why}", since)
    return overtaking.remark(
        f"On turn {overtaking.turn}, {overtaking.named(cast)} took the lead for good. {why}"
    )


def edge(events: Sequence[Event], gains: Sequence[Gain], cast: Cast, winner: int) -> str:
    """Say where most of the winner's lead came from."""
    loser = 1 - winner
    papers: Counter[int] = Counter()
    cards: Counter[int] = Counter()
    harm: Counter[int] = Counter()
    for gain in gains:
        if gain.amount < 0:
            harm[1 - gain.seat] -= gain.amount
        else:
            (papers if gain.is_paper else cards)[gain.seat] += gain.amount
    most = max((papers, cards, harm), key=lambda each: each[winner] - each[loser])
    if most is harm:
        return f"Attacks cost {cast.name(loser)} {harm[winner]} IF."
    if most is cards:
        return f"Cards earned {cast.name(winner)} {cards[winner]} IF to {cards[loser]}."
    won, lost = (mean_strength(events, seat) for seat in (winner, loser))
    kind = "Stronger papers" if won >= STRONGER * lost > 0 else "Papers"
    return f"{kind} earned {cast.name(winner)} {papers[winner]} IF to {papers[loser]}."


def mean_strength(events: Sequence[Event], seat: int) -> float:
    sent = [each.amount or 0 for each in events if each.kind == "submit" and each.seat == seat]
    return sum(sent) / max(len(sent), 1)


def plain_luck(game: Game) -> float:
    return 0.33


def fortune(steps: Sequence[State], cast: Cast, seat: int) -> Fortune | None:
    """Compare what the journals gave each lab with what its papers earn on average."""
    extra: dict[int, float] = {}
    for before, after in pairwise(steps):
        events = after.events(None, before.event_count)
        if not events or events[0].kind != "submit":
            continue
        author = events[0].seat
        table: Table = before.view(author).table
        journals = [event.card for event in events if event.kind == "accepted"]
        earned = sum(odds.impact for odds in table.odds if odds.journal in journals)
        extra[author] = extra.get(author, 0) + earned - mean_impact(table)
    if not extra:
        return None
    own = round(extra.get(seat, 0))
    other = round(extra.get(1 - seat, 0))
    gifts = [
        f"{cast.name(each)} {abs(amount)} IF {'more' if amount > 0 else 'less'}"
        for each, amount in ((seat, own), (1 - seat, other))
        if amount
    ]
    if not gifts:
        return Fortune("the journals gave both labs the usual IF", 0)
    rest = "".join(f", and {gift}" for gift in gifts[1:])
    return Fortune(f"the journals gave {gifts[0]} than usual{rest}", (own > other) - (own < other))


def highlight(
    events: Sequence[Event], turn: int, cast: Cast, seat: int, way: int
) -> Highlight | None:
    helped = seat if way > 0 else 1 - seat
    best = max(gains_in(events, turn), key=lambda gain: gain.worth_to(helped), default=None)
    if best is None or best.worth_to(helped) < NOTABLE:
        return None
    return Highlight(best.named(cast), best.turn)


def merit(view: View, move: Move, names: Sequence[str]) -> str:
    table: Table = view.table
    me = table.me
    info = view.info(move)
    if move.kind in ("play", "set"):
        return f'{move.card}: "{info.card.text}"'
    if move.kind == "hire":
        return view.game.guide.reason(view, move, names).replace("It ", f"The {move.card} ", 1)
    if move.kind in ("done", "submit") and can_submit(me):
        return f"A paper made of your {me.ap} AP is worth about {mean_impact(table):.1f} IF."
    if move.kind == "pay":
        return f"Paying keeps all your staff, who supply {work_a_turn(me)} AP."
    if move.kind == "target":
        return f"Their {move.card} supplies {info.staff.ap} AP a turn."
    if move.kind == "fire":
        work = f"gives up {info.staff.ap} AP" if info.staff.ap else "they do no work"
        return f"Firing the {move.card} saves {info.staff.wage} BP a turn, and {work}."
    if move.kind == "discard":
        swap = ", for one more new card" if table.rethought else ""
        return f"It gives up {move.card} ({price(info.card.bp, info.card.ap)} to play){swap}."
    if move.kind == "rethink":
        idle = sum(all(each.card != card.name for each in view.moves) for card in me.hand)
        if idle == len(me.hand):
            return "A rethink swaps cards for new ones, and you can play none of yours now."
        stuck = f", and {idle} of your {len(me.hand)} cannot be played now" if idle else ""
        return f"A rethink swaps cards for new ones{stuck}."
    return ""


def drawback(view: View, move: Move, better: Move | None, names: Sequence[str]) -> str:
    table: Table = view.table
    me = table.me
    info = view.info(move)
    if move.kind in PLAYS_A_CARD:
        return card_drawback(view, move, better)
    if move.kind == "done":
        if unspent := me.bp - (SUBMISSION_FEE if can_submit(me) else 0):
            return f"Ending the turn wastes {unspent} BP."
        if can_submit(me):
            return f"Ending the turn gives only a paper, worth about {mean_impact(table):.1f} IF."
        return f"Ending the turn wastes {me.ap} AP." if me.ap else ""
    if move.kind == "pay":
        return f"Paying everyone takes {info.bp} of your {me.bp} BP."
    if move.kind == "fire":
        saving = f"to save {info.staff.wage} BP" if info.staff.wage else "and saves nothing"
        return f"Firing the {move.card} gives up {info.staff.ap} AP a turn, {saving}."
    if move.kind == "target":
        return f"The {move.card} supplies {info.staff.ap} AP."
    if move.kind == "bid" and view.info(better or view.moves[-1]).bp > info.bp:
        return f"A bid of {info.bp} misses any hire who costs {info.bp} BP or more."
    if move.kind == "submit" and table.opponent.reactions:
        return "A paper may set off your rival's face-down card."
    if move.kind == "discard":
        return f'Discarding {move.card} gives this up: "{info.card.text}"'
    return {
        "pass": f"With no paper, {me.ap} AP go to waste.",
        "rethink": "After a rethink you can play no card this turn.",
        "draw": f"Drawing now brings {count(table.rethought - 1, 'new card')}.",
        "bid": f"A bid of {info.bp} leaves you {me.bp - info.bp} BP.",
        "buy": f"Buying a card takes {info.bp} of your {me.bp} BP.",
    }.get(move.kind, "")


def card_drawback(view: View, move: Move, better: Move | None) -> str:
    game = view.game
    assert isinstance(game, Mmoist)
    table: Table = view.table
    me = table.me
    card = game.guide.cards_by_name[str(move.card)]
    name = f"The {card.name}" if move.kind == "hire" else card.name
    bp = me.bp - card.bp + card.gain_bp
    ap = me.ap - game.guide.ap_cost(me, card.name) + card.gain_ap + card.first_ap
    if better and better.kind in PLAYS_A_CARD:
        wanted = view.info(better)
        if bp < wanted.card.bp:
            return f"{name} leaves {bp} BP, too few for that."
        if ap < wanted.ap and move.kind != "hire":  # a hire may bring a discount
            return f"{name} leaves {ap} AP, too few for that."
    if bp < SUBMISSION_FEE and ap > 0:
        return f"{name} leaves no BP to submit a paper."
    if better and better.kind == "rethink":
        return f"{name} rules out a rethink this turn."
    if ap < me.ap:
        share = f"{me.ap - ap} of the {me.ap} AP" if ap else "all the AP"
        return f"{name} takes {share} that would make your paper."
    if move.kind == "hire":
        return f"{name} takes {card.bp} of your {me.bp} BP, for {card.later_ap} AP a turn."
    if move.kind == "set":
        return f"{name} does nothing until your rival sets it off."
    return f"{name} takes {card.bp} of your {me.bp} BP." if card.bp else ""
