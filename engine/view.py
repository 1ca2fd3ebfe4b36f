"""What one seat knows."""

from __future__ import annotations

import json
import marshal
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, fields, is_dataclass
from functools import cache
from itertools import starmap
from typing import TYPE_CHECKING, Any, Generic, SupportsIndex, TypeVar

from engine.chance import to_seed
from engine.display import Displayed, Panel, board
from engine.errors import IllegalMove, quote
from engine.move import Move
from engine.packing import Report, Times, pack_view, unpack_front, unpack_rest
from engine.pile import Choices
from engine.talk import Message

if TYPE_CHECKING:
    import typing_extensions

    from engine.game import Game
    from engine.state import State

    TableType = typing_extensions.TypeVar("TableType", default=Any)
    InfoType = typing_extensions.TypeVar("InfoType", default=Any)
else:
    TableType = TypeVar("TableType")
    InfoType = TypeVar("InfoType")

TIME_STEP = 0.01

# A CPU clock, and its reading when a move began.
Timer = tuple[Callable[[], float], float]


@dataclass(frozen=True, slots=True)
class Event:
    """Something that happened, as one seat saw it. `str(event)` is a sentence.

    `seat` did it, or had it done to them. `card`, `amount` and `other`, a second seat, are None
    where they do not apply or were hidden. The reference on the games lists every `kind`.
    """

    kind: str
    seat: int
    """Who did it, or had it done to them."""
    text: str
    """The sentence without its subject: "hires a biology Postdoc"."""
    card: str | None = None
    """The card concerned, unless there is none or it was hidden."""
    amount: int | None = None
    other: int | None = None
    """A second seat, whose name ends the sentence."""

    def sentence(self, names: Sequence[str] | None = None) -> str:
        def name(seat: int) -> str:
            return names[seat] if names else f"Seat {seat}"

        ending = "" if self.other is None else f" {name(self.other)}"
        return f"{name(self.seat)} {self.text}{ending}."

    def __str__(self) -> str:
        return self.sentence()


