"""Steps through a finished game, from one seat or with all cards shown."""

import sys
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Footer

from arena.terminal.play.lines import ask, say
from arena.terminal.play.narration import entry
from arena.terminal.play.screen import TableScreen
from arena.terminal.style import text
from arena.views.replay import ReplayCursor


def replay_plainly(cursor: ReplayCursor) -> None:
    """Step by step for a person at a keyboard; otherwise the whole game."""
    is_asked = sys.stdin.isatty() and sys.stdout.isatty()
    if is_asked:
        say(["Enter steps on. Or type: back, table, a move's number, quit."])
    say(cursor.position())
    while True:
        said = [f"  {line}" for line in cursor.said()]
        say([*cursor.news(), cursor.caption(), *said, *cursor.prints(), *cursor.ending()])
        while (answer := ask(">") if is_asked else "") in ("t", "table"):
            say(cursor.position())
        if answer in ("q", "quit"):
            return
        if not answer and cursor.place == len(cursor.steps) - 1:
            if cursor.record.game.parts.terminal_board is None:
                say(cursor.position())
            return
        step = -1 if answer in ("b", "back") else 1
        cursor.move(int(answer) - 1 - cursor.place if answer.isdecimal() else step)


class Replay(TableScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "step(-1)", "Back", key_display="<"),
        Binding("right,enter,space", "step(1)", "On", key_display=">"),
        Binding("up", "turn(-1)", "Last turn", key_display="up"),
        Binding("down", "turn(1)", "Next turn", key_display="down"),
        Binding("home", "step(-1000000)", show=False),
        Binding("end", "step(1000000)", show=False),
        Binding("s", "seat", "Seat"),
    ]

    def __init__(self, cursor: ReplayCursor) -> None:
        super().__init__(cursor.names, None)
        self.cursor = cursor

    def compose(self) -> ComposeResult:
        yield self.felt
        yield Horizontal(self.scroll, id="lower")
        yield self.detail
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self.action_step(0)

    def action_step(self, by: int) -> None:
        cursor = self.cursor
        cursor.move(by)
        self.view, *self.others = cursor.views()
        self.draw()
        seen = [
            each for each in cursor.steps[cursor.place].events(cursor.seat) if each.kind != "end"
        ]
        log = [entry(event, self.names, cursor.record.game.guide) for event in seen]
        remarks = [text(line, "italic") for line in cursor.remarks()]
        rest = [*map(text, cursor.prints()), *map(text, cursor.ending())]
        if remarks:  # which stay in sight, however much follows
            self.tell(log, [*remarks, *rest])
        else:
            self.tell([*log, *rest])
        eyes = "All cards shown" if cursor.seat is None else f"As {self.names[cursor.seat]} saw it"
        self.detail.update(text(f"{eyes}. {cursor.brief_caption()}"))

    def action_turn(self, way: int) -> None:
        self.cursor.next_turn(way)
        self.action_step(0)

    def action_seat(self) -> None:
        order = [None, *range(len(self.names)), None]
        self.cursor.seat = order[order.index(self.cursor.seat) + 1]
        self.action_step(0)
