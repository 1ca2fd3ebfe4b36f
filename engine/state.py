"""One play of a game: the half of the contract that runs a million times a second."""

from __future__ import annotations

import marshal
from typing import TYPE_CHECKING, Any, Final, SupportsIndex

from mypy_extensions import i64, mypyc_attr, u64

from engine.chance import Luck, Rng, to_seed
from engine.display import Panel, as_html, as_text
from engine.errors import IllegalMove, UsageError, quote
from engine.move import Move
from engine.packing import Report
from engine.pile import Choices, Pile, empty, zeros
from engine.view import Event, View

if TYPE_CHECKING:
    from engine.game import Game

NOBODY: Final[i64] = -1
HIDDEN: Final[i64] = -1
EVERYONE: Final[i64] = -1  # as a mask of seats
SPECTATOR: Final[i64] = 1 << 62  # as a mask: a seat that nobody has
ENTRY: Final[i64] = 6  # numbers in the log for each event

HELP: Final = """The whole truth about a game in progress. Print it for the board.

Get one from `game.deal(seed)`, or a guess at one from `view.sample(seed)`.

to_move        the seat that decides next, or -1 at the end
is_over        whether the game has ended
moves()        the legal moves
play(move)     makes a move, given as a `Move` or its text, or raises `IllegalMove`
view(seat)     all that a seat may know, which is what a bot is given
events(seat)   all that a seat has seen happen
scores()       a score for each seat, once the game is over
clone()        an independent copy
playout(seed)  plays this state to the end at random
"""


