"""Follows games as they are played: a live view on a terminal, plain lines elsewhere."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from time import monotonic

from rich.console import Console, Group
from rich.live import Live
from rich.padding import Padding
from rich.progress_bar import ProgressBar

from arena.dashboards.sprt import gauge
from arena.dashboards.standings import ladder
from arena.dashboards.style import duration, heading, text
from engine.words import count
from tournaments.schedule.fixtures import game_count
from tournaments.ratings.tally import Tally
from tournaments.schedule.tournament import Tournament

LIVE_SECONDS = 0.25
PLAIN_SECONDS = 5.0


class Meter:
    """How far a run has come, and when to say so again."""

    def __init__(self, total: int, console: Console) -> None:
        self.total = total
        self.is_live = console.is_terminal and not console.is_dumb_terminal
        self.interval = LIVE_SECONDS if self.is_live else PLAIN_SECONDS
        self.live = Live(console=console, transient=True, auto_refresh=False, redirect_stdout=False)
        self.due = 0.0
        self.marks: list[tuple[float, int]] = []

    def shown(self) -> AbstractContextManager[object]:
        return self.live if self.is_live else nullcontext()

    def bar(self, games: int) -> Padding:
        return Padding(ProgressBar(self.total, games), 0)  # which ends its line

    def is_due(self, games: int) -> bool:
        if len(self.marks) < 2:  # the rate is taken from the first result, once workers are up
            self.marks.append((monotonic(), games))
        return monotonic() >= self.due or games == self.total

    def rest(self, since: float) -> None:
        # A large field takes a while to rate, and that must not slow the run.
        self.due = monotonic() + max(self.interval, 20 * (monotonic() - since))

    def words(self, games: int) -> str:
        words = f"{games:,} of {count(self.total, 'game')}"
        began, before = self.marks[-1]
        if before < games < self.total and monotonic() > began:
            rate = (games - before) / (monotonic() - began)
            left = max(1.0, (self.total - games) / rate)
            words += f", {rate:,.{0 if rate >= 10 else 1}f} a second, about {duration(left)} left"
        return words


@contextmanager
def following(tournament: Tournament, console: Console) -> Iterator[Callable[[Tally], None]]:
    """Gives the function for the runner to call with each new tally."""
    title = heading(tournament.name, f"{tournament.terms}, {count(len(tournament.labels), 'bot')}")
    meter = Meter(game_count(tournament), console)
    told: set[str] = set()

    def watch(tally: Tally) -> None:
        for bot, reason in tally.withdrawals().items():
            if bot not in told:
                told.add(bot)
                console.print(text(f"{bot} {reason}.", "yellow"), soft_wrap=True)
        if not meter.is_due(tally.games):
            return
        began, words = monotonic(), text(meter.words(tally.games))
        if tournament.sprt:
            words = text(f"{gauge(tournament.sprt, tally.pairs())}, {count(tally.games, 'game')}")
        if meter.is_live:
            rows = ladder(tally.standings(), most_rows=max(1, console.height - 10))
            meter.live.update(Group(title, meter.bar(tally.games), words, "", rows), refresh=True)
        else:
            console.print(*([title] if not meter.due else []), words, sep="\n", soft_wrap=True)
        meter.rest(began)

    with meter.shown():
        yield watch


@contextmanager
def counting(total: int, console: Console) -> Iterator[Callable[[int], None]]:
    """For games that are not rated: gives the function to call with how many are done."""
    meter = Meter(total, console)

    def watch(games: int) -> None:
        if not meter.is_due(games):
            return
        if meter.is_live:
            meter.live.update(Group(meter.bar(games), meter.words(games)), refresh=True)
        else:
            console.print(meter.words(games), soft_wrap=True)
        meter.rest(monotonic())

    with meter.shown():
        yield watch
