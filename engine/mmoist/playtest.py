"""Notes on a game of MMOIST, for its designers."""

from collections import Counter, defaultdict

from engine.mmoist import rules
from engine.mmoist.cards import ATTACK, GOAL, PLAY, STAFF, Box
from engine.mmoist.rules import Duel
from engine.mmoist.text import KINDS, card_text, cost_text
from engine.playtest import Breakdown, CardType, Draw, Playtest, Sheet, Stock
from engine.state import State

ENDINGS = RACE, NO_BUDGET, TURN_CAP, LEVEL = (
    f"a lab reaches {GOAL} IF",
    "a lab has no budget left",
    "one leads at the turn cap",
    "both are level at the turn cap",
)


class LabPlaytest(Playtest):
    length_unit = "turns"
    margin_unit = "IF lead"

    def __init__(self, box: Box) -> None:
        self.box = box
        self.card_count = len(box.cards)
        self.plays = {PLAY + number: number for number in range(self.card_count)}
        sources = ["papers", "conferences", "grants", "reactions"]
        if any(card.kind == ATTACK and card.gain_if for card in box.cards):
            sources.append("attacks")
        self.breakdowns = {
            "endings": Breakdown("How games end", ENDINGS),
            "points": Breakdown("Where IF comes from", tuple(sources)),
        }
        # Staff are reported twice: by rank, and by field.
        types = defaultdict(list)
        fields = defaultdict(list)
        for number, card in enumerate(box.cards):
            types[card.rank or card.name, KINDS[card.kind]].append(number)
            if card.kind == STAFF:
                fields[f"{card.field} staff", "field"].append(number)
        self.card_types = [
            CardType(*key, tuple(cards), is_total=key in fields)
            for key, cards in (types | fields).items()
        ]

    def stock(self) -> dict[str, Stock]:
        box = self.box
        found = {
            card.name: Stock(
                card.copies,
                f"{KINDS[card.kind].capitalize()}, {cost_text(card)}. {card_text(card, box)}",
            )
            for card in box.cards
        }
        for place, journal in enumerate(box.journals, 1):
            words = f"Tried in place {place}: {journal.impact} IF, difficulty {journal.difficulty}."
            found[f"{journal.name} (journal)"] = Stock(1, words)
        return found

    def observe(self, start: State, end: State, moves: int) -> Sheet:
        assert isinstance(start, Duel)
        assert isinstance(end, Duel)
        first = end.lab_of(0)
        second = end.lab_of(1)
        lead = int(first.impact - second.impact)
        if min(first.slots, second.slots) == 0:
            ending = NO_BUDGET
        elif max(first.impact, second.impact) >= GOAL:
            ending = RACE
        else:
            ending = TURN_CAP if lead else LEVEL
        sheet = Sheet(
            first.turns, (lead, -lead), {"endings": {ending: 1}, "points": self.points(end)}
        )
        self.note_draws(sheet, start, end)
        return sheet

    def points(self, end: Duel) -> Counter[str]:
        points: Counter[str] = Counter()
        active = 0
        source = ""
        for kind, seat, card, amount, _ in end.reports():
            if kind == rules.BEGINS:
                active = seat
            elif kind == rules.PLAYS:
                source = f"{KINDS[self.box.cards[card].kind]}s"
            elif kind == rules.IS_ACCEPTED:
                source = "papers"
            elif kind == rules.GAINS_IF and amount > 0:
                points[source if seat == active else "reactions"] += amount
        return points

    def note_draws(self, sheet: Sheet, start: Duel, end: Duel) -> None:
        """Runs the game backwards, putting cards back, to see what the deck held at each draw."""
        deck = [0] * self.card_count
        for card in end.deck.cards:
            deck[card] += 1

        def put_back(seat: int, cards: list[int]) -> None:
            for card in cards:
                deck[card] += 1
                sheet.drawn.append((seat, card))
            sheet.draws.append(Draw(seat, cards, deck.copy()))

        for kind, seat, card, is_kept, _ in reversed(end.reports()):
            if kind == rules.DRAWS:
                put_back(seat, [card])
            elif kind == rules.TURNS_UP:  # no fair draw, since only some kinds can be kept
                deck[card] += 1
                if is_kept:
                    sheet.drawn.append((seat, card))
            elif kind == rules.RESHUFFLES:
                deck[:] = [0] * self.card_count
        hands = [start.lab_of(seat).hand.to_list() for seat in range(2)]
        for kind, seat, card, _, _ in start.reports():
            if kind == rules.DRAWS:
                hands[seat].remove(card)
        put_back(1, hands[1])
        put_back(0, hands[0])
