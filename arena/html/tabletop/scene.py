"""What a board is drawn from, and the moves that it must find a place for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from markupsafe import Markup

from bots.appraisal import default_move
from engine.game import Game
from engine.guide import Line, Shortcut
from engine.move import Move
from engine.view import View

NOTHING = Markup()


@dataclass(frozen=True)
class Scene:
    """All that one viewer may know. A board reads nothing else, and so can give nothing away."""

    game: Game
    table: Any
    names: Sequence[str]
    mover: int | None
    """The seat that must decide, or None when the game is over."""
    seat: int | None = None
    """The viewer's. None for a spectator, and in a replay."""
    view: View | None = None
    """That seat's view."""
    recap: Sequence[Line] = ()
    lesson: str = ""
    stops: bool | None = None
    """Whether the seat has asked to be stopped at routine steps. None if it has no such choice."""
    requests: Mapping[int, str] = field(default_factory=dict)
    """What each person has asked for and has yet to get, by seat."""
    asking: Sequence[Line] = ()
    """The words in which they asked."""
    is_puzzle: bool = False
    """Whether one move is asked for, so that no button makes two, and none is suggested."""
    is_replay: bool = False
    notice: Markup = NOTHING
    """Stands in place of the buttons, while the viewer has no decision to make."""

    @property
    def is_deciding(self) -> bool:
        return self.seat is not None and self.seat == self.mover

    def name(self, seat: int) -> str:
        return "You" if seat == self.seat else self.names[seat]


class BoardOption(NamedTuple):
    """A button. The page sends its `do` and its `value` to the table."""

    label: str
    remark: str
    value: str
    do: str = "move"
    is_default: bool = False
    kind: str = ""
    """That of the last move that it makes."""


def options_for(
    view: View, move: Move, names: Sequence[str], among: Sequence[Shortcut]
) -> list[BoardOption]:
    """Return the button for a move, or else for each shortcut that begins with it."""
    shortcuts = [each for each in among if each.moves[0].id == move.id]
    if shortcuts:
        return [
            BoardOption(each.label, each.remark, ids_of(each.moves), kind=each.moves[-1].kind)
            for each in shortcuts
        ]
    return [option_for(view, move, names)]


def option_for(view: View, move: Move, names: Sequence[str]) -> BoardOption:
    guide = view.game.guide
    label = guide.button_label(view, move, names)
    return BoardOption(label, guide.remark(view, move, names), str(move.id), kind=move.kind)


def ids_of(moves: Sequence[Move]) -> str:
    return " ".join([str(move.id) for move in moves])


class Offers:
    """Hands a seat's legal moves to the pieces that they concern, and the rest to buttons."""

    def __init__(self, scene: Scene) -> None:
        self.view = scene.view if scene.is_deciding else None
        self.names = scene.names
        self.moves = self.view.game.guide.offer(self.view) if self.view else []
        self.default = default_move(self.view) if self.view and not scene.is_puzzle else None
        self.shortcuts = self.view.game.guide.shortcuts(self.view) if self.view else []
        self.is_puzzle = scene.is_puzzle
        self._placed: set[int] = set()

    def on(self, card: str, *kinds: str) -> list[Move]:
        """Return the moves of these kinds that concern a card."""
        return [move for move in self.moves if move.card == card and move.kind in kinds]

    def place(self, moves: Sequence[Move]) -> tuple[BoardOption, ...]:
        """Return the buttons for some moves, which `rest` then leaves out."""
        options = []
        for move in moves:
            assert self.view is not None
            self._placed.add(move.id)
            if self.is_puzzle:
                options.append(option_for(self.view, move, self.names))
            else:
                made = options_for(self.view, move, self.names, self.shortcuts)
                if move is self.default:
                    made[0] = made[0]._replace(is_default=True)
                options += made
        return tuple(options)

    def place_as(self, move: Move, label: str, remark: str = "") -> BoardOption:
        """As `place`, for one move that its piece has words of its own for."""
        self._placed.add(move.id)
        return BoardOption(label, remark, str(move.id), kind=move.kind)

    def rest(self) -> list[Move]:
        return [move for move in self.moves if move.id not in self._placed]
