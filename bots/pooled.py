"""Lets a built-in bot think in another process, so that it holds up nothing in this one."""

import random
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass

from bots.base import Bot
from bots.catalog import SEARCHING
from bots.loading.blueprint import Blueprint
from bots.player import Player, PlayerFactory
from engine.game import Game
from engine.move import Move
from engine.view import PackedView, View


def searches(bot: Bot | Blueprint) -> bool:
    """Whether it is a built-in bot that is worth sending to a pool."""
    return isinstance(bot, Blueprint) and bot.kind == "built-in" and bot.source in SEARCHING


class PooledBot(Bot):
    """Has each of a searching bot's moves made by whichever worker is free."""

    def __init__(self, blueprint: Blueprint, pool: Executor) -> None:
        self.blueprint = blueprint
        self.pool = pool

    def act(self, view: View) -> Move:
        if len(view.moves) == 1:
            return view.moves[0]
        seed = self.rng.getrandbits(64)
        job = self.pool.submit(choose, self.blueprint, view.game, view.pack(), seed)
        move, self.note = job.result()
        return view.game.all_moves[move]


def choose(blueprint: Blueprint, game: Game, packed: bytes, seed: int) -> tuple[int, str | None]:
    """Run in a worker: return the id of a new bot's move, and its note."""
    bot = blueprint.build()
    view = PackedView(game, packed)
    bot.rng = random.Random(seed)
    bot.note = None
    bot.start(game, view.seat)
    return game.parse_move(bot.act(view)).id, bot.note


@dataclass(frozen=True, kw_only=True)
class PooledFactory(PlayerFactory):
    """Seats each searching bot as a `PooledBot`."""

    pool: Executor

    def players(
        self, game: Game, bots: Sequence[Bot | Blueprint], deal: int, seeds: Sequence[int]
    ) -> list[Player]:
        seated = [
            PooledBot(bot, self.pool) if isinstance(bot, Blueprint) and searches(bot) else bot
            for bot in bots
        ]
        return super().players(game, seated, deal, seeds)
