"""Open Science in words: moves, card text and events, all made from the cards' effects."""

import re

from engine.move import Move, MoveList
from engine.open_science import cards, events, view
from engine.open_science.cards import Box, Card, Effect, Objective
from engine.state import HIDDEN
from engine.view import Event
from engine.words import article, count, sentences

TYPES = ("method", "data", "analysis", "insight")
TYPE_NAMES = ("Experimental Method", "Data Set", "Analytical Method", "Insight")
PRONOUNS = {"you": "they", "You": "They", "your": "their", "Your": "Their"}
ORDERS = r"(?:^|(?<=\. ))(?:Draw|Look|Flip|Teach|Swap|Change|Retract)\b"


def list_moves(box: Box) -> tuple[Move, ...]:
    """In the order of the ids that `cards` gives them. Ideas go by id, Tools and Roles by name."""
    moves = MoveList()
    seats = range(box.players)
    ideas = [idea.id for idea in box.ideas]
    tokens = view.TOKENS[:2]

    def for_ideas(kind: str, endings: list[str] | tuple[str, ...] = ("",)) -> None:
        for idea in ideas:
            for ending in endings:
                moves.add(kind, idea, ending, card=idea)

    def for_cards(kind: str, among: list[Card], endings: list[str]) -> None:
        for card in among:
            for ending in endings:
                moves.add(kind, card.name, ending, card=card.id)

    for kind in ("end", "ponder", "look", "arrange", "search", "decline"):
        moves.add(kind)
    for order in cards.ORDERS:
        moves.add("order", *(depth + 1 for depth in order))
    for_ideas("research")
    for_ideas("publish", tokens)
    for_cards("learn", box.tools, [""])
    for_cards("teach", box.tools, [f"to seat {seat}" for seat in seats])
    for_ideas("proxy", [f"for seat {seat}" for seat in seats])
    for_cards("forget", box.tools, [""])
    for_ideas("take")
    for_ideas("flip")
    for seat in seats:
        moves.add("meet", "seat", seat)
    for_ideas("offer")
    for_ideas("retract", [f"{token} of seat {seat}" for seat in seats for token in tokens])
    for_cards("become", box.roles, [""])
    return tuple(moves.moves)


def card_text(card: Card) -> str:
    goal = card.objective and f"objective: {objective_text(card.objective)}"
    return sentences([*map(effect_text, card.effects), goal or ""]) or "No effect."


def third_person(text: str) -> str:
    """Turn a card's words to its holder into words about them: "you have" becomes "they have"."""
    text = text.replace("costs you", "costs them")
    text = re.sub(r"\b[Yy]our?\b", lambda found: PRONOUNS[found[0]], text)
    return re.sub(ORDERS, lambda found: f"They {found[0].lower()}", text)


def noun(target: int, untyped: str = "Output") -> str:
    return untyped if target == cards.ANY else TYPE_NAMES[target]


def effect_text(effect: Effect) -> str:
    amount = effect.amount
    things = noun(effect.target)
    more = f"{abs(amount)} {'more' if amount > 0 else 'less'}"
    when = {cards.TURN: "this turn", cards.NEXT_TURN: "on your next turn"}.get(effect.duration)
    price = f"for {count(amount, 'point')}"
    top = f"the top {cards.LOOK_DEPTH} cards"
    each_turn = "" if effect.duration == cards.NOW else " at the start of each of your turns"
    text = {
        cards.RESEARCH_COST: f"researching {noun(effect.target, 'Idea')}s costs you {more}",
        cards.PUBLISH_COST: f"publishing {things}s costs you {more}",
        cards.OPEN_COST: f"publishing {things}s Open costs you {more}",
        cards.TEACH_COST: f"teaching costs you {more}",
        cards.POINTS: f"you have {amount:+} point{'s' * (abs(amount) != 1)} {when or 'a turn'}",
        cards.TOOLS: f"you may have {more} Tool{'s' * (abs(amount) != 1)} active",
        cards.NO_OPEN: f"you cannot publish {things}s Open",
        cards.NO_RESTRICTED: f"you cannot publish {things}s Restricted",
        cards.BAR: f"you have no Access to Restricted {things}s",
        cards.UNBAR: f"you have Access to all Restricted {things}s, whatever else applies",
        cards.CAN_LOOK: f"{price}, you may look at {top}",
        cards.CAN_ARRANGE: f"{price}, you may look at {top} and arrange them",
        cards.CAN_SEARCH: f"{price}, you may search the deck for an Idea",
        cards.CAN_PROXY: f"{price}, you may publish another player's Output Open",
        cards.RESEARCH_POINTS: f"you have {count(amount, 'extra point')} for Research this turn",
        cards.DRAW: f"draw {count(amount, 'more card')}{each_turn}",
        cards.PEEK: f"look at the top {count(amount, 'card')}",
        cards.FLIP: f"flip {amount} of your Restricted {things}s to Open",
        cards.EACH_MAY_FLIP: f"each player may flip {amount} of their Restricted {things}s to Open",
        cards.TEACH: f"teach {count(amount, 'Tool')} from your hand, free",
        cards.EXCHANGE: f"swap {count(amount, 'Idea')} with another player",
        cards.CHANGE_ROLE: "change to a Role that nobody holds",
        cards.END_TURN: "your turn ends",
        cards.LOSE_UNPUBLISHED: f"your unpublished {things}s go back into the deck",
        cards.RETRACT: f"retract {count(amount, f'published {things}')}, from any table",
    }[effect.kind]
    return f"from now on, {text}" if effect.duration == cards.GAME else text


