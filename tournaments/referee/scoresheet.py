"""A game's moves as they are made. It is compiled, since quick bots spend their time here."""

from typing import final

from bots.picker import NO_PICK, Picker
from engine.move import Move
from engine.state import NOBODY, State


@final
class Scoresheet:
    def __init__(self, state: State) -> None:
        self.state = state
        self.moves: list[Move] = []
        self.movers: list[int] = []
        """Who made each move."""
        self.marks: list[int] = []
        """How many events came before each move."""

    def play(self, move: Move) -> None:
        """Make a move for the seat to move, or raise `IllegalMove`."""
        state = self.state
        mover = state.to_move
        mark = state.event_count
        state.play(move)
        self.moves.append(move)
        self.movers.append(mover)
        self.marks.append(mark)

    def play_picks(self, pickers: list[Picker | None]) -> None:
        """Play on until the game ends, or the seat to move must be asked in the usual way."""
        while self.state.to_move != NOBODY:
            picker = pickers[self.state.to_move]
            if picker is None or not self._play_turn(picker):
                break
        for picker in pickers:
            if picker is not None:
                picker.settle()

    def _play_turn(self, picker: Picker) -> bool:
        """Return whether it picked until the seat's turn was over."""
        state = self.state
        all_moves = state.game.all_moves
        seat = state.to_move
        picker.begin_turn()
        while state.to_move == seat:
            move = picker.pick(state)
            if move == NO_PICK:
                break
            self.play(all_moves[move])
            picker.decisions += 1
        picker.end_turn()
        return state.to_move != seat
