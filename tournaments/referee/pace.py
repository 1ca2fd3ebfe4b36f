"""Which of a person's moves a table makes unasked, and which it puts to them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from engine.move import Move
from engine.view import View
from tournaments.record import Record


@dataclass
class Pace:
    brisk: set[int] = field(default_factory=set)
    """The seats whose routine moves are made for them, and who are offered shortcuts."""
    stops: set[int] = field(default_factory=set)
    """Those of them who have asked to be stopped at the guide's `stop`."""

    def routine(self, view: View) -> Move | None:
        """Return the move to make unasked, if there is one."""
        if view.seat not in self.brisk:
            return None
        return view.game.guide.routine(view, view.seat in self.stops)

    def prompts(self, record: Record, people: Collection[int]) -> Iterator[int]:
        """Yield the number of each move that a person would be asked for at this pace."""
        state = record.game.deal(record.seed)
        shortcut_ends = record.openings
        for number in range(len(record.moves)):
            seat = state.to_move
            if seat in people and number >= shortcut_ends:
                view = state.view(seat)
                if self.routine(view) is None:
                    yield number
                    for each in view.game.guide.shortcuts(view) if seat in self.brisk else ():
                        if tuple(record.moves[number : number + len(each.moves)]) == each.moves:
                            shortcut_ends = number + len(each.moves)
            record.make_move(state, number)
