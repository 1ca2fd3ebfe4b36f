"""A training run's trials, as lines of text and as a learning curve."""

from rich.console import Group
from rich.padding import Padding
from rich.progress_bar import ProgressBar

from arena.documents.lab.training import TrainingDocument
from arena.service.lab.train import TrainingProgress
from arena.terminal.plot import Plot
from arena.terminal.progress import Meter
from arena.terminal.style import heading, text


class TrainingMeter(Meter):
    """Shows the curve so far on a terminal, and elsewhere a line for each trial."""

    def follow(self, progress: TrainingProgress) -> None:
        training = progress.so_far
        if self.is_live:
            detail = f"for {progress.length}; Ctrl-C keeps the best so far"
            title = heading(f"Learning {progress.title}", detail)
            bar = Padding(ProgressBar(1, progress.share_done), 0)
            self.redraw(title, bar, f"{progress.games:,} games", curve(training))
        elif training.rounds and training.rounds[-1].games == progress.games:
            self.console.print(last_trial(training), soft_wrap=True)


def last_trial(training: TrainingDocument) -> str:
    trial = training.rounds[-1]
    lead = "" if trial.lead is None else f", {trial.lead:+.3f} on the last model"
    fate = "kept" if trial.kept else "not kept"
    return f"{trial.games:,} games: {training.yardstick} {trial.score:.3f}{lead}, {fate}"


def curve(training: TrainingDocument) -> Group:
    if not training.rounds:
        return Group()
    scores = {training.yardstick: [each.score for each in training.rounds]}
    return Group(Plot(scores, ".3f", f"{len(training.rounds)} trials"), text(last_trial(training)))
