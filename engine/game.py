"""A game's rules with its options and deck settled: the other half of the contract."""

from __future__ import annotations

import marshal
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar

from engine.deck import Deck, UploadedDeck, read_deck, write_deck
from engine.errors import ArenaError, IllegalMove, UsageError, quote, suggest
from engine.move import LongMove, Move, NamedMove, spelling
from engine.options import Option, Value
from engine.outcome import share_of_win
from engine.parts import Parts

if TYPE_CHECKING:
    from engine.entry import Entry
    from engine.features import Features
    from engine.guide import Guide
    from engine.playtest import Playtest
    from engine.state import State
    from engine.view import Event

MOST_MOVES = 1 << 16  # since a record keeps each in two bytes


@dataclass(frozen=True)
class Chapter:
    """A part of a rulebook: paragraphs, then a table if it has columns."""

    title: str
    paragraphs: Sequence[str] = ()
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()


@dataclass(frozen=True)
class Setup:
    """All that it takes to build the same game again, anywhere."""

    name: str
    version: int
    options: tuple[tuple[str, Value], ...]
    deck: Deck | None


class Game(ABC):
    """Get one from `load_game`. It never changes, and deals any number of states."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    credit: ClassVar[str] = ""
    """Who made the game, for its printed cards."""
    version: ClassVar[int] = 1
    """Raised whenever the same seed and moves would play out differently."""
    known_options: ClassVar[tuple[Option, ...]] = ()
    presets: ClassVar[Mapping[str, Mapping[str, Value]]] = {"standard": {}}
    preset_notes: ClassVar[Mapping[str, str]] = {}
    """A plain sentence about each preset, in the order in which to offer them."""
    difficulties: ClassVar[Mapping[str, str]] = {}
    """The presets that form a ladder for a group to climb, gentlest first, with their titles."""
    novice: ClassVar[str | None] = None
    """`module:Class`, a policy with a beginner's habits, built from the game and its lessons."""
    rated_options: ClassVar[Mapping[str, Value]] = {}
    """Defaults that differ in a tournament."""
    is_cooperative: ClassVar[bool] = False
    """Whether all seats play on one side. If not, their scores add up to 1."""
    default_deck: ClassVar[Path | None] = None
    chance_events: ClassVar[frozenset[int]] = frozenset()
    """The kinds of event at which chance shows itself. Without them, luck cannot be measured."""
    roll_events: ClassVar[frozenset[int]] = frozenset()
    """Those of them that come with `Luck.roll_for`, whose luck is measured exactly."""
    parts: ClassVar[Parts] = Parts()

    players: int = 2
    """The number of seats. An option named `players` sets it."""
    score_range: float = 1.0
    """From the lowest score that a seat can get, which is 0, to the highest."""
    hides_hands: bool = True
    """Whether people who share a screen must take turns to look at it."""
    has_talk: bool = False
    """Whether a seat may say a line with its move. `engine.talk.TALK` is an option for it."""
    names_by_position: bool = False
    """Whether a move's name depends on the position, as `engine.naming` describes."""
    all_moves: tuple[Move, ...]
    """Every move that could ever be offered. `move.id` indexes it."""
    deck_as_read: Entry | None = None
    """If a game keeps it, equal decks get one identity, however they are spelt."""

    def __init__(self, options: Mapping[str, Value], deck: Deck | None) -> None:
        self.options = MappingProxyType(dict(options))
        if "players" in options and isinstance(type(self).players, int):
            vars(self).setdefault("players", options["players"])
        unsaid = {
            (each.name, each.default)
            for each in self.known_options
            if not each.is_stored_at_default
        }
        stored = sorted(pair for pair in options.items() if pair not in unsaid)
        self.setup = Setup(self.name, self.version, tuple(stored), deck)

    @abstractmethod
    def deal(self, seed: int) -> State:
        """A new game, at its first decision. The seed fixes every shuffle and roll."""

    @abstractmethod
    def restore(self, snapshot: Any) -> State:
        """The position that `State.snapshot` gave."""

    def from_bytes(self, data: bytes) -> State:
        """The position that `State.to_bytes` gave."""
        return self.restore(marshal.loads(data))

    @abstractmethod
    def table(self, state: Any, seat: int) -> Any:
        """What the seat sees of a position, as a frozen dataclass."""

    def move_info(self, state: Any, move: Move) -> Any:
        """What a legal move costs and concerns, as a frozen dataclass, or None."""
        return None

    def public_table(self, state: Any) -> Any:
        """What a spectator sees: a table with nothing that any seat keeps secret, or None."""
        return None

    @abstractmethod
    def describe(self, kind: int, seat: int, card: int, a: int, b: int) -> Event:
        """An event in words, from the numbers given to `State.announce` or `State.confide`."""

    @abstractmethod
    def rulebook(self) -> list[Chapter]:
        """The rules in a player's words, with the options and cards in use."""

    def rules_in_words(self) -> list[str]:
        """The rulebook as lines of plain text."""
        lines = []
        for chapter in self.rulebook():
            rows = [chapter.columns, *chapter.rows] if chapter.rows else []
            lines += [f"{chapter.title}:", *chapter.paragraphs, *map(" | ".join, rows)]
        return lines

    @cached_property
    def has_chance(self) -> bool:
        """Whether the seed makes any difference. Unless a game sets it, play finds out."""
        from engine.checks.probing import shows_chance

        return bool(self.chance_events) or shows_chance(self)

    @cached_property
    def has_secrets(self) -> bool:
        """Whether a seat may know what another does not. Unless a game sets it, play finds out."""
        from engine.checks.probing import shows_secrets

        return shows_secrets(self)

    @cached_property
    def guide(self) -> Guide:
        """Explains a position to a person, or to a language model."""
        from engine.guide import Guide

        return Guide()

    @cached_property
    def features(self) -> Features | None:
        """With these, bots can learn the game."""
        return None

    @cached_property
    def playtest(self) -> Playtest:
        """Takes notes on finished games, for `arena balance`."""
        from engine.playtest import Playtest

        return Playtest()

    def result(self, state: Any) -> dict[str, Any]:
        """How a finished game came out, beyond its scores, as JSON values.

        `engine.cooperation` names the keys that a co-operative game's dashboards show.
        """
        return {}

    def win(self, state: State, seat: int) -> float:
        """1 if a seat has won a finished game, alone or with its group; a draw is a share."""
        result = self.result(state) if self.is_cooperative else {}
        return share_of_win(seat, state.scores(), result, self.is_cooperative)

    def departures(self) -> list[str]:
        """Each way in which the options in use contradict the game's authors."""
        return []

    @classmethod
    def size_option(cls) -> Option | None:
        """The option that sets the number of seats, if there is one."""
        return next((each for each in cls.known_options if each.name == "players"), None)

    @classmethod
    def options_for_size(cls, seats: int) -> dict[str, Value]:
        """The options that ask for so many seats: none, if the number is fixed."""
        option = cls.size_option()
        return {option.name: seats} if option else {}

    @classmethod
    def read_deck(cls, file: Path | UploadedDeck) -> Deck:
        return read_deck(file)

    def write_deck(self, path: Path) -> None:
        """Write the deck in use to a new file, with comments that explain it."""
        if self.setup.deck is None or self.default_deck is None:
            raise UsageError(f"{self.title} has no deck file.")
        write_deck(self.setup.deck, self.default_deck, path)

    def parse_move(self, text: object) -> Move:
        """The move with this notation, in any case or spacing. A `Move` is checked and returned."""
        if type(text) is Move or type(text) is LongMove:
            if 0 <= text.id < len(self.all_moves) and self.all_moves[text.id] is text:
                return text
            text = text.text
        if type(text) is NamedMove:
            return self.parse_move(text.plain)
        if not isinstance(text, str):
            raise IllegalMove(f"{quote(text)} is not a move. Choose one from view.moves.")
        move = self._by_text.get(text) or self._spelt(spelling(text))
        if move is None:
            hint = suggest(text, (each.text for each in self.all_moves))
            raise IllegalMove(f"{quote(text)} is not a move in {self.title}. {hint}")
        return move

    @classmethod
    def check_definition(cls) -> None:
        """Raise if the class lacks something that every game must have."""
        missing = [name for name in ("title", "summary") if not hasattr(cls, name)]
        missing += sorted(cls.__abstractmethods__)
        if missing:
            raise ArenaError(
                f"The game {cls.name!r} cannot be used: its class {cls.__name__} must define "
                f"{' and '.join(missing)}."
            )

    def check_replayable(self) -> None:
        """Raise, naming the cause, if a few trial games show that its records would be unsound."""
        from engine.catalog import BUILT_IN

        if not hasattr(self, "setup"):
            raise ArenaError(
                f"{self.title} cannot be used: its __init__ must call "
                "super().__init__(options, deck)."
            )
        self.check_notation()
        if self.name not in BUILT_IN:  # whose trial is among our tests
            from engine.checks.trial import require_sound

            require_sound(self)

    def check_notation(self) -> None:
        """Raise if a game's record, which has only its moves' texts, could not be replayed."""
        moves = getattr(self, "all_moves", ())
        kinds = set(map(type, moves)) if isinstance(moves, tuple) else set()
        if not kinds or not all(issubclass(kind, Move) for kind in kinds):
            raise ArenaError(
                f"{self.title} cannot be used: its all_moves must be a tuple of Moves, such as "
                '(Move(0, "bet", "bet 1"), Move(1, "bet", "bet 2")).'
            )
        if len(moves) > MOST_MOVES:
            raise ArenaError(
                f"{self.title} could not be replayed: it has {len(moves):,} moves, and a record "
                f"can tell only {MOST_MOVES:,} apart. Split a move into two decisions."
            )
        for place, move in enumerate(moves):
            if move.id != place:
                fault = f"the move {quote(move.text)} has the id {move.id}, but is at {place}"
            elif (twin := self.parse_move(move.text)) is not move:
                fault = f"the moves {move.id} and {twin.id} are both written {quote(move.text)}"
            else:
                continue
            raise ArenaError(
                f"{self.title} could not be replayed: in its all_moves, {fault}. "
                "Give each move its place as its id, and a text of its own."
            )

    def _spelt(self, wanted: str) -> Move | None:
        move = self._by_spelling.get(hash(wanted))
        return move if move and spelling(move.text) == wanted else None

    @cached_property
    def _by_text(self) -> dict[str, Move]:
        return {move.text: move for move in self.all_moves if type(move) is not LongMove}

    @cached_property
    def _by_spelling(self) -> dict[int, Move]:
        """By each spelling's hash, so that no second copy of the notation is kept."""
        return {hash(spelling(move.text)): move for move in self.all_moves}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self.setup == other.setup

    def __hash__(self) -> int:
        return hash(self.setup)

    def __reduce__(self) -> tuple[Any, ...]:
        from engine.catalog import build_game

        return build_game, (self.setup,)

    def __repr__(self) -> str:
        return f"<Game {self.name} {dict(self.options)}>"
