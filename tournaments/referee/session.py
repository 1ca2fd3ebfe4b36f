"""A game with people at the table, saved after every move."""

import random
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Self

from bots.appraisal import Appraisal, advise
from bots.base import Bot
from bots.catalog import plain_player
from bots.loading.blueprint import Blueprint
from bots.loading.loader import load_bot
from bots.person import PERSON, Person
from bots.player import PlayerFactory
from bots.time_control import TimeControl
from engine.errors import BotFault, Conflict, IllegalMove, NotYourTurn, UsageError, quote
from engine.game import Game
from engine.guide import Line
from engine.move import Move
from engine.naming import read_move
from engine.talk import Message
from engine.view import Event, View
from tournaments.record import RESIGNED, Record, distinct_names
from tournaments.referee.conversation import Conversation
from tournaments.referee.pace import Pace
from tournaments.referee.partners import Partners
from tournaments.referee.referee import Referee
from tournaments.referee.seat import Answer

HINT_GUESSES = 200
STAND_IN_SEARCH = "mcts:sims=150,most_ms=250"
"""Plays for someone who has gone, in a game with no policy."""


def up_to(record: Record, end: int, people: Collection[int] = ()) -> Record:
    """Return a game as it was before a move, with all that these people had said by then."""
    notes = {number: note for number, note in record.notes.items() if number < end}
    messages = tuple(
        each
        for each in record.messages
        if each.after < end or (each.after == end and each.seat in people)
    )
    return replace(record, moves=record.moves[:end], notes=notes, messages=messages)


def stand_in_at(game: Game, seat: int) -> Bot:
    """Return a bot that is ready to take over a seat in the middle of a game."""
    bot = load_bot(plain_player(game, otherwise=STAND_IN_SEARCH))
    bot.rng = random.Random()
    bot.start(game, seat)
    return bot


