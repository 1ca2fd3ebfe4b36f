"""What a designer asks to have played, and the playing of it."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from threading import Event

from bots.catalog import plain_player
from bots.isolation.hosts import SHARED_HOSTS, HostPool, Hosts
from bots.isolation.sandbox import Sandbox
from bots.loading.blueprint import Blueprint
from bots.loading.loader import Loader, check_ready
from bots.player import PlayerFactory
from bots.time_control import TimeControl
from engine.catalog import build_game, variant_words
from engine.errors import ArenaError, UsageError, quote
from engine.game import Game, Setup
from engine.options import show
from tournaments.analysis.balance.scores import Scores, score
from tournaments.ratings.judge import check_has_judge
from tournaments.record import Record
from tournaments.referee.referee import Referee
from tournaments.runner.dispatcher import Dispatcher
from tournaments.schedule.openings import openings_for
from tournaments.schedule.seeds import derive

MOST_GAMES = 500_000  # since each one's figures are kept in memory
OTHER_TABLES_STRIDE = 4  # other numbers of players get one deal in so many
BATCH_SECONDS = 0.5
VARIED = ("random", "mcts")  # bots whose games differ even where the deals do not


@dataclass(frozen=True)
class Version:
    label: str
    game: Game


@dataclass(frozen=True)
class Trial:
    """Rules, and who sits where. It plays the experiment's deals, or one in every `stride`."""

    setup: Setup
    seats: tuple[Blueprint, ...]
    stride: int = 1


@dataclass(frozen=True)
class Experiment:
    versions: Sequence[Version]
    """Any others are compared with the first."""
    bots: Sequence[Blueprint]
    """Each plays against or beside itself. Any others are compared with the first."""
    deals: int
    seed: str
    clock: TimeControl
    sandbox: Sandbox | None
    swept: str | None
    """The option in which the versions differ, if they make a sweep."""
    table_sizes: Mapping[Game, bool]
    """A single version for each number of players, and whether the first bot can play it."""
    adjusts_luck: bool
    openings: int | None = None
    """How many random moves each deal begins with. None leaves that to each version's rules."""

    def self_play(self, game: Game, bot: Blueprint, stride: int = 1) -> Trial:
        return Trial(game.setup, (bot,) * game.players, stride)

    def challenges(self, game: Game, challenger: Blueprint) -> list[Trial]:
        """Return a challenger's trial in each seat, with the first bot in all the others."""
        seats = range(game.players)
        if game.is_cooperative or len(seats) < 2:
            return []
        return [
            Trial(game.setup, tuple(challenger if each == seat else self.bots[0] for each in seats))
            for seat in seats
        ]

    @cached_property
    def tables(self) -> dict[Game, Trial]:
        game = self.versions[0].game
        return {
            each: self.self_play(each, self.bots[0], 1 if each == game else OTHER_TABLES_STRIDE)
            for each, can_play in self.table_sizes.items()
            if can_play
        }

    @cached_property
    def trials(self) -> list[Trial]:
        games = [version.game for version in self.versions]
        wanted = [self.self_play(game, bot) for game in games for bot in self.bots]
        wanted += [
            each for game in games for bot in self.bots[1:] for each in self.challenges(game, bot)
        ]
        return list(dict.fromkeys([*wanted, *self.tables.values()]))

    def games_in(self, deals: int) -> int:
        return sum(len(range(0, deals, trial.stride)) for trial in self.trials)


def versions_of(games: Sequence[Game], swept: str | None = None) -> list[Version]:
    """Label each game by what tells them apart."""
    if swept:
        return [Version(f"{swept}={show(game.options[swept])}", game) for game in games]
    names = [variant_words(game.setup) for game in games]
    shared = set.intersection(*map(set, names)) if len(games) > 1 else set()
    labels = [", ".join(w for w in name if w not in shared) or name[0] for name in names]
    if len(set(labels)) < len(labels):  # the same rules twice, or two decks with one name
        labels = [
            f"{label} ({word})" for label, word in zip(labels, ("before", "after"), strict=True)
        ]
    return [Version(*pair) for pair in zip(labels, games, strict=True)]


