"""A table at which an agent plays, and what it is shown of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from arena.service.play.table import Table
from arena.service.workspace import Workspace
from bots.isolation.hosts import Hosts
from bots.isolation.sandbox import Sandbox
from engine.errors import Conflict, IllegalMove, NotYourTurn, UsageError, quote
from engine.move import Move
from engine.naming import read_move
from engine.talk import Message
from engine.view import Event, View
from tournaments.record import Record
from tournaments.runner.spending import SpendingLimits
from tournaments.store.games import StoredGame

NOTHING = "nothing"  # to ask for it withdraws a request


@dataclass(frozen=True)
class Sight:
    """All that an agent may know of its game just now."""

    id: int
    names: Sequence[str]
    view: View
    number: int
    """How many moves it has chosen."""
    moves: Sequence[Move]
    """Its legal moves, in the order to show them."""
    events: Sequence[Event]
    """From its last choice on."""
    messages: Sequence[Message]
    """What the others have said since that choice, if the game has talk."""
    record: Record | None
    """Only once the game is over."""


class AgentTable(Table):
    """It rests at the agent's decision, or at the end. One thread at a time may use it.

    A move and all that follows it are stored together, so nobody ever finds half a turn.
    """

    def __init__(self, workspace: Workspace, stored: StoredGame) -> None:
        self._unsaved: Callable[[], Record] = lambda: stored.record
        super().__init__(
            workspace, stored, Hosts(Sandbox()), line_up=(), first=None, limits=SpendingLimits()
        )
        (self.seat,) = self.people
        self.pace.brisk.add(self.seat)
        self._prompts = self._choices_in(stored.record)
        self.make_routine_moves()
        self._play_on()

    def _choices_in(self, record: Record) -> list[int]:
        """Return the numbers of the moves that the agent chose. It is offered no shortcuts."""
        state = record.game.deal(record.seed)
        numbers = []
        for number in range(len(record.moves)):
            if state.to_move == self.seat and self.pace.routine(state.view(self.seat)) is None:
                numbers.append(number)
            record.make_move(state, number)
        return numbers

    def _store(self, make_record: Callable[[], Record], may_be_rated: bool) -> None:
        self._unsaved = make_record

    def _play_on(self) -> None:
        self.advance()
        record = self._unsaved()
        saved = self._stored.record
        if (record.moves, record.scores) != (saved.moves, saved.scores):
            super()._store(lambda: record, may_be_rated=True)

    @property
    def is_current(self) -> bool:
        """Whether no other server has played on since this one last did."""
        return self._workspace.store.agents.is_current(self._stored)

    @property
    def legal_moves(self) -> list[Move]:
        return [] if self.is_over else self.game.guide.offer(self.view(self.seat))

    def check_move(self, text: str, say: str, number: int | None) -> Move:
        """Return the move that is meant, if it can be made with this line, at this decision."""
        if self.is_over:
            raise NotYourTurn(f"Game {self.id} is over.")
        due = len(self._prompts)
        if number not in (None, due):
            raise Conflict(
                f"Game {self.id} is at decision {due}, not {number}, so this move was not made. "
                "Call `view` to see the position."
            )
        legal = self.legal_moves
        try:
            move = read_move(self.game, legal, text)
        except IllegalMove:
            move = None
        if move is None or all(move.id != each.id for each in legal):
            listed = ", ".join(f'"{each.text}"' for each in legal)
            raise IllegalMove(f"{quote(text)} is not legal now. The legal moves are: {listed}.")
        self._conversation.checked_line(self.seat, say)
        return move

    def check_request(self, ask: str) -> None:
        """Without talk, its score stands beside those of bots, which can ask for nothing."""
        if ask and not self.game.has_talk:
            raise UsageError("This table has no talk, which `ask` needs. Leave `ask` out.")
        if ask:
            self.partners.request(self.view(self.seat), wanted_by(ask))

    def make_move(self, move: Move, say: str, ask: str) -> None:
        if ask:
            self.ask_for(self.seat, wanted_by(ask))
        self.play(self.seat, move, say=say)
        self._play_on()

    def give_up(self) -> None:
        self.concede(self.seat)
        self._play_on()

    def sight(self) -> Sight:
        since = self._prompts[-1] if self._prompts else 0
        said = self.messages if self.game.has_talk else ()
        return Sight(
            id=self.id,
            names=self.names,
            view=self.view(self.seat),
            number=len(self._prompts),
            moves=self.legal_moves,
            events=self.events(self.seat, self.recap_start(self.seat)),
            messages=[each for each in said if each.after >= since and each.seat != self.seat],
            record=self._stored.record if self.is_over else None,
        )


def wanted_by(ask: str) -> str | None:
    return None if ask.casefold() == NOTHING else ask
