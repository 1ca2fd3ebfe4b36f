"""An exam's positions, and the file that holds them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bots.measure import Measure
from engine.catalog import game_class
from engine.errors import ArenaError, NotFound, quote
from engine.game import Game
from engine.move import Move
from engine.naming import read_move
from engine.state import State
from engine.text_files import decode, read_limited
from tournaments.defaults import MOST_POSITIONS
from tournaments.files.game_files import deck_fields, game_of

FORMAT = 1
MOST_MEGABYTES = 40
JOINT = "; "


@dataclass(frozen=True)
class Position:
    deal: int
    moves: Sequence[str]
    """Those that lead to it."""
    chance: float
    """Of winning, after the best move; or the expected score, if that is the exam's measure."""
    losses: Mapping[str, float]
    """How much of that chance each legal move loses, the best first."""

    @property
    def best(self) -> str:
        return next(iter(self.losses))

    def kind_in(self, game: Game) -> str:
        """Return the kind of its best move."""
        legal = self.state(game).moves() if game.names_by_position else ()
        return read_move(game, legal, self.best).kind

    def loss_of(self, move: Move | None) -> float:
        """A failure to move counts as the worst move."""
        return max(self.losses.values()) if move is None else self.losses[move.text]

    def state(self, game: Game) -> State:
        state = game.deal(self.deal)
        for move in self.moves:
            state.play(move)
        return state


@dataclass(frozen=True)
class Exam:
    game: Game
    positions: Sequence[Position]
    seed: str
    command: str
    """The one that made it."""
    measure: Measure = Measure.CHANCE


def write_exam(exam: Exam, path: Path) -> None:
    setup = exam.game.setup
    head = {
        "exam_format": FORMAT,
        "command": exam.command,
        "seed": exam.seed,
        "game": setup.name,
        "rules_version": setup.version,
        "options": dict(setup.options),
        **deck_fields(setup),
        **({} if exam.measure is Measure.CHANCE else {"measure": exam.measure}),
    }
    lines = [json.dumps(vars(each) | {"moves": JOINT.join(each.moves)}) for each in exam.positions]
    body = ",\n".join(lines)
    path.write_text(f'{json.dumps(head)[:-1]}, "positions": [\n{body}\n]}}\n', encoding="utf-8")


def read_exam(path: Path) -> Exam:
    raw = read_limited(path, MOST_MEGABYTES << 20)
    try:
        fields = json.loads(decode(raw))
        if fields["exam_format"] > FORMAT:
            raise ArenaError(f"{path.name} was made by a later release. Upgrade, or make another.")
        if not 0 < len(fields["positions"]) <= MOST_POSITIONS:
            raise ArenaError(f"{path.name} must hold 1 to {MOST_POSITIONS:,} positions.")
        game = game_of(fields, fields.get("cards"))
        positions = [position_of(**each) for each in fields["positions"]]
        measure = Measure(fields.get("measure", Measure.CHANCE))
        exam = Exam(game, positions, str(fields["seed"]), str(fields["command"]), measure)
    except (ValueError, OverflowError, LookupError, TypeError, AttributeError, RecursionError):
        raise ArenaError(
            f"{path.name} is not a file of positions. Write one with `make`."
        ) from None
    for number, each in enumerate(positions, 1):
        if not is_playable(each, game):
            raise ArenaError(f"{path.name}, position {number}: its moves do not fit the rules.")
    return exam


def position_of(deal: int, moves: str, chance: float, losses: dict[str, float]) -> Position:
    if not all(0 <= each <= 1 for each in (chance, *losses.values())):
        raise ValueError
    best_first = dict(sorted(losses.items(), key=lambda pair: pair[1]))
    return Position(int(deal), moves.split(JOINT) if moves else [], chance, best_first)


def is_playable(position: Position, game: Game) -> bool:
    try:
        legal = {move.text for move in position.state(game).moves()}
    except ArenaError:
        return False
    return bool(legal) and legal == position.losses.keys()


def ships_exam(game: str) -> bool:
    return game_class(game).parts.exam() is not None


@cache
def shipped_exam(game: str) -> Exam:
    path = game_class(game).parts.exam()
    if path is None:
        raise NotFound(f"No positions ship for {quote(game)}.")
    return read_exam(path)
