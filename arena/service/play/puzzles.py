"""An exam's positions as puzzles for people."""

from dataclasses import dataclass
from typing import NamedTuple

from arena.service.lab.exam import yardsticks
from engine.errors import NotFound, UsageError
from engine.guide import Line
from engine.move import Move
from engine.view import View
from tournaments.analysis.exam.positions import Position, shipped_exam
from tournaments.analysis.exam.sitting import Conditions, answers_of

RECAP = 12  # events


class RatedMove(NamedTuple):
    move: Move
    chance: float
    is_best: bool
    bots: list[str]
    """The built-in bots that make it."""


@dataclass(frozen=True)
class Puzzle:
    number: int
    total: int
    position: Position
    view: View
    names: list[str]
    recap: list[Line]

    def move(self, id: int) -> Move:
        for move in self.view.moves:
            if move.id == id:
                return move
        raise UsageError("That move is not one of this puzzle's.")

    def choices(self) -> list[RatedMove]:
        """Return every legal move, the best first."""
        game = self.view.game
        position = self.position
        made = {
            bot.label: answers_of(bot, [position], Conditions(game.setup, ""))[0].move
            for bot in yardsticks(game)
            if bot.label in ("heuristic", "ml")
        }
        return [
            RatedMove(move, position.chance - loss, not loss, [b for b in made if made[b] == move])
            for text, loss in position.losses.items()
            for move in [game.parse_move(text)]
        ]


def find_puzzle(game_name: str, number: int) -> Puzzle:
    exam = shipped_exam(game_name)
    if not 1 <= number <= len(exam.positions):
        raise NotFound(f"The puzzles are numbered from 1 to {len(exam.positions)}.")
    game = exam.game
    position = exam.positions[number - 1]
    state = position.state(game)
    seat = state.to_move
    start = max(0, state.event_count - RECAP)
    other = "Partner" if game.is_cooperative else "Rival"
    names = [f"{other} {n + 1}" if game.players > 2 else other for n in range(game.players)]
    names[seat] = "You"
    recap = game.guide.story(state.events(seat, start), names, start, you=seat)
    return Puzzle(number, len(exam.positions), position, state.view(seat), names, recap)
