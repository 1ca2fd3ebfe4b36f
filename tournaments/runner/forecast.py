"""What the rest of a run will cost, from what its bots have taken so far, here or before."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from time import monotonic

from bots.catalog import plain_player
from bots.loading.loader import Loader
from engine.catalog import build_game
from engine.words import count, duration
from tournaments.ratings.tally import Tally
from tournaments.record import PackedGame
from tournaments.referee.referee import Referee
from tournaments.runner.executors import luck_ways
from tournaments.schedule.formats import GAUNTLET
from tournaments.schedule.terms import Terms
from tournaments.schedule.tournament import Tournament

# The CPU seconds of a game besides its bots', until they are measured
REFEREE_SECONDS = 0.001
LUCK_SECONDS = 0.0002  # for each way that is tried
# A run's own pace is trusted after so long, and so many games for each worker.
STEADY_SECONDS = 1.0
STEADY_GAMES = 4


@dataclass(frozen=True)
class Forecast:
    """Of the games that are left. The times are None until there is something to go by."""

    games: int
    is_exact: bool
    """Whether the number of games is."""
    workers: int
    cpu_seconds: float | None
    seconds: float | None

    def __str__(self) -> str:
        games = count(self.games, "game")
        if not self.is_exact:
            games = f"About {count(int(float(f'{self.games:.2g}')), 'game')}"
        if self.seconds is None or self.cpu_seconds is None:
            return f"{games} to play."
        cpu = duration(max(1.0, self.cpu_seconds))
        wall = f"{duration(max(1.0, self.seconds))} with {count(self.workers, 'worker')}"
        return f"{games} to play, which should take about {wall} ({cpu} of CPU time)."


class Forecaster:
    def __init__(
        self, tournament: Tournament, tally: Tally, earlier: Mapping[str, float], workers: int
    ) -> None:
        """`earlier` has the CPU seconds of some bots' games elsewhere, by identity."""
        self.tournament = tournament
        self.tally = tally
        self.earlier = earlier
        self.workers = workers
        """As many as can play at once."""
        self._overhead = REFEREE_SECONDS + LUCK_SECONDS * luck_ways(tournament) * tally.adjusts_luck
        self._began: float | None = None
        self._wall = 0.0
        self._games = 0
        self._cpu = 0.0

    def add(self, games: Sequence[PackedGame]) -> None:
        if self._began is None:  # the workers' start says nothing of their pace
            self._began = monotonic()
            return
        self._wall = monotonic() - self._began
        self._games += len(games)
        for game in games:
            summary = game.summary
            seats = zip(summary.seats, summary.seconds, strict=True)
            self._cpu += self._overhead + sum(seconds for bot, seconds in seats if bot >= 0)

    def a_game(self, shares: Mapping[int, float] | None = None) -> tuple[float, float] | None:
        """Return a game's seconds of CPU and on the wall. `shares` weigh who plays, by place."""
        costs = self._costs()
        is_steady = self._wall >= STEADY_SECONDS and self._games >= STEADY_GAMES * self.workers
        if not is_steady and (None in costs or self.tournament.asks_models):
            return None
        usual = fmean([cost for cost in costs if cost is not None] or [0.0])
        shares = shares or self._even_shares()
        own = [usual if (cost := costs[place]) is None else cost for place in shares]
        terms = self.tournament.terms
        bots = 2 if terms.seating.has_strangers else min(terms.games_a_deal, len(costs))
        cpu = self._overhead + bots * fmean(own, list(shares.values()))
        # What stretches it is whatever the bots' clocks miss: starts, partners, a busy machine.
        return cpu, cpu * (self._wall / self._cpu if is_steady else 1 / self.workers)

    def of(self, games: int, is_exact: bool, shares: Mapping[int, float] | None = None) -> Forecast:
        each = self.a_game(shares)
        if each is None:
            return Forecast(games, is_exact, self.workers, None, None)
        return Forecast(games, is_exact, self.workers, games * each[0], games * each[1])

    def _costs(self) -> list[float | None]:
        """Return each entrant's CPU seconds for a game, if they are known."""
        costs: list[float | None] = []
        for bot in self.tournament.entrants:
            totals = self.tally.sums.totals.get(bot.label)
            earlier = self.earlier.get(bot.identity)
            if totals and totals.games:  # an earlier figure counts as one more game
                seconds = totals.seconds + (earlier or 0.0)
                costs.append(seconds / (totals.games + (earlier is not None)))
            else:
                costs.append(earlier if earlier is not None or not bot.is_quick else 0.0)
        return costs

    def _even_shares(self) -> dict[int, float]:
        shares = dict.fromkeys(range(len(self.tournament.entrants)), 1.0)
        if self.tournament.format == GAUNTLET:
            shares[0] = max(1.0, (len(shares) - 1) / (self.tournament.terms.players - 1))
        return shares


def longest_game(terms: Terms) -> float:
    """Return the CPU seconds that a bot would take over a usual game, if it used all its time."""
    game = build_game(terms.setup)
    stand_in = Loader().resolve(plain_player(game))
    table = [stand_in] * game.players
    records = [Referee(game, table, deal, openings=terms.openings).run() for deal in range(5)]
    moves = fmean(len(record.moves) - record.openings for record in records)
    seats = 1 if terms.seating.is_head_to_head else terms.seating.entrants_seats(game.players)
    return seats * (moves / game.players * terms.clock.move_time + terms.clock.reserve)