def plan(
    versions: Sequence[Version],
    specs: Sequence[str],
    *,
    deals: int,
    seed: str,
    clock: TimeControl,
    loader: Loader,
    sandbox: Sandbox | None,
    swept: str | None = None,
    adjusts_luck: bool = False,
    openings: int | None = None,
) -> Experiment:
    """Return a checked experiment."""
    game = versions[0].game
    if adjusts_luck:
        check_has_judge(game)
    specs = specs or [plain_player(game, otherwise="mcts:sims=30")]
    # Each must be able to start on every version: a learned bot may have no model for one.
    for version in versions:
        bots = loader.resolve_all(specs, version.game)
    if asker := next((bot for bot in bots if bot.model), None):
        raise UsageError(
            f"{quote(asker.label)} asks a language model, which is too slow and dear for thousands "
            "of play-tests. Measure it with: arena tournament run"
        )
    if min(len({bot.identity for bot in bots}), len({bot.label for bot in bots})) < len(bots):
        raise UsageError("Two of the bots are the same, or have one label. Name each once.")
    if openings is None and all(bot.kind == "built-in" and bot.source in VARIED for bot in bots):
        openings = 0  # which would blur any advantage in going first
    for version in versions:
        openings_for(version.game, openings)
    tables = game.playtest.tables() if len(versions) == 1 else []
    sizes = {each: can_start(bots[0], each) for each in tables}
    experiment = Experiment(
        versions, bots, deals, seed, clock, sandbox, swept, sizes, adjusts_luck, openings
    )
    if deals < 2:
        raise UsageError(f"An interval needs at least 2 deals, not {deals}.")
    if deals > MOST_GAMES or experiment.games_in(deals) > MOST_GAMES:
        raise UsageError(f"That is more than the limit of {MOST_GAMES:,} games. Lower `deals`.")
    return experiment


def can_start(bot: Blueprint, game: Game) -> bool:
    try:
        check_ready(bot, game)
    except ArenaError:
        return False
    return True


def run(experiment: Experiment, workers: int, stop: Event) -> Generator[list[Scores], None, None]:
    """Yield the scores of each of its trials, for a few more deals at a time."""
    # Whole strides, so that every batch has a game of every trial.
    stride = max(trial.stride for trial in experiment.trials)
    deals = range(experiment.deals)
    strides = [deals[start : start + stride] for start in deals[::stride]]
    work = partial(
        play_deals,
        trials=experiment.trials,
        seed=experiment.seed,
        clock=experiment.clock,
        sandbox=experiment.sandbox,
        adjusts_luck=experiment.adjusts_luck,
        openings=experiment.openings,
    )
    workers = min(workers, len(strides))
    with Dispatcher(workers, bots=experiment.bots, batch_seconds=BATCH_SECONDS) as dispatcher:
        submit = partial(dispatcher.submit, work)
        yield from dispatcher.in_batches(submit, strides, len(strides), stop)


def play_deals(
    strides: Sequence[range],
    *,
    trials: Sequence[Trial],
    seed: str,
    clock: TimeControl,
    sandbox: Sandbox | None,
    adjusts_luck: bool,
    openings: int | None,
    host_pool: HostPool = SHARED_HOSTS,
) -> list[Scores]:
    def play(trial: Trial, number: int, hosts: Hosts) -> Record:
        game = build_game(trial.setup)
        seeds = [derive(seed, "bot", number, seat) for seat in range(game.players)]
        deal = derive(seed, "deal", number)
        record = Referee(
            game,
            trial.seats,
            deal,
            bot_seeds=seeds,
            clock=clock,
            factory=PlayerFactory(hosts),
            openings=openings_for(game, openings),
        ).run()
        if forfeit := record.forfeit:
            raise ArenaError(
                f"{quote(trial.seats[forfeit.seat].label)} {forfeit.reason}. A forfeit says "
                "nothing about the cards, so mend the bot first: arena bot check"
            )
        return record

    deals = [number for stride in strides for number in stride]
    with host_pool.borrow(sandbox) as hosts:
        return [
            score([play(trial, n, hosts) for n in deals if n % trial.stride == 0], adjusts_luck)
            for trial in trials
        ]
