"""Gets bots ready for their seats: a process for a bot's own files, a connection for its model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bots.base import Bot, games_of
from bots.isolation.hosts import Hosts
from bots.isolation.output import OUTPUT_KEPT
from bots.isolation.remote import IsolatedBot
from bots.llm import LlmBot, server_of
from bots.llm.connection import Connection
from bots.llm.prompts import ordinary_tokens
from bots.llm.types import Ledger
from bots.loading.blueprint import Blueprint
from bots.loading.loader import check_plays
from bots.person import Person
from engine.errors import UsageError
from engine.game import Game


@dataclass(frozen=True)
class Player:
    """A bot, or its blueprint, with its connection if it asks a language model."""

    source: Bot | Blueprint
    connection: Connection | None = None

    def build(self) -> Bot:
        """Return the bot, with its connection attached."""
        bot = self.source if isinstance(self.source, Bot) else self.source.build()
        if self.connection and isinstance(bot, LlmBot | IsolatedBot):
            bot.service = self.connection
        return bot

    @property
    def usage(self) -> dict[str, float]:
        """Its calls, tokens, cost and failings so far. It is empty if it asks no model."""
        return dict(self.connection.usage) if self.connection else {}

    def restore_usage(self, usage: Mapping[str, float]) -> None:
        if self.connection:
            self.connection.usage.update(usage)

    def begin_move(self, number: int) -> None:
        """Have the calls that follow recorded as made for this move."""
        if self.connection:
            self.connection.origin["move"] = number


@dataclass(frozen=True)
class PlayerFactory:
    hosts: Hosts | None = None
    """Where bots' own files run. With None, in this process."""
    ledger: Ledger | None = None
    """Where calls to language models are stored and paid for."""
    output_kept: int = OUTPUT_KEPT
    """Bytes from each end of what an isolated bot prints in a game."""

    def players(
        self, game: Game, bots: Sequence[Bot | Blueprint], deal: int, seeds: Sequence[int]
    ) -> list[Player]:
        """Return a player for each seat of one game."""
        has_people = any(isinstance(bot, Person) for bot in bots)
        players = []
        for seat, (bot, seed) in enumerate(zip(bots, seeds, strict=True)):
            connection = self._connect(game, bot, seed, has_people)
            if connection:
                label = bot.label if isinstance(bot, Blueprint) else type(bot).__name__
                connection.origin.update(bot=label, deal=deal, seat=seat, move=None)
            if isinstance(bot, Bot):
                check_plays(games_of(bot), type(bot).__name__, game)
            elif not isinstance(bot, Blueprint):
                raise UsageError(f"{bot!r} is not a bot. Give a spec, a Bot class or an instance.")
            elif self.hosts and self.hosts.isolates(bot):
                bot = IsolatedBot(self.hosts.host_for(game), bot, deal, seed, self.output_kept)
            players.append(Player(bot, connection))
        return players

    def _connect(
        self, game: Game, bot: Bot | Blueprint, seed: int, has_people: bool
    ) -> Connection | None:
        if isinstance(bot, LlmBot):
            has_fallback = ["on_failure"] if bot.on_failure else []
            return Connection(bot.server, seed, self.ledger, has_people, given=has_fallback)
        if isinstance(bot, Blueprint) and bot.model:
            ordinary = ordinary_tokens(game) if bot.entry else None
            given = dict(bot.options).keys()
            return Connection(server_of(bot), seed, self.ledger, has_people, ordinary, given)
        return None
