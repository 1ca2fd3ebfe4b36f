"""A game told line by line from its events."""

from collections.abc import Sequence

from rich.console import Group
from rich.text import Text

from arena.documents.tournaments.games import MatchDocument
from arena.terminal.style import heading, lines, text
from engine.catalog import departures, variant
from engine.game import Game
from engine.guide import Guide, Line
from engine.talk import Message
from engine.view import Event
from tournaments.record import Forfeit, score_line
from tournaments.referee.conversation import REASON, REQUEST, TALK

SEAT_COLOURS = ("cyan", "magenta", "yellow", "green", "blue", "red")
MILESTONES = ("turn", "end")


def opening(game: Game, names: Sequence[str], seed: str) -> Group:
    title = heading(game.title, f"{variant(game.setup)}, seed {seed}")
    changes = [text(sentence, "yellow") for sentence in departures(game.setup)]
    return Group(title, *changes, text(f"In order of play: {', '.join(names)}."))


def entry(event: Event, names: Sequence[str], guide: Guide) -> Text:
    return styled(Line(0, event.seat, event.kind, event.sentence(names)), names, guide)


def styled(told: Line, names: Sequence[str], guide: Guide) -> Text:
    """Return a line that begins with its seat's name, coloured by its seat and its kind."""
    styles = dict.fromkeys(MILESTONES, "bold") | {
        REASON: "italic",
        REQUEST: "italic",
        TALK: "bold italic",
    }
    styles |= dict.fromkeys(guide.asides, "dim") | dict.fromkeys(guide.surprises, "yellow")
    sentence = text(told.text, styles.get(told.kind, ""))
    sentence.stylize(SEAT_COLOURS[told.seat % len(SEAT_COLOURS)], 0, len(names[told.seat]))
    return sentence


def line(event: Event, names: Sequence[str], guide: Guide) -> Text:
    return Text.assemble("\n" if event.kind in MILESTONES else "  ", entry(event, names, guide))


def said_line(message: Message, names: Sequence[str], guide: Guide) -> Text:
    told = Line(0, message.seat, REASON, message.sentence(names))
    return Text.assemble("  ", styled(told, names, guide))


def ending(match: MatchDocument) -> Group:
    names = match.bots
    printed = [
        Group(heading(names[seat], "printed"), lines(output))
        for seat, output in match.outputs.items()
    ]
    forfeits = [text(Forfeit(**each.to_dict()).sentence(names), "red") for each in match.forfeits]
    return Group(*printed, *forfeits, text(f"Scores: {score_line(names, match.scores)}."))