@mypyc_attr(allow_interpreted_subclasses=True)
class State:
    """A game in progress. `HELP` says how it is used.

    A game's subclass keeps `to_move` up to date (`NOBODY` at the end), and fills in the methods
    under "What a game supplies".
    """

    def __init__(self, game: Game, players: i64) -> None:
        self.game = game
        self.players: i64 = players
        self.to_move: i64 = 0
        self.is_logging = True
        self._all_moves = game.all_moves
        self._log = empty()
        self._read = Pile(zeros(players))
        self._choices = Choices()

    # What a game supplies

    def list_moves(self, choices: Choices) -> None:
        """Add the id of each legal move: at least one, in an order that hides nothing."""
        raise NotImplementedError

    def apply(self, move: i64) -> None:
        """Make a legal move, unchecked, and go on to the next decision."""
        raise NotImplementedError

    def score(self, seat: i64) -> float:
        """The seat's score in a finished game."""
        raise NotImplementedError

    def redeal(self, seat: i64, seed: u64) -> None:
        """Replace all that the seat cannot know, future luck included, with a random guess.

        The outcome must depend only on the seed and on what the seat knows. Every view is made
        this way, so this one method is all that keeps a game's secrets.
        """
        raise NotImplementedError

    def reshuffle(self, luck: Luck) -> None:
        """Take from `luck` all that no seat has seen: the order of the decks, and future rolls.

        Only a game that has `Game.chance_events` needs this.
        """
        raise NotImplementedError

    def snapshot(self) -> Any:
        """The position as lists, numbers and strings, which `Game.restore` reads back."""
        raise NotImplementedError

    def copy(self) -> State:
        """An independent copy of the position, with no past events. Override it for speed."""
        return self.game.restore(self.snapshot())

    def to_bytes(self) -> bytes:
        """The position, for another process. Override it and `Game.from_bytes` for speed."""
        return marshal.dumps(self.snapshot(), 2)

    # Playing

    @property
    def is_over(self) -> bool:
        return self.to_move == NOBODY

    def choices(self) -> Choices:
        """The ids of the legal moves, valid until the next call."""
        choices = self._choices
        choices.size = 0
        if self.to_move != NOBODY:
            self.list_moves(choices)
        return choices

    def choices_after(self, move: i64) -> Choices:
        """`apply`, then `choices`. A game that lists them anyway can override it."""
        self.apply(move)
        return self.choices()

    def moves(self) -> tuple[Move, ...]:
        """The legal moves; none once the game is over."""
        choices = self.choices()
        return tuple([self._all_moves[choices.ids[place]] for place in range(choices.size)])

    def play(self, move: object) -> None:
        """Make a move, given as a `Move` or its text, or raise `IllegalMove` and change nothing."""
        choices = self.choices()
        for place in range(choices.size):
            if self._all_moves[choices.ids[place]] is move:
                self._read.cards[self.to_move] = self.event_count
                self.apply(choices.ids[place])
                return
        # Text, or a move from a copy of the game, becomes one of our own first.
        own = self.game.parse_move(move)
        if own is move:
            raise IllegalMove(self._refusal(own))
        self.play(own)

    def _refusal(self, move: Move) -> str:
        if self.is_over:
            return f"{quote(move.text)} is not legal: the game is over."
        offered = [each.text for each in self.moves()]
        more = ", ..." if len(offered) > 8 else ""
        return f"{quote(move.text)} is not legal now. Legal moves: {', '.join(offered[:8])}{more}."

    def playout(self, seed: SupportsIndex) -> int:
        """Play uniformly at random to the end, in place, logging nothing; count the moves."""
        rng = Rng(to_seed(seed))
        self.is_logging = False
        count: i64 = 0
        choices = self.choices()
        while choices.size > 0:
            choices = self.choices_after(choices.ids[rng.below(choices.size)])
            count += 1
        return count

    def scores(self) -> tuple[float, ...]:
        """A score for each seat of a finished game."""
        if not self.is_over:
            raise UsageError("The game has no scores until it is over.")
        return tuple([self.score(seat) for seat in range(self.players)])

    def clone(self) -> State:
        """An independent copy, past events included."""
        twin = self.copy()
        twin._log = self._log.copy()
        twin._read = self._read.copy()
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        return unpickle, (self.game, self.snapshot(), self._log.to_list(), self._read.to_list())

    # Seeing

    def view(self, seat: i64) -> View:
        """All that the seat may know, and nothing else."""
        self._check_seat(seat)
        moves = self.moves() if seat == self.to_move else ()
        return View(self.stand_in(seat), seat, moves, self.news(seat))

    def stand_in(self, seat: i64) -> State:
        """A copy in which all that is hidden from the seat is replaced by a guess."""
        stand_in = self.copy()
        stand_in.redeal(seat, 0)
        return stand_in

    def news(self, seat: i64) -> list[Report]:
        """What the seat has seen since it last moved."""
        return self.reports(1 << seat, self._read.cards[seat])

    def announce(self, kind: i64, seat: i64, card: i64 = 0, a: i64 = 0, b: i64 = 0) -> None:
        """Log an event that everyone sees. `Game.describe` turns the numbers into words."""
        if self.is_logging:
            self.confide(EVERYONE, kind, seat, card, a, b)

    def confide(
        self, witnesses: i64, kind: i64, seat: i64, card: i64, a: i64 = 0, b: i64 = 0
    ) -> None:
        """Log an event whose card is `HIDDEN` from the seats outside a mask of witnesses."""
        if self.is_logging:
            log = self._log
            log.put(witnesses)
            log.put(kind)
            log.put(seat)
            log.put(card)
            log.put(a)
            log.put(b)

    @property
    def event_count(self) -> i64:
        return self._log.size() // ENTRY

    def events(self, seat: int | None = None, start: i64 = 0) -> tuple[Event, ...]:
        """The events from number `start` on, as a seat saw them, or with all cards shown."""
        eyes = EVERYONE
        if seat is not None:
            self._check_seat(seat)
            eyes = 1 << seat
        return tuple([self.game.describe(*report) for report in self.reports(eyes, start)])

    def public_events(self, start: i64 = 0) -> tuple[Event, ...]:
        """The events from number `start` on, as someone with no seat saw them."""
        return tuple([self.game.describe(*report) for report in self.reports(SPECTATOR, start)])

    def reports(self, eyes: i64 = EVERYONE, start: i64 = 0) -> list[Report]:
        """The events as they were logged, as a mask of seats saw them. Far quicker than words."""
        log = self._log.cards
        reports: list[Report] = []
        for at in range(start * ENTRY, self._log.size(), ENTRY):
            card = log[at + 3] if log[at] & eyes else HIDDEN
            reports.append((log[at + 1], log[at + 2], card, log[at + 4], log[at + 5]))
        return reports

    def has_logged(self, kinds: frozenset[int], start: i64) -> bool:
        """Whether an event of one of these kinds has happened, from number `start` on."""
        for at in range(start * ENTRY, self._log.size(), ENTRY):
            if self._log.cards[at + 1] in kinds:
                return True
        return False

    # Showing. A compiled class cannot inherit these from `Displayed`.

    def _panels(self) -> list[Panel]:
        if self.is_over:
            title = f"Over, with scores of {', '.join([f'{each:g}' for each in self.scores()])}"
        else:
            title = f"Seat {self.to_move} is to move, and sees this"
        return [Panel(title), *self.view(max(self.to_move, 0))._panels()]

    def __str__(self) -> str:
        return as_text(self._panels())

    def __repr__(self) -> str:
        stage = "over" if self.is_over else f"seat {self.to_move} to move"
        return f"<State of {self.game.name}, {stage}>"

    def _repr_html_(self) -> str:
        return as_html(self._panels())

    def _repr_pretty_(self, printer: Any, is_cycle: bool) -> None:
        printer.text(str(self))

    def _check_seat(self, seat: i64) -> None:
        if not 0 <= seat < self.players:
            hint = " The game is over, so nobody is to move." if self.is_over else ""
            raise UsageError(f"There is no seat {seat}: use 0 to {self.players - 1}.{hint}")


def explain(kind: Any) -> None:
    """Give `help()` something to say of a class of states, since compiling drops docstrings."""
    kind.__doc__ = HELP


explain(State)


def unpickle(game: Game, snapshot: Any, log: list[int], read: list[int]) -> State:
    state = game.restore(snapshot)
    for number in log:
        state._log.put(number)
    for seat, count in enumerate(read):
        state._read.cards[seat] = count
    return state
