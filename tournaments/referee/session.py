"""A game with people at the table, saved after every move."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Self

from bots.appraisal import Appraisal, appraise
from bots.loading.blueprint import Blueprint
from bots.person import PERSON, Person
from bots.player import PlayerFactory
from engine.errors import Conflict, NotYourTurn, UsageError, quote
from engine.move import Move
from engine.view import Event, View
from tournaments.record import Record, told_apart
from tournaments.referee.referee import Referee

HINT_GUESSES = 200


class TableSession:
    """Takes each move from the seat to move, and saves it. It owns its bots' processes.

    Any thread may call any method. The game can be read while a bot thinks.
    """

    def __init__(
        self,
        record: Record,
        bots: Sequence[Blueprint],
        *,
        move_time: float,
        factory: PlayerFactory,
        save: Callable[[Record, bool], None],
    ) -> None:
        """Go on from the end of `record`. `save` gets each new record, and whether it may be rated.

        Raises `BotFault` if a bot now fails at a move that it made before.
        """
        self.game = record.game
        self.bots = bots
        self.names = told_apart([bot.label for bot in bots])
        self.people = [seat for seat, bot in enumerate(bots) if bot.kind == PERSON]
        self._move_time = move_time
        self._factory = factory
        self._save = save
        self._moving = threading.Lock()  # held while a move is chosen and made
        self._lock = threading.RLock()  # held while the game is read or changed
        self._is_closed = False
        self._referee = self._retraced(record)
        save(self._referee.record(), True)  # a bot may have forfeited already

    def _retraced(self, record: Record) -> Referee:
        bots = [Person() if bot.kind == PERSON else bot for bot in self.bots]
        referee = Referee(
            self.game, bots, record.seed, move_time=self._move_time, factory=self._factory
        )
        referee.retrace(record)
        return referee

    # Reading the game

    @property
    def is_over(self) -> bool:
        with self._lock:
            return self._referee.is_over

    @property
    def to_move(self) -> int:
        with self._lock:
            return self._referee.state.to_move

    @property
    def awaits_person(self) -> bool:
        with self._lock:
            return not self.is_over and self.to_move in self.people

    @property
    def has_person_moved(self) -> bool:
        with self._lock:
            return any(seat in self.people for seat in self._referee.movers)

    @property
    def event_count(self) -> int:
        with self._lock:
            return self._referee.state.event_count

    @property
    def needs_cover(self) -> bool:
        """Whether the screen must be hidden as it passes from one person to another."""
        return len(self.people) > 1 and self.game.hides_hands

    def view(self, seat: int) -> View:
        """Return what a seat can see, with its legal moves if it is to move."""
        with self._lock:
            return self._referee.state.view(seat)

    def events(self, seat: int, start: int = 0) -> tuple[Event, ...]:
        """Return the events from number `start` on, as a seat saw them."""
        with self._lock:
            return self._referee.state.events(seat, start)

    def public_events(self) -> list[Event]:
        """Return the events that all the people saw alike."""
        with self._lock:
            accounts = zip(*[self.events(seat) for seat in self.people], strict=True)
        return [seen[0] for seen in accounts if len(set(seen)) == 1]

    def forfeits(self, start: int = 0) -> list[str]:
        """Return a sentence for each forfeit after the first `start`."""
        with self._lock:
            forfeits = self._referee.record().forfeits[start:]
        ending = " Another bot takes its seat." if self.game.is_cooperative else ""
        return [each.sentence(self.names) + ending for each in forfeits]

    # Playing

    def advance(self, on_move: Callable[[], object] | None = None) -> None:
        """Let the bots move until a person must, or the game is over.

        `on_move` is called after each of their moves, once it is saved.
        """
        while self._move_a_bot():
            if on_move:
                on_move()

    def _move_a_bot(self) -> bool:
        with self._turn():
            if self.is_over or self.awaits_person:
                return False
            answer = self._referee.ask()
            with self._lock:
                self._check_open()
                self._referee.settle(answer)
                self._save(self._referee.record(), True)
            return True

    def play(self, seat: int, move: Move | str) -> None:
        """Make a person's move. Raise `NotYourTurn` or `IllegalMove` if it cannot be made."""
        self._check_turn(seat)  # at once, and not only when a thinking bot has moved
        with self._turn(), self._lock:
            self._check_turn(seat)
            self._referee.play(self.game.parse_move(move))
            self._save(self._referee.record(), True)

    def hint(self, seat: int) -> list[Appraisal]:
        """Return a person's best moves, best first. The game becomes unrated."""
        with self._lock:
            self._check_turn(seat)
            self._save(self._referee.record(), False)
            view = self.view(seat)
        return appraise(view, view.moves, HINT_GUESSES, 0)

    def undo(self) -> bool:
        """Take back the latest move of a person's, and all since. The game becomes unrated.

        Returns False, and changes nothing, if there is no such move or the game is over.
        """
        with self._turn(), self._lock:
            record = self._referee.record()
            own = [n for n, seat in enumerate(self._referee.movers) if seat in self.people]
            if self.is_over or not own:
                return False
            self._referee.adjourn()
            try:
                self._referee = self._retraced(replace(record, moves=record.moves[: own[-1]]))
            except BaseException:
                self._is_closed = True  # its bots have gone, though the saved game is whole
                raise
            self._save(self._referee.record(), False)
            return True

    def _check_turn(self, seat: int) -> None:
        with self._lock:
            self._check_open()
            if seat not in range(len(self.names)):
                raise UsageError(f"Seats are 0 to {len(self.names) - 1}, not {quote(seat)}.")
            if self.is_over:
                raise NotYourTurn("The game is over.")
            if seat != self.to_move:
                raise NotYourTurn(f"It is the turn of {self.names[self.to_move]}.")
            if seat not in self.people:
                raise NotYourTurn(f"{self.names[seat]} is a bot, and makes its own moves.")

    def _check_open(self) -> None:
        if self._is_closed:
            raise Conflict("This table is closed. Its game is saved, and can be resumed.")

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Let one thread at a time use the bots."""
        try:
            with self._moving:
                self._check_open()
                yield
        finally:
            if self._is_closed:  # perhaps by a caller who did not wait for this move
                self.close(wait=False)

    # Leaving

    def close(self, wait: bool = True) -> None:
        """End the bots' processes. An unfinished game stays saved, and can be resumed.

        If a bot is thinking, its move is dropped. Without `wait`, it is ended once it has answered.
        """
        with self._lock:
            was_closed, self._is_closed = self._is_closed, True
        if self._moving.acquire(blocking=wait and not was_closed):
            try:
                if self._factory.hosts:
                    self._factory.hosts.close()
            finally:
                self._moving.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
