"""Plays a bot as a contest would, and reports how it fared."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from statistics import fmean
from time import monotonic, perf_counter

from bots.catalog import plain_player
from bots.isolation.hosts import Hosts
from bots.isolation.sandbox import Sandbox
from bots.llm.connection import Rehearsal
from bots.loading.blueprint import Blueprint, Profile
from bots.loading.loader import Loader, check_plays, identified
from bots.player import PlayerFactory
from bots.time_control import TimeControl
from engine.catalog import game_class, game_names
from engine.errors import ArenaError, BotFault, UsageError, explaining_shortages, quote
from engine.game import Game
from engine.words import count, duration
from tournaments.contest.case import Case
from tournaments.ratings.means import Mean
from tournaments.record import Record
from tournaments.referee.referee import Referee
from tournaments.schedule.seeds import derive

WORTH_HALVING = 0.4  # of the move time, for the slowest move
HEEDING = 0.75  # of its usual pace, on half the time
LONG_SECONDS = 20


@dataclass
class Report:
    """Start, move and memory are the highest seen, and are measured only in isolation."""

    bot: Blueprint
    game: Game
    profile: Profile
    clock: TimeControl
    sandbox: Sandbox | None
    games: int = 0
    moves: int = 0
    seconds: float = 0.0
    """On the wall, for all the games."""
    start_seconds: float | None = None
    slowest_move: float | None = None
    reserve_used: float = 0.0
    """The most in one game."""
    memory: int | None = None
    keeps_half_clock: bool | None = None
    """Whether it lasts a game on half the time. One that is far from the limit is not tried."""
    watches_clock: bool = False
    """Whether it then thought for less time, and so cannot be expected to repeat itself."""
    is_repeatable: bool | None = None
    keeps_memory: bool = False
    """Whether it is unrepeatable because earlier games change its play."""
    is_cut_short: bool = False
    """Whether the check's time ran out, which is no fault."""
    scores: dict[str, tuple[Mean, Mean]] = field(default_factory=dict)
    """For each built-in bot, the checked bot's score and that bot's, on the same deals."""
    failure: Case | None = None
    output: str = ""
    remarks: dict[str, str] = field(default_factory=dict)
    """On its files and its libraries, by topic. None is a fault."""

    @property
    def caution(self) -> str | None:
        """What its author should know, though it passed."""
        if self.keeps_half_clock is False:
            return "It would run out of time on a machine half as fast. Watch `view.time_left`."
        if self.watches_clock:
            return None
        if self.keeps_memory:
            return "It keeps memory between games, so its results depend on the number of workers."
        if self.is_repeatable is False:
            return "It plays differently from the same seed."
        if self.is_cut_short:
            return f"It is slow, so its check ended after {count(self.games, 'whole game')}."
        return None

    @property
    def reason_with_place(self) -> str:
        assert self.failure is not None
        return with_place(self.failure.reason, self.profile.act_at)


def with_place(reason: str, act_at: str) -> str:
    """Return why a bot failed, with the line if that is known, or else where its `act` is."""
    return reason if ", line " in reason else f"{reason} ({act_at})"


def load(loader: Loader, draft: Blueprint, game: Game | None) -> tuple[Blueprint, Profile]:
    """Like `Loader.resolve`, but a bot that hangs or dies while loading is an error too."""
    try:
        profile = loader.profile(draft, game)
    except BotFault as fault:
        raise ArenaError(f"{quote(draft.label)} {fault}.") from None
    return identified(draft, profile), profile


def first_game(profile: Profile) -> str:
    """Return the first game that a bot says it plays."""
    for name in game_names():
        if profile.games is None or name in profile.games:
            return name
    for name in profile.games or ():  # the members of a family are not listed
        with suppress(UsageError):
            if game_class(name).name == name:
                return name
    raise UsageError(f"Its games are {quote(profile.games)}. Choose from {game_names()}.")


class CheckOver(Exception):
    """The bot has forfeited, or the time is up. The report says which."""


