"""Follows games as they are played: a live view on a terminal, plain lines elsewhere."""

from time import monotonic
from typing import Self

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.padding import Padding
from rich.progress_bar import ProgressBar

from arena.service.progress import Progress
from engine.words import duration

LIVE_SECONDS = 0.25
PLAIN_SECONDS = 5.0


class Meter:
    """Shows how many games are done. Give `show` to the service as its progress callback."""

    def __init__(self, console: Console) -> None:
        self.console = console
        self.is_live = console.is_terminal and not console.is_dumb_terminal
        self.interval = LIVE_SECONDS if self.is_live else PLAIN_SECONDS
        self.live = Live(console=console, transient=True, auto_refresh=False, redirect_stdout=False)
        self.due = 0.0
        self.marks: list[tuple[float, int]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.live.stop()

    def show(self, progress: Progress) -> None:
        if not self.is_due(progress):
            return
        if self.is_live:
            self.redraw(bar(progress), self.words(progress))
        else:
            self.console.print(self.words(progress), soft_wrap=True)
        self.rest(monotonic())

    def redraw(self, *parts: RenderableType) -> None:
        self.live.start()  # only now, so that what was said before the games stays above it
        self.live.update(Group(*parts), refresh=True)

    def is_due(self, progress: Progress) -> bool:
        if len(self.marks) < 2:  # the rate is taken from the first result, once workers are up
            self.marks.append((monotonic(), progress.games))
        return monotonic() >= self.due or (
            progress.is_exact and progress.games == progress.scheduled
        )

    def rest(self, since: float) -> None:
        # A large field takes a while to rate, and that must not slow the run.
        self.due = monotonic() + max(self.interval, 20 * (monotonic() - since))

    def words(self, progress: Progress) -> str:
        games = progress.games
        total = progress.scheduled
        words = Progress.__str__(progress)
        left = progress.seconds_left
        began, before = self.marks[-1]
        if before < games < total and monotonic() > began:
            rate = (games - before) / (monotonic() - began)
            left = (total - games) / rate if left is None else left
            words += f", {rate:,.{0 if rate >= 10 else 1}f} a second"
        if left is not None and games < total:
            words += f", about {duration(max(1.0, left))} left"
        return words


def bar(progress: Progress) -> Padding:
    return Padding(ProgressBar(progress.scheduled, progress.games), 0)  # which ends its line
