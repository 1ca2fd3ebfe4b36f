"""Tables at which people play, with every move stored."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from arena.documents.tournaments.games import SavedGameDocument
from arena.requests.play import SittingOptions, TableRequest
from arena.service.play.seating import (
    HUMAN,
    deal_record,
    filled_up,
    gather_players,
    in_order_of_play,
)
from arena.service.tournaments.games import shown_to, stored_game
from arena.service.tournaments.leaderboard import pool_tally
from arena.service.tournaments.luck import luck_by_seat
from arena.service.visibility import Viewer
from arena.service.workspace import Workspace
from bots.isolation.hosts import Hosts
from bots.loading.blueprint import Blueprint
from bots.loading.loader import Loader
from bots.loading.objects import ObjectBlueprint, keep
from bots.person import PERSON, is_agent
from bots.player import PlayerFactory
from bots.time_control import TimeControl
from engine.catalog import game_class
from engine.errors import ArenaError, BotFault, LastingConflict
from engine.game import Game
from engine.options import Value
from tournaments.ratings.standings import Standing
from tournaments.record import Record
from tournaments.referee.session import TableSession
from tournaments.runner.spending import SpendingLedger, SpendingLimits, check_servers
from tournaments.schedule.seeds import secret_seed
from tournaments.schedule.terms import casual_terms
from tournaments.store.games import StoredGame


class Table(TableSession):
    """A stored game in progress. Close it to end its bots' processes; the game stays saved."""

    def __init__(
        self,
        workspace: Workspace,
        stored: StoredGame,
        hosts: Hosts,
        line_up: Sequence[Blueprint],
        first: str | None,
        limits: SpendingLimits,
        bots: Sequence[Blueprint] = (),
    ) -> None:
        """`line_up` and `first` are how the table was asked for, and how `again` will set it.

        With no line-up, it keeps the stored seats. `bots` are those seats, if they are at hand.
        """
        tournaments = workspace.store.tournaments
        if not bots:
            holder = tournaments.with_files(stored.tournament)
            bots = [holder.bot(place) for place in stored.places]
        keep(bots)
        self.id = stored.id
        self._workspace = workspace
        self._stored = stored
        self._hosts = hosts
        self._line_up = line_up or bots
        self._first = first
        self._limits = limits
        calls = workspace.store.calls.of_run(f"game {stored.id}")
        with self._explaining_faults():
            super().__init__(
                stored.record,
                bots,
                clock=stored.tournament.terms.clock,
                factory=PlayerFactory(hosts, SpendingLedger(calls, limits)),
                save=self._store,
            )
        workspace.add_table(self)

    def _store(self, make_record: Callable[[], Record], may_be_rated: bool) -> None:
        record = make_record()
        if any(used.get("fallback_moves") for used in record.usage.values()):
            may_be_rated = False  # some of a model's moves were another bot's
        counts = record.scores and may_be_rated and self.is_rated
        # Three or more rivals have a luck each, which a leaderboard measures when it wants them.
        has_one_luck = not self._stored.tournament.terms.seating.has_tables
        lucks = luck_by_seat(record) if counts and has_one_luck else None
        luck = lucks[0] if lucks else None
        self._stored = self._workspace.store.games.update(self._stored, record, may_be_rated, luck)
        if record.scores:
            self._hosts.close()

    @contextmanager
    def _explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except BotFault as fault:
            raise ArenaError(
                f"Game {self.id} cannot go on just now, and is kept as it was. A bot {fault}."
            ) from None

    @property
    def is_rated(self) -> bool:
        """Whether it counts: a person's duel, on a fresh deal, with no hint, undo or fallback."""
        return self._stored.is_rated

    @property
    def is_stored_as_over(self) -> bool:
        return bool(self._stored.record.scores)

    @property
    def record(self) -> Record:
        """The finished game. Until then its cards are secret, and this raises `Forbidden`."""
        return shown_to(Viewer.PLAYER, self._stored, self._workspace).record

    @property
    def luck(self) -> list[float] | None:
        """What chance added to each seat's score in the finished game, where that can be told."""
        return luck_by_seat(self.record)

    def undo(self) -> bool:
        with self._explaining_faults():
            return super().undo()

    def ratings(self) -> list[Standing]:
        """Return each seat's row of the leaderboard, if this game is over and counted."""
        if not (self.is_rated and self.is_over):
            return []
        tally = pool_tally(self._workspace, self._stored.tournament.terms)
        labels = dict(zip(tally.keys, tally.labels, strict=True))
        rows = {row.bot: row for row in tally.standings().rows}
        return [rows[labels[bot.identity]] for bot in self.bots]

    def again(self, seed: str | int | None = None) -> "Table":
        """Open a new table for the same players and rules, with a new deal."""
        holder = self._stored.tournament
        line_up = [
            bot.as_it_is_now() if isinstance(bot, ObjectBlueprint) else bot for bot in self._line_up
        ]
        with closed_on_error(Hosts(self._hosts.sandbox)) as hosts:
            return deal_table(
                self._workspace,
                self.game,
                line_up,
                first=self._first,
                seed=None if seed is None else str(seed),
                clock=holder.terms.clock,
                openings=holder.terms.openings,
                hosts=hosts,
                limits=self._limits,
            )


