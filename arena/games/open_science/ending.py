"""A finished game of Open Science in words: its score, what decided it, and what a move gave up."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from arena.service.play.endings import Cast, Fortune, Highlight, Objective, Remark, Score
from engine.game import Game
from engine.move import Move
from engine.open_science.game import OpenScience
from engine.open_science.guide import objective_of
from engine.open_science.progress import on_tables, still_needed
from engine.open_science.view import Card, Player, Table
from engine.state import State
from engine.view import Event, View
from engine.words import count, listing

CLOSE = 2  # cards left
MOST_NAMED = 2  # Ideas in one sentence
LOSSES = ("retract", "lose")  # kinds of event
MOVE_ICONS = {"end": "tick", "ponder": "die", "search": "bulb", "order": "menu", "meet": "talk"}
DEEDS = {
    "research": "Researching",
    "publish": "Publishing",
    "proxy": "Publishing",
    "learn": "Learning",
    "teach": "Teaching",
    "search": "A search",
    "look": "Looking ahead",
    "arrange": "Arranging the deck",
}


class Setback(NamedTuple):
    """An Event that sent Outputs back to the deck."""

    event: Card
    turn: int
    lost: list[Card]

    @property
    def insights(self) -> int:
        return sum(card.kind == "insight" for card in self.lost)


def cards_of(game: Game) -> Mapping[str, Card]:
    assert isinstance(game, OpenScience)
    return game.guide.faces


def setbacks_in(events: Sequence[Event], cards: Mapping[str, Card]) -> Iterator[Setback]:
    turn = 0
    drawn: list[Setback] = []
    for event in events:
        if event.kind == "turn":
            turn = event.amount or 0
        elif event.kind == "event":
            drawn.append(Setback(cards[str(event.card)], turn, []))
        elif event.kind in LOSSES and drawn:
            drawn[-1].lost.append(cards[str(event.card)])
    return (each for each in drawn if each.lost)


def score(end: State) -> Score:
    table: Table = end.view(0).table
    left = "card left" if table.deck_size == 1 else "cards left"
    return Score([table.insights], table.target, "Insights", (table.deck_size, left))


def objectives(end: State) -> list[Objective]:
    table: Table = end.view(0).table
    return [
        Objective(seat, player.role.name, objective_of(player.role), player.meets_objective)
        for seat, player in enumerate(table.players)
        if player.role and player.role.objective
    ]


def reason(end: State, cast: Cast) -> Remark:
    table: Table = end.view(0).table
    if table.insights >= table.target:
        return victory(table, end.events(), cards_of(end.game), cast)
    cause = shortfall(end, cast)
    ran_out = f"The deck ran out {count(table.target - table.insights, 'Insight')} short."
    return cause._replace(text=f"{ran_out} {cause.text}".strip())


def victory(table: Table, events: Sequence[Event], cards: Mapping[str, Card], cast: Cast) -> Remark:
    last = next(event for event in reversed(events) if event.kind in ("publish", "proxy"))
    name = cards[str(last.card)].name
    deed = f"published the last Insight, {name},"
    if table.deck_size <= CLOSE:
        spare = count(table.deck_size, "card") if table.deck_size else "no card"
        text = f"It was close: {cast.name(last.seat)} {deed} with {spare} to spare."
        return Remark(text, name, last.card)
    text = f"{cast.opening(last.seat)} {deed} on turn {table.turn}."
    shared = sum(
        not set(cards[each.id].requires) <= {own.id for own in player.outputs}
        for player in table.players
        for each in player.outputs
        if each.kind == "insight" and each.token != "unpublished"
    )
    if shared:
        share = (
            f"All {shared}" if shared == table.insights > 1 else f"{shared} of the {table.insights}"
        )
        text += f" {share} built on a partner's work."
    return Remark(text, name, last.card)


def shortfall(end: State, cast: Cast) -> Remark:
    """Say what took an Insight away, or else what kept the nearest one from being published."""
    table: Table = end.view(0).table
    cards = cards_of(end.game)
    worst = max(setbacks_in(end.events(), cards), key=lambda each: each.insights, default=None)
    if worst and worst.insights:
        name = worst.event.name
        text = f"On turn {worst.turn}, {name} sent {count(worst.insights, 'Insight')} back into it."
        return Remark(text, name, worst.event.id)
    outputs = [(seat, each) for seat, player in enumerate(table.players) for each in player.outputs]
    published = {each.id for _, each in outputs if each.token != "unpublished"}
    for seat, each in outputs:
        if each.kind == "insight" and each.id not in published:
            name = cards[each.id].name
            text = f"{cast.opening(seat)} had researched {name}, but not published it."
            return Remark(text, name, each.id)
    for insight, lacks in still_needed(table, cards).items():
        name = cards[insight].name
        rest = [cards[each].name for each in lacks if each != insight]
        if not rest:
            return Remark(unresearched(end, cards[insight], cast), name, insight)
        ideas = listing(rest) if len(rest) <= MOST_NAMED else count(len(rest), "Idea")
        return Remark(f"The nearest, {name}, still lacked {ideas}.", name, insight)
    return Remark("")


def unresearched(end: State, insight: Card, cast: Cast) -> str:
    """Say where an Insight was, all of whose groundwork had been done."""
    cards = cards_of(end.game)
    for seat in range(end.players):
        me = end.view(seat).table.me
        if insight in me.hand:
            held = f"{cast.opening(seat)} held {insight.name}"
            if shut := [cards[each].name for each in insight.requires if each not in me.access]:
                return f"{held}, but had no Access to {listing(shut)}."
            return f"{held}, but had not researched it."
    return f"The groundwork for {insight.name} was done, but nobody held the card."


def plain_luck(game: Game) -> float:
    """Where the game is seldom lost, luck is a matter of a few cards to spare."""
    return 0.17 if game.options["early_end"] else 0.04


def fortune(steps: Sequence[State], cast: Cast, seat: int) -> Fortune:
    end = steps[-1]
    lost = sum(len(each.lost) for each in setbacks_in(end.events(), cards_of(end.game)))
    if lost:
        return Fortune(f"Events sent {count(lost, 'Output')} back into the deck", -1)
    return Fortune("no Event cost the group an Output", 1)


def highlight(
    events: Sequence[Event], turn: int, cast: Cast, seat: int, way: int
) -> Highlight | None:
    lost: Counter[int] = Counter()
    for event in events:
        if event.kind == "turn":
            turn = event.amount or 0
        elif event.kind in LOSSES:
            lost[turn] += 1
    if way > 0 or not lost:
        return None
    turn, outputs = lost.most_common(1)[0]
    return Highlight(f"the loss of {count(outputs, 'Output')} to an Event", turn)


def merit(view: View, move: Move, names: Sequence[str]) -> str:
    table: Table = view.table
    cards = cards_of(view.game)
    info = view.info(move)
    if move.kind == "take":
        return lead(table, info.card, cards)
    if move.kind == "offer":
        if can_build(table.players[receiver(table)], info.card):
            return f"{names[receiver(table)]} has Access to all that {info.card.name} needs."
        return flaw(table, info.card, cards)
    if move.kind == "forget":
        return f"It sets aside only {quoted(info.card)}"
    if move.kind == "become":
        return f"The {quoted(info.card)}"
    if move.kind == "retract":
        return retraction(view, move)
    if move.kind == "teach":
        return f"{names[info.seat]} gets {quoted(info.card)}"
    if move.kind == "order":
        return f"The deck then begins with {listing([card.name for card in info.order])}."
    if move.kind == "search":
        held = {card.id for player in table.players for card in player.hand}
        for insight, lacks in still_needed(table, cards).items():
            wanted = next((each for each in lacks if each not in held), None)
            if wanted == insight:
                return f"A search can look for the Insight {cards[insight].name}."
            if wanted:
                name = cards[wanted].name
                return f"A search can look for {name}, which {cards[insight].name} still lacks."
    return ""


def drawback(view: View, move: Move, better: Move | None, names: Sequence[str]) -> str:
    table: Table = view.table
    cards = cards_of(view.game)
    info = view.info(move)
    if move.kind == "retract":
        return retraction(view, move)
    if move.kind == "forget":
        return f"You would be without {quoted(info.card)}"
    if move.kind == "become":
        return f"The {quoted(info.card)}"
    if move.kind in ("learn", "teach") and not info.points:
        return (
            f"Less helpful is {quoted(info.card)}" if not better or better.card != move.card else ""
        )
    if move.kind == "order":
        return f"{'The other' if better else 'That'} order has {info.order[0].name} on top."
    if move.kind == "take":
        return flaw(table, info.card, cards)
    if move.kind == "offer":
        if not can_build(table.players[receiver(table)], info.card):
            return f"{names[receiver(table)]} lacks Access to what {info.card.name} needs."
        is_useful = not flaw(table, info.card, cards)
        return f"You could research {info.card.name} yourself." if is_useful else ""
    if table.step != "action":
        return ""
    if move.kind == "end":
        return f"Ending the turn wastes {count(table.points, 'point')}." if table.points else ""
    if move.kind == "ponder":
        return f"Pondering uses up a card, and the deck has {table.deck_size} left."
    is_other_token = better and better.kind == move.kind == "publish" and better.card == move.card
    if better and is_other_token and (extra := info.points - view.info(better).points) > 0:
        return f"{info.token.title()} costs {count(extra, 'point')} more."
    if move.kind == "publish" and (shut_out := without_access(view, move, names)):
        return f"Restricted leaves {listing(shut_out)} with no Access to {info.card.name}."
    deed = f"{DEEDS.get(move.kind, 'That move')} {info.card.name if info.card else ''}".strip()
    needed = view.info(better).points if better and not is_other_token else 0
    if not table.research_points and table.points - info.points < needed:
        return f"{deed} leaves too few points for that."
    if move.kind == "research" and (found := flaw(table, info.card, cards)):
        return found
    if not info.points or is_other_token or table.research_points:
        return ""
    if info.points == table.points:
        return f"{deed} takes all the points that you have left."
    return f"{deed} takes {info.points} of your {table.points} points."


def quoted(card: Card) -> str:
    effects = card.text.partition(" Objective: ")[0]
    return f'{card.name}: "{effects}"'


def receiver(table: Table) -> int:
    """Return the other seat in an exchange, whichever of the two began it."""
    assert table.partner is not None
    return table.active if table.partner == table.seat else table.partner


def can_build(player: Player, idea: Card) -> bool:
    return set(idea.requires) <= set(player.access)


def retraction(view: View, move: Move) -> str:
    """Say what falls with an Output."""
    state = view.sample(0)
    start = state.event_count
    state.play(move)
    lost = sum(event.kind == "lose" for event in state.events(None, start))
    insights = view.table.insights - state.view(view.seat).table.insights
    others = count(lost, "other Output") if lost else "nothing else"
    cost = f", and costs the group {count(insights, 'Insight')}" if insights > 0 else ""
    return f"Retracting {view.info(move).card.name} takes {others} with it{cost}."


def nearest_insight(table: Table, card: Card, cards: Mapping[str, Card]) -> tuple[Card, int] | None:
    """Return the nearest Insight that waits for an Idea, and how many other Ideas it lacks."""
    for insight, lacks in still_needed(table, cards).items():
        if card.id in lacks:
            return cards[insight], len(set(lacks) - {card.id, insight})
    return None


def lead(table: Table, card: Card, cards: Mapping[str, Card]) -> str:
    """Say what an Idea would bring the group nearer to."""
    found = nearest_insight(table, card, cards)
    if found is None:
        return f"You have no Access to {card.name} yet." if card.id not in table.me.access else ""
    insight, others = found
    lacks = f"lacks {count(others, 'other Idea') if others else 'no other Idea'}"
    if insight == card:
        return f"{card.name} is an Insight, and {lacks}."
    return f"{card.name} leads to {insight.name}, which {lacks}."


def flaw(table: Table, card: Card, cards: Mapping[str, Card]) -> str:
    """Say why an Idea is of little use to the seat, if it is."""
    if lacks := [cards[each].name for each in card.requires if each not in table.me.access]:
        return f"{card.name} needs {listing(lacks)}, to which you have no Access."
    if card.id in on_tables(table):
        return f"{card.name} has been researched already."
    found = nearest_insight(table, card, cards)
    if found is None:
        return f"No Insight is waiting for {card.name}."
    insight, others = found
    if others and insight != card:
        return f"After {card.name}, {insight.name} would still lack {count(others, 'Idea')}."
    return ""


def without_access(view: View, move: Move, names: Sequence[str]) -> list[str]:
    """Return the players who could not build on an Output after it was published so."""
    state = view.sample(0)
    state.play(move)
    players = state.view(view.seat).table.players
    cast = Cast(names, view.seat)
    shut_out = [cast.name(n) for n, each in enumerate(players) if move.card not in each.access]
    return shut_out if view.info(move).token == "restricted" else []
