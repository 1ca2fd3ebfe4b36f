"""A session at which the site's language model may sit, until a built-in bot has to take over."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from arena.service.play.model.budget import TableLedger
from arena.service.play.model.offer import SiteModel
from bots.base import Bot
from bots.llm.types import is_a_fallback
from bots.loading.blueprint import Blueprint
from bots.player import PlayerFactory
from engine.errors import BotFault
from engine.guide import Line
from tournaments.record import Record
from tournaments.referee.departure import (
    Cause,
    Departure,
    departure_in,
    remarks_on_model,
    stand_in_for,
)
from tournaments.referee.pace import Pace
from tournaments.referee.referee import Referee
from tournaments.referee.seat import Answer
from tournaments.referee.session import TableSession, stand_in_at
from tournaments.store.games import StoredGame

DEPARTURE = "gone"  # the kind of its line


class ModelTurn(NamedTuple):
    """A move that the model is to make."""

    referee: Referee
    number: int

    def think(self) -> Answer | BotFault:
        """Wait for the model. It holds no lock, and changes nothing in the game."""
        return self.referee.ask()


class ModelSession(TableSession):
    """The model is none of the bots that `advance` moves: whoever pays asks for a `model_turn`.

    Only the site's own model is ever called. A stored bot's address is never used.
    """

    def __init__(
        self,
        stored: StoredGame,
        model: SiteModel | None,
        *,
        factory: PlayerFactory,
        save: Callable[[Callable[[], Record], bool], None],
        pace: Pace,
    ) -> None:
        holder = stored.tournament
        bots = holder.entrants
        self.model_seats = tuple(seat for seat, bot in enumerate(bots) if bot.model)
        asked = [bots[seat] for seat in self.model_seats]
        self.model = model if model and asked and all(map(model.is_same_as, asked)) else None
        """None unless this table has the model that the site offers."""
        self.ledger = self.model.ledger_for(stored.id) if self.model else TableLedger()
        self.fallbacks_in_a_row = 0
        """How many of the model's latest questions got no usable answer."""
        self._departure: Departure | None = None
        self._successors: dict[int, Bot] = {}
        super().__init__(
            stored.record,
            bots,
            clock=holder.terms.clock,
            factory=replace(factory, ledger=self.ledger),
            save=save,
            pace=pace,
        )

    def _seated(self, bot: Blueprint, record: Record) -> Bot | Blueprint:
        if bot.model and self.model:
            return replace(self.model.brisk_bot, label=bot.label)
        return super()._seated(bot, record)

    def _retrace(self, record: Record) -> None:
        super()._retrace(record)
        if departure := departure_in(record):
            self._replace_model(departure)

    @property
    def awaits_model(self) -> bool:
        with self._lock:
            if self._departure or self.mover not in self.model_seats:
                return False
            return self._referee.seats[self.to_move].is_playing  # unless it has forfeited

    @property
    def awaits_bot(self) -> bool:
        return super().awaits_bot and not self.awaits_model

    @property
    def departure(self) -> Line | None:
        """What everyone is told, once the model has left."""
        with self._lock:
            left = self._departure
            if left is None:
                return None
            marks = self._referee.sheet.marks
            at = marks[left.after] if left.after < len(marks) else self.event_count
            return Line(at, left.seats[0], DEPARTURE, left.sentence(self.game, self.names))

    @property
    def remarks_on_model(self) -> str:
        """Why the model has left, if it has. At the end, any fallback moves are told too."""
        with self._lock:
            if self.is_over:
                return remarks_on_model(self._referee.record(), self.names)
            return self.departure.text if self.departure else ""

    def model_turn(self) -> ModelTurn | None:
        with self._lock:
            if not self.awaits_model:
                return None
            return ModelTurn(self._referee, len(self._referee.sheet.moves))

    def end_model_turn(self, turn: ModelTurn, outcome: Answer | Cause) -> None:
        """Make the model's move, or have it leave. Do nothing if the game has gone on meanwhile."""
        if turn != self.model_turn():
            return
        with self._turn(), self._lock:
            if isinstance(outcome, Cause):
                self._replace_model(Departure(self.model_seats, outcome, turn.number, turn.number))
            else:
                self._referee.settle(outcome)
                if outcome.note is not None:  # or else there was nothing to ask
                    is_another = is_a_fallback(outcome.note)
                    self.fallbacks_in_a_row = self.fallbacks_in_a_row + 1 if is_another else 0
            self._after_move()

    def _replace_model(self, departure: Departure) -> None:
        self._departure = self._conversation.departure = departure
        for seat in departure.seats:
            self._referee.seats[seat].player.restore_usage(departure.usage)
            self._successors[seat] = stand_in_at(self.game, seat)
            if self.game.guide.partners_talk:
                self.partners.sources[seat] = stand_in_for(self.game)

    def _bots_answer(self) -> Answer | BotFault:
        seat = self.to_move
        successor = self._successors.get(seat)
        if successor is None:
            return super()._bots_answer()
        view = self.view(seat)
        answer = Answer(successor.act(view))
        if seat in self.partners.sources:
            answer = self.partners.consider(view, answer)
        player = self._referee.seats[seat].player
        player.restore_usage({"fallback_moves": player.usage.get("fallback_moves", 0) + 1})
        return answer._replace(note="A fallback move, since the model has left the game.")
