"""`arena train`"""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli import options


def train(
    context: typer.Context,
    out: Annotated[
        Path,
        typer.Option(metavar="FILE", help="The model. If it exists, training goes on from it."),
    ],
    game: options.GameName = options.DEFAULT_GAME,
    preset: options.Preset = None,
    settings: options.Settings = None,
    deck: options.DeckPath = None,
    minutes: Annotated[
        float | None, typer.Option(metavar="N", help="How long to train. [default: 5]")
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Stop after so many, which is repeatable."),
    ] = None,
    parent: Annotated[
        str | None,
        typer.Option("--from", metavar="FILE", help="Start from a model for similar rules."),
    ] = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    as_json: options.Json = False,
) -> None:
    """Learn a game by self-play, for the ml and champion bots.

    Example: arena train --preset literal --minutes 2 --out literal.npz
    """
    from rich.console import Group
    from rich.live import Live
    from rich.padding import Padding
    from rich.progress_bar import ProgressBar

    from arena.cli import output
    from arena.service.lab.train import TrainingProgress, TrainingRequest, TrainingRun
    from arena.service.progress import Controls
    from arena.terminal.lab.training import curve, round_line
    from arena.terminal.style import heading, text

    run = TrainingRun(options.request(context, TrainingRequest))
    training = run.training
    output.warn_if_slow()
    if training.rounds:
        output.tell(f"Going on from {out}, which has learned from {training.games:,} games.")

    length = f"{run.games:,} games" if run.games else f"{run.minutes:g} min"
    title = heading(
        f"Learning {training.game.title}", f"for {length}; Ctrl-C keeps the best so far"
    )
    console, rounds_told = output.console(stderr=True), len(training.rounds)
    live = Live(console=console, transient=True, redirect_stdout=False)

    def show_progress(progress: TrainingProgress) -> None:
        nonlocal rounds_told
        bar = Padding(ProgressBar(1, progress.share_done), 0)
        live.update(Group(title, bar, f"{progress.games:,} games", curve(training)))
        if len(training.rounds) > rounds_told and not console.is_terminal:
            output.tell(round_line(training, training.rounds[-1]))
            rounds_told += 1

    try:
        with live:
            document = run.train(Controls(on_progress=show_progress))
    except KeyboardInterrupt:
        kept = f"{out} holds the best model so far. The same command goes on from it."
        output.tell(f"Stopped. {kept if training.rounds else 'No model was ready yet.'}")
        raise typer.Exit(130) from None
    if as_json:
        output.show_json(document)
    else:
        output.show(curve(training), text(f"Wrote {out}. Enter it as ml:model={out}"))