def objective_text(objective: Objective) -> str:
    thing = noun(objective.target)
    one, ending = {
        cards.OUTPUTS: (thing, " on your table"),
        cards.PUBLISHED_OUTPUTS: (f"published {thing}", ""),
        cards.OPEN_OUTPUTS: (f"Open {thing}", ""),
        cards.RESTRICTED_OUTPUTS: (f"Restricted {thing}", ""),
        cards.UNPUBLISHED_OUTPUTS: (f"unpublished {thing}", ""),
        cards.TOOLS_IN_HAND: ("Tool", " in hand"),
        cards.ALL_TOOLS: ("Tool", ", in hand or active"),
    }[objective.of]
    return {
        cards.MOST: f"have the most {one}s{ending}",
        cards.SOME: f"have {article(one)}{ending}",
        cards.NONE: f"have no {one}s{ending}",
        cards.NONE_ANYWHERE: f"nobody has any {one}s{ending.replace('your', 'their')}",
    }[objective.goal]


def describe(faces: view.Faces, kind: int, seat: int, card: int, a: int, b: int) -> Event:
    if kind == events.ENDS:
        text = f"publishes the last Insight: the group wins with {count(b, 'card')} left"
        if not card:
            text = f"ends the last turn: the group loses with {count(a, 'Insight')} published"
        return Event("end", seat, text, amount=a)
    if kind == events.MEETS:
        return Event("meet", seat, "swaps Ideas with", other=a)
    plain = {
        events.BEGINS: ("turn", f"begins turn {a}, with {count(b, 'card')} in the deck"),
        events.PONDERS: ("ponder", "ponders"),
        events.LOOKS: ("look", f"looks at the top {count(a, 'card')}"),
        events.ARRANGES: ("arrange", "puts them back in an order of their choosing"),
        events.SEARCHES: ("search", "searches the deck"),
        events.DECLINES: ("decline", "flips nothing"),
        events.SHUFFLES: ("shuffle", f"shuffles the deck, which has {count(a, 'card')}"),
    }
    if kind in plain:
        return Event(plain[kind][0], seat, plain[kind][1], amount=a or None)
    if kind in (events.BECOMES, events.TRIUMPHS):
        role = faces.roles[card]
        if kind == events.BECOMES:
            return Event("become", seat, f"becomes the {role.name}", role.id)
        return Event(
            "personal victory", seat, f"has a Personal Victory as the {role.name}", role.id
        )
    if kind == events.DRAWS_EVENT:
        drawn = faces.events[card]
        text = f"draws the Event {drawn.name}: {third_person(drawn.text[:-1])}"
        return Event("event", seat, text, drawn.id)
    if kind in (events.LEARNS, events.REFILLS, events.TEACHES, events.FORGETS):
        tool = faces.tools[card]
        word, text = {
            events.LEARNS: ("learn", f"learns {tool.name}"),
            events.REFILLS: ("refill", f"turns up {tool.name} for the Tool Box"),
            events.TEACHES: ("teach", f"teaches {tool.name} to"),
            events.FORGETS: ("forget", f"puts {tool.name} back in hand"),
        }[kind]
        return Event(word, seat, text, tool.id, other=a if kind == events.TEACHES else None)
    return idea_event(None if card == HIDDEN else faces.deck[card], kind, seat, a)


def idea_event(card: view.Card | None, kind: int, seat: int, a: int) -> Event:
    id, name = (card.id, f"{card.id} {card.name}") if card else (None, "an Idea")
    if kind == events.SEES:
        return Event("see", seat, f"sees {name if card else 'a card'} in place {a + 1}", id, a + 1)
    if kind == events.PUBLISHES:
        return Event("publish", seat, f"publishes {name} {view.TOKENS[a].title()}", id)
    if kind == events.RESEARCHES:
        return Event("research", seat, f"researches {name} for {count(a, 'point')}", id, a)
    word, text = {
        events.DRAWS_IDEA: ("draw", f"draws {name}"),
        events.PROXIES: ("proxy", f"publishes {name} Open for"),
        events.TAKES: ("take", f"takes {name}"),
        events.FLIPS: ("flip", f"flips {name} to Open"),
        events.GIVES: ("give", f"gives {name} to"),
        events.RETRACTS: ("retract", f"retracts {name} from the table of"),
        events.LOSES: ("lose", f"loses {name} to the deck"),
    }[kind]
    names_another = kind in (events.PROXIES, events.GIVES, events.RETRACTS)
    return Event(word, seat, text, id, other=a if names_another else None)
