"""A finished game of MMOIST in words: its score, what decided it, and what a move gave up."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from arena.service.play.endings import Cast, Fortune, Objective, Remark, Score
from engine.mmoist.cards import GOAL, SUBMISSION_FEE
from engine.mmoist.game import Mmoist
from engine.mmoist.view import Table, mean_impact
from engine.move import Move
from engine.state import State
from engine.view import Event, View
from engine.words import capital, count

USUAL_LUCK = 0.33
# In IF
CLOSE = 3
NOTABLE = 3
PLAYS_A_CARD = ("hire", "play", "set")  # kinds of move


class Gain(NamedTuple):
    """A change to a lab's IF."""

    seat: int
    amount: int
    turn: int
    cause: Event
    """A journal's acceptance, or the card that was played."""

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


def gains_in(events: Sequence[Event]) -> Iterator[Gain]:
    turn = 0
    cause = reaction = None
    for event in events:
        if event.kind == "turn":
            turn = event.amount or 0
        elif event.kind in ("play", "accepted"):
            cause = event
            reaction = None
        elif event.kind == "react":
            reaction = event
        elif event.kind == "impact" and cause and event.amount:
            is_reactors = reaction and reaction.seat == event.seat and event.amount > 0
            yield Gain(event.seat, event.amount, turn, (is_reactors and reaction) or cause)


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
    for gain in gains:
        if lead <= 0:
            overtaking = gain
        lead += gain.amount if gain.seat == winner else -gain.amount
        deficit = max(deficit, -lead)
    lacked = GOAL - sum(gain.amount for gain in gains if gain.seat == loser)
    if lacked <= CLOSE or overtaking.turn == last.turn:
        return last.remark(
            f"It was close: {cast.name(loser)} needed {lacked} more IF when {last.named(cast)} "
            f"ended it on turn {last.turn}."
        )
    why = edge(events, gains, cast, winner)
    if deficit < NOTABLE:
        since = f"from turn {overtaking.turn}"
        return Remark(f"{cast.opening(winner)} led {since} to the end. {why}", since)
    return overtaking.remark(
        f"On turn {overtaking.turn}, {overtaking.named(cast)} put {cast.name(winner)} ahead for "
        f"good. {why}"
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
    staff = [strongest_paper(events, seat) for seat in (winner, loser)]
    strength = f", at strengths of up to {staff[0]} against {staff[1]}"
    is_stronger = staff[0] > staff[1] > 0
    return (
        f"Papers earned {cast.name(winner)} {papers[winner]} IF to {papers[loser]}"
        f"{strength if is_stronger else ''}."
    )


def strongest_paper(events: Sequence[Event], seat: int) -> int:
    sent = [each.amount or 0 for each in events if each.kind == "submit" and each.seat == seat]
    return max(sent, default=0)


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


def highlight(events: Sequence[Event], cast: Cast, seat: int, way: int) -> str:
    def worth(gain: Gain) -> int:
        return way * (gain.amount if gain.seat == seat else -gain.amount)

    best = max(gains_in(events), key=worth, default=None)
    return best.named(cast) if best and worth(best) >= NOTABLE else ""


def drawback(view: View, played: Move, better: Move, names: Sequence[str]) -> str:
    table: Table = view.table
    me = table.me
    info = view.info(played)
    if played.kind in PLAYS_A_CARD:
        return card_drawback(view, played, better)
    if played.kind == "done":
        has_paper = me.bp >= SUBMISSION_FEE and me.ap > 0
        unspent = me.bp - (SUBMISSION_FEE if has_paper else 0)
        if unspent:
            return f"Ending the turn leaves {unspent} BP unspent, and they are lost."
        if has_paper:
            return f"Ending the turn gives only a paper, worth about {mean_impact(table):.1f} IF."
        return f"Ending the turn leaves {me.ap} AP unused." if me.ap else ""
    if played.kind == "pay":
        return f"Paying everyone leaves {me.bp - info.bp} of your {me.bp} BP."
    if played.kind == "fire":
        return f"The {played.card} supplies {info.staff.ap} AP a turn, for {info.staff.wage} BP."
    if played.kind == "target":
        return f"The {played.card} supplies {info.staff.ap} AP."
    if played.kind == "submit" and table.opponent.reactions:
        return "A paper may set off your rival's face-down card."
    return {
        "pass": f"With no paper, your {me.ap} AP are lost.",
        "rethink": "After a rethink you can play no card this turn.",
        "discard": f"Discarding {played.card} gives it up for good.",
        "bid": f"The other bid costs {info.bp} of your {me.bp} BP.",
        "buy": f"Buying a card costs {info.bp} of your {me.bp} BP.",
    }.get(played.kind, "")


def card_drawback(view: View, played: Move, better: Move) -> str:
    game = view.game
    assert isinstance(game, Mmoist)
    table: Table = view.table
    info = view.info(played)
    card = game.guide.cards_by_name[str(played.card)]
    name = f"The {card.name}" if played.kind == "hire" else capital(card.name)
    bp = table.me.bp - max(info.bp, card.bp) + card.gain_bp
    ap = table.me.ap - (card.ap if card.is_bid else info.ap) + card.gain_ap
    if played.kind == "hire":
        ap += card.first_ap
    if better.kind in PLAYS_A_CARD:
        wanted = view.info(better)
        if bp < wanted.card.bp:
            return f"{name} leaves {bp} BP, too few for {better.card}."
        if ap < wanted.ap and played.kind != "hire":
            return f"{name} leaves {ap} AP, too few for {better.card}."
    if bp < SUBMISSION_FEE and ap > 0:
        return f"{name} leaves no BP to submit a paper."
    if ap < table.me.ap:
        return f"{name} takes {table.me.ap - ap} of the {table.me.ap} AP that make your paper."
    if played.kind == "hire":
        return f"{name} gives {card.later_ap} AP a turn, and is paid {card.wage} BP on each."
    if played.kind == "set":
        return f"{name} does nothing until your rival sets it off."
    if better.kind == "rethink":
        return "Once a card is played, you cannot rethink this turn."
    return f"{name} costs {info.bp} of your {table.me.bp} BP." if info.bp else ""