class Checker:
    _deadline: float
    _games_due: int
    _last_seconds: float
    _tell: Callable[[str], object] | None
    _last_game: tuple[list[Blueprint], int, Record]

    def __init__(
        self,
        hosts: Hosts,
        bot: Blueprint,
        profile: Profile,
        game: Game,
        clock: TimeControl,
        openings: int = 0,
    ) -> None:
        check_plays(profile.games, bot.label, game)
        self.hosts = hosts
        self.openings = openings
        self.report = Report(bot, game, profile, clock, hosts.sandbox)

    def check(
        self,
        rivals: Sequence[str],
        deals: int,
        seed: str,
        seconds: float,
        tell: Callable[[str], object] | None = None,
    ) -> Report:
        """Play so many deals with each built-in rival, until a forfeit or the time is up."""
        game = self.report.game
        self._deadline = monotonic() + seconds
        self._games_due = len(rivals) * deals * (1 if game.is_cooperative else game.players)
        self._tell = tell
        try:
            with explaining_shortages(), suppress(CheckOver):
                for name in rivals:
                    self._meet(name, deals, seed)
                self._repeat_last_game()
            return self.report
        finally:
            self.hosts.dismiss_idle()

    def _meet(self, name: str, deals: int, seed: str) -> None:
        rival = Loader().resolve(name, self.report.game)
        for number in range(deals):
            deal = derive(seed, name, number)
            scores = []
            for table, seat in self._tables(rival, number):
                record = self._play(table, seat, deal)
                self._foretell()
                self._try_half_the_clock()
                scores.append((record.scores[seat], self._rivals_score(rival, table, seat, record)))
            own, theirs = self.report.scores.setdefault(name, (Mean(), Mean()))
            own.add(sum(mine for mine, _ in scores) / len(scores))
            theirs.add(sum(other for _, other in scores) / len(scores))

    def _foretell(self) -> None:
        """Say once how long the rest will take, if that is long."""
        report = self.report
        left = (self._games_due - report.games) * self._last_seconds
        left = min(left, self._deadline - monotonic())
        if self._tell and report.games > 1 and left > LONG_SECONDS:  # the first includes its start
            self._tell(f"This will take about {duration(left)}. Fewer `deals` would be quicker.")
            self._tell = None

    def _try_half_the_clock(self) -> None:
        """Play the last game again as on a slower machine, once the bot has come near its limit."""
        report = self.report
        clock = report.clock
        is_near = (report.slowest_move or 0) > WORTH_HALVING * clock.move_time
        if report.keeps_half_clock is not None or not is_near:
            return
        (table, seat, last) = self._last_game
        referee = self._referee(
            table, last.seed, TimeControl(clock.move_time / 2, clock.reserve / 2)
        )
        if not referee.is_over:
            referee.adjourn()
            return
        hurried = referee.record()
        report.keeps_half_clock = hurried.forfeit is None
        is_quicker = pace_in(hurried, seat) < HEEDING * pace_in(last, seat)
        takes_its_time = (report.slowest_move or 0) > clock.move_time / 2
        report.watches_clock = report.keeps_half_clock and is_quicker and takes_its_time

    def _repeat_last_game(self) -> None:
        """Replay it in new processes. If they agree only with each other, the bot has a memory."""
        report = self.report
        if report.watches_clock:
            return
        (table, seat, last) = self._last_game
        self.hosts.dismiss_idle()
        fresh = self._play(table, seat, last.seed).moves
        report.is_repeatable = fresh == last.moves
        if not report.is_repeatable and self.hosts.isolates(report.bot):
            self.hosts.dismiss_idle()
            report.keeps_memory = self._play(table, seat, last.seed).moves == fresh

    def _tables(self, rival: Blueprint, number: int) -> Iterator[tuple[list[Blueprint], int]]:
        """Every seat, among copies of the rival; or one seat, rotating, among good partners."""
        game = self.report.game
        others = rival
        seats: Sequence[int] = range(game.players)
        if game.is_cooperative:
            seats = [number % game.players]
            others = Loader().resolve(plain_player(game), game)
        for seat in seats:
            yield [self.report.bot if n == seat else others for n in range(game.players)], seat

    def _rivals_score(
        self, rival: Blueprint, table: list[Blueprint], seat: int, of: Record
    ) -> float:
        if not of.game.is_cooperative:
            return fmean(score for other, score in enumerate(of.scores) if other != seat)
        instead = [rival if number == seat else bot for number, bot in enumerate(table)]
        return Referee(of.game, instead, of.seed, openings=self.openings).run().scores[seat]

    def _referee(self, table: list[Blueprint], deal: int, clock: TimeControl) -> Referee:
        """Return it once its game is over, or the check's time is up."""
        factory = PlayerFactory(self.hosts, Rehearsal())
        referee = Referee(
            self.report.game, table, deal, clock=clock, factory=factory, openings=self.openings
        )
        while not referee.is_over and monotonic() < self._deadline:
            referee.step()
        return referee

    def _play(self, table: list[Blueprint], seat: int, deal: int) -> Record:
        report = self.report
        began = perf_counter()
        referee = self._referee(table, deal, report.clock)
        record = referee.record()
        self._last_seconds = perf_counter() - began
        report.seconds += self._last_seconds
        report.games += referee.is_over
        report.moves += record.decisions[seat]
        report.output = record.outputs.get(seat, report.output)
        if bot := referee.seats[seat].isolated:
            report.start_seconds = max(report.start_seconds or 0, bot.start_seconds)
            # The quickest moves are timed only together.
            slowest = max(bot.slowest_move, pace_in(record, seat))
            report.slowest_move = max(report.slowest_move or 0, slowest)
            if bot.clock:
                used = report.clock.reserve - bot.clock.reserve
                report.reserve_used = max(report.reserve_used, used)
            if bot.process and bot.process.is_alive:
                report.memory = max(report.memory or 0, bot.process.peak_memory())
        if not referee.is_over:
            referee.adjourn()
            report.is_cut_short = True
        if record.forfeit:
            report.output = record.outputs.get(seat, "")
            report.failure = Case.of(record, record.forfeit, referee.bot_seeds[seat], report.clock)
        if report.failure or report.is_cut_short:
            raise CheckOver
        self._last_game = table, seat, record
        return record


def pace_in(record: Record, seat: int) -> float:
    """Return a seat's mean CPU seconds for a move."""
    return record.seconds[seat] / max(1, record.decisions[seat])