class View(Displayed, Generic[TableType, InfoType]):
    """An immutable value with all that a seat may know, and nothing else. Print it for the board.

    Annotate it as a `MmoistView` or an `OpenScienceView`, and an editor will know its `table`.

    It is made from a stand-in: a copy of the position in which everything hidden has been replaced
    by a guess. So even its private parts hold no secret.
    """

    __slots__ = ("_clock", "_heard", "_moves", "_reports", "_seat", "_stand_in", "_table", "_timer")

    def __init__(
        self, stand_in: State, seat: int, moves: tuple[Move, ...], reports: list[Report]
    ) -> None:
        self._stand_in = stand_in
        self._seat = seat
        self._moves = moves
        self._reports = reports
        self._heard: tuple[Message, ...] = ()
        self._table: Any = None
        self._clock: Times | None = None
        self._timer: Timer | None = None

    @property
    def game(self) -> Game:
        return self._stand_in.game

    @property
    def seat(self) -> int:
        """Whose view this is. Seats count from 0."""
        return self._seat

    @property
    def moves(self) -> tuple[Move, ...]:
        """The legal moves; empty unless it is this seat's decision."""
        return self._moves

    @property
    def table(self) -> TableType:
        """The position in the game's own words, as frozen dataclasses."""
        if self._table is None:
            self._table = self.game.table(self._stand_in, self._seat)
        table: TableType = self._table
        return table

    def info(self, move: Move | str) -> InfoType:
        """A legal move's card, its cost as things stand, and its other details."""
        from engine.naming import read_move  # which imports this module

        move = read_move(self.game, self._moves, move)
        if move not in self._moves:
            raise IllegalMove(f"{quote(str(move))} is not one of view.moves.")
        info: InfoType = self.game.move_info(self._stand_in, move)
        return info

    @property
    def events(self) -> tuple[Event, ...]:
        """What this seat saw since it last moved, beginning with what that move did."""
        return tuple(starmap(self.game.describe, self._reports))

    @property
    def messages(self) -> tuple[Message, ...]:
        """What the others have said since this seat last moved. Empty unless `talk` is on."""
        return self._heard

    def set_messages(self, messages: tuple[Message, ...]) -> None:
        """For the referee: say what the seat has heard."""
        self._heard = messages

    @property
    def time_left(self) -> float | None:
        """CPU seconds left for this move, or None with no clock. No part of equality.

        It counts down in steps of 10 ms, so at the start of a move it is the whole allowance.
        """
        if self._clock is None:
            return None
        move_time, _ = self._clock
        return max(0.0, round(move_time - self._time_taken(), 9))

    @property
    def reserve_left(self) -> float | None:
        """CPU seconds left in this game's reserve, or None with no clock. No part of equality.

        It counts down once `time_left` is 0. A bot forfeits only when both are used up.
        """
        if self._clock is None:
            return None
        move_time, reserve = self._clock
        return max(0.0, round(reserve - max(0.0, self._time_taken() - move_time), 9))

    def _time_taken(self) -> float:
        if self._timer is None:
            return 0.0
        timer, began = self._timer
        return max(0, int((timer() - began) / TIME_STEP)) * TIME_STEP

    def set_clock(self, time_left: float, reserve_left: float) -> None:
        """For the referee: say what the seat has for this move."""
        self._clock = time_left, reserve_left

    def count_down(self, timer: Callable[[], float], began: float) -> None:
        """For the referee: make the clock fall as `timer()` rises from `began`."""
        self._timer = timer, began

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        """A copy's clock stands still, since it may be in another process."""
        for name, value in state[1].items():
            setattr(self, name, value)
        self._timer = None

    def sample(self, seed: SupportsIndex) -> State:
        """A playable state that fits this view, with hidden cards and future luck guessed."""
        state = self._stand_in.copy()
        state.redeal(self._seat, to_seed(seed))
        return state

    def to_json(self) -> str:
        """The view as a bot in another language gets it: one line of ASCII."""
        from msgspec.json import encode, format

        table: Any = self.table
        if isinstance(getattr(type(table), "me", None), property) and is_dataclass(table.me):
            table = {name: getattr(table, name) for name in field_names(table.__class__)}
            table["me"] = self._table.me
        time_left, reserve_left = self._clock or (None, None)
        view = {
            "game": self.game.name,
            "seat": self._seat,
            "moves": [move.text for move in self._moves],
            "table": table,
            "events": self.events,
            "messages": self._heard,
            "time_left": time_left,
            "reserve_left": reserve_left,
        }
        text = format(encode(view), indent=0).decode()
        return text if text.isascii() else json.dumps(json.loads(text))

    def pack(self) -> bytes:
        """For another process of ours to open as a `PackedView`."""
        moves = Choices()
        for move in self._moves:
            moves.add(move.id)
        rest = self._stand_in.to_bytes()
        if self.game.has_talk:
            rest = marshal.dumps((rest, [astuple(message) for message in self._heard]))
        return pack_view(self._seat, moves, self._clock, self._reports, rest)

    def _value(self) -> tuple[object, ...]:
        return self.game, self._seat, self._moves, self.table, tuple(self._reports), self._heard

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and self._value() == other._value()

    def __hash__(self) -> int:
        return hash(self._value())

    def _panels(self) -> list[Panel]:
        names = [f"Seat {seat}" for seat in range(self.game.players)]
        panels = board(self.game.guide.position(self, names))
        panels += [Panel(str(message)) for message in self._heard]
        if self._moves:
            panels.append(Panel(f"Moves: {'; '.join(move.text for move in self._moves)}"))
        return panels

    def __repr__(self) -> str:
        return f"View(seat={self._seat}, moves={self._moves}, table={self.table})"


@cache
def field_names(kind: type) -> list[str]:
    return [field.name for field in fields(kind)]


class PackedView(View):
    """A view from another process, whose position is unpacked only if it is looked at."""

    __slots__ = ("_game", "_packed")

    def __init__(self, game: Game, packed: bytes, timer: Timer | None = None) -> None:
        self._game = game
        self._packed = packed
        self._seat, self._moves, self._clock = unpack_front(packed, game.all_moves)
        self._table = None
        self._timer = timer
        if game.names_by_position and self._moves:
            self._moves = self._stand_in.moves()

    @property
    def game(self) -> Game:
        return self._game

    def __getattr__(self, name: str) -> Any:
        if name not in ("_stand_in", "_reports", "_heard"):
            raise AttributeError(f"'View' object has no attribute {name!r}", name=name, obj=self)
        self._reports, position = unpack_rest(self._packed)
        heard = []
        if self._game.has_talk:
            position, heard = marshal.loads(position)
        self._heard = tuple(starmap(Message, heard))
        self._stand_in = self._game.from_bytes(position)
        return getattr(self, name)
