"""`arena train`"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from arena.cli import options

USUAL_MINUTES = 5.0


def train(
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

    Example: arena train --preset expansion --minutes 2 --out expansion.npz
    """
    from rich.console import Group
    from rich.live import Live
    from rich.padding import Padding
    from rich.progress_bar import ProgressBar

    from arena.cli import output
    from arena.dashboards.style import heading, text
    from arena.dashboards.training import curve, round_line
    from bots.attachment import Attachment
    from engine.errors import UsageError
    from tournaments.schedule.seeds import shown_seed
    from tournaments.training.trainer import Training
    from tournaments.runner.workers import core_count

    if minutes is not None and not 0 < minutes < float("inf"):
        raise UsageError(f"--minutes must be above 0, not {minutes}.")
    rules = options.read_game(game, preset, settings, deck, is_rated=True)
    minutes = minutes or (None if games else USUAL_MINUTES)
    seed, workers = shown_seed(seed), workers or core_count()
    start = Attachment.read(parent) if parent else None
    given: dict[str, object] = {
        "game": game,
        "preset": preset,
        "deck": deck and deck.name,
        "minutes": minutes,
    }
    given |= {"games": games, "seed": seed, "workers": workers, "from": start and start.name}
    words = [f"--{key}={value}" for key, value in given.items() if value is not None]
    words += [f"--set={setting}" for setting in settings or []]
    training = Training(rules, out, seed, output.command("train", *words, db=None), start)
    output.warn_if_slow()
    if training.rounds:
        output.tell(f"Going on from {out}, which has learned from {training.games:,} games.")

    length = f"{games:,} games" if games else f"{minutes:g} min"
    title = heading(f"Learning {rules.title}", f"for {length}; Ctrl-C keeps the best so far")
    console, told = output.console(stderr=True), len(training.rounds)
    try:
        with Live(console=console, transient=True, redirect_stdout=False) as live:
            for _ in training.run(minutes, games, workers):
                bar = Padding(ProgressBar(1, training.share_done), 0)
                live.update(Group(title, bar, f"{training.games:,} games", curve(training)))
                if len(training.rounds) > told and not console.is_terminal:
                    output.tell(round_line(training, training.rounds[-1]))
                    told += 1
    except KeyboardInterrupt:
        kept = f"{out} holds the best model so far. The same command goes on from it."
        output.tell(f"Stopped. {kept if training.rounds else 'No model was ready yet.'}")
        raise typer.Exit(130) from None
    if as_json:
        rounds = [asdict(each) | {"kept": each.is_kept} for each in training.rounds]
        output.show_json({"model": str(out), "games": training.games, "rounds": rounds})
    else:
        output.show(curve(training), text(f"Wrote {out}. Enter it as ml:model={out}"))