@contextmanager
def closed_on_error(hosts: Hosts) -> Iterator[Hosts]:
    """Hold hosts until a table has taken them over."""
    try:
        yield hosts
    except BaseException:
        hosts.close()
        raise


def open_table(workspace: Workspace, request: TableRequest) -> Table:
    """Seat the players, deal, and store the game."""
    specs = request.players or [HUMAN]
    game = request.rules(defaults=size_option(request, len(specs)))
    with closed_on_error(Hosts(request.sandbox())) as hosts:
        loader = Loader(hosts, workspace)
        line_up = gather_players(game, filled_up(game, specs), request.as_, loader)
        workspace.keep_versions(loader.files_read, "a game at a table")
        return deal_table(
            workspace,
            game,
            line_up,
            first=request.first,
            seed=request.seed,
            clock=request.clock(),
            openings=request.openings,
            hosts=hosts,
            limits=SpendingLimits(calls=request.max_calls),
        )


def size_option(request: TableRequest, players: int) -> dict[str, Value]:
    """Return the option that sizes a game to those who were named, if it has one.

    One rival does not make a duel of a game that usually seats more.
    """
    if players == 1 or isinstance(request.game, Game):
        return {}
    cls = game_class(request.game_name)
    return cls.options_for_size(players) if cls.is_cooperative or players > 2 else {}


def deal_table(
    workspace: Workspace,
    game: Game,
    line_up: Sequence[Blueprint],
    *,
    first: str | None,
    seed: str | None,
    clock: TimeControl,
    openings: int,
    hosts: Hosts,
    limits: SpendingLimits,
) -> Table:
    seed = secret_seed() if seed is None else seed
    players = in_order_of_play(game, line_up, first, seed)
    terms = casual_terms(game, clock, openings)
    games = workspace.store.games
    check_servers(players, limits)
    record = deal_record(game, seed, terms.openings)
    is_duel = not game.is_cooperative and game.players == 2
    has_person = any(each.kind == PERSON for each in players)
    is_rated = is_duel and has_person and not games.has_deal(terms, record.seed)
    stored = games.add_single(terms, players, hosts.sandbox, record, is_rated)
    return Table(workspace, stored, hosts, line_up, first, limits, players)


def saved_games(workspace: Workspace, names: Sequence[str] = ()) -> list[SavedGameDocument]:
    """Return the unfinished games that all these people sit in, latest first."""
    wanted = {name.casefold() for name in names}
    return [
        SavedGameDocument(
            id=game.id,
            title=game.record.game.title,
            players=game.names,
            moves=len(game.record.moves),
            created=game.created.isoformat(),
        )
        for game in workspace.store.games.unfinished()
        if wanted <= {name.casefold() for name in game.names} and not any(map(is_agent, game.bots))
    ]


def resume_table(workspace: Workspace, game_id: int, options: SittingOptions) -> Table:
    """Go on with a saved game, with the bots as they were when it began."""
    stored = stored_game(workspace, str(game_id))
    if stored.record.scores:
        raise LastingConflict(f"Game {stored.id} is over.")
    if any(map(is_agent, stored.bots)):
        raise LastingConflict(f"Game {stored.id} is an agent's, and goes on only in `arena mcp`.")
    if code := workspace.store.site_tables.code_of(stored.id):
        raise LastingConflict(f"Game {stored.id} is being played on the site, at table {code}.")
    limits = SpendingLimits(calls=options.max_calls)
    check_servers([bot for bot in stored.bots if bot.entry], limits)
    with closed_on_error(Hosts(options.permitting(stored.tournament.sandbox))) as hosts:
        return Table(workspace, stored, hosts, line_up=(), first=None, limits=limits)
