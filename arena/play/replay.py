"""Steps through a finished game, from one seat or with all cards shown."""

import sys
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Footer

from arena.dashboards.narration import entry
from arena.dashboards.style import text
from arena.play.plain import ask, say
from arena.dashboards.replay import ReplayCursor
from arena.play.screen import TableScreen


def replay_plainly(reel: ReplayCursor) -> None:
    """Step by step for a person at a keyboard; otherwise the whole game."""
    is_asked = sys.stdin.isatty() and sys.stdout.isatty()
    say(["Enter steps on. Or type: back, table, a move's number, quit."] * is_asked)
    say(reel.position())
    while True:
        say([*reel.news(), reel.caption(), *reel.ending()])
        while (answer := ask(">") if is_asked else "") in ("t", "table"):
            say(reel.position())
        if answer in ("q", "quit") or (not answer and reel.place == len(reel.steps) - 1):
            return
        step = -1 if answer in ("b", "back") else 1
        reel.move(int(answer) - 1 - reel.place if answer.isdecimal() else step)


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

    def __init__(self, reel: ReplayCursor) -> None:
        super().__init__(reel.names, None)
        self.reel = reel

    def compose(self) -> ComposeResult:
        yield self.felt
        yield Horizontal(self.scroll, id="lower")
        yield self.detail
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self.action_step(0)

    def action_step(self, by: int) -> None:
        reel = self.reel
        reel.move(by)
        self.view, *self.others = reel.views()
        self.draw()
        seen = [each for each in reel.steps[reel.place].events(reel.seat) if each.kind != "end"]
        self.tell(
            [
                *(entry(event, self.names, reel.record.game.guide) for event in seen),
                *map(text, reel.ending()),
            ]
        )
        eyes = "All cards shown" if reel.seat is None else f"As {self.names[reel.seat]} saw it"
        self.detail.update(text(f"{eyes}. {reel.caption()}"))

    def action_turn(self, way: int) -> None:
        self.reel.next_turn(way)
        self.action_step(0)

    def action_seat(self) -> None:
        order = [None, *range(len(self.names)), None]
        self.reel.seat = order[order.index(self.reel.seat) + 1]
        self.action_step(0)
