"""A finished game's positions, to step through."""

from collections.abc import Sequence
from functools import cached_property

from arena.service.play.endings import turns_of
from arena.views.ending import Ending
from bots.isolation.output import GAP
from engine.drawing.board_text import board_lines
from engine.drawing.onlookers import lay_out_openly
from engine.view import View
from engine.words import printable
from tournaments.record import Record, output_by_move
from tournaments.referee.departure import departure_in, quotation

LEFT_OUT = "[Only the start and the end of what a bot prints in a game are kept.]"
SHORT_NOTE = 50  # characters, which fit beside the move in a caption of two lines


def outcome(record: Record, names: Sequence[str]) -> list[str]:
    """Return how a finished game ended: who won, the score, and why."""
    ending = Ending(record, names)
    headline = ending.headline
    lines = [
        headline if headline.endswith("!") else f"{headline}.",
        f"Scores: {ending.score_words}.",
        ending.reason.text,
        ending.objectives_words,
        *ending.debrief,
    ]
    return [line for line in lines if line]


def lines_of(output: str) -> list[str]:
    return [printable(line.expandtabs()) for line in output.splitlines()]


def printed_by(record: Record, seat: int, movers: Sequence[int]) -> dict[int, list[str]]:
    """Return the lines that a seat printed, by the move's place. `movers` made each move."""
    found = {}
    printed = record.printed(seat)
    is_in_gap = False
    for place in range(len(record.moves) + 1):
        if place in printed:
            is_in_gap = bool(GAP.search(printed[place]))
            found[place] = lines_of(printed[place])
        elif is_in_gap and seat in movers[place : place + 1]:
            found[place] = [LEFT_OUT]
    return found


def printed_at_moves(record: Record, names: Sequence[str]) -> dict[int, str]:
    """Return what bots printed, by the move's place. Where several print, each is named."""
    found: dict[int, str] = {}
    movers = [state.to_move for state in record.steps()[:-1]] if record.outputs else []
    for seat in record.outputs:
        heading = [printable(f"{names[seat]}:")] if len(record.outputs) > 1 else []
        for place, lines in printed_by(record, seat, movers).items():
            found[place] = found.get(place, "") + "\n".join([*heading, *lines]) + "\n"
    return found


def luck_sentence(record: Record, names: Sequence[str], lucks: Sequence[float], seat: int) -> str:
    """Tell a seat, or its whole group, how lucky a finished game was."""
    return Ending(record, names).luck(lucks, seat).text


class ReplayCursor:
    """A place in a finished game, which can be moved back and on."""

    def __init__(self, record: Record, names: Sequence[str], seat: int | None, start: int) -> None:
        self.record = record
        self.names = names
        self.seat = seat
        """Whose eyes; with None, all cards are shown."""
        self.steps = record.steps()
        self.turns = turns_of(self.steps)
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
        """Return the move with its note."""
        return f"{self._move_words()} ({self._note})" if self._note else self._move_words()

    def brief_caption(self) -> str:
        """Return the caption for a screen with little room. `remarks` has what it leaves out."""
        return self.caption() if len(self._note) <= SHORT_NOTE else self._move_words()

    def remarks(self) -> list[str]:
        """Return what was said at this move, and then its note if that is long."""
        if len(self._note) <= SHORT_NOTE:
            return self.said()
        return [*self.said(), f"Note by {self.names[self.steps[self.place].to_move]}: {self._note}"]

    def said(self) -> list[str]:
        """Return what was said with this move, or since the one before. Every seat heard it."""
        return self._said.get(self.place, [])

    @cached_property
    def _said(self) -> dict[int, list[str]]:
        said = {place: [sentence] for place, sentence in self._departures.items()}
        left = departure_in(self.record)
        for message in self.record.messages:
            sentence = quotation(message, self.record.game, self.names, left)
            said.setdefault(message.after, []).append(printable(sentence))
        return said

    @cached_property
    def _departures(self) -> dict[int, str]:
        """What the table was told when a language model left it, by the move's place."""
        left = departure_in(self.record)
        return {left.after: printable(left.sentence(self.record.game, self.names))} if left else {}

    @property
    def _note(self) -> str:
        """Another seat's note could give its cards away."""
        is_open = self.seat in (None, self.steps[self.place].to_move)
        is_chosen = self.record.openings <= self.place < len(self.record.moves)
        return printable(self.record.notes.get(self.place, "")) if is_open and is_chosen else ""

    def _move_words(self) -> str:
        if self.place == len(self.record.moves):
            return "The game is over." if self.record.scores else "The game was stopped here."
        state = self.steps[self.place]
        mover = state.to_move
        turn = f", turn {self.turns[self.place]}" if self.turns[self.place] else ""
        words = f"Move {self.place + 1} of {len(self.record.moves)}{turn}: {self.names[mover]}"
        if self.seat not in (None, mover):  # a move can name a hidden card
            return f"{words} is to move."
        move = self.record.moves[self.place]
        label = state.game.guide.button_label(state.view(mover), move, self.names)
        if self.place < self.record.openings:
            return f'{words} is given "{label}" (random opening).'
        return f'{words} chooses "{label}".'

    @cached_property
    def _printed(self) -> dict[int, dict[int, list[str]]]:
        movers = [state.to_move for state in self.steps[:-1]]
        return {seat: printed_by(self.record, seat, movers) for seat in self.record.outputs}

    def prints(self) -> list[str]:
        """Return what bots printed at this move. Another seat's could give its cards away."""
        lines = []
        for seat, output in self.record.outputs.items():
            if self.seat not in (None, seat):
                continue
            marks = self.record.output_marks.get(seat, ())
            parts = {"": self._printed[seat].get(self.place, [])}
            if self.place == 0:
                when = " as it started" if marks else " in this game"
                parts = {when: lines_of(output_by_move(output, marks).get(None, "")), **parts}
            for when, printed in parts.items():
                if printed:
                    lines.append(f"  {self.names[seat]} printed{when}:")
                    lines += [f"  | {line}" for line in printed]
        return lines

    def ending(self) -> list[str]:
        is_over = self.place == len(self.record.moves) and self.record.scores
        return [*outcome(self.record, self.names), *self._departures.values()] if is_over else []

    def news(self) -> list[str]:
        start = self.steps[self.place - 1].event_count if self.place else 0
        events = self.steps[self.place].events(self.seat, start)
        lines = self.record.game.guide.story(events, self.names, start)
        return [f"  {line.text}" for line in lines if line.kind != "end"]

    def position(self) -> list[str]:
        if self.record.game.parts.terminal_board is None:
            return board_lines(lay_out_openly(self.views(), self.names), self.names)
        guide = self.record.game.guide
        return [line for view in self.views() for line in guide.position(view, self.names)]
