"""Open Science explained as it is played."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from engine.errors import UsageError, unknown
from engine.guide import CardHelp, Guide, Line, Names, addressed, whose
from engine.move import Move
from engine.open_science import coaching
from engine.open_science.cards import LOOK_DEPTH, MOST, NONE_ANYWHERE, OPEN, RESTRICTED
from engine.open_science.debrief import debrief
from engine.open_science.progress import worth_asking
from engine.open_science.requests import obliging_move
from engine.open_science.rules import Study
from engine.open_science.sets import has
from engine.open_science.view import Card, Player, Table
from engine.state import State
from engine.view import Event, View
from engine.words import capital, count, listing, tally

if TYPE_CHECKING:
    from engine.open_science.game import OpenScience

QUESTIONS = {
    "role": "Pick your Role.",
    "arrange": "Put the top cards in order.",
    "search": "Take an Idea from the deck.",
    "forget": "Too many Tools. Put one back in hand.",
    "flip": "Flip one of your Outputs to Open.",
    "may flip": "You may flip one of your Outputs to Open.",
    "teach": "Teach a Tool from your hand, free.",
    "meet": "With whom will you swap an Idea?",
    "offer": "Which Idea will you give?",
    "retract": "Something must be retracted. Which?",
}
BUTTON_LABELS = {
    "end": "End turn",
    "ponder": "Ponder: draw a card",
    "look": "Look ahead",
    "arrange": "Arrange the deck",
    "search": "Search the deck",
    "decline": "Flip nothing",
}
PLAIN_REMARKS = {
    "end": "End your turn. Unspent points are lost.",
    "ponder": "Draw another card. The game is lost when the deck runs out.",
    "look": f"See the top {LOOK_DEPTH} cards.",
    "arrange": f"See the top {LOOK_DEPTH} cards, and put them in any order.",
    "search": "Take any Idea from the deck, then shuffle it.",
    "decline": "Leave your Outputs as they are.",
    "flip": "Everyone will be able to build on it.",
    "proxy": "Publish it Open for its owner.",
}
LAST = ("ponder", "end", "decline")


def titled(card: Card) -> str:
    return card.name if card.kind in ("event", "tool", "role") else f"{card.id} {card.name}"


def objective_of(role: Card) -> str:
    return role.text.partition("Objective: ")[2].rstrip(".")


def study_of(view: View) -> Study:
    study = view.sample(0)
    assert isinstance(study, Study)
    return study


def progress(view: View, seat: int) -> str:
    """How near a seat is to its objective."""
    study = study_of(view)
    role = view.table.players[seat].role and study.box.roles[study.group[seat].role]
    if not role or role.objective is None:
        return ""
    counts = [player.count(role.objective) for player in study.group]
    own = counts.pop(seat)
    verdict = "met" if view.table.players[seat].meets_objective else "not met"
    is_contested = counts and role.objective.goal in (MOST, NONE_ANYWHERE)
    return f"{verdict}: {own}" + (f" v {max(counts)}" if is_contested else "")


class StudyGuide(Guide):
    asides = ("draw",)
    surprises = ("event",)
    judged = ("retract",)
    drastic = ("ponder", "retract")
    unexplained = ("take", "offer", "order", "end")
    partners_talk = True

    def __init__(self, game: OpenScience) -> None:
        self.box = game.box
        self.deck_as_read = game.deck_as_read
        self.faces = {card.id: card for card in game.cards}
        self.ideas = {idea.id: number for number, idea in enumerate(game.box.ideas)}

    def goal(self) -> str:
        return (
            f"Together, publish {count(self.box.target, 'Insight')} before the deck runs out. "
            "Research an Idea once you have Access to what it needs, then publish it so that "
            "others can build on it. Tools make the work cheaper."
        )

    def position(self, view: View, names: Names) -> list[str]:
        table: Table = view.table
        top = ", ".join(map(titled, table.deck_top))
        lines = [
            f"Insights published: {table.insights} of {table.target}. "
            f"Deck: {count(table.deck_size, 'card')}{f', topped by {top}' if top else ''}."
        ]
        for seat, player in enumerate(table.players):
            you = ", you" if seat == view.seat else ""
            lines += self._player(player, f"{names[seat]} (seat {seat}{you})", progress(view, seat))
        if table.turn:
            lines.append(f"You have Access to: {', '.join(table.me.access) or 'nothing'}.")
            lines.append(f"Tool Box: {tally(map(titled, table.tool_box)) or 'empty'}.")
        if table.event:
            lines.append(f"Event: {table.event.name}. {table.event.text}")
        return lines

    def _player(self, player: Player, name: str, standing: str) -> list[str]:
        if player.role is None:
            return [f"{name} has no Role yet."]
        hand = [
            f"{titled(card)}{f' (needs {listing(card.requires)})' if card.requires else ''}"
            for card in player.hand
        ]
        if unseen := player.hand_size - len(hand):
            hand.append(f"{unseen} unseen")
        parts = {
            "Hand": ", ".join(hand),
            "Outputs": tally(f"{each.id} {each.token}" for each in player.outputs),
            "Tools": tally(map(titled, player.tools)),
            "Tools in hand": tally(map(titled, player.tools_in_hand)),
            "Lasting Events": tally(map(titled, player.kept_events)),
        }
        goal = f" Objective: {objective_of(player.role)} ({standing})." if standing else ""
        details = [f"  {topic}: {words}." for topic, words in parts.items() if words]
        return [f"{name}, the {player.role.name}.{goal}", *details]

    def question(self, view: View) -> str:
        table: Table = view.table
        if table.step != "action":
            return QUESTIONS[table.step]
        extra = f", and {table.research_points} for Research" if table.research_points else ""
        return f"You have {count(table.points, 'point')}{extra}."

    def offer(self, view: View) -> list[Move]:
        return sorted(view.moves, key=lambda move: move.kind in LAST and 1 + LAST.index(move.kind))

    def finishing(self, view: View) -> list[Move]:
        done = {each.id for player in view.table.players for each in player.outputs}
        ours = [m for m in view.moves if m.card and self.faces[m.card].kind == "insight"]
        return [
            *(move for move in ours if move.kind in ("publish", "proxy")),
            *(move for move in ours if move.kind == "research" and move.card not in done),
        ]

    def reason(self, view: View, move: Move, names: Names) -> str:
        return coaching.reason(study_of(view), view.table, move, self.faces, names)

    def lesson(self, view: View) -> str:
        return coaching.lesson(view)

    def story(
        self, events: Sequence[Event], names: Names, start: int = 0, you: int | None = None
    ) -> list[Line]:
        return [
            Line(at, event.seat, event.kind, self._tell(event, names, you), event.card)
            for at, event in enumerate(events, start)
        ]

    def _tell(self, event: Event, names: Names, you: int | None) -> str:
        card = self.faces.get(str(event.card))
        if card and event.kind == "event" and event.seat == you:
            return f"You draw the Event {card.name}: {card.text}"
        text = addressed(event, names, you)
        return text.replace(titled(card), card.name, 1) if card else text

    def label(self, view: View, move: Move, names: Names) -> str:
        return re.sub(r"\bseat (\d)$", lambda found: names[int(found[1])], move.text)

    def button_label(self, view: View, move: Move, names: Names) -> str:
        if move.text in BUTTON_LABELS:
            return BUTTON_LABELS[move.text]
        if move.kind == "order":
            first, *rest = (card.name for card in view.info(move).order)
            return f"Put {first} on top" + "".join(f", then {name}" for name in rest[:1])
        if move.kind in ("proxy", "retract"):
            info = view.info(move)
            owner = whose(info.seat, names, view.seat)
            if move.kind == "proxy":
                return f"Publish {owner} {info.card.name} Open"
            return f"Retract {owner} {info.token.title()} {info.card.name}"
        label = self.label(view, move, names)
        if move.card:
            label = label.replace(f" {move.card}", f" {self.faces[move.card].name}", 1)
        return capital(label)

    def remark(self, view: View, move: Move, names: Names) -> str:
        table: Table = view.table
        if move.kind == "retract":
            return self._cascade(view, move, names)
        if move.kind == "order":
            order = [card.name for card in view.info(move).order]
            return f"From the top: {', '.join(order)}."
        if move.kind == "meet":
            return f"They hold {count(table.players[int(move.text[-1])].hand_size, 'Idea')}."
        card = self.faces.get(str(move.card))
        words = PLAIN_REMARKS.get(move.kind, "")
        if card and move.kind == "publish":
            words = f"{card.name}. {self._reach(move)}"
        elif card and not words:
            words = f"{card.name}: {card.text}" if card.id in self.ideas else card.text
        if table.step != "action" or move.kind == "end":
            return words
        return f"{count(view.info(move).points, 'point')}. {words}"

    def _reach(self, move: Move) -> str:
        if move.text.endswith("open"):
            return "Everyone can build on it."
        if self.box.shares_restricted:
            return "Those who are barred from Restricted work cannot build on it."
        return "Nobody else can build on it without a Tool that opens Restricted work."

    def _cascade(self, view: View, move: Move, names: Names) -> str:
        study = study_of(view)
        before = study.insights
        study.make(move.id)
        lost = [
            f"{whose(each.seat, names, view.seat)} {self.faces[str(each.card)].name}"
            for each in study.events()
            if each.kind == "lose"
        ]
        words = f"Takes {listing(lost) or 'nothing else'} with it."
        if study.insights < before:
            words += f" The group loses {count(before - study.insights, 'Insight')}."
        return words

    def cards(self, view: View) -> list[CardHelp]:
        table: Table = view.table
        me = table.me
        drafts = [self.faces[each.id] for each in me.outputs if each.token == "unpublished"]
        own = dict.fromkeys([*me.hand, *drafts, *me.tools_in_hand, *table.tool_box])
        near = [*own, *filter(None, [me.role]), *me.tools, *me.kept_events]
        return [
            CardHelp(
                card.id, titled(card), card.text, self.hindrance(view, card) if card in own else ""
            )
            for card in dict.fromkeys([*near, *self.faces.values()])
        ]

    def hindrance(self, view: View, card: Card) -> str:
        """Why an Idea, an Output or a Tool cannot be used now, or nothing if it can."""
        table: Table = view.table
        if table.active != view.seat:
            return "Actions are taken in your own turn"
        if table.step != "action":
            return "another choice is being made"
        uses = ("research", "publish", "learn")
        if any(move.card == card.id and move.kind in uses for move in view.moves):
            return ""
        study = study_of(view)
        points = table.points
        cost = card.cost
        if card in table.me.hand:
            if lacking := [each for each in card.requires if each not in table.me.access]:
                shut = {each for each in lacking if has(study.restricted, self.ideas[each])}
                needs = [
                    self.faces[each].name + (" (Restricted)" if each in shut else "")
                    for each in lacking
                ]
                return f"you have no Access to {listing(needs)}"
            cost = study.player.research_cost(self.ideas[card.id])
            points += table.research_points
        elif card.kind != "tool":
            if has(study.blocked(), self.ideas[card.id]):
                return "another copy of this Insight is published"
            player = study.player
            idea = self.ideas[card.id]
            tokens = [token for token in (OPEN, RESTRICTED) if player.may_publish(idea, token)]
            if not tokens:
                return "you may publish it neither Open nor Restricted"
            cost = min(player.publish_cost(idea, token) for token in tokens)
        return f"it costs {count(cost, 'point')} and you have {points}"

    def requestable(self, view: View) -> dict[str, str]:
        return {titled(card): card.id for card in worth_asking(view.table, self.faces)}

    def parse_request(self, view: View, text: str) -> str:
        ideas = {self.faces[each].name.casefold(): each for each in self.ideas}
        ideas |= {each.casefold(): each for each in self.ideas}
        idea = ideas.get(text.casefold())
        if idea is None:
            raise unknown("Idea", text, self.ideas)
        if self.is_request_met(view.table, idea):
            raise UsageError(f"You have Access to {idea} already.")
        return idea

    def title_of_request(self, wanted: str) -> str:
        return f"{self.faces[wanted].name} ({wanted})"

    def is_request_met(self, table: Table, wanted: str) -> bool:
        return wanted in table.me.access

    def oblige(self, view: View, own_choice: Move, asker: int, wanted: str) -> Move | None:
        """Publishing an Insight comes first, whatever is asked."""
        if own_choice.kind != "research" and own_choice in self.finishing(view):
            return None
        return obliging_move(view, asker, wanted, self.faces)

    def debrief(self, steps: Sequence[State], names: Names) -> list[str]:
        return debrief([step for step in steps if isinstance(step, Study)], names)
