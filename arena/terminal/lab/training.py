"""A training run's trials, as lines of text and as a learning curve."""

from rich.console import Group

from arena.terminal.plot import Plot
from arena.terminal.style import text
from bots.heuristic import policy_for
from tournaments.training.trainer import Round, Training


def yardstick(training: Training) -> str:
    if training.game.is_cooperative:
        return "mean score"
    return f"score against {'heuristic' if policy_for(training.game) else 'random'}"


def round_line(training: Training, of: Round) -> str:
    lead = "" if of.lead is None else f", {of.lead:+.3f} on the last model"
    fate = "kept" if of.is_kept else "not kept"
    return f"{of.games:,} games: {yardstick(training)} {of.score:.3f}{lead}, {fate}"


def curve(training: Training) -> Group:
    if not training.rounds:
        return Group()
    scores = {yardstick(training): [each.score for each in training.rounds]}
    return Group(
        Plot(scores, ".3f", f"{len(training.rounds)} trials"),
        text(round_line(training, training.rounds[-1])),
    )
