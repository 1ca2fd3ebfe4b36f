"""What one browser is sent of a table. It is made only from what that viewer may know."""

from collections.abc import Sequence
from operator import attrgetter

from pydantic_core import to_json

from arena.html.tabletop import board, web_board
from arena.html.tabletop.described import Views
from arena.html.tabletop.pieces import is_routine
from arena.html.tabletop.scene import NOTHING, Scene
from arena.service.play.site_table import SiteTable
from arena.web.core.rendering import macros
from engine.game import Game
from engine.guide import Line
from tournaments.referee.conversation import REQUEST, TALK

SPECTATORS_RECAP = 8  # lines
SPECTATORS_EVENTS = 40
LONGEST_RECAP = 40
BUBBLES = 4
SHOWN_APART = (REQUEST, TALK)
"""Kinds of line that stay in a bubble, and so are neither played out nor in the recap."""

Beat = tuple[int, str, str, str | None, int, str]
"""A line to play out: its seat, kind, text, card and gain, and the card that is held up."""


class Framer:
    """Makes one connection's frames: the whole board, and the lines of the log that are new."""

    def __init__(self, seat: int | None, cursor: int, is_watching: bool = False) -> None:
        self.seat = seat
        self.is_watching = is_watching
        """Whether the browser has a board already, on which news can be played out."""
        self.cursor = cursor
        """The number of the first event that the browser has not been told."""
        self._last: tuple[object, ...] = ()

    def frame(self, table: SiteTable) -> str | None:
        """Return the next frame, or None if nothing has changed for this viewer.

        It is a line of JSON, and then the board, which would be slow to quote.
        """
        seat = self.seat
        count = table.event_count
        start = min(self.cursor, count)  # an undo takes events back
        if seat is None:
            recap_start = max(count - SPECTATORS_EVENTS, 0)
            longest = SPECTATORS_RECAP
        else:
            recap_start = table.recap_start(seat)
            longest = LONGEST_RECAP
        lines = table.story(seat, min(start, recap_start), you=seat, up_to_now=True)
        happenings = [line for line in lines if line.kind not in SHOWN_APART]
        recap = [line for line in happenings if line.at >= recap_start and line.kind != "end"]
        scene = scene_of(table, seat, recap[-longest:])
        html = board(scene)
        number = None if seat is None else table.decisions(seat)
        has_open_seat = bool(table.open_seats)
        talk = talk_of(table, seat)
        if gone := table.departure:
            lines = sorted([gone._replace(at=min(gone.at, count)), *lines], key=attrgetter("at"))
        since_last_event = [line for line in lines if line.at == count]
        shown = (hash(html), number, count, has_open_seat, talk, gone, since_last_event)
        if shown == self._last:
            return None
        beats = beats_of(table.game, seat, happenings, start) if self.is_watching else []
        self.is_watching = True
        self._last = shown
        self.cursor = count
        facts = to_json(
            {
                "number": number,
                "has_open_seat": has_open_seat,
                "is_deciding": scene.is_deciding,
                "start": start,
                "cursor": count,
                "is_over": scene.mover is None,
                "lines": [(line.at, line.kind, line.text) for line in lines if line.at >= start],
                "beats": beats,
                "talk": talk,
                "departure": gone.text if gone else "",
            }
        )
        return f"{facts.decode()}\n{html}"


def talk_of(table: SiteTable, seat: int | None) -> dict[str, object] | None:
    """Return what talk.js calls `Said`. Talk is for those who sit at the table."""
    if seat is None or not table.game.has_talk:
        return None
    said = table.free_words()
    since = table.round_start(seat)
    return {
        "latest": [(each.seat, each.sentence(table.names)) for each in said[-BUBBLES:]],
        "fresh": sum(each.after >= since for each in said),
        "more": sum(each.after >= since and each.seat != seat for each in said[:-1]),
        "own": sum(each.seat == seat for each in said),
        "may_speak": not table.is_over,
    }


def beats_of(game: Game, seat: int | None, lines: Sequence[Line], start: int) -> list[Beat]:
    """Return what is played out of the lines from `start` on: not the seat's own plain moves."""
    shown_card = web_board(game).shown_card
    guide = game.guide
    return [
        (line.seat, line.kind, line.text, line.card, line.gain, shown_card(game, line))
        for line in lines
        if line.at >= start
        and not is_routine(line, guide)
        and (line.seat != seat or line.kind in guide.surprises or line.kind == "react" or line.gain)
    ]


def spectators_table(table: SiteTable) -> object:
    parts = table.game.parts
    public = table.public_table()
    if parts.web_board or (public is not None and parts.board is None):
        return public
    return Views([table.view(seat) for seat in range(table.game.players)], is_open=False)


def scene_of(table: SiteTable, seat: int | None, recap: list[Line]) -> Scene:
    guide = table.game.guide
    mover = table.mover
    view = None if seat is None else table.view(seat)
    is_deciding = seat is not None and seat == mover
    has_stop = seat in table.pace.brisk and guide.stop and mover is not None
    return Scene(
        game=table.game,
        table=view.table if view else spectators_table(table),
        names=table.names,
        mover=mover,
        seat=seat,
        view=view,
        recap=recap,
        lesson=guide.lesson(view) if view and is_deciding and table.is_guided else "",
        stops=seat in table.pace.stops if has_stop else None,
        requests=table.partners.requests,
        asking=table.open_requests(),
        notice=NOTHING if is_deciding else macros("frame.html").notice(table, seat, mover),
    )
