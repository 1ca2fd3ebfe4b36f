"""Tells a paper's way down the journals in one line, and what a reaction did."""

from collections.abc import Iterator, Sequence

from engine.guide import Names, whose
from engine.mmoist import cards
from engine.mmoist.cards import Card
from engine.view import Event
from engine.words import count


def papers_in_one_line(events: Sequence[Event]) -> Iterator[tuple[int, Event]]:
    """Yield each event with its place. A paper's events become one, at the place of the last."""
    place = 0
    while place < len(events):
        event = events[place]
        if event.kind == "submit":
            place, event = paper(events, place)
        yield place, event
        place += 1


def paper(events: Sequence[Event], place: int) -> tuple[int, Event]:
    """Sum up the paper that is submitted at a place. Return the place of its last event too."""
    submission = events[place]
    rejections = 0

    def comes_next(kind: str) -> bool:
        return place + 1 < len(events) and events[place + 1].kind == kind

    while comes_next("rejected"):
        place = place + 1
        rejections = rejections + 1
    text = f"submits a paper of strength {submission.amount}: "
    if not comes_next("accepted"):
        return place, Event("paper", submission.seat, f"{text}every journal rejects it")
    place += 1
    journal = events[place].card
    text += f"{journal} accepts it"
    if rejections:
        text += f" after {count(rejections, 'rejection')}"
    gain = None
    if comes_next("impact"):  # unless a reaction comes between, which gets its own line
        place += 1
        gain = events[place].amount
        text += f", for {gain} IF"
    return place, Event("paper", submission.seat, text, journal, gain)


def reaction_result(reaction: Card, cause: Event, names: Names, you: int | None) -> str:
    """Say what a reaction did to the card or the paper that set it off, and whose that was."""
    seat = 1 - cause.seat
    reactor = "you" if seat == you else names[seat]
    thing = f"{whose(cause.seat, names, you)} {'paper' if cause.kind == 'paper' else cause.card}"
    denials = {"hire": "is discarded", "paper": "earns nothing"}
    return {
        cards.DENY: f"{thing} {denials.get(cause.kind, 'has no effect')}",
        cards.HALVE: f"{thing} earns only half",
        cards.CITE: f"{thing} earns {reactor} half as much",
        cards.COPY: f"{thing} works for {reactor} too",
        cards.STEAL: f"{thing} joins {whose(seat, names, you)} lab instead",
    }[reaction.effect]
