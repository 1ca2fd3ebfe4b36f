"""What a game may say of its own finished games, and what is said of one that says nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from types import MappingProxyType
from typing import NamedTuple, Protocol

from engine.game import Game
from engine.guide import whose
from engine.move import Move
from engine.state import State
from engine.view import Event, View


@dataclass(frozen=True)
class Cast:
    """The players' names, as they are said to the one at the seat `you`."""

    names: Sequence[str]
    you: int | None = None

    def name(self, seat: int) -> str:
        return "you" if seat == self.you else self.names[seat]

    def whose(self, seat: int) -> str:
        return whose(seat, self.names, self.you)

    def opening(self, seat: int) -> str:
        """Return the name with which a sentence begins."""
        return "You" if seat == self.you else self.names[seat]


class Score(NamedTuple):
    """How far the players got, in the game's own terms."""

    points: Sequence[int]
    """Each seat's in a duel. A group has one number."""
    goal: int
    unit: str
    spare: tuple[int, str] | None = None
    """A further figure and its words, such as 12 and "cards left"."""


class Remark(NamedTuple):
    text: str
    stress: str = ""
    """The words of it that stand out."""
    card: str | None = None
    """The `Move.card` to show beside it."""


class Objective(NamedTuple):
    seat: int
    role: str
    aim: str
    is_met: bool


class Fortune(NamedTuple):
    """Something that chance did."""

    clause: str
    way: int
    """1 if it helped, -1 if it hurt, and otherwise 0."""


class Highlight(NamedTuple):
    words: str
    turn: int


class EndingKit(Protocol):
    """The module that `Parts.ending` finds. `end` is a game's last position, with its events."""

    @property
    def MOVE_ICONS(self) -> Mapping[str, str]:
        """By kind, an icon for each move that concerns no card."""

    def plain_luck(self, game: Game) -> float:
        """Return the luck, in score, beyond which a player was more than a little lucky."""

    def score(self, end: State) -> Score | None: ...

    def reason(self, end: State, cast: Cast) -> Remark | None:
        """Say why a game that was played out ended as it did."""

    def objectives(self, end: State) -> list[Objective]: ...

    def fortune(self, steps: Sequence[State], cast: Cast, seat: int) -> Fortune | None:
        """Say what chance did to a seat, from the position before each move and at the end."""

    def highlight(
        self, events: Sequence[Event], turn: int, cast: Cast, seat: int, way: int
    ) -> Highlight | None:
        """Name what most helped (1) or hurt (-1) a seat in these events, which begin in `turn`."""

    def merit(self, view: View, move: Move, names: Sequence[str]) -> str:
        """Say what speaks for a move, where the guide's reason would not be enough."""

    def drawback(self, view: View, move: Move, better: Move | None, names: Sequence[str]) -> str:
        """Say what speaks against a move. With no better move to compare, hint at none."""


class PlainEnding:
    """Serves any game, by saying nothing."""

    MOVE_ICONS: Mapping[str, str] = MappingProxyType({})

    def plain_luck(self, game: Game) -> float:
        return game.score_range / 3

    def score(self, end: State) -> Score | None:
        return None

    def reason(self, end: State, cast: Cast) -> Remark | None:
        return None

    def objectives(self, end: State) -> list[Objective]:
        return []

    def fortune(self, steps: Sequence[State], cast: Cast, seat: int) -> Fortune | None:
        return None

    def highlight(
        self, events: Sequence[Event], turn: int, cast: Cast, seat: int, way: int
    ) -> Highlight | None:
        return None

    def merit(self, view: View, move: Move, names: Sequence[str]) -> str:
        return ""

    def drawback(self, view: View, move: Move, better: Move | None, names: Sequence[str]) -> str:
        return ""


def ending_kit(game: Game) -> EndingKit:
    part = game.parts.ending()
    return import_module(part) if part else PlainEnding()


def merit_of(view: View, move: Move, names: Sequence[str]) -> str:
    guide = view.game.guide
    own = ending_kit(view.game).merit(view, move, names)
    return own or guide.reason(view, move, names) or guide.remark(view, move, names)


def comparison(view: View, played: Move, better: Move, names: Sequence[str]) -> str:
    """Say what speaks for the better of two moves, and against the other."""
    drawback = ending_kit(view.game).drawback(view, played, better, names)
    return f"{merit_of(view, better, names)} {drawback}".strip()


def turns_of(steps: Sequence[State]) -> list[int]:
    """Return the turn of each position. It is 0 before the first, and in a game with no turns."""
    turns = []
    turn = 0
    seen = 0
    for state in steps:
        for event in state.events(None, seen):
            if event.kind == "turn":
                turn = event.amount or turn + 1
        seen = state.event_count
        turns.append(turn)
    return turns