class TableSession:
    """Takes each move from the seat to move, and saves it. It owns its bots' processes.

    Any thread may call any method. The game can be read while a bot thinks.
    """

    def __init__(
        self,
        record: Record,
        bots: Sequence[Blueprint],
        *,
        clock: TimeControl,
        factory: PlayerFactory,
        save: Callable[[Callable[[], Record], bool], None],
        pace: Pace | None = None,
    ) -> None:
        """Go on from the end of `record`. `save` gets the record's maker, and if it may be rated.

        Raises `BotFault` if a bot now fails at a move that it made before.
        """
        self.game = record.game
        self.bots = bots
        self.names = distinct_names([bot.label for bot in bots])
        self.people = [seat for seat, bot in enumerate(bots) if bot.kind == PERSON]
        self.pace = pace or Pace()
        self.stand_ins: dict[int, Bot] = {}
        """The bots that play for absent people, by seat."""
        self.resigned: set[int] = set()
        """The people who gave up a game that their rivals then played on."""
        self._clock = clock
        self._factory = factory
        self._save = save
        self._moving = threading.Lock()  # held while a move is chosen and made
        self._lock = threading.RLock()  # held while the game is read or changed
        self._is_closed = False
        self._said_with_moves: dict[int, Message] = {}  # by the move's number
        self._retrace(record)
        self._replace_resigners()
        save(self._referee.record, True)  # a bot may have forfeited already

    def _seated(self, bot: Blueprint, record: Record) -> Bot | Blueprint:
        # A finished game needs nobody's code to be started.
        return Person() if bot.kind == PERSON or (record.scores and bot.runs_own_code) else bot

    def _retrace(self, record: Record) -> None:
        bots = [self._seated(bot, record) for bot in self.bots]
        speakers = self.bots if self.people or self.game.has_talk else ()
        self.partners = Partners(self.game, speakers, self.names)
        referee = Referee(
            self.game,
            bots,
            record.seed,
            clock=self._clock,
            factory=self._factory,
            partners=self.partners,
        )
        referee.retrace(record)
        self._referee = referee
        self._conversation = Conversation(referee, self.partners, self.names)
        self._prompts = list(self.pace.prompts(record, self.people))

    def _replace_resigners(self) -> None:
        if self.is_over:
            return
        for forfeit in self._referee.record().forfeits:
            if forfeit.reason == RESIGNED:
                self.resigned.add(forfeit.seat)
                self.hand_over(forfeit.seat)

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
    def mover(self) -> int | None:
        """The seat to move, or None once the game is over."""
        with self._lock:
            return None if self._referee.is_over else self._referee.state.to_move

    @property
    def awaits_person(self) -> bool:
        seat = self.mover
        return seat in self.people and seat not in self.stand_ins

    @property
    def awaits_bot(self) -> bool:
        seat = self.mover
        return seat is not None and (seat not in self.people or seat in self.stand_ins)

    @property
    def has_person_moved(self) -> bool:
        with self._lock:
            return any(seat in self.people for seat in self._referee.sheet.movers)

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
            return self._referee.view(seat)

    @property
    def messages(self) -> tuple[Message, ...]:
        """All that has been said at the table."""
        with self._lock:
            return tuple(self._referee.messages)

    def free_words(self) -> list[Message]:
        """Return the lines that are neither requests nor built-in partners' reasons."""
        with self._lock:
            return self._conversation.free_words()

    def open_requests(self) -> list[Line]:
        with self._lock:
            return self._conversation.open_requests()

    def round_start(self, seat: int) -> int:
        """Return the number of the move from which what was said is still news to a person."""
        with self._lock:
            return self._conversation.round_start(seat, self._prompts)

    def events(self, seat: int, start: int = 0) -> tuple[Event, ...]:
        """Return the events from number `start` on, as a seat saw them."""
        with self._lock:
            return self._referee.state.events(seat, start)

    def decisions(self, seat: int) -> int:
        """Return how many moves a seat has made."""
        with self._lock:
            return self._referee.sheet.movers.count(seat)

    def public_table(self) -> Any:
        """Return what someone with no seat can see, or None if the game does not say."""
        with self._lock:
            return self.game.public_table(self._referee.state)

    def story(
        self, seat: int | None, start: int = 0, you: int | None = None, *, up_to_now: bool = False
    ) -> list[Line]:
        """Tell briefly what a seat, or a spectator, saw and heard from event number `start` on.

        What is said is told with the event that follows it. With `up_to_now`, so is what no event
        has followed yet, which a story that starts at `event_count` then tells again.
        """
        with self._lock:
            state = self._referee.state
            events = state.public_events(start) if seat is None else state.events(seat, start)
            heard = self._conversation.lines(seat, start)
            said = [line for line in heard if up_to_now or line.at < state.event_count]
        lines = self.game.guide.story(events, self.names, start, you)
        return sorted([*said, *lines], key=lambda line: line.at) if said else lines

    def recap_start(self, seat: int) -> int:
        """Return the number of the first event since a person was last asked for a move."""
        with self._lock:
            referee = self._referee
            own = (
                number for number in reversed(self._prompts) if referee.sheet.movers[number] == seat
            )
            return next((referee.sheet.marks[number] for number in own), 0)

    def public_events(self) -> list[Event]:
        """Return the events that all the people saw alike."""
        with self._lock:
            accounts = zip(*[self.events(seat) for seat in self.people], strict=True)
        return [seen[0] for seen in accounts if len(set(seen)) == 1]

    def forfeits(self, start: int = 0) -> list[str]:
        """Return a sentence for each forfeit after the first `start`."""
        with self._lock:
            forfeits = self._referee.record().forfeits[start:]
        goes_on = self.game.is_cooperative or self.game.players > 2
        ending = " Another bot takes its seat." if goes_on else ""
        return [each.sentence(self.names) + ending for each in forfeits]

    # Playing

    def advance(self, on_move: Callable[[], object] | None = None) -> None:
        """Let the bots move until a person must, or the game is over.

        `on_move` is called after each of their moves, once it is saved.
        """
        while self.move_a_bot():
            if on_move:
                on_move()

    def move_a_bot(self) -> bool:
        """Make one move, if a bot is to make it. Return whether one was."""
        with self._turn():
            if not self.awaits_bot:
                return False
            answer = self._bots_answer()
            with self._lock:
                self._check_open()
                self._referee.settle(answer)
                self._after_move()
            return True

    def _bots_answer(self) -> Answer | BotFault:
        seat = self.to_move
        if stand_in := self.stand_ins.get(seat):
            return Answer(stand_in.act(self.view(seat)))
        return self._referee.ask()

    def _after_move(self) -> None:
        """Make the routine moves that follow, and save."""
        referee = self._referee
        while not referee.is_over and referee.state.to_move in self.pace.brisk:
            move = self.pace.routine(referee.state.view(referee.state.to_move))
            if move is None:
                break
            referee.play(move)
        self._save(self._referee.record, True)

    def play(self, seat: int, move: Move | str, *then: Move | str, say: str = "") -> None:
        """Make a person's move, or several that the guide lets them make at once, and say a line.

        Raises `NotYourTurn` or `IllegalMove`, and changes nothing, if it cannot be done.
        """
        self.check_turn(seat)  # at once, and not only when a thinking bot has moved
        with self._turn(), self._lock:
            self.check_turn(seat)
            first = read_move(self.game, self._referee.state.moves(), move)
            moves = (first, *map(self.game.parse_move, then))
            if then and not self.game.guide.may_join(self.view(seat), moves):
                raise IllegalMove("Those moves cannot be made together.")
            number = len(self._referee.sheet.movers)
            line = self._conversation.checked_line(seat, say)
            self._referee.play(first, line=line)
            if line:
                self._said_with_moves[number] = self._referee.messages[-1]
            for each in moves[1:]:
                self._referee.play(each)
            self._prompts.append(number)
            self._after_move()

    def set_pace(self, seat: int, *, is_brisk: bool, stops: bool = False) -> None:
        """Say whether a person's routine moves are made unasked, and whether to stop at payroll."""
        with self._lock:
            self._check_open()
            was_brisk = seat in self.pace.brisk
            self.pace.brisk = self.pace.brisk | {seat} if is_brisk else self.pace.brisk - {seat}
            self.pace.stops = self.pace.stops | {seat} if stops else self.pace.stops - {seat}
            if is_brisk != was_brisk:
                self._prompts = list(self.pace.prompts(self._referee.record(), self.people))
            self.make_routine_moves()

    def make_routine_moves(self) -> None:
        """Bring the game to a real decision, if a brisk seat is at a routine one."""
        with self._lock:
            if self.awaits_person:  # and so no bot is thinking
                self._after_move()

    def say(self, seat: int, text: str) -> None:
        """Have a person say a line, at any time. They have one for each move that is made."""
        with self._lock:
            self._check_speaker(seat)
            if self._conversation.say(seat, text):
                self._save(self._referee.record, True)

    def ask_for(self, seat: int, idea: str | None) -> None:
        """Have a person ask their partners for something, such as an Idea. None withdraws it."""
        with self._lock:
            self._check_speaker(seat)
            if self._conversation.ask_for(seat, idea):
                self._save(self._referee.record, True)

    def _check_speaker(self, seat: int) -> None:
        self._check_open()
        if seat not in self.people:
            raise UsageError(f"Only a person can speak here, and seat {quote(seat)} has none.")
        if self.is_over:
            raise Conflict("The game is over.")

    def hand_over(self, seat: int) -> None:
        """Let a bot play for a person, until `hand_back`."""
        bot = stand_in_at(self.game, seat)
        with self._lock:
            self.stand_ins[seat] = bot

    def hand_back(self, seat: int) -> None:
        with self._lock:
            if seat not in self.resigned:
                self.stand_ins.pop(seat, None)

    def hint(self, seat: int) -> list[Appraisal]:
        """Return a person's best moves, best first. The game becomes unrated."""
        with self._lock:
            self.check_turn(seat)
            self._save(self._referee.record, False)
            view = self.view(seat)
        return advise(view, HINT_GUESSES)

    def undo(self) -> bool:
        """Take back the latest move that a person chose, and all since. The game becomes unrated.

        What was said or asked for before that move stays.
        Returns False, and changes nothing, if there is no such move or the game is over.
        """
        with self._turn(), self._lock:
            record = self._referee.record()
            if self.is_over or self.resigned or not self._prompts:
                return False
            number = self._prompts[-1]
            with_move = self._said_with_moves.pop(number, None)
            said = tuple(each for each in record.messages if each != with_move)
            self._referee.adjourn()
            try:
                self._retrace(up_to(replace(record, messages=said), number, self.people))
            except BaseException:
                self._is_closed = True  # its bots have gone, though the saved game is whole
                raise
            self._save(self._referee.record, False)
            return True

    def concede(self, seat: int) -> None:
        """Have a person lose, with their group if they have one. Two or more rivals play on."""
        with self._turn(), self._lock:
            if not self.is_over and seat not in self.resigned:
                self._referee.resign(seat)
                self._replace_resigners()
                self._save(self._referee.record, True)

    def check_turn(self, seat: int) -> None:
        """Raise `NotYourTurn` unless a person is to move at this seat."""
        with self._lock:
            self._check_open()
            if seat not in range(len(self.names)):
                raise UsageError(f"Seats are 0 to {len(self.names) - 1}, not {quote(seat)}.")
            if self.is_over:
                raise NotYourTurn("The game is over.")
            if seat in self.resigned:
                raise NotYourTurn(f"{self.names[seat]} has resigned.")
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
            was_closed = self._is_closed
            self._is_closed = True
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
