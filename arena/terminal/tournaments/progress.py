"""Follows a tournament as it is played, with its standings so far."""

from time import monotonic

from rich.console import Console

from arena.service.tournaments.results import TournamentProgress
from arena.terminal.progress import Meter, bar
from arena.terminal.style import heading, text
from arena.terminal.tables import Grid
from arena.views.formats import gauge
from arena.views.standings import standings_table
from engine.words import count


class TournamentMeter(Meter):
    """Also shows the standings so far, and each bot that is dropped."""

    def __init__(self, console: Console) -> None:
        super().__init__(console)
        self.name: str | None = None
        """The tournament's, once it is stored and under way."""
        self.dropped: set[str] = set()

    def follow(self, progress: TournamentProgress) -> None:
        is_first = self.name is None
        self.name = progress.name
        for bot, reason in progress.dropped().items():
            if bot not in self.dropped:
                self.dropped.add(bot)
                self.console.print(text(f"{bot} {reason}.", "yellow"), soft_wrap=True)
        if not self.is_due(progress):
            return
        began = monotonic()
        words = text(self.words(progress))
        if test := progress.sprt():
            words = text(f"{gauge(test)}, {count(progress.games, 'game')}")
        bots = count(len(progress.entrants), "bot")
        title = heading(progress.name, f"{progress.pool_title}, {bots}")
        if self.is_live:
            rows = Grid(
                standings_table(progress.standings(), most_rows=max(1, self.console.height - 10))
            )
            self.redraw(title, bar(progress), words, "", rows)
        else:
            if is_first:
                self.console.print(title, soft_wrap=True)
            self.console.print(words, soft_wrap=True)
        self.rest(began)
