"""A finished game of Open Science in words: its score, what decided it, and what a move gave up."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from arena.service.play.endings import Cast, Fortune, Objective, Remark, Score
from engine.game import Game
from engine.move import Move
from engine.open_science.game import OpenScience
from engine.open_science.guide import objective_of, titled
from engine.open_science.progress import still_needed
from engine.open_science.view import Card, Table
from engine.state import State
from engine.view import Event, View
from engine.words import count, listing

USUAL_LUCK = 0.05
CLOSE = 2  # cards left
MOST_NAMED = 3  # Ideas in one sentence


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
        elif event.kind in ("retract", "lose") and drawn:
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
    explain = victory if table.insights >= table.target else defeat
    return explain(table, end.events(), cards_of(end.game), cast)


def victory(table: Table, events: Sequence[Event], cards: Mapping[str, Card], cast: Cast) -> Remark:
    last = next(event for event in reversed(events) if event.kind in ("publish", "proxy"))
    title = titled(cards[str(last.card)])
    deed = f"published the last Insight, {title}, on turn {table.turn}"
    if table.deck_size <= CLOSE:
        spare = count(table.deck_size, "card") if table.deck_size else "no card"
        text = f"It was close: {cast.name(last.seat)} {deed}, with {spare} to spare."
    else:
        text = f"{cast.opening(last.seat)} {deed}, with {count(table.deck_size, 'card')} to spare."
    return Remark(text, title, last.card)


def defeat(table: Table, events: Sequence[Event], cards: Mapping[str, Card], cast: Cast) -> Remark:
    short = table.target - table.insights
    ran_out = f"The deck ran out {count(short, 'Insight')} short."
    worst = max(setbacks_in(events, cards), key=lambda each: each.insights, default=None)
    if worst and worst.insights:
        name = worst.event.name
        text = f"On turn {worst.turn}, {name} sent {count(worst.insights, 'Insight')} back into it."
        return Remark(f"{ran_out} {text}", name, worst.event.id)
    outputs = [(seat, each) for seat, player in enumerate(table.players) for each in player.outputs]
    published = {each.id for _, each in outputs if each.token != "unpublished"}
    for seat, each in outputs:
        if each.kind == "insight" and each.id not in published:
            title = titled(cards[each.id])
            text = f"{cast.opening(seat)} had researched {title}, but not published it."
            return Remark(f"{ran_out} {text}", title, each.id)
    for insight, lacks in still_needed(table, cards).items():
        title = titled(cards[insight])
        rest = [titled(cards[each]) for each in lacks if each != insight]
        if not rest:
            text = f"All that {title} needs had been researched, but not the Insight itself."
        elif len(rest) < MOST_NAMED:
            text = f"The nearest, {title}, still lacked {listing(rest)}."
        else:
            text = f"The nearest, {title}, still lacked {count(len(rest), 'Idea')}."
        return Remark(f"{ran_out} {text}", title, insight)
    return Remark(ran_out)


def fortune(steps: Sequence[State], cast: Cast, seat: int) -> Fortune:
    end = steps[-1]
    lost = sum(len(each.lost) for each in setbacks_in(end.events(), cards_of(end.game)))
    if lost:
        return Fortune(f"Events sent {count(lost, 'Output')} back into the deck", -1)
    return Fortune("no Event cost the group an Output", 1)


def highlight(events: Sequence[Event], cast: Cast, seat: int, way: int) -> str:
    lost = sum(event.kind in ("retract", "lose") for event in events)
    return f"the loss of {count(lost, 'Output')} to an Event" if lost and way < 0 else ""


def drawback(view: View, played: Move, better: Move, names: Sequence[str]) -> str:
    table: Table = view.table
    guide = view.game.guide
    cards = cards_of(view.game)
    label = guide.button_label(view, played, names)
    if played.kind == "retract":
        remark = guide.remark(view, played, names)
        return f"Retracting {played.card} {remark[:1].lower()}{remark[1:]}"
    if played.kind == "order":
        return (
            f"It puts {titled(view.info(better).order[0])} on top, where the other order has "
            f"{titled(view.info(played).order[0])}."
            if view.info(better).order[0] != view.info(played).order[0]
            else f"It puts {titled(view.info(better).order[1])} second."
        )
    if played.kind in ("take", "offer") and played.card:
        return distance(table, cards[played.card], cards)
    if table.step != "action":
        return ""
    if played.kind == "end":
        return f"Ending the turn gives up {count(table.points, 'point')}." if table.points else ""
    if played.kind == "ponder":
        return f"Pondering uses up a card, and the deck has {table.deck_size} left."
    if played.kind == "publish" and better.card == played.card:
        return token_drawback(view, played, better, names)
    cost = view.info(played).points
    is_dear = table.points - cost < view.info(better).points and not table.research_points
    if cost and is_dear:
        return f"\u201c{label}\u201d leaves too few points for it."
    if played.kind == "research" and (far := distance(table, cards[str(played.card)], cards)):
        return far
    return f"\u201c{label}\u201d takes {count(cost, 'point')}." if cost else ""


def distance(table: Table, card: Card, cards: Mapping[str, Card]) -> str:
    """Say how far an Idea is from making an Insight."""
    if card.kind == "insight":
        return ""
    for insight, lacks in still_needed(table, cards).items():
        if card.id in lacks:
            rest = len(lacks) - 2  # besides this Idea, and the Insight
            more = f", which needs {count(rest, 'more Idea')} besides" if rest else ""
            return f"The nearest Insight that {card.id} leads to is {insight}{more}."
    return f"No Insight is waiting for anyone to research {card.id}."


def token_drawback(view: View, played: Move, better: Move, names: Sequence[str]) -> str:
    """Compare the two ways to publish one Output."""
    token = str(view.info(played).token).title()
    extra = view.info(played).points - view.info(better).points
    if extra > 0:
        return f"{token} costs {count(extra, 'point')} more."
    state = view.sample(0)
    state.play(played)
    players = state.view(view.seat).table.players
    shut_out = [names[seat] for seat, each in enumerate(players) if played.card not in each.access]
    return f"{token} leaves {listing(shut_out)} with no Access to it." if shut_out else ""
