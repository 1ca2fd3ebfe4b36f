"""A player's list of games: how each stands, or came out."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from arena.service.keys import Player
from arena.service.play.endings import ending_kit
from arena.service.play.puzzles import puzzle_total
from arena.service.play.site_seating import is_default_name
from arena.service.workspace import Workspace
from engine.catalog import variant
from engine.game import Game
from engine.outcome import Outcome, outcome_at
from engine.state import State
from tournaments.record import RESIGNED
from tournaments.store.site.challenges import Challenge
from tournaments.store.site.tables import Sitting

PAGE = 20  # games
NEARBY = 20  # puzzles


@dataclass(frozen=True)
class OwnGame:
    id: int
    code: str
    game: Game
    names: list[str]
    seat: int
    begun: datetime
    outcome: Outcome | None
    """None while it is in play."""
    resigners: list[int]
    is_own_turn: bool
    score: str
    figures: str
    """The score without its unit."""
    spare: str
    """A further figure with its words, if the game has one."""
    workshop: str | None
    challenge: Challenge | None

    @property
    def has_resigned(self) -> bool:
        return self.seat in self.resigners

    @property
    def variant(self) -> str:
        """What sets its rules apart, or nothing if they are the usual ones."""
        name = variant(self.game.setup)
        return (
            "" if name == next(iter(self.game.presets)) else self.game.difficulties.get(name, name)
        )

    @property
    def others(self) -> list[str]:
        return [name for seat, name in enumerate(self.names) if seat != self.seat]


def own_games(
    workspace: Workspace, player: Player, most: int, *, is_over: bool, before: int | None = None
) -> list[OwnGame]:
    """Return a player's latest games, finished or not. `before` is a game's id."""
    keys = [player.key] if is_over else player.keys
    found = workspace.store.site_tables.sittings(keys, most, is_over=is_over, before=before)
    return [own_game(workspace, each) for each in found]


def own_game(workspace: Workspace, sitting: Sitting) -> OwnGame:
    table, seat = sitting
    record = table.game.record
    game = record.game
    state = record.replay()
    outcome = None
    if record.scores:
        outcome = outcome_at(seat, record.scores, record.result, game.is_cooperative)
    score = ending_kit(game).score(state)
    words = short_score(state, seat)
    resigners = [each.seat for each in record.forfeits if each.reason == RESIGNED]
    return OwnGame(
        id=table.game.id,
        code=table.code,
        game=game,
        names=table.game.names,
        seat=seat,
        begun=table.game.created,
        outcome=outcome,
        resigners=resigners,
        is_own_turn=outcome is None and state.to_move == seat and seat not in resigners,
        score=words,
        figures=words.removesuffix(f" {score.unit}") if score else "",
        spare=f"{score.spare[0]} {score.spare[1]}" if score and score.spare else "",
        workshop=table.workshop,
        challenge=workspace.store.challenges.find(table.code),
    )


def short_score(state: State, seat: int) -> str:
    """Return a position's score with a seat's own first, or nothing if the game keeps none."""
    score = ending_kit(state.game).score(state)
    if score is None:
        return ""
    if state.game.is_cooperative:
        return f"{score.points[0]} of {score.goal} {score.unit}"
    points = [*score.points[seat:], *score.points[:seat]]
    return "\N{EN DASH}".join(map(str, points))


def usual_name(games: list[OwnGame]) -> str:
    """Return the name that a player last gave in these games, or nothing."""
    latest_first = sorted(games, key=lambda each: -each.id)
    names = (each.names[each.seat] for each in latest_first)
    return next((name for name in names if not is_default_name(name)), "")


class PuzzleCount(NamedTuple):
    solved: int
    total: int
    next: int
    """The number of the first that is unsolved, or 1."""
    nearby: list[bool]
    """Whether each is solved, of the twenty that it is among."""


def puzzle_count(workspace: Workspace, key: str, game: str) -> PuzzleCount:
    numbers = range(1, puzzle_total(game) + 1)
    tried = workspace.store.players.puzzles(key, game)
    unsolved = [each for each in numbers if not (each in tried and tried[each].is_solved)]
    first = min(unsolved, default=1)
    start = (first - 1) // NEARBY * NEARBY
    nearby = [each not in unsolved for each in numbers[start : start + NEARBY]]
    return PuzzleCount(len(numbers) - len(unsolved), len(numbers), first, nearby)


def remove_game(workspace: Workspace, code: str, seat: int) -> None:
    """Take a game off a list. A rating and a ladder go on counting it."""
    workspace.store.site_tables.remove(code, seat)
