"""Plays a bot as a contest would, and reports how it fared."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic, perf_counter

from bots.catalog import plain_player
from bots.isolation.hosts import Hosts
from bots.isolation.sandbox import Sandbox
from bots.llm.connection import Rehearsal
from bots.loading.blueprint import Blueprint, Profile
from bots.loading.loader import Loader, check_plays, identified
from bots.player import PlayerFactory
from bots.time_control import TimeControl
from engine.catalog import game_names
from engine.errors import ArenaError, BotFault, UsageError, explaining_shortages, quote
from engine.game import Game
from engine.words import count
from tournaments.contest.case import Case
from tournaments.ratings.means import Mean
from tournaments.record import Record
from tournaments.referee.referee import Referee
from tournaments.schedule.seeds import derive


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
    memory: int | None = None
    is_repeatable: bool | None = None
    keeps_memory: bool = False
    """Whether it is unrepeatable because earlier games change its play."""
    is_cut_short: bool = False
    """Whether the check's time ran out, which is no fault."""
    scores: dict[str, tuple[Mean, Mean]] = field(default_factory=dict)
    """For each built-in bot, the checked bot's score and that bot's, on the same deals."""
    failure: Case | None = None
    output: str = ""

    @property
    def caution(self) -> str | None:
        """What its author should know, though it passed."""
        if self.keeps_memory:
            return "It keeps memory between games, so its results depend on the number of workers."
        if self.is_repeatable is False:
            return "It plays differently from the same seed."
        if self.is_cut_short:
            return f"It is slow, so its check ended after {count(self.games, 'whole game')}."
        return None

    @property
    def reason_with_place(self) -> str:
        """Why it failed, with the line if that is known, or else where its `act` is."""
        assert self.failure is not None
        reason = self.failure.reason
        return reason if ", line " in reason else f"{reason} ({self.profile.act_at})"


def load(loader: Loader, draft: Blueprint, game: Game | None) -> tuple[Blueprint, Profile]:
    """Like `Loader.resolve`, but a bot that hangs or dies while loading is an error too."""
    try:
        profile = loader.profile(draft, game)
    except BotFault as fault:
        raise ArenaError(f"{quote(draft.label)} {fault}.") from None
    return identified(draft, profile), profile


def first_game(profile: Profile) -> str:
    """Return the first game that a bot says it plays."""
    names = [name for name in game_names() if profile.games is None or name in profile.games]
    if not names:
        raise UsageError(f"Its games are {quote(profile.games)}. Choose from {game_names()}.")
    return names[0]


class CheckOver(Exception):
    """The bot has forfeited, or the time is up. The report says which."""


class Checker:
    _deadline: float
    _last_game: tuple[list[Blueprint], int, Record]

    def __init__(
        self, hosts: Hosts, bot: Blueprint, profile: Profile, game: Game, clock: TimeControl
    ) -> None:
        check_plays(profile.games, bot.label, game)
        self.hosts = hosts
        self.report = Report(bot, game, profile, clock, hosts.sandbox)

    def check(self, rivals: Sequence[str], deals: int, seed: str, seconds: float) -> Report:
        """Play so many deals with each built-in rival, until a forfeit or the time is up."""
        self._deadline = monotonic() + seconds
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
                scores.append((record.scores[seat], self._rivals_score(rival, table, seat, record)))
            own, theirs = self.report.scores.setdefault(name, (Mean(), Mean()))
            own.add(sum(mine for mine, _ in scores) / len(scores))
            theirs.add(sum(other for _, other in scores) / len(scores))

    def _repeat_last_game(self) -> None:
        """Replay it in new processes. If they agree only with each other, the bot has a memory."""
        report = self.report
        (table, seat, last) = self._last_game
        self.hosts.dismiss_idle()
        fresh = self._play(table, seat, last.seed).moves
        report.is_repeatable = fresh == last.moves
        if not report.is_repeatable and self.hosts.isolates(report.bot):
            self.hosts.dismiss_idle()
            report.keeps_memory = self._play(table, seat, last.seed).moves == fresh

    def _tables(self, rival: Blueprint, number: int) -> Iterator[tuple[list[Blueprint], int]]:
        """A duel from both seats; or one seat, rotating, among good partners."""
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
            return 1 - of.scores[seat]
        instead = [rival if number == seat else bot for number, bot in enumerate(table)]
        return Referee(of.game, instead, of.seed).run().scores[seat]

    def _play(self, table: list[Blueprint], seat: int, deal: int) -> Record:
        report = self.report
        began = perf_counter()
        factory = PlayerFactory(self.hosts, Rehearsal())
        referee = Referee(report.game, table, deal, clock=report.clock, factory=factory)
        while not referee.is_over and monotonic() < self._deadline:
            referee.step()
        record = referee.record()
        report.seconds += perf_counter() - began
        report.games += referee.is_over
        report.moves += record.decisions[seat]
        report.output = record.outputs.get(seat, report.output)
        if bot := referee.seats[seat].isolated:
            report.start_seconds = max(report.start_seconds or 0, bot.start_seconds)
            report.slowest_move = max(report.slowest_move or 0, bot.slowest_move)
            if bot.process and bot.process.is_alive:
                report.memory = max(report.memory or 0, bot.process.peak_memory())
        if not referee.is_over:
            referee.adjourn()
            report.is_cut_short = True
        if record.forfeit:
            report.failure = Case.of(record, record.forfeit, referee.bot_seeds[seat], report.clock)
        if report.failure or report.is_cut_short:
            raise CheckOver
        self._last_game = table, seat, record
        return record
