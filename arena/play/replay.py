"""Steps through a finished game, from one seat or with all cards shown."""

import sys
from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Footer

from arena.dashboards.narration import entry
from arena.dashboards.style import text
from arena.play.plain import ask, say
from arena.play.screen import TableScreen
from arena.play.words import outcome
from engine.view import View
from tournaments.record import Record


class Reel:
    """A game's positions, and a place among them."""

    def __init__(self, record: Record, names: Sequence[str], seat: int | None, start: int) -> None:
        self.record = record
        self.names = names
        self.seat = seat
        """Whose eyes; with None, all cards are shown."""
        self.steps = record.steps()
        self.place = 0
        self.move(start)

    def move(self, by: int) -> None:
        self.place = min(max(self.place + by, 0), len(self.steps) - 1)

    def next_turn(self, way: int) -> None:
        mover = self.steps[self.place].to_move
        self.move(way)
        while 0 < self.place < len(self.steps) - 1 and self.steps[self.place].to_move == mover:
            self.move(way)

    def views(self) -> list[View]:
        seats = range(len(self.names)) if self.seat is None else [self.seat]
        return [self.steps[self.place].view(seat) for seat in seats]

    def caption(self) -> str:
        if self.place == len(self.record.moves):
            return "The game is over."
        mover = self.steps[self.place].to_move
        words = f"Move {self.place + 1} of {len(self.record.moves)}: {self.names[mover]}"
        # A move can name a hidden card, and a note can give one away.
        if self.seat not in (None, mover):
            return f"{words} is to move."
        note = self.record.notes.get(self.place)
        return f"{words} chooses {self.record.moves[self.place]}.{f' ({note})' * bool(note)}"

    def ending(self) -> list[str]:
        return outcome(self.record, self.names) if self.place == len(self.record.moves) else []

    def news(self) -> list[str]:
        start = self.steps[self.place - 1].event_count if self.place else 0
        events = self.steps[self.place].events(self.seat, start)
        return [f"  {each.sentence(self.names)}" for each in events if each.kind != "end"]

    def position(self) -> list[str]:
        guide = self.record.game.guide
        return [line for view in self.views() for line in guide.position(view, self.names)]


def replay_plainly(reel: Reel) -> None:
    """Step by step for a person at a keyboard; otherwise the whole game."""
    is_asked = sys.stdin.isatty()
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

    def __init__(self, reel: Reel) -> None:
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
        self.tell([*(entry(event, self.names) for event in seen), *map(text, reel.ending())])
        eyes = "All cards shown" if reel.seat is None else f"As {self.names[reel.seat]} saw it"
        self.detail.update(text(f"{eyes}. {reel.caption()}"))

    def action_turn(self, way: int) -> None:
        self.reel.next_turn(way)
        self.action_step(0)

    def action_seat(self) -> None:
        order = [None, *range(len(self.names)), None]
        self.reel.seat = order[order.index(self.reel.seat) + 1]
        self.action_step(0)
