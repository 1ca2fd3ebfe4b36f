"""A game told line by line from its events."""

from collections.abc import Sequence

from rich.console import Group
from rich.text import Text

from arena.dashboards.style import heading, lines, text
from engine.catalog import departures, variant
from engine.game import Game
from engine.view import Event
from tournaments.record import Record

SEAT_COLOURS = ("cyan", "magenta", "yellow", "green", "blue", "red")
STYLES = {"turn": "bold", "end": "bold", "rejected": "dim", "draw": "dim", "event": "yellow"}


def opening(game: Game, names: Sequence[str], seed: str) -> Group:
    title = heading(game.title, f"{variant(game.setup)}, seed {seed}")
    changes = [text(sentence, "yellow") for sentence in departures(game.setup)]
    return Group(title, *changes, text(f"In order of play: {', '.join(names)}."))


def entry(event: Event, names: Sequence[str]) -> Text:
    sentence = text(event.sentence(names), STYLES.get(event.kind, ""))
    sentence.stylize(SEAT_COLOURS[event.seat % len(SEAT_COLOURS)], 0, len(names[event.seat]))
    return sentence


def line(event: Event, names: Sequence[str]) -> Text:
    return Text.assemble("\n" if event.kind in ("turn", "end") else "  ", entry(event, names))


def ending(record: Record, names: Sequence[str]) -> Group:
    forfeits = [f"{names[each.seat]} forfeits: it {each.reason}." for each in record.forfeits]
    scores = ", ".join(
        f"{name} {score:g}" for name, score in zip(names, record.scores, strict=True)
    )
    printed = [
        Group(heading(names[seat], "printed"), lines(output))
        for seat, output in record.outputs.items()
    ]
    return Group(*printed, *(text(each, "red") for each in forfeits), text(f"Scores: {scores}."))
