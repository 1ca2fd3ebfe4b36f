"""Plays a tournament wave by wave, until its margin is met or its time is up."""

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import replace
from threading import Event
from time import monotonic

from tournaments.ratings.precision import Need, needs_of
from tournaments.ratings.tally import Tally
from tournaments.record import PackedGame
from tournaments.runner.executors import Executors
from tournaments.runner.forecast import Forecast, Forecaster
from tournaments.runner.planning import cut_to, toward_deadline, toward_margin
from tournaments.schedule.exclusion import with_no_rival
from tournaments.schedule.fixtures import round_size, scheduled_games
from tournaments.schedule.formats import GAUNTLET
from tournaments.schedule.goal import Goal
from tournaments.schedule.order import fair_steps
from tournaments.schedule.seating import Fixture
from tournaments.schedule.tournament import Tournament
from tournaments.store import Store

SAVE_SECONDS = 2  # between notes of the time that is spent
SAFETY = 1.1  # by which the games in hand may run over their forecast
LAST_GAMES = 1.5  # games' lengths for which the end of a run leaves workers idle


class Deadline(Event):
    """Counts as set once another is, or the time is up."""

    def __init__(self, stop: Event, seconds: float | None) -> None:
        super().__init__()
        self._stop = stop
        self._end = None if seconds is None else monotonic() + seconds

    @property
    def seconds_left(self) -> float | None:
        return None if self._end is None else max(0.0, self._end - monotonic())

    def is_set(self) -> bool:
        return self._stop.is_set() or self.seconds_left == 0


class Pursuit:
    """Its caller stores each batch, and adds it to the tally, before asking for the next."""

    def __init__(
        self,
        store: Store,
        tournament: Tournament,
        tally: Tally,
        forecaster: Forecaster,
        stop: Event,
        began: float,
    ) -> None:
        """`began` is when the request came, by `monotonic`."""
        self.store = store
        self.tournament = tournament
        self.tally = tally
        self.forecaster = forecaster
        self.goal = goal = tournament.open_goal or Goal(adds_deals=False)
        self._stop = stop
        self._began = self._saved = began
        left = goal.seconds_left
        self._deadline = Deadline(stop, None if left is None else left - (monotonic() - began))
        self._is_out_of_time = False
        self._needs: dict[int, Need] = {}
        self._assess()

    def batches(self, executors: Executors) -> Iterator[list[PackedGame]]:
        """Yield whole deals only, so that no bot is left with one side of a deal."""
        while not self._stop.is_set():
            yield from self._wave(executors)
            if self._stop.is_set():
                break
            if self._is_out_of_time or self._deadline.is_set():
                self.tournament = cut_to(self.tournament, self._played())
                self._save(is_open=False)
                return
            self._assess()
            larger = self._next_wave()
            self.tournament = larger or self.tournament
            self._save(is_open=larger is not None)
            if larger is None:
                return
        self._save(is_open=True)

    def forecast(self) -> Forecast:
        games = scheduled_games(self.tournament) - self.tally.games
        shares = self._lacks()
        if shares:
            games = max(games, self._games_for(shares))
        forecast = self.forecaster.of(games, not self.goal.adds_deals, shares)
        left = self._deadline.seconds_left
        each = self.forecaster.a_game(shares)
        if left is None or each is None:
            return forecast
        fills_the_time = self.goal.adds_deals and not self.goal.margin
        if fills_the_time or games * each[1] > left:
            return self.forecaster.of(int(left / each[1]), False, shares)
        return forecast

    def _assess(self) -> None:
        if self.goal.margin and self.tournament.counted:
            needs = needs_of(self.tally, self.goal.margin, self.goal.dispersion)
            places = range(len(self.tournament.entrants))
            counted = [place for place in places if place not in self.tournament.excluded]
            self._needs = dict(zip(counted, needs, strict=True))
            for place in with_no_rival(self.tournament):
                del self._needs[place]

    def _lacks(self) -> dict[int, float]:
        """Return the games that each bot still seems to need, by place."""
        games_a_deal = self.tournament.terms.games_a_deal
        totals = self.tally.sums.totals
        labels = self.tournament.labels
        lacks = {
            place: games_a_deal * need.wanted - totals[labels[place]].games
            for place, need in self._needs.items()
        }
        return {place: lack for place, lack in lacks.items() if lack > 0}

    def _games_for(self, lacks: dict[int, float]) -> int:
        if self.tournament.is_paired:  # a game serves two bots, unless only one still needs any
            return round(max(sum(lacks.values()) / 2, *lacks.values()))
        terms = self.tournament.terms
        is_gauntlet = self.tournament.format == GAUNTLET
        rivals = [lack for place, lack in lacks.items() if place or not is_gauntlet]
        if terms.seating.has_tables:
            # A gauntlet's first entrant has a seat at every table, and the rest share the others.
            field = len(self.tournament.entrants) - is_gauntlet
            games = max(rivals, default=0) * field / (terms.players - is_gauntlet)
            return round(max(games, *lacks.values()))
        rounds = max(rivals, default=0) / terms.games_a_deal
        return round(rounds * round_size(self.tournament))

    def _next_wave(self) -> Tournament | None:
        # Closing needs no claim, and makes the seed public.
        if not self.goal.adds_deals or self.store.tournaments.is_closed(self.tournament):
            return None
        if self.goal.margin:
            return toward_margin(self.tournament, self._needs)
        forecast = self.forecast()
        return toward_deadline(self.tournament, forecast.games if forecast.seconds else None)

    def _played(self) -> Counter[int]:
        return self.store.games.count_by_slot(self.tournament)

    def _wave(self, executors: Executors) -> Iterator[list[PackedGame]]:
        sizes: deque[int] = deque()  # of the deals that are sent and not yet stored
        held: list[PackedGame] = []
        left = scheduled_games(self.tournament) - self.tally.games
        for batch in executors.play(self._fixtures(sizes), left, self._deadline):
            held += batch
            whole = 0
            while sizes and whole + sizes[0] <= len(held):
                whole += sizes.popleft()
            if whole:
                yield held[:whole]
                del held[:whole]
            if self.goal.within and monotonic() > self._saved + SAVE_SECONDS:
                self._save(is_open=True)

    def _fixtures(self, sizes: deque[int]) -> Iterator[Fixture]:
        """Yield the scheduled games, for as long as each next step should end in time."""
        sent = self.tally.games
        for deals in fair_steps(self.tournament, self._played()):
            sent += sum(map(len, deals))
            if self.tally.games and not self._have_time_for(sent - self.tally.games):
                self._is_out_of_time = True
                return
            for deal in deals:
                sizes.append(len(deal))
                yield from deal

    def _have_time_for(self, games: int) -> bool:
        left = self._deadline.seconds_left
        each = None if left is None else self.forecaster.a_game()
        if left is None or each is None:
            return True
        return (SAFETY * games + LAST_GAMES * self.forecaster.workers) * each[1] < left

    def _save(self, is_open: bool) -> None:
        self._saved = monotonic()
        if self.tournament.goal:
            unscheduled = (
                self.tally.games + self.forecast().games - scheduled_games(self.tournament)
            )
            goal = replace(
                self.tournament.goal,
                is_open=is_open and self.tournament.goal.is_open,
                spent=self.goal.spent + self._saved - self._began,
                more_games=max(0, unscheduled),
            )
            self.tournament = replace(self.tournament, goal=goal)
        self.store.tournaments.save_schedule(self.tournament)
