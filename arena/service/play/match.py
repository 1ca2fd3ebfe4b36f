"""Plays one game between bots, outside any tournament, and stores it unrated."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from arena.documents.tournaments.games import MatchDocument
from arena.requests.play import MatchRequest
from arena.service.play.seating import deal_record, draw_first, starting_from
from arena.service.progress import ignore
from arena.service.tournaments.games import FinishedGame
from arena.service.workspace import Workspace
from bots.catalog import default_line_up
from bots.isolation.hosts import Hosts
from bots.loading.blueprint import Blueprint
from bots.loading.loader import Loader
from bots.player import PlayerFactory
from engine.errors import UsageError
from engine.game import Game
from engine.state import State
from engine.talk import Message
from tournaments.record import distinct_names
from tournaments.referee.referee import Referee
from tournaments.runner.spending import SpendingLedger, SpendingLimits, check_servers
from tournaments.schedule.seeds import secret_seed, shown_seed
from tournaments.schedule.terms import casual_terms


@dataclass(frozen=True)
class MatchPosition:
    """Where a match stands, for whoever narrates it."""

    seed: str
    names: list[str]
    state: State
    is_over: bool
    openings: int = 0
    """How many random moves the game began with."""
    messages: Sequence[Message] = ()
    """All that has been said, in a game with talk."""


def play_match(workspace: Workspace, request: MatchRequest) -> MatchDocument:
    on_position = request.on_position or ignore
    game = request.rules()
    sandbox = request.sandbox()
    seed = shown_seed(request.seed)
    terms = casual_terms(game, request.clock(), request.openings)
    store = workspace.store
    with Hosts(sandbox) as hosts:
        loader = Loader(hosts, workspace)
        bots = seated_bots(game, request.bots, seed, loader)
        names = distinct_names([bot.label for bot in bots])
        limits = SpendingLimits(calls=request.max_calls, forfeits_cut_offs=request.forfeit_cut_offs)
        check_servers(bots, limits)
        store.database.open()  # so that a game is not played only to be lost
        calls = store.calls.of_run(f"match {secret_seed()}", request.reuse_replies)
        factory = PlayerFactory(hosts, SpendingLedger(calls, limits))
        deal = deal_record(game, seed).seed
        referee = Referee(
            game, bots, deal, clock=terms.clock, factory=factory, openings=terms.openings
        )
        position = MatchPosition(seed, names, referee.state, referee.is_over, referee.openings)
        on_position(position)
        while not referee.is_over:
            referee.step()
            said = tuple(referee.messages)
            on_position(replace(position, is_over=referee.is_over, messages=said))
        record = referee.record()
    stored = store.games.add_single(terms, bots, sandbox, record, is_rated=False)
    # Any later version would beat one that forfeits, which would then prove nothing.
    failed = {bots[forfeit.seat].version for forfeit in record.forfeits}
    sound = {place: bot for place, bot in loader.files_read.items() if bot.version not in failed}
    workspace.keep_versions(sound, "a match")
    return MatchDocument(
        **FinishedGame(record, names).fields(),
        id=stored.id,
        seed=seed,
        outputs=dict(record.outputs),
        clock=request.clock(),
    )


def seated_bots(game: Game, specs: Sequence[str], seed: str, loader: Loader) -> list[Blueprint]:
    """Return the bot in each seat, with the first drawn at random.

    With no bot named, the strongest built-in ones play. One bot alone takes every seat, and
    too few rivals take the seats in turn.
    """
    if not specs:
        specs = (default_line_up(game)[-2:] * game.players)[: game.players]
    if len(specs) > game.players or (game.is_cooperative and 1 < len(specs) < game.players):
        raise UsageError(
            f"This game of {game.title} seats {game.players}, but {len(specs)} bots were named."
        )
    bots = (loader.resolve_all(specs, game) * game.players)[: game.players]
    return starting_from(draw_first(seed, game.players), bots)
