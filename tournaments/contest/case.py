"""A decision at which a bot failed, kept so that its author can meet it again in a debugger."""

import json
import random
import tempfile
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

from bots.base import Bot
from engine.catalog import build_game
from engine.deck import Deck
from engine.errors import ArenaError
from engine.game import Setup
from engine.move import Move
from engine.state import State
from engine.view import View
from tournaments.record import Record


@dataclass(frozen=True)
class Case:
    setup: Setup
    deal: int
    seat: int
    bot_seed: int
    moves: list[str]
    """Those made before the failure."""
    reason: str

    @classmethod
    def of(cls, record: Record, bot_seed: int) -> "Case":
        forfeit = record.forfeits[0]
        moves = [move.text for move in record.moves[: forfeit.after]]
        return cls(record.game.setup, record.seed, forfeit.seat, bot_seed, moves, forfeit.reason)

    def save(self) -> Path:
        handle, path = tempfile.mkstemp(prefix="arena-case-", suffix=".json")
        with open(handle, "w", encoding="utf-8") as file:  # noqa: PTH123
            json.dump(asdict(self), file)
        return Path(path)

    @classmethod
    def load(cls, path: Path) -> "Case":
        try:
            fields = json.loads(path.read_bytes())
            rules = fields.pop("setup")
            deck = rules["deck"] and Deck(rules["deck"]["json"], rules["deck"]["origin"])
            options = tuple((key, value) for key, value in rules["options"])
            return cls(Setup(rules["name"], rules["version"], options, deck), **fields)
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise ArenaError(f"{path} is not a case saved by `arena bot check`.") from None

    def position(self, before_own_move: Callable[[View], object] = lambda view: None) -> State:
        state = build_game(self.setup).deal(self.deal)
        for move in self.moves:
            if state.to_move == self.seat:
                before_own_move(state.view(self.seat))
            state.play(move)
        return state

    def rehearse(self, bot: Bot) -> tuple[Callable[[View], Move | None], View]:
        """Take a bot through the earlier moves, so that its memory and `rng` are as they were.

        Returns the method that failed, and the view to call it with.
        """
        bot.rng = random.Random(self.bot_seed)
        bot.start(build_game(self.setup), self.seat)
        state = self.position(bot.act)
        return bot.finish if state.is_over else bot.act, state.view(self.seat)
