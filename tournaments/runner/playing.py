"""Plays a batch of fixtures, or measures a batch's luck.

Workers run this, so it imports no database and no terminal.
"""

from collections.abc import Mapping, Sequence
from time import monotonic
from typing import TYPE_CHECKING, Any

from bots.isolation.hosts import SHARED_HOSTS, HostPool
from bots.isolation.sandbox import Sandbox
from bots.llm.types import Ledger
from bots.loading.blueprint import Blueprint
from bots.player import PlayerFactory
from engine.catalog import build_game
from engine.game import Setup
from tournaments.defaults import LUCK_WAYS
from tournaments.record import BareGame, PackedGame, Record, move_ids, pack
from tournaments.referee.referee import Referee
from tournaments.runner.game_ledger import GameLedger
from tournaments.schedule.seating import Fixture
from tournaments.schedule.terms import Terms

if TYPE_CHECKING:
    from tournaments.sums.scores import Measured


def play_batch(
    terms: Terms,
    sandbox: Sandbox | None,
    bots: Mapping[int, Blueprint],
    fixtures: Sequence[Fixture],
    luck_ways: int = 0,
    ledger: Ledger | None = None,
    host_pool: HostPool | None = None,
) -> list[PackedGame]:
    """Play the fixtures in order. `bots` has a blueprint for each number in them.

    With no `luck_ways`, their luck is not measured.
    """
    game = build_game(terms.setup)
    played = []
    with (host_pool or SHARED_HOSTS).borrow(sandbox) as hosts:
        factory = PlayerFactory(hosts)
        for fixture in fixtures:
            if ledger is not None:
                factory = PlayerFactory(hosts, GameLedger(ledger, fixture))
            referee = Referee(
                game,
                [bots[number] for number in fixture.seats],
                fixture.deal,
                bot_seeds=fixture.bot_seeds,
                clock=terms.clock,
                factory=factory,
                openings=terms.openings,
            )
            record = referee.run()
            luck, lucks = measured_luck(record, luck_ways) if luck_ways else (None, None)
            played.append(pack(record, fixture.seats, fixture.round, fixture.slot, luck, lucks))
    return played


def play_deals(
    seconds: float,
    terms: Terms,
    sandbox: Sandbox | None,
    bots: Mapping[int, Blueprint],
    deals: Sequence[Sequence[Fixture]],
    *options: Any,
    **keywords: Any,
) -> list[PackedGame]:
    """Play whole deals as `play_batch` would, but begin no more after so many seconds."""
    until = monotonic() + seconds
    played = []
    for deal in deals:
        played += play_batch(terms, sandbox, bots, deal, *options, **keywords)
        if monotonic() > until:
            break
    return played


def measured_luck(record: Record, ways: int = LUCK_WAYS) -> "Measured":
    from tournaments.ratings.luck import measure_game  # which brings NumPy

    return measure_game(record.game, record.seed, record.moves, ways=ways)


def measure_batch(
    setup: Setup, notation: Sequence[str], games: Sequence[BareGame]
) -> dict[int, "Measured"]:
    """Return the luck of stored games, by their ids."""
    game = build_game(setup)
    lucks = {}
    for each in games:
        moves = tuple(game.parse_move(notation[move]) for move in move_ids(each.moves))
        lucks[each.id] = measured_luck(Record(game, each.deal, moves, ()))
    return lucks
