"""An exam's positions as puzzles for people."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from arena.service.lab.exam import yardsticks
from arena.service.play.endings import comparison, ending_kit, merit_of
from arena.service.play.site_seating import usual_game
from arena.service.workspace import Workspace
from bots.appraisal import measure_of
from bots.measure import Measure
from engine.errors import NotFound, UsageError
from engine.guide import Line
from engine.move import Move
from engine.naming import read_move
from engine.view import View
from tournaments.analysis.exam.allowance import NoPosition, obstacle_to_puzzles
from tournaments.analysis.exam.making import puzzle_for
from tournaments.analysis.exam.positions import Position, shipped_exam, ships_exam
from tournaments.analysis.exam.sitting import Conditions, answers_of

RECAP = 12  # events
UNSHIPPED = 20  # puzzles, in a game that ships none
MOST_MISSING = 3  # puzzles that are looked for in vain, before a game is given up
TRIES = 2  # before the answer is shown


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

    @property
    def measure(self) -> Measure:
        name = self.view.game.name
        return shipped_exam(name).measure if ships_exam(name) else measure_of(self.view.game)

    def move(self, id: int) -> Move:
        for move in self.view.moves:
            if move.id == id:
                return move
        raise UsageError("That move is not one of this puzzle's.")

    @cached_property
    def choices(self) -> list[RatedMove]:
        """Every legal move, the best first. Bots are asked for theirs, which takes a while."""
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
            for move in [read_move(game, self.view.moves, text)]
        ]


class Verdict(NamedTuple):
    """What a player is told of their answer."""

    chosen: RatedMove
    other: RatedMove | None
    """The best move; or if theirs was, the best of the rest. None while they have another try."""
    reason: str


def answer_puzzle(workspace: Workspace, key: str, puzzle: Puzzle, move: Move) -> None:
    """Count a player's try."""
    is_right = not puzzle.position.loss_of(move)
    workspace.store.players.answer_puzzle(key, puzzle.view.game.name, puzzle.number, is_right)


def verdict_on(workspace: Workspace, key: str, puzzle: Puzzle, move: Move) -> Verdict | None:
    """Judge a player's answer. Return None if their record shows that they have not given it."""
    view = puzzle.view
    result = workspace.store.players.puzzles(key, view.game.name).get(puzzle.number)
    choices = puzzle.choices
    chosen = next(each for each in choices if each.move == move)
    if result is None or (chosen.is_best and not result.is_solved):
        return None
    if chosen.is_best:
        other = next((each for each in choices if not each.is_best), None)
        if other is None:
            return Verdict(chosen, None, merit_of(view, move, puzzle.names))
        return Verdict(chosen, other, comparison(view, other.move, move, puzzle.names))
    # Someone who comes back to a puzzle that they failed has their tries afresh.
    if result.tries % TRIES and not result.is_solved and len(choices) > TRIES:
        return Verdict(chosen, None, ending_kit(view.game).drawback(view, move, None, puzzle.names))
    return Verdict(chosen, choices[0], comparison(view, move, choices[0].move, puzzle.names))


def next_unsolved(workspace: Workspace, key: str, puzzle: Puzzle) -> int:
    """Return the number of the next puzzle that a player has not solved, or else of the next."""
    tried = workspace.store.players.puzzles(key, puzzle.view.game.name)
    solved = {number for number, each in tried.items() if each.is_solved}
    later = [(puzzle.number + step) % puzzle.total + 1 for step in range(puzzle.total)]
    return next((number for number in later[:-1] if number not in solved), later[0])


def puzzle_total(game_name: str) -> int:
    return len(shipped_exam(game_name).positions) if ships_exam(game_name) else UNSHIPPED


def offers_puzzles(game_name: str) -> bool:
    return ships_exam(game_name) or not obstacle_to_puzzles(usual_game(game_name))


def no_puzzles(game_name: str) -> NotFound:
    game = usual_game(game_name)
    reason = obstacle_to_puzzles(game) or "a few seconds of search seldom find a clear choice in it"
    return NotFound(f"{game.title} has no puzzles: {reason}.")


def check_puzzle(game_name: str, number: int) -> None:
    if not offers_puzzles(game_name):
        raise no_puzzles(game_name)
    total = puzzle_total(game_name)
    if not 1 <= number <= total:
        raise NotFound(f"The puzzles are numbered from 1 to {total}.")


def find_position(game_name: str, number: int) -> Position | None:
    """Return a puzzle's position. In a game that ships none, that takes seconds, and may fail."""
    if ships_exam(game_name):
        return shipped_exam(game_name).positions[number - 1]
    try:
        return puzzle_for(usual_game(game_name).setup, number)
    except NoPosition:
        return None


def find_puzzle(game_name: str, number: int) -> Puzzle:
    """Return a puzzle, or the next if it cannot be found."""
    check_puzzle(game_name, number)
    for _ in range(MOST_MISSING):
        if position := find_position(game_name, number):
            return puzzle_at(game_name, number, position)
        number = number % UNSHIPPED + 1
    raise no_puzzles(game_name)


def puzzle_at(game_name: str, number: int, position: Position) -> Puzzle:
    game = shipped_exam(game_name).game if ships_exam(game_name) else usual_game(game_name)
    state = position.state(game)
    seat = state.to_move
    start = max(0, state.event_count - RECAP)
    other = "Partner" if game.is_cooperative else "Rival"
    names = [f"{other} {n + 1}" if game.players > 2 else other for n in range(game.players)]
    names[seat] = "You"
    recap = game.guide.story(state.events(seat, start), names, start, you=seat)
    return Puzzle(number, puzzle_total(game_name), position, state.view(seat), names, recap)
