"""Puts positions to a bot. It meets each as a new instance, with no memory of the game before."""

from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import closing
from threading import Event
from typing import NamedTuple

from bots.isolation.hosts import SHARED_HOSTS, HostPool
from bots.isolation.sandbox import Sandbox
from bots.llm.types import Ledger, Refused
from bots.loading.blueprint import Blueprint
from bots.player import PlayerFactory
from bots.time_control import TimeControl
from engine.catalog import build_game
from engine.errors import BotFault, IllegalMove
from engine.game import Game, Setup
from engine.move import Move
from engine.naming import read_move
from tournaments.analysis.exam.positions import Position
from tournaments.referee.seat import Seat
from tournaments.runner.dispatcher import Dispatcher
from tournaments.runner.spending import SpendingLedger
from tournaments.schedule.seeds import derive
from tournaments.waiting import wait_for_result

A_BATCH = 10


class Conditions(NamedTuple):
    setup: Setup
    seed: str
    """For the bots' `rng`."""
    clock: TimeControl | None = None
    sandbox: Sandbox | None = None


class Answer(NamedTuple):
    move: Move | None
    """None if the bot would have forfeited."""
    note: str | None
    """Its own, or else why it would have forfeited."""
    usage: Mapping[str, float]


def sit(
    bots: Sequence[Blueprint],
    positions: Sequence[Position],
    conditions: Conditions,
    workers: int,
    ledger: SpendingLedger,
    stop: Event,
) -> Generator[tuple[Answer, ...], None, None]:
    """Yield the bots' answers to each position in turn."""
    asks_models = any(bot.model for bot in bots)
    size = 1 if asks_models else A_BATCH
    batches = [positions[start : start + size] for start in range(0, len(positions), size)]
    dispatcher = Dispatcher(
        min(workers, len(batches)),
        bots=bots,
        sandbox=conditions.sandbox,
        threads=ledger.limits.concurrency if asks_models else 0,
        ledger=ledger,
    )

    def submit(bot: Blueprint, batch: Sequence[Position]) -> Future[list[Answer]]:
        return dispatcher.submit(answers_of, bot, batch, conditions, asks_model=bool(bot.model))

    with dispatcher, closing(ledger):
        rounds = ([submit(bot, batch) for bot in bots] for batch in batches)
        # Work that is done as it is submitted must wait its turn, or nothing could stop it.
        for jobs in rounds if dispatcher.works_here and not asks_models else list(rounds):
            if stop.is_set():
                return
            yield from zip(*map(wait_for_result, jobs), strict=True)


def answers_of(
    bot: Blueprint,
    positions: Sequence[Position],
    conditions: Conditions,
    ledger: Ledger | None = None,
    host_pool: HostPool | None = None,
) -> list[Answer]:
    game = build_game(conditions.setup)
    with (host_pool or SHARED_HOSTS).borrow(conditions.sandbox) as hosts:
        factory = PlayerFactory(hosts, ledger)
        return [answer_to(each, bot, game, factory, conditions) for each in positions]


def answer_to(
    position: Position, bot: Blueprint, game: Game, factory: PlayerFactory, conditions: Conditions
) -> Answer:
    state = position.state(game)
    seed = derive(conditions.seed, position.deal)
    players = factory.players(game, [bot] * game.players, position.deal, [seed] * game.players)
    player = players[state.to_move]
    player.begin_move(len(position.moves) + 1)
    seat = Seat(player, conditions.clock)
    try:
        seat.start(game, state.to_move, seed)
        view = state.view(state.to_move)
        move, note, _ = seat.act(view)
        state.play(move)
        return Answer(read_move(game, view.moves, move), note, player.usage)
    except BotFault as fault:
        return Answer(None, f"It {fault}.", player.usage)
    except Refused as refusal:  # which would stop every later sitting at the same place
        return Answer(None, str(refusal), player.usage)
    except IllegalMove as error:
        return Answer(None, f"It {error.as_fault}.", player.usage)
    finally:
        seat.dismiss()
