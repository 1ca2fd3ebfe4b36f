"""Notes on a game of Open Science, for its designers."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from statistics import fmean
from typing import TYPE_CHECKING

from engine.errors import DeckError
from engine.open_science import events
from engine.open_science.cards import UNPUBLISHED
from engine.open_science.options import MOST_PLAYERS
from engine.open_science.rules import Study
from engine.open_science.sets import has
from engine.playtest import Breakdown, CardType, Career, Draw, Finding, Playtest, Sheet, Stock
from engine.state import State
from engine.words import count, listing

if TYPE_CHECKING:
    from engine.game import Game
    from engine.open_science.game import OpenScience

ENDINGS = ("the group wins", "it loses, one Insight short", "it loses, further short")
POINTS = ("the group's win", "cards left", "Personal Victories", "Insights at a loss")
OUTPUTS = ("Open", "Restricted", "unpublished")
DRAWS = (events.DRAWS_IDEA, events.DRAWS_EVENT)
RETURNS = (events.RETRACTS, events.LOSES)


class StudyPlaytest(Playtest):
    """Cards are numbered as in the Ideas Deck, and then come the Tools."""

    length_unit = "turns"
    margin_unit = "cards left"

    def __init__(self, game: OpenScience) -> None:
        self.game = game
        box = self.box = game.box
        faces = (*game.faces.deck, *game.faces.tools)
        self.card_count = len(faces)
        self.card_types = [
            CardType(f"{face.id} {face.name}", face.kind, (number,))
            for number, face in enumerate(faces)
        ]
        self.plays = {box.research + idea: idea for idea in range(len(box.ideas))}
        self.plays |= {box.learn + tool: box.kinds + tool for tool in range(len(box.tools))}
        self.roles = [role.name for role in box.roles]
        self.breakdowns = {
            "endings": Breakdown("How games end", ENDINGS),
            "points": Breakdown("Where the seats' scores come from", POINTS),
            "outputs": Breakdown("Outputs at the end", OUTPUTS),
        }

    def stock(self) -> dict[str, Stock]:
        box = self.box
        found = {}
        copies = [idea.copies for idea in box.ideas]
        copies += [card.copies for card in (*box.events, *box.tools, *box.roles)]
        for face, number in zip(self.game.cards, copies, strict=True):
            cost = "" if face.kind in ("event", "role") else f"{count(face.cost, 'point')}. "
            if number:
                found[f"{face.id} {face.name}"] = Stock(number, cost + face.text)
        return found

    def proofread(self) -> list[Finding]:
        box = self.box
        useful = self.box.insights
        before = 0
        while useful != before:
            before = useful
            for idea in range(len(box.ideas)):
                useful |= box.requires[idea] if has(useful, idea) else 0
        idle = tuple(self.card_types[n].name for n in range(len(box.ideas)) if not has(useful, n))
        text = f"Required by nothing that leads to an Insight: {listing(idle)}."
        return [Finding("required by nothing", text, idle)] if idle else []

    def tables(self) -> list[Game]:
        game = self.game
        found = list["Game"]()
        assert game.setup.deck is not None
        for players in range(1, MOST_PLAYERS + 1):
            with suppress(DeckError):  # too few Roles or Starting Ideas for so many
                found.append(type(game)({**game.options, "players": players}, game.setup.deck))
        return found

    def observe(self, start: State, end: State, moves: int) -> Sheet:
        assert isinstance(end, Study)
        is_won = end.is_won()
        victories = [is_won and end.meets_objective(player) for player in end.group]
        team = int(end.team_hundredths()) / 100
        personal = fmean(score - team for score in end.scores())
        points = (1, team - 1, personal, 0) if is_won else (0, 0, 0, team)
        outputs = [
            sum(int(player.outputs(token).size) for player in end.group)
            for token in range(UNPUBLISHED + 1)
        ]
        amounts: dict[str, dict[str, float]] = {
            "endings": {ENDINGS[min(2, self.box.target - end.insights) * (not is_won)]: 1},
            "points": dict(zip(POINTS, points, strict=True)),
            "outputs": dict(zip(OUTPUTS, outputs, strict=True)),
        }
        sheet = Sheet(end.turn, [int(end.cards_left())] * end.players, amounts)
        firsts = [role for kind, _, role, _, _ in end.reports() if kind == events.BECOMES]
        sheet.careers = [
            Career(firsts[seat], player.role, victories[seat])
            for seat, player in enumerate(end.group)
        ]
        sheet.draws = [*self.deck_draws(sheet, end), *self.tool_draws(sheet, end)]
        return sheet

    def deck_draws(self, sheet: Sheet, end: Study) -> Iterator[Draw]:
        log = [
            (kind, seat, card + self.box.first_event * (kind == events.DRAWS_EVENT), amount)
            for kind, seat, card, amount, _ in end.reports()
        ]
        changes = dict.fromkeys((*DRAWS, events.TAKES), -1) | dict.fromkeys(RETURNS, 1)
        # The deck as it was dealt: the last one, with all that happened since undone.
        deck = [0] * self.card_count
        for card in end.deck.cards:
            deck[card] += 1
        for kind, _, card, _ in log:
            if kind in changes:
                deck[card] -= changes[kind]
        for card, idea in enumerate(self.box.ideas):
            if deck[card] < idea.copies:  # in an opening hand; the group is one side
                sheet.drawn.append((0, card))
        seen = 0  # of the top cards: drawing those is no surprise, and their order may be chosen
        for kind, seat, card, amount in log:
            if kind == events.LOOKS:
                seen = max(seen, amount)
            elif kind == events.SHUFFLES:
                seen = 0
            elif kind in DRAWS:
                if not seen:
                    yield Draw(seat, [card], deck.copy())
                seen = max(0, seen - 1)
            if kind in changes:
                deck[card] += changes[kind]
                sheet.drawn += [(seat, card)] * (changes[kind] < 0)

    def tool_draws(self, sheet: Sheet, end: Study) -> Iterator[Draw]:
        """A Tool is drawn when it comes into the Tool Box."""
        first = self.box.kinds
        tools = self.box.tools
        refills = [first + tool for kind, _, tool, _, _ in end.reports() if kind == events.REFILLS]
        pile = [0] * first + [tool.copies for tool in tools]
        opening = [card for card, copies in enumerate(pile) for _ in range(copies)]
        for card in (*refills, *(first + tool for tool in end.tool_deck.cards)):
            opening.remove(card)
        for cards in (opening, *([card] for card in refills)):
            yield Draw(0, cards, pile.copy())
            for card in cards:
                pile[card] -= 1
                sheet.drawn.append((0, card))
