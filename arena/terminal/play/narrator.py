"""Tells a match as it is played."""

from rich.console import Console

from arena.service.play.match import MatchPosition
from arena.terminal.boards import board
from arena.terminal.play.narration import line, opening, said_line
from engine.words import count


class Narrator:
    """Give `follow` to the service. With `boards`, the table is shown at every turn."""

    def __init__(self, console: Console, boards: bool) -> None:
        self.console = console
        self.boards = boards
        self.has_begun = False
        self.has_turns = False
        self.events_told = 0
        self.messages_told = 0

    def follow(self, position: MatchPosition) -> None:
        state = position.state
        names = position.names
        if not self.has_begun:
            self.has_begun = True
            self.console.print(opening(state.game, names, position.seed))
            if position.openings:
                self.console.print(f"It begins with {count(position.openings, 'random move')}.")
        for message in position.messages[self.messages_told :]:
            self.console.print(said_line(message, names, state.game.guide))
        self.messages_told = len(position.messages)
        events = state.events(start=self.events_told)
        self.events_told = state.event_count
        for event in events:
            self.console.print(line(event, names, state.game.guide))
        is_new_turn = any(event.kind == "turn" for event in events)
        self.has_turns |= is_new_turn
        is_due = is_new_turn or not (self.has_turns or state.game.parts.terminal_board)
        if position.is_over or (self.boards and is_due):
            view, *others = (state.view(seat) for seat in range(len(names)))
            for part in ("", board(view, names, others=others), ""):
                self.console.print(part)
