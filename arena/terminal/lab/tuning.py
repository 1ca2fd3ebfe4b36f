"""What tuning found: the options that matter, and the gain on fresh deals."""

from rich.console import Group, RenderableType
from rich.progress_bar import ProgressBar

from arena.documents.lab.training import TuningDocument
from arena.terminal.style import heading, names, numbers, table, text
from engine.words import count, listing

NOTICEABLE = 0.05  # of score, which fills a bar unless an option matters more


def tuning_dashboard(found: TuningDocument) -> Group:
    grid = table([names("Option"), numbers("Best"), numbers("Matters"), ""], expand=True)
    grid.columns[-1].ratio = 1
    most = max(NOTICEABLE, *found.importance.values())
    for name, size in sorted(found.importance.items(), key=lambda pair: -pair[1]):
        bar = ProgressBar(most, size, style="black", complete_style="cyan", finished_style="cyan")
        grid.add_row(text(name), str(found.best[name]), f"{100 * size:.1f}", bar)
    gain = f"{100 * (found.gain or 0):+.1f} +/- {100 * (found.margin or 0):.1f} points"
    scores = f"from {found.given_score or 0:.3f} to {found.score or 0:.3f}"
    parts: list[RenderableType] = [
        heading(
            f"Tuning {found.bot}", f"{count(found.games, 'game')} with {listing(found.against)}"
        ),
        grid,
        text("Matters: about how many points of score, in 100, its range spans.", "dim"),
        "",
        text(f"In {count(found.test_games, 'game')} on fresh deals: {gain}, {scores}."),
    ]
    if found.forfeits:
        remark = f"It forfeited {count(found.forfeits, 'game')}. In one, {found.forfeit}"
        parts.append(text(remark, "yellow"))
    return Group(*parts)
