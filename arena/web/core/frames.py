"""What one browser is sent of a table. It is made only from what that viewer may know."""

from dataclasses import dataclass
from functools import cached_property

from pydantic_core import to_json

from arena.html.tabletop import board
from arena.html.tabletop.scene import Scene
from arena.service.play.site_table import SiteTable
from arena.views.replay import outcome
from arena.web.core.rendering import macros
from engine.guide import Line

SPECTATORS_RECAP = 8  # lines
SPECTATORS_EVENTS = 40
LONGEST_RECAP = 40


GROUP_HEADLINES = {"won": "The group wins!", "drawn": "The game is over", "lost": "The group loses"}


@dataclass
class Ending:
    """How a finished game came out."""

    table: SiteTable

    def headline(self, seat: int | None) -> str:
        outcomes = self.table.outcomes()
        if self.table.game.is_cooperative:
            return GROUP_HEADLINES[outcomes[seat or 0]]
        if "won" not in outcomes:
            return "A draw"
        winner = outcomes.index("won")
        return "You win!" if winner == seat else f"{self.table.names[winner]} wins"

    @cached_property
    def details(self) -> list[str]:
        record = self.table.record
        names = self.table.names
        if record.game.is_cooperative:
            return outcome(record, names)
        return [each.sentence(names) for each in record.forfeits]


class Framer:
    """Makes one connection's frames: the whole board, and the lines of the log that are new."""

    def __init__(self, seat: int | None, cursor: int) -> None:
        self.seat = seat
        self.cursor = cursor
        """The number of the first event that the browser has not been told."""
        self._last: tuple[object, ...] = ()

    def frame(self, table: SiteTable, ending: Ending) -> str | None:
        """Return the next frame, or None if nothing has changed for this viewer."""
        seat = self.seat
        count = table.event_count
        start = min(self.cursor, count)  # an undo takes events back
        if seat is None:
            recap_start = max(count - SPECTATORS_EVENTS, 0)
            longest = SPECTATORS_RECAP
        else:
            recap_start = table.recap_start(seat)
            longest = LONGEST_RECAP
        lines = table.story(seat, min(start, recap_start), you=seat)
        recap = [line for line in lines if line.at >= recap_start and line.kind != "end"]
        scene = scene_of(table, seat, recap[-longest:])
        html = macros("frame.html").frame(table, scene, board(scene), ending)
        number = None if seat is None else table.decisions(seat)
        shown = (hash(html), number, count, bool(table.open_seats))
        if shown == self._last:
            return None
        self._last = shown
        self.cursor = count
        return to_json(
            {
                "html": html,
                "number": number,
                "has_open_seat": bool(table.open_seats),
                "is_deciding": scene.is_deciding,
                "start": start,
                "cursor": count,
                "lines": [
                    (line.at, line.kind, line.text, line.card) for line in lines if line.at >= start
                ],
            }
        ).decode()


def scene_of(table: SiteTable, seat: int | None, recap: list[Line]) -> Scene:
    guide = table.game.guide
    is_over = table.is_over
    view = None if seat is None else table.view(seat)
    mover = None if is_over else table.to_move
    is_taught = view is not None and table.is_guided and seat == mover
    has_stop = seat in table.pace.brisk and guide.stop and not is_over
    return Scene(
        game=table.game,
        table=view.table if view else table.public_table(),
        names=table.names,
        mover=mover,
        seat=seat,
        view=view,
        recap=recap,
        lesson=guide.lesson(view) if view and is_taught else "",
        stops=seat in table.pace.stops if has_stop else None,
        sayings=table.last_sayings(),
        requests=table.partners.requests,
    )
