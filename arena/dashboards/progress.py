"""Follows a running tournament: a live view on a terminal, plain lines elsewhere."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from rich.console import Console, Group
from rich.live import Live
from rich.padding import Padding
from rich.progress_bar import ProgressBar

from arena.dashboards.sprt import gauge
from arena.dashboards.standings import ladder
from arena.dashboards.style import duration, heading, text
from engine.words import count
from tournaments.schedule import game_count
from tournaments.tally import Tally
from tournaments.tournament import Tournament

LIVE_SECONDS = 0.25
PLAIN_SECONDS = 5.0


class Pace:
    """How far a run has come, and when to say so again."""

    def __init__(self, total: int, interval: float) -> None:
        self.total = total
        self.interval = interval
        self.due = 0.0
        self.marks: list[tuple[float, int]] = []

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
    is_live = console.is_terminal and not console.is_dumb_terminal
    pace = Pace(game_count(tournament), LIVE_SECONDS if is_live else PLAIN_SECONDS)
    live = Live(console=console, transient=True, auto_refresh=False, redirect_stdout=False)

    told: set[str] = set()

    def watch(tally: Tally) -> None:
        for bot, reason in tally.withdrawals().items():
            if bot not in told:
                told.add(bot)
                console.print(text(f"{bot} {reason}.", "yellow"), soft_wrap=True)
        if not pace.is_due(tally.games):
            return
        began, words = monotonic(), text(pace.words(tally.games))
        if tournament.sprt:
            words = text(f"{gauge(tournament.sprt, tally.pairs())}, {count(tally.games, 'game')}")
        if is_live:
            rows = ladder(tally.standings(), most_rows=max(1, console.height - 9))
            bar = Padding(ProgressBar(pace.total, tally.games), 0)  # which ends its line
            live.update(Group(title, bar, words, "", rows), refresh=True)
        else:
            console.print(*([title] if not pace.due else []), words, sep="\n", soft_wrap=True)
        pace.rest(began)

    if is_live:
        with live:
            yield watch
    else:
        yield watch
